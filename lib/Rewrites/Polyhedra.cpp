//===- Polyhedra.cpp - New statements over given sets ---------------------===//

#include "Polyhedra.h"

#include "gridloom/Dialect/Names.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid {

SmallVector<Polyhedron> getPolyhedra(const IntSet &points) {
  SmallVector<Polyhedron> polyhedra;
  for (const IntSet &piece : points.coalesce().getPieces())
    polyhedra.push_back({llvm::map_to_vector(piece.getDims(),
                                             [&](AffineExpr dim) {
                                               return piece.getRange(dim);
                                             }),
                         piece.getConstraints()});
  return polyhedra;
}

void enterLoops(OpBuilder &builder, Location location,
                ArrayRef<Interval> ranges, ArrayRef<std::string> names,
                SmallVectorImpl<Value> &variables) {
  for (Interval range : ranges) {
    auto loop = affine::AffineForOp::create(builder, location, range.min,
                                            range.max + 1);
    setGivenName(loop.getInductionVar(), names[variables.size()]);
    variables.push_back(loop.getInductionVar());
    builder.setInsertionPointToStart(loop.getBody());
  }
}

StmtOp emitStatement(OpBuilder &builder, Location location, const Twine &label,
                     const Polyhedron &points, ArrayRef<std::string> names,
                     ValueRange outer, function_ref<void(ValueRange)> body) {
  OpBuilder::InsertionGuard restore(builder);
  SmallVector<Value> variables(outer);
  enterLoops(builder, location, ArrayRef(points.box).drop_front(outer.size()),
             names, variables);
  auto guard = affine::AffineIfOp::create(builder, location, points.constraints,
                                          variables, /*withElseRegion=*/false);
  builder.setInsertionPointToStart(guard.getThenBlock());
  auto statement = StmtOp::create(builder, location, label.str(), variables);
  builder.setInsertionPointToStart(statement.getBody());
  body(statement.getBody()->getArguments());
  return statement;
}

} // namespace mlir::grid
