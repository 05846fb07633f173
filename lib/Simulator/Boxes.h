//===- Boxes.h - Boxes of words in a buffer ---------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_BOXES_H
#define GRIDLOOM_LIB_SIMULATOR_BOXES_H

#include "Buffer.h"

namespace mlir::grid {

/// Points to the first word of a box and to its written flag, in arrays of the
/// shape `extents`.
struct BoxView {
  /// The box at `offsets` in a processor's part of the buffer. The first
  /// dimension runs over the parts.
  static BoxView get(const Buffer &buffer, int64_t processor,
                     const int64_t *offsets) {
    int64_t start = getStart(buffer, buffer.getPart(processor), offsets);
    return {buffer.words + start * buffer.wordBytes, buffer.written + start,
            buffer.extents.data()};
  }
  static int64_t getStart(const Buffer &buffer, int64_t part,
                          const int64_t *offsets) {
    for (int64_t extent : buffer.shape)
      part = part * extent + *offsets++;
    return part;
  }

  std::byte *words;
  std::byte *written;
  const int64_t *extents;
};

/// The boxes must not overlap.
void copyBox(BoxView to, BoxView from, ArrayRef<int64_t> sizes,
             int64_t wordBytes);

/// Calls `visit` with the index of each word of a box in the buffer's arrays.
void forEachWord(const Buffer &buffer, int64_t part, const int64_t *offsets,
                 const int64_t *sizes, function_ref<void(int64_t)> visit);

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
