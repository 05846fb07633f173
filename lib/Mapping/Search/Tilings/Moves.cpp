//===- Moves.cpp - Tilings at random, and their neighbours ----------------===//

#include "../../Space/Resize.h"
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
    Sizes values = space.getValues(choice, gene);
    other.factors[gene] = values[draw(values.size())];
    if (space.normalize(other))
      choice = other;
  }
  for (Order &order : choice.orders)
    shuffle(*this, order);
  choice.isReversed = draw(2) == 1;
  return shrinkToFit(choice);
}

void TilingSearch::repair(Choice &choice, std::optional<unsigned> kept) {
  Resizer resizer(space, choice);
  for (unsigned slot = 0; slot < space.numSlots; ++slot) {
    while (!resizer.fits(slot)) {
      auto large =
          llvm::filter_to_vector(genesBySlot[slot], [&](unsigned gene) {
            return gene != kept && choice.factors[gene] > space.least[gene];
          });
      if (large.empty() && (!kept || space.getSlot(*kept) != slot))
        break;
      unsigned gene = large.empty() ? *std::exchange(kept, std::nullopt)
                                    : large[draw(large.size())];
      resizer.set(gene,
                  std::min(resizer.getLargest(gene), choice.factors[gene] - 1));
    }
  }
}

/// Changes one factor, and mostly lets another take or give up the difference.
void TilingSearch::resize(Choice &choice, unsigned gene) {
  Resizer resizer(space, choice);
  int64_t rest = std::min(space.getRest(choice, gene), space.most[gene]);
  int64_t old = choice.factors[gene];
  unsigned slot = space.getSlot(gene);
  switch (draw(6)) {
  case 0:
    resizer.set(gene, old == 1 ? rest : 1);
    break;
  case 1:
    resizer.set(gene, space.getNext(choice, gene));
    break;
  case 2:
    resizer.set(gene, space.getPrevious(choice, gene));
    break;
  case 3:
    resizer.set(gene, draw(2) == 0 ? (old + 1) / 2 : std::min(2 * old, rest));
    break;
  case 4:
    resizer.set(gene, old == rest ? 1 : rest);
    break;
  default:
    resizer.set(gene, 1 + static_cast<int64_t>(
                              draw(std::min<int64_t>(rest, 4 * old + 8))));
  }
  repair(choice, gene);
  ArrayRef<unsigned> rivals = genesBySlot[slot];
  if (unsigned other = rivals[draw(rivals.size())];
      other != gene && (slot < Space::kLocal || draw(4) != 0)) {
    resizer.set(other, resizer.getLargest(other));
    repair(choice, other);
  }
}

void TilingSearch::rearrange(Choice &choice) {
  Order &order = choice.orders[draw(choice.orders.size())];
  switch (draw(4)) {
  case 0:
    order = orders[draw(orders.size())];
    break;
  case 1:
    llvm::fill(choice.orders, orders[draw(orders.size())]);
    break;
  case 2:
    choice.isReversed = !choice.isReversed;
    break;
  default:
    auto *loop = order.begin() + draw(order.size());
    std::rotate(loop, loop + 1, order.end());
  }
}

/// Gives each of two loops the other's factors in some slots.
void TilingSearch::exchange(Choice &choice) {
  Resizer resizer(space, choice);
  unsigned first = draw(space.numLoops);
  unsigned second = draw(space.numLoops);
  size_t slots = 1 + draw(7);
  for (unsigned slot = 0; slot <= Space::kLocal; ++slot) {
    if ((slots >> slot & 1) == 0)
      continue;
    int64_t factor = choice.factors[space.getGene(first, slot)];
    resizer.set(space.getGene(first, slot),
                choice.factors[space.getGene(second, slot)]);
    resizer.set(space.getGene(second, slot), factor);
  }
  repair(choice);
}

Choice TilingSearch::mutate(Choice choice) {
  do {
    size_t kind = draw(10);
    if (kind < 2)
      rearrange(choice);
    else if (kind < 3)
      exchange(choice);
    else
      resize(choice, freeGenes[draw(freeGenes.size())]);
  } while (draw(2) == 0);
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
