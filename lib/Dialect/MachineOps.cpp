//===- MachineOps.cpp - The machine ---------------------------------------===//

#include "gridloom/Dialect/Program.h"

using namespace mlir;
using namespace mlir::grid;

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
  if (IntegerAttr memory = getMemoryAttr())
    printer << ", memory = " << memory.getInt();
  printer << '}';
}

LogicalResult MachineOp::verify() {
  if (getVersionAttr().getInt() != GridDialect::kVersion)
    return emitOpError("has format version ")
           << getVersionAttr().getInt() << ", but this release reads version "
           << GridDialect::kVersion << "; use a newer Gridloom";
  if (DictionaryAttr extra = (*this)->getDiscardableAttrDictionary();
      !extra.empty())
    return emitOpError("has no field ")
           << extra.begin()->getName()
           << "; expected version, rows, cols and memory";
  if (llvm::Error error = getGeometry().validate())
    return emitError(llvm::toString(std::move(error)));
  if (getMemoryAttr() && getMemoryAttr().getInt() < 1)
    return emitOpError("expects a memory of at least one word");
  return success();
}

LogicalResult PositionOp::verify() {
  if (getCurve() == Curve::None)
    return emitOpError("expects 'snake' or 'zorder'");
  if (!getMachine(*this))
    return emitOpError("needs a machine; name one with 'grid.machine' on the "
                       "function");
  return success();
}
