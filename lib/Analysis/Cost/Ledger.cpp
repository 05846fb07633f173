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
  stepClocks.addSteps(node, steps);
}

inline void Ledger::countWords(unsigned flow, int64_t amount, int64_t price) {
  flowWords[flow] = add(flowWords[flow], amount);
  energy = add(energy, amount, price);
  if (!pricing->isMessage(flow))
    return;
  words = add(words, amount);
  widths = add(widths, amount, pricing->getFlows()[flow].width);
}

inline void Ledger::addMessages(const MessageBatch &batch,
                                ArrayRef<int64_t> sizes) {
  auto open = [&, now = round](int64_t node) -> Account & {
    Account &account = accounts[node];
    if (std::exchange(account.lastExchange, now) != now) {
      account.before = account.clocks;
      account.sends = false;
      account.deepest = 0;
    }
    return account;
  };
  for (int64_t k = 0; k < batch.count; ++k) {
    open(batch.path.source + k * batch.stride).sends = true;
    open(batch.path.target + k * batch.stride);
  }
  stepClocks.addLoads(batch, sizes);
  messages.push_back(batch);
}

void Ledger::postWords(Point issuer, Tally::Key key, int64_t amount) {
  auto [target, number, cause] = key;
  if (!pricing->isMessage(number))
    return countWords(number, amount, pricing->getPrice(number));
  const Flow &flow = pricing->getFlows()[number];
  Path path = pricing->getPath(number, issuer, target);
  if (path.source == path.target) {
    if (flow.joinsClocks())
      stepClocks.joinClocks(path.source);
    return;
  }
  countWords(number, amount, path.price);
  if (!overflowed)
    addMessages({number, cause, 1, 0, path}, amount * flow.width);
}

void Ledger::post(Point processor, const Tally &tally) {
  const Description &machine = pricing->machine;
  if (tally.work > 0) {
    work = add(work, tally.work);
    energy = add(energy, tally.work, pricing->operationPrice);
    if (!overflowed)
      addWork(machine.grid.indexOf(processor), tally.work,
              machine.lanes == 1 ? tally.work
                                 : std::min(tally.work, tally.steps));
  }
  for (const auto &[key, amount] : tally.words)
    postWords(processor, key, amount);
}

/// Batches the messages along rows, or along columns if there are only a few of
/// those.
void Ledger::postMessages(const Product &product, unsigned flow,
                          unsigned cause) {
  constexpr size_t kFewColumns = 4;
  bool goesDown = product.cols.size() < kFewColumns;
  Geometry grid = pricing->machine.grid;
  auto stride = static_cast<int32_t>(goesDown ? grid.cols : 1);
  ArrayRef<Product::Line> rest = goesDown ? product.rows : product.cols;
  SmallVector<ArrayRef<Product::Line>> segments;
  while (!rest.empty()) {
    int32_t count = 1;
    while (count < std::ssize(rest) &&
           rest[count].place == rest[0].place + count &&
           rest[count].target == rest[0].target + count)
      ++count;
    segments.push_back(rest.take_front(count));
    rest = rest.drop_front(count);
  }
  const Flow &kind = pricing->getFlows()[flow];
  SmallVector<int64_t, 64> sizes;
  for (Product::Line line : goesDown ? product.cols : product.rows) {
    for (ArrayRef<Product::Line> segment : segments) {
      Product::Line row = goesDown ? segment[0] : line;
      Product::Line col = goesDown ? line : segment[0];
      Point start{row.place, col.place};
      Path path{.source = grid.indexOf(start),
                .target = grid.indexOf({row.target, col.target}),
                .hops = row.getHops() + col.getHops(),
                .start = start,
                .route = {0, {row.target - row.place, col.target - col.place}}};
      auto count = static_cast<int32_t>(segment.size());
      if (path.hops == 0) {
        for (int64_t k = 0; k < count && kind.joinsClocks(); ++k)
          stepClocks.joinClocks(path.source + k * stride);
        continue;
      }
      sizes.resize_for_overwrite(count);
      for (auto [size, each] : llvm::zip_equal(sizes, segment))
        size = line.weight * each.weight * kind.width;
      addMessages({flow, cause, count, stride, path}, sizes);
    }
  }
}

void Ledger::post(const Product &product, unsigned cause) {
  Geometry grid = pricing->machine.grid;
  if (!product.flow) {
    work = add(work, product.getTotal());
    energy = add(energy, product.getTotal(), pricing->operationPrice);
    if (overflowed)
      return;
    auto [ops, steps] = product.opsAndSteps;
    return product.forEach([&](Point processor, Point, int64_t amount) {
      addWork(grid.indexOf(processor), amount,
              ops == 1 ? amount : amount / ops * steps);
    });
  }

  unsigned flow = *product.flow;
  if (!product.send)
    return countWords(flow, product.getTotal(), pricing->getPrice(flow));
  if (!pricing->isUniform(flow))
    return product.forEach([&](Point issuer, Point target, int64_t amount) {
      postWords(issuer, {grid.indexOf(target), flow, cause}, amount);
    });
  product.forEachDistance([&](int64_t hops, int64_t amount) {
    if (hops > 0)
      countWords(flow, amount, pricing->getPrice(flow, hops));
  });
  if (!overflowed)
    postMessages(product, flow, cause);
}

