//===- RankExchange.cpp - What ranks exchange after a round ---------------===//
//
// A round takes one exchange. Each rank gets the batches for its processors,
// and the first rank also gets all work and the headers of all other batches,
// for its clocks.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"

namespace mlir::grid {
namespace {

struct Summary {
  /// Whether the sender's fast code has met a fault, so that all start again.
  int64_t mustRestart = 0;
  int64_t acceptsBatches = 0;
  int64_t accessEnergy = 0;
  size_t numWorks = 0;
};

struct Envelope {
  size_t channel;
  BatchHeader header;
};

} // namespace

std::vector<Communicator::Payload> Runtime::packRound(int64_t accessEnergy) {
  Summary summary{.mustRestart = mustRestart ? 1 : 0,
                  .acceptsBatches = ledger.acceptsBatches() ? 1 : 0};
  std::vector<Communicator::Payload> payloads(partition.communicator->size);
  for (Communicator::Payload &payload : llvm::drop_begin(payloads))
    pack<Summary>(payload, summary);
  ArrayRef<Outbox> own = partition.isFirstRank()
                             ? ArrayRef<Outbox>()
                             : ArrayRef(outboxes).drop_back();
  summary.accessEnergy = partition.isFirstRank() ? 0 : accessEnergy;
  for (const Outbox &outbox : own)
    summary.numWorks += outbox.work.size();
  pack<Summary>(payloads.front(), summary);
  for (const Outbox &outbox : own)
    pack<Work>(payloads.front(), outbox.work);

  for (Outbox &outbox : outboxes) {
    for (MessageBatch &batch : outbox.batches) {
      Envelope envelope{batch.channel->number, batch};
      int64_t owner = partition.getOwner(batch.receiver);
      if (!partition.isFirstRank() && owner != 0)
        pack<Envelope>(payloads.front(), envelope);
      if (owner == partition.communicator->rank)
        continue;
      Delivery::copyOut(batch);
      pack<Envelope>(payloads[owner], envelope);
      pack<int64_t>(payloads[owner],
                    {batch.getSourceOffsets(), 3 * batch.channel->rank});
      pack<std::byte>(payloads[owner],
                      ArrayRef(outbox.payloads)
                          .slice(batch.payload, batch.getPayloadBytes()));
    }
  }
  return payloads;
}

LogicalResult Runtime::exchangeRound(int64_t &accessEnergy) {
  FailureOr<std::vector<Communicator::Payload>> payloads =
      partition.communicator->exchange(packRound(accessEnergy));
  if (failed(payloads)) {
    mustRestart = false;
    return failure();
  }
  Outbox &inbox = outboxes.back();
  queue.allowsBatching = true;
  for (ArrayRef<std::byte> rest : *payloads) {
    Summary summary;
    unpack<Summary>(rest, summary);
    mustRestart |= summary.mustRestart != 0;
    queue.allowsBatching &= summary.acceptsBatches != 0;
    accessEnergy += summary.accessEnergy;
    inbox.work.resize(inbox.work.size() + summary.numWorks);
    unpack(rest, MutableArrayRef(inbox.work).take_back(summary.numWorks));
    while (!rest.empty()) {
      Envelope envelope{};
      unpack<Envelope>(rest, envelope);
      MessageBatch &batch = inbox.batches.emplace_back(
          envelope.header, &channels[envelope.channel], &inbox,
          inbox.boxes.size(), inbox.payloads.size());
      if (!partition.contains(batch.receiver))
        continue;
      inbox.boxes.resize(batch.box + 3 * batch.channel->rank);
      unpack(rest, MutableArrayRef(inbox.boxes).drop_front(batch.box));
      inbox.payloads.resize_for_overwrite(batch.payload +
                                          batch.getPayloadBytes());
      unpack(rest, MutableArrayRef(inbox.payloads).drop_front(batch.payload));
    }
  }
  return failure(mustRestart);
}

LogicalResult Runtime::readFlag(Operation *op, int64_t *flag) const {
  const Buffer &buffer = memory.getBuffer(cast<RepeatOp>(op).getFlag());
  std::byte first = buffer.words[0];
  if (partition.communicator) {
    auto payloads = partition.communicator->exchange(
        std::vector(partition.communicator->size, std::vector{first}));
    if (failed(payloads))
      return failure();
    first = payloads->front().front();
  }
  for (int64_t index = partition.first; index < partition.end; ++index) {
    Point point = grid.pointAt(index);
    if (buffer.written[index] == std::byte{0})
      return emitFault(op, point) << "has not written the flag of this loop";
    if (buffer.words[index] != first)
      return emitFault(op, point)
             << "disagrees with processor (0, 0) on whether to repeat; send "
                "the decision to every processor";
  }
  *flag = std::to_integer<int64_t>(first);
  return success();
}

} // namespace mlir::grid
