//===- Select.cpp - Selection by sampling ---------------------------------===//
//
// The candidates are the words between two bounds, which every processor knows,
// so the input never moves. About √n of them are gathered and sorted. Two
// pivots on either side of the wanted rank go to all processors, and a sum
// counts the candidates below each. Those between the pivots are few; if the
// pivots miss, the next attempt goes on with the side that has the rank. The
// search ends when a pivot has it.
//
//===----------------------------------------------------------------------===//

#include "Array.h"
#include "CurveTrees.h"
#include "Emitters.h"
#include "Sorting.h"

#include <cmath>

namespace mlir::grid {

namespace {
class Selection {
public:
  Selection(PrimitiveCode &code, SelectOp op);

  void emit();

private:
  /// The words of `state`.
  enum State : uint8_t { Size, Rank, Seed };

  void start();
  void forEachCandidate(ArrayRef<Num> here, function_ref<void(Num, Num)> body);
  void forEachSampled(ArrayRef<Num> here, function_ref<void(Num)> body);
  void gather(const Sequence &sample);
  void spreadPivots(const Sequence &sample, const Words &pivots);
  void count(const Words &pivots, const Words &counts);
  void narrow(const Words &pivots, const Words &counts);

  PrimitiveCode &code;
  SelectOp op;
  Array array;
  Keys keys;
  Type index;
  Tree tree;
  /// The expected and the maximum size of a sample.
  int64_t expected;
  int64_t capacity;
  /// The least and the greatest key that a candidate may have.
  Words bounds;
  Words state;
  Words again;
};
} // namespace

static int64_t getRoot(int64_t number) {
  return static_cast<int64_t>(std::ceil(std::sqrt(number)));
}

/// Smaller samples would narrow the search too little.
static constexpr int64_t kLeastSample = 64;

Selection::Selection(PrimitiveCode &code, SelectOp op)
    : code(code), op(op), array(code, op.getArray()),
      keys(code, array.getWordType()), index(code.builder.getIndexType()),
      tree{{Curve::ZOrder, code.grid.size()}},
      expected(std::max(kLeastSample, getRoot(array.size()))),
      capacity(std::min(2 * expected, array.size())),
      bounds(code.allocate("bounds", keys.getType(), 2)),
      state(code.allocate("state", index, 3)),
      again(code.allocate("again", code.builder.getI1Type(), 1)) {}

void Selection::start() {
  bool isStored = isa<MemRefType>(op.getRank().getType());
  Words rank = code.allocate("rank", index, 1);
  if (isStored) {
    Array cell(code, op.getRank());
    cell.round([&](ArrayRef<Num> here) {
      cell.forEachOwn(here, [&](ArrayRef<Num>, Num word) {
        code.sendWord(word, rank, Num(0), tree.span[0]);
      });
    });
    tree.broadcast(code, {code, rank});
  }
  code.round(tree.span, [&](Num) {
    Num wanted = isStored ? Num(rank[0]) : Num(code, op.getRank());
    code.require((wanted >= 0) & (wanted < array.size()),
                 "the rank to select must be from 0 to " +
                     Twine(array.size() - 1));
    bounds[0] = keys.getLeast();
    bounds[1] = keys.getGreatest();
    state[Size] = array.size();
    state[Rank] = wanted;
    state[Seed] = static_cast<int64_t>(op.getSeed().value_or(0));
  });
}

/// Calls `body` with the subscript and the key of each local candidate.
void Selection::forEachCandidate(ArrayRef<Num> here,
                                 function_ref<void(Num, Num)> body) {
  array.forEachOwn(here, [&](ArrayRef<Num> i, Num word) {
    Num key = keys.encode(word);
    code.when((bounds[0] <= key) & (key <= bounds[1]),
              [&] { body(i[0], key); });
  });
}

/// A non-negative hash.
static Num scramble(Num number) {
  constexpr int64_t kMultiplier = 0x2545f4914f6cdd1d;
  for (int pass = 0; pass < 3; ++pass)
    number = (number ^ (number >> 31)) * kMultiplier;
  return number >> 8 & llvm::maxUIntN(55);
}

void Selection::forEachSampled(ArrayRef<Num> here,
                               function_ref<void(Num)> body) {
  forEachCandidate(here, [&](Num i, Num key) {
    Num size = state[Size];
    Num draw = scramble(state[Seed] * array.size() + i + 1) % size;
    code.when((size <= capacity) | (draw < expected), [&] { body(key); });
  });
}

/// A scan numbers the sampled words. Those beyond `capacity` are dropped.
void Selection::gather(const Sequence &sample) {
  int64_t size = sample.records.size();
  const Words &sampled = sample.records.getField(0);
  Words place = code.allocate("place", index, 1);
  array.round([&](ArrayRef<Num> here) {
    place[0] = 0;
    forEachSampled(here, [&](Num) { place[0] = place[0] + 1; });
  });
  scanExclusive(code, tree.span, {code, place}, addRecords);
  code.round(sample.span, [&](Num position) {
    code.loop("i", size, [&](Num i) { sampled[i] = bounds[1]; });
    code.when(position == 0, [&] { place[0] = 0; });
  });
  array.round([&](ArrayRef<Num> here) {
    forEachSampled(here, [&](Num key) {
      Num next = place[0];
      code.when(next < capacity, [&] {
        code.sendWord(key, sampled, next % size, sample.span[next / size]);
      });
      place[0] = next + 1;
    });
  });
}

void Selection::spreadPivots(const Sequence &sample, const Words &pivots) {
  int64_t size = sample.records.size();
  // The wanted word's rank in the sample varies by at most the root of its
  // size.
  int64_t margin = getRoot(expected) * 5 / 4;
  code.round(sample.span, [&](Num position) {
    code.loop("side", 2, [&](Num side) {
      Num likely =
          state[Rank] * expected / state[Size] + (2 * side - 1) * margin;
      Num rank = select(state[Size] <= capacity, state[Rank],
                        max(0, min(likely, capacity - 1)));
      code.when(rank / size == position, [&] {
        code.send(sample.records.getField(0), rank % size, Num(1), pivots, side,
                  tree.span[0]);
      });
    });
  });
  tree.broadcast(code, {code, pivots});
}

/// Counts the candidates below each pivot, and those up to it.
void Selection::count(const Words &pivots, const Words &counts) {
  array.round([&](ArrayRef<Num> here) {
    code.loop("k", 4, [&](Num k) { counts[k] = 0; });
    forEachCandidate(here, [&](Num, Num key) {
      code.loop("side", 2, [&](Num side) {
        Num below = 2 * side;
        counts[below] = counts[below] + select(key < pivots[side], 1, 0);
        counts[below + 1] =
            counts[below + 1] + select(key <= pivots[side], 1, 0);
      });
    });
  });
  tree.allReduce(code, {code, counts}, addRecords);
}

/// The pivots cut the candidates in five. Keeps the part that has the rank.
void Selection::narrow(const Words &pivots, const Words &counts) {
  code.round(tree.span, [&](Num) {
    Num rank = state[Rank];
    // A part is its least and greatest key, and its half-open range of ranks.
    Nums part = {pivots[1] + 1, bounds[1], counts[3], state[Size]};
    for (int64_t side : {1, 0}) {
      Num pivot = pivots[side];
      Num below = counts[2 * side];
      Num upTo = counts[2 * side + 1];
      part = select(rank < upTo, {pivot, pivot, below, upTo}, part);
      Nums before = side == 0
                        ? Nums{bounds[0], pivot - 1, 0, below}
                        : Nums{pivots[0] + 1, pivot - 1, counts[1], below};
      part = select(rank < below, before, part);
    }
    bounds[0] = part[0];
    bounds[1] = part[1];
    state[Rank] = rank - part[2];
    state[Size] = part[3] - part[2];
    state[Seed] = state[Seed] + 1;
    again[0] = part[0] != part[1];
  });
}

void Selection::emit() {
  start();
  code.repeat(again, [&] {
    int64_t size = llvm::divideCeilSigned(capacity, tree.span.count);
    Sequence sample{{Curve::ZOrder, llvm::divideCeilSigned(capacity, size)},
                    {code, code.allocate("sample", keys.getType(), size)}};
    Words pivots = code.allocate("pivots", keys.getType(), 2);
    Words counts = code.allocate("counts", index, 4);
    gather(sample);
    bitonicSort(code, sample);
    spreadPivots(sample, pivots);
    count(pivots, counts);
    narrow(pivots, counts);
  });
  code.round(tree.span, {0, 1}, [&](Num) {
    Array(code, op.getOut()).put(Num(0), keys.decode(bounds[0]));
  });
}

void emitSelect(PrimitiveCode &code, SelectOp op) {
  Selection(code, op).emit();
}

} // namespace mlir::grid
