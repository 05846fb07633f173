//===- StoreOps.cpp - Tiles to and from stores ----------------------------===//

#include "Syntax.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::grid;

using Operands = SmallVector<OpAsmParser::UnresolvedOperand>;

template <typename Op>
static constexpr bool kIsFetch = std::is_same_v<Op, FetchOp>;

/// The keywords that stand for unit attributes.
template <typename Properties>
static auto getFlags(Properties &properties) {
  return std::array{std::pair(StringRef("clipped"), &properties.clipped),
                    std::pair(StringRef("from_south"), &properties.from_south),
                    std::pair(StringRef("from_east"), &properties.from_east),
                    std::pair(StringRef("overlapped"), &properties.overlapped)};
}

template <typename Op>
static void buildTransfer(OpBuilder &builder, OperationState &state,
                          const TileTransfer &transfer) {
  auto &properties = state.getOrAddProperties<typename Op::Properties>();
  state.addOperands({transfer.array, transfer.tile});
  if (transfer.outer)
    state.addOperands(transfer.outer);
  properties.operandSegmentSizes = {1, 1, transfer.outer ? 1 : 0};
  unsigned segment = 3;
  auto add = [&](ArrayRef<OpFoldResult> list) {
    auto [numbers, values] = decomposeMixedValues(list);
    state.addOperands(values);
    properties.operandSegmentSizes[segment++] = static_cast<int>(values.size());
    return builder.getDenseI64ArrayAttr(numbers);
  };
  properties.static_first = add(transfer.first);
  properties.static_count = add(transfer.count);
  properties.static_origin = add(transfer.origin);
  properties.loops =
      builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(transfer.loops));
  properties.words = builder.getAffineMapArrayAttr(transfer.words);
  if (transfer.tiling)
    properties.tiling = builder.getAttr<TilingAttr>(*transfer.tiling);
  for (auto [flag, isSet] : llvm::zip_equal(
           getFlags(properties),
           std::array{transfer.isClipped, transfer.isMirrored[0],
                      transfer.isMirrored[1], transfer.isOverlapped}))
    *flag.second = isSet ? builder.getUnitAttr() : nullptr;
}

template <typename Op>
static TileTransfer readTransfer(Op op) {
  MLIRContext *context = op.getContext();
  return {
      op.getArray(),
      op.getTile(),
      op.getOuter(),
      getMixedValues(op.getStaticOrigin(), op.getOrigin(), context),
      llvm::to_vector_of<std::string>(
          op.getLoops().template getAsValueRange<StringAttr>()),
      getMixedValues(op.getStaticFirst(), op.getFirst(), context),
      getMixedValues(op.getStaticCount(), op.getCount(), context),
      llvm::to_vector(op.getWords().template getAsValueRange<AffineMapAttr>()),
      op.getTilingAttr() ? std::optional(op.getTilingAttr().getValue())
                         : std::nullopt,
      op.getClipped(),
      {op.getFromSouth(), op.getFromEast()},
      op.getOverlapped()};
}

namespace {
/// A list of numbers and values, while it is parsed.
struct MixedList {
  ParseResult parseEntry(OpAsmParser &parser) {
    OpAsmParser::UnresolvedOperand value;
    OptionalParseResult parsed = parser.parseOptionalOperand(value);
    if (!parsed.has_value())
      return parser.parseInteger(numbers.emplace_back());
    numbers.push_back(ShapedType::kDynamic);
    values.push_back(value);
    return *parsed;
  }

  SmallVector<int64_t> numbers;
  Operands values;
};
} // namespace

/// Parses `(t = %t, i = 0 size %n)`.
static ParseResult parseLoops(OpAsmParser &parser, Names &names,
                              MixedList &first, MixedList &count) {
  auto parseLoop = [&]() -> ParseResult {
    SMLoc location = parser.getCurrentLocation();
    StringRef name;
    if (parser.parseKeyword(&name) || parser.parseEqual() ||
        first.parseEntry(parser))
      return failure();
    if (llvm::is_contained(names, name))
      return parser.emitError(location, "the name '")
             << name << "' is already taken; choose another";
    names.emplace_back(name);
    if (failed(parser.parseOptionalKeyword("size"))) {
      count.numbers.push_back(TileTransfer::kStill);
      return success();
    }
    if (count.parseEntry(parser))
      return failure();
    if (count.numbers.back() == TileTransfer::kStill)
      return parser.emitError(location, "expected a size of at least 1");
    return success();
  };
  return parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, parseLoop);
}

