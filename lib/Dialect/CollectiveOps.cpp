//===- CollectiveOps.cpp - Halos and collectives --------------------------===//

#include "Syntax.h"
#include "gridloom/Dialect/Program.h"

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
                            "halos, broadcasts and redistributions");
  return success();
}

/// Parses `at (t0 = %a, t1 = %b)`, if present.
static ParseResult
parseTimes(OpAsmParser &parser, Names &symbols,
           SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands) {
  if (failed(parser.parseOptionalKeyword("at")))
    return success();
  return parser.parseCommaSeparatedList(Delimiter::Paren, [&] {
    return failure(parser.parseKeywordOrString(&symbols.emplace_back()) ||
                   parser.parseEqual() ||
                   parser.parseOperand(operands.emplace_back()));
  });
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
  if (parseTimes(parser, names.symbols, times) ||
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
  AffineNames names{getProcessorNames(count),
                    getNumberedNames("t", op.getTimes().size())};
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
  if (!op.getTimes().empty()) {
    printer << " at (";
    llvm::interleaveComma(
        llvm::zip(names.symbols, op.getTimes()), printer, [&](auto pair) {
          printer << std::get<0>(pair) << " = " << std::get<1>(pair);
        });
    printer << ')';
  }
  printContinuation(printer);
  printer << "where ";
  printSets(printer, names, op.getWords(), [&] { printContinuation(printer); });
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
  printer << " : " << op.getArray().getType();
}

static LogicalResult verifyTransfer(TransferOpInterface op, unsigned ends) {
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

ParseResult BroadcastOp::parse(OpAsmParser &parser, OperationState &result) {
  return parseTransfer(parser, result, /*hasOffset=*/false);
}

void BroadcastOp::print(OpAsmPrinter &printer) {
  printTransfer(printer, *this);
}

LogicalResult BroadcastOp::verify() { return verifyTransfer(*this, 2); }

ParseResult RedistributeOp::parse(OpAsmParser &parser, OperationState &result) {
  return parseTransfer(parser, result, /*hasOffset=*/false);
}

void RedistributeOp::print(OpAsmPrinter &printer) {
  printTransfer(printer, *this);
}

LogicalResult RedistributeOp::verify() { return verifyTransfer(*this, 2); }

/// Checks a reduction or scan. Only a reduction accepts a matrix.
static LogicalResult verifyTree(Operation *op, bool acceptsMatrix) {
  Value array = op->getOperand(0);
  Type word = cast<MemRefType>(array.getType()).getElementType();
  Block &body = op->getRegion(0).front();
  auto yield = dyn_cast_or_null<YieldOp>(body.empty() ? nullptr : &body.back());
  if (!llvm::equal(body.getArgumentTypes(), ArrayRef<Type>{word, word}) ||
      !yield || yield.getValue().getType() != word)
    return op->emitOpError("expects a combiner that takes two values of type ")
           << word << " and yields one";
  for (Operation &inner : body.without_terminator())
    if (!isMemoryEffectFree(&inner))
      return inner.emitOpError("has side effects, which a combiner may not");

  LayoutAttr layout = getLayout(array);
  if (!layout || !layout.getMap().isIdentity() ||
      layout.getCurve() == Curve::Snake ||
      (layout.getCurve() == Curve::None && !acceptsMatrix))
    return op->emitOpError("expects an array with the layout (i) -> zorder(i)")
           << (acceptsMatrix ? " or (i, j) -> (i, j)" : "");
  return success();
}

LogicalResult ReduceOp::verifyRegions() {
  return verifyTree(*this, /*acceptsMatrix=*/true);
}

LogicalResult ScanOp::verifyRegions() {
  return verifyTree(*this, /*acceptsMatrix=*/false);
}
