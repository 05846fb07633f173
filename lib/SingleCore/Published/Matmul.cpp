//===- Matmul.cpp - Recursive blocking, and Strassen's algorithm ----------===//

#include "Published.h"

#include "gridloom/Dialect/Arithmetic.h"

namespace mlir::grid::core {
namespace {

/// A rectangle of a matrix. Words beyond it are zeros.
struct Block {
  Id get(int64_t row, int64_t col) const {
    return row < rows && col < cols ? at(row, col) : kNone;
  }
  Id &at(int64_t row, int64_t col) const { return words[row * pitch + col]; }
  /// Quadrants are numbered row-major. For an odd extent, the top or left half
  /// is the larger.
  Block getQuadrant(int number) const {
    int64_t top = (rows + 1) / 2;
    int64_t left = (cols + 1) / 2;
    bool isLow = number >= 2;
    bool isRight = number % 2 == 1;
    Block part{words, pitch, isLow ? rows - top : top,
               isRight ? cols - left : left};
    if (part.rows > 0 && part.cols > 0)
      part.words = &at(isLow ? top : 0, isRight ? left : 0);
    return part;
  }

  Id *words;
  int64_t pitch;
  int64_t rows;
  int64_t cols;
};

/// A matrix of zeros, with the extents of the first quadrant of another.
struct Temporary : Block {
  explicit Temporary(const Block &whole)
      : Block(whole.getQuadrant(0)), storage(rows * cols, kNone) {
    words = storage.data();
    pitch = cols;
  }

  std::vector<Id> storage;
};

/// The sign with which each quadrant enters a sum.
using Signs = std::array<int, 4>;

class Multiplier : public Arithmetic {
public:
  using Arithmetic::Arithmetic;

  void byBlocks(const Block &a, const Block &b, const Block &c);
  void byStrassen(const Block &a, const Block &b, const Block &c);

private:
  void accumulate(const Block &sum, const Block &term, int sign);
};

} // namespace

void Multiplier::byBlocks(const Block &a, const Block &b, const Block &c) {
  if (a.rows == 0 || a.cols == 0 || b.cols == 0 || kernel.isTooLarge())
    return;
  if (a.rows == 1 && a.cols == 1 && b.cols == 1) {
    c.at(0, 0) = add(c.at(0, 0), multiply(a.at(0, 0), b.at(0, 0)));
    return;
  }
  // Each product shares a block with the one before.
  for (auto [i, k, j] : std::array<std::array<int, 3>, 8>{{{0, 0, 0},
                                                           {0, 1, 0},
                                                           {0, 1, 1},
                                                           {0, 0, 1},
                                                           {1, 0, 1},
                                                           {1, 1, 1},
                                                           {1, 1, 0},
                                                           {1, 0, 0}}})
    byBlocks(a.getQuadrant(2 * i + k), b.getQuadrant(2 * k + j),
             c.getQuadrant(2 * i + j));
}

void Multiplier::accumulate(const Block &sum, const Block &term, int sign) {
  for (int64_t row = 0; sign != 0 && row < sum.rows; ++row)
    for (int64_t col = 0; col < sum.cols; ++col)
      sum.at(row, col) = sign > 0
                             ? add(sum.at(row, col), term.get(row, col))
                             : subtract(sum.at(row, col), term.get(row, col));
}

void Multiplier::byStrassen(const Block &a, const Block &b, const Block &c) {
  if (std::min({a.rows, a.cols, b.cols}) <= 1 || kernel.isTooLarge())
    return byBlocks(a, b, c);
  // For each product: the quadrants of A and of B that form its factors, and
  // those of C to which it is added.
  static constexpr std::array<std::array<Signs, 3>, 7> kProducts = {
      {{{{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}}},
       {{{0, 0, 1, 1}, {1, 0, 0, 0}, {0, 0, 1, -1}}},
       {{{1, 0, 0, 0}, {0, 1, 0, -1}, {0, 1, 0, 1}}},
       {{{0, 0, 0, 1}, {-1, 0, 1, 0}, {1, 0, 1, 0}}},
       {{{1, 1, 0, 0}, {0, 0, 0, 1}, {-1, 1, 0, 0}}},
       {{{-1, 0, 1, 0}, {1, 1, 0, 0}, {0, 0, 0, 1}}},
       {{{0, 1, 0, -1}, {0, 0, 1, 1}, {1, 0, 0, 0}}}}};
  auto combine = [&](const Block &whole, const Signs &signs, const Block &sum) {
    for (int sign : {1, -1})
      for (int number : llvm::seq(4))
        if (signs[number] == sign)
          accumulate(sum, whole.getQuadrant(number), sign);
  };
  for (const auto &[left, right, shares] : kProducts) {
    Temporary first(a);
    Temporary second(b);
    Temporary product(c);
    combine(a, left, first);
    combine(b, right, second);
    byStrassen(first, second, product);
    for (int number : llvm::seq(4))
      accumulate(c.getQuadrant(number), product, shares[number]);
  }
}

void multiply(Kernel &kernel, MatmulOp op, Words left, Words right, Words sum) {
  auto getBlock = [](Words words, MemRefType type) {
    return Block{words.data(), type.getDimSize(1), type.getDimSize(0),
                 type.getDimSize(1)};
  };
  Type type = op.getSum().getType().getElementType();
  Id zero = kernel.getLiteral(Builder(op).getZeroAttr(type));
  llvm::replace(sum, zero, kNone);
  Multiplier multiplier(kernel, type, op.getLoc());
  bool isStrassen = op.getAlgorithm() == Algorithm::S3mm;
  if (isStrassen)
    markStrassen(op);
  std::invoke(isStrassen ? &Multiplier::byStrassen : &Multiplier::byBlocks,
              multiplier, getBlock(left, op.getLeft().getType()),
              getBlock(right, op.getRight().getType()),
              getBlock(sum, op.getSum().getType()));
  llvm::replace(sum, kNone, zero);
}

} // namespace mlir::grid::core
