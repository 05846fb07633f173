//===- Placement.cpp - Where arrays live and statements run ---------------===//

#include "Placement.h"
#include "Anchors.h"
#include "Layouts.h"

#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

static MemRefType getType(Value array) {
  return cast<MemRefType>(array.getType());
}

/// The largest of the source's arguments.
static SmallVector<Value> getLargestArguments(func::FuncOp function) {
  SmallVector<Value> largest;
  int64_t most = 2;
  for (BlockArgument argument : function.getArguments()) {
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (!type || type.getNumElements() < most ||
        function.getArgAttr(argument.getArgNumber(), GridDialect::kResultAttr))
      continue;
    if (type.getNumElements() > most)
      largest.clear();
    most = type.getNumElements();
    largest.push_back(argument);
  }
  return largest;
}

static double getWidestSpan(Value array, const Topology &topology) {
  return getSpan(getType(array),
                 getBlockLayouts(getType(array), topology).front());
}

bool canSpan(func::FuncOp function, const Topology &topology) {
  Topology other{topology.grid,
                 topology.curve == Curve::None ? Curve::Snake : Curve::None};
  SmallVector<Value> largest = getLargestArguments(function);
  auto isWidest = [&](Value array) {
    return getWidestSpan(array, topology) >= getWidestSpan(array, other);
  };
  auto isNarrower = [&](Value array) {
    return getWidestSpan(array, topology) > getWidestSpan(array, other);
  };
  // Where arguments of one size disagree, either topology serves one of them.
  return llvm::all_of(largest, isWidest) || llvm::any_of(largest, isNarrower);
}

namespace {
/// Coordinate descent over the layouts and the anchors.
class PlacementSearch {
public:
  PlacementSearch(const Program &program, const Topology &topology);

  Placement run();

private:
  struct Nest {
    const NestProfile *profile;
    std::vector<SmallVector<Anchor>> anchors;
    SmallVector<unsigned> choices;
    double energy = 0;
    double steps = 0;
  };

  void listLayouts(func::FuncOp function);
  SmallVector<AffineMap> getPlaces(const Nest &nest) const;
  void refresh(Nest &nest);
  void setLayout(Value array, AffineMap layout);
  double getCost() const;
  bool improveAnchors(Nest &nest);
  bool improveLayout(Value array);

