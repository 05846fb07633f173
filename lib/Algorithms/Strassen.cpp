//===- Strassen.cpp - S3MM, Strassen's matmul on a square -----------------===//
//
// One level of the recursion halves the matrices three times, which gives 343
// products of blocks with an eighth of the side. The square is divided into
// subgrids, 8×8 by default, and each computes one product at a time: it
// collects the two sums of blocks, multiplies them recursively, and adds the
// result to the blocks of C that need it. So depth grows 6-fold as the side
// grows 8-fold. More subgrids need fewer batches but a larger square, which
// trades energy for depth.
//
// A cell holds one tile of each matrix; the smallest tile is one word. A cell's
// row and column are mixed-radix numbers with a digit for each level. Seen from
// one level, the higher digits identify the product that is being split, and
// the lower digits the tile within a block. The level's own digit selects a
// block in the parent and a subgrid in the child. A message changes only that
// digit.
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

struct RecursionLevel {
  int64_t halvings;
  /// The number of subgrids along a side, and of cells along a subgrid's side.
  int64_t subgrids;
  int64_t stride;

  int64_t getBlocks() const { return int64_t{1} << halvings; }
  int64_t getProducts() const { return std::lround(std::pow(7, halvings)); }
};

/// The levels, from the top down.
struct StrassenPlan {
  StrassenPlan(int64_t halvings, int64_t batches);

  int64_t getCellSide() const {
    return std::lround(std::ceil(std::sqrt(levels.size() + 1)));
  }

  SmallVector<RecursionLevel> levels;
  /// The cells on a side.
  int64_t side = 1;
};

/// A, B and C.
using Matrices = std::array<Words, 3>;

class Strassen {
public:
  Strassen(PrimitiveCode &code, MatmulOp op);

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

