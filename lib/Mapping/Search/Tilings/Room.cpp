//===- Room.cpp - Memory for the smallest tiles of all statements ---------===//

#include "Room.h"
#include "../../Space/Sequence.h"

#include "FindTiling.h"
#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Isolate.h"
#include "gridloom/Polyhedral/SetContext.h"

namespace mlir::grid::tiling {

namespace {
/// A kernel whose tiles cannot be made to fit a memory.
struct Shortage {
  LogicalResult report(const Twine &remedy) const;

  StmtOp op;
  Capacity need;
  std::string reason;
  bool isOpaque;
};

/// For each memory, the greatest, if there is any.
using Shortages = SmallVector<std::optional<Shortage>, 0>;
} // namespace

LogicalResult Shortage::report(const Twine &remedy) const {
  InFlightDiagnostic error = emitLimitError(op->getLoc()) << reason << remedy;
  if (isOpaque)
    error.attachNote() << "this code is not affine, so one processor must hold "
                          "the whole of its arrays";
  return error;
}

std::optional<Dataflow> getDataflow(StmtOp statement) {
  auto dataflow = dyn_cast_if_present<DataflowAttr>(statement.getTilingAttr());
  return dataflow ? std::optional(dataflow.getValue()) : std::nullopt;
}

FailureOr<std::optional<Tiling>> getGivenTiling(const Kernel &kernel,
                                                const Hierarchy &hierarchy) {
  StmtOp op = kernel.op;
  if (op.getMapping()) {
    FailureOr<Tiling> tiling = kernel.readTiling(hierarchy);
    if (failed(tiling))
      return failure();
    return std::optional<Tiling>(std::move(tiling));
  }
  auto given = dyn_cast_if_present<TilingAttr>(op.getTilingAttr());
  if (!given && kernel.isDirect()) {
    Tiling whole{.numLevels = hierarchy.getNumLevels()};
    for (auto [index, loop] : llvm::enumerate(kernel.problem.loops))
      whole.factors.push_back(
          {static_cast<unsigned>(index), loop.extent, Place::Local});
    return std::optional(whole);
  }
  if (!given)
    return std::optional<Tiling>();
  if (llvm::Error error =
          checkShape(kernel.problem, hierarchy, given.getValue()))
    return kernel.refuse(llvm::toString(std::move(error)));
  return std::optional(given.getValue());
}

static LogicalResult addShortages(const Kernel &kernel,
                                  const Hierarchy &hierarchy,
                                  ArrayRef<Capacity> capacities,
                                  Shortages &shortages) {
  StmtOp op = kernel.op;
  Tiling tiling;
  std::string before;
  std::string after = "; ";
  FailureOr<std::optional<Tiling>> given = getGivenTiling(kernel, hierarchy);
  if (failed(given))
    return failure();
  if (std::optional<Tiling> &factors = *given) {
    tiling = std::move(*factors);
    before = ("in the tiling of " + op.getLabel() + ": ").str();
    after += "move a factor to a group further out, or ";
  } else {
    llvm::Expected<LeastTiling> least =
        findLeastTiling(kernel.problem, hierarchy, getDataflow(op));
    if (!least)
      return emitError(op.getLoc(), llvm::toString(least.takeError()));
    tiling = std::move(least->tiling);
    before = "no " + least->dataflow + (least->dataflow.empty() ? "" : " ") +
             "tiling fits, since even at their smallest ";
  }
  ReusePlan plan(kernel.problem, hierarchy, tiling);
  for (auto [memory, capacity, shortage] :
       llvm::enumerate(capacities, shortages)) {
    Capacity need = plan.getNeed(memory);
    need.amount += capacity.amount - hierarchy.room[memory].amount;
    if (need.amount > (shortage ? shortage->need : capacity).amount)
      shortage = {op, need,
                  (Twine(before) + plan.describeOverflow(memory) + after).str(),
                  kernel.uses.empty()};
  }
  return success();
}

static FailureOr<NestTasks> findAllTasks(func::FuncOp function,
                                         Shortages &shortages) {
  Rooms rooms(function);
  shortages.assign(rooms.whole.room.size(), std::nullopt);
  auto nests = llvm::to_vector(function.getOps<NestOp>());
  SmallVector<SmallVector<unsigned>> groups = groupEqualNests(nests);
  NestTasks tasks(nests.size());
  // The tasks only read the function, which must then know the order of its
  // ops.
  function.front().recomputeOpOrder();
  auto findInGroup = [&](size_t group) {
    return success(llvm::all_of(groups[group], [&](unsigned member) {
      if (isOnProcessors(nests[member]))
        return true;
      FailureOr<std::vector<Task>> found = findTasks(nests[member]);
      if (succeeded(found))
        tasks[member] = std::move(*found);
      return succeeded(found);
    }));
  };
  if (failed(runTasks(function.getContext(), groups.size(), findInGroup)))
    return failure();
  for (auto [nest, own] : llvm::zip_equal(nests, tasks)) {
    Hierarchy hierarchy = rooms.getAt(nest);
    for (const Kernel *kernel : getKernels(own))
      if (failed(addShortages(*kernel, hierarchy, rooms.whole.room, shortages)))
        return failure();
  }
  return tasks;
}

FailureOr<NestTasks> findTasksThatFit(func::FuncOp function) {
  MachineOp machine = getMachine(function);
  bool isElastic = !machine.getCapacity();
  std::optional<Shortage> first;
  // With more memory more reads share a tile, which may then need more again.
  for (Capacity memory = getMemory(function);;) {
    machine.setCapacity(memory);
    Shortages shortages;
    FailureOr<NestTasks> tasks = findAllTasks(function, shortages);
    if (failed(tasks))
      return failure();
    std::optional<Shortage> onProcessors =
        std::exchange(shortages[machine.getStoresAttr().size()], std::nullopt);
    // No --memory would do while another memory is too small, so that comes
    // first.
    for (const std::optional<Shortage> &inStore : shortages)
      if (inStore)
        return inStore->report("raise that capacity to " +
                               inStore->need.describe());
    if (!onProcessors && first && !isElastic)
      return first->report("pass " + memory.getFlag());
    if (!onProcessors)
      return tasks;
    memory = onProcessors->need;
    if (!first)
      first = onProcessors;
  }
}

} // namespace mlir::grid::tiling
