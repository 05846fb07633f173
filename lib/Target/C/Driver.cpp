//===- Driver.cpp - The sequence of rounds, in C --------------------------===//

#include "Driver.h"

#include "../RoundPlan.h"
#include "Rounds.h"
#include "gridloom/Data/HostArray.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Dialect/Word.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid::target {

namespace {
struct Plan {
  explicit Plan(const Program &program);

  DenseMap<Operation *, RoundPlan> rounds;
  /// What lies outside them.
  Slice driver;
};

class DriverLowering : public ControlLowering {
public:
  DriverLowering(CBuilder &builder, const Program &program, const Plan &plan,
                 ArrayRef<Value> arrays)
      : ControlLowering(builder, program, plan.driver), plan(plan) {
    for (auto [number, array] : llvm::enumerate(arrays))
      numbers[array] = static_cast<int64_t>(number);
  }

  LogicalResult run();

private:
  LogicalResult lowerOwn(Operation *op) override;
  Value getScalar(BlockArgument argument);
  void defineBuffer(Value buffer, StringRef callee, ValueRange operands);
  void lowerAlloc(AllocOp alloc);
  void startRound(RoundOp round);
  /// Runs `part` of a round for each processor that the runtime has listed.
  void visit(Value count, RoundOp round, const Slice &part, StringRef name);
  LogicalResult lowerRound(RoundOp round);

  const Plan &plan;
  DenseMap<Value, int64_t> numbers;
  /// Where the functions of rounds go.
  Operation *function = nullptr;
  int64_t numRounds = 0;
};
} // namespace

Plan::Plan(const Program &program) : driver(program.function) {
  program.function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<LayerOp, FreeOp, RepeatOp, cf::AssertOp>(op))
      driver.add(op);
    auto round = dyn_cast<RoundOp>(op);
    if (!round)
      return WalkResult::advance();
    const RoundPlan &own =
        rounds.try_emplace(op, round, program.machine).first->second;
    for (const Slice *part : {&own.own, &own.sends, &own.fetches}) {
      if (!part->empty())
        driver.add(op);
      for (Value input :
           llvm::concat<const Value>(part->inputs, part->accessed))
        if (input.getParentBlock() != round.getBody())
          driver.add(input);
    }
    return WalkResult::skip();
  });
}

Value DriverLowering::getScalar(BlockArgument argument) {
  func::FuncOp source = program.function;
  if (auto fixed = source.getArgAttrOfType<IntegerAttr>(
          argument.getArgNumber(), GridDialect::kValueAttr))
    return get(builder.getIntegerAttr(
        argument.getType(),
        fixed.getValue().sextOrTrunc(getWordWidth(argument.getType()))));
  Value address = builder.apply("gridScalar", builder.getPointer("void"),
                                builder.getNumber(argument.getArgNumber()));
  Type pointer = emitc::PointerType::get(builder.getCType(argument.getType()));
  return builder.load(
      builder.getElement(builder.convert(address, pointer), {}));
}

LogicalResult DriverLowering::run() {
  func::FuncOp source = program.function;
  builder.comment("Every rank goes through the rounds in the same order.");
  function = &builder.getInsertionBlock()->back();
  builder.startFunction("static", {}, "run", {});
  for (BlockArgument argument : source.getArguments())
    if (isWordType(argument.getType()) && slice.contains(argument))
      define(argument, getScalar(argument));
  if (failed(lowerBlock(source.front())))
    return failure();
  emitc::ReturnOp::create(builder, Value());
  return success();
}

void DriverLowering::defineBuffer(Value buffer, StringRef callee,
                                  ValueRange operands) {
  Value lowered =
      builder.call(callee, builder.getPointer("GridBuffer"), operands);
  setGivenName(lowered, getName(buffer));
  define(buffer, lowered);
}

void DriverLowering::lowerAlloc(AllocOp alloc) {
  BufferType type = alloc.getType();
  Geometry served = getServed(alloc, program.machine);
  auto shape = llvm::map_to_vector(type.getShape(), [&](int64_t extent) {
    return builder.getNumber(extent);
  });
  defineBuffer(alloc, "gridAlloc",
               {builder.getNumber(getWordBytes(type.getElementType())),
                builder.getNumber(std::max<int64_t>(type.getRank(), 1)),
                builder.getList(shape, 1), builder.getNumber(served.rows),
                builder.getNumber(served.cols)});
}

