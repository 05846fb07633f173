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
  timetable.addSteps(node, steps);
}

inline void Ledger::countWords(unsigned flow, int64_t amount, int64_t price) {
  flowWords[flow] = add(flowWords[flow], amount);
  energy = add(energy, amount, price);
  if (!tariff->isMessage(flow))
    return;
  words = add(words, amount);
  widths = add(widths, amount, tariff->getFlows()[flow].width);
}

inline void Ledger::addMessages(const Messages &run, ArrayRef<int64_t> sizes) {
  auto open = [&, now = round](int64_t node) -> Account & {
    Account &account = accounts[node];
    if (std::exchange(account.lastExchange, now) != now) {
      account.before = account.clocks;
      account.sends = false;
      account.deepest = 0;
    }
    return account;
  };
  for (int64_t k = 0; k < run.count; ++k) {
    open(run.leg.source + k * run.stride).sends = true;
    open(run.leg.target + k * run.stride);
  }
  timetable.addLoads(run, sizes);
  messages.push_back(run);
}

void Ledger::postWords(Point poster, Tally::Key key, int64_t amount) {
  auto [target, number, cause] = key;
  if (!tariff->isMessage(number))
    return countWords(number, amount, tariff->getPrice(number));
  const Flow &flow = tariff->getFlows()[number];
  Leg leg = tariff->getLeg(number, poster, target);
  if (leg.source == leg.target) {
    if (flow.joinsClocks())
      timetable.joinClocks(leg.source);
    return;
  }
  countWords(number, amount, leg.price);
  if (!overflowed)
    addMessages({number, cause, 1, 0, leg}, amount * flow.width);
}

void Ledger::post(Point processor, const Tally &tally) {
  const Description &machine = tariff->machine;
  if (tally.work > 0) {
    work = add(work, tally.work);
    energy = add(energy, tally.work, tariff->operationPrice);
    if (!overflowed)
      addWork(machine.grid.indexOf(processor), tally.work,
              machine.lanes == 1 ? tally.work
                                 : std::min(tally.work, tally.steps));
  }
  for (const auto &[key, amount] : tally.words)
    postWords(processor, key, amount);
}

/// Goes along the rows, unless there are only a few columns.
void Ledger::postMessages(const Product &product, unsigned flow,
                          unsigned cause) {
  constexpr size_t kFewColumns = 4;
  bool goesDown = product.cols.size() < kFewColumns;
  Geometry grid = tariff->machine.grid;
  auto stride = static_cast<int32_t>(goesDown ? grid.cols : 1);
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
  const Flow &kind = tariff->getFlows()[flow];
  SmallVector<int64_t, 64> sizes;
  for (Product::Line line : goesDown ? product.cols : product.rows) {
    for (ArrayRef<Product::Line> stretch : stretches) {
      Product::Line row = goesDown ? stretch[0] : line;
      Product::Line col = goesDown ? line : stretch[0];
      Point start{row.place, col.place};
      Leg leg{.source = grid.indexOf(start),
              .target = grid.indexOf({row.target, col.target}),
              .hops = row.getHops() + col.getHops(),
              .start = start,
              .route = {0, {row.target - row.place, col.target - col.place}}};
      auto count = static_cast<int32_t>(stretch.size());
      if (leg.hops == 0) {
        for (int64_t k = 0; k < count && kind.joinsClocks(); ++k)
          timetable.joinClocks(leg.source + k * stride);
        continue;
      }
      sizes.resize_for_overwrite(count);
      for (auto [size, each] : llvm::zip_equal(sizes, stretch))
        size = line.weight * each.weight * kind.width;
      addMessages({flow, cause, count, stride, leg}, sizes);
    }
  }
}

void Ledger::post(const Product &product, unsigned cause) {
  Geometry grid = tariff->machine.grid;
  if (!product.flow) {
    work = add(work, product.getTotal());
    energy = add(energy, product.getTotal(), tariff->operationPrice);
    if (overflowed)
      return;
    auto [ops, steps] = product.pace;
    return product.forEach([&](Point processor, Point, int64_t amount) {
      addWork(grid.indexOf(processor), amount,
              ops == 1 ? amount : amount / ops * steps);
    });
  }

  unsigned flow = *product.flow;
  if (!product.send)
    return countWords(flow, product.getTotal(), tariff->getPrice(flow));
  if (!tariff->isUniform(flow))
    return product.forEach([&](Point poster, Point target, int64_t amount) {
      postWords(poster, {grid.indexOf(target), flow, cause}, amount);
    });
  product.forEachDistance([&](int64_t hops, int64_t amount) {
    if (hops > 0)
      countWords(flow, amount, tariff->getPrice(flow, hops));
  });
  if (!overflowed)
    postMessages(product, flow, cause);
}

