//===- SplitRecurrences.cpp - Recurrences as local work and a tree --------===//
//
// Each processor gets one word of an array of partial results. For a reduction
// it accumulates there, and a tree combines the words. A scan first does the
// same in a pass of its own; an exclusive scan of the words then gives each
// processor its prefix, from which the original loop carries on.
//
// A reduction into an array has a payload of partial results on each processor,
// and combines them along the rows or the columns. The array keeps its initial
// values until then, so whatever sets those can stay in the nest. If the terms
// already lie as partial results would, they are reduced where they are.
//
//===----------------------------------------------------------------------===//

#include "Fission.h"
#include "LineReductions.h"
#include "Recurrences.h"
#include "Temporaries.h"

#include "gridloom/Dialect/Combining.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::grid {

namespace {
class RecurrenceSplitter {
public:
  RecurrenceSplitter(const Model &model, const Recurrence &recurrence)
      : model(model), statement(model.statements[recurrence.statement]),
        running(*recurrence.running), write(statement.writes.front()),
        combiner(recurrence.combiner),
        restart(cast_if_present<arith::SelectOp>(recurrence.restart)),
        location(write.op->getLoc()),
        nest(statement.op->getParentOfType<NestOp>()), builder(nest) {
    dropPromises(combiner);
  }

  Operation *splitReduction(Curve curve, ArrayRef<AffineExpr> place);
  Operation *splitAlongLines(const LineReduction &plan);
  Operation *splitScan(Curve curve, AffineExpr position);
  /// Null unless the nest only combines the slices of one array onto another.
  Operation *reduceInPlace();

private:
  void createPartials(Curve curve, ArrayRef<AffineExpr> word,
                      ArrayRef<int64_t> origin = {});
  void addTotal(ArrayRef<AffineExpr> word, ArrayRef<AffineExpr> total,
                ValueRange coordinates);
  Value markHeads(StmtOp ahead, Value condition, AffineExpr position);
  Value combine(Value left, Value right);
  template <typename Tree>
  Operation *emitTree();
  NestOp emitCopy(StringRef role, Value from, ArrayRef<AffineExpr> fromWord,
                  Value to, ArrayRef<AffineExpr> toWord);
  std::string getLabel(StringRef role) const {
    return (StmtOp(statement.op).getLabel() + "." + role).str();
  }

  const Model &model;
  const Statement &statement;
  const Access &running;
  const Access &write;
  Operation *combiner;
  arith::SelectOp restart;
  Location location;
  /// Not the model's, if an earlier split has moved the statement.
  NestOp nest;
  OpBuilder builder;
  Value partials;
};
} // namespace

/// Emits the partial results, each set to the operator's identity. `word`
/// gives that of an instance, and starts with its processor less `origin`.
void RecurrenceSplitter::createPartials(Curve curve, ArrayRef<AffineExpr> word,
                                        ArrayRef<int64_t> origin) {
  partials = createPerProcessor(builder, location, write.array, "_partial",
                                statement.domain, curve, word, origin);
  ArrayRef<int64_t> shape = cast<MemRefType>(partials.getType()).getShape();
  emitBoxNest(builder, location, getLabel("clear"), toRanges(shape),
              [&](ValueRange at) {
                Value identity = arith::ConstantOp::create(
                    builder, location,
                    arith::getNeutralElement(combiner).value_or(nullptr));
                affine::AffineStoreOp::create(builder, location, identity,
                                              partials, at);
              })
      .setNote("each processor starts a partial result");
}

Value RecurrenceSplitter::combine(Value left, Value right) {
  Operation *copy = builder.clone(*combiner);
  copy->setOperands({left, right});
  return copy->getResult(0);
}

template <typename Tree>
Operation *RecurrenceSplitter::emitTree() {
  auto tree = Tree::create(builder, location, TypeRange(), partials);
  OpBuilder::InsertionGuard restore(builder);
  Block *body =
      builder.createBlock(&tree.getCombiner(), {}, combiner->getOperandTypes(),
                          {location, location});
  YieldOp::create(builder, location,
                  combine(body->getArgument(0), body->getArgument(1)));
  return tree;
}

NestOp RecurrenceSplitter::emitCopy(StringRef role, Value from,
                                    ArrayRef<AffineExpr> fromWord, Value to,
                                    ArrayRef<AffineExpr> toWord) {
  return emitBoxNest(builder, location, getLabel(role), {}, [&](ValueRange) {
    emitStore(builder, location,
              emitLoad(builder, location, from, fromWord, {}), to, toWord, {});
  });
}

