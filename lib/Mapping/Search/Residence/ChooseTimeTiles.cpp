//===- ChooseTimeTiles.cpp - Which nests are tiled in time ----------------===//

#include "../../Space/Sequence.h"
#include "../../Tuning.h"
#include "Residence.h"
#include "Steps.h"

#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Fusion/TimeTiles.h"
#include "gridloom/Lowering/Isolate.h"
#include "gridloom/Polyhedral/SetContext.h"

namespace mlir::grid::tiling {

static Metrics price(ArrayRef<Task> tasks, Roofline &roofline, int64_t room) {
  Metrics total;
  for (const Kernel *kernel : getKernels(tasks)) {
    const Problem &problem = kernel->problem;
    if (kernel->isDirect()) {
      total += roofline.getMove(
          kernel->getInstances(),
          getElementBytes(kernel->views.front().array.getType()));
      continue;
    }
    Load load{roofline.intern(problem), problem.getExtents()};
    for (const Operand &operand : problem.operands)
      load.isStreamed.push_back(operand.store == 0);
    total += roofline.get(load, room) * kernel->runs;
  }
  return total;
}

static bool isCandidate(NestOp nest, ArrayRef<Kernel *> kernels,
                        const Description &machine, Capacity room) {
  Footprint all;
  for (Value array : getUsedArrays(nest)) {
    if (fusion::isPinned(array, machine))
      return false;
    all += getFootprint(array);
  }
  return !room.holds(all) &&
         llvm::any_of(kernels, std::mem_fn(&Kernel::hasSequentialLoop)) &&
         llvm::none_of(kernels, [](const Kernel *kernel) {
           return fusion::isPinned(kernel->op);
         });
}

FailureOr<bool> chooseTimeTiles(func::FuncOp function, const NestTasks &tasks) {
  Rooms rooms(function);
  std::optional<unsigned> store = getKeepingStore(rooms.whole);
  if (!store)
    return false;
  Roofline roofline(rooms.whole, *store);
  Goal goal{getObjective(function), rooms.whole.machine.grid.size()};
  auto name =
      StringAttr::get(function.getContext(), rooms.whole.getMemoryName(*store));
  SetContext sets;
  SetContext::Scope scope(sets);
  bool hasChanged = false;
  for (auto [nest, own] :
       llvm::zip_equal(llvm::to_vector(function.getOps<NestOp>()), tasks)) {
    Capacity room = rooms.getAt(nest).room[*store];
    if (!isCandidate(nest, getKernels(own), rooms.whole.machine, room))
      continue;
    Capacity blocks{static_cast<int64_t>(static_cast<double>(room.amount) *
                                         kTuning.blockShare),
                    room.unit};
    IsolatedNest copy(nest);
    NestOp tiled = fusion::tileInTime(copy.getNest(), name, blocks);
    if (!tiled)
      continue;
    FailureOr<std::vector<Task>> found;
    FailureOr<bool> isKnown =
        tryWithinLimits(nest.getLoc(), "tile this nest in time", [&] {
          return LogicalResult(found = findTasks(tiled));
        });
    if (failed(isKnown))
      return failure();
    if (*isKnown &&
        goal.prefers(price(*found, roofline, room.amount - blocks.amount),
                     price(own, roofline, room.amount)))
      hasChanged |= !!fusion::tileInTime(nest, name, blocks);
  }
  return hasChanged;
}

} // namespace mlir::grid::tiling
