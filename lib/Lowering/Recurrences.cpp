//===- Recurrences.cpp - Reductions and scans as local work and a tree ----===//
//
// Each processor gets one word of an array of partial results. For a reduction
// it accumulates there, and a tree combines the words. A scan first does the
// same in a pass of its own; an exclusive scan of the words then gives each
// processor its prefix, from which the original loop carries on.
//
//===----------------------------------------------------------------------===//

#include "Nests.h"

#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::grid {

static bool mayReorder(Operation *op, bool reassociate) {
  if (isa<arith::AddFOp, arith::MulFOp>(op))
    return reassociate;
  if (isa<arith::AddIOp, arith::MulIOp, arith::OrIOp, arith::XOrIOp>(op))
    return true;
  // The identities of these depend on a width, which `index` does not have.
  return isa<arith::AndIOp, arith::MinSIOp, arith::MaxSIOp, arith::MinUIOp,
             arith::MaxUIOp, arith::MinimumFOp, arith::MaximumFOp,
             arith::MinNumFOp, arith::MaxNumFOp>(op) &&
         !op->getResult(0).getType().isIndex();
}

/// The op that gives the value which `statement` stores, if it stores one.
static Operation *getCombiner(const Statement &statement) {
  if (statement.writes.size() != 1)
    return nullptr;
  Operation *op = statement.writes.front().op->getOperand(0).getDefiningOp();
  bool isBinary = op && op->getParentOp() == statement.op &&
                  op->getNumOperands() == 2 && op->getNumRegions() == 0 &&
                  op->hasOneUse();
  return isBinary ? op : nullptr;
}

/// The read by which `statement` combines the previous value of what it writes.
static const Access *findRunningValue(const Statement &statement) {
  Operation *combiner = getCombiner(statement);
  if (!combiner || statement.getDepth() == 0)
    return nullptr;
  const Access &write = statement.writes.front();
  Exprs previous = statement.domain.getDims();
  previous.back() = previous.back() - 1;
  auto before = simplifyAffineMap(
      AffineMap::get(previous.size(), 0, applyMap(write.subscripts, previous),
                     write.op->getContext()));
  for (const Access &read : statement.reads)
    if (read.array == write.array && read.op->hasOneUse() &&
        *read.op->user_begin() == combiner &&
        simplifyAffineMap(read.subscripts) == before)
      return &read;
  return nullptr;
}

/// Whether the statement's loop has no gaps and all of its reads but `running`
/// see values from before the nest, so that a copy of it can run first.
static bool canRunAhead(const Model &model, Reference running) {
  const Statement &statement = model.getStatement(running);
  const IntSet &domain = statement.domain;
  return statement.getDepth() == 1 && domain.hull().isSubsetOf(domain) &&
         llvm::none_of(model.flows, [&](const Dependence &flow) {
           return flow.sink.statement == running.statement &&
                  flow.sink.access != running.access;
         });
}

SmallVector<Recurrence> findRecurrences(const Model &model, bool reassociate) {
  SmallVector<Recurrence> found;
  for (auto [index, statement] : llvm::enumerate(model.statements)) {
    const Access *running = findRunningValue(statement);
    if (!running || !mayReorder(getCombiner(statement), reassociate) ||
        isPrivate(running->array))
      continue;
    Reference reference{static_cast<unsigned>(index), running};
    const Access *write = &statement.writes.front();
    if (llvm::any_of(model.overwrites,
                     [&](const Dependence &overwrite) {
                       return (overwrite.source.access == write) !=
                                  (overwrite.sink.access == write) &&
                              isa<affine::AffineStoreOp>(
                                  overwrite.source.access->op);
                     }) ||
        llvm::any_of(model.flows, [&](const Dependence &flow) {
          return flow.sink.access == running && flow.source.access != write;
        }))
      continue;

    if (!write->subscripts.isConstant()) {
      // Each iteration must read what the one before it wrote.
      const IntSet &domain = statement.domain;
      bool isInjective =
          domain.image(join(write->subscripts.getResults(), domain.getDims()))
              .isFunction(write->subscripts.getNumResults());
      if (isInjective && write->subscripts != running->subscripts &&
          canRunAhead(model, reference) &&
          llvm::none_of(model.overwrites, [&](const Dependence &overwrite) {
            return overwrite.source.access == running;
          }))
        found.push_back({reference.statement, running, /*isScan=*/true});
      continue;
    }

    // Others may read an accumulator only by its own name, in a scan's loop.
    bool isRead = false;
    bool isPlain = true;
    for (const Statement &other : model.statements) {
      for (const Access &read : other.reads) {
        if (&read == running || read.array != write->array ||
            other.domain
                .whereEqual(read.subscripts.getResults(),
                            write->subscripts.getResults())
                .isEmpty())
          continue;
        isRead = true;
        isPlain &=
            &other != &statement &&
            read.subscripts.getResults() == write->subscripts.getResults() &&
            getCommonDepth(other, statement) == 1 &&
            other.domain.image(other.domain.getDims(0, 1))
                .isSubsetOf(
                    statement.domain.image(statement.domain.getDims(0, 1)));
      }
    }
    if (!isRead || (isPlain && canRunAhead(model, reference)))
      found.push_back({reference.statement, running, isRead});
  }
  return found;
}

