//===- Flows.cpp - How far the values of a nest travel --------------------===//

#include "Flows.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Rewrites/Rewrites.h"

#include <cmath>

namespace mlir::grid {

std::vector<Flow> Flow::list(const Model &model) {
  llvm::MapVector<const void *, Flow, DenseMap<const void *, unsigned>,
                  std::vector<std::pair<const void *, Flow>>>
      flows;
  auto add = [&](Value array, std::optional<Reference> write, Use use) {
    const void *key = write ? write->access : array.getAsOpaquePointer();
    flows.try_emplace(key, Flow(array, write))
        .first->second.uses.push_back(std::move(use));
  };
  for (const auto &[read, points] : model.inputs)
    if (!isPrivate(read.access->array))
      add(read.access->array, std::nullopt,
          {read, points.image(join(read.access->subscripts.getResults(),
                                   points.getDims()))});
  for (const Dependence &flow : model.flows)
    add(flow.source.access->array, flow.source, {flow.sink, flow.pairs});
  for (const auto &[write, points] : model.outputs)
    if (isLiveAfter(write.access->array, model.nest))
      add(write.access->array, write,
          {std::nullopt,
           points.image(
               join(points.getDims(), write.access->subscripts.getResults()))});

  std::vector<Flow> all;
  for (auto &[key, flow] : flows) {
    flow.drawSamples();
    all.push_back(std::move(flow));
  }
  return all;
}

void Flow::drawSamples() {
  constexpr unsigned kSamples = 64;
  auto type = cast<MemRefType>(array.getType());
  std::vector<std::vector<SampledPolyhedron>> pieces;
  SmallVector<const SampledPolyhedron *> all;
  for (const Use &use : uses)
    pieces.push_back(SampledPolyhedron::split(use.points));
  for (const std::vector<SampledPolyhedron> &list : pieces)
    llvm::append_range(all, llvm::make_pointer_range(list));
  samples = sampleUnion(
      all, write ? write->access->subscripts.getNumDims() : type.getRank(),
      kSamples);

  for (auto [use, list] : llvm::zip_equal(uses, pieces)) {
    auto &users = corners.emplace_back(samples.size());
    double total = 0;
    for (auto [sample, found] : llvm::zip_equal(samples, users)) {
      for (const SampledPolyhedron &piece : list)
        if (piece.contains(sample.key))
          piece.addCorners(sample.key, found);
      total += found.empty() ? 0 : sample.weight;
    }
    // Without their strides, the last values may outnumber the array's words.
    double excess = total / static_cast<double>(type.getNumElements());
    if (!use.read && excess > 1.5)
      for (auto [index, found] : llvm::enumerate(users))
        if (getSpreadFraction(index, 7) * excess > 1)
          found.clear();
  }
}

/// The coordinates that `axis` takes between `points`, of `extent` in all.
static std::pair<double, double> getRange(AffineExpr axis, int64_t extent,
                                          ArrayRef<Coordinates> points) {
  bool isCyclic = axis.getKind() == AffineExprKind::Mod;
  if (isCyclic) {
    auto cycle = cast<AffineBinaryOpExpr>(axis);
    extent = cast<AffineConstantExpr>(cycle.getRHS()).getValue();
    axis = cycle.getLHS();
  }
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const Coordinates &point : points) {
    double value = evaluate(axis, point, /*smooth=*/true);
    low = std::min(low, value);
    high = std::max(high, value);
  }
  auto last = static_cast<double>(extent - 1);
  if (!isCyclic)
    return {std::clamp(low, 0.0, last), std::clamp(high, 0.0, last)};
  double start = std::floor((low + 0.5) / (last + 1)) * (last + 1);
  if (high - start > last + 0.5)
    return {0, last};
  return {low - start, high - start};
}

/// Whether `axis` is a subscript or a loop, and not a block of those.
static bool isWhole(AffineExpr axis) {
  AffineTerms terms(axis);
  return terms.factors.size() == 1 &&
         isa<AffineDimExpr>(terms.factors.front().first);
}

