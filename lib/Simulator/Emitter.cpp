//===- Emitter.cpp - Values, checks and straight-line code ----------------===//

#include "Emitter.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Dialect/Word.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid {

using namespace affine;

/// Checks `op`, given that the verifier has checked the inside of each round.
static LogicalResult verifyOp(Operation *op) {
  if (isa<func::ReturnOp>(op) && op->getNumOperands() > 0)
    return op->emitOpError("cannot return a value from a message program; make "
                           "it an argument marked 'grid.result'");
  if (isa<HomeOp, AllocOp, FreeOp, LayerOp, RoundOp, RepeatOp, LocalOp, SendOp,
          PositionOp, func::ReturnOp, memref::GetGlobalOp>(op) ||
      ((isLoad(op) || isStore(op)) && op->getParentOfType<RoundOp>()))
    return success();
  if (!isScalarOp(op) &&
      !isa<AffineForOp, AffineIfOp, AffineYieldOp, AffineApplyOp, AffineMinOp,
           AffineMaxOp, scf::ForOp, scf::IfOp, scf::WhileOp, scf::ConditionOp,
           scf::YieldOp, cf::AssertOp, LLVM::UndefOp>(op))
    return op->emitOpError(
        "cannot be simulated: outside its rounds, a message program holds only "
        "buffers, loops, conditions and scalar arithmetic");
  for (TypeRange types :
       {TypeRange(op->getOperands()), TypeRange(op->getResults())})
    for (Type type : types)
      if (!isWordType(type))
        return op->emitOpError("cannot be simulated on ")
               << type << "; expected i1 to i64, index, f16, bf16, f32 or f64";
  return success();
}

LogicalResult Emitter::verifyProgram(func::FuncOp function) {
  return failure(
      function.getBody()
          .walk<WalkOrder::PreOrder>(
              [](Operation *op) -> WalkResult { return verifyOp(op); })
          .wasInterrupted());
}

Emitter::Emitter(Program program, CodeKind codeKind, llvm::Module &module,
                 StringRef name)
    : facts(program.facts), scalarOps(program.scalarOps),
      runtime(program.runtime), codeKind(codeKind),
      builder(module.getContext()) {
  llvm::Type *number = builder.getInt64Ty();
  function = llvm::Function::Create(
      llvm::FunctionType::get(
          number,
          {number, number, number, builder.getPtrTy(), builder.getPtrTy()},
          /*isVarArg=*/false),
      llvm::Function::ExternalLinkage, name, module);
  function->setDoesNotThrow();
  llvm::BasicBlock *entry = createBlock();
  auto createExit = [&](int64_t status) {
    builder.SetInsertPoint(createBlock());
    return builder.CreateRet(getInt(status))->getParent();
  };
  failedExit = createExit(Round::kFailed);
  if (codeKind == CodeKind::Fast)
    undiagnosedExit = createExit(Round::kUndiagnosedFault);
  builder.SetInsertPoint(entry);
}

void Emitter::emitDriver(func::FuncOp source, ArrayRef<HostArray> arguments) {
  for (auto [argument, given] :
       llvm::zip_equal(source.getArguments(), arguments)) {
    if (!isWordType(argument.getType()))
      continue;
    APInt bits(given.bytes.size() * 8, 0);
    llvm::LoadIntFromMemory(
        bits, reinterpret_cast<const uint8_t *>(given.bytes.data()),
        given.bytes.size());
    words[argument] = {
        fromInt64(builder.getInt64(bits.getZExtValue()), argument.getType())};
  }
  emitBlock(source.front());
  builder.CreateRet(getInt(0));
}

void Emitter::emitRound(Round &source) {
  round = &source;
  Block &body = *source.op.getBody();
  for (BlockArgument coordinate : body.getArguments())
    words[coordinate] = {function->getArg(1 + coordinate.getArgNumber())};
  llvm::Type *number = builder.getInt64Ty();
  unsigned next = 0;
  auto take = [&] {
    return builder.CreateLoad(number, builder.CreateConstGEP1_64(
                                          number, function->getArg(3), next++));
  };
  for (Value capture : source.captures) {
    Word word{fromInt64(take(), capture.getType())};
    if (facts.mayBeUnwritten(capture))
      word.state = codeKind == CodeKind::Plain
                       ? take()
                       : builder.CreateTrunc(builder.CreateAnd(take(), 1),
                                             getStateType());
    words[capture] = word;
  }
  bindBuffers();
  opCount = createVariable(number);
  builder.CreateStore(getInt(0), opCount);
  if (runtime.machine.lanes > 1) {
    stepCount = createVariable(number);
    builder.CreateStore(getInt(0), stepCount);
  }
  emitBlock(body);
  if (stepCount)
    call<&Runtime::noteLaneSteps>(runtime,
                                  {builder.CreateLoad(number, stepCount)});
  for (auto [counter, variable] : visits)
    builder.CreateAtomicRMW(llvm::AtomicRMWInst::Add, getAddress(counter),
                            builder.CreateLoad(number, variable),
                            llvm::Align(8), llvm::AtomicOrdering::Monotonic);
  builder.CreateRet(builder.CreateLoad(number, opCount));
}

