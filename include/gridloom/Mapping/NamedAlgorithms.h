//===- NamedAlgorithms.h - Algorithms that the user asks for ----*- C++ -*-===//

#ifndef GRIDLOOM_MAPPING_NAMEDALGORITHMS_H
#define GRIDLOOM_MAPPING_NAMEDALGORITHMS_H

#include "gridloom/Algorithms/Names.h"

namespace mlir::grid {

/// Gives each algorithm to all that it is for in `function`, and refuses one
/// that is for nothing there. The trees in nests are left to the search, since
/// they depend on where statements run.
LogicalResult applyAlgorithms(func::FuncOp function,
                              ArrayRef<NamedAlgorithm> algorithms,
                              bool reassociate);

} // namespace mlir::grid

#endif // GRIDLOOM_MAPPING_NAMEDALGORITHMS_H
