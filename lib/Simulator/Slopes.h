//===- Slopes.h - How indices change along a loop ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SLOPES_H
#define GRIDLOOM_LIB_SIMULATOR_SLOPES_H

#include "ValueFacts.h"

#include "mlir/IR/AffineMap.h"

namespace mlir::grid {

/// The values that change by a constant, perhaps 0, from one iteration of a
/// loop to the next, for as long as no remainder in an affine expression wraps
/// around. Computing one of them early cannot fault.
class Slopes {
public:
  Slopes(Block &body, int64_t step, const ValueFacts &facts);

  std::optional<int64_t> get(Value value) const;
  /// The slope of each result of `map`, if all have one.
  std::optional<SmallVector<int64_t>> get(AffineMap map,
                                          ValueRange operands) const;

  std::optional<int64_t> get(AffineExpr expr, unsigned numDims,
                             ValueRange operands) const;

private:
  std::optional<int64_t> infer(Operation *op) const;

  Block &body;
  const ValueFacts &facts;
  DenseMap<Value, int64_t> slopes;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SLOPES_H
