//===- Network.cpp - The messages of one round ----------------------------===//

#include "Network.h"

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

void Network::reportMisfit(const Channel &channel, const int64_t *operands,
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
      channel.dest->store ? sender : grid.locate(channel.curve, place);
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

/// A letter stays within the rows of both its ends, and within one band.
int64_t Network::getLimit(const Channel &channel, Point sender,
                          Point receiver) const {
  if (!joins || channel.isSourceStored || channel.curve != Curve::None)
    return 1;
  int64_t limit = grid.cols - std::max(sender.col, receiver.col);
  return band.team
             ? std::min(limit, band.size - grid.indexOf(receiver) % band.size)
             : limit;
}

LogicalResult Network::startLetter(const Channel &channel,
                                   const int64_t *operands,
                                   Outbox &outbox) const {
  ArrayRef<int64_t> sizes(operands + channel.rank, channel.rank);
  if (llvm::any_of(sizes, [](int64_t size) { return size <= 0; }))
    return success();
  Point sender = outbox.processor;
  std::optional<Point> receiver =
      channel.dest->store
          ? sender
          : grid.locate(channel.curve, getTarget(channel, operands));
  auto [start, end] =
      channel.getEnds(machine, sender, receiver.value_or(sender));
  int64_t hops = distance(start, end);
  if (!receiver || !holdsBox(*channel.source, operands, sizes.data()) ||
      !holdsBox(*channel.dest, sizes.end(), sizes.data()) ||
      (machine.isSystolic && hops > 1)) {
    if (!outbox.isQuiet)
      reportMisfit(channel, operands, sender);
    return failure();
  }

  Letter &letter = outbox.letters.emplace_back(
      Volley{outbox.index, static_cast<int32_t>(grid.indexOf(*receiver)), 1,
             static_cast<int32_t>(hops), llvm::product_of(sizes)},
      &channel, &outbox, outbox.boxes.size());
  letter.limit = static_cast<int32_t>(getLimit(channel, sender, *receiver));
  // A letter counts with its words, which it may have to copy.
  outbox.bytes += letter.getPayloadBytes() +
                  static_cast<int64_t>(2 * sizeof(Letter) + 24 * channel.rank);
  if (!memory.hasRoom(outbox.bytes))
    return outbox.isQuiet ? failure() : Memory::reportFull(channel.op);
  // Other threads count on the same room.
  constexpr int64_t kWorthCharging = 1 << 20;
  if (outbox.bytes >= kWorthCharging) {
    memory.charge(outbox.bytes);
    outbox.chargedBytes += std::exchange(outbox.bytes, 0);
  }
  ArrayRef<int64_t> box(operands, 3 * channel.rank);
  if (ArrayRef(outbox.boxes).take_back(box.size()) == box)
    letter.box -= box.size();
  else
    llvm::append_range(outbox.boxes, box);
  if (outbox.numPosted == outbox.open.size())
    outbox.open.emplace_back();
  outbox.open[outbox.numPosted++] = outbox.letters.size() - 1;
  if (channel.isSourceStored)
    copyOut(letter);
  return success();
}

/// The sizes of a letter's box, after the number of its parts.
static SmallVector<int64_t, 6> getAllSizes(const Letter &letter) {
  SmallVector<int64_t, 6> sizes = {letter.count};
  for (int64_t size : ArrayRef(letter.getSizes(), letter.channel->rank))
    sizes.push_back(size);
  return sizes;
}

static BoxView getPayload(const Letter &letter, ArrayRef<int64_t> sizes) {
  std::byte *words = &letter.outbox->payloads[letter.payload];
  return {words,
          words +
              letter.count * letter.words * letter.channel->source->wordBytes,
          sizes.data()};
}

static BoxView getSource(const Letter &letter) {
  return BoxView::get(*letter.channel->source, letter.sender,
                      letter.getSourceOffsets());
}

void Network::copyOut(Letter &letter) {
  if (letter.payload != Letter::kUncopied)
    return;
  SmallVectorImpl<std::byte> &payloads = letter.outbox->payloads;
  letter.payload = payloads.size();
  payloads.resize_for_overwrite(letter.payload + letter.getPayloadBytes());
  SmallVector<int64_t, 6> sizes = getAllSizes(letter);
  copyBox(getPayload(letter, sizes), getSource(letter), sizes,
          letter.channel->source->wordBytes);
}

FailureOr<int64_t> Network::sort(MutableArrayRef<Outbox> outboxes) {
  arriving.clear();
  taken.store(0, std::memory_order_relaxed);
  int64_t words = 0;
  for (Outbox &outbox : outboxes) {
    for (Letter &letter : outbox.letters) {
      if (!band.contains(letter.receiver))
        continue;
      if (failed(memory.touch(*letter.channel->dest, letter.receiver,
                              letter.count)))
        return failure();
      collisions.add(letter);
      arriving.push_back(&letter);
      words += letter.count * letter.words;
    }
  }
  for (const Outbox &outbox : outboxes)
    if (outbox.chargedBytes > 0)
      memory.charge(-outbox.chargedBytes);
  for (Letter *letter : arriving)
    if (letter->payload == Letter::kUncopied &&
        collisions.isSourceOverwritten(*letter))
      copyOut(*letter);
  if (failed(collisions.finish(arriving, outboxes)))
    return failure();
  return words;
}

static void land(const Letter &letter) {
  const Buffer &dest = *letter.channel->dest;
  SmallVector<int64_t, 6> sizes = getAllSizes(letter);
  copyBox(BoxView::get(dest, letter.receiver, letter.getDestOffsets()),
          letter.payload == Letter::kUncopied ? getSource(letter)
                                              : getPayload(letter, sizes),
          sizes, dest.wordBytes);
}

void Network::deliver() {
  size_t batch = 1 + arriving.size() / 16;
  for (size_t first = taken.fetch_add(batch); first < arriving.size();
       first = taken.fetch_add(batch))
    for (const Letter *letter :
         ArrayRef(arriving).drop_front(first).take_front(batch))
      land(*letter);
}

} // namespace mlir::grid
