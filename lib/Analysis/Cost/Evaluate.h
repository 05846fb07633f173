//===- Evaluate.h - The values of slots -------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_EVALUATE_H
#define GRIDLOOM_LIB_ANALYSIS_COST_EVALUATE_H

#include "Control.h"

namespace mlir::grid::cost {

/// Evenly spaced values of an induction variable.
struct Progression {
  int64_t first;
  /// Unsigned, since the span of the values may pass 63 bits.
  uint64_t stride;
  int64_t count;

  int64_t operator[](int64_t k) const {
    return static_cast<int64_t>(first + k * stride);
  }
  /// Every `every`-th value from the `begin`-th up to the `end`-th.
  Progression slice(int64_t begin, int64_t end, int64_t every = 1) const {
    return {(*this)[begin], stride * every,
            llvm::divideCeilSigned(end - begin, every)};
  }
};

/// Adds one to `wraps` if the result leaves the range of its type.
inline int64_t evaluate(Opcode opcode, int64_t a, int64_t b, int64_t c,
                        int64_t &wraps) {
  int64_t result = a;
  switch (opcode) {
  case Opcode::Move:
    break;
  case Opcode::Add:
    wraps += llvm::AddOverflow(a, b, result);
    break;
  case Opcode::Sub:
    wraps += llvm::SubOverflow(a, b, result);
    break;
  case Opcode::Mul:
    wraps += llvm::MulOverflow(a, b, result);
    break;
  case Opcode::FloorDiv:
    return llvm::divideFloorSigned(a, b);
  case Opcode::UnsignedDiv:
    wraps += a < 0 ? 1 : 0;
    return static_cast<int64_t>((a & llvm::maskTrailingOnes<uint64_t>(c)) / b);
  case Opcode::Min:
    return std::min(a, b);
  case Opcode::Max:
    return std::max(a, b);
  case Opcode::Less:
    return a < b ? -1 : 0;
  case Opcode::Equal:
    return a == b ? -1 : 0;
  case Opcode::Select:
    return a != 0 ? b : c;
  case Opcode::Wrap:
    result = llvm::SignExtend64(a, b);
    wraps += result != a ? 1 : 0;
    break;
  }
  return result;
}

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_EVALUATE_H
