//===- Tilings.h - The tilings among which a search chooses -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SPACE_TILINGS_H
#define GRIDLOOM_LIB_MAPPING_SPACE_TILINGS_H

#include "gridloom/Tiling/ReusePlan.h"

namespace mlir::grid::tiling {

/// Loops from the outermost inward.
using Order = SmallVector<unsigned, 8>;

/// A tiling, without the outermost factors, which follow from the others.
struct Choice {
  /// By gene.
  SmallVector<int64_t, 32> factors;
  /// For each level of stores.
  SmallVector<Order, 2> orders;
  /// Whether loops that share an axis lie along it against the source's order.
  bool isReversed = false;
};

/// The least factor above `factor` that leaves fewer tiles of `extent`, or else
/// `extent`.
int64_t getNextFactor(int64_t factor, int64_t extent);

/// A gene is one factor of one loop. A loop's genes are its slots: the rows,
/// the columns, the local loop, and the stores from the innermost outward.
///
/// A factor is canonical if no smaller one needs as few iterations around it.
/// Only those are searched: a loop of n has about 2√n, divisors or not.
class Space {
public:
  static constexpr unsigned kLocal = 2;

  Space(const Problem &problem, const Hierarchy &hierarchy);

  /// Admits only the tilings with a dataflow, and says what that came to.
  llvm::Expected<std::string> restrictTo(const Dataflow &dataflow);

  unsigned getGene(unsigned loop, unsigned slot) const {
    return loop * numSlots + slot;
  }
  unsigned getSlot(unsigned gene) const { return gene % numSlots; }
  /// The genes that can take more than one value.
  SmallVector<unsigned> getFreeGenes() const;
  /// The iterations that the slots before `gene` leave to it and those after.
  int64_t getRest(const Choice &choice, unsigned gene) const;
  /// The least canonical value of `gene`.
  int64_t getFirst(const Choice &choice, unsigned gene) const;
  /// The canonical value after, and before, that of `gene`, or the same again.
  int64_t getNext(const Choice &choice, unsigned gene) const;
  int64_t getPrevious(const Choice &choice, unsigned gene) const;
  /// Ascending values of `gene`: all if they are few, and otherwise a spread
  /// that is dense near its own.
  Sizes getValues(const Choice &choice, unsigned gene) const;

  /// The choice with the smallest tiles.
  Choice getLeast() const;
  /// Makes the factors canonical, and keeps the updates of a word in order.
  /// False if the grid is too small.
  bool normalize(Choice &choice) const;
  Tiling getTiling(const Choice &choice) const;
  /// The factor of `loop` in the group of time at `level`.
  int64_t getTrips(const Choice &choice, unsigned loop, unsigned level) const;
  /// Sorts the order at `level`, with the loops that have a factor there last,
  /// and returns those.
  MutableArrayRef<unsigned> getMoving(Choice &choice, unsigned level) const;
  /// The orders that keep some operand in place, or slide its window.
  SmallVector<Order, 0> getUsefulOrders() const;

  const Problem &problem;
  const Hierarchy &hierarchy;
  const unsigned numLoops;
  const unsigned numSlots;
  /// By gene.
  SmallVector<int64_t, 32> least;
  SmallVector<int64_t, 32> most;

private:
  void keepOrder(Choice &choice) const;
  void settle(Order &order, function_ref<bool(unsigned)> isMoving) const;
  void keepInPlace(unsigned operand);
  llvm::Error keepRows(unsigned input, unsigned weights);

  /// The operand that a dataflow keeps in place.
  const Operand *stationary = nullptr;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_MAPPING_SPACE_TILINGS_H
