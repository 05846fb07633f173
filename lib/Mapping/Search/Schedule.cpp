//===- Schedule.cpp - When the statements of a placed nest run ------------===//
//
// Times are built an entry at a time. Statements that form no cycle follow one
// another. A cycle that crosses processors gets either a wavefront over the
// processors or one of its loops as the next entry, whichever leaves fewer of
// them idle unless the search picks another. Once nothing crosses, a loop is
// cut into chunks if the words that a step receives would otherwise crowd the
// memory.
//
//===----------------------------------------------------------------------===//

#include "Schedule.h"
#include "../Tuning.h"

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
  /// At the forks that this statement names.
  SmallVector<Schedule::Turn, 1> turns;
};
using Timings = std::vector<Timing>;

/// A way on from a fork.
struct Way {
  Timings timings;
  /// The entry of time that it has added to the timings.
  TimeRow row;
  bool isLoop;
  double steps;
  /// Whether it is known to be valid, and its timings are complete.
  bool isSettled = false;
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
            ArrayRef<AffineMap> places, const DependenceGraph &whole,
            const NestEstimate &estimate, const ScheduleOptions &options)
      : profile(profile), model(profile.getModel()), topology(topology),
        places(places), whole(whole), estimate(estimate), options(options),
        context(model.nest->getContext()) {}

  Schedule run();

private:
  void sequence(Timings &timings, const DependenceGraph &graph);
  void carry(Timings &timings, const DependenceGraph &graph);
  void addWavefronts(std::vector<Way> &ways, const Timings &timings,
                     const DependenceGraph &graph) const;
  Way getWavefront(Timings timings, const DependenceGraph &graph,
                   const Wavefront &front, TimeRow row, int64_t chunks) const;
  void addPipelines(std::vector<Way> &ways, const Timings &timings,
                    const DependenceGraph &graph, const Wavefront &front) const;
  void addSkewedLoops(std::vector<Way> &ways, const Timings &timings,
                      const DependenceGraph &graph) const;
  int64_t countChunks(const Timings &timings, const DependenceGraph &graph,
                      const Wavefront &front) const;
  void addLoops(std::vector<Way> &ways, const Timings &timings,
                const DependenceGraph &graph) const;
  std::optional<Way> takeBest(std::vector<Way> &ways,
                              const DependenceGraph &graph);
  TimeRow chooseCut(const Timings &timings, const DependenceGraph &graph) const;
  int64_t chooseChunk(const Timings &timings, const DependenceGraph &graph,
                      const TimeRow &row) const;
  void stream(Timings &timings, const DependenceGraph &graph);
  void reorder(Timings &timings, const DependenceGraph &graph);

  TimeRow getUniformRow(const DependenceGraph &graph, AffineExpr entry) const;
  TimeRow getPositionRow(const DependenceGraph &graph, unsigned axis,
                         int64_t &chunks) const;
  double countProcessors(const Timings &timings, const DependenceGraph &graph,
                         unsigned axis) const;
  double getChainLength(const Timings &timings, const DependenceGraph &graph,
                        unsigned axis) const;
  bool runsAhead(const Timing &timing, AffineExpr place, unsigned axis) const;
  double getSteps(const Timings &timings, const DependenceGraph &graph) const;
  double getStaging(const Timings &timings, const DependenceGraph &graph) const;

  const NestProfile &profile;
  const Model &model;
  const Topology &topology;
  ArrayRef<AffineMap> places;
  const DependenceGraph &whole;
  const NestEstimate &estimate;
  const ScheduleOptions &options;
  MLIRContext *context;
};
} // namespace

/// The loop that a statement has in a row of loops.
static unsigned getLoop(AffineExpr entry) {
  return cast<AffineDimExpr>(AffineTerms(entry).factors.front().first)
      .getPosition();
}

/// The most values that the loops of `row` have left in a step.
static int64_t getExtent(const Timings &timings, const TimeRow &row) {
  int64_t extent = 1;
  for (auto [timing, entry] : llvm::zip_equal(timings, row))
    if (entry)
      extent = std::max(extent, timing.ranges[getLoop(entry)].size());
  return extent;
}

