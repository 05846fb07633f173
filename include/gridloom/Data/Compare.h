//===- Compare.h - Whether two runs agree -----------------------*- C++ -*-===//

#ifndef GRIDLOOM_DATA_COMPARE_H
#define GRIDLOOM_DATA_COMPARE_H

#include "gridloom/Data/HostArray.h"

#include <optional>
#include <string>

namespace mlir::grid {

/// Where the words of a float array may lie, in any order of its sums.
struct Enclosure {
  struct Word {
    /// From a run in wider precision.
    double value = 0;
    double error = 0;
  };

  std::vector<Word> words;
  /// The significant bits of the least precise type behind the words.
  unsigned precision = 0;
  /// Whether a long product may be reordered too. A partial product may then
  /// overflow or underflow, which no error bound covers.
  bool hasProducts = false;
};

/// How far a word may lie from its value in an enclosure.
enum class Limit : uint8_t {
  /// By its error.
  Error,
  /// So that the first half of its digits are right. A word that is small
  /// through cancellation is measured against the array's median.
  HalfOfDigits,
  /// By the lesser of those.
  Both
};

/// The words of an array that differ in some way.
struct Differences {
  struct Word {
    SmallVector<int64_t> subscripts;
    std::string expected;
    std::string found;
    /// The difference that an enclosure allowed. `expected` is then the
    /// enclosure's value.
    std::optional<double> tolerance;
  };

  int64_t count = 0;
  /// The first such word in row-major order.
  std::optional<Word> first;
};

struct Comparison {
  Differences wrong;
  /// How many words differ but are within tolerance, and their largest
  /// difference from the enclosure's value.
  int64_t tolerated = 0;
  double largestDifference = 0;
  /// The largest tolerance of any word.
  double tolerance = 0;
};

/// Compares two arrays of one type and shape bit for bit, with all NaNs equal.
Comparison compare(const HostArray &expected, const HostArray &found);

/// The same, but a word is also right if it lies within `limit`.
Comparison compare(const HostArray &expected, const HostArray &found,
                   const Enclosure &enclosure, Limit limit);

/// The words that a run has changed. A wrong computation may well give the same
/// zero, infinity or NaN as the right one.
struct Changes {
  int64_t words = 0;
  int64_t zeros = 0;
  int64_t negativeZeros = 0;
  int64_t notFinite = 0;
};

Changes countChanges(const HostArray &before, const HostArray &after);

} // namespace mlir::grid

#endif // GRIDLOOM_DATA_COMPARE_H
