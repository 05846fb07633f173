//===- Distribution.h - What an argument's data looks like ------*- C++ -*-===//

#ifndef GRIDLOOM_DIALECT_DISTRIBUTION_H
#define GRIDLOOM_DIALECT_DISTRIBUTION_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// How seeded data is drawn for an argument. Messages no longer show which
/// words are subscripts, so the argument's attributes keep this.
struct Distribution {
  static constexpr StringLiteral kRangeAttr = "grid.range";
  static constexpr StringLiteral kAscendingAttr = "grid.ascending";
  static constexpr StringLiteral kDominantAttr = "grid.dominant";

  /// Both ends are included.
  struct Range {
    int64_t least = 0;
    int64_t most = 0;

    bool operator==(const Range &) const = default;
  };

  /// Wide enough that words seldom repeat, and without the divisor 0.
  static Range getDefaultRange(Type integer);

  /// Whether `attribute` is one of those above, and suits an argument of
  /// `type`.
  static bool isValid(NamedAttribute attribute, Type type);

  static Distribution of(func::FuncOp function, unsigned argument);
  void record(func::FuncOp function, unsigned argument) const;

  bool operator==(const Distribution &) const = default;

  /// Of integers, if not the default.
  std::optional<Range> range;
  /// The integers rise from one end of the range to the other, as the starts of
  /// a sparse matrix's rows do.
  bool isAscending = false;
  /// The diagonal of a square matrix of floats outweighs the rest of its row,
  /// so that elimination needs no pivoting.
  bool isDominant = false;
};

} // namespace mlir::grid

#endif // GRIDLOOM_DIALECT_DISTRIBUTION_H
