//===- Fit.cpp - Whether a tiling suits its loops and its machine ---------===//

#include "Refuse.h"

#include "gridloom/Tiling/ReusePlan.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid::tiling {

static llvm::Error checkLevels(const Hierarchy &hierarchy,
                               const Tiling &tiling) {
  unsigned wanted = hierarchy.getNumLevels();
  if (tiling.numLevels == wanted ||
      llvm::none_of(tiling.factors, [](const Tiling::Factor &factor) {
        return factor.place == Place::Time;
      }))
    return llvm::Error::success();
  std::string form;
  for (unsigned level : llvm::seq(wanted))
    form += hierarchy.getLevelName(level) + " | ";
  return refuse("expected {0} group{1} before the space group, one for each "
                "level of stores, but found {2}; write '{3}SPACE | LOCAL', "
                "where a group may be empty",
                wanted, wanted == 1 ? "" : "s", tiling.numLevels, form);
}

llvm::Error checkShape(const Problem &problem, const Hierarchy &hierarchy,
                       const Tiling &tiling) {
  if (llvm::Error error = checkLevels(hierarchy, tiling))
    return error;
  if (llvm::Error error = tiling.checkFactors(
          problem.getExtents(), hierarchy.machine.grid, problem.getLoopNames()))
    return error;
  for (const Tiling::Factor &factor : tiling.factors)
    if (factor.size > 1 &&
        problem.loops[factor.loop].kind == Loop::Kind::Sequential)
      return refuse("found a factor of {0}, but that loop must run in order "
                    "around the whole tiling; leave it out",
                    problem.loops[factor.loop].name);
  if (llvm::none_of(hierarchy.machine.stores,
                    std::mem_fn(&Store::isReplicated)))
    return llvm::Error::success();
  if (auto obstacle = ReusePlan(problem, hierarchy, tiling).obstacle)
    return refuse("the copies of {0} cannot each hold a box of {1}; move its "
                  "other factors outside {0} or onto the processors, let its "
                  "spatial factors fill whole copies, or spread another loop",
                  hierarchy.getMemoryName(obstacle->first),
                  problem.loops[obstacle->second].name);
  return llvm::Error::success();
}

Capacity ReusePlan::getNeed(unsigned memory) const {
  Footprint tiles;
  for (const Movement &movement : movements)
    if (movement.memory == memory)
      tiles += getFootprint(movement);
  return hierarchy.room[memory].resizeFor(tiles);
}

std::optional<unsigned> ReusePlan::findOverflow() const {
  for (unsigned memory = hierarchy.room.size() - 1; memory > 0; --memory)
    if (getNeed(memory).amount > hierarchy.room[memory].amount)
      return memory;
  return std::nullopt;
}

std::string ReusePlan::describeOverflow(unsigned memory) const {
  Capacity room = hierarchy.room[memory];
  auto measure = [&](const Movement *movement) {
    return room.measure(getFootprint(*movement));
  };
  SmallVector<const Movement *> held;
  for (const Movement &movement : movements)
    if (movement.memory == memory)
      held.push_back(&movement);
  llvm::sort(held, [&](const Movement *a, const Movement *b) {
    return std::pair(measure(b), a) < std::pair(measure(a), b);
  });
  SmallVector<std::string> parts;
  for (const Movement *movement : held) {
    const Operand &operand = getOperand(*movement);
    std::string &part = parts.emplace_back(
        llvm::formatv("{0} takes {1}", operand.name, measure(movement)));
    int64_t staging = room.measure(Footprint::get(
        movement->words - getVolume(movement->shape), operand.wordBytes));
    if (movement->shape.size() > 1 || (staging > 0 && !movement->shape.empty()))
      part += llvm::formatv(
          " ({0:$[x]}{1})", llvm::iterator_range(movement->shape),
          staging > 0 ? ", and " + llvm::itostr(staging) + " in transit" : "");
  }
  Capacity need = getNeed(memory);
  bool isOneOfMany = memory >= hierarchy.getProcessors() ||
                     hierarchy.machine.stores[memory].isReplicated();
  int64_t capacity = Hierarchy(hierarchy.machine).room[memory].amount;
  if (capacity > room.amount)
    parts.push_back(llvm::formatv("the arrays that reside there take {0}",
                                  capacity - room.amount));
  need.amount += capacity - room.amount;
  return llvm::formatv("the tiles need {0} in {1}{2}, which is {3} more than "
                       "its {4}: {5}",
                       need.describe(), isOneOfMany ? "each " : "",
                       hierarchy.getMemoryName(memory), need.amount - capacity,
                       capacity, llvm::join(parts, ", "));
}

} // namespace mlir::grid::tiling
