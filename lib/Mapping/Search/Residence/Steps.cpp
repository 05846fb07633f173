//===- Steps.cpp - A function as arrays and their users -------------------===//

#include "Steps.h"
#include "../Tilings/FindTiling.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Isolate.h"

namespace mlir::grid::tiling {

std::optional<unsigned> getKeepingStore(const Hierarchy &hierarchy) {
  // Moves to a store further in would go around those before it.
  if (hierarchy.getProcessors() > 1 && hierarchy.canKeep(1))
    return 1;
  return std::nullopt;
}

static bool hasGivenTiling(const Kernel *kernel) {
  StmtOp op = kernel->op;
  return op.getMapping() || isa_and_present<TilingAttr>(op.getTilingAttr());
}

static int64_t getLeastNeed(const Kernel &kernel, const Hierarchy &hierarchy,
                            unsigned store) {
  std::optional<LeastTiling> least = llvm::expectedToOptional(
      findLeastTiling(kernel.problem, hierarchy, getDataflow(kernel.op)));
  return least ? ReusePlan(kernel.problem, hierarchy, least->tiling)
                     .getNeed(store)
                     .amount
               : 0;
}

static void addArray(Steps &steps, Value value, const Hierarchy &hierarchy,
                     unsigned store) {
  Step &step = steps.all.back();
  unsigned position = steps.all.size() - 1;
  auto [number, isNew] = steps.numbers.try_emplace(value, steps.arrays.size());
  if (isNew) {
    bool isOutput = !isTemporary(value);
    bool isInput = isOutput && !isResult(value);
    StoredArray &array = steps.arrays.emplace_back(
        value, position, position,
        hierarchy.room[store].measure(getFootprint(value)),
        fusion::isPinned(value, hierarchy.machine) || isPrivate(value),
        getStore(value) > 0, isInput, isOutput,
        (isInput ? 1 : 0) +
            (isOutput && llvm::any_of(value.getUses(), mayWrite) ? 1 : 0));
    step.starting += getStore(value) == store ? array.size : 0;
  }
  steps.arrays[number->second].last = position;
  step.arrays.push_back(number->second);
}

static void addKernels(Steps &steps, ArrayRef<Kernel *> kernels,
                       const Hierarchy &hierarchy, unsigned store,
                       Roofline &roofline) {
  Step &step = steps.all.back();
  for (const Kernel *kernel : kernels) {
    step.kernels.push_back({kernel, roofline.intern(kernel->problem)});
    step.reserve =
        std::max(step.reserve, getLeastNeed(*kernel, hierarchy, store));
  }
  // The user's tiling finds its arrays, and its room, as if it were alone.
  if (llvm::any_of(kernels, hasGivenTiling)) {
    step.reserve = step.room;
    for (unsigned array : step.arrays)
      steps.arrays[array].isPinned = true;
  }
  if (kernels.size() == 1 && !kernels.front()->hasSequentialLoop() &&
      !kernels.front()->isDirect() && !fusion::isPinned(kernels.front()->op) &&
      llvm::all_of(step.arrays, [&](unsigned array) {
        return getStore(steps.arrays[array].value) <= store;
      }))
    step.box = fusion::BoxNest::get(step.op);
}

/// Why `step` cannot join a group.
static StringRef explainRefusal(const Step &step) {
  if (step.group)
    return "within another too";
  auto isPinned = [](StmtOp statement) {
    return fusion::isPinned(statement) ? WalkResult::interrupt()
                                       : WalkResult::advance();
  };
  if (step.op->walk(isPinned).wasInterrupted())
    return "has a tiling of its own, or is to stay unfused";
  return fusion::BoxNest::get(step.op)
             ? "is only a copy, or uses an array in an inner store"
             : "is not one statement that writes a box of words in loops with "
               "constant bounds, and carries nothing but updates";
}

static LogicalResult markGroups(MutableArrayRef<Step> steps) {
  llvm::MapVector<StringAttr, std::pair<unsigned, unsigned>> groups;
  for (auto [index, step] : llvm::enumerate(steps))
    step.op->walk([&](StmtOp statement) {
      if (auto name =
              statement->getAttrOfType<StringAttr>(GridDialect::kGroupAttr))
        groups.try_emplace(name, index, index).first->second.second = index;
    });
  for (auto [name, ends] : groups) {
    if (ends.first == ends.second)
      continue;
    for (Step &step : steps.slice(ends.first, ends.second - ends.first + 1)) {
      if (step.box && !step.group) {
        step.group = ends;
        continue;
      }
      return emitError(step.op->getLoc(), "this lies within the group ")
             << name << ", but " << explainRefusal(step)
             << "; change the 'grid.group' of its statements";
    }
  }
  return success();
}

FailureOr<Steps> Steps::get(func::FuncOp function, const NestTasks &tasks,
                            unsigned store, Roofline &roofline) {
  Steps steps;
  Rooms rooms(function);
  auto nests = llvm::to_vector(function.getOps<NestOp>());
  SmallVector<unsigned> kinds(nests.size());
  for (auto [kind, members] : llvm::enumerate(groupEqualNests(nests)))
    for (unsigned member : members)
      kinds[member] = kind;

  size_t numNests = 0;
  for (Operation &op : function.getOps()) {
    auto nest = dyn_cast<NestOp>(op);
    SmallVector<Value> arrays =
        nest ? getUsedArrays(nest) : getPrimitiveArrays(&op);
    if (!nest && arrays.empty())
      continue;
    Step &step = steps.all.emplace_back(&op);
    step.room = rooms.getAt(&op).room[store].amount;
    for (Value array : arrays)
      if (!getLayout(array))
        addArray(steps, array, rooms.whole, store);
    if (nest) {
      step.kind = kinds[numNests];
      addKernels(steps, getKernels(tasks[numNests++]), rooms.whole, store,
                 roofline);
      continue;
    }
    // Of a table, only as many words move as its rows have.
    for (unsigned array : step.arrays)
      step.values.push_back(static_cast<double>(
          std::min(getFootprint(steps.arrays[array].value).words,
                   getFootprint(arrays.back()).words)));
  }
  if (failed(markGroups(steps.all)))
    return failure();
  return steps;
}

} // namespace mlir::grid::tiling
