//===- ModelFile.h - The bytes of a model and of its weights ----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ONNX_MODELFILE_H
#define GRIDLOOM_LIB_ONNX_MODELFILE_H

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <onnx/onnx_pb.h>

#include <map>

namespace mlir::grid::importer {

class ModelFile {
public:
  llvm::Error read(std::unique_ptr<llvm::MemoryBuffer> file);

  /// An error that starts with the path.
  llvm::Error refuse(const Twine &message) const;

  /// The words of `tensor` as those of `type`, or null if they are missing.
  llvm::Expected<DenseElementsAttr> getData(const onnx::TensorProto &tensor,
                                            RankedTensorType type) const;

  std::string path;
  /// Its initializers lack their `raw_data`.
  onnx::ModelProto model;
  /// From each location of external data that exists to its path.
  std::map<std::string, std::string> dataFiles;

private:
  bool parse();
  llvm::Error findDataFile(const onnx::TensorProto &tensor);
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
  readExternal(const onnx::TensorProto &tensor, uint64_t size) const;

  std::unique_ptr<llvm::MemoryBuffer> buffer;
  DenseMap<const onnx::TensorProto *, StringRef> rawData;
};

} // namespace mlir::grid::importer

#endif // GRIDLOOM_LIB_ONNX_MODELFILE_H
