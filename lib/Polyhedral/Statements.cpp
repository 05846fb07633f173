//===- Statements.cpp - The statements of a nest --------------------------===//

#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Polyhedral/Loops.h"
#include "gridloom/Polyhedral/Model.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::grid {

uint64_t getWorkLimit(NestOp nest) {
  uint64_t count = 1;
  nest.walk([&](Operation *op) {
    count += isa<StmtOp, ParallelOp, TransferOpInterface>(op) ? 1 : 0;
  });
  return count * kWorkPerStatement;
}

Exprs Statement::getSourceOrder(ArrayRef<AffineExpr> coordinates,
                                unsigned length) const {
  return interleavePath(domain.getContext(), path, coordinates, length);
}

unsigned getCommonDepth(ArrayRef<int64_t> a, ArrayRef<int64_t> b) {
  unsigned depth = 0;
  while (depth + 1 < std::min(a.size(), b.size()) && a[depth] == b[depth])
    ++depth;
  return depth;
}

/// Collects the accesses of `op`. False if it is opaque.
static bool readAccesses(StmtOp op, Statement &statement) {
  LoopContext body;
  llvm::append_range(body.variables, op.getBody()->getArguments());
  body.domain = IntSet::empty(op.getContext(), op.getNumOperands());
  auto add = [&](auto access, SmallVector<Access> &list) {
    std::optional<Exprs> subscripts =
        body.express(access.getAffineMap(), access.getMapOperands());
    if (subscripts)
      list.push_back({access, access.getMemRef(),
                      AffineMap::get(op.getNumOperands(), 0, *subscripts,
                                     op.getContext())});
    return subscripts && access->getParentOp() == op;
  };
  WalkResult result = op.getBody()->walk([&](Operation *inner) {
    bool understood = false;
    if (auto load = dyn_cast<affine::AffineLoadOp>(inner))
      understood = statement.writes.empty() && add(load, statement.reads);
    else if (auto store = dyn_cast<affine::AffineStoreOp>(inner))
      understood = add(store, statement.writes);
    else
      understood =
          !isa<LoopLikeOpInterface, affine::AffineIfOp>(inner) &&
          llvm::none_of(inner->getOperandTypes(), llvm::IsaPred<ShapedType>);
    return understood ? WalkResult::advance() : WalkResult::interrupt();
  });
  if (result.wasInterrupted()) {
    statement.reads.clear();
    statement.writes.clear();
  }
  return !result.wasInterrupted();
}

SmallVector<Interval> Statement::getRanges() const {
  return llvm::map_to_vector(
      domain.getDims(), [&](AffineExpr loop) { return domain.getRange(loop); });
}

int64_t countOps(StmtOp statement, const Description &machine) {
  DenseSet<Value> derived;
  int64_t ops = 0;
  statement.getBody()->walk([&](Operation *op) {
    bool counts = llvm::any_of(op->getOperands(), [&](Value operand) {
      return derived.contains(operand);
    });
    if (counts || isa<affine::AffineLoadOp, memref::LoadOp>(op))
      derived.insert_range(op->getResults());
    ops +=
        counts && op->getNumResults() > 0 && !isAbsorbed(op, machine) ? 1 : 0;
  });
  return ops;
}

bool isOpaque(StmtOp statement) {
  Statement scratch;
  return !readAccesses(statement, scratch);
}

/// Whether two copies of a statement, from loops that tiling split, agree.
static bool isSameStatement(StmtOp a, StmtOp b) {
  return a.getDomainAttr() && a.getProperties() == b.getProperties() &&
         OperationEquivalence::isRegionEquivalentTo(
             &a.getRegion(), &b.getRegion(),
             OperationEquivalence::IgnoreLocations);
}

FailureOr<SmallVector<Statement, 0>> getStatements(NestOp nest) {
  SmallVector<Statement, 0> statements;
  llvm::StringMap<StmtOp> seen;
  auto visit = [&](Operation *op, const LoopContext &context) -> WalkResult {
    auto statement = dyn_cast<StmtOp>(op);
    if (!statement) {
      if (isa<affine::AffineForOp, affine::AffineIfOp, StepOp, ParallelOp,
              memref::AllocOp, scf::ForOp, scf::IfOp>(op) ||
          isPure(op))
        return WalkResult::advance();
      return op->emitOpError("must stand in a 'grid.stmt'");
    }
    auto [first, isNew] = seen.try_emplace(statement.getLabel(), statement);
    if (!isNew && !isSameStatement(first->second, statement))
      return LogicalResult(
          statement
              .emitOpError("differs from another statement with this "
                           "label; rename it, or edit both alike")
              .attachNote(first->second.getLoc())
              .append("the other is here"));
    if (!isNew)
      return WalkResult::advance();

    Statement found{statement, context.domain, context.path};
    if (ArrayAttr domain = statement.getDomainAttr()) {
      found.domain = getUnion(domain, statement.getNumOperands());
      found.path = llvm::to_vector(statement.getPathAttr().asArrayRef());
    } else if (!llvm::equal(statement.getCoordinates(), context.variables) ||
               statement->getParentOfType<scf::ForOp>() ||
               statement->getParentOfType<scf::IfOp>()) {
      return statement.emitOpError("expects the variables of the loops around "
                                   "it as its coordinates, outermost first");
    }
    if (!readAccesses(statement, found) && found.getDepth() != 0)
      return statement.emitOpError(
          "expects a body of affine loads, then arithmetic and affine stores; "
          "anything else must be a statement that holds the whole nest");
    if (!found.domain.isEmpty())
      statements.push_back(std::move(found));
    return WalkResult::advance();
  };
  // Box tiles are lowered to `scf` loops. Their statements carry their domains,
  // so the loops need no sets.
  auto enter = [&](Operation *op, const LoopContext &context) {
    if (!isa<scf::ForOp, scf::IfOp>(op))
      return visit(op, context);
    return op->walk<WalkOrder::PreOrder>([&](Operation *inner) {
      WalkResult result = visit(inner, context);
      return isa<StmtOp>(inner) && !result.wasInterrupted() ? WalkResult::skip()
                                                            : result;
    });
  };
  if (failed(walkLoops(nest, enter)))
    return failure();
  llvm::sort(statements, [](const Statement &a, const Statement &b) {
    return a.path < b.path;
  });
  for (auto [a, b] : llvm::zip(
           statements, llvm::drop_begin(
                           statements, std::min<size_t>(1, statements.size()))))
    if (a.path == ArrayRef(b.path).take_front(a.path.size()))
      return b.op.emitOpError("has a path that does not order it against ")
             << a.op.getLabel() << "; restore the paths that --grid-tile wrote";
  return statements;
}

} // namespace mlir::grid
