//===- Legality.cpp - Whether a mapping computes the source ---------------===//

#include "gridloom/Analysis/Legality.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Tiling/Hierarchy.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

Exprs getTime(MappingAttr mapping, ArrayRef<AffineExpr> coordinates,
              ArrayRef<AffineExpr> processor, unsigned length) {
  Exprs time = applyMap(mapping.getTime(), coordinates, processor);
  time.resize(length, getAffineConstantExpr(0, mapping.getContext()));
  return time;
}

unsigned getTimeLength(ArrayRef<Statement> statements) {
  unsigned length = 1;
  for (const Statement &statement : statements)
    length = std::max(length, statement.getMapping().getTime().getNumResults());
  return length;
}

Operation *getCombiner(const Statement &statement) {
  if (statement.writes.size() != 1)
    return nullptr;
  Operation *op = statement.writes.front().op->getOperand(0).getDefiningOp();
  bool isBinary = op && op->getParentOp() == statement.op &&
                  op->getNumOperands() == 2 && op->getNumRegions() == 0 &&
                  op->hasOneUse();
  return isBinary ? op : nullptr;
}

static bool accessesWrittenWord(const Statement &statement,
                                const Access &access) {
  return statement.writes.size() == 1 &&
         access.array == statement.writes.front().array &&
         access.subscripts == statement.writes.front().subscripts;
}

Operation *getAccumulator(const Statement &statement) {
  auto own = llvm::filter_to_vector(statement.reads, [&](const Access &read) {
    return accessesWrittenWord(statement, read);
  });
  Operation *combiner = getCombiner(statement);
  return own.size() == 1 && own.front().op->hasOneUse() &&
                 *own.front().op->user_begin() == combiner
             ? combiner
             : nullptr;
}

bool isUpdate(const Model &model, const Dependence &dependence) {
  const Statement &statement = model.getStatement(dependence.source);
  return dependence.source.statement == dependence.sink.statement &&
         accessesWrittenWord(statement, *dependence.source.access) &&
         accessesWrittenWord(statement, *dependence.sink.access);
}

static std::string formatList(ArrayRef<int64_t> numbers) {
  return llvm::formatv("{0:$[, ]}",
                       llvm::make_range(numbers.begin(), numbers.end()));
}

static std::string describeInstance(const Statement &statement,
                                    ArrayRef<int64_t> coordinates) {
  return llvm::formatv("{0}({1})", StmtOp(statement.op).getLabel(),
                       formatList(coordinates));
}

static std::string describeWord(const Access &access,
                                ArrayRef<int64_t> coordinates) {
  return llvm::formatv("{0}[{1}]", getName(access.array),
                       formatList(access.subscripts.compose(coordinates)));
}

/// The first of `points` that `map` takes outside the box of `extents`.
static std::optional<SmallVector<int64_t>>
findOutOfBounds(const IntSet &points, AffineMap map,
                ArrayRef<int64_t> extents) {
  for (auto [result, extent] : llvm::zip_equal(map.getResults(), extents)) {
    IntSet outside = points.where(-result - 1) | points.where(result - extent);
    if (!outside.isEmpty())
      return outside.getFirstPoint();
  }
  return std::nullopt;
}

LogicalResult checkBounds(ArrayRef<Statement> statements) {
  for (const Statement &statement : statements) {
    for (const Access &access :
         llvm::concat<const Access>(statement.reads, statement.writes)) {
      auto type = cast<MemRefType>(access.array.getType());
      if (auto outside = findOutOfBounds(statement.domain, access.subscripts,
                                         type.getShape()))
        return emitError(access.op->getLoc())
               << describeWord(access, *outside) << " is outside " << type
               << ", and iteration (" << formatList(*outside)
               << ") reaches it; narrow the loops or enlarge the array";
    }
  }
  return success();
}

