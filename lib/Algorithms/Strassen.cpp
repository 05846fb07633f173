//===- Strassen.cpp - S3MM, Strassen's matmul on a square -----------------===//
//
// A level halves the matrices three times, which gives 343 products of blocks
// of an eighth the side. The square is cut into seats, 8×8 by default, each of
// which takes one product at a time: it collects the two sums of blocks,
// multiplies them by the same method, and hands the result to the blocks that
// it is a term of. So depth grows 6-fold as the side grows 8-fold. More seats
// take fewer batches and a larger square, which trades energy for depth.
//
// A cell holds a tile of each matrix, which at the finest is one word. Its row
// and its column have a digit for each level. At one level, the digits above
// name the product that is being split, and those below the tile in a block.
// The level's own digit is a block for the parent and a seat for the child, and
// only it changes in a message.
//
// Each level has its own three matrices. Where the grid has room, a cell is a
// little square with a processor for each level, so that memory is constant.
//
//===----------------------------------------------------------------------===//

#include "Array.h"
#include "Emitters.h"

#include "gridloom/Dialect/Arithmetic.h"

#include <cmath>

namespace mlir::grid {

namespace {
/// For each of Strassen's seven products, the one or two quadrants of a matrix
/// that it sums, or that it is added to. The first is always added.
struct Terms {
  std::array<int64_t, 7> first;
  /// -1 for none.
  std::array<int64_t, 7> second;
  std::array<int64_t, 7> isSubtracted;
};

/// One block in the sum of a product.
struct Term {
  Num exists;
  Num row;
  Num col;
  Num isSubtracted;
};

struct Recursion {
  int64_t halvings;
  /// The seats on a side, and the cells on the side of one.
  int64_t seats;
  int64_t stride;

  int64_t getBlocks() const { return int64_t{1} << halvings; }
  int64_t getProducts() const { return std::lround(std::pow(7, halvings)); }
};

/// The levels, from the top down.
struct Plan {
  Plan(int64_t halvings, int64_t batches);

  int64_t getCellSide() const {
    return std::lround(std::ceil(std::sqrt(levels.size() + 1)));
  }

  SmallVector<Recursion> levels;
  /// The cells on a side.
  int64_t side = 1;
};

/// A, B and C.
using Matrices = std::array<Words, 3>;

class Strassen {
public:
  Strassen(Script &script, MatmulOp op);

  void emit();

private:
  Num getCell(Num tile) const;
  Num getTile(Num cell) const;
  Processor locate(size_t depth, Num row, Num col) const;
  Num isBusy(size_t depth, Num row, Num col) const;
  void roundOnCells(size_t depth, function_ref<void(Num, Num)> body);
  void roundOnDigit(size_t depth, bool isChild, Num rowDigit, Num colDigit,
                    function_ref<void(Num, Num)> body);
  void forEachTerm(size_t depth, unsigned matrix,
                   function_ref<void(Num, Num, Num, const Term &)> body);
  void forEachWord(unsigned matrix, function_ref<void(ArrayRef<Num>)> body);
  void transfer(size_t depth, unsigned matrix);
  void multiply(size_t depth);

