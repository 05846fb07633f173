//===- TimeTiles.cpp - Many sweeps over one block of an array -------------===//

#include "gridloom/Fusion/TimeTiles.h"

#include "TiledNest.h"

#include "gridloom/Dialect/Program.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::grid::fusion {

using llvm::divideCeilSigned;

/// A read that lies further than this from the written word is not a neighbour.
static constexpr int64_t kMaxReach = 16;
/// The most parts into which all statements together may be split.
static constexpr int64_t kMaxParts = 64;

namespace {
/// A dimension along which the arrays are cut. An instance's position is
/// `subscript + slope * sweep + offset`, which never decreases along a
/// dependence.
struct Direction {
  /// Counted from the last dimension of each array.
  unsigned fromLast = 0;
  int64_t slope = 0;
  /// The offset of each statement, chosen so that the least position is 0.
  SmallVector<int64_t> offsets;
  /// The number of positions in one sweep.
  int64_t length = 0;
};

/// The sweeps in a block of time, and the positions in a block of space.
struct BlockSizes {
  int64_t sweeps;
  int64_t side;
};

struct Blocks {
  SmallVector<TileLoop> loops;
  /// The span of a block in each direction, unless one block covers it all.
  SmallVector<std::optional<Span>> cuts;
  llvm::MapVector<Value, Window> windows;
  Footprint footprint;
};

class TimeTiler {
public:
  explicit TimeTiler(const Model &model);

  std::optional<BlockSizes> chooseSizes(Capacity room) const;
  NestOp emit(BlockSizes sizes, StringAttr store) const;

private:
  /// A part of a statement, and the reads that it makes outside the windows.
  struct Part {
    IntSet points;
    SmallVector<Operation *> outside;
  };

  std::optional<Direction> findDirection(unsigned fromLast,
                                         int64_t slope) const;
  void findNeighbours();
  Blocks getBlocks(BlockSizes sizes) const;
  IntSet getPoints(unsigned index, const Blocks &blocks,
                   BlockSizes sizes) const;
  SmallVector<Part, 0> split(const Statement &statement, const IntSet &points,
                             const Blocks &blocks) const;

  const Model &model;
  /// The values of the outermost loop, if all statements share that.
  Interval sweeps{0, 0};
  SmallVector<Direction> directions;
  /// For an access near the written word, how far it lies in each direction.
  DenseMap<Operation *, Box> reaches;
  /// The arrays that get a window.
  SetVector<Value> arrays;
};
} // namespace

static AffineExpr getSubscript(const Access &access, unsigned fromLast) {
  return access.subscripts.getResults().drop_back(fromLast).back();
}

static auto getAccesses(const Statement &statement) {
  return llvm::concat<const Access>(statement.writes, statement.reads);
}

std::optional<Direction> TimeTiler::findDirection(unsigned fromLast,
                                                  int64_t slope) const {
  auto getPosition = [&](const Statement &statement) {
    AffineExpr word = getSubscript(statement.writes.front(), fromLast);
    return word + getAffineDimExpr(0, word.getContext()) * slope;
  };
  // For each dependence, the least amount by which the sink's offset must
  // exceed the source's.
  SmallVector<std::tuple<unsigned, unsigned, int64_t>> lags;
  for (const Dependence &each :
       llvm::concat<const Dependence>(model.flows, model.overwrites)) {
    const Statement &source = model.getStatement(each.source);
    const Statement &sink = model.getStatement(each.sink);
    lags.emplace_back(
        each.source.statement, each.sink.statement,
        each.pairs.getMax(
            getPosition(source) -
            getPosition(sink).shiftDims(sink.getDepth(), source.getDepth())));
  }
  Direction direction{fromLast, slope,
                      SmallVector<int64_t>(model.statements.size())};
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (auto [source, sink, lag] : lags) {
      if (direction.offsets[sink] >= direction.offsets[source] + lag)
        continue;
      direction.offsets[sink] = direction.offsets[source] + lag;
      if (direction.offsets[sink] > kMaxReach * std::ssize(model.statements))
        return std::nullopt;
      hasChanged = true;
    }
  }
  Interval all{INT64_MAX, INT64_MIN};
  for (auto [statement, offset] :
       llvm::zip_equal(model.statements, direction.offsets)) {
    Interval own = statement.domain.getRange(
        getSubscript(statement.writes.front(), fromLast) + offset);
    all = {std::min(all.min, own.min), std::max(all.max, own.max)};
  }
  for (int64_t &offset : direction.offsets)
    offset -= all.min;
  direction.length = all.size();
  return direction;
}

void TimeTiler::findNeighbours() {
  DenseSet<Value> distant;
  for (const Statement &statement : model.statements) {
    for (const Access &access : getAccesses(statement)) {
      Box reach;
      for (const Direction &each : directions)
        if (each.fromLast < access.subscripts.getNumResults())
          reach.push_back(statement.domain.getRange(
              getSubscript(access, each.fromLast) -
              getSubscript(statement.writes.front(), each.fromLast)));
      if (contains(Box(directions.size(), {-kMaxReach, kMaxReach}), reach))
        reaches[access.op] = reach;
      else
        distant.insert(access.array);
    }
  }
  for (const Statement &statement : model.statements) {
    arrays.insert(statement.writes.front().array);
    for (const Access &read : statement.reads)
      if (!distant.contains(read.array))
        arrays.insert(read.array);
  }
}