LogicalResult checkBounds(func::FuncOp function) {
  return success(llvm::all_of(function.getOps<NestOp>(), [](NestOp nest) {
    WorkBudget budget(getWorkLimit(nest));
    FailureOr<SmallVector<Statement, 0>> statements = getStatements(nest);
    return succeeded(statements) && succeeded(checkBounds(*statements));
  }));
}

LogicalResult checkLayout(Value array, Geometry grid) {
  LayoutAttr layout = getLayout(array);
  IntSet words = IntSet::box(array.getContext(),
                             cast<MemRefType>(array.getType()).getShape());
  auto outside = findOutOfBounds(words, layout.getMap(),
                                 grid.getExtents(layout.getCurve()));
  if (!outside)
    return success();
  return emitError(array.getLoc(),
                   llvm::formatv("the layout of {0} puts word [{1}] at ({2}), "
                                 "which a {3} grid lacks; change the layout or "
                                 "the grid",
                                 getName(array), formatList(*outside),
                                 formatList(layout.getMap().compose(*outside)),
                                 grid));
}

LogicalResult checkLevels(NestOp nest) {
  tiling::Hierarchy hierarchy(getMachine(nest).getDescription());
  unsigned wanted = isOnProcessors(nest) ? 0 : hierarchy.getNumLevels();
  WalkResult result = nest.walk([&](StmtOp statement) -> WalkResult {
    MappingAttr mapping = statement.getMappingAttr();
    if (!mapping || mapping.getLevels().size() == wanted)
      return WalkResult::advance();
    InFlightDiagnostic error =
        emitError(statement.getLoc(), "expected a time with ")
        << wanted << " '|', one for each level of stores"
        << (wanted < hierarchy.getNumLevels() ? " that its arrays pass" : "")
        << ", but " << statement.getLabel() << " has "
        << mapping.getLevels().size() << "; write time (SEQUENCE";
    for (unsigned level : llvm::seq(wanted))
      error << " | " << hierarchy.getLevelName(level);
    error << "), or remove the mapping to have one chosen";
    return WalkResult::interrupt();
  });
  return failure(result.wasInterrupted());
}

/// Checks where one statement runs, and the arrays that it touches.
static LogicalResult checkPlace(const Statement &statement, Curve curve,
                                Geometry grid) {
  StmtOp op = statement.op;
  MappingAttr mapping = statement.getMapping();
  // Arrays in stores have no homes, and the factors of a tiling already keep it
  // within the grid.
  if (mapping.hasLevels())
    return success();
  bool opaque = isOpaque(op);
  WalkResult result = op.walk([&](Operation *inner) -> WalkResult {
    for (Value operand : inner->getOperands()) {
      LayoutAttr layout =
          isa<MemRefType>(operand.getType()) ? getLayout(operand) : nullptr;
      if (isa<MemRefType>(operand.getType()) && getResidence(operand))
        return emitError(inner->getLoc())
               << getName(operand)
               << " resides in a store, but this machine has none; remove its "
                  "'grid.residence'";
      if (!layout && isa<MemRefType>(operand.getType()) && !isPrivate(operand))
        return emitError(inner->getLoc(), "expected a 'grid.layout' for ")
               << getName(operand) << "; --grid-choose-mapping chooses one";
      if (layout && layout.getCurve() != mapping.getCurve())
        return emitError(inner->getLoc(), "the layout of ")
               << getName(operand)
               << " names processors in another way than this statement's "
                  "mapping; use (row, col), or one curve, for both";
      if (opaque && isa<MemRefType>(operand.getType()) &&
          (!layout ||
           layout.getMap().getResults() != mapping.getPlace().getResults()))
        return emitError(inner->getLoc(), "this statement is not affine, so ")
               << getName(operand)
               << " must live wholly on its processor; give it that layout";
    }
    return WalkResult::advance();
  });
  if (result.wasInterrupted())
    return failure();
  if (mapping.getCurve() != curve)
    return emitError(op.getLoc(), "the statements of a nest must all name "
                                  "processors by (row, col) or by one curve");
  if (auto outside = findOutOfBounds(statement.domain, mapping.getPlace(),
                                     grid.getExtents(curve)))
    return emitError(
        op.getLoc(),
        llvm::formatv("the mapping runs {0} at ({1}), which a {2} grid lacks; "
                      "change the mapping or the grid",
                      describeInstance(statement, *outside),
                      formatList(mapping.getPlace().compose(*outside)), grid));
  return success();
}

