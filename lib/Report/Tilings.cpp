//===- Tilings.cpp - What a report says of a machine with stores ----------===//

#include "gridloom/Report/Tilings.h"

#include "gridloom/Accelerator/Kernel.h"
#include "gridloom/Analysis/SourceLine.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/SetContext.h"

namespace mlir::grid {

using tiling::Place;

static std::string getLevelName(const tiling::ReusePlan &plan,
                                const tiling::Digit &digit) {
  if (digit.isSpatial())
    return digit.place == Place::Row ? "rows" : "columns";
  return plan.hierarchy.getLevelName(digit.level);
}

static TilingSummary summarize(const tiling::Kernel &kernel,
                               const tiling::Hierarchy &hierarchy) {
  const Tiling &tiling = kernel.tiling;
  const tiling::Problem &problem = kernel.problem;
  tiling::ReusePlan plan(problem, hierarchy, tiling);
  StmtOp op = kernel.op;
  TilingSummary summary{op.getLabel().str(), getSourceLine(op),
                        tiling.print(problem.getLoopNames()),
                        kernel.getInstances()};
  for (const tiling::Loop &loop : problem.loops)
    if (loop.kind == tiling::Loop::Kind::Sequential)
      summary.loops.push_back({"in sequence", loop.name});
  for (const tiling::Digit &digit : plan.digits)
    summary.loops.push_back({getLevelName(plan, digit),
                             problem.loops[digit.loop].name, digit.size,
                             digit.isSpatial()});
  for (const tiling::Movement &movement : plan.movements)
    summary.tiles.push_back({plan.getOperand(movement).name,
                             hierarchy.getMemoryName(movement.source),
                             hierarchy.getMemoryName(movement.memory),
                             llvm::to_vector(movement.shape),
                             plan.getReuse(movement)});
  return summary;
}

static ResidenceSummary summarize(Value array,
                                  const tiling::Hierarchy &hierarchy) {
  return {getName(array), getIdentifier(array),
          getLayout(array) ? "processors"
                           : hierarchy.getMemoryName(getStore(array)),
          llvm::to_vector(cast<MemRefType>(array.getType()).getShape()),
          isPrivate(array) && getStore(array) > 0};
}

FailureOr<StoresSummary> summarizeStores(func::FuncOp function) {
  StoresSummary summary;
  if (!hasStores(function) || getStage(function) > Stage::Placed)
    return summary;
  tiling::Rooms rooms(function);
  for (Value array : getArrays(function))
    if (!array.use_empty() && (isTemporary(array) || getStore(array) > 0))
      summary.residences.push_back(summarize(array, rooms.whole));
  SetContext sets;
  SetContext::Scope scope(sets);
  for (auto [number, nest] : llvm::enumerate(function.getOps<NestOp>())) {
    if (isOnProcessors(nest))
      continue;
    tiling::Hierarchy hierarchy = rooms.getAt(nest);
    FailureOr<std::vector<tiling::Task>> tasks =
        tiling::getTasks(nest, hierarchy);
    if (failed(tasks))
      return failure();
    SmallVector<tiling::Kernel *> kernels = tiling::getKernels(*tasks);
    GroupSummary group{
        getSourceLine(nest), {}, tiling::getTileLoops(kernels), number};
    for (const tiling::Kernel *kernel : kernels)
      if (!kernel->isDirect())
        group.statements.push_back(
            summary.tilings.emplace_back(summarize(*kernel, hierarchy))
                .statement);
    size_t before = summary.residences.size();
    for (Value array : getUsedArrays(nest))
      if (isPrivate(array))
        summary.residences.push_back(summarize(array, hierarchy));
    if (!group.loops.empty() ||
        llvm::any_of(ArrayRef(summary.residences).drop_front(before),
                     std::mem_fn(&ResidenceSummary::isWindow)))
      summary.groups.push_back(std::move(group));
  }
  return summary;
}

int64_t getOuterTraffic(const Figures &figures, const Description &machine) {
  int64_t words = 0;
  for (const Traffic &traffic : figures.traffic)
    if (traffic.store == machine.stores.front().name)
      words += traffic.reads + traffic.writes;
  return words;
}

SmallVector<LevelSummary, 0> summarizeLevels(const Figures &figures,
                                             ArrayRef<TilingSummary> tilings) {
  std::map<std::pair<StringRef, StringRef>, SetVector<StringRef>> reuse;
  for (const TilingSummary &tiling : tilings)
    for (const TilingSummary::Tile &tile : tiling.tiles)
      reuse[{tile.source, tile.array}].insert_range(tile.reuse);
  SmallVector<LevelSummary, 0> levels;
  for (const Traffic &traffic : figures.traffic)
    if (traffic.reads > 0 || traffic.writes > 0)
      levels.push_back(
          {traffic, llvm::to_vector<4>(reuse[{traffic.store, traffic.name}])});
  return levels;
}

double getUtilisation(const Figures &figures, const Description &machine) {
  if (figures.ops == 0)
    return 0;
  return static_cast<double>(figures.ops) /
         static_cast<double>(figures.computeSteps) /
         static_cast<double>(machine.grid.size() * machine.lanes);
}

Bottleneck findBottleneck(const Figures &figures, const Description &machine) {
  int64_t compute = figures.computeSteps;
  int64_t waiting = figures.steps - compute;
  Bottleneck busiest{"", compute, compute};
  for (const Store &store : machine.stores) {
    double reads = 0;
    double writes = 0;
    for (const Traffic &traffic : figures.traffic) {
      double size = traffic.store == store.name
                        ? machine.countWords(traffic.valueBytes)
                        : 0;
      reads += size * static_cast<double>(traffic.reads);
      writes += size * static_cast<double>(traffic.writes);
    }
    if (!store.bandwidth)
      continue;
    auto steps = static_cast<int64_t>(
        std::max(reads, writes) / store.bandwidth->toDouble() /
        static_cast<double>(store.countCopies(machine.grid)));
    if (steps > busiest.steps)
      busiest = {store.name, steps, compute};
  }
  // What neither the arithmetic nor a store explains is spent on the links.
  int64_t links = waiting - (busiest.isCompute() ? 0 : busiest.steps);
  return links > busiest.steps ? Bottleneck{"links", links, compute} : busiest;
}

} // namespace mlir::grid
