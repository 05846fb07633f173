//===- RoundPlan.cpp - Both ends of a round's messages --------------------===//

#include "RoundPlan.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::grid::target {

Geometry getServed(Value buffer, const Description &machine) {
  StringAttr name = cast<BufferType>(buffer.getType()).getStore();
  for (const Store &store : machine.stores)
    if (name && store.name == name.getValue())
      return store.getServed(machine.grid);
  return {};
}

/// `value` less `base`, if that is a constant of 32 bits.
static std::optional<int64_t> getOffset(Value value, Value base) {
  if (value == base)
    return 0;
  Operation *op = value.getDefiningOp();
  std::optional<int64_t> offset;
  if (auto apply = dyn_cast_if_present<affine::AffineApplyOp>(op);
      apply && op->getNumOperands() == 1 && op->getOperand(0) == base) {
    AffineMap map = apply.getAffineMap();
    AffineExpr input = map.getNumDims() == 1
                           ? getAffineDimExpr(0, op->getContext())
                           : getAffineSymbolExpr(0, op->getContext());
    if (auto rest = dyn_cast<AffineConstantExpr>(simplifyAffineExpr(
            map.getResult(0) - input, map.getNumDims(), map.getNumSymbols())))
      offset = rest.getValue();
  } else if (isa_and_present<arith::AddIOp, arith::SubIOp>(op) &&
             op->getOperand(0) == base) {
    offset = getConstantIntValue(op->getOperand(1));
  }
  if (!offset || !llvm::isInt<32>(*offset))
    return std::nullopt;
  return isa<arith::SubIOp>(op) ? -*offset : *offset;
}

static int64_t getReach(RoundOp round, SendOp send, unsigned axis,
                        const Description &machine) {
  if (send.getDest().getType().getStore())
    return getSide(getServed(send.getDest(), machine), axis) - 1;
  int64_t most = getSide(machine.grid, axis) - 1;
  if (round.getCurve() != Curve::None || send.getCurve() != Curve::None)
    return most;
  auto target = dyn_cast<Value>(send.getMixedTarget()[axis]);
  std::optional<int64_t> offset =
      target ? getOffset(target, round.getBody()->getArgument(axis))
             : std::nullopt;
  return std::min(std::abs(offset.value_or(most)), most);
}

RoundPlan::RoundPlan(RoundOp round, const Description &machine)
    : own(round), sends(round), fetches(round) {
  SmallVector<SendOp> fromStores;
  round.walk([&](Operation *op) {
    if (isa<affine::AffineStoreOp, memref::StoreOp, cf::AssertOp>(op))
      own.add(op);
    auto send = dyn_cast<SendOp>(op);
    if (!send)
      return;
    hasMessages = true;
    if (send.getSource().getType().getStore()) {
      fetches.add(fromStores.emplace_back(send));
      return;
    }
    own.add(send);
    sends.add(send);
    reach = {std::max(reach.row, getReach(round, send, 0, machine)),
             std::max(reach.col, getReach(round, send, 1, machine))};
  });
  dependsOnData = !sends.accessed.empty() || !fetches.accessed.empty();
  if (dependsOnData) {
    for (SendOp send : fromStores)
      own.add(send);
    fetches = Slice(round);
  }
  if (dependsOnData || reach == Point())
    sends = Slice(round);
}

} // namespace mlir::grid::target