llvm::Type *Emitter::getType(Type type) {
  if (auto real = dyn_cast<FloatType>(type))
    return llvm::Type::getFloatingPointTy(builder.getContext(),
                                          real.getFloatSemantics());
  return builder.getIntNTy(getWordWidth(type));
}

llvm::Type *Emitter::getStateType() {
  return builder.getIntNTy(codeKind == CodeKind::Plain ? 64 : 8);
}

llvm::Value *Emitter::toInt64(llvm::Value *bits) {
  llvm::Type *raw = builder.getIntNTy(bits->getType()->getScalarSizeInBits());
  return builder.CreateZExt(builder.CreateBitCast(bits, raw),
                            builder.getInt64Ty());
}

llvm::Value *Emitter::fromInt64(llvm::Value *number, Type type) {
  llvm::Type *wanted = getType(type);
  llvm::Type *raw = builder.getIntNTy(wanted->getScalarSizeInBits());
  return builder.CreateBitCast(builder.CreateTrunc(number, raw), wanted);
}

llvm::Value *Emitter::getOriginState(Operation *origin) {
  return llvm::ConstantInt::get(
      getStateType(),
      codeKind == CodeKind::Plain ? reinterpret_cast<uintptr_t>(origin) : 0);
}

llvm::Value *Emitter::getState(Word word) {
  return word.state ? word.state : llvm::ConstantInt::get(getStateType(), 1);
}

Emitter::Word Emitter::get(Value value) {
  Attribute constant = facts.getConstant(value);
  if (!constant)
    return words.at(value);
  if (auto real = dyn_cast<FloatAttr>(constant))
    return {llvm::ConstantFP::get(builder.getContext(), real.getValue())};
  return {builder.getInt(cast<IntegerAttr>(constant).getValue())};
}

llvm::Value *Emitter::use(Operation *op, OpFoldResult value) {
  if (auto constant = dyn_cast<Attribute>(value))
    return getInt(cast<IntegerAttr>(constant).getInt());
  Word word = get(cast<Value>(value));
  if (word.state && segment) {
    llvm::Value *sofar =
        builder.CreateLoad(getStateType(), segment->allWritten);
    builder.CreateStore(builder.CreateAnd(sofar, word.state),
                        segment->allWritten);
  } else if (word.state) {
    check(builder.CreateIsNotNull(builder.CreateAnd(word.state, 1)), [&] {
      call<&Runtime::reportUnwritten>(runtime, {getAddress(op), word.state});
    });
  }
  return word.bits;
}

llvm::Value *Emitter::getUntypedAddress(const void *object) {
  if (codeKind == CodeKind::Plain)
    return getHostAddress(builder.getContext(), object);
  round->addresses.push_back(object);
  return builder.CreateLoad(
      builder.getPtrTy(),
      builder.CreateConstGEP1_64(builder.getPtrTy(), function->getArg(4),
                                 round->addresses.size() - 1));
}

llvm::BasicBlock *Emitter::createBlock() {
  return llvm::BasicBlock::Create(builder.getContext(), "", function);
}

