//===- MessageQueue.cpp - The messages of one round -----------------------===//

#include "MessageQueue.h"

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
  if (!allowsBatching || channel.isSourceStored ||
      channel.curve != Curve::None || channel.source->store ||
      channel.dest->store)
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
    Delivery::copyOut(batch);
  return success();
}

LogicalResult MessageQueue::planDelivery(MutableArrayRef<Outbox> outboxes,
                                         Delivery &delivery) {
  arriving.clear();
  for (Outbox &outbox : outboxes) {
    for (MessageBatch &batch : outbox.batches) {
      if (!partition.contains(batch.receiver))
        continue;
      collisions.add(batch);
      arriving.push_back(&batch);
    }
  }
  for (const MessageBatch *batch : arriving)
    delivery.add(*batch, batch->payload == MessageBatch::kUncopied &&
                             collisions.isSourceOverwritten(*batch));
  // The check of collisions may write a flag for each word, so the limit on
  // memory comes first.
  if (failed(delivery.touch(memory)))
    return failure();
  for (const Outbox &outbox : outboxes)
    if (outbox.chargedBytes > 0)
      memory.charge(-outbox.chargedBytes);
  return collisions.finish(arriving, outboxes);
}

} // namespace mlir::grid
