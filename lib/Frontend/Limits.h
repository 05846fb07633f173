//===- Limits.h - The largest programs that are accepted --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_FRONTEND_LIMITS_H
#define GRIDLOOM_LIB_FRONTEND_LIMITS_H

#include <cstdint>

namespace mlir::grid::frontend {

/// The depth of brackets in the text, and of regions and calls in the program.
inline constexpr unsigned kMaxNesting = 256;
/// Operators in one affine expression, on each of which the parser recurses.
inline constexpr unsigned kMaxOperators = 1000;
inline constexpr unsigned kMaxLoopDepth = 32;
/// Operations once calls are inlined and conditions are split into cases.
inline constexpr int64_t kMaxOperations = 500'000;
inline constexpr unsigned kMaxStatements = 10'000;
/// Words of a constant whose data is sparse or elided.
inline constexpr int64_t kMaxExpandedWords = int64_t{1} << 28;

} // namespace mlir::grid::frontend

#endif // GRIDLOOM_LIB_FRONTEND_LIMITS_H
