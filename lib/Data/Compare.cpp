//===- Compare.cpp - Whether two runs agree -------------------------------===//

#include "gridloom/Data/Compare.h"

#include "Words.h"
#include "gridloom/Data/Scalar.h"
#include "gridloom/Dialect/Word.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

#include <cmath>

namespace mlir::grid {

static double getFloat(const HostArray &array, int64_t index) {
  APInt word = getWord(array, index);
  auto type = cast<FloatType>(array.elementType);
  if (type.isF64())
    return word.bitsToDouble();
  if (type.isF32())
    return word.bitsToFloat();
  return APFloat(type.getFloatSemantics(), word).convertToDouble();
}

/// Calls `visit` with the index of each word whose bits differ, and with its
/// bits in `after`.
template <typename Function>
static void forEachChange(const HostArray &before, const HostArray &after,
                          Function visit) {
  if (after.bytes.empty() ||
      std::memcmp(before.bytes.data(), after.bytes.data(),
                  after.bytes.size()) == 0)
    return;
  uint64_t used = llvm::maxUIntN(getWordWidth(after.elementType));
  withWordType(after.elementType, [&](auto old) {
    auto word = old;
    for (int64_t index = 0, end = after.getNumWords(); index < end; ++index) {
      std::memcpy(&old, &before.bytes[index * sizeof(old)], sizeof(old));
      std::memcpy(&word, &after.bytes[index * sizeof(word)], sizeof(word));
      if (((old ^ word) & used) != 0)
        visit(index, word & used);
    }
  });
}

/// Calls `visit` with the index of each word that differs, NaNs being equal.
template <typename Function>
static void forEachDifference(const HostArray &expected, const HostArray &found,
                              Function visit) {
  bool isFloat = isa<FloatType>(expected.elementType);
  forEachChange(expected, found, [&](int64_t index, uint64_t) {
    if (!isFloat || !std::isnan(getFloat(expected, index)) ||
        !std::isnan(getFloat(found, index)))
      visit(index);
  });
}

static void record(Differences &differences, const HostArray &found,
                   int64_t index, function_ref<std::string()> formatExpected,
                   std::optional<double> tolerance = std::nullopt) {
  if (differences.count++ == 0)
    differences.first = {delinearize(index, computeStrides(found.shape)),
                         formatExpected(), formatWord(found, index), tolerance};
}

Comparison compare(const HostArray &expected, const HostArray &found) {
  Comparison comparison;
  forEachDifference(expected, found, [&](int64_t index) {
    record(comparison.wrong, found, index,
           [&] { return formatWord(expected, index); });
  });
  return comparison;
}

/// The median of the magnitudes that are finite and not zero.
static double getMedian(const Enclosure &enclosure) {
  std::vector<double> magnitudes;
  for (const Enclosure::Word &word : enclosure.words)
    if (std::isfinite(word.value) && word.value != 0)
      magnitudes.push_back(std::abs(word.value));
  if (magnitudes.empty())
    return 0;
  auto middle = magnitudes.begin() + (std::ssize(magnitudes) - 1) / 2;
  std::ranges::nth_element(magnitudes, middle);
  return *middle;
}

Comparison compare(const HostArray &expected, const HostArray &found,
                   const Enclosure &enclosure, Limit limit) {
  double median = getMedian(enclosure);
  double halfOfDigits = std::exp2(-0.5 * enclosure.precision);
  auto getTolerance = [&](Enclosure::Word word) {
    double error = std::isnan(word.error) ? INFINITY : word.error;
    if (limit == Limit::Error)
      return error;
    double close = std::isfinite(word.value)
                       ? halfOfDigits * std::max(std::abs(word.value), median)
                       : 0;
    return limit == Limit::Both ? std::min(close, error) : close;
  };

  Comparison comparison;
  for (Enclosure::Word word : enclosure.words)
    comparison.tolerance = std::max(comparison.tolerance, getTolerance(word));
  forEachDifference(expected, found, [&](int64_t index) {
    Enclosure::Word word = enclosure.words[index];
    double tolerance = getTolerance(word);
    double actual = getFloat(found, index);
    double difference =
        actual == word.value ? 0 : std::abs(actual - word.value);
    bool hasLeftRange = limit == Limit::Error && enclosure.hasProducts &&
                        (actual == 0 || !std::isfinite(actual));
    if (difference <= tolerance || std::isinf(tolerance) || hasLeftRange) {
      ++comparison.tolerated;
      comparison.largestDifference =
          std::max(comparison.largestDifference, difference);
      return;
    }
    auto format = [&] {
      SmallString<32> text;
      APFloat(word.value).toString(text);
      return std::string(text);
    };
    record(comparison.wrong, found, index, format, tolerance);
  });
  return comparison;
}

Changes countChanges(const HostArray &before, const HostArray &after) {
  uint64_t magnitude = ~uint64_t{0};
  std::optional<uint64_t> infinity;
  if (auto type = dyn_cast<FloatType>(after.elementType)) {
    magnitude = llvm::maxIntN(type.getWidth());
    infinity = APFloat::getInf(type.getFloatSemantics())
                   .bitcastToAPInt()
                   .getZExtValue();
  }
  Changes changes;
  forEachChange(before, after, [&](int64_t, uint64_t bits) {
    ++changes.words;
    changes.zeros += bits == 0;
    changes.negativeZeros += bits == magnitude + 1 && infinity;
    changes.notFinite += infinity && (bits & magnitude) >= *infinity;
  });
  return changes;
}

} // namespace mlir::grid
