//===- Ranking.cpp - Why each other mapping lost --------------------------===//

#include "Ranking.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

std::string describeLoss(Goal goal, double value, double least, bool isExact) {
  if (isExact && value == least)
    return ("ties on " + goal.getName() + ", and is no better otherwise").str();
  return llvm::formatv("{0}{1:f2} times the {2}",
                       isExact ? "" : "estimated at ",
                       (value + 1) / (least + 1), goal.getName());
}

bool isNoWorse(const Metrics &a, const Metrics &b) {
  return a.energy <= b.energy && a.depth <= b.depth && a.steps <= b.steps;
}

void markFront(Ranking &ranking, function_ref<bool(size_t)> mayBeOnFront) {
  SmallVector<std::pair<Contender *, Metrics>> rivals;
  for (auto [index, each] : llvm::enumerate(ranking))
    if (each.figures && mayBeOnFront(index))
      rivals.emplace_back(&each, Metrics::get(*each.figures));
  for (const auto &[contender, cost] : rivals)
    contender->isOnFront = llvm::none_of(rivals, [&](const auto &other) {
      return isNoWorse(other.second, cost) &&
             (other.first < contender || !isNoWorse(cost, other.second));
    });
}

std::string describe(const Contender &contender) {
  if (!contender.figures)
    return contender.name;
  return llvm::formatv("{0} (energy {1}, depth {2}, steps {3})", contender.name,
                       contender.figures->energy, contender.figures->depth,
                       contender.figures->steps);
}

} // namespace mlir::grid
