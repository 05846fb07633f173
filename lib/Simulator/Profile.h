//===- Profile.h - Counts for each op and each memory -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_PROFILE_H
#define GRIDLOOM_LIB_SIMULATOR_PROFILE_H

#include "Ledger.h"
#include "Memory.h"
#include "ValueFacts.h"

#include <map>

namespace mlir::grid {

/// Serves the observers that ask for a profile, and does nothing without them.
class Profile {
public:
  Profile(const ValueFacts &facts, const Memory &memory,
          ArrayRef<Observer *> all)
      : facts(facts), memory(memory),
        observers(selectObservers(all, Observer::Detail::Profile)) {}

  bool isWanted() const { return !observers.empty(); }
  /// How often `block` has run. Compiled code keeps the address.
  int64_t &getVisits(Block &block) { return visits[&block]; }

  void noteAccesses(Operation *op, int64_t quanta) {
    if (quanta > 0 && isWanted())
      accessQuanta[op] += quanta;
  }
  void noteRound();
  void measureMemory();
  void finish(func::FuncOp function, Ledger &ledger);

private:
  const ValueFacts &facts;
  const Memory &memory;
  SmallVector<Observer *> observers;
  std::map<Block *, int64_t> visits;
  DenseMap<Operation *, int64_t> accessQuanta;
  /// Only a round can fill words, so one measurement serves a series of frees.
  bool isMeasured = false;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_PROFILE_H
