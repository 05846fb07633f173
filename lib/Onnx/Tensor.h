//===- Tensor.h - A value of the graph --------------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ONNX_TENSOR_H
#define GRIDLOOM_LIB_ONNX_TENSOR_H

#include "gridloom/Dialect/Interchange.h"

#include "mlir/IR/AffineExpr.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Value.h"

namespace mlir::grid::importer {

using Shape = SmallVector<int64_t>;
using Subscripts = SmallVector<AffineExpr>;

/// Work on known constants that has up to this many steps is done by the
/// importer.
inline constexpr int64_t kMaxFolded = kSmallConstantWords;

/// With neither a value nor data, its words are yet to be written.
struct Tensor {
  /// False for an input that was left out.
  explicit operator bool() const { return !!element; }

  int64_t getRank() const { return std::ssize(shape); }
  int64_t getSize() const { return ShapedType::getNumElements(shape); }
  /// A negative axis counts from the end. One that it lacks has extent 1.
  int64_t getExtent(int64_t axis) const {
    axis += axis < 0 ? getRank() : 0;
    return axis >= 0 && axis < getRank() ? shape[axis] : 1;
  }
  bool isSplat() const { return data && data.isSplat(); }
  /// Whether it is a constant that the importer may compute with.
  bool isKnown() const { return data && getSize() <= kMaxFolded; }

  Shape shape;
  /// It may be unsigned, unlike those of `value` and `data`.
  Type element;
  Value value;
  DenseElementsAttr data;
  /// For the global that `data` becomes, if it is needed as a value.
  StringRef name;
};

inline Shape toIntegers(DenseElementsAttr data) {
  return llvm::map_to_vector(data.getValues<APInt>(), [](const APInt &word) {
    return word.getSExtValue();
  });
}

/// A tensor in a nest of loops.
struct Operand {
  Tensor tensor;
  Subscripts subscripts;
};

} // namespace mlir::grid::importer

#endif // GRIDLOOM_LIB_ONNX_TENSOR_H
