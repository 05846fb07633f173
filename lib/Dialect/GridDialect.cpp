//===- GridDialect.cpp - The dialect and its discardable attributes -------===//

#include "Syntax.h"
#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/Distribution.h"
#include "gridloom/Dialect/Interchange.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::grid;

static ParseResult parseCurve(OpAsmParser &parser, CurveAttr &curve) {
  curve = CurveAttr::get(parser.getContext(), parseOptionalCurve(parser));
  return success();
}

static void printCurve(OpAsmPrinter &printer, Operation *, CurveAttr curve) {
  if (curve && curve.getValue() != Curve::None)
    printer << ' ' << stringifyCurve(curve.getValue());
}

template <typename EnumAttr>
static ParseResult parseKeyword(OpAsmParser &parser, EnumAttr &attribute) {
  auto value = FieldParser<decltype(attribute.getValue())>::parse(parser);
  if (succeeded(value))
    attribute = EnumAttr::get(parser.getContext(), *value);
  return success(succeeded(value));
}

template <typename EnumAttr>
static void printKeyword(OpAsmPrinter &printer, Operation *,
                         EnumAttr attribute) {
  printer << attribute.getValue();
}

#include "gridloom/Dialect/GridDialect.cpp.inc"
#include "gridloom/Dialect/GridEnums.cpp.inc"
#include "gridloom/Dialect/GridInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "gridloom/Dialect/GridOps.cpp.inc"

void GridDialect::initialize() {
  registerAttributes();
  registerTypes();
  addOperations<
#define GET_OP_LIST
#include "gridloom/Dialect/GridOps.cpp.inc"
      >();
}

static LogicalResult verifyLayout(Operation *op, Type type, Attribute value) {
  auto layout = dyn_cast<LayoutAttr>(value);
  auto array = dyn_cast<ShapedType>(type);
  if (!layout || !array || !array.hasRank())
    return op->emitError("expected 'grid.layout' to be a #grid.layout on an "
                         "array");
  if (layout.getMap().getNumDims() != array.getRank())
    return op->emitError("expected a layout with ")
           << array.getRank() << " subscripts for " << type << ", but it has "
           << layout.getMap().getNumDims();
  return success();
}

/// In a message program, arrays exist only as their homes.
static LogicalResult verifyMessageProgram(func::FuncOp function) {
  for (Block &block : function)
    for (BlockArgument argument : block.getArguments())
      if (isa<BufferType>(argument.getType()))
        return emitError(argument.getLoc(), "expected a buffer to come from "
                                            "'grid.home' or 'grid.alloc'");
  for (Value array : getArrays(function)) {
    if (!llvm::hasSingleElement(
            llvm::make_filter_range(array.getUsers(), llvm::IsaPred<HomeOp>)))
      return emitError(array.getLoc(), "expected exactly one 'grid.home' for ")
             << getName(array);
  }
  WalkResult result = function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<RoundOp>(op))
      return WalkResult::skip();
    bool allowed = op == function ||
                   isa<HomeOp, AllocOp, FreeOp, LayerOp, RepeatOp, PositionOp,
                       memref::GetGlobalOp>(op) ||
                   (!isa_and_present<GridDialect>(op->getDialect()) &&
                    llvm::none_of(op->getOperandTypes(),
                                  llvm::IsaPred<ShapedType, BufferType>) &&
                    llvm::none_of(op->getResultTypes(),
                                  llvm::IsaPred<ShapedType, BufferType>) &&
                    !isa<CallOpInterface>(op));
    if (allowed)
      return WalkResult::advance();
    op->emitOpError("cannot stand outside a round of a message program, where "
                    "only scalars are computed; move it into a 'grid.round'");
    return WalkResult::interrupt();
  });
  return failure(result.wasInterrupted());
}

/// MLIR verifies an attribute before the op that holds it, and so before the
/// ops that `getArrays` and `getName` take for granted.
static LogicalResult verifyOutline(func::FuncOp function) {
  if (failed(function->getName().verifyInvariants(function)))
    return failure();
  for (Operation &op : function.getOps())
    if (isa<memref::AllocOp, memref::GetGlobalOp>(op) &&
        failed(op.getName().verifyInvariants(&op)))
      return failure();
  return success();
}

