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

BoxCopy::BoxCopy(ArrayRef<int64_t> sizes, const int64_t *toExtents,
                 const int64_t *fromExtents, int64_t wordBytes)
    : wordBytes(wordBytes) {
  Start stride{1, 1};
  for (size_t k = sizes.size(); k-- > 0;) {
    if (loops.empty() && stride.to == length && stride.from == length)
      length *= sizes[k];
    else if (sizes[k] > 1)
      loops.push_back({sizes[k], stride});
    stride = {stride.to * toExtents[k], stride.from * fromExtents[k]};
  }
}

struct BoxCopy::Cursor {
  Cursor advance(int64_t count, Start stride, int64_t bytes) const {
    return {to + count * stride.to * bytes, toWritten + count * stride.to,
            from + count * stride.from * bytes,
            fromWritten + count * stride.from};
  }
  template <int64_t WordBytes>
  void copy(int64_t words) const {
    // For a single word, a call of `memcpy` would be most of the cost.
    if (words == 1) {
      std::memcpy(to, from, WordBytes);
      *toWritten = *fromWritten;
      return;
    }
    std::memcpy(to, from, words * WordBytes);
    std::memcpy(toWritten, fromWritten, words);
  }

  std::byte *to;
  std::byte *toWritten;
  const std::byte *from;
  const std::byte *fromWritten;
};

template <int64_t WordBytes>
void BoxCopy::runLoops(Cursor cursor, size_t depth) const {
  auto [count, stride] = loops[depth];
  int64_t words = length;
  for (int64_t k = 0; k < count; ++k) {
    Cursor row = cursor.advance(k, stride, WordBytes);
    if (depth > 0)
      runLoops<WordBytes>(row, depth - 1);
    else
      row.copy<WordBytes>(words);
  }
}

template <int64_t WordBytes>
void BoxCopy::runOn(WordArray to, WordArray from,
                    ArrayRef<Start> starts) const {
  size_t depth = loops.size();
  int64_t words = length;
  for (Start start : starts) {
    Cursor cursor{to.words + start.to * to.pitch, to.written + start.to,
                  from.words + start.from * from.pitch,
                  from.written + start.from};
    if (depth > 0)
      runLoops<WordBytes>(cursor, depth - 1);
    else
      cursor.copy<WordBytes>(words);
  }
}

void BoxCopy::run(WordArray to, WordArray from, ArrayRef<Start> starts) const {
  switch (wordBytes) {
  case 1:
    return runOn<1>(to, from, starts);
  case 2:
    return runOn<2>(to, from, starts);
  case 4:
    return runOn<4>(to, from, starts);
  default:
    assert(wordBytes == 8 && "the host pads a word to a power of two");
    return runOn<8>(to, from, starts);
  }
}

void forEachRow(const Buffer &buffer, int64_t part, const int64_t *offsets,
                const int64_t *sizes,
                function_ref<void(int64_t, int64_t)> visit) {
  size_t rank = buffer.shape.size();
  if (rank == 0)
    return visit(part, 1);
  SmallVector<int64_t> word(offsets, offsets + rank);
  for (size_t k = 1; k > 0;) {
    visit(getWordIndex(buffer, part, word.data()), sizes[rank - 1]);
    for (k = rank - 1; k > 0; --k) {
      if (++word[k - 1] < offsets[k - 1] + sizes[k - 1])
        break;
      word[k - 1] = offsets[k - 1];
    }
  }
}

} // namespace mlir::grid
