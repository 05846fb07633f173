//===- LowerBounds.cpp - What a figure cannot go below --------------------===//

#include "gridloom/Analysis/LowerBounds.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

std::optional<double> LowerBound::getRatio() const {
  if (value == 0)
    return std::nullopt;
  return static_cast<double>(reached) / static_cast<double>(value);
}

SmallVector<LowerBound, 2> getLowerBounds(const Figures &figures,
                                          Geometry grid) {
  return {{"work bound", "steps", "ceil(ops / processors)",
           "any mapping of these ops",
           llvm::divideCeilSigned(figures.ops, grid.size()), figures.steps},
          {"hop bound", "energy", "words x 1 hop",
           "any placement of these sends", figures.words, figures.energy}};
}

std::string describe(const LowerBound &bound) {
  std::string text;
  if (std::optional<double> ratio = bound.getRatio())
    text = llvm::formatv("{0:f2} times ", *ratio);
  return llvm::formatv("{0}the {1}, {2} = {3}, for {4}", text, bound.name,
                       bound.formula, bound.value, bound.scope);
}

} // namespace mlir::grid
