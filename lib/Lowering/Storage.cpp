//===- Storage.cpp - The buffers of a distributed function ----------------===//

#include "Storage.h"
#include "Digits.h"
#include "Nests.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Isolate.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid {

namespace {
/// Equal nests, and the plan that they share.
struct NestGroup {
  SmallVector<NestOp> members;
  Packing packing;
  bool isPlanned = false;
  NestBuffers plan;
};

/// An array's type and layout, and the margin of its home buffer.
using HomeKey = std::tuple<Type, LayoutAttr, ArrayAttr>;

class StoragePlanner {
public:
  StoragePlanner(func::FuncOp function, Packing packing);

  FailureOr<Storage> plan();
  /// Moves the groups that add to an overflow on to their next packing, up to
  /// `last`. False if there are none.
  bool tighten(const Storage &storage, Packing last);
  /// Takes the margins from the arrays that several ops use, and gives the
  /// copies buffers that last for one nest. False if there are none.
  bool dropSharedMargins();

private:
  HomeKey getKey(Value array, ArrayAttr margin) const {
    return {array.getType(), getLayout(array), margin};
  }
  LogicalResult contractHomes(const DenseMap<Value, ArrayAttr> &margins);
  Contraction getHome(Value array, ArrayAttr margin) const;
  LogicalResult planGroup(NestGroup &group) const;
  DenseMap<Value, ArrayAttr> uniteMargins();
  void countNeeds(Storage &storage) const;

  func::FuncOp function;
  Capacity memory;
  bool isWhole;
  SmallVector<NestOp> nests;
  /// Those that have a home.
  SetVector<Value> arrays;
  /// A reduction or scan expects its payload alone in the home buffer.
  DenseSet<Value> combined;
  DenseSet<Value> withoutMargin;
  DenseMap<HomeKey, Contraction> homes;
  SmallVector<NestGroup, 0> groups;
  DenseMap<Operation *, NestGroup *> groupOf;
};
} // namespace

BufferType PlannedBuffer::getType() const {
  return BufferType::get(array.getContext(), contraction.shape,
                         getElementTypeOrSelf(array));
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
  Exprs slot = llvm::map_to_vector(contraction.slot, [&](AffineExpr expr) {
    return simplifyTerms(expr.replaceDims(names));
  });
  return {layout, AffineMap::get(rank, numSymbols, slot, context), getType()};
}

StoragePlanner::StoragePlanner(func::FuncOp function, Packing packing)
    : function(function), memory(getMemory(function)),
      isWhole(packing == Packing::Whole),
      nests(llvm::filter_to_vector(function.getOps<NestOp>(), isOnProcessors)) {
  bool isBehindStores = hasStores(function);
  for (Value array : getArrays(function)) {
    if (isBehindStores && !getLayout(array))
      continue;
    if (!isTemporary(array) || !array.use_empty())
      arrays.insert(array);
    if (llvm::any_of(array.getUsers(), isCombining))
      combined.insert(array);
  }
  for (ArrayRef<unsigned> members : groupEqualNests(nests))
    groups.push_back(
        {llvm::map_to_vector(members, [&](unsigned k) { return nests[k]; }),
         packing});
  for (NestGroup &group : groups)
    for (NestOp nest : group.members)
      groupOf[nest] = &group;
}

/// Finds each distinct home buffer that is not known yet.
LogicalResult
StoragePlanner::contractHomes(const DenseMap<Value, ArrayAttr> &margins) {
  SmallVector<Value> missing;
  for (Value array : arrays) {
    if (!getLayout(array))
      return emitError(array.getLoc(), "expected a 'grid.layout' for ")
             << getName(array) << "; --grid-choose-mapping chooses one";
    if ((!isWhole || combined.contains(array)) &&
        homes.try_emplace(getKey(array, margins.lookup(array))).second)
      missing.push_back(array);
  }
  Geometry grid = getMachine(function).getGeometry();
  return runOrShareTasks(function.getContext(), missing.size(), [&](size_t k) {
    Value array = missing[k];
    ArrayAttr margin = margins.lookup(array);
    if (!margin && failed(checkLayout(array, grid)))
      return failure();
    Contraction &home = homes.find(getKey(array, margin))->second;
    home = getWhole(array, getLayout(array).getCurve());
    WorkBudget budget(kWorkPerStatement);
    if (Contraction found = contractHome(array, margin); !WorkBudget::isSpent())
      home = found;
    return success();
  });
}

