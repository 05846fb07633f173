//===- Random.cpp - Seeded data -------------------------------------------===//

#include "gridloom/Data/Random.h"

#include "Words.h"

#include <algorithm>

namespace mlir::grid {

/// The output of the SplitMix64 generator at `position`. The distributions of
/// <random> differ between standard libraries.
static uint64_t mix(uint64_t seed, uint64_t position) {
  uint64_t bits = seed + ((position + 1) * 0x9e3779b97f4a7c15);
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// The bits of the values from which words of a type other than f32 and f64
/// are drawn.
static std::array<uint64_t, 128> getChoices(Type type) {
  std::array<uint64_t, 128> choices{};
  unsigned width = getBitWidth(type);
  for (auto [index, choice] : llvm::enumerate(choices)) {
    if (auto floatType = dyn_cast<FloatType>(type)) {
      APFloat value(static_cast<double>(index + 16) / 128);
      choice = convertFloat(value, floatType.getFloatSemantics())
                   .bitcastToAPInt()
                   .getZExtValue();
    } else if (width == 1) {
      choice = index % 2;
    } else {
      choice = 1 + (index % std::min<uint64_t>(8, llvm::maxIntN(width)));
    }
  }
  return choices;
}

HostArray makeRandomArray(Type elementType, ArrayRef<int64_t> shape,
                          uint64_t seed, int64_t first) {
  HostArray array(elementType, shape);
  uint64_t stream = mix(seed, 0);
  // A random significand makes a number in [1, 2), and the subtraction is
  // exact.
  if (elementType.isF64()) {
    fillWords(array, [=](int64_t index) {
      uint64_t bits =
          std::bit_cast<uint64_t>(1.0) | (mix(stream, first + index) >> 12);
      return std::bit_cast<uint64_t>(std::bit_cast<double>(bits) - 0.875);
    });
  } else if (elementType.isF32()) {
    fillWords(array, [=](int64_t index) {
      uint32_t bits =
          std::bit_cast<uint32_t>(1.0F) | (mix(stream, first + index) >> 41);
      return std::bit_cast<uint32_t>(std::bit_cast<float>(bits) - 0.875F);
    });
  } else {
    auto choices = getChoices(elementType);
    fillWords(array, [&](int64_t index) {
      return choices[mix(stream, first + index) % choices.size()];
    });
  }
  return array;
}

} // namespace mlir::grid
