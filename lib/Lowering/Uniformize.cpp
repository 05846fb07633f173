//===- Uniformize.cpp - From broadcasts to neighbour pipelines ------------===//
//
// A word travels along one axis and then along the other. Of all the
// destinations whose route uses a link, the earliest decides when the word
// crosses it, and the farthest of those in which hop. The word thus crosses
// each link once, and reaches all its users just in time.
//
//===----------------------------------------------------------------------===//

#include "Events.h"

#include "gridloom/Lowering/Stages.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid {

namespace {
/// The words of an array that cross links in one direction. The last entry of
/// their time is the hop, which counts up to 0.
struct Pipeline {
  Value array;
  Location location;
  TransferKind kind;
  Moves moves;
};

class Router {
public:
  explicit Router(const Activity &activity);

  /// The place of an op in the order of the nest, from its loops and its path.
  Exprs getTime(const LoopContext &context) const;
  void route(Value array, SmallVectorImpl<Pipeline> &pipelines) const;

private:
  IntSet getLinkUses(const Moves &all, unsigned firstAxis, unsigned axis,
                     int64_t sign) const;
  IntSet getWrites(Value array, unsigned rank) const;
  bool mixesValues(const IntSet &uses, const IntSet &first,
                   const IntSet &writes, unsigned scope) const;

  const Activity &activity;
  unsigned numCoordinates;
  unsigned length = 1;
};
} // namespace

static unsigned getTimeDepth(const LoopContext &context) {
  return context.parallel ? context.firstProcessorDim
                          : context.variables.size();
}

Router::Router(const Activity &activity)
    : activity(activity), numCoordinates(getNumCoordinates(activity.curve)) {
  for (const Transfer &transfer : activity.transfers)
    length = std::max(length, 2 * getTimeDepth(transfer.context) + 1);
}

Exprs Router::getTime(const LoopContext &context) const {
  AffineExpr zero = getAffineConstantExpr(0, context.domain.getContext());
  Exprs time = {zero + context.path.front()};
  for (auto [k, loop] :
       llvm::enumerate(context.domain.getDims(0, getTimeDepth(context))))
    time.append({loop, zero + context.path[k + 1]});
  time.resize(length, zero);
  return time;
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

/// Over a word, the processor that a link enters, a time and a hop: the uses of
/// the links that run along `axis` in the direction `sign`.
IntSet Router::getLinkUses(const Moves &all, unsigned firstAxis, unsigned axis,
                           int64_t sign) const {
  Exprs source = all.getSource();
  Exprs dest = all.getDest();
  Exprs link = all.points.getDims(all.points.getNumDims(), numCoordinates);
  AffineExpr ahead = (dest[axis] - link[axis]) * sign;
  IntSet uses = all.points.widen(all.points.getNumDims() + numCoordinates)
                    .where((link[axis] - source[axis]) * sign - 1)
                    .where(ahead);
  Exprs keys = join(all.getWord(), link, all.getTime());
  if (numCoordinates == 1)
    return uses.image(join(keys, -ahead));
  unsigned other = 1 - axis;
  if (axis != firstAxis)
    return uses.whereEqual(link[other], dest[other]).image(join(keys, -ahead));
  uses = uses.whereEqual(link[other], source[other]);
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

void Router::route(Value array, SmallVectorImpl<Pipeline> &pipelines) const {
  unsigned rank = cast<MemRefType>(array.getType()).getRank();
  Moves all{
      IntSet::empty(array.getContext(), length + 2 * numCoordinates + rank),
      length, numCoordinates};
  Location location = array.getLoc();
  for (const Transfer &transfer : activity.transfers) {
    auto broadcast = dyn_cast<BroadcastOp>(*transfer.op);
    if (!broadcast || broadcast.getArray() != array)
      continue;
    const Moves &moves = transfer.moves;
    location = broadcast.getLoc();
    all.points =
        all.points |
        moves.points.image(join(getTime(transfer.context), moves.getSource(),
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
  for (unsigned axis = 0; axis < numCoordinates; ++axis) {
    for (int64_t sign : {1, -1}) {
      IntSet uses = getLinkUses(all, firstAxis, axis, sign).coalesce();
      if (uses.isEmpty())
        continue;
      unsigned scope = widest;
      IntSet first = uses.lexMin(numKeys + scope).coalesce();
      while (scope < length && mixesValues(uses, first, writes, scope))
        first = uses.lexMin(numKeys + ++scope).coalesce();

      TransferKind kind{TransferKind::Halo, {}};
      kind.offset.resize(numCoordinates);
      kind.offset[axis] = sign;
      Exprs dest = first.getDims(rank, numCoordinates);
      Exprs source = dest;
      source[axis] = source[axis] - sign;
      IntSet points = first.image(join(first.getDims(numKeys, length + 1),
                                       source, dest, first.getDims(0, rank)));
      pipelines.push_back(
          {array, location, kind, {points, length + 1, numCoordinates}});
    }
  }
}

/// Emits the hops of `pipelines` that have `time`, before `exchange`.
static void emitHops(ExchangeOp exchange, const LoopContext &context,
                     ArrayRef<AffineExpr> time, ArrayRef<Pipeline> pipelines) {
  OpBuilder builder(exchange);
  unsigned depth = context.variables.size();
  AffineExpr hop = builder.getAffineDimExpr(depth);
  IntSet known = context.domain.widen(depth + 1);
  SmallVector<const Pipeline *> active;
  int64_t last = 0;
  for (const Pipeline &pipeline : pipelines) {
    IntSet points = pipeline.moves.at(join(time, hop), known).points;
    if (points.isEmpty())
      continue;
    active.push_back(&pipeline);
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
    builder.setInsertionPointToStart(loop.getBody());
    variables.push_back(loop.getInductionVar());
    known = known.where(hop).where(last - hop);
  }
  auto round =
      ExchangeOp::create(builder, exchange.getLoc(), exchange.getCurve());
  builder.setInsertionPointToStart(round.getBody());
  for (const Pipeline *pipeline : active)
    emitTransfer(builder, pipeline->location, pipeline->kind, pipeline->array,
                 pipeline->moves.at(join(time, hop - last), known), variables,
                 known);
}

LogicalResult uniformize(NestOp nest) {
  SetVector<Value> arrays;
  nest.walk(
      [&](BroadcastOp broadcast) { arrays.insert(broadcast.getArray()); });
  if (arrays.empty())
    return success();
  FailureOr<Activity> activity = Activity::get(nest);
  if (failed(activity))
    return failure();

  Router router(*activity);
  SmallVector<Pipeline, 0> pipelines;
  for (Value array : arrays)
    router.route(array, pipelines);

  llvm::MapVector<ExchangeOp, const LoopContext *> exchanges;
  for (const Transfer &transfer : activity->transfers) {
    if (!isa<BroadcastOp>(*transfer.op))
      continue;
    exchanges[cast<ExchangeOp>(transfer.op->getParentOp())] = &transfer.context;
    transfer.op->erase();
  }
  for (auto [exchange, context] : exchanges) {
    emitHops(exchange, *context, router.getTime(*context), pipelines);
    if (exchange.getBody()->empty())
      exchange.erase();
  }
  return success();
}

} // namespace mlir::grid
