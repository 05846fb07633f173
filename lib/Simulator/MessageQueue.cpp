//===- MessageQueue.cpp - The messages of one round -----------------------===//

#include "MessageQueue.h"

#include "Boxes.h"
#include "gridloom/Dialect/Names.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

static bool holdsBox(const Buffer &buffer, const int64_t *offsets,
                     const int64_t *sizes) {
  return llvm::all_of(llvm::seq(buffer.shape.size()), [&](size_t k) {
    return offsets[k] >= 0 && offsets[k] <= buffer.shape[k] - sizes[k];
  });
}

static ArrayRef<int64_t> getTarget(const Channel &channel,
                                   const int64_t *operands) {
  return {operands + 3 * channel.rank, getNumCoordinates(channel.curve)};
}

void MessageQueue::reportInvalidSend(const Channel &channel,
                                     const int64_t *operands,
                                     Point sender) const {
  ArrayRef<int64_t> from(operands, channel.rank);
  ArrayRef<int64_t> sizes(from.end(), channel.rank);
  ArrayRef<int64_t> to(sizes.end(), channel.rank);
  InFlightDiagnostic error = emitFault(channel.op, sender);
  for (auto [way, offsets, buffer] :
       {std::tuple(" from ", from, channel.source),
        std::tuple(" to ", to, channel.dest)}) {
    if (holdsBox(*buffer, offsets.data(), sizes.data()))
      continue;
    error << "sends a box of size " << describeList(sizes) << way
          << describeList(offsets) << ", outside " << buffer->describe();
    return;
  }
  error << "sends buffer '" << getName(channel.source->value) << "' ";
  ArrayRef<int64_t> place = getTarget(channel, operands);
  std::optional<Point> receiver =
      channel.dest->site.store ? sender : grid.locate(channel.curve, place);
  if (!receiver) {
    error << llvm::formatv("to {0}, which is off the {1} grid",
                           describePlace(channel.curve, place), grid);
    return;
  }
  auto [start, end] = channel.getEnds(machine, sender, *receiver);
  error << llvm::formatv("over {0} hops to {1}, but a systolic machine links "
                         "only neighbours; forward the words a hop a round, or "
                         "use --machine=spatial",
                         distance(start, end), end);
}

/// A batch stays within the rows of both its ends, and within one partition.
int64_t MessageQueue::getLimit(const Channel &channel, Point sender,
                               Point receiver) const {
  if (!allowsBatching || channel.isSourceStored || channel.curve != Curve::None)
    return 1;
  int64_t limit = grid.cols - std::max(sender.col, receiver.col);
  return partition.communicator
             ? std::min(limit, partition.size -
                                   grid.indexOf(receiver) % partition.size)
             : limit;
}

LogicalResult MessageQueue::startBatch(const Channel &channel,
                                       const int64_t *operands,
                                       Outbox &outbox) const {
  ArrayRef<int64_t> sizes(operands + channel.rank, channel.rank);
  if (llvm::any_of(sizes, [](int64_t size) { return size <= 0; }))
    return success();
  Point sender = outbox.processor;
  std::optional<Point> receiver =
      channel.dest->site.store
          ? sender
          : grid.locate(channel.curve, getTarget(channel, operands));
  auto [start, end] =
      channel.getEnds(machine, sender, receiver.value_or(sender));
  if (!receiver || !holdsBox(*channel.source, operands, sizes.data()) ||
      !holdsBox(*channel.dest, sizes.end(), sizes.data()) ||
      (machine.isSystolic && distance(start, end) > 1)) {
    if (!outbox.defersErrors)
      reportInvalidSend(channel, operands, sender);
    return failure();
  }

  MessageBatch &batch = outbox.batches.emplace_back(
      BatchHeader{outbox.index, static_cast<int32_t>(grid.indexOf(*receiver)),
                  1, llvm::product_of(sizes)},
      &channel, &outbox, outbox.boxes.size());
  batch.limit = static_cast<int32_t>(getLimit(channel, sender, *receiver));
  // The payload counts too, since it may have to be copied.
  outbox.bytes +=
      batch.getPayloadBytes() +
      static_cast<int64_t>(2 * sizeof(MessageBatch) + 24 * channel.rank);
  if (!memory.hasRoom(outbox.bytes))
    return outbox.defersErrors ? failure() : Memory::reportFull(channel.op);
  // Other threads share the limit, so they must see large amounts.
  constexpr int64_t kMinBytesToCharge = 1 << 20;
  if (outbox.bytes >= kMinBytesToCharge) {
    memory.charge(outbox.bytes);
    outbox.chargedBytes += std::exchange(outbox.bytes, 0);
  }
  ArrayRef<int64_t> box(operands, 3 * channel.rank);
  if (ArrayRef(outbox.boxes).take_back(box.size()) == box)
    batch.box -= box.size();
  else
    llvm::append_range(outbox.boxes, box);
  if (outbox.numPosted == outbox.open.size())
    outbox.open.emplace_back();
  outbox.open[outbox.numPosted++] = outbox.batches.size() - 1;
  if (channel.isSourceStored)
    copyOut(batch);
  return success();
}

