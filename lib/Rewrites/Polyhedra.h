//===- Polyhedra.h - New statements over given sets -------------*- C++ -*-===//
//
// Before it is tiled, a statement needs a loop for each coordinate, which the
// scanner leaves out where it can. These loops run over a box instead.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_REWRITES_POLYHEDRA_H
#define GRIDLOOM_LIB_REWRITES_POLYHEDRA_H

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Polyhedral/IntSet.h"

namespace mlir::grid {

/// A polyhedron from which code can be built without spending any budget.
struct Polyhedron {
  SmallVector<Interval> box;
  IntegerSet constraints;
};

/// Disjoint polyhedra that make up `points`.
SmallVector<Polyhedron> getPolyhedra(const IntSet &points);

/// Emits a loop over each of `ranges`, appends its variable to `variables`, and
/// leaves the builder in the innermost. `names` has an entry for each variable,
/// old or new.
void enterLoops(OpBuilder &builder, Location location,
                ArrayRef<Interval> ranges, ArrayRef<std::string> names,
                SmallVectorImpl<Value> &variables);

/// Emits a statement over `points`, whose first dimensions are the loops
/// `outer`. `body` gets its coordinates.
StmtOp emitStatement(OpBuilder &builder, Location location, const Twine &label,
                     const Polyhedron &points, ArrayRef<std::string> names,
                     ValueRange outer, function_ref<void(ValueRange)> body);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REWRITES_POLYHEDRA_H
