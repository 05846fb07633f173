//===- Compare.cpp - Whether two runs agree -------------------------------===//

#include "gridloom/Data/Compare.h"

#include "Words.h"
#include "gridloom/Data/Scalar.h"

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

/// Calls `visit` with the magnitude of each finite word of a float array.
template <typename Function>
static void forEachMagnitude(const HostArray &array, Function visit) {
  for (int64_t index = 0, end = array.getNumWords(); index < end; ++index)
    if (double value = getFloat(array, index); std::isfinite(value))
      visit(std::abs(value));
}

/// The relative error that a sum of `terms` values of `type` may have. The
/// floor leaves room for the work that follows a short sum.
static double getRelativeError(FloatType type, int64_t terms) {
  double floor = 5e-2;
  if (type.isF64())
    floor = 1e-10;
  else if (type.isF32())
    floor = 1e-4;
  else if (type.isF16())
    floor = 1e-2;
  int precision = static_cast<int>(type.getFPMantissaWidth());
  return std::max(floor, std::ldexp(static_cast<double>(terms), 1 - precision));
}

Tolerance::Tolerance(ArrayRef<HostArray> inputs, FloatType sumType,
                     bool hasProducts)
    : sumType(sumType) {
  for (const HostArray &input : inputs) {
    terms = std::max(terms, input.getNumWords());
    if (!isa<FloatType>(input.elementType))
      continue;
    double magnitudes = 0;
    double squares = 0;
    forEachMagnitude(input, [&](double magnitude) {
      magnitudes += magnitude;
      squares += magnitude * magnitude;
    });
    // By Cauchy and Schwarz, the squares bound any dot product of inputs.
    mass = std::max({mass, magnitudes, hasProducts ? squares : 0});
  }
}

double Tolerance::getBound(const HostArray &expected) const {
  // The words of a result share the terms among them.
  double scale =
      mass / static_cast<double>(std::max<int64_t>(expected.getNumWords(), 1));
  forEachMagnitude(
      expected, [&](double magnitude) { scale = std::max(scale, magnitude); });
  // A result that is narrower than its sum may round the other way.
  return scale *
         std::max(getRelativeError(sumType, terms),
                  getRelativeError(cast<FloatType>(expected.elementType), 1));
}

Comparison compare(const HostArray &expected, const HostArray &found,
                   std::optional<double> bound) {
  Comparison comparison;
  if (expected.bytes == found.bytes)
    return comparison;
  bool isFloat = isa<FloatType>(expected.elementType);
  for (int64_t index = 0, end = expected.getNumWords(); index < end; ++index) {
    if (getWord(expected, index) == getWord(found, index))
      continue;
    if (isFloat) {
      double wanted = getFloat(expected, index);
      double actual = getFloat(found, index);
      if (std::isnan(wanted) && std::isnan(actual))
        continue;
      double difference = std::abs(wanted - actual);
      if (bound && std::isfinite(difference) && difference <= *bound) {
        comparison.largestDifference =
            std::max(comparison.largestDifference, difference);
        continue;
      }
    }
    if (comparison.mismatches++ == 0)
      comparison.first = {delinearize(index, computeStrides(expected.shape)),
                          formatWord(expected, index),
                          formatWord(found, index)};
  }
  return comparison;
}

} // namespace mlir::grid
