//===- Communication.cpp - What a mapped nest must send -------------------===//

#include "Communication.h"
#include "Nests.h"
#include "Patterns.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"

namespace mlir::grid {

namespace {
/// The values of one write, named by its instances, or the values at the homes
/// of an array, named by their subscripts.
struct Values {
  Value array;
  Location location;
  /// From a value's name to where it is made, and to its subscripts.
  AffineMap origin;
  AffineMap word;
  /// Over a value's name, a processor that needs it, and when.
  IntSet uses;
  /// The same, for each access on its own.
  SmallVector<IntSet, 1> usesByAccess;
  /// Whether one access needs a value on processors that are not side by side.
  /// Only then does a pipeline pay.
  bool spreads = false;
};

class CommunicationPlanner {
public:
  explicit CommunicationPlanner(const Model &model);

  Communication plan();

private:
  void addUses(const void *key, Values values, const IntSet &points,
               ArrayRef<AffineExpr> name, ArrayRef<AffineExpr> place,
               function_ref<Exprs(ArrayRef<AffineExpr>)> timeAt);
  void addRead(const void *key, const Values &values, Reference read,
               const IntSet &points, ArrayRef<AffineExpr> name);
  void addFetch(Reference read, const IntSet &points);
  void addWriteBack(Reference write, const IntSet &points, bool isAtOnce);
  void addThroughHomes();
  Values getValues(Reference write, Location location) const;
  IntSet getLastInStep(Reference write) const;
  bool goesViaHomes(Value array) const {
    return NestOp(model.nest).getRoute() == Route::Homes && !isPrivate(array);
  }
  void addFamilies(const Values &values);
  void addFamily(const Values &values, const TransferKind &kind,
                 const Moves &moves);

