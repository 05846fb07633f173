//===- NestBuffers.cpp - Which buffer holds each copy of a word -----------===//

#include "NestBuffers.h"
#include "Digits.h"
#include "SharedAxes.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

namespace {
using Classes = SmallVector<CopyClass, 1>;

struct BufferPlanner {
  void planArray(Value array, ArrayRef<Event> events, ArrayBuffers &plan);
  Contraction contract(Value array, ArrayRef<Event> events);
  Classes contractClasses(Value array, Classes classes, IntSet taken,
                          ArrayRef<Event> events);

  bool isTight;
  Capacity memory;
  unsigned numCoordinates;
  /// What the lifetimes of one buffer may take, in isl's operations. It shrinks
  /// with each that takes more.
  uint64_t lifetimeWork;
  /// Those of the nest's arrays, as `getSharedCorners` has them.
  SetVector<AffineExpr> corners;
};
} // namespace

/// Over the processor and the word, the copies that `events` touch; unless
/// it `isExact`, a simpler superset.
static IntSet getTouched(ArrayRef<Event> events, bool isExact = false) {
  unsigned numKeys = events.front().getNumKeys();
  IntSet words = IntSet::empty(events.front().points.getContext(), numKeys);
  for (const Event &event : events)
    words = words | (isExact ? event.points.image(words.getDims())
                             : event.points.shadow(numKeys).relax());
  return words.coalesce();
}

/// The words whose home lies before, level with or beyond the processor along
/// each axis, as its sign is -1, 0 or 1. An axis without a sign is free.
static IntegerSet getSide(LayoutAttr layout,
                          ArrayRef<std::optional<int>> signs) {
  AffineMap map = layout.getMap();
  MLIRContext *context = layout.getContext();
  Exprs home =
      applyMap(map, getDims(context, map.getNumResults(), map.getNumDims()));
  Exprs slacks = {getAffineConstantExpr(0, context)};
  SmallVector<bool> isEquality = {true};
  for (auto [axis, sign] : llvm::enumerate(signs)) {
    if (!sign)
      continue;
    AffineExpr offset = home[axis] - getAffineDimExpr(axis, context);
    slacks.push_back(sign == 0 ? offset : offset * *sign - 1);
    isEquality.push_back(sign == 0);
  }
  return IntegerSet::get(map.getNumResults() + map.getNumDims(), 0, slacks,
                         isEquality);
}

static IntegerSet getAtHome(LayoutAttr layout) {
  return getSide(layout, SmallVector<std::optional<int>>(
                             layout.getMap().getNumResults(), 0));
}

/// Words from this row, from this column, and from elsewhere.
static Classes getLineClasses(LayoutAttr layout) {
  CopyClass far{"_far", getSide(layout, {})};
  if (layout.getMap().getNumResults() == 1)
    return {far};
  return {{"_row", getSide(layout, {0, std::nullopt})},
          {"_col", getSide(layout, {std::nullopt, 0})},
          far};
}

/// Words from each side and corner.
static Classes getSideClasses(LayoutAttr layout) {
  using Side = std::pair<int, std::string>;
  const std::array<Side, 3> rows = {{{0, "_"}, {-1, "_north"}, {1, "_south"}}};
  const std::array<Side, 3> cols = {{{0, ""}, {-1, "west"}, {1, "east"}}};
  bool isLine = layout.getMap().getNumResults() == 1;
  Classes classes;
  for (const auto &[row, first] : ArrayRef(rows).take_front(isLine ? 1 : 3))
    for (const auto &[col, second] : cols)
      classes.push_back({first + second, isLine ? getSide(layout, {col})
                                                : getSide(layout, {row, col})});
  return classes;
}

static int64_t getNumWords(ArrayRef<CopyClass> classes) {
  int64_t words = 0;
  for (const CopyClass &each : classes)
    words += each.contraction.getNumWords();
  return words;
}

Contraction getWhole(Value array, Curve curve) {
  auto shape = llvm::to_vector(Digits(array).getShape());
  return {shape,
          getDims(array.getContext(), getNumCoordinates(curve), shape.size())};
}

/// Over the processor and the digits, each word of `array` at its home.
static IntSet getOwnWords(Value array) {
  Digits digits(array);
  unsigned count = digits.getLayout().getMap().getNumResults();
  IntSet words = digits.split(IntSet::box(
      array.getContext(), cast<MemRefType>(array.getType()).getShape()));
  return IntSet::get(getAtHome(digits.getLayout())) &
         words.preimage(count + words.getNumDims(),
                        words.getDims(count, words.getNumDims()));
}

static Contraction contractHome(Value array, const IntSet &held) {
  unsigned count = getLayout(array).getMap().getNumResults();
  return contractToBlocks(contractToBox(held, count), held, array);
}

Contraction contractHome(Value array, ArrayAttr margin) {
  IntSet held = getOwnWords(array);
  if (margin)
    held = (held | getUnion(margin, held.getNumDims())).coalesce();
  return contractHome(array, held);
}

