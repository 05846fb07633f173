//===- EmitLanes.cpp - The steps of operations on lanes -------------------===//
//
// The iterations of a lane loop run one after another here, but at the same
// time on the machine. So each starts its count of steps from where the loop
// did.
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"

namespace mlir::grid {

void Emitter::enterLaneLoop(Operation *loop, Trips trips) {
  laneLoops[loop] = {builder.CreateAdd(toInt64(trips.last), getInt(1)),
                     builder.CreateLoad(builder.getInt64Ty(), stepCount)};
  // The divisions stay out of the loop.
  loop->walk([&](Operation *op) {
    if (facts.isCounted(op) &&
        runtime.laneLoops.getLoopsAround(op).back() == loop)
      opSteps[op] = emitOpSteps(op);
  });
}

void Emitter::startLaneIteration(Operation *loop) {
  builder.CreateStore(laneLoops.at(loop).stepsBefore, stepCount);
}

llvm::Value *Emitter::emitOpSteps(Operation *op) {
  auto divideUp = [&](llvm::Value *dividend, llvm::Value *divisor) {
    return builder.CreateAdd(
        builder.CreateUDiv(builder.CreateSub(dividend, getInt(1)), divisor),
        getInt(1));
  };
  llvm::Value *results = getInt(1);
  llvm::Value *terms = getInt(1);
  for (Operation *loop : runtime.laneLoops.getLoopsAround(op)) {
    llvm::Value *&count = runtime.laneLoops.reduces(op, loop) ? terms : results;
    count = builder.CreateMul(count, laneLoops.at(loop).trips);
  }
  llvm::Value *lanes = getInt(runtime.machine.lanes);
  llvm::Value *passes = divideUp(builder.CreateMul(results, terms), lanes);
  if (terms == getInt(1))
    return passes;
  // A tree over n partial results has as many levels as n - 1 has bits.
  llvm::Value *partials =
      emitExtreme(llvm::CmpInst::ICMP_ULT, {terms, divideUp(lanes, results)});
  llvm::Value *zeros = builder.CreateBinaryIntrinsic(
      llvm::Intrinsic::ctlz, builder.CreateSub(partials, getInt(1)),
      builder.getFalse());
  return builder.CreateAdd(passes, builder.CreateSub(getInt(64), zeros));
}

void Emitter::countLaneSteps(Block &block) {
  // Masked ops are counted with the block around their mask.
  for (Operation *op = block.getParentOp(); op; op = op->getParentOp())
    if (runtime.laneLoops.isMasked(op))
      return;
  llvm::Value *steps = builder.CreateLoad(builder.getInt64Ty(), stepCount);
  auto count = [&](Operation *op) {
    if (facts.isCounted(op))
      steps = builder.CreateAdd(steps, opSteps.lookup_or(op, getInt(1)));
  };
  for (Operation &op : block) {
    if (runtime.laneLoops.isMasked(&op))
      op.walk(count);
    else
      count(&op);
  }
  builder.CreateStore(steps, stepCount);
}

} // namespace mlir::grid
