//===- Ledger.cpp - The clocks of all processors and stores ---------------===//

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

inline void Ledger::addWork(int64_t node, int64_t amount, int64_t steps) {
  Account &account = accounts[node];
  account.work += amount;
  account.workSteps += steps;
  account.clocks.time = account.before.time = add(account.clocks.time, steps);
}

// No node moves more than all words, which have been seen to fit.
inline void Ledger::addWords(int64_t source, int64_t target, int64_t amount) {
  auto open = [&, now = round](int64_t node) -> Account & {
    Account &account = accounts[node];
    if (std::exchange(account.lastExchange, now) != now) {
      account.before = account.clocks;
      account.sent = account.received = 0;
      account.deepest = 0;
    }
    return account;
  };
  open(source).sent += amount;
  open(target).received += amount;
}

void Ledger::post(Point processor, const Tally &tally) {
  const Description &machine = tariff->machine;
  if (tally.work > 0) {
    work = add(work, tally.work);
    energy = add(energy, tally.work, machine.prices.operation);
    if (!overflowed)
      addWork(machine.grid.indexOf(processor), tally.work,
              machine.lanes == 1 ? tally.work
                                 : std::min(tally.work, tally.steps));
  }

  for (const auto &[key, amount] : tally.words) {
    auto [target, flow, cause] = key;
    flowWords[flow] = add(flowWords[flow], amount);
    if (!tariff->isMessage(flow)) {
      energy = add(energy, amount, machine.prices.local);
      continue;
    }
    Leg leg = tariff->getLeg(flow, processor, target);
    words = add(words, amount);
    energy = add(energy, amount, leg.price);
    if (overflowed)
      return;
    addWords(leg.source, leg.target, amount);
    messages.push_back({static_cast<int32_t>(leg.source),
                        static_cast<int32_t>(leg.target), 1, 0,
                        static_cast<int32_t>(leg.hops), cause, leg.latency});
  }
}

/// Goes along the rows, unless there are only a few columns.
void Ledger::postMessages(const Product &product, unsigned cause) {
  constexpr size_t kFewColumns = 4;
  bool goesDown = product.cols.size() < kFewColumns;
  auto width = static_cast<int32_t>(tariff->machine.grid.cols);
  int32_t stride = goesDown ? width : 1;
  int32_t pitch = goesDown ? 1 : width;
  ArrayRef<Product::Line> rest = goesDown ? product.rows : product.cols;
  SmallVector<ArrayRef<Product::Line>> stretches;
  while (!rest.empty()) {
    int32_t count = 1;
    while (count < std::ssize(rest) &&
           rest[count].place == rest[0].place + count &&
           rest[count].target == rest[0].target + count)
      ++count;
    stretches.push_back(rest.take_front(count));
    rest = rest.drop_front(count);
  }
  for (Product::Line line : goesDown ? product.cols : product.rows) {
    for (ArrayRef<Product::Line> stretch : stretches) {
      Messages run{line.place * pitch + stretch[0].place * stride,
                   line.target * pitch + stretch[0].target * stride,
                   static_cast<int32_t>(stretch.size()),
                   stride,
                   static_cast<int32_t>(line.getHops() + stretch[0].getHops()),
                   cause,
                   0};
      if (run.hops == 0)
        continue;
      messages.push_back(run);
      for (int64_t k = 0; k < run.count; ++k) {
        // On a large grid, each new target is a miss in the cache.
        constexpr int64_t kAhead = 16;
        if (k + kAhead < run.count) {
          Account &later = accounts[run.target + (k + kAhead) * stride];
          __builtin_prefetch(&later.clocks);
          __builtin_prefetch(&later.deepest);
        }
        addWords(run.source + k * stride, run.target + k * stride,
                 line.weight * stretch[k].weight);
      }
    }
  }
}

void Ledger::post(const Product &product, unsigned cause) {
  const Description &machine = tariff->machine;
  product.forEachDistance([&](int64_t hops, int64_t amount) {
    if (!product.flow) {
      work = add(work, amount);
      energy = add(energy, amount, machine.prices.operation);
    } else if (!product.send || hops > 0) {
      flowWords[*product.flow] = add(flowWords[*product.flow], amount);
      words = add(words, product.send ? amount : 0);
      energy =
          add(energy, amount,
              product.send ? hops * machine.prices.hop : machine.prices.local);
    }
  });
  if (overflowed)
    return;
  if (product.send)
    postMessages(product, cause);
  if (product.flow)
    return;
  for (Product::Line row : product.rows) {
    for (Product::Line col : product.cols) {
      int64_t amount = row.weight * col.weight;
      addWork(machine.grid.indexOf({row.place, col.place}), amount, amount);
    }
  }
}

// Clocks are not negative, so sums of two fit unsigned, where the top bit shows
// an overflow.
template <typename Extend>
void Ledger::deliver(Messages run, Extend extend) {
  uint64_t sums = 0;
  auto sum = [&](uint64_t a, uint64_t b) {
    sums |= a + b;
    return static_cast<int64_t>(a + b);
  };
  Account *nodes = accounts.data();
  for (int64_t k = 0; k < run.count; ++k) {
    uint32_t from = run.source + k * run.stride;
    uint32_t to = run.target + k * run.stride;
    Account &source = nodes[from];
    Account &target = nodes[to];
    int64_t finish =
        sum(sum(std::max(source.before.time, target.before.time), run.latency),
            std::max(source.sent, target.received));
    source.clocks.time = std::max(source.clocks.time, finish);
    target.clocks.time = std::max(target.clocks.time, finish);
    target.clocks.wire =
        std::max(target.clocks.wire, sum(source.before.wire, run.hops));
    int64_t depth = sum(source.before.depth, 1);
    uint64_t rank = llvm::Make_64(from, run.cause);
    if (depth > target.clocks.depth ||
        (depth == target.clocks.depth && rank < target.deepest)) {
      extend(Run{run.cause, 1, from, to}, source, target);
      target.clocks.depth = depth;
      target.deepest = rank;
    }
  }
  overflowed |= !llvm::isUInt<63>(sums);
}