/// Leaves `size` values of each loop of `row` in a step, and returns the row
/// that numbers these chunks.
static TimeRow cutLoops(Timings &timings, TimeRow row, int64_t size) {
  for (auto [timing, entry] : llvm::zip_equal(timings, row)) {
    if (!entry)
      continue;
    Interval &range = timing.ranges[getLoop(entry)];
    range.max = std::min(range.max, range.min + size - 1);
    entry = entry.floorDiv(size);
  }
  return row;
}

static void append(Timings &timings, const TimeRow &row) {
  for (auto [timing, entry] : llvm::zip_equal(timings, row))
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
    auto [dividend, divisor] = getFraction(places[statement].getResult(axis));
    int64_t stride = 0;
    for (auto [loop, each] : AffineTerms(dividend).factors)
      stride = std::gcd(stride, each);
    // A place whose terms cancel has no blocks either.
    if (divisor == 1 || stride == 0)
      continue;
    largestBlock = std::max(largestBlock, divisor / stride);
    row[statement] = dividend - getAffineSymbolExpr(axis, context) * divisor;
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

/// Whether, along `axis`, processors can go on to the next iteration of the
/// outermost loop in a statement's time while others finish this one. Rounds
/// are no barriers, so they can if no dependence there ever turns back.
bool Scheduler::runsAhead(const Timing &timing, AffineExpr place,
                          unsigned axis) const {
  auto loops = llvm::make_filter_range(
      timing.time, std::not_fn(llvm::IsaPred<AffineConstantExpr>));
  if (!llvm::hasNItemsOrMore(loops, 2) ||
      llvm::any_of(llvm::seq(timing.ranges.size()), [&](unsigned loop) {
        return loops.begin()->isFunctionOfDim(loop) &&
               place.isFunctionOfDim(loop);
      }))
    return false;
  AffineExpr coordinate = getAffineSymbolExpr(axis, context);
  return whole.allows(getUniformRow(whole, coordinate)) ||
         whole.allows(getUniformRow(whole, -coordinate));
}

double Scheduler::getSteps(const Timings &timings,
                           const DependenceGraph &graph) const {
  double steps = 0;
  for (unsigned statement : graph.getStatements()) {
    const Timing &timing = timings[statement];
    ArrayRef<Interval> ranges = profile.getRanges(statement);
    double idling = getSpread(places[statement], ranges) /
                    getSpread(places[statement], timing.ranges);
    for (auto [axis, place] : llvm::enumerate(places[statement].getResults())) {
      double share =
          countValues(place, ranges) / countValues(place, timing.ranges);
      if (share > kTuning.idlingAhead && runsAhead(timing, place, axis))
        idling = std::max(1.0, idling * kTuning.idlingAhead / share);
    }
    steps += (estimate.statementSteps[statement] + 1) * idling * timing.stretch;
  }
  return steps;
}

/// The words that a processor needs from others for one step.
double Scheduler::getStaging(const Timings &timings,
                             const DependenceGraph &graph) const {
  double words = 0;
  for (unsigned statement : graph.getStatements()) {
    SmallVector<Interval> local = timings[statement].ranges;
    for (auto [loop, range] : llvm::enumerate(local)) {
      double processors = 1;
      for (AffineExpr axis : places[statement].getResults())
        if (axis.isFunctionOfDim(loop))
          processors = std::max(processors,
                                countValues(axis, timings[statement].ranges));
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
double Scheduler::countProcessors(const Timings &timings,
                                  const DependenceGraph &graph,
                                  unsigned axis) const {
  double processors = 1;
  for (unsigned statement : graph.getStatements())
    processors =
        std::max(processors, countValues(places[statement].getResult(axis),
                                         timings[statement].ranges));
  return processors;
}

/// How many processors along `axis` wait for the one before.
double Scheduler::getChainLength(const Timings &timings,
                                 const DependenceGraph &graph,
                                 unsigned axis) const {
  double processors = countProcessors(timings, graph, axis);
  if (processors > 2 && graph.hasOneOrigin(axis, [&](unsigned statement) {
        return timings[statement].time;
      }))
    return 1;
  return processors - 1;
}

/// The wavefront, delayed by `row`.
Way Scheduler::getWavefront(Timings timings, const DependenceGraph &graph,
                            const Wavefront &front, TimeRow row,
                            int64_t chunks) const {
  for (unsigned statement : graph.getStatements()) {
    row[statement] = row[statement] + front.time;
    timings[statement].stretch *= 1 + front.hops / static_cast<double>(chunks);
  }
  append(timings, row);
  double steps = getSteps(timings, graph);
  return {std::move(timings), std::move(row), /*isLoop=*/false, steps};
}

/// A message costs no more than its words, so the finest chunks take the fewest
/// steps. Their price is depth, and rounds for the simulator to visit.
int64_t Scheduler::countChunks(const Timings &timings,
                               const DependenceGraph &graph,
                               const Wavefront &front) const {
  double hops = std::max(1.0, front.hops);
  if (options.grain != Grain::Usual)
    return std::llround(
        hops * (options.grain == Grain::Coarse ? 1 : 2 * kTuning.mostChunks));
  auto visits = static_cast<double>(topology.grid.size());
  unsigned first = graph.getStatements().front();
  for (auto [all, left] :
       llvm::zip_equal(profile.getRanges(first), timings[first].ranges))
    visits *=
        static_cast<double>(all.size()) / static_cast<double>(left.size());
  return std::llround(std::clamp(kTuning.chunkVisits / visits,
                                 kTuning.leastChunks * hops,
                                 kTuning.mostChunks * hops));
}

/// Cuts the work into chunks, so that a processor can start before its
/// neighbour is done.
void Scheduler::addPipelines(std::vector<Way> &ways, const Timings &timings,
                             const DependenceGraph &graph,
                             const Wavefront &front) const {
  int64_t wanted = countChunks(timings, graph, front);
  for (const TimeRow &loops : graph.getLoopRows()) {
    int64_t extent = getExtent(timings, loops);
    if (extent == 1)
      continue;
    int64_t size = llvm::divideCeilSigned(extent, wanted);
    Timings cut = timings;
    TimeRow row = cutLoops(cut, loops, size);
    ways.push_back(getWavefront(cut, graph, front, row,
                                llvm::divideCeilSigned(extent, size)));
    // A long front needs more chunks than one loop has iterations.
    for (const TimeRow &inner : graph.getLoopRows()) {
      int64_t length = getExtent(cut, inner);
      int64_t parts = std::min(wanted / extent, length);
      if (parts < 2 || front.hops < static_cast<double>(extent))
        continue;
      Timings finer = cut;
      TimeRow both =
          cutLoops(finer, inner, llvm::divideCeilSigned(length, parts));
      for (unsigned statement : graph.getStatements())
        both[statement] = row[statement] * parts + both[statement];
      ways.push_back(getWavefront(finer, graph, front, both, extent * parts));
    }
  }
  for (unsigned axis = 0; axis < getNumCoordinates(topology.curve); ++axis) {
    int64_t chunks = wanted;
    TimeRow row = getPositionRow(graph, axis, chunks);
    // Blocks that an outer entry has cut already have nothing left to cut.
    if (chunks == 1 || countProcessors(timings, graph, axis) == 1)
      continue;
    ways.push_back(getWavefront(timings, graph, front, row, chunks));
    for (unsigned statement : graph.getStatements())
      row[statement] = -row[statement];
    ways.push_back(getWavefront(timings, graph, front, row, chunks));
  }
}

/// In a sweep in place, a processor also needs the last iteration's first word
/// of the next, so the two would take turns. With blocks in halves, and two
/// steps for each iteration, both work all the time.
void Scheduler::addSkewedLoops(std::vector<Way> &ways, const Timings &timings,
                               const DependenceGraph &graph) const {
  for (unsigned axis : llvm::seq(getNumCoordinates(topology.curve))) {
    int64_t parts = 2;
    TimeRow halves = getPositionRow(graph, axis, parts);
    for (const TimeRow &loops : graph.getLoopRows()) {
      for (int64_t sign : {1, -1}) {
        AffineExpr turn = getAffineSymbolExpr(axis, context) * sign;
        if (parts == 1 || !graph.carries(loops) ||
            !graph.after(loops).hasCrossingFlow() ||
            !graph.after(loops).isWavefront(getUniformRow(graph, turn)))
          continue;
        Timings cut = timings;
        TimeRow row = cutLoops(cut, loops, 1);
        for (unsigned statement : graph.getStatements())
          row[statement] = row[statement] * parts + halves[statement] * sign;
        ways.push_back(getWavefront(
            cut, graph, {turn * parts, getChainLength(cut, graph, axis)}, row,
            getExtent(timings, loops)));
      }
    }
  }
}

void Scheduler::addWavefronts(std::vector<Way> &ways, const Timings &timings,
                              const DependenceGraph &graph) const {
  size_t before = ways.size();
  using Direction = SmallVector<int64_t, 2>;
  SmallVector<Direction> directions = {{1}, {-1}};
  if (topology.curve == Curve::None)
    directions = {{1, 0}, {0, 1},  {-1, 0}, {0, -1},
                  {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};

  AffineExpr zero = getAffineConstantExpr(0, context);
  for (const Direction &direction : directions) {
    Wavefront front{zero};
    for (auto [axis, sign] : llvm::enumerate(direction))
      front.time = front.time + getAffineSymbolExpr(axis, context) * sign;
    TimeRow wave = getUniformRow(graph, front.time);
    if (!graph.isWavefront(wave))
      continue;
    for (auto [axis, sign] : llvm::enumerate(direction))
      front.hops += sign == 0 ? 0 : getChainLength(timings, graph, axis);

    ways.push_back(
        getWavefront(timings, graph, front, getUniformRow(graph, zero), 1));
    if (options.grain != Grain::Whole)
      addPipelines(ways, timings, graph, front);
    // A front along one axis that does the job beats the diagonal ones.
    if (llvm::is_contained(direction, 0))
      break;
  }
  if (ways.size() == before && options.grain != Grain::Whole)
    addSkewedLoops(ways, timings, graph);
}

void Scheduler::addLoops(std::vector<Way> &ways, const Timings &timings,
                         const DependenceGraph &graph) const {
  size_t before = ways.size();
  auto add = [&](const TimeRow &row) {
    Timings cut = timings;
    append(cut, cutLoops(cut, row, 1));
    double steps = getSteps(cut, graph);
    ways.push_back({std::move(cut), row, /*isLoop=*/true, steps});
  };
  for (const TimeRow &row : graph.getLoopRows())
    if (graph.carries(row))
      add(row);
  // A cycle lies within some loop of the source, and the outermost one that
  // carries anything is always allowed.
  if (std::optional<unsigned> loop =
          ways.size() == before ? graph.findCarryingLoop() : std::nullopt)
    add(getUniformRow(graph, getAffineDimExpr(*loop, context)));
}

/// Removes and returns the valid way with the fewest steps. Settling a way can
/// only add to them, so the others need not be settled.
std::optional<Way> Scheduler::takeBest(std::vector<Way> &ways,
                                       const DependenceGraph &graph) {
  while (!ways.empty()) {
    auto best = std::ranges::min_element(ways, {}, &Way::steps);
    if (!best->isSettled && best->isLoop) {
      sequence(best->timings, graph.after(best->row));
      best->steps = getSteps(best->timings, graph);
      best->isSettled = true;
      continue;
    }
    Way way = std::move(*best);
    ways.erase(best);
    if (way.isLoop)
      return way;
    if (graph.isWavefront(way.row)) {
      stream(way.timings, graph.after(way.row));
      return way;
    }
  }
  return std::nullopt;
}

void Scheduler::carry(Timings &timings, const DependenceGraph &graph) {
  unsigned first = graph.getStatements().front();
  Fork fork{first, timings[first].time.size()};
  std::optional<Way> way;
  std::vector<Way> ways;
  unsigned rank = 0;
  if (auto pick = options.picks.find(fork); pick != options.picks.end()) {
    if (pick->second.isLoop)
      addLoops(ways, timings, graph);
    else
      addWavefronts(ways, timings, graph);
    for (unsigned skipped = 0; skipped <= pick->second.rank; ++skipped)
      way = takeBest(ways, graph);
    rank = way ? pick->second.rank : 0;
  }
  if (!way) {
    if (!options.serialize)
      addWavefronts(ways, timings, graph);
    addLoops(ways, timings, graph);
    way = takeBest(ways, graph);
  }
  // Only a spent budget leaves none.
  if (!way)
    return;
  timings = std::move(way->timings);
  timings[first].turns.push_back({fork, {way->isLoop, rank}, way->steps});
}

/// The loops whose cutting shrinks the staging most, or none if that is small
/// enough or hardly shrinks.
TimeRow Scheduler::chooseCut(const Timings &timings,
                             const DependenceGraph &graph) const {
  double staging = getStaging(timings, graph);
  if (staging <= options.stagingWords)
    return {};
  TimeRow best;
  std::pair<bool, double> least = {true, staging};
  for (const TimeRow &row : graph.getLoopRows()) {
    Timings cut = timings;
    cutLoops(cut, row, 1);
    bool idles = getSteps(cut, graph) >
                 getSteps(timings, graph) * (1 + kTuning.cutIdling);
    double words = getStaging(cut, graph);
    if (words < staging * (1 - kTuning.cutSaving) &&
        (!idles || options.serialize) && std::pair(idles, words) < least) {
      least = {idles, words};
      best = row;
    }
  }
  return best;
}

/// The most iterations of `row` whose staging is still small enough.
int64_t Scheduler::chooseChunk(const Timings &timings,
                               const DependenceGraph &graph,
                               const TimeRow &row) const {
  auto getStagingWith = [&](int64_t size) {
    Timings cut = timings;
    cutLoops(cut, row, size);
    return getStaging(cut, graph);
  };
  double allowed = std::max(options.stagingWords,
                            getStagingWith(1) * (1 + kTuning.chunkSlack));
  int64_t extent = getExtent(timings, row);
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

void Scheduler::stream(Timings &timings, const DependenceGraph &graph) {
  TimeRow loops = chooseCut(timings, graph);
  if (loops.empty()) {
    reorder(timings, graph);
    return;
  }
  TimeRow row = cutLoops(timings, loops, chooseChunk(timings, graph, loops));
  append(timings, row);
  stream(timings, graph.after(row));
}

/// Moves the loop that walks along the written array innermost, which lets the
/// simulator vectorise. It changes no figure.
void Scheduler::reorder(Timings &timings, const DependenceGraph &graph) {
  unsigned index = graph.getStatements().front();
  const Statement &statement = model.statements[index];
  if (graph.getStatements().size() != 1 || statement.writes.empty() ||
      statement.writes.back().subscripts.getNumResults() == 0)
    return;
  AffineExpr last = statement.writes.back().subscripts.getResults().back();
  for (unsigned loop = statement.getDepth(); loop-- > 0;) {
    if (getLinearFactor(last, loop) != 1 ||
        timings[index].ranges[loop].size() == 1)
      continue;
    auto order = llvm::to_vector(llvm::seq(statement.getDepth()));
    std::rotate(order.begin() + loop, order.begin() + loop + 1, order.end());
    if (!llvm::is_sorted(order) && graph.allowsOrder(order))
      timings[index].order = order;
    return;
  }
}

void Scheduler::sequence(Timings &timings, const DependenceGraph &graph) {
  ArrayRef<DependenceGraph> parts = graph.split(options.fuse);
  for (auto [number, part] : llvm::enumerate(parts)) {
    if (parts.size() > 1)
      append(timings,
             getUniformRow(part, getAffineConstantExpr(
                                     static_cast<int64_t>(number), context)));
    if (part.hasCrossingFlow())
      carry(timings, part);
    else
      stream(timings, part);
  }
}

Schedule Scheduler::run() {
  Timings timings(places.size());
  for (auto [statement, timing] : llvm::enumerate(timings))
    llvm::append_range(timing.ranges, profile.getRanges(statement));
  sequence(timings, whole);

  Schedule schedule{{}, getSteps(timings, whole)};
  for (auto [timing, place] : llvm::zip_equal(timings, places)) {
    schedule.turns.append(timing.turns);
    schedule.mappings.push_back(MappingAttr::get(
        context, topology.curve, place,
        AffineMap::get(place.getNumDims(), place.getNumResults(), timing.time,
                       context),
        timing.order));
  }
  return schedule;
}

Schedule chooseSchedule(const NestProfile &profile, const Placement &placement,
                        const DependenceGraph &graph,
                        const NestEstimate &estimate,
                        const ScheduleOptions &options) {
  return Scheduler(profile, placement.topology, placement.getPlaces(), graph,
                   estimate, options)
      .run();
}

} // namespace mlir::grid