// Clocks are not negative, so sums of two fit unsigned, where the top bit shows
// an overflow.
template <typename Extend>
void Ledger::deliver(const Messages &run, Extend extend) {
  uint64_t sums = 0;
  auto sum = [&](uint64_t a, uint64_t b) {
    sums |= a + b;
    return static_cast<int64_t>(a + b);
  };
  Account *nodes = accounts.data();
  for (int64_t k = 0; k < run.count; ++k) {
    uint32_t from = run.leg.source + k * run.stride;
    uint32_t to = run.leg.target + k * run.stride;
    Account &source = nodes[from];
    Account &target = nodes[to];
    target.clocks.wire =
        std::max(target.clocks.wire, sum(source.before.wire, run.leg.hops));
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

bool Ledger::overtakes(const Messages &run, const Pace &pace) {
  return llvm::any_of(llvm::seq(run.count), [&](int64_t k) {
    Clocks lead = pace.advances[run.leg.source + k * run.stride] -
                  pace.advances[run.leg.target + k * run.stride];
    return lead.depth > 0 || lead.wire > 0;
  });
}

void Ledger::endRound(std::optional<ChainsInRound> chains) {
  for (const Messages &run : messages) {
    if (!chains) {
      deliver(run, [](Run, const Account &, const Account &) {});
      continue;
    }
    deliver(run,
            [now = chains->now.data(), before = chains->before.data(),
             numExact = chains->numExact](Run message, const Account &source,
                                          const Account &target) {
              if (target.sends && target.clocks.depth == target.before.depth)
                std::swap(now[message.to], before[message.to]);
              const Chain *from =
                  source.clocks.depth == source.before.depth ? now : before;
              now[message.to].follow(from[message.from], message, numExact);
            });
  }
  for (Pace *pace : watched)
    pace->isOvertaken = pace->isOvertaken ||
                        timetable.mixesPaces(messages, pace->steps) ||
                        llvm::any_of(messages, [&](const Messages &run) {
                          return overtakes(run, *pace);
                        });
  timetable.endRound(messages);
  messages.clear();
  ++round;
}

Ledger::Pace Ledger::getPaceSince(const Ledger &earlier) const {
  Pace pace{.steps = timetable.getAdvancesSince(earlier.timetable)};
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
  if (before && !before->isOvertaken) {
    Pace now = getPaceSince(earlier);
    if (before->advances == now.advances && before->steps == now.steps)
      return true;
  }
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
  return timetable.isInStepWith(start.timetable, end.timetable);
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
    extend(now.work, last.work - first.work);
    extend(now.workSteps, last.workSteps - first.workSteps);
  }
  timetable.addProgress(start.timetable, end.timetable, times);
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

Figures Ledger::getTotals() const {
  Figures figures{.energy = tariff->units.toEnergy(energy),
                  .steps = timetable.getSteps(),
                  .words = words,
                  .ops = work};
  for (const Account &account : accounts) {
    figures.depth = std::max(figures.depth, account.clocks.depth);
    figures.wireDepth = std::max(figures.wireDepth, account.clocks.wire);
    figures.peakOps = std::max(figures.peakOps, account.work);
    figures.computeSteps = std::max(figures.computeSteps, account.workSteps);
  }
  return figures;
}

Figures Ledger::getFigures() const {
  Figures figures = getTotals();
  figures.traffic = tariff->getTraffic(flowWords);
  return figures;
}

Figures Ledger::getFiguresSince(const Ledger &earlier) const {
  Figures now = getTotals();
  Figures then = earlier.getTotals();
  Figures layer{.energy = now.energy - then.energy,
                .depth = now.depth - then.depth,
                .wireDepth = now.wireDepth - then.wireDepth,
                .steps = now.steps - then.steps,
                .words = now.words - then.words,
                .ops = now.ops - then.ops};
  for (auto [last, first] : llvm::zip_equal(accounts, earlier.accounts)) {
    layer.peakOps = std::max(layer.peakOps, last.work - first.work);
    layer.computeSteps =
        std::max(layer.computeSteps, last.workSteps - first.workSteps);
  }
  for (auto [flow, last, first] : llvm::enumerate(flowWords, earlier.flowWords))
    if (last != first)
      tariff->addTraffic(layer, flow, last - first);
  return layer;
}

} // namespace mlir::grid::cost
