//===- ControlLowering.cpp - Loops, conditions and scalars, in C ----------===//

#include "ControlLowering.h"

#include "Arithmetic.h"
#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid::target {

using namespace affine;

static DenseMap<Value, ConstantIntRanges>
getCoordinateRanges(func::FuncOp function) {
  DenseMap<Value, ConstantIntRanges> ranges;
  Geometry grid = getMachine(function).getGeometry();
  function.walk([&](RoundOp round) {
    for (auto [coordinate, extent] :
         llvm::zip_equal(round.getBody()->getArguments(),
                         grid.getExtents(round.getCurve())))
      ranges.try_emplace(coordinate, ConstantIntRanges::fromSigned(
                                         APInt(64, 0), APInt(64, extent - 1)));
  });
  return ranges;
}

Program::Program(func::FuncOp function)
    : function(function), machine(getMachine(function).getDescription()),
      ranges(function, getCoordinateRanges(function)),
      fromData(llvm::from_range, function.getArguments()) {
  // Whatever a region carries or yields is taken to come from data.
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    bool usesData = isa<LocalOp, scf::WhileOp>(op) ||
                    llvm::any_of(op->getOperands(), [&](Value operand) {
                      return fromData.contains(operand);
                    });
    if (usesData || op->getNumRegions() > 0)
      fromData.insert_range(op->getResults());
    if (isa<LoopLikeOpInterface>(op))
      for (Region &region : op->getRegions())
        fromData.insert_range(
            region.getArguments().drop_front(usesData ? 0 : 1));
  });
}

Value ControlLowering::get(OpFoldResult source) {
  auto value = dyn_cast<Value>(source);
  Attribute constant = dyn_cast<Attribute>(source);
  if (value && !matchPattern(value, m_Constant(&constant)))
    return values.lookup(value);
  return builder.getConstant(cast<TypedAttr>(constant));
}

SmallVector<Value> ControlLowering::getAll(ArrayRef<OpFoldResult> sources) {
  return llvm::map_to_vector(sources,
                             [&](OpFoldResult each) { return get(each); });
}

void ControlLowering::define(Value source, Value lowered) {
  suggestName(lowered, getGivenName(source));
  values.map(source, lowered);
}

AffineLowering ControlLowering::bind(unsigned numDims, ValueRange operands) {
  AffineLowering affine(builder, numDims);
  for (Value operand : operands)
    affine.addInput(get(operand), program.ranges.get(operand));
  return affine;
}

LogicalResult ControlLowering::refuse(Operation *op) {
  return op->emitOpError("has no form in C; write it with simpler ops");
}

ControlLowering::Variables ControlLowering::declare(ValueRange sources,
                                                    ValueRange initial) {
  Variables variables(sources.size());
  for (auto [k, source] : llvm::enumerate(sources))
    if (slice.contains(source))
      variables[k] = builder.declare(
          initial.empty() ? get(builder.getZeroAttr(source.getType()))
                          : get(initial[k]),
          getGivenName(source));
  return variables;
}

void ControlLowering::assign(const Variables &variables, ValueRange sources) {
  for (auto [variable, source] : llvm::zip_equal(variables, sources))
    if (variable)
      builder.assign(variable, get(source));
}

void ControlLowering::load(const Variables &variables, ValueRange sources) {
  for (auto [variable, source] : llvm::zip_equal(variables, sources))
    if (variable)
      values.map(source, builder.load(variable));
}

std::array<Value, 3> ControlLowering::lowerBounds(scf::ForOp loop) {
  Type type = loop.getStep().getType();
  auto widen = [&](Value bound) {
    return loop.getUnsignedCmp()
               ? toUnsigned(builder, get(bound), type)
               : builder.convert(toSigned(builder, get(bound), type),
                                 builder.getI64Type());
  };
  if (!program.ranges.get(loop.getStep()).smin().isStrictlyPositive())
    builder.require(builder.compare(emitc::CmpPredicate::gt,
                                    widen(loop.getStep()),
                                    builder.getNumber(0)),
                    "a loop has a step below 1");
  return {widen(loop.getLowerBound()), widen(loop.getUpperBound()),
          widen(loop.getStep())};
}

LogicalResult ControlLowering::lowerFor(LoopLikeOpInterface loop) {
  Block &body = loop->getRegion(0).front();
  Variables variables = declare(loop.getRegionIterArgs(), loop.getInits());
  std::array<Value, 3> bounds;
  if (auto affine = dyn_cast<AffineForOp>(*loop)) {
    auto lowerBound = [&](AffineMap map, ValueRange operands,
                          StringRef helper) {
      return bind(map.getNumDims(), operands).lowerExtreme(map, helper);
    };
    bounds = {lowerBound(affine.getLowerBoundMap(),
                         affine.getLowerBoundOperands(), "gridMax"),
              lowerBound(affine.getUpperBoundMap(),
                         affine.getUpperBoundOperands(), "gridMin"),
              builder.getNumber(affine.getStepAsInt())};
  } else {
    bounds = lowerBounds(cast<scf::ForOp>(*loop));
  }
  auto lowered = emitc::ForOp::create(builder, bounds[0], bounds[1], bounds[2]);
  builder.setInsertionPointToStart(lowered.getBody());
  Value counter = body.getArgument(0);
  define(counter,
         truncate(builder, lowered.getInductionVar(), counter.getType()));
  load(variables, loop.getRegionIterArgs());
  if (failed(lowerBlock(body)))
    return failure();
  assign(variables, body.getTerminator()->getOperands());
  builder.setInsertionPointAfter(lowered);
  load(variables, loop->getResults());
  return success();
}

