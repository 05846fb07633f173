//===- Exchange.cpp - Trades values between two distances -----------------===//

#include "Exchange.h"

#include "Packing.h"

namespace mlir::grid::core {

void exchangeDistances(ArrayRef<Lifetime> lifetimes, Distances &distances,
                       int64_t work, Random &random) {
  constexpr int64_t kTies = 256;
  std::vector<std::vector<Id>> residents(1);
  for (auto [id, distance] : llvm::enumerate(distances)) {
    residents.resize(std::max<size_t>(residents.size(), distance + 1));
    residents[distance].push_back(id);
  }
  auto exchange = [&](uint32_t near, uint32_t far) {
    if (far >= residents.size() || work <= 0)
      return;
    std::vector<Id> ids = std::exchange(residents[near], {});
    llvm::append_range(ids, std::exchange(residents[far], {}));
    work -= std::ssize(ids) * countCellsAt(near);
    std::vector<WeightedInterval> intervals;
    for (Id id : ids) {
      auto [start, end, reads] = lifetimes[id];
      intervals.push_back(
          {start, end, reads * kTies * std::ssize(ids) + random.below(kTies)});
    }
    BitVector isNear =
        packIntervals(intervals, countCellsAt(near), countCellsAt(far));
    for (auto [index, id] : llvm::enumerate(ids))
      residents[distances[id] = isNear[index] ? near : far].push_back(id);
  };
  for (int64_t before = INT64_MAX, energy = getEnergy(lifetimes, distances);
       energy < before;
       before = std::exchange(energy, getEnergy(lifetimes, distances)))
    for (uint32_t near = 1; near < residents.size(); ++near) {
      exchange(near, near + 2 + random.below(3));
      exchange(near, near + 1);
    }
}

} // namespace mlir::grid::core
