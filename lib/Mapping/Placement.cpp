//===- Placement.cpp - Where arrays live and statements run ---------------===//

#include "Placement.h"
#include "Anchors.h"
#include "Layouts.h"
#include "Topologies.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

static MemRefType getType(Value array) {
  return cast<MemRefType>(array.getType());
}

namespace {
/// Coordinate descent over the layouts and the anchors.
class PlacementSearch {
public:
  PlacementSearch(const Subject &subject, const Topology &topology, Goal goal);

  SmallVector<Placement, 0> run();

private:
  /// How the statements of a nest are placed.
  struct Choices {
    SmallVector<unsigned> anchors;
    /// The nest runs as if these arrays had other layouts, and so redistributes
    /// them.
    Layouts views;
  };
  struct Nest {
    const NestProfile *profile;
    std::vector<SmallVector<Anchor>> anchors;
    Choices choices;
    double energy = 0;
    double steps = 0;
  };
  struct Array {
    SmallVector<AffineMap> layouts;
    SmallVector<Nest *> users;
    /// Whether it may take other layouts than those listed.
    bool isFree = false;
    bool isPinned = false;
  };

  void listLayouts(func::FuncOp function);
  SmallVector<AffineMap> listAligned(Value array, bool atLast) const;
  SmallVector<AffineMap> getPlaces(const Nest &nest) const;
  void refresh(Nest &nest);
  void setLayout(Value array, AffineMap layout);
  double adopt(Value array, AffineMap layout);
  double getCost() const;
  double getMostHomeWords() const;
  bool attempt(Nest &nest, Choices choices);
  bool improveAnchors(Nest &nest);
  bool improveViews(Nest &nest);
  bool improveLayout(Value array);
  void descend(size_t start);
  void moveToFirstUsers();
  void record(SmallVectorImpl<Placement> &found, std::string name) const;

  Topology topology;
  Goal goal;
  double memory;
  std::vector<Nest> nests;
  llvm::MapVector<Value, Array> arrays;
  /// The statement with the most work, and the anchor at which it is held.
  Nest *leadNest = nullptr;
  unsigned lead = 0;
  unsigned leadAnchor = 0;
  Layouts layouts;
  double energy = 0;
  double steps = 0;
  double homeWords = 0;
};
} // namespace

void PlacementSearch::listLayouts(func::FuncOp function) {
  SmallVector<Value> largest = getLargestArguments(function);
  DenseSet<Value> confined;
  function.walk([&](StmtOp statement) {
    if (statement.getNumOperands() == 0 && isOpaque(statement))
      statement.walk(
          [&](Operation *op) { confined.insert_range(op->getOperands()); });
  });
  // The estimate does not see how a primitive uses its arrays.
  DenseSet<Value> inBlocks;
  for (Operation &op : function.getOps())
    if (isPrimitive(&op))
      inBlocks.insert_range(getPrimitiveArrays(&op));
  for (Value value : getArrays(function)) {
    MemRefType type = getType(value);
    Array &array = arrays[value];
    if (LayoutAttr pinned = getLayout(value)) {
      array.layouts = {pinned.getMap()};
      array.isPinned = true;
    } else if (confined.contains(value)) {
      array.layouts = {
          getOrigin(function.getContext(), type.getRank(), topology.curve)};
    } else if (inBlocks.contains(value)) {
      array.layouts = {
          getBlockLayouts(type, {topology.grid, topology.curve}).front()};
    } else {
      array.layouts = getBlockLayouts(type, topology);
      array.isFree =
          type.getNumElements() > 1 && !llvm::is_contained(largest, value);
    }
    double widest = getSpan(type, array.layouts.front());
    if (llvm::is_contained(largest, value))
      llvm::erase_if(array.layouts, [&](AffineMap layout) {
        return getSpan(type, layout) < widest;
      });
  }
}

