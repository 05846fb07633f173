//===- Placement.cpp - Where statements run and arrays live ---------------===//

#include "Placement.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

unsigned PlacementSpace::getNumber(Value array) const {
  return model.statements.size() + (llvm::find(arrays, array) - arrays.begin());
}

/// The layouts under which a statement may run at a word of `array`. An array
/// whose own layout is settled gets the widest blocks too.
SmallVector<AffineMap> PlacementSpace::getViews(Value array) const {
  constexpr size_t kMostBlocks = 3;
  MapSet views = options[getNumber(array)];
  if (views.size() == 1)
    views.insert_range(
        ArrayRef(getBlockLayouts(array, topology)).take_front(kMostBlocks));
  return views.takeVector();
}

void PlacementSpace::addPlaces(unsigned statement, ArrayRef<Anchor> anchors) {
  const Statement &own = model.statements[statement];
  if (MappingAttr pinned = own.getMapping())
    options[statement].insert(pinned.getPlace());
  else if (anchors.empty())
    options[statement].insert(
        getOrigin(own.op->getContext(), own.getDepth(), topology.curve));
  else
    for (const Anchor &anchor : anchors)
      for (AffineMap view : getViews(anchor.array))
        options[statement].insert(view.compose(anchor.subscripts));
}

/// Whether two anchors lie a word or so apart, which no estimate can see.
static bool areNeighbours(const Anchor &a, const Anchor &b) {
  return a.array.getType() == b.array.getType() &&
         std::ranges::equal(
             a.subscripts.getResults(), b.subscripts.getResults(),
             [](AffineExpr left, AffineExpr right) {
               AffineTerms gap(left - right);
               return gap.factors.empty() && std::abs(gap.constant) <= 2;
             });
}

static std::string describeAnchor(const Statement &statement,
                                  const Anchor &anchor) {
  AffineNames names{getLoopNames(statement.op)};
  std::string text;
  llvm::raw_string_ostream os(text);
  os << ", " << StmtOp(statement.op).getLabel() << " at "
     << getName(anchor.array) << '[';
  llvm::interleaveComma(
      anchor.subscripts.getResults(), os,
      [&](AffineExpr subscript) { printAffine(os, subscript, names); });
  return text + ']';
}

void PlacementSpace::addLeadPlaces(ArrayRef<Anchor> anchors, bool isMirrored) {
  SmallVector<Anchor> distinct;
  for (const Anchor &anchor : anchors)
    if (llvm::none_of(distinct, [&](const Anchor &other) {
          return areNeighbours(anchor, other) &&
                 getViews(anchor.array) == getViews(other.array);
        }))
      distinct.push_back(anchor);
  for (const Anchor &anchor : distinct) {
    std::string name = distinct.size() > 1
                           ? describeAnchor(model.statements[lead], anchor)
                           : "";
    unsigned count = 0;
    for (AffineMap view : getViews(anchor.array)) {
      AffineMap place = view.compose(anchor.subscripts);
      if ((isMirrored && options[lead].contains(place.getSubMap({1, 0}))) ||
          !options[lead].insert(place))
        continue;
      names.push_back({name, count++});
    }
  }
}

/// Cuts the grid into rectangles, or layers. Each takes a block of the longest
/// reduction loop, and spreads the words of the output as a smaller grid would.
/// For a matmul that is the 2.5-D algorithm, and layers of one processor put
/// the loop on both axes.
void PlacementSpace::addLayers(ArrayRef<unsigned> reductionLoops) {
  if (reductionLoops.empty() || topology.curve != Curve::None ||
      topology.isCyclic())
    return;
  const Statement &statement = model.statements[lead];
  SmallVector<Interval> ranges = statement.getRanges();
  auto getExtent = [&](unsigned loop) { return ranges[loop].size(); };
  unsigned summed = *std::ranges::max_element(reductionLoops, {}, getExtent);
  auto words = llvm::filter_to_vector(
      llvm::seq(statement.getDepth()), [&](unsigned loop) {
        return statement.writes.front().subscripts.isFunctionOfDim(loop) &&
               getExtent(loop) > 1;
      });
  std::ranges::sort(words, {}, [&](unsigned loop) {
    return std::pair(-getExtent(loop), loop);
  });
  MLIRContext *context = statement.domain.getContext();
  auto getBlock = [&](unsigned loop, int64_t parts) {
    return getBlocks(getAffineDimExpr(loop, context) - ranges[loop].min,
                     getExtent(loop), parts);
  };

  SmallVector<int64_t, 2> sides = topology.getExtents();
  for (int64_t cuts = 2; cuts < 2 * *llvm::max_element(sides); cuts *= 2) {
    std::array<int64_t, 2> layers{};
    std::array<int64_t, 2> size{};
    Exprs place(2, getAffineConstantExpr(0, context));
    int64_t shortest = getExtent(summed);
    for (unsigned axis : {0, 1}) {
      int64_t most = axis < words.size() ? getExtent(words[axis]) : 1;
      size[axis] = std::clamp<int64_t>(sides[axis] / cuts, 1, most);
      layers[axis] = sides[axis] / size[axis];
      if (axis < words.size()) {
        place[axis] = getBlock(words[axis], size[axis]);
        shortest = std::min(shortest, most / size[axis]);
      }
    }
    // Once a block of the sum is the shorter, partial results cost more to move
    // than the operands that layers save.
    int64_t count = layers[0] * layers[1];
    if (count == 1 || getExtent(summed) < count * shortest)
      return;
    place[0] = place[0] + getBlock(summed, layers[0]) * size[0];
    place[1] = place[1] + getBlock(summed, count) % layers[1] * size[1];
    if (options[lead].insert(
            AffineMap::get(statement.getDepth(), 0, place, context)))
      names.push_back(
          {llvm::formatv(", {0} in {1}x{2} layers",
                         StmtOp(statement.op).getLabel(), layers[0], layers[1]),
           0, /*hasLayers=*/true});
  }
}

