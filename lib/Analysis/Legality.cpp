//===- Legality.cpp - Whether a mapping computes the source ---------------===//

#include "gridloom/Analysis/Legality.h"

#include "gridloom/Dialect/Program.h"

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
findStray(const IntSet &points, AffineMap map, ArrayRef<int64_t> extents) {
  for (auto [result, extent] : llvm::zip_equal(map.getResults(), extents)) {
    IntSet strays = points.where(-result - 1) | points.where(result - extent);
    if (!strays.isEmpty())
      return strays.getFirstPoint();
  }
  return std::nullopt;
}

LogicalResult checkBounds(ArrayRef<Statement> statements) {
  for (const Statement &statement : statements) {
    for (const Access &access :
         llvm::concat<const Access>(statement.reads, statement.writes)) {
      auto type = cast<MemRefType>(access.array.getType());
      if (auto stray =
              findStray(statement.domain, access.subscripts, type.getShape()))
        return emitError(access.op->getLoc())
               << describeWord(access, *stray) << " is outside " << type
               << ", and iteration (" << formatList(*stray)
               << ") reaches it; narrow the loops or enlarge the array";
    }
  }
  return success();
}

LogicalResult checkLayout(Value array, Geometry grid) {
  LayoutAttr layout = getLayout(array);
  IntSet words = IntSet::box(array.getContext(),
                             cast<MemRefType>(array.getType()).getShape());
  auto stray =
      findStray(words, layout.getMap(), grid.getExtents(layout.getCurve()));
  if (!stray)
    return success();
  return emitError(array.getLoc(),
                   llvm::formatv("the layout of {0} puts word [{1}] at ({2}), "
                                 "which a {3} grid lacks; change the layout or "
                                 "the grid",
                                 getName(array), formatList(*stray),
                                 formatList(layout.getMap().compose(*stray)),
                                 grid));
}

/// Checks where one statement runs, and the arrays that it touches.
static LogicalResult checkPlace(const Statement &statement, Curve curve,
                                Geometry grid) {
  StmtOp op = statement.op;
  MappingAttr mapping = statement.getMapping();
  bool opaque = isOpaque(op);
  WalkResult result = op.walk([&](Operation *inner) -> WalkResult {
    for (Value operand : inner->getOperands()) {
      LayoutAttr layout =
          isa<MemRefType>(operand.getType()) ? getLayout(operand) : nullptr;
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
  if (auto stray = findStray(statement.domain, mapping.getPlace(),
                             grid.getExtents(curve)))
    return emitError(
        op.getLoc(),
        llvm::formatv("the mapping runs {0} at ({1}), which a {2} grid lacks; "
                      "change the mapping or the grid",
                      describeInstance(statement, *stray),
                      formatList(mapping.getPlace().compose(*stray)), grid));
  return success();
}

static LogicalResult
checkDependence(const Model &model, const Dependence &dependence, bool isFlow) {
  const Statement &source = model.getStatement(dependence.source);
  const Statement &sink = model.getStatement(dependence.sink);
  MappingAttr first = source.getMapping();
  MappingAttr second = sink.getMapping();
  const IntSet &pairs = dependence.pairs;
  Exprs x = pairs.getDims(0, source.getDepth());
  Exprs y = pairs.getDims(source.getDepth(), sink.getDepth());
  Exprs from = applyMap(first.getPlace(), x);
  Exprs to = applyMap(second.getPlace(), y);
  unsigned length = getTimeLength(model.statements);
  Exprs written = getTime(first, x, from, length);
  Exprs used = getTime(second, y, to, length);

  StringRef fault = "gives it an earlier time";
  IntSet broken = pairs.whereBefore(used, written);
  if (broken.isEmpty() && isFlow) {
    fault = "runs it at the same time on another processor";
    broken = pairs.whereEqual(written, used).whereUnequal(from, to);
  }
  if (broken.isEmpty() && &source == &sink && !first.getOrder().empty()) {
    fault = "orders the loops so that it comes first";
    auto reorder = [&](ArrayRef<AffineExpr> coordinates) {
      return llvm::map_to_vector(
          first.getOrder(), [&](unsigned loop) { return coordinates[loop]; });
    };
    broken = pairs.whereEqual(join(written, from), join(used, to))
                 .whereBefore(reorder(y), reorder(x));
  }
  if (broken.isEmpty())
    return success();

  SmallVector<int64_t> pair = broken.getFirstPoint();
  ArrayRef<int64_t> earlier = ArrayRef(pair).take_front(x.size());
  InFlightDiagnostic error =
      emitError(dependence.sink.access->op->getLoc(), "illegal mapping: ")
      << describeInstance(sink, ArrayRef(pair).drop_front(x.size()))
      << (isFlow ? " reads " : " overwrites ")
      << describeWord(*dependence.source.access, earlier) << " after "
      << describeInstance(source, earlier) << (isFlow ? " writes" : " uses")
      << " it, but the mapping " << fault
      << "; change the mapping, or remove it to have one chosen";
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
  for (const Statement &statement : model.statements)
    if (failed(checkPlace(statement, curve, grid)))
      return failure();
  for (const Dependence &flow : model.flows)
    if (failed(checkDependence(model, flow, /*isFlow=*/true)))
      return failure();
  for (const Dependence &overwrite : model.overwrites)
    if (failed(checkDependence(model, overwrite, /*isFlow=*/false)))
      return failure();
  return checkBounds(model.statements);
}

} // namespace mlir::grid