static LogicalResult verifyMachineReference(Operation *op, Attribute value) {
  auto function = dyn_cast<func::FuncOp>(op);
  if (function && failed(verifyOutline(function)))
    return failure();
  if (!function || function.isExternal() || !isa<FlatSymbolRefAttr>(value) ||
      !getMachine(op))
    return op->emitError("expected 'grid.machine' on a function with a body, "
                         "naming a 'grid.machine' op of the same module");
  // A wrong stage explains the faults that would follow from it.
  Stage stage = getStage(function);
  if (stage == Stage::Messages)
    return success(succeeded(verifyStage(function, stage)) &&
                   succeeded(verifyMessageProgram(function)));
  return success();
}

static bool isCount(Attribute value) {
  auto number = dyn_cast<IntegerAttr>(value);
  return number && number.getType().isSignlessInteger(64) &&
         number.getInt() >= 0;
}

static bool suits(StmtOp statement, NamedAttribute attribute) {
  StringRef name = attribute.getName();
  Attribute value = attribute.getValue();
  if (name == GridDialect::kInitialAttr)
    return isa<IntegerAttr, FloatAttr>(value);
  if (name == GridDialect::kTileLoopsAttr)
    return isCount(value) &&
           cast<IntegerAttr>(value).getInt() <= statement.getNumOperands();
  if (name == GridDialect::kGroupAttr)
    return isa<StringAttr>(value);
  return (name == GridDialect::kDirectAttr ||
          name == GridDialect::kUnfusedAttr) &&
         isa<UnitAttr>(value);
}

static LogicalResult reportUnknown(Operation *op, NamedAttribute attribute) {
  return op->emitError("the grid dialect has no attribute ")
         << attribute.getName() << " of this type that may stand here";
}

LogicalResult GridDialect::verifyOperationAttribute(Operation *op,
                                                    NamedAttribute attribute) {
  StringRef name = attribute.getName();
  Attribute value = attribute.getValue();
  if (name == kMachineAttr)
    return verifyMachineReference(op, value);
  if (name == kLayoutAttr && op->getNumResults() == 1)
    return verifyLayout(op, op->getResult(0).getType(), value);
  if (name == kResidenceAttr && isa<ResidenceAttr>(value) &&
      isa<memref::AllocOp, memref::GetGlobalOp>(op))
    return success();
  if (auto alloc = dyn_cast<AllocOp>(op);
      alloc && ((name == kMemoryAttr && isa<StringAttr>(value)) ||
                (name == kStagingAttr && isa<UnitAttr>(value))))
    return success();
  if (auto statement = dyn_cast<StmtOp>(op);
      statement && suits(statement, attribute))
    return success();
  bool onFunction = isa<func::FuncOp>(op);
  if (name == kStageAttr && onFunction && isa<StageAttr>(value))
    return verifyStage(cast<func::FuncOp>(op),
                       cast<StageAttr>(value).getValue());
  if (name == kObjectiveAttr && onFunction) {
    if (auto text = dyn_cast<StringAttr>(value);
        text && symbolizeObjective(text))
      return success();
    return op->emitError("expected 'grid.objective' to be \"energy-steps\", "
                         "\"energy\", \"depth\", \"wire-depth\" or \"steps\"");
  }
  if ((name == kWordsAttr && onFunction && isCount(value)) ||
      (name == kCostAttr && onFunction && isa<DictionaryAttr>(value)) ||
      (name == kStrassenAttr && onFunction && isa<UnitAttr>(value)) ||
      (name == kAxisAttr && isa<affine::AffineForOp>(op) &&
       isa<AxisAttr>(value)))
    return success();
  return reportUnknown(op, attribute);
}

LogicalResult GridDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                    unsigned index,
                                                    NamedAttribute attribute) {
  auto function = dyn_cast<func::FuncOp>(op);
  if (!function)
    return reportUnknown(op, attribute);
  Type type = function.getArgumentTypes()[index];
  StringRef name = attribute.getName();
  Attribute value = attribute.getValue();
  if (name == kLayoutAttr)
    return verifyLayout(op, type, value);
  if ((name == kResidenceAttr && isa<MemRefType>(type) &&
       isa<ResidenceAttr>(value)) ||
      (name == kResultAttr && isa<MemRefType>(type) && isCount(value)) ||
      (name == kFlatAttr && isa<MemRefType>(type) &&
       cast<MemRefType>(type).hasStaticShape() && isa<UnitAttr>(value)) ||
      (name == kUnsignedAttr && isa<UnitAttr>(value)) ||
      (name == kValueAttr && type.isIntOrIndex() && isa<IntegerAttr>(value)) ||
      Distribution::isValid(attribute, type))
    return success();
  return reportUnknown(op, attribute);
}
