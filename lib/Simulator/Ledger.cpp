//===- Ledger.cpp - The clocks of the cost model --------------------------===//

#include "Ledger.h"

namespace mlir::grid {

static void raise(int64_t &clock, int64_t value) {
  clock = std::max(clock, value);
}

Ledger::Ledger(Geometry grid, raw_ostream *trace)
    : grid(grid), trace(trace), accounts(grid.size()) {
  if (trace)
    *trace << "round,src_row,src_col,dst_row,dst_col,words,ops\n";
}

void Ledger::addWork(Point processor, int64_t ops) {
  if (ops == 0)
    return;
  Account &account = accounts[grid.indexOf(processor)];
  account.ops += ops;
  account.clocks.time += ops;
  figures.ops += ops;
  raise(figures.peakOps, account.ops);
  raise(figures.steps, account.clocks.time);
  writeRow(processor, processor, 0, ops);
}

void Ledger::addMessage(Point source, Point dest, int64_t words) {
  if (source == dest)
    return;
  Message message{&accounts[grid.indexOf(source)],
                  &accounts[grid.indexOf(dest)], distance(source, dest), words};
  message.source->sent += words;
  message.dest->received += words;
  figures.words += words;
  figures.energy += words * message.distance;
  size_t &latest = message.dest->latest;
  if (latest < messages.size() && messages[latest].source == message.source &&
      messages[latest].dest == message.dest) {
    messages[latest].words += words;
    return;
  }
  latest = messages.size();
  messages.push_back(message);
}

Point Ledger::getPoint(const Account *account) const {
  int64_t index = account - accounts.data();
  return {index / grid.cols, index % grid.cols};
}

void Ledger::endRound() {
  // Every message reads the clocks before any of them moves one.
  for (auto &[source, dest, distance, words, arrival] : messages)
    arrival = {source->clocks.depth + 1, source->clocks.wireDepth + distance,
               std::max(source->clocks.time, dest->clocks.time) +
                   std::max(source->sent, dest->received)};
  for (const auto &[source, dest, distance, words, arrival] : messages) {
    if (trace)
      writeRow(getPoint(source), getPoint(dest), words, 0);
    raise(dest->clocks.depth, arrival.depth);
    raise(dest->clocks.wireDepth, arrival.wireDepth);
    raise(dest->clocks.time, arrival.time);
    raise(source->clocks.time, arrival.time);
    raise(figures.depth, arrival.depth);
    raise(figures.wireDepth, arrival.wireDepth);
    raise(figures.steps, arrival.time);
    source->sent = dest->received = 0;
  }
  messages.clear();
  ++round;
}

void Ledger::writeRow(Point source, Point dest, int64_t words, int64_t ops) {
  if (trace)
    *trace << round << ',' << source.row << ',' << source.col << ',' << dest.row
           << ',' << dest.col << ',' << words << ',' << ops << '\n';
}

} // namespace mlir::grid
