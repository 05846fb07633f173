//===- ProgramSearch.cpp - The best mapping of a function -----------------===//

#include "ProgramSearch.h"
#include "../Tuning.h"
#include "Ranking.h"

#include <atomic>
#include <cmath>

namespace mlir::grid {

ProgramSearch::ProgramSearch(NestGraph &graph, std::deque<Join> all,
                             const SearchOptions &options, bool isOptional)
    : graph(graph), joins(std::move(all)), options(options),
      isOptional(isOptional),
      mayGrow(!getMachine(graph.function).getCapacity()),
      matters(graph.distinct.size()), lastCosts(graph.distinct.size()) {
  if (!matters.empty())
    matters.set(graph.getHeaviest());
  Capacity memory = getMemory(graph.function);
  for (const Join &join : joins) {
    std::deque<Record> &own = records[&join];
    for (auto [index, homes] : llvm::enumerate(join.otherHomes)) {
      const NestGraph::Nest &first =
          graph.nests[graph.distinct[index].members.front()];
      // The default memory grows for code that must run on one processor.
      bool isConfined = llvm::any_of(first.arrays, [&](unsigned array) {
        return graph.arrays[array].rule == LayoutRule::Origin;
      });
      own.emplace_back().room = {
          homes,
          {memory.amount - memory.measure(homes), memory.unit},
          mayGrow && isConfined,
          graph.nests.size() > 1 && !isConfined};
    }
  }
}

bool ProgramSearch::liftLimit() {
  if (!mayGrow || !getClosest())
    return false;
  isLifted = true;
  abandoned.clear();
  solutions.clear();
  for (std::deque<Record> &own : llvm::make_second_range(records))
    for (Record &record : own)
      record.room.isElastic = true;
  return true;
}

bool ProgramSearch::isSmall() const {
  return static_cast<double>(firstWork.value_or(0) * kTuning.finalists) <=
         kTuning.work;
}

/// A small program has little to gain, and so has one that is near its ideal.
/// What was `spent` on a first fit counts against a small one.
double ProgramSearch::getAllowance(Goal goal, const Solution &best,
                                   double spent) const {
  auto processors = static_cast<double>(goal.processors);
  double ops = 0;
  for (unsigned index : llvm::seq(graph.distinct.size()))
    ops += graph.getOps(index);
  double size = std::max(std::sqrt(ops / kTuning.largeProgram),
                         processors / kTuning.largeGrid);
  Metrics ideal;
  for (const Solution::Nest &nest : best.nests)
    ideal += nest.search->ideal;
  auto getGap = [&](Goal each) {
    return each.getScore(best.getSum()) / each.getScore(ideal) - 1;
  };
  double gap =
      std::max(getGap(goal), getGap({Objective::EnergySteps, goal.processors}));
  double share =
      std::min(std::max(size, kTuning.leastWorkShare) - spent / kTuning.work,
               std::clamp(gap, kTuning.leastWorkShare, 1.0));
  return processors == 1 ? 0
                         : options.effort * kTuning.work * std::max(share, 0.0);
}

std::optional<Metrics> ProgramSearch::correct(const Record &record,
                                              unsigned index,
                                              const NestOption &option,
                                              Goal goal, Aim aim) const {
  if (const ScheduleSearch *search = record.latest.lookup(&option))
    return getCorrection(*search, index, goal, aim);
  if (option.rewrite.kind == Rewrite::Matmul && !triesMatmuls)
    return std::nullopt;
  // A rewrite is worth its further nests only where much is wasted.
  if (option.rewrite.kind != Rewrite::None && !option.isNamed() &&
      !matters[index])
    return std::nullopt;
  // A mirror image, say, will fare like the option that it mirrors. If another
  // at its anchor has failed, it waits as if it cost twice as much.
  std::optional<Metrics> correction;
  for (const auto &[other, search] : record.latest) {
    if (correction || aim == Aim::Wander ||
        other->found.lead.anchor != option.found.lead.anchor ||
        other->rewrite != option.rewrite)
      continue;
    if (!search->getBest(goal) && !search->getProspect(goal) &&
        !staysWithKnown(aim))
      correction = option.estimate;
    else if (option.isLike(*other))
      correction = getCorrection(*search, index, goal, aim);
  }
  if (!correction && matters[index] && staysWithKnown(aim))
    return std::nullopt;
  // The estimate knows no depth, and another option rarely more than halves it.
  Metrics known = matters[index] ? lastCosts[index] : Metrics();
  return correction.value_or(Metrics{.depth = known.depth / 2,
                                     .wireDepth = known.wireDepth / 2}) +
         last.cost *
             (kTuning.novelty /
              static_cast<double>(graph.distinct[index].members.size()));
}

std::optional<Metrics>
ProgramSearch::getCorrection(const ScheduleSearch &search, unsigned index,
                             Goal goal, Aim aim) const {
  const Candidate *best = search.getBest(goal);
  if (!matters[index])
    return best || search.getProspect(goal) ? std::optional(Metrics())
                                            : std::nullopt;
  std::optional<Metrics> cost;
  if (best && !search.isGuess(*best) &&
      (aim != Aim::Wander || index != graph.getHeaviest()))
    cost = best->getCost();
  if (std::optional<Metrics> prospect =
          staysWithKnown(aim) ? std::nullopt : search.getProspect(goal);
      prospect && (!cost || goal.prefers(*prospect, *cost)))
    cost = prospect;
  return cost ? std::optional(*cost - search.ideal) : cost;
}

std::optional<Assignment> ProgramSearch::join(Goal goal, Aim aim) const {
  bool hasFit = llvm::any_of(solutions, std::mem_fn(&Solution::fits));
  std::optional<Assignment> best;
  for (const Join &each : joins) {
    // Cycles are slow to lower and often overflow, so blocks go first.
    if (abandoned.contains(&each) ||
        (best && !hasFit && each.topology.isCyclic()))
      continue;
    const std::deque<Record> &own = records.at(&each);
    std::optional<Assignment> found =
        each.solve(goal, [&](unsigned index, const NestOption &option) {
          return correct(own[index], index, option, goal, aim);
        });
    if (found &&
        (!best || goal.getScore(found->cost) < goal.getScore(best->cost)))
      best = std::move(found);
  }
  return best;
}

void ProgramSearch::addSolution(const Assignment &assignment,
                                SmallVector<Solution::Nest> nests) {
  if (llvm::none_of(solutions, [&](const Solution &known) {
        return known.join == assignment.join && known.nests == nests;
      }))
    solutions.push_back({solutions.size(), assignment.join, assignment.layouts,
                         std::move(nests)});
}

/// A nest matters if the function would gain enough by its reaching the ideal.
void ProgramSearch::findWaste(const Solution &solution, Goal goal) {
  std::vector<Metrics> waste(matters.size());
  for (auto [nest, own] : llvm::zip_equal(graph.nests, solution.nests)) {
    lastCosts[nest.distinct] = own.candidate->getCost();
    waste[nest.distinct] += own.candidate->getCost() - own.search->ideal;
  }
  Metrics sum = solution.getSum();
  for (auto [index, own] : llvm::enumerate(waste))
    if (goal.getScore(sum - own) < goal.getScore(sum) * (1 - kTuning.leastGain))
      matters.set(index);
}

void ProgramSearch::addSolutions(const Assignment &assignment,
                                 ArrayRef<ScheduleSearch *> searches,
                                 Goal goal) {
  tooIntricate.clear();
  SmallVector<Solution::Nest> nests;
  for (auto [nest, search] : llvm::zip_equal(graph.nests, searches)) {
    const Candidate *best = search->getBest(goal);
    nests.push_back({search, best ? best : search->getLeanest()});
    if (search->isTooIntricate())
      tooIntricate.push_back(nest.distinct);
  }
  if (llvm::any_of(nests, [](Solution::Nest nest) { return !nest.candidate; }))
    return;
  if (Solution solution{.nests = nests}; solution.fits())
    findWaste(solution, goal);
  addSolution(assignment, nests);
  // What has lost is a runner-up, and may be the best for another objective.
  for (auto &[search, candidate] : nests)
    if (search->getLatest()->state == Candidate::State::Lowered)
      candidate = search->getLatest();
  addSolution(assignment, nests);
}

FailureOr<bool> ProgramSearch::takeStep(ScheduleSearch &search, unsigned index,
                                        Goal goal, Aim aim) const {
  bool explores = aim == Aim::Explore || aim == Aim::Wander;
  FailureOr<bool> isNew = false;
  if (matters[index] && explores)
    isNew = search.explore(goal, aim == Aim::Wander);
  else
    isNew = search.secure(goal);
  if (failed(isNew))
    return failure();
  if (!*isNew && matters[index] && aim == Aim::Refine)
    isNew = search.explore(goal, /*isCurious=*/false);
  // The join has nothing to learn from the steps of a nest that does not
  // matter.
  const DistinctNest &nest = graph.distinct[index];
  for (FailureOr<bool> more = isNew;
       !matters[index] && *more && !nest.isSlow(options.effort);) {
    more = search.secure(goal);
    if (failed(more))
      return failure();
  }
  if (failed(isNew) || (options.pareto && failed(search.packAll())))
    return failure();
  return isNew;
}

FailureOr<bool> ProgramSearch::runRound(Goal goal, Aim aim) {
  std::optional<Assignment> next = join(goal, aim);
  if (!next)
    return false;
  last = std::move(*next);
  return advance(last, goal, aim);
}

FailureOr<bool> ProgramSearch::advance(const Assignment &assignment, Goal goal,
                                       Aim aim) {
  if (options.onRound)
    options.onRound();
  SmallVector<ScheduleSearch *> searches(graph.nests.size());
  std::atomic<bool> isNew = false;
  auto advanceMembers = [&](unsigned index) -> LogicalResult {
    DistinctNest &distinct = graph.distinct[index];
    Record &record = records.at(assignment.join)[index];
    DenseSet<ScheduleSearch *> done;
    for (unsigned member : distinct.members) {
      const NestOption &option = *assignment.options[member];
      SmallVector<AffineMap> layouts;
      SmallVector<const void *> key = {&option};
      for (unsigned array : graph.nests[member].arrays)
        key.push_back(layouts.emplace_back(assignment.layouts[array])
                          .getAsOpaquePointer());
      std::unique_ptr<ScheduleSearch> &search = record.searches[key];
      // Scheduling is a step of its own, where the join can learn from it.
      bool isFresh = !search;
      if (isFresh)
        search = std::make_unique<ScheduleSearch>(
            distinct, PlacedNest::get(distinct, option, layouts, goal, options),
            assignment.estimates[member], record.room);
      searches[member] = search.get();
      if (!std::exchange(record.latest[&option], search.get()) || isFresh)
        isNew = true;
      if (!done.insert(search.get()).second || (isFresh && matters[index]))
        continue;
      FailureOr<bool> hasAdvanced = takeStep(*search, index, goal, aim);
      if (failed(hasAdvanced))
        return failure();
      if (*hasAdvanced)
        isNew = true;
      // Rather than try one leaner schedule after another, let the memory grow.
      record.room.isElastic |= mayGrow && distinct.isSlow(options.effort);
    }
    return success();
  };
  if (failed(graph.forEachDistinct(advanceMembers)))
    return failure();
  addSolutions(assignment, searches, goal);
  return isNew.load();
}

SmallVector<Solution *> ProgramSearch::rankFitting(Goal goal) {
  SmallVector<Solution *> fitting;
  for (Solution &solution : solutions)
    if (solution.fits())
      fitting.push_back(&solution);
  std::ranges::sort(fitting, {}, [&](const Solution *each) {
    return std::tuple(each->countGuesses(), goal.getRank(each->getSum()),
                      each->number);
  });
  return fitting;
}

LogicalResult ProgramSearch::findFit(Goal goal) {
  uint64_t start = graph.getWorkDone();
  bool homesFit = isLifted || llvm::any_of(joins, std::mem_fn(&Join::homesFit));
  while (rankFitting(goal).empty()) {
    FailureOr<bool> isNew = runRound(goal, Aim::Fit);
    if (failed(isNew))
      return failure();
    uint64_t work = graph.getWorkDone() - start;
    if (!firstWork && !solutions.empty())
      firstWork = work;
    double limit = static_cast<double>(firstWork.value_or(0)) +
                   (homesFit || solutions.empty() ? kTuning.fittingWork : 0);
    if (!*isNew || static_cast<double>(work) >
                       (isOptional ? std::min(limit, kTuning.work) : limit))
      break;
  }
  // A refusal should name a memory near the least, so the last assignment is
  // seen through. The default memory grows instead.
  for (bool isNew = last.join != nullptr && !isOptional;
       isNew && rankFitting(goal).empty() && !(mayGrow && getClosest());) {
    FailureOr<bool> hasAdvanced = advance(last, goal, Aim::Fit);
    if (failed(hasAdvanced))
      return failure();
    isNew = *hasAdvanced;
  }
  firstWork = firstWork.value_or(graph.getWorkDone() - start);
  return success();
}

/// Plans the buffers of the best that is known, until that fits.
LogicalResult ProgramSearch::secure(Goal goal) {
  FailureOr<bool> isNew = true;
  while (succeeded(isNew) && *isNew)
    isNew = runRound(goal, Aim::Secure);
  return isNew;
}

LogicalResult ProgramSearch::improve(Goal goal, double allowance,
                                     ArrayRef<Aim> aims) {
  uint64_t start = graph.getWorkDone();
  auto hasWorkLeft = [&](double share) {
    return static_cast<double>(graph.getWorkDone() - start) < allowance * share;
  };
  for (bool isNew = true; std::exchange(isNew, false);) {
    for (Aim aim : aims) {
      if (aim == Aim::Wander ? isNew || !hasWorkLeft(kTuning.curiosity)
                             : !hasWorkLeft(1))
        continue;
      // Scheduling is cheap, so a turn lasts until it has lowered something.
      uint64_t before = graph.countLowered();
      FailureOr<bool> found = true;
      while (*found && graph.countLowered() == before && hasWorkLeft(1)) {
        found = runRound(goal, aim);
        if (failed(found))
          return failure();
        isNew |= *found;
      }
    }
  }
  return allowance == 0 ? success() : secure(goal);
}

FailureOr<Solution *> ProgramSearch::pickWinner(Goal goal) {
  SmallVector<Solution *> ranked = rankFitting(goal);
  if (ranked.empty())
    return nullptr;
  if (graph.nests.size() == 1 && !graph.hasPrimitives) {
    for (Solution &solution : solutions)
      solution.figures = solution.nests.front().candidate->figures;
    return ranked.front();
  }
  double limit = goal.getScore(ranked.front()->getSum()) * kTuning.closeRatio;
  ArrayRef<Solution *> finalists =
      ArrayRef(ranked)
          .take_front(kTuning.finalists)
          .take_while([&](const Solution *each) {
            return graph.hasPrimitives ||
                   goal.getScore(each->getSum()) <= limit;
          });
  Solution *winner = ranked.front();
  if (finalists.size() > 1 && isSmall() && options.effort > 0)
    for (Solution *each : finalists)
      if ((each == winner || winner->figures) && failed(each->analyze(graph)))
        return failure();
  for (Solution *each : ranked)
    if (winner->figures && each->figures &&
        goal.prefers(each->getCost(), winner->getCost()))
      winner = each;
  return winner;
}

LogicalResult ProgramSearch::analyzeFront() {
  for (Solution &each : solutions) {
    auto beats = [&](const Solution &other) {
      return other.fits() && other.countGuesses() == 0 &&
             isNoWorse(other.getSum(), each.getSum()) &&
             !isNoWorse(each.getSum(), other.getSum());
    };
    if (!each.fits() || llvm::any_of(solutions, beats))
      continue;
    if (failed(confirmFit(each)) || failed(each.analyze(graph)))
      return failure();
  }
  return success();
}

FailureOr<bool> ProgramSearch::confirmFit(Solution &solution) {
  auto record = [&](bool fits) {
    solution.fit = fits ? Solution::Fit::Confirmed : Solution::Fit::Overflows;
    return fits;
  };
  if (solution.hasHeadroom(graph) && (graph.nests.size() == 1 || !isSmall()))
    return record(true);
  if (failed(solution.measureMemory(graph)))
    return failure();
  int64_t memory = getMemory(graph.function).amount;
  for (auto [nest, need] : llvm::zip_equal(solution.nests, solution.needs))
    if (nest.search->room.isElastic)
      memory = std::max(memory, need);
  return record(isLifted ||
                (solution.peak && solution.peak->size.amount <= memory));
}

/// The nests of `solution` fit alone but not together, so those that overflow
/// are left less room.
void ProgramSearch::tightenRooms(const Solution &solution) {
  int64_t memory = getMemory(graph.function).amount;
  bool isCurable = false;
  for (auto [nest, own, need] :
       llvm::zip_equal(graph.nests, solution.nests, solution.needs)) {
    Record &record = records.at(solution.join)[nest.distinct];
    if (need <= memory || record.room.isElastic)
      continue;
    int64_t &left = record.room.left.amount;
    left = std::min(left, own.candidate->need - (need - memory));
    record.latest.clear();
    isCurable = true;
  }
  if (!isCurable)
    abandoned.insert(solution.join);
}

FailureOr<Solution *> ProgramSearch::run(Goal goal) {
  uint64_t start = graph.getWorkDone();
  triesMatmuls = goal.countsMessages() || goal.objective == Objective::Steps;
  // Once the limit is lifted, what has overflowed is a fit that costs nothing.
  if ((isLifted && failed(secure(goal))) || failed(findFit(goal)))
    return failure();
  if (SmallVector<Solution *> fitting = rankFitting(goal); !fitting.empty()) {
    lastAllowance =
        getAllowance(goal, *fitting.front(),
                     static_cast<double>(graph.getWorkDone() - start));
    if (failed(improve(goal, lastAllowance,
                       {Aim::Explore, Aim::Refine, Aim::Wander})))
      return failure();
  }
  return conclude(goal);
}

LogicalResult ProgramSearch::polish(Goal goal) {
  if (!isSmall() || graph.distinct.size() > kTuning.polishedNests ||
      goal.processors == 1)
    return success();
  double allowance = std::max(lastAllowance, options.effort * kTuning.work *
                                                 kTuning.leastWorkShare) *
                     kTuning.polish;
  for (Objective figure :
       {Objective::Energy, Objective::Steps, Objective::Depth})
    if (failed(improve({figure, goal.processors}, allowance,
                       {Aim::Explore, Aim::Refine, Aim::Wander})))
      return failure();
  return improve(goal, allowance, Aim::Refine);
}

FailureOr<Solution *> ProgramSearch::conclude(Goal goal) {
  while (true) {
    FailureOr<Solution *> winner = pickWinner(goal);
    if (failed(winner) || !*winner)
      return winner;
    FailureOr<bool> fits = confirmFit(**winner);
    if (failed(fits))
      return failure();
    if (*fits)
      return winner;
    tightenRooms(**winner);
    if (failed(runRound(goal, Aim::Fit)) || failed(findFit(goal)))
      return failure();
  }
}

Solution *ProgramSearch::getClosest() {
  int64_t memory = getMemory(graph.function).amount;
  Solution *closest = nullptr;
  int64_t least = std::numeric_limits<int64_t>::max();
  for (Solution &each : solutions) {
    int64_t lack =
        each.peak ? each.peak->size.amount - memory : each.getShortage();
    if (lack > 0 && lack < least)
      std::tie(closest, least) = std::pair(&each, lack);
  }
  return closest;
}

} // namespace mlir::grid
