//===- MachineOps.cpp - The machine ---------------------------------------===//

#include "Syntax.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Machine/Validate.h"

using namespace mlir;
using namespace mlir::grid;

template <typename Attr, typename Part>
static ArrayAttr getList(Builder &builder, ArrayRef<Part> parts) {
  SmallVector<Attribute> list;
  for (const Part &part : parts)
    list.push_back(Attr::get(builder.getContext(), part));
  return list.empty() ? nullptr : builder.getArrayAttr(list);
}

static void record(const Description &machine, Builder builder,
                   MachineOp::Properties &fields) {
  fields.rows = builder.getI64IntegerAttr(machine.grid.rows);
  fields.cols = builder.getI64IntegerAttr(machine.grid.cols);
  fields.memory = toAttribute(builder.getContext(), machine.memory);
  fields.links = machine.isSystolic
                     ? builder.getStringAttr(MachineOp::kNeighbours)
                     : nullptr;
  fields.model =
      machine.name.empty() ? nullptr : builder.getStringAttr(machine.name);
  fields.lanes =
      machine.lanes == 1 ? nullptr : builder.getI64IntegerAttr(machine.lanes);
  fields.prices = machine.prices == Prices()
                      ? nullptr
                      : PricesAttr::get(builder.getContext(), machine.prices);
  fields.stores = getList<StoreAttr, Store>(builder, machine.stores);
  fields.tiers = getList<TierAttr, Tier>(builder, machine.tiers);
}

void MachineOp::build(OpBuilder &builder, OperationState &state, StringRef name,
                      const Description &description) {
  auto &fields = state.getOrAddProperties<Properties>();
  fields.sym_name = builder.getStringAttr(name);
  fields.version = builder.getI64IntegerAttr(GridDialect::kVersion);
  record(description, builder, fields);
}

void MachineOp::setDescription(const Description &description) {
  record(description, Builder(getContext()), getProperties());
}

std::optional<Capacity> MachineOp::getCapacity() {
  return toCapacity(getMemoryAttr());
}

void MachineOp::setCapacity(Capacity memory) {
  setMemoryAttr(toAttribute(getContext(), memory));
}

Description MachineOp::getDescription() {
  Description machine{.name = getModel().value_or("").str(),
                      .grid = getGeometry(),
                      .isSystolic = isSystolic(),
                      .memory = getCapacity()};
  if (IntegerAttr lanes = getLanesAttr())
    machine.lanes = lanes.getInt();
  if (PricesAttr prices = getPricesAttr())
    machine.prices = prices.getValue();
  if (ArrayAttr stores = getStoresAttr())
    for (StoreAttr store : stores.getAsRange<StoreAttr>())
      machine.stores.push_back(store.getValue());
  if (ArrayAttr tiers = getTiersAttr())
    for (TierAttr tier : tiers.getAsRange<TierAttr>())
      machine.tiers.push_back(tier.getValue());
  return machine;
}

std::optional<unsigned> MachineOp::findStore(StringRef name) {
  if (!hasStores())
    return std::nullopt;
  // The verifiers of other ops ask too, and may run before this op's.
  for (auto [index, entry] : llvm::enumerate(getStoresAttr()))
    if (auto store = dyn_cast<StoreAttr>(entry);
        store && store.getValue().name == name)
      return static_cast<unsigned>(index);
  return std::nullopt;
}

ParseResult MachineOp::parse(OpAsmParser &parser, OperationState &result) {
  StringAttr name;
  if (parser.parseSymbolName(name, getSymNameAttrName(result.name),
                             result.attributes) ||
      parser.parseOptionalAttrDict(result.attributes))
    return failure();
  // A field of the wrong type would otherwise be dropped without a word.
  return verifyInherentAttrs(result.name, result.attributes, [&] {
    return parser.emitError(parser.getNameLoc());
  });
}

void MachineOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printer.printSymbolName(getSymName());
  printer << " {version = " << getVersion() << ", rows = " << getRows()
          << ", cols = " << getCols();
  if (Attribute memory = getMemoryAttr()) {
    printer << ", memory = ";
    printer.printAttributeWithoutType(memory);
  }
  if (StringAttr links = getLinksAttr())
    printer << ", links = " << links;
  if (StringAttr model = getModelAttr())
    printer << ", model = " << model;
  if (IntegerAttr lanes = getLanesAttr())
    printer << ", lanes = " << lanes.getInt();
  if (PricesAttr prices = getPricesAttr()) {
    printer << ',';
    printContinuation(printer);
    printer << "prices = " << Attribute(prices);
  }
  auto printList = [&](StringRef field, ArrayAttr list) {
    if (!list)
      return;
    auto separate = [&](size_t indent) {
      printer << ',';
      printContinuation(printer);
      printer.getStream().indent(indent);
    };
    separate(0);
    printer << field;
    llvm::interleave(
        list, [&](Attribute part) { printer << part; },
        [&] { separate(field.size()); });
    printer << ']';
  };
  printList("stores = [", getStoresAttr());
  printList("tiers = [", getTiersAttr());
  printer << '}';
}

LogicalResult MachineOp::verify() {
  if (int64_t version = getVersionAttr().getInt();
      version < GridDialect::kOldestVersion || version > GridDialect::kVersion)
    return emitOpError("has format version ")
           << version << ", but this release reads versions "
           << GridDialect::kOldestVersion << " to " << GridDialect::kVersion
           << "; use a newer Gridloom";
  if (DictionaryAttr extra = (*this)->getDiscardableAttrDictionary();
      !extra.empty())
    return emitOpError("has no field ")
           << extra.begin()->getName()
           << "; expected version, rows, cols, memory, links, model, lanes, "
              "prices, stores and tiers";
  if (std::optional<Flaw> flaw = validate(getDescription()))
    return emitError(flaw->message);
  if (getLinks() && getLinks() != "any" && !isSystolic())
    return emitOpError(R"(expects links = "any" or "neighbours", but has )")
           << getLinksAttr();
  return success();
}

void PositionOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getPosition(), "pos");
}

LogicalResult PositionOp::verify() {
  if (getCurve() == Curve::None)
    return emitOpError("expects 'snake', 'zorder' or 'rowmajor'");
  if (!getMachine(*this))
    return emitOpError("needs a machine; name one with 'grid.machine' on the "
                       "function");
  return success();
}
