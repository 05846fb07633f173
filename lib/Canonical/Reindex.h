//===- Reindex.h - Rebuilds a nest with new loops ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_CANONICAL_REINDEX_H
#define GRIDLOOM_LIB_CANONICAL_REINDEX_H

#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

/// A statement with new coordinates.
struct Reindexed {
  /// Starts with the statement's current coordinates.
  explicit Reindexed(const Statement &statement);

  const Statement *statement;
  std::string label;
  IntSet domain;
  SmallVector<int64_t> path;
  /// The old coordinates, in terms of the new.
  Exprs source;
  /// For each new loop, the old one's variable that names it, or null.
  SmallVector<Value> variables;
};

/// Replaces `nest` by one for each outermost loop of `statements`, which are in
/// the order of their paths, and returns those. Changes nothing and returns
/// none if a domain is no polyhedron, or the budget runs out.
SmallVector<NestOp> reindex(NestOp nest, ArrayRef<Reindexed> statements);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_CANONICAL_REINDEX_H
