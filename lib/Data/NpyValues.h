//===- NpyValues.h - A file's numbers as words of another type --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_DATA_NPYVALUES_H
#define GRIDLOOM_LIB_DATA_NPYVALUES_H

#include "gridloom/Data/Npy.h"

namespace mlir::grid {

/// Whether the file's words are those of `elementType` already.
bool needsNoConversion(const NpyHeader &header, Type elementType);

/// `stored` has the bits of the file's words from word `first` on. Fails at the
/// first value that `elementType` cannot hold.
llvm::Expected<HostArray> convertValues(HostArray stored,
                                        const NpyHeader &header,
                                        Type elementType, int64_t first);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_DATA_NPYVALUES_H
