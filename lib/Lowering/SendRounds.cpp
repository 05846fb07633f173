//===- SendRounds.cpp - From exchanges to rounds of sends -----------------===//

#include "Rounds.h"
#include "Tidy.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Names.h"
#include "gridloom/Polyhedral/Scanner.h"

#include "llvm/ADT/SmallBitVector.h"

namespace mlir::grid {

namespace {
/// One polyhedron of moves between two buffers.
struct Message {
  Moves moves;
  Location location;
  const Part *source;
  const Part *dest;
};
} // namespace

/// Splits `moves` by the buffer that has the word at the given end.
static void forEachPart(const Moves &moves, ArrayRef<AffineExpr> end,
                        ArrayRef<Part> parts,
                        function_ref<void(const Moves &, const Part *)> use) {
  Moves rest = moves;
  for (const Part &part : parts.drop_back()) {
    IntSet holds =
        IntSet::get(part.condition)
            .preimage(moves.points.getNumDims(), join(end, moves.getWord()));
    Moves here = rest;
    here.points = rest.points & holds;
    if (here.points.isEmpty())
      continue;
    use(here, &part);
    rest.points = rest.points - holds;
  }
  if (!rest.points.isEmpty())
    use(rest, &parts.back());
}

/// The subscripts that one send can span: those that are contiguous in both
/// buffers, and whose bounds do not depend on one another.
static SmallVector<unsigned> findSpans(const Moves &moves,
                                       ArrayRef<AffineExpr> from,
                                       ArrayRef<AffineExpr> to) {
  IntegerSet constraints = moves.points.getConstraints();
  unsigned first = moves.points.getNumDims() - from.size();
  SmallVector<unsigned> spans;
  for (unsigned k : llvm::reverse(llvm::seq<unsigned>(from.size()))) {
    unsigned dim = first + k;
    bool canSpan = true;
    for (unsigned other = 0; other < from.size(); ++other)
      for (AffineExpr slot : {from[other], to[other]})
        canSpan &= getLinearFactor(slot, dim) == (other == k ? 1 : 0);
    for (auto [slack, isEquality] :
         llvm::zip(constraints.getConstraints(), constraints.getEqFlags()))
      if (slack.isFunctionOfDim(dim))
        canSpan &= !isEquality && getLinearFactor(slack, dim) &&
                   llvm::none_of(spans, [&](unsigned taken) {
                     return slack.isFunctionOfDim(first + taken);
                   });
    if (canSpan)
      spans.push_back(k);
  }
  return spans;
}

/// Loops over the destinations and the subscripts that no send can span, around
/// one send.
static ScanItem getItem(const Message &message, Curve curve, int64_t number) {
  const Moves &moves = message.moves;
  Exprs word = moves.getWord();
  Exprs from =
      message.source->getSlot(join(moves.getSource(), word), moves.points);
  Exprs to = message.dest->getSlot(join(moves.getDest(), word), moves.points);
  SmallVector<unsigned> spans = findSpans(moves, from, to);

  // The spanned subscripts move to the end, out of the loops' reach.
  unsigned count = moves.points.getNumDims();
  unsigned numLoops = count - spans.size();
  unsigned first = count - word.size();
  Exprs renamed = moves.points.getDims();
  for (unsigned k = 0, next = first; k < word.size(); ++k) {
    const auto *span = llvm::find(spans, k);
    renamed[first + k] = getAffineDimExpr(
        span == spans.end() ? next++ : numLoops + (span - spans.begin()),
        moves.points.getContext());
  }
  IntSet points = moves.points.preimage(count, renamed);
  SmallVector<std::string, 0> names =
      getProcessorNames(moves.numCoordinates, "to_");
  for (unsigned k = 0; k < word.size(); ++k)
    if (!llvm::is_contained(spans, k))
      names.push_back("index" + std::to_string(k));

  auto emit = [=](const Cursor &outer) {
    Cursor cursor = outer;
    cursor.location = message.location;
    std::array<SmallVector<OpFoldResult>, 2> offsets;
    SmallVector<OpFoldResult> sizes;
    for (unsigned k = 0; k < word.size(); ++k) {
      AffineExpr subscript = renamed[first + k];
      Bounds bounds{{subscript}, {subscript + 1}};
      if (llvm::is_contained(spans, k))
        bounds = cursor.getExactBounds(
            points, cast<AffineDimExpr>(subscript).getPosition());
      for (auto [list, slots] : llvm::zip(offsets, std::array{&from, &to})) {
        AffineExpr slot = (*slots)[k].replaceDims(renamed);
        list.push_back(
            cursor.emitMax(llvm::map_to_vector(bounds.lower, [&](auto lower) {
              return slot.replace(subscript, lower);
            })));
        withName(list.back(), "offset");
      }
      Exprs lengths;
      for (AffineExpr upper : bounds.upper)
        for (AffineExpr lower : bounds.lower)
          lengths.push_back(upper - lower);
      sizes.push_back(withName(cursor.emitMin(lengths), "size"));
    }
    SmallVector<OpFoldResult> target;
    for (auto [coordinate, name] : llvm::zip(moves.getDest(), names))
      target.push_back(withName(cursor.emitApply(coordinate), name));
    SendOp::create(*cursor.builder, cursor.location, message.source->buffer,
                   offsets[0], sizes, message.dest->buffer, offsets[1], curve,
                   target);
  };
  return {points.shadow(numLoops) & points.getOuterConstraints(numLoops),
          SmallVector<int64_t>(count + 1, number), emit, names};
}

static void emitRound(ExchangeOp exchange, const LoopContext &context,
                      ArrayRef<Message> messages) {
  OpBuilder builder(exchange);
  Curve curve = exchange.getCurve();
  Cursor cursor{&builder, dropNames(exchange.getLoc()), context.variables,
                context.domain};
  SmallVector<ScanItem> items;
  SmallVector<IntSet> sets;
  for (auto [number, message] : llvm::enumerate(messages)) {
    items.push_back(getItem(message, curve, static_cast<int64_t>(number)));
    sets.push_back(items.back().points);
  }

  ProcessorBox box;
  SmallVector<Bounds, 2> senders;
  for (unsigned axis = 0; axis < getNumCoordinates(curve); ++axis) {
    senders.push_back(cursor.getBounds(sets, cursor.values.size() + axis));
    box.lower.push_back(cursor.emitMax(senders.back().lower));
    box.upper.push_back(cursor.emitMin(senders.back().upper));
    box.step.push_back(builder.getIndexAttr(1));
  }
  nameBounds(box);
  auto round = RoundOp::create(builder, cursor.location, curve, box);
  builder.setInsertionPointToStart(round.getBody());
  for (auto [argument, bounds] :
       llvm::zip(round.getBody()->getArguments(), senders))
    cursor = cursor.bind(argument, bounds);
  scan(cursor, items);
}

void lowerExchanges(NestOp nest, const Activity &activity,
                    const PartsByArray &byArray) {
  struct Round {
    const LoopContext *context;
    SmallVector<Message, 0> messages;
  };
  llvm::MapVector<ExchangeOp, Round> rounds;
  for (const Transfer &transfer : activity.transfers) {
    TransferOpInterface op = transfer.op;
    Round &round = rounds[cast<ExchangeOp>(op->getParentOp())];
    round.context = &transfer.context;
    ArrayRef<Part> parts = byArray.at(op.getArray());
    NameLoc location = getLabelledLoc(op);
    if (transfer.cause)
      location = NameLoc::get(location.getName(), transfer.cause);
    forEachPart(
        transfer.moves, transfer.moves.getSource(), parts,
        [&](const Moves &sent, const Part *source) {
          forEachPart(
              sent, sent.getDest(), parts, [&](Moves moves, const Part *dest) {
                for (IntSet &piece : moves.points.coalesce().getPieces()) {
                  moves.points = std::move(piece);
                  round.messages.push_back({moves, location, source, dest});
                }
              });
        });
  }
  for (auto &[exchange, round] : rounds)
    if (!round.messages.empty())
      emitRound(exchange, *round.context, round.messages);
  nest.walk([](ExchangeOp exchange) { exchange.erase(); });
}

} // namespace mlir::grid
