//===- ProcessorsOps.cpp - Regions that run on a box of processors --------===//

#include "Syntax.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::grid;

static constexpr auto kParen = AsmParser::Delimiter::Paren;

template <typename Op>
static void buildProcessors(OpBuilder &builder, OperationState &state,
                            Curve curve, const ProcessorBox &box) {
  auto &properties = state.getOrAddProperties<typename Op::Properties>();
  properties.curve = builder.getAttr<CurveAttr>(curve);
  unsigned segment = 0;
  auto add = [&](ArrayRef<OpFoldResult> list) {
    auto [numbers, values] = decomposeMixedValues(list);
    state.addOperands(values);
    properties.operandSegmentSizes[segment++] = static_cast<int>(values.size());
    return builder.getDenseI64ArrayAttr(numbers);
  };
  properties.static_lower = add(box.lower);
  properties.static_upper = add(box.upper);
  properties.static_step = add(box.step);
  Block &body = state.addRegion()->emplaceBlock();
  for (unsigned k = 0; k < getNumCoordinates(curve); ++k)
    body.addArgument(builder.getIndexType(), dropNames(state.location));
}

template <typename Op>
static ProcessorBox getProcessorBox(Op op) {
  MLIRContext *context = op.getContext();
  return {getMixedValues(op.getStaticLower(), op.getLower(), context),
          getMixedValues(op.getStaticUpper(), op.getUpper(), context),
          getMixedValues(op.getStaticStep(), op.getStep(), context)};
}

template <typename Op>
static ParseResult parseProcessors(OpAsmParser &parser,
                                   OperationState &result) {
  Builder &builder = parser.getBuilder();
  auto &properties = result.getOrAddProperties<typename Op::Properties>();
  properties.curve = builder.getAttr<CurveAttr>(parseOptionalCurve(parser));
  SmallVector<OpAsmParser::Argument> arguments;
  if (parser.parseArgumentList(arguments, kParen))
    return failure();
  for (OpAsmParser::Argument &argument : arguments)
    argument.type = builder.getIndexType();

  properties.static_lower = properties.static_upper = properties.static_step =
      builder.getDenseI64ArrayAttr({});
  auto parseList = [&](unsigned segment, DenseI64ArrayAttr &numbers) {
    SmallVector<OpAsmParser::UnresolvedOperand> values;
    if (parseDynamicIndexList(parser, values, numbers, nullptr, kParen))
      return ParseResult(failure());
    properties.operandSegmentSizes[segment] = static_cast<int>(values.size());
    return parser.resolveOperands(values, builder.getIndexType(),
                                  result.operands);
  };
  if (succeeded(parser.parseOptionalEqual())) {
    properties.static_step =
        builder.getDenseI64ArrayAttr(SmallVector<int64_t>(arguments.size(), 1));
    if (parseList(0, properties.static_lower) || parser.parseKeyword("to") ||
        parseList(1, properties.static_upper) ||
        (succeeded(parser.parseOptionalKeyword("step")) &&
         parseList(2, properties.static_step)))
      return failure();
  }
  if (succeeded(parser.parseOptionalKeyword("label")) &&
      parser.parseAttribute(properties.label, builder.getNoneType()))
    return failure();
  return failure(parser.parseRegion(*result.addRegion(), arguments) ||
                 parser.parseOptionalAttrDict(result.attributes));
}

template <typename Op>
static void printProcessors(OpAsmPrinter &printer, Op op) {
  auto printList = [&](StringRef lead, OperandRange values,
                       ArrayRef<int64_t> numbers) {
    printer << lead;
    printDynamicIndexList(printer, op, values, numbers, TypeRange(), kParen);
  };
  printer << ' ';
  printOptionalCurve(printer, op.getCurve());
  printer << '(' << op.getBody()->getArguments() << ')';
  if (!op.getStaticLower().empty()) {
    printList(" = ", op.getLower(), op.getStaticLower());
    printList(" to ", op.getUpper(), op.getStaticUpper());
  }
  if (llvm::any_of(op.getStaticStep(), [](int64_t step) { return step != 1; }))
    printList(" step ", op.getStep(), op.getStaticStep());
  if (op.getLabelAttr())
    printer << " label " << op.getLabelAttr();
  printer << ' ';
  printer.printRegion(op.getRegion(), /*printEntryBlockArgs=*/false);
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
}

