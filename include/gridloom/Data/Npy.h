//===- Npy.h - NumPy's file format ------------------------------*- C++ -*-===//

#ifndef GRIDLOOM_DATA_NPY_H
#define GRIDLOOM_DATA_NPY_H

#include "gridloom/Data/HostArray.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::grid {

/// What a .npy file says about its array.
struct NpyHeader {
  /// NumPy's letter for the element type: `b`, `i`, `u`, `f` or `c`.
  char kind = 0;
  int64_t itemBytes = 0;
  bool bigEndian = false;
  bool fortranOrder = false;
  SmallVector<int64_t> shape;
  /// Where the data starts in the file.
  size_t dataOffset = 0;
};

/// Reads the header of a file of versions 1 to 3, and none of its data.
llvm::Expected<NpyHeader> parseNpyHeader(StringRef file);

struct NpyFile {
  /// A large file is mapped, so only the pages that are needed are read.
  static llvm::Expected<NpyFile> open(StringRef path);

  std::unique_ptr<llvm::MemoryBuffer> buffer;
  NpyHeader header;
};

/// Fails unless the file holds booleans, integers or floats of up to 64 bits.
llvm::Error checkNpyType(const NpyHeader &header);

/// Fails as `readNpy` would, but never holds more than a few words.
llvm::Error checkNpyData(StringRef file, Type elementType);

/// Reads the whole of `file`, and fails at the first value that `elementType`
/// cannot hold exactly. Only `bf16`, which NumPy lacks, is rounded from
/// `float32`.
llvm::Expected<HostArray> readNpy(StringRef file, Type elementType);

/// The same for `count` words in row-major order, from word `first` on.
llvm::Expected<HostArray> readNpy(StringRef file, Type elementType,
                                  int64_t first, int64_t count);

/// Writes `array` in little-endian C order. `i1` is `bool`, `index` is `int64`,
/// and `bf16` is `float32`. MLIR's integers have no sign, so `isUnsigned` says
/// how they are meant.
void writeNpy(raw_ostream &os, const HostArray &array, bool isUnsigned = false);

} // namespace mlir::grid

#endif // GRIDLOOM_DATA_NPY_H
