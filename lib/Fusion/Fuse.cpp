//===- Fuse.cpp - A group as one nest -------------------------------------===//

#include "TiledNest.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Fusion/Group.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::grid::fusion {

using Body = TiledNest::Body;

namespace {
class Fuser {
public:
  Fuser(const Group &group, const GroupTiling &tiling, GroupTiles tiles,
        StringAttr store);

  NestOp run();

private:
  const BoxNest &get(unsigned member) const {
    return group.members[member].box;
  }
  /// Adds a statement with an instance for each word that `member` writes in a
  /// tile. `compute` gives the word, which is stored to `array`.
  void addForOutput(unsigned member, StringRef role,
                    TiledNest::Position position, Value array,
                    function_ref<Value(const Body &)> compute);
  Value loadOutput(const Body &body, unsigned member) const {
    const Access &write = get(member).write;
    return body.load(write.array, write.subscripts.getResults());
  }
  /// Initialises the output of a reduction that spans the innermost tiles.
  void addStart(unsigned member, TypedAttr value);
  void addMember(unsigned member);
  void addOnline(unsigned member, const Group::Softmax &online);
  /// The last statement's load of the softmax.
  const Access &getWeight(const Group::Softmax &softmax) const {
    return *std::ranges::find(get(last).reads, get(softmax.divide).write.array,
                              &Access::array);
  }

  const Group &group;
  GroupTiles tiles;
  TiledNest nest;
  SmallVector<Window, 0> windows;
  unsigned last = group.members.size() - 1;
  unsigned innermost = tiles.counts.size();
  std::optional<Group::Softmax> softmax;
  /// For each row of the softmax: first the previous maximum, and then the
  /// factor that rescales the sums.
  Value factors;
};
} // namespace

static SmallVector<TileLoop> getTileLoops(const Group &group,
                                          const GroupTiling &tiling,
                                          ArrayRef<int64_t> counts) {
  SmallVector<std::string> names = getLoopNames(group.members.back().box.op);
  SmallVector<TileLoop> loops;
  for (auto [cut, count] : llvm::zip_equal(tiling.cuts, counts))
    loops.push_back({names[cut.loop] + "_tile", count});
  return loops;
}

Fuser::Fuser(const Group &group, const GroupTiling &tiling, GroupTiles tiles,
             StringAttr store)
    : group(group), tiles(std::move(tiles)),
      nest(group.members.back().box.nest,
           getTileLoops(group, tiling, this->tiles.counts), store),
      softmax(tiling.isOnline ? group.findSoftmax() : std::nullopt) {
  for (auto [window, lender] :
       llvm::zip_equal(this->tiles.windows, this->tiles.lenders))
    if (window)
      nest.open(windows.emplace_back(*window),
                lender ? group.arrays[*lender].value : nullptr);
  for (GroupTiling::Kept input : tiling.kept)
    nest.open(
        windows.emplace_back(group.getWindow(tiling, this->tiles, input)));
}

void Fuser::addForOutput(unsigned member, StringRef role,
                         TiledNest::Position position, Value array,
                         function_ref<Value(const Body &)> compute) {
  const BoxNest &box = get(member);
  Box ranges = box.ranges;
  Spans spans = tiles.loops[member];
  for (auto [loop, range, span] : llvm::enumerate(ranges, spans))
    if (!box.movesOutput(loop))
      span = Span::get(range = {range.min, range.min});
  StmtOp op = box.op;
  nest.add(
      op.getLabel() + "." + role, op.getLoc(), position,
      nest.getPoints(position.depth, ranges, spans), [&](const Body &body) {
        body.store(compute(body), array, box.write.subscripts.getResults());
      });
}

void Fuser::addStart(unsigned member, TypedAttr value) {
  addForOutput(member, "start", {innermost - 1}, get(member).write.array,
               [&](const Body &body) -> Value {
                 return arith::ConstantOp::create(body.builder, value);
               });
}

