//===- Occupancy.h - Cells held, by how often they are read -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_OCCUPANCY_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_OCCUPANCY_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"

#include <algorithm>
#include <array>
#include <bit>

namespace mlir::grid::core {

/// A histogram of the time for which values hold cells, binned by the time per
/// read. It stands in for a sort, at constant cost per entry.
class Occupancy {
public:
  struct Bin {
    double time = 0;
    double reads = 0;
  };

  void add(uint32_t time, uint32_t reads) {
    // The bits of a float are nearly its logarithm.
    float wait =
        std::max(static_cast<float>(time) / static_cast<float>(reads), kLeast);
    Bin &bin = bins[(std::bit_cast<uint32_t>(wait) -
                     std::bit_cast<uint32_t>(kLeast)) >>
                    21];
    bin.time += time;
    bin.reads += reads;
  }
  /// The most frequently read first. Some are empty.
  ArrayRef<Bin> getBins() const { return bins; }

private:
  static constexpr float kLeast = 0.25;
  /// Four for each power of two.
  std::array<Bin, 140> bins;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_OCCUPANCY_H