PlacementSearch::PlacementSearch(const Subject &subject,
                                 const Topology &topology, Goal goal)
    : topology(topology), goal(goal),
      memory(estimateMemoryWords(subject.function)) {
  // The estimate knows no depth, which tends to follow the energy.
  if (goal.objective == Objective::Depth ||
      goal.objective == Objective::WireDepth)
    this->goal.objective = Objective::EnergySteps;
  listLayouts(subject.function);
  for (const NestProfile &profile : subject.nests)
    nests.push_back({&profile, listAnchors(profile), Choices()});
  double mostOps = -1;
  for (Nest &nest : nests) {
    SetVector<Value> used;
    for (auto [index, statement] :
         llvm::enumerate(nest.profile->getModel().statements)) {
      for (const Access &access :
           llvm::concat<const Access>(statement.writes, statement.reads))
        if (!isPrivate(access.array))
          used.insert(access.array);
      if (nest.profile->getOps(index) > mostOps && !statement.getMapping() &&
          !nest.anchors[index].empty()) {
        mostOps = nest.profile->getOps(index);
        leadNest = &nest;
        lead = index;
      }
    }
    for (Value array : used)
      arrays[array].users.push_back(&nest);
  }
}

SmallVector<AffineMap> PlacementSearch::getPlaces(const Nest &nest) const {
  SmallVector<AffineMap> places;
  for (auto [statement, anchors, choice] :
       llvm::zip_equal(nest.profile->getModel().statements, nest.anchors,
                       nest.choices.anchors)) {
    if (MappingAttr pinned = statement.getMapping()) {
      places.push_back(pinned.getPlace());
    } else if (anchors.empty()) {
      places.push_back(getOrigin(statement.op->getContext(),
                                 statement.getDepth(), topology.curve));
    } else {
      auto [array, subscripts] = anchors[choice];
      places.push_back(nest.choices.views.lookup_or(array, layouts.at(array))
                           .compose(subscripts));
    }
  }
  return places;
}

/// The layouts that put an array's words where their first or last users run.
SmallVector<AffineMap> PlacementSearch::listAligned(Value array,
                                                    bool atLast) const {
  constexpr size_t kMaxAligned = 4;
  const Array &known = arrays.find(array)->second;
  SetVector<AffineMap, SmallVector<AffineMap>> aligned;
  for (const Nest *nest : known.users) {
    if (!known.isFree || aligned.size() >= kMaxAligned)
      break;
    for (auto [index, statement, place] : llvm::enumerate(
             nest->profile->getModel().statements, getPlaces(*nest)))
      for (const Access &access :
           llvm::concat<const Access>(statement.writes, statement.reads))
        if (access.array == array)
          aligned.insert(alignLayout(getType(array), topology,
                                     access.subscripts, place,
                                     nest->profile->getRanges(index), atLast));
    aligned.remove(AffineMap());
  }
  return aligned.takeVector();
}

void PlacementSearch::refresh(Nest &nest) {
  NestEstimate estimate =
      nest.profile->estimate(topology, layouts, getPlaces(nest));
  constexpr double kStrayPenalty = 0.02;
  double time = (estimate.steps + estimate.waiting) *
                (1 + kStrayPenalty * estimate.strayReads);
  energy += estimate.energy - std::exchange(nest.energy, estimate.energy);
  steps += time - std::exchange(nest.steps, time);
}

void PlacementSearch::setLayout(Value array, AffineMap layout) {
  MemRefType type = getType(array);
  auto words = static_cast<double>(type.getNumElements());
  AffineMap &current = layouts[array];
  homeWords += words / getSpan(type, layout) -
               (current ? words / getSpan(type, current) : 0);
  current = layout;
}

/// Returns the cost with that layout.
double PlacementSearch::adopt(Value array, AffineMap layout) {
  if (layout != layouts.at(array)) {
    setLayout(array, layout);
    for (Nest *nest : arrays[array].users)
      refresh(*nest);
  }
  return getCost();
}

double PlacementSearch::getCost() const {
  // Homes that crowd the memory leave no room for the words that travel.
  double crowding = std::max(1.0, 2 * homeWords / memory);
  return goal.getBlend({std::max(energy, 0.0), steps + 1}) * crowding *
         crowding;
}

/// Words that huddle on a few processors need no energy, which outweighs any
/// penalty. So no change may crowd the memory, or crowd it more.
double PlacementSearch::getMostHomeWords() const {
  constexpr double kShare = 0.6;
  constexpr double kRounding = 1e-6;
  return std::max(homeWords + kRounding, kShare * memory);
}

