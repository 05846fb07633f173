//===- PrimitiveCode.cpp - A primitive's rounds, written as C++ -----------===//

#include "PrimitiveCode.h"

#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

Word Words::operator()(ArrayRef<Num> slot) const {
  return {*code, code->getLocal(buffer), slot};
}

PrimitiveCode::PrimitiveCode(const OpBuilder &start, Operation *primitive,
                             const Setting &setting)
    : RoundCode(start, primitive->getLoc()), setting(setting),
      grid(getMachine(primitive).getGeometry()),
      kind(primitive->getName().stripDialect()) {
  if (primitive->getNumOperands() > 0)
    attributeTo(primitive->getOperand(0));
}

void PrimitiveCode::attributeTo(Value array) { bookAs(kind, getName(array)); }

// Buffers are allocated and freed only at the top level of the function, so one
// that is requested inside loops lives throughout the outermost loop.
Words PrimitiveCode::allocate(StringRef label, Type word,
                              ArrayRef<int64_t> shape) {
  auto type = builder.getType<BufferType>(shape, word);
  Operation *outermost = getOutermost();
  Value buffer;
  auto *idle = llvm::find_if(released, [&](FreeOp free) {
    return free.getBuffer().getType() == type && outermost &&
           outermost->isBeforeInBlock(free);
  });
  if (idle != released.end()) {
    buffer = idle->getBuffer();
    idle->erase();
    released.erase(idle);
  } else {
    OpBuilder::InsertionGuard restore(builder);
    if (outermost)
      builder.setInsertionPoint(outermost);
    buffer = AllocOp::create(builder, type, builder.getStringAttr(label));
  }
  return {*this, buffer, std::shared_ptr<void>(nullptr, [this, buffer](void *) {
            release(buffer);
          })};
}

void PrimitiveCode::release(Value buffer) {
  OpBuilder::InsertionGuard restore(builder);
  if (Operation *outermost = getOutermost())
    builder.setInsertionPointAfter(outermost);
  released.push_back(FreeOp::create(builder, buffer));
}

void PrimitiveCode::round(Span span, Range positions,
                          function_ref<void(Num)> body) {
  round(span.curve, positions, [&](ArrayRef<Num> here) { body(here[0]); });
}

void PrimitiveCode::repeat(const Words &flag, Body body) {
  auto op = RepeatOp::create(builder, flag.getBuffer());
  OpBuilder::InsertionGuard restore(builder);
  builder.createBlock(&op.getRegion());
  body();
}

void PrimitiveCode::sendWord(Num word, const Words &dest, ArrayRef<Num> to,
                             const Processor &target) {
  // Both buffers of a send must have the same rank.
  auto type = builder.getType<BufferType>(SmallVector<int64_t>(to.size(), 1),
                                          dest.getType().getElementType());
  Words &outbox = outboxes[type];
  if (!outbox.getBuffer())
    outbox = allocate("outbox", type.getElementType(), type.getShape());
  Nums corner(to.size(), 0);
  outbox(corner) = word;
  send(outbox, corner, Nums(to.size(), 1), dest, to, target);
}

} // namespace mlir::grid
