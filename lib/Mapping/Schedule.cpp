//===- Schedule.cpp - When the statements of a placed nest run ------------===//
//
// Times are built an entry at a time. Statements that form no cycle follow one
// another. A cycle that crosses processors gets either a wavefront over the
// processors or one of its loops as the next entry, whichever leaves fewer of
// them idle. Once nothing crosses, a loop is cut into chunks if the words that
// a step receives would otherwise crowd the memory.
//
//===----------------------------------------------------------------------===//

#include "Schedule.h"
#include "DependenceGraph.h"

#include "gridloom/Dialect/AffineTerms.h"

#include <cmath>
#include <numeric>

namespace mlir::grid {

namespace {
/// The time of one statement so far, and what that leaves of it in one step.
struct Timing {
  Exprs time;
  SmallVector<unsigned> order;
  SmallVector<Interval> ranges;
  /// How much longer wavefronts make it take.
  double stretch = 1;
};
using Plan = std::vector<Timing>;

/// The cheapest of some plans, with the dependences that it leaves.
struct Choice {
  Plan plan;
  std::optional<DependenceGraph> rest;
  double steps = std::numeric_limits<double>::infinity();
};

struct Wavefront {
  /// When a processor's turn comes.
  AffineExpr time;
  /// How many processors wait for one another.
  double hops = 0;
};

class Scheduler {
public:
  Scheduler(const NestProfile &profile, const Topology &topology,
            ArrayRef<AffineMap> places, const NestEstimate &estimate,
            const ScheduleOptions &options)
      : profile(profile), model(profile.getModel()), topology(topology),
        places(places), estimate(estimate), options(options),
        context(model.nest->getContext()) {}

  Schedule run();

private:
  void sequence(Plan &plan, const DependenceGraph &graph);
  void carry(Plan &plan, const DependenceGraph &graph);
  Choice chooseWavefront(const Plan &plan, const DependenceGraph &graph,
                         ArrayRef<TimeRow> loopRows);
  void consider(Choice &best, Plan plan, const DependenceGraph &graph,
                const Wavefront &front, TimeRow row, int64_t chunks);
  void considerPipelines(Choice &best, const Plan &plan,
                         const DependenceGraph &graph, const Wavefront &front,
                         ArrayRef<TimeRow> loopRows);
  Choice chooseLoop(const Plan &plan, const DependenceGraph &graph,
                    ArrayRef<TimeRow> loopRows);
  TimeRow chooseCut(const Plan &plan, const DependenceGraph &graph) const;
  int64_t chooseChunk(const Plan &plan, const DependenceGraph &graph,
                      const TimeRow &row) const;
  void stream(Plan &plan, const DependenceGraph &graph);
  void reorder(Plan &plan, const DependenceGraph &graph);

  TimeRow getUniformRow(const DependenceGraph &graph, AffineExpr entry) const;
  TimeRow getPositionRow(const DependenceGraph &graph, unsigned axis,
                         int64_t &chunks) const;
  double countProcessors(const Plan &plan, const DependenceGraph &graph,
                         unsigned axis) const;
  double getChainLength(const Plan &plan, const DependenceGraph &graph,
                        unsigned axis) const;
  double getSteps(const Plan &plan, const DependenceGraph &graph) const;
  double getStaging(const Plan &plan, const DependenceGraph &graph) const;