const Flow::Boxes &Flow::locate(const Topology &topology, size_t end,
                                AffineMap place) const {
  auto [entry, isNew] = located.try_emplace({end, place.getAsOpaquePointer()});
  Boxes &boxes = entry->second;
  if (!isNew)
    return boxes;
  boxes.isFull = !isDiagonal(place);
  for (auto [own, axis] : llvm::zip(boxes.axes, place.getResults())) {
    own.isWhole = isWhole(axis);
    if (axis.getKind() == AffineExprKind::Mod)
      own.period = static_cast<double>(splitDivision(axis).divisor);
  }
  boxes.spans.resize(samples.size());
  SmallVector<int64_t, 2> extents = topology.getExtents();
  for (auto [index, box] : llvm::enumerate(boxes.spans)) {
    ArrayRef<Coordinates> points = end == uses.size()
                                       ? ArrayRef(&samples[index].key, 1)
                                       : ArrayRef(corners[end][index]);
    if (points.empty())
      continue;
    box[1] = {0, 0};
    for (auto [span, axis, extent] :
         llvm::zip(box, place.getResults(), extents))
      std::tie(span.low, span.high) = getRange(axis, extent, points);
  }
  for (size_t axis = 0; axis < 2 && !samples.empty(); ++axis) {
    auto [first, last] = std::ranges::minmax(
        boxes.spans, {}, [&](const auto &each) { return each[axis].low; });
    boxes.reach *= last[axis].low - first[axis].low + 1;
  }
  return boxes;
}

/// How far the users of a sample lie beyond its source. Against a whole number,
/// the place within a block says nothing.
Flow::Span Flow::getOffsets(const Boxes &users, const Boxes &sources,
                            size_t sample, size_t axis, bool wraps) {
  auto [low, high] = users.spans[sample][axis];
  double source = sources.spans[sample][axis].low;
  if (users.axes[axis].isWhole || sources.axes[axis].isWhole)
    return {std::round(low) - std::round(source),
            std::round(high) - std::round(source)};
  double period = users.axes[axis].period;
  if (period == 0 || period != sources.axes[axis].period)
    return {low - source, high - source};
  // Too few samples lie at the end of a cycle, so each step within a block pays
  // its share of the way back. The partial results of layers never go back.
  auto wrap = [&](double offset) {
    double step = offset - period * std::rint(offset / period);
    return std::abs(step) < 1 ? step * (wraps ? 2 - 2 / period : 1) : offset;
  };
  return {wrap(low - source), wrap(high - source)};
}

void Flow::addRoutes(const Topology &topology, size_t sample,
                     const Boxes &sources, ArrayRef<const Boxes *> users,
                     MutableArrayRef<Shipment> traffic) const {
  struct Route {
    double length = 0;
    /// What it takes to reach the inside of a box from its edge.
    double inside = 0;
    double users = 0;
  };
  // A word with one user goes straight there, not along the curve.
  double straight =
      topology.curve == Curve::None || topology.isSystolic
          ? std::numeric_limits<double>::infinity()
          : static_cast<double>(topology.grid.rows + topology.grid.cols) / 2;
  std::array<Span, 2> hull = {{{0, 0}, {0, 0}}};
  SmallVector<Route, 8> routes(users.size());
  double separately = 0;
  double inside = 0;
  for (auto [user, route] : llvm::zip_equal(users, routes)) {
    if (user->spans[sample][0].high < 0)
      continue;
    route = {0, user->isFull ? 1.0 : 0.0, 1};
    for (auto [axis, all] : llvm::enumerate(hull)) {
      Span span = getOffsets(*user, sources, sample, axis, topology.isCyclic());
      route.length += std::max(span.high, 0.0) - std::min(span.low, 0.0);
      route.inside *= span.high - span.low;
      route.users += span.high - span.low;
      all = {std::min(all.low, span.low), std::max(all.high, span.high)};
    }
    if (route.users < 2)
      route.length = std::min(route.length, straight);
    separately += route.length + route.inside;
    inside = std::max(inside, route.inside);
  }

  double together =
      hull[0].high - hull[0].low + hull[1].high - hull[1].low + inside;
  double weight = samples[sample].weight;
  double share = separately > together ? together / separately : 1;
  for (auto [route, total] : llvm::zip_equal(routes, traffic)) {
    if (route.users == 0)
      continue;
    total.values += weight;
    total.energy += weight * share * (route.length + route.inside);
    total.sent += weight * share * std::min(route.length, 1.0);
    total.received +=
        weight * share * (std::min(route.length, route.users) + route.inside);
    if (route.users >= 2)
      total.latency = std::max(total.latency, share * route.length);
  }
}

SmallVector<Shipment, 2> Flow::measure(const Topology &topology, AffineMap from,
                                       ArrayRef<Destination> to) const {
  const Boxes &sources = locate(topology, uses.size(), from);
  SmallVector<Shipment, 2> traffic(to.size(), {.sources = sources.reach});
  SmallVector<const Boxes *> users;
  for (auto [use, place] : to)
    users.push_back(&locate(topology, use, place));
  for (size_t sample = 0; sample < samples.size(); ++sample)
    addRoutes(topology, sample, sources, users, traffic);
  return traffic;
}

} // namespace mlir::grid
