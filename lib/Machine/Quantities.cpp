//===- Quantities.cpp - Numbers and sizes with units ----------------------===//

#include "Quantities.h"

#include "Yaml.h"

#include "gridloom/Machine/Capacity.h"
#include "gridloom/Machine/Wording.h"

#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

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
  /// Fails for a number that is not 0 but would round to 0.
  llvm::Expected<Decimal> getDecimal() const;
  double toDouble() const;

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

llvm::Expected<Decimal> Quantity::getDecimal() const {
  DynamicAPInt millionths =
      (2 * numerator * Decimal::kOne + denominator) / (2 * denominator);
  if (millionths == 0 && numerator != 0)
    return createStringError(quote(text) + " is less than a millionth of its "
                                           "unit; use a greater value");
  return Decimal::fromMillionths(
      static_cast<int64_t>(std::min(millionths, DynamicAPInt(INT64_MAX))));
}

double Quantity::toDouble() const {
  double number = 0;
  text.drop_back(unit.size()).trim().getAsDouble(number);
  return number;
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

llvm::Expected<Capacity> Capacity::parse(StringRef text) {
  text = text.trim();
  llvm::Expected<Quantity> size =
      Quantity::parse(text, "a positive size, such as '512 words' or '0.5 KB'");
  if (!size)
    return size.takeError();
  Capacity capacity;
  if (!isWords(size->unit)) {
    llvm::Expected<int64_t> bits = getBitsOfUnit(size->unit);
    if (!bits)
      return bits.takeError();
    size->numerator *= *bits;
    size->denominator *= CHAR_BIT;
    capacity.unit = Unit::Bytes;
  } else if (!size->isWhole()) {
    return expected("a whole number of words", text);
  }
  if (size->numerator < size->denominator)
    return expected(
        capacity.isInBytes() ? "at least one byte" : "at least one word", text);
  if (llvm::Error error = size->get().moveInto(capacity.amount))
    return error;
  return capacity;
}

/// Reads a number whose unit is `base`, perhaps after one of `prefixes`. Each
/// of those is `factor` times the one before.
static llvm::Expected<double> parseMetric(StringRef text, StringRef base,
                                          StringRef prefixes, double factor,
                                          StringRef wanted) {
  llvm::Expected<Quantity> quantity = Quantity::parse(text, wanted);
  if (!quantity)
    return quantity.takeError();
  StringRef prefix = quantity->unit;
  if (!prefix.consume_back_insensitive(base) || prefix.size() > 1)
    return expected(wanted, text);
  if (prefix.empty())
    return quantity->toDouble();
  size_t index = prefixes.find_insensitive(prefix);
  if (index == StringRef::npos)
    return expected(wanted, text);
  return quantity->toDouble() * std::pow(factor, index + 1);
}

llvm::Expected<double> parseFrequency(StringRef text) {
  return parseMetric(text, "Hz", "kMG", 1e3,
                     "a frequency in Hz, kHz, MHz or GHz, such as '200 MHz'");
}

llvm::Expected<double> parseJoules(StringRef text) {
  return parseMetric(text, "J", "munpfa", 1e-3,
                     "an energy in aJ, fJ, pJ, nJ, uJ, mJ or J, such as "
                     "'0.5 pJ'");
}

static llvm::Error needsClock(StringRef text) {
  return createStringError(quote(text) +
                           " needs the length of a step; add a line such as "
                           "'clock: 1 GHz', or count in steps");
}

static bool isSteps(StringRef unit) {
  unit.consume_back_insensitive("s");
  return unit.equals_insensitive("step") || unit.equals_insensitive("cycle");
}

llvm::Expected<Decimal> Scales::parseBandwidth(StringRef text) const {
  StringRef wanted = "a positive size for each step or second, such as '16 "
                     "bytes/step' or '34 GB/s'";
  auto [amount, period] = text.split('/');
  bool isInSeconds = period.trim().equals_insensitive("s");
  llvm::Expected<Quantity> size = Quantity::parse(amount.trim(), wanted);
  if (!size)
    return size.takeError();
  if (size->numerator == 0 ||
      !(period.empty() || isInSeconds || isSteps(period.trim())))
    return expected(wanted, text);
  if (isInSeconds && !clock)
    return needsClock(text);

  double words = size->toDouble();
  if (!isWords(size->unit)) {
    llvm::Expected<int64_t> bits = getBitsOfUnit(size->unit);
    if (!bits)
      return bits.takeError();
    if (!wordBits)
      return createStringError("a bandwidth in " + size->unit +
                               " needs the size of a word; add a line such as "
                               "'word-size: 16 bits', or give it in words");
    // Data sheets count a GB/s as 10^9 bytes.
    if (isInSeconds && *bits > CHAR_BIT &&
        !size->unit.ends_with_insensitive("iB"))
      *bits =
          CHAR_BIT * std::llround(std::pow(1000, llvm::Log2_64(*bits) / 10));
    words *= static_cast<double>(*bits) / static_cast<double>(*wordBits);
    size->numerator *= *bits;
    size->denominator *= *wordBits;
    if (!isPacked && size->numerator > size->denominator)
      size->numerator -= size->numerator % size->denominator;
  }
  return isInSeconds ? Decimal::round(words / *clock) : size->getDecimal();
}

llvm::Expected<int64_t> Scales::parseLatency(StringRef text) const {
  StringRef wanted = "a whole number of steps, or a time such as '5 ns'";
  llvm::Expected<Quantity> count = Quantity::parse(text, wanted);
  if (!count)
    return count.takeError();
  if (count->unit.empty() || isSteps(count->unit))
    return count->isWhole() ? count->get() : expected(wanted, text);
  llvm::Expected<double> seconds = parseMetric(text, "s", "munp", 1e-3, wanted);
  if (!seconds)
    return seconds.takeError();
  if (!clock)
    return needsClock(text);
  return std::llround(std::min<double>(*seconds * *clock, Decimal::kMax));
}

llvm::Expected<Decimal> Scales::parsePrice(StringRef text) {
  constexpr double kPicojoule = 1e-12;
  llvm::Expected<Quantity> price =
      Quantity::parse(text, "a price from 0 up, such as '6' or '1.5 pJ'");
  if (!price)
    return price.takeError();
  bool isPlain = price->unit.empty();
  hasImpliedUnit |= !isPlain && !energyUnit;
  hasPlainPrice |= isPlain && price->numerator != 0;
  if (hasImpliedUnit && hasPlainPrice)
    return createStringError(
        "some prices have a unit and some have none; give all a unit, or add a "
        "line such as 'energy-unit: 1 pJ'");
  if (isPlain)
    return price->getDecimal();

  llvm::Expected<double> joules = parseJoules(text);
  if (!joules)
    return joules.takeError();
  energyUnit = energyUnit.value_or(kPicojoule);
  Decimal units = Decimal::round(*joules / *energyUnit);
  if (units == 0 && *joules > 0)
    return createStringError(quote(text) +
                             " is less than a millionth of the machine's unit; "
                             "give a smaller 'energy-unit'");
  return units;
}

} // namespace mlir::grid
