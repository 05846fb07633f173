//===- Collisions.h - Writers that meet in a word ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_COLLISIONS_H
#define GRIDLOOM_LIB_SIMULATOR_COLLISIONS_H

#include "Outbox.h"

namespace mlir::grid {

/// Knows which batches of a round land where. Boxes are compared where a part
/// gets few batches, and words only where that leaves a doubt.
class Collisions {
public:
  explicit Collisions(const Description &machine) : machine(machine) {}

  void add(MessageBatch &batch);
  /// Whether some batch may land on the words that this one carries.
  bool isSourceOverwritten(const MessageBatch &batch) const;
  /// Fails if two of the added batches, or one and a store, meet in a word.
  /// Forgets them all.
  LogicalResult finish(ArrayRef<MessageBatch *> batches,
                       ArrayRef<Outbox> outboxes);

private:
  /// A batch to a part, and the landing before it there. Neighbouring parts
  /// share theirs. They count from 1, so that 0 is none.
  struct Landing {
    MessageBatch *batch;
    uint32_t previous;
    uint32_t length;
  };

  /// Calls `visit` with each batch from `landing` back that may meet a box.
  template <typename Visit>
  void forEachRival(uint32_t landing, const int64_t *offsets,
                    const int64_t *sizes, Visit visit) const;
  LogicalResult report(const Buffer &buffer, int64_t word,
                       ArrayRef<MessageBatch *> batches,
                       ArrayRef<Outbox> outboxes) const;

  const Description &machine;
  std::vector<Landing> landings;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_COLLISIONS_H
