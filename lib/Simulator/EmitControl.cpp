//===- EmitControl.cpp - Loops and conditions as LLVM IR ------------------===//

#include "Emitter.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid {

/// The values that regions pass on live in variables, which LLVM promotes.
SmallVector<Emitter::Word> Emitter::createVariables(ValueRange carried) {
  SmallVector<Word> variables;
  for (Value value : carried)
    variables.push_back({createVariable(getType(value.getType())),
                         facts.mayBeUnwritten(value)
                             ? createVariable(getStateType())
                             : nullptr});
  return variables;
}

void Emitter::assign(ArrayRef<Word> variables, ValueRange from) {
  for (auto [variable, value] : llvm::zip_equal(variables, from)) {
    Word word = get(value);
    builder.CreateStore(word.bits, variable.bits);
    if (variable.state)
      builder.CreateStore(getState(word), variable.state);
  }
}

void Emitter::bind(ValueRange to, ArrayRef<Word> variables) {
  for (auto [value, variable] : llvm::zip_equal(to, variables))
    words[value] = {builder.CreateLoad(getType(value.getType()), variable.bits),
                    variable.state
                        ? builder.CreateLoad(getStateType(), variable.state)
                        : nullptr};
}

llvm::Value *Emitter::emitCondition(Operation *op) {
  auto guard = dyn_cast<affine::AffineIfOp>(op);
  if (!guard)
    return use(op, op->getOperand(0));
  IntegerSet set = guard.getIntegerSet();
  llvm::Value *holds = builder.getTrue();
  for (auto [k, value] :
       llvm::enumerate(emitMap(op, getConstraints(set), op->getOperands()))) {
    llvm::Value *test = set.isEq(k) ? builder.CreateIsNull(value)
                                    : builder.CreateIsNotNeg(value);
    holds = emitAnd(holds, test);
  }
  return holds;
}

AffineMap Emitter::getConstraints(IntegerSet set) {
  return AffineMap::get(set.getNumDims(), set.getNumSymbols(),
                        set.getConstraints(), set.getContext());
}

void Emitter::emitIf(Operation *op) {
  if (segment && segment->addresses.contains(op))
    return emitLoad(op);
  llvm::Value *condition = segment ? segment->conditions.lookup(op) : nullptr;
  if (!condition)
    condition = emitCondition(op);

  SmallVector<Word> variables = createVariables(op->getResults());
  llvm::BasicBlock *then = createBlock();
  llvm::BasicBlock *otherwise = createBlock();
  llvm::BasicBlock *after =
      op->getRegion(1).empty() ? otherwise : createBlock();
  builder.CreateCondBr(condition, then, otherwise);
  for (auto [region, start] :
       llvm::zip_equal(op->getRegions(), std::array{then, otherwise})) {
    if (region.empty())
      continue;
    builder.SetInsertPoint(start);
    emitBlock(region.front());
    assign(variables, region.front().getTerminator()->getOperands());
    builder.CreateBr(after);
  }
  builder.SetInsertPoint(after);
  bind(op->getResults(), variables);
}

void Emitter::emitFor(LoopLikeOpInterface op) {
  llvm::Value *lower = nullptr;
  llvm::Value *upper = nullptr;
  llvm::Value *step = nullptr;
  auto less = llvm::CmpInst::ICMP_SLT;
  if (auto loop = dyn_cast<affine::AffineForOp>(*op)) {
    lower = emitExtreme(
        llvm::CmpInst::ICMP_SGT,
        emitMap(op, loop.getLowerBoundMap(), loop.getLowerBoundOperands()));
    upper = emitExtreme(less, emitMap(op, loop.getUpperBoundMap(),
                                      loop.getUpperBoundOperands()));
    step = getInt(loop.getStepAsInt());
  } else {
    auto general = cast<scf::ForOp>(*op);
    lower = use(op, general.getLowerBound());
    upper = use(op, general.getUpperBound());
    step = use(op, general.getStep());
    if (general.getUnsignedCmp())
      less = llvm::CmpInst::ICMP_ULT;
  }
  llvm::Constant *one = llvm::ConstantInt::get(step->getType(), 1);
  check(builder.CreateICmp(less, llvm::Constant::getNullValue(step->getType()),
                           step),
        op, "runs a loop with a step below 1");

  SmallVector<Word> variables = createVariables(op->getResults());
  assign(variables, op.getInits());
  llvm::BasicBlock *before = createBlock();
  llvm::BasicBlock *after = createBlock();
  builder.CreateCondBr(builder.CreateICmp(less, lower, upper), before, after);
  builder.SetInsertPoint(before);
  // Counting the trips first keeps the last step from overflowing.
  llvm::Value *span = builder.CreateSub(builder.CreateSub(upper, lower), one);
  Trips trips{lower, step, step == one ? span : builder.CreateUDiv(span, step)};
  Block &body = op->getRegion(0).front();
  if (runtime.laneLoops.contains(op))
    enterLaneLoop(op, trips);
  countVisits(body, builder.CreateAdd(toInt64(trips.last), getInt(1)));
  if (isInnerLoop(body, trips))
    emitInnerLoop(body, trips, variables);
  else
    emitTrips(body, trips, variables);
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
  bind(op->getResults(), variables);
}