template <typename Op>
static LogicalResult verifyProcessors(Op op) {
  if (!getMachine(op))
    return op.emitOpError("needs a machine; name one with 'grid.machine' on "
                          "the function");
  if (op->template getParentOfType<ProcessorsOpInterface>())
    return op.emitOpError("cannot stand in the code of a processor");
  unsigned count = getNumCoordinates(op.getCurve());
  Block *body = op.getBody();
  if (body->getNumArguments() != count ||
      !llvm::all_of(body->getArgumentTypes(), llvm::IsaPred<IndexType>))
    return op.emitOpError("expects the processor as (%row, %col), snake(%pos), "
                          "zorder(%pos) or rowmajor(%pos)");
  if (op.getStaticLower().empty())
    count = 0;
  if (failed(verifyMixedList(op, "lower bounds", count, op.getStaticLower(),
                             op.getLower())) ||
      failed(verifyMixedList(op, "upper bounds", count, op.getStaticUpper(),
                             op.getUpper())) ||
      failed(verifyMixedList(op, "steps", count, op.getStaticStep(),
                             op.getStep())))
    return failure();
  for (int64_t step : op.getStaticStep())
    if (ShapedType::isStatic(step) && step < 1)
      return op.emitOpError("expects positive steps, but has ") << step;
  return success();
}

static void nameProcessor(Region &region, OpAsmSetValueNameFn setName) {
  for (auto [argument, name] : llvm::zip(
           region.getArguments(), getProcessorNames(region.getNumArguments())))
    setName(argument, name);
}

void ParallelOp::build(OpBuilder &builder, OperationState &state, Curve curve,
                       const ProcessorBox &box) {
  buildProcessors<ParallelOp>(builder, state, curve, box);
}

ProcessorBox ParallelOp::getBox() { return getProcessorBox(*this); }

ParseResult ParallelOp::parse(OpAsmParser &parser, OperationState &result) {
  return parseProcessors<ParallelOp>(parser, result);
}

void ParallelOp::print(OpAsmPrinter &printer) {
  printProcessors(printer, *this);
}

void ParallelOp::getAsmBlockArgumentNames(Region &region,
                                          OpAsmSetValueNameFn setName) {
  nameProcessor(region, setName);
}

LogicalResult ParallelOp::verifyRegions() {
  if (!(*this)->getParentOfType<NestOp>())
    return emitOpError("must stand in a 'grid.nest'");
  return verifyProcessors(*this);
}

void RoundOp::build(OpBuilder &builder, OperationState &state, Curve curve,
                    const ProcessorBox &box) {
  buildProcessors<RoundOp>(builder, state, curve, box);
}

ProcessorBox RoundOp::getBox() { return getProcessorBox(*this); }

ParseResult RoundOp::parse(OpAsmParser &parser, OperationState &result) {
  return parseProcessors<RoundOp>(parser, result);
}

void RoundOp::print(OpAsmPrinter &printer) { printProcessors(printer, *this); }

void RoundOp::getAsmBlockArgumentNames(Region &region,
                                       OpAsmSetValueNameFn setName) {
  nameProcessor(region, setName);
}

/// Checks that `op` is something that a processor can do by itself.
static LogicalResult verifyProcessorCode(Operation *op) {
  if (isa<LocalOp, SendOp, PositionOp>(op))
    return success();
  if (isa<affine::AffineLoadOp, affine::AffineStoreOp, memref::LoadOp,
          memref::StoreOp>(op)) {
    for (Value operand : op->getOperands())
      if (isa<MemRefType>(operand.getType()) &&
          !operand.getDefiningOp<LocalOp>())
        return op->emitOpError("reaches outside the processor's memory; a "
                               "round may use only results of 'grid.local'");
    return success();
  }
  StringRef name = op->getName().getStringRef();
  StringRef dialect = op->getName().getDialectNamespace();
  bool known =
      dialect == "arith" || dialect == "math" || name == "cf.assert" ||
      name == "llvm.mlir.undef" ||
      isa<affine::AffineForOp, affine::AffineIfOp, affine::AffineYieldOp,
          affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp,
          scf::ForOp, scf::IfOp, scf::WhileOp, scf::ConditionOp, scf::YieldOp>(
          op);
  auto isScalar = llvm::IsaPred<IntegerType, IndexType, FloatType>;
  if (known && llvm::all_of(op->getOperandTypes(), isScalar) &&
      llvm::all_of(op->getResultTypes(), isScalar))
    return success();
  return op->emitOpError("cannot stand in a round, which holds loops, "
                         "conditions, scalar arithmetic, loads, stores and "
                         "sends");
}

LogicalResult RoundOp::verifyRegions() {
  if (failed(verifyProcessors(*this)))
    return failure();
  return failure(getBody()
                     ->walk([](Operation *op) -> WalkResult {
                       return verifyProcessorCode(op);
                     })
                     .wasInterrupted());
}
