//===- Random.cpp - Seeded data -------------------------------------------===//

#include "gridloom/Data/Random.h"

#include "Words.h"

namespace mlir::grid {

/// The output of the SplitMix64 generator at `position`. The distributions of
/// <random> differ between standard libraries.
static uint64_t mix(uint64_t seed, uint64_t position) {
  uint64_t bits = seed + ((position + 1) * 0x9e3779b97f4a7c15);
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

static uint64_t toBits(double value, Type type) {
  return convertFloat(APFloat(value), cast<FloatType>(type).getFloatSemantics())
      .bitcastToAPInt()
      .getZExtValue();
}

template <typename Function>
static void fillFloats(HostArray &array, Function draw) {
  // A random significand makes a number in [1, 2), and the subtraction is
  // exact.
  if (array.elementType.isF64())
    return fillWords(array, [=](int64_t index) {
      uint64_t bits = std::bit_cast<uint64_t>(1.0) | (draw(index) >> 12);
      return std::bit_cast<uint64_t>(std::bit_cast<double>(bits) - 0.875);
    });
  if (array.elementType.isF32())
    return fillWords(array, [=](int64_t index) {
      uint32_t bits = std::bit_cast<uint32_t>(1.0F) | (draw(index) >> 41);
      return std::bit_cast<uint32_t>(std::bit_cast<float>(bits) - 0.875F);
    });
  std::array<uint64_t, 128> choices{};
  for (auto [index, choice] : llvm::enumerate(choices))
    choice = toBits(static_cast<double>(index + 16) / 128, array.elementType);
  fillWords(array, [&](int64_t index) {
    return choices[draw(index) % choices.size()];
  });
}

/// `words` start at word `first` of a matrix with that many columns.
template <typename Function>
static void raiseDiagonal(HostArray &words, int64_t columns, int64_t first,
                          Function draw) {
  int64_t size = getWordBytes(words.elementType);
  int64_t stride = columns + 1;
  for (int64_t index = (stride - (first % stride)) % stride;
       index < words.getNumWords(); index += stride) {
    double weight = 2 + (static_cast<double>(draw(index) % 128) / 128);
    uint64_t bits =
        toBits(weight * static_cast<double>(columns), words.elementType);
    std::memcpy(&words.bytes[index * size], &bits, size);
  }
}

HostArray makeRandomWords(Type elementType, ArrayRef<int64_t> shape,
                          uint64_t seed, const Distribution &distribution,
                          int64_t first, int64_t count) {
  HostArray array(elementType, count);
  uint64_t stream = mix(seed, 0);
  auto draw = [=](int64_t index) { return mix(stream, first + index); };
  if (isa<FloatType>(elementType)) {
    fillFloats(array, draw);
    if (distribution.isDominant)
      raiseDiagonal(array, shape.back(), first, draw);
    return array;
  }

  auto [least, most] =
      distribution.range.value_or(Distribution::getDefaultRange(elementType));
  // 128 bits hold the size of any range.
  using Wide = unsigned __int128;
  Wide span = static_cast<uint64_t>(most) - static_cast<uint64_t>(least);
  int64_t last = ShapedType::getNumElements(shape) - 1;
  fillWords(array, [&](int64_t index) -> uint64_t {
    Wide offset = (span + 1) * draw(index) >> 64;
    if (!distribution.isAscending)
      return least + offset;
    // Each word lies within half a stride of its place on a straight line.
    int64_t place = first + index;
    if (place == 0 || place == last)
      return place == 0 ? least : most;
    return least + (((place * span) + offset - (span / 2)) / last);
  });
  return array;
}

HostArray makeRandomArray(Type elementType, ArrayRef<int64_t> shape,
                          uint64_t seed, const Distribution &distribution) {
  HostArray array = makeRandomWords(elementType, shape, seed, distribution, 0,
                                    ShapedType::getNumElements(shape));
  array.shape.assign(shape.begin(), shape.end());
  return array;
}

} // namespace mlir::grid