/// Combines a word of the source's array with one of the partial results.
void RecurrenceSplitter::addTotal(ArrayRef<AffineExpr> word,
                                  ArrayRef<AffineExpr> total,
                                  ValueRange coordinates) {
  Value initial = emitLoad(builder, location, write.array, word, coordinates);
  Value rest = emitLoad(builder, location, partials, total, coordinates);
  emitStore(builder, location, combine(initial, rest), write.array, word,
            coordinates);
}

Operation *RecurrenceSplitter::splitReduction(Curve curve,
                                              ArrayRef<AffineExpr> place) {
  createPartials(curve, place);
  redirect(running.op, partials, place);
  redirect(write.op, partials, place);
  builder.setInsertionPointAfter(nest);
  Operation *tree = emitTree<ReduceOp>();
  emitBoxNest(builder, location, getLabel("total"), {},
              [&](ValueRange) {
                Exprs root(place.size(), builder.getAffineConstantExpr(0));
                addTotal(write.subscripts.getResults(), root, {});
              })
      .setNote("a reduction has combined the partial results, and their "
               "total joins the initial value");
  return tree;
}

Operation *RecurrenceSplitter::splitAlongLines(const LineReduction &plan) {
  auto index = static_cast<unsigned>(&statement - model.statements.data());
  moveToNextNest(nest, findDependents(model, {index, &write}));
  if (isPrivate(write.array))
    write.array.getDefiningOp()->moveBefore(nest);

  createPartials(Curve::None, plan.partial, plan.origin);
  redirect(running.op, partials, plan.partial);
  redirect(write.op, partials, plan.partial);
  builder.setInsertionPointAfter(nest);
  auto reduce = cast<ReduceOp>(emitTree<ReduceOp>());
  reduce.setLine(plan.line);
  auto totals = NestOp::create(builder, location);
  totals.setNote(std::string("each ") +
                 (plan.line == Line::Row ? "row" : "column") +
                 " has combined its partial results, and their totals join the "
                 "initial values");
  builder.setInsertionPointToStart(totals.getBody());
  SmallVector<std::string> loopNames = getLoopNames(statement.op);
  SmallVector<std::string> names;
  for (AffineExpr loop : getWordLoops(statement))
    names.push_back(loopNames[cast<AffineDimExpr>(loop).getPosition()]);
  for (auto [number, words] : llvm::enumerate(plan.words))
    emitStatement(builder, location, getLabel("total") + Twine(number), words,
                  names, {},
                  [&](ValueRange at) { addTotal(plan.word, plan.total, at); });
  return reduce;
}

Operation *RecurrenceSplitter::reduceInPlace() {
  // Two loads, the combiner and the store.
  if (model.statements.size() != 1 || statement.reads.size() != 2 ||
      !llvm::hasNItems(*StmtOp(statement.op).getBody(), 4))
    return nullptr;
  const Access &term =
      statement.reads[&running == statement.reads.data() ? 1 : 0];
  if (!llvm::is_contained(combiner->getOperands(), term.op->getResult(0)) ||
      !canReduceInto(term.array, write.array) ||
      !term.subscripts.isPermutation() ||
      term.subscripts.getResults().drop_front() !=
          write.subscripts.getResults() ||
      !IntSet::box(builder.getContext(),
                   cast<MemRefType>(term.array.getType()).getShape())
           .isSubsetOf(statement.domain.image(term.subscripts.getResults())))
    return nullptr;
  partials = term.array;
  auto reduce = cast<ReduceOp>(emitTree<ReduceOp>());
  reduce.getIntoMutable().assign(write.array);
  nest.erase();
  return reduce;
}

