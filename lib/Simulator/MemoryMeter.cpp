//===- MemoryMeter.cpp - How full the memories get in a run ---------------===//

#include "MemoryMeter.h"

#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

static int64_t getBytes(const Buffer &buffer) {
  return buffer.size * buffer.valueBytes;
}

MemoryMeter::MemoryMeter(func::FuncOp function) {
  Description machine = getMachine(function).getDescription();
  numStores = machine.stores.size();
  for (const Store &store : machine.stores)
    gauges.push_back({store.name, store.capacity});
  for (const LocalMemory &memory : machine.memories)
    gauges.push_back({memory.name, memory.capacity});
  gauges.push_back({"", getMemory(function)});
  gauges.emplace_back();
}

SmallVector<MemoryMeter::Gauge *, 2>
MemoryMeter::getGauges(const Buffer &buffer) {
  const Site &site = buffer.site;
  if (site.store)
    return {&gauges[*site.store]};
  return {&gauges[site.memory ? numStores + *site.memory : gauges.size() - 2],
          &gauges.back()};
}

void MemoryMeter::add(const Buffer &buffer) {
  for (Gauge *each : getGauges(buffer)) {
    Gauge &gauge = *each;
    gauge.live.push_back(&buffer);
    gauge.words += buffer.size;
    gauge.bytes += getBytes(buffer);
    gauge.peakWords = std::max(gauge.peakWords, gauge.words);
    gauge.peakBytes = std::max(gauge.peakBytes, gauge.bytes);
    if (gauge.capacity && gauge.overflowing.empty() &&
        !gauge.capacity->holds({gauge.words, gauge.bytes}))
      gauge.overflowing = gauge.live;
  }
}

void MemoryMeter::remove(const Buffer &buffer) {
  for (Gauge *gauge : getGauges(buffer)) {
    llvm::erase(gauge->live, &buffer);
    gauge->words -= buffer.size;
    gauge->bytes -= getBytes(buffer);
  }
}

SmallVector<Footprint, 4> MemoryMeter::measureStores() const {
  SmallVector<Footprint, 4> held;
  for (const Gauge &gauge : ArrayRef(gauges).take_front(numStores))
    held.push_back({gauge.words, gauge.bytes});
  return held;
}

LogicalResult MemoryMeter::reportOverflow(const Gauge &gauge,
                                          Capacity capacity) {
  auto getSize = [&](const Buffer *buffer) {
    return capacity.resizeFor({buffer->size, getBytes(*buffer)});
  };
  Capacity held{0, capacity.unit};
  for (const Buffer *buffer : gauge.overflowing)
    held.amount += getSize(buffer).amount;
  Capacity enough = capacity.resizeFor({gauge.peakWords, gauge.peakBytes});
  Value last = gauge.overflowing.back()->value;
  InFlightDiagnostic error =
      emitError(last.getLoc())
      << "buffer '" << getName(last) << "' brings "
      << (gauge.name.empty() ? "each processor" : gauge.name) << " to "
      << held.describe() << ", but it has " << capacity.amount
      << "; the program needs "
      << (gauge.name.empty() ? enough.getFlag()
                             : "a capacity of " + enough.describe());
  for (const Buffer *buffer : gauge.overflowing)
    error.attachNote(buffer->value.getLoc())
        << "buffer '" << getName(buffer->value) << "' holds "
        << getSize(buffer).describe();
  return error;
}

LogicalResult MemoryMeter::checkCapacities() const {
  for (const Gauge &gauge : gauges)
    if (gauge.capacity && !gauge.overflowing.empty())
      return reportOverflow(gauge, *gauge.capacity);
  return success();
}

} // namespace mlir::grid
