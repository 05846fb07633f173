//===- Estimate.cpp - What a placement will roughly cost ------------------===//

#include "Estimate.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Rewrites.h"

#include <cmath>

namespace mlir::grid {

double countValues(AffineExpr expr, ArrayRef<Interval> ranges) {
  SmallVector<std::optional<int64_t>> low;
  SmallVector<std::optional<int64_t>> high;
  double combinations = 1;
  for (auto [loop, range] : llvm::enumerate(ranges)) {
    low.push_back(range.min);
    high.push_back(range.max);
    if (expr.isFunctionOfDim(loop))
      combinations *= static_cast<double>(range.size());
  }
  auto bound = [&](bool isUpper) {
    return getBoundForAffineExpr(expr, ranges.size(), 0, low, high, isUpper);
  };
  std::optional<int64_t> min = bound(false);
  std::optional<int64_t> max = bound(true);
  if (min && max)
    combinations = std::min(combinations, static_cast<double>(*max - *min + 1));
  return std::max(combinations, 1.0);
}

/// Whether the row and the column follow the same loops, as on a diagonal.
static bool isDiagonal(AffineMap place) {
  return place.getNumResults() == 2 &&
         llvm::all_of(llvm::seq(place.getNumDims()), [&](unsigned dim) {
           return place.getResult(0).isFunctionOfDim(dim) ==
                  place.getResult(1).isFunctionOfDim(dim);
         });
}

double getSpread(AffineMap place, ArrayRef<Interval> ranges) {
  double spread = 1;
  for (AffineExpr axis : place.getResults()) {
    double count = countValues(axis, ranges);
    spread = isDiagonal(place) ? std::max(spread, count) : spread * count;
  }
  return spread;
}

static double countOps(const Statement &statement) {
  double ops = 0;
  statement.op->walk([&](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    if (op->getNumOperands() != 0 && (dialect == "arith" || dialect == "math"))
      ++ops;
  });
  double instances = 0;
  for (const Sample &each : sample(statement.domain, statement.getDepth()))
    instances += each.weight;
  return statement.reads.empty() ? 0 : ops * instances;
}

/// Sampling ignores strides, so it may find more last values than `array` has
/// words.
static void limitWeight(MutableArrayRef<Sample> samples, Value array) {
  auto words =
      static_cast<double>(cast<MemRefType>(array.getType()).getNumElements());
  double total = 0;
  for (const Sample &each : samples)
    total += each.weight;
  for (Sample &each : samples)
    each.weight *= std::min(1.0, words / total);
}

NestProfile::NestProfile(Model analysed) : model(std::move(analysed)) {
  for (const Statement &statement : model.statements) {
    StatementProfile &profile = statements.emplace_back();
    for (AffineExpr loop : statement.domain.getDims())
      profile.ranges.push_back(statement.domain.getRange(loop));
    profile.ops = countOps(statement);
  }
  auto addStream = [&](std::optional<Reference> write,
                       std::optional<Reference> read, const IntSet &points,
                       unsigned numKeys) {
    streams.push_back({write, read, points, sample(points, numKeys)});
    if (!read)
      limitWeight(streams.back().samples, write->access->array);
  };
  for (const auto &[read, points] : model.inputs) {
    ArrayRef<AffineExpr> word = read.access->subscripts.getResults();
    if (!isPrivate(read.access->array))
      addStream(std::nullopt, read, points.image(join(word, points.getDims())),
                word.size());
  }
  for (const Dependence &flow : model.flows)
    addStream(flow.source, flow.sink, flow.pairs,
              model.getStatement(flow.source).getDepth());
  for (const auto &[write, points] : model.outputs)
    if (isLiveAfter(write.access->array, model.nest))
      addStream(write, std::nullopt,
                points.image(join(points.getDims(),
                                  write.access->subscripts.getResults())),
                points.getNumDims());
}

/// The value of `expr`. If `smooth`, its outermost quotients are not rounded,
/// but shifted so that the middle of a block is the block's number.
static double evaluate(AffineExpr expr, ArrayRef<int64_t> point, bool smooth) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return static_cast<double>(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return static_cast<double>(point[dim.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  AffineExprKind kind = expr.getKind();
  bool isLinear = kind == AffineExprKind::Add || kind == AffineExprKind::Mul;
  double left = evaluate(binary.getLHS(), point, smooth && isLinear);
  double right = evaluate(binary.getRHS(), point, smooth && isLinear);
  switch (kind) {
  case AffineExprKind::Add:
    return left + right;
  case AffineExprKind::Mul:
    return left * right;
  case AffineExprKind::Mod:
    return left - right * std::floor(left / right);
  case AffineExprKind::CeilDiv:
    return std::ceil(left / right);
  default:
    return smooth ? (left + 0.5) / right - 0.5 : std::floor(left / right);
  }
}

NestProfile::Traffic NestProfile::measure(const Stream &stream,
                                          const Topology &topology,
                                          AffineMap from, AffineMap to) const {
  auto [entry, isNew] = measured.try_emplace({&stream, from, to});
  Traffic &traffic = entry->second;
  if (!isNew)
    return traffic;
  SmallVector<int64_t, 2> extents = topology.getExtents();
  bool fillsRectangle = extents.size() == 2 && !isDiagonal(to);
  std::array<double, 2> first = {1e18, 1e18};
  std::array<double, 2> last = {0, 0};
  for (const Sample &value : stream.samples) {
    // The route spans the source and the users; the users fill a box.
    double route = 0;
    double users = 1;
    std::array<double, 2> box = {0, 0};
    for (auto [axis, extent] : llvm::enumerate(extents)) {
      auto locate = [&](AffineMap map, ArrayRef<int64_t> point) {
        return std::clamp(evaluate(map.getResult(axis), point, true), 0.0,
                          static_cast<double>(extent - 1));
      };
      double source = locate(from, value.key);
      first[axis] = std::min(first[axis], source);
      last[axis] = std::max(last[axis], source);
      auto low = static_cast<double>(extent);
      double high = 0;
      for (const Coordinates &corner : value.corners) {
        low = std::min(low, locate(to, corner));
        high = std::max(high, locate(to, corner));
      }
      box[axis] = high - low;
      users += box[axis];
      route += std::max(high, source) - std::min(low, source);
    }
    double inside = fillsRectangle ? box[0] * box[1] : 0;
    // A word with one user goes straight there, not along the curve.
    bool isPipelined = stream.read && users >= 2;
    if (topology.curve != Curve::None && !isPipelined)
      route = std::min(
          route,
          static_cast<double>(topology.grid.rows + topology.grid.cols) / 2);
    traffic.values += value.weight;
    traffic.energy += value.weight * (route + inside);
    traffic.sent += value.weight * std::min(route, 1.0);
    traffic.received += value.weight * std::min(route + inside, users + inside);
    if (isPipelined)
      traffic.latency = std::max(traffic.latency, route);
  }
  for (auto [low, high] : llvm::zip_equal(first, last))
    traffic.sources *= std::max(0.0, high - low) + 1;
  return traffic;
}

NestEstimate NestProfile::estimate(const Topology &topology,
                                   const Layouts &layouts,
                                   ArrayRef<AffineMap> places,
                                   bool isCareful) const {
  constexpr double kChainDelay = 0.4;
  NestEstimate result;
  SmallVector<double> spreads;
  for (auto [profile, place] : llvm::zip_equal(statements, places)) {
    spreads.push_back(getSpread(place, profile.ranges));
    result.statementSteps.push_back(profile.ops / spreads.back());
  }
  for (const Stream &stream : streams) {
    Reference cause = stream.read ? *stream.read : *stream.write;
    Value array = cause.access->array;
    auto getEnd = [&](std::optional<Reference> end) {
      if (end)
        return std::pair(places[end->statement], spreads[end->statement]);
      SmallVector<Interval> words;
      for (int64_t extent : cast<MemRefType>(array.getType()).getShape())
        words.push_back({0, extent - 1});
      return std::pair(layouts.at(array), getSpread(layouts.at(array), words));
    };
    auto [from, senders] = getEnd(stream.write);
    auto [to, receivers] = getEnd(stream.read);
    Traffic traffic = measure(stream, topology, from, to);
    if (isCareful && traffic.energy > 0 &&
        stream.points
            .whereUnequal(from.getResults(),
                          applyMap(to, stream.points.getDims(from.getNumDims(),
                                                             to.getNumDims())))
            .isEmpty())
      traffic = {};
    result.energy += traffic.energy;
    result.arrayEnergy[array] += traffic.energy;
    result.statementSteps[cause.statement] +=
        std::max(traffic.sent / std::min(senders, traffic.sources),
                 traffic.received / receivers) +
        traffic.latency;
    // An accumulator that travels makes a chain, which a pipeline never hides
    // completely.
    if (stream.read && stream.write && traffic.sent > 0 &&
        stream.read->statement == stream.write->statement &&
        stream.read->access->subscripts == stream.write->access->subscripts)
      result.steps += kChainDelay * statements[cause.statement].ops /
                      spreads[cause.statement];
    if (stream.read && traffic.values > 0) {
      double &share = result.remoteShare[cause.access];
      share = std::max(share, traffic.sent / traffic.values);
    }
  }
  result.steps += llvm::sum_of(result.statementSteps);
  return result;
}

} // namespace mlir::grid
