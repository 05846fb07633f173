//===- Confine.cpp - A nest that runs unanalysed on one processor ---------===//

#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::grid {

/// Makes the body of `nest` a single statement, unless it is one.
static void wrapInStatement(NestOp nest) {
  for (auto own : llvm::make_early_inc_range(nest.getOps<memref::AllocOp>()))
    own->moveBefore(nest);
  Block *body = nest.getBody();
  if (llvm::hasSingleElement(*body) && isa<StmtOp>(body->front()))
    return;
  std::string label;
  nest.walk([&](StmtOp statement) {
    if (label.empty())
      label = statement.getLabel();
    inlineStatement(statement);
  });
  auto builder = OpBuilder::atBlockEnd(body);
  auto whole = StmtOp::create(builder, nest.getLoc(), label, ValueRange());
  whole.getBody()->getOperations().splice(whole.getBody()->end(),
                                          body->getOperations(), body->begin(),
                                          whole->getIterator());
}

SmallVector<NestOp> confine(NestOp nest) {
  wrapInStatement(nest);
  auto statement = cast<StmtOp>(nest.getBody()->front());
  SetVector<Value> used;
  getUsedValuesDefinedAbove(nest.getRegion(), used);

  SmallVector<NestOp> copies;
  OpBuilder builder(nest);
  for (Value array : used) {
    auto type = dyn_cast<MemRefType>(array.getType());
    if (!type)
      continue;
    bool isWritten = false;
    bool isShared = !array.getDefiningOp<memref::AllocOp>() || getLayout(array);
    for (Operation *user : array.getUsers()) {
      isShared |= !nest->isAncestor(user);
      isWritten |= nest->isAncestor(user) &&
                   isa<affine::AffineStoreOp, memref::StoreOp>(user);
    }
    if (!isShared)
      continue;

    builder.setInsertionPoint(nest);
    std::string name = getIdentifier(array);
    Value whole = createTemporary(builder, statement.getLoc(), array, "_whole",
                                  type.getShape(), type.getElementType());
    replaceAllUsesInRegionWith(array, whole, nest.getRegion());
    auto copy = [&](StringRef direction, Value from, Value to) {
      Location location = statement.getLoc();
      copies.push_back(emitBoxNest(
          builder, location, statement.getLabel() + direction + name,
          toRanges(type.getShape()), [&](ValueRange word) {
            Value value =
                affine::AffineLoadOp::create(builder, location, from, word);
            affine::AffineStoreOp::create(builder, location, value, to, word);
          }));
    };
    copy(".gather.", array, whole);
    builder.setInsertionPointAfter(nest);
    if (isWritten && isLiveAfter(array, nest))
      copy(".scatter.", whole, array);
  }
  return copies;
}

} // namespace mlir::grid