/// A change must gain more than rounding can explain.
static bool isBetter(double cost, double best) { return cost < best * 0.9999; }

/// Keeps `choices` if they are cheaper.
bool PlacementSearch::attempt(Nest &nest, Choices choices) {
  if (&nest == leadNest)
    choices.anchors[lead] = leadAnchor;
  if (choices.anchors == nest.choices.anchors &&
      choices.views == nest.choices.views)
    return false;
  double before = getCost();
  Choices old = std::exchange(nest.choices, std::move(choices));
  double oldEnergy = nest.energy;
  double oldSteps = nest.steps;
  refresh(nest);
  if (isBetter(getCost(), before))
    return true;
  nest.choices = std::move(old);
  energy += oldEnergy - std::exchange(nest.energy, oldEnergy);
  steps += oldSteps - std::exchange(nest.steps, oldSteps);
  return false;
}

bool PlacementSearch::improveAnchors(Nest &nest) {
  bool improved = false;
  // Statements that pass values to one another only gain by moving together.
  SetVector<Value> used;
  for (const SmallVector<Anchor> &anchors : nest.anchors)
    for (const Anchor &anchor : anchors)
      used.insert(anchor.array);
  for (Value array : used) {
    Choices choices = nest.choices;
    for (auto [choice, anchors] :
         llvm::zip_equal(choices.anchors, nest.anchors)) {
      const auto *match = llvm::find_if(
          anchors, [&](const Anchor &anchor) { return anchor.array == array; });
      if (match != anchors.end())
        choice = match - anchors.begin();
    }
    improved |= attempt(nest, choices);
  }
  for (auto [statement, anchors] : llvm::enumerate(nest.anchors)) {
    for (unsigned choice = 0; choice < anchors.size(); ++choice) {
      Choices choices = nest.choices;
      choices.anchors[statement] = choice;
      improved |= attempt(nest, choices);
    }
  }
  return improved;
}

/// Tries a layout of the nest's own for each array that cannot just change its
/// layout to suit it.
bool PlacementSearch::improveViews(Nest &nest) {
  constexpr size_t kMaxViews = 3;
  SetVector<Value> anchored;
  for (auto [anchors, choice] :
       llvm::zip_equal(nest.anchors, nest.choices.anchors))
    if (!anchors.empty())
      anchored.insert(anchors[choice].array);
  bool improved = false;
  for (Value array : anchored) {
    if (arrays[array].users.size() < 2 && !arrays[array].isPinned)
      continue;
    SmallVector<AffineMap> views = getBlockLayouts(getType(array), topology);
    views.truncate(std::min(views.size(), kMaxViews));
    views.push_back(layouts.at(array));
    for (AffineMap view : views) {
      Choices choices = nest.choices;
      choices.views[array] = view;
      if (view == layouts.at(array))
        choices.views.erase(array);
      improved |= attempt(nest, choices);
    }
  }
  return improved;
}

bool PlacementSearch::improveLayout(Value array) {
  AffineMap first = layouts.at(array);
  AffineMap best = first;
  double lowest = getCost();
  double mostWords = getMostHomeWords();
  SetVector<AffineMap> options(llvm::from_range, arrays[array].layouts);
  options.insert_range(listAligned(array, /*atLast=*/false));
  options.insert_range(listAligned(array, /*atLast=*/true));
  for (AffineMap layout : options) {
    double cost = adopt(array, layout);
    if (homeWords <= mostWords && isBetter(cost, lowest)) {
      lowest = cost;
      best = layout;
    }
  }
  adopt(array, best);
  return best != first;
}

/// Descends from each array's layout with the number `start`.
void PlacementSearch::descend(size_t start) {
  constexpr int kMaxSweeps = 4;
  for (const auto &[value, array] : arrays)
    setLayout(value, array.layouts[std::min(start, array.layouts.size() - 1)]);
  for (Nest &nest : nests) {
    nest.choices.anchors.assign(nest.anchors.size(), 0);
    nest.choices.views.clear();
    if (&nest == leadNest)
      nest.choices.anchors[lead] = leadAnchor;
    refresh(nest);
  }
  if (leadNest)
    improveAnchors(*leadNest);
  bool improved = true;
  for (int sweep = 0; sweep < kMaxSweeps && improved; ++sweep) {
    improved = false;
    for (Value array : llvm::make_first_range(arrays))
      improved |= improveLayout(array);
    for (Nest &nest : nests)
      improved |= improveAnchors(nest);
    if (!improved)
      for (Nest &nest : nests)
        improved |= improveViews(nest);
  }
}

