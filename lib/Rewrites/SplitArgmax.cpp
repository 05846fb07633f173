//===- SplitArgmax.cpp - An argmax as local work and a tree ---------------===//
//
// Each chunk of the loop finds its own winner, and the winners then challenge
// one another in the source's order, so ties end as they did. A chunk keeps its
// winning key beside its best: after a NaN a maximum stays NaN and nothing
// wins, but a key from before the NaN may still beat the chunks to its left.
//
//===----------------------------------------------------------------------===//

#include "Argmax.h"
#include "Polyhedra.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::grid {

/// A wider tree has fewer statements to map, and a narrower one fewer steps.
static constexpr int64_t kFanIn = 4;

namespace {
class ArgmaxSplitter {
public:
  ArgmaxSplitter(affine::AffineForOp loop, Argmax argmax, int64_t length)
      : loop(loop), argmax(std::move(argmax)), source(*this->argmax.iteration),
        depth(source.getNumOperands() - 1), length(length),
        extent(loop.getConstantUpperBound() - loop.getConstantLowerBound()),
        numChunks(llvm::divideCeilSigned(extent, length)),
        location(loop.getLoc()), builder(loop) {}

  /// `ranges` are those of the loops around.
  void run(ArrayRef<Interval> ranges);

private:
  /// Gives a value in a statement with these coordinates.
  using Term = std::function<Value(ValueRange)>;
  struct Word {
    Value array;
    Exprs subscripts;
  };
  /// The words of a winner so far. The source has none for its key.
  struct State {
    Word best;
    Word key;
    SmallVector<Word, 1> payloads;
  };
  /// What challenges it.
  struct Challenger {
    Term best;
    Term key;
    SmallVector<Term, 1> payloads;
  };

  AffineExpr getLoop(unsigned number) {
    return builder.getAffineDimExpr(depth + number);
  }
  Value createArray(Value original, StringRef suffix, Type type);
  State getState(AffineExpr chunk) const;
  Term load(const Word &word);
  Challenger load(const State &state);
  Term evaluate(Value value);
  void enter(ArrayRef<int64_t> extents, AffineExpr slack = {});
  void store(const Word &word, const Term &term);
  void challenge(const State &state, const Challenger &other, AffineExpr chunk);

  affine::AffineForOp loop;
  Argmax argmax;
  StmtOp source;
  unsigned depth;
  int64_t length;
  int64_t extent;
  int64_t numChunks;
  Location location;
  OpBuilder builder;

  /// The outer loops that choose the source's words, and their extents.
  Exprs row;
  SmallVector<int64_t> shape;
  Value bests;
  Value keys;
  Value wins;
  SmallVector<Value, 1> payloads;
  SmallVector<Value> variables;
  unsigned numStatements = 0;
};
} // namespace

Value ArgmaxSplitter::createArray(Value original, StringRef suffix, Type type) {
  OpBuilder top(loop->getParentOfType<NestOp>());
  return createTemporary(top, location, original, suffix, shape, type);
}

ArgmaxSplitter::State ArgmaxSplitter::getState(AffineExpr chunk) const {
  Exprs word = join(row, chunk);
  return {{bests, word},
          {keys, word},
          llvm::map_to_vector<1>(payloads,
                                 [&](Value each) { return Word{each, word}; })};
}

ArgmaxSplitter::Term ArgmaxSplitter::load(const Word &word) {
  return [this, word](ValueRange at) {
    return emitLoad(builder, location, word.array, word.subscripts, at);
  };
}

ArgmaxSplitter::Challenger ArgmaxSplitter::load(const State &state) {
  return {load(state.best), load(state.key),
          llvm::map_to_vector<1>(state.payloads,
                                 [&](const Word &each) { return load(each); })};
}

/// A value of the source's iteration, in a statement over a chunk and a place
/// in it.
ArgmaxSplitter::Term ArgmaxSplitter::evaluate(Value value) {
  return [this, value](ValueRange at) {
    Exprs iteration =
        join(getDims(builder.getContext(), 0, depth),
             getLoop(0) * length + getLoop(1) + loop.getConstantLowerBound());
    Block *body = builder.getInsertionBlock();
    Operation *before = body->empty() ? nullptr : &body->back();
    IRMapping copies;
    copies.map(source.getBody()->getArguments().drop_back(), at);
    copies.map(source.getBody()->getArguments().back(),
               affine::AffineApplyOp::create(
                   builder, location,
                   AffineMap::get(at.size(), 0, iteration.back()), at));
    for (Operation &op : *source.getBody()) {
      Operation *copy = builder.clone(op, copies);
      if (std::optional<Access> access = getAccess(&op))
        redirect(copy, access->array, applyMap(access->subscripts, iteration));
    }
    Value result = copies.lookupOrDefault(value);
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*body))) {
      if (&op == before)
        break;
      if (op.use_empty() && &op != result.getDefiningOp())
        op.erase();
    }
    return result;
  };
}

