//===- Validate.h - Which machines are possible -----------------*- C++ -*-===//

#ifndef GRIDLOOM_MACHINE_VALIDATE_H
#define GRIDLOOM_MACHINE_VALIDATE_H

#include "gridloom/Machine/Description.h"

namespace mlir::grid {

/// The most stores, tiers, networks, or memories of a processor.
inline constexpr size_t kMaxParts = 8;
/// Bounds each price and latency, and also each price divided by the common
/// divisor of all prices. The energy of a value thus fits in 64 bits.
inline constexpr int64_t kMaxPrice = 1'000'000'000;
inline constexpr int64_t kMaxWordBytes = 128;
inline constexpr int64_t kMaxLanes = int64_t{1} << 20;

/// A value that no machine can have.
struct Flaw {
  /// The fields that lead to it, with a list's entries counted from 0:
  /// `grid`, `prices.hop`, `stores.1.capacity`.
  std::string key;
  /// A sentence that stands by itself, and says what to do.
  std::string message;
};

/// The rule for names, as a message, if `name` breaks it.
std::optional<std::string> findNameFlaw(StringRef name);

/// The first flaw of `machine`, if it has any.
std::optional<Flaw> validate(const Description &machine);

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_VALIDATE_H
