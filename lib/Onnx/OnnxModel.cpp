//===- OnnxModel.cpp - From an ONNX file to linalg on tensors -------------===//

#include "gridloom/Onnx/OnnxModel.h"

#include "Graph.h"

namespace mlir::grid {

struct OnnxModel::State {
  importer::ModelFile file;
  importer::SymbolicShapes shapes;
};

bool isOnnxPath(StringRef path) { return path.ends_with_insensitive(".onnx"); }

OnnxModel::OnnxModel(std::unique_ptr<State> state) : state(std::move(state)) {}
OnnxModel::OnnxModel(OnnxModel &&) noexcept = default;
OnnxModel &OnnxModel::operator=(OnnxModel &&) noexcept = default;
OnnxModel::~OnnxModel() = default;

llvm::Expected<OnnxModel> OnnxModel::open(StringRef path) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(
      path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return llvm::createStringError("cannot read '" + path +
                                   "': " + file.getError().message());
  return parse(std::move(*file));
}

llvm::Expected<OnnxModel>
OnnxModel::parse(std::unique_ptr<llvm::MemoryBuffer> file) {
  auto state = std::make_unique<State>();
  if (llvm::Error error = state->file.read(std::move(file)))
    return error;
  state->shapes = importer::SymbolicShapes(state->file.model.graph());
  return OnnxModel(std::move(state));
}

SmallVector<std::string> OnnxModel::getDataFiles() const {
  return llvm::to_vector(llvm::make_second_range(state->file.dataFiles));
}

bool OnnxModel::isDimension(StringRef key) const {
  return state->shapes.isDimension(key);
}

llvm::Error OnnxModel::fix(StringRef key, StringRef value) {
  if (llvm::Error error = state->shapes.fix(key, value))
    return state->file.refuse("--arg=" + key + "=" + value + ": " +
                              llvm::toString(std::move(error)));
  return llvm::Error::success();
}

llvm::Expected<OwningOpRef<ModuleOp>>
OnnxModel::import(MLIRContext &context, bool readsWeights) const {
  return importGraph(state->file, state->shapes, context, readsWeights);
}

} // namespace mlir::grid
