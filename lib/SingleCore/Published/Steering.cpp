//===- Steering.cpp - Many-way mergesort, and Floyd and Rivest's selection ===//

#include "gridloom/SingleCore/Steering.h"

#include <cmath>
#include <random>

namespace mlir::grid::core {

using Cells = ArrayRef<Cell>;

/// How many runs are merged at once, and the length of all but the last.
static int64_t countWays(int64_t length) {
  int64_t log = llvm::Log2_64_Ceil(length);
  return std::min(length, std::max<int64_t>(log * log, 2));
}
static int64_t getRunLength(int64_t length) {
  return length < 2 ? 1 : llvm::divideCeilSigned(length, countWays(length));
}

/// The scratch cells for the sorted runs at each level of the recursion, from
/// the outermost.
static SmallVector<int64_t> getLevelSizes(int64_t length) {
  SmallVector<int64_t> sizes;
  for (; getRunLength(length) > 1; length = getRunLength(length))
    sizes.push_back(length);
  return sizes;
}

namespace {
class Mergesort {
public:
  /// The nearest cells hold a word, a flag and the loser tree. The runs follow,
  /// those of the deepest level first.
  Mergesort(Steerable &core, Cells scratch, int64_t length)
      : core(core), word(scratch[0]), flag(scratch[1]),
        nodes(scratch.slice(2, countWays(length))) {
    scratch = scratch.drop_front(2 + nodes.size());
    SmallVector<int64_t> sizes = getLevelSizes(length);
    for (int64_t size : llvm::reverse(sizes)) {
      levels.insert(levels.begin(), scratch.take_front(size));
      scratch = scratch.drop_front(size);
    }
  }

  /// Each level reads a word twice: to sort its run, and to merge.
  void sort(Cells sources, Cells dests, size_t level = 0) {
    size_t length =
        level < levels.size() ? getRunLength(std::ssize(levels[level])) : 1;
    SmallVector<Cells> runs;
    for (size_t first = 0; first < sources.size(); first += length) {
      Cells run = sources.drop_front(first).take_front(length);
      runs.push_back(length == 1 ? run
                                 : levels[level].slice(first, run.size()));
      if (length > 1)
        sort(run, runs.back(), level + 1);
    }
    merge(runs, dests);
  }

private:
  /// Merges with a loser tree: each node keeps the loser of its comparison, and
  /// the root lies nearest the core. The winner is output, and the next word of
  /// its run is compared on the way from its leaf to the root.
  void merge(MutableArrayRef<Cells> runs, Cells dests) {
    size_t ways = runs.size();
    SmallVector<std::optional<size_t>> losers(ways);
    Cell spare = nodes[0];
    auto advance = [&](size_t run) {
      if (!runs[run].empty())
        core.copy(word, runs[run].front());
      for (size_t node = (ways + run) / 2; node > 0; node /= 2) {
        std::optional<size_t> other = std::exchange(losers[node], run);
        bool isExhausted = runs[run].empty();
        if (other &&
            (runs[*other].empty() ||
             (!isExhausted && !core.precedes(nodes[node], word, flag)))) {
          losers[node] = other;
          continue;
        }
        if (other)
          core.copy(isExhausted ? word : spare, nodes[node]);
        if (!isExhausted)
          core.copy(nodes[node], word);
        if (!other)
          break;
        if (!isExhausted)
          core.copy(word, spare);
        run = *other;
      }
      return run;
    };
    size_t winner = 0;
    for (size_t run = 0; run < ways; ++run)
      winner = advance(run);
    for (Cell dest : dests) {
      core.copy(dest, word);
      runs[winner].consume_front();
      winner = advance(winner);
    }
  }

  Steerable &core;
  Cell word;
  Cell flag;
  Cells nodes;
  SmallVector<Cells> levels;
};

class Selection {
public:
  static constexpr int64_t kRegisters = 5;

  /// About n^(2/3) words are sampled, and about three times as many survive.
  static int64_t getSampleSize(int64_t length) {
    return std::lround(std::pow(static_cast<double>(length), 2.0 / 3));
  }
  static int64_t getWorkspaceSize(int64_t length) {
    return std::min(length, 9 * getSampleSize(length) / 2);
  }

  Selection(Steerable &core, Cells scratch, uint64_t seed)
      : core(core), word(scratch[0]), flag(scratch[1]), low(scratch[2]),
        high(scratch[3]), pivot(scratch[4]),
        workspace(scratch.drop_front(kRegisters)), random(seed) {}

