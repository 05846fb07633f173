//===- SourceLine.h - The line by which reports name an op ------*- C++ -*-===//

#ifndef GRIDLOOM_ANALYSIS_SOURCELINE_H
#define GRIDLOOM_ANALYSIS_SOURCELINE_H

#include "mlir/IR/Operation.h"

namespace mlir::grid {

/// The line of the source that `op` comes from, if its location has one.
inline std::optional<unsigned> getSourceLine(Operation *op) {
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    return place.getLine();
  return std::nullopt;
}

} // namespace mlir::grid

#endif // GRIDLOOM_ANALYSIS_SOURCELINE_H