/// Opens loops in the place of the source's, and runs where `slack` is not
/// negative.
void ArgmaxSplitter::enter(ArrayRef<int64_t> extents, AffineExpr slack) {
  builder.setInsertionPoint(loop);
  variables = source.getCoordinates().drop_back();
  SmallVector<std::string> names = getLoopNames(source);
  std::string inner = names.pop_back_val();
  names.append({inner + "_chunk", inner});
  SmallVector<Interval> ranges(depth);
  for (int64_t count : extents)
    ranges.push_back({0, count - 1});
  enterLoops(builder, location, ArrayRef(ranges).drop_front(depth), names,
             variables);
  if (slack && getInterval(slack, ranges).min < 0)
    builder.setInsertionPointToStart(
        affine::AffineIfOp::create(
            builder, location, IntegerSet::get(ranges.size(), 0, slack, false),
            variables, /*withElseRegion=*/false)
            .getThenBlock());
}

void ArgmaxSplitter::store(const Word &word, const Term &term) {
  auto statement = StmtOp::create(
      builder, location,
      (source.getLabel() + ".best" + Twine(numStatements++)).str(), variables);
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToStart(statement.getBody());
  ValueRange at = statement.getBody()->getArguments();
  emitStore(builder, location, term(at), word.array, word.subscripts, at);
}

/// Does to `state` what the source does in an iteration.
void ArgmaxSplitter::challenge(const State &state, const Challenger &other,
                               AffineExpr chunk) {
  auto apply = [&](Operation *op, const Term &term, unsigned side) -> Term {
    return [&, op, side](ValueRange at) {
      SmallVector<Value, 2> operands = {load(state.best)(at)};
      operands.insert(operands.begin() + side, term(at));
      Operation *copy = builder.clone(*op);
      copy->setOperands(operands);
      return copy->getResult(0);
    };
  };
  Word hasWon{wins, join(row, chunk)};
  auto keep = [&](const Word &word, const Term &term) {
    store(word, [&](ValueRange at) -> Value {
      Value condition = load(hasWon)(at);
      Value winner = term(at);
      return arith::SelectOp::create(builder, location, condition, winner,
                                     load(word)(at));
    });
  };
  store(hasWon, apply(argmax.comparison, other.key, argmax.keySide));
  for (auto [word, term] : llvm::zip_equal(state.payloads, other.payloads))
    keep(word, term);
  if (state.key.array)
    keep(state.key, other.key);
  if (argmax.extremum)
    store(state.best, apply(argmax.extremum, other.best, 0));
  else
    keep(state.best, other.key);
}

void ArgmaxSplitter::run(ArrayRef<Interval> ranges) {
  const Access &best = argmax.best.word;
  State result{{best.array, Exprs(best.subscripts.getResults())}};
  for (auto [outer, range] : llvm::enumerate(ranges)) {
    if (!best.subscripts.isFunctionOfDim(outer))
      continue;
    row.push_back(builder.getAffineDimExpr(outer) - range.min);
    shape.push_back(range.size());
  }
  shape.push_back(numChunks);
  Type keyType = argmax.worst.getType();
  bests = createArray(best.array, "_partial", keyType);
  keys = createArray(best.array, "_key", keyType);
  wins = createArray(best.array, "_wins", builder.getI1Type());
  for (const auto &[word, term] : argmax.payloads) {
    payloads.push_back(createArray(word.array, "_partial", term.getType()));
    result.payloads.push_back(
        {word.array, Exprs(word.subscripts.getResults())});
  }

  auto constant = [&](TypedAttr value) -> Term {
    return [this, value](ValueRange) -> Value {
      return arith::ConstantOp::create(builder, location, value);
    };
  };
  State own = getState(getLoop(0));
  enter(numChunks);
  store(own.best, constant(argmax.worst));
  store(own.key, constant(argmax.noKey));
  for (const Word &word : own.payloads)
    store(word,
          constant(builder.getZeroAttr(getElementTypeOrSelf(word.array))));

  enter({numChunks, length}, extent - 1 - getLoop(0) * length - getLoop(1));
  Term key = evaluate(argmax.best.term);
  // Work on a key is not repeated in each statement that needs it.
  if (!argmax.best.term.getDefiningOp<affine::AffineLoadOp>()) {
    Word term{createArray(best.array, "_term", keyType), own.key.subscripts};
    store(term, key);
    key = load(term);
  }
  challenge(own,
            {key, key,
             llvm::map_to_vector<1>(argmax.payloads,
                                    [&](const Argmax::Kept &each) {
                                      return evaluate(each.term);
                                    })},
            getLoop(0));

  for (int64_t gap = 1; gap < numChunks; gap *= kFanIn) {
    AffineExpr parent = getLoop(0) * (gap * kFanIn);
    AffineExpr child = parent + (getLoop(1) + 1) * gap;
    enter({llvm::divideCeilSigned(numChunks - gap, gap * kFanIn),
           std::min(kFanIn - 1, (numChunks - 1) / gap)},
          numChunks - 1 - child);
    challenge(getState(parent), load(getState(child)), parent);
  }
  AffineExpr root = builder.getAffineConstantExpr(0);
  enter({});
  challenge(result, load(getState(root)), root);

  argmax.iteration = nullptr;
  auto nest = loop->getParentOfType<NestOp>();
  loop.erase();
  for (auto scratch : llvm::to_vector(nest.getOps<memref::AllocOp>()))
    if (scratch.use_empty())
      scratch.erase();
}