void PlacementSpace::addAligned(unsigned statement,
                                ArrayRef<LayoutOffer> offers) {
  const Statement &own = model.statements[statement];
  SmallVector<Interval> ranges = own.getRanges();
  for (const Access &access :
       llvm::concat<const Access>(own.writes, own.reads)) {
    if (isPrivate(access.array))
      continue;
    unsigned number = getNumber(access.array);
    std::optional<double> leastSpan =
        offers[number - model.statements.size()].leastSpan;
    if (!leastSpan)
      continue;
    for (AffineMap place : options[statement])
      for (bool atLast : {false, true})
        if (AffineMap layout =
                alignLayout(access.array, topology, access.subscripts, place,
                            ranges, atLast);
            layout && !options[number].contains(layout) &&
            getSpan(access.array, layout) >= *leastSpan)
          options[number].insert(layout);
  }
}

PlacementSpace::PlacementSpace(const Model &model,
                               ArrayRef<SmallVector<Anchor>> anchors,
                               const Topology &topology,
                               ArrayRef<LayoutOffer> offers, const Lead &leader)
    : topology(topology), lead(leader.statement),
      options(model.statements.size()), model(model),
      arrays(getArrays(NestOp(model.nest).getParentOp())) {
  for (const LayoutOffer &offer : offers)
    options.emplace_back().insert_range(offer.layouts);
  SmallVector<unsigned> others;
  for (unsigned statement : llvm::seq(anchors.size())) {
    if (statement == lead && !anchors[lead].empty() &&
        !model.statements[lead].getMapping()) {
      addLeadPlaces(anchors[lead], leader.isMirrored);
      addLayers(leader.reductionLoops);
    } else {
      addPlaces(others.emplace_back(statement), anchors[statement]);
    }
  }
  names.resize(std::max<size_t>(names.size(), 1));
  for (unsigned statement : llvm::seq(anchors.size()))
    addAligned(statement, offers);
  // What sets a vector, say, can follow it to where the lead wants it.
  for (unsigned statement : others)
    addPlaces(statement, anchors[statement]);
}

Placement PlacementSpace::getPlacement(const Options &point) const {
  Placement placement{
      topology, {}, static_cast<unsigned>(model.statements.size())};
  for (auto [own, option] : llvm::zip_equal(options, point))
    placement.maps.push_back(own[option]);
  return placement;
}

SmallVector<std::pair<unsigned, unsigned>>
PlacementSpace::getFirstUsers(unsigned leadOption) const {
  DenseSet<Value> skipped;
  for (const Statement &statement : model.statements)
    for (const Access &write : statement.writes)
      skipped.insert(write.array);
  SmallVector<std::pair<unsigned, unsigned>> found;
  for (const Access &read : model.statements[lead].reads) {
    if (isPrivate(read.array) || !skipped.insert(read.array).second)
      continue;
    unsigned number = getNumber(read.array);
    const auto *layout = llvm::find(
        options[number],
        alignLayout(read.array, topology, read.subscripts,
                    options[lead][leadOption],
                    model.statements[lead].getRanges(), /*atLast=*/false));
    if (layout != options[number].end())
      found.emplace_back(number, layout - options[number].begin());
  }
  return found;
}

} // namespace mlir::grid
