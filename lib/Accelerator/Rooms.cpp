//===- Rooms.cpp - What resident arrays leave free ------------------------===//

#include "gridloom/Accelerator/Rooms.h"

#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid::tiling {

Hierarchy getHierarchy(func::FuncOp function) {
  Description machine = getMachine(function).getDescription();
  machine.memory = getMemory(function);
  return Hierarchy(machine);
}

Footprint getFootprint(Value array) {
  auto type = cast<MemRefType>(array.getType());
  return Footprint::get(type.getNumElements(), getElementBytes(type));
}

namespace {
/// An array in a store other than the outermost.
struct Resident {
  Value array;
  unsigned store;
  Operation *first;
  Operation *last;
};
} // namespace

static SmallVector<Resident> getResidents(func::FuncOp function) {
  SmallVector<Resident> residents;
  auto add = [&](Value array, std::pair<Operation *, Operation *> lifetime) {
    if (unsigned store = getStore(array); store > 0 && lifetime.first)
      residents.push_back({array, store, lifetime.first, lifetime.second});
  };
  for (Value array : getArrays(function))
    add(array, getLifetime(array));
  for (NestOp nest : function.getOps<NestOp>())
    for (Value array : getUsedArrays(nest))
      if (isPrivate(array))
        add(array, {nest, nest});
  return residents;
}

Rooms::Rooms(func::FuncOp function)
    : whole(getHierarchy(function)), function(function) {
  DenseMap<Operation *, SmallVector<Resident, 1>> starting;
  DenseMap<Operation *, SmallVector<Resident, 1>> ending;
  for (const Resident &each : getResidents(function)) {
    starting[each.first].push_back(each);
    ending[each.last].push_back(each);
  }
  SmallVector<Footprint, 2> live(whole.getProcessors());
  for (Operation &op : function.getOps()) {
    for (const Resident &each : starting.lookup(&op))
      live[each.store] += getFootprint(each.array);
    taken[&op] = live;
    for (const Resident &each : ending.lookup(&op))
      live[each.store] -= getFootprint(each.array);
  }
}

Hierarchy Rooms::getAt(Operation *op) const {
  Hierarchy hierarchy = whole;
  for (auto [arrays, room] : llvm::zip_first(taken.at(op), hierarchy.room))
    room.amount -= room.measure(arrays);
  return hierarchy;
}

LogicalResult Rooms::check() const {
  for (Operation &op : func::FuncOp(function).getOps()) {
    for (auto [store, arrays] : llvm::enumerate(taken.at(&op))) {
      Capacity room = whole.room[store];
      if (room.holds(arrays))
        continue;
      InFlightDiagnostic error =
          emitLimitError(op.getLoc(), "the arrays that reside in ")
          << whole.getMemoryName(store) << " here need "
          << room.resizeFor(arrays).describe() << ", which is "
          << room.measure(arrays) - room.amount << " more than its "
          << room.amount << ": ";
      llvm::ListSeparator comma;
      for (const Resident &each : getResidents(function))
        if (each.store == store && !op.isBeforeInBlock(each.first) &&
            !each.last->isBeforeInBlock(&op))
          error << StringRef(comma) << getName(each.array) << " takes "
                << room.measure(getFootprint(each.array));
      return error << "; remove a 'grid.residence', or raise that capacity";
    }
  }
  return success();
}

} // namespace mlir::grid::tiling
