//===- Random.h - Seeded random numbers -------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RANDOM_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RANDOM_H

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace mlir::grid::core {

/// The standard distributions are avoided, since their results differ between
/// libraries, and the standard engines, since annealing would spend much of its
/// time in them. This one hashes a counter.
class Random {
public:
  explicit Random(uint64_t seed) : counter(hash(seed)) {}

  uint64_t next() { return hash(counter += 0x9e3779b97f4a7c15); }
  /// A uniform integer in [0, `end`).
  uint32_t below(size_t end) { return (next() >> 32) * end >> 32; }
  bool flip() { return below(2) == 1; }
  void shuffle(auto &items) {
    for (size_t index = 0; index < items.size(); ++index)
      std::swap(items[index], items[below(index + 1)]);
  }
  /// The Metropolis rule, which accepts a loss with probability
  /// exp(-loss / temperature), as the greatest loss to accept this time.
  double drawTolerance(double temperature) {
    constexpr size_t kResolution = size_t{1} << 30;
    return -temperature * std::log((below(kResolution) + 1.0) / kResolution);
  }

private:
  static uint64_t hash(uint64_t bits) {
    constexpr uint64_t kOdd = 0xd6e8feb86659fd93;
    bits = (bits ^ (bits >> 32)) * kOdd;
    return (bits ^ (bits >> 32)) * kOdd;
  }

  uint64_t counter;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_RANDOM_H
