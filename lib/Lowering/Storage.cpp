//===- Storage.cpp - Which buffer holds each copy of a word ---------------===//
//
// A processor has at most one copy of a word. Copies close to its own block
// share the home buffer, which grows a margin for them. Otherwise they are
// classed by where their homes lie, seen from the processor, and each class
// gets a buffer that lasts for the nest.
//
//===----------------------------------------------------------------------===//

#include "Storage.h"
#include "Digits.h"
#include "SharedAxes.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Model.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid {

namespace {
/// A class of copies, before it has a buffer.
struct Class {
  std::string suffix;
  IntSet condition;
  Folding folding;
};

/// How much analysis and plain indexing to spend on saving memory. All but the
/// last give up on lifetimes that are hard to find.
enum class Packing : uint8_t { Whole, Plain, Tight, Tightest };

class StoragePlanner {
public:
  StoragePlanner(func::FuncOp function, Packing packing, bool isThorough)
      : function(function), memory(getMemory(function)), packing(packing),
        isThorough(isThorough) {}

  FailureOr<Storage> plan();

private:
  LogicalResult planNest(NestOp nest);
  void planArray(NestOp nest, Value array, ArrayRef<Event> events);
  Folding fold(ArrayRef<Event> events, unsigned numCoordinates);
  SmallVector<Class> foldClasses(SmallVector<Class> classes, IntSet taken,
                                 ArrayRef<Event> events,
                                 unsigned numCoordinates);
  void planWholeArrays(NestOp nest);
  LogicalResult planHome(Value array);
  Footprint countHeld(size_t firstOwn) const;
  Footprint planPrimitive(Operation *op, Footprint taken);
  void countNeeds();
  bool isTight() const { return packing >= Packing::Tight; }

  func::FuncOp function;
  Capacity memory;
  Packing packing;
  bool isThorough;
  Storage storage;
  /// For each array, the words that each processor keeps in its home buffer.
  DenseMap<Value, IntSet> held;
  DenseSet<Operation *> tooIntricate;
  /// What the current nest may still spend on lifetimes, in isl's operations.
  int64_t lifetimeWork = 0;
  /// Those of the arrays of the current nest, as `getSharedCorners` has them.
  SetVector<AffineExpr> corners;
};
} // namespace

BufferType PlannedBuffer::getType() const {
  return BufferType::get(array.getContext(), folding.shape,
                         getElementTypeOrSelf(array));
}

Footprint PlannedBuffer::getFootprint() const {
  return Footprint::get(folding.getNumWords(),
                        getElementBytes(array.getType()));
}

Home PlannedBuffer::getHome() const {
  MLIRContext *context = array.getContext();
  LayoutAttr layout = getLayout(array);
  unsigned rank = layout.getMap().getNumDims();
  unsigned numSymbols = layout.getMap().getNumResults();
  Exprs names;
  for (unsigned axis = 0; axis < numSymbols; ++axis)
    names.push_back(getAffineSymbolExpr(axis, context));
  names.append(Digits(array).split(getDims(context, 0, rank)));
  Exprs slot = llvm::map_to_vector(folding.slot, [&](AffineExpr expr) {
    return simplifyTerms(expr.replaceDims(names));
  });
  return {layout, AffineMap::get(rank, numSymbols, slot, context), getType()};
}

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

/// For each axis, how far a word's home lies beyond the processor.
static Exprs getHomeOffsets(LayoutAttr layout) {
  AffineMap map = layout.getMap();
  MLIRContext *context = layout.getContext();
  Exprs offsets =
      applyMap(map, getDims(context, map.getNumResults(), map.getNumDims()));
  for (auto [axis, offset] : llvm::enumerate(offsets))
    offset = offset - getAffineDimExpr(axis, context);
  return offsets;
}

static IntSet getAtHome(LayoutAttr layout) {
  Exprs offsets = getHomeOffsets(layout);
  return IntSet::universe(layout.getContext(),
                          layout.getMap().getNumDims() + offsets.size())
      .whereEqual(offsets, Exprs(offsets.size(), getAffineConstantExpr(
                                                     0, layout.getContext())));
}

/// Words from this row, from this column, and from elsewhere.
static SmallVector<Class> getLineClasses(LayoutAttr layout) {
  Exprs offsets = getHomeOffsets(layout);
  AffineExpr zero = getAffineConstantExpr(0, layout.getContext());
  IntSet all = IntSet::universe(layout.getContext(),
                                layout.getMap().getNumDims() + offsets.size());
  if (offsets.size() == 1)
    return {{"_far", all}};
  return {{"_row", all.whereEqual(offsets[0], zero)},
          {"_col", all.whereEqual(offsets[1], zero)},
          {"_far", all}};
}

