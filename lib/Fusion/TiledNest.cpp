//===- TiledNest.cpp - Builds a nest that steps through tiles -------------===//

#include "TiledNest.h"

#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

#include <map>

namespace mlir::grid::fusion {

/// The place of a tile loop among its siblings, after all that run before it.
static constexpr int64_t kLoopPlace = int64_t{1} << 40;

TiledNest::TiledNest(NestOp last, ArrayRef<TileLoop> loops, StringAttr store)
    : loops(loops), store(store) {
  OpBuilder builder(last);
  nest = NestOp::create(builder, last.getLoc());
  last.walk([&](StmtOp statement) { label = statement.getLabel(); });
}

void TiledNest::open(const Window &window, Value lender) {
  std::string suffix =
      window.isLoaded || window.isStored ? "_" + store.str() : "";
  std::string name = getName(window.array) + suffix;
  std::string identifier = getIdentifier(window.array) + suffix;
  Value buffer;
  if (lender) {
    buffer = buffers.at(lender).array;
    buffer.setLoc(getArrayLoc(getName(buffer) + "__" + name,
                              getIdentifier(buffer) + "__" + identifier,
                              buffer.getLoc()));
  } else {
    auto builder = OpBuilder::atBlockEnd(nest.getBody());
    buffer = memref::AllocOp::create(
        builder, getArrayLoc(name, identifier, window.array.getLoc()),
        MemRefType::get(window.getShape(), getElementTypeOrSelf(window.array)));
    setResidence(buffer, builder.getAttr<ResidenceAttr>(store));
  }
  buffers[window.array] = {buffer, window.spans};
}

/// The start of `span`, in terms of an instance's coordinates.
static AffineExpr getFirst(const Span &span, MLIRContext *context) {
  return getAffineDimExpr(span.loop, context) * span.step + span.first;
}

std::pair<Value, Exprs> TiledNest::locate(Value array,
                                          ArrayRef<AffineExpr> subscripts,
                                          unsigned depth) const {
  Exprs word = llvm::map_to_vector(subscripts, [&](AffineExpr subscript) {
    unsigned numDims = 0;
    subscript.walk([&](AffineExpr part) {
      if (auto dim = dyn_cast<AffineDimExpr>(part))
        numDims = std::max(numDims, dim.getPosition() + 1);
    });
    return subscript.shiftDims(numDims, depth);
  });
  auto buffer = buffers.find(array);
  if (buffer == buffers.end())
    return {array, word};
  for (auto [subscript, span] : llvm::zip_equal(word, buffer->second.spans))
    subscript = subscript - getFirst(span, array.getContext());
  return {buffer->second.array, word};
}

Value TiledNest::Body::load(Value array,
                            ArrayRef<AffineExpr> subscripts) const {
  auto [buffer, word] = nest.locate(array, subscripts, depth);
  return emitLoad(builder, builder.getLoc(), buffer, word, coordinates);
}

void TiledNest::Body::store(Value word, Value array,
                            ArrayRef<AffineExpr> subscripts) const {
  auto [buffer, place] = nest.locate(array, subscripts, depth);
  emitStore(builder, builder.getLoc(), word, buffer, place, coordinates);
}

IntSet TiledNest::getPoints(unsigned depth, ArrayRef<Interval> box,
                            ArrayRef<Span> spans) const {
  MLIRContext *context = store.getContext();
  IntSet all = IntSet::universe(context, depth + box.size());
  Exprs slacks;
  for (auto [tile, loop] : llvm::zip_first(all.getDims(0, depth), loops))
    slacks.append({tile, loop.count - 1 - tile});
  for (auto [own, range] : llvm::zip_equal(all.getDims(depth, box.size()), box))
    slacks.append({own - range.min, range.max - own});
  for (auto [own, span] : llvm::zip(all.getDims(depth, box.size()), spans))
    slacks.append({own - getFirst(span, context),
                   getFirst(span, context) + span.getWidth() - 1 - own});
  return all.where(slacks);
}

StmtOp TiledNest::add(const Twine &name, Location location, Position position,
                      const IntSet &points,
                      function_ref<void(const Body &)> emit) {
  auto builder = ImplicitLocOpBuilder::atBlockEnd(location, nest.getBody());
  auto op = StmtOp::create(builder, labels.claim(name.str()), ValueRange());
  for (unsigned left = points.getNumDims(); left > 0; --left)
    op.getBody()->addArgument(builder.getIndexType(), dropNames(location));
  if (position.depth > 0)
    op->setAttr(GridDialect::kTileLoopsAttr,
                builder.getI64IntegerAttr(position.depth));
  builder.setInsertionPointToStart(op.getBody());
  builder.setLoc(dropNames(location));
  emit({builder, *this, position.depth, op.getBody()->getArguments()});

  Item &item = items.emplace_back(op, points);
  item.path.assign(position.depth, kLoopPlace);
  item.path.push_back(++numPlaces + (position.isAfter ? kLoopPlace : 0));
  item.path.resize(points.getNumDims() + 1);
  item.names = getSubscriptNames(points.getNumDims() - position.depth);
  return op;
}

StmtOp TiledNest::addCopy(StmtOp statement, Position position,
                          const IntSet &points, const Route &route,
                          ArrayRef<int64_t> path, bool continues) {
  numPlaces -= continues ? 1 : 0;
  auto emit = [&](const Body &body) {
    IRMapping values;
    ValueRange own = body.coordinates.drop_front(body.depth);
    values.map(statement.getBody()->getArguments(), own);
    for (Operation &op : *statement.getBody()) {
      Operation *copy = body.builder.clone(op, values);
      std::optional<Access> access = getAccess(&op);
      if (Value array = access ? route(*access) : nullptr) {
        auto [buffer, word] =
            locate(array, access->subscripts.getResults(), body.depth);
        redirect(copy, buffer, word);
      }
    }
  };
  StmtOp op =
      add(statement.getLabel(), statement.getLoc(), position, points, emit);
  op.setTilingAttr(statement.getTilingAttr());
  op.setReassociate(statement.getReassociate());
  if (TypedAttr initial = getInitialValue(statement))
    op->setAttr(GridDialect::kInitialAttr, initial);
  Item &item = items.back();
  if (!path.empty())
    llvm::copy(path.drop_front(), item.path.begin() + position.depth + 1);
  // A name such as `d0` stands for a depth, which has changed.
  for (auto [depth, name, given] :
       llvm::enumerate(item.names, getLoopNames(statement)))
    name = given == "d" + std::to_string(depth)
               ? "d" + std::to_string(position.depth + depth)
               : given;
  return op;
}

void TiledNest::addMove(const Window &window, bool isStore,
                        const IntSet &tiles) {
  unsigned depth = getDepth(window.spans);
  IntSet points = getPoints(depth, window.limits, window.getFresh());
  if (tiles.getContext())
    points = points & tiles.widen(points.getNumDims());
  if (points.isEmpty())
    return;
  Exprs own = getDims(store.getContext(), 0, window.spans.size());
  Exprs whole = getDims(store.getContext(), depth, window.spans.size());
  add(label + (isStore ? ".store." : ".load.") + getName(window.array),
      nest.getLoc(), {depth, isStore}, points,
      [&](const Body &body) {
        Location location = body.builder.getLoc();
        if (isStore)
          emitStore(body.builder, location, body.load(window.array, own),
                    window.array, whole, body.coordinates);
        else
          body.store(emitLoad(body.builder, location, window.array, whole,
                              body.coordinates),
                     window.array, own);
      })
      ->setAttr(GridDialect::kDirectAttr, UnitAttr::get(store.getContext()));
}

void TiledNest::addLoad(const Window &window, const IntSet &tiles) {
  if (window.slide) {
    MLIRContext *context = store.getContext();
    unsigned depth = getDepth(window.spans);
    int64_t step = window.spans[*window.slide].step;
    Box kept = toRanges(window.getShape());
    kept[*window.slide].max -= step;
    Exprs to = getDims(context, depth, kept.size());
    Exprs from = to;
    from[*window.slide] = from[*window.slide] + step;
    Value buffer = buffers.at(window.array).array;
    add(label + ".slide." + getName(window.array), nest.getLoc(), {depth},
        getPoints(depth, kept, {})
            .where(getAffineDimExpr(depth - 1, context) - 1),
        [&](const Body &body) {
          Location location = body.builder.getLoc();
          emitStore(
              body.builder, location,
              emitLoad(body.builder, location, buffer, from, body.coordinates),
              buffer, to, body.coordinates);
        })
        ->setAttr(GridDialect::kDirectAttr, UnitAttr::get(context));
  }
  if (window.isLoaded)
    addMove(window, /*isStore=*/false, tiles);
}

void TiledNest::addStore(const Window &window, const IntSet &tiles) {
  if (window.isStored)
    addMove(window, /*isStore=*/true, tiles);
}

// Unlike `scan`, this keeps a loop of one iteration, since a statement has a
// coordinate for each.
void TiledNest::emitLoops(const Cursor &cursor,
                          ArrayRef<const Item *> group) const {
  unsigned depth = cursor.values.size();
  std::map<int64_t, SmallVector<const Item *>> byPlace;
  for (const Item *item : group)
    byPlace[item->path[depth]].push_back(item);
  for (const auto &[place, siblings] : byPlace) {
    OpBuilder &builder = *cursor.builder;
    OpBuilder::InsertionGuard restore(builder);
    const Item &first = *siblings.front();
    StmtOp op = first.op;
    if (first.points.getNumDims() == depth) {
      if (!cursor.known.isSubsetOf(first.points))
        builder.setInsertionPointToStart(
            cursor.emitIf(first.points).getThenBlock());
      op->moveBefore(builder.getInsertionBlock(), builder.getInsertionPoint());
      op->setOperands(cursor.values);
      for (auto [coordinate, variable] :
           llvm::zip_equal(op.getBody()->getArguments(), cursor.values))
        nameCoordinate(coordinate, variable);
      continue;
    }
    unsigned numTiles = getNumTileLoops(op);
    Bounds bounds =
        depth < numTiles
            ? Bounds{{builder.getAffineConstantExpr(0)},
                     {builder.getAffineConstantExpr(loops[depth].count)}}
            : cursor.getBounds(
                  llvm::map_to_vector(siblings, std::mem_fn(&Item::points)),
                  depth);
    affine::AffineForOp loop = cursor.emitFor(
        bounds,
        depth < numTiles ? loops[depth].name : first.names[depth - numTiles]);
    builder.setInsertionPointToStart(loop.getBody());
    emitLoops(cursor.bind(loop.getInductionVar(), bounds), siblings);
  }
}

NestOp TiledNest::replace(ArrayRef<NestOp> old) {
  for (NestOp each : old)
    if (each.getRoute())
      nest.setRoute(each.getRoute());
  auto builder = OpBuilder::atBlockEnd(nest.getBody());
  SmallVector<const Item *> running;
  for (const Item &item : items) {
    if (item.points.isEmpty())
      item.op->erase();
    else
      running.push_back(&item);
  }
  emitLoops({&builder,
             dropNames(nest.getLoc()),
             {},
             IntSet::universe(builder.getContext(), 0)},
            running);
  SetVector<Value> arrays;
  for (NestOp each : old) {
    arrays.insert_range(getUsedArrays(each));
    each.erase();
  }
  for (Value array : arrays)
    if (array.use_empty() && isTemporary(array))
      array.getDefiningOp()->erase();
  return nest;
}

} // namespace mlir::grid::fusion
