//===- LoopOps.cpp - Nests, statements and steps --------------------------===//

#include "Syntax.h"
#include "gridloom/Dialect/Mappings.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::grid;

void NestOp::build(OpBuilder &, OperationState &state) {
  state.addRegion()->emplaceBlock();
}

void StmtOp::build(OpBuilder &builder, OperationState &state, StringRef label,
                   ValueRange coordinates) {
  state.getOrAddProperties<Properties>().label = builder.getStringAttr(label);
  state.addOperands(coordinates);
  Block &body = state.addRegion()->emplaceBlock();
  for (Value coordinate : coordinates)
    nameCoordinate(
        body.addArgument(builder.getIndexType(), coordinate.getLoc()),
        coordinate);
}

ParseResult StmtOp::parse(OpAsmParser &parser, OperationState &result) {
  auto &properties = result.getOrAddProperties<Properties>();
  Type index = parser.getBuilder().getIndexType();
  std::string label;
  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<OpAsmParser::UnresolvedOperand> coordinates;
  if (parser.parseString(&label) ||
      parser.parseAssignmentList(arguments, coordinates) ||
      parser.resolveOperands(coordinates, index, result.operands))
    return failure();
  properties.label = parser.getBuilder().getStringAttr(label);
  Names spellings;
  for (OpAsmParser::Argument &argument : arguments) {
    argument.type = index;
    spellings.emplace_back(argument.ssaName.name.drop_front());
  }

  AffineNames names{.dims = getLoopNames(spellings),
                    .dimAliases = getNumberedNames("d", arguments.size())};
  if (succeeded(parser.parseOptionalKeyword("where")) &&
      (parseSets(parser, names, properties.domain) ||
       parser.parseKeyword("path") ||
       parser.parseCustomAttributeWithFallback(properties.path)))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("mapping")) &&
      parser.parseCustomAttributeWithFallback(properties.mapping))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("tiling")) &&
      parseShorthand(parser, names.dims, properties.tiling))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("reassociate")))
    properties.reassociate = parser.getBuilder().getUnitAttr();
  if (parser.parseRegion(*result.addRegion(), arguments))
    return failure();
  if (result.regions[0]->empty())
    result.regions[0]->emplaceBlock();
  return parser.parseOptionalAttrDict(result.attributes);
}

void StmtOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getLabelAttr() << " (";
  llvm::interleaveComma(llvm::zip(getBody()->getArguments(), getCoordinates()),
                        printer, [&](auto pair) {
                          printer << std::get<0>(pair) << " = "
                                  << std::get<1>(pair);
                        });
  printer << ')';
  Names names = getLoopNames(
      llvm::map_to_vector(getBody()->getArguments(), [&](Value coordinate) {
        return getSpelling(printer, coordinate);
      }));
  if (ArrayAttr domain = getDomainAttr()) {
    printContinuation(printer);
    printer << "where ";
    printSets(printer, {names}, domain, [&] { printContinuation(printer); });
    printer << " path ";
    printer.printStrippedAttrOrType(getPathAttr());
  }
  if (MappingAttr mapping = getMappingAttr()) {
    printContinuation(printer);
    printer << "mapping <" << formatMapping(mapping, names) << '>';
  }
  if (Attribute tiling = getTilingAttr()) {
    printContinuation(printer);
    printer << "tiling ";
    printShorthand(printer, names, tiling);
  }
  printer << (getReassociate() ? " reassociate " : " ");
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false);
  printer.printOptionalAttrDict(
      (*this)->getDiscardableAttrDictionary().getValue());
}

void StmtOp::getAsmBlockArgumentNames(Region &region,
                                      OpAsmSetValueNameFn setName) {
  for (auto [argument, name] :
       llvm::zip(region.getArguments(), getLoopNames(*this)))
    setName(argument, "_" + name);
}

/// The passes rebuild a nest from its statements, arrays and constants.
static LogicalResult verifyCaptures(StmtOp statement, NestOp nest) {
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(statement.getRegion(), captured);
  for (Value value : captured) {
    Operation *owner = value.getParentRegion()->getParentOp();
    Operation *definition = value.getDefiningOp();
    if (!nest->isAncestor(owner) ||
        (definition && definition->hasTrait<OpTrait::ConstantLike>()) ||
        (owner == nest && isa<ShapedType>(value.getType())))
      continue;
    return statement
        .emitOpError(owner == nest
                         ? "uses a value that its nest computes; compute it "
                           "in the statement, or before the nest"
                         : "uses a value that changes within the nest; use "
                           "the statement's own coordinates")
        .attachNote(value.getLoc())
        .append("the value is defined here");
  }
  return success();
}

LogicalResult StmtOp::verifyRegions() {
  auto nest = (*this)->getParentOfType<NestOp>();
  if (!nest || (*this)->getParentOfType<StmtOp>())
    return emitOpError("must stand in a 'grid.nest', outside other statements");
  unsigned depth = getNumOperands();
  if (!llvm::equal(getBody()->getArgumentTypes(), getOperandTypes()))
    return emitOpError("expects an index argument for each coordinate");
  if (!getDomainAttr() != !getPathAttr())
    return emitOpError("expects both a domain and a path, or neither");
  if (getDomainAttr()) {
    if (failed(verifySets(*this, getDomainAttr(), depth, 0)))
      return failure();
    if (getPathAttr().size() != depth + 1)
      return emitOpError("expects a path of ")
             << depth + 1 << " numbers, one more than its coordinates";
  }
  if (getMappingAttr() && getMappingAttr().getPlace().getNumDims() != depth)
    return emitOpError("has ") << depth << " coordinates, but its mapping has "
                               << getMappingAttr().getPlace().getNumDims();
  if (getMappingAttr() && getTilingAttr())
    return emitOpError("has both a mapping and a tiling; keep one");
  if (isa_and_present<StringAttr>(getTilingAttr()))
    if (MachineOp machine = getMachine(*this);
        !machine ||
        machine.getVersionAttr() != Builder(getContext()).getI64IntegerAttr(1))
      return emitOpError("expects a #grid.tiling or a #grid.dataflow, but has "
                         "a string");

  if ((*this)->hasAttr(GridDialect::kGroupAttr) &&
      (*this)->hasAttr(GridDialect::kUnfusedAttr))
    return emitOpError("has both 'grid.group' and 'grid.unfused'; keep one");
  if (TypedAttr initial = getInitialValue(*this)) {
    auto stores = getBody()->getOps<affine::AffineStoreOp>();
    if (!hasStores(nest.getParentOp()) || !llvm::hasSingleElement(stores) ||
        (*stores.begin()).getValue().getType() != initial.getType())
      return emitOpError("may have 'grid.initial' only behind stores, and for "
                         "one store of that type; fill the array in a "
                         "statement of its own");
  }
  return verifyCaptures(*this, nest);
}

void StepOp::build(OpBuilder &builder, OperationState &state,
                   ArrayRef<OpFoldResult> time) {
  auto [numbers, values] = decomposeMixedValues(time);
  state.addOperands(values);
  state.getOrAddProperties<Properties>().static_time =
      builder.getDenseI64ArrayAttr(numbers);
  state.addRegion()->emplaceBlock();
}

SmallVector<OpFoldResult> StepOp::getMixedTime() {
  return getMixedValues(getStaticTime(), getTime(), getContext());
}

LogicalResult StepOp::verify() {
  if (!(*this)->getParentOfType<NestOp>() || (*this)->getParentOfType<StepOp>())
    return emitOpError("must stand in a 'grid.nest', outside other steps");
  return verifyMixedList(*this, "times", getStaticTime().size(),
                         getStaticTime(), getTime());
}
