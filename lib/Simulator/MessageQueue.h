//===- MessageQueue.h - The messages of one round ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_MESSAGEQUEUE_H
#define GRIDLOOM_LIB_SIMULATOR_MESSAGEQUEUE_H

#include "Collisions.h"
#include "Delivery.h"
#include "Partition.h"

namespace mlir::grid {

/// Holds messages from when they are posted until the round ends.
class MessageQueue {
public:
  MessageQueue(const Description &machine, const Partition &partition,
               Memory &memory)
      : machine(machine), grid(machine.grid), partition(partition),
        memory(memory), collisions(machine) {}

  /// `operands` holds the source offsets, the sizes, the destination offsets
  /// and the target, one after the other. Threads may post concurrently.
  LogicalResult post(const Channel &channel, const int64_t *operands,
                     Outbox &outbox) const {
    return tryExtendBatch(channel, operands, outbox)
               ? success()
               : startBatch(channel, operands, outbox);
  }

  /// Fills an empty delivery with the batches that arrive in this partition.
  /// Fails if two writes go to the same word.
  LogicalResult planDelivery(MutableArrayRef<Outbox> outboxes,
                             Delivery &delivery);

  /// Whether a batch may hold more than one message.
  bool allowsBatching = false;

private:
  /// Adds a message to a neighbour's batch, whose checks then hold for it too.
  bool tryExtendBatch(const Channel &channel, const int64_t *operands,
                      Outbox &outbox) const {
    if (outbox.numPosted >= outbox.open.size())
      return false;
    MessageBatch &batch = outbox.batches[outbox.open[outbox.numPosted]];
    if (batch.channel != &channel || batch.count == batch.limit ||
        batch.sender + batch.count != outbox.index)
      return false;
    const int64_t *box = batch.getSourceOffsets();
    size_t length = 3 * channel.rank;
    // Wide loads would wait for the narrow stores that have just set these.
    for (size_t k = 0; k < length; ++k)
      if (box[k] != operands[k])
        return false;
    Point target{operands[length], operands[length + 1]};
    int64_t bytes =
        outbox.bytes + batch.words * (channel.source->wordBytes + 1);
    if (!grid.contains(target) ||
        grid.indexOf(target) != batch.receiver + batch.count ||
        !memory.hasRoom(bytes))
      return false;
    outbox.bytes = bytes;
    ++batch.count;
    ++outbox.numPosted;
    return true;
  }
  LogicalResult startBatch(const Channel &channel, const int64_t *operands,
                           Outbox &outbox) const;
  int64_t getLimit(const Channel &channel, Point sender, Point receiver) const;
  void reportInvalidSend(const Channel &channel, const int64_t *operands,
                         Point sender) const;

  const Description &machine;
  Geometry grid;
  const Partition &partition;
  Memory &memory;
  Collisions collisions;
  std::vector<MessageBatch *> arriving;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_MESSAGEQUEUE_H