/// Words from each side and corner.
static SmallVector<Class> getSideClasses(LayoutAttr layout) {
  Exprs offsets = getHomeOffsets(layout);
  SmallVector<Class> classes = {
      {"_", IntSet::universe(layout.getContext(),
                             layout.getMap().getNumDims() + offsets.size())}};
  for (auto [axis, offset] : llvm::enumerate(offsets)) {
    bool isRow = axis == 0 && offsets.size() == 2;
    SmallVector<Class> finer;
    for (const Class &coarse : classes)
      finer.append(
          {{coarse.suffix, coarse.condition.where(offset).where(-offset)},
           {coarse.suffix + (isRow ? "north" : "west"),
            coarse.condition.where(-offset - 1)},
           {coarse.suffix + (isRow ? "south" : "east"),
            coarse.condition.where(offset - 1)}});
    classes = std::move(finer);
  }
  return classes;
}

static int64_t getNumWords(ArrayRef<Class> classes) {
  int64_t words = 0;
  for (const Class &each : classes)
    words += each.folding.getNumWords();
  return words;
}

Folding StoragePlanner::fold(ArrayRef<Event> events, unsigned numCoordinates) {
  constexpr int64_t kNegligibleWords = 8;
  Folding box = foldToCorners(foldToBox(getTouched(events), numCoordinates),
                              events, corners.getArrayRef());
  if (box.getNumWords() <= (isTight() ? 1 : kNegligibleWords) ||
      lifetimeWork <= 0 || WorkBudget::isSpent())
    return box;
  // One hard array leaves as much again for the others.
  std::optional<WorkBudget> budget(lifetimeWork / 2 + 1);
  uint64_t before = WorkBudget::getWorkDone();
  Folding folded = foldByLifetime(box, events, numCoordinates, isTight());
  bool isFound = !WorkBudget::isSpent();
  budget.reset();
  lifetimeWork -= static_cast<int64_t>(WorkBudget::getWorkDone() - before);
  return isFound ? folded : box;
}

/// Folds the copies outside `taken` by class, and drops the empty classes.
SmallVector<Class> StoragePlanner::foldClasses(SmallVector<Class> classes,
                                               IntSet taken,
                                               ArrayRef<Event> events,
                                               unsigned numCoordinates) {
  SmallVector<Class> used;
  for (Class &each : classes) {
    IntSet region = each.condition - taken;
    taken = (taken | each.condition).coalesce();
    SmallVector<Event, 0> members;
    for (Event event : events) {
      event.points = event.points & region.widen(event.points.getNumDims());
      if (!event.points.isEmpty())
        members.push_back(std::move(event));
    }
    if (members.empty())
      continue;
    each.folding = fold(members, numCoordinates);
    used.push_back(std::move(each));
  }
  return used;
}

void StoragePlanner::planArray(NestOp nest, Value array,
                               ArrayRef<Event> events) {
  NestStorage &plan = storage.nests[nest];
  unsigned numCoordinates = getNumCoordinates(plan.activity.curve);
  IntSet all = IntSet::universe(nest.getContext(), events.front().getNumKeys());
  SmallVector<Part, 1> &parts = plan.parts[array];
  auto addPart = [&](const Class &each) {
    parts.push_back({each.condition, &storage.buffers.emplace_back(
                                         getName(array) + each.suffix, array,
                                         each.folding, nest, nest)});
  };
  PlannedBuffer *home = storage.homes.lookup(array);
  if (!home) {
    addPart({"", all, fold(events, numCoordinates)});
    return;
  }

  LayoutAttr layout = Digits(array).getLayout();
  IntSet atHome = getAtHome(layout);
  if (llvm::all_of(events, [&](const Event &event) {
        return event.points.isSubsetOf(atHome.widen(event.points.getNumDims()));
      })) {
    parts.push_back({all, home});
    return;
  }
  IntSet wider =
      (held[array] | getTouched(events, hasSharedAxis(array))).coalesce();
  Folding margin = foldToBlocks(foldToBox(wider, numCoordinates), wider, array);
  int64_t growth = margin.getNumWords() - home->folding.getNumWords();
  int64_t allowance = isTight() ? 0 : home->folding.getNumWords() + 24;
  // A reduction or scan expects its payload alone in the home buffer.
  bool mayGrow = llvm::none_of(array.getUsers(), isCombining);
  SmallVector<Class> classes;
  if (growth > allowance || !mayGrow) {
    classes =
        foldClasses(getLineClasses(layout), atHome, events, numCoordinates);
    SmallVector<Class> sides = isTight()
                                   ? foldClasses(getSideClasses(layout), atHome,
                                                 events, numCoordinates)
                                   : classes;
    if (getNumWords(sides) < getNumWords(classes))
      classes = std::move(sides);
    allowance = getNumWords(classes);
  }
  if (WorkBudget::isSpent())
    return;
  if (growth <= allowance && mayGrow) {
    held[array] = wider;
    home->folding = margin;
    parts.push_back({all, home});
    return;
  }
  parts.push_back({atHome, home});
  llvm::for_each(classes, addPart);
}