/// The iterations of the loops around `statement` that can run side by side,
/// apart from the innermost.
static int64_t countParallel(const Model &model, const Statement &statement,
                             ArrayRef<Interval> ranges) {
  uint64_t count = 1;
  for (auto [loop, range] : llvm::enumerate(ranges)) {
    auto isCarried = [&](const Dependence &flow) {
      const Statement &source = model.getStatement(flow.source);
      const IntSet &pairs = flow.pairs;
      return getCommonDepth(statement, source) > loop &&
             getCommonDepth(statement, model.getStatement(flow.sink)) > loop &&
             pairs.hasUnequal(pairs.getDims(loop, 1),
                              pairs.getDims(source.getDepth() + loop, 1));
    };
    if (llvm::none_of(model.flows, isCarried))
      count = llvm::SaturatingMultiply<uint64_t>(count, range.size());
  }
  return static_cast<int64_t>(std::min<uint64_t>(count, kMaxArrayWords));
}

namespace {
/// An argmax that leaves processors to spare.
struct NarrowArgmax {
  affine::AffineForOp loop;
  Argmax argmax;
  /// Of the loops around it.
  SmallVector<Interval> ranges;
  int64_t chunk;
};
} // namespace

static std::vector<NarrowArgmax> findNarrow(const Model &model) {
  int64_t processors = getMachine(model.nest).getGeometry().size();
  std::vector<NarrowArgmax> found;
  for (const Statement &first : model.statements) {
    auto loop = dyn_cast<affine::AffineForOp>(first.op->getParentOp());
    std::optional<Argmax> argmax =
        loop && !first.op->getPrevNode() ? Argmax::match(loop) : std::nullopt;
    if (!argmax)
      continue;
    SmallVector<Interval> ranges = first.getRanges();
    int64_t extent = ranges.pop_back_val().size();
    int64_t spare = processors / countParallel(model, first, ranges);
    if (!WorkBudget::isSpent() && spare > 1 && extent >= kFanIn * kFanIn)
      found.push_back(
          {loop, std::move(*argmax), ranges,
           std::max(kFanIn, llvm::divideCeilSigned(extent, spare))});
  }
  return found;
}

bool hasNarrowArgmax(const Model &model) { return !findNarrow(model).empty(); }

bool splitArgmaxes(const Model &model) {
  std::vector<NarrowArgmax> found = findNarrow(model);
  for (auto &[loop, argmax, ranges, chunk] : found)
    ArgmaxSplitter(loop, std::move(argmax), chunk).run(ranges);
  return !found.empty();
}

void splitArgmaxes(func::FuncOp function) {
  for (NestOp nest : function.getOps<NestOp>()) {
    if (!nest.walk([](affine::AffineForOp loop) {
               return Argmax::match(loop) ? WalkResult::interrupt()
                                          : WalkResult::advance();
             })
             .wasInterrupted())
      continue;
    WorkBudget budget(getOptionalWorkLimit(nest));
    if (FailureOr<Model> model = Model::get(nest); succeeded(model))
      splitArgmaxes(*model);
  }
}

} // namespace mlir::grid