// Clocks are not negative, so sums of two fit unsigned, where the top bit shows
// an overflow.
template <typename Extend>
void Ledger::deliver(const MessageBatch &batch, Extend extend) {
  uint64_t sums = 0;
  auto sum = [&](uint64_t a, uint64_t b) {
    sums |= a + b;
    return static_cast<int64_t>(a + b);
  };
  Account *nodes = accounts.data();
  for (int64_t k = 0; k < batch.count; ++k) {
    uint32_t from = batch.path.source + k * batch.stride;
    uint32_t to = batch.path.target + k * batch.stride;
    Account &source = nodes[from];
    Account &target = nodes[to];
    target.clocks.wire =
        std::max(target.clocks.wire, sum(source.before.wire, batch.path.hops));
    int64_t depth = sum(source.before.depth, 1);
    uint64_t rank = llvm::Make_64(from, batch.cause);
    if (depth > target.clocks.depth ||
        (depth == target.clocks.depth && rank < target.deepest)) {
      extend(Run{batch.cause, 1, from, to}, source, target);
      target.clocks.depth = depth;
      target.deepest = rank;
    }
  }
  overflowed |= !llvm::isUInt<63>(sums);
}

bool Ledger::overtakes(const MessageBatch &batch, const Advance &advance) {
  return llvm::any_of(llvm::seq(batch.count), [&](int64_t k) {
    Clocks lead = advance.advances[batch.path.source + k * batch.stride] -
                  advance.advances[batch.path.target + k * batch.stride];
    return lead.depth > 0 || lead.wire > 0;
  });
}

void Ledger::endRound(std::optional<ChainsInRound> chains) {
  for (const MessageBatch &batch : messages) {
    if (!chains) {
      deliver(batch, [](Run, const Account &, const Account &) {});
      continue;
    }
    deliver(batch,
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
  for (Advance *advance : watched)
    advance->isOvertaken =
        advance->isOvertaken ||
        stepClocks.syncsUnequalAdvances(messages, advance->steps) ||
        llvm::any_of(messages, [&](const MessageBatch &batch) {
          return overtakes(batch, *advance);
        });
  stepClocks.endRound(messages);
  messages.clear();
  ++round;
}

Ledger::Advance Ledger::getAdvanceSince(const Ledger &earlier) const {
  Advance advance{.steps = stepClocks.getAdvancesSince(earlier.stepClocks)};
  for (auto [now, then] : llvm::zip(accounts, earlier.accounts))
    advance.advances.push_back(now.clocks - then.clocks);
  return advance;
}

// The rules only add constants to clocks and take maxima. So if all nodes that
// exchange messages start later by one amount, they all end later by it.
//
// If nodes advance by different amounts, each clock is a maximum of linear
// functions of the number of repeats. Once it has twice risen as fast as the
// steepest function that reaches it, it follows that function for good.
bool Ledger::isSteadySince(const Ledger &earlier, const Advance *before) const {
  if (before && !before->isOvertaken) {
    Advance now = getAdvanceSince(earlier);
    if (before->advances == now.advances && before->steps == now.steps)
      return true;
  }
  return isShiftOf(earlier, *this);
}

bool Ledger::isShiftOf(const Ledger &start, const Ledger &end) const {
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
  return stepClocks.isShiftOf(start.stepClocks, end.stepClocks);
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
  stepClocks.addProgress(start.stepClocks, end.stepClocks, times);
  extend(energy, end.energy - start.energy);
  extend(words, end.words - start.words);
  extend(work, end.work - start.work);
}

void Ledger::repeatSince(const Ledger &earlier, int64_t times) {
  addProgress(earlier, *this, times);
  for (auto [now, then] : llvm::zip(flowWords, earlier.flowWords))
    now = add(now, now - then, times);
}

void Ledger::replay(const Ledger &start, const Ledger &end,
                    ArrayRef<unsigned> recorded, ArrayRef<unsigned> flows) {
  addProgress(start, end, 1);
  for (auto [original, own] : llvm::zip_equal(recorded, flows))
    flowWords[own] = add(flowWords[own],
                         end.flowWords[original] - start.flowWords[original]);
}

Figures Ledger::getTotals() const {
  Figures figures{.energy = pricing->units.toEnergy(energy),
                  .steps = stepClocks.getSteps(),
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
  figures.traffic = pricing->getTraffic(flowWords);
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
      pricing->addTraffic(layer, flow, last - first);
  return layer;
}

} // namespace mlir::grid::cost
