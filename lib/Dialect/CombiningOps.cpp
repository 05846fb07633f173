//===- CombiningOps.cpp - Collectives that combine words ------------------===//

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Combining.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::grid;

/// The home of the first word, if the leading subscripts name the processors of
/// a subgrid, or a prefix of Z-order or row-major order.
static std::optional<Point> findOrigin(LayoutAttr layout) {
  if (!layout || layout.getCurve() == Curve::Snake)
    return std::nullopt;
  SmallVector<int64_t, 2> offsets;
  for (auto [axis, place] : llvm::enumerate(layout.getMap().getResults())) {
    auto offset = dyn_cast<AffineConstantExpr>(
        simplifyTerms(place - getAffineDimExpr(axis, layout.getContext())));
    if (!offset)
      return std::nullopt;
    offsets.push_back(offset.getValue());
  }
  if (layout.getCurve() == Curve::None)
    return Point{offsets[0], offsets[1]};
  return offsets[0] == 0 ? std::optional(Point()) : std::nullopt;
}

/// The axis along which the first subscript names a processor, counting from
/// the one that is the home of all of `into`.
static std::optional<unsigned> findAxis(LayoutAttr layout, LayoutAttr into) {
  if (!layout || !into || layout.getCurve() != Curve::None ||
      into.getCurve() != Curve::None || !into.getMap().isConstant())
    return std::nullopt;
  SmallVector<AffineExpr, 2> offsets;
  for (auto [place, root] : llvm::zip_equal(layout.getMap().getResults(),
                                            into.getMap().getResults()))
    offsets.push_back(simplifyTerms(place - root));
  for (unsigned axis : {0, 1})
    if (offsets[axis] == getAffineDimExpr(0, layout.getContext()) &&
        offsets[1 - axis] == 0)
      return axis;
  return std::nullopt;
}

bool grid::canReduceInto(Value array, Value into) {
  auto type = cast<MemRefType>(array.getType());
  return type.getRank() > 0 &&
         into.getType() == MemRefType::get(type.getShape().drop_front(),
                                           type.getElementType()) &&
         findAxis(getLayout(array), getLayout(into));
}

Combining::Combining(Operation *op, function_ref<LayoutAttr(Value)> layoutOf)
    : op(op), array(op->getOperand(0)) {
  TypeSwitch<Operation *>(op).Case<ReduceOp, AllReduceOp, ScanOp, ReplicateOp>(
      [&](auto known) {
        line = known.getLine();
        route = known.getRoute();
        algorithm = known.getAlgorithm();
      });
  if (auto scan = dyn_cast<ScanOp>(op))
    heads = scan.getHeads();
  if (auto reduce = dyn_cast<ReduceOp>(op))
    into = reduce.getInto();
  LayoutAttr layout = layoutOf(array);
  curve = layout.getCurve();
  ArrayRef<int64_t> shape = cast<MemRefType>(array.getType()).getShape();
  if (into) {
    SmallVector<int64_t> root = layoutOf(into).getMap().getConstantResults();
    origin = {root[0], root[1]};
    members = {1, 1};
    unsigned axis = findAxis(layout, layoutOf(into)).value_or(0);
    line = axis == 0 ? Line::Col : Line::Row;
    members[axis] = shape.front();
    payload = shape.drop_front();
    return;
  }
  origin = findOrigin(layout).value_or(Point());
  llvm::append_range(members, shape.take_front(getNumCoordinates(curve)));
  payload = shape.drop_front(members.size());
}

LogicalResult Combining::verifyRoute() const {
  if (route && route != Route::Pipeline && route != Route::Tree)
    return op->emitOpError("combines words on their way, so it has no direct "
                           "route; use 'via pipeline' or 'via tree'");
  bool needsTree = algorithm || followsCurve();
  if (needsTree && route == Route::Pipeline)
    return op->emitOpError("can only be a tree, as it names an algorithm, has "
                           "heads or lies in row-major order; drop the route");
  MachineOp machine = getMachine(op);
  if ((needsTree || route == Route::Tree) && machine && machine.isSystolic())
    return op->emitOpError("asks for a tree, which a systolic machine has no "
                           "links for; use 'via pipeline'");
  return success();
}