TimeTiler::TimeTiler(const Model &model) : model(model) {
  constexpr std::array<int64_t, 7> kSlopes = {0, 1, 2, 3, 4, 6, 8};
  unsigned rank = 3;
  bool hasSweeps = true;
  for (const Statement &statement : model.statements) {
    rank = std::min(rank, statement.writes.front().subscripts.getNumResults());
    hasSweeps &= getCommonDepth(statement, model.statements.front()) > 0;
  }
  if (hasSweeps) {
    sweeps = {INT64_MAX, INT64_MIN};
    for (const Statement &statement : model.statements) {
      Interval own = statement.getRanges().front();
      sweeps = {std::min(sweeps.min, own.min), std::max(sweeps.max, own.max)};
    }
  }
  for (unsigned fromLast : llvm::reverse(llvm::seq(rank))) {
    for (int64_t slope :
         ArrayRef(kSlopes).take_front(hasSweeps ? kSlopes.size() : 1)) {
      if (std::optional<Direction> found = findDirection(fromLast, slope)) {
        directions.push_back(std::move(*found));
        break;
      }
    }
  }
  findNeighbours();
}

Blocks TimeTiler::getBlocks(BlockSizes sizes) const {
  Blocks blocks;
  if (sizes.sweeps < sweeps.size())
    blocks.loops.push_back(
        {"time_tile", divideCeilSigned(sweeps.size(), sizes.sweeps)});
  for (const Direction &each : directions) {
    int64_t length = each.length + each.slope * (sizes.sweeps - 1);
    int64_t count = divideCeilSigned(length, sizes.side);
    int64_t side = divideCeilSigned(length, count);
    std::optional<Span> &cut = blocks.cuts.emplace_back();
    if (count == 1)
      continue;
    cut = {static_cast<unsigned>(blocks.loops.size()), side, 0, side};
    blocks.loops.push_back(
        {"tile" + std::to_string(blocks.cuts.size() - 1), count});
  }

  for (auto [index, statement] : llvm::enumerate(model.statements)) {
    for (const Access &access : getAccesses(statement)) {
      auto reach = reaches.find(access.op);
      if (reach == reaches.end() || !arrays.contains(access.array))
        continue;
      Box words = getWords(access.array);
      Window &window =
          blocks.windows
              .try_emplace(access.array,
                           Window{access.array,
                                  llvm::map_to_vector<6>(words, Span::get),
                                  /*isLoaded=*/true, /*isStored=*/false, words})
              .first->second;
      window.isStored |= &access == &statement.writes.front();
      for (auto [each, cut, far] :
           llvm::zip_equal(directions, blocks.cuts, reach->second)) {
        if (!cut)
          continue;
        int64_t first =
            far.min - each.offsets[index] - each.slope * (sizes.sweeps - 1);
        int64_t end = far.max - each.offsets[index] + cut->step;
        Span &span = window.spans[words.size() - 1 - each.fromLast];
        span = {cut->loop, cut->step,
                span.moves() ? std::min(span.first, first) : first,
                span.moves() ? std::max(span.end, end) : end};
      }
    }
  }
  for (const Window &window : llvm::make_second_range(blocks.windows))
    blocks.footprint += window.getFootprint();
  return blocks;
}

// More sweeps in a block mean fewer passes over the arrays, but wider halos.
std::optional<BlockSizes> TimeTiler::chooseSizes(Capacity room) const {
  bool isSkewed = llvm::any_of(
      directions, [](const Direction &each) { return each.slope > 0; });
  std::optional<BlockSizes> best;
  double least = std::numeric_limits<double>::infinity();
  for (int64_t passes = 1; passes == 1 || (isSkewed && passes < sweeps.size());
       passes = std::max(passes + 1, passes * 3 / 2)) {
    BlockSizes sizes{divideCeilSigned(sweeps.size(), passes), 0};
    for (int64_t bit = llvm::bit_floor<uint64_t>(room.amount); bit > 0;
         bit /= 2)
      if (room.holds(getBlocks({sizes.sweeps, sizes.side + bit}).footprint))
        sizes.side += bit;
    if (sizes.side == 0)
      continue;
    Blocks blocks = getBlocks(sizes);
    auto traffic = static_cast<double>(blocks.footprint.bytes);
    for (const TileLoop &loop : blocks.loops)
      traffic *= static_cast<double>(loop.count);
    if (llvm::any_of(blocks.cuts, [](auto cut) { return cut.has_value(); }) &&
        traffic < least)
      std::tie(best, least) = std::pair(sizes, traffic);
  }
  return best;
}

/// The points of `all` at which `value` lies in `span`.
static IntSet whereWithin(const IntSet &all, AffineExpr value,
                          const Span &span) {
  AffineExpr start = all.getDims()[span.loop] * span.step;
  return all.whereWithin(value, {{start + span.first}, {start + span.end}});
}