static Folding getWhole(Value array, Curve curve) {
  auto shape = llvm::to_vector(Digits(array).getShape());
  return {shape,
          getDims(array.getContext(), getNumCoordinates(curve), shape.size())};
}

void StoragePlanner::planWholeArrays(NestOp nest) {
  NestStorage &plan = storage.nests[nest];
  nest.walk([&](Operation *op) {
    for (Value array : op->getOperands()) {
      if (!isa<MemRefType>(array.getType()) || plan.parts.contains(array))
        continue;
      PlannedBuffer *buffer = storage.homes.lookup(array);
      if (!buffer)
        buffer = &storage.buffers.emplace_back(
            getName(array), array, getWhole(array, plan.activity.curve), nest,
            nest);
      plan.parts[array].push_back(
          {IntSet::universe(nest.getContext(),
                            getNumCoordinates(plan.activity.curve) +
                                buffer->folding.shape.size()),
           buffer});
    }
  });
}

/// At least what is held during the nest whose own buffers start at `firstOwn`.
Footprint StoragePlanner::countHeld(size_t firstOwn) const {
  Footprint total;
  for (const PlannedBuffer &buffer :
       llvm::drop_begin(storage.buffers, firstOwn))
    total += buffer.getFootprint();
  for (Value argument : func::FuncOp(function).getArguments())
    if (PlannedBuffer *home = storage.homes.lookup(argument))
      total += home->getFootprint();
  return total;
}

LogicalResult StoragePlanner::planNest(NestOp nest) {
  constexpr int64_t kLifetimeWork = 2'000'000;
  WorkBudget budget(getWorkLimit(nest) / 2);
  lifetimeWork = packing == Packing::Tightest
                     ? static_cast<int64_t>(getWorkLimit(nest))
                     : kLifetimeWork;
  FailureOr<Activity> found = Activity::get(nest);
  if (failed(found))
    return failure();
  Activity &activity = storage.nests[nest].activity = std::move(*found);
  splitWords(activity);
  size_t firstOwn = storage.buffers.size();
  if (packing == Packing::Whole) {
    planWholeArrays(nest);
  } else {
    auto arrays = getEvents(activity);
    corners.clear();
    for (Value array : llvm::make_first_range(arrays))
      if (storage.homes.contains(array))
        corners.insert_range(getSharedCorners(array));
    for (const auto &[array, events] : arrays)
      if (isThorough || memory.holds(countHeld(firstOwn)))
        planArray(nest, array, events);
  }
  if (WorkBudget::isSpent())
    tooIntricate.insert(nest);
  return success();
}

/// Returns what `op` needs besides what is `taken`.
Footprint StoragePlanner::planPrimitive(Operation *op, Footprint taken) {
  Setting &setting = storage.settings[op];
  setting.room = {memory.amount - memory.measure(taken), memory.unit};
  for (Value array : getPrimitiveArrays(op))
    setting.homes[array] = storage.homes.at(array)->getHome();
  return getScratch(op, setting);
}

void StoragePlanner::countNeeds() {
  DenseMap<Operation *, Footprint> starting;
  DenseMap<Operation *, Footprint> ending;
  for (const PlannedBuffer &buffer : storage.buffers) {
    starting[buffer.first] += buffer.getFootprint();
    ending[buffer.last] += buffer.getFootprint();
  }
  DenseMap<Operation *, Footprint> scratch;
  Footprint live = starting[nullptr];
  for (Operation &op : function.getOps()) {
    Footprint all = live += starting.lookup(&op);
    if (isPrimitive(&op))
      all += scratch[&op] = planPrimitive(&op, live);
    if (isa<NestOp>(op) || isPrimitive(&op))
      storage.needs.push_back(
          {&op, memory.resizeFor(all), tooIntricate.contains(&op)});
    live -= ending.lookup(&op);
  }
  if (storage.needs.empty())
    storage.needs.push_back({function, memory.resizeFor(live)});

  MemoryNeed &peak = *std::ranges::max_element(
      storage.needs, {}, [](MemoryNeed &need) { return need.size.amount; });
  peak.isPeak = true;
  for (const PlannedBuffer &buffer : storage.buffers)
    if (!buffer.first ||
        (peak.op != function && !peak.op->isBeforeInBlock(buffer.first) &&
         !buffer.last->isBeforeInBlock(peak.op)))
      peak.buffers.push_back({buffer.name, buffer.getFootprint()});
  if (isPrimitive(peak.op))
    peak.buffers.push_back(
        {isCombining(peak.op) ? "partial results" : "work space",
         scratch.at(peak.op)});
}

