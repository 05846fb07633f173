//===- Dependences.h - The dependences of a nest, classified ----*- C++ -*-===//
//
// docs/dependences.md defines the classes. They explain a nest to its author;
// the mapper and the legality check work on the exact sets instead.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_ANALYSIS_DEPENDENCES_H
#define GRIDLOOM_ANALYSIS_DEPENDENCES_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

struct DependenceSummary {
  enum class Role : uint8_t { Flow, Input, Overwrite };
  enum class Kind : uint8_t {
    Uniform,
    Broadcast,
    Reduction,
    Transpose,
    General
  };
  /// The communication that a dependence needs if its ends lie in different
  /// tiles.
  enum class Boundary : uint8_t { Nothing, Halo, Collective };

  Role role;
  /// The earlier access, which an input lacks, and the later one.
  Operation *source;
  Operation *sink;
  /// As in `A[i - 1, j]`, over the loops that the relation names: those of
  /// the read, or for an overwrite of the earlier access.
  std::string word;
  /// One line for each polyhedron of the relation.
  SmallVector<std::string, 1> relation;

  Kind kind = Kind::General;
  /// For a uniform dependence, the later instance minus the earlier.
  SmallVector<int64_t> distance;
  /// For a broadcast or a reduction, the later statement's loops that it spans.
  SmallVector<unsigned> loops;
  /// Whether it carries a running total. With a distance it is still uniform.
  bool accumulates = false;
  Boundary boundary = Boundary::Nothing;
};

struct NestDependences {
  NestOp nest;
  /// Why the dependences are not known, or empty.
  std::string unknown;
  /// Whether the boundaries are those of the mappings, or of plain tiles.
  bool isMapped = false;
  SmallVector<DependenceSummary, 0> dependences;

  /// Whether the nest is a system of uniform recurrences.
  bool isUniform() const;
};

/// Classifies the dependences of a nest of statements, within `workLimit`
/// operations on sets. Fails, with an error, for a malformed nest.
FailureOr<NestDependences> classifyDependences(NestOp nest, uint64_t workLimit);

raw_ostream &operator<<(raw_ostream &os, const NestDependences &nest);

} // namespace mlir::grid

#endif // GRIDLOOM_ANALYSIS_DEPENDENCES_H
