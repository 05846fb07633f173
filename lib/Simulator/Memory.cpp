//===- Memory.cpp - The memories of all processors ------------------------===//

#include "Memory.h"

namespace mlir::grid {

/// The most address space for one buffer, written or not.
static constexpr int64_t kMaxReservedBytes = int64_t{1} << 44;

static constexpr size_t kCacheLine = 64;

Memory::Memory(func::FuncOp function, const Description &machine,
               const Booking &booking)
    : meter(function), machine(machine) {
  function.walk([&](Operation *op) {
    if (isa<HomeOp, AllocOp>(op))
      buffers.try_emplace(op->getResult(0),
                          std::make_unique<Buffer>(
                              cast<TypedValue<BufferType>>(op->getResult(0)),
                              booking, machine, buffers.size()));
  });
}

LogicalResult Memory::allocate(Buffer *buffer) {
  int64_t parts = buffer->getNumParts();
  int64_t words = buffer->size * parts;
  int64_t bytesPerWord = buffer->wordBytes + 2;
  size_t header =
      llvm::alignTo(parts * (sizeof(uint32_t) + sizeof(bool)), kCacheLine);
  if (words <= kMaxReservedBytes / bytesPerWord)
    buffer->storage = Reservation(header + words * bytesPerWord);
  if (!buffer->storage.data())
    return emitError(buffer->value.getLoc())
           << "cannot reserve " << buffer->describe() << " on " << parts
           << " processors; the limit is " << (kMaxReservedBytes >> 40)
           << " TiB of address space, or what the system allows; use a smaller "
              "problem, or --no-simulate";
  buffer->arrivals = reinterpret_cast<uint32_t *>(buffer->storage.data());
  buffer->touched = reinterpret_cast<bool *>(buffer->arrivals + parts);
  buffer->words = buffer->storage.data() + header;
  buffer->written = buffer->words + words * buffer->wordBytes;
  buffer->claimed = buffer->written + words;
  meter.add(*buffer);
  return success();
}

void Memory::release(Buffer *buffer) {
  meter.remove(*buffer);
  ++numReleases;
  touchedBytes -= buffer->numTouched * buffer->getPartBytes();
  static_cast<BufferStorage &>(*buffer) = {};
}

LogicalResult Memory::touchFirst(Buffer &buffer, bool &isTouched,
                                 bool defersErrors) {
  if (!hasRoom(buffer.getPartBytes()))
    return defersErrors ? failure() : reportFull(buffer.value.getDefiningOp());
  isTouched = true;
  ++std::atomic_ref(buffer.numTouched);
  touchedBytes += buffer.getPartBytes();
  return success();
}

std::vector<int64_t> Memory::countWrittenWords() const {
  std::vector<int64_t> words(machine.grid.size());
  for (const auto &[value, buffer] : buffers) {
    if (!buffer->touched || buffer->site.store)
      continue;
    for (auto [processor, count] : llvm::enumerate(words))
      if (buffer->touched[processor])
        count += llvm::count(
            ArrayRef(buffer->written + processor * buffer->size, buffer->size),
            std::byte{1});
  }
  return words;
}

LogicalResult Memory::reportFull(Operation *op) {
  return emitError(op->getLoc())
         << "the buffers and messages in use pass the limit of "
         << (kMaxSimulatedBytes >> 30)
         << " GiB of simulated memory; use a smaller problem, or --no-simulate";
}

} // namespace mlir::grid