namespace {
/// Pairs of a dependence that a mapping breaks, and how it does.
struct Violation {
  IntSet pairs;
  StringRef fault;
};

/// Two lists of expressions, one for each end of a dependence.
struct Ends {
  /// Drops entries that are equal at both ends. They decide nothing, and their
  /// divisions would slow isl down.
  Ends(ArrayRef<AffineExpr> ofSource, ArrayRef<AffineExpr> ofSink) {
    for (auto [first, second] : llvm::zip_equal(ofSource, ofSink)) {
      if (first == second)
        continue;
      source.push_back(first);
      sink.push_back(second);
    }
  }

  Exprs source;
  Exprs sink;
};
} // namespace

/// `pairs` are those of `dependence` that are still in question, and `y` stands
/// for the coordinates of their sinks.
static Violation findViolationInSteps(ArrayRef<MappingAttr> mappings,
                                      const Dependence &dependence,
                                      const IntSet &pairs,
                                      ArrayRef<AffineExpr> y, bool isFlow) {
  MappingAttr first = mappings[dependence.source.statement];
  MappingAttr second = mappings[dependence.sink.statement];
  Exprs x = pairs.getDims(0, first.getPlace().getNumDims());
  Exprs from = applyMap(first.getPlace(), x);
  Exprs to = applyMap(second.getPlace(), y);
  unsigned length = std::max(first.getTime().getNumResults(),
                             second.getTime().getNumResults());
  Ends time(getTime(first, x, from, length), getTime(second, y, to, length));
  Ends place(from, to);

  if (IntSet broken = pairs.whereBefore(time.sink, time.source);
      !broken.isEmpty())
    return {broken, "gives it an earlier time"};
  IntSet together = pairs.whereEqual(time.source, time.sink);
  // Behind stores each processor has a copy of its own, even of what it only
  // overwrites.
  if (isFlow || first.hasLevels())
    if (IntSet broken = together.whereUnequal(place.source, place.sink);
        !broken.isEmpty())
      return {broken, "runs it at the same time on another processor"};
  if (dependence.source.statement != dependence.sink.statement ||
      first.getOrder().empty())
    return {};
  auto reorder = [&](ArrayRef<AffineExpr> coordinates) {
    return llvm::map_to_vector(
        first.getOrder(), [&](unsigned loop) { return coordinates[loop]; });
  };
  if (IntSet broken = together.whereEqual(place.source, place.sink)
                          .whereBefore(reorder(y), reorder(x));
      !broken.isEmpty())
    return {broken, "orders the loops so that it comes first"};
  return {};
}

static Violation findViolation(const Model &model,
                               ArrayRef<MappingAttr> mappings,
                               const Dependence &dependence, bool isFlow) {
  const Statement &source = model.getStatement(dependence.source);
  const Statement &sink = model.getStatement(dependence.sink);
  MappingAttr first = mappings[dependence.source.statement];
  MappingAttr second = mappings[dependence.sink.statement];
  IntSet pairs = dependence.pairs;
  Exprs x = pairs.getDims(0, source.getDepth());
  Exprs y = pairs.getDims(source.getDepth(), sink.getDepth());
  if (!first.hasLevels())
    return findViolationInSteps(mappings, dependence, pairs, y, isFlow);

  size_t length =
      std::max(first.getSequence().size(), second.getSequence().size());
  auto getSequence = [&](MappingAttr mapping, ArrayRef<AffineExpr> loops) {
    Exprs time = getTime(mapping, loops, applyMap(mapping.getPlace(), loops),
                         mapping.getSequence().size());
    time.resize(length, getAffineConstantExpr(0, mapping.getContext()));
    return time;
  };
  Ends time(getSequence(first, x), getSequence(second, y));
  if (IntSet broken = pairs.whereBefore(time.sink, time.source);
      !broken.isEmpty())
    return {broken, "gives it an earlier time"};
  pairs = pairs.whereEqual(time.source, time.sink);
  if (pairs.isEmpty())
    return {};
  if (!isUpdate(model, dependence))
    return {pairs, "gives both one time of the sequence, in which tiles are "
                   "copies from the store"};
  if (Operation *accumulator = getAccumulator(source);
      accumulator &&
      mayReorder(accumulator, StmtOp(source.op).getReassociate()))
    return {};
  for (auto [earlier, later] : llvm::zip_equal(x, y))
    if (!pairs.hasUnequal(earlier, later))
      later = earlier;
  return findViolationInSteps(mappings, dependence, pairs, y, isFlow);
}