/// The sizes of a batch's box, after the number of its parts.
static SmallVector<int64_t, 6> getAllSizes(const MessageBatch &batch) {
  SmallVector<int64_t, 6> sizes = {batch.count};
  for (int64_t size : ArrayRef(batch.getSizes(), batch.channel->rank))
    sizes.push_back(size);
  return sizes;
}

static BoxView getPayload(const MessageBatch &batch, ArrayRef<int64_t> sizes) {
  std::byte *words = &batch.outbox->payloads[batch.payload];
  return {words,
          words + batch.count * batch.words * batch.channel->source->wordBytes,
          sizes.data()};
}

static BoxView getSource(const MessageBatch &batch) {
  return BoxView::get(*batch.channel->source, batch.getReader(),
                      batch.getSourceOffsets());
}

void MessageQueue::copyOut(MessageBatch &batch) {
  if (batch.payload != MessageBatch::kUncopied)
    return;
  SmallVectorImpl<std::byte> &payloads = batch.outbox->payloads;
  batch.payload = payloads.size();
  payloads.resize_for_overwrite(batch.payload + batch.getPayloadBytes());
  SmallVector<int64_t, 6> sizes = getAllSizes(batch);
  copyBox(getPayload(batch, sizes), getSource(batch), sizes,
          batch.channel->source->wordBytes);
}

FailureOr<int64_t>
MessageQueue::prepareDelivery(MutableArrayRef<Outbox> outboxes) {
  arriving.clear();
  taken.store(0, std::memory_order_relaxed);
  int64_t words = 0;
  for (Outbox &outbox : outboxes) {
    for (MessageBatch &batch : outbox.batches) {
      if (!partition.contains(batch.receiver))
        continue;
      if (failed(
              memory.touch(*batch.channel->dest, batch.receiver, batch.count)))
        return failure();
      collisions.add(batch);
      arriving.push_back(&batch);
      words += batch.count * batch.words;
    }
  }
  for (const Outbox &outbox : outboxes)
    if (outbox.chargedBytes > 0)
      memory.charge(-outbox.chargedBytes);
  for (MessageBatch *batch : arriving)
    if (batch->payload == MessageBatch::kUncopied &&
        collisions.isSourceOverwritten(*batch))
      copyOut(*batch);
  if (failed(collisions.finish(arriving, outboxes)))
    return failure();
  return words;
}

static void deliverBatch(const MessageBatch &batch) {
  const Buffer &dest = *batch.channel->dest;
  SmallVector<int64_t, 6> sizes = getAllSizes(batch);
  copyBox(BoxView::get(dest, batch.receiver, batch.getDestOffsets()),
          batch.payload == MessageBatch::kUncopied ? getSource(batch)
                                                   : getPayload(batch, sizes),
          sizes, dest.wordBytes);
}

void MessageQueue::deliver() {
  size_t share = 1 + arriving.size() / 16;
  for (size_t first = taken.fetch_add(share); first < arriving.size();
       first = taken.fetch_add(share))
    for (const MessageBatch *batch :
         ArrayRef(arriving).drop_front(first).take_front(share))
      deliverBatch(*batch);
}

} // namespace mlir::grid
