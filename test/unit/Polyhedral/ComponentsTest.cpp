//===- ComponentsTest.cpp - Statements on cycles of dependences -----------===//

#include "gridloom/Polyhedral/Components.h"

#include <gmock/gmock.h>

namespace mlir::grid {
namespace {

using testing::ElementsAre;

TEST(Components, FollowTheEdgesAndOtherwiseTheSource) {
  EXPECT_THAT(findComponents({1, 3, 4, 6, 7}, {{6, 4}, {4, 6}, {6, 1}, {3, 3}}),
              ElementsAre(ElementsAre(3), ElementsAre(4, 6), ElementsAre(1),
                          ElementsAre(7)));
}

} // namespace
} // namespace mlir::grid
