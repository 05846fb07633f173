//===- Variations.cpp - The neighbours of a candidate ---------------------===//

#include "Variations.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace mlir::grid {

namespace {
class Varier {
public:
  Varier(const Trial &trial, const Forecast &figures, Goal goal);

  SmallVector<Variation, 0> run(bool isPromising);

private:
  /// Changes every nest for which `change` says that it did something.
  void vary(const Forecast &bound, double doubt,
            function_ref<bool(size_t, Tuning &)> change);
  void varyTurns(bool isPromising);
  void varyGrain(Grain grain, double doubt);
  void varyRoute(Route route, const Forecast &bound, double doubt);
  /// Whether the lowered nest has a transfer of one of these kinds.
  template <typename... Transfers>
  bool has(size_t nest) const {
    NestOp op = trial.getNest(nest);
    return op && op.walk([](Operation *each) {
                     return isa<Transfers...>(each) ? WalkResult::interrupt()
                                                    : WalkResult::advance();
                   }).wasInterrupted();
  }

  const Trial &trial;
  const Candidate &candidate;
  Forecast figures;
  Goal goal;
  /// With the best of schedules.
  Forecast rescheduled;
  SmallVector<Variation, 0> variations;
};
} // namespace

Varier::Varier(const Trial &trial, const Forecast &figures, Goal goal)
    : trial(trial), candidate(trial.getCandidate()), figures(figures),
      goal(goal), rescheduled(candidate.getIdeal()) {
  rescheduled.energy = figures.energy;
  rescheduled.steps =
      std::max(rescheduled.steps, figures.peakOps) * kLeastSlack;
  rescheduled.depth = figures.depth / 2;
  rescheduled.wireDepth = figures.wireDepth / 2;
}

void Varier::vary(const Forecast &bound, double doubt,
                  function_ref<bool(size_t, Tuning &)> change) {
  std::optional<Candidate> varied;
  for (size_t nest = 0; nest < candidate.getNumNests(); ++nest) {
    Tuning tuning = candidate.getTuning(nest);
    if (!candidate.isFree(nest) || !change(nest, tuning))
      continue;
    if (!varied)
      varied = candidate;
    varied->retune(nest) = std::move(tuning);
  }
  if (varied)
    variations.push_back({std::move(*varied), bound, doubt});
}

/// At each fork that matters, the best way of the other kind, and the next of
/// the same.
void Varier::varyTurns(bool isPromising) {
  constexpr double kLeastShare = 0.08;
  constexpr unsigned kMaxRank = 3;
  double total = candidate.getForecast().steps;
  for (size_t nest = 0; nest < candidate.getNumNests(); ++nest) {
    for (const Schedule::Turn &turn : candidate.getTurns(nest)) {
      double share = std::min(1.0, turn.steps / total);
      auto pick = [&](Pick way, double doubt) {
        variations.push_back(
            {candidate, rescheduled, doubt * (1.2 - share / 5)});
        variations.back().candidate.retune(nest).picks[turn.fork] = way;
      };
      bool isUsual = !candidate.getTuning(nest).picks.contains(turn.fork);
      if (share < kLeastShare || (isUsual && !isPromising))
        continue;
      if (isUsual)
        pick({!turn.pick.isLoop}, 1);
      if (turn.pick.rank < kMaxRank)
        pick({turn.pick.isLoop, turn.pick.rank + 1},
             1.1 + 0.1 * turn.pick.rank);
    }
  }
}

void Varier::varyGrain(Grain grain, double doubt) {
  vary(rescheduled, doubt, [&](size_t, Tuning &tuning) {
    return std::exchange(tuning.grain, grain) == Grain::Usual;
  });
}

void Varier::varyRoute(Route route, const Forecast &bound, double doubt) {
  if (candidate.getPlacement().topology.isSystolic)
    return;
  vary(bound, doubt, [&](size_t nest, Tuning &tuning) {
    return !std::exchange(tuning.route, route) &&
           has<HaloOp, RedistributeOp, TransposeOp, ScatterOp, GatherOp>(nest);
  });
}

SmallVector<Variation, 0> Varier::run(bool isPromising) {
  bool wantsDepth = goal.objective == Objective::Depth ||
                    goal.objective == Objective::WireDepth;
  varyTurns(isPromising);
  if (!isPromising)
    return std::move(variations);
  varyGrain(Grain::Fine, wantsDepth ? 2 : 1.05);
  vary(rescheduled, 1.15, [&](size_t nest, Tuning &tuning) {
    return !candidate.getPlan(nest).refetch &&
           !std::exchange(tuning.returnsEarly, true) &&
           (candidate.getPlacement().topology.isSystolic || tuning.route ||
            has<RedistributeOp, TransposeOp, ScatterOp, GatherOp>(nest));
  });
  if (wantsDepth) {
    varyGrain(Grain::Coarse, 1);
    varyGrain(Grain::Whole, 1.1);
    vary(rescheduled, 1, [&](size_t nest, Tuning &tuning) {
      constexpr int64_t kMaxWidening = 16;
      ArrayRef<Schedule::Turn> turns = candidate.getTurns(nest);
      tuning.widening *= 2;
      return tuning.widening <= kMaxWidening && !turns.empty() &&
             llvm::all_of(turns, [](const Schedule::Turn &turn) {
               return turn.pick.isLoop;
             });
    });
  }

  // Words that share links may save energy; shorter routes spend it.
  Forecast shared = figures;
  shared.energy = std::min(figures.energy, candidate.getIdeal().energy * 1.045);
  varyRoute(Route::Pipeline, wantsDepth ? rescheduled : shared,
            wantsDepth ? 1.2 : 1);
  if (wantsDepth || goal.objective == Objective::Steps)
    varyRoute(Route::Direct, rescheduled, 1.05);
  // A tree saves steps only where they mostly wait for hops.
  if (wantsDepth || figures.steps < 10 * figures.depth)
    varyRoute(Route::Tree, rescheduled, wantsDepth ? 1.05 : 1.2);
  return std::move(variations);
}

SmallVector<Variation, 0> listVariations(const Trial &trial,
                                         const Forecast &figures, Goal goal,
                                         bool isPromising) {
  return Varier(trial, figures, goal).run(isPromising);
}

std::string describeTunings(const Candidate &candidate) {
  static constexpr std::array<StringLiteral, 4> kGrains = {
      "whole blocks at a time", "coarser steps", "", "finer steps"};
  static constexpr std::array<StringLiteral, 3> kRoutes = {
      "direct messages", "pipelines throughout", "trees"};
  SetVector<std::string, SmallVector<std::string>, std::set<std::string>> parts;
  for (size_t nest = 0; nest < candidate.getNumNests(); ++nest) {
    const Tuning &tuning = candidate.getTuning(nest);
    for (const auto &[fork, pick] : tuning.picks)
      parts.insert((pick.isLoop ? "loop" : "wavefront") +
                   (pick.rank == 0 ? "" : " " + std::to_string(pick.rank + 1)) +
                   " in time");
    parts.insert(kGrains[llvm::to_underlying(tuning.grain)].str());
    if (tuning.route)
      parts.insert(kRoutes[llvm::to_underlying(*tuning.route)].str());
    if (tuning.widening > 1)
      parts.insert(llvm::formatv("halos for {0} iterations", tuning.widening));
    if (tuning.returnsEarly)
      parts.insert("results home early");
    if (tuning.frugality > 0)
      parts.insert(llvm::formatv("frugality {0}", tuning.frugality));
  }
  parts.remove("");
  return parts.empty() ? "" : ", " + llvm::join(parts, ", ");
}

} // namespace mlir::grid
