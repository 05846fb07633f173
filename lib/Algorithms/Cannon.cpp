//===- Cannon.cpp - Cannon's matmul ---------------------------------------===//
//
// Each processor keeps a block of the sum. The common dimension is cut into
// units, and a processor holds a window of consecutive units of its rows of A,
// and one of its columns of B. Both windows start at the same unit: A is skewed
// along the rows and B along the columns, straight to the target. In each turn
// a processor multiplies by its first unit, and passes that of A west and that
// of B north, around the ends.
//
// On a square grid a window is one unit, and this is the textbook's algorithm.
// Any other grid has as many units as its sides' least common multiple.
//
//===----------------------------------------------------------------------===//

#include "Array.h"
#include "Emitters.h"

#include <numeric>

namespace mlir::grid {

namespace {
/// `extent` indices in `count` blocks, whose sizes differ by at most one.
struct Blocks {
  bool isEven() const { return extent % count == 0; }
  Num getStart(Num block) const {
    return isEven() ? block * getLargest() : divideUp(block * extent, count);
  }
  Num getSize(Num block) const {
    return isEven() ? getLargest() : getStart(block + 1) - getStart(block);
  }
  Num getBlock(Num index) const {
    return isEven() ? index / getLargest() : index * count / extent;
  }
  int64_t getLargest() const { return llvm::divideCeilSigned(extent, count); }

  int64_t extent;
  int64_t count;
};

class Cannon {
public:
  Cannon(PrimitiveCode &code, MatmulOp op);

  void emit();

private:
  /// A window is a circular buffer. Unit numbers and indices keep counting past
  /// the last unit, so that a window is always a contiguous range.
  Num getFirstUnit(Num row, Num col) const {
    return row * (units.count / rows.count) + col * (units.count / cols.count);
  }
  /// Index `k` in the unwrapped numbering of the window that starts at `first`.
  Num unwrap(Num k, Num first) const {
    Num unit = units.getBlock(k);
    return k + units.extent * divideUp(max(first - unit, 0), units.count);
  }
  /// Which of `count` windows, from unit `first` on, has index `k`.
  Num findWindow(Num k, Num first, int64_t count) const {
    return (units.getBlock(k) + units.count - first) % units.count /
           (units.count / count);
  }
  void skew();
  void takeTurn(Num turn, Num row, Num col);

  PrimitiveCode &code;
  MatmulOp op;
  Array sum;
  Blocks rows;
  Blocks cols;
  Blocks units;
  /// The indices in a window of A, and in one of B.
  int64_t width;
  int64_t height;
  Words a;
  Words b;
  Words c;
};
} // namespace

static Blocks cut(int64_t extent, int64_t processors) {
  return {extent, std::min(extent, processors)};
}

Cannon::Cannon(PrimitiveCode &code, MatmulOp op)
    : code(code), op(op), sum(code, op.getSum()),
      rows(cut(sum.getShape()[0], code.grid.rows)),
      cols(cut(sum.getShape()[1], code.grid.cols)),
      units{op.getLeft().getType().getDimSize(1),
            std::lcm(rows.count, cols.count)},
      width(llvm::divideCeilSigned(units.extent, cols.count)),
      height(llvm::divideCeilSigned(units.extent, rows.count)),
      a(code.allocate("a", sum.getWordType(), {rows.getLargest(), width})),
      b(code.allocate("b", sum.getWordType(), {height, cols.getLargest()})),
      c(code.allocate("c", sum.getWordType(),
                      {rows.getLargest(), cols.getLargest()})) {}

void Cannon::skew() {
  sum.round([&](ArrayRef<Num> here) {
    code.attributeTo(op.getLeft());
    Array(code, op.getLeft()).forEachOwn(here, [&](ArrayRef<Num> ik, Num word) {
      Num row = rows.getBlock(ik[0]);
      Num col = findWindow(ik[1], getFirstUnit(row, 0), cols.count);
      Num k = unwrap(ik[1], getFirstUnit(row, col));
      code.sendWord(word, a, {ik[0] - rows.getStart(row), k % width},
                    at(row, col));
    });
    code.attributeTo(op.getRight());
    Array(code, op.getRight())
        .forEachOwn(here, [&](ArrayRef<Num> kj, Num word) {
          Num col = cols.getBlock(kj[1]);
          Num row = findWindow(kj[0], getFirstUnit(0, col), rows.count);
          Num k = unwrap(kj[0], getFirstUnit(row, col));
          code.sendWord(word, b, {k % height, kj[1] - cols.getStart(col)},
                        at(row, col));
        });
    code.attributeTo(op.getSum());
    sum.forEachOwn(here, [&](ArrayRef<Num> ij, Num word) {
      Num row = rows.getBlock(ij[0]);
      Num col = cols.getBlock(ij[1]);
      code.sendWord(word, c,
                    {ij[0] - rows.getStart(row), ij[1] - cols.getStart(col)},
                    at(row, col));
    });
  });
}

void Cannon::takeTurn(Num turn, Num row, Num col) {
  Num unit = getFirstUnit(row, col) + turn;
  Num numRows = rows.getSize(row);
  Num numCols = cols.getSize(col);
  auto forEachIndex = [&](function_ref<void(Num)> body) {
    code.loop("k", units.getSize(unit),
              [&](Num k) { body(units.getStart(unit) + k); });
  };
  code.loop("i", numRows, [&](Num i) {
    forEachIndex([&](Num k) {
      Num factor = a(i, k % width);
      Num slot = k % height;
      code.loop("j", numCols,
                [&](Num j) { c(i, j) = c(i, j) + factor * b(slot, j); });
    });
  });

  // Stop shifting once every processor has received all the units that it
  // needs.
  code.attributeTo(op.getLeft());
  code.when(turn < units.count - units.count / cols.count, [&] {
    forEachIndex([&](Num k) {
      Num next = k + select(col == 0, units.extent, 0);
      code.send(a, {0, k % width}, {numRows, 1}, a, {0, next % width},
                at(row, (col + cols.count - 1) % cols.count));
    });
  });
  code.attributeTo(op.getRight());
  code.when(turn < units.count - units.count / rows.count, [&] {
    forEachIndex([&](Num k) {
      Num next = k + select(row == 0, units.extent, 0);
      code.send(b, {k % height, 0}, {1, numCols}, b, {next % height, 0},
                at((row + rows.count - 1) % rows.count, col));
    });
  });
}

void Cannon::emit() {
  auto roundOnBlocks = [&](function_ref<void(Num, Num)> body) {
    code.round({0, rows.count}, {0, cols.count}, body);
  };
  skew();
  code.loop("turn", units.count, [&](Num turn) {
    roundOnBlocks([&](Num row, Num col) { takeTurn(turn, row, col); });
  });
  code.attributeTo(op.getSum());
  roundOnBlocks([&](Num row, Num col) {
    code.loop("i", rows.getSize(row), [&](Num i) {
      code.loop("j", cols.getSize(col), [&](Num j) {
        sum.put({rows.getStart(row) + i, cols.getStart(col) + j}, c(i, j));
      });
    });
  });
}

void emitCannon(PrimitiveCode &code, MatmulOp op) { Cannon(code, op).emit(); }

} // namespace mlir::grid
