//===- IntervalTest.cpp - Bounds on an affine expression ------------------===//

#include "gridloom/Dialect/Interval.h"

#include <gmock/gmock.h>

namespace mlir::grid {
namespace {

using testing::FieldsAre;

struct IntervalTest : testing::Test {
  MLIRContext context;
  AffineExpr x = getAffineDimExpr(0, &context);
  AffineExpr y = getAffineDimExpr(1, &context);
};

TEST_F(IntervalTest, FollowsSignsAndRounding) {
  EXPECT_THAT(getInterval((x - y * 2).floorDiv(4), {{0, 9}, {1, 3}}),
              FieldsAre(-2, 1));
  EXPECT_THAT(getInterval((x - y * 2).ceilDiv(4), {{0, 9}, {1, 3}}),
              FieldsAre(-1, 2));
}

TEST_F(IntervalTest, ARemainderIsNarrowUnlessItWraps) {
  EXPECT_THAT(getInterval(x % 8, {{9, 11}}), FieldsAre(1, 3));
  EXPECT_THAT(getInterval(x % 8, {{7, 8}}), FieldsAre(0, 7));
}

TEST_F(IntervalTest, LargeProductsDoNotWrap) {
  int64_t large = int64_t{1} << 40;
  EXPECT_THAT(getInterval((x * large).floorDiv(large + 1), {{0, large}}),
              FieldsAre(0, large - 1));
  EXPECT_THAT(getInterval(x * large, {{-large, large}}),
              FieldsAre(INT64_MIN, INT64_MAX));
}

} // namespace
} // namespace mlir::grid
