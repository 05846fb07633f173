//===- Schedule.cpp - Communication schedules and their reuse -------------===//

#include "Schedule.h"

#include "llvm/Support/xxhash.h"

namespace mlir::grid {

/// The top bit is clear, since `DenseMap` reserves the greatest numbers.
static uint64_t hashKey(Operation *round, ArrayRef<int64_t> key) {
  uint64_t hash =
      llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(key.data()),
                         key.size() * sizeof(int64_t)});
  return (hash + reinterpret_cast<uintptr_t>(round)) >> 1;
}

Schedule *ScheduleCache::find(Operation *round, ArrayRef<int64_t> key) const {
  auto found = entries.find(hashKey(round, key));
  Entry *entry = found == entries.end() ? nullptr : found->second.get();
  return entry && entry->round == round && ArrayRef(entry->key) == key
             ? &entry->schedule
             : nullptr;
}

void ScheduleCache::offer(Operation *round, ArrayRef<int64_t> key,
                          const Schedule &schedule) {
  constexpr size_t kMaxBytes = 16 << 20;
  // More than a slot takes, so that keys which never recur keep the table
  // small.
  constexpr size_t kBytesPerKey = 256;
  uint64_t hash = hashKey(round, key);
  size_t needed = sizeof(Entry) + schedule.delivery.getBytes() +
                  schedule.bill.timing.getBytes();
  if (needed > kMaxBytes)
    return;
  bool recurs = entries.contains(hash);
  if (!recurs)
    needed = kBytesPerKey;
  if (bytes + needed > kMaxBytes) {
    entries.clear();
    bytes = 0;
  }
  bytes += needed;
  entries[hash] = recurs ? std::make_unique<Entry>(
                               round, SmallVector<int64_t, 12>(key), schedule)
                         : nullptr;
}

} // namespace mlir::grid