namespace {
class RecurrenceSplitter {
public:
  RecurrenceSplitter(const Model &model, const Recurrence &recurrence)
      : model(model), statement(model.statements[recurrence.statement]),
        running(*recurrence.running), write(statement.writes.front()),
        combiner(getCombiner(statement)), location(write.op->getLoc()),
        builder(model.nest) {
    // Promises about overflow and special values held for the source's order.
    combiner->removeAttr("overflowFlags");
    combiner->removeAttr("fastmath");
  }

  Operation *splitReduction(Curve curve, ArrayRef<AffineExpr> place);
  Operation *splitScan(AffineExpr position);

private:
  void createPartials(Curve curve, ArrayRef<AffineExpr> place);
  Value combine(Value left, Value right);
  template <typename Tree>
  Operation *emitTree();
  void emitCopy(StringRef role, Value from, ArrayRef<AffineExpr> fromWord,
                Value to, ArrayRef<AffineExpr> toWord);
  std::string getLabel(StringRef role) const {
    return (StmtOp(statement.op).getLabel() + "." + role).str();
  }

  const Model &model;
  const Statement &statement;
  const Access &running;
  const Access &write;
  Operation *combiner;
  Location location;
  OpBuilder builder;
  Value partials;
};
} // namespace

/// Emits the partial results, each set to the operator's identity.
void RecurrenceSplitter::createPartials(Curve curve,
                                        ArrayRef<AffineExpr> place) {
  SmallVector<int64_t> shape = llvm::map_to_vector(place, [&](AffineExpr axis) {
    return statement.domain.getMax(axis) + 1;
  });
  partials =
      createTemporary(builder, location, getName(write.array) + "_partial",
                      shape, combiner->getResult(0).getType());
  setLayout(partials, builder.getAttr<LayoutAttr>(
                          curve, builder.getMultiDimIdentityMap(shape.size())));
  emitBoxNest(builder, location, getLabel("clear"), shape, [&](ValueRange at) {
    Value identity = arith::ConstantOp::create(
        builder, location,
        arith::getNeutralElement(combiner).value_or(nullptr));
    affine::AffineStoreOp::create(builder, location, identity, partials, at);
  });
}

Value RecurrenceSplitter::combine(Value left, Value right) {
  Operation *copy = builder.clone(*combiner);
  copy->setOperands({left, right});
  return copy->getResult(0);
}

template <typename Tree>
Operation *RecurrenceSplitter::emitTree() {
  auto tree = Tree::create(builder, location, partials);
  OpBuilder::InsertionGuard restore(builder);
  Block *body =
      builder.createBlock(&tree.getCombiner(), {}, combiner->getOperandTypes(),
                          {location, location});
  YieldOp::create(builder, location,
                  combine(body->getArgument(0), body->getArgument(1)));
  return tree;
}

void RecurrenceSplitter::emitCopy(StringRef role, Value from,
                                  ArrayRef<AffineExpr> fromWord, Value to,
                                  ArrayRef<AffineExpr> toWord) {
  emitBoxNest(builder, location, getLabel(role), {}, [&](ValueRange) {
    emitStore(builder, location,
              emitLoad(builder, location, from, fromWord, {}), to, toWord, {});
  });
}

Operation *RecurrenceSplitter::splitReduction(Curve curve,
                                              ArrayRef<AffineExpr> place) {
  createPartials(curve, place);
  redirect(running.op, partials, place);
  redirect(write.op, partials, place);
  builder.setInsertionPointAfter(model.nest);
  Operation *tree = emitTree<ReduceOp>();
  emitBoxNest(builder, location, getLabel("total"), {}, [&](ValueRange) {
    ArrayRef<AffineExpr> word = write.subscripts.getResults();
    Exprs root(place.size(), builder.getAffineConstantExpr(0));
    Value initial = emitLoad(builder, location, write.array, word, {});
    Value total = emitLoad(builder, location, partials, root, {});
    emitStore(builder, location, combine(initial, total), write.array, word,
              {});
  });
  return tree;
}

