//===- Solution.cpp - One way to map a whole function ---------------------===//

#include "Solution.h"
#include "../Model/Costing.h"
#include "../Tuning.h"

#include "gridloom/Lowering/Stages.h"
#include "gridloom/Stages/Advance.h"

namespace mlir::grid {

Metrics Solution::getSum() const {
  Metrics sum;
  for (const Nest &nest : nests)
    sum += nest.candidate->getCost();
  return sum;
}

size_t Solution::countGuesses() const {
  return llvm::count_if(nests, [](const Nest &nest) {
    return nest.search->isGuess(*nest.candidate);
  });
}

bool Solution::fits() const {
  auto fitsAlone = [](const Nest &nest) {
    return nest.search->fits(*nest.candidate);
  };
  return fit == Fit::Unknown ? llvm::all_of(nests, fitsAlone)
                             : fit == Fit::Confirmed;
}

int64_t Solution::getShortage() const {
  int64_t most = 0;
  for (auto [search, candidate] : nests)
    if (candidate->packedFor && !search->fits(*candidate))
      most = std::max(most, candidate->need - search->room.left.amount);
  return most;
}

FailureOr<SmallVector<Fragment, 0>>
Solution::apply(func::FuncOp function) const {
  setLayouts(getArrays(function), join->topology.curve, layouts);
  SmallVector<Fragment, 0> fragments;
  for (auto [op, nest] :
       llvm::zip_equal(llvm::to_vector(function.getOps<NestOp>()), nests)) {
    const PlacedNest &placed = nest.search->getPlaced();
    SetContext::Scope scope(placed.nest.sets);
    Location location = op.getLoc();
    std::optional<Fragment> fragment = placed.apply(nest.candidate->times, op);
    if (!fragment)
      return reportTooIntricate(location);
    fragments.push_back(std::move(*fragment));
  }
  return fragments;
}

LogicalResult Solution::lower(const NestGraph &graph) {
  if (lowered)
    return success();
  lowered = std::make_shared<Draft>(graph.function);
  FailureOr<SmallVector<Fragment, 0>> fragments = apply(lowered->function);
  if (failed(fragments))
    return failure();
  DenseMap<Operation *, std::optional<unsigned>> numbers;
  for (auto [number, fragment] : llvm::enumerate(*fragments)) {
    for (NestOp nest : fragment.nests)
      if (nest.walk([](StmtOp) { return WalkResult::interrupt(); })
              .wasInterrupted())
        numbers[nest] = number;
      else
        nest.erase();
    for (Operation *primitive : fragment.primitives)
      numbers[primitive] = number;
  }
  for (Operation &op : lowered->function.getOps())
    if (isa<NestOp>(op) || isPrimitive(&op))
      owners.push_back(numbers.lookup(&op));
  func::FuncOp copy = lowered->function;
  setStage(copy, Stage::Mapped);
  return success(succeeded(advance(copy, Stage::Distributed)) &&
                 succeeded(forEachNest(copy, uniformize)) &&
                 succeeded(forEachNest(copy, finishRoutes)));
}

LogicalResult Solution::analyze(const NestGraph &graph) {
  if (figures)
    return success();
  if (failed(lower(graph)))
    return failure();
  int64_t visits = kTuning.visits;
  FailureOr<std::optional<Figures>> found =
      costDistributed(lowered->function, visits);
  figures = found.value_or(std::nullopt);
  return found;
}

LogicalResult Solution::measureMemory(const NestGraph &graph) {
  if (peak)
    return success();
  if (failed(lower(graph)))
    return failure();
  FailureOr<SmallVector<MemoryNeed, 0>> all = getMemoryNeeds(lowered->function);
  if (failed(all))
    return failure();
  needs.assign(nests.size(), 0);
  for (auto [need, owner] : llvm::zip(*all, owners)) {
    if (need.isTooIntricate)
      return reportTooIntricate(need.op->getLoc());
    if (owner)
      needs[*owner] = std::max(needs[*owner], need.size.amount);
  }
  peak = *llvm::find_if(*all, std::mem_fn(&MemoryNeed::isPeak));
  return success();
}

bool Solution::hasHeadroom(const NestGraph &graph) const {
  // The home of an array may grow a margin as large as itself, for any nest.
  Capacity memory = getMemory(graph.function);
  return !graph.hasPrimitives && !nests.empty() &&
         llvm::all_of(
             llvm::zip_equal(nests, graph.getLiveHomes(layouts)),
             [&](const auto &each) {
               const auto &[nest, homes] = each;
               int64_t margins =
                   nests.size() > 1 ? memory.measure(homes.first) : 0;
               return static_cast<double>(nest.candidate->need + margins +
                                          2 * memory.measure(homes.second)) <=
                      kTuning.safeShare * static_cast<double>(memory.amount);
             });
}

} // namespace mlir::grid