Contraction BufferPlanner::contract(Value array, ArrayRef<Event> events) {
  constexpr int64_t kNegligibleWords = 8;
  // Lifetimes are dear to find, and of no use while the memory is ample.
  constexpr int64_t kNegligibleShare = 32;
  Contraction box = contractToBox(getTouched(events), numCoordinates);
  auto isNegligible = [&] {
    if (isTight)
      return box.getNumWords() <= 1;
    return box.getNumWords() <= kNegligibleWords ||
           memory.measure(box.getFootprint(array)) <=
               memory.amount / kNegligibleShare;
  };
  box = contractToCorners(box, events, corners.getArrayRef(), isTight);
  if (isNegligible() || WorkBudget::isSpent())
    return box;
  WorkBudget budget(lifetimeWork);
  Contraction smaller =
      contractByLifetime(box, events, numCoordinates, isTight);
  if (!WorkBudget::isSpent())
    return smaller;
  lifetimeWork /= 2;
  return box;
}

/// Contracts the copies outside `taken` by class, and drops the empty classes.
Classes BufferPlanner::contractClasses(Value array, Classes classes,
                                       IntSet taken, ArrayRef<Event> events) {
  Classes used;
  for (CopyClass &each : classes) {
    IntSet region = IntSet::get(each.condition) - taken;
    taken = (taken | IntSet::get(each.condition)).coalesce();
    SmallVector<Event, 0> members;
    for (Event event : events) {
      event.points = event.points & region.widen(event.points.getNumDims());
      if (!event.points.isEmpty())
        members.push_back(std::move(event));
    }
    if (members.empty())
      continue;
    each.contraction = contract(array, members);
    used.push_back(std::move(each));
  }
  return used;
}

void BufferPlanner::planArray(Value array, ArrayRef<Event> events,
                              ArrayBuffers &plan) {
  if (plan.classes.empty()) {
    plan.classes.push_back({.contraction = contract(array, events)});
    return;
  }
  LayoutAttr layout = Digits(array).getLayout();
  IntSet atHome = IntSet::get(getAtHome(layout));
  if (llvm::all_of(events, [&](const Event &event) {
        return event.points.isSubsetOf(atHome.widen(event.points.getNumDims()));
      }))
    return;

  CopyClass &home = plan.classes.front();
  IntSet touched = getTouched(events, hasSharedAxis(array));
  Contraction wider =
      contractHome(array, (getOwnWords(array) | touched).coalesce());
  int64_t growth = wider.getNumWords() - home.contraction.getNumWords();
  int64_t allowance = isTight ? 0 : home.contraction.getNumWords() + 24;
  Classes classes;
  if (growth > allowance || !plan.mayGrow) {
    classes = contractClasses(array, getLineClasses(layout), atHome, events);
    if (isTight)
      if (Classes sides =
              contractClasses(array, getSideClasses(layout), atHome, events);
          getNumWords(sides) < getNumWords(classes))
        classes = std::move(sides);
    allowance = getNumWords(classes);
  }
  if (growth <= allowance && plan.mayGrow) {
    plan.margin = getSetsAttr(touched);
    home.contraction = wider;
    return;
  }
  home.condition = getAtHome(layout);
  plan.classes.append(classes);
}

/// Lifetimes that save memory are those of pipelines and sweeps, which are
/// quick to find. The dear ones are of scattered words, and seldom save any.
static uint64_t getLifetimeWork(NestOp nest, Packing packing) {
  constexpr uint64_t kUsualWork = 250'000;
  return packing == Packing::Tightest ? getWorkLimit(nest) / 2 : kUsualWork;
}

LogicalResult planBuffers(NestOp nest, Packing packing, Capacity memory,
                          NestBuffers &plan) {
  WorkBudget budget(getWorkLimit(nest) / 2);
  FailureOr<Activity> activity = Activity::get(nest);
  if (failed(activity))
    return failure();
  SmallVector<Value> arrays = getUsedArrays(nest);
  if (packing == Packing::Whole) {
    for (auto [array, own] : llvm::zip_equal(arrays, plan.arrays))
      if (own.classes.empty())
        own.classes.push_back(
            {.contraction = getWhole(array, activity->curve)});
    plan.isTooIntricate = WorkBudget::isSpent();
    return success();
  }

  splitWords(*activity);
  BufferPlanner planner{packing >= Packing::Tight, memory,
                        getNumCoordinates(activity->curve),
                        getLifetimeWork(nest, packing)};
  auto events = getEvents(*activity);
  auto getPlan = [&](Value array) -> ArrayBuffers & {
    return plan.arrays[llvm::find(arrays, array) - arrays.begin()];
  };
  for (Value array : llvm::make_first_range(events))
    if (!getPlan(array).classes.empty())
      planner.corners.insert_range(getSharedCorners(array));
  NestBuffers plain = plan;
  for (const auto &[array, own] : events)
    planner.planArray(array, own, getPlan(array));
  if (WorkBudget::isSpent())
    plan = {std::move(plain.arrays), /*isTooIntricate=*/true};
  return success();
}

} // namespace mlir::grid
