//===- Match.h - Code that differs only by offsets --------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_CANONICAL_MATCH_H
#define GRIDLOOM_LIB_CANONICAL_MATCH_H

#include "gridloom/Dialect/GridOps.h"

#include "llvm/ADT/MapVector.h"

namespace mlir::grid {

/// For each access in one piece of code, the constants that the matching access
/// in another adds to its subscripts.
using Shifts = llvm::MapVector<Operation *, SmallVector<int64_t, 4>>;

/// Compares two pieces of a plain nest.
class Match {
public:
  /// The second piece may lack a `peeled` loop, which then counts as 0.
  explicit Match(std::optional<unsigned> peeled = std::nullopt)
      : peeled(peeled) {}

  /// Whether statements, loops and conditions are equal apart from `shifts`.
  bool matches(ArrayRef<Operation *> firsts, ArrayRef<Operation *> seconds);
  /// The same for two values in statements.
  bool matches(Value first, Value second);

  Shifts shifts;

private:
  bool matchControl(Operation *first, Operation *second);
  bool matchInStatements(Operation *first, Operation *second);
  bool matchAccess(Operation *first, Operation *second);
  bool matchPending();
  bool pair(Value first, Value second);

  std::optional<unsigned> peeled;
  DenseMap<Value, Value> counterparts;
  SmallVector<std::pair<Operation *, Operation *>> pending;
};

/// The ops of a block of a nest, without any terminator.
SmallVector<Operation *> getOps(Block &block);

/// The number of iterations of `loop` that move the subscripts by `count` times
/// `shifts`, if that is a whole number.
std::optional<int64_t> getAdvance(const Shifts &shifts, unsigned loop,
                                  int64_t count = 1);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_CANONICAL_MATCH_H
