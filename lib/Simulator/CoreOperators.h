//===- CoreOperators.h - The instructions of a single core ------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_COREOPERATORS_H
#define GRIDLOOM_LIB_SIMULATOR_COREOPERATORS_H

#include "Jit.h"
#include "ScalarOps.h"
#include "gridloom/Dialect/Opcode.h"

namespace mlir::grid::core {

/// A scalar, in the low bits.
struct Scalar {
  /// Converts between `i1`, `i64` and `f64`.
  uint64_t convertTo(Type other) const;

  uint64_t bits = 0;
  Type type;
};

/// Whether `a` comes before `b` in the order of `grid.sort`.
bool precedes(Type type, uint64_t a, uint64_t b);

/// Compiles each opcode of some code once.
class Operators {
public:
  LogicalResult compile(CoreOp code);

  /// Fails, with an error, for a division that traps.
  FailureOr<Scalar> apply(ComputeOp op, ArrayRef<Scalar> operands) const;

private:
  using Function = uint64_t(uint64_t, uint64_t, uint64_t);
  struct Operator {
    /// Null for Gridloom's own opcodes.
    Function *function = nullptr;
    Division division = Division::None;
  };

  std::unique_ptr<Jit> jit;
  DenseMap<Opcode::Key, Operator> operators;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SIMULATOR_COREOPERATORS_H
