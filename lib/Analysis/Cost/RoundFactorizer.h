//===- RoundFactorizer.h - A round's cost, as products ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_ROUNDFACTORIZER_H
#define GRIDLOOM_LIB_ANALYSIS_COST_ROUNDFACTORIZER_H

#include "Pricing.h"
#include "Product.h"
#include "Tables.h"

namespace mlir::grid::cost {

/// Finds the cost of a round as row factors times column factors, by running
/// its code once for all processors. That works if each condition, trip count,
/// size and target depends on the row alone or on the column alone.
class RoundFactorizer {
public:
  /// `round` must not run along a curve.
  RoundFactorizer(const Round &round, const Pricing &pricing,
                  ArrayRef<int64_t> slots)
      : round(round), pricing(pricing), machine(pricing.machine),
        tables(round, slots) {}

  /// Fails if this run of the round does not factorize, or may have a fault.
  FailureOr<std::vector<Product>> factorize(ArrayRef<Progression> newBox);

private:
  /// The rows or columns that reach an instruction, and how often.
  struct Side {
    int64_t begin;
    int64_t end;
    /// By position in the box. Null if all are 1.
    const int64_t *weights = nullptr;
  };
  struct ActiveSet {
    bool empty() const {
      return times == 0 || sides[0].begin >= sides[0].end ||
             sides[1].begin >= sides[1].end;
    }

    std::array<Side, 2> sides;
    int64_t times = 1;
  };

  LogicalResult run(const Code &code, const ActiveSet &active);
  LogicalResult run(const Work &work, ActiveSet active);
  LogicalResult run(const CountAccess &access, const ActiveSet &active);
  LogicalResult run(const Send &send, ActiveSet active);
  LogicalResult run(const Branch &branch, const ActiveSet &active);
  LogicalResult run(const Loop &loop, ActiveSet active);
  LogicalResult runOnLanes(const Loop &loop, const ActiveSet &active);
  static LogicalResult run(const auto &, const ActiveSet &) {
    return failure();
  }

  template <typename Factor>
  LogicalResult scale(ActiveSet &active, ArrayRef<Slot> operands,
                      Factor getFactor);
  LogicalResult add(Product product, const ActiveSet &active,
                    ArrayRef<Slot> target);

  const Round &round;
  const Pricing &pricing;
  const Description &machine;
  Tables tables;
  ArrayRef<Progression> box;
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 15> scratch;
  std::vector<Product> products;
  /// The trip counts of the lane loops that are running.
  SmallVector<int64_t> laneTrips;
  /// Backoff: each consecutive failure skips one more run than the last.
  int64_t failures = 0;
  int64_t runsToSkip = 0;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_ROUNDFACTORIZER_H