/// Parses any number of `[i, j]`, one after another.
static ParseResult parseWords(OpAsmParser &parser, const Names &names,
                              ArrayAttr &words) {
  SmallVector<AffineMap> maps;
  while (succeeded(parser.parseOptionalLSquare())) {
    AffineMap &map =
        maps.emplace_back(AffineMap::get(names.size(), 0, parser.getContext()));
    if (failed(parser.parseOptionalRSquare()) &&
        (parseMap(parser, AsmParser::Delimiter::None, {names, {}}, map) ||
         parser.parseRSquare()))
      return failure();
  }
  words = parser.getBuilder().getAffineMapArrayAttr(maps);
  return success();
}

static ParseResult parseFactors(OpAsmParser &parser, const Names &names,
                                TilingAttr &tiling) {
  SMLoc location = parser.getCurrentLocation();
  Attribute shorthand;
  if (parseShorthand(parser, names, shorthand))
    return failure();
  tiling = dyn_cast<TilingAttr>(shorthand);
  if (!tiling)
    return parser.emitError(location, "expected factors, but found a dataflow");
  return success();
}

/// Parses the clauses that say what a tile holds if it is not read.
static ParseResult parseStartValues(OpAsmParser &parser,
                                    FetchOp::Properties &properties,
                                    Operands &untouched) {
  auto has = [&](StringRef keyword) {
    return succeeded(parser.parseOptionalKeyword(keyword));
  };
  auto parseValue = [&](TypedAttr &value) {
    return failure(parser.parseLParen() || parser.parseAttribute(value) ||
                   parser.parseRParen());
  };
  if (has("identity") && failed(parseValue(properties.identity)))
    return failure();
  return failure(
      has("initial") &&
      (failed(parseValue(properties.initial)) ||
       (has("while") && parser.parseOperand(untouched.emplace_back()))));
}

static void printStartValues(OpAsmPrinter &printer, FetchOp op) {
  if (Attribute identity = op.getIdentityAttr())
    printer << " identity(" << identity << ')';
  if (Attribute initial = op.getInitialAttr())
    printer << " initial(" << initial << ')';
  if (Value untouched = op.getUntouched())
    printer << " while " << untouched;
}

template <typename Op>
static ParseResult parseTileTransfer(OpAsmParser &parser,
                                     OperationState &result) {
  Builder &builder = parser.getBuilder();
  auto &properties = result.getOrAddProperties<typename Op::Properties>();
  auto has = [&](StringRef keyword) {
    return succeeded(parser.parseOptionalKeyword(keyword));
  };
  Names names;
  MixedList first;
  MixedList count;
  Operands buffers(2);
  Operands origin;
  properties.static_origin = builder.getDenseI64ArrayAttr({});
  auto parseOuter = [&](StringRef keyword) {
    return failure(
        has(keyword) &&
        (parser.parseOperand(buffers.emplace_back()) ||
         parseDynamicIndexList(parser, origin, properties.static_origin)));
  };
  if (parseLoops(parser, names, first, count) || parser.parseArrow() ||
      parser.parseOperand(buffers[0]) ||
      parseWords(parser, names, properties.words) ||
      (kIsFetch<Op> && failed(parseOuter("from"))) ||
      parser.parseKeyword(kIsFetch<Op> ? "to" : "from") ||
      parser.parseOperand(buffers[1]) ||
      (!kIsFetch<Op> && failed(parseOuter("to"))))
    return failure();

  if (has("by") && parseFactors(parser, names, properties.tiling))
    return failure();
  Operands follows;
  Operands untouched;
  if (kIsFetch<Op> && has("follows") &&
      parser.parseOperand(follows.emplace_back()))
    return failure();
  for (auto [keyword, flag] : getFlags(properties))
    if (has(keyword))
      *flag = builder.getUnitAttr();
  if constexpr (kIsFetch<Op>) {
    if (parseStartValues(parser, properties, untouched))
      return failure();
  } else if (has("reduce")) {
    FailureOr<Reduction> reduction = FieldParser<Reduction>::parse(parser);
    if (failed(reduction))
      return failure();
    properties.reduction = builder.getAttr<ReductionAttr>(*reduction);
  }

  SmallVector<Type> types;
  if (parser.parseOptionalAttrDict(result.attributes) ||
      parser.parseColonTypeList(types) ||
      parser.resolveOperands(buffers, types, parser.getNameLoc(),
                             result.operands))
    return failure();
  properties.operandSegmentSizes = {1, 1, static_cast<int>(buffers.size() - 2)};
  for (auto [index, list] :
       llvm::enumerate(std::array{&first.values, &count.values, &origin})) {
    properties.operandSegmentSizes[index + 3] = static_cast<int>(list->size());
    if (parser.resolveOperands(*list, builder.getIndexType(), result.operands))
      return failure();
  }
  if constexpr (kIsFetch<Op>) {
    properties.operandSegmentSizes[6] = static_cast<int>(follows.size());
    properties.operandSegmentSizes[7] = static_cast<int>(untouched.size());
  }
  follows.append(untouched);
  properties.loops =
      builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(names));
  properties.static_first = builder.getDenseI64ArrayAttr(first.numbers);
  properties.static_count = builder.getDenseI64ArrayAttr(count.numbers);
  return parser.resolveOperands(follows, builder.getI1Type(), result.operands);
}

