//===- ParallelLoops.h - Which iterations may run in parallel ---*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ALGORITHMS_PARALLELLOOPS_H
#define GRIDLOOM_LIB_ALGORITHMS_PARALLELLOOPS_H

#include "gridloom/Dialect/GridOps.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::grid {

/// Perfectly nested loops of a `grid.pram` with constant bounds, whose
/// iterations give the sequential result when they run in lock step.
struct ParallelLoop {
  /// How the iterations share an array.
  enum class Role : uint8_t {
    /// No iteration writes it, or each accesses its own words.
    Plain,
    /// One store writes it, and nothing reads it. The last iteration wins.
    Scattered,
    /// It is only updated in place, as in `A[f(i)] += x`.
    Updated,
    /// It is one word that each iteration allocates.
    Scratch
  };

  /// Takes as many loops from `outermost` inward as are parallel. If none is,
  /// the error says why.
  static llvm::Expected<ParallelLoop> get(scf::ForOp outermost);

  Block &getBody() const { return *scf::ForOp(loops.back()).getBody(); }
  /// Whether these subscripts name a different word in each iteration.
  bool isExclusive(ValueRange subscripts) const;

  SmallVector<scf::ForOp, 2> loops;
  SmallVector<int64_t, 2> trips;
  DenseMap<Value, Role> roles;
  /// Whether some writes must take effect in the order of the iterations.
  bool isOrdered = false;
};

/// A store of `combiner`'s result to the word that one of its operands loads.
struct Update {
  static std::optional<Update> match(memref::StoreOp store);

  memref::LoadOp load;
  Operation *combiner;
  /// The combiner's other operand.
  Value term;
};

/// The trip count of a loop with constant bounds.
std::optional<int64_t> countTrips(scf::ForOp loop);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_ALGORITHMS_PARALLELLOOPS_H
