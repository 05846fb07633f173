//===- Problem.cpp - What a tiling has to cover ---------------------------===//

#include "gridloom/Tiling/Problem.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::grid::tiling {

int64_t Dimension::getWidth(ArrayRef<int64_t> tile) const {
  int64_t width = span;
  for (const Term &term : terms) {
    int64_t moves = tile[term.loop] - 1;
    if (term.divisor > 1)
      moves = llvm::divideCeilSigned(moves, term.divisor);
    width += std::abs(term.scale) * moves;
  }
  return width;
}

unsigned Operand::countUses(unsigned loop) const {
  return llvm::count_if(dimensions, [&](const Dimension &dimension) {
    return llvm::any_of(dimension.terms,
                        [&](const Term &term) { return term.loop == loop; });
  });
}

Sizes Operand::getShape(ArrayRef<int64_t> tile) const {
  Sizes shape;
  for (const Dimension &dimension : dimensions)
    shape.push_back(dimension.getWidth(tile));
  return shape;
}

int64_t Operand::countWords(ArrayRef<int64_t> tile) const {
  int64_t words = 1;
  for (const Dimension &dimension : dimensions)
    words = multiply(words, dimension.getWidth(tile));
  return words;
}

SmallVector<std::string> Problem::getLoopNames() const {
  return llvm::map_to_vector(loops, [](const Loop &loop) { return loop.name; });
}

Sizes Problem::getExtents() const {
  return llvm::map_to_vector<8>(loops,
                                [](const Loop &loop) { return loop.extent; });
}

} // namespace mlir::grid::tiling
