//===- Arrays.cpp - The table of arguments and constants ------------------===//

#include "Arrays.h"

#include "../RoundPlan.h"
#include "Text.h"
#include "gridloom/Data/HostArray.h"
#include "gridloom/Dialect/Interchange.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Dialect/Word.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid::target {

using llvm::formatv;

SmallVector<Value> listArrays(func::FuncOp function) {
  SetVector<Value> arrays(llvm::from_range, function.getArguments());
  for (HomeOp home : function.getOps<HomeOp>())
    arrays.insert(home.getArray());
  return llvm::to_vector(arrays);
}

static ConstantIntRanges getRangeBelow(int64_t end) {
  return ConstantIntRanges::fromSigned(
      APInt(64, 0), APInt(64, std::max<int64_t>(end - 1, 0)));
}

/// The place that `subscripts` have in `shape`, in row-major order.
static AffineExpr flatten(ArrayRef<AffineExpr> subscripts,
                          ArrayRef<int64_t> shape, MLIRContext *context) {
  AffineExpr place = getAffineConstantExpr(0, context);
  for (auto [subscript, extent] : llvm::zip_equal(subscripts, shape))
    place = place * extent + subscript;
  return place;
}

/// Gives the processor at which a word of `home` lives, and sets `slot`.
static Value locate(CBuilder &builder, HomeOp home, Value word, Value slot) {
  if (!home.getLayoutAttr()) {
    builder.assign(slot, word);
    return builder.getNumber(0);
  }
  ArrayRef<int64_t> shape = home.getArray().getType().getShape();
  int64_t stride = std::max<int64_t>(ShapedType::getNumElements(shape), 1);
  AffineLowering digits(builder, 1);
  digits.addInput(word, getRangeBelow(stride));
  AffineLowering affine(builder, shape.size());
  for (auto [axis, name] : llvm::enumerate(getSubscriptNames(shape.size()))) {
    int64_t extent = std::max<int64_t>(shape[axis], 1);
    stride = std::max<int64_t>(stride / extent, 1);
    AffineExpr digit = builder.getAffineDimExpr(0).floorDiv(stride);
    Value subscript = digits.lower(axis == 0 ? digit : digit % extent);
    suggestName(subscript, name);
    affine.addInput(subscript, getRangeBelow(extent));
  }
  LayoutAttr layout = home.getLayoutAttr();
  SmallVector<Value> coordinates;
  for (auto [expr, name] :
       llvm::zip_equal(layout.getMap().getResults(),
                       getProcessorNames(layout.getMap().getNumResults()))) {
    Value coordinate = coordinates.emplace_back(affine.lower(expr));
    suggestName(coordinate, name);
    affine.addInput(coordinate, affine.getRange(expr));
  }
  builder.assign(slot, affine.lower(flatten(home.getSlot()->getResults(),
                                            home.getType().getShape(),
                                            home.getContext())));
  return builder.getProcessor(layout.getCurve(), coordinates);
}

static void lowerLocate(CBuilder builder, HomeOp home, StringRef name) {
  Type number = builder.getI64Type();
  emitc::FuncOp function = builder.startFunction(
      "static", number, name,
      {{number, "word"}, {emitc::PointerType::get(number), "slot"}});
  emitc::ReturnOp::create(
      builder, locate(builder, home, function.getArgument(0),
                      builder.getElement(function.getArgument(1), {})));
}

