//===- EmitInnerLoop.cpp - Inner loops that vectorise ---------------------===//
//
// A loop with a check or a branch in it does not vectorise. Fast code therefore
// runs an inner loop in segments, each of which ends where an affine condition
// changes or a remainder wraps around. Before a segment it decides those
// conditions, checks the subscripts that are linear, and picks between
// alternative loads by their address. After it, it tests once that every
// operand was written.
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"
#include "Slopes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/IR/MDBuilder.h"

namespace mlir::grid {

struct Emitter::SegmentPlan {
  /// A load or a store with linear subscripts.
  struct Access {
    llvm::Value *isReached;
    llvm::Value *startsInBounds;
    /// The last iteration in bounds, for each subscript that moves.
    SmallVector<llvm::Value *> limits;
  };

  Slopes slopes;
  Segment segment;
  /// The segment ends with the least of these iterations.
  SmallVector<llvm::Value *> ends;
  SmallVector<Access> accesses;
  /// More iterations than this would leave a buffer.
  int64_t maxTrips = std::numeric_limits<int64_t>::max();
};

bool Emitter::isInnerLoop(Block &body, Trips trips) const {
  if (codeKind != CodeKind::Fast || !isa<llvm::ConstantInt>(trips.step) ||
      !trips.step->getType()->isIntegerTy(64))
    return false;
  // An unwritten word goes unnoticed until the segment ends. It must not
  // control a loop, which might never end, or a send, which reports faults
  // itself.
  return !body.walk([](Operation *op) {
                return isa<LoopLikeOpInterface, SendOp>(op)
                           ? WalkResult::interrupt()
                           : WalkResult::advance();
              })
              .wasInterrupted();
}

/// Whether the loop only maps consecutive words to consecutive words.
bool Emitter::isElementwise(Block &body, const Segment &planned) {
  if (body.getNumArguments() > 1)
    return false;
  return llvm::all_of(body, [&](Operation &op) {
    auto address = planned.addresses.find(&op);
    if (address != planned.addresses.end())
      return address->second.stride == 1 ||
             (address->second.stride == 0 && !isStore(&op));
    return op.getNumRegions() == 0 && !isLoad(&op) && !isStore(&op) &&
           !isa<math::MathDialect>(op.getDialect());
  });
}

/// LLVM sizes vectors for the widest type, and would move the states of words
/// four bytes at a time. The request also lets it reorder a reduction, which an
/// elementwise loop does not have. A vector longer than the loop would never
/// run.
static void askForWideVectors(llvm::Instruction &latch, int64_t maxTrips) {
  constexpr int64_t kMaxWidth = 16;
  auto width =
      std::bit_floor<unsigned>(std::clamp<int64_t>(maxTrips, 1, kMaxWidth));
  llvm::LLVMContext &context = latch.getContext();
  llvm::MDBuilder metadata(context);
  auto getHint = [&](StringRef name, unsigned value) {
    return llvm::MDNode::get(context,
                             {metadata.createString(name),
                              metadata.createConstant(llvm::ConstantInt::get(
                                  llvm::Type::getInt32Ty(context), value))});
  };
  llvm::MDNode *loop = llvm::MDNode::getDistinct(
      context, {nullptr, getHint("llvm.loop.vectorize.width", width),
                getHint("llvm.loop.interleave.count", 1)});
  loop->replaceOperandWith(0, loop);
  latch.setMetadata(llvm::LLVMContext::MD_loop, loop);
}

void Emitter::emitInnerLoop(Block &body, Trips trips,
                            ArrayRef<Word> variables) {
  llvm::BasicBlock *before = builder.GetInsertBlock();
  llvm::BasicBlock *start = createBlock();
  builder.CreateBr(start);
  builder.SetInsertPoint(start);
  llvm::PHINode *done = builder.CreatePHI(builder.getInt64Ty(), 2);
  done->addIncoming(getInt(0), before);
  Trips rest{
      builder.CreateAdd(trips.first, builder.CreateMul(done, trips.step)),
      trips.step, builder.CreateSub(trips.last, done)};

  int64_t step = cast<llvm::ConstantInt>(trips.step)->getSExtValue();
  SegmentPlan plan{Slopes(body, step, facts), Segment(), {rest.last}};
  words[body.getArgument(0)] = {rest.first};
  planBlock(body, builder.getTrue(), plan);
  llvm::Value *last = emitExtreme(llvm::CmpInst::ICMP_ULT, plan.ends);
  llvm::Value *isSafe = builder.getTrue();
  for (const auto &[isReached, startsInBounds, limits] : plan.accesses) {
    llvm::Value *inBounds = startsInBounds;
    for (llvm::Value *limit : limits)
      inBounds = emitAnd(inBounds, builder.CreateICmpULE(last, limit));
    isSafe = emitAnd(isSafe,
                     builder.CreateOr(builder.CreateNot(isReached), inBounds));
  }
  check(isSafe, nullptr);

  plan.segment.allWritten = createVariable(getStateType());
  builder.CreateStore(builder.getInt8(1), plan.segment.allWritten);
  segment = &plan.segment;
  llvm::Instruction *latch =
      emitTrips(body, {rest.first, rest.step, last}, variables);
  if (isElementwise(body, plan.segment))
    askForWideVectors(*latch, plan.maxTrips);
  segment = nullptr;
  check(builder.CreateIsNotNull(
            builder.CreateLoad(getStateType(), plan.segment.allWritten)),
        nullptr);

  if (plan.ends.size() == 1)
    return;
  done->addIncoming(builder.CreateAdd(done, builder.CreateAdd(last, getInt(1))),
                    builder.GetInsertBlock());
  llvm::BasicBlock *after = createBlock();
  builder.CreateCondBr(builder.CreateICmpNE(last, rest.last), start, after);
  builder.SetInsertPoint(after);
}

/// Emits the linear values of `block` for the segment's first iteration,
/// whether or not the block runs in it.
void Emitter::planBlock(Block &block, llvm::Value *isReached,
                        SegmentPlan &plan) {
  for (Operation &op : block) {
    if (isLoad(&op) || isStore(&op))
      planAccess(&op, isReached, plan);
    else if (isa<affine::AffineIfOp, scf::IfOp>(op))
      planIf(&op, isReached, plan);
    else if (op.getNumResults() != 1 || !plan.slopes.get(op.getResult(0)))
      continue;
    else if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
      words[apply] = {
          planMap(&op, apply.getMap(), op.getOperands(), isReached, plan)
              .front()};
    else
      emitOp(&op);
  }
}

/// Ends the segment before `value >= 0` changes.
void Emitter::planEnd(llvm::Value *value, int64_t slope, llvm::Value *isReached,
                      SegmentPlan &plan) {
  if (slope == 0)
    return;
  llvm::Value *room = slope > 0 ? builder.CreateNot(value) : value;
  plan.ends.push_back(builder.CreateSelect(
      emitAnd(isReached, builder.CreateIsNotNeg(room)),
      builder.CreateUDiv(room, getInt(std::abs(slope))), getInt(-1)));
}

/// Evaluates a map that has slopes, and ends the segment before one of its
/// remainders wraps around.
SmallVector<llvm::Value *> Emitter::planMap(Operation *op, AffineMap map,
                                            ValueRange operands,
                                            llvm::Value *isReached,
                                            SegmentPlan &plan) {
  map.walkExprs([&](AffineExpr expr) {
    auto division = dyn_cast<AffineBinaryOpExpr>(expr);
    if (!division || expr.getKind() == AffineExprKind::Add ||
        expr.getKind() == AffineExprKind::Mul)
      return;
    int64_t divisor = cast<AffineConstantExpr>(division.getRHS()).getValue();
    AffineExpr dividend = division.getLHS();
    int64_t slope =
        plan.slopes.get(dividend, map.getNumDims(), operands).value_or(0) %
        divisor;
    if (slope == 0)
      return;
    if (expr.getKind() == AffineExprKind::CeilDiv)
      dividend = dividend - 1;
    AffineExpr margin = dividend % divisor - (slope > 0 ? divisor : 0);
    planEnd(
        emitMap(op,
                AffineMap::get(map.getNumDims(), map.getNumSymbols(), margin),
                operands)
            .front(),
        slope, isReached, plan);
  });
  return emitMap(op, map, operands);
}

void Emitter::planIf(Operation *op, llvm::Value *isReached, SegmentPlan &plan) {
  if (auto guard = dyn_cast<affine::AffineIfOp>(op)) {
    IntegerSet set = guard.getIntegerSet();
    AffineMap constraints = getConstraints(set);
    auto slopes = plan.slopes.get(constraints, op->getOperands());
    if (!slopes)
      return;
    for (auto [k, value, slope] : llvm::enumerate(
             planMap(op, constraints, op->getOperands(), isReached, plan),
             *slopes)) {
      planEnd(value, slope, isReached, plan);
      if (set.isEq(k))
        planEnd(builder.CreateNeg(value), -slope, isReached, plan);
    }
  } else if (plan.slopes.get(op->getOperand(0)) != 0) {
    return;
  }

  llvm::Value *condition = emitCondition(op);
  plan.segment.conditions[op] = condition;
  Block &then = op->getRegion(0).front();
  planBlock(then, emitAnd(isReached, condition), plan);
  if (op->getRegion(1).empty())
    return;
  Block &otherwise = op->getRegion(1).front();
  planBlock(otherwise, emitAnd(isReached, builder.CreateNot(condition)), plan);

  const Address *first = getOnlyLoad(then, plan);
  const Address *second = getOnlyLoad(otherwise, plan);
  if (!first || !second || first->stride != second->stride)
    return;
  Address picked = *first;
  picked.word = builder.CreateSelect(condition, first->word, second->word);
  picked.written =
      builder.CreateSelect(condition, first->written, second->written);
  picked.buffers.append(second->buffers);
  plan.segment.addresses[op] = picked;
}

void Emitter::planAccess(Operation *op, llvm::Value *isReached,
                         SegmentPlan &plan) {
  auto [map, operands] = getSubscripts(op);
  auto slopes = plan.slopes.get(map, operands);
  if (!slopes || mayCollideWithSend(op))
    return;
  Buffer &buffer = getBuffer(op);
  SmallVector<llvm::Value *> subscripts =
      planMap(op, map, operands, isReached, plan);
  SegmentPlan::Access access{isReached, emitInBounds(buffer, subscripts)};
  Address address = advance(parts.at(&buffer), emitOffset(buffer, subscripts));
  for (auto [subscript, slope, extent] :
       llvm::zip_equal(subscripts, *slopes, buffer.shape)) {
    address.stride = address.stride * extent + slope;
    if (slope == 0)
      continue;
    if (isReached == builder.getTrue())
      plan.maxTrips = std::min(plan.maxTrips, extent);
    llvm::Value *room = slope > 0
                            ? builder.CreateSub(getInt(extent - 1), subscript)
                            : subscript;
    access.limits.push_back(builder.CreateUDiv(room, getInt(std::abs(slope))));
  }
  plan.accesses.push_back(access);
  plan.segment.addresses[op] = address;
}

/// The planned address of the word that `block` yields, if it does no more
/// than load that word.
const Emitter::Address *Emitter::getOnlyLoad(Block &block,
                                             const SegmentPlan &plan) {
  Operation *yield = block.getTerminator();
  if (yield->getNumOperands() != 1 || runtime.machine.countsAccesses())
    return nullptr;
  Operation *load = yield->getOperand(0).getDefiningOp();
  if (!load || load->getBlock() != &block ||
      !plan.segment.addresses.contains(load))
    return nullptr;
  for (Operation &op : block.without_terminator())
    if (&op != load && !isa<LocalOp>(op) &&
        (op.getNumResults() != 1 || !plan.slopes.get(op.getResult(0)) ||
         facts.isCounted(&op)))
      return nullptr;
  return &plan.segment.addresses.at(load);
}

} // namespace mlir::grid
