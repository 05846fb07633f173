//===- Exhaustive.cpp - Every canonical tiling, in every order ------------===//

#include "TilingSearch.h"

namespace mlir::grid::tiling {

/// Permutes the loops that have a factor at `level`, and at those after it.
static void visitOrders(TilingSearch &search, Choice &choice,
                        const Tiling &tiling, unsigned level) {
  if (level == choice.orders.size()) {
    for (bool isReversed : {false, true}) {
      choice.isReversed = isReversed;
      search.offer(choice);
    }
    return;
  }
  auto isIdle = [&](unsigned loop) {
    return llvm::none_of(tiling.factors, [&](const Tiling::Factor &factor) {
      return factor.place == Place::Time && factor.level == level &&
             factor.loop == loop;
    });
  };
  Order &order = choice.orders[level];
  std::ranges::sort(
      order, {}, [&](unsigned loop) { return std::pair(!isIdle(loop), loop); });
  auto moving = MutableArrayRef(order).drop_while(isIdle);
  do
    visitOrders(search, choice, tiling, level + 1);
  while (!search.isSpent() && std::ranges::next_permutation(moving).found);
}

static void visitFactors(TilingSearch &search, Choice choice, unsigned gene) {
  const Space &space = search.space;
  if (gene == choice.factors.size())
    return visitOrders(search, choice, space.getTiling(choice), 0);
  while (!search.isSpent()) {
    if (Choice copy = choice; !space.normalize(copy))
      return;
    visitFactors(search, choice, gene + 1);
    int64_t next = space.getNext(choice, gene);
    if (std::exchange(choice.factors[gene], next) >= next)
      return;
  }
}

void TilingSearch::enumerate() { visitFactors(*this, space.getLeast(), 0); }

} // namespace mlir::grid::tiling
