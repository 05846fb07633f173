//===- Join.h - Placements, joined along the dataflow -----------*- C++ -*-===//
//
// Each distinct nest is searched once, and keeps a placement for each place of
// its heaviest statement. An array has one layout for all nests, so a nest that
// wants another pays for moving the words. The join chooses the placements and
// the layouts together.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_JOIN_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_JOIN_H

#include "NestGraph.h"
#include "Placements.h"

namespace mlir::grid {

/// One way to place a distinct nest.
struct NestOption {
  /// Whether it has a tree that the user has asked for.
  bool isNamed() const {
    return rewrite.kind != Rewrite::Matmul && !rewrite.algorithms.empty();
  }
  /// Whether nothing that the model knows tells the two apart.
  bool isLike(const NestOption &other) const;

  /// The layouts of its shared arrays are only those that it likes best.
  FoundPlacement found;
  Rewrite rewrite;
  Metrics estimate;
  /// For each shared array, what each layout of the array's class adds to that.
  std::vector<std::vector<Metrics>> layoutPrices;
};

class Join;

/// An option for each nest of a function, and a layout for each array.
struct Assignment {
  const Join *join = nullptr;
  SmallVector<const NestOption *> options;
  SmallVector<AffineMap> layouts;
  /// Of each nest, with the prices of these layouts.
  SmallVector<Metrics, 0> estimates;
  /// Their sum, with the corrections.
  Metrics cost;
};

/// The options of all nests on one topology.
class Join {
public:
  /// What is known of an option of a distinct nest beyond its estimate: a cost
  /// to add, or nothing if it is ruled out.
  using Correction =
      function_ref<std::optional<Metrics>(unsigned, const NestOption &)>;

  /// Searches the placements of each distinct nest, for each topology on which
  /// the named algorithms can be used.
  static FailureOr<std::deque<Join>> build(NestGraph &graph,
                                           ArrayRef<Topology> topologies,
                                           const SearchOptions &options);

  Join(const NestGraph &graph, const Topology &topology);

  ArrayRef<NestOption> getOptions(unsigned distinctNest) const {
    return options[distinctNest];
  }
  /// The cheapest assignment, unless some nest has no option left.
  std::optional<Assignment> solve(Goal goal, Correction correction) const;

  const Topology topology;
  /// For each distinct nest, the most that the homes of other arrays take while
  /// one of its members runs, if each has its widest layout.
  SmallVector<Footprint> otherHomes;
  /// Whether the memory holds at least the homes then.
  bool homesFit = false;

private:
  using Costs = std::vector<SmallVector<std::optional<Metrics>, 0>>;

  LogicalResult placeNest(unsigned index, Goal goal,
                          const SearchOptions &settings);
  void addOption(unsigned index, const FoundPlacement &found,
                 const SearchOptions &settings);
  void addMatmuls(unsigned index, Goal goal, const SearchOptions &settings);
  bool offerLayouts(Goal goal);
  bool usesRequiredTrees() const;
  Assignment getAssignment(const Costs &costs, ArrayRef<unsigned> chosen) const;
  Assignment solve(const Costs &costs, const Metrics &weights) const;

  const NestGraph &graph;
  /// By class of arrays.
  std::vector<LayoutOffer> offers;
  /// By distinct nest.
  std::vector<std::vector<NestOption>> options;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_JOIN_H