void DriverLowering::startRound(RoundOp round) {
  ProcessorBox box = round.getBox();
  if (box.isWholeGrid()) {
    for (int64_t extent : program.machine.grid.getExtents(round.getCurve())) {
      box.lower.push_back(builder.getIndexAttr(0));
      box.upper.push_back(builder.getIndexAttr(extent));
    }
  }
  box.step.resize(box.lower.size(), builder.getIndexAttr(1));
  builder.call("gridStartRound", {builder.getCurve(round.getCurve()),
                                  builder.getList(getAll(box.lower), 0),
                                  builder.getList(getAll(box.upper), 0),
                                  builder.getList(getAll(box.step), 1)});
}

void DriverLowering::visit(Value count, RoundOp round, const Slice &part,
                           StringRef name) {
  auto loop = emitc::ForOp::create(builder, builder.getNumber(0), count,
                                   builder.getNumber(1));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  setGivenName(loop.getInductionVar(), "p");
  builder.call("gridEnter", loop.getInductionVar());
  SmallVector<Value> arguments;
  for (Value input : getParameters(round, part))
    arguments.push_back(
        input.getParentBlock() != round.getBody()
            ? get(input)
            : builder.apply("gridCoordinate", builder.getI64Type(),
                            builder.getNumber(
                                cast<BlockArgument>(input).getArgNumber())));
  for (Value buffer : part.accessed)
    arguments.push_back(
        builder.apply("gridLocal", builder.getPointer("void"), get(buffer)));
  builder.call(name, arguments);
}

LogicalResult DriverLowering::lowerRound(RoundOp round) {
  const RoundPlan &parts = plan.rounds.at(round);
  std::string number = std::to_string(numRounds++);
  builder.comment("Round " + number + (round.getLabel() ? ": " : "") +
                  round.getLabel().value_or(""));
  startRound(round);
  if (parts.dependsOnData)
    builder.call("gridAnnounceSends");
  auto lowerPart = [&](const Slice &part, StringRef verb, StringRef send,
                       StringRef list, ArrayRef<int64_t> reach = {}) {
    if (part.empty())
      return true;
    std::string name = verb.str() + "_" + number;
    auto operands = llvm::map_to_vector(
        reach, [&](int64_t each) { return builder.getNumber(each); });
    visit(builder.call(list, builder.getI64Type(), operands), round, part,
          name);
    return succeeded(lowerProcessor(CBuilder(builder.getLoc(), function),
                                    program, round, part, name, send));
  };
  if (!lowerPart(parts.own, "run", "gridSend", "gridListOwn") ||
      !lowerPart(parts.sends, "receive", "gridReceive", "gridListNear",
                 {parts.reach.row, parts.reach.col}) ||
      !lowerPart(parts.fetches, "fetch", "", "gridListAll"))
    return failure();
  if (parts.hasMessages)
    builder.call("gridEndRound");
  return success();
}

LogicalResult DriverLowering::lowerOwn(Operation *op) {
  if (auto round = dyn_cast<RoundOp>(op))
    return lowerRound(round);
  if (auto loop = dyn_cast<RepeatOp>(op))
    return repeat([&] { return lowerBlock(*loop.getBody()); },
                  get(loop.getFlag()),
                  [&](Value flag) {
                    return builder.call("gridIsSet", builder.getI1Type(), flag);
                  });
  if (auto home = dyn_cast<HomeOp>(op))
    defineBuffer(home, "gridHome",
                 builder.getNumber(numbers.at(home.getArray())));
  else if (auto alloc = dyn_cast<AllocOp>(op))
    lowerAlloc(alloc);
  else if (auto free = dyn_cast<FreeOp>(op))
    builder.call("gridFree", get(free.getBuffer()));
  else if (auto layer = dyn_cast<LayerOp>(op))
    builder.comment("Layer " + layer.getLabel());
  else if (!isa<memref::GetGlobalOp>(op))
    return refuse(op);
  return success();
}

LogicalResult lowerDriver(CBuilder builder, const Program &program,
                          ArrayRef<Value> arrays) {
  Plan plan(program);
  return DriverLowering(builder, program, plan, arrays).run();
}

} // namespace mlir::grid::target
