//===- Loops.h - From loops to sets -----------------------------*- C++ -*-===//

#ifndef GRIDLOOM_POLYHEDRAL_LOOPS_H
#define GRIDLOOM_POLYHEDRAL_LOOPS_H

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Polyhedral/IntSet.h"

namespace mlir::grid {

/// When an op of a nest runs.
struct LoopContext {
  /// The variables of the loops around the op, outermost first. The arguments
  /// of a `grid.parallel` count as loops.
  SmallVector<Value> variables;
  /// The values of `variables` for which the op runs.
  IntSet domain;
  /// The op's position among its siblings outside all loops, and then in each
  /// loop.
  SmallVector<int64_t> path;
  /// The `grid.parallel` around the op, and where its arguments start.
  ParallelOp parallel;
  unsigned firstProcessorDim = 0;

  /// The dimensions of the processor, inside a `grid.parallel`.
  Exprs getProcessor() const {
    return domain.getDims(firstProcessorDim,
                          parallel->getRegion(0).getNumArguments());
  }

  /// The results of `map` in terms of `variables`, if they are affine in them.
  std::optional<Exprs> express(AffineMap map, ValueRange operands) const;
  std::optional<Exprs> express(ArrayRef<OpFoldResult> values) const;
  /// `condition` over `variables`, or null unless it is affine in them.
  IntegerSet express(IntegerSet condition, ValueRange operands) const;
};

/// The entries of `path` with a coordinate between each two, padded with zeros
/// to `length`. Instances run in the lexicographic order of these.
Exprs interleavePath(MLIRContext *context, ArrayRef<int64_t> path,
                     ArrayRef<AffineExpr> coordinates, unsigned length);

/// Visits each op of `nest` in order, parents first. The walk enters affine
/// loops and conditions, steps, placed loops and exchanges, unless `visit`
/// skips them. It fails, with an error, on a bound that is not affine.
LogicalResult
walkLoops(NestOp nest,
          function_ref<WalkResult(Operation *, const LoopContext &)> visit);

/// The union of an array of integer sets, each with `numDims` inputs.
IntSet getUnion(ArrayAttr sets, unsigned numDims);

/// `set` as an array of integer sets, whose symbols are its last dimensions.
ArrayAttr getSetsAttr(const IntSet &set, unsigned numSymbols = 0);

} // namespace mlir::grid

#endif // GRIDLOOM_POLYHEDRAL_LOOPS_H
