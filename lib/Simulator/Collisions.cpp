//===- Collisions.cpp - Two writes to a word in one round -----------------===//

#include "Collisions.h"

#include "Boxes.h"
#include "gridloom/Dialect/Names.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

namespace mlir::grid {

/// Past this many batches to one part, any two are assumed to overlap.
static constexpr uint32_t kFewBatches = 12;

static MutableArrayRef<uint32_t> getArrivals(const Buffer &buffer,
                                             int64_t first, int64_t count) {
  return {buffer.arrivals + buffer.getPart(first), static_cast<size_t>(count)};
}

// Once a list is longer than `kFewBatches`, all but its latest batch have
// already been visited.
template <typename Visit>
void Collisions::forEachOverlap(uint32_t arrival, const int64_t *offsets,
                                const int64_t *sizes, Visit visit) const {
  uint32_t length = arrival == 0 ? 0 : arrivals[arrival - 1].length;
  for (; arrival != 0; arrival = arrivals[arrival - 1].previous) {
    MessageBatch &other = *arrivals[arrival - 1].batch;
    if (length >= kFewBatches ||
        overlap(other.channel->rank, offsets, sizes, other.getDestOffsets(),
                other.getSizes()))
      visit(other);
    if (length > kFewBatches)
      return;
  }
}

void Collisions::add(MessageBatch &batch) {
  MutableArrayRef<uint32_t> rest =
      getArrivals(*batch.channel->dest, batch.receiver, batch.count);
  while (!rest.empty()) {
    uint32_t previous = rest.front();
    forEachOverlap(previous, batch.getDestOffsets(), batch.getSizes(),
                   [&](MessageBatch &other) {
                     batch.mayCollide = other.mayCollide = true;
                   });
    arrivals.push_back({&batch, previous,
                        previous == 0 ? 1 : arrivals[previous - 1].length + 1});
    uint32_t *end =
        llvm::find_if(rest, [&](uint32_t each) { return each != previous; });
    std::fill(rest.begin(), end, static_cast<uint32_t>(arrivals.size()));
    rest = {end, rest.end()};
  }
}

bool Collisions::isSourceOverwritten(const MessageBatch &batch) const {
  if (!batch.channel->isSourceSentTo)
    return false;
  bool meets = false;
  uint32_t seen = 0;
  for (uint32_t arrival :
       getArrivals(*batch.channel->source, batch.getReader(), batch.count)) {
    if (arrival == std::exchange(seen, arrival))
      continue;
    forEachOverlap(arrival, batch.getSourceOffsets(), batch.getSizes(),
                   [&](MessageBatch &) { meets = true; });
    if (meets)
      return true;
  }
  return false;
}

static void forEachDestRow(const MessageBatch &batch,
                           function_ref<void(int64_t, int64_t)> visit) {
  const Buffer &dest = *batch.channel->dest;
  for (int64_t k = 0; k < batch.count; ++k)
    forEachRow(dest, dest.getPart(batch.receiver + k), batch.getDestOffsets(),
               batch.getSizes(), visit);
}

LogicalResult Collisions::report(const Buffer &buffer, int64_t word,
                                 ArrayRef<MessageBatch *> batches,
                                 ArrayRef<Outbox> outboxes) const {
  Geometry grid = machine.grid;
  int64_t part = word / buffer.size;
  SmallVector<std::tuple<int64_t, size_t, Operation *>> senders;
  for (const MessageBatch *batch : batches) {
    if (batch->channel->dest != &buffer)
      continue;
    forEachDestRow(*batch, [&](int64_t first, int64_t length) {
      if (word >= first && word < first + length)
        senders.emplace_back(batch->sender + part -
                                 buffer.getPart(batch->receiver),
                             batch->channel->number, batch->channel->op);
    });
  }
  llvm::sort(senders);
  auto startError = [&](size_t k) {
    auto [sender, number, op] = senders[k];
    return emitFault(op, grid.pointAt(sender)) << llvm::formatv(
               "sends to word {0} of buffer '{1}' {2}",
               buffer.describeWord(word % buffer.size), getName(buffer.value),
               buffer.site.store
                   ? "in " + machine.stores[*buffer.site.store].name
                   : "on processor " + llvm::to_string(grid.pointAt(part)));
  };
  for (const Outbox &outbox : outboxes) {
    for (const Outbox::Store &store : outbox.stores) {
      if (store.buffer == &buffer && store.word == word) {
        InFlightDiagnostic error = startError(0);
        error << ", which stores to it in the same round";
        error.attachNote(store.op->getLoc()) << "the store is here";
        return error;
      }
    }
  }
  InFlightDiagnostic error = startError(1);
  error << ", as another send does in the same round";
  auto [sender, number, op] = senders.front();
  error.attachNote(op->getLoc()) << llvm::formatv(
      "the other send is here, on processor {0}", grid.pointAt(sender));
  return error;
}

LogicalResult Collisions::finish(ArrayRef<MessageBatch *> batches,
                                 ArrayRef<Outbox> outboxes) {
  arrivals.clear();
  llvm::SmallPtrSet<const Buffer *, 4> stored;
  for (const Outbox &outbox : outboxes)
    for (const Outbox::Store &store : outbox.stores)
      stored.insert(store.buffer);

  // The word in the error must not depend on how messages were batched.
  std::optional<std::tuple<int64_t, size_t, int64_t, const Buffer *>> least;
  SmallVector<const MessageBatch *> claimants;
  for (const MessageBatch *batch : batches) {
    const Buffer *dest = batch->channel->dest;
    llvm::fill(getArrivals(*dest, batch->receiver, batch->count), 0);
    if (!batch->mayCollide && !stored.contains(dest))
      continue;
    claimants.push_back(batch);
    forEachDestRow(*batch, [&](int64_t first, int64_t length) {
      MutableArrayRef row(dest->claimed + first, length);
      if (int64_t word = llvm::find(row, std::byte{1}) - dest->claimed;
          word < first + length) {
        std::tuple found(word / dest->size, dest->number, word, dest);
        least = std::min(found, least.value_or(found));
      }
      llvm::fill(row, std::byte{1});
    });
  }
  if (least)
    return report(*std::get<3>(*least), std::get<2>(*least), batches, outboxes);

  for (const MessageBatch *batch : claimants)
    forEachDestRow(*batch, [&](int64_t first, int64_t length) {
      std::fill_n(batch->channel->dest->claimed + first, length, std::byte{0});
    });
  for (const Outbox &outbox : outboxes)
    for (const Outbox::Store &store : outbox.stores)
      store.buffer->claimed[store.word] = std::byte{0};
  return success();
}

} // namespace mlir::grid
