//===- Tiles.cpp - The tiles of a kernel, in generated code ---------------===//

#include "Tiles.h"

#include "gridloom/Dialect/AffineTerms.h"

namespace mlir::grid::tiling {

Num both(Num a, Num b) {
  if (std::optional<int64_t> known = a.getLiteral())
    return *known ? b : a;
  if (std::optional<int64_t> known = b.getLiteral())
    return *known ? a : b;
  return a & b;
}

Num evaluate(AffineExpr expr, ArrayRef<Num> loops) {
  return grid::evaluate(AffineMap::get(loops.size(), 0, expr), loops).front();
}

Num evaluate(const Condition &condition, ArrayRef<Num> loops) {
  Num fails = condition.empty() ? 0 : 1;
  for (IntegerSet piece : condition) {
    Num holds = 1;
    for (auto [slack, isEquality] :
         llvm::zip(piece.getConstraints(), piece.getEqFlags())) {
      Num value = evaluate(slack, loops);
      holds = both(holds, isEquality ? value == 0 : value >= 0);
    }
    fails = both(fails, !holds);
  }
  return !fails;
}

void Box::dropFront(unsigned dimension, Num count) {
  first[dimension] = first[dimension] + count;
  size[dimension] = size[dimension] - count;
}

void Box::clip(unsigned dimension, Num begin, Num end) {
  end = min(end, first[dimension] + size[dimension]);
  first[dimension] = max(first[dimension], begin);
  size[dimension] = end - first[dimension];
}

Range evaluate(const Bounds &bounds, ArrayRef<Num> loops) {
  Range range{evaluate(bounds.lower.front(), loops),
              evaluate(bounds.upper.front(), loops)};
  for (AffineExpr lower : llvm::drop_begin(bounds.lower))
    range.first = max(range.first, evaluate(lower, loops));
  for (AffineExpr upper : llvm::drop_begin(bounds.upper))
    range.end = min(range.end, evaluate(upper, loops));
  return range;
}

Tile getWhole(const Kernel &kernel, ArrayRef<Num> loops) {
  Tile whole{Nums(loops), Nums(loops.size(), 1)};
  for (auto [index, bounds] : llvm::enumerate(kernel.bounds)) {
    if (bounds.lower.empty())
      continue;
    Range range = evaluate(bounds, loops);
    whole.first[index] = range.first;
    whole.count[index] = range.end - range.first;
  }
  return whole;
}

Tile getPart(Tile tile, const Digit &digit, Num index) {
  Num &count = tile.count[digit.loop];
  bool isEven = count.getLiteral().value_or(-1) % digit.stride == 0;
  Num skipped = index * digit.stride;
  tile.first[digit.loop] = tile.first[digit.loop] + skipped;
  count = isEven ? digit.stride : min(count - skipped, digit.stride);
  return tile;
}

/// The least value of `expr` over a tile, and how far the greatest lies above.
static std::pair<Num, Num> getReach(AffineExpr expr, const Tile &tile,
                                    const Problem &problem) {
  AffineTerms terms(expr);
  Num least = terms.constant;
  Num reach = 0;
  for (auto [atom, factor] : terms.factors) {
    std::pair<Num, Num> own;
    auto binary = dyn_cast<AffineBinaryOpExpr>(atom);
    if (!changesWithinTiles(atom, problem)) {
      own = {evaluate(atom, tile.first), 0};
    } else if (!binary) {
      unsigned loop = cast<AffineDimExpr>(atom).getPosition();
      own = {tile.first[loop], tile.count[loop] - 1};
    } else if (atom.getKind() == AffineExprKind::Mod) {
      own = {0, evaluate(binary.getRHS(), {}) - 1};
    } else {
      auto [low, width] = getReach(binary.getLHS(), tile, problem);
      AffineExpr divide = getAffineBinaryOpExpr(
          atom.getKind(), getAffineDimExpr(0, expr.getContext()),
          binary.getRHS());
      own.first = evaluate(divide, low);
      own.second = evaluate(divide, low + width) - own.first;
    }
    least = least + (factor > 0 ? own.first : own.first + own.second) * factor;
    reach = reach + own.second * std::abs(factor);
  }
  return {least, reach};
}

Box getBox(const View &view, const Problem &problem, const Tile &tile) {
  Box box;
  for (const Axis &axis : view.axes) {
    auto [least, reach] = getReach(axis.coordinate, tile, problem);
    box.first.push_back(least);
    box.size.push_back(reach + axis.span);
  }
  return box;
}

} // namespace mlir::grid::tiling
