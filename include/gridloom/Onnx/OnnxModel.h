//===- OnnxModel.h - From an ONNX file to linalg on tensors -----*- C++ -*-===//

#ifndef GRIDLOOM_ONNX_ONNXMODEL_H
#define GRIDLOOM_ONNX_ONNXMODEL_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::grid {

/// Whether `path` ends in `.onnx`.
bool isOnnxPath(StringRef path);

/// A model whose graph has been read, but none of its weights. Each error
/// starts with its path.
class OnnxModel {
public:
  /// `path` may be `-`.
  static llvm::Expected<OnnxModel> open(StringRef path);
  /// The name of `file` is taken for its path.
  static llvm::Expected<OnnxModel>
  parse(std::unique_ptr<llvm::MemoryBuffer> file);
  OnnxModel(OnnxModel &&) noexcept;
  OnnxModel &operator=(OnnxModel &&) noexcept;
  ~OnnxModel();

  /// The files beside it that hold its weights.
  SmallVector<std::string> getDataFiles() const;

  /// Whether `key` names a symbolic dimension, and no input.
  bool isDimension(StringRef key) const;

  /// Fixes symbolic dimensions by `--arg=key=value`. That gives the size of one
  /// dimension, or the extents of an input.
  llvm::Error fix(StringRef key, StringRef value);

  /// One function, whose arguments are the inputs without an initializer.
  /// Missing weights are elided, and so are the large ones unless it
  /// `readsWeights`.
  llvm::Expected<OwningOpRef<ModuleOp>> import(MLIRContext &context,
                                               bool readsWeights) const;

private:
  struct State;
  explicit OnnxModel(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

} // namespace mlir::grid

#endif // GRIDLOOM_ONNX_ONNXMODEL_H
