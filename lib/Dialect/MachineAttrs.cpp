//===- MachineAttrs.cpp - The parts of a machine --------------------------===//

#include "gridloom/Dialect/GridOps.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::grid;

/// Parses `key = value, ...>`, in any order. `parseValue` gets the position of
/// the key in `keys`. With a `name`, a string comes first.
static ParseResult parseFields(AsmParser &parser, std::string *name,
                               ArrayRef<StringLiteral> keys,
                               function_ref<ParseResult(size_t)> parseValue) {
  if (parser.parseLess() || (name && parser.parseString(name)))
    return failure();
  SmallVector<bool> isGiven(keys.size());
  for (bool first = !name; failed(parser.parseOptionalGreater());
       first = false) {
    if (!first && parser.parseComma())
      return failure();
    SMLoc location = parser.getCurrentLocation();
    StringRef key;
    if (parser.parseKeyword(&key))
      return failure();
    size_t index = llvm::find(keys, key) - keys.begin();
    if (index == keys.size())
      return parser.emitError(location, "there is no field '")
             << key << "'; expected one of " << llvm::join(keys, ", ");
    if (std::exchange(isGiven[index], true))
      return parser.emitError(location, "the field '")
             << key << "' is given twice; keep one";
    if (parser.parseEqual() || parseValue(index))
      return failure();
  }
  return success();
}

template <typename Enum>
static ParseResult parseChoice(AsmParser &parser, ArrayRef<StringLiteral> names,
                               Enum &value) {
  for (auto [index, name] : llvm::enumerate(names))
    if (succeeded(parser.parseOptionalKeyword(name))) {
      value = static_cast<Enum>(index);
      return success();
    }
  return parser.emitError(parser.getCurrentLocation(), "expected one of ")
         << llvm::join(names, ", ");
}

Attribute grid::toAttribute(MLIRContext *context,
                            std::optional<Capacity> capacity) {
  if (!capacity)
    return {};
  if (capacity->isInBytes())
    return BytesAttr::get(context, capacity->amount);
  return Builder(context).getI64IntegerAttr(capacity->amount);
}

std::optional<Capacity> grid::toCapacity(Attribute attribute) {
  if (!attribute)
    return std::nullopt;
  if (auto bytes = dyn_cast<BytesAttr>(attribute))
    return Capacity{bytes.getAmount(), Capacity::Unit::Bytes};
  return Capacity{cast<IntegerAttr>(attribute).getInt()};
}

ParseResult grid::parseCapacity(AsmParser &parser, Capacity &capacity) {
  if (parser.parseInteger(capacity.amount))
    return failure();
  capacity.unit = succeeded(parser.parseOptionalKeyword("bytes"))
                      ? Capacity::Unit::Bytes
                      : Capacity::Unit::Words;
  return success();
}

void grid::printCapacity(AsmPrinter &printer, Capacity capacity) {
  printer << capacity.amount << (capacity.isInBytes() ? " bytes" : "");
}

Attribute PricesAttr::parse(AsmParser &parser, Type) {
  Prices prices;
  std::array fields = {&prices.hop, &prices.operation, &prices.local};
  if (parseFields(parser, nullptr, {"hop", "operation", "local"},
                  [&](size_t k) { return parser.parseInteger(*fields[k]); }))
    return {};
  return get(parser.getContext(), prices);
}

void PricesAttr::print(AsmPrinter &printer) const {
  Prices prices = getValue();
  printer << "<hop = " << prices.hop << ", operation = " << prices.operation
          << ", local = " << prices.local << '>';
}

Attribute StoreAttr::parse(AsmParser &parser, Type) {
  Store store;
  auto parseValue = [&](size_t field) -> ParseResult {
    switch (field) {
    case 0:
      return parseCapacity(parser, store.capacity.emplace());
    case 1:
      return parser.parseInteger(store.price);
    case 2:
      return parser.parseInteger(store.bandwidth.emplace());
    case 3:
      store.edges.clear();
      return parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
        return parseChoice(parser, kEdgeNames, store.edges.emplace_back());
      });
    default:
      return parseChoice(parser, kHoldsNames, store.holds);
    }
  };
  if (parseFields(parser, &store.name,
                  {"capacity", "price", "bandwidth", "edges", "holds"},
                  parseValue))
    return {};
  return get(parser.getContext(), store);
}

void StoreAttr::print(AsmPrinter &printer) const {
  const Store &store = getValue();
  printer << '<';
  printer.printString(store.name);
  if (store.capacity) {
    printer << ", capacity = ";
    printCapacity(printer, *store.capacity);
  }
  if (store.price != 0)
    printer << ", price = " << store.price;
  if (store.bandwidth)
    printer << ", bandwidth = " << *store.bandwidth;
  if (store.edges != Store().edges) {
    printer << ", edges = [";
    llvm::interleaveComma(store.edges, printer,
                          [&](Edge edge) { printer << stringifyEdge(edge); });
    printer << ']';
  }
  if (store.holds != Store::Holds::All)
    printer << ", holds = " << stringifyHolds(store.holds);
  printer << '>';
}

Attribute TierAttr::parse(AsmParser &parser, Type) {
  // A side that is left out is one that the machine's verifier refuses.
  Tier tier{.size = {0, 0}};
  std::array fields = {&tier.size.rows, &tier.size.cols, &tier.price,
                       &tier.latency};
  if (parseFields(parser, &tier.name, {"rows", "cols", "price", "latency"},
                  [&](size_t k) { return parser.parseInteger(*fields[k]); }))
    return {};
  return get(parser.getContext(), tier);
}

void TierAttr::print(AsmPrinter &printer) const {
  const Tier &tier = getValue();
  printer << '<';
  printer.printString(tier.name);
  printer << ", rows = " << tier.size.rows << ", cols = " << tier.size.cols;
  if (tier.price != 0)
    printer << ", price = " << tier.price;
  if (tier.latency != 0)
    printer << ", latency = " << tier.latency;
  printer << '>';
}