llvm::Instruction *Emitter::emitTrips(Block &body, Trips trips,
                                      ArrayRef<Word> variables) {
  llvm::Type *type = trips.first->getType();
  llvm::Constant *one = llvm::ConstantInt::get(type, 1);
  llvm::BasicBlock *before = builder.GetInsertBlock();
  llvm::BasicBlock *start = createBlock();
  builder.CreateBr(start);
  builder.SetInsertPoint(start);
  llvm::PHINode *iteration = builder.CreatePHI(type, 2);
  iteration->addIncoming(llvm::Constant::getNullValue(type), before);
  if (segment)
    segment->iteration = iteration;
  words[body.getArgument(0)] = {builder.CreateAdd(
      trips.first, trips.step == one
                       ? iteration
                       : builder.CreateMul(iteration, trips.step))};
  bind(body.getArguments().drop_front(), variables);
  if (runtime.laneLoops.contains(body.getParentOp()))
    startLaneIteration(body.getParentOp());
  emitOps(body);
  assign(variables, body.getTerminator()->getOperands());

  iteration->addIncoming(builder.CreateAdd(iteration, one),
                         builder.GetInsertBlock());
  llvm::BasicBlock *after = createBlock();
  llvm::Instruction *latch = builder.CreateCondBr(
      builder.CreateICmpNE(iteration, trips.last), start, after);
  builder.SetInsertPoint(after);
  return latch;
}

void Emitter::emitWhile(scf::WhileOp op) {
  SmallVector<Word> carried = createVariables(op.getBeforeArguments());
  SmallVector<Word> passed = createVariables(op.getResults());
  llvm::BasicBlock *test = createBlock();
  llvm::BasicBlock *body = createBlock();
  llvm::BasicBlock *after = createBlock();
  assign(carried, op.getInits());
  builder.CreateBr(test);

  builder.SetInsertPoint(test);
  bind(op.getBeforeArguments(), carried);
  emitBlock(*op.getBeforeBody());
  scf::ConditionOp condition = op.getConditionOp();
  assign(passed, condition.getArgs());
  builder.CreateCondBr(use(condition, condition.getCondition()), body, after);

  builder.SetInsertPoint(body);
  bind(op.getAfterArguments(), passed);
  emitBlock(*op.getAfterBody());
  assign(carried, op.getYieldOp().getOperands());
  builder.CreateBr(test);

  builder.SetInsertPoint(after);
  bind(op.getResults(), passed);
}

void Emitter::emitRepeat(RepeatOp op) {
  llvm::BasicBlock *body = createBlock();
  llvm::BasicBlock *after = createBlock();
  builder.CreateBr(body);
  builder.SetInsertPoint(body);
  emitBlock(*op.getBody());
  llvm::Value *flag = createVariable(builder.getInt64Ty());
  checkCall(
      call<&Runtime::readFlag>(runtime, {getAddress(op.getOperation()), flag}));
  builder.CreateCondBr(
      builder.CreateIsNotNull(builder.CreateLoad(builder.getInt64Ty(), flag)),
      body, after);
  builder.SetInsertPoint(after);
}

} // namespace mlir::grid