Contraction StoragePlanner::getHome(Value array, ArrayAttr margin) const {
  return isWhole && !combined.contains(array)
             ? getWhole(array, getLayout(array).getCurve())
             : homes.at(getKey(array, margin));
}

LogicalResult StoragePlanner::planGroup(NestGroup &group) const {
  NestBuffers &plan = group.plan = {};
  for (Value array : getUsedArrays(group.members.front())) {
    ArrayBuffers &own = plan.arrays.emplace_back();
    if (arrays.contains(array))
      own.classes.push_back({.contraction = getHome(array, nullptr)});
  }
  for (NestOp nest : group.members)
    for (auto [array, own] : llvm::zip_equal(getUsedArrays(nest), plan.arrays))
      own.mayGrow &=
          !combined.contains(array) && !withoutMargin.contains(array);
  group.isPlanned = true;
  return planBuffers(group.members.front(), group.packing, memory, plan);
}

DenseMap<Value, ArrayAttr> StoragePlanner::uniteMargins() {
  DenseMap<Value, ArrayAttr> margins;
  for (NestOp nest : nests) {
    for (auto [array, own] :
         llvm::zip_equal(getUsedArrays(nest), groupOf.at(nest)->plan.arrays)) {
      if (!own.margin)
        continue;
      homes.try_emplace(getKey(array, own.margin),
                        own.classes.front().contraction);
      ArrayAttr &all = margins[array];
      SetVector<Attribute> pieces;
      pieces.insert_range(all ? all : own.margin);
      pieces.insert_range(own.margin);
      all = ArrayAttr::get(nest.getContext(), pieces.getArrayRef());
    }
  }
  return margins;
}

static Footprint getFootprint(const PlannedBuffer &buffer) {
  return buffer.contraction.getFootprint(buffer.array);
}

