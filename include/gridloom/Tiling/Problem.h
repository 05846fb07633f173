//===- Problem.h - What a tiling has to cover -------------------*- C++ -*-===//

#ifndef GRIDLOOM_TILING_PROBLEM_H
#define GRIDLOOM_TILING_PROBLEM_H

#include "gridloom/Machine/Multicast.h"

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

#include <cstdint>
#include <numeric>
#include <string>

namespace mlir::grid::tiling {

/// A number for each loop, or for each dimension of an operand.
using Sizes = SmallVector<int64_t, 8>;

struct Loop {
  enum class Kind : uint8_t {
    /// Its iterations write different words.
    Parallel,
    /// They combine into one word, in any order.
    Reducible,
    /// They update one word, and all such loops keep the source's order.
    Ordered,
    /// It runs around the whole tiling, and has an extent of 1 within it.
    Sequential
  };

  std::string name;
  int64_t extent = 1;
  Kind kind = Kind::Parallel;
};

/// How a loop moves a subscript: by `scale` words, at most once in `divisor`
/// iterations.
struct Term {
  unsigned loop;
  int64_t scale = 1;
  int64_t divisor = 1;
};

struct Dimension {
  /// The most words that a tile of the loops reaches.
  int64_t getWidth(ArrayRef<int64_t> tile) const;

  SmallVector<Term, 2> terms;
  /// The words that one instance reaches, as the 3 of `i - 1` and `i + 1`.
  int64_t span = 1;
  /// Whether the subscript is just the sum of its terms.
  bool isLinear = true;
};

/// The words of an array that some loads, or a store, reach. A tile holds the
/// box around them.
struct Operand {
  /// In how many dimensions `loop` moves it.
  unsigned countUses(unsigned loop) const;
  bool dependsOn(unsigned loop) const {
    for (const Dimension &dimension : dimensions)
      for (const Term &term : dimension.terms)
        if (term.loop == loop)
          return true;
    return false;
  }
  /// The transfers between a memory and its source, for a tile that comes there
  /// so many times.
  double countTrips(double visits) const {
    return isOutput && isFetched ? 2 * visits - (hasInitialValue ? 1 : 0)
                                 : visits;
  }
  Sizes getShape(ArrayRef<int64_t> tile) const;
  /// The volume of that shape.
  int64_t countWords(ArrayRef<int64_t> tile) const;

  std::string name;
  /// Such as `arg0`.
  std::string identifier;
  SmallVector<Dimension, 4> dimensions;
  bool isOutput = false;
  /// False for an output of which every tile is overwritten unread.
  bool isFetched = true;
  /// True for an output that starts as a constant. A tile is then not fetched
  /// until it has been written back.
  bool hasInitialValue = false;
  /// The loads and stores of one instance.
  int64_t accesses = 1;
  int64_t wordBytes = 1;
  /// The position of the store in which its array resides.
  unsigned store = 0;
};

/// One statement in a box of loops, whose only dependences are those between
/// the updates of one word.
struct Problem {
  SmallVector<std::string> getLoopNames() const;
  Sizes getExtents() const;

  SmallVector<Loop, 0> loops;
  SmallVector<Operand, 0> operands;
  /// The operations of one instance.
  int64_t ops = 0;
  /// Whether reassociation would make the ordered loops reducible.
  bool isSumOfFloats = false;
  /// The radix for `getLegs` between processors that share a tile.
  int64_t radix = kPipelineRadix;
};

/// The product of two sizes. It saturates, so that sums of many still fit.
inline int64_t multiply(int64_t a, int64_t b) {
  constexpr int64_t kMost = int64_t{1} << 50;
  return llvm::MulOverflow(a, b, a) ? kMost : std::min(a, kMost);
}

/// The words in a box.
inline int64_t getVolume(ArrayRef<int64_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, multiply);
}

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_TILING_PROBLEM_H
