//===- BranchAndBound.cpp - The best tiling, or a gap to it ---------------===//

#include "BranchAndBound.h"

#include "llvm/Support/MathExtras.h"

#include <queue>

namespace mlir::grid::tiling {

namespace {
/// The open nodes of a tree of numbers.
class Frontier {
public:
  explicit Frontier(double bound) {
    nodes.push_back({0, 0});
    open.emplace(bound, 0);
  }

  /// Infinite if none is open.
  double getLeast() const { return open.empty() ? kUnfit : open.top().first; }
  /// Closes the node with the least bound, and returns the numbers on its path.
  Sizes pop() {
    parent = -open.top().second;
    open.pop();
    Sizes path;
    for (int64_t node = parent; node != 0; node = nodes[node].parent)
      path.push_back(nodes[node].number);
    std::ranges::reverse(path);
    return path;
  }
  /// Opens a child of the node that was closed last.
  void push(int64_t number, double bound) {
    open.emplace(bound, -std::ssize(nodes));
    nodes.push_back({parent, number});
  }

private:
  struct Node {
    int64_t parent;
    int64_t number;
  };
  /// A bound, and minus a node's index. Of equal bounds the newest goes first,
  /// which leads down to a leaf.
  using Entry = std::pair<double, int64_t>;

  std::vector<Node> nodes;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  int64_t parent = 0;
};
} // namespace

BranchAndBound::BranchAndBound(TilingSearch &search)
    : search(search), space(search.space),
      model(space.problem, space.hierarchy),
      loops(llvm::to_vector(llvm::seq(space.numLoops))),
      floors(space.hierarchy.getNumLevels()) {
  std::ranges::sort(loops, {}, [&](unsigned loop) {
    return std::pair(-space.problem.loops[loop].extent, loop);
  });
  auto add = [&](unsigned loop, unsigned slot) {
    if (unsigned gene = space.getGene(loop, slot); space.most[gene] > 1)
      genes.push_back(gene);
  };
  for (unsigned loop : loops)
    for (unsigned axis : {0, 1})
      add(loop, axis);
  for (unsigned slot : llvm::seq(Space::kLocal, space.numSlots))
    for (unsigned loop : loops)
      add(loop, slot);
  for (unsigned level : llvm::seq<unsigned>(1, floors.size()))
    floors[level] = {findFloor(level, &Metrics::energy),
                     findFloor(level, &Metrics::steps)};
}

TilingRange BranchAndBound::getRange(const Choice &choice,
                                     size_t numSettled) const {
  SmallVector<Interval, 32> factors(space.most.size(), {1, 1});
  Geometry grid = space.hierarchy.machine.grid;
  std::array<int64_t, 2> left = {grid.rows, grid.cols};
  for (auto [index, gene] : llvm::enumerate(genes)) {
    unsigned slot = space.getSlot(gene);
    if (index < numSettled) {
      factors[gene] = {choice.factors[gene], choice.factors[gene]};
      if (slot < Space::kLocal)
        left[slot] /= choice.factors[gene];
    } else {
      factors[gene].max = slot < Space::kLocal
                              ? std::min(space.most[gene], left[slot])
                              : space.most[gene];
    }
  }
  if (left[0] == 0 || left[1] == 0)
    return {};

  TilingRange range(space.numLoops);
  for (auto [loop, ranges] : llvm::enumerate(range)) {
    int64_t extent = space.problem.loops[loop].extent;
    auto times = [&](Interval a, Interval b) {
      return Interval{std::min(multiply(a.min, b.min), extent),
                      std::min(multiply(a.max, b.max), extent)};
    };
    ArrayRef<Interval> own =
        ArrayRef(factors).slice(space.getGene(loop, 0), space.numSlots);
    ranges.axes = {own[0], own[1]};
    ranges.tiles.assign(floors.size() + 1, {extent, extent});
    Interval &tile = ranges.tiles.back() = own[Space::kLocal];
    tile.max = std::min(
        tile.max, llvm::divideCeilSigned(extent, own[0].min * own[1].min));
    Interval covered = times(tile, times(own[0], own[1]));
    for (unsigned slot : llvm::seq(Space::kLocal + 1, space.numSlots))
      ranges.tiles[space.numSlots - slot] = covered = times(covered, own[slot]);
  }
  return range;
}

double BranchAndBound::bound(const Choice &choice, size_t numSettled) const {
  search.spend(kTuning.boundCost);
  TilingRange range = getRange(choice, numSettled);
  if (range.size() < space.numLoops)
    return kUnfit;
  Metrics outer;
  for (unsigned level : llvm::seq<unsigned>(1, floors.size() + 1)) {
    if (!model.narrow(range, level))
      return kUnfit;
    if (level < floors.size())
      outer += model.getBetweenStores(range, level).raiseTo(floors[level]);
  }
  double least = kUnfit;
  for (const Metrics &total : model.getTotals(range, outer))
    least = std::min(least, search.goal.getValue(total));
  return least;
}

double BranchAndBound::findFloor(unsigned level,
                                 double Metrics::*figure) const {
  Frontier frontier(0);
  TilingRange whole = getRange(space.getLeast(), 0);
  while (frontier.getLeast() < kUnfit) {
    double least = frontier.getLeast();
    Sizes tiles = frontier.pop();
    if (tiles.size() == loops.size() ||
        search.getProgress() > kTuning.floorShare)
      return least;
    TilingRange range = whole;
    for (auto [loop, tile] : llvm::zip(loops, tiles))
      range[loop].tiles[level] = {tile, tile};
    unsigned loop = loops[tiles.size()];
    int64_t extent = space.problem.loops[loop].extent;
    for (int64_t tile = 1, last = 0; tile != last;
         last = std::exchange(tile, getNextFactor(tile, extent))) {
      TilingRange child = range;
      child[loop].tiles[level] = {tile, tile};
      search.spend(kTuning.boundCost / 2);
      if (!model.narrow(child, level))
        break;
      frontier.push(tile, model.getBetweenStores(child, level).*figure);
    }
  }
  return 0;
}

/// Permutes `order` from its end, until each operand has met a loop that moves
/// it. The order of the loops outside that one changes nothing.
static void visitOrders(ArrayRef<const Operand *> staying,
                        MutableArrayRef<unsigned> order,
                        function_ref<void()> visit) {
  if (staying.empty() || order.size() < 2)
    return visit();
  for (auto *loop = order.begin(); loop != order.end(); ++loop) {
    std::rotate(loop, loop + 1, order.end());
    visitOrders(llvm::filter_to_vector(staying,
                                       [&](const Operand *operand) {
                                         return !operand->dependsOn(
                                             order.back());
                                       }),
                order.drop_back(), visit);
    std::rotate(loop, order.end() - 1, order.end());
  }
}

void BranchAndBound::offerOrders(Choice &choice, unsigned level) {
  if (search.isSpent())
    return;
  if (level == choice.orders.size()) {
    for (bool isReversed : {false, true}) {
      choice.isReversed = isReversed;
      search.offer(choice);
    }
    return;
  }
  visitOrders(llvm::to_vector(llvm::make_pointer_range(space.problem.operands)),
              space.getMoving(choice, level),
              [&] { offerOrders(choice, level + 1); });
}

double BranchAndBound::run(double share) {
  Choice least = space.getLeast();
  Frontier frontier(bound(least, 0));
  // Ties of the objective are left to the local search.
  while (frontier.getLeast() < search.getBestValue() * (1 - 1e-9)) {
    double open = frontier.getLeast();
    if (search.getProgress() >= share)
      return open;
    Choice choice = least;
    Sizes path = frontier.pop();
    for (auto [gene, factor] : llvm::zip(genes, path))
      choice.factors[gene] = factor;
    if (path.size() == genes.size()) {
      if (Choice legal = choice;
          space.normalize(legal) && legal.factors == choice.factors)
        offerOrders(choice, 0);
      if (search.isSpent())
        return open;
      continue;
    }
    unsigned gene = genes[path.size()];
    int64_t &factor = choice.factors[gene] = space.getFirst(choice, gene);
    for (int64_t last = 0; factor > last;
         last = std::exchange(factor, space.getNext(choice, gene))) {
      double value = bound(choice, path.size() + 1);
      if (value == kUnfit)
        break;
      if (value < search.getBestValue())
        frontier.push(factor, std::max(value, open));
    }
  }
  return search.getBestValue();
}

} // namespace mlir::grid::tiling
