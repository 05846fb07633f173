//===- Legality.h - Whether a mapping computes the source -------*- C++ -*-===//
//
// These checks know nothing of the search, and judge its mappings and those
// that users write alike.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_ANALYSIS_LEGALITY_H
#define GRIDLOOM_ANALYSIS_LEGALITY_H

#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

/// The time of an instance on `processor`, padded to `length` entries.
Exprs getTime(MappingAttr mapping, ArrayRef<AffineExpr> coordinates,
              ArrayRef<AffineExpr> processor, unsigned length);

/// The number of entries in the longest time of a mapped nest, at least one.
unsigned getTimeLength(ArrayRef<Statement> statements);

/// The binary op that gives the value which `statement` stores, or null.
Operation *getCombiner(const Statement &statement);

/// The combiner, if it is the only user of the old value of the word that the
/// statement writes, as the addition in `C[i] = C[i] + x`. Otherwise null.
Operation *getAccumulator(const Statement &statement);

/// Whether both ends of `dependence` are the one word that a statement writes.
bool isUpdate(const Model &model, const Dependence &dependence);

/// Refuses an access that leaves its array.
LogicalResult checkBounds(ArrayRef<Statement> statements);
LogicalResult checkBounds(func::FuncOp function);

/// Refuses a layout that puts a word off the grid.
LogicalResult checkLayout(Value array, Geometry grid);

/// Refuses a mapping unless its time has one level for each level of stores
/// that the arrays of `nest` pass through.
LogicalResult checkLevels(NestOp nest);

/// How many dependences would break if the statements had these `mappings`.
unsigned countViolations(const Model &model, ArrayRef<MappingAttr> mappings);

/// Refuses a mapping that leaves the grid or breaks a dependence.
LogicalResult checkMapping(const Model &model);

} // namespace mlir::grid

#endif // GRIDLOOM_ANALYSIS_LEGALITY_H