  const Model &model;
  MLIRContext *context;
  /// The entries of a move's time, with its phase.
  unsigned length;
  unsigned numCoordinates;
  llvm::MapVector<const void *, Values> producers;
  Communication result;
};
} // namespace

CommunicationPlanner::CommunicationPlanner(const Model &model)
    : model(model), context(model.nest->getContext()),
      length(getTimeLength(model.statements) + 1),
      numCoordinates(
          getNumCoordinates(model.statements.front().getMapping().getCurve())) {
  for (const Statement &statement : model.statements) {
    MappingAttr mapping = statement.getMapping();
    Exprs time = getTime(mapping, statement.domain.getDims(),
                         mapping.getPlace().getResults(), length);
    result.end = std::max(result.end, statement.domain.getMax(time[0]) + 1);
  }
}

Values CommunicationPlanner::getValues(Reference write,
                                       Location location) const {
  return {write.access->array, location,
          model.getStatement(write).getMapping().getPlace(),
          write.access->subscripts};
}

static bool hasDistantUsers(const IntSet &uses, unsigned rank,
                            unsigned numCoordinates) {
  IntSet users = uses.shadow(rank + numCoordinates).relax();
  unsigned count = rank + 2 * numCoordinates;
  Exprs one = users.getDims(rank, numCoordinates);
  Exprs other = users.getDims(rank + numCoordinates, numCoordinates);
  IntSet pairs = users.widen(count) &
                 users.preimage(count, join(users.getDims(0, rank), other));
  return llvm::any_of(llvm::seq(numCoordinates), [&](unsigned axis) {
    return !pairs.where(other[axis] - one[axis] - 2).isEmpty();
  });
}

/// Records that at each of `points`, the value `name` is needed at `place`.
void CommunicationPlanner::addUses(
    const void *key, Values values, const IntSet &points,
    ArrayRef<AffineExpr> name, ArrayRef<AffineExpr> place,
    function_ref<Exprs(ArrayRef<AffineExpr>)> timeAt) {
  if (!points.hasUnequal(applyMap(values.origin, name), place))
    return;
  Exprs processor = points.getDims(points.getNumDims(), numCoordinates);
  values.uses = points.widen(points.getNumDims() + numCoordinates)
                    .whereEqual(processor, place)
                    .image(join(name, processor, timeAt(processor)));
  values.spreads = hasDistantUsers(values.uses, name.size(), numCoordinates);
  values.usesByAccess = {values.uses};
  auto [entry, isNew] = producers.try_emplace(key, values);
  if (isNew)
    return;
  entry->second.uses = entry->second.uses | values.uses;
  entry->second.usesByAccess.push_back(values.uses);
  entry->second.spreads |= values.spreads;
}

void CommunicationPlanner::addFamily(const Values &values,
                                     const TransferKind &kind,
                                     const Moves &moves) {
  if (moves.points.isEmpty())
    return;
  for (Family &family : result.families) {
    if (family.array == values.array && family.kind == kind) {
      family.moves.points = family.moves.points | moves.points;
      return;
    }
  }
  result.families.push_back({values.array, values.location, kind, moves});
}

using Offsets = SmallVector<decltype(TransferKind::offset)>;

/// Adds each offset by which `uses` may take a value, if they are uniform:
/// between neighbours, or at one offset throughout. So is a shift that is no
/// multiple of the blocks, and has two offsets.
static LogicalResult addOffsets(const Values &values, const IntSet &uses,
                                Offsets &offsets) {
  unsigned rank = values.origin.getNumDims();
  unsigned numCoordinates = values.origin.getNumResults();
  Exprs dest = uses.getDims(rank, numCoordinates);
  Exprs source = uses.getDims(uses.getNumDims(), numCoordinates);
  IntSet remote =
      uses.widen(uses.getNumDims() + numCoordinates)
          .whereEqual(source, applyMap(values.origin, uses.getDims(0, rank)))
          .whereUnequal(source, dest);
  SmallVector<Interval, 2> ranges;
  for (auto [from, to] : llvm::zip(source, dest))
    ranges.push_back(remote.getRange(to - from));
  auto isUniform = [&](Interval range) {
    return range.size() <= (values.spreads ? 1 : 2);
  };
  auto isNear = [](Interval range) {
    return range.min >= -1 && range.max <= 1;
  };
  if (!llvm::all_of(ranges, isNear) && !llvm::all_of(ranges, isUniform))
    return failure();
  int64_t count = 1;
  for (Interval range : ranges)
    count *= range.size();
  for (int64_t index = 0; index < count; ++index) {
    Offsets::value_type offset;
    int64_t digits = index;
    for (Interval range : ranges) {
      offset.push_back(range.min + digits % range.size());
      digits /= range.size();
    }
    if (!llvm::is_contained(offsets, offset))
      offsets.push_back(offset);
  }
  return success();
}

/// Those of all accesses together or, failing that, of each as a shift of its
/// own. Nothing if the values need a collective.
static std::optional<Offsets> findOffsets(const Values &values,
                                          const IntSet &firstUses) {
  Offsets offsets;
  auto isShift = [&](const IntSet &uses) {
    return succeeded(addOffsets(values, uses, offsets));
  };
  if (isShift(firstUses) ||
      (!values.spreads && values.usesByAccess.size() > 1 &&
       llvm::all_of(values.usesByAccess, isShift)))
    return offsets;
  return std::nullopt;
}

void CommunicationPlanner::addFamilies(const Values &values) {
  unsigned rank = values.origin.getNumDims();
  unsigned numKeys =
      rank + numCoordinates +
      std::min<uint64_t>(NestOp(model.nest).getRefetch().value_or(0),
                         length - 1);
  IntSet first = values.uses.coalesce();
  if (!goesViaHomes(values.array) && !first.isFunction(numKeys))
    first = first.lexMin(numKeys).coalesce();

  Exprs name = first.getDims(0, rank);
  Exprs dest = first.getDims(rank, numCoordinates);
  Exprs time = first.getDims(rank + numCoordinates, length);
  Exprs source = first.getDims(first.getNumDims(), numCoordinates);
  IntSet remote = first.widen(first.getNumDims() + numCoordinates)
                      .whereEqual(source, applyMap(values.origin, name))
                      .whereUnequal(source, dest);
  Moves moves{
      remote.image(join(time, source, dest, applyMap(values.word, name))),
      length, numCoordinates};

  std::optional<Offsets> offsets = findOffsets(values, first);
  if (!offsets) {
    addFamily(
        values,
        {values.spreads ? TransferKind::Broadcast : TransferKind::Redistribute},
        moves);
    return;
  }
  for (const auto &offset : *offsets) {
    TransferKind kind{TransferKind::Halo, offset};
    Exprs shifted = moves.getSource();
    for (auto [coordinate, step] : llvm::zip(shifted, offset))
      coordinate = coordinate + step;
    addFamily(values, kind,
              {moves.points.whereEqual(shifted, moves.getDest()), length,
               numCoordinates});
  }
}

/// The last dimensions of `points` are the instances of `read`.
void CommunicationPlanner::addRead(const void *key, const Values &values,
                                   Reference read, const IntSet &points,
                                   ArrayRef<AffineExpr> name) {
  const Statement &reader = model.getStatement(read);
  MappingAttr mapping = reader.getMapping();
  Exprs coordinates = points.getDims(points.getNumDims() - reader.getDepth(),
                                     reader.getDepth());
  addUses(key, values, points, name, applyMap(mapping.getPlace(), coordinates),
          [&](ArrayRef<AffineExpr> processor) {
            return getTime(mapping, coordinates, processor, length);
          });
}

/// Gives these instances of `read` the word that is at its home.
void CommunicationPlanner::addFetch(Reference read, const IntSet &points) {
  const auto &[op, array, subscripts] = *read.access;
  addRead(
      array.getAsOpaquePointer(),
      {array, op->getLoc(), getLayout(array).getMap(),
       AffineMap::getMultiDimIdentityMap(subscripts.getNumResults(), context)},
      read, points, subscripts.getResults());
}

/// Takes the values of these instances home, after their step or the nest.
void CommunicationPlanner::addWriteBack(Reference write, const IntSet &points,
                                        bool isAtOnce) {
  Exprs time(length, getAffineConstantExpr(0, context));
  time.front() = time.front() + result.end;
  if (isAtOnce) {
    MappingAttr mapping = model.getStatement(write).getMapping();
    time = getTime(mapping, points.getDims(), mapping.getPlace().getResults(),
                   length);
    time.back() = time.back() + kAfterStep;
  }
  const Access &access = *write.access;
  addUses(&access, getValues(write, access.op->getLoc()), points,
          points.getDims(),
          applyMap(getLayout(access.array).getMap(),
                   access.subscripts.getResults()),
          [&](ArrayRef<AffineExpr>) { return time; });
}

/// The instances of `write` whose words nothing overwrites in the same step.
IntSet CommunicationPlanner::getLastInStep(Reference write) const {
  auto getStep = [&](Reference end, unsigned first) {
    const Statement &statement = model.getStatement(end);
    MappingAttr mapping = statement.getMapping();
    Exprs coordinates = getDims(context, first, statement.getDepth());
    return getTime(mapping, coordinates,
                   applyMap(mapping.getPlace(), coordinates), length);
  };
  IntSet last = model.getStatement(write).domain;
  for (const auto &[source, sink, pairs] : model.overwrites)
    if (source.access == write.access)
      last =
          last -
          pairs.whereEqual(getStep(source, 0), getStep(sink, last.getNumDims()))
              .image(last.getDims());
  return last.coalesce();
}

/// The way through the homes needs no flows, whose sets may have hundreds of
/// pieces.
void CommunicationPlanner::addThroughHomes() {
  for (unsigned index : llvm::seq<unsigned>(model.statements.size())) {
    const Statement &statement = model.statements[index];
    for (const Access &read : statement.reads)
      if (goesViaHomes(read.array))
        addFetch({index, &read}, statement.domain);
    for (const Access &write : statement.writes)
      if (goesViaHomes(write.array))
        addWriteBack({index, &write}, getLastInStep({index, &write}),
                     /*isAtOnce=*/true);
  }
}

Communication CommunicationPlanner::plan() {
  addThroughHomes();
  // An array of the nest's own starts unwritten everywhere.
  for (const auto &[read, points] : model.inputs)
    if (Value array = read.access->array;
        !isPrivate(array) && !goesViaHomes(array))
      addFetch(read, points);
  for (const auto &[write, read, pairs] : model.flows)
    if (!goesViaHomes(write.access->array))
      addRead(write.access, getValues(write, read.access->op->getLoc()), read,
              pairs, model.getStatement(write).domain.getDims());
  // A nest that refetches is short of memory, so its values do not linger.
  for (const auto &[write, points] : model.outputs)
    if (Value array = write.access->array;
        isLiveAfter(array, model.nest) && !goesViaHomes(array))
      addWriteBack(write, points, NestOp(model.nest).getRefetch().has_value());

  for (const auto &[key, values] : producers)
    addFamilies(values);
  for (Family &family : result.families) {
    family.moves.points = family.moves.points.coalesce();
    family.kind.op = refine(family.kind.op, family.moves);
  }
  return std::move(result);
}

Communication planCommunication(const Model &model) {
  return CommunicationPlanner(model).plan();
}

} // namespace mlir::grid
