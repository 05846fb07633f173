//===- Router.cpp - Transfers as hops that share their links --------------===//
//
// A word travels along one axis and then along the other, by the legs of its
// route. Of all the destinations whose route uses a link, the earliest decides
// when the word crosses it, and in a pipeline the farthest of those in which
// hop. The word thus crosses each link once, and reaches all its users just in
// time.
//
//===----------------------------------------------------------------------===//

#include "Router.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Machine/Multicast.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

#include <map>

namespace mlir::grid {

namespace {
/// The links that lead `stride` processors along `axis`, forwards or backwards.
struct Links {
  unsigned axis;
  int64_t sign;
  int64_t stride;
};

/// The words of an array that cross some links. The last entry of their time is
/// the hop, which counts up to 0.
struct Crossings {
  Value array;
  Location location;
  TransferKind kind;
  Moves moves;
};

/// By their round, where a tree needs several.
using Levels = std::map<int64_t, SmallVector<Crossings, 0>>;

class Router {
public:
  Router(const Activity &activity, Route route);

  /// The place of an op in the order of the nest, from its loops and its path.
  Exprs getTime(const LoopContext &context) const;
  /// Adds the crossings of some transfers of one array.
  void addCrossings(ArrayRef<const Transfer *> transfers, Levels &levels) const;

private:
  SmallVector<Links> listLinks(Geometry grid) const;
  IntSet getLinkUses(const Moves &all, unsigned firstAxis,
                     const Links &links) const;
  IntSet getWrites(Value array, unsigned rank) const;
  bool mixesValues(const IntSet &uses, const IntSet &first,
                   const IntSet &writes, unsigned scope) const;

