//===- ProgramSearch.h - The best mapping of a function ---------*- C++ -*-===//
//
// The join proposes, and the exact analysis decides. Each nest of a proposal is
// lowered and analysed alone. Its figures then correct the estimate of its
// option, and the join runs again. The search ends with its allowance of work,
// or sooner if the estimates promise no gain.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_PROGRAMSEARCH_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_PROGRAMSEARCH_H

#include "Solution.h"

#include "llvm/ADT/BitVector.h"

namespace mlir::grid {

class ProgramSearch {
public:
  /// If it `isOptional`, the caller has another way to run the function, so it
  /// gives up sooner when nothing fits.
  ProgramSearch(NestGraph &graph, std::deque<Join> all,
                const SearchOptions &options, bool isOptional);

  /// Searches for `goal`, and returns the best solution, which fits as a whole.
  /// Null if there is none.
  FailureOr<Solution *> run(Goal goal);
  /// After a `run` on a small function, searches briefly for the other
  /// objectives, and refines what is then best for `goal`.
  LogicalResult polish(Goal goal);
  /// Analyses the solutions that no other beats by the sums over their nests.
  LogicalResult analyzeFront();
  /// As `run`, among the solutions so far.
  FailureOr<Solution *> conclude(Goal goal);
  /// Lets a default memory that has proved too small grow to what the best
  /// solution needs. Returns whether that was so.
  bool liftLimit();

  /// Where nothing fits, the solution that comes closest. Null if some nest
  /// could not be lowered at all.
  Solution *getClosest();
  /// The distinct nests of which that was so in the last assignment.
  ArrayRef<unsigned> getTooIntricate() const { return tooIntricate; }
  std::deque<Solution> &getSolutions() { return solutions; }
  /// Whether a solution fits as a whole.
  FailureOr<bool> confirmFit(Solution &solution);

private:
  /// What a round is for.
  enum class Aim : uint8_t {
    /// To have all nests of the most promising assignment fit.
    Fit,
    /// The same, among the options that have been lowered.
    Secure,
    /// That, and then to refine their schedules.
    Refine,
    /// To try what is expected to be best.
    Explore,
    /// To try something on the heaviest nest, whatever is expected.
    Wander
  };
  /// A distinct nest on one topology.
  struct Record {
    Room room;
    /// By the option and the layouts.
    std::map<SmallVector<const void *>, std::unique_ptr<ScheduleSearch>>
        searches;
    /// For each option, the one that a round took up last.
    llvm::MapVector<const NestOption *, const ScheduleSearch *> latest;
  };

  static bool staysWithKnown(Aim aim) {
    return aim == Aim::Secure || aim == Aim::Refine;
  }
  /// Whether the whole function can be lowered for each finalist.
  bool isSmall() const;
  double getAllowance(Goal goal, const Solution &best, double spent) const;
  /// What the join should add to an estimate, or nothing to rule it out.
  std::optional<Metrics> getCorrection(const ScheduleSearch &search,
                                       unsigned index, Goal goal,
                                       Aim aim) const;
  std::optional<Metrics> correct(const Record &record, unsigned index,
                                 const NestOption &option, Goal goal,
                                 Aim aim) const;
  std::optional<Assignment> join(Goal goal, Aim aim) const;
  FailureOr<bool> takeStep(ScheduleSearch &search, unsigned index, Goal goal,
                           Aim aim) const;
  /// Takes a step with each nest. Returns whether that has taught it anything.
  FailureOr<bool> advance(const Assignment &assignment, Goal goal, Aim aim);
  /// Joins, and advances the result.
  FailureOr<bool> runRound(Goal goal, Aim aim);
  void addSolutions(const Assignment &assignment,
                    ArrayRef<ScheduleSearch *> searches, Goal goal);
  void addSolution(const Assignment &assignment,
                   SmallVector<Solution::Nest> nests);
  void findWaste(const Solution &solution, Goal goal);
  LogicalResult findFit(Goal goal);
  LogicalResult improve(Goal goal, double allowance, ArrayRef<Aim> aims);
  LogicalResult secure(Goal goal);
  SmallVector<Solution *> rankFitting(Goal goal);
  FailureOr<Solution *> pickWinner(Goal goal);
  void tightenRooms(const Solution &solution);

  NestGraph &graph;
  std::deque<Join> joins;
  const SearchOptions &options;
  bool isOptional;
  /// Whether the memory is the default.
  bool mayGrow;
  /// By distinct nest.
  std::map<const Join *, std::deque<Record>> records;
  /// Those on which the primitives alone overflow.
  DenseSet<const Join *> abandoned;
  /// For each distinct nest, whether it is worth more than one try.
  BitVector matters;
  /// And what it cost in the last solution that fitted.
  std::vector<Metrics> lastCosts;
  std::deque<Solution> solutions;
  SmallVector<unsigned> tooIntricate;
  Assignment last;
  bool isLifted = false;
  /// The named ones, which only save depth or steps.
  bool triesMatmuls = false;
  double lastAllowance = 0;
  /// What lowering the function once took.
  std::optional<uint64_t> firstWork;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_PROGRAMSEARCH_H
