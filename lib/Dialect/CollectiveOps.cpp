//===- CollectiveOps.cpp - Halos and collectives --------------------------===//

#include "Syntax.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/IR/DialectImplementation.h"

using namespace mlir;
using namespace mlir::grid;

using Delimiter = AsmParser::Delimiter;

void ExchangeOp::build(OpBuilder &builder, OperationState &state, Curve curve) {
  state.getOrAddProperties<Properties>().curve =
      builder.getAttr<CurveAttr>(curve);
  state.addRegion()->emplaceBlock();
}

LogicalResult ExchangeOp::verify() {
  if (!(*this)->getParentOfType<NestOp>() ||
      (*this)->getParentOfType<ParallelOp>())
    return emitOpError("must stand in a 'grid.nest', outside 'grid.parallel'");
  if (!getMachine(*this))
    return emitOpError("needs a machine; name one with 'grid.machine' on the "
                       "function");
  for (Operation &op : *getBody())
    if (!isa<TransferOpInterface>(op))
      return op.emitOpError("cannot stand in an exchange, which holds only "
                            "halos and other transfers");
  return success();
}

/// Parses `at (t0 = %a, %hop)`, if present. A value alone lends its own name.
static ParseResult
parseTimes(OpAsmParser &parser, Names &symbols,
           SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands) {
  if (failed(parser.parseOptionalKeyword("at")))
    return success();
  return parser.parseCommaSeparatedList(Delimiter::Paren, [&]() -> ParseResult {
    std::string &symbol = symbols.emplace_back();
    bool isAlone = failed(parser.parseOptionalKeywordOrString(&symbol));
    if ((!isAlone && parser.parseEqual()) ||
        parser.parseOperand(operands.emplace_back()))
      return failure();
    if (isAlone)
      symbol = operands.back().name.drop_front();
    return success();
  });
}

/// Prints what `parseTimes` reads, and adds the symbols to `names`.
static void printTimes(OpAsmPrinter &printer, ValueRange times,
                       AffineNames &names) {
  if (times.empty())
    return;
  NameScope scope = NameScope::forLoops();
  for (StringRef name : names.dims)
    scope.reserve(name);
  printer << " at (";
  llvm::interleaveComma(times, printer, [&](Value time) {
    std::string spelling = getSpelling(printer, time);
    names.symbols.push_back(scope.claim(
        isNumbered(spelling) || llvm::is_contained(names.dims, spelling)
            ? "t" + std::to_string(names.symbols.size())
            : spelling));
    if (names.symbols.back() != spelling)
      printer << names.symbols.back() << " = ";
    printer << time;
  });
  printer << ')';
}

/// Parses `via tree`, if present.
static ParseResult parseRoute(OpAsmParser &parser, OperationState &result) {
  if (failed(parser.parseOptionalKeyword("via")))
    return success();
  FailureOr<Route> route = FieldParser<Route>::parse(parser);
  if (succeeded(route))
    result.addAttribute("route", RouteAttr::get(parser.getContext(), *route));
  return success(succeeded(route));
}

static ParseResult parseTransfer(OpAsmParser &parser, OperationState &result,
                                 bool hasOffset) {
  Builder &builder = parser.getBuilder();
  OpAsmParser::UnresolvedOperand array;
  AffineNames names;
  if (parser.parseOperand(array) ||
      parseNames(parser, Delimiter::Square, names.dims))
    return failure();
  size_t rank = names.dims.size();
  if (parser.parseKeyword("from") ||
      parseNames(parser, Delimiter::Paren, names.dims))
    return failure();
  if (hasOffset) {
    SmallVector<int64_t> offset;
    if (parser.parseKeyword("by") ||
        parser.parseCommaSeparatedList(Delimiter::Paren, [&] {
          return parser.parseInteger(offset.emplace_back());
        }))
      return failure();
    result.addAttribute("offset", builder.getDenseI64ArrayAttr(offset));
  } else if (parser.parseKeyword("to") ||
             parseNames(parser, Delimiter::Paren, names.dims)) {
    return failure();
  }
  // The subscripts are written first, but are the sets' last dimensions.
  std::rotate(names.dims.begin(), names.dims.begin() + rank, names.dims.end());

  SmallVector<OpAsmParser::UnresolvedOperand> times;
  ArrayAttr words;
  Type type;
  if (parseTimes(parser, names.symbols, times) || parseRoute(parser, result) ||
      parser.parseKeyword("where") || parseSets(parser, names, words) ||
      parser.parseOptionalAttrDict(result.attributes) ||
      parser.parseColonType(type))
    return failure();
  result.addAttribute("words", words);
  return failure(
      parser.resolveOperand(array, type, result.operands) ||
      parser.resolveOperands(times, builder.getIndexType(), result.operands));
}