  const Activity &activity;
  Route route;
  unsigned numCoordinates;
  unsigned length = 1;
};
} // namespace

static unsigned getTimeDepth(const LoopContext &context) {
  return context.parallel ? context.firstProcessorDim
                          : context.variables.size();
}

Router::Router(const Activity &activity, Route route)
    : activity(activity), route(route),
      numCoordinates(getNumCoordinates(activity.curve)) {
  for (const Transfer &transfer : activity.transfers)
    length = std::max(length, 2 * getTimeDepth(transfer.context) + 1);
}

Exprs Router::getTime(const LoopContext &context) const {
  unsigned depth = getTimeDepth(context);
  return interleavePath(context.domain.getContext(),
                        ArrayRef(context.path).take_front(depth + 1),
                        context.domain.getDims(0, depth), length);
}

/// Over a word and a time, the stores to `array`.
IntSet Router::getWrites(Value array, unsigned rank) const {
  IntSet writes = IntSet::empty(array.getContext(), rank + length);
  for (const LocalAccess &access : activity.accesses)
    if (access.array == array && isa<affine::AffineStoreOp>(access.op))
      writes = writes | access.context.domain.image(
                            join(access.subscripts, getTime(access.context)));
  return writes;
}

SmallVector<Links> Router::listLinks(Geometry grid) const {
  SmallVector<Links> all;
  for (auto [axis, extent] : llvm::enumerate(grid.getExtents(activity.curve)))
    for (Leg leg : getLegs(extent, getRadix(route)))
      for (int64_t sign : {1, -1})
        all.push_back({static_cast<unsigned>(axis), sign, leg.stride});
  return all;
}

/// Over a word, the processor that a link enters, a time and a hop: the uses of
/// `links`.
IntSet Router::getLinkUses(const Moves &all, unsigned firstAxis,
                           const Links &links) const {
  auto [axis, sign, stride] = links;
  unsigned other = 1 - axis;
  bool turns = numCoordinates == 2 && axis == firstAxis;
  Exprs source = all.getSource();
  Exprs dest = all.getDest();
  Exprs link = all.points.getDims(all.points.getNumDims(), numCoordinates);
  AffineExpr behind = (link[axis] - source[axis]) * sign;
  AffineExpr ahead = (dest[axis] - link[axis]) * sign;
  IntSet uses = all.points.widen(all.points.getNumDims() + numCoordinates)
                    .where(behind - 1)
                    .where(ahead);
  if (numCoordinates == 2)
    uses = uses.whereEqual(link[other], turns ? source[other] : dest[other]);

  Exprs keys = join(all.getWord(), link, all.getTime());
  AffineExpr zero = getAffineConstantExpr(0, all.points.getContext());
  if (route == Route::Tree)
    return uses.whereEqual(behind % (2 * stride), zero + stride)
        .where(stride - 1 - ahead)
        .image(join(keys, zero));
  if (!turns)
    return uses.image(join(keys, -ahead));
  AffineExpr aside = dest[other] - link[other];
  return uses.where(aside).image(join(keys, -ahead - aside)) |
         uses.where(-aside - 1).image(join(keys, -ahead + aside));
}

/// Whether a word is overwritten between its first crossing of a link and a
/// later use of that link, in the same `scope` of time.
bool Router::mixesValues(const IntSet &uses, const IntSet &first,
                         const IntSet &writes, unsigned scope) const {
  if (writes.getNumPieces() == 0)
    return false;
  unsigned rank = writes.getNumDims() - length;
  unsigned numKeys = rank + numCoordinates;
  unsigned count = uses.getNumDims() + length;
  Exprs keys = uses.getDims(0, numKeys);
  Exprs crossed = uses.getDims(numKeys, length);
  Exprs written = uses.getDims(uses.getNumDims(), length);
  auto inScope = [&](const IntSet &points) {
    return points.whereEqual(ArrayRef(crossed).take_front(scope),
                             ArrayRef(written).take_front(scope));
  };
  IntSet stale =
      inScope(first.widen(count) &
              writes.preimage(count, join(uses.getDims(0, rank), written)))
          .whereBefore(crossed, written)
          .image(join(keys, written));
  return !inScope(uses.widen(count) &
                  stale.preimage(count, join(keys, written)))
              .whereBefore(written, crossed)
              .isEmpty();
}

/// The axis to travel along first. Words for a single row should reach that row
/// before they spread.
static unsigned chooseFirstAxis(const Moves &all) {
  if (all.numCoordinates == 1)
    return 0;
  Exprs source = all.getSource();
  Exprs dest = all.getDest();
  IntSet turning = all.points.whereUnequal(source[0], dest[0])
                       .whereUnequal(source[1], dest[1]);
  Exprs keys = join(source, all.getWord());
  auto isFixed = [&](unsigned axis) {
    return turning.image(join(keys, dest[axis])).isFunction(keys.size());
  };
  return isFixed(0) && !isFixed(1) ? 0 : 1;
}

void Router::addCrossings(ArrayRef<const Transfer *> transfers,
                          Levels &levels) const {
  // The hops are named after a collective among the transfers, if there is one.
  TransferOpInterface leader = transfers.front()->op;
  Value array = leader.getArray();
  unsigned rank = leader.getArray().getType().getRank();
  Moves all{
      IntSet::empty(array.getContext(), length + 2 * numCoordinates + rank),
      length, numCoordinates};
  for (const Transfer *transfer : transfers) {
    const Moves &moves = transfer->moves;
    if (isa<HaloOp>(*leader))
      leader = transfer->op;
    all.points =
        all.points |
        moves.points.image(join(getTime(transfer->context), moves.getSource(),
                                moves.getDest(), moves.getWord()));
  }

  // A destination that gets a word twice has dropped it in between, so links
  // are shared only within the leading entries of time that rule this out.
  unsigned numKeys = rank + numCoordinates;
  IntSet arrivals =
      all.points.image(join(all.getWord(), all.getDest(), all.getTime()));
  unsigned widest = 0;
  while (widest < length && !arrivals.isFunction(numKeys + widest))
    ++widest;

  IntSet writes = getWrites(array, rank);
  unsigned firstAxis = chooseFirstAxis(all);
  for (const Links &links : listLinks(getMachine(leader).getGeometry())) {
    IntSet uses = getLinkUses(all, firstAxis, links).coalesce();
    if (uses.isEmpty())
      continue;
    unsigned scope = widest;
    IntSet first = uses.lexMin(numKeys + scope).coalesce();
    while (scope < length && mixesValues(uses, first, writes, scope))
      first = uses.lexMin(numKeys + ++scope).coalesce();

    TransferKind kind{TransferKind::Halo, {}};
    kind.offset.resize(numCoordinates);
    kind.offset[links.axis] = links.sign * links.stride;
    Exprs dest = first.getDims(rank, numCoordinates);
    Exprs source = dest;
    source[links.axis] = source[links.axis] - kind.offset[links.axis];
    IntSet points = first.image(join(first.getDims(numKeys, length + 1), source,
                                     dest, first.getDims(0, rank)));
    int64_t level = 0;
    if (route == Route::Tree) {
      kind.route = Route::Direct;
      level = (links.axis == firstAxis ? 0 : Geometry::kMaxProcessors) -
              links.stride;
    }
    levels[level].push_back({array,
                             getLabelledLoc(leader),
                             kind,
                             {points, length + 1, numCoordinates}});
  }
}

/// Emits the hops of `crossings` that have `time`, before `exchange`.
static void emitHops(ExchangeOp exchange, const LoopContext &context,
                     ArrayRef<AffineExpr> time, ArrayRef<Crossings> crossings) {
  OpBuilder builder(exchange);
  unsigned depth = context.variables.size();
  AffineExpr hop = builder.getAffineDimExpr(depth);
  IntSet known = context.domain.widen(depth + 1);
  SmallVector<const Crossings *> active;
  int64_t last = 0;
  for (const Crossings &each : crossings) {
    IntSet points = each.moves.at(join(time, hop), known).points;
    if (points.isEmpty())
      continue;
    active.push_back(&each);
    last = std::max(last, points.getMax(-hop));
  }
  if (active.empty())
    return;

  SmallVector<Value> variables = context.variables;
  if (last == 0) {
    hop = builder.getAffineConstantExpr(0);
    known = context.domain;
  } else {
    auto loop =
        affine::AffineForOp::create(builder, exchange.getLoc(), 0, last + 1);
    setGivenName(loop.getInductionVar(), "hop");
    builder.setInsertionPointToStart(loop.getBody());
    variables.push_back(loop.getInductionVar());
    known = known.where(hop).where(last - hop);
  }
  auto round =
      ExchangeOp::create(builder, exchange.getLoc(), exchange.getCurve());
  builder.setInsertionPointToStart(round.getBody());
  for (const Crossings *each : active)
    emitTransfer(builder, each->location, each->kind, each->array,
                 each->moves.at(join(time, hop - last), known), variables,
                 known);
}

void routeTransfers(const Activity &activity,
                    ArrayRef<const Transfer *> transfers, Route route) {
  llvm::MapVector<Value, SmallVector<const Transfer *>> byArray;
  for (const Transfer *transfer : transfers)
    byArray[TransferOpInterface(transfer->op).getArray()].push_back(transfer);
  Router router(activity, route);
  Levels levels;
  for (const auto &[array, members] : byArray)
    router.addCrossings(members, levels);

  llvm::MapVector<ExchangeOp, const LoopContext *> exchanges;
  for (const Transfer *transfer : transfers) {
    exchanges[cast<ExchangeOp>(transfer->op->getParentOp())] =
        &transfer->context;
    transfer->op->erase();
  }
  for (auto [exchange, context] : exchanges) {
    for (const auto &[level, crossings] : levels)
      emitHops(exchange, *context, router.getTime(*context), crossings);
    if (exchange.getBody()->empty())
      exchange.erase();
  }
}

} // namespace mlir::grid
