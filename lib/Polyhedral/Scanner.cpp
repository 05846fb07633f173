//===- Scanner.cpp - From sets to loops -----------------------------------===//

#include "gridloom/Polyhedral/Scanner.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Names.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"

#include <map>

namespace mlir::grid {

/// The bounds that a single polyhedron puts on dimension `dim`.
static Bounds readBounds(const IntSet &points, unsigned dim) {
  Bounds bounds;
  AffineExpr variable = getAffineDimExpr(dim, points.getContext());
  IntegerSet constraints = points.getConstraints();
  for (auto [slack, isEquality] :
       llvm::zip(constraints.getConstraints(), constraints.getEqFlags())) {
    int64_t factor = getLinearFactor(slack, dim).value_or(0);
    if (factor == 0)
      continue;
    int64_t size = std::abs(factor);
    AffineExpr limit = simplifyAffineExpr(
        variable * size - slack * (factor / size), points.getNumDims(), 0);
    if (factor > 0 || isEquality)
      bounds.lower.push_back(limit.ceilDiv(size));
    if (factor < 0 || isEquality)
      bounds.upper.push_back(limit.floorDiv(size) + 1);
  }
  // All sets are bounded, so only an empty one gives no bounds.
  if (bounds.lower.empty() || bounds.upper.empty())
    bounds.lower =
        bounds.upper = {getAffineConstantExpr(0, points.getContext())};
  return bounds;
}

Bounds Cursor::getBounds(ArrayRef<IntSet> sets, unsigned dim) const {
  unsigned last = values.size();
  IntSet all = IntSet::empty(builder->getContext(), last + 1);
  for (const IntSet &set : sets) {
    Exprs order = set.getDims();
    std::swap(order[last], order[dim]);
    all = all | (dim == last ? set : set.preimage(order.size(), order))
                    .shadow(last + 1);
  }
  if (all.getNumPieces() > 1)
    all = all.hull();
  // Strides in the context could turn a bound into a division.
  IntSet simple = all.prune(known.hull().widen(last + 1));
  // isl may find an equality that holds only where the range contains an
  // integer. Bounds derived from it would need a guard.
  IntegerSet constraints = simple.getConstraints();
  bool isPinned = llvm::any_of(
      llvm::zip(constraints.getConstraints(), constraints.getEqFlags()),
      [&](auto each) {
        return std::get<1>(each) && std::get<0>(each).isFunctionOfDim(last);
      });
  return readBounds(isPinned ? all : simple.shadow(last + 1), last);
}

void dropIdleLimits(Exprs &limits, int64_t sign, const IntSet &known) {
  for (size_t k = limits.size(); k-- > 0 && limits.size() > 1;) {
    Exprs leads;
    for (auto [index, other] : llvm::enumerate(limits))
      if (index != k)
        leads.push_back((limits[k] - other) * sign - 1);
    if (known.where(leads).isEmpty())
      limits.erase(limits.begin() + k);
  }
}

/// A gist would not do: it may rely on constraints that it derives, in which
/// `dim` does not appear.
Bounds Cursor::getExactBounds(const IntSet &points, unsigned dim) const {
  Bounds bounds = readBounds(points, dim);
  dropIdleLimits(bounds.lower, 1, known);
  dropIdleLimits(bounds.upper, -1, known);
  return bounds;
}

Cursor Cursor::bind(Value value, const Bounds &bounds) const {
  Cursor inner{builder, location, values, known.widen(values.size() + 1)};
  inner.values.push_back(value);
  inner.known =
      inner.known.whereWithin(builder->getAffineDimExpr(values.size()), bounds);
  return inner;
}

std::pair<AffineMap, SmallVector<Value>>
Cursor::getMap(ArrayRef<AffineExpr> exprs) const {
  // Looks through the values that are constants or functions of earlier ones.
  SmallVector<Value> operands;
  std::function<AffineExpr(Value)> resolve = [&](Value value) -> AffineExpr {
    if (std::optional<int64_t> number = getConstantIntValue(value))
      return builder->getAffineConstantExpr(*number);
    if (auto apply = value.getDefiningOp<affine::AffineApplyOp>()) {
      Exprs inputs = llvm::map_to_vector(apply.getOperands(), resolve);
      unsigned numDims = apply.getMap().getNumDims();
      return applyMap(apply.getMap(), ArrayRef(inputs).take_front(numDims),
                      ArrayRef(inputs).drop_front(numDims))[0];
    }
    if (!llvm::is_contained(operands, value))
      operands.push_back(value);
    return builder->getAffineDimExpr(llvm::find(operands, value) -
                                     operands.begin());
  };
  Exprs inputs = llvm::map_to_vector(values, resolve);
  Exprs results;
  for (AffineExpr expr : exprs)
    results.push_back(simplifyTerms(expr.replaceDims(inputs)));

  auto map = AffineMap::get(operands.size(), 0, results, builder->getContext());
  llvm::SmallBitVector unused = getUnusedDimsBitVector({map});
  SmallVector<Value> used;
  for (auto [k, operand] : llvm::enumerate(operands))
    if (!unused.test(k))
      used.push_back(operand);
  return {compressDims(map, unused), used};
}

/// Emits the least or greatest of `exprs`, without an op where none is needed.
template <typename Extremum>
static OpFoldResult emitExtremum(const Cursor &cursor,
                                 ArrayRef<AffineExpr> exprs) {
  auto [map, operands] = cursor.getMap(exprs);
  map = removeDuplicateExprs(map);
  if (map.isConstant()) {
    SmallVector<int64_t> numbers = map.getConstantResults();
    return cursor.builder->getIndexAttr(
        std::is_same_v<Extremum, affine::AffineMinOp>
            ? *llvm::min_element(numbers)
            : *llvm::max_element(numbers));
  }
  if (map.getNumResults() > 1)
    return Extremum::create(*cursor.builder, dropNames(cursor.location), map,
                            operands)
        .getResult();
  if (map.isIdentity())
    return operands.front();
  return affine::AffineApplyOp::create(
             *cursor.builder, dropNames(cursor.location), map, operands)
      .getResult();
}

OpFoldResult Cursor::emitMin(ArrayRef<AffineExpr> exprs) const {
  return emitExtremum<affine::AffineMinOp>(*this, exprs);
}

OpFoldResult Cursor::emitMax(ArrayRef<AffineExpr> exprs) const {
  return emitExtremum<affine::AffineMaxOp>(*this, exprs);
}

affine::AffineForOp Cursor::emitFor(const Bounds &bounds,
                                    StringRef name) const {
  auto [lower, lowerOperands] = getMap(bounds.lower);
  auto [upper, upperOperands] = getMap(bounds.upper);
  auto loop = affine::AffineForOp::create(*builder, location, lowerOperands,
                                          lower, upperOperands, upper);
  setGivenName(loop.getInductionVar(), name);
  return loop;
}

affine::AffineIfOp Cursor::emitIf(const IntSet &holds, TypeRange results,
                                  bool withElse) const {
  IntSet simpler = holds.gist(known);
  IntegerSet condition =
      (simpler.getNumPieces() == 1 ? simpler : holds).getConstraints();
  auto [slacks, operands] = getMap(condition.getConstraints());
  return affine::AffineIfOp::create(*builder, location, results,
                                    IntegerSet::get(operands.size(), 0,
                                                    slacks.getResults(),
                                                    condition.getEqFlags()),
                                    operands, withElse);
}

namespace {
/// One polyhedron of an item.
struct Piece {
  IntSet points;
  const ScanItem *item;
};
} // namespace

/// Enters a test of those constraints of `points` that only the cursor's values
/// appear in, unless they are known to hold.
static void enterGuard(Cursor &cursor, const IntSet &points) {
  IntSet guard = points.getOuterConstraints(cursor.values.size());
  if (cursor.known.isSubsetOf(guard))
    return;
  affine::AffineIfOp branch = cursor.emitIf(guard);
  cursor.builder->setInsertionPointToStart(branch.getThenBlock());
  cursor.known = cursor.known & guard;
}

static void scanPieces(const Cursor &cursor, ArrayRef<Piece> pieces,
                       unsigned depth);

/// Emits the next loop around `pieces`.
static void scanLoop(const Cursor &cursor, ArrayRef<Piece> pieces,
                     unsigned depth) {
  Bounds bounds = cursor.getBounds(
      llvm::map_to_vector(pieces, [](const Piece &p) { return p.points; }),
      cursor.values.size());
  ArrayRef<std::string> names = pieces.front().item->names;
  StringRef name = depth < names.size() ? names[depth] : StringRef();
  Value variable;
  if (bounds.lower.size() == 1 && bounds.upper.size() == 1 &&
      simplifyTerms(bounds.upper[0] - bounds.lower[0]) == 1) {
    variable = getValueOrCreateConstantIndexOp(
        *cursor.builder, dropNames(cursor.location),
        cursor.emitApply(bounds.lower[0]));
    if (variable.getDefiningOp() &&
        !llvm::is_contained(cursor.values, variable))
      setGivenName(variable, name);
  } else {
    affine::AffineForOp loop = cursor.emitFor(bounds, name);
    cursor.builder->setInsertionPointToStart(loop.getBody());
    variable = loop.getInductionVar();
  }
  scanPieces(cursor.bind(variable, bounds), pieces, depth + 1);
}

static void scanPieces(const Cursor &cursor, ArrayRef<Piece> pieces,
                       unsigned depth) {
  // Pieces that have no loop left are never grouped.
  std::map<std::pair<int64_t, size_t>, SmallVector<Piece>> groups;
  for (auto [k, piece] : llvm::enumerate(pieces)) {
    bool isLeaf = piece.points.getNumDims() == cursor.values.size();
    groups[{piece.item->path[depth], isLeaf ? k + 1 : 0}].push_back(piece);
  }
  for (const auto &[key, group] : groups) {
    OpBuilder::InsertionGuard restore(*cursor.builder);
    Cursor inner = cursor;
    if (group.size() == 1)
      enterGuard(inner, group.front().points);
    if (key.second != 0)
      group.front().item->emit(inner);
    else
      scanLoop(inner, group, depth);
  }
}

void scan(const Cursor &cursor, ArrayRef<ScanItem> items) {
  SmallVector<Piece> pieces;
  for (const ScanItem &item : items) {
    IntSet known = cursor.known.widen(item.points.getNumDims());
    for (IntSet &points : item.points.getPieces())
      if (!(points & known).isEmpty())
        pieces.push_back({std::move(points), &item});
  }
  scanPieces(cursor, pieces, 0);
}

} // namespace mlir::grid
