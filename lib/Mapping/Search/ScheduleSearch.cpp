//===- ScheduleSearch.cpp - The best times for a placed nest --------------===//

#include "ScheduleSearch.h"

#include "../Model/Costing.h"
#include "../Tuning.h"

#include "gridloom/Lowering/Memory.h"
#include "gridloom/Mapping/Notes.h"

#include <cmath>

namespace mlir::grid {

using State = Candidate::State;

/// Halfway between two costs, by their ratios. An ideal cost is too low, and
/// the estimate of a schedule lets no iteration overlap the next, so it is too
/// high. So is the cost of a schedule that has yet to be refined.
static Metrics getBetween(const Metrics &a, const Metrics &b) {
  auto between = [](double x, double y) {
    return std::sqrt((std::max(x, 0.0) + 1) * (y + 1)) - 1;
  };
  return {between(a.energy, b.energy), between(a.steps, b.steps),
          between(a.depth, b.depth), between(a.wireDepth, b.wireDepth)};
}

/// What refining a candidate of this cost is expected to reach. A figure that
/// beats the ideal is no reason to expect a worse one.
static Metrics getRefined(const Metrics &ideal, const Metrics &cost) {
  Metrics between = getBetween(ideal, cost);
  between.energy = std::min(between.energy, cost.energy);
  between.steps = std::min(between.steps, cost.steps);
  return between;
}

ScheduleSearch::ScheduleSearch(DistinctNest &nest,
                               std::unique_ptr<PlacedNest> placed,
                               const Metrics &ideal, const Room &room)
    : ideal(ideal), room(room), nest(nest), placed(std::move(placed)) {
  if (this->placed)
    schedule({.isLastResort = !isFree(nest.getModel())}, nullptr);
}

Candidate *ScheduleSearch::schedule(const ScheduleChoice &choice,
                                    const Candidate *parent) {
  if (!tried.insert(choice).second)
    return nullptr;
  std::optional<Scheduled> times = placed->schedule(choice, room.otherHomes);
  if (!times) {
    giveUp(choice);
    return nullptr;
  }
  if (llvm::any_of(candidates, [&](const Candidate &other) {
        return other.times.nests == times->nests &&
               (other.state != State::TooIntricate ||
                other.choice.isLastResort == choice.isLastResort);
      }))
    return nullptr;
  Metrics cost = times->estimate;
  // The estimate errs alike for two schedules of one placement.
  if (parent) {
    cost = parent->getCost();
    cost.steps *=
        (times->estimate.steps + 1) / (parent->times.estimate.steps + 1);
  }
  return &candidates.emplace_back(choice, std::move(*times),
                                  parent ? getRefined(ideal, cost)
                                         : getBetween(ideal, cost));
}

/// Follows a choice that is too intricate by the plainest schedule, unless
/// another has been lowered.
void ScheduleSearch::giveUp(const ScheduleChoice &choice) {
  if (choice.isLastResort || findBest({}))
    return;
  ScheduleChoice plain{.grain = Grain::Whole,
                       .route = Route::Homes,
                       .memoryPressure = choice.memoryPressure,
                       .isLastResort = true};
  // What was hard once is likely to be slow again.
  if (Candidate *next = schedule(plain, nullptr))
    next->expected = next->times.estimate.raiseTo(ideal) * kTuning.closeRatio;
}

LogicalResult ScheduleSearch::lower(Candidate &candidate) {
  ++nest.numLowered;
  Draft draft = placed->copy();
  std::optional<Fragment> applied =
      placed->apply(candidate.times, draft.getNests().front());
  if (!applied) {
    candidate.state = State::TooIntricate;
    return success();
  }
  const Fragment &fragment = *applied;
  auto named = llvm::map_to_vector(fragment.nests, getUsedArrays);
  FailureOr<bool> isLowered =
      placed->lower(candidate.times, fragment, candidate.choice.isLastResort);
  if (failed(isLowered))
    return failure();
  candidate.state = *isLowered ? State::Lowered : State::TooIntricate;
  if (!*isLowered) {
    giveUp(candidate.choice);
    return success();
  }
  // A nest in which nothing runs is gone, but it names no arrays either.
  for (auto [part, arrays] : llvm::zip_equal(fragment.nests, named))
    candidate.travelling.push_back(llvm::map_to_vector(
        arrays, [&](Value array) { return travels(array, part); }));
  candidate.lowered = std::move(draft);
  for (const Candidate &other : candidates) {
    if (&other != &candidate && other.state == State::Lowered &&
        haveSameCode(other, candidate)) {
      candidate.state = State::Repeated;
      candidate.figures = other.figures;
      if (other.packedFor && !fits(other))
        scheduleLeaner(candidate, other.need);
      return success();
    }
  }
  latest = &candidate;
  return success();
}

LogicalResult ScheduleSearch::analyze(Candidate &candidate) {
  if (candidate.state != State::Lowered || !candidate.lowered ||
      std::exchange(candidate.isAnalysed, true) || nest.isAnalysable == false)
    return success();
  int64_t visits = kTuning.visits;
  FailureOr<std::optional<Figures>> figures =
      costDistributed(candidate.lowered->function, visits);
  nest.otherWork += (kTuning.visits - visits) / kTuning.visitsPerWork;
  candidate.figures = figures.value_or(std::nullopt);
  nest.hasExactFit |= candidate.figures && fits(candidate);
  nest.isAnalysable = nest.isAnalysable.value_or(candidate.figures.has_value());
  return figures;
}

/// A generous need that takes no analysis: all of each array that travels or is
/// private, and the homes of the others four times over.
static Footprint getAmpleNeed(NestOp nest) {
  Footprint need;
  for (Value array : getUsedArrays(nest)) {
    int64_t words = cast<MemRefType>(array.getType()).getNumElements();
    if (LayoutAttr layout = getLayout(array))
      words = (travels(array, nest) ? words : 0) +
              4 * getHomeSize(array, layout.getMap()).words;
    need += Footprint::get(words, getElementBytes(array.getType()));
  }
  return need;
}

LogicalResult ScheduleSearch::pack(Candidate &candidate) {
  if (candidate.state != State::Lowered || !candidate.lowered)
    return success();
  func::FuncOp function = candidate.lowered->function;
  // A layer of a network often has the memory of the whole network to itself.
  if (SmallVector<NestOp> parts = candidate.lowered->getNests();
      room.isShared && placed->option.rewrite.kind == Rewrite::None &&
      !parts.empty()) {
    int64_t ample = room.left.measure(getAmpleNeed(parts.front()));
    if (ample + 2 * room.left.measure(room.otherHomes) <= room.left.amount) {
      candidate.packedFor = room.left.amount;
      candidate.need = ample;
      nest.hasExactFit |= candidate.figures.has_value();
      return success();
    }
  }
  Capacity left{std::max<int64_t>(room.left.amount, 1), room.left.unit};
  getMachine(function).setCapacity(left);
  FailureOr<SmallVector<MemoryNeed, 0>> needs = getMemoryNeeds(function);
  if (failed(needs))
    return failure();
  if (llvm::any_of(*needs, std::mem_fn(&MemoryNeed::isTooIntricate))) {
    candidate.state = State::TooIntricate;
    candidate.packedFor.reset();
    giveUp(candidate.choice);
    return success();
  }
  candidate.packedFor = room.left.amount;
  candidate.need =
      llvm::find_if(*needs, std::mem_fn(&MemoryNeed::isPeak))->size.amount;
  if (fits(candidate))
    nest.hasExactFit |= candidate.figures.has_value();
  else
    scheduleLeaner(candidate, candidate.need);
  return success();
}

void ScheduleSearch::scheduleLeaner(const Candidate &candidate, int64_t need) {
  // What a nest must move grows with the root of what its memory shrinks by.
  double excess = static_cast<double>(need) /
                  static_cast<double>(std::max<int64_t>(room.left.amount, 1));
  for (std::optional<ScheduleChoice> leaner = candidate.choice.saveMemory();
       leaner; leaner = leaner->saveMemory()) {
    if (Candidate *next = schedule(*leaner, &candidate)) {
      next->expected =
          next->expected.raiseTo(candidate.expected) * std::sqrt(excess);
      return;
    }
  }
}

std::optional<size_t> ScheduleSearch::findBest(Goal goal) const {
  std::optional<size_t> best;
  auto getRank = [&](const Candidate &each) {
    return std::pair(!each.figures, goal.getRank(each.getCost()));
  };
  for (auto [index, each] : llvm::enumerate(candidates))
    if (each.state == State::Lowered &&
        (fits(each) || each.packedFor != room.left.amount) &&
        (!best || getRank(each) < getRank(candidates[*best])))
      best = index;
  return best;
}

const Candidate *ScheduleSearch::getBest(Goal goal) const {
  std::optional<size_t> best = findBest(goal);
  return best ? &candidates[*best] : nullptr;
}

const Candidate *ScheduleSearch::getLeanest() const {
  const Candidate *leanest = nullptr;
  for (const Candidate &each : candidates)
    if (each.packedFor && (!leanest || each.need < leanest->need))
      leanest = &each;
  return leanest;
}

bool ScheduleSearch::isTooIntricate() const {
  return llvm::all_of(candidates, [](const Candidate &each) {
    return each.state == State::TooIntricate;
  });
}

/// The most promising candidate that is only scheduled.
std::optional<size_t> ScheduleSearch::findWaiting(Goal goal) const {
  std::optional<size_t> best;
  for (auto [index, each] : llvm::enumerate(candidates))
    if (each.state == State::Scheduled &&
        (!best || goal.prefers(each.expected, candidates[*best].expected)))
      best = index;
  return best;
}

/// The next choice near that of the best candidate, unless that is so close to
/// the ideal that little is to gain.
std::optional<ScheduleChoice> ScheduleSearch::findNeighbour(Goal goal) const {
  const Candidate *best = getBest(goal);
  auto mayGain = [&](Goal each) {
    return each.getScore(getRefined(ideal, best->getCost())) <=
           each.getScore(best->getCost()) * (1 - kTuning.leastGain);
  };
  // Energy and steps break the ties of any objective.
  if (!best || !isFree(nest.getModel()) ||
      (!mayGain(goal) && !mayGain({Objective::EnergySteps, goal.processors})))
    return std::nullopt;
  for (const ScheduleChoice &choice :
       listNeighbours(*best, goal, placed->placement.topology.isSystolic))
    if (!tried.contains(choice))
      return choice;
  return std::nullopt;
}

std::optional<Metrics> ScheduleSearch::getProspect(Goal goal) const {
  std::optional<Metrics> prospect;
  if (findNeighbour(goal))
    prospect = getRefined(ideal, getBest(goal)->getCost());
  if (std::optional<size_t> waiting = findWaiting(goal);
      waiting &&
      (!prospect || goal.prefers(candidates[*waiting].expected, *prospect)))
    prospect = candidates[*waiting].expected;
  return prospect;
}

FailureOr<bool> ScheduleSearch::secure(Goal goal) {
  std::optional<size_t> best = findBest(goal);
  std::optional<size_t> waiting = findWaiting(goal);
  std::optional<size_t> next = best ? best : waiting;
  if (!next)
    return false;
  Candidate &candidate = candidates[*next];
  if (fits(candidate) && candidate.isAnalysed)
    return false;
  if ((!best && failed(lower(candidate))) ||
      (!fits(candidate) && failed(pack(candidate))) ||
      (fits(candidate) && failed(analyze(candidate))))
    return failure();
  return true;
}

FailureOr<bool> ScheduleSearch::explore(Goal goal, bool isCurious) {
  const Candidate *best = getBest(goal);
  std::optional<size_t> waiting = findWaiting(goal);
  // A neighbour goes ahead of the others unless its schedule looks worse.
  auto isAhead = [&] {
    return waiting &&
           (!best || !goal.prefers(getRefined(ideal, best->getCost()) *
                                       (1 + kTuning.leastGain),
                                   candidates[*waiting].expected));
  };
  bool isNew = false;
  while (!isAhead()) {
    std::optional<ScheduleChoice> choice = findNeighbour(goal);
    if (!choice)
      break;
    schedule(*choice, best);
    waiting = findWaiting(goal);
    isNew = true;
  }
  if (!waiting ||
      (best && !isCurious && !isAhead() &&
       !goal.prefers(candidates[*waiting].expected, best->getCost())))
    return isNew;
  if (failed(lower(candidates[*waiting])) ||
      failed(analyze(candidates[*waiting])))
    return failure();
  return true;
}

LogicalResult ScheduleSearch::packAll() {
  // Packing may add candidates.
  for (size_t index : llvm::seq(candidates.size()))
    if (Candidate &each = candidates[index];
        each.state == State::Lowered && !each.packedFor && failed(pack(each)))
      return failure();
  return success();
}

} // namespace mlir::grid