void Fuser::addMember(unsigned member) {
  const Group::Member &own = group.members[member];
  unsigned depth = tiles.depths[member];
  TypedAttr initial = getInitialValue(own.box.op);
  bool spansTiles =
      llvm::any_of(llvm::enumerate(tiles.loops[member]), [&](const auto &loop) {
        return loop.value().moves() && !own.box.movesOutput(loop.index());
      });
  // With a maximum that starts at minus infinity or NaN, the first factor could
  // be NaN.
  if (auto start = dyn_cast_if_present<FloatAttr>(initial);
      softmax && member == softmax->max && !start.getValue().isFinite())
    initial = FloatAttr::get(
        start.getType(), APFloat::getLargest(start.getValue().getSemantics(),
                                             /*Negative=*/true));
  if (initial && spansTiles)
    addStart(member, initial);
  StmtOp copy = nest.addCopy(
      own.box.op, {depth},
      nest.getPoints(depth, own.box.ranges, tiles.loops[member]),
      [&](const Access &access) -> Value {
        if (softmax && access.array == get(softmax->divide).write.array)
          return get(softmax->exp).write.array;
        return own.isAside ? nullptr : access.array;
      });
  if (spansTiles)
    copy->removeAttr(GridDialect::kInitialAttr);
}

// The sums of a row are kept relative to the greatest score so far. When a tile
// raises that from m to n, they are multiplied by exp(m - n).
void Fuser::addOnline(unsigned member, const Group::Softmax &online) {
  AffineMap row = get(online.max).write.subscripts;
  Exprs ownRow = member == last
                     ? applyMap(row, getWeight(online).subscripts.getResults())
                     : Exprs(row.getResults());
  Value output = get(member).write.array;
  if (member == online.max)
    addForOutput(member, "last", {innermost}, factors,
                 [&](const Body &body) { return loadOutput(body, member); });
  if (member == online.sum || member == last)
    addForOutput(member, "rescale", {innermost}, output, [&](const Body &body) {
      Value sum = loadOutput(body, member);
      return Value(
          arith::MulFOp::create(body.builder, sum, body.load(factors, ownRow)));
    });
  if (member != online.divide)
    addMember(member);
  if (member == online.max)
    addForOutput(member, "factor", {innermost}, factors, [&](const Body &body) {
      Value before = body.load(factors, ownRow);
      Value drop =
          arith::SubFOp::create(body.builder, before, loadOutput(body, member));
      return Value(math::ExpOp::create(body.builder, drop));
    });
  if (member == last)
    addForOutput(member, "divide", {innermost - 1, /*isAfter=*/true}, output,
                 [&](const Body &body) -> Value {
                   Value sum = loadOutput(body, member);
                   return arith::DivFOp::create(
                       body.builder, sum,
                       body.load(get(online.sum).write.array, ownRow));
                 });
}

NestOp Fuser::run() {
  if (softmax) {
    Window window = *std::ranges::find(windows, get(softmax->max).write.array,
                                       &Window::array);
    OpBuilder builder(window.array.getDefiningOp());
    auto type = cast<MemRefType>(window.array.getType());
    window.array = factors =
        createTemporary(builder, window.array.getLoc(), window.array, "_factor",
                        type.getShape(), type.getElementType());
    nest.open(window);
  }
  for (const Window &window : windows)
    nest.addLoad(window);
  for (unsigned member : llvm::seq(last + 1)) {
    if (softmax)
      addOnline(member, *softmax);
    else
      addMember(member);
  }
  for (const Window &window : windows)
    nest.addStore(window);
  if (factors)
    factors.getDefiningOp()->erase();
  SmallVector<Location> locations;
  for (const Group::Member &member : group.members)
    if (!member.isAside)
      locations.push_back(member.box.op->getLoc());
  NestOp fused = nest.replace(llvm::map_to_vector(
      group.members, [](const Group::Member &each) { return each.box.nest; }));
  fused->setLoc(FusedLoc::get(fused.getContext(), locations));
  return fused;
}

NestOp Group::fuse(const GroupTiling &tiling, StringAttr store) const {
  std::optional<GroupTiles> tiles = tile(tiling);
  return tiles ? Fuser(*this, tiling, std::move(*tiles), store).run() : nullptr;
}

} // namespace mlir::grid::fusion
