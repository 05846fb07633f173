//===- Booking.h - The array whose words a buffer holds ---------*- C++ -*-===//

#ifndef GRIDLOOM_DIALECT_BOOKING_H
#define GRIDLOOM_DIALECT_BOOKING_H

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Machine/Figures.h"

namespace mlir::grid {

/// Where a buffer lies, as far as costs go.
struct Site {
  auto operator<=>(const Site &) const = default;

  /// The position of its store, or else of its memory in a processor. Neither
  /// stands for the general one.
  std::optional<unsigned> store;
  std::optional<unsigned> memory;
  /// Whether its messages have a clock of their own.
  bool isStaging = false;
  /// To which its traffic is booked.
  unsigned array = 0;
};

/// Says to which array the traffic of each buffer is booked, in a message
/// program for a machine with stores. A buffer in the outermost store is an
/// array. Any other is booked to the array that the fewest sends part it from.
/// Of buffers that no sends link to that store, the first is an array too.
/// Without stores all is booked to array 0.
class Booking {
public:
  explicit Booking(func::FuncOp function);

  /// For traffic that has no program, and is all booked to `array`.
  Booking(const Description &machine, StringRef array);

  Site getSite(Value buffer) const;

  /// The traffic of a program that does nothing.
  std::vector<Traffic> getNoTraffic() const;
  /// Its entry for a site in a store.
  Traffic getNoTraffic(const Site &site) const {
    Traffic entry = arrays[site.array];
    entry.store = machine.stores[site.store.value_or(0)].name;
    return entry;
  }
  /// The place of a site's in such a list.
  size_t getEntry(const Site &site) const {
    return site.store.value_or(machine.stores.size()) * arrays.size() +
           site.array;
  }

private:
  Description machine;
  SmallVector<Traffic, 0> arrays;
  DenseMap<Value, unsigned> numbers;
};

} // namespace mlir::grid

#endif // GRIDLOOM_DIALECT_BOOKING_H
