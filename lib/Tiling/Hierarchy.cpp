//===- Hierarchy.cpp - The levels of memory of a machine ------------------===//

#include "gridloom/Tiling/Hierarchy.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid::tiling {

Hierarchy::Hierarchy(const Description &machine)
    : machine(machine), levels(groupIntoLevels(machine.stores)) {
  constexpr Capacity kUnlimited{int64_t{1} << 40};
  for (const Store &store : machine.stores) {
    room.push_back(store.capacity.value_or(kUnlimited));
    holds.push_back(store.holds);
  }
  room.push_back(machine.memory.value_or(kUnlimited));
  holds.emplace_back();

  // The general memory takes what no other does.
  levels.emplace_back();
  for (const LocalMemory &memory : machine.memories) {
    levels.back().push_back(room.size());
    room.push_back(memory.capacity);
    holds.push_back(memory.holds);
  }
  levels.back().push_back(getProcessors());
}

std::optional<unsigned> Hierarchy::getMemory(unsigned level,
                                             const Operand &operand) const {
  if (levels[level].front() <= operand.store)
    return std::nullopt;
  for (unsigned memory : levels[level])
    for (StringRef array : holds[memory].arrays)
      if (array == operand.name || array == operand.identifier)
        return memory;
  for (unsigned memory : levels[level])
    if (holds[memory].takesRole(operand.isOutput))
      return memory;
  return std::nullopt;
}

unsigned Hierarchy::getSource(unsigned level, const Operand &operand) const {
  while (level-- > 0)
    if (std::optional<unsigned> memory = getMemory(level, operand))
      return *memory;
  return operand.store;
}

AccessPrice Hierarchy::getPrice(unsigned memory) const {
  if (memory < getProcessors())
    return machine.stores[memory].price;
  return memory == getProcessors()
             ? machine.prices.local
             : machine.memories[memory - getProcessors() - 1].price;
}

double Hierarchy::getStepsPerValue(unsigned store,
                                   const Operand &operand) const {
  std::optional<Decimal> bandwidth = machine.stores[store].bandwidth;
  return bandwidth
             ? machine.countWords(operand.wordBytes) / bandwidth->toDouble()
             : 0;
}

double Hierarchy::getInstancePrice(const Problem &problem) const {
  double price =
      static_cast<double>(problem.ops) * machine.prices.operation.toDouble();
  for (const Operand &operand : problem.operands) {
    unsigned memory = getMemory(getNumLevels(), operand).value_or(0);
    int stores = operand.isOutput ? 1 : 0;
    price += stores * getWritePrice(memory, operand) +
             static_cast<double>(operand.accesses - stores) *
                 getReadPrice(memory, operand);
  }
  return price;
}

Capacity Hierarchy::getPooledRoom(unsigned memory) const {
  Capacity pooled = room[memory];
  if (memory < getProcessors() && machine.stores[memory].isReplicated())
    pooled.amount = multiply(pooled.amount,
                             machine.stores[memory].countCopies(machine.grid));
  return pooled;
}

std::string Hierarchy::getMemoryName(unsigned memory) const {
  if (memory < getProcessors())
    return machine.stores[memory].name;
  return memory == getProcessors()
             ? "processor"
             : machine.memories[memory - getProcessors() - 1].name;
}

std::string Hierarchy::getLevelName(unsigned level) const {
  if (level == getNumLevels())
    return getMemoryName(getProcessors());
  return llvm::join(
      llvm::map_range(levels[level],
                      [&](unsigned store) { return getMemoryName(store); }),
      " + ");
}

} // namespace mlir::grid::tiling
