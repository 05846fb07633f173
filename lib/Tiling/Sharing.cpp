//===- Sharing.cpp - The words that tiles have in common ------------------===//

#include "Sharing.h"

#include "llvm/Support/MathExtras.h"

namespace mlir::grid::tiling {

/// The digits that move a tile up along one dimension and no other: the
/// innermost in time, and those that tell processors apart.
static SmallVector<Overlap, 4> findShifts(const ReusePlan &plan,
                                          const Movement &movement,
                                          unsigned dimension) {
  const Operand &operand = plan.getOperand(movement);
  SmallVector<Overlap, 4> shifts;
  for (auto [index, digit] : llvm::enumerate(plan.digits)) {
    if (index + 1 != movement.depth &&
        !(digit.isSpatial() && plan.reachesProcessors(movement)))
      continue;
    for (const Term &term : operand.dimensions[dimension].terms)
      if (term.loop == digit.loop && term.scale > 0 &&
          operand.countUses(term.loop) == 1)
        shifts.push_back({dimension, static_cast<unsigned>(index),
                          term.scale * digit.stride});
  }
  return shifts;
}

/// The share of the tiles that have one before them in `digit`.
static double getLaterShare(const Digit &digit) {
  return 1 - 1 / static_cast<double>(digit.size);
}

/// The best diagonal, if it saves a greater share than `saving`.
static std::optional<Diagonal>
findDiagonal(const ReusePlan &plan, ArrayRef<Overlap> shifts, double saving) {
  std::optional<Diagonal> best;
  for (const Overlap &major : shifts) {
    for (const Overlap &minor : shifts) {
      const Digit &first = plan.digits[major.digit];
      const Digit &second = plan.digits[minor.digit];
      if (first.loop == second.loop || !second.isSpatial() ||
          major.shift % minor.shift != 0)
        continue;
      int64_t ratio = major.shift / minor.shift;
      double share =
          getLaterShare(first) *
          (1 - static_cast<double>(ratio) / static_cast<double>(second.size));
      // Of two that are alike, the shorter chain.
      if (share > saving || (best && share == saving &&
                             first.size < plan.digits[best->major].size)) {
        saving = share;
        best = {major.dimension, major.digit, minor.digit, ratio};
      }
    }
  }
  return best;
}

static void findOverlap(const ReusePlan &plan, Movement &movement,
                        unsigned dimension) {
  SmallVector<Overlap, 4> shifts = findShifts(plan, movement, dimension);
  auto width = static_cast<double>(movement.shape[dimension]);
  const Overlap *best = nullptr;
  double saving = 0;
  for (const Overlap &each : shifts) {
    const Digit &digit = plan.digits[each.digit];
    double share =
        getLaterShare(digit) * (1 - static_cast<double>(each.shift) / width);
    if (share > saving && digit.stride == movement.tile[digit.loop]) {
      saving = share;
      best = &each;
    }
  }
  if (!movement.diagonal) {
    movement.diagonal = findDiagonal(plan, shifts, saving);
    if (movement.diagonal)
      return;
  }
  if (best && plan.digits[best->digit].isSpatial())
    movement.halos.push_back(*best);
  else if (best)
    movement.slide = *best;
}

void findOverlaps(const ReusePlan &plan, Movement &movement) {
  const Operand &operand = plan.getOperand(movement);
  if (operand.isOutput)
    return;
  for (auto [index, dimension] : llvm::enumerate(operand.dimensions))
    if (dimension.isLinear &&
        (dimension.span > 1 || dimension.terms.size() > 1))
      findOverlap(plan, movement, index);
}

/// Cuts the chains at the boundaries of tiers, and puts those that cross the
/// dearest first. A tile then enters each rectangle once.
static void cutAtTiers(const ReusePlan &plan, SmallVectorImpl<Field> &chains) {
  SmallVector<Field, 4> outer;
  for (const Tier &tier : llvm::reverse(plan.hierarchy.machine.tiers)) {
    for (Field &chain : chains) {
      int64_t side = getSide(tier.size, chain.axis);
      int64_t reach = chain.pitch * chain.count;
      if (reach <= side || side % chain.pitch != 0 ||
          (reach % side != 0 && reach != plan.used[chain.axis]))
        continue;
      outer.push_back({chain.axis, side, llvm::divideCeilSigned(reach, side)});
      chain.count = side / chain.pitch;
    }
  }
  llvm::erase_if(chains, [](const Field &chain) { return chain.count == 1; });
  chains.insert(chains.begin(), outer.begin(), outer.end());
}

/// The legs of a multicast along each of `lines` in turn.
static SmallVector<Field, 4> cutIntoLegs(const ReusePlan &plan,
                                         ArrayRef<Field> lines) {
  SmallVector<Field, 4> chains;
  for (const Field &line : lines) {
    int64_t reach = line.pitch * line.count;
    for (Leg leg : getLegs(line.count, plan.problem.radix)) {
      // The last chain of a line must not run on into the next line.
      bool overruns = line.count % (leg.stride * leg.length) != 0 &&
                      reach < plan.used[line.axis];
      chains.push_back({line.axis, line.pitch * leg.stride, leg.length,
                        overruns ? reach : 0});
    }
  }
  return chains;
}

void findChains(const ReusePlan &plan, Movement &movement) {
  SmallVector<Field, 4> lines;
  std::array<bool, 2> axes = {};
  for (const Digit &digit : plan.digits) {
    if (digit.isSpatial() && !plan.getOperand(movement).dependsOn(digit.loop)) {
      lines.push_back(digit.field);
      axes[digit.field.axis] = true;
    }
  }
  // Along one axis, a chain crosses each boundary once as it is.
  if (axes[0] && axes[1])
    cutAtTiers(plan, lines);
  movement.chains = cutIntoLegs(plan, lines);

  int64_t hops = 1;
  for (const Field &chain : movement.chains)
    hops = std::max(hops, chain.count - 1);
  if (movement.diagonal && plan.digits[movement.diagonal->major].isSpatial())
    hops = std::max(hops, plan.digits[movement.diagonal->major].size - 1);
  if (movement.shape.empty())
    return;
  Sizes fresh = movement.shape;
  if (movement.slide)
    fresh[movement.slide->dimension] = 0;
  movement.cut = llvm::max_element(fresh) - fresh.begin();
  int64_t length = movement.shape[movement.cut];
  movement.thickness = llvm::divideCeilSigned(length, hops);
  movement.slices = llvm::divideCeilSigned(length, movement.thickness);
}

} // namespace mlir::grid::tiling
