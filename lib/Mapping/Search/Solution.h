//===- Solution.h - One way to map a whole function -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_SOLUTION_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_SOLUTION_H

#include "ScheduleSearch.h"

#include "gridloom/Lowering/Memory.h"

namespace mlir::grid {

/// A layout for each array of a function, and a candidate for each nest.
struct Solution {
  struct Nest {
    bool operator==(const Nest &) const = default;

    const ScheduleSearch *search;
    const Candidate *candidate;
  };

  /// What has turned out about the memory of the whole function.
  enum class Fit : uint8_t { Unknown, Confirmed, Overflows };

  /// The sum over the nests. Its steps and depth are upper bounds, since a
  /// processor may start a nest while others finish the one before.
  Metrics getSum() const;
  Metrics getCost() const {
    return figures ? Metrics::get(*figures) : getSum();
  }
  /// How many nests have an estimate where their rivals have exact figures.
  size_t countGuesses() const;
  /// Whether it is known to fit, or each nest fits what the others are expected
  /// to leave it.
  bool fits() const;
  /// The most by which a nest is known not to.
  int64_t getShortage() const;

  /// Maps `function`, the one that was searched or a copy. Returns what has
  /// become of each nest.
  FailureOr<SmallVector<Fragment, 0>> apply(func::FuncOp function) const;
  /// Distributes a copy of the whole function, and finishes its routes. It
  /// takes the way of the passes, since a buffer's size depends on how the
  /// loops and sets are written.
  LogicalResult lower(const NestGraph &graph);
  /// Analyses the whole function, unless that takes too long.
  LogicalResult analyze(const NestGraph &graph);
  /// Plans the buffers of the whole function.
  LogicalResult measureMemory(const NestGraph &graph);
  /// Whether it fits with so much to spare that nothing need be measured.
  bool hasHeadroom(const NestGraph &graph) const;

  /// How many were found before it.
  size_t number;
  const Join *join;
  SmallVector<AffineMap> layouts;
  SmallVector<Nest> nests;

  /// Of the whole function, without the memory, once it is analysed.
  std::optional<Figures> figures;
  /// Once it is measured: what each nest needs, and the greatest need of all.
  SmallVector<int64_t> needs;
  std::optional<MemoryNeed> peak;
  /// Once it is lowered: the copy, and for each nest and primitive there the
  /// nest that it comes from.
  std::shared_ptr<Draft> lowered;
  SmallVector<std::optional<unsigned>> owners;
  Fit fit = Fit::Unknown;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_SOLUTION_H