static LogicalResult lowerWords(CBuilder &builder, Value constant,
                                StringRef name) {
  auto source = constant.getDefiningOp<memref::GetGlobalOp>();
  auto global = source ? SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
                             source, source.getNameAttr())
                       : nullptr;
  auto data = dyn_cast_if_present<DenseElementsAttr>(
      global ? global.getInitialValueAttr() : nullptr);
  if (!data)
    return emitError(constant.getLoc(),
                     "expected a 'memref.global' that has its data, but '")
           << getName(constant) << "' has none; make it an argument";
  Type element = data.getElementType();
  if (isa<FloatType>(element))
    data = data.bitcast(builder.getIntegerType(getWordWidth(element)));
  int64_t width = getWordBytes(element);
  SmallVector<uint8_t> bytes(std::max<int64_t>(data.size() * width, 1));
  uint8_t *next = bytes.data();
  for (const APInt &word : data.getValues<APInt>()) {
    uint64_t bits =
        element.isInteger(1) ? word.getZExtValue() : word.getSExtValue();
    for (int64_t byte : llvm::seq(width))
      *next++ = bits >> (8 * byte);
  }
  auto type = RankedTensorType::get(
      std::ssize(bytes), builder.getIntegerType(8, /*isSigned=*/false));
  emitc::GlobalOp::create(
      builder, name,
      emitc::ArrayType::get(type.getShape(), type.getElementType()),
      DenseElementsAttr::get(type, ArrayRef(bytes)),
      /*extern_specifier=*/false, /*static_specifier=*/true,
      /*const_specifier=*/true);
  return success();
}

static bool isMarked(Value array, StringRef attribute) {
  auto argument = dyn_cast<BlockArgument>(array);
  return argument && cast<func::FuncOp>(argument.getOwner()->getParentOp())
                         .getArgAttr(argument.getArgNumber(), attribute);
}

static StringRef getRole(Value array) {
  if (!isa<BlockArgument>(array))
    return "CONSTANT";
  if (isWordType(array.getType()))
    return isMarked(array, GridDialect::kValueAttr) ? "FIXED" : "SCALAR";
  return isResult(array) ? "RESULT" : "ARRAY";
}

static StringRef getKind(Value array) {
  Type element = getElementTypeOrSelf(array);
  if (isa<FloatType>(element))
    return element.isBF16() ? "BFLOAT" : "FLOAT";
  if (element.isInteger(1))
    return "BOOL";
  return isMarked(array, kUnsignedAttr) ? "UNSIGNED" : "SIGNED";
}

static std::string formatList(ArrayRef<int64_t> numbers) {
  return numbers.empty()
             ? "GRID_LIST(1)"
             : formatv("GRID_LIST({0:$[, ]})", llvm::iterator_range(numbers))
                   .str();
}

LogicalResult lowerArrays(CBuilder builder, const Program &program,
                          ArrayRef<Value> arrays) {
  SmallVector<std::string> lines = {"static const GridArray gridArrays[] = {"};
  for (auto [number, array] : llvm::enumerate(arrays)) {
    lines.push_back(formatv("  {{.name = {0}, .file = {1}, .role = GRID_{2}, "
                            ".kind = GRID_{3}, .bits = {4},",
                            quote(getName(array)), quote(getIdentifier(array)),
                            getRole(array), getKind(array),
                            getWordWidth(getElementTypeOrSelf(array))));
    if (isWordType(array.getType())) {
      lines.back().back() = '}';
      lines.back() += ',';
      continue;
    }
    auto home =
        cast<HomeOp>(*llvm::find_if(array.getUsers(), llvm::IsaPred<HomeOp>));
    auto argument = dyn_cast<BlockArgument>(array);
    auto type =
        cast<ShapedType>(argument ? getSourceType(argument) : array.getType());
    Geometry served = getServed(home, program.machine);
    lines.push_back(formatv(
        "   .rank = {0}, .shape = {1}, .homeRank = {2}, .homeShape = {3},",
        type.getRank(), formatList(type.getShape()),
        std::max<int64_t>(home.getType().getRank(), 1),
        formatList(home.getType().getShape())));
    std::string suffix =
        formatv("{0}_{1}", number, toIdentifier(getName(array)));
    lines.push_back(formatv(
        "   .rows = {0}, .cols = {1}, .locate = locate_{2}{3}},", served.rows,
        served.cols, suffix, argument ? "" : ", .words = words_" + suffix));
    builder.setLoc(dropNames(home.getLoc()));
    lowerLocate(builder, home, "locate_" + suffix);
    if (!argument && failed(lowerWords(builder, array, "words_" + suffix)))
      return failure();
  }
  lines.emplace_back(arrays.empty() ? "  {0}};" : "};");
  for (const std::string &line : lines)
    emitc::VerbatimOp::create(builder, line);
  return success();
}

} // namespace mlir::grid::target
