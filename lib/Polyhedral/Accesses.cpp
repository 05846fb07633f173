//===- Accesses.cpp - The loads and stores of statements ------------------===//

#include "gridloom/Polyhedral/Accesses.h"

#include "gridloom/Polyhedral/Scanner.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid {

static bool isAccess(Operation *op) {
  return isa<affine::AffineLoadOp, affine::AffineStoreOp>(op);
}

std::optional<Access> getAccess(Operation *op) {
  using Result = std::optional<Access>;
  return TypeSwitch<Operation *, Result>(op)
      .Case<affine::AffineLoadOp, affine::AffineStoreOp>(
          [&](auto access) -> Result {
            Exprs inputs;
            for (Value operand : access.getMapOperands()) {
              auto coordinate = dyn_cast<BlockArgument>(operand);
              if (!coordinate || coordinate.getOwner() != op->getBlock())
                return std::nullopt;
              inputs.push_back(getAffineDimExpr(coordinate.getArgNumber(),
                                                op->getContext()));
            }
            AffineMap map = access.getMap();
            return Access{op, access.getMemref(),
                          AffineMap::get(op->getBlock()->getNumArguments(), 0,
                                         applyMap(map, inputs,
                                                  ArrayRef(inputs).drop_front(
                                                      map.getNumDims())),
                                         op->getContext())};
          })
      .Default(std::nullopt);
}

SmallVector<Access> getAccesses(Operation *root) {
  SmallVector<Access> accesses;
  root->walk([&](Operation *op) {
    if (std::optional<Access> access = getAccess(op))
      accesses.push_back(*access);
  });
  return accesses;
}

bool isPlain(Operation *root) {
  return !root->walk([](Operation *op) {
                auto statement = dyn_cast<StmtOp>(op);
                return (statement && isOpaque(statement)) ||
                               (isAccess(op) && !getAccess(op))
                           ? WalkResult::interrupt()
                           : WalkResult::advance();
              })
              .wasInterrupted();
}

bool isLiveAfter(Value array, NestOp nest) {
  if (!array.getDefiningOp<memref::AllocOp>())
    return true;
  return llvm::any_of(array.getUsers(), [&](Operation *user) {
    return !isa<affine::AffineStoreOp, memref::StoreOp>(user) &&
           nest->isBeforeInBlock(
               nest->getBlock()->findAncestorOpInBlock(*user));
  });
}

bool isUsedAsValue(StmtOp statement, unsigned loop) {
  return llvm::any_of(statement.getBody()->getArgument(loop).getUses(),
                      [](OpOperand &use) {
                        Operation *user = use.getOwner();
                        return !isAccess(user) || use.getOperandNumber() == 0;
                      });
}

/// `exprs` over `coordinates`, with the operands in the order in which they
/// first appear. A load or a store is read back with that order.
static std::pair<AffineMap, SmallVector<Value>>
getSubscripts(OpBuilder &builder, ArrayRef<AffineExpr> exprs,
              ValueRange coordinates) {
  constexpr int kMaxPasses = 4;
  auto [map, operands] =
      Cursor{&builder, builder.getUnknownLoc(), coordinates, {}}.getMap(exprs);
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    SetVector<Value, SmallVector<Value>> seen;
    map.walkExprs([&](AffineExpr part) {
      if (auto dim = dyn_cast<AffineDimExpr>(part))
        seen.insert(operands[dim.getPosition()]);
    });
    if (seen.getArrayRef() == ArrayRef(operands))
      break;
    Exprs renamed = llvm::map_to_vector(operands, [&](Value operand) {
      return builder.getAffineDimExpr(llvm::find(seen, operand) - seen.begin());
    });
    std::tie(map, operands) =
        Cursor{&builder, builder.getUnknownLoc(), seen.takeVector(), {}}.getMap(
            applyMap(map, renamed));
  }
  return {map, operands};
}

/// Rewrites the map of `op` so that its operands are all dimensions, in the
/// order in which they first appear. Loop variables cannot be symbols.
template <typename Op>
static void restateMap(Op op) {
  OpBuilder builder(op);
  SmallVector<Value> inputs(op.getMapOperands());
  AffineMap old = op.getMap();
  Exprs dims = getDims(op.getContext(), 0, inputs.size());
  auto [map, operands] = getSubscripts(
      builder, applyMap(old, dims, ArrayRef(dims).drop_front(old.getNumDims())),
      inputs);
  op->setOperands(op->getNumOperands() - inputs.size(), inputs.size(),
                  operands);
  op.setMap(map);
}

void inlineStatement(StmtOp statement) {
  Block *body = statement.getBody();
  for (auto [argument, coordinate] :
       llvm::zip(body->getArguments(), statement.getCoordinates()))
    argument.replaceAllUsesWith(coordinate);
  if (statement.getNumOperands() != 0)
    body->walk([](Operation *op) {
      TypeSwitch<Operation *>(op)
          .Case<affine::AffineLoadOp, affine::AffineStoreOp,
                affine::AffineApplyOp, affine::AffineMinOp,
                affine::AffineMaxOp>([](auto user) { restateMap(user); });
    });
  statement->getBlock()->getOperations().splice(statement->getIterator(),
                                                body->getOperations());
  statement.erase();
}

void tidySubscripts(StmtOp statement) {
  if (statement.getNumOperands() == 0)
    return;
  statement.walk([](Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case<affine::AffineLoadOp, affine::AffineStoreOp>(
            [](auto access) { restateMap(access); });
  });
}

Value emitLoad(OpBuilder &builder, Location location, Value array,
               ArrayRef<AffineExpr> subscripts, ValueRange coordinates) {
  auto [map, operands] = getSubscripts(builder, subscripts, coordinates);
  return affine::AffineLoadOp::create(builder, location, array, map, operands);
}

void emitStore(OpBuilder &builder, Location location, Value word, Value array,
               ArrayRef<AffineExpr> subscripts, ValueRange coordinates) {
  auto [map, operands] = getSubscripts(builder, subscripts, coordinates);
  affine::AffineStoreOp::create(builder, location, word, array, map, operands);
}

void redirect(Operation *access, Value array, ArrayRef<AffineExpr> subscripts) {
  OpBuilder builder(access);
  auto [map, operands] =
      getSubscripts(builder, subscripts, access->getBlock()->getArguments());
  operands.insert(operands.begin(), array);
  if (auto store = dyn_cast<affine::AffineStoreOp>(access)) {
    operands.insert(operands.begin(), store.getValue());
    store.setMap(map);
  } else {
    cast<affine::AffineLoadOp>(access).setMap(map);
  }
  access->setOperands(operands);
}

} // namespace mlir::grid
