//===- NpyValues.cpp - A file's numbers as words of another type ----------===//

#include "NpyValues.h"

#include "gridloom/Dialect/Word.h"

#include "Words.h"

#include "llvm/Support/FormatVariadic.h"

#include <charconv>
#include <cmath>

namespace mlir::grid {

/// Holds any word of a file exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

static Number getNumber(uint64_t bits, const NpyHeader &header) {
  if (header.kind == 'b')
    return bits != 0 ? 1 : 0;
  if (header.kind == 'u')
    return bits;
  if (header.kind == 'i')
    return llvm::SignExtend64(bits, header.itemBytes * 8);
  if (header.itemBytes == sizeof(double))
    return std::bit_cast<double>(bits);
  if (header.itemBytes == sizeof(float))
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return APFloat(APFloat::IEEEhalf(), APInt(16, bits)).convertToFloat();
}

static std::optional<uint64_t> toFloat(Number number, FloatType type) {
  auto holds = [&](Number rounded) {
    return rounded == number || std::isnan(number);
  };
  if (auto wide = static_cast<double>(number); type.isF64() && holds(wide))
    return std::bit_cast<uint64_t>(wide);
  auto single = static_cast<float>(number);
  if (!holds(single))
    return std::nullopt;
  if (type.isF32())
    return std::bit_cast<uint32_t>(single);
  APFloat half = convertFloat(APFloat(single), type.getFloatSemantics());
  if (!holds(half.convertToFloat()))
    return std::nullopt;
  return half.bitcastToAPInt().getZExtValue();
}

namespace {
/// The values that an integer type takes from a file. The file's type says
/// whether they have a sign, so that they are written back as they came.
struct IntegerRange {
  IntegerRange(const NpyHeader &header, Type type)
      : mask(llvm::maxUIntN(getWordWidth(type))), most(mask) {
    unsigned width = getWordWidth(type);
    if (header.kind == 'u' || width == 1)
      return;
    least = llvm::minIntN(width);
    // NumPy has no int4, so an int8 stands for it with or without a sign.
    if (header.kind != 'i' || header.itemBytes != getWordBytes(type))
      most = llvm::maxIntN(width);
  }

  std::optional<uint64_t> toWord(Number number) const {
    if (std::isnan(number) || number < least || number > most)
      return std::nullopt;
    auto magnitude = static_cast<uint64_t>(std::abs(number));
    if (magnitude != std::abs(number))
      return std::nullopt;
    return (number < 0 ? -magnitude : magnitude) & mask;
  }

  uint64_t mask;
  uint64_t most;
  int64_t least = 0;
};
} // namespace

/// With the fewest digits that tell it from its neighbours, as NumPy prints it.
static std::string formatNumber(Number number, const NpyHeader &header) {
  auto format = [](auto value, auto... style) {
    std::array<char, 32> text = {};
    return std::string(
        text.data(),
        std::to_chars(text.data(), text.data() + text.size(), value, style...)
            .ptr);
  };
  if (header.kind != 'f')
    return format(number, std::chars_format::fixed);
  return header.itemBytes == sizeof(double)
             ? format(static_cast<double>(number))
             : format(static_cast<float>(number));
}

/// Such as "the value at [1, 2] is 0.1".
static std::string describeWord(const NpyHeader &header, int64_t index,
                                Number number) {
  SmallVector<int64_t> subscripts(header.shape.size());
  for (size_t dim = subscripts.size(); dim-- > 0; index /= header.shape[dim])
    subscripts[dim] = index % header.shape[dim];
  std::string value = formatNumber(number, header);
  if (subscripts.empty())
    return "the value is " + value;
  return llvm::formatv("the value at [{0}] is {1}",
                       llvm::make_range(subscripts.begin(), subscripts.end()),
                       value);
}

static llvm::Error refuse(const NpyHeader &header, Type type, int64_t index,
                          Number number) {
  std::string found = describeWord(header, index, number);
  if (isa<FloatType>(type))
    return llvm::createStringError(llvm::formatv(
        "expected numbers that {0} holds exactly, but {1}; to round them, use "
        "astype('float{2}')",
        type, found, type.isBF16() ? 32 : getWordWidth(type)));
  IntegerRange range(header, type);
  return llvm::createStringError(
      llvm::formatv("expected whole numbers from {0} to {1} for {2}, but {3}",
                    range.least, range.most, type, found));
}

bool needsNoConversion(const NpyHeader &header, Type elementType) {
  if (header.itemBytes * 8 != getWordWidth(elementType) || elementType.isBF16())
    return false;
  return isa<FloatType>(elementType) ? header.kind == 'f'
                                     : header.kind == 'i' || header.kind == 'u';
}

llvm::Expected<HostArray> convertValues(HostArray stored,
                                        const NpyHeader &header,
                                        Type elementType, int64_t first) {
  if (needsNoConversion(header, elementType)) {
    stored.elementType = elementType;
    return stored;
  }
  auto floatType = dyn_cast<FloatType>(elementType);
  bool rounds = elementType.isBF16() && header.kind == 'f' &&
                header.itemBytes == sizeof(float);
  IntegerRange range(header, elementType);
  auto toWord = [&](Number number) -> std::optional<uint64_t> {
    if (rounds)
      return convertFloat(APFloat(static_cast<float>(number)),
                          APFloat::BFloat())
          .bitcastToAPInt()
          .getZExtValue();
    return floatType ? toFloat(number, floatType) : range.toWord(number);
  };

  HostArray array(elementType, stored.shape);
  int64_t size = getWordBytes(elementType);
  for (int64_t index = 0, end = array.getNumWords(); index < end; ++index) {
    uint64_t bits = 0;
    std::memcpy(&bits, &stored.bytes[index * header.itemBytes],
                header.itemBytes);
    Number number = getNumber(bits, header);
    std::optional<uint64_t> word = toWord(number);
    if (!word)
      return refuse(header, elementType, first + index, number);
    std::memcpy(&array.bytes[index * size], &*word, size);
  }
  return array;
}

} // namespace mlir::grid
