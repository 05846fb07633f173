//===- Hierarchy.cpp - A machine's memories, as levels --------------------===//

#include "gridloom/Tiling/Hierarchy.h"

namespace mlir::grid::tiling {

Hierarchy::Hierarchy(const Description &machine) : machine(machine) {
  constexpr Capacity kUnlimited{int64_t{1} << 40};
  for (auto [index, store] : llvm::enumerate(machine.stores)) {
    room.push_back(store.capacity.value_or(kUnlimited));
    bool joins = !levels.empty() && store.holds != Store::Holds::All &&
                 !levels.back()[store.takes(/*isOutput=*/true)];
    if (!joins)
      levels.emplace_back();
    for (bool isOutput : {false, true})
      if (store.takes(isOutput))
        levels.back()[isOutput] = index;
  }
  room.push_back(machine.memory.value_or(kUnlimited));
}

unsigned Hierarchy::getSource(unsigned level, bool isOutput) const {
  while (level-- > 0)
    if (std::optional<unsigned> memory = getMemory(level, isOutput))
      return *memory;
  return 0;
}

std::string Hierarchy::getMemoryName(unsigned memory) const {
  return memory == getProcessors() ? "processor" : machine.stores[memory].name;
}

std::string Hierarchy::getLevelName(unsigned level) const {
  std::optional<unsigned> inputs = getMemory(level, /*isOutput=*/false);
  std::optional<unsigned> outputs = getMemory(level, /*isOutput=*/true);
  if (inputs && outputs && inputs != outputs)
    return getMemoryName(*inputs) + " + " + getMemoryName(*outputs);
  return getMemoryName(inputs.value_or(outputs.value_or(0)));
}

} // namespace mlir::grid::tiling
