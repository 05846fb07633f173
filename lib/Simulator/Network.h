//===- Network.h - The messages of one round --------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_NETWORK_H
#define GRIDLOOM_LIB_SIMULATOR_NETWORK_H

#include "Band.h"
#include "Collisions.h"
#include "Memory.h"

namespace mlir::grid {

/// Holds messages from when they are posted until the round ends.
class Network {
public:
  Network(const Description &machine, const Band &band, Memory &memory)
      : machine(machine), grid(machine.grid), band(band), memory(memory),
        collisions(machine) {}

  /// `operands` holds the source offsets, the sizes, the destination offsets
  /// and the target, one after the other. Threads may post side by side.
  LogicalResult post(const Channel &channel, const int64_t *operands,
                     Outbox &outbox) const {
    return join(channel, operands, outbox)
               ? success()
               : startLetter(channel, operands, outbox);
  }

  /// Gives a letter a copy of its words as they are now.
  static void copyOut(Letter &letter);

  /// Readies the letters for this band, and returns their words. Fails if two
  /// writers meet in a word.
  FailureOr<int64_t> sort(MutableArrayRef<Outbox> outboxes);
  /// Lands those letters. Threads may join in at any time.
  void deliver();

  /// Whether a letter may hold more than one message.
  bool joins = false;

private:
  /// Adds a message to a neighbour's letter, whose checks then hold for it too.
  bool join(const Channel &channel, const int64_t *operands,
            Outbox &outbox) const {
    if (outbox.numPosted >= outbox.open.size())
      return false;
    Letter &letter = outbox.letters[outbox.open[outbox.numPosted]];
    if (letter.channel != &channel || letter.count == letter.limit ||
        letter.sender + letter.count != outbox.index)
      return false;
    const int64_t *box = letter.getSourceOffsets();
    size_t length = 3 * channel.rank;
    // Wide loads would wait for the narrow stores that have just set these.
    for (size_t k = 0; k < length; ++k)
      if (box[k] != operands[k])
        return false;
    Point target{operands[length], operands[length + 1]};
    int64_t bytes =
        outbox.bytes + letter.words * (channel.source->wordBytes + 1);
    if (!grid.contains(target) ||
        grid.indexOf(target) != letter.receiver + letter.count ||
        !memory.hasRoom(bytes))
      return false;
    outbox.bytes = bytes;
    ++letter.count;
    ++outbox.numPosted;
    return true;
  }
  LogicalResult startLetter(const Channel &channel, const int64_t *operands,
                            Outbox &outbox) const;
  int64_t getLimit(const Channel &channel, Point sender, Point receiver) const;
  void reportMisfit(const Channel &channel, const int64_t *operands,
                    Point sender) const;

  const Description &machine;
  Geometry grid;
  const Band &band;
  Memory &memory;
  Collisions collisions;
  std::vector<Letter *> arriving;
  /// How many of them threads have taken to land.
  std::atomic<size_t> taken = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_NETWORK_H
