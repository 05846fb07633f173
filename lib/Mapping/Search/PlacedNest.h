//===- PlacedNest.h - A nest whose placement is settled ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_PLACEDNEST_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_PLACEDNEST_H

#include "../Draft.h"
#include "Join.h"
#include "Schedule.h"

namespace mlir::grid {

/// What the search may vary about a nest once it is placed.
struct ScheduleChoice {
  auto operator<=>(const ScheduleChoice &) const = default;

  /// How it differs from the usual, as in ", finer steps".
  std::string describe() const;
  /// The next that needs less memory, if there is one.
  std::optional<ScheduleChoice> saveMemory() const;

  std::map<Fork, Pick> picks;
  Grain grain = Grain::Usual;
  std::optional<Route> route;
  /// Whether last values go home at once, and not when the nest ends.
  bool returnsEarly = false;
  /// How many iterations of a time loop share one exchange of halos.
  int64_t widening = 1;
  /// How hard the schedule tries to save memory.
  unsigned memoryPressure = 0;
  /// Whether lowering it may take all the work that the passes allow.
  bool isLastResort = false;
};

/// All that is written on a nest.
struct NestMapping {
  bool operator==(const NestMapping &) const = default;

  SmallVector<MappingAttr> mappings;
  std::optional<uint64_t> refetch;
  std::optional<Route> route;
  int64_t widening = 1;
};

/// The times of a placed nest.
struct Scheduled {
  /// For each of the nests that its rewrite leaves.
  SmallVector<NestMapping, 1> nests;
  /// Those of the heaviest.
  SmallVector<Schedule::Turn, 2> turns;
  /// An estimate in which processors wait as the times demand.
  Metrics estimate;
  /// Whether its steps are larger than is best, for the sake of the analysis.
  bool isCoarsened = false;
};

/// A distinct nest with a placement and a rewrite. All its functions must be
/// called within that nest's sets.
class PlacedNest {
public:
  /// `layouts` take the place of those that `option` likes. Null if the rewrite
  /// turns out to be impossible.
  static std::unique_ptr<PlacedNest> get(const DistinctNest &nest,
                                         const NestOption &option,
                                         ArrayRef<AffineMap> layouts, Goal goal,
                                         const SearchOptions &options);

  PlacedNest(const DistinctNest &nest, const NestOption &option,
             const SearchOptions &options);

  /// Nothing if that is too intricate. `otherHomes` is what the arrays of other
  /// nests take of the memory.
  std::optional<Scheduled> schedule(const ScheduleChoice &choice,
                                    Footprint otherHomes);

  /// A copy of the isolated function, with the layouts.
  Draft copy() const;
  /// Rewrites and maps `target`, a member or a copy whose arrays have layouts.
  /// Returns nothing if the rewrite spends its budget.
  std::optional<Fragment> apply(const Scheduled &times, NestOp target) const;
  /// Distributes the result and finishes its routes. Returns false if that
  /// takes too much work. Fails, with an error, on a mapping of the user's that
  /// is illegal.
  FailureOr<bool> lower(const Scheduled &times, const Fragment &fragment,
                        bool isLastResort) const;
  /// The number of the nest of a fragment that takes the most steps.
  unsigned getHeaviestPart() const;
  /// The statement that takes the most steps in `applied`, the nest of a
  /// fragment with that number. Null if nothing runs there.
  StmtOp getHeaviestStatement(unsigned part, NestOp applied) const;

  const DistinctNest &nest;
  const NestOption &option;
  Placement placement;

private:
  /// One of the nests that the rewrite leaves.
  struct Part {
    Part(const NestProfile &profile, Placement placement)
        : profile(&profile), placement(std::move(placement)),
          estimate(profile.estimate(this->placement)) {}

    const NestProfile *profile;
    Placement placement;
    NestEstimate estimate;
    std::optional<DependenceGraph> graph;
  };

  LogicalResult placeParts(Goal goal);

  const SearchOptions &options;
  /// The rewritten function, and the profiles of its nests.
  std::optional<Draft> rewritten;
  std::deque<NestProfile> profiles;
  std::deque<Part> parts;
  /// Of the arrays that the rewrite adds.
  SmallVector<AffineMap> newLayouts;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_PLACEDNEST_H
