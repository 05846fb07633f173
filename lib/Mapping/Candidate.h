//===- Candidate.h - One way to map a whole function ------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_CANDIDATE_H
#define GRIDLOOM_LIB_MAPPING_CANDIDATE_H

#include "Placement.h"
#include "Schedule.h"

#include <memory>

namespace mlir::grid {

/// Why a nest runs on one processor.
enum class Fallback : uint8_t { None, Confined, TooIntricate };

/// What the search may vary about a nest once it is placed.
struct Tuning {
  std::map<Fork, Pick> picks;
  Grain grain = Grain::Usual;
  std::optional<Route> route;
  /// Whether last values go home at once, and not when the nest ends.
  bool returnsEarly = false;
  /// How many iterations of a time loop share one exchange of halos.
  int64_t widening = 1;
  /// How hard the schedule tries to save memory.
  unsigned frugality = 0;
  Fallback fallback = Fallback::None;
};

/// All that a candidate writes on a nest.
struct NestPlan {
  bool operator==(const NestPlan &) const = default;

  SmallVector<MappingAttr> mappings;
  std::optional<uint64_t> refetch;
  std::optional<Route> route;
  int64_t widening = 1;
};

/// A placement of a function with a schedule for each nest. Copies are cheap,
/// and share what is known about the placement.
class Candidate {
public:
  Candidate(std::shared_ptr<const Subject> source, Placement chosen);

  const Subject &getSubject() const { return *shared->subject; }
  const Placement &getPlacement() const { return shared->placement; }
  bool sharesPlacement(const Candidate &other) const {
    return shared == other.shared;
  }
  size_t getNumNests() const { return nests.size(); }
  const NestEstimate &getEstimate(size_t nest) const {
    return shared->estimates[nest];
  }
  /// Whether the search may change the times of a nest.
  bool isFree(size_t nest) const;
  /// Whether some nest has this fallback, or one that is listed after it.
  bool hasFallback(Fallback least) const;
  const Tuning &getTuning(size_t nest) const { return nests[nest].tuning; }
  /// The nest must be scheduled again after this.
  Tuning &retune(size_t nest);
  /// The cost if nothing had to wait.
  Forecast getIdeal() const;

  /// Chooses the times that are missing. The functions below need them.
  void schedule();
  const NestPlan &getPlan(size_t nest) const { return nests[nest].plan; }
  ArrayRef<Schedule::Turn> getTurns(size_t nest) const {
    return nests[nest].turns;
  }
  bool hasSamePlans(const Candidate &other) const;
  /// The cost if processors wait as the times demand.
  Forecast getForecast() const;
  /// The nest that takes the most steps.
  size_t getHeaviestNest() const;

  /// Gives a nest the next plan that needs less memory, or with `hurries` one
  /// of the last. False if there is none.
  bool saveMemory(size_t index, bool hurries);
  /// Gives a nest a plan that is easier to analyse. False if there is none.
  bool saveAnalysis(size_t index);

  /// Writes the layouts and plans into `function`, which is the subject's or a
  /// copy of it. A nest whose halos are widened gets other statements.
  void apply(func::FuncOp function) const;
  /// The model of a nest to which this has been applied.
  FailureOr<Model> getModel(size_t index, NestOp applied) const;

private:
  struct Shared {
    std::shared_ptr<const Subject> subject;
    Placement placement;
    std::vector<NestEstimate> estimates;
    std::vector<std::optional<DependenceGraph>> graphs;
    double homeWords = 0;
  };
  struct Nest {
    Tuning tuning;
    bool isScheduled = false;
    NestPlan plan;
    SmallVector<Schedule::Turn, 2> turns;
    double steps = 0;
  };

  void schedule(size_t index);
  void keepOrGather(size_t index);
  Forecast addPrimitives(Forecast nestsAlone) const;

  std::shared_ptr<Shared> shared;
  std::vector<Nest> nests;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_CANDIDATE_H
