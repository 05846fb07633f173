//===- Boxes.h - Boxes of words in a buffer ---------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_BOXES_H
#define GRIDLOOM_LIB_SIMULATOR_BOXES_H

#include "Buffer.h"

namespace mlir::grid {

/// The index in the buffer's arrays of the word at `offsets` in a part.
inline int64_t getWordIndex(const Buffer &buffer, int64_t part,
                            const int64_t *offsets) {
  for (int64_t extent : buffer.shape)
    part = part * extent + *offsets++;
  return part;
}

/// Words and their written flags. Index k has its word at `words + k * pitch`,
/// and its flag at `written + k`.
struct WordArray {
  static WordArray of(const Buffer &buffer) {
    return {buffer.words, buffer.written, buffer.wordBytes};
  }
  /// Packed boxes of `bytes` each, which their flags follow. An index counts
  /// bytes, so that boxes of all types can share the memory.
  static WordArray ofPayloads(std::byte *payloads, int64_t bytes) {
    return {payloads, payloads + bytes, 1};
  }

  std::byte *words;
  std::byte *written;
  int64_t pitch;
};

/// The loops that copy a box from one array to another.
class BoxCopy {
public:
  /// The indices of the box's first word.
  struct Start {
    int64_t to;
    int64_t from;
  };

  /// The extents are those of the two arrays.
  BoxCopy(ArrayRef<int64_t> sizes, const int64_t *toExtents,
          const int64_t *fromExtents, int64_t wordBytes);

  /// Copies a box for each start. No box may overlap one that is written.
  void run(WordArray to, WordArray from, ArrayRef<Start> starts) const;

private:
  struct Loop {
    int64_t count;
    /// In words.
    Start stride;
  };
  /// The addresses of a word and of its flag, on both sides.
  struct Cursor;

  template <int64_t WordBytes>
  void runOn(WordArray to, WordArray from, ArrayRef<Start> starts) const;
  template <int64_t WordBytes>
  void runLoops(Cursor cursor, size_t depth) const;

  int64_t wordBytes;
  /// The words that are consecutive on both sides.
  int64_t length = 1;
  /// The loops around those, from the innermost outwards.
  SmallVector<Loop, 2> loops;
};

/// Calls `visit` for each row of a box, with the index of its first word in the
/// buffer's arrays and its length.
void forEachRow(const Buffer &buffer, int64_t part, const int64_t *offsets,
                const int64_t *sizes,
                function_ref<void(int64_t, int64_t)> visit);

inline bool overlap(size_t rank, const int64_t *offsets, const int64_t *sizes,
                    const int64_t *otherOffsets, const int64_t *otherSizes) {
  for (size_t k = 0; k < rank; ++k)
    if (offsets[k] >= otherOffsets[k] + otherSizes[k] ||
        otherOffsets[k] >= offsets[k] + sizes[k])
      return false;
  return true;
}

/// Copies `count` rows of `bytes` each. The strides are in bytes.
void copyRows(std::byte *to, int64_t toStride, const std::byte *from,
              int64_t fromStride, int64_t bytes, int64_t count);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_BOXES_H
