//===- SplitBroadcasts.cpp - A word that all instances read, by a tree ----===//

#include "Temporaries.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"

namespace mlir::grid {

SmallVector<Reference> findBroadcasts(const Model &model) {
  DenseSet<Value> written;
  for (const Statement &statement : model.statements)
    for (const Access &write : statement.writes)
      written.insert(write.array);
  SmallVector<Reference> found;
  for (auto [index, statement] : llvm::enumerate(model.statements))
    for (const Access &read : statement.reads)
      if (statement.getDepth() > 0 && read.subscripts.isConstant() &&
          !written.contains(read.array) && !isPrivate(read.array))
        found.push_back({static_cast<unsigned>(index), &read});
  return found;
}

Operation *splitBroadcast(const Model &model, Reference read, Curve curve,
                          AffineMap place) {
  if (place.isConstant() || curve == Curve::Snake ||
      (curve != Curve::None && getMachine(model.nest).isSystolic()))
    return nullptr;
  const Statement &statement = model.getStatement(read);
  const Access &word = *read.access;
  Location location = dropNames(word.op->getLoc());
  OpBuilder builder(model.nest);
  Value copies =
      createPerProcessor(builder, location, word.array, "_copies",
                         statement.domain, curve, place.getResults());
  emitBoxNest(builder, location,
              StmtOp(statement.op).getLabel() + "." + getIdentifier(copies), {},
              [&](ValueRange) {
                emitStore(builder, location,
                          emitLoad(builder, location, word.array,
                                   word.subscripts.getResults(), {}),
                          copies,
                          Exprs(place.getNumResults(),
                                builder.getAffineConstantExpr(0)),
                          {});
              })
      .setNote("the first processor takes a word that all of them need");
  redirect(word.op, copies, place.getResults());
  return ReplicateOp::create(builder, location, TypeRange(), copies);
}

} // namespace mlir::grid
