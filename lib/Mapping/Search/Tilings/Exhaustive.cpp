//===- Exhaustive.cpp - Every canonical tiling, in every order ------------===//

#include "TilingSearch.h"

namespace mlir::grid::tiling {

/// Permutes the loops that have a factor at `level`, and at those after it.
static void visitOrders(TilingSearch &search, Choice &choice, unsigned level) {
  if (level == choice.orders.size()) {
    for (bool isReversed : {false, true}) {
      choice.isReversed = isReversed;
      search.offer(choice);
    }
    return;
  }
  MutableArrayRef<unsigned> moving = search.space.getMoving(choice, level);
  do
    visitOrders(search, choice, level + 1);
  while (!search.isSpent() && std::ranges::next_permutation(moving).found);
}

static void visitFactors(TilingSearch &search, Choice choice, unsigned gene) {
  const Space &space = search.space;
  if (gene == choice.factors.size())
    return visitOrders(search, choice, 0);
  while (!search.isSpent()) {
    if (Choice copy = choice; !space.normalize(copy))
      return;
    visitFactors(search, choice, gene + 1);
    int64_t next = space.getNext(choice, gene);
    if (std::exchange(choice.factors[gene], next) >= next)
      return;
  }
}

void TilingSearch::enumerate() {
  visitFactors(*this, space.getLeast(), 0);
  bound = isSpent() ? 0 : bestValue;
}

} // namespace mlir::grid::tiling
