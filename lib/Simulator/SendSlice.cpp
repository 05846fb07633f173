//===- SendSlice.cpp - What decides the messages of a round ---------------===//

#include "SendSlice.h"

#include "ScalarOps.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::grid {

/// The ops of a round that give all processors the same result and cannot fail.
static SetVector<Operation *> findUniformOps(RoundOp round) {
  SetVector<Operation *> uniform;
  auto isUniform = [&](Value value) {
    return !round.getRegion().isAncestor(value.getParentRegion()) ||
           uniform.contains(value.getDefiningOp());
  };
  round.getRegion().walk([&](Operation *op) {
    if (isScalarOp(op) && isa<arith::ArithDialect>(op->getDialect()) &&
        getDivision(op) == Division::None &&
        llvm::all_of(op->getOperands(), isUniform))
      uniform.insert(op);
  });
  return uniform;
}

/// The uniform values on which the ops of `slice` depend, by data or by
/// control. Returns nothing if they also depend on a load, or on an unwritten
/// word.
static std::optional<SetVector<Value>>
findInputs(RoundOp round, SetVector<Operation *> slice,
           const SetVector<Operation *> &uniform, const ValueFacts &facts) {
  SetVector<Value> inputs;
  for (size_t k = 0; k < slice.size(); ++k) {
    Operation *op = slice[k];
    if (op == round)
      continue;
    if (isLoad(op))
      return std::nullopt;
    slice.insert(op->getParentOp());
    // Terminators give the results, and may decide whether a loop goes on.
    for (Region &region : op->getRegions())
      for (Block &block : region)
        slice.insert(&block.back());
    for (Value operand : op->getOperands()) {
      if (isa<BufferType>(operand.getType()) || facts.getConstant(operand))
        continue;
      if (facts.mayBeUnwritten(operand))
        return std::nullopt;
      Operation *source = operand.getDefiningOp();
      if (!round.getRegion().isAncestor(operand.getParentRegion()) ||
          uniform.contains(source))
        inputs.insert(operand);
      else
        slice.insert(source ? source
                            : operand.getParentRegion()->getParentOp());
    }
  }
  return inputs;
}

std::optional<SendSlice> SendSlice::of(RoundOp round, const ValueFacts &facts) {
  SetVector<Operation *> uniform = findUniformOps(round);
  SetVector<Operation *> slice;
  bool mayBeUnwritten = false;
  SendSlice result{.isWholeRound = true};
  round.getRegion().walk([&](Operation *op) {
    if (isa<SendOp>(op))
      slice.insert(op);
    if (isLoad(op) || isStore(op) || facts.isCounted(op))
      result.isWholeRound = false;
    mayBeUnwritten |= uniform.contains(op) &&
                      llvm::any_of(op->getOperands(), [&](Value operand) {
                        return facts.mayBeUnwritten(operand);
                      });
  });
  if (slice.empty() || mayBeUnwritten)
    return std::nullopt;
  if (result.isWholeRound)
    round.getRegion().walk([&](Operation *op) {
      if (!uniform.contains(op))
        slice.insert(op);
    });

  std::optional<SetVector<Value>> inputs =
      findInputs(round, std::move(slice), uniform, facts);
  if (!inputs)
    return std::nullopt;
  DenseSet<Value> needed(llvm::from_range, *inputs);
  for (Operation *op : llvm::reverse(uniform)) {
    if (llvm::none_of(op->getResults(),
                      [&](Value value) { return needed.contains(value); }))
      continue;
    result.prologue.push_back(op);
    needed.insert_range(op->getOperands());
  }
  std::ranges::reverse(result.prologue);
  result.inputs.assign(inputs->begin(), inputs->end());
  return result;
}

} // namespace mlir::grid
