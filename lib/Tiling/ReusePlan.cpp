//===- ReusePlan.cpp - How the operands of a tiling move ------------------===//

#include "gridloom/Tiling/ReusePlan.h"

#include "Sharing.h"

#include "llvm/Support/MathExtras.h"

namespace mlir::grid::tiling {

static void addDigits(ReusePlan &plan, const Tiling &tiling) {
  unsigned numLevels = plan.hierarchy.getNumLevels();
  Sizes covered(plan.problem.loops.size(), 1);
  std::array<int64_t, 2> pitches = {1, 1};
  plan.tiles.assign(numLevels + 1, covered);
  for (const Tiling::Factor &factor : llvm::reverse(tiling.factors)) {
    if (factor.size == 1)
      continue;
    int64_t extent = plan.problem.loops[factor.loop].extent;
    Digit digit{factor, covered[factor.loop]};
    digit.size =
        std::min(factor.size, llvm::divideCeilSigned(extent, digit.stride));
    if (digit.size == 1)
      continue;
    if (factor.isSpatial()) {
      unsigned axis = factor.place == Place::Row ? 0 : 1;
      digit.field = {axis, pitches[axis], digit.size};
      pitches[axis] *= digit.size;
      digit.level = numLevels - 1;
    } else if (factor.place == Place::Local) {
      digit.level = numLevels;
    } else {
      ++plan.numTimeDigits;
    }
    covered[factor.loop] = std::min(extent, digit.stride * digit.size);
    for (unsigned level = 0; level <= digit.level; ++level)
      plan.tiles[level][factor.loop] = covered[factor.loop];
    plan.digits.push_back(digit);
  }
  std::ranges::reverse(plan.digits);
  plan.used = pitches;
}

/// Sums end, and inputs start, at row and column 0.
static bool shouldMirror(const ReusePlan &plan, unsigned axis) {
  bool sums = llvm::any_of(plan.digits, [&](const Digit &digit) {
    return digit.isSpatial() && digit.field.axis == axis &&
           plan.problem.loops[digit.loop].kind == Loop::Kind::Reducible;
  });
  const Hierarchy &hierarchy = plan.hierarchy;
  const Store &store =
      hierarchy.machine
          .stores[hierarchy.getSource(hierarchy.getNumLevels(), sums)];
  return llvm::is_contained(store.edges, axis ? Edge::East : Edge::South) &&
         !llvm::is_contained(store.edges, axis ? Edge::West : Edge::North);
}

static void chooseEdge(const ReusePlan &plan, Movement &movement) {
  const Description &machine = plan.hierarchy.machine;
  int64_t least = std::numeric_limits<int64_t>::max();
  for (Edge edge : machine.stores[movement.source].edges) {
    unsigned axis = getAxis(edge);
    bool far = isFar(edge) != plan.isMirrored[axis];
    int64_t last = plan.getLastLeader(movement, axis);
    // Twice the mean distance of those that take a tile from the port.
    int64_t way = far ? 2 * (getSide(machine.grid, axis) - 1) - last : last;
    if (way >= least)
      continue;
    least = way;
    constexpr std::array<std::array<Edge, 2>, 2> kEdges = {
        {{Edge::North, Edge::South}, {Edge::West, Edge::East}}};
    movement.edge = kEdges[axis][far];
  }
  if (!machine.isSystolic)
    return;
  auto skips = [&](const Overlap &halo) {
    return plan.digits[halo.digit].field.pitch > 1;
  };
  movement.isRelayed =
      least > 0 || llvm::any_of(movement.halos, skips) ||
      llvm::any_of(movement.chains,
                   [](const Field &chain) { return chain.pitch > 1; }) ||
      (movement.diagonal &&
       distance({}, plan.getOffset(*movement.diagonal)) > 1);
}

static void addMovement(ReusePlan &plan, unsigned operand, unsigned level,
                        unsigned source, unsigned memory) {
  const Operand &words = plan.problem.operands[operand];
  Movement &movement = plan.movements.emplace_back();
  movement.operand = operand;
  movement.level = level;
  movement.memory = memory;
  movement.source = source;
  movement.shape = words.getShape(plan.tiles[level]);
  for (unsigned index = plan.numTimeDigits; index-- > 0 && !movement.depth;)
    if (plan.digits[index].level < level &&
        words.dependsOn(plan.digits[index].loop))
      movement.depth = index + 1;
  findOverlaps(plan, movement);
  int64_t volume = movement.words = getVolume(movement.shape);
  if (!plan.reachesProcessors(movement))
    return;

  findChains(plan, movement);
  chooseEdge(plan, movement);
  if (movement.isRelayed)
    movement.words += volume;
  // A slice of partial sums arrives beside the processor's own.
  if (words.isOutput && !movement.chains.empty())
    movement.words +=
        movement.shape.empty()
            ? 1
            : volume / movement.shape[movement.cut] * movement.thickness;
}

ReusePlan::ReusePlan(const Problem &problem, const Hierarchy &hierarchy,
                     const Tiling &tiling)
    : problem(problem), hierarchy(hierarchy) {
  addDigits(*this, tiling);
  isMirrored = {shouldMirror(*this, 0), shouldMirror(*this, 1)};
  for (unsigned level = 1; level <= hierarchy.getNumLevels(); ++level)
    for (auto [index, operand] : llvm::enumerate(problem.operands))
      if (std::optional<unsigned> memory =
              hierarchy.getMemory(level, operand.isOutput))
        addMovement(*this, index, level,
                    hierarchy.getSource(level, operand.isOutput), *memory);
}

ReusePlan::ReusePlan(const Problem &problem, const Hierarchy &hierarchy,
                     const Tiling &tiling, unsigned source, unsigned memory,
                     std::array<bool, 2> isMirrored)
    : problem(problem), hierarchy(hierarchy), isMirrored(isMirrored) {
  addDigits(*this, tiling);
  addMovement(*this, 0, hierarchy.getNumLevels(), source, memory);
}

int64_t ReusePlan::getLastLeader(const Movement &movement,
                                 unsigned axis) const {
  int64_t last = 0;
  for (const Digit &digit : ArrayRef(digits).drop_front(numTimeDigits))
    if (digit.isSpatial() && digit.field.axis == axis &&
        getOperand(movement).dependsOn(digit.loop))
      last += digit.field.pitch * (digit.size - 1);
  return last;
}

Point ReusePlan::getOffset(const Diagonal &diagonal) const {
  Point offset;
  auto add = [&](const Digit &digit, int64_t values) {
    if (digit.isSpatial())
      (digit.field.axis ? offset.col : offset.row) +=
          digit.field.pitch * values;
  };
  add(digits[diagonal.major], 1);
  add(digits[diagonal.minor], -diagonal.ratio);
  return offset;
}

SmallVector<StringRef, 4> ReusePlan::getReuse(const Movement &movement) const {
  SmallVector<StringRef, 4> kinds;
  bool isPassedInSpace =
      movement.diagonal && digits[movement.diagonal->major].isSpatial();
  if (movement.depth < numTimeDigits &&
      digits[movement.depth].level < movement.level)
    kinds.push_back("stationary");
  if (!movement.chains.empty() || isPassedInSpace)
    kinds.push_back(getOperand(movement).isOutput ? "spatial reduction"
                                                  : "multicast");
  if (movement.slide || !movement.halos.empty() ||
      (movement.diagonal && !isPassedInSpace))
    kinds.push_back("halo");
  return kinds;
}

} // namespace mlir::grid::tiling