template <typename Op>
static void printTileTransfer(OpAsmPrinter &printer, Op op) {
  TileTransfer transfer = op.getTransfer();
  auto printEntry = [&](StringRef lead, OpFoldResult entry) {
    printer << lead;
    if (auto value = dyn_cast<Value>(entry))
      printer << value;
    else
      printer.printAttributeWithoutType(cast<Attribute>(entry));
  };
  NameScope scope = NameScope::forLoops();
  Names names;
  printer << " (";
  for (auto [name, first, count] :
       llvm::zip_equal(transfer.loops, transfer.first, transfer.count)) {
    printer << (names.empty() ? "" : ", ");
    printer << names.emplace_back(scope.claim(name));
    printEntry(" = ", first);
    if (isa<Value>(count) || !isConstantIntValue(count, TileTransfer::kStill))
      printEntry(" size ", count);
  }
  printer << ") -> " << transfer.array;
  for (AffineMap word : transfer.words) {
    printer << '[';
    printMap(printer, word, {names, {}});
    printer << ']';
  }

  auto printOuter = [&](StringRef lead, StringRef trail) {
    if (!transfer.outer)
      return;
    printer << lead << transfer.outer;
    printDynamicIndexList(printer, op, op.getOrigin(), op.getStaticOrigin());
    printer << trail;
  };
  printContinuation(printer);
  if (kIsFetch<Op>)
    printOuter("from ", " ");
  printer << (kIsFetch<Op> ? "to " : "from ") << transfer.tile;
  if (!kIsFetch<Op>)
    printOuter(" to ", "");
  if (transfer.tiling) {
    printer << " by ";
    printShorthand(printer, names, op.getTilingAttr());
  }
  if constexpr (kIsFetch<Op>)
    if (Value follows = op.getFollows())
      printer << " follows " << follows;
  for (auto [keyword, flag] : getFlags(op.getProperties()))
    if (*flag)
      printer << ' ' << keyword;
  if constexpr (kIsFetch<Op>) {
    printStartValues(printer, op);
  } else if (std::optional<Reduction> reduction = op.getReduction()) {
    printer << " reduce " << stringifyReduction(*reduction);
  }
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
  printContinuation(printer);
  printer << ": "
          << op->getOperands().take_front(transfer.outer ? 3 : 2).getTypes();
}

static LogicalResult verifyBuffers(Operation *op, MachineOp machine,
                                   const TileTransfer &transfer) {
  auto array = cast<MemRefType>(transfer.array.getType());
  // Counted from the outermost store, with the processors last.
  size_t outside = getStore(transfer.array);
  for (Value buffer : {transfer.outer, transfer.tile}) {
    if (!buffer)
      continue;
    auto type = cast<BufferType>(buffer.getType());
    if (!buffer.getDefiningOp<AllocOp>() || type.getRank() != array.getRank() ||
        type.getElementType() != array.getElementType())
      return op->emitOpError("expects buffers from 'grid.alloc' with the rank "
                             "and the words of ")
             << array << ", but has " << type;
    size_t memory = type.getStore()
                        ? machine.findStore(type.getStore()).value_or(0)
                        : machine.getStoresAttr().size();
    if (memory <= outside)
      return op->emitOpError("expects each buffer in a memory further in than "
                             "the one that its words come from, but has ")
             << type;
    outside = memory;
  }
  return success();
}

