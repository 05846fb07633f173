//===- Outbox.h - What some processors did in a round -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_OUTBOX_H
#define GRIDLOOM_LIB_SIMULATOR_OUTBOX_H

#include "Buffer.h"
#include "gridloom/Machine/Description.h"

namespace mlir::grid {

struct Outbox;

/// What all executions of a `grid.send` share.
struct Channel {
  /// Where a message starts and ends: at processors, or at ports.
  std::pair<Point, Point> getEnds(const Description &machine, Point sender,
                                  Point receiver) const {
    Point end = dest->store ? dest->store->getPort(machine.grid, sender).place
                            : receiver;
    if (!source->store)
      return {sender, end};
    return {dest->store ? end : source->store->getPort(machine.grid, end).place,
            end};
  }

  SendOp op;
  Buffer *source;
  Buffer *dest;
  Curve curve;
  size_t rank;
  /// Its index among the sends of the function.
  size_t number;
  /// Whether the round may store to the source buffer after this send, and
  /// whether it may send to that buffer.
  bool isSourceStored;
  bool isSourceSentTo;
};

/// Consecutive processors of a row that each send the same box over the same
/// offset. Processors are numbered in row-major order.
struct BatchHeader {
  int32_t sender;
  /// For a store, the sender again.
  int32_t receiver;
  int32_t count;
  /// The words in each message.
  int64_t words;
};

struct MessageBatch : BatchHeader {
  static constexpr size_t kUncopied = ~size_t{0};

  const int64_t *getSourceOffsets() const;
  const int64_t *getSizes() const { return getSourceOffsets() + channel->rank; }
  const int64_t *getDestOffsets() const { return getSizes() + channel->rank; }
  /// The first processor whose part, or whose copy of a store, is read.
  int64_t getReader() const {
    return channel->source->store ? receiver : sender;
  }
  int64_t getPayloadBytes() const {
    return count * words * (channel->source->wordBytes + 1);
  }

  const Channel *channel;
  Outbox *outbox;
  /// The index of its offsets and sizes in `Outbox::boxes`.
  size_t box;
  /// The index in `Outbox::payloads` of a copy of its words, followed by their
  /// written flags. Most batches need no copy, and go straight from source to
  /// dest.
  size_t payload = kUncopied;
  /// How far `count` may grow.
  int32_t limit = 1;
  /// Whether another batch may write one of its words.
  bool mayCollide = false;
};

/// Consecutive processors that each did `ops` operations, in `steps` steps.
struct Work {
  int32_t first;
  int32_t count;
  int64_t ops;
  int64_t steps;
};

/// Each thread has one, and fills it in the order of its processors.
struct alignas(64) Outbox {
  /// A store to a word to which the round may also send.
  struct Store {
    Operation *op;
    Buffer *buffer;
    int64_t word;
  };

  void start(Point place, int64_t number) {
    processor = place;
    index = static_cast<int32_t>(number);
    numPosted = 0;
  }
  void addWork(int64_t ops) {
    int64_t steps = std::min(ops, laneSteps);
    if (!work.empty() && work.back().ops == ops && work.back().steps == steps &&
        work.back().first + work.back().count == index)
      ++work.back().count;
    else
      startWork(ops, steps);
  }
  /// Out of line, so that `addWork` is small enough to be inlined.
  LLVM_ATTRIBUTE_NOINLINE void startWork(int64_t ops, int64_t steps) {
    work.push_back({index, 1, ops, steps});
  }
  void clear() {
    work.clear();
    batches.clear();
    open.clear();
    boxes.clear();
    payloads.clear();
    stores.clear();
    bytes = chargedBytes = 0;
  }

  /// The running processor, its number, and how many sends it has posted.
  Point processor;
  int32_t index = 0;
  size_t numPosted = 0;
  /// The steps that it took on lanes, if the machine has several.
  int64_t laneSteps = std::numeric_limits<int64_t>::max();
  /// Whether other threads run too, so that a fault cannot be reported here.
  bool defersErrors = false;

  /// The bytes of its batches that have yet to be charged to `Memory`, and
  /// those that have been.
  int64_t bytes = 0;
  int64_t chargedBytes = 0;
  std::vector<Work> work;
  std::vector<MessageBatch> batches;
  /// The batches that a processor's first, second and later sends may join.
  std::vector<size_t> open;
  SmallVector<int64_t, 0> boxes;
  SmallVector<std::byte, 0> payloads;
  std::vector<Store> stores;
};

inline const int64_t *MessageBatch::getSourceOffsets() const {
  return outbox->boxes.data() + box;
}

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_OUTBOX_H
