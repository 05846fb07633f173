//===- Delivery.cpp - The copies that end a round -------------------------===//

#include "Delivery.h"

#include <latch>

namespace mlir::grid {

/// How many of the latest entries of a list are tried for one to extend. The
/// sends of a processor take turns, and most rounds have few.
static constexpr size_t kRecentEntries = 8;

template <typename Entry, typename Predicate>
static Entry *findRecent(std::vector<Entry> &entries, Predicate matches) {
  for (Entry &entry :
       llvm::reverse(MutableArrayRef(entries).take_back(kRecentEntries)))
    if (matches(entry))
      return &entry;
  return nullptr;
}

/// The sizes of a batch's box, after the number of its parts.
static SmallVector<int64_t, 5> getAllSizes(const MessageBatch &batch) {
  SmallVector<int64_t, 5> sizes = {batch.count};
  for (int64_t size : ArrayRef(batch.getSizes(), batch.channel->rank))
    sizes.push_back(size);
  return sizes;
}

static int64_t getSourceIndex(const MessageBatch &batch) {
  const Buffer &source = *batch.channel->source;
  return getWordIndex(source, source.getPart(batch.getReader()),
                      batch.getSourceOffsets());
}

void Delivery::copyOut(MessageBatch &batch) {
  if (batch.payload != MessageBatch::kUncopied)
    return;
  Bytes &payloads = batch.outbox->payloads;
  batch.payload = payloads.size();
  payloads.resize_for_overwrite(batch.payload + batch.getPayloadBytes());
  const Buffer &source = *batch.channel->source;
  SmallVector<int64_t, 5> sizes = getAllSizes(batch);
  BoxCopy(sizes, sizes.data(), source.extents.data(), source.wordBytes)
      .run(WordArray::ofPayloads(payloads.data(),
                                 batch.count * batch.words * source.wordBytes),
           WordArray::of(source),
           BoxCopy::Start{static_cast<int64_t>(batch.payload),
                          getSourceIndex(batch)});
}

void Delivery::addCopy(std::vector<Group> &groups, const MessageBatch &batch,
                       Side to, Side from, BoxCopy::Start start) {
  // Threads take whole groups, so none should be large.
  constexpr int64_t kMaxWords = 1 << 12;
  ArrayRef<int64_t> box(batch.getSizes(), batch.channel->rank);
  Group *group = findRecent(groups, [&](const Group &each) {
    return each.channel == batch.channel && each.to == to &&
           each.from == from && each.sizes.front() == batch.count &&
           each.words * std::ssize(each.starts) < kMaxWords &&
           ArrayRef(each.sizes).drop_front() == box;
  });
  if (!group) {
    SmallVector<int64_t, 5> sizes = getAllSizes(batch);
    auto getExtents = [&](Side side) {
      return side.buffer ? side.buffer->extents.data() : sizes.data();
    };
    BoxCopy copy(sizes, getExtents(to), getExtents(from),
                 batch.channel->source->wordBytes);
    group = &groups.emplace_back(batch.channel, to, from, std::move(sizes),
                                 batch.count * batch.words, std::move(copy));
  }
  group->starts.push_back(start);
}

void Delivery::add(const MessageBatch &batch, bool overwritesSource) {
  Side from{.buffer = batch.channel->source};
  int64_t index = 0;
  if (batch.payload != MessageBatch::kUncopied) {
    from = {.outbox = batch.outbox};
    index = static_cast<int64_t>(batch.payload);
  } else if (overwritesSource) {
    index = std::exchange(scratchBytes, scratchBytes + batch.getPayloadBytes());
    addCopy(saves, batch, Side(), from, {index, getSourceIndex(batch)});
    from = Side();
  } else {
    index = getSourceIndex(batch);
  }
  Buffer *dest = batch.channel->dest;
  addCopy(copies, batch, {.buffer = dest}, from,
          {getWordIndex(*dest, dest->getPart(batch.receiver),
                        batch.getDestOffsets()),
           index});
  words += batch.count * batch.words;

  Parts *before = findRecent(receivers, [&](const Parts &each) {
    return each.buffer == dest && !dest->store &&
           each.first + each.count == batch.receiver;
  });
  if (before)
    before->count += batch.count;
  else
    receivers.push_back({dest, batch.receiver, batch.count});
}

void Delivery::clear() {
  saves.clear();
  copies.clear();
  receivers.clear();
  touchedAt.reset();
  words = scratchBytes = 0;
}

size_t Delivery::getBytes() const {
  size_t bytes = receivers.size() * sizeof(Parts);
  for (const Group &group : llvm::concat<const Group>(saves, copies))
    bytes += sizeof(Group) + group.starts.size_in_bytes();
  return bytes;
}

LogicalResult Delivery::touch(Memory &memory) {
  if (touchedAt == memory.getNumReleases())
    return success();
  touchedAt = memory.getNumReleases();
  return success(llvm::all_of(receivers, [&](const Parts &parts) {
    return succeeded(memory.touch(*parts.buffer, parts.first, parts.count));
  }));
}

void Delivery::Group::run(Bytes &scratch) const {
  auto getArray = [&](Side side) {
    return side.buffer
               ? WordArray::of(*side.buffer)
               : WordArray::ofPayloads(
                     (side.outbox ? side.outbox->payloads : scratch).data(),
                     words * channel->source->wordBytes);
  };
  copy.run(getArray(to), getArray(from), starts);
}

void Delivery::run(Bytes &scratch, ThreadPool &pool,
                   function_ref<void()> beside) const {
  if (std::ssize(scratch) < scratchBytes)
    scratch.resize_for_overwrite(scratchBytes);
  // Delivering fewer words than this is quicker than sharing them.
  constexpr int64_t kMinForThreads = 1 << 15;
  if (words < kMinForThreads || pool.size == 1) {
    beside();
    for (const Group &group : saves)
      group.run(scratch);
    for (const Group &group : copies)
      group.run(scratch);
    return;
  }
  std::latch saved(std::ssize(saves));
  std::atomic<size_t> nextSave = 0;
  auto copy = [&](size_t k) {
    while (nextSave < saves.size()) {
      if (size_t save = nextSave++; save < saves.size()) {
        saves[save].run(scratch);
        saved.count_down();
      }
    }
    saved.wait();
    copies[k].run(scratch);
  };
  pool.forEach(copies.size(), copy, beside);
}

} // namespace mlir::grid
