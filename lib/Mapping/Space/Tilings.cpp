//===- Tilings.cpp - The tilings among which a search chooses -------------===//

#include "Tilings.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::grid::tiling {

using llvm::divideCeilSigned;

static int64_t getCanonical(int64_t factor, int64_t rest) {
  return factor == 1 ? 1
                     : divideCeilSigned(rest, divideCeilSigned(rest, factor));
}

int64_t getNextFactor(int64_t factor, int64_t extent) {
  return divideCeilSigned(
      extent, std::max<int64_t>(divideCeilSigned(extent, factor) - 1, 1));
}

Space::Space(const Problem &problem, const Hierarchy &hierarchy)
    : problem(problem), hierarchy(hierarchy), numLoops(problem.loops.size()),
      numSlots(kLocal + hierarchy.getNumLevels()),
      least(size_t{numLoops} * numSlots, 1) {
  for (const Loop &loop : problem.loops) {
    for (unsigned axis : {0, 1})
      most.push_back(
          loop.kind == Loop::Kind::Ordered
              ? 1
              : std::min(loop.extent, getSide(hierarchy.machine.grid, axis)));
    most.append(numSlots - kLocal, loop.extent);
  }
}

SmallVector<unsigned> Space::getFreeGenes() const {
  return llvm::filter_to_vector(
      llvm::seq<unsigned>(least.size()),
      [&](unsigned gene) { return least[gene] < most[gene]; });
}

int64_t Space::getRest(const Choice &choice, unsigned gene) const {
  int64_t rest = problem.loops[gene / numSlots].extent;
  for (unsigned before = gene - getSlot(gene); before < gene; ++before)
    if (choice.factors[before] > 1)
      rest = divideCeilSigned(rest, choice.factors[before]);
  return rest;
}

int64_t Space::getFirst(const Choice &choice, unsigned gene) const {
  return getCanonical(least[gene], getRest(choice, gene));
}

int64_t Space::getNext(const Choice &choice, unsigned gene) const {
  int64_t next = getNextFactor(choice.factors[gene], getRest(choice, gene));
  return next <= most[gene] ? next : choice.factors[gene];
}

int64_t Space::getPrevious(const Choice &choice, unsigned gene) const {
  return getCanonical(std::max(choice.factors[gene] - 1, least[gene]),
                      getRest(choice, gene));
}

Sizes Space::getValues(const Choice &choice, unsigned gene) const {
  constexpr int64_t kAllBelow = 16;
  constexpr int kNear = 3;
  int64_t rest = getRest(choice, gene);
  int64_t limit = std::min(rest, most[gene]);
  Sizes values = {getCanonical(limit, rest)};
  auto add = [&](int64_t value) {
    if (value >= least[gene] && value <= limit)
      values.push_back(getCanonical(value, rest));
  };
  for (int64_t value = 1; value < limit;
       value += value < kAllBelow ? 1 : llvm::bit_floor<uint64_t>(value) / 2)
    add(value);
  Choice up = choice;
  Choice down = choice;
  for (int step = 0; step < kNear; ++step) {
    add(up.factors[gene] = getNext(up, gene));
    add(down.factors[gene] = getPrevious(down, gene));
  }
  llvm::sort(values);
  values.erase(llvm::unique(values), values.end());
  return values;
}

Choice Space::getLeast() const {
  Choice choice{least,
                SmallVector<Order, 2>(hierarchy.getNumLevels(),
                                      llvm::to_vector<8>(llvm::seq(numLoops)))};
  normalize(choice);
  return choice;
}

/// An ordered loop may have no factor inside one of a later ordered loop.
void Space::keepOrder(Choice &choice) const {
  unsigned outermost = kLocal;
  for (unsigned loop = numLoops; loop-- > 0;) {
    if (problem.loops[loop].kind != Loop::Kind::Ordered)
      continue;
    int64_t rest = problem.loops[loop].extent;
    for (unsigned slot = kLocal, inner = outermost; slot < numSlots; ++slot) {
      int64_t &factor = choice.factors[getGene(loop, slot)];
      if (slot < inner || rest == 1)
        factor = 1;
      if (factor > 1)
        outermost = slot;
      rest = divideCeilSigned(rest, factor);
    }
    if (rest > 1)
      outermost = numSlots;
  }
}

