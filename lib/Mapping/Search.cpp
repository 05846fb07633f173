//===- Search.cpp - The best candidate that fits --------------------------===//

#include "Search.h"
#include "Variations.h"

#include <cmath>

namespace mlir::grid {

using State = Entry::State;

std::string Entry::getName() const {
  return family + describeTunings(candidate);
}

void Search::add(Candidate candidate, std::string family, double mostEnergy) {
  if (llvm::any_of(entries, [&](const Entry &entry) {
        const Placement &known = entry.candidate.getPlacement();
        return known.places == candidate.getPlacement().places &&
               known.layouts == candidate.getPlacement().layouts &&
               known.topology.curve == candidate.getPlacement().topology.curve;
      }))
    return;
  // The estimate of the energy comes from samples, and may be this much too
  // high.
  constexpr double kEnergyError = 1.04;
  Forecast hope = candidate.getIdeal();
  hope.energy = std::min(hope.energy, mostEnergy);
  hope.steps *= kLeastSlack;
  // Cycles send so much more that a fine schedule is harder to keep.
  constexpr double kCyclicSlack = 1.3;
  if (candidate.getPlacement().topology.isCyclic())
    hope.steps *= kCyclicSlack;
  Forecast bound = hope;
  bound.energy /= kEnergyError;
  bound.steps *= kEnergyError;
  entries.push_back({std::move(candidate), std::move(family), bound, hope});
}

const Entry *Search::getBest(Goal goal) const {
  const Entry *best = nullptr;
  for (const Entry &entry : entries)
    if (entry.state == State::Fits &&
        (!best || goal.prefers(entry.cost, best->cost)))
      best = &entry;
  return best;
}

static bool isCyclic(const Entry &entry) {
  return entry.candidate.getPlacement().topology.isCyclic();
}

/// The most promising entry that could still win.
Entry *Search::pickNext(Goal goal, Phase phase) {
  // Choosing times is dear, so only a few placements wait for a first fit.
  constexpr ptrdiff_t kMostWaiting = 3;
  const Entry *best = getBest(goal);
  // A nest that was too intricate to schedule may not be in another placement.
  if (best && best->candidate.hasFallback(Fallback::TooIntricate))
    best = nullptr;
  if (best && phase != Phase::Improving)
    return nullptr;
  // Cycles are slow to lower and often overflow, so something else must fit
  // first.
  bool avoidsCycles = !best && !llvm::all_of(entries, isCyclic);
  bool takesPlacements =
      best || (phase != Phase::GivingUp &&
               llvm::count_if(entries, [](const Entry &entry) {
                 return !entry.parent && entry.state == State::Waiting;
               }) < (phase == Phase::Improving ? kMostWaiting : 1));
  Entry *next = nullptr;
  double lowest = std::numeric_limits<double>::infinity();
  for (Entry &entry : entries) {
    bool isNew = !entry.parent && entry.state == State::Unscheduled;
    if (!entry.isOpen() || (avoidsCycles && isCyclic(entry)) ||
        (isNew && !takesPlacements) ||
        (entry.isVariation && phase != Phase::Improving) ||
        (best && !goal.prefers(entry.bound, best->cost)))
      continue;
    if (double promise = goal.getBlend(entry.hope) * entry.doubt;
        promise < lowest) {
      lowest = promise;
      next = &entry;
    }
  }
  return next;
}

/// Halfway between two forecasts, by their ratios.
static Forecast getBetween(const Forecast &a, const Forecast &b) {
  return {std::sqrt(a.energy * b.energy), std::sqrt(a.steps * b.steps),
          std::sqrt(a.depth * b.depth), std::sqrt(a.wireDepth * b.wireDepth)};
}

/// By what factor an entry overflows the memory; 1 if it is not known to.
double Search::getCrowding(const Entry &entry) const {
  if (entry.state != State::Overflows)
    return 1;
  return static_cast<double>(entry.trial->getPeak().size.amount) /
         static_cast<double>(memory.amount);
}

void Search::addVariations(const Entry &entry, Goal goal) {
  constexpr double kMargin = 1.01;
  constexpr double kLikelyGain = 0.8;
  constexpr double kMostCrowding = 1.15;
  if (getCrowding(entry) > kMostCrowding)
    return;
  // A change that did not help makes a poor start for others.
  bool isPromising = llvm::none_of(entries, [&](const Entry &other) {
    return &other != &entry && other.figures && other.state <= State::Fits &&
           other.cost.energy <= entry.cost.energy * kMargin &&
           other.cost.energy * kMargin >= entry.cost.energy &&
           goal.getBlend(other.cost) <= goal.getBlend(entry.cost) * kMargin &&
           (&other == entry.parent || !other.isVariation);
  });
  for (Variation &each :
       listVariations(*entry.trial, entry.cost, goal, isPromising)) {
    Forecast hope = getBetween(each.bound, entry.cost);
    hope.steps = std::max(hope.steps, entry.cost.steps * kLikelyGain);
    entries.push_back({std::move(each.candidate), entry.family, each.bound,
                       hope, each.doubt * getCrowding(entry), &entry,
                       /*isVariation=*/true});
  }
}

void Search::addFrugalForm(const Entry &entry, bool hurries) {
  Candidate frugal = entry.candidate;
  const Trial &trial = *entry.trial;
  // What frugality has not helped so far, it is unlikely to help.
  bool isStuck =
      entry.parent && !entry.isVariation &&
      trial.getPeak().size.amount >= entry.parent->trial->getPeak().size.amount;
  hurries |= isStuck;
  for (size_t nest = 0; nest < frugal.getNumNests(); ++nest) {
    if (trial.isTooIntricate(nest)
            ? !frugal.saveAnalysis(nest)
            : trial.getNeed(nest).amount > getRoom(trial) &&
                  !frugal.saveMemory(nest, hurries))
      return;
  }
  if (frugal.hasSamePlans(entry.candidate))
    return;
  Forecast before = entry.candidate.getForecast();
  Forecast after = frugal.getForecast();
  Forecast hope = entry.cost;
  hope.energy *= (after.energy + 1) / (before.energy + 1);
  hope.steps *= (after.steps + 1) / (before.steps + 1);
  Forecast bound = getBetween(entry.bound, entry.cost);
  entries.push_back(
      {std::move(frugal), entry.family, bound, hope,
       entry.doubt * (isStuck ? 3 : std::sqrt(getCrowding(entry))), &entry});
}

/// The amount of each processor's memory, as the fallbacks of `trial` raise it.
int64_t Search::getRoom(const Trial &trial) const {
  if (limit == MemoryLimit::Lifted)
    return std::numeric_limits<int64_t>::max();
  int64_t room = memory.amount;
  for (size_t nest = 0; nest < trial.getCandidate().getNumNests(); ++nest)
    if (limit == MemoryLimit::Default &&
        trial.getCandidate().getTuning(nest).fallback != Fallback::None)
      room = std::max(room, trial.getNeed(nest).amount);
  return room;
}

LogicalResult Search::checkFit(Entry &entry) {
  Trial &trial = *entry.trial;
  if (failed(
          trial.measureMemory(limit == MemoryLimit::Lifted ||
                              entry.candidate.hasFallback(Fallback::Confined))))
    return failure();
  if (trial.isTooIntricate())
    entry.state = State::TooIntricate;
  else if (trial.getPeak().size.amount > getRoom(trial))
    entry.state = State::Overflows;
  else
    entry.state = State::Fits;
  return success();
}

/// Chooses the times, which tell more of what the entry may cost.
void Search::scheduleEntry(Entry &entry, Goal goal) {
  // The estimate lets no iteration of a loop overlap the next, so it can be
  // several times too high, though less so between two schedules.
  constexpr double kError = 5;
  constexpr double kErrorOfChange = 2.5;
  entry.candidate.schedule();
  bool isRepeated = llvm::any_of(entries, [&](const Entry &other) {
    return other.state != State::Unscheduled &&
           other.candidate.hasSamePlans(entry.candidate);
  });
  entry.state = isRepeated ? State::Repeated : State::Waiting;
  entry.cost = entry.candidate.getForecast();
  double least = entry.cost.steps / kError;
  if (entry.isVariation) {
    double change = (entry.cost.steps + 1) /
                    (entry.parent->candidate.getForecast().steps + 1);
    entry.hope.steps *= std::sqrt(change);
    least = entry.parent->cost.steps * change / kErrorOfChange;
  } else if (!entry.parent) {
    entry.hope.steps = std::sqrt(entry.hope.steps * entry.cost.steps);
  }
  entry.bound.steps = std::max(entry.bound.steps, least);
  // Where the analysis takes too long, estimates decide.
  if (getBest(goal) && llvm::none_of(entries, [](const Entry &other) {
        return other.figures.has_value();
      }))
    entry.bound = entry.cost;
}

FailureOr<std::shared_ptr<Trial>> Search::lower(const Candidate &candidate,
                                                const Entry *parent) const {
  if (onTrial)
    onTrial();
  return Trial::lower(candidate, parent ? parent->trial.get() : nullptr);
}

LogicalResult Search::tryEntry(Entry &entry, Goal goal, bool isCosted) {
  FailureOr<std::shared_ptr<Trial>> trial =
      lower(entry.candidate, entry.parent);
  if (failed(trial))
    return failure();
  entry.trial = std::move(*trial);
  if (isCosted) {
    FailureOr<std::optional<Figures>> figures = entry.trial->cost(otherWork);
    if (failed(figures))
      return failure();
    entry.figures = *figures;
  }
  if (entry.figures)
    entry.cost = Forecast::get(*entry.figures);
  // An estimate tends to be too low, and knows no depth.
  const Entry *best = getBest(goal);
  Forecast doubted = entry.cost;
  if (best && best->figures && !entry.figures)
    doubted = {doubted.energy * 1.1, doubted.steps * 1.5, best->cost.depth,
               best->cost.wireDepth};
  if (best && !goal.prefers(doubted, best->cost)) {
    entry.state = State::Beaten;
    return success();
  }
  return checkFit(entry);
}

FailureOr<const Entry *> Search::run(Goal goal, uint64_t work) {
  // What goes into finding any fit, on top of `work`, before each further
  // phase.
  constexpr std::array<uint64_t, 3> kPatience = {0, 1'500'000, 8'000'000};
  uint64_t start = getWork();
  for (const Entry *entry : llvm::to_vector(llvm::make_pointer_range(entries)))
    if (entry->figures)
      addVariations(*entry, goal);
  uint64_t scale =
      std::max<uint64_t>(1, entries.front().candidate.getNumNests() / 4);
  while (true) {
    auto phase =
        static_cast<Phase>(llvm::count_if(kPatience, [&](uint64_t more) {
          return getWork() - start >= work + more * scale;
        }));
    Entry *entry = pickNext(goal, phase);
    if (!entry)
      return getBest(goal);
    uint64_t before = WorkBudget::getWorkDone();
    if (entry->state == State::Unscheduled)
      scheduleEntry(*entry, goal);
    else if (failed(tryEntry(*entry, goal, phase == Phase::Improving)))
      return failure();
    // Remainders make each of isl's operations about twice as slow.
    if (isCyclic(*entry))
      otherWork += WorkBudget::getWorkDone() - before;
    if (entry->figures)
      addVariations(*entry, goal);
    if (entry->state >= State::Overflows)
      addFrugalForm(*entry, phase >= Phase::Hurrying);
  }
}

/// The candidate of `trial`, in which each nest that is in the way is more
/// frugal, or if too intricate runs on one processor. Nothing if none can
/// change.
std::optional<Candidate> Search::giveWay(const Trial &trial) const {
  Candidate next = trial.getCandidate();
  bool changed = false;
  for (size_t nest = 0; nest < next.getNumNests(); ++nest) {
    bool isTooIntricate = trial.isTooIntricate(nest);
    if (!next.isFree(nest) ||
        (!isTooIntricate && trial.getNeed(nest).amount <= getRoom(trial)))
      continue;
    if (isTooIntricate ? next.saveAnalysis(nest)
                       : next.saveMemory(nest, /*hurries=*/true)) {
      changed = true;
    } else if (isTooIntricate) {
      next.retune(nest) = {.fallback = Fallback::TooIntricate};
      changed = true;
    }
  }
  return changed ? std::optional(std::move(next)) : std::nullopt;
}

FailureOr<const Entry *> Search::fallBack() {
  // The user's own function, in the most frugal form of its likeliest
  // placement.
  const Entry *last = nullptr;
  for (const Entry &entry : entries)
    if (entry.trial && !entry.candidate.getSubject().draft &&
        (!last || (entry.parent == last && !entry.isVariation)))
      last = &entry;

  std::string family = (last ? *last : entries.front()).family;
  std::optional<Candidate> next =
      last ? giveWay(*last->trial) : entries.front().candidate;
  for (; next; next = giveWay(*last->trial)) {
    next->schedule();
    FailureOr<std::shared_ptr<Trial>> trial = lower(*next, last);
    if (failed(trial))
      return failure();
    Entry &entry = entries.emplace_back(std::move(*next), family);
    entry.trial = std::move(*trial);
    entry.cost = entry.candidate.getForecast();
    if (failed(checkFit(entry)))
      return failure();
    last = &entry;
  }
  return last;
}

FailureOr<std::shared_ptr<Trial>> Search::findSmallest() {
  std::shared_ptr<Trial> least;
  auto isSmaller = [&](const Entry &entry) {
    return !least ||
           entry.trial->getPeak().size.amount < least->getPeak().size.amount;
  };
  for (Entry &entry : llvm::reverse(entries)) {
    // What is known of its need so far is a lower bound.
    if (entry.state != State::Overflows || !isSmaller(entry))
      continue;
    if (failed(entry.trial->measureMemory(/*isThorough=*/true)))
      return failure();
    if (isSmaller(entry))
      least = entry.trial;
  }
  return least;
}

FailureOr<SmallVector<const Entry *>> Search::findFront() {
  SmallVector<std::pair<Entry *, size_t>> costed;
  for (auto [index, entry] : llvm::enumerate(entries))
    if (entry.figures && entry.state <= State::Fits)
      costed.emplace_back(&entry, index);
  std::ranges::sort(costed, {}, [](std::pair<Entry *, size_t> numbered) {
    auto [entry, index] = numbered;
    return std::tuple(entry->cost.energy, entry->cost.steps, entry->cost.depth,
                      entry->state != State::Fits, index);
  });
  SmallVector<const Entry *> front;
  for (Entry *entry : llvm::make_first_range(costed)) {
    if (llvm::any_of(front, [&](const Entry *other) {
          return other->cost.steps <= entry->cost.steps &&
                 other->cost.depth <= entry->cost.depth;
        }))
      continue;
    if (entry->state == State::Beaten && failed(checkFit(*entry)))
      return failure();
    if (entry->state == State::Fits)
      front.push_back(entry);
  }
  return front;
}

} // namespace mlir::grid
