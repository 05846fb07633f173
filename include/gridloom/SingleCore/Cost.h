//===- Cost.h - What three-address code costs, without data -----*- C++ -*-===//

#ifndef GRIDLOOM_SINGLECORE_COST_H
#define GRIDLOOM_SINGLECORE_COST_H

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Machine/Core.h"

namespace mlir::grid::core {

struct Analysis {
  /// Absent if the code picks addresses from the data.
  std::optional<Figures> figures;
  /// The number of input words that are read: the n of the touch bound.
  int64_t numTouched = 0;
};

inline constexpr StringLiteral kSteersByData =
    "the algorithm picks addresses from the data";

Analysis analyze(CoreOp code);

} // namespace mlir::grid::core

#endif // GRIDLOOM_SINGLECORE_COST_H
