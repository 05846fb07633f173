//===- RaisePrimitives.cpp - Raising the ops that take whole arrays -------===//

#include "Raiser.h"
#include "gridloom/Dialect/Primitives.h"

namespace mlir::grid::frontend {

/// A primitive takes only constants and whole arrays. Any other operand is
/// copied into a new array, which is added to `copiesOut` if the op writes it.
FailureOr<Value> Raiser::raiseOperand(
    OpOperand &operand,
    SmallVectorImpl<std::pair<const View *, Value>> &copiesOut) {
  Operation *op = operand.getOwner();
  Location loc = op->getLoc();
  Value value = operand.get();
  Type word = getElementTypeOrSelf(value);
  auto allocateCopy = [&](ArrayRef<int64_t> shape) -> Value {
    OpBuilder top = emitter.atEntry();
    return memref::AllocOp::create(top, loc, MemRefType::get(shape, word));
  };
  const View *view = getView(value);
  if (!view) {
    if (getConstantIntValue(get(value)))
      return get(value);
    Value cell = allocateCopy({});
    if (failed(emitter.emitAccess(loc, cell, {}, get(value))))
      return failure();
    return cell;
  }

  if (const auto *whole = std::get_if<View::Whole>(&view->place);
      whole && !whole->isConstant())
    return whole->array;
  if (isCombining(op))
    return op->emitOpError("expects all of an array that may be written; copy "
                           "the words into one");
  if (failed(emitter.checkGiven(loc, view->extents, "the size of this array")))
    return failure();
  std::optional<SmallVector<int64_t>> shape =
      getConstantIntValues(getAsOpFoldResult(view->extents));
  if (!shape)
    return op->emitOpError("expects arrays whose sizes are known before the "
                           "program runs; use a view of a fixed size");
  Value copy = allocateCopy(*shape);
  if (hasEffect<MemoryEffects::Read>(op, value) &&
      failed(views.copy(loc, view, views.getWhole(loc, *shape, {copy}), word)))
    return failure();
  if (hasEffect<MemoryEffects::Write>(op, value))
    copiesOut.emplace_back(view, copy);
  return copy;
}

LogicalResult Raiser::raisePrimitive(Operation *op) {
  if (emitter.getBuilder().getInsertionBlock() != &function.front())
    return op->emitOpError("must run a known number of times; move it out of "
                           "the branch or the 'while' around it");
  SmallVector<Value> operands;
  SmallVector<std::pair<const View *, Value>> copiesOut;
  for (OpOperand &operand : op->getOpOperands()) {
    FailureOr<Value> raised = raiseOperand(operand, copiesOut);
    if (failed(raised))
      return failure();
    operands.push_back(*raised);
  }
  emitter.getBuilder().clone(*op)->setOperands(operands);
  for (auto [view, copy] : copiesOut) {
    auto type = cast<MemRefType>(copy.getType());
    if (failed(views.copy(op->getLoc(),
                          views.getWhole(op->getLoc(), type.getShape(), {copy}),
                          view, type.getElementType())))
      return failure();
  }
  return success();
}

} // namespace mlir::grid::frontend