  /// The cell that holds the word of `rank`.
  Cell find(Cells words, int64_t rank) {
    if (words.size() <= workspace.size()) {
      for (auto [dest, source] : llvm::zip(workspace, words))
        core.copy(dest, source);
      return findNear(std::ssize(words), rank);
    }
    while (true)
      if (std::optional<Cell> found = attempt(words, rank))
        return *found;
  }

private:
  bool less(Cell a, Cell b) { return core.precedes(a, b, flag); }
  void swap(Cell a, Cell b) {
    if (a == b)
      return;
    core.copy(word, a);
    core.copy(a, b);
    core.copy(b, word);
  }
  Cell findNear(int64_t count, int64_t rank);
  std::optional<Cell> attempt(Cells words, int64_t rank);

  Steerable &core;
  Cell word, flag, low, high, pivot;
  Cells workspace;
  std::mt19937_64 random;
};
} // namespace

/// Quickselect among the first `count` cells of `workspace`.
Cell Selection::findNear(int64_t count, int64_t rank) {
  for (int64_t first = 0, last = count - 1; first < last;) {
    core.copy(pivot, workspace[first + random() % (last - first + 1)]);
    int64_t up = first;
    int64_t down = last;
    while (up <= down) {
      while (less(workspace[up], pivot))
        ++up;
      while (less(pivot, workspace[down]))
        --down;
      if (up <= down)
        swap(workspace[up++], workspace[down--]);
    }
    first = down < rank ? up : first;
    last = rank < up ? down : last;
  }
  return workspace[rank];
}

/// Reads each word once, and keeps those between two pivots from a sample.
/// Fails if they miss the rank, or keep too many.
std::optional<Cell> Selection::attempt(Cells words, int64_t rank) {
  int64_t size = getSampleSize(std::ssize(words));
  for (Cell cell : workspace.take_front(size))
    core.copy(cell, words[random() % words.size()]);
  int64_t middle = rank * size / std::ssize(words);
  int64_t margin = std::lround(1.5 * std::sqrt(static_cast<double>(size)));
  bool hasLow = middle >= margin;
  bool hasHigh = middle + margin < size;
  if (hasLow)
    core.copy(low, findNear(size, middle - margin));
  if (hasHigh)
    core.copy(high, findNear(size, middle + margin));

  enum Class : uint8_t { Below, AtLow, Between, AtHigh, Above };
  auto classify = [&] {
    if (hasLow && !less(low, word))
      return less(word, low) ? Below : AtLow;
    if (hasHigh && !less(word, high))
      return less(high, word) ? Above : AtHigh;
    return Between;
  };
  std::array<int64_t, 5> counts = {};
  for (Cell source : words) {
    core.copy(word, source);
    Class own = classify();
    if (own == Between && counts[own] < std::ssize(workspace))
      core.copy(workspace[counts[own]], word);
    ++counts[own];
  }
  size_t own = Below;
  for (; rank >= counts[own]; ++own)
    rank -= counts[own];
  if (own == Between && counts[own] <= std::ssize(workspace))
    return findNear(counts[own], rank);
  if (own == AtLow || own == AtHigh)
    return own == AtLow ? low : high;
  return std::nullopt;
}

Scratch getScratch(Algorithm algorithm, int64_t numWords) {
  if (algorithm == Algorithm::Sampling)
    return {Selection::kRegisters + Selection::getWorkspaceSize(numWords)};
  SmallVector<int64_t> sizes = getLevelSizes(numWords);
  int64_t far = sizes.empty() ? 0 : sizes.front();
  return {2 + countWays(numWords) + llvm::sum_of(sizes) - far, far};
}

LogicalResult steer(SteerOp op, Steerable &core) {
  bool sorts = op.getAlgorithm() == Algorithm::Mergesort;
  Cells words = op.getSources().drop_back(sorts ? 0 : 1);
  auto [near, far] = getScratch(op.getAlgorithm(), std::ssize(words));
  SmallVector<Cell> scratch(op.getScratch());
  if (std::ssize(scratch) < near + far)
    return op.emitOpError("needs ")
           << near + far << " scratch cells, but has " << scratch.size();
  llvm::sort(scratch);
  if (sorts) {
    if (!words.empty())
      Mergesort(core, scratch, std::ssize(words)).sort(words, op.getDests());
    return success();
  }
  int64_t rank = core.readIndex(op.getSources().back());
  if (rank < 0 || rank >= std::ssize(words))
    return emitError(op.getLoc(), "expected a rank from 0 to ")
           << words.size() - 1 << ", but found " << rank;
  core.copy(
      op.getDests().front(),
      Selection(core, scratch, op.getSeed().value_or(0)).find(words, rank));
  return success();
}

} // namespace mlir::grid::core
