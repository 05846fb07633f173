//===- Delivery.h - The copies that end a round -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_DELIVERY_H
#define GRIDLOOM_LIB_SIMULATOR_DELIVERY_H

#include "Boxes.h"
#include "Memory.h"
#include "Outbox.h"
#include "ThreadPool.h"

namespace mlir::grid {

/// Copies the words of a round's messages to their destinations. It holds no
/// addresses of words, so it can run again after buffers are allocated anew.
class Delivery {
public:
  using Bytes = SmallVector<std::byte, 0>;

  /// Gives a batch a copy of its words as they are now.
  static void copyOut(MessageBatch &batch);

  /// If the round `overwritesSource`, the words go through scratch memory.
  void add(const MessageBatch &batch, bool overwritesSource);
  void clear();
  size_t getBytes() const;

  /// Accounts for the parts that will be written.
  LogicalResult touch(Memory &memory);
  /// The calling thread does the work `beside` before it joins in.
  void run(Bytes &scratch, ThreadPool &pool, function_ref<void()> beside) const;

private:
  /// One side of a copy. With neither member, it is the scratch memory.
  struct Side {
    bool operator==(const Side &) const = default;

    const Buffer *buffer = nullptr;
    /// For words that were copied out before the round ended.
    Outbox *outbox = nullptr;
  };

  /// Boxes of one shape that go from one array to another.
  struct Group {
    void run(Bytes &scratch) const;

    const Channel *channel;
    Side to;
    Side from;
    SmallVector<int64_t, 5> sizes;
    /// In each box.
    int64_t words;
    BoxCopy copy;
    SmallVector<BoxCopy::Start, 2> starts;
  };

  /// Consecutive parts of a buffer, by their processors.
  struct Parts {
    Buffer *buffer;
    int32_t first;
    int32_t count;
  };

  static void addCopy(std::vector<Group> &groups, const MessageBatch &batch,
                      Side to, Side from, BoxCopy::Start start);

  /// All saves run before any of the copies.
  std::vector<Group> saves;
  std::vector<Group> copies;
  std::vector<Parts> receivers;
  /// `Memory::getNumReleases` when the receivers were last touched.
  std::optional<int64_t> touchedAt;
  int64_t words = 0;
  int64_t scratchBytes = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_DELIVERY_H