llvm::Value *Emitter::createVariable(llvm::Type *type) {
  llvm::BasicBlock &entry = function->getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

llvm::Value *Emitter::createArray(ArrayRef<llvm::Value *> numbers) {
  llvm::Type *number = builder.getInt64Ty();
  llvm::Value *array =
      createVariable(llvm::ArrayType::get(number, numbers.size()));
  for (auto [k, value] : llvm::enumerate(numbers))
    builder.CreateStore(value, builder.CreateConstGEP1_64(number, array, k));
  return array;
}

llvm::Value *Emitter::emitAnd(llvm::Value *lhs, llvm::Value *rhs) {
  return lhs == builder.getTrue() ? rhs : builder.CreateAnd(lhs, rhs);
}

void Emitter::add(llvm::Value *counter, int64_t amount, llvm::Value *times) {
  if (amount == 0)
    return;
  llvm::Value *count = builder.CreateLoad(builder.getInt64Ty(), counter);
  builder.CreateStore(
      builder.CreateAdd(count, builder.CreateMul(times, getInt(amount))),
      counter);
}

void Emitter::check(llvm::Value *condition, function_ref<void()> report) {
  if (condition == builder.getTrue())
    return;
  llvm::BasicBlock *fault =
      codeKind == CodeKind::Plain ? createBlock() : undiagnosedExit;
  llvm::BasicBlock *next = createBlock();
  builder.CreateCondBr(condition, next, fault);
  if (codeKind == CodeKind::Plain) {
    builder.SetInsertPoint(fault);
    report();
    builder.CreateBr(failedExit);
  }
  builder.SetInsertPoint(next);
}

void Emitter::check(llvm::Value *condition, Operation *op, const char *what) {
  check(condition, [&] {
    call<&Runtime::report>(runtime, {getAddress(op), getAddress(what)});
  });
}

void Emitter::checkCall(llvm::Value *succeeded) {
  llvm::BasicBlock *next = createBlock();
  builder.CreateCondBr(builder.CreateIsNotNull(succeeded), next, failedExit);
  builder.SetInsertPoint(next);
}

SmallVector<llvm::Value *> Emitter::emitMap(Operation *op, AffineMap map,
                                            ValueRange operands) {
  auto values = llvm::map_to_vector(
      operands, [&](Value operand) { return use(op, operand); });
  return llvm::map_to_vector(map.getResults(), [&](AffineExpr expr) {
    return emitExpr(op, expr, map.getNumDims(), values);
  });
}

llvm::Value *Emitter::emitExpr(Operation *op, AffineExpr expr, unsigned numDims,
                               ArrayRef<llvm::Value *> operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return getInt(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return operands[numDims + symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  llvm::Value *lhs = emitExpr(op, binary.getLHS(), numDims, operands);
  llvm::Value *rhs = emitExpr(op, binary.getRHS(), numDims, operands);
  if (expr.getKind() == AffineExprKind::Add)
    return builder.CreateAdd(lhs, rhs);
  if (expr.getKind() == AffineExprKind::Mul)
    return builder.CreateMul(lhs, rhs);

  check(builder.CreateICmpSGT(rhs, getInt(0)), op,
        "divides by less than 1 in an affine expression");
  auto floorDivide = [&](llvm::Value *dividend) {
    auto *known = dyn_cast<llvm::ConstantInt>(rhs);
    if (known && known->getValue().isPowerOf2())
      return builder.CreateAShr(dividend, known->getValue().logBase2());
    // For a negative x, floor(x / d) is ~(~x / d).
    llvm::Value *sign = builder.CreateAShr(dividend, 63);
    return builder.CreateXor(
        builder.CreateUDiv(builder.CreateXor(dividend, sign), rhs), sign);
  };
  if (expr.getKind() == AffineExprKind::FloorDiv)
    return floorDivide(lhs);
  if (expr.getKind() == AffineExprKind::CeilDiv)
    return builder.CreateNeg(floorDivide(builder.CreateNeg(lhs)));
  return builder.CreateSub(lhs, builder.CreateMul(floorDivide(lhs), rhs));
}

llvm::Value *Emitter::emitExtreme(llvm::CmpInst::Predicate better,
                                  ArrayRef<llvm::Value *> candidates) {
  llvm::Value *best = candidates.front();
  for (llvm::Value *candidate : candidates.drop_front())
    best = builder.CreateSelect(builder.CreateICmp(better, candidate, best),
                                candidate, best);
  return best;
}

void Emitter::countVisits(Block &block, llvm::Value *times) {
  if (!round)
    return;
  int64_t counted = llvm::count_if(
      block, [&](Operation &op) { return facts.isCounted(&op); });
  add(opCount, counted, times);
  if (codeKind == CodeKind::Plain)
    add(getAddress(&round->opsUntilFast),
        -static_cast<int64_t>(block.getOperations().size()), times);

  SmallVector<int64_t *> totals;
  if (counted > 0 && runtime.profile.isWanted())
    totals.push_back(&runtime.profile.getVisits(block));
  for (Operation &op : block)
    if (runtime.machine.countsAccesses() && (isLoad(&op) || isStore(&op)))
      totals.push_back(&round->accesses[&op]);
  if (totals.empty())
    return;
  // A store to a total would keep the enclosing loop from vectorising.
  auto *variable =
      cast<llvm::Instruction>(createVariable(builder.getInt64Ty()));
  llvm::IRBuilder<>(variable->getParent(), std::next(variable->getIterator()))
      .CreateStore(getInt(0), variable);
  add(variable, 1, times);
  for (int64_t *total : totals)
    visits.emplace_back(total, variable);
}

void Emitter::emitBlock(Block &block) {
  countVisits(block, getInt(1));
  emitOps(block);
}

void Emitter::emitOps(Block &block) {
  if (stepCount)
    countLaneSteps(block);
  for (Operation &op : block)
    emitOp(&op);
}

void Emitter::emitOp(Operation *op) {
  if (isScalarOp(op))
    return emitScalarOp(op);
  if (isLoad(op))
    return emitLoad(op);
  if (isStore(op))
    return emitStore(op);
  auto define = [&](llvm::Value *bits) { words[op->getResult(0)] = {bits}; };
  auto getBufferAddress = [&](Value buffer) {
    return getAddress(&runtime.memory.getBuffer(buffer));
  };
  // The other ops are terminators, or only name an array.
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](AffineApplyOp apply) {
        define(emitMap(op, apply.getMap(), op->getOperands()).front());
      })
      .Case<AffineMinOp, AffineMaxOp>([&](auto extreme) {
        define(emitExtreme(isa<AffineMinOp>(op) ? llvm::CmpInst::ICMP_SLT
                                                : llvm::CmpInst::ICMP_SGT,
                           emitMap(op, extreme.getMap(), op->getOperands())));
      })
      .Case<AffineForOp, scf::ForOp>([&](auto loop) { emitFor(loop); })
      .Case<AffineIfOp, scf::IfOp>([&](auto) { emitIf(op); })
      .Case([&](scf::WhileOp loop) { emitWhile(loop); })
      .Case([&](RepeatOp loop) { emitRepeat(loop); })
      .Case([&](cf::AssertOp assertion) {
        check(use(op, assertion.getArg()), op, "fails an assertion");
      })
      .Case([&](LLVM::UndefOp undef) {
        words[undef] = {llvm::Constant::getNullValue(getType(undef.getType())),
                        getOriginState(op)};
      })
      .Case([&](PositionOp position) {
        define(call<&Runtime::getPosition>(
            runtime, {getInt(llvm::to_underlying(position.getCurve())),
                      use(op, position.getRow()), use(op, position.getCol())}));
      })
      .Case([&](SendOp send) { emitSend(send); })
      .Case([&](RoundOp inner) { emitRoundCall(inner); })
      .Case([&](AllocOp alloc) {
        checkCall(
            call<&Memory::allocate>(runtime.memory, {getBufferAddress(alloc)}));
      })
      .Case([&](LayerOp) { call<&Ledger::startLayer>(runtime.ledger, {}); })
      .Case([&](FreeOp free) {
        call<&Runtime::release>(runtime, {getBufferAddress(free.getBuffer())});
      });
}

void Emitter::emitScalarOp(Operation *op) {
  if (llvm::all_of(op->getResults(),
                   [&](Value result) { return facts.getConstant(result); }))
    return;
  auto operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return use(op, operand); });
  Division division = getDivision(op);
  if (division != Division::None)
    check(builder.CreateIsNotNull(operands[1]), op, kDivisionByZero);
  if (division == Division::Signed) {
    unsigned width = operands[0]->getType()->getIntegerBitWidth();
    llvm::Value *least = builder.getInt(APInt::getSignedMinValue(width));
    llvm::Value *minusOne = builder.getInt(APInt::getAllOnes(width));
    check(builder.CreateOr(builder.CreateICmpNE(operands[0], least),
                           builder.CreateICmpNE(operands[1], minusOne)),
          op, kDivisionOverflow);
  }
  for (auto [result, bits] :
       llvm::zip_equal(op->getResults(), scalarOps.emit(op, operands, builder)))
    words[result] = {bits};
}

void Emitter::emitRoundCall(RoundOp op) {
  ProcessorBox box = op.getBox();
  SmallVector<llvm::Value *> operands;
  auto append = [&](ArrayRef<OpFoldResult> list, int64_t otherwise) {
    for (size_t k : {0, 1})
      operands.push_back(k < list.size() ? use(op, list[k])
                                         : getInt(otherwise));
  };
  append(box.lower, 0);
  append(box.upper, Geometry::kMaxProcessors);
  append(box.step, 1);
  Round &callee = runtime.getRound(op);
  if (callee.sendSlice) {
    for (Operation *uniform : callee.sendSlice->prologue)
      emitScalarOp(uniform);
    for (Value input : callee.sendSlice->inputs)
      operands.push_back(toInt64(get(input).bits));
  }
  for (Value capture : callee.captures) {
    Word word = get(capture);
    operands.push_back(toInt64(word.bits));
    if (facts.mayBeUnwritten(capture))
      operands.push_back(getState(word));
  }
  checkCall(call<&Runtime::runRound>(
      runtime, {getAddress(&callee), createArray(operands)}));
}

} // namespace mlir::grid
