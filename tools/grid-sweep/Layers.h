//===- Layers.h - A point for each layer of a network -----------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_SWEEP_LAYERS_H
#define GRIDLOOM_TOOLS_GRID_SWEEP_LAYERS_H

#include "Sweep.h"

namespace mlir::grid {

/// The variable `entry`, with each function of the file that no other calls.
/// A model has the variable `layer` instead, which sets no flag.
/// `stream` has the file's contents, if it can be read only once.
llvm::Expected<Variable> findLayers(StringRef path,
                                    const std::optional<std::string> &stream);

/// The results of `sweep`, whose last variable is that one, with a point for
/// each layer of each function and with totals. It refers to `sweep`.
Sweep splitIntoLayers(const Sweep &sweep);

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_SWEEP_LAYERS_H
