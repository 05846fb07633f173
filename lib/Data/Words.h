//===- Words.h - The bits of one word of an array ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_DATA_WORDS_H
#define GRIDLOOM_LIB_DATA_WORDS_H

#include "gridloom/Data/HostArray.h"
#include "gridloom/Dialect/Word.h"

#include "llvm/ADT/APFloat.h"

#include <cstring>

namespace mlir::grid {

static_assert(std::endian::native == std::endian::little,
              "a word's value is in its first bytes");

/// The word at `index`, without the bits that its type does not use.
inline APInt getWord(const HostArray &array, int64_t index) {
  int64_t size = getWordBytes(array.elementType);
  uint64_t bits = 0;
  std::memcpy(&bits, array.bytes.data() + (index * size), size);
  return APInt(64, bits).trunc(getWordWidth(array.elementType));
}

/// The nearest value in another format.
inline APFloat convertFloat(APFloat value, const llvm::fltSemantics &format) {
  bool inexact = false;
  value.convert(format, APFloat::rmNearestTiesToEven, &inexact);
  return value;
}

/// Calls `function` with a zero of the unsigned type that holds a word of
/// `type`, so that a loop over an array is compiled for each size.
template <typename Function>
decltype(auto) withWordType(Type type, Function function) {
  switch (getWordBytes(type)) {
  case 1:
    return function(uint8_t{});
  case 2:
    return function(uint16_t{});
  case 4:
    return function(uint32_t{});
  default:
    return function(uint64_t{});
  }
}

/// Sets each word of `array`, in order, to the low bits of `getBits(index)`.
template <typename Function>
void fillWords(HostArray &array, Function getBits) {
  withWordType(array.elementType, [&](auto word) {
    std::byte *bytes = array.bytes.data();
    for (int64_t index = 0, end = array.getNumWords(); index < end; ++index) {
      word = static_cast<decltype(word)>(getBits(index));
      std::memcpy(bytes + (index * sizeof(word)), &word, sizeof(word));
    }
  });
}

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_DATA_WORDS_H
