//===- Moves.cpp - Tilings at random, and their neighbours ----------------===//

#include "TilingSearch.h"

namespace mlir::grid::tiling {

template <typename List>
static void shuffle(TilingSearch &search, List &list) {
  for (size_t left = list.size(); left > 1; --left)
    std::swap(list[left - 1], list[search.draw(left)]);
}

Scored TilingSearch::sample() {
  Choice choice = space.getLeast();
  SmallVector<unsigned> genes = freeGenes;
  shuffle(*this, genes);
  for (unsigned gene : genes) {
    Choice other = choice;
    redraw(other, gene);
    if (space.normalize(other))
      choice = other;
  }
  for (Order &order : choice.orders)
    shuffle(*this, order);
  choice.isReversed = draw(2) == 1;
  return shrinkToFit(choice);
}

Choice TilingSearch::mutate(Choice choice) {
  ArrayRef<unsigned> genes = freeGenes;
  unsigned gene = genes[draw(genes.size())];
  unsigned other = genes[draw(genes.size())];
  Order &order = choice.orders[draw(choice.orders.size())];
  switch (draw(5)) {
  case 0:
    std::swap(order[gene / space.numSlots], order[other / space.numSlots]);
    choice.isReversed = draw(2) == 1;
    break;
  case 1:
    redraw(choice, gene);
    break;
  case 2:
    std::swap(choice.factors[gene], choice.factors[other]);
    break;
  case 3:
    choice.factors[other] = (choice.factors[other] + 1) / 2;
    choice.factors[gene] *= 2;
    break;
  default:
    choice.factors[other] = space.getPrevious(choice, other);
    choice.factors[gene] = space.getNext(choice, gene);
  }
  return choice;
}

/// Takes all factors of a loop, and each order, from one parent or the other.
Choice TilingSearch::cross(Choice child, const Choice &other) {
  for (unsigned loop = 0; loop < space.numLoops; ++loop)
    if (unsigned first = space.getGene(loop, 0); draw(2) == 1)
      std::copy_n(&other.factors[first], space.numSlots, &child.factors[first]);
  for (auto [own, theirs] : llvm::zip_equal(child.orders, other.orders))
    if (draw(2) == 1)
      own = theirs;
  return child;
}

} // namespace mlir::grid::tiling
