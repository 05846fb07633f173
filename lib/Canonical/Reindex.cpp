//===- Reindex.cpp - Rebuilds a nest with new loops -----------------------===//

#include "Reindex.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"
#include "gridloom/Polyhedral/Scanner.h"

#include "mlir/IR/IRMapping.h"

namespace mlir::grid {

Reindexed::Reindexed(const Statement &statement)
    : statement(&statement), label(StmtOp(statement.op).getLabel()),
      domain(statement.domain), path(statement.path), source(domain.getDims()),
      variables(StmtOp(statement.op).getCoordinates()) {}

static void emitStatement(const Cursor &cursor, const Reindexed &item) {
  OpBuilder &builder = *cursor.builder;
  if (!cursor.known.isSubsetOf(item.domain) && !WorkBudget::isSpent())
    builder.setInsertionPointToStart(cursor.emitIf(item.domain).getThenBlock());
  StmtOp old = item.statement->op;
  auto statement =
      StmtOp::create(builder, old.getLoc(), item.label, cursor.values);
  Block *body = statement.getBody();
  builder.setInsertionPointToStart(body);
  IRMapping values;
  SmallVector<Operation *> indices;
  for (auto [coordinate, expr] :
       llvm::zip_equal(old.getBody()->getArguments(), item.source)) {
    auto index = affine::AffineApplyOp::create(
        builder, old.getLoc(), AffineMap::get(body->getNumArguments(), 0, expr),
        body->getArguments());
    indices.push_back(index);
    auto dim = dyn_cast<AffineDimExpr>(expr);
    values.map(coordinate, dim ? body->getArgument(dim.getPosition())
                               : Value(index.getResult()));
  }
  for (Operation &op : *old.getBody())
    builder.clone(op, values);
  for (const Access &access : getAccesses(old)) {
    Exprs subscripts = applyMap(access.subscripts, item.source);
    for (AffineExpr &subscript : subscripts) {
      subscript = simplifyTerms(subscript);
      if (!llvm::all_of(llvm::make_first_range(AffineTerms(subscript).factors),
                        llvm::IsaPred<AffineDimExpr>))
        subscript = item.domain.simplify(subscript);
    }
    redirect(values.lookup(access.op), access.array, subscripts);
  }
  for (Operation *index : indices)
    if (index->use_empty())
      index->erase();
}

/// Emits the first loop or statement, and removes what it covers from `items`.
static void emitFirst(const Cursor &cursor, ArrayRef<Reindexed> &items) {
  OpBuilder::InsertionGuard restore(*cursor.builder);
  unsigned depth = cursor.values.size();
  const Reindexed &first = items.front();
  ArrayRef<Reindexed> inside = items.take_while([&](const Reindexed &each) {
    return each.path[depth] == first.path[depth];
  });
  items = items.drop_front(inside.size());
  if (first.domain.getNumDims() == depth)
    return emitStatement(cursor, first);
  Bounds bounds = cursor.getBounds(
      llvm::map_to_vector(inside, std::mem_fn(&Reindexed::domain)), depth);
  if (WorkBudget::isSpent())
    return;
  affine::AffineForOp loop = cursor.emitFor(bounds, "");
  if (Value old = first.variables[depth]) {
    loop.getInductionVar().setLoc(old.getLoc());
    loop->setLoc(old.getParentBlock()->getParentOp()->getLoc());
  }
  cursor.builder->setInsertionPointToStart(loop.getBody());
  Cursor inner = cursor.bind(loop.getInductionVar(), bounds);
  while (!inside.empty())
    emitFirst(inner, inside);
}

SmallVector<NestOp> reindex(NestOp nest, ArrayRef<Reindexed> statements) {
  if (statements.empty() || llvm::any_of(statements, [](const Reindexed &each) {
        return each.domain.getNumPieces() != 1;
      }))
    return {};
  SmallVector<NestOp> nests;
  while (!statements.empty()) {
    OpBuilder builder(nest);
    builder.setInsertionPointToStart(
        &nests.emplace_back(builder.cloneWithoutRegions(nest))
             .getRegion()
             .emplaceBlock());
    emitFirst(
        {&builder, nest.getLoc(), {}, IntSet::universe(nest.getContext(), 0)},
        statements);
  }
  if (WorkBudget::isSpent()) {
    for (NestOp each : nests)
      each.erase();
    return {};
  }
  nest->moveBefore(nests.front());
  hoistDefinitions(nest);
  nest.erase();
  return nests;
}

} // namespace mlir::grid
