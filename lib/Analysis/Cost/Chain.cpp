//===- Chain.cpp - A chain of messages, in bounded memory -----------------===//

#include "Chain.h"

#include "llvm/ADT/MapVector.h"

namespace mlir::grid::cost {

void Chain::push(Run run, unsigned limit) {
  auto link = llvm::makeIntrusiveRefCnt<Link>();
  link->run = run;
  link->length = last ? last->length + 1 : 1;
  link->limit = limit;
  link->previous = std::move(last);
  last = std::move(link);
}

void Chain::start(Run run, unsigned numExact) {
  if (!empty()) {
    unsigned limit = last ? last->limit : 2 * numExact;
    push(open, limit);
    if (last->length > limit)
      compact(numExact);
  }
  open = run;
}

void Chain::append(const Chain &other, unsigned numExact) {
  if (empty()) {
    *this = other;
    return;
  }
  for (Run run : other.getRuns())
    append(run, numExact);
}

/// Merges the links after the first `numExact` into one for each cause. The
/// first merged link keeps its cause, so it never merges with the last exact
/// run when the chain is appended to another.
void Chain::compact(unsigned numExact) {
  llvm::SmallMapVector<unsigned, int64_t, 8> totals;
  SmallVector<Run, 16> runs = getRuns();
  for (Run run : ArrayRef(runs).drop_front(numExact).drop_back())
    totals[run.cause] += run.messages;
  while (last->length > numExact)
    last = last->previous;
  // Doubling spreads the cost of compacting over the runs that follow.
  unsigned limit = 2 * (numExact + totals.size());
  for (auto [cause, messages] : totals)
    push({cause, messages}, limit);
}

SmallVector<Run, 16> Chain::getRuns() const {
  SmallVector<Run, 16> runs(last ? last->length : 0);
  for (const Link *link = last.get(); link; link = link->previous.get())
    runs[link->length - 1] = link->run;
  if (!empty())
    runs.push_back(open);
  return runs;
}

uint32_t Chain::getOrigin() const {
  if (!last)
    return open.from;
  const Link *first = last.get();
  while (first->previous)
    first = first->previous.get();
  return first->run.from;
}

} // namespace mlir::grid::cost
