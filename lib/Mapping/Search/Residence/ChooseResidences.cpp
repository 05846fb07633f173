//===- ChooseResidences.cpp - Groups, and the arrays between them ---------===//
//
// The steps of a function are cut into segments, each a fused group or a step
// alone. Between two segments, all that matters to the later is which arrays
// reside in the store. So a dynamic program keeps the best way to reach each
// position for each such set.
//
//===----------------------------------------------------------------------===//

#include "../../Tuning.h"
#include "Residence.h"
#include "Steps.h"

#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/SetContext.h"

#include <cmath>

namespace mlir::grid::tiling {

using fusion::Group;
/// Numbers of arrays, ascending.
using Arrays = SmallVector<unsigned, 4>;

namespace {
/// Consecutive steps that run as one, and the arrays that reside meanwhile.
struct Segment {
  unsigned first;
  unsigned last;
  Arrays residents;
};

/// The best way to run the steps before some position, that leaves these arrays
/// resident.
struct State {
  Arrays residents;
  Metrics cost;
  /// How it ends, and the state before that.
  Segment segment;
  std::optional<fusion::GroupTiling> tiling;
  unsigned before = 0;
};

/// What is known of a group, in one setting.
struct Answer {
  Metrics ideal;
  bool isSearched = false;
  std::optional<GroupChoice> choice;
};

class ResidenceChooser {
public:
  ResidenceChooser(func::FuncOp function, const Hierarchy &hierarchy,
                   unsigned store, Roofline &roofline, Steps found,
                   bool isFree);

  FailureOr<bool> run();

private:
  bool isResident(unsigned array, const Segment &segment) const {
    return arrays[array].isResident ||
           llvm::is_contained(segment.residents, array);
  }
  bool isBorder(unsigned step) const {
    const std::optional<fusion::BoxNest> &box = steps[step].box;
    return box && box->isBorder();
  }
  fusion::Role getRole(unsigned number, const Segment &segment) const;
  int64_t getRoom(const Segment &segment) const;
  void addGroups(unsigned last);
  Group getGroup(const Segment &segment) const;
  GroupSearch getSearch(const Group &group, const Segment &segment) const;
  Answer &recall(const Segment &segment);
  std::optional<Metrics> priceAlone(const Segment &segment);

  bool feedsLater(unsigned first, unsigned last) const;
  SmallVector<Arrays> listNewResidents(unsigned first, unsigned last) const;
  void offer(State state);
  void addSegments(unsigned first, unsigned last);
  LogicalResult refuse(unsigned first, unsigned last);
  bool apply();

