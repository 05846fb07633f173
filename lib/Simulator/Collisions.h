//===- Collisions.h - Two writes to a word in one round ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_COLLISIONS_H
#define GRIDLOOM_LIB_SIMULATOR_COLLISIONS_H

#include "Outbox.h"

namespace mlir::grid {

/// Detects writes of one round that go to the same word. It compares boxes
/// where a part gets few batches, and single words only where boxes may
/// overlap.
class Collisions {
public:
  explicit Collisions(const Description &machine) : machine(machine) {}

  void add(MessageBatch &batch);
  /// Whether some batch may overwrite the words that this one sends.
  bool isSourceOverwritten(const MessageBatch &batch) const;
  /// Fails if two of the added batches, or a batch and a store, write the same
  /// word. Clears the record for the next round.
  LogicalResult finish(ArrayRef<MessageBatch *> batches,
                       ArrayRef<Outbox> outboxes);

private:
  /// An entry in a part's list of incoming batches. Neighbouring parts share
  /// entries. Their numbers start at 1, so that 0 ends a list.
  struct Arrival {
    MessageBatch *batch;
    uint32_t previous;
    uint32_t length;
  };

  /// Calls `visit` with each batch in the list at `arrival` that may overlap a
  /// box.
  template <typename Visit>
  void forEachOverlap(uint32_t arrival, const int64_t *offsets,
                      const int64_t *sizes, Visit visit) const;
  LogicalResult report(const Buffer &buffer, int64_t word,
                       ArrayRef<MessageBatch *> batches,
                       ArrayRef<Outbox> outboxes) const;

  const Description &machine;
  std::vector<Arrival> arrivals;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_COLLISIONS_H
