//===- Partition.h - The processors of one rank -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_PARTITION_H
#define GRIDLOOM_LIB_SIMULATOR_PARTITION_H

#include "gridloom/Machine/Description.h"
#include "gridloom/Simulator/Communicator.h"

#include <span>

namespace mlir::grid {

/// The ranks of a communicator take equal runs of the processors, in row-major
/// order. Any processor may read a store, so with stores the first rank takes
/// all.
class Partition {
public:
  /// `communicator` is null for a process on its own.
  Partition(const Description &machine, Communicator *communicator)
      : communicator(communicator),
        size(communicator && machine.stores.empty()
                 ? llvm::divideCeilSigned(machine.grid.size(),
                                          communicator->size)
                 : machine.grid.size()),
        first(communicator
                  ? std::min(communicator->rank * size, machine.grid.size())
                  : 0),
        end(std::min(first + size, machine.grid.size())) {}

  bool contains(int64_t processor) const {
    return processor >= first && processor < end;
  }
  int64_t getOwner(int64_t processor) const { return processor / size; }
  bool isFirstRank() const { return isLeader(communicator); }

  Communicator *const communicator;
  const int64_t size;
  const int64_t first;
  const int64_t end;
};

/// Appends values to a payload, and takes them from one in the same order.
template <typename T>
void pack(Communicator::Payload &payload, ArrayRef<T> values) {
  llvm::append_range(payload,
                     std::as_bytes(std::span(values.data(), values.size())));
}
template <typename T>
void unpack(ArrayRef<std::byte> &payload, MutableArrayRef<T> values) {
  size_t bytes = values.size() * sizeof(T);
  std::copy_n(payload.data(), bytes,
              reinterpret_cast<std::byte *>(values.data()));
  payload = payload.drop_front(bytes);
}

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_PARTITION_H