  Script &script;
  MatmulOp op;
  Plan plan;
  /// The processors on the side of a cell.
  int64_t pitch;
  /// For each depth of the recursion, from the whole problem to the tiles.
  SmallVector<Matrices> matrices;
  Words inbox;
  /// The batch in which each level above the current one is.
  Nums batches;
};
} // namespace

static constexpr std::array<Terms, 3> kTerms = {
    {{{0, 2, 0, 3, 0, 2, 1}, {3, 3, -1, -1, 1, 0, 3}, {0, 0, 0, 0, 0, 1, 1}},
     {{0, 0, 1, 2, 3, 0, 2}, {3, -1, 3, 0, -1, 1, 3}, {0, 0, 1, 1, 0, 0, 0}},
     {{0, 2, 1, 0, 1, 3, 0}, {3, 3, 3, 2, 0, -1, -1}, {0, 1, 0, 0, 1, 0, 0}}}};
static constexpr unsigned kSum = 2;
static constexpr int64_t kDefaultBatches = 6;

/// The top level takes the halvings that are left over.
Plan::Plan(int64_t halvings, int64_t batches) {
  for (; halvings > 0; halvings -= 3) {
    Recursion level{std::min<int64_t>(halvings, 3), 0, side};
    double atOnce = llvm::divideCeilSigned(level.getProducts(), batches);
    level.seats = std::max<int64_t>(level.getBlocks(),
                                    std::lround(std::ceil(std::sqrt(atOnce))));
    side *= level.seats;
    levels.insert(levels.begin(), level);
  }
}

/// The plan with the smallest tiles that fits in a square of `side` cells.
static Plan choosePlan(MatmulOp op, int64_t side) {
  int64_t longest =
      std::max(*llvm::max_element(op.getLeft().getType().getShape()),
               op.getRight().getType().getDimSize(1));
  auto batches =
      static_cast<int64_t>(op.getBatches().value_or(kDefaultBatches));
  int64_t halvings = 0;
  while (halvings < llvm::Log2_64_Ceil(longest) &&
         Plan(halvings + 1, batches).side <= side)
    ++halvings;
  return {halvings, batches};
}

int64_t getStrassenSide(MatmulOp op) {
  Plan plan = choosePlan(op, Geometry::kMaxSide);
  return plan.side * plan.getCellSide();
}

Strassen::Strassen(Script &script, MatmulOp op)
    : script(script), op(op),
      plan(choosePlan(op, std::min(script.grid.rows, script.grid.cols))),
      pitch(plan.getCellSide()) {
  if (plan.side * pitch > std::min(script.grid.rows, script.grid.cols))
    pitch = 1;
  int64_t tiles = 1;
  for (const Recursion &level : plan.levels)
    tiles *= level.getBlocks();
  Type word = op.getSum().getType().getElementType();
  std::array<int64_t, 2> largest = {0, 0};
  auto allocate = [&](StringRef label, TypedValue<MemRefType> array) {
    std::array<int64_t, 2> shape = {};
    for (auto [extent, whole, most] :
         llvm::zip(shape, array.getType().getShape(), largest))
      most = std::max(most, extent = llvm::divideCeilSigned(whole, tiles));
    return script.allocate(label, word, shape);
  };
  for (size_t depth = 0; depth <= plan.levels.size(); ++depth)
    matrices.push_back(pitch > 1 && depth > 0
                           ? matrices.front()
                           : Matrices{allocate("a", op.getLeft()),
                                      allocate("b", op.getRight()),
                                      allocate("c", op.getSum())});
  if (!plan.levels.empty())
    inbox = script.allocate("received", word, largest);
}

/// The row or column of the cell that starts with a tile.
Num Strassen::getCell(Num tile) const {
  Num cell = 0;
  for (const Recursion &level : llvm::reverse(plan.levels)) {
    cell = cell + tile % level.getBlocks() * level.stride;
    tile = tile / level.getBlocks();
  }
  return cell;
}

/// The inverse of `getCell`.
Num Strassen::getTile(Num cell) const {
  Num tile = 0;
  for (const Recursion &level : plan.levels)
    tile = tile * level.getBlocks() + cell / level.stride % level.seats;
  return tile;
}

/// The processor that holds a cell's matrices at a depth.
Processor Strassen::locate(size_t depth, Num row, Num col) const {
  auto layer = static_cast<int64_t>(pitch > 1 ? depth : 0);
  return at(row * pitch + layer / pitch, col * pitch + layer % pitch);
}

/// Whether a cell has a product at each level above `depth`, and a block at
/// each of the others.
Num Strassen::isBusy(size_t depth, Num row, Num col) const {
  Num busy = 1;
  for (auto [index, level] : llvm::enumerate(plan.levels)) {
    Num r = row / level.stride % level.seats;
    Num c = col / level.stride % level.seats;
    if (index < depth)
      busy = busy & ((batches[index] * level.seats + r) * level.seats + c <
                     level.getProducts());
    else if (level.seats > level.getBlocks())
      busy = busy & (max(r, c) < level.getBlocks());
  }
  return busy;
}

void Strassen::roundOnCells(size_t depth, function_ref<void(Num, Num)> body) {
  Nums first = locate(depth, 0, 0).coordinates;
  int64_t end = plan.side * pitch;
  script.round({first[0], end, pitch}, {first[1], end, pitch},
               [&](Num r, Num c) {
                 Num row = r / pitch;
                 Num col = c / pitch;
                 script.when(isBusy(depth, row, col), [&] { body(row, col); });
               });
}

/// A round on the parents or the children of a level that have these digits.
void Strassen::roundOnDigit(size_t depth, bool isChild, Num rowDigit,
                            Num colDigit, function_ref<void(Num, Num)> body) {
  const Recursion &level = plan.levels[depth];
  size_t holder = depth + (isChild ? 1 : 0);
  Nums first = locate(holder, rowDigit * level.stride, colDigit * level.stride)
                   .coordinates;
  int64_t reach = (plan.side - (level.seats - 1) * level.stride) * pitch;
  int64_t step = (level.stride == 1 ? level.seats : 1) * pitch;
  script.round({first[0], first[0] + reach, step},
               {first[1], first[1] + reach, step}, [&](Num r, Num c) {
                 Num row = r / pitch;
                 Num col = c / pitch;
                 script.when(
                     (row / level.stride % level.seats == rowDigit) &
                         (col / level.stride % level.seats == colDigit) &
                         isBusy(holder, row, col),
                     [&] { body(row, col); });
               });
}

/// Gives `body` the seat of each product of the batch, with the number of each
/// of its terms and that term.
void Strassen::forEachTerm(
    size_t depth, unsigned matrix,
    function_ref<void(Num, Num, Num, const Term &)> body) {
  const Recursion &level = plan.levels[depth];
  const Terms &terms = kTerms[matrix];
  int64_t atOnce = level.seats * level.seats;
  Num first = batches[depth] * atOnce;
  script.loop("seat", min(atOnce, level.getProducts() - first), [&](Num seat) {
    script.loop("term", level.getBlocks(), [&](Num number) {
      Term term{1, 0, 0, 0};
      Num product = first + seat;
      for (int64_t halving = 0; halving < level.halvings; ++halving) {
        Num which = product % 7;
        Num isSecond = (number >> halving & 1) == 1;
        Num quadrant = select(isSecond, lookUp(terms.second, which),
                              lookUp(terms.first, which));
        term = {term.exists & (quadrant >= 0), term.row * 2 + quadrant / 2,
                term.col * 2 + quadrant % 2,
                term.isSubtracted ^
                    (isSecond & (lookUp(terms.isSubtracted, which) == 1))};
        product = product / 7;
      }
      script.when(term.exists, [&] {
        body(seat / level.seats, seat % level.seats, number, term);
      });
    });
  });
}

void Strassen::forEachWord(unsigned matrix,
                           function_ref<void(ArrayRef<Num>)> body) {
  script.forEachPoint(matrices.front()[matrix].getType().getShape(), body);
}

/// Sums the blocks of A or B at the seats, or adds the seats' C to its blocks.
void Strassen::transfer(size_t depth, unsigned matrix) {
  bool goesUp = matrix == kSum;
  int64_t stride = plan.levels[depth].stride;
  size_t receiver = goesUp ? depth : depth + 1;
  const Words &source = matrices[goesUp ? depth + 1 : depth][matrix];
  const Words &dest = matrices[receiver][matrix];
  ArrayRef<int64_t> shape = source.getType().getShape();
  script.bookTo(op->getOperand(matrix));
  forEachTerm(
      depth, matrix,
      [&](Num seatRow, Num seatCol, Num number, const Term &term) {
        Nums from = {term.row, term.col};
        Nums to = {seatRow, seatCol};
        if (goesUp)
          std::swap(from, to);
        roundOnDigit(depth, goesUp, from[0], from[1], [&](Num row, Num col) {
          script.send(source, {0, 0}, {shape[0], shape[1]}, inbox, {0, 0},
                      locate(receiver, row + (to[0] - from[0]) * stride,
                             col + (to[1] - from[1]) * stride));
        });
        roundOnDigit(depth, !goesUp, to[0], to[1], [&](Num, Num) {
          auto update = [&](function_ref<Num(ArrayRef<Num>)> next) {
            forEachWord(matrix, [&](ArrayRef<Num> i) { dest(i) = next(i); });
          };
          auto accumulate = [&] {
            script.when(
                term.isSubtracted,
                [&] {
                  update([&](ArrayRef<Num> i) { return dest(i) - inbox(i); });
                },
                [&] {
                  update([&](ArrayRef<Num> i) { return dest(i) + inbox(i); });
                });
          };
          script.when(
              goesUp ? Num(0) : number == 0,
              [&] { update([&](ArrayRef<Num> i) -> Num { return inbox(i); }); },
              accumulate);
        });
      });
}

/// Adds the product of A and B to C, in all the problems at a depth.
void Strassen::multiply(size_t depth) {
  const auto &[a, b, c] = matrices[depth];
  if (depth == plan.levels.size()) {
    roundOnCells(depth, [&](Num, Num) {
      forEachWord(0, [&](ArrayRef<Num> ik) {
        Num factor = a(ik);
        script.loop("n", c.getType().getShape()[1], [&](Num j) {
          c(ik[0], j) = c(ik[0], j) + factor * b(ik[1], j);
        });
      });
    });
    return;
  }
  const Recursion &level = plan.levels[depth];
  script.loop("batch", divideUp(level.getProducts(), level.seats * level.seats),
              [&](Num batch) {
                batches.push_back(batch);
                transfer(depth, 0);
                transfer(depth, 1);
                roundOnCells(depth + 1, [&](Num, Num) {
                  forEachWord(kSum, [&](ArrayRef<Num> i) {
                    matrices[depth + 1][kSum](i) = 0;
                  });
                });
                multiply(depth + 1);
                transfer(depth, kSum);
                batches.pop_back();
              });
}

void Strassen::emit() {
  const Matrices &top = matrices.front();
  // Zeros pad the matrices to whole tiles.
  roundOnCells(0, [&](Num, Num) {
    for (unsigned matrix : llvm::seq(3U))
      forEachWord(matrix, [&](ArrayRef<Num> i) { top[matrix](i) = 0; });
  });
  Array sum(script, op.getSum());
  sum.round([&](ArrayRef<Num> here) {
    for (auto [array, tile] : llvm::zip_equal(op->getOperands(), top)) {
      ArrayRef<int64_t> shape = tile.getType().getShape();
      script.bookTo(array);
      Array(script, array).forEachOwn(here, [&](ArrayRef<Num> i, Num word) {
        script.post(
            word, tile, {i[0] % shape[0], i[1] % shape[1]},
            locate(0, getCell(i[0] / shape[0]), getCell(i[1] / shape[1])));
      });
    }
  });
  multiply(0);
  ArrayRef<int64_t> shape = top[kSum].getType().getShape();
  roundOnCells(0, [&](Num row, Num col) {
    forEachWord(kSum, [&](ArrayRef<Num> slot) {
      Num i = getTile(row) * shape[0] + slot[0];
      Num j = getTile(col) * shape[1] + slot[1];
      script.when((i < sum.getShape()[0]) & (j < sum.getShape()[1]),
                  [&] { sum.put({i, j}, top[kSum](slot)); });
    });
  });
}

void emitStrassen(Script &script, MatmulOp op) {
  markStrassen(op);
  Strassen(script, op).emit();
}

} // namespace mlir::grid