  const NestProfile &profile;
  const Model &model;
  const Topology &topology;
  ArrayRef<AffineMap> places;
  const NestEstimate &estimate;
  ScheduleOptions options;
  MLIRContext *context;
};
} // namespace

/// The loop that a statement has in a row of loops.
static unsigned getLoop(AffineExpr entry) {
  return cast<AffineDimExpr>(AffineTerms(entry).factors.front().first)
      .getPosition();
}

/// The most values that the loops of `row` have left in a step.
static int64_t getExtent(const Plan &plan, const TimeRow &row) {
  int64_t extent = 1;
  for (auto [timing, entry] : llvm::zip_equal(plan, row))
    if (entry)
      extent = std::max(extent, timing.ranges[getLoop(entry)].size());
  return extent;
}

/// Leaves `size` values of each loop of `row` in a step, and returns the row
/// that numbers these chunks.
static TimeRow cutLoops(Plan &plan, TimeRow row, int64_t size) {
  for (auto [timing, entry] : llvm::zip_equal(plan, row)) {
    if (!entry)
      continue;
    Interval &range = timing.ranges[getLoop(entry)];
    range.max = std::min(range.max, range.min + size - 1);
    entry = entry.floorDiv(size);
  }
  return row;
}

static void append(Plan &plan, const TimeRow &row) {
  for (auto [timing, entry] : llvm::zip_equal(plan, row))
    if (entry)
      timing.time.push_back(entry);
}

TimeRow Scheduler::getUniformRow(const DependenceGraph &graph,
                                 AffineExpr entry) const {
  TimeRow row(places.size());
  for (unsigned statement : graph.getStatements())
    row[statement] = entry;
  return row;
}

/// Which of at most `chunks` parts of its processor's block an instance is in,
/// along `axis`. Lowers `chunks` to the size of the blocks.
TimeRow Scheduler::getPositionRow(const DependenceGraph &graph, unsigned axis,
                                  int64_t &chunks) const {
  TimeRow row = getUniformRow(graph, getAffineConstantExpr(0, context));
  SmallVector<std::pair<unsigned, int64_t>> divisors;
  int64_t largestBlock = 1;
  for (unsigned statement : graph.getStatements()) {
    AffineTerms place(places[statement].getResult(axis));
    if (place.factors.size() != 1)
      continue;
    auto [atom, factor] = place.factors.front();
    if (factor != 1 || atom.getKind() != AffineExprKind::FloorDiv)
      continue;
    auto quotient = cast<AffineBinaryOpExpr>(atom);
    int64_t divisor = cast<AffineConstantExpr>(quotient.getRHS()).getValue();
    int64_t stride = 0;
    for (auto [loop, each] : AffineTerms(quotient.getLHS()).factors)
      stride = std::gcd(stride, each);
    largestBlock = std::max(largestBlock, divisor / stride);
    row[statement] =
        quotient.getLHS() +
        (place.constant - getAffineSymbolExpr(axis, context)) * divisor;
    divisors.push_back({statement, divisor});
  }
  chunks = std::min(chunks, largestBlock);
  for (auto [statement, divisor] : divisors) {
    int64_t common = std::gcd(chunks, divisor);
    row[statement] = simplifyTerms(row[statement] * (chunks / common))
                         .floorDiv(divisor / common);
  }
  return row;
}

double Scheduler::getSteps(const Plan &plan,
                           const DependenceGraph &graph) const {
  double steps = 0;
  for (unsigned statement : graph.getStatements())
    steps += (estimate.statementSteps[statement] + 1) *
             getSpread(places[statement], profile.getRanges(statement)) /
             getSpread(places[statement], plan[statement].ranges) *
             plan[statement].stretch;
  return steps;
}

/// The words that a processor needs from others for one step.
double Scheduler::getStaging(const Plan &plan,
                             const DependenceGraph &graph) const {
  double words = 0;
  for (unsigned statement : graph.getStatements()) {
    SmallVector<Interval> local = plan[statement].ranges;
    for (auto [loop, range] : llvm::enumerate(local)) {
      double processors = 1;
      for (AffineExpr axis : places[statement].getResults())
        if (axis.isFunctionOfDim(loop))
          processors =
              std::max(processors, countValues(axis, plan[statement].ranges));
      range.max = range.min - 1 +
                  std::llround(std::ceil(static_cast<double>(range.size()) /
                                         processors));
    }
    for (const Access &read : model.statements[statement].reads) {
      double box = estimate.remoteShare.lookup(&read);
      for (AffineExpr subscript : read.subscripts.getResults())
        box *= countValues(subscript, local);
      words += box;
    }
  }
  return words;
}

/// The most processors along `axis` that a statement has in one step.
double Scheduler::countProcessors(const Plan &plan,
                                  const DependenceGraph &graph,
                                  unsigned axis) const {
  double processors = 1;
  for (unsigned statement : graph.getStatements())
    processors =
        std::max(processors, countValues(places[statement].getResult(axis),
                                         plan[statement].ranges));
  return processors;
}

/// How many processors along `axis` wait for the one before.
double Scheduler::getChainLength(const Plan &plan, const DependenceGraph &graph,
                                 unsigned axis) const {
  double processors = countProcessors(plan, graph, axis);
  if (processors > 2 && graph.hasOneOrigin(axis, [&](unsigned statement) {
        return plan[statement].time;
      }))
    return 1;
  return processors - 1;
}

/// Replaces `best` if the wavefront, delayed by `row`, is valid and cheaper.
void Scheduler::consider(Choice &best, Plan plan, const DependenceGraph &graph,
                         const Wavefront &front, TimeRow row, int64_t chunks) {
  for (unsigned statement : graph.getStatements()) {
    row[statement] = row[statement] + front.time;
    plan[statement].stretch *= 1 + front.hops / static_cast<double>(chunks);
  }
  double steps = getSteps(plan, graph);
  if (steps >= best.steps || !graph.allows(row))
    return;
  DependenceGraph rest = graph.after(row);
  if (rest.hasCrossingFlow())
    return;
  append(plan, row);
  best = {std::move(plan), std::move(rest), steps};
}

/// Tries cutting the work into chunks, so that a processor can start before its
/// neighbour is done.
void Scheduler::considerPipelines(Choice &best, const Plan &plan,
                                  const DependenceGraph &graph,
                                  const Wavefront &front,
                                  ArrayRef<TimeRow> loopRows) {
  constexpr int64_t kChunksPerHop = 4;
  int64_t wanted =
      kChunksPerHop * std::max<int64_t>(1, std::llround(front.hops));
  for (const TimeRow &loops : loopRows) {
    int64_t extent = getExtent(plan, loops);
    int64_t size = llvm::divideCeilSigned(extent, wanted);
    Plan trial = plan;
    TimeRow row = cutLoops(trial, loops, size);
    consider(best, trial, graph, front, row,
             llvm::divideCeilSigned(extent, size));
  }
  for (unsigned axis = 0; axis < getNumCoordinates(topology.curve); ++axis) {
    // Blocks that an outer entry has cut already have nothing left to cut.
    if (countProcessors(plan, graph, axis) == 1)
      continue;
    int64_t chunks = wanted;
    TimeRow row = getPositionRow(graph, axis, chunks);
    consider(best, plan, graph, front, row, chunks);
    for (unsigned statement : graph.getStatements())
      row[statement] = -row[statement];
    consider(best, plan, graph, front, row, chunks);
  }
}

Choice Scheduler::chooseWavefront(const Plan &plan,
                                  const DependenceGraph &graph,
                                  ArrayRef<TimeRow> loopRows) {
  using Direction = SmallVector<int64_t, 2>;
  SmallVector<Direction> directions = {{1}, {-1}};
  if (topology.curve == Curve::None)
    directions = {{1, 0}, {0, 1},  {-1, 0}, {0, -1},
                  {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};

  Choice best;
  AffineExpr zero = getAffineConstantExpr(0, context);
  for (const Direction &direction : directions) {
    Wavefront front{zero};
    for (auto [axis, sign] : llvm::enumerate(direction))
      front.time = front.time + getAffineSymbolExpr(axis, context) * sign;
    TimeRow wave = getUniformRow(graph, front.time);
    if (!graph.allows(wave) || graph.after(wave).hasCrossingFlow())
      continue;
    for (auto [axis, sign] : llvm::enumerate(direction))
      front.hops += sign == 0 ? 0 : getChainLength(plan, graph, axis);

    consider(best, plan, graph, front, getUniformRow(graph, zero), 1);
    if (options.pipeline)
      considerPipelines(best, plan, graph, front, loopRows);
    // A front along one axis that does the job beats the diagonal ones.
    if (llvm::is_contained(direction, 0))
      break;
  }
  return best;
}

Choice Scheduler::chooseLoop(const Plan &plan, const DependenceGraph &graph,
                             ArrayRef<TimeRow> loopRows) {
  Choice best;
  TimeRow chosen;
  auto consider = [&](const TimeRow &row, bool crossing) {
    Plan trial = plan;
    append(trial, cutLoops(trial, row, 1));
    double steps = getSteps(trial, graph);
    if (steps < best.steps && graph.carries(row, crossing)) {
      best = {std::move(trial), std::nullopt, steps};
      chosen = row;
    }
  };
  for (const TimeRow &row : loopRows)
    consider(row, /*crossing=*/true);

  // A cycle lies within some loop of the source, and the outermost one that
  // carries anything is always allowed.
  if (std::optional<unsigned> loop =
          chosen.empty() ? graph.findCarryingLoop() : std::nullopt)
    consider(getUniformRow(graph, getAffineDimExpr(*loop, context)),
             /*crossing=*/false);
  if (!chosen.empty())
    best.rest = graph.after(chosen);
  return best;
}

void Scheduler::carry(Plan &plan, const DependenceGraph &graph) {
  SmallVector<TimeRow, 0> loopRows = graph.findLoopRows();
  Choice wavefront =
      options.serialize ? Choice() : chooseWavefront(plan, graph, loopRows);
  Choice loop = chooseLoop(plan, graph, loopRows);
  if (loop.rest && loop.steps < wavefront.steps) {
    sequence(loop.plan, *loop.rest);
    if (getSteps(loop.plan, graph) < wavefront.steps) {
      plan = std::move(loop.plan);
      return;
    }
  }
  // Only a spent budget leaves neither.
  if (!wavefront.rest)
    return;
  plan = std::move(wavefront.plan);
  stream(plan, *wavefront.rest);
}

/// The loops whose cutting shrinks the staging most, or none if that is small
/// enough or hardly shrinks.
TimeRow Scheduler::chooseCut(const Plan &plan,
                             const DependenceGraph &graph) const {
  double staging = getStaging(plan, graph);
  if (staging <= options.stagingWords)
    return {};
  TimeRow best;
  std::pair<bool, double> least = {true, staging};
  for (const TimeRow &row : graph.findLoopRows()) {
    Plan trial = plan;
    cutLoops(trial, row, 1);
    bool idles = getSteps(trial, graph) > getSteps(plan, graph) * 1.05;
    double words = getStaging(trial, graph);
    if (words < staging * 0.75 && (!idles || options.serialize) &&
        std::pair(idles, words) < least) {
      least = {idles, words};
      best = row;
    }
  }
  return best;
}

/// The most iterations of `row` whose staging is still small enough.
int64_t Scheduler::chooseChunk(const Plan &plan, const DependenceGraph &graph,
                               const TimeRow &row) const {
  auto getStagingWith = [&](int64_t size) {
    Plan trial = plan;
    cutLoops(trial, row, size);
    return getStaging(trial, graph);
  };
  double allowed = std::max(options.stagingWords, getStagingWith(1) * 1.1);
  int64_t extent = getExtent(plan, row);
  int64_t size = 1;
  for (int64_t step = llvm::PowerOf2Ceil(extent); step > 0; step /= 2)
    if (size + step < extent && getStagingWith(size + step) <= allowed)
      size += step;

  // A chunk that lies within one block comes from one processor.
  int64_t side = topology.getExtents().back();
  int64_t block = extent / side;
  if (extent % side != 0 || size >= block)
    return size;
  int64_t fewest = llvm::divideCeilSigned(block, size);
  for (int64_t parts = fewest; parts <= fewest + std::min<int64_t>(fewest, 64);
       ++parts)
    if (block % parts == 0)
      return block / parts;
  return size;
}

void Scheduler::stream(Plan &plan, const DependenceGraph &graph) {
  TimeRow loops = chooseCut(plan, graph);
  if (loops.empty()) {
    reorder(plan, graph);
    return;
  }
  TimeRow row = cutLoops(plan, loops, chooseChunk(plan, graph, loops));
  append(plan, row);
  stream(plan, graph.after(row));
}

/// Moves the loop that walks along the written array innermost, which lets the
/// simulator vectorise. It changes no figure.
void Scheduler::reorder(Plan &plan, const DependenceGraph &graph) {
  unsigned index = graph.getStatements().front();
  const Statement &statement = model.statements[index];
  if (graph.getStatements().size() != 1 || statement.writes.empty() ||
      statement.writes.back().subscripts.getNumResults() == 0)
    return;
  AffineExpr last = statement.writes.back().subscripts.getResults().back();
  for (unsigned loop = statement.getDepth(); loop-- > 0;) {
    if (getLinearFactor(last, loop) != 1 ||
        plan[index].ranges[loop].size() == 1)
      continue;
    auto order = llvm::to_vector(llvm::seq(statement.getDepth()));
    std::rotate(order.begin() + loop, order.begin() + loop + 1, order.end());
    if (!llvm::is_sorted(order) && graph.allowsOrder(order))
      plan[index].order = order;
    return;
  }
}

void Scheduler::sequence(Plan &plan, const DependenceGraph &graph) {
  SmallVector<DependenceGraph, 0> parts = graph.split(options.fuse);
  for (auto [number, part] : llvm::enumerate(parts)) {
    if (parts.size() > 1)
      append(plan,
             getUniformRow(part, getAffineConstantExpr(
                                     static_cast<int64_t>(number), context)));
    if (part.hasCrossingFlow())
      carry(plan, part);
    else
      stream(plan, part);
  }
}

Schedule Scheduler::run() {
  Plan plan(places.size());
  for (auto [statement, timing] : llvm::enumerate(plan))
    llvm::append_range(timing.ranges, profile.getRanges(statement));
  DependenceGraph graph(model, places);
  sequence(plan, graph);

  Schedule schedule{{}, getSteps(plan, graph)};
  for (auto [timing, place] : llvm::zip_equal(plan, places))
    schedule.mappings.push_back(MappingAttr::get(
        context, topology.curve, place,
        AffineMap::get(place.getNumDims(), place.getNumResults(), timing.time,
                       context),
        timing.order));
  return schedule;
}

Schedule chooseSchedule(const NestProfile &profile, const Topology &topology,
                        ArrayRef<AffineMap> places,
                        const NestEstimate &estimate,
                        const ScheduleOptions &options) {
  if (places.empty())
    return {};
  return Scheduler(profile, topology, places, estimate, options).run();
}

} // namespace mlir::grid