IntSet TimeTiler::getPoints(unsigned index, const Blocks &blocks,
                            BlockSizes sizes) const {
  const Statement &statement = model.statements[index];
  MLIRContext *context = statement.domain.getContext();
  unsigned depth = blocks.loops.size();
  Exprs own = getDims(context, depth, statement.getDepth());
  IntSet points = statement.domain.preimage(depth + own.size(), own);
  AffineExpr sweep = getAffineConstantExpr(0, context);
  if (sweeps.size() > 1)
    sweep = own.front() - sweeps.min;
  if (sizes.sweeps < sweeps.size()) {
    points = whereWithin(points, sweep, {0, sizes.sweeps, 0, sizes.sweeps});
    sweep = sweep - getAffineDimExpr(0, context) * sizes.sweeps;
  }
  for (auto [each, cut] : llvm::zip_equal(directions, blocks.cuts))
    if (cut)
      points = whereWithin(points,
                           getSubscript(statement.writes.front(), each.fromLast)
                                   .replaceDims(own) +
                               sweep * each.slope + each.offsets[index],
                           *cut);
  return points;
}

// A window holds the only current copy of its words. So a statement is split by
// whether each distant read falls inside the window.
SmallVector<TimeTiler::Part, 0> TimeTiler::split(const Statement &statement,
                                                 const IntSet &points,
                                                 const Blocks &blocks) const {
  Exprs own = points.getDims(blocks.loops.size(), statement.getDepth());
  SmallVector<Part, 0> parts;
  for (const IntSet &piece : points.getPieces())
    parts.push_back({piece});
  for (const Access &read : statement.reads) {
    const auto *window = blocks.windows.find(read.array);
    if (reaches.contains(read.op) || window == blocks.windows.end())
      continue;
    for (const Part &part : std::exchange(parts, {})) {
      IntSet inside = part.points;
      for (auto [subscript, span] : llvm::zip_equal(
               applyMap(read.subscripts, own), window->second.spans))
        inside = whereWithin(inside, subscript, span);
      for (const IntSet &piece :
           (part.points - inside).coalesce().getPieces()) {
        parts.push_back({piece, part.outside});
        parts.back().outside.push_back(read.op);
      }
      if (!inside.isEmpty())
        parts.push_back({inside, part.outside});
    }
    if (std::ssize(parts) > kMaxParts)
      break;
  }
  return parts;
}

NestOp TimeTiler::emit(BlockSizes sizes, StringAttr store) const {
  Blocks blocks = getBlocks(sizes);
  unsigned depth = blocks.loops.size();
  IntSet tiles = IntSet::empty(store.getContext(), depth);
  SmallVector<SmallVector<Part, 0>, 0> parts;
  int64_t numParts = 0;
  for (auto [index, statement] : llvm::enumerate(model.statements)) {
    IntSet points = getPoints(index, blocks, sizes);
    tiles = tiles | points.shadow(depth);
    numParts +=
        std::ssize(parts.emplace_back(split(statement, points, blocks)));
  }
  tiles = tiles.hull();
  if (numParts > kMaxParts || WorkBudget::isSpent())
    return {};

  // An exhausted budget makes sets act as empty, which must not happen once the
  // IR is being changed.
  WorkBudget unlimited(std::numeric_limits<uint64_t>::max());
  TiledNest nest(model.nest, blocks.loops, store);
  for (const Window &window : llvm::make_second_range(blocks.windows)) {
    nest.open(window);
    nest.addLoad(window, tiles);
  }
  int64_t previous = -1;
  for (auto [statement, own] : llvm::zip_equal(model.statements, parts)) {
    for (auto [number, part] : llvm::enumerate(own)) {
      auto path = llvm::map_to_vector(
          statement.path, [](int64_t place) { return place * kMaxParts; });
      path.back() += static_cast<int64_t>(number);
      nest.addCopy(
          statement.op, {depth}, part.points,
          [&](const Access &access) {
            return llvm::is_contained(part.outside, access.op) ? nullptr
                                                               : access.array;
          },
          path, std::exchange(previous, path.front()) == path.front());
    }
  }
  for (const Window &window : llvm::make_second_range(blocks.windows))
    nest.addStore(window, tiles);
  return nest.replace(model.nest);
}

NestOp tileInTime(NestOp nest, StringAttr store, Capacity room) {
  WorkBudget budget(getOptionalWorkLimit(nest));
  hoistDefinitions(nest);
  FailureOr<Model> model = Model::get(nest);
  if (failed(model) || model->statements.empty() || !isPlain(nest) ||
      std::ssize(model->statements) > kMaxParts ||
      llvm::any_of(model->statements, [](const Statement &statement) {
        return statement.writes.size() != 1 || getInitialValue(statement.op);
      }))
    return {};
  TimeTiler tiler(*model);
  std::optional<BlockSizes> sizes = tiler.chooseSizes(room);
  return sizes ? tiler.emit(*sizes, store) : nullptr;
}

} // namespace mlir::grid::fusion