bool Ledger::overtakes(Messages run, const Pace &pace) {
  return llvm::any_of(llvm::seq(run.count), [&](int64_t k) {
    Clocks lead = pace.advances[run.source + k * run.stride] -
                  pace.advances[run.target + k * run.stride];
    return lead.depth > 0 || lead.wire > 0 || lead.time != 0;
  });
}

void Ledger::endRound(std::optional<ChainsInRound> chains) {
  // From here on, the words of a store stand for the steps that they take.
  int64_t firstStore = tariff->machine.grid.size();
  for (int64_t node = firstStore; node < std::ssize(accounts); ++node)
    for (int64_t *count : {&accounts[node].sent, &accounts[node].received})
      *count = tariff->getSteps(node, *count);
  for (Messages run : messages) {
    if (!chains) {
      deliver(run, [](Run, const Account &, const Account &) {});
      continue;
    }
    deliver(run, [now = chains->now.data(), before = chains->before.data(),
                  numExact = chains->numExact,
                  firstStore](Run message, const Account &source,
                              const Account &target) {
      // A store's steps may be none even if it sends.
      if ((target.sent > 0 || message.to >= firstStore) &&
          target.clocks.depth == target.before.depth)
        std::swap(now[message.to], before[message.to]);
      const Chain *from =
          source.clocks.depth == source.before.depth ? now : before;
      now[message.to].follow(from[message.from], message, numExact);
    });
  }
  for (Pace *pace : watched)
    pace->isOvertaken =
        pace->isOvertaken || llvm::any_of(messages, [&](Messages run) {
          return overtakes(run, *pace);
        });
  messages.clear();
  ++round;
}

Ledger::Pace Ledger::getPaceSince(const Ledger &earlier) const {
  Pace pace;
  for (auto [now, then] : llvm::zip(accounts, earlier.accounts))
    pace.advances.push_back(now.clocks - then.clocks);
  return pace;
}

// The rules only add constants to clocks and take maxima. So if all nodes that
// exchange messages start later by one amount, they all end later by it.
//
// Where they advance by different amounts, a clock is the maximum of lines over
// the repeats. Once it has twice risen as fast as the steepest of those that
// reach it, it stays on that one.
bool Ledger::isSteadySince(const Ledger &earlier, const Pace *before) const {
  if (before && !before->isOvertaken &&
      before->advances == getPaceSince(earlier).advances)
    return true;
  return isInStepWith(earlier, *this);
}

bool Ledger::isInStepWith(const Ledger &start, const Ledger &end) const {
  std::optional<Clocks> common;
  for (auto [now, first, last] :
       llvm::zip(accounts, start.accounts, end.accounts)) {
    if (first.lastExchange == last.lastExchange)
      continue;
    Clocks lead = now.clocks - first.clocks;
    if (common && lead != *common)
      return false;
    common = lead;
  }
  return true;
}

/// Leaves the words of the flows to the caller.
void Ledger::addProgress(const Ledger &start, const Ledger &end,
                         int64_t times) {
  auto extend = [&](int64_t &now, int64_t amount) {
    now = add(now, amount, times);
  };
  for (auto [now, first, last] :
       llvm::zip(accounts, start.accounts, end.accounts)) {
    Clocks advance = last.clocks - first.clocks;
    extend(now.clocks.depth, advance.depth);
    extend(now.clocks.wire, advance.wire);
    extend(now.clocks.time, advance.time);
    extend(now.work, last.work - first.work);
    extend(now.workSteps, last.workSteps - first.workSteps);
  }
  extend(energy, end.energy - start.energy);
  extend(words, end.words - start.words);
  extend(work, end.work - start.work);
}

void Ledger::repeatSince(const Ledger &earlier, int64_t times) {
  addProgress(earlier, *this, times);
  for (auto [now, then] : llvm::zip(flowWords, earlier.flowWords))
    now = add(now, now - then, times);
}

void Ledger::imitate(const Ledger &start, const Ledger &end,
                     ArrayRef<unsigned> theirs, ArrayRef<unsigned> flows) {
  addProgress(start, end, 1);
  for (auto [their, own] : llvm::zip_equal(theirs, flows))
    flowWords[own] =
        add(flowWords[own], end.flowWords[their] - start.flowWords[their]);
}

Figures Ledger::getFigures() const {
  Figures figures{.energy = energy,
                  .words = words,
                  .ops = work,
                  .traffic = tariff->getTraffic(flowWords)};
  for (const Account &account : accounts) {
    figures.depth = std::max(figures.depth, account.clocks.depth);
    figures.wireDepth = std::max(figures.wireDepth, account.clocks.wire);
    figures.steps = std::max(figures.steps, account.clocks.time);
    figures.peakOps = std::max(figures.peakOps, account.work);
    figures.computeSteps = std::max(figures.computeSteps, account.workSteps);
  }
  return figures;
}

} // namespace mlir::grid::cost
