//===- Translate.cpp - From a message program to its control program ------===//

#include "Scalars.h"
#include "Slice.h"
#include "gridloom/Dialect/Booking.h"
#include "gridloom/Dialect/Program.h"

#include "gridloom/Dialect/Word.h"
#include "gridloom/Machine/Units.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <limits>

namespace mlir::grid::cost {
namespace {

using enum ControlBuilder::Runs;

class Translator {
public:
  Translator(func::FuncOp function, const Occupancy &occupancy)
      : function(function), occupancy(occupancy), lanes(function),
        slice(function, lanes), booking(function),
        machine(getMachine(function).getDescription()), units(machine) {}

  FailureOr<ControlProgram> run();

private:
  void translate(Block &block);
  void translate(Operation *op);
  void addWork(Operation *op, int64_t amount, int64_t issued);
  void translateMasked(Operation *op);
  void translateAccess(Operation *op);
  void translateSend(SendOp op);
  void translateRound(RoundOp op);
  void translateFor(Operation *op);
  void translateWhile(scf::WhileOp op);
  void translateIf(Operation *op);
  Code translateSide(Region &region);
  void emitGuards(affine::AffineIfOp op, unsigned first);
  Slot emitCondition(Operation *op);

  /// Gives each needed value a new slot, and returns these.
  SmallVector<Slot> declare(ValueRange values);
  /// Copies `sources` to the needed `targets`, all at once.
  void assign(ValueRange targets, ValueRange sources);
  SmallVector<Slot> lookUp(ValueRange values);
  Slot lookUp(OpFoldResult value);
  /// If one of `values` is unknown, explains why `what` of `op` is unknown too.
  std::optional<UnknownCost> findUnknown(Operation *op, StringRef what,
                                         ValueRange values);
  /// Emits an instruction that stops the analysis, if the control operands of
  /// `op` are not known.
  bool stopIfUnknown(Operation *op, StringRef what);