unsigned countViolations(const Model &model, ArrayRef<MappingAttr> mappings) {
  auto count = [&](ArrayRef<Dependence> dependences, bool isFlow) {
    return llvm::count_if(dependences, [&](const Dependence &each) {
      return !findViolation(model, mappings, each, isFlow).fault.empty();
    });
  };
  return count(model.flows, true) + count(model.overwrites, false);
}

static LogicalResult checkDependence(const Model &model,
                                     ArrayRef<MappingAttr> mappings,
                                     const Dependence &dependence,
                                     bool isFlow) {
  auto [broken, fault] = findViolation(model, mappings, dependence, isFlow);
  if (fault.empty())
    return success();
  const Statement &source = model.getStatement(dependence.source);
  const Statement &sink = model.getStatement(dependence.sink);
  Operation *accumulator = getAccumulator(source);
  bool mayReassociate = isUpdate(model, dependence) && accumulator &&
                        !StmtOp(source.op).getReassociate() &&
                        mayReorder(accumulator, /*reassociate=*/true);
  SmallVector<int64_t> pair = broken.getFirstPoint();
  ArrayRef<int64_t> earlier = ArrayRef(pair).take_front(source.getDepth());
  InFlightDiagnostic error =
      emitError(dependence.sink.access->op->getLoc(), "illegal mapping: ")
      << describeInstance(sink, ArrayRef(pair).drop_front(source.getDepth()))
      << (isFlow ? " reads " : " overwrites ")
      << describeWord(*dependence.source.access, earlier) << " after "
      << describeInstance(source, earlier) << (isFlow ? " writes" : " uses")
      << " it, but the mapping " << fault
      << "; change the mapping, or remove it to have one chosen"
      << (mayReassociate ? ", or pass --reassociate" : "");
  error.attachNote(dependence.source.access->op->getLoc())
      << "the earlier access is here";
  return error;
}

LogicalResult checkMapping(const Model &model) {
  if (model.statements.empty())
    return success();
  for (const Statement &statement : model.statements)
    if (!statement.getMapping() || !getMachine(model.nest))
      return statement.op->emitOpError("needs a machine and a mapping; "
                                       "--grid-choose-mapping chooses them");
  Geometry grid = getMachine(model.nest).getGeometry();
  Curve curve = model.statements.front().getMapping().getCurve();
  if (failed(checkLevels(model.nest)))
    return failure();
  for (const Statement &statement : model.statements)
    if (failed(checkPlace(statement, curve, grid)))
      return failure();
  auto mappings = llvm::map_to_vector(model.statements,
                                      std::mem_fn(&Statement::getMapping));
  for (const Dependence &flow : model.flows)
    if (failed(checkDependence(model, mappings, flow, /*isFlow=*/true)))
      return failure();
  for (const Dependence &overwrite : model.overwrites)
    if (failed(checkDependence(model, mappings, overwrite, /*isFlow=*/false)))
      return failure();
  return checkBounds(model.statements);
}

} // namespace mlir::grid
