//===- IntSetTest.cpp - Sets of integer points ----------------------------===//

#include "gridloom/Polyhedral/IntSet.h"

#include "mlir/IR/Diagnostics.h"

#include <gmock/gmock.h>

namespace mlir::grid {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct IntSetTest : testing::Test {
  MLIRContext context;
  AffineExpr x = getAffineDimExpr(0, &context);
  AffineExpr y = getAffineDimExpr(1, &context);
  IntSet triangle = IntSet::box(&context, {10, 10}).where(x - y);
};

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

TEST_F(IntSetTest, AQuotientInAConstraintKeepsItsMeaning) {
  IntSet square = IntSet::box(&context, {7, 7});
  AffineExpr zero = x * 0;
  for (AffineExpr quotient : {(x * 3 - 8).floorDiv(5), (x * 3 - 8).ceilDiv(5)})
    for (AffineExpr slack : {quotient - y + 2, y - quotient - 3,
                             quotient - (y - 2).ceilDiv(2), quotient * 2 - y})
      for (int64_t k = 0; k < 49; ++k) {
        IntSet point = square.whereEqual({x, y}, {zero + k / 7, zero + k % 7});
        int64_t value = AffineMap::get(2, 0, slack).compose({k / 7, k % 7})[0];
        EXPECT_EQ(point.where(slack).isEmpty(), value < 0);
        EXPECT_EQ(point.whereEqual(slack, zero).isEmpty(), value != 0);
      }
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

TEST_F(IntSetTest, SolveInvertsADivision) {
  AffineExpr word = x * 10 + y;
  IntSet pairs = IntSet::box(&context, {6, 10}).image({word, x, y});
  AffineMap inverse =
      AffineMap::get(1, 0, {pairs.solve(1, 1), pairs.solve(2, 1)}, &context);
  for (int64_t flat : llvm::seq(60))
    EXPECT_THAT(inverse.compose(flat), ElementsAre(flat / 10, flat % 10));
}

TEST_F(IntSetTest, SolveGivesNothingForAFunctionInPieces) {
  IntSet line = IntSet::box(&context, 20);
  IntSet bent =
      line.where(9 - x).image({x, x}) | line.where(x - 10).image({x, x * 3});
  EXPECT_FALSE(bent.solve(1, 1));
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

TEST_F(IntSetTest, ANestedBudgetDoesNotRefillTheOuterOne) {
  auto countSteps = [&](bool nests) {
    WorkBudget budget(20000);
    int steps = 0;
    for (; steps < 1000 && !WorkBudget::isSpent(); ++steps) {
      triangle.image({y, x}).lexMin(1);
      if (nests)
        WorkBudget inner(100);
    }
    return steps;
  };
  int plain = countSteps(false);
  EXPECT_LT(plain, 1000);
  EXPECT_NEAR(countSteps(true), plain, plain / 4.0);
}

struct SetErrorTest : IntSetTest {
  /// The diagnostics of `work`, which must fail if there are any.
  SmallVector<std::string> report(function_ref<void()> work) {
    SmallVector<std::string> messages;
    ScopedDiagnosticHandler keep(
        &context, [&](Diagnostic &each) { messages.push_back(each.str()); });
    LogicalResult result = reportSetErrors(location, [&] {
      work();
      return success();
    });
    EXPECT_EQ(succeeded(result), messages.empty());
    return messages;
  }

  Location location = UnknownLoc::get(&context);
};

TEST_F(SetErrorTest, ABadCallOutlivesItsBudgetAndIsTheOnlyError) {
  EXPECT_THAT(report([&] {
                {
                  WorkBudget budget(2000);
                  (void)(triangle & IntSet::universe(&context, 3));
                  for (int k = 0; k < 100; ++k)
                    triangle.image({y, x}).lexMin(1);
                }
                EXPECT_TRUE(WorkBudget::isSpent());
                emitError(location, "too intricate");
              }),
              ElementsAre(HasSubstr("bug in Gridloom: spaces don't match")));
  EXPECT_FALSE(WorkBudget::isSpent());
}

TEST_F(SetErrorTest, AnUnboundedMaximumIsAnError) {
  EXPECT_THAT(report([&] { IntSet::universe(&context, 1).getMax(x); }),
              ElementsAre(HasSubstr("expected a finite integer")));
}

TEST_F(SetErrorTest, ABudgetMayRunOutAnywhereWithoutAnError) {
  for (uint64_t operations = 1; operations < 1500; ++operations)
    EXPECT_THAT(report([&] {
                  WorkBudget budget(operations);
                  IntSet set = triangle.image({y, x % 3}).lexMin(1).coalesce();
                  for (const IntSet &piece : set.getPieces())
                    piece.getConstraints();
                }),
                IsEmpty());
}

} // namespace
} // namespace mlir::grid
