//===- Band.h - The processors of one member of a team ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_BAND_H
#define GRIDLOOM_LIB_SIMULATOR_BAND_H

#include "gridloom/Machine/Description.h"
#include "gridloom/Simulator/Team.h"

#include <span>

namespace mlir::grid {

/// The members of a team take equal runs of the processors, in row-major order.
/// Any processor may read a store, so with stores the first member takes all.
class Band {
public:
  /// `team` is null for a process on its own.
  Band(const Description &machine, Team *team)
      : team(team),
        size(team && machine.stores.empty()
                 ? llvm::divideCeilSigned(machine.grid.size(), team->size)
                 : machine.grid.size()),
        first(team ? std::min(team->rank * size, machine.grid.size()) : 0),
        end(std::min(first + size, machine.grid.size())) {}

  bool contains(int64_t processor) const {
    return processor >= first && processor < end;
  }
  int64_t getOwner(int64_t processor) const { return processor / size; }
  bool leads() const { return isLeader(team); }

  Team *const team;
  const int64_t size;
  const int64_t first;
  const int64_t end;
};

/// Appends values to a parcel, and takes them from one in the same order.
template <typename T>
void pack(Team::Parcel &parcel, ArrayRef<T> values) {
  llvm::append_range(parcel,
                     std::as_bytes(std::span(values.data(), values.size())));
}
template <typename T>
void unpack(ArrayRef<std::byte> &parcel, MutableArrayRef<T> values) {
  size_t bytes = values.size() * sizeof(T);
  std::copy_n(parcel.data(), bytes,
              reinterpret_cast<std::byte *>(values.data()));
  parcel = parcel.drop_front(bytes);
}

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_BAND_H
