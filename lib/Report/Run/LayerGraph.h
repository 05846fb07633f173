//===- LayerGraph.h - The arrays that pass from layer to layer --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REPORT_RUN_LAYERGRAPH_H
#define GRIDLOOM_LIB_REPORT_RUN_LAYERGRAPH_H

#include "gridloom/Report/Report.h"

#include "llvm/Support/JSON.h"

namespace mlir::grid {

/// What each layer of a program reads and writes, and where that lives.
class LayerGraph {
public:
  /// `distributed` is at the Distributed stage, the last in which arrays are
  /// whole.
  explicit LayerGraph(func::FuncOp distributed);

  /// An entry for each layer. `messages` is the same function once it is
  /// lowered, and `report` is its report.
  llvm::json::Array toJson(func::FuncOp messages, const Report &report) const;

private:
  struct Layer {
    /// The nests of the function up to its end.
    unsigned endNest = 0;
    /// The arguments and constants that it is given.
    llvm::json::Array inputs;
    /// The arrays of earlier layers that it reads, each with that layer.
    llvm::json::Array sources;
    llvm::json::Array outputs;
    /// The parts of arrays that a fused group keeps for one tile.
    llvm::json::Array windows;
  };

  SmallVector<Layer, 0> layers;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REPORT_RUN_LAYERGRAPH_H