LogicalResult ControlLowering::lowerIf(Operation *op, Value condition) {
  Variables variables = declare(op->getResults());
  auto lowered =
      emitc::IfOp::create(builder, condition,
                          /*withElseRegion=*/!op->getRegion(1).empty());
  for (auto [source, region] :
       llvm::zip_equal(op->getRegions(), lowered->getRegions())) {
    if (source.empty())
      continue;
    builder.setInsertionPointToStart(&region.front());
    if (failed(lowerBlock(source.front())))
      return failure();
    assign(variables, source.front().getTerminator()->getOperands());
    emitc::YieldOp::create(builder);
  }
  builder.setInsertionPointAfter(lowered);
  load(variables, op->getResults());
  return success();
}

LogicalResult ControlLowering::repeat(function_ref<LogicalResult()> body,
                                      Value operand,
                                      function_ref<Value(Value)> getCondition) {
  auto loop = emitc::DoOp::create(builder);
  builder.createBlock(&loop.getBodyRegion());
  if (failed(body()))
    return failure();
  builder.createBlock(&loop.getConditionRegion());
  auto test =
      emitc::ExpressionOp::create(builder, builder.getI1Type(), operand);
  emitc::YieldOp::create(builder, test.getResult());
  Block *inside = builder.createBlock(&test.getRegion(), {}, operand.getType(),
                                      builder.getLoc());
  emitc::YieldOp::create(builder, getCondition(inside->getArgument(0)));
  builder.setInsertionPointAfter(loop);
  return success();
}

LogicalResult ControlLowering::lowerWhile(scf::WhileOp loop) {
  Variables carried = declare(loop.getBeforeArguments(), loop.getInits());
  Variables results = declare(loop.getResults());
  Value goesOn = builder.declare(get(builder.getBoolAttr(true)), "goes_on");
  auto lowerBody = [&]() -> LogicalResult {
    load(carried, loop.getBeforeArguments());
    if (failed(lowerBlock(*loop.getBeforeBody())))
      return failure();
    scf::ConditionOp test = loop.getConditionOp();
    assign(results, test.getArgs());
    builder.assign(goesOn, get(test.getCondition()));
    for (auto [argument, passed] :
         llvm::zip_equal(loop.getAfterArguments(), test.getArgs()))
      values.map(argument, get(passed));
    auto rest = emitc::IfOp::create(builder, builder.load(goesOn),
                                    /*withElseRegion=*/false);
    builder.setInsertionPointToStart(&rest.getThenRegion().front());
    if (failed(lowerBlock(*loop.getAfterBody())))
      return failure();
    assign(carried, loop.getYieldOp().getResults());
    emitc::YieldOp::create(builder);
    return success();
  };
  if (failed(repeat(lowerBody, goesOn,
                    [&](Value flag) { return builder.load(flag); })))
    return failure();
  load(results, loop.getResults());
  return success();
}

LogicalResult ControlLowering::lowerScalarOp(Operation *op) {
  SmallVector<Value> operands =
      getAll(llvm::to_vector_of<OpFoldResult>(op->getOperands()));
  Values results;
  if (isa<arith::SelectOp>(op))
    results = {builder.select(operands[0], operands[1], operands[2])};
  else if (involvesFloats(op))
    results = lowerFloatOp(builder, op, operands);
  else
    results = lowerIntegerOp(builder, op, operands, program.ranges);
  if (results.empty())
    return refuse(op);
  for (auto [source, result] : llvm::zip_equal(op->getResults(), results))
    define(source, result);
  return success();
}

LogicalResult ControlLowering::lowerOp(Operation *op) {
  if (isScalarOp(op))
    return lowerScalarOp(op);
  auto give = [&](Value result) {
    define(op->getResult(0), result);
    return success();
  };
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<AffineApplyOp, AffineMinOp, AffineMaxOp>([&](auto each) {
        return give(bind(each.getMap().getNumDims(), op->getOperands())
                        .lowerExtreme(each.getMap(), isa<AffineMinOp>(op)
                                                         ? "gridMin"
                                                         : "gridMax"));
      })
      .Case<AffineForOp, scf::ForOp>([&](auto loop) { return lowerFor(loop); })
      .Case([&](AffineIfOp guard) {
        IntegerSet set = guard.getIntegerSet();
        return lowerIf(
            op, bind(set.getNumDims(), op->getOperands()).lowerCondition(set));
      })
      .Case([&](scf::IfOp guard) {
        return lowerIf(op, get(guard.getCondition()));
      })
      .Case([&](scf::WhileOp loop) { return lowerWhile(loop); })
      .Case([&](cf::AssertOp assertion) {
        builder.require(get(assertion.getArg()), assertion.getMsg());
        return success();
      })
      .Case([&](LLVM::UndefOp undef) {
        return give(get(builder.getZeroAttr(undef.getType())));
      })
      .Case([&](PositionOp position) {
        return give(
            builder.apply("gridPosition", builder.getI64Type(),
                          {builder.getCurve(position.getCurve()),
                           get(position.getRow()), get(position.getCol())}));
      })
      .Default([&](auto) { return lowerOwn(op); });
}

LogicalResult ControlLowering::lowerBlock(Block &block) {
  for (Operation &op : block) {
    if (!slice.contains(&op))
      continue;
    builder.setLoc(dropNames(op.getLoc()));
    if (failed(lowerOp(&op)))
      return failure();
  }
  return success();
}

} // namespace mlir::grid::target