  PrimitiveCode &code;
  MatmulOp op;
  StrassenPlan plan;
  /// The processors on the side of a cell.
  int64_t pitch;
  /// For each depth of the recursion, from the whole problem to the tiles.
  SmallVector<Matrices> matrices;
  Words inbox;
  /// The current batch of each enclosing level.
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
StrassenPlan::StrassenPlan(int64_t halvings, int64_t batches) {
  for (; halvings > 0; halvings -= 3) {
    RecursionLevel level{std::min<int64_t>(halvings, 3), 0, side};
    double atOnce = llvm::divideCeilSigned(level.getProducts(), batches);
    level.subgrids = std::max<int64_t>(
        level.getBlocks(), std::lround(std::ceil(std::sqrt(atOnce))));
    side *= level.subgrids;
    levels.insert(levels.begin(), level);
  }
}

/// The plan with the smallest tiles that fits in a square of `side` cells.
static StrassenPlan choosePlan(MatmulOp op, int64_t side) {
  int64_t longest =
      std::max(*llvm::max_element(op.getLeft().getType().getShape()),
               op.getRight().getType().getDimSize(1));
  auto batches =
      static_cast<int64_t>(op.getBatches().value_or(kDefaultBatches));
  int64_t halvings = 0;
  while (halvings < llvm::Log2_64_Ceil(longest) &&
         StrassenPlan(halvings + 1, batches).side <= side)
    ++halvings;
  return {halvings, batches};
}

int64_t getStrassenSide(MatmulOp op) {
  StrassenPlan plan = choosePlan(op, Geometry::kMaxSide);
  return plan.side * plan.getCellSide();
}

Strassen::Strassen(PrimitiveCode &code, MatmulOp op)
    : code(code), op(op),
      plan(choosePlan(op, std::min(code.grid.rows, code.grid.cols))),
      pitch(plan.getCellSide()) {
  if (plan.side * pitch > std::min(code.grid.rows, code.grid.cols))
    pitch = 1;
  int64_t tiles = 1;
  for (const RecursionLevel &level : plan.levels)
    tiles *= level.getBlocks();
  Type word = op.getSum().getType().getElementType();
  std::array<int64_t, 2> largest = {0, 0};
  auto allocate = [&](StringRef label, TypedValue<MemRefType> array) {
    std::array<int64_t, 2> shape = {};
    for (auto [extent, whole, most] :
         llvm::zip(shape, array.getType().getShape(), largest))
      most = std::max(most, extent = llvm::divideCeilSigned(whole, tiles));
    return code.allocate(label, word, shape);
  };
  for (size_t depth = 0; depth <= plan.levels.size(); ++depth)
    matrices.push_back(pitch > 1 && depth > 0
                           ? matrices.front()
                           : Matrices{allocate("a", op.getLeft()),
                                      allocate("b", op.getRight()),
                                      allocate("c", op.getSum())});
  if (!plan.levels.empty())
    inbox = code.allocate("received", word, largest);
}

/// The row or column of the cell that starts with a tile.
Num Strassen::getCell(Num tile) const {
  Num cell = 0;
  for (const RecursionLevel &level : llvm::reverse(plan.levels)) {
    cell = cell + tile % level.getBlocks() * level.stride;
    tile = tile / level.getBlocks();
  }
  return cell;
}

/// The inverse of `getCell`.
Num Strassen::getTile(Num cell) const {
  Num tile = 0;
  for (const RecursionLevel &level : plan.levels)
    tile = tile * level.getBlocks() + cell / level.stride % level.subgrids;
  return tile;
}

/// The processor that holds a cell's matrices at a depth.
Processor Strassen::locate(size_t depth, Num row, Num col) const {
  auto layer = static_cast<int64_t>(pitch > 1 ? depth : 0);
  return at(row * pitch + layer / pitch, col * pitch + layer % pitch);
}

/// Whether a cell has work at `depth`: its digits select an existing product at
/// each level above, and an existing block at the others.
Num Strassen::isBusy(size_t depth, Num row, Num col) const {
  Num busy = 1;
  for (auto [index, level] : llvm::enumerate(plan.levels)) {
    Num r = row / level.stride % level.subgrids;
    Num c = col / level.stride % level.subgrids;
    if (index < depth)
      busy =
          busy & ((batches[index] * level.subgrids + r) * level.subgrids + c <
                  level.getProducts());
    else if (level.subgrids > level.getBlocks())
      busy = busy & (max(r, c) < level.getBlocks());
  }
  return busy;
}

void Strassen::roundOnCells(size_t depth, function_ref<void(Num, Num)> body) {
  Nums first = locate(depth, 0, 0).coordinates;
  int64_t end = plan.side * pitch;
  code.round({first[0], end, pitch}, {first[1], end, pitch}, [&](Num r, Num c) {
    Num row = r / pitch;
    Num col = c / pitch;
    code.when(isBusy(depth, row, col), [&] { body(row, col); });
  });
}

/// A round on the parents or the children of a level that have these digits.
void Strassen::roundOnDigit(size_t depth, bool isChild, Num rowDigit,
                            Num colDigit, function_ref<void(Num, Num)> body) {
  const RecursionLevel &level = plan.levels[depth];
  size_t holder = depth + (isChild ? 1 : 0);
  Nums first = locate(holder, rowDigit * level.stride, colDigit * level.stride)
                   .coordinates;
  int64_t reach = (plan.side - (level.subgrids - 1) * level.stride) * pitch;
  int64_t step = (level.stride == 1 ? level.subgrids : 1) * pitch;
  code.round({first[0], first[0] + reach, step},
             {first[1], first[1] + reach, step}, [&](Num r, Num c) {
               Num row = r / pitch;
               Num col = c / pitch;
               code.when((row / level.stride % level.subgrids == rowDigit) &
                             (col / level.stride % level.subgrids == colDigit) &
                             isBusy(holder, row, col),
                         [&] { body(row, col); });
             });
}

/// For each term of each product in the batch, calls `body` with the row and
/// column of the product's subgrid, the term's number, and the term.
void Strassen::forEachTerm(
    size_t depth, unsigned matrix,
    function_ref<void(Num, Num, Num, const Term &)> body) {
  const RecursionLevel &level = plan.levels[depth];
  const Terms &terms = kTerms[matrix];
  int64_t atOnce = level.subgrids * level.subgrids;
  Num first = batches[depth] * atOnce;
  code.loop(
      "subgrid", min(atOnce, level.getProducts() - first), [&](Num subgrid) {
        code.loop("term", level.getBlocks(), [&](Num number) {
          Term term{1, 0, 0, 0};
          Num product = first + subgrid;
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
          code.when(term.exists, [&] {
            body(subgrid / level.subgrids, subgrid % level.subgrids, number,
                 term);
          });
        });
      });
}

void Strassen::forEachWord(unsigned matrix,
                           function_ref<void(ArrayRef<Num>)> body) {
  code.forEachPoint(matrices.front()[matrix].getType().getShape(), body);
}

/// Sums the blocks of A or B on the subgrids, or adds the subgrids' products to
/// the blocks of C.
void Strassen::transfer(size_t depth, unsigned matrix) {
  bool goesUp = matrix == kSum;
  int64_t stride = plan.levels[depth].stride;
  size_t receiver = goesUp ? depth : depth + 1;
  const Words &source = matrices[goesUp ? depth + 1 : depth][matrix];
  const Words &dest = matrices[receiver][matrix];
  ArrayRef<int64_t> shape = source.getType().getShape();
  code.attributeTo(op->getOperand(matrix));
  forEachTerm(
      depth, matrix,
      [&](Num subgridRow, Num subgridCol, Num number, const Term &term) {
        Nums from = {term.row, term.col};
        Nums to = {subgridRow, subgridCol};
        if (goesUp)
          std::swap(from, to);
        roundOnDigit(depth, goesUp, from[0], from[1], [&](Num row, Num col) {
          code.send(source, {0, 0}, {shape[0], shape[1]}, inbox, {0, 0},
                    locate(receiver, row + (to[0] - from[0]) * stride,
                           col + (to[1] - from[1]) * stride));
        });
        roundOnDigit(depth, !goesUp, to[0], to[1], [&](Num, Num) {
          auto update = [&](function_ref<Num(ArrayRef<Num>)> next) {
            forEachWord(matrix, [&](ArrayRef<Num> i) { dest(i) = next(i); });
          };
          auto accumulate = [&] {
            code.when(
                term.isSubtracted,
                [&] {
                  update([&](ArrayRef<Num> i) { return dest(i) - inbox(i); });
                },
                [&] {
                  update([&](ArrayRef<Num> i) { return dest(i) + inbox(i); });
                });
          };
          code.when(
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
        code.loop("n", c.getType().getShape()[1], [&](Num j) {
          c(ik[0], j) = c(ik[0], j) + factor * b(ik[1], j);
        });
      });
    });
    return;
  }
  const RecursionLevel &level = plan.levels[depth];
  code.loop("batch",
            divideUp(level.getProducts(), level.subgrids * level.subgrids),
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
  Array sum(code, op.getSum());
  sum.round([&](ArrayRef<Num> here) {
    for (auto [array, tile] : llvm::zip_equal(op->getOperands(), top)) {
      ArrayRef<int64_t> shape = tile.getType().getShape();
      code.attributeTo(array);
      Array(code, array).forEachOwn(here, [&](ArrayRef<Num> i, Num word) {
        code.sendWord(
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
      code.when((i < sum.getShape()[0]) & (j < sum.getShape()[1]),
                [&] { sum.put({i, j}, top[kSum](slot)); });
    });
  });
}

void emitStrassen(PrimitiveCode &code, MatmulOp op) {
  markStrassen(op);
  Strassen(code, op).emit();
}

} // namespace mlir::grid
