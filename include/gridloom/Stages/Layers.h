//===- Layers.h - Where the layers of a program begin -----------*- C++ -*-===//

#ifndef GRIDLOOM_STAGES_LAYERS_H
#define GRIDLOOM_STAGES_LAYERS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Puts a `grid.layer` before each layer of a Distributed function that has
/// several. A layer is a nest or a primitive, with those after it that write
/// the same array or come from the same node of a model.
void markLayers(func::FuncOp function);

} // namespace mlir::grid

#endif // GRIDLOOM_STAGES_LAYERS_H
