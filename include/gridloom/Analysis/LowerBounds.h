//===- LowerBounds.h - Lower bounds on the figures --------------*- C++ -*-===//

#ifndef GRIDLOOM_ANALYSIS_LOWERBOUNDS_H
#define GRIDLOOM_ANALYSIS_LOWERBOUNDS_H

#include "gridloom/Machine/Description.h"
#include "gridloom/Machine/Figures.h"

#include <string>

namespace mlir::grid {

struct LowerBound {
  StringRef name;
  /// The figure that it bounds.
  StringRef figure;
  /// How it follows from the other figures.
  StringRef formula;
  /// The programs for which it holds.
  StringRef scope;
  int64_t value;
  /// The program's own figure.
  int64_t reached;

  /// `reached / value`, or nothing for a bound of zero.
  std::optional<double> getRatio() const;
};

/// The bounds of docs/cost-model.md for a program with these figures.
SmallVector<LowerBound, 2> getLowerBounds(const Figures &figures,
                                          const Description &machine);

/// The ratio of the figure to the bound, and what the bound is.
std::string describe(const LowerBound &bound);

} // namespace mlir::grid

#endif // GRIDLOOM_ANALYSIS_LOWERBOUNDS_H
