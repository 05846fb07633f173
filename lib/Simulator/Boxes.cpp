//===- Boxes.cpp - Boxes of words in a buffer -----------------------------===//

#include "Boxes.h"

#include <cstring>

namespace mlir::grid {

void copyRows(std::byte *to, int64_t toStride, const std::byte *from,
              int64_t fromStride, int64_t bytes, int64_t count) {
  if (toStride == bytes && fromStride == bytes) {
    bytes *= count;
    count = 1;
  }
  auto copy = [&](auto width) {
    for (int64_t row = 0; row < count; ++row)
      std::memcpy(to + row * toStride, from + row * fromStride, width);
  };
  // A column has rows of one word, for which a call would be most of the cost.
  switch (bytes) {
  case 1:
    return copy(std::integral_constant<size_t, 1>());
  case 4:
    return copy(std::integral_constant<size_t, 4>());
  case 8:
    return copy(std::integral_constant<size_t, 8>());
  default:
    return copy(bytes);
  }
}

void copyBox(BoxView to, BoxView from, ArrayRef<int64_t> sizes,
             int64_t wordBytes) {
  // The innermost dimensions make a row, for as long as both sides are dense.
  int64_t length = 1;
  int64_t toStride = 1;
  int64_t fromStride = 1;
  size_t outer = sizes.size();
  for (; outer > 0 && ((length == toStride && length == fromStride) ||
                       sizes[outer - 1] == 1);
       --outer) {
    length *= sizes[outer - 1];
    toStride *= to.extents[outer - 1];
    fromStride *= from.extents[outer - 1];
  }
  int64_t count = outer == 0 ? 1 : sizes[--outer];
  for (int64_t plane = ShapedType::getNumElements(sizes.take_front(outer));
       plane-- > 0;) {
    int64_t toStart = 0;
    int64_t fromStart = 0;
    int64_t toPitch = toStride;
    int64_t fromPitch = fromStride;
    int64_t rest = plane;
    for (size_t k = outer; k > 0; rest /= sizes[--k]) {
      toPitch *= to.extents[k];
      fromPitch *= from.extents[k];
      toStart += rest % sizes[k - 1] * toPitch;
      fromStart += rest % sizes[k - 1] * fromPitch;
    }
    copyRows(to.words + toStart * wordBytes, toStride * wordBytes,
             from.words + fromStart * wordBytes, fromStride * wordBytes,
             length * wordBytes, count);
    copyRows(to.written + toStart, toStride, from.written + fromStart,
             fromStride, length, count);
  }
}

void forEachWord(const Buffer &buffer, int64_t part, const int64_t *offsets,
                 const int64_t *sizes, function_ref<void(int64_t)> visit) {
  size_t rank = buffer.shape.size();
  SmallVector<int64_t> word(offsets, offsets + rank);
  for (size_t k = 1; k > 0;) {
    visit(BoxView::getStart(buffer, part, word.data()));
    for (k = rank; k > 0; --k) {
      if (++word[k - 1] < offsets[k - 1] + sizes[k - 1])
        break;
      word[k - 1] = offsets[k - 1];
    }
  }
}

} // namespace mlir::grid
