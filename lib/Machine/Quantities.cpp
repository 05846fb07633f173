//===- Quantities.cpp - Numbers and sizes with units ----------------------===//

#include "Quantities.h"

#include "Yaml.h"

#include "gridloom/Machine/Capacity.h"
#include "gridloom/Machine/Wording.h"

#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

using llvm::createStringError;
using llvm::DynamicAPInt;

namespace {
/// A decimal number, kept exactly, and what follows it.
struct Quantity {
  static llvm::Expected<Quantity> parse(StringRef text, StringRef wanted);

  bool isWhole() const { return numerator % denominator == 0; }
  /// Rounds down.
  llvm::Expected<int64_t> get() const;

  StringRef text;
  DynamicAPInt numerator{0};
  DynamicAPInt denominator{1};
  StringRef unit;
};
} // namespace

static llvm::Error expected(const Twine &wanted, StringRef found) {
  return createStringError("expected " + wanted + ", but found " +
                           quote(found));
}

llvm::Expected<Quantity> Quantity::parse(StringRef text, StringRef wanted) {
  constexpr size_t kMaxDigits = 40;
  StringRef number =
      text.take_while([](char c) { return llvm::isDigit(c) || c == '.'; });
  Quantity quantity{.text = text, .unit = text.substr(number.size()).ltrim()};
  auto [whole, fraction] = number.split('.');
  if (whole.size() + fraction.size() == 0 || fraction.contains('.') ||
      number.size() > kMaxDigits ||
      !(quantity.unit.empty() || llvm::isAlpha(quantity.unit.front())))
    return expected(wanted, text);
  for (char digit : llvm::concat<const char>(whole, fraction))
    quantity.numerator = quantity.numerator * 10 + (digit - '0');
  for (size_t place = 0; place < fraction.size(); ++place)
    quantity.denominator *= 10;
  return quantity;
}

llvm::Expected<int64_t> Quantity::get() const {
  DynamicAPInt value = numerator / denominator;
  if (value > INT64_MAX)
    return createStringError(quote(text) +
                             " does not fit in 63 bits; use a smaller number");
  return static_cast<int64_t>(value);
}

llvm::Expected<int64_t> parseCount(StringRef text) {
  StringRef wanted = "a whole number from 0 up, without a unit";
  llvm::Expected<Quantity> count = Quantity::parse(text, wanted);
  if (!count)
    return count.takeError();
  if (!count->unit.empty() || !count->isWhole())
    return expected(wanted, text);
  return count->get();
}

static llvm::Expected<int64_t> getBitsOfUnit(StringRef unit) {
  // Papers write these for bits, and people in a hurry for bytes.
  if (llvm::is_contained({"b", "Kb", "Mb", "Gb", "Tb"}, unit))
    return createStringError(quote(unit) + " could mean bits or bytes; write " +
                             quote(unit.upper()) + ", or the size in 'bits'");
  std::string lower = unit.lower();
  if (lower == "bit" || lower == "bits")
    return 1;
  if (lower == "b" || lower == "byte" || lower == "bytes")
    return 8;
  for (auto [index, prefix] : llvm::enumerate(StringRef("kmgt")))
    if (lower == std::string{prefix, 'b'} ||
        lower == std::string{prefix, 'i', 'b'})
      return int64_t{8} << 10 * (index + 1);
  SmallVector<StringRef> units = {"words", "bits", "bytes", "KB", "KiB", "MB",
                                  "MiB",   "GB",   "GiB",   "TB", "TiB", "B"};
  return createStringError("unknown unit " + quote(unit) +
                           suggest(unit, units) + "sizes are in " +
                           listInWords(units, "or"));
}

static bool isWords(StringRef unit) {
  return unit.empty() || unit.equals_insensitive("word") ||
         unit.equals_insensitive("words");
}

llvm::Expected<int64_t> parseBits(StringRef text) {
  StringRef wanted = "a whole number of bits, such as '16 bits' or '2 bytes'";
  llvm::Expected<Quantity> size = Quantity::parse(text, wanted);
  if (!size)
    return size.takeError();
  if (isWords(size->unit))
    return expected(wanted, text);
  llvm::Expected<int64_t> bits = getBitsOfUnit(size->unit);
  if (!bits)
    return bits.takeError();
  size->numerator *= *bits;
  if (!size->isWhole() || size->numerator == 0)
    return expected(wanted, text);
  return size->get();
}

/// Reads a size, and gives the whole words that it holds if it is in words, and
/// else the whole parts of `partBits` bits.
static llvm::Expected<Capacity> parseSize(StringRef text, StringRef part,
                                          std::optional<int64_t> partBits) {
  llvm::Expected<Quantity> size =
      Quantity::parse(text, "a positive size, such as '512 words' or '0.5 KB'");
  if (!size)
    return size.takeError();
  Capacity capacity;
  if (!isWords(size->unit)) {
    llvm::Expected<int64_t> bits = getBitsOfUnit(size->unit);
    if (!bits)
      return bits.takeError();
    if (!partBits)
      return createStringError("a bandwidth in " + size->unit +
                               " needs the size of a word; add a line such as "
                               "'word-size: 16 bits', or give it in words");
    size->numerator *= *bits;
    size->denominator *= *partBits;
    capacity.unit = Capacity::Unit::Bytes;
  } else if (!size->isWhole()) {
    return expected("a whole number of words", text);
  }
  if (size->numerator < size->denominator)
    return expected("at least one " + (capacity.isInBytes() ? part : "word"),
                    text);
  if (llvm::Error error = size->get().moveInto(capacity.amount))
    return error;
  return capacity;
}

llvm::Expected<Capacity> Capacity::parse(StringRef text) {
  return parseSize(text.trim(), "byte", CHAR_BIT);
}

llvm::Expected<int64_t> parseWords(StringRef text,
                                   std::optional<int64_t> wordBits) {
  llvm::Expected<Capacity> size = parseSize(text, "word", wordBits);
  if (!size)
    return size.takeError();
  return size->amount;
}

} // namespace mlir::grid
