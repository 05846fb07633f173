//===- Collisions.cpp - Writers that meet in a word -----------------------===//

#include "Collisions.h"

#include "Boxes.h"
#include "gridloom/Dialect/Names.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

namespace mlir::grid {

/// Past this many letters to one part, any two are taken to meet.
static constexpr uint32_t kFewLetters = 12;

static MutableArrayRef<uint32_t> getLandings(const Buffer &buffer,
                                             int64_t first, int64_t count) {
  return {buffer.landings + buffer.getPart(first), static_cast<size_t>(count)};
}

// In a crowded part, all letters but the last have been visited before.
template <typename Visit>
void Collisions::forEachRival(uint32_t landing, const int64_t *offsets,
                              const int64_t *sizes, Visit visit) const {
  uint32_t length = landing == 0 ? 0 : landings[landing - 1].length;
  for (; landing != 0; landing = landings[landing - 1].previous) {
    Letter &other = *landings[landing - 1].letter;
    if (length >= kFewLetters ||
        overlap(other.channel->rank, offsets, sizes, other.getDestOffsets(),
                other.getSizes()))
      visit(other);
    if (length > kFewLetters)
      return;
  }
}

void Collisions::add(Letter &letter) {
  MutableArrayRef<uint32_t> rest =
      getLandings(*letter.channel->dest, letter.receiver, letter.count);
  while (!rest.empty()) {
    uint32_t previous = rest.front();
    forEachRival(
        previous, letter.getDestOffsets(), letter.getSizes(),
        [&](Letter &other) { letter.mayCollide = other.mayCollide = true; });
    landings.push_back({&letter, previous,
                        previous == 0 ? 1 : landings[previous - 1].length + 1});
    uint32_t *end =
        llvm::find_if(rest, [&](uint32_t each) { return each != previous; });
    std::fill(rest.begin(), end, static_cast<uint32_t>(landings.size()));
    rest = {end, rest.end()};
  }
}

bool Collisions::isSourceOverwritten(const Letter &letter) const {
  if (!letter.channel->isSourceSentTo)
    return false;
  bool meets = false;
  uint32_t seen = 0;
  for (uint32_t landing :
       getLandings(*letter.channel->source, letter.sender, letter.count)) {
    if (landing == std::exchange(seen, landing))
      continue;
    forEachRival(landing, letter.getSourceOffsets(), letter.getSizes(),
                 [&](Letter &) { meets = true; });
    if (meets)
      return true;
  }
  return false;
}

static void forEachLanding(const Letter &letter,
                           function_ref<void(int64_t)> visit) {
  const Buffer &dest = *letter.channel->dest;
  for (int64_t k = 0; k < letter.count; ++k)
    forEachWord(dest, dest.getPart(letter.receiver + k),
                letter.getDestOffsets(), letter.getSizes(), visit);
}

LogicalResult Collisions::report(const Buffer &buffer, int64_t word,
                                 ArrayRef<Letter *> letters,
                                 ArrayRef<Outbox> outboxes) const {
  Geometry grid = machine.grid;
  int64_t part = word / buffer.size;
  SmallVector<std::tuple<int64_t, size_t, Operation *>> senders;
  for (const Letter *letter : letters) {
    if (letter->channel->dest != &buffer)
      continue;
    forEachLanding(*letter, [&](int64_t landed) {
      if (landed == word)
        senders.emplace_back(letter->sender + part -
                                 buffer.getPart(letter->receiver),
                             letter->channel->number, letter->channel->op);
    });
  }
  llvm::sort(senders);
  auto startError = [&](size_t k) {
    auto [sender, number, op] = senders[k];
    return emitFault(op, grid.pointAt(sender)) << llvm::formatv(
               "sends to word {0} of buffer '{1}' {2}",
               buffer.describeWord(word % buffer.size), getName(buffer.value),
               buffer.store
                   ? "in " + machine.stores[*buffer.store].name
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

LogicalResult Collisions::finish(ArrayRef<Letter *> letters,
                                 ArrayRef<Outbox> outboxes) {
  landings.clear();
  llvm::SmallPtrSet<const Buffer *, 4> stored;
  for (const Outbox &outbox : outboxes)
    for (const Outbox::Store &store : outbox.stores)
      stored.insert(store.buffer);

  // The word that is named must not depend on how the letters were cut.
  std::optional<std::tuple<int64_t, size_t, int64_t, const Buffer *>> least;
  SmallVector<const Letter *> claimants;
  for (const Letter *letter : letters) {
    const Buffer *dest = letter->channel->dest;
    llvm::fill(getLandings(*dest, letter->receiver, letter->count), 0);
    if (!letter->mayCollide && !stored.contains(dest))
      continue;
    claimants.push_back(letter);
    forEachLanding(*letter, [&](int64_t word) {
      if (std::exchange(dest->claimed[word], std::byte{1}) == std::byte{0})
        return;
      std::tuple found(word / dest->size, dest->number, word, dest);
      least = std::min(found, least.value_or(found));
    });
  }
  if (least)
    return report(*std::get<3>(*least), std::get<2>(*least), letters, outboxes);

  for (const Letter *letter : claimants)
    forEachLanding(*letter, [&](int64_t word) {
      letter->channel->dest->claimed[word] = std::byte{0};
    });
  for (const Outbox &outbox : outboxes)
    for (const Outbox::Store &store : outbox.stores)
      store.buffer->claimed[store.word] = std::byte{0};
  return success();
}

} // namespace mlir::grid
