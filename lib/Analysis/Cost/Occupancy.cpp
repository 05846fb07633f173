//===- Occupancy.cpp - What the memories hold at each op ------------------===//

#include "Occupancy.h"

#include "gridloom/Dialect/Program.h"

#include "llvm/ADT/SetVector.h"

namespace mlir::grid::cost {

static BufferType getType(Value buffer) {
  return cast<BufferType>(buffer.getType());
}

/// The last of the `live` buffers is the first that does not fit.
static LogicalResult reportOverflow(ArrayRef<Value> live, StringRef name,
                                    Capacity memory, Footprint peak) {
  Capacity enough = memory.resizeFor(peak);
  InFlightDiagnostic error = emitError(live.back().getLoc())
                             << "'" << getName(live.back())
                             << "' does not fit in ";
  if (!name.empty())
    error << "the " << memory.describe() << " of " << name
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

/// The name of the store or local memory that holds `buffer`. Empty for a
/// processor's general memory.
static StringRef getMemoryName(Value buffer) {
  StringAttr name = getType(buffer).getStore();
  if (!name)
    name = getLocalMemory(buffer);
  return name ? name.getValue() : "";
}

/// Checks that the buffers which `counts` selects fit in `memory` at each op.
static FailureOr<Occupancy> checkMemory(func::FuncOp function, StringRef name,
                                        Capacity memory,
                                        function_ref<bool(Value)> counts) {
  Footprint held;
  Footprint peak;
  SetVector<Value> live;
  SmallVector<Value> atOverflow;
  auto hold = [&](Value buffer) {
    if (!counts(buffer))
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
    return reportOverflow(atOverflow, name, memory, peak);
  return occupancy;
}

FailureOr<Occupancy> checkOccupancy(func::FuncOp function) {
  auto fits = [&](StringRef name, std::optional<Capacity> size) {
    return !size ||
           succeeded(checkMemory(function, name, *size, [&](Value buffer) {
             return getMemoryName(buffer) == name;
           }));
  };
  Description machine = getMachine(function).getDescription();
  for (const Store &store : machine.stores)
    if (!fits(store.name, store.capacity))
      return failure();
  for (const LocalMemory &memory : machine.memories)
    if (!fits(memory.name, memory.capacity))
      return failure();
  if (!fits("", getMemory(function)))
    return failure();
  return checkMemory(function, "", {INT64_MAX},
                     [](Value buffer) { return !getType(buffer).getStore(); });
}

} // namespace mlir::grid::cost