/// A word that must travel against a wavefront holds it up, which the estimate
/// cannot see. So where it costs little, words start at their first users.
void PlacementSearch::moveToFirstUsers() {
  constexpr double kTolerance = 1.06;
  double allowed = getCost() * kTolerance;
  double allowedEnergy = energy * 1.02;
  double mostWords = getMostHomeWords();
  for (Value array : llvm::make_first_range(arrays)) {
    AffineMap old = layouts.at(array);
    SmallVector<AffineMap> aligned = listAligned(array, /*atLast=*/false);
    if (!aligned.empty() && (adopt(array, aligned.front()) > allowed ||
                             energy > allowedEnergy || homeWords > mostWords))
      adopt(array, old);
  }
}

void PlacementSearch::record(SmallVectorImpl<Placement> &found,
                             std::string name) const {
  Placement placement{topology, layouts, {}, std::move(name)};
  for (const Nest &nest : nests) {
    placement.places.push_back(getPlaces(nest));
    if (!nest.choices.views.empty() &&
        !StringRef(placement.name).ends_with("redistributed"))
      placement.name += ", redistributed";
  }
  if (llvm::none_of(found, [&](const Placement &other) {
        return other.places == placement.places && other.layouts == layouts;
      }))
    found.push_back(std::move(placement));
}

static std::string describe(const Statement &statement, const Anchor &anchor) {
  AffineNames names{getLoopNames(statement.op)};
  std::string text;
  llvm::raw_string_ostream os(text);
  os << ", " << StmtOp(statement.op).getLabel() << " at "
     << getName(anchor.array) << '[';
  llvm::interleaveComma(
      anchor.subscripts.getResults(), os,
      [&](AffineExpr subscript) { printAffine(os, subscript, names); });
  return text + ']';
}

/// The first few anchors, without those that are an earlier one shifted by a
/// word or so. The estimate cannot tell such neighbours apart.
static SmallVector<unsigned> listDistinct(ArrayRef<Anchor> anchors) {
  constexpr size_t kMost = 4;
  auto isShifted = [](const Anchor &a, const Anchor &b) {
    return a.array.getType() == b.array.getType() &&
           std::ranges::equal(
               a.subscripts.getResults(), b.subscripts.getResults(),
               [](AffineExpr left, AffineExpr right) {
                 AffineTerms gap(left - right);
                 return gap.factors.empty() && std::abs(gap.constant) <= 2;
               });
  };
  SmallVector<unsigned> distinct;
  for (auto [index, anchor] : llvm::enumerate(anchors))
    if (distinct.size() < kMost && llvm::none_of(distinct, [&](unsigned other) {
          return isShifted(anchor, anchors[other]);
        }))
      distinct.push_back(index);
  return distinct;
}

SmallVector<Placement, 0> PlacementSearch::run() {
  SmallVector<Placement, 0> found;
  SmallVector<unsigned> anchors = {0};
  if (leadNest)
    anchors = listDistinct(leadNest->anchors[lead]);
  // Aligned arrays only gain by turning together, so strips start both ways.
  for (size_t start = 0; start < (topology.curve == Curve::None ? 1 : 2);
       ++start) {
    for (unsigned anchor : anchors) {
      leadAnchor = anchor;
      descend(start);
      std::string name = start == 0 ? "" : ", turned";
      if (anchors.size() > 1)
        name += describe(leadNest->profile->getModel().statements[lead],
                         leadNest->anchors[lead][leadAnchor]);
      record(found, name);
      moveToFirstUsers();
      record(found, name + ", words at their first users");
    }
  }
  return found;
}

SmallVector<Placement, 0> findPlacements(const Subject &subject,
                                         const Topology &topology, Goal goal) {
  return PlacementSearch(subject, topology, goal).run();
}

} // namespace mlir::grid
