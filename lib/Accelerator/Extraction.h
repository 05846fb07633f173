//===- Extraction.h - The steps from a statement to a kernel ----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ACCELERATOR_EXTRACTION_H
#define GRIDLOOM_LIB_ACCELERATOR_EXTRACTION_H

#include "gridloom/Accelerator/Kernel.h"

namespace mlir::grid::tiling {

/// The sequential loops around some statements.
struct Sequence {
  /// Bounds on loop `depth` over all `domains`, in terms of these.
  Bounds getBounds(ArrayRef<IntSet> domains, unsigned depth) const;
  Sequence with(unsigned depth, const Bounds &own) const;

  /// From the outermost inward.
  SmallVector<unsigned> depths;
  SmallVector<Bounds, 0> bounds;
};

/// The kernel of `statement`, within the loops for those entries of its `time`
/// that come after the `shared` ones of `outer`.
FailureOr<Task> formKernel(const Statement &statement, const Sequence &outer,
                           ArrayRef<AffineExpr> time, size_t shared,
                           Capacity memory);

/// Gives `kernel` its operands, once it has its loops. `box` is all that its
/// tiles cover, and a processor has `memory`.
void addOperands(Kernel &kernel, const Statement &statement, const IntSet &box,
                 Capacity memory);

/// Gives `view` the axes of its words, in the loops of `problem`. Nothing
/// unless those differ only by numbers.
std::optional<Operand> measure(View &view, const Problem &problem);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_ACCELERATOR_EXTRACTION_H
