//===- CBuilder.cpp - Short ways to write EmitC ---------------------------===//

#include "CBuilder.h"

#include "Text.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Dialect/Word.h"

#include "mlir/IR/Iterators.h"

#include <bit>
#include <charconv>

namespace mlir::grid::target {

bool isExpression(Operation *op) {
  if (isa<emitc::CallOpaqueOp>(op))
    return op->hasAttr(kPureAttr);
  return op->getNumResults() == 1 && !isa<emitc::VariableOp>(op);
}

void eraseUnread(Operation *root) {
  for (bool isChanged = true; std::exchange(isChanged, false);)
    root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      bool isUnread =
          isa<emitc::VariableOp>(op)
              ? llvm::all_of(op->getUsers(), llvm::IsaPred<emitc::AssignOp>)
              : isExpression(op) && op->use_empty();
      if (!isUnread)
        return;
      isChanged |= !op->use_empty();
      for (Operation *assignment : llvm::to_vector(op->getUsers()))
        assignment->erase();
      op->erase();
    });
}

void suggestName(Value value, StringRef name) {
  if (value.use_empty() && getGivenName(value).empty() &&
      !value.getDefiningOp<emitc::LiteralOp>())
    setGivenName(value, name);
}

Type CBuilder::getCType(Type word) {
  unsigned width = getWordWidth(word);
  if (isa<FloatType>(word))
    return width == 16 ? getIntegerType(16, /*isSigned=*/false) : word;
  return getIntegerType(width == 1 ? 1 : std::max(std::bit_ceil(width), 8U));
}

Value CBuilder::getLiteral(const Twine &text, Type type) {
  return emitc::LiteralOp::create(*this, type, text.str());
}

Value CBuilder::getNumber(int64_t number) {
  return getConstant(getI64IntegerAttr(number));
}

template <typename Real>
static std::string formatReal(Real number, StringRef suffix) {
  if (std::isinf(number))
    return number < 0 ? "-INFINITY" : "INFINITY";
  std::array<char, 32> digits;
  StringRef text(digits.data(),
                 std::to_chars(digits.begin(), digits.end(), number).ptr -
                     digits.data());
  return (text + (text.find_first_of(".e") == StringRef::npos ? ".0" : "") +
          suffix)
      .str();
}

Value CBuilder::getConstant(TypedAttr word) {
  Type type = getCType(word.getType());
  if (auto integer = dyn_cast<IntegerAttr>(word)) {
    int64_t number = integer.getValue().getSExtValue();
    if (type.isInteger(1))
      return getLiteral(number != 0 ? "true" : "false", type);
    return getLiteral(
        number == INT64_MIN ? "INT64_MIN" : std::to_string(number), type);
  }
  APFloat real = cast<FloatAttr>(word).getValue();
  APInt bits = real.bitcastToAPInt();
  if (type.isInteger())
    return getLiteral("0x" + Twine::utohexstr(bits.getZExtValue()), type);
  if (real.isNaN())
    return apply(type.isF32() ? "gridFromBitsf" : "gridFromBits", type,
                 getNumber(bits.getSExtValue()));
  return getLiteral(type.isF32() ? formatReal(real.convertToFloat(), "f")
                                 : formatReal(real.convertToDouble(), ""),
                    type);
}

Value CBuilder::getCurve(Curve curve) {
  return getLiteral("GRID_" + (curve == Curve::None
                                   ? "PLANE"
                                   : stringifyCurve(curve).upper()),
                    getOpaque("GridCurve"));
}

Value CBuilder::getList(ValueRange numbers, int64_t otherwise) {
  Type list = getPointer("const int64_t");
  return numbers.empty() ? apply("GRID_LIST", list, getNumber(otherwise))
                         : apply("GRID_LIST", list, numbers);
}

Value CBuilder::getProcessor(Curve curve, ValueRange coordinates) {
  if (curve == Curve::None)
    return apply("gridAt", getI64Type(), coordinates);
  return apply("gridAlong", getI64Type(), {getCurve(curve), coordinates[0]});
}

Value CBuilder::apply(const Twine &callee, Type result, ValueRange operands) {
  Value value = call(callee, result, operands);
  value.getDefiningOp()->setAttr(kPureAttr, getUnitAttr());
  return value;
}

Value CBuilder::call(const Twine &callee, Type result, ValueRange operands) {
  return emitc::CallOpaqueOp::create(*this, result, callee.str(), operands)
      .getResult(0);
}

void CBuilder::call(const Twine &callee, ValueRange operands) {
  emitc::CallOpaqueOp::create(*this, TypeRange(), callee.str(), operands);
}

Value CBuilder::convert(Value value, Type type) {
  return value.getType() == type ? value
                                 : emitc::CastOp::create(*this, type, value);
}

Value CBuilder::spellWide(Value a, Value b) {
  if (a.getType().isInteger(64) && a.getDefiningOp<emitc::LiteralOp>() &&
      b.getDefiningOp<emitc::LiteralOp>())
    return emitc::CastOp::create(*this, a.getType(), a);
  return a;
}

Value CBuilder::compare(emitc::CmpPredicate predicate, Value a, Value b) {
  return emitc::CmpOp::create(*this, getI1Type(), predicate, a, b);
}

Value CBuilder::negate(Value condition) {
  return emitc::LogicalNotOp::create(*this, getI1Type(), condition);
}

Value CBuilder::select(Value condition, Value a, Value b) {
  return emitc::ConditionalOp::create(*this, a.getType(), condition,
                                      spellWide(a, b), b);
}

void CBuilder::require(Value condition, StringRef message) {
  call("gridRequire",
       {condition, getLiteral(quote(message), getPointer("const char"))});
}

Value CBuilder::declare(Value initial, StringRef name) {
  Value variable = emitc::VariableOp::create(
      *this, emitc::LValueType::get(initial.getType()),
      getAttr<emitc::OpaqueAttr>(""));
  setGivenName(variable, name);
  assign(variable, initial);
  return variable;
}

Value CBuilder::getElement(Value arrayOrPointer, ValueRange subscripts) {
  Type type = arrayOrPointer.getType();
  auto array = dyn_cast<emitc::ArrayType>(type);
  Type place = emitc::LValueType::get(
      array ? array.getElementType()
            : cast<emitc::PointerType>(type).getPointee());
  SmallVector<Value> all(subscripts);
  if (all.empty())
    all.push_back(getNumber(0));
  return emitc::SubscriptOp::create(*this, place, arrayOrPointer, all);
}

Value CBuilder::load(Value place) {
  return emitc::LoadOp::create(
      *this, cast<emitc::LValueType>(place.getType()).getValueType(), place);
}

void CBuilder::assign(Value place, Value value) {
  emitc::AssignOp::create(*this, place, value);
}

void CBuilder::comment(const Twine &text) {
  emitc::VerbatimOp::create(*this, toComment(text.str()));
}

emitc::FuncOp CBuilder::startFunction(StringRef specifier, Type result,
                                      StringRef name,
                                      ArrayRef<Parameter> parameters) {
  auto types = llvm::map_to_vector(parameters, std::mem_fn(&Parameter::type));
  auto function = emitc::FuncOp::create(
      *this, name,
      getFunctionType(types, result ? TypeRange(result) : TypeRange()));
  if (!specifier.empty())
    function.setSpecifiersAttr(getStrArrayAttr(specifier));
  setInsertionPointToEnd(function.addEntryBlock());
  for (auto [argument, parameter] :
       llvm::zip_equal(function.getArguments(), parameters))
    setGivenName(argument, parameter.name);
  return function;
}

} // namespace mlir::grid::target
