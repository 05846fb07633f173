//===- Names.h - Algorithms as a user names them ----------------*- C++ -*-===//

#ifndef GRIDLOOM_ALGORITHMS_NAMES_H
#define GRIDLOOM_ALGORITHMS_NAMES_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

struct NamedAlgorithm {
  /// Reads a list such as `mergesort,s3mm:batches=3`.
  static llvm::Expected<SmallVector<NamedAlgorithm, 0>> parse(StringRef text);

  /// The name of the corresponding algorithm on a single core.
  StringRef getCoreName() const;

  /// A single-core name is stored as its counterpart on the grid.
  Algorithm algorithm;
  /// The one option that some algorithms have; 1 for a flag that is set.
  std::optional<int64_t> option;
  /// Whether the user gave a single-core name, and whether that name means the
  /// source's serial loop, which has no counterpart on the grid.
  bool isForCore = false;
  bool isSerial = false;
};

SmallVector<Algorithm> getAllAlgorithms();

} // namespace mlir::grid

#endif // GRIDLOOM_ALGORITHMS_NAMES_H
