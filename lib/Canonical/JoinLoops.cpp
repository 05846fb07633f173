//===- JoinLoops.cpp - Tiled loops, joined again --------------------------===//
//
// Undoes tiling, such as `for t: for i in 0..4: A[4 t + i]`. Loop t is a tile
// loop if its statements use it only in such a combination with an inner point
// loop, or if the point loop's value determines it. The two become one loop if
// the new order keeps every dependence.
//
//===----------------------------------------------------------------------===//

#include "Reindex.h"
#include "Steps.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Polyhedral/Accesses.h"
#include "gridloom/Polyhedral/Loops.h"

#include "mlir/Dialect/Affine/Analysis/Utils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid {

namespace {
/// How a statement uses a tile loop: its subscripts contain only `size * tile +
/// point`. A size of 0 means that they contain only the point.
struct Tile {
  unsigned point = 0;
  int64_t size = 0;
};
using Tiles = DenseMap<Operation *, Tile>;

/// One way to join a loop over tiles with those over their points.
class Joiner {
public:
  /// The joined loops take the place of the point loops or, if `isHoisted`, the
  /// one point loop moves out to that of `loop`.
  Joiner(const Model &model, unsigned loop, const Tiles &tiles, bool isHoisted)
      : model(model), loop(loop), tiles(tiles), isHoisted(isHoisted) {}

  bool run();

private:
  bool addStatement(const Statement &statement, int64_t spacing);
  bool isScratch(Value array) const;
  bool keeps(const Dependence &dependence) const;

  const Model &model;
  unsigned loop;
  const Tiles &tiles;
  bool isHoisted;
  SmallVector<Reindexed, 0> joined;
  /// For each statement, its new coordinates in terms of the old, and the depth
  /// of its point loop.
  SmallVector<Exprs> coordinates;
  SmallVector<unsigned> points;
};
} // namespace

static std::optional<Tile> findTile(StmtOp statement, unsigned loop) {
  Exprs subscripts;
  for (const Access &access : getAccesses(statement))
    llvm::append_range(subscripts, access.subscripts.getResults());
  const auto *named = llvm::find_if(
      subscripts, [&](AffineExpr each) { return each.isFunctionOfDim(loop); });
  if (named == subscripts.end())
    return isUsedAsValue(statement, loop) ? std::nullopt
                                          : std::optional(Tile());
  int64_t stride = getLinearFactor(*named, loop).value_or(0);
  for (unsigned point : llvm::seq(loop + 1, statement.getNumOperands())) {
    int64_t factor = getLinearFactor(*named, point).value_or(0);
    if (factor == 0 || stride % factor != 0 || stride / factor < 2)
      continue;
    Exprs next = getDims(statement.getContext(), 0, statement.getNumOperands());
    next[loop] = next[loop] + 1;
    next[point] = next[point] - stride / factor;
    if (llvm::all_of(subscripts, [&](AffineExpr each) {
          return simplifyTerms(each.replaceDims(next) - each) == 0;
        }))
      return Tile{point, stride / factor};
  }
  return std::nullopt;
}

/// The `Tile` of each statement in `loop`. Empty if the subscripts show that it
/// is not a tile loop.
static Tiles findTiles(affine::AffineForOp loop) {
  bool boundsOthers = llvm::any_of(loop.getInductionVar().getUsers(),
                                   llvm::IsaPred<affine::AffineForOp>);
  unsigned depth = affine::getNestingDepth(loop);
  Tiles tiles;
  WalkResult result = loop.walk([&](StmtOp statement) {
    std::optional<Tile> tile = findTile(statement, depth);
    if (!tile || (tile->size == 0 && !boundsOthers))
      return WalkResult::interrupt();
    tiles[statement] = *tile;
    return WalkResult::advance();
  });
  return result.wasInterrupted() ? Tiles() : tiles;
}

/// `spacing` leaves room between the entries of paths for those that move out.
bool Joiner::addStatement(const Statement &statement, int64_t spacing) {
  const IntSet &domain = statement.domain;
  Reindexed &item = joined.emplace_back(statement);
  Exprs &own = coordinates.emplace_back(domain.getDims());
  unsigned &point = points.emplace_back();
  for (int64_t &entry : item.path)
    entry *= spacing;
  auto found = tiles.find(statement.op);
  if (found == tiles.end())
    return true;

  auto decidesTile = [&](unsigned last) {
    return domain
        .image(join(domain.getDims(0, loop),
                    domain.getDims(loop + 1, last - loop), own[loop]))
        .isFunction(last);
  };
  int64_t size = found->second.size;
  point = size == 0 ? loop + 1 : found->second.point;
  while (size == 0 && point < statement.getDepth() && !decidesTile(point))
    ++point;
  if (point == statement.getDepth())
    return false;

  AffineExpr index = own[loop] * size + own[point];
  int64_t start = domain.getRange(own[point]).min;
  auto getTile = [&](AffineExpr whole) {
    return size == 0 ? whole * 0 : (whole - start).floorDiv(size);
  };
  if (size != 0 && domain.hasUnequal(own[loop], getTile(index)))
    return false;
  auto [kept, dropped] =
      isHoisted ? std::pair(loop, point) : std::pair(point, loop);
  own[kept] = index;
  own.erase(own.begin() + dropped);
  item.variables[kept] =
      item.variables[isa<NameLoc>(item.variables[point].getLoc()) ? point
                                                                  : loop];
  item.variables.erase(item.variables.begin() + dropped);
  item.path[dropped] += statement.path[dropped + 1];
  item.path.erase(item.path.begin() + dropped + 1);

  item.source = domain.getDims(0, own.size());
  item.source.insert(item.source.begin() + dropped, AffineExpr());
  AffineExpr whole = item.source[kept];
  item.source[loop] = getTile(whole);
  item.source[point] = whole - getTile(whole) * size;
  IntSet image = domain.image(own);
  item.domain = image.hull();
  return item.domain.isSubsetOf(image);
}

