//===- HostArray.h - The value of an argument or a result -------*- C++ -*-===//

#ifndef GRIDLOOM_DATA_HOSTARRAY_H
#define GRIDLOOM_DATA_HOSTARRAY_H

#include "mlir/IR/BuiltinTypes.h"

#include <bit>
#include <cstddef>
#include <vector>

namespace mlir::grid {

/// The bytes that hold one word: the next power of two, and 8 for `index`. An
/// integer narrower than its bytes keeps its value in the low bits.
inline int64_t getWordBytes(Type type) {
  if (type.isIndex())
    return 8;
  return std::bit_ceil((type.getIntOrFloatBitWidth() + 7) / 8);
}

/// Words in row-major order, outside the grid. A scalar has rank 0.
struct HostArray {
  /// An array of zeros.
  HostArray(Type elementType, ArrayRef<int64_t> shape)
      : elementType(elementType), shape(shape),
        bytes(getNumWords() * getWordBytes(elementType)) {}

  int64_t getNumWords() const { return ShapedType::getNumElements(shape); }

  /// Some consecutive words, as a vector.
  HostArray slice(int64_t first, int64_t count) const {
    HostArray part(elementType, count);
    std::copy_n(bytes.begin() + first * getWordBytes(elementType),
                part.bytes.size(), part.bytes.begin());
    return part;
  }

  Type elementType;
  SmallVector<int64_t> shape;
  std::vector<std::byte> bytes;
};

} // namespace mlir::grid

#endif // GRIDLOOM_DATA_HOSTARRAY_H
