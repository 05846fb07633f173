//===- Anchors.h - The words at which statements can run --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SPACE_ANCHORS_H
#define GRIDLOOM_LIB_MAPPING_SPACE_ANCHORS_H

#include "Topology.h"

namespace mlir::grid {

/// A word at whose home a statement can run.
struct Anchor {
  bool operator==(const Anchor &) const = default;

  Value array;
  AffineMap subscripts;
};

/// The anchors of each statement, the likeliest first: the words that it names,
/// and those of statements with which it shares a scalar or a private array.
std::vector<SmallVector<Anchor>> listAnchors(const Model &model);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SPACE_ANCHORS_H
