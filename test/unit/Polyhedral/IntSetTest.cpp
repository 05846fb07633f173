//===- IntSetTest.cpp - Sets of integer points ----------------------------===//

#include "gridloom/Polyhedral/IntSet.h"

#include <gmock/gmock.h>

namespace mlir::grid {
namespace {

using testing::ElementsAre;

struct IntSetTest : testing::Test {
  MLIRContext context;
  AffineExpr x = getAffineDimExpr(0, &context);
  AffineExpr y = getAffineDimExpr(1, &context);
  IntSet triangle = IntSet::box(&context, {10, 10}).where(x - y);
};

// libLLVM exports an isl of its own, built on imath.
TEST(Isl, IsTheSystemsAndNotPollys) {
  EXPECT_TRUE(getIslVersion().contains("GMP")) << getIslVersion().str();
}

TEST_F(IntSetTest, RangesAreOverIntegerPoints) {
  IntSet thirds = triangle.whereEqual(x, y * 3 + 1);
  EXPECT_EQ(thirds.getRange(x).min, 1);
  EXPECT_EQ(thirds.getRange(x).max, 7);
  EXPECT_EQ(triangle.getRange((x - y).floorDiv(4)).size(), 3);
}

TEST_F(IntSetTest, ConstantConstraintsDecideEmptiness) {
  IntSet point = IntSet::universe(&context, 0);
  EXPECT_TRUE(point.where(getAffineConstantExpr(-1, &context)).isEmpty());
  EXPECT_FALSE(point.where(getAffineConstantExpr(0, &context)).isEmpty());
}

TEST_F(IntSetTest, ImageKeepsStrides) {
  IntSet even = triangle.image(x * 2);
  EXPECT_TRUE(even.where(x - 3).where(3 - x).isEmpty());
  EXPECT_FALSE(even.relax().where(x - 3).where(3 - x).isEmpty());
}

TEST_F(IntSetTest, LexMinIsTakenForEachKey) {
  IntSet byColumn = triangle.image({y, x});
  EXPECT_FALSE(byColumn.isFunction(1));
  IntSet first = byColumn.lexMin(1);
  EXPECT_TRUE(first.isFunction(1));
  EXPECT_THAT(first.where(x - 4).getFirstPoint(), ElementsAre(4, 4));
}

TEST_F(IntSetTest, SimplifyDropsARemainderThatNeverWraps) {
  IntSet chunks = IntSet::box(&context, {5, 20}).whereEqual(x, y.floorDiv(4));
  EXPECT_EQ(simplifyAffineExpr(chunks.simplify(y % 4) - y + x * 4, 2, 0), 0);
}

TEST_F(IntSetTest, ASpentBudgetMakesSetsEmptyUntilItEnds) {
  {
    WorkBudget budget(3);
    EXPECT_TRUE(triangle.image({y, x}).lexMin(1).isEmpty());
    EXPECT_TRUE(WorkBudget::isSpent());
  }
  EXPECT_FALSE(WorkBudget::isSpent());
  EXPECT_FALSE(triangle.image({y, x}).lexMin(1).isEmpty());
}

TEST_F(IntSetTest, AHugeNumberSpendsTheBudget) {
  WorkBudget budget(100000);
  IntSet::box(&context, int64_t{1} << 40).getMax(x * (int64_t{1} << 40));
  EXPECT_TRUE(WorkBudget::isSpent());
}

} // namespace
} // namespace mlir::grid
