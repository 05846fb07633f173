//===- Ledger.cpp - The clocks of all processors --------------------------===//

#include "Ledger.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace mlir::grid::cost {

/// Returns `a + b * times`, and notes if that overflows.
int64_t Ledger::add(int64_t a, int64_t b, int64_t times) {
  if (llvm::MulOverflow(b, times, b) || llvm::AddOverflow(a, b, a))
    overflowed = true;
  return a;
}

void Ledger::post(Point processor, const Tally &tally) {
  int64_t source = grid.indexOf(processor);
  Account &account = accounts[source];
  account.clocks.time = add(account.clocks.time, tally.work);
  account.work = add(account.work, tally.work);
  work = add(work, tally.work);

  int64_t sent = 0;
  for (auto [key, amount] : tally.words)
    sent = add(sent, amount);
  words = add(words, sent);
  for (auto [key, amount] : tally.words) {
    int64_t target = key.first;
    int64_t hops = distance(processor, getPoint(grid, target));
    energy = add(energy, amount, hops);
    accounts[target].received = add(accounts[target].received, amount);
    messages.push_back(
        {source,
         target,
         sent,
         {add(account.clocks.depth, 1), add(account.clocks.wire, hops)}});
  }
}

void Ledger::endRound() {
  // Every message reads the clocks as they stood before any was delivered.
  for (Message &message : messages) {
    const Account &target = accounts[message.target];
    message.arrival.time =
        add(std::max(accounts[message.source].clocks.time, target.clocks.time),
            std::max(message.sent, target.received));
  }
  for (const Message &message : messages) {
    Account &source = accounts[message.source];
    Account &target = accounts[message.target];
    source.clocks.time = std::max(source.clocks.time, message.arrival.time);
    target.clocks = {std::max(target.clocks.depth, message.arrival.depth),
                     std::max(target.clocks.wire, message.arrival.wire),
                     std::max(target.clocks.time, message.arrival.time)};
    target.received = 0;
    source.lastExchange = target.lastExchange = round;
  }
  messages.clear();
  ++round;
}

// The rules only add constants to clocks and take maxima. So if all processors
// that exchange messages start later by one amount, they all end later by it.
bool Ledger::isSteadySince(const Ledger &earlier) const {
  std::optional<Clocks> common;
  for (auto [now, then] : llvm::zip(accounts, earlier.accounts)) {
    if (now.lastExchange == then.lastExchange)
      continue;
    Clocks advance = now.clocks - then.clocks;
    if (common && advance != *common)
      return false;
    common = advance;
  }
  return true;
}

void Ledger::repeatSince(const Ledger &earlier, int64_t times) {
  auto extend = [&](int64_t &now, int64_t then) {
    now = add(now, now - then, times);
  };
  for (auto [now, then] : llvm::zip(accounts, earlier.accounts)) {
    extend(now.clocks.depth, then.clocks.depth);
    extend(now.clocks.wire, then.clocks.wire);
    extend(now.clocks.time, then.clocks.time);
    extend(now.work, then.work);
  }
  extend(energy, earlier.energy);
  extend(words, earlier.words);
  extend(work, earlier.work);
}

Figures Ledger::getFigures() const {
  Figures figures{.energy = energy, .words = words, .ops = work};
  for (const Account &account : accounts) {
    figures.depth = std::max(figures.depth, account.clocks.depth);
    figures.wireDepth = std::max(figures.wireDepth, account.clocks.wire);
    figures.steps = std::max(figures.steps, account.clocks.time);
    figures.peakOps = std::max(figures.peakOps, account.work);
  }
  return figures;
}

} // namespace mlir::grid::cost
