//===- Scalar.h - Single words, as text and numbers -------------*- C++ -*-===//

#ifndef GRIDLOOM_DATA_SCALAR_H
#define GRIDLOOM_DATA_SCALAR_H

#include "gridloom/Data/HostArray.h"

#include "llvm/Support/Error.h"

#include <string>

namespace mlir::grid {

/// Reads a number as an array of rank 0. An integer is decimal or `0x`
/// hexadecimal, and must fit its type as a signed or an unsigned value; `i1`
/// may also be `true` or `false`. A float is rounded to its type.
llvm::Expected<HostArray> parseScalar(StringRef text, Type type);

/// An array of rank 0 with the low bits of `value`.
HostArray makeInteger(int64_t value, Type type);

/// An integer word as a signed number, except that `i1` is 0 or 1.
int64_t getInteger(const HostArray &array, int64_t index = 0);

/// A word, with enough digits to tell it from any other.
std::string formatWord(const HostArray &array, int64_t index = 0);

} // namespace mlir::grid

#endif // GRIDLOOM_DATA_SCALAR_H
