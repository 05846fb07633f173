//===- Roofline.cpp - What a statement costs, before it is tiled ----------===//

#include "Roofline.h"

#include "gridloom/Tiling/Estimate.h"

#include "llvm/Support/raw_ostream.h"

#include <cmath>

namespace mlir::grid::tiling {

using Reals = SmallVector<double, 8>;

std::string getSignature(const Problem &problem) {
  std::string text;
  llvm::raw_string_ostream os(text);
  auto put = [&](const auto &...fields) {
    ((os << fields << ' '), ...) << ';';
  };
  put(problem.ops, problem.radix);
  for (const Loop &loop : problem.loops)
    put(loop.extent, static_cast<int>(loop.kind));
  for (const Operand &operand : problem.operands) {
    put(operand.isOutput, operand.isFetched, operand.hasInitialValue,
        operand.accesses, operand.wordBytes, operand.store);
    for (const Dimension &dimension : operand.dimensions) {
      put(dimension.span, dimension.isLinear);
      for (const Term &term : dimension.terms)
        put(term.loop, term.scale, term.divisor);
    }
  }
  return text;
}

static double countWords(const Operand &operand, ArrayRef<double> tile) {
  double words = 1;
  for (const Dimension &dimension : operand.dimensions) {
    double width = real(dimension.span);
    for (const Term &term : dimension.terms)
      width += real(std::abs(term.scale)) * (tile[term.loop] - 1) /
               real(term.divisor);
    words *= width;
  }
  return words;
}

namespace {
/// Finds how few words must enter a memory, by growing one tile.
class Refills {
public:
  /// A bound on the sum of the operands' tiles, each times its weight.
  struct Limit {
    Reals weights;
    double room;
  };

  /// Only the operands that have a weight in the first limit count.
  Refills(const Load &load, Reals extents, ArrayRef<Limit> limits);

  /// For each operand, the words that come and go.
  Reals run() const;

private:
  /// Nothing unless the tiles fit. `kept` stays while its loops stand still.
  std::optional<double> count(ArrayRef<double> trips, size_t kept,
                              Reals &words) const;
  double grow(size_t kept, Reals &words) const;

  const Load &load;
  ArrayRef<Operand> operands;
  Reals extents;
  ArrayRef<Limit> limits;
  /// For each operand, and then each loop.
  SmallVector<bool, 32> moves;
};
} // namespace

Refills::Refills(const Load &load, Reals extents, ArrayRef<Limit> limits)
    : load(load), operands(load.problem->operands), extents(std::move(extents)),
      limits(limits) {
  for (const Operand &operand : operands)
    for (unsigned loop : llvm::seq(this->extents.size()))
      moves.push_back(operand.dependsOn(loop));
}

std::optional<double> Refills::count(ArrayRef<double> trips, size_t kept,
                                     Reals &words) const {
  Reals tile;
  for (auto [extent, count] : llvm::zip_equal(extents, trips))
    tile.push_back(extent / count);
  std::array<double, 2> taken = {};
  double total = 0;
  const bool *isMoved = moves.data();
  for (auto [index, operand] : llvm::enumerate(operands)) {
    std::array<double, 2> counts = {1, 1};
    for (double count : trips)
      counts[*isMoved++ ? 1 : 0] *= count;
    words[index] = 0;
    if (limits.front().weights[index] == 0)
      continue;
    double size = countWords(operand, tile);
    for (auto [limit, sum] : llvm::zip_first(limits, taken))
      sum += size * limit.weights[index];
    double visits = index == kept || counts[1] == 1 ? 1 : counts[0];
    words[index] =
        size * counts[1] *
        (load.goesOn && operand.isOutput ? 2 * visits
                                         : operand.countTrips(visits));
    total += words[index];
  }
  for (auto [limit, sum] : llvm::zip_first(limits, taken))
    if (sum > limit.room)
      return std::nullopt;
  return total;
}

// Steps are large at first, and then small to use the rest of the room.
double Refills::grow(size_t kept, Reals &words) const {
  Reals trips = extents;
  std::optional<double> least = count(trips, kept, words);
  if (!least)
    return llvm::sum_of(words);
  for (double shrink : {0.5, 0.8}) {
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
      std::pair<double *, double> best;
      for (double &own : trips) {
        if (own == 1)
          continue;
        double old = std::exchange(
            own, std::min(std::ceil(own - 1), std::ceil(own * shrink)));
        if (std::optional<double> total = count(trips, kept, words);
            total && *total < *least * (1 - 1e-9)) {
          least = total;
          best = {&own, own};
          hasGrown = true;
        }
        own = old;
      }
      if (hasGrown)
        *best.first = best.second;
    }
  }
  return count(trips, kept, words).value_or(0);
}

Reals Refills::run() const {
  Reals best(operands.size());
  if (count(Reals(extents.size(), 1), 0, best))
    return best;
  double least = std::numeric_limits<double>::infinity();
  Reals words(operands.size());
  for (size_t kept : llvm::seq(operands.size())) {
    bool isReused = llvm::any_of(llvm::enumerate(extents), [&](auto loop) {
      return loop.value() > 1 && !moves[kept * extents.size() + loop.index()];
    });
    if ((!isReused || limits.front().weights[kept] <= 0) &&
        (kept + 1 < operands.size() || std::isfinite(least)))
      continue;
    if (double total = grow(kept, words); total < least)
      std::tie(best, least) = std::pair(words, total);
  }
  return best;
}

const Problem *Roofline::intern(const Problem &problem) {
  return &problems.try_emplace(getSignature(problem), problem).first->second;
}

double Roofline::getSize(unsigned memory, const Operand &operand) const {
  return real(
      hierarchy.room[memory].measure(Footprint::get(1, operand.wordBytes)));
}

