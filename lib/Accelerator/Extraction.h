//===- Extraction.h - The steps from a statement to a kernel ----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ACCELERATOR_EXTRACTION_H
#define GRIDLOOM_LIB_ACCELERATOR_EXTRACTION_H

#include "gridloom/Accelerator/Kernel.h"

namespace mlir::grid::tiling {

/// The sequential loops around some statements.
struct Drivers {
  /// Bounds on loop `depth` over all `domains`, in terms of these.
  Bounds getBounds(ArrayRef<IntSet> domains, unsigned depth) const;
  Drivers with(unsigned depth, const Bounds &own) const;

  /// From the outermost inward.
  SmallVector<unsigned> depths;
  SmallVector<Bounds, 0> bounds;
};

/// The kernel of `statement`, within any further sequential loops that its
/// output needs. `carriers` are the loops that carry updates of one word, which
/// must be its only dependences within `drivers`.
Task formKernel(const Statement &statement, const Drivers &drivers,
                const BitVector &carriers, Capacity memory);

/// The same, within a loop over the wavefronts `slope * i + j` of its last two
/// loops. No dependence may lie within one of those.
Task formWavefront(const Statement &statement, const Drivers &drivers,
                   int64_t slope, Capacity memory);

/// Gives `kernel` its operands, once it has its loops. `box` is all that its
/// tiles cover, and a processor has `memory`.
void addOperands(Kernel &kernel, const Statement &statement, const IntSet &box,
                 Capacity memory);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_ACCELERATOR_EXTRACTION_H
