//===- SetContextTest.cpp - The memo of set operations, and tasks ---------===//

#include "gridloom/Polyhedral/SetContext.h"

#include "gridloom/Dialect/Limits.h"
#include "gridloom/Polyhedral/IntSet.h"

#include "llvm/Support/ThreadPool.h"

#include <gmock/gmock.h>

#include <latch>

namespace mlir::grid {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct SetContextTest : testing::Test {
  SetContextTest() {
    context.setThreadPool(pool);
    context.getDiagEngine().registerHandler(
        [&](Diagnostic &each) { messages.push_back(each.str()); });
  }

  int64_t getLargestSum(int64_t side) {
    return IntSet::box(&context, {side, side})
        .where(x - y)
        .image({y, x})
        .lexMin(1)
        .getMax(x + y);
  }

  llvm::DefaultThreadPool pool{llvm::hardware_concurrency(3)};
  MLIRContext context{MLIRContext::Threading::DISABLED};
  AffineExpr x = getAffineDimExpr(0, &context);
  AffineExpr y = getAffineDimExpr(1, &context);
  Location location = UnknownLoc::get(&context);
  SetContext sets;
  SmallVector<std::string> messages;
};

TEST_F(SetContextTest, ARepeatedQuestionRunsNothingButIsCharged) {
  SetContext::Scope scope(sets);
  EXPECT_EQ(getLargestSum(10), 18);
  uint64_t cost = sets.getWorkDone();
  for (uint64_t allowed : {cost, cost - 1}) {
    WorkBudget budget(allowed);
    EXPECT_EQ(getLargestSum(10), allowed == cost ? 18 : 0);
    EXPECT_EQ(WorkBudget::isSpent(), allowed < cost);
  }
  EXPECT_EQ(sets.getWorkDone(), cost);
  EXPECT_EQ(getLargestSum(11), 20);
  EXPECT_GT(sets.getWorkDone(), cost);
}

TEST_F(SetContextTest, WhatASpentBudgetGaveIsNotRemembered) {
  SetContext::Scope scope(sets);
  for (uint64_t allowed = 1; allowed < 1500; allowed += 7) {
    WorkBudget budget(allowed);
    getLargestSum(10);
  }
  EXPECT_EQ(getLargestSum(10), 18);
}

TEST_F(SetContextTest, AnIdleContextKeepsOnlyASmallMemo) {
  auto getWork = [&](int64_t count) {
    SetContext::Scope scope(sets);
    uint64_t before = sets.getWorkDone();
    for (int64_t side = 1; side <= count; ++side)
      getLargestSum(side);
    return sets.getWorkDone() - before;
  };
  getWork(10);
  EXPECT_EQ(getWork(10), 0U);
  getWork(1000);
  EXPECT_GT(getWork(10), 0U);
}

TEST_F(SetContextTest, WorkDoesNotDependOnTheOrderInWhichSetsEnd) {
  auto getWork = [&](bool isReversed) {
    SetContext forgetful(/*maxMemoBytes=*/0);
    SetContext::Scope scope(forgetful);
    for (unsigned round = 0; round < 20; ++round) {
      std::vector<IntSet> boxes;
      for (size_t rank : llvm::seq(1, 40))
        boxes.push_back(IntSet::box(&context, SmallVector<int64_t>(rank, 4)));
      if (isReversed)
        std::ranges::reverse(boxes);
      for (IntSet &box : boxes)
        box = {};
      IntSet::universe(&context, round);
    }
    return forgetful.getWorkDone();
  };
  EXPECT_EQ(getWork(false), getWork(true));
}

TEST_F(SetContextTest, ASetOfAnotherContextIsAnError) {
  IntSet outer = IntSet::box(&context, 4);
  EXPECT_TRUE(failed(reportSetErrors(location, [&] {
    SetContext::Scope scope(sets);
    outer.getMax(x);
    return success();
  })));
  EXPECT_THAT(messages, ElementsAre(HasSubstr("outside its SetContext")));
}

TEST_F(SetContextTest, TasksReportInOrderUpToTheFirstFailure) {
  std::latch lastHasFailed(1);
  EXPECT_TRUE(failed(runTasks(&context, 3, [&](size_t task) {
    if (task < 2)
      lastHasFailed.wait();
    emitWarning(location) << task;
    if (task == 2)
      lastHasFailed.count_down();
    return success(task == 0);
  })));
  EXPECT_THAT(messages, ElementsAre("0", "1"));
}

TEST_F(SetContextTest, AnAttemptSeesOnlyTheErrorsOfItsOwnTask) {
  std::latch isTrying(1);
  std::latch hasErred(1);
  std::optional<bool> fits;
  EXPECT_TRUE(failed(runTasks(&context, 2, [&](size_t task) {
    if (task == 1) {
      isTrying.wait();
      emitLimitError(location, "full");
      hasErred.count_down();
      return failure();
    }
    fits = tryWithinLimits(location, "wait", [&] {
      isTrying.count_down();
      hasErred.wait();
      return success();
    });
    return success();
  })));
  EXPECT_EQ(fits, true);
  EXPECT_THAT(messages, ElementsAre("full"));
}

} // namespace
} // namespace mlir::grid