  func::FuncOp function;
  const Hierarchy &hierarchy;
  unsigned store;
  Roofline &roofline;
  std::vector<Step> steps;
  std::vector<StoredArray> arrays;
  DenseMap<Value, unsigned> numbers;
  bool isFree;
  Metrics weights;
  /// By position.
  std::vector<SmallVector<State, 0>> states;
  /// How far a group's tiles leave it from its ideal: the least for the shorter
  /// groups that end at the same step, and for those of the present length. A
  /// longer group has less room, so it is taken to do no better.
  double shorterExcess = 0;
  std::optional<double> excess;
  llvm::BumpPtrAllocator keys;
  DenseMap<ArrayRef<int64_t>, Answer> answers;
};
} // namespace

ResidenceChooser::ResidenceChooser(func::FuncOp function,
                                   const Hierarchy &hierarchy, unsigned store,
                                   Roofline &roofline, Steps found, bool isFree)
    : function(function), hierarchy(hierarchy), store(store),
      roofline(roofline), steps(std::move(found.all)),
      arrays(std::move(found.arrays)), numbers(std::move(found.numbers)),
      isFree(isFree), states(steps.size() + 1) {
  Metrics unfused;
  for (unsigned step : llvm::seq<unsigned>(steps.size()))
    unfused += priceAlone({step, step}).value_or(Metrics());
  weights =
      Goal{getObjective(function), hierarchy.machine.grid.size()}.getWeights(
          unfused);
}

fusion::Role ResidenceChooser::getRole(unsigned number,
                                       const Segment &segment) const {
  const StoredArray &array = arrays[number];
  return {array.isInput || array.first < segment.first,
          array.isOutput || array.last > segment.last,
          array.isPinned || isResident(number, segment)};
}

int64_t ResidenceChooser::getRoom(const Segment &segment) const {
  int64_t room = steps[segment.first].room;
  for (unsigned step : llvm::seq(segment.first, segment.last))
    room -= steps[step + 1].starting;
  for (unsigned array : segment.residents)
    room -= arrays[array].size;
  return room;
}

Group ResidenceChooser::getGroup(const Segment &segment) const {
  SmallVector<fusion::BoxNest, 0> nests;
  for (unsigned step : llvm::seq_inclusive(segment.first, segment.last))
    llvm::append_range(nests, ArrayRef(&*steps[step].box, 1));
  return {nests,
          [&](Value array) { return getRole(numbers.at(array), segment); }};
}

GroupSearch ResidenceChooser::getSearch(const Group &group,
                                        const Segment &segment) const {
  GroupSetting setting{.room = {getRoom(segment), hierarchy.room[store].unit}};
  for (unsigned step : llvm::seq_inclusive(segment.first, segment.last)) {
    setting.kernels.append(steps[step].kernels);
    setting.reserve = std::max(setting.reserve, steps[step].reserve);
  }
  for (const Group::Array &array : group.arrays)
    setting.isResident.push_back(isResident(numbers.at(array.value), segment));
  return {group, std::move(setting), roofline, weights};
}

// Equal layers pose equal questions.
Answer &ResidenceChooser::recall(const Segment &segment) {
  SmallVector<int64_t, 128> key = {getRoom(segment)};
  llvm::SmallDenseMap<unsigned, int64_t, 32> seen;
  for (unsigned step : llvm::seq_inclusive(segment.first, segment.last)) {
    key.push_back(steps[step].kind);
    for (unsigned array : steps[step].arrays) {
      auto [number, isNew] = seen.try_emplace(array, seen.size());
      key.push_back(number->second);
      if (fusion::Role role = getRole(array, segment); isNew)
        for (bool flag : {role.isLiveIn, role.isLiveOut, role.staysPut,
                          isResident(array, segment)})
          key.back() = 2 * key.back() + (flag ? 1 : 0);
    }
  }
  auto found = answers.find(ArrayRef(key));
  if (found != answers.end())
    return found->second;
  Group group = getGroup(segment);
  return answers[ArrayRef(key).copy(keys)] = {
             getSearch(group, segment).getIdeal()};
}

std::optional<Metrics> ResidenceChooser::priceAlone(const Segment &segment) {
  const Step &step = steps[segment.first];
  int64_t room = getRoom(segment);
  if (room < step.reserve && !segment.residents.empty() &&
      !llvm::all_of(
          step.arrays,
          [&](unsigned array) { return isResident(array, segment); }))
    return std::nullopt;
  Metrics total;
  // A border costs little, and goes where the rest of its array does.
  if (isBorder(segment.first))
    return total;
  for (auto [array, values] : llvm::zip(step.arrays, step.values))
    if (!isResident(array, segment))
      total += roofline.getMove(values,
                                getElementBytes(arrays[array].value.getType()));
  for (auto [kernel, problem] : step.kernels) {
    if (kernel->isDirect())
      continue;
    Load load{problem, problem->getExtents()};
    for (const View &view : kernel->views)
      load.isStreamed.push_back(!isResident(numbers.at(view.array), segment));
    total += roofline.get(load, room) * kernel->runs;
  }
  return total;
}

/// Whether a step up to `last` uses what the step `first` writes.
bool ResidenceChooser::feedsLater(unsigned first, unsigned last) const {
  const std::optional<fusion::BoxNest> &box = steps[first].box;
  return box && llvm::any_of(llvm::seq(first, last), [&](unsigned step) {
           return llvm::is_contained(steps[step + 1].arrays,
                                     numbers.at(box->write.array));
         });
}

/// The sets of arrays that might start to reside in these steps. Of many, the
/// smallest are taken first.
SmallVector<Arrays> ResidenceChooser::listNewResidents(unsigned first,
                                                       unsigned last) const {
  constexpr size_t kFewArrays = 3;
  SetVector<unsigned, Arrays> found;
  for (unsigned step : llvm::seq_inclusive(first, last))
    for (unsigned number : steps[step].arrays)
      if (const StoredArray &array = arrays[number];
          isFree && array.first == step && !array.isPinned &&
          array.size <= steps[step].room &&
          (array.last > last || !steps[step].box))
        found.insert(number);
  Arrays all = found.takeVector();
  std::ranges::sort(all, {}, [&](unsigned array) {
    return std::pair(arrays[array].size, array);
  });
  SmallVector<Arrays> sets(1);
  for (unsigned array : all) {
    size_t end = sets.size();
    for (size_t index = all.size() > kFewArrays ? end - 1 : 0; index < end;
         ++index) {
      sets.push_back(Arrays(sets[index]));
      sets.back().push_back(array);
    }
  }
  return sets;
}

/// `state` has the cost of all but its segment.
void ResidenceChooser::offer(State state) {
  const Segment &segment = state.segment;
  for (unsigned array : segment.residents)
    if (arrays[array].last > segment.last)
      state.residents.push_back(array);
  SmallVector<State, 0> &rivals = states[segment.last + 1];
  State *rival = std::ranges::find(rivals, state.residents, &State::residents);
  auto wins = [&](double cost) {
    return rival == rivals.end() ||
           state.cost.weigh(weights) + cost < rival->cost.weigh(weights);
  };
  std::optional<Metrics> cost;
  if (segment.first == segment.last) {
    cost = priceAlone(segment);
  } else {
    Answer &answer = recall(segment);
    double ideal = answer.ideal.weigh(weights);
    if (!wins(std::max(ideal * kTuning.leastFusionGain, ideal + shorterExcess)))
      return;
    if (!std::exchange(answer.isSearched, true)) {
      Group group = getGroup(segment);
      answer.choice =
          getSearch(group, segment).run(steps[segment.first].group.has_value());
    }
    if (const std::optional<GroupChoice> &choice = answer.choice)
      std::tie(state.tiling, cost) = std::pair(choice->tiling, choice->cost);
    if (cost)
      excess =
          std::min(excess.value_or(INFINITY), cost->weigh(weights) - ideal);
  }
  if (!cost || !wins(cost->weigh(weights)))
    return;
  state.cost += *cost;
  (rival == rivals.end() ? rivals.emplace_back() : *rival) = std::move(state);
}

void ResidenceChooser::addSegments(unsigned first, unsigned last) {
  for (const Arrays &added : listNewResidents(first, last)) {
    Metrics moves;
    for (unsigned array : added) {
      Value value = arrays[array].value;
      moves += roofline.getMove(static_cast<double>(getFootprint(value).words),
                                getElementBytes(value.getType())) *
               arrays[array].numMoves;
    }
    for (auto [index, before] : llvm::enumerate(states[first])) {
      Segment segment{first, last, before.residents};
      segment.residents.append(added);
      llvm::sort(segment.residents);
      if (getRoom(segment) >= 0)
        offer({.cost = before.cost + moves,
               .segment = std::move(segment),
               .before = static_cast<unsigned>(index)});
    }
  }
  shorterExcess = std::exchange(excess, std::nullopt).value_or(shorterExcess);
}

LogicalResult ResidenceChooser::refuse(unsigned first, unsigned last) {
  Segment segment{first, last};
  Group group = getGroup(segment);
  GroupSearch search = getSearch(group, segment);
  std::ignore = search.run(/*mayBeWhole=*/true);
  Capacity capacity = hierarchy.room[store];
  int64_t others = capacity.amount - getRoom(segment);
  for (unsigned step : llvm::seq_inclusive(first, last))
    others = std::max(others,
                      capacity.amount - getRoom(segment) + steps[step].reserve);
  fusion::GroupTiles tiles =
      search.getSmallest().value_or(fusion::GroupTiles());
  Capacity need{capacity.measure(tiles.footprint) + others, capacity.unit};
  InFlightDiagnostic error =
      emitLimitError(steps[first].op->getLoc(),
                     "even at their smallest, the tiles of the group ")
      << group.members.front().box.op->getAttr(GridDialect::kGroupAttr)
      << " need " << need.describe() << " in " << hierarchy.getMemoryName(store)
      << ", which is " << need.amount - capacity.amount << " more than its "
      << capacity.amount << ": ";
  for (auto [window, lender] : llvm::zip_equal(tiles.windows, tiles.lenders))
    if (window && !lender)
      error << getName(window->array) << " takes "
            << capacity.measure(window->getFootprint()) << ", ";
  return error << "all else takes " << others
               << "; make the group smaller, or raise that capacity";
}

bool ResidenceChooser::apply() {
  SmallVector<const State *> path;
  for (const State *state = &states.back().front(); state != states[0].data();
       state = &states[state->segment.first][state->before])
    path.push_back(state);
  auto name =
      StringAttr::get(function.getContext(), hierarchy.getMemoryName(store));
  SetContext sets;
  SetContext::Scope scope(sets);
  bool hasChanged = false;
  for (const State *state : llvm::reverse(path)) {
    for (unsigned array : state->segment.residents)
      setResidence(arrays[array].value,
                   ResidenceAttr::get(function.getContext(), name));
    if (state->tiling)
      getGroup(state->segment).fuse(*state->tiling, name);
    hasChanged |= state->tiling || !state->segment.residents.empty();
  }
  return hasChanged;
}

/// Tries the groups that end at `last`.
void ResidenceChooser::addGroups(unsigned last) {
  for (unsigned first : llvm::reverse(llvm::seq(last))) {
    if (steps[first].group || last - first >= kTuning.longestGroup ||
        !feedsLater(first, last))
      break;
    if (first == 0 || !isBorder(first - 1) || !feedsLater(first - 1, last))
      addSegments(first, last);
  }
}

FailureOr<bool> ResidenceChooser::run() {
  states.front().emplace_back();
  for (auto [position, step] : llvm::enumerate(steps)) {
    unsigned last = position;
    shorterExcess = 0;
    SmallVector<State, 0> &found = states[last + 1];
    if (step.group && step.group->second == last) {
      addSegments(step.group->first, last);
      if (found.empty())
        return refuse(step.group->first, last);
    } else if (!step.group) {
      addSegments(last, last);
      if (isFree && step.box && !isBorder(last))
        addGroups(last);
    }
    // The state without residents is kept, since any step can follow that.
    std::ranges::sort(found, {}, [&](const State &state) {
      return std::tuple(!state.residents.empty(), state.cost.weigh(weights),
                        state.residents);
    });
    found.truncate(std::min<size_t>(found.size(), kTuning.residenceStates));
  }
  return apply();
}

FailureOr<bool> chooseResidences(func::FuncOp function, const NestTasks &tasks,
                                 bool isFree) {
  Hierarchy hierarchy = getHierarchy(function);
  std::optional<unsigned> store = getKeepingStore(hierarchy);
  if (!store) {
    WalkResult result = function.walk([](StmtOp statement) -> WalkResult {
      if (!statement->hasAttr(GridDialect::kGroupAttr))
        return WalkResult::advance();
      return emitError(statement.getLoc(),
                       "a group needs a second store that has one copy, and "
                       "holds both inputs and outputs; remove 'grid.group'");
    });
    return result.wasInterrupted() ? FailureOr<bool>() : false;
  }
  Roofline roofline(hierarchy, *store);
  FailureOr<Steps> steps = Steps::get(function, tasks, *store, roofline);
  if (failed(steps))
    return failure();
  return ResidenceChooser(function, hierarchy, *store, roofline,
                          std::move(*steps), isFree)
      .run();
}

} // namespace mlir::grid::tiling