  Topology topology;
  double memory;
  std::vector<Nest> nests;
  llvm::MapVector<Value, SmallVector<AffineMap>> options;
  DenseMap<Value, SmallVector<Nest *>> users;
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
  for (Value array : getArrays(function)) {
    MemRefType type = getType(array);
    SmallVector<AffineMap> &list = options[array];
    if (LayoutAttr pinned = getLayout(array))
      list = {pinned.getMap()};
    else if (confined.contains(array))
      list = {getOrigin(function.getContext(), type.getRank(), topology.curve)};
    else
      list = getBlockLayouts(type, topology);
    double widest = getSpan(type, list.front());
    if (llvm::is_contained(largest, array))
      llvm::erase_if(list, [&](AffineMap layout) {
        return getSpan(type, layout) < widest;
      });
  }
}

PlacementSearch::PlacementSearch(const Program &program,
                                 const Topology &topology)
    : topology(topology),
      memory(static_cast<double>(getMemory(program.function))) {
  listLayouts(program.function);
  for (const NestProfile &profile : program.nests)
    nests.push_back({&profile, listAnchors(profile)});
  for (Nest &nest : nests) {
    SetVector<Value> arrays;
    for (const Statement &statement : nest.profile->getModel().statements)
      for (const Access &access :
           llvm::concat<const Access>(statement.writes, statement.reads))
        arrays.insert(access.array);
    for (Value array : arrays)
      users[array].push_back(&nest);
  }
}

SmallVector<AffineMap> PlacementSearch::getPlaces(const Nest &nest) const {
  SmallVector<AffineMap> places;
  for (auto [statement, anchors, choice] : llvm::zip_equal(
           nest.profile->getModel().statements, nest.anchors, nest.choices)) {
    if (MappingAttr pinned = statement.getMapping())
      places.push_back(pinned.getPlace());
    else if (anchors.empty())
      places.push_back(getOrigin(statement.op->getContext(),
                                 statement.getDepth(), topology.curve));
    else
      places.push_back(layouts.at(anchors[choice].array)
                           .compose(anchors[choice].subscripts));
  }
  return places;
}

void PlacementSearch::refresh(Nest &nest) {
  NestEstimate estimate = nest.profile->estimate(
      topology, layouts, getPlaces(nest), /*isCareful=*/false);
  energy += estimate.energy - std::exchange(nest.energy, estimate.energy);
  steps += estimate.steps - std::exchange(nest.steps, estimate.steps);
}

void PlacementSearch::setLayout(Value array, AffineMap layout) {
  MemRefType type = getType(array);
  auto words = static_cast<double>(type.getNumElements());
  AffineMap &current = layouts[array];
  homeWords += words / getSpan(type, layout) -
               (current ? words / getSpan(type, current) : 0);
  current = layout;
}

double PlacementSearch::getCost() const {
  // Homes that crowd the memory leave no room for the words that travel.
  double crowding = std::max(1.0, 2 * homeWords / memory);
  return (energy + static_cast<double>(topology.grid.size())) * (steps + 1) *
         crowding * crowding;
}

/// A change must gain more than rounding and sampling can explain.
static bool isBetter(double cost, double best) { return cost < best * 0.9999; }

bool PlacementSearch::improveAnchors(Nest &nest) {
  bool improved = false;
  auto attempt = [&](const SmallVector<unsigned> &choices) {
    double before = getCost();
    SmallVector<unsigned> old = std::exchange(nest.choices, choices);
    if (old == choices)
      return;
    refresh(nest);
    if (isBetter(getCost(), before)) {
      improved = true;
      return;
    }
    nest.choices = old;
    refresh(nest);
  };

  // Statements that pass values to one another only gain by moving together.
  SetVector<Value> arrays;
  for (const SmallVector<Anchor> &anchors : nest.anchors)
    for (const Anchor &anchor : anchors)
      arrays.insert(anchor.array);
  for (Value array : arrays) {
    SmallVector<unsigned> choices = nest.choices;
    for (auto [choice, anchors] : llvm::zip_equal(choices, nest.anchors)) {
      const auto *match = llvm::find_if(
          anchors, [&](const Anchor &anchor) { return anchor.array == array; });
      if (match != anchors.end())
        choice = match - anchors.begin();
    }
    attempt(choices);
  }
  for (auto [statement, anchors] : llvm::enumerate(nest.anchors)) {
    for (unsigned choice = 0; choice < anchors.size(); ++choice) {
      SmallVector<unsigned> choices = nest.choices;
      choices[statement] = choice;
      attempt(choices);
    }
  }
  return improved;
}

bool PlacementSearch::improveLayout(Value array) {
  auto adopt = [&](AffineMap layout) {
    if (layout == layouts.at(array))
      return getCost();
    setLayout(array, layout);
    for (Nest *nest : users[array])
      refresh(*nest);
    return getCost();
  };
  AffineMap first = layouts.at(array);
  AffineMap best = first;
  double lowest = getCost();
  for (AffineMap layout : options[array]) {
    if (double cost = adopt(layout); isBetter(cost, lowest)) {
      lowest = cost;
      best = layout;
    }
  }
  adopt(best);
  return best != first;
}

Placement PlacementSearch::run() {
  constexpr int kMaxSweeps = 4;
  Placement best{topology, Layouts(), {}};
  double lowest = std::numeric_limits<double>::infinity();
  // Aligned arrays only gain by turning together, so strips start both ways.
  for (size_t start = 0; start < (topology.curve == Curve::None ? 1 : 2);
       ++start) {
    for (const auto &[array, list] : options)
      setLayout(array, list[std::min(start, list.size() - 1)]);
    for (Nest &nest : nests) {
      nest.choices.assign(nest.anchors.size(), 0);
      refresh(nest);
    }
    bool improved = true;
    for (int sweep = 0; sweep < kMaxSweeps && improved; ++sweep) {
      improved = false;
      for (Value array : llvm::make_first_range(options))
        improved |= improveLayout(array);
      for (Nest &nest : nests)
        improved |= improveAnchors(nest);
    }
    if (start != 0 && !isBetter(getCost(), lowest))
      continue;
    lowest = getCost();
    best.layouts = layouts;
    best.places.clear();
    for (const Nest &nest : nests)
      best.places.push_back(getPlaces(nest));
  }
  return best;
}

Placement choosePlacement(const Program &program, const Topology &topology) {
  return PlacementSearch(program, topology).run();
}

} // namespace mlir::grid