static unsigned getNumCoordinates(Operation *transfer) {
  return getNumCoordinates(
      cast<ExchangeOp>(transfer->getParentOp()).getCurve());
}

static void printTransfer(OpAsmPrinter &printer, TransferOpInterface op) {
  unsigned count = getNumCoordinates(op);
  Names subscripts = getSubscriptNames(op.getArray().getType().getRank());
  AffineNames names{getProcessorNames(count)};
  printer << ' ' << op.getArray() << '[' << llvm::join(subscripts, ", ")
          << "] from (" << llvm::join(names.dims, ", ") << ')';
  if (auto halo = dyn_cast<HaloOp>(*op)) {
    printer << " by (";
    llvm::interleaveComma(halo.getOffset(), printer);
    printer << ')';
  } else {
    Names destination = getProcessorNames(count, "to_");
    printer << " to (" << llvm::join(destination, ", ") << ')';
    names.dims.append(destination);
  }
  names.dims.append(subscripts);
  printTimes(printer, op.getTimes(), names);
  if (std::optional<Route> route = op.getRoute())
    printer << " via " << *route;
  printContinuation(printer);
  printer << "where ";
  printSets(printer, names, op.getWords(), [&] { printContinuation(printer); });
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
  printer << " : " << op.getArray().getType();
}

static LogicalResult verifyTransfer(TransferOpInterface op, unsigned ends) {
  if (op.getRoute() == Route::Homes)
    return op.emitOpError("already says where its words go; write 'via homes' "
                          "on a nest, before --grid-distribute");
  MachineOp machine = getMachine(op);
  if (machine && machine.isSystolic() &&
      op.getRoute().value_or(Route::Pipeline) != Route::Pipeline)
    return op.emitOpError("asks for a route that a systolic machine has no "
                          "links for; use 'via pipeline', or leave it out");
  return verifySets(op, op.getWords(),
                    size_t{ends} * getNumCoordinates(op) +
                        op.getArray().getType().getRank(),
                    op.getTimes().size());
}

ParseResult HaloOp::parse(OpAsmParser &parser, OperationState &result) {
  return parseTransfer(parser, result, /*hasOffset=*/true);
}

void HaloOp::print(OpAsmPrinter &printer) { printTransfer(printer, *this); }

LogicalResult HaloOp::verify() {
  if (getOffset().size() != ::getNumCoordinates(*this))
    return emitOpError("expects an offset with ")
           << ::getNumCoordinates(*this) << " numbers, but has "
           << getOffset().size();
  return verifyTransfer(*this, 1);
}

#define GRID_DEFINE_TRANSFER(Op)                                               \
  ParseResult Op::parse(OpAsmParser &parser, OperationState &result) {         \
    return parseTransfer(parser, result, /*hasOffset=*/false);                 \
  }                                                                            \
  void Op::print(OpAsmPrinter &printer) { printTransfer(printer, *this); }     \
  LogicalResult Op::verify() { return verifyTransfer(*this, 2); }

GRID_DEFINE_TRANSFER(BroadcastOp)
GRID_DEFINE_TRANSFER(AllGatherOp)
GRID_DEFINE_TRANSFER(ScatterOp)
GRID_DEFINE_TRANSFER(GatherOp)
GRID_DEFINE_TRANSFER(TransposeOp)
GRID_DEFINE_TRANSFER(RedistributeOp)