bool Combining::followsCurve() const {
  // On a row or a column, the quadrant tree is the binary tree.
  if (algorithm == Algorithm::BinaryTree)
    return !line;
  return curve == Curve::RowMajor || heads ||
         (algorithm && algorithm != Algorithm::Quadrant);
}

bool Combining::commutes() const {
  Block &body = op->getRegion(0).front();
  Operation *last = body.getTerminator()->getOperand(0).getDefiningOp();
  return last && last->hasTrait<OpTrait::IsCommutative>() &&
         std::ranges::is_permutation(llvm::to_vector(last->getOperands()),
                                     SmallVector<Value>(body.getArguments()));
}

Value Combining::combine(OpBuilder &builder, Value left, Value right) const {
  Block &body = op->getRegion(0).front();
  IRMapping values;
  values.map(body.getArguments(), ArrayRef<Value>{left, right});
  for (Operation &inner : body.without_terminator())
    builder.clone(inner, values);
  return values.lookup(body.getTerminator()->getOperand(0));
}

static LogicalResult verifyCombiner(Operation *op) {
  Type word = cast<MemRefType>(op->getOperand(0).getType()).getElementType();
  Block &body = op->getRegion(0).front();
  auto yield = dyn_cast_or_null<YieldOp>(body.empty() ? nullptr : &body.back());
  if (!llvm::equal(body.getArgumentTypes(), ArrayRef<Type>{word, word}) ||
      !yield || yield.getValue().getType() != word)
    return op->emitOpError("expects a combiner that takes two values of type ")
           << word << " and yields one";
  for (Operation &inner : body.without_terminator())
    if (!isMemoryEffectFree(&inner))
      return inner.emitOpError("has side effects, which a combiner may not");
  return success();
}

/// Checks that the array lies as the algorithm and the heads need it to.
static LogicalResult verifyCurve(const Combining &combining) {
  Operation *op = combining.op;
  if (combining.followsCurve() && combining.curve == Curve::None)
    return op->emitOpError("expects an array along a curve, with the layout "
                           "(i, ...) -> zorder(i) or (i, ...) -> rowmajor(i)");
  if (std::optional<Algorithm> algorithm = combining.algorithm;
      algorithm && algorithm != Algorithm::BinaryTree &&
      combining.curve != Curve::None && combining.curve != getCurve(*algorithm))
    return op->emitOpError("expects the layout (i, ...) -> ")
           << stringifyCurve(getCurve(*algorithm)) << "(i) for "
           << stringifyAlgorithm(*algorithm);
  Value heads = combining.heads;
  if (heads &&
      (getLayout(heads) != getLayout(combining.array) ||
       heads.getType() != cast<MemRefType>(combining.array.getType())
                              .clone(IntegerType::get(op->getContext(), 1))))
    return op->emitOpError("expects heads of type i1, with the shape and the "
                           "layout of its array");
  return success();
}

static LogicalResult verifyCombining(Operation *op) {
  if (failed(verifyAlgorithm(op)) ||
      (op->getNumRegions() > 0 && failed(verifyCombiner(op))))
    return failure();
  auto reduce = dyn_cast<ReduceOp>(op);
  if (reduce && reduce.getInto()) {
    if (reduce.getLine() || !canReduceInto(reduce.getArray(), reduce.getInto()))
      return op->emitOpError(
          "with 'into' expects no 'over', an array with the layout (i, ...) -> "
          "(ROW, i + COL) or (i + ROW, COL), and an array like its payload on "
          "(ROW, COL)");
  } else if (!findOrigin(getLayout(op->getOperand(0)))) {
    return op->emitOpError("expects an array with the layout (i, ...) -> "
                           "zorder(i), (i, ...) -> rowmajor(i) or (i, j, ...) "
                           "-> (i + ROW, j + COL)");
  }
  Combining combining(op);
  if (combining.line && combining.curve != Curve::None)
    return op->emitOpError("can combine over rows or columns only with the "
                           "layout (i, j, ...) -> (i + ROW, j + COL)");
  return success(succeeded(verifyCurve(combining)) &&
                 succeeded(combining.verifyRoute()));
}

LogicalResult ReduceOp::verifyRegions() { return verifyCombining(*this); }

LogicalResult ScanOp::verifyRegions() { return verifyCombining(*this); }

LogicalResult AllReduceOp::verifyRegions() { return verifyCombining(*this); }

LogicalResult ReplicateOp::verify() { return verifyCombining(*this); }
