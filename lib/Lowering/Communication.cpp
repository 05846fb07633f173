//===- Communication.cpp - What a mapped nest must send -------------------===//

#include "Communication.h"
#include "Nests.h"
#include "Patterns.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"

namespace mlir::grid {

namespace {
/// The values of one write, named by its instances, or the values that an array
/// holds when the nest starts, named by their subscripts.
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
  Values getValues(Reference write, Location location) const;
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
  if (!first.isFunction(numKeys))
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

Communication CommunicationPlanner::plan() {
  auto addRead = [&](const void *key, const Values &values, Reference read,
                     const IntSet &points, ArrayRef<AffineExpr> name) {
    const Statement &reader = model.getStatement(read);
    MappingAttr mapping = reader.getMapping();
    Exprs coordinates = points.getDims(points.getNumDims() - reader.getDepth(),
                                       reader.getDepth());
    addUses(key, values, points, name,
            applyMap(mapping.getPlace(), coordinates),
            [&](ArrayRef<AffineExpr> processor) {
              return getTime(mapping, coordinates, processor, length);
            });
  };
  for (const Instances &input : model.inputs) {
    const Access &read = *input.reference.access;
    // An array of the nest's own starts unwritten everywhere.
    if (isPrivate(read.array))
      continue;
    addRead(read.array.getAsOpaquePointer(),
            {read.array, read.op->getLoc(), getLayout(read.array).getMap(),
             AffineMap::getMultiDimIdentityMap(read.subscripts.getNumResults(),
                                               context)},
            input.reference, input.points, read.subscripts.getResults());
  }
  for (const Dependence &flow : model.flows)
    addRead(flow.source.access,
            getValues(flow.source, flow.sink.access->op->getLoc()), flow.sink,
            flow.pairs, model.getStatement(flow.source).domain.getDims());

  Exprs end(length, getAffineConstantExpr(0, context));
  end.front() = end.front() + result.end;
  for (const Instances &output : model.outputs) {
    const Access &write = *output.reference.access;
    // A nest that refetches is short of memory, so its values do not linger.
    if (NestOp(model.nest).getRefetch()) {
      MappingAttr mapping = model.getStatement(output.reference).getMapping();
      end = getTime(mapping, output.points.getDims(),
                    mapping.getPlace().getResults(), length);
      end.back() = end.back() + kAfterStep;
    }
    if (isLiveAfter(write.array, model.nest))
      addUses(&write, getValues(output.reference, write.op->getLoc()),
              output.points, output.points.getDims(),
              applyMap(getLayout(write.array).getMap(),
                       write.subscripts.getResults()),
              [&](ArrayRef<AffineExpr>) { return end; });
  }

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