Metrics Roofline::getMove(double values, int64_t wordBytes) const {
  Operand word{.wordBytes = wordBytes};
  double price = 0;
  double pace = 0;
  for (unsigned end : {0U, store}) {
    price += (hierarchy.getReadPrice(end, word) +
              hierarchy.getWritePrice(end, word)) /
             2;
    pace = std::max(pace, hierarchy.getStepsPerValue(end, word));
  }
  return {values * price, values * pace, 1, 1};
}

Metrics Roofline::getOuter(const Load &load, int64_t room) const {
  ArrayRef<Operand> operands = load.problem->operands;
  Refills::Limit limit{{}, real(room)};
  for (auto [operand, isStreamed] : llvm::zip_equal(operands, load.isStreamed))
    limit.weights.push_back(isStreamed ? getSize(store, operand) : 0);
  Metrics total;
  for (auto [operand, words] : llvm::zip_equal(
           operands,
           Refills(load, llvm::map_to_vector<8>(load.extents, real), limit)
               .run()))
    if (words > 0)
      total += getMove(words, operand.wordBytes);
  return total;
}

/// Halves, time and again, the loop that leaves a processor the fewest words.
static Reals getShare(const Load &load, double processors) {
  Reals share = llvm::map_to_vector<8>(load.extents, real);
  while (processors > 1) {
    std::tuple<double, double *, double> best;
    for (auto [loop, size] : llvm::zip_equal(load.problem->loops, share)) {
      if (size <= 1 || loop.kind == Loop::Kind::Ordered)
        continue;
      double parts = std::min({2.0, processors, size});
      double old = std::exchange(size, size / parts);
      double words = 0;
      for (const Operand &operand : load.problem->operands)
        words += countWords(operand, share);
      size = old;
      if (!std::get<1>(best) || words < std::get<0>(best))
        best = {words, &size, parts};
    }
    auto [words, size, parts] = best;
    if (!size)
      break;
    *size /= parts;
    processors /= parts;
  }
  return share;
}

Metrics Roofline::getInner(const Load &load, int64_t room) const {
  const Problem &problem = *load.problem;
  const Description &machine = hierarchy.machine;
  unsigned local = hierarchy.getProcessors();
  Reals whole = llvm::map_to_vector<8>(load.extents, real);
  Reals share = getShare(load, real(machine.grid.size()));
  double instances = llvm::product_of(whole);
  double processors = instances / llvm::product_of(share);
  double turns = 1;
  for (auto [loop, extent] : llvm::zip_equal(problem.loops, whole))
    turns *= loop.kind == Loop::Kind::Ordered ? extent : 1;

  // The store must hold the streamed tiles of all processors at once.
  std::array<Refills::Limit, 2> limits = {
      {{{}, real(hierarchy.room[local].amount)}, {{}, real(room)}}};
  Reals distinct;
  double leastRoom = 0;
  for (auto [operand, isStreamed] :
       llvm::zip_equal(problem.operands, load.isStreamed)) {
    distinct.push_back(countWords(operand, whole) / countWords(operand, share));
    limits[0].weights.push_back(getSize(local, operand));
    leastRoom += limits[1].weights.emplace_back(
        isStreamed ? distinct.back() * getSize(store, operand) : 0);
  }
  double way = real(machine.grid.rows + machine.grid.cols) / 4;
  Metrics transfers;
  for (auto [operand, words, copies] : llvm::zip_equal(
           problem.operands, Refills(load, share, limits).run(), distinct)) {
    unsigned source = hierarchy.getSource(hierarchy.getNumLevels(), operand);
    double hop = Estimate::getHopPrice(hierarchy, operand);
    double rounds = 1 + (processors > copies * 1.01 ? way : 0);
    transfers +=
        {words *
             (copies * (hierarchy.getReadPrice(source, operand) + way * hop) +
              (processors - copies) * hop),
         words * (machine.getStepsPerValue(operand.wordBytes) +
                  copies * hierarchy.getStepsPerValue(source, operand)) +
             rounds * (1 + machine.getLatency(1)),
         rounds, rounds};
  }
  double work = real(problem.ops) * turns *
                std::ceil(instances / turns / processors - 1e-9) /
                real(machine.lanes);
  Metrics total = transfers;
  total.energy += instances * hierarchy.getInstancePrice(problem);
  total.steps = machine.overlaps ? std::max(work, transfers.steps)
                                 : work + transfers.steps;
  // With less room than a word for each, some processors must wait.
  total.steps *= std::max(1.0, leastRoom / std::max(real(room), 1.0));
  return total;
}

Metrics Roofline::get(const Load &load, int64_t room) {
  // Rooms that differ little, or that both hold everything, share an answer.
  constexpr int kKeptBits = 3;
  int dropped = std::max(llvm::bit_width<uint64_t>(room) - kKeptBits, 0);
  room = room >> dropped << dropped;
  SmallVector<int64_t, 24> key(ArrayRef(load.extents));
  int64_t streamed = 0;
  for (auto [operand, isStreamed] :
       llvm::zip_equal(load.problem->operands, load.isStreamed)) {
    key.push_back(isStreamed ? 1 : 0);
    if (isStreamed)
      streamed += hierarchy.room[store].measure(
          Footprint::get(operand.countWords(load.extents), operand.wordBytes));
  }
  room = std::min(room, streamed);
  key.append(
      {reinterpret_cast<intptr_t>(load.problem), room, load.goesOn ? 1 : 0});
  auto found = known.find(ArrayRef(key));
  if (found != known.end())
    return found->second;
  return known[ArrayRef(key).copy(keys)] =
             getOuter(load, room) + getInner(load, room);
}

} // namespace mlir::grid::tiling
