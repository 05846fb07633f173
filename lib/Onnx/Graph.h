//===- Graph.h - From the nodes of a model to a function --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ONNX_GRAPH_H
#define GRIDLOOM_LIB_ONNX_GRAPH_H

#include "ModelFile.h"
#include "SymbolicShapes.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir::grid::importer {

/// As `OnnxModel::import`.
llvm::Expected<OwningOpRef<ModuleOp>> importGraph(const ModelFile &file,
                                                  const SymbolicShapes &shapes,
                                                  MLIRContext &context,
                                                  bool readsWeights);

} // namespace mlir::grid::importer

#endif // GRIDLOOM_LIB_ONNX_GRAPH_H
