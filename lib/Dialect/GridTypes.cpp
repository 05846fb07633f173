//===- GridTypes.cpp - Local buffers --------------------------------------===//

#include "gridloom/Dialect/Program.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::grid;

#define GET_TYPEDEF_CLASSES
#include "gridloom/Dialect/GridTypes.cpp.inc"

void GridDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "gridloom/Dialect/GridTypes.cpp.inc"
      >();
}

Type BufferType::parse(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  SmallVector<int64_t> shape;
  Type elementType;
  if (parser.parseLess() ||
      parser.parseDimensionList(shape, /*allowDynamic=*/false) ||
      parser.parseType(elementType))
    return {};
  StringAttr store;
  if (succeeded(parser.parseOptionalKeyword("in"))) {
    std::string name;
    if (parser.parseString(&name))
      return {};
    store = parser.getBuilder().getStringAttr(name);
  }
  if (parser.parseGreater())
    return {};
  return parser.getChecked<BufferType>(location, parser.getContext(), shape,
                                       elementType, store);
}

void BufferType::print(AsmPrinter &printer) const {
  printer << '<';
  for (int64_t extent : getShape())
    printer << extent << 'x';
  printer << getElementType();
  if (getStore()) {
    printer << " in ";
    printer.printString(getStore());
  }
  printer << '>';
}

Footprint BufferType::getFootprint() const {
  return Footprint::get(getNumWords(), getElementBytes(getElementType()));
}

LogicalResult BufferType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<int64_t> shape, Type elementType,
                                 StringAttr) {
  if (!isWordType(elementType))
    return emitError() << "expected words of type i1 to i64, index, f16, bf16, "
                          "f32 or f64, but found "
                       << elementType;
  int64_t words = 1;
  for (int64_t extent : shape)
    if (extent < 0 || llvm::MulOverflow(words, extent, words) ||
        words > kMaxArrayWords)
      return emitError() << "expected a buffer of at most " << kMaxArrayWords
                         << " words";
  return success();
}
