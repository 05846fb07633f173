//===- Candidate.cpp - One schedule of a placed nest ----------------------===//

#include "Candidate.h"
#include "../Tuning.h"

namespace mlir::grid {

bool haveSameCode(const Candidate &a, const Candidate &b) {
  if (!a.lowered || !b.lowered)
    return false;
  // A nest's own attributes have had their effect, so only the bodies count.
  DenseMap<Value, Value> twins;
  auto pair = [&](Value x, Value y) { twins[x] = y; };
  auto areTwins = [&](Value x, Value y) {
    return success(twins.lookup(x) == y);
  };
  func::FuncOp first = a.lowered->function;
  func::FuncOp second = b.lowered->function;
  for (auto [x, y] :
       llvm::zip_equal(first.getArguments(), second.getArguments()))
    pair(x, y);
  return std::equal(
      first.front().begin(), first.front().end(), second.front().begin(),
      second.front().end(), [&](Operation &x, Operation &y) {
        constexpr auto kFlags = OperationEquivalence::IgnoreLocations;
        return isa<NestOp>(x) && isa<NestOp>(y)
                   ? OperationEquivalence::isRegionEquivalentTo(
                         &x.getRegion(0), &y.getRegion(0), areTwins, pair,
                         kFlags)
                   : OperationEquivalence::isEquivalentTo(&x, &y, areTwins,
                                                          pair, kFlags);
      });
}

/// Whether a lowered candidate has a transfer of one of these kinds.
template <typename... Transfers>
static bool has(const Candidate &candidate) {
  return candidate.lowered && candidate.lowered->function
                                  ->walk([](Operation *op) {
                                    return isa<Transfers...>(op)
                                               ? WalkResult::interrupt()
                                               : WalkResult::advance();
                                  })
                                  .wasInterrupted();
}

SmallVector<ScheduleChoice, 0> listNeighbours(const Candidate &from, Goal goal,
                                              bool isSystolic) {
  const ScheduleChoice &choice = from.choice;
  SmallVector<ScheduleChoice, 0> near;
  auto add = [&]() -> ScheduleChoice & { return near.emplace_back(choice); };
  bool redistributes =
      has<RedistributeOp, TransposeOp, ScatterOp, GatherOp>(from);
  bool mayReroute = !isSystolic && !choice.isLastResort &&
                    (choice.route || redistributes || has<HaloOp>(from));
  auto turns =
      llvm::filter_to_vector(from.times.turns, [&](const Schedule::Turn &turn) {
        return turn.steps >= kTuning.leastGain * from.times.estimate.steps;
      });
  std::ranges::sort(turns, {}, [](const Schedule::Turn &turn) {
    return std::pair(-turn.steps, turn.fork);
  });

  if (goal.countsMessages()) {
    if (mayReroute)
      add().route = Route::Tree;
    if (choice.widening < kTuning.mostWidening && !turns.empty() &&
        llvm::all_of(turns, [](auto turn) { return turn.pick.isLoop; }))
      add().widening *= 2;
    add().grain = Grain::Coarse;
    if (mayReroute)
      add().route = Route::Direct;
    add().grain = Grain::Whole;
  }
  for (const Schedule::Turn &turn : turns)
    add().picks[turn.fork] = {!turn.pick.isLoop};
  add().grain = Grain::Fine;
  if (mayReroute)
    add().route = Route::Pipeline;
  if (isSystolic || choice.route || redistributes)
    add().returnsEarly = true;
  for (unsigned rank = 1; rank <= kTuning.mostRank; ++rank)
    for (const Schedule::Turn &turn : turns)
      for (bool isLoop : {turn.pick.isLoop, !turn.pick.isLoop})
        add().picks[turn.fork] = {isLoop, rank};
  if (mayReroute && goal.objective != Objective::Energy) {
    add().route = Route::Tree;
    add().route = Route::Direct;
  }
  return near;
}

} // namespace mlir::grid
