//===- Operators.h - The operators of ONNX, by family -----------*- C++ -*-===//
//
// Their meanings are those of the specification at opset 24, and of the earlier
// opsets where those differ.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_ONNX_OPERATORS_OPERATORS_H
#define GRIDLOOM_LIB_ONNX_OPERATORS_OPERATORS_H

#include "../Node.h"

namespace mlir::grid::importer {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Operator {
  StringLiteral name;
  /// How many of its first inputs may not be left out.
  size_t numNeeded;
  Results (*import)(Node &);
};

/// Null unless it is supported.
const Operator *findOperator(StringRef name);

ArrayRef<Operator> getActivations();
ArrayRef<Operator> getArithmetic();
ArrayRef<Operator> getAttentionOperators();
ArrayRef<Operator> getConvolutions();
ArrayRef<Operator> getIndexingOperators();
ArrayRef<Operator> getLookups();
ArrayRef<Operator> getNormalizations();
ArrayRef<Operator> getPoolings();
ArrayRef<Operator> getProducts();
ArrayRef<Operator> getQuantizedOperators();
ArrayRef<Operator> getReductions();
ArrayRef<Operator> getResizings();
ArrayRef<Operator> getShapeOperators();

/// The product of two tensors, as NumPy's `matmul`. With zero points, which are
/// subtracted first, it is a sum of `i32`.
Tensor multiplyMatrices(Node &node, const Tensor &a, const Tensor &b,
                        const Tensor &aZero = {}, const Tensor &bZero = {});

/// The same for the convolution that the attributes of `node` describe.
Tensor convolve(Node &node, const Tensor &input, const Tensor &weights,
                const Tensor &inputZero = {}, const Tensor &weightZero = {});

/// Sums products into `shape` at `subscripts`. `zeros` are broadcast to the
/// factors. Narrow floats give sums of `f32`.
Tensor sumProducts(Node &node, ArrayRef<Operand> factors,
                   ArrayRef<int64_t> shape, ArrayRef<AffineExpr> subscripts,
                   ArrayRef<Tensor> zeros = {});

/// The same, but floats keep the type of the factors.
Tensor contract(Node &node, ArrayRef<Operand> factors, ArrayRef<int64_t> shape,
                ArrayRef<AffineExpr> subscripts, ArrayRef<Tensor> zeros = {});

/// Pads one axis as ONNX's Pad does in `mode`, which is not "constant".
Tensor extend(Node &node, const Tensor &tensor, int64_t axis, int64_t before,
              int64_t after, StringRef mode);

/// The axes from `first` to the last of `tensor`.
inline Shape getAxesFrom(int64_t first, const Tensor &tensor) {
  return llvm::to_vector(
      llvm::seq(std::min(first, tensor.getRank()), tensor.getRank()));
}

} // namespace mlir::grid::importer

#endif // GRIDLOOM_LIB_ONNX_OPERATORS_OPERATORS_H
