//===- Margins.h - How far a processor computes past its block --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REWRITES_MARGINS_H
#define GRIDLOOM_LIB_REWRITES_MARGINS_H

#include "gridloom/Polyhedral/Model.h"

#include <array>

namespace mlir::grid {

/// Along one axis, a trapezoid of instances for each processor. It holds the
/// processor's own, and with any instance those whose values that reads.
class Margins {
public:
  /// `places` gives each statement's coordinate on the axis, and the outermost
  /// loop counts time. Nothing if a value goes farther than a halo does, or
  /// sweeps along the axis within one time.
  static std::optional<Margins> find(const Model &model,
                                     ArrayRef<AffineExpr> places);

  /// What is at least 0 for the instances of `statement` that `processor` runs,
  /// when it has `remaining` further times to get through alone.
  Exprs getSlacks(unsigned statement, ArrayRef<AffineExpr> coordinates,
                  AffineExpr processor, AffineExpr remaining) const;

  Interval getProcessors() const { return processors; }

private:
  /// The margin of a statement is its base, plus the slope for each time.
  struct Side {
    int64_t slope = 0;
    SmallVector<int64_t> bases;
  };

  std::optional<Side> findSide(const Model &model, int64_t sign) const;

  Interval processors;
  /// For each statement, its place before rounding down, times `scale`.
  Exprs positions;
  int64_t scale = 1;
  Side below;
  Side above;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REWRITES_MARGINS_H