Operation *RecurrenceSplitter::splitScan(AffineExpr position) {
  Interval range = statement.domain.getRange(builder.getAffineDimExpr(0));
  auto at = [&](int64_t iteration) {
    return builder.getAffineConstantExpr(iteration);
  };
  Exprs seed = applyMap(running.subscripts, at(range.min));
  createPartials(Curve::ZOrder, position);
  emitCopy("seed", running.array, seed, partials, at(0));

  bool isAccumulator = write.subscripts.isConstant();
  redirect(running.op, partials, position);
  OpBuilder inner(write.op);
  Operation *original = isAccumulator ? nullptr : inner.clone(*write.op);
  redirect(write.op, partials, position);
  {
    auto nest = NestOp::create(builder, location);
    OpBuilder::InsertionGuard restore(builder);
    builder.setInsertionPointToStart(nest.getBody());
    auto loop = affine::AffineForOp::create(builder, location, range.min,
                                            range.max + 1);
    builder.setInsertionPointToStart(loop.getBody());
    IRMapping copies;
    auto ahead = cast<StmtOp>(builder.clone(*statement.op, copies));
    ahead.setOperand(0, loop.getInductionVar());
    ahead.setLabel(getLabel("ahead"));
    if (original)
      copies.lookup(original)->erase();
  }
  Operation *tree = emitTree<ScanOp>();
  emitCopy("reseed", running.array, seed, partials, at(0));
  if (!isAccumulator)
    return tree;

  for (const Statement &other : model.statements)
    for (const Access &read : other.reads)
      if (&read != &running && read.array == write.array &&
          read.subscripts.getResults() == write.subscripts.getResults())
        redirect(read.op, partials, position);
  builder.setInsertionPointAfter(model.nest);
  if (isLiveAfter(write.array, model.nest))
    emitCopy("total", partials, position.replaceDims(at(range.max)),
             write.array, write.subscripts.getResults());
  return tree;
}

Operation *splitRecurrence(const Model &model, const Recurrence &recurrence,
                           Curve curve, AffineMap place) {
  if (place.isConstant() || curve == Curve::Snake)
    return nullptr;
  if (!recurrence.isScan)
    return RecurrenceSplitter(model, recurrence)
        .splitReduction(curve, place.getResults());
  if (curve != Curve::ZOrder)
    return nullptr;

  // The partial results must follow one another as the iterations do.
  const IntSet &domain = model.statements[recurrence.statement].domain;
  AffineExpr next = domain.getDims().front() + 1;
  AffineExpr position = place.getResult(0);
  Interval stride = (domain & domain.preimage(1, next))
                        .getRange(position.replaceDims(next) - position);
  if (stride.min < 0 && stride.max > 0)
    return nullptr;
  if (stride.min < 0)
    position = domain.getMax(position) - position;
  return RecurrenceSplitter(model, recurrence).splitScan(position);
}

/// Splits `statement` into one that stores what it feeds to its accumulator, in
/// an array over its loops, and one that only accumulates.
static void splitFeed(const Statement &statement, const Access &running,
                      int64_t maxWords) {
  Operation *combiner = getCombiner(statement);
  OpOperand &feed =
      combiner->getOpOperand(1 - running.op->use_begin()->getOperandNumber());
  Operation *work = feed.get().getDefiningOp();
  if (!work || work->getParentOp() != statement.op ||
      isa<affine::AffineLoadOp>(work) || work->getNumOperands() == 0 ||
      statement.reads.size() < 2)
    return;
  SmallVector<int64_t> shape;
  Exprs word;
  int64_t words = 1;
  for (AffineExpr loop : statement.domain.getDims()) {
    Interval range = statement.domain.getRange(loop);
    if (llvm::MulOverflow(words, range.size(), words) || words > maxWords)
      return;
    shape.push_back(range.size());
    word.push_back(loop - range.min);
  }

  StmtOp op = statement.op;
  Operation *store = statement.writes.front().op;
  auto builder =
      OpBuilder::atBlockBegin(op->getParentOfType<NestOp>().getBody());
  Value terms =
      createTemporary(builder, op.getLoc(), getName(running.array) + "_terms",
                      shape, feed.get().getType());
  builder.setInsertionPointAfter(op);
  auto sum = StmtOp::create(builder, op.getLoc(), op.getLabel().str() + ".sum",
                            op.getCoordinates());
  builder.setInsertionPoint(store);
  emitStore(builder, op.getLoc(), feed.get(), terms, word,
            op.getBody()->getArguments());
  builder.setInsertionPointToStart(sum.getBody());
  feed.set(emitLoad(builder, op.getLoc(), terms, word,
                    sum.getBody()->getArguments()));
  for (Operation *moved : {running.op, combiner, store})
    moved->moveBefore(sum.getBody(), sum.getBody()->end());
  for (Operation *access : {running.op, store})
    redirect(access, running.array, running.subscripts.getResults());
}

void splitFeeds(func::FuncOp function, bool reassociate) {
  for (NestOp nest : function.getOps<NestOp>()) {
    WorkBudget budget(getWorkLimit(nest));
    for (const Statement &statement :
         getStatements(nest).value_or(SmallVector<Statement, 0>())) {
      const Access *running = findRunningValue(statement);
      if (running && running->subscripts.isConstant() &&
          !statement.getMapping() && !WorkBudget::isSpent() &&
          !mayReorder(getCombiner(statement), reassociate))
        splitFeed(statement, *running, getSourceWords(function));
    }
  }
}

} // namespace mlir::grid
