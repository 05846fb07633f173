//===- Profile.cpp - Counts for each op and each memory -------------------===//

#include "Profile.h"

namespace mlir::grid {

void Profile::measureMemory() {
  if (!isWanted() || std::exchange(isMeasured, true))
    return;
  std::vector<int64_t> words = memory.countWrittenWords();
  for (Observer *observer : observers)
    observer->onMemory(words);
}

void Profile::noteRound() {
  isMeasured = false;
  if (!isWanted())
    return;
  SmallVector<Footprint, 4> reserved = memory.getMeter().measureStores();
  for (Observer *observer : observers)
    observer->onStores(reserved);
}

void Profile::finish(func::FuncOp function, Ledger &ledger) {
  if (!isWanted())
    return;
  measureMemory();
  // Shares are rounded, so their order must be the same in every run.
  function.walk([&](Operation *op) {
    int64_t quanta = accessQuanta.lookup(op);
    auto count = visits.find(op->getBlock());
    if (count != visits.end() && facts.isCounted(op)) {
      quanta += count->second * ledger.getOperationQuanta();
      for (Observer *observer : observers)
        observer->onOpCount(op, count->second);
    }
    if (int64_t energy = ledger.takeShare(quanta))
      for (Observer *observer : observers)
        observer->onOpEnergy(op, energy);
  });
}

} // namespace mlir::grid
