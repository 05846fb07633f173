//===- CombiningRounds.cpp - What trees and chains are built of -----------===//

#include "CombiningRounds.h"

#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::grid {

using Pair = CombiningRounds::Pair;

CombiningRounds::CombiningRounds(const CombiningPlan &plan, Value homeBuffer)
    : plan(plan), builder(plan.op->getLoc(), plan.op) {
  // A send needs buffers of one rank, so all are shaped like the home.
  auto type = cast<BufferType>(homeBuffer.getType());
  auto allocate = [&](StringRef label, int64_t slots) {
    SmallVector<int64_t> shape(type.getShape());
    shape.front() = slots;
    return AllocOp::create(
        builder, builder.getType<BufferType>(shape, type.getElementType()),
        builder.getStringAttr(label));
  };
  first = allocate("received", plan.getNumSlots());
  received = {first->getResult(0), index(0)};
  total = home = {homeBuffer, index(0)};
  // An all-reduce overwrites every home, so it may work in them.
  if (isa<AllReduceOp>(plan.op))
    return;
  total.buffer = allocate("total", 1);
  roundOnMembers([&](Pair) { copy(home, total); });
}

void CombiningRounds::finish() {
  if (total != home)
    FreeOp::create(builder, total.buffer);
  FreeOp::create(builder, received.buffer);
}

Value CombiningRounds::index(int64_t number) {
  Value &constant = constants[number];
  if (!constant) {
    OpBuilder top(first);
    constant = arith::ConstantIndexOp::create(top, builder.getLoc(), number);
  }
  return constant;
}

Value CombiningRounds::add(Value left, Value right) {
  return builder.createOrFold<arith::AddIOp>(left, right);
}

Value CombiningRounds::subtract(Value left, Value right) {
  return builder.createOrFold<arith::SubIOp>(left, right);
}

Pair CombiningRounds::add(Pair left, Pair right) {
  return {add(left[0], right[0]), add(left[1], right[1])};
}

Pair CombiningRounds::subtract(Pair left, Pair right) {
  return {subtract(left[0], right[0]), subtract(left[1], right[1])};
}

Value CombiningRounds::isBelow(Value value, int64_t limit) {
  return arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, value,
                               index(limit));
}

Value CombiningRounds::isMember(Pair at) {
  if (plan.isRagged())
    return isBelow(PositionOp::create(builder, Curve::ZOrder, at[0], at[1]),
                   plan.members.front());
  Value inRows = isBelow(at[0], plan.span[0]);
  return arith::AndIOp::create(builder, inRows, isBelow(at[1], plan.span[1]));
}

Value CombiningRounds::isFirst(Pair at, bool expected) {
  Value distance =
      add(plan.along[0] ? at[0] : index(0), plan.along[1] ? at[1] : index(0));
  return arith::CmpIOp::create(
      builder, expected ? arith::CmpIPredicate::eq : arith::CmpIPredicate::ne,
      distance, index(0));
}

void CombiningRounds::loop(Value count, function_ref<void(Value)> body) {
  Value zero = index(0);
  auto op = scf::ForOp::create(builder, zero, count, index(1));
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToStart(op.getBody());
  body(op.getInductionVar());
}

void CombiningRounds::when(Value condition, function_ref<void()> body) {
  auto branch = scf::IfOp::create(builder, condition, /*withElseRegion=*/false);
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToStart(branch.thenBlock());
  body();
}

void CombiningRounds::unlessMissing(Pair at, function_ref<void()> body) {
  if (plan.isRagged())
    when(isMember(at), body);
  else
    body();
}

static SmallVector<OpFoldResult, 2> fold(Pair pair) {
  return {getAsOpFoldResult(pair[0]), getAsOpFoldResult(pair[1])};
}

void CombiningRounds::round(Pair lower, Pair upper, Pair step,
                            function_ref<void(Pair)> body) {
  Pair origin = pair(plan.origin.row, plan.origin.col);
  auto op = RoundOp::create(builder, Curve::None,
                            ProcessorBox{fold(add(lower, origin)),
                                         fold(add(upper, origin)), fold(step)});
  OpBuilder::InsertionGuard restore(builder);
  Block *code = op.getBody();
  builder.setInsertionPointToStart(code);
  body(subtract(Pair{code->getArgument(0), code->getArgument(1)}, origin));
}

void CombiningRounds::roundOnMembers(function_ref<void(Pair)> body) {
  Pair lower = pair(0, 0);
  Pair upper = pair(plan.span[0], plan.span[1]);
  round(lower, upper, pair(1, 1),
        [&](Pair at) { unlessMissing(at, [&] { body(at); }); });
}

int64_t CombiningRounds::getSlicedExtent() const {
  return plan.payload.empty() ? 1 : *llvm::max_element(plan.payload);
}

SmallVector<CombiningRounds::Slice> CombiningRounds::getRanges(Slice slice) {
  SmallVector<Slice> ranges;
  for (int64_t extent : plan.payload)
    ranges.push_back({index(0), index(extent)});
  if (slice.first)
    ranges[llvm::max_element(plan.payload) - plan.payload.begin()] = slice;
  return ranges;
}

void CombiningRounds::forEachWord(Slice slice,
                                  function_ref<void(ValueRange)> body) {
  OpBuilder::InsertionGuard restore(builder);
  SmallVector<Value> word;
  for (Slice range : getRanges(slice)) {
    Value end = add(range.first, range.size);
    auto op = scf::ForOp::create(builder, range.first, end, index(1));
    builder.setInsertionPointToStart(op.getBody());
    word.push_back(op.getInductionVar());
  }
  body(word);
}

SmallVector<Value> CombiningRounds::getSubscripts(Payload payload,
                                                  ValueRange word) {
  SmallVector<Value> subscripts(plan.members.size(), index(0));
  subscripts.front() = payload.slot;
  llvm::append_range(subscripts, word);
  return subscripts;
}

Value CombiningRounds::load(Payload from, ValueRange word) {
  Value memory = LocalOp::create(builder, from.buffer);
  return memref::LoadOp::create(builder, memory, getSubscripts(from, word));
}

void CombiningRounds::store(Value value, Payload to, ValueRange word) {
  Value memory = LocalOp::create(builder, to.buffer);
  memref::StoreOp::create(builder, value, memory, getSubscripts(to, word));
}

void CombiningRounds::copy(Payload from, Payload to, Slice slice) {
  forEachWord(slice,
              [&](ValueRange word) { store(load(from, word), to, word); });
}

void CombiningRounds::combine(Payload left, Payload right, Payload to,
                              Slice slice) {
  forEachWord(slice, [&](ValueRange word) {
    Value earlier = load(left, word);
    store(plan.combine(builder, earlier, load(right, word)), to, word);
  });
}

void CombiningRounds::send(Payload from, Payload to, Pair target, Slice slice) {
  SmallVector<Value> corner;
  SmallVector<Value> sizes(plan.members.size(), index(1));
  for (Slice range : getRanges(slice)) {
    corner.push_back(range.first);
    sizes.push_back(range.size);
  }
  auto label =
      NameLoc::get(builder.getStringAttr(plan.op->getName().stripDialect() +
                                         " of " + getName(plan.array)),
                   builder.getLoc());
  target = add(target, pair(plan.origin.row, plan.origin.col));
  SendOp::create(builder, label, from.buffer,
                 getAsOpFoldResult(getSubscripts(from, corner)),
                 getAsOpFoldResult(sizes), to.buffer,
                 getAsOpFoldResult(getSubscripts(to, corner)), Curve::None,
                 fold(target));
}

} // namespace mlir::grid
