//===- LowerBounds.cpp - Lower bounds on the figures ----------------------===//

#include "gridloom/Analysis/LowerBounds.h"

#include "gridloom/Machine/Units.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

std::optional<double> LowerBound::getRatio() const {
  if (value == 0)
    return std::nullopt;
  return static_cast<double>(reached) / static_cast<double>(value);
}

SmallVector<LowerBound, 2> getLowerBounds(const Figures &figures,
                                          const Description &machine) {
  SmallVector<LowerBound, 2> bounds = {
      {"work bound", "steps",
       machine.lanes == 1 ? "ceil(ops / processors)" : "ceil(ops / all lanes)",
       "any mapping of these ops",
       llvm::divideCeilSigned(figures.ops, machine.grid.size() * machine.lanes),
       figures.steps}};
  // Between stores a word takes no hop, and a packed one has no fixed price.
  if (Units units(machine); machine.stores.empty() && !machine.wordBytes)
    bounds.push_back(
        {"hop bound", "energy", "words x 1 hop", "any placement of these sends",
         units.toEnergy(figures.words * units.getQuanta(machine.prices.hop)),
         figures.energy});
  return bounds;
}

std::string describe(const LowerBound &bound) {
  std::string text;
  if (std::optional<double> ratio = bound.getRatio())
    text = llvm::formatv("{0:f2} times ", *ratio);
  return llvm::formatv("{0}the {1}, {2} = {3}, for {4}", text, bound.name,
                       bound.formula, bound.value, bound.scope);
}

} // namespace mlir::grid
