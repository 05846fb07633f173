//===- SymbolicShapes.h - The extents of the inputs of a model --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ONNX_SYMBOLICSHAPES_H
#define GRIDLOOM_LIB_ONNX_SYMBOLICSHAPES_H

#include "Tensor.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <onnx/onnx_pb.h>

namespace mlir::grid::importer {

class SymbolicShapes {
public:
  SymbolicShapes() = default;
  explicit SymbolicShapes(const onnx::GraphProto &graph);

  bool isDimension(StringRef key) const;
  llvm::Error fix(StringRef key, StringRef value);
  llvm::Expected<Shape> getShape(size_t index) const;

  /// Those without an initializer.
  SmallVector<const onnx::ValueInfoProto *> inputs;

private:
  std::optional<size_t> findInput(StringRef key) const;
  llvm::Error setSize(StringRef dimension, int64_t size);

  llvm::StringMap<int64_t> sizes;
  DenseMap<size_t, Shape> given;
};

} // namespace mlir::grid::importer

#endif // GRIDLOOM_LIB_ONNX_SYMBOLICSHAPES_H