void StoragePlanner::countNeeds(Storage &storage) const {
  DenseMap<Operation *, Footprint> starting;
  DenseMap<Operation *, Footprint> ending;
  for (const PlannedBuffer &buffer : storage.buffers) {
    starting[buffer.first] += getFootprint(buffer);
    ending[buffer.last] += getFootprint(buffer);
  }
  DenseMap<Operation *, Footprint> scratch;
  Footprint live = starting[nullptr];
  for (Operation &op : func::FuncOp(function).getOps()) {
    Footprint all = live += starting.lookup(&op);
    bool hasSetting = isPrimitive(&op) || isa<memref::CopyOp>(op);
    if (hasSetting) {
      Setting &setting = storage.settings[&op];
      setting.room = {memory.amount - memory.measure(live), memory.unit};
      for (Value array : getPrimitiveArrays(&op))
        if (const PlannedBuffer *home = storage.homes.lookup(array))
          setting.homes[array] = home->getHome();
      // A copy can make do with room for one word on its way.
      all += scratch[&op] =
          isPrimitive(&op)
              ? getScratch(&op, setting)
              : Footprint::get(1, getElementBytes(op.getOperand(0).getType()));
    }
    if (const NestGroup *group = groupOf.lookup(&op); group || hasSetting)
      storage.needs.push_back(
          {&op, memory.resizeFor(all), group && group->plan.isTooIntricate});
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
      peak.buffers.push_back(
          {getName(buffer.array) + buffer.suffix, getFootprint(buffer)});
  if (scratch.contains(peak.op))
    peak.buffers.push_back(
        {isCombining(peak.op) ? "partial results" : "work space",
         scratch.at(peak.op)});
}

FailureOr<Storage> StoragePlanner::plan() {
  SmallVector<NestGroup *> open;
  for (NestGroup &group : groups)
    if (!group.isPlanned)
      open.push_back(&group);
  if (failed(contractHomes(DenseMap<Value, ArrayAttr>())) ||
      failed(runOrShareTasks(function.getContext(), open.size(),
                             [&](size_t k) { return planGroup(*open[k]); })))
    return failure();
  DenseMap<Value, ArrayAttr> margins = uniteMargins();
  if (failed(contractHomes(margins)))
    return failure();

  Storage storage;
  storage.nests = nests;
  for (Value array : arrays) {
    PlannedBuffer &home = storage.buffers.emplace_back(
        array, "", getHome(array, margins.lookup(array)));
    storage.homes[array] = &home;
    if (isTemporary(array))
      std::tie(home.first, home.last) = getLifetime(array);
  }
  for (Operation &op : function.getOps()) {
    if (isPrimitive(&op) && failed(checkPrimitive(&op)))
      return failure();
    auto nest = dyn_cast<NestOp>(op);
    if (!groupOf.contains(&op))
      continue;
    auto &byArray = storage.parts[nest];
    for (auto [array, own] :
         llvm::zip_equal(getUsedArrays(nest), groupOf.at(nest)->plan.arrays)) {
      SmallVector<PlannedPart, 1> &parts = byArray.emplace_back();
      for (const CopyClass &each : own.classes)
        parts.push_back({each.condition,
                         parts.empty() && arrays.contains(array)
                             ? storage.homes.at(array)
                             : &storage.buffers.emplace_back(array, each.suffix,
                                                             each.contraction,
                                                             nest, nest)});
    }
  }
  countNeeds(storage);
  return storage;
}

bool StoragePlanner::tighten(const Storage &storage, Packing last) {
  auto overflows = [&](const MemoryNeed &need) {
    return need.size.amount > memory.amount && !need.isTooIntricate;
  };
  if (llvm::none_of(storage.needs, overflows))
    return false;
  bool hasChanged = false;
  for (const MemoryNeed &need : storage.needs) {
    NestGroup *group = groupOf.lookup(need.op);
    // A margin also takes room while other nests run.
    if (!group || !group->isPlanned || group->packing >= last ||
        (!overflows(need) &&
         llvm::none_of(group->plan.arrays,
                       [](const ArrayBuffers &own) { return !!own.margin; })))
      continue;
    group->packing =
        static_cast<Packing>(llvm::to_underlying(group->packing) + 1);
    group->isPlanned = false;
    hasChanged = true;
  }
  return hasChanged;
}

bool StoragePlanner::dropSharedMargins() {
  for (NestGroup &group : groups)
    for (NestOp nest : group.members)
      for (auto [array, own] :
           llvm::zip_equal(getUsedArrays(nest), group.plan.arrays))
        if (auto [first, last] = getLifetime(array);
            own.margin && first != last) {
          withoutMargin.insert(array);
          group.isPlanned = false;
        }
  return !withoutMargin.empty();
}

int64_t Storage::getPeak() const {
  int64_t peak = 0;
  for (const MemoryNeed &need : needs)
    peak = std::max(peak, need.isTooIntricate ? INT64_MAX : need.size.amount);
  return peak;
}

FailureOr<Storage> Storage::plan(func::FuncOp function, Packing first,
                                 Packing last) {
  StoragePlanner planner(function, first);
  FailureOr<Storage> storage = planner.plan();
  while (succeeded(storage) && planner.tighten(*storage, last))
    storage = planner.plan();
  if (failed(storage) || storage->getPeak() <= getMemory(function).amount ||
      !planner.dropSharedMargins())
    return storage;
  FailureOr<Storage> other = planner.plan();
  return std::move(succeeded(other) && storage->getPeak() <= other->getPeak()
                       ? storage
                       : other);
}

FailureOr<SmallVector<MemoryNeed, 0>> getMemoryNeeds(func::FuncOp function) {
  FailureOr<Storage> storage =
      Storage::plan(function, Packing::Plain, Packing::Tight);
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