/// Whether `array` is a scalar that carries values only within an iteration of
/// one point loop. Such iterations stay whole, so they may use it in any order.
bool Joiner::isScratch(Value array) const {
  std::optional<std::pair<unsigned, int64_t>> point;
  for (auto [statement, own] : llvm::zip_equal(model.statements, points)) {
    auto tile = tiles.find(statement.op);
    if (tile == tiles.end() ||
        llvm::none_of(
            llvm::concat<const Access>(statement.reads, statement.writes),
            [&](const Access &each) { return each.array == array; }))
      continue;
    std::pair joinedBy(own, tile->second.size);
    if (std::exchange(point, joinedBy).value_or(joinedBy) != joinedBy)
      return false;
  }
  auto escapes = [&](const Dependence &flow) {
    if (flow.source.access->array != array)
      return false;
    const Statement &source = model.getStatement(flow.source);
    unsigned shared = points[flow.source.statement] + 1;
    return !tiles.contains(source.op) ||
           getCommonDepth(source, model.getStatement(flow.sink)) < shared ||
           flow.pairs.hasUnequal(flow.pairs.getDims(0, shared),
                                 flow.pairs.getDims(source.getDepth(), shared));
  };
  return cast<MemRefType>(array.getType()).getRank() == 0 &&
         !isLiveAfter(array, model.nest) &&
         llvm::none_of(model.inputs,
                       [&](const Instances &input) {
                         return input.reference.access->array == array;
                       }) &&
         llvm::none_of(model.flows, escapes);
}

bool Joiner::keeps(const Dependence &dependence) const {
  unsigned length = 0;
  for (Reference end : {dependence.source, dependence.sink}) {
    if (!tiles.contains(model.getStatement(end).op))
      return true;
    length = std::max(length, 2 * model.getStatement(end).getDepth());
  }
  const IntSet &pairs = dependence.pairs;
  auto getOrder = [&](Reference end, unsigned first) {
    Exprs own = coordinates[end.statement];
    for (AffineExpr &each : own)
      each = each.replaceDims(pairs.getDims(first, own.size() + 1));
    return interleavePath(pairs.getContext(), joined[end.statement].path, own,
                          length);
  };
  return pairs
             .whereBefore(
                 getOrder(dependence.sink,
                          model.getStatement(dependence.source).getDepth()),
                 getOrder(dependence.source, 0))
             .isEmpty() ||
         isScratch(dependence.source.access->array);
}

bool Joiner::run() {
  int64_t spacing = 1;
  for (const Statement &statement : model.statements)
    spacing = std::max(spacing, *llvm::max_element(statement.path) + 1);
  const Statement *first = nullptr;
  for (auto [index, statement] : llvm::enumerate(model.statements)) {
    if (!addStatement(statement, spacing))
      return false;
    if (!tiles.contains(statement.op))
      continue;
    first = first ? first : &statement;
    if (isHoisted &&
        (points[index] != points[first - model.statements.data()] ||
         getCommonDepth(*first, statement) <= points[index]))
      return false;
  }
  return first &&
         llvm::all_of(
             llvm::concat<const Dependence>(model.flows, model.overwrites),
             [&](const Dependence &each) { return keeps(each); }) &&
         !reindex(model.nest, joined).empty();
}

bool joinTiles(NestOp nest) {
  SmallVector<std::pair<unsigned, Tiles>> candidates;
  nest.walk([&](affine::AffineForOp loop) {
    if (Tiles tiles = findTiles(loop); !tiles.empty())
      candidates.emplace_back(affine::getNestingDepth(loop), std::move(tiles));
  });
  if (candidates.empty())
    return false;
  WorkBudget budget(getOptionalWorkLimit(nest));
  FailureOr<Model> model = Model::get(nest);
  return succeeded(model) && llvm::any_of(candidates, [&](const auto &each) {
           const auto &[loop, tiles] = each;
           return Joiner(*model, loop, tiles, /*isHoisted=*/true).run() ||
                  Joiner(*model, loop, tiles, /*isHoisted=*/false).run();
         });
}

} // namespace mlir::grid