LogicalResult StoragePlanner::planHome(Value array) {
  bool isTemporary = isa_and_present<memref::AllocOp>(array.getDefiningOp());
  if (isTemporary && array.use_empty())
    return success();
  if (!getLayout(array))
    return emitError(array.getLoc(), "expected a 'grid.layout' for ")
           << getName(array) << "; --grid-choose-mapping chooses one";
  Curve curve = getLayout(array).getCurve();
  PlannedBuffer &home = storage.buffers.emplace_back(getName(array), array,
                                                     getWhole(array, curve));
  storage.homes[array] = &home;
  if (packing != Packing::Whole ||
      llvm::any_of(array.getUsers(), isCombining)) {
    if (failed(checkLayout(array, getMachine(function).getGeometry())))
      return failure();
    Digits digits(array);
    unsigned count = getNumCoordinates(curve);
    IntSet words = digits.split(IntSet::box(
        function.getContext(), cast<MemRefType>(array.getType()).getShape()));
    held[array] = getAtHome(digits.getLayout()) &
                  words.preimage(count + words.getNumDims(),
                                 words.getDims(count, words.getNumDims()));
    home.folding =
        foldToBlocks(foldToBox(held[array], count), held[array], array);
  }
  if (isTemporary)
    std::tie(home.first, home.last) = getLifetime(array);
  return success();
}

FailureOr<Storage> StoragePlanner::plan() {
  for (Value array : getArrays(function))
    if (failed(planHome(array)))
      return failure();
  for (Operation &op : function.getOps())
    if (auto nest = dyn_cast<NestOp>(op);
        nest ? failed(planNest(nest))
             : isPrimitive(&op) && failed(checkPrimitive(&op)))
      return failure();
  countNeeds();
  return std::move(storage);
}

static constexpr int64_t kUnknownPeak = std::numeric_limits<int64_t>::max();

/// In the unit of the memory.
static int64_t getPeak(const Storage &storage) {
  int64_t peak = 0;
  for (const MemoryNeed &need : storage.needs)
    peak =
        std::max(peak, need.isTooIntricate ? kUnknownPeak : need.size.amount);
  return peak;
}

FailureOr<Storage> Storage::plan(func::FuncOp function, bool isThorough) {
  FailureOr<Storage> plain =
      StoragePlanner(function, Packing::Plain, /*isThorough=*/false).plan();
  if (failed(plain) || getPeak(*plain) <= getMemory(function).amount ||
      getPeak(*plain) == kUnknownPeak)
    return plain;
  return StoragePlanner(function, Packing::Tight, isThorough).plan();
}

FailureOr<Storage> Storage::planToFit(func::FuncOp function) {
  FailureOr<Storage> usual = plan(function, /*isThorough=*/true);
  if (failed(usual) || getPeak(*usual) <= getMemory(function).amount)
    return usual;
  return StoragePlanner(function, Packing::Tightest, /*isThorough=*/true)
      .plan();
}

FailureOr<Storage> Storage::planWhole(func::FuncOp function) {
  return StoragePlanner(function, Packing::Whole, /*isThorough=*/true).plan();
}

FailureOr<SmallVector<MemoryNeed, 0>> getMemoryNeeds(func::FuncOp function,
                                                     bool isThorough) {
  FailureOr<Storage> storage = Storage::plan(function, isThorough);
  if (failed(storage))
    return failure();
  return std::move(storage->needs);
}

LogicalResult reportOverflow(const MemoryNeed &need, Capacity memory,
                             Capacity enough, const Twine &remedy) {
  InFlightDiagnostic error = emitLimitError(need.op->getLoc());
  error << "each processor needs " << need.size.describe() << " here, but has "
        << memory.amount << "; use " << enough.getFlag() << remedy;
  Diagnostic &map = error.attachNote() << "the buffers take: ";
  llvm::interleaveComma(need.buffers, map, [&](const MemoryNeed::Buffer &each) {
    map << each.name << ' ' << memory.measure(each.size);
  });
  return error;
}

} // namespace mlir::grid