static LogicalResult verifyFactors(Operation *op, MachineOp machine,
                                   const TileTransfer &transfer) {
  StringAttr name = cast<BufferType>(transfer.tile.getType()).getStore();
  bool isShared =
      name &&
      !llvm::any_of(machine.getDescription().stores, [&](const Store &store) {
        return store.name == name && store.isReplicated();
      });
  if (!transfer.tiling)
    return isShared ? success()
                    : op->emitOpError("expects factors that deal its loops out "
                                      "to the processors; add by \"d0:4@row | "
                                      "d0:8\"");
  const Tiling &tiling = *transfer.tiling;
  if (llvm::Error error =
          tiling.checkFactors(SmallVector<int64_t>(transfer.loops.size(), 1),
                              machine.getGeometry(), transfer.loops))
    return op->emitOpError(llvm::toString(std::move(error)));
  if (isShared &&
      tiling.getProduct(std::mem_fn(&Tiling::Factor::isSpatial)) > 1)
    return op->emitOpError("has its tile in a store; leave out the factors at "
                           "@row and @col");
  if (tiling.numLevels > 1 ||
      std::ranges::count(tiling.factors, Tiling::Place::Time,
                         &Tiling::Factor::place) > 1)
    return op->emitOpError("expects at most one factor in time; keep that of "
                           "the innermost loop");
  for (unsigned loop : llvm::seq(transfer.loops.size()))
    if (tiling.getProduct([&](const Tiling::Factor &factor) {
          return factor.loop == loop;
        }) > kMaxArrayWords)
      return op->emitOpError("expects the factors of a loop to multiply to at "
                             "most ")
             << kMaxArrayWords;
  return success();
}

template <typename Op>
static LogicalResult verifyTileTransfer(Op op) {
  if (!op->template getParentOfType<NestOp>() ||
      op->template getParentOfType<ParallelOp>())
    return op.emitOpError("must stand in a 'grid.nest', outside "
                          "'grid.parallel'");
  MachineOp machine = getMachine(op);
  if (!machine || !machine.hasStores())
    return op.emitOpError("needs a machine with stores; name one with "
                          "'grid.machine' on the function");
  size_t depth = op.getLoops().size();
  size_t rank = op.getArray().getType().getRank();
  if (failed(verifyMixedList(op, "first values", depth, op.getStaticFirst(),
                             op.getFirst())) ||
      failed(verifyMixedList(op, "sizes", depth, op.getStaticCount(),
                             op.getCount())) ||
      failed(verifyMixedList(op, "coordinates of the outer tile",
                             op.getOuter() ? rank : 0, op.getStaticOrigin(),
                             op.getOrigin())))
    return failure();
  TileTransfer transfer = op.getTransfer();
  for (AffineMap word : transfer.words)
    if (word.getNumInputs() != depth || word.getNumSymbols() != 0 ||
        word.getNumResults() != rank ||
        !llvm::all_of(word.getResults(), isQuasiAffine))
      return op.emitOpError("expects ")
             << rank << " subscripts that are affine in its loops";
  return success(succeeded(verifyBuffers(op, machine, transfer)) &&
                 succeeded(verifyFactors(op, machine, transfer)));
}

void FetchOp::build(OpBuilder &builder, OperationState &state,
                    const TileTransfer &transfer) {
  buildTransfer<FetchOp>(builder, state, transfer);
}

TileTransfer FetchOp::getTransfer() { return readTransfer(*this); }

ParseResult FetchOp::parse(OpAsmParser &parser, OperationState &result) {
  return parseTileTransfer<FetchOp>(parser, result);
}

void FetchOp::print(OpAsmPrinter &printer) {
  printTileTransfer(printer, *this);
}

LogicalResult FetchOp::verify() {
  Type word = getArray().getType().getElementType();
  for (auto [name, value] : {std::pair("an identity", getIdentityAttr()),
                             std::pair("an initial value", getInitialAttr())})
    if (value &&
        (!isa<IntegerAttr, FloatAttr>(value) || value.getType() != word))
      return emitOpError("expects ") << name << " of type " << word;
  if (getUntouched() && !getInitialAttr())
    return emitOpError("has a flag for an initial value, but no such value");
  return verifyTileTransfer(*this);
}

void WriteBackOp::build(OpBuilder &builder, OperationState &state,
                        const TileTransfer &transfer) {
  buildTransfer<WriteBackOp>(builder, state, transfer);
}

TileTransfer WriteBackOp::getTransfer() { return readTransfer(*this); }

ParseResult WriteBackOp::parse(OpAsmParser &parser, OperationState &result) {
  return parseTileTransfer<WriteBackOp>(parser, result);
}

void WriteBackOp::print(OpAsmPrinter &printer) {
  printTileTransfer(printer, *this);
}

LogicalResult WriteBackOp::verify() {
  Type word = getArray().getType().getElementType();
  if (std::optional<Reduction> reduction = getReduction();
      reduction &&
      stringifyReduction(*reduction).ends_with("f") != isa<FloatType>(word))
    return emitOpError("cannot reduce words of ")
           << word << " by " << stringifyReduction(*reduction)
           << "; name an op for that type";
  return verifyTileTransfer(*this);
}