/// Lets the first pass of a segmented scan note whether a processor restarts.
Value RecurrenceSplitter::markHeads(StmtOp ahead, Value condition,
                                    AffineExpr position) {
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPoint(ahead->getParentOfType<NestOp>());
  ArrayRef<int64_t> shape = cast<MemRefType>(partials.getType()).getShape();
  Value heads = createTemporary(builder, location, write.array, "_heads", shape,
                                builder.getI1Type());
  setLayout(heads, getLayout(partials));
  auto getFlag = [&](bool isSet) -> Value {
    return arith::ConstantOp::create(builder, location,
                                     builder.getBoolAttr(isSet));
  };
  emitBoxNest(builder, location, getLabel("unmark"), toRanges(shape),
              [&](ValueRange at) {
                affine::AffineStoreOp::create(builder, location, getFlag(false),
                                              heads, at);
              })
      .setNote("each processor will note whether a segment starts on it");

  ValueRange at = ahead.getBody()->getArguments();
  builder.setInsertionPointToStart(ahead.getBody());
  std::array<Value, 2> arms = {
      getFlag(true), emitLoad(builder, location, heads, position, at)};
  if (llvm::is_contained({running.op, combiner},
                         restart.getTrueValue().getDefiningOp()))
    std::swap(arms[0], arms[1]);
  builder.setInsertionPointToEnd(ahead.getBody());
  emitStore(
      builder, location,
      arith::SelectOp::create(builder, location, condition, arms[0], arms[1]),
      heads, position, at);
  return heads;
}

Operation *RecurrenceSplitter::splitScan(Curve curve, AffineExpr position) {
  Interval range = statement.domain.getRange(builder.getAffineDimExpr(0));
  auto at = [&](int64_t iteration) {
    return builder.getAffineConstantExpr(iteration);
  };
  Exprs seed = applyMap(running.subscripts, at(range.min));
  createPartials(curve, position);
  emitCopy("seed", running.array, seed, partials, at(0))
      .setNote("the first takes the initial value");

  bool isAccumulator = write.subscripts.isConstant();
  redirect(running.op, partials, position);
  OpBuilder inner(write.op);
  Operation *original = isAccumulator ? nullptr : inner.clone(*write.op);
  redirect(write.op, partials, position);
  Value heads;
  {
    auto first = NestOp::create(builder, location);
    first.setNote("each totals its own block, and a scan gives it the "
                  "total of the blocks before");
    OpBuilder::InsertionGuard restore(builder);
    builder.setInsertionPointToStart(first.getBody());
    SmallVector<Value> variables;
    enterLoops(builder, location, range, getLoopNames(statement.op), variables);
    IRMapping copies;
    auto ahead = cast<StmtOp>(builder.clone(*statement.op, copies));
    ahead.setOperand(0, variables.front());
    ahead.setLabel(getLabel("ahead"));
    if (original)
      copies.lookup(original)->erase();
    if (restart)
      heads = markHeads(ahead, copies.lookupOrDefault(restart.getCondition()),
                        position);
  }
  Operation *tree = emitTree<ScanOp>();
  if (heads)
    cast<ScanOp>(tree).getHeadsMutable().assign(heads);
  emitCopy("reseed", running.array, seed, partials, at(0))
      .setNote("the first goes back to the initial value");
  if (!isAccumulator)
    return tree;

  for (Reference reader : findReaders(model, &running))
    redirect(reader.access->op, partials, position);
  builder.setInsertionPointAfter(nest);
  if (isLiveAfter(write.array, nest))
    emitCopy("total", partials, position.replaceDims(at(range.max)),
             write.array, write.subscripts.getResults())
        .setNote("the last partial result is the total");
  return tree;
}

Operation *splitRecurrence(const Model &model, const Recurrence &recurrence,
                           Curve curve, AffineMap place) {
  if (place.isConstant() || curve == Curve::Snake ||
      ((recurrence.restart || curve == Curve::RowMajor) &&
       getMachine(model.nest).isSystolic()))
    return nullptr;
  const Statement &statement = model.statements[recurrence.statement];
  if (!recurrence.isScan && !getWordLoops(statement).empty()) {
    if (Operation *reduce =
            RecurrenceSplitter(model, recurrence).reduceInPlace())
      return reduce;
    std::optional<LineReduction> plan =
        curve == Curve::None ? LineReduction::plan(statement, place)
                             : std::nullopt;
    return plan ? RecurrenceSplitter(model, recurrence).splitAlongLines(*plan)
                : nullptr;
  }
  if (!recurrence.isScan)
    return RecurrenceSplitter(model, recurrence)
        .splitReduction(curve, place.getResults());
  if (curve == Curve::None)
    return nullptr;

  // The partial results must follow one another as the iterations do.
  const IntSet &domain = statement.domain;
  AffineExpr next = domain.getDims().front() + 1;
  AffineExpr position = place.getResult(0);
  if (!(domain & domain.preimage(1, next))
           .where(position - position.replaceDims(next) - 1)
           .isEmpty())
    return nullptr;
  return RecurrenceSplitter(model, recurrence).splitScan(curve, position);
}

} // namespace mlir::grid
