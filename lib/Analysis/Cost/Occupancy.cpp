//===- Occupancy.cpp - What the memories hold at each op ------------------===//

#include "Occupancy.h"

#include "gridloom/Dialect/Program.h"

#include "llvm/ADT/SetVector.h"

namespace mlir::grid::cost {

static BufferType getType(Value buffer) {
  return cast<BufferType>(buffer.getType());
}

/// The last of the `live` buffers is the first that does not fit.
static LogicalResult reportOverflow(ArrayRef<Value> live, StringAttr store,
                                    Capacity memory, Footprint peak) {
  Capacity enough = memory.resizeFor(peak);
  InFlightDiagnostic error = emitError(live.back().getLoc())
                             << "'" << getName(live.back())
                             << "' does not fit in ";
  if (store)
    error << "the " << memory.describe() << " of " << store.getValue()
          << "; the program needs " << enough.amount - memory.amount
          << " more, a capacity of " << enough.describe();
  else
    error << "a processor's " << memory.describe()
          << " of memory; the program needs " << enough.getFlag();
  int64_t address = 0;
  for (Value buffer : live) {
    Capacity size = memory.resizeFor(getType(buffer).getFootprint());
    error.attachNote(buffer.getLoc())
        << "'" << getName(buffer) << "' takes " << size.describe()
        << " from address " << address;
    address += size.amount;
  }
  return error;
}

/// Of a store, or of a processor if that is null.
static FailureOr<Occupancy> checkMemory(func::FuncOp function, StringAttr store,
                                        Capacity memory) {
  Footprint held;
  Footprint peak;
  SetVector<Value> live;
  SmallVector<Value> atOverflow;
  auto hold = [&](Value buffer) {
    if (getType(buffer).getStore() != store)
      return;
    live.insert(buffer);
    peak.raiseTo(held += getType(buffer).getFootprint());
    if (!memory.holds(held) && atOverflow.empty())
      atOverflow.assign(live.begin(), live.end());
  };
  for (HomeOp home : function.getOps<HomeOp>())
    hold(home.getBuffer());
  Occupancy occupancy;
  occupancy.homes = held;
  function.walk([&](Operation *op) {
    if (auto alloc = dyn_cast<AllocOp>(op)) {
      hold(alloc.getBuffer());
      occupancy.after[op] = held;
    } else if (auto release = dyn_cast<FreeOp>(op);
               release && live.remove(release.getBuffer())) {
      held -= getType(release.getBuffer()).getFootprint();
    }
  });
  if (!atOverflow.empty())
    return reportOverflow(atOverflow, store, memory, peak);
  return occupancy;
}

FailureOr<Occupancy> checkOccupancy(func::FuncOp function) {
  for (const Store &store : getMachine(function).getDescription().stores)
    if (store.capacity &&
        failed(checkMemory(function,
                           StringAttr::get(function.getContext(), store.name),
                           *store.capacity)))
      return failure();
  return checkMemory(function, /*store=*/nullptr, getMemory(function));
}

} // namespace mlir::grid::cost
