//===- ScheduleSearch.h - The best times for a placed nest ------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_SCHEDULESEARCH_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_SCHEDULESEARCH_H

#include "Candidate.h"

#include <set>

namespace mlir::grid {

/// What the rest of the function leaves to a nest.
struct Room {
  Footprint otherHomes;
  /// What its buffers are packed for, in the unit of the memory.
  Capacity left;
  /// Whether the memory grows if they take more.
  bool isElastic = false;
  /// Whether the function has other nests, so that its fit is judged again as
  /// a whole.
  bool isShared = false;
};

/// A local search over the schedules of one placed nest, by exact figures. It
/// goes a step at a time, so that its caller can turn to another placement
/// after each. Steps must be taken within the nest's sets.
class ScheduleSearch {
public:
  /// `ideal` is the cost if nothing had to wait. A search without a placed nest
  /// finds nothing.
  ScheduleSearch(DistinctNest &nest, std::unique_ptr<PlacedNest> placed,
                 const Metrics &ideal, const Room &room);

  /// Takes a step towards a best candidate that is known to fit. Returns false
  /// if there is one, or can be none.
  FailureOr<bool> secure(Goal goal);
  /// Takes a step towards a better one. Returns false if there is nothing to
  /// try, or unless it `isCurious` nothing that is expected to gain.
  FailureOr<bool> explore(Goal goal, bool isCurious);
  /// Plans the buffers of all candidates that are lowered.
  LogicalResult packAll();

  /// The best that is lowered and not known to overflow, or null.
  const Candidate *getBest(Goal goal) const;
  /// The one that was lowered last, or null.
  const Candidate *getLatest() const { return latest; }
  /// The one that is known to need the least memory, or null.
  const Candidate *getLeanest() const;
  /// The least that a candidate which is not lowered yet is expected to cost.
  std::optional<Metrics> getProspect(Goal goal) const;

  bool fits(const Candidate &candidate) const {
    return candidate.packedFor &&
           (room.isElastic || candidate.need <= room.left.amount);
  }
  /// Whether it has an estimate where a rival has exact figures.
  bool isGuess(const Candidate &candidate) const {
    return nest.hasExactFit && !candidate.figures;
  }
  /// Whether all its schedules were too intricate to lower.
  bool isTooIntricate() const;
  const PlacedNest &getPlaced() const { return *placed; }

  const Metrics ideal;
  const Room &room;

private:
  /// Returns the candidate if it is new.
  Candidate *schedule(const ScheduleChoice &choice, const Candidate *parent);
  void giveUp(const ScheduleChoice &choice);
  void scheduleLeaner(const Candidate &candidate, int64_t need);
  LogicalResult lower(Candidate &candidate);
  LogicalResult analyze(Candidate &candidate);
  LogicalResult pack(Candidate &candidate);
  std::optional<size_t> findBest(Goal goal) const;
  std::optional<size_t> findWaiting(Goal goal) const;
  std::optional<ScheduleChoice> findNeighbour(Goal goal) const;

  DistinctNest &nest;
  std::unique_ptr<PlacedNest> placed;
  std::deque<Candidate> candidates;
  const Candidate *latest = nullptr;
  std::set<ScheduleChoice> tried;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_SCHEDULESEARCH_H
