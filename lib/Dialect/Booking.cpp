//===- Booking.cpp - The array whose words a buffer holds -----------------===//

#include "gridloom/Dialect/Booking.h"

#include "gridloom/Dialect/Program.h"

#include "llvm/ADT/StringMap.h"

namespace mlir::grid {

Booking::Booking(const Description &machine, StringRef array)
    : machine(machine), arrays(machine.stores.empty() ? 0 : 1,
                               {.array = array.str(),
                                .name = array.str(),
                                .valueBytes = machine.wordBytes.value_or(1)}) {}

Booking::Booking(func::FuncOp function)
    : machine(getMachine(function).getDescription()) {
  if (machine.stores.empty())
    return;

  SmallVector<Value> buffers;
  DenseMap<Value, SmallVector<Value, 2>> partners;
  function.walk([&](Operation *op) {
    if (isa<HomeOp, AllocOp>(op))
      buffers.push_back(op->getResult(0));
    if (auto send = dyn_cast<SendOp>(op)) {
      partners[send.getSource()].push_back(send.getDest());
      partners[send.getDest()].push_back(send.getSource());
    }
  });

  llvm::StringMap<unsigned> known;
  auto addArray = [&](Value buffer) {
    // Of an allocation, only the label lasts through every form of a dump.
    std::string identifier = buffer.getDefiningOp<HomeOp>()
                                 ? getIdentifier(buffer)
                                 : getName(buffer);
    auto [entry, isNew] = known.try_emplace(identifier, arrays.size());
    if (isNew)
      arrays.push_back(
          {.array = identifier,
           .name = getName(buffer),
           .valueBytes = getElementBytes(
               cast<BufferType>(buffer.getType()).getElementType())});
    numbers[buffer] = entry->second;
  };
  auto addArrays = [&](SmallVector<Value> reached) {
    llvm::for_each(reached, addArray);
    for (size_t next = 0; next < reached.size(); ++next)
      for (Value partner : partners.lookup(reached[next]))
        if (numbers.try_emplace(partner, numbers.lookup(reached[next])).second)
          reached.push_back(partner);
  };
  addArrays(llvm::filter_to_vector(
      buffers, [&](Value buffer) { return getSite(buffer).store == 0U; }));
  // An array is allocated before its tiles.
  for (Value buffer : buffers)
    if (!numbers.contains(buffer))
      addArrays({buffer});
}

template <typename Part>
static std::optional<unsigned> findByName(ArrayRef<Part> parts,
                                          StringAttr name) {
  if (!name)
    return std::nullopt;
  return std::ranges::find(parts, name.getValue(), &Part::name) - parts.begin();
}

Site Booking::getSite(Value buffer) const {
  return {findByName<Store>(machine.stores,
                            cast<BufferType>(buffer.getType()).getStore()),
          findByName<LocalMemory>(machine.memories, getLocalMemory(buffer)),
          machine.overlaps && isStaging(buffer), numbers.lookup(buffer)};
}

std::vector<Traffic> Booking::getNoTraffic() const {
  std::vector<Traffic> traffic;
  for (size_t level = 0; level <= machine.stores.size(); ++level)
    for (const Traffic &array : arrays)
      traffic.emplace_back(array).store =
          level < machine.stores.size() ? machine.stores[level].name : "";
  return traffic;
}

} // namespace mlir::grid
