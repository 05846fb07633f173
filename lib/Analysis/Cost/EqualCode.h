//===- EqualCode.h - Rounds and loops that a program repeats ----*- C++ -*-===//
//
// Repeated layers of a neural network run the same code on different buffers,
// so the cost of one can be reused for the others.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_EQUALCODE_H
#define GRIDLOOM_LIB_ANALYSIS_COST_EQUALCODE_H

#include "BreakdownBuilder.h"

namespace mlir::grid::cost {

/// The parameters of a round or a loop: the slots, flows and causes in which
/// equal pieces of code may differ. Their lists correspond entry by entry.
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

/// Gives a binding to each round and outermost loop whose code occurs more than
/// once in `program`. `breakdownBuilder` may be null.
Bindings findEqualCode(const ControlProgram &program,
                       const BreakdownBuilder *breakdownBuilder);

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_EQUALCODE_H
