//===- ReuseBound.h - The energy that any mapping needs ---------*- C++ -*-===//
//
// Only so many instances of a statement can run on a given number of words: for
// a matmul, (X / 3)^1.5 on X words, by the inequality of Loomis and Whitney. So
// a memory of limited size must be refilled, and many processors must each get
// copies.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_ANALYSIS_REUSEBOUND_H
#define GRIDLOOM_ANALYSIS_REUSEBOUND_H

#include "gridloom/Analysis/LowerBounds.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// Lower bounds on the energy of a function, however its statements are placed
/// and scheduled.
class ReuseBound {
public:
  /// At most `coefficient * X^power` instances of a statement can run on X
  /// words.
  struct Limit {
    double coefficient;
    double power;
    /// The most words that the arrays which count towards X have in all.
    double words;
  };
  /// A statement whose instances form a box.
  struct Work {
    double instances;
    int64_t ops;
    int64_t accesses;
    SmallVector<Limit, 0> limits;
  };

  ReuseBound() = default;
  /// Bounds nothing unless `function` is in the Normal or the Mapped stage.
  /// `machine` says what counts as an operation.
  ReuseBound(func::FuncOp function, const Description &machine);

  /// The bounds that are above 0, for a program with these figures whose
  /// processors hold at most `memoryWords`.
  SmallVector<LowerBound, 2> get(const Figures &figures,
                                 const Description &machine,
                                 int64_t memoryWords) const;

  /// As `Liveness` counts it. Nothing on a machine without stores.
  std::optional<int64_t> getLeastTraffic() const { return leastTraffic; }

private:
  /// By nest.
  std::vector<SmallVector<Work, 0>> nests;
  /// The bytes of the narrowest word.
  int64_t wordBytes = 8;
  std::optional<int64_t> leastTraffic;
};

} // namespace mlir::grid

#endif // GRIDLOOM_ANALYSIS_REUSEBOUND_H
