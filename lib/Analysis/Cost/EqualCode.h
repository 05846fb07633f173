//===- EqualCode.h - Rounds and loops that a program repeats ----*- C++ -*-===//
//
// The equal layers of a network have the same code over other buffers.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_EQUALCODE_H
#define GRIDLOOM_LIB_ANALYSIS_COST_EQUALCODE_H

#include "Itemizer.h"

namespace mlir::grid::cost {

/// What a round or a loop has where the others with its code may differ. The
/// lists of equal code correspond entry by entry.
struct Binding {
  /// Bytes that are the same for equal code on equal inputs.
  std::string getKey(ArrayRef<int64_t> slots) const;

  int64_t codeNumber = 0;
  SmallVector<Slot> inputs;
  SmallVector<unsigned> flows;
  SmallVector<unsigned> causes;
};

/// By the address of a `Round` or a `Loop`.
using Bindings = DenseMap<const void *, Binding>;

/// Binds the rounds and the outermost loops that have an equal in `program`.
/// `itemizer` may be null.
Bindings findEqualCode(const ControlProgram &program, const Itemizer *itemizer);

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_EQUALCODE_H
