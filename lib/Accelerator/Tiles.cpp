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

OperandTransfer::OperandTransfer(RoundCode &code, const ReusePlan &plan,
                                 const View &view, const TileTransfer &op,
                                 Value far)
    : code(code), plan(plan), movement(plan.movements.front()),
      operand(plan.getOperand(movement)), buffer(op.tile),
      held{code.getNums(op.first), code.getNums(op.count)}, view(view),
      far(far) {
  for (auto [loop, count] : llvm::zip_equal(plan.problem.loops, held.count))
    if (loop.kind == Loop::Kind::Sequential)
      count = 1;
  if (op.outer)
    origin = code.getNums(op.origin);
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

Num OperandTransfer::getShared(const Tile &tile, const Overlap &overlap) const {
  const Digit &digit = plan.digits[overlap.digit];
  return max(getBox(tile).size[overlap.dimension] -
                 tile.count[digit.loop] * (overlap.shift / digit.stride),
             0);
}

Box OperandTransfer::getFresh(const Tile &tile) const {
  Box fresh{Nums(view.axes.size(), 0), getBox(tile).size};
  if (movement.slide)
    fresh.dropFront(movement.slide->dimension,
                    select(follows, getShared(tile, *movement.slide), 0));
  return fresh;
}

void OperandTransfer::slide(const Tile &tile, const Processor &here) const {
  if (!movement.slide)
    return;
  unsigned dimension = movement.slide->dimension;
  Box kept{Nums(view.axes.size(), 0), getBox(tile).size};
  Nums front = kept.first;
  kept.first[dimension] = movement.slide->shift;
  kept.size[dimension] = getFresh(tile).first[dimension];
  code.send(buffer, kept.first, kept.size, buffer, front, here);
}

/// Turns the coordinates of `words` into subscripts, from `dimension` on.
void OperandTransfer::forEachAtHome(const Tile &tile, Box words, Nums near,
                                    unsigned dimension, Send send) const {
  if (dimension == view.axes.size())
    return send(words.first, words.size, near);
  const Axis &axis = view.axes[dimension];
  Num start = evaluate(axis.origin, tile.first);
  auto finish = [&](Num subscript, Num size, Num place) {
    words.first[dimension] = subscript;
    words.size[dimension] = size;
    if (axis.mayLeave)
      words.clip(dimension, 0,
                 cast<BufferType>(far.getType()).getShape()[dimension]);
    near[dimension] = place + (words.first[dimension] - subscript);
    forEachAtHome(tile, words, near, dimension + 1, send);
  };
  Num first = words.first[dimension];
  Num place = near[dimension];
  if (axis.isContiguous())
    return finish(first + start, words.size[dimension], place);
  code.loop("word", words.size[dimension], [&](Num word) {
    Num subscript = (first + word) * axis.stride + start;
    if (axis.period > 0)
      subscript =
          evaluate(code.builder.getAffineDimExpr(0) % axis.period, subscript) +
          evaluate(axis.shift, tile.first);
    finish(subscript, 1, place + word);
  });
}

void OperandTransfer::forEachPiece(const Tile &tile, const Box &part,
                                   Send send) const {
  Box words{getBox(tile).first, part.size};
  for (auto [index, word] : llvm::enumerate(words.first))
    word = word - (origin ? (*origin)[index] : 0) + part.first[index];
  if (origin)
    send(words.first, words.size, part.first);
  else
    forEachAtHome(tile, words, part.first, 0, send);
}

void OperandTransfer::fetch(const Tile &tile, const Box &part, Value near,
                            const Processor &target) const {
  bookAs("fetch");
  forEachPiece(tile, part,
               [&](ArrayRef<Num> from, ArrayRef<Num> size, ArrayRef<Num> to) {
                 code.send(far, from, size, near, to, target);
               });
}

void OperandTransfer::writeBack(const Tile &tile, const Box &part,
                                Value near) const {
  bookAs("write-back");
  forEachPiece(tile, part,
               [&](ArrayRef<Num> to, ArrayRef<Num> size, ArrayRef<Num> from) {
                 code.send(near, from, size, far, to, {});
               });
}

} // namespace mlir::grid::tiling
