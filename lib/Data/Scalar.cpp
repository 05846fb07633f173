//===- Scalar.cpp - Single words, as text and numbers ---------------------===//

#include "gridloom/Data/Scalar.h"

#include "gridloom/Dialect/Word.h"

#include "Words.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

static HostArray makeWord(const APInt &bits, Type type) {
  HostArray scalar(type, {});
  fillWords(scalar, [&](int64_t) { return bits.getZExtValue(); });
  return scalar;
}

HostArray makeInteger(int64_t value, Type type) {
  return makeWord(APInt(64, value).trunc(getWordWidth(type)), type);
}

static llvm::Expected<HostArray> parseInteger(StringRef text, Type type) {
  unsigned width = getWordWidth(type);
  if (width == 1 && text.equals_insensitive("true"))
    return makeInteger(1, type);
  if (width == 1 && text.equals_insensitive("false"))
    return makeInteger(0, type);

  int64_t least = width == 1 ? 0 : llvm::minIntN(width);
  uint64_t most = type.isIndex() ? llvm::maxIntN(width) : llvm::maxUIntN(width);
  StringRef digits = text;
  bool negative = digits.consume_front("-");
  if (!negative)
    digits.consume_front("+");
  unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t magnitude = 0;
  if (digits.getAsInteger(radix, magnitude) ||
      magnitude > (negative ? -static_cast<uint64_t>(least) : most))
    return llvm::createStringError(llvm::formatv(
        "expected an integer from {0} to {1} for {2}, but found '{3}'", least,
        most, type, text));
  return makeInteger(static_cast<int64_t>(negative ? -magnitude : magnitude),
                     type);
}

static llvm::Expected<HostArray> parseFloat(StringRef text, FloatType type) {
  // APFloat knows only some spellings of infinity.
  StringRef magnitude = text.drop_front(text.find_first_of("+-") == 0 ? 1 : 0);
  if (magnitude.equals_insensitive("inf") ||
      magnitude.equals_insensitive("infinity"))
    return makeWord(
        APFloat::getInf(type.getFloatSemantics(), text.starts_with("-"))
            .bitcastToAPInt(),
        type);

  APFloat value(type.getFloatSemantics());
  std::optional<APFloat::opStatus> status = llvm::expectedToOptional(
      value.convertFromString(text.lower(), APFloat::rmNearestTiesToEven));
  // APFloat lets an exponent lack its digits.
  if (!status || text.rtrim("+-").ends_with_insensitive("e"))
    return llvm::createStringError(llvm::formatv(
        "expected a number such as 1.5 or 2e-3 for {0}, but found '{1}'",
        Type(type), text));
  if ((*status & APFloat::opOverflow) != 0)
    return llvm::createStringError(llvm::formatv(
        "expected a number of magnitude at most {0} for {1}, but found '{2}'",
        formatWord(makeWord(
            APFloat::getLargest(type.getFloatSemantics()).bitcastToAPInt(),
            type)),
        Type(type), text));
  return makeWord(value.bitcastToAPInt(), type);
}

llvm::Expected<HostArray> parseScalar(StringRef text, Type type) {
  if (auto floatType = dyn_cast<FloatType>(type))
    return parseFloat(text.trim(), floatType);
  return parseInteger(text.trim(), type);
}

int64_t getInteger(const HostArray &array, int64_t index) {
  APInt word = getWord(array, index);
  return word.getBitWidth() == 1 ? static_cast<int64_t>(word.getZExtValue())
                                 : word.getSExtValue();
}

std::string formatWord(const HostArray &array, int64_t index) {
  auto type = dyn_cast<FloatType>(array.elementType);
  if (!type)
    return std::to_string(getInteger(array, index));
  SmallString<32> text;
  APFloat(type.getFloatSemantics(), getWord(array, index)).toString(text);
  return std::string(text);
}

} // namespace mlir::grid