/// Keeps a dataflow's operand in place, and puts the ordered loops among those
/// that are moving in the source's order.
void Space::settle(Order &order, function_ref<bool(unsigned)> isMoving) const {
  if (stationary) {
    Order staying;
    llvm::erase_if(order, [&](unsigned loop) {
      return !stationary->dependsOn(loop) && (staying.push_back(loop), true);
    });
    order.append(staying);
  }
  unsigned next = 0;
  auto isOrdered = [&](unsigned loop) {
    return problem.loops[loop].kind == Loop::Kind::Ordered && isMoving(loop);
  };
  for (unsigned &loop : llvm::make_filter_range(order, isOrdered)) {
    while (!isOrdered(next))
      ++next;
    loop = next++;
  }
}

bool Space::normalize(Choice &choice) const {
  std::array<int64_t, 2> used = {1, 1};
  for (unsigned gene = 0; gene < least.size(); ++gene)
    choice.factors[gene] =
        std::clamp(choice.factors[gene], least[gene], most[gene]);
  keepOrder(choice);
  for (unsigned loop = 0; loop < numLoops; ++loop) {
    int64_t rest = problem.loops[loop].extent;
    for (unsigned slot = 0; slot < numSlots; ++slot) {
      int64_t &factor = choice.factors[getGene(loop, slot)];
      if (factor == 1)
        continue;
      factor = getCanonical(factor, rest);
      rest = divideCeilSigned(rest, factor);
      if (slot >= kLocal)
        continue;
      used[slot] *= factor;
      if (used[slot] > getSide(hierarchy.machine.grid, slot))
        return false;
    }
  }
  for (auto [level, order] : llvm::enumerate(choice.orders))
    settle(order,
           [&](unsigned loop) { return getTrips(choice, loop, level) > 1; });
  return true;
}

int64_t Space::getTrips(const Choice &choice, unsigned loop,
                        unsigned level) const {
  unsigned last = getGene(loop, numSlots - 1);
  return level == 0
             ? divideCeilSigned(getRest(choice, last), choice.factors[last])
             : choice.factors[last + 1 - level];
}

MutableArrayRef<unsigned> Space::getMoving(Choice &choice,
                                           unsigned level) const {
  auto isIdle = [&](unsigned loop) {
    return getTrips(choice, loop, level) == 1;
  };
  Order &order = choice.orders[level];
  std::ranges::sort(
      order, {}, [&](unsigned loop) { return std::pair(!isIdle(loop), loop); });
  return MutableArrayRef(order).drop_while(isIdle);
}

Tiling Space::getTiling(const Choice &choice) const {
  Tiling tiling{.numLevels = hierarchy.getNumLevels()};
  auto add = [&](unsigned loop, int64_t size, Place place, unsigned level) {
    if (size > 1)
      tiling.factors.push_back({loop, size, place, level});
  };
  for (auto [level, order] : llvm::enumerate(choice.orders))
    for (unsigned loop : order)
      add(loop, getTrips(choice, loop, level), Place::Time, level);
  for (auto [slot, place] :
       llvm::enumerate(std::array{Place::Row, Place::Col, Place::Local})) {
    for (unsigned index = 0; index < numLoops; ++index) {
      unsigned loop =
          choice.isReversed && slot < kLocal ? numLoops - 1 - index : index;
      add(loop, choice.factors[getGene(loop, slot)], place, 0);
    }
  }
  return tiling;
}

// Only the innermost loops of a level matter: a tile stays while they leave it
// alone, and then slides with the first that moves it.
SmallVector<Order, 0> Space::getUsefulOrders() const {
  SmallVector<Order, 0> orders = {getLeast().orders.front()};
  auto add = [&](const Operand &first, const Operand &second, unsigned slides) {
    Order order = llvm::to_vector<8>(llvm::seq(numLoops));
    std::ranges::sort(order, {}, [&](unsigned loop) {
      return std::tuple(problem.loops[loop].extent > 1, !first.dependsOn(loop),
                        loop == slides, !second.dependsOn(loop), loop);
    });
    settle(order, [](unsigned) { return true; });
    if (!llvm::is_contained(orders, order))
      orders.push_back(order);
  };
  for (const Operand &first : problem.operands) {
    for (const Operand &second : problem.operands)
      add(first, second, numLoops);
    for (const Dimension &dimension : first.dimensions)
      if (dimension.span > 1 || dimension.terms.size() > 1)
        for (const Term &term : dimension.terms)
          add(first, problem.operands.back(), term.loop);
  }
  return orders;
}

} // namespace mlir::grid::tiling