  func::FuncOp function;
  const Occupancy &occupancy;
  LaneLoops lanes;
  Slice slice;
  Booking booking;
  Description machine;
  Units units;
  ControlBuilder builder;
  DenseMap<Value, Slot> slots;
  bool isUnderMask = false;
  Operation *unsupported = nullptr;
};

} // namespace

SmallVector<Slot> Translator::declare(ValueRange values) {
  SmallVector<Slot> declared;
  for (Value value : values)
    if (slice.isNeeded(value))
      declared.push_back(slots[value] = builder.createVariable());
  return declared;
}

void Translator::assign(ValueRange targets, ValueRange sources) {
  SmallVector<std::pair<Slot, Slot>> moves;
  for (auto [target, source] : llvm::zip(targets, sources)) {
    if (!slice.isNeeded(target))
      continue;
    Slot copy = builder.createVariable();
    builder.move(copy, slots.at(source));
    moves.emplace_back(slots.at(target), copy);
  }
  for (auto [target, copy] : moves)
    builder.move(target, copy);
}

SmallVector<Slot> Translator::lookUp(ValueRange values) {
  return llvm::map_to_vector(values,
                             [&](Value value) { return slots.at(value); });
}

Slot Translator::lookUp(OpFoldResult value) {
  if (auto number = dyn_cast<Attribute>(value))
    return builder.getConstant(getBits(number));
  return slots.at(cast<Value>(value));
}

static std::string describe(Value source) {
  if (auto argument = dyn_cast<BlockArgument>(source)) {
    unsigned index = argument.getArgNumber();
    if (!argument.getType().isIntOrIndex())
      return llvm::formatv("argument {0}", index);
    return llvm::formatv("argument {0}; give it with --arg={0}=VALUE", index);
  }
  Operation *op = source.getDefiningOp();
  if (isa<affine::AffineLoadOp, memref::LoadOp>(op))
    return "data";
  return llvm::formatv("the result of '{0}'", op->getName().getStringRef());
}

std::optional<UnknownCost>
Translator::findUnknown(Operation *op, StringRef what, ValueRange values) {
  for (Value value : values)
    if (Value source = slice.getUnknownSource(value))
      return UnknownCost{op->getLoc(),
                         (what + " depends on " + describe(source)).str()};
  return std::nullopt;
}

bool Translator::stopIfUnknown(Operation *op, StringRef what) {
  std::optional<UnknownCost> unknown =
      findUnknown(op, what, getControlOperands(op));
  if (unknown)
    builder.append({*unknown});
  return unknown.has_value();
}

void Translator::addWork(Operation *op, int64_t amount, int64_t issued) {
  Work work{amount, issued};
  if (issued > 0)
    for (auto [depth, loop] : llvm::enumerate(lanes.getLoopsAround(op)))
      if (lanes.reduces(op, loop))
        work.reducedLoops.push_back(depth);
  builder.addWork(work);
}

void Translator::translateMasked(Operation *op) {
  op->walk([&](Operation *inner) {
    if (slice.isCounted(inner))
      addWork(inner, /*amount=*/0, /*issued=*/1);
  });
  llvm::SaveAndRestore mask(isUnderMask, true);
  translateIf(op);
}

void Translator::translateAccess(Operation *op) {
  bool isStore = op->getNumResults() == 0;
  Value buffer =
      op->getOperand(isStore ? 1 : 0).getDefiningOp<LocalOp>().getBuffer();
  Flow flow{.kind = isStore ? Flow::Kind::Store : Flow::Kind::Load,
            .width = units.getWidth(getElementBytes(
                cast<BufferType>(buffer.getType()).getElementType()))};
  (isStore ? flow.to : flow.from) = booking.getSite(buffer);
  builder.append({CountAccess{builder.addFlow(flow)}});
}

void Translator::translateSend(SendOp op) {
  Flow flow{.from = booking.getSite(op.getSource()),
            .to = booking.getSite(op.getDest()),
            .width = units.getWidth(
                getElementBytes(op.getSource().getType().getElementType()))};
  if (flow.from.store && flow.from.store == flow.to.store &&
      !flow.joinsClocks())
    return;
  if (!flow.from.store)
    flow.from = {.isStaging = flow.from.isStaging};
  if (!flow.to.store && !machine.countsFills)
    flow.to = {.isStaging = flow.to.isStaging};
  Send send{.op = op, .flow = builder.addFlow(flow), .curve = op.getCurve()};
  for (OpFoldResult size : op.getMixedSizes())
    if (isa<Attribute>(size) || slice.isNeeded(cast<Value>(size)))
      send.sizes.push_back(lookUp(size));
  send.unknown = findUnknown(op, "the target of this send", op.getTarget());
  if (!send.unknown) {
    for (OpFoldResult coordinate : op.getMixedTarget())
      send.target.push_back(lookUp(coordinate));
    send.unknown = findUnknown(op, "the size of this send", op.getSizes());
  }
  builder.append({std::move(send)});
}

void Translator::translateRound(RoundOp op) {
  if (stopIfUnknown(op, "the box of this round"))
    return;
  Round round{.op = op, .curve = op.getCurve()};
  ProcessorBox box = op.getBox();
  Geometry grid = getMachine(op).getGeometry();
  for (auto [k, extent] : llvm::enumerate(grid.getExtents(op.getCurve()))) {
    builder.open(Repeatedly);
    Slot variable = builder.createVariable();
    slots[op.getBody()->getArgument(k)] = variable;
    round.axes.push_back(
        box.isWholeGrid()
            ? Axis{variable, kZero, builder.getConstant(extent), kOne}
            : Axis{variable, lookUp(box.lower[k]), lookUp(box.upper[k]),
                   lookUp(box.step[k])});
  }
  translate(*op.getBody());
  for (Axis &axis : llvm::reverse(round.axes))
    axis.body = builder.close();
  builder.append({std::move(round)});
}

void Translator::translateFor(Operation *op) {
  if (stopIfUnknown(op, "the trip count of this loop"))
    return;
  Block &body = op->getRegion(0).front();
  Type type = body.getArgument(0).getType();
  Loop loop{.op = op,
            .holdsRounds = !op->getParentOfType<RoundOp>(),
            .isLaneLoop = lanes.contains(op)};
  // An unsigned loop counts from the least signed number instead of from 0.
  std::optional<Slot> bias;
  if (auto affineLoop = dyn_cast<affine::AffineForOp>(op)) {
    loop.lower =
        emitExtreme(builder, op, Opcode::Max, affineLoop.getLowerBoundMap(),
                    lookUp(affineLoop.getLowerBoundOperands()));
    loop.upper =
        emitExtreme(builder, op, Opcode::Min, affineLoop.getUpperBoundMap(),
                    lookUp(affineLoop.getUpperBoundOperands()));
    loop.step = builder.getConstant(affineLoop.getStepAsInt());
  } else {
    auto scfLoop = cast<scf::ForOp>(op);
    loop.lower = slots.at(scfLoop.getLowerBound());
    loop.upper = slots.at(scfLoop.getUpperBound());
    loop.step = slots.at(scfLoop.getStep());
    if (scfLoop.getUnsignedCmp()) {
      bias = builder.getConstant(std::numeric_limits<int64_t>::min());
      for (Slot *bound : {&loop.lower, &loop.upper})
        *bound = builder.compute(
            Opcode::Add, emitZeroExtension(builder, *bound, type), *bias);
      loop.step = emitZeroExtension(builder, loop.step, type);
    }
  }

  // A carried value goes both to its argument and to its result.
  ValueRange arguments = body.getArguments().drop_front();
  SmallVector<Value> carried;
  SmallVector<Value> inits;
  SmallVector<Value> yields;
  auto loopLike = cast<LoopLikeOpInterface>(op);
  for (auto [argument, result, init, yield] :
       llvm::zip(arguments, op->getResults(), loopLike.getInits(),
                 loopLike.getYieldedValues())) {
    carried.append({argument, result});
    inits.append(2, init);
    yields.append(2, yield);
  }
  declare(op->getResults());
  builder.open(Repeatedly);
  declare(arguments);
  loop.variable = builder.createVariable();
  if (slice.isNeeded(body.getArgument(0)))
    slots[body.getArgument(0)] =
        bias
            ? emitWrap(builder,
                       builder.compute(Opcode::Sub, loop.variable, *bias), type)
            : loop.variable;
  translate(body);
  assign(carried, yields);
  loop.body = builder.close();
  assign(carried, inits);
  for (Value value : carried)
    if (slice.isNeeded(value))
      loop.carried.push_back(slots.at(value));
  builder.append({std::move(loop)});
}

void Translator::translateWhile(scf::WhileOp op) {
  if (stopIfUnknown(op, "the trip count of this loop"))
    return;
  While loop{.op = op, .carried = declare(op.getResults())};
  builder.open(Repeatedly);
  loop.carried.append(declare(op.getBeforeArguments()));
  translate(*op.getBeforeBody());
  loop.condition = slots.at(op.getConditionOp().getCondition());
  assign(op.getResults(), op.getConditionOp().getArgs());

  builder.open(AtMostOnce);
  declare(op.getAfterArguments());
  assign(op.getAfterArguments(), op.getConditionOp().getArgs());
  translate(*op.getAfterBody());
  assign(op.getBeforeArguments(), op.getYieldOp().getResults());
  loop.after = builder.close();
  loop.before = builder.close();
  assign(op.getBeforeArguments(), op.getInits());
  builder.append({std::move(loop)});
}

Code Translator::translateSide(Region &region) {
  builder.open(AtMostOnce);
  for (Block &block : region) {
    translate(block);
    assign(region.getParentOp()->getResults(),
           block.getTerminator()->getOperands());
  }
  return builder.close();
}

/// Nests a branch for each constraint from `first` on, so that an idle
/// processor stops at the first that fails.
void Translator::emitGuards(affine::AffineIfOp op, unsigned first) {
  IntegerSet set = op.getIntegerSet();
  if (first == set.getNumConstraints())
    return translate(*op.getThenBlock());
  Slot condition =
      emitConstraint(builder, op, set, first, lookUp(op.getOperands()));
  builder.open(AtMostOnce);
  emitGuards(op, first + 1);
  Code code = builder.close();
  builder.append({Branch{condition, std::move(code)}});
}

Slot Translator::emitCondition(Operation *op) {
  auto guard = dyn_cast<affine::AffineIfOp>(op);
  if (!guard)
    return slots.at(op->getOperand(0));
  IntegerSet set = guard.getIntegerSet();
  SmallVector<Slot> operands = lookUp(guard.getOperands());
  Slot all = kOne;
  for (unsigned k = 0; k < set.getNumConstraints(); ++k)
    all = builder.compute(Opcode::Select,
                          emitConstraint(builder, op, set, k, operands), all);
  return all;
}

void Translator::translateIf(Operation *op) {
  Region &whenTrue = op->getRegion(0);
  Region &whenFalse = op->getRegion(1);
  if (std::optional<UnknownCost> unknown =
          findUnknown(op, "this condition", op->getOperands())) {
    if (!op->getParentOfType<RoundOp>())
      return builder.append({*unknown});
    return builder.append({UnknownBranch{*unknown, translateSide(whenTrue),
                                         translateSide(whenFalse)}});
  }
  if (auto guard = dyn_cast<affine::AffineIfOp>(op); guard && whenFalse.empty())
    return emitGuards(guard, 0);
  declare(op->getResults());
  builder.append({Branch{emitCondition(op), translateSide(whenTrue),
                         translateSide(whenFalse)}});
}

void Translator::translate(Operation *op) {
  auto isNeeded = [&](Value value) { return slice.isNeeded(value); };
  if (isa<LayerOp>(op))
    return builder.append({NextLayer{}});
  if (std::optional<int64_t> work = slice.getFixedWork(op);
      work && llvm::none_of(op->getResults(), isNeeded))
    return addWork(op, *work, isUnderMask ? 0 : *work);
  if (lanes.isMasked(op) && !isUnderMask)
    return translateMasked(op);
  if (slice.isCountedAccess(op))
    return translateAccess(op);

  TypeSwitch<Operation *>(op)
      .Case([&](SendOp send) { translateSend(send); })
      .Case([&](RoundOp round) { translateRound(round); })
      .Case([&](AllocOp) {
        builder.append({RecordFootprint{occupancy.after.lookup(op)}});
      })
      .Case<affine::AffineForOp, scf::ForOp>([&](auto) { translateFor(op); })
      .Case([&](scf::WhileOp loop) { translateWhile(loop); })
      .Case([&](RepeatOp) {
        builder.append({UnknownCost{
            op->getLoc(), "the trip count of this loop depends on data"}});
      })
      .Case<affine::AffineIfOp, scf::IfOp>([&](auto) { translateIf(op); })
      .Default([&](Operation *) {
        if (!isEvaluable(op)) {
          unsupported = op;
          return;
        }
        SmallVector<Slot> operands = lookUp(op->getOperands());
        for (OpResult result : op->getResults())
          slots[result] = emitScalar(builder, result, operands);
      });
}

void Translator::translate(Block &block) {
  for (Operation &op : block)
    translate(&op);
}

FailureOr<ControlProgram> Translator::run() {
  if (!function.getBody().hasOneBlock())
    return function.emitError("expected a message program of one block; write "
                              "its control flow with 'scf' or 'affine' ops");
  for (BlockArgument argument : function.getArguments())
    if (slice.isNeeded(argument))
      slots[argument] = builder.getConstant(llvm::SignExtend64(
          getBits(function.getArgAttr(argument.getArgNumber(),
                                      GridDialect::kValueAttr)),
          getWordWidth(argument.getType())));
  builder.append({RecordFootprint{occupancy.homes}});
  translate(function.front());
  if (unsupported)
    return unsupported->emitOpError(
        "cannot hold rounds; use 'affine.for', 'affine.if', 'scf.for', "
        "'scf.if' or 'scf.while'");
  return builder.finish();
}

FailureOr<ControlProgram> translate(func::FuncOp function,
                                    const Occupancy &occupancy) {
  return Translator(function, occupancy).run();
}

} // namespace mlir::grid::cost
