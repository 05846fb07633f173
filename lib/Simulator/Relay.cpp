//===- Relay.cpp - What the members of a team tell one another ------------===//
//
// A round takes one exchange. Each member gets the letters for its processors,
// and the first also hears of all work and of all other letters, for its
// clocks.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"

namespace mlir::grid {
namespace {

struct Summary {
  /// Whether the sender's fast code has met a fault, so that all start again.
  int64_t isSuspect = 0;
  int64_t takesRuns = 0;
  int64_t accesses = 0;
  size_t numWorks = 0;
};

struct Envelope {
  size_t channel;
  Volley volley;
};

} // namespace

std::vector<Team::Parcel> Runtime::packRound(int64_t accesses) {
  Summary summary{.isSuspect = mustRestart ? 1 : 0,
                  .takesRuns = ledger.takesRuns() ? 1 : 0};
  std::vector<Team::Parcel> parcels(band.team->size);
  for (Team::Parcel &parcel : llvm::drop_begin(parcels))
    pack<Summary>(parcel, summary);
  ArrayRef<Outbox> own =
      ArrayRef(outboxes).take_front(band.leads() ? 0 : crew.size);
  summary.accesses = band.leads() ? 0 : accesses;
  for (const Outbox &outbox : own)
    summary.numWorks += outbox.work.size();
  pack<Summary>(parcels.front(), summary);
  for (const Outbox &outbox : own)
    pack<Work>(parcels.front(), outbox.work);

  for (Outbox &outbox : outboxes) {
    for (Letter &letter : outbox.letters) {
      Envelope envelope{letter.channel->number, letter};
      int64_t owner = band.getOwner(letter.receiver);
      if (!band.leads() && owner != 0)
        pack<Envelope>(parcels.front(), envelope);
      if (owner == band.team->rank)
        continue;
      Network::copyOut(letter);
      pack<Envelope>(parcels[owner], envelope);
      pack<int64_t>(parcels[owner],
                    {letter.getSourceOffsets(), 3 * letter.channel->rank});
      pack<std::byte>(parcels[owner],
                      ArrayRef(outbox.payloads)
                          .slice(letter.payload, letter.getPayloadBytes()));
    }
  }
  return parcels;
}

LogicalResult Runtime::relay(int64_t &accesses) {
  FailureOr<std::vector<Team::Parcel>> parcels =
      band.team->exchange(packRound(accesses));
  if (failed(parcels)) {
    mustRestart = false;
    return failure();
  }
  Outbox &inbox = outboxes.back();
  network.joins = true;
  for (ArrayRef<std::byte> rest : *parcels) {
    Summary summary;
    unpack<Summary>(rest, summary);
    mustRestart |= summary.isSuspect != 0;
    network.joins &= summary.takesRuns != 0;
    accesses += summary.accesses;
    inbox.work.resize(inbox.work.size() + summary.numWorks);
    unpack(rest, MutableArrayRef(inbox.work).take_back(summary.numWorks));
    while (!rest.empty()) {
      Envelope envelope{};
      unpack<Envelope>(rest, envelope);
      Letter &letter = inbox.letters.emplace_back(
          envelope.volley, &channels[envelope.channel], &inbox,
          inbox.boxes.size(), inbox.payloads.size());
      if (!band.contains(letter.receiver))
        continue;
      inbox.boxes.resize(letter.box + 3 * letter.channel->rank);
      unpack(rest, MutableArrayRef(inbox.boxes).drop_front(letter.box));
      inbox.payloads.resize_for_overwrite(letter.payload +
                                          letter.getPayloadBytes());
      unpack(rest, MutableArrayRef(inbox.payloads).drop_front(letter.payload));
    }
  }
  return failure(mustRestart);
}

LogicalResult Runtime::readFlag(Operation *op, int64_t *flag) const {
  const Buffer &buffer = memory.getBuffer(cast<RepeatOp>(op).getFlag());
  std::byte first = buffer.words[0];
  if (band.team) {
    auto parcels =
        band.team->exchange(std::vector(band.team->size, std::vector{first}));
    if (failed(parcels))
      return failure();
    first = parcels->front().front();
  }
  for (int64_t index = band.first; index < band.end; ++index) {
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
