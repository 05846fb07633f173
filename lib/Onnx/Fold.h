//===- Fold.h - Work on constants -------------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ONNX_FOLD_H
#define GRIDLOOM_LIB_ONNX_FOLD_H

#include "Tensor.h"

namespace mlir::grid::importer {

/// The position of a word of `shape` in row-major order.
int64_t getOffset(ArrayRef<int64_t> shape, ArrayRef<int64_t> position);

/// Calls `visit` on each position in `shape`, in that order, until it fails.
LogicalResult
forEachPosition(ArrayRef<int64_t> shape,
                function_ref<LogicalResult(ArrayRef<int64_t>)> visit);

/// Runs the body of a `linalg.generic`, whose last operand is its output, and
/// gives that one's data. Null if it needs a word that is not known, is too
/// much work, or has no defined result.
DenseElementsAttr fold(Block &body, ArrayRef<Operand> operands,
                       ArrayRef<int64_t> loops);

} // namespace mlir::grid::importer

#endif // GRIDLOOM_LIB_ONNX_FOLD_H
