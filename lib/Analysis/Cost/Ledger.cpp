//===- Ledger.cpp - The clocks of all processors and stores ---------------===//

#include "Ledger.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace mlir::grid::cost {

Ledger::Ledger(const Pricing &pricing)
    : pricing(&pricing), stepClocks(pricing), depths(pricing.getNumNodes()),
      wires(depths), lastExchanges(depths.size(), -1), accounts(depths.size()),
      scratch(std::make_shared<Scratch>()),
      flowWords(pricing.getFlows().size()) {
  scratch->exchanges.resize(depths.size());
  scratch->wiresBefore.resize(depths.size());
}

/// Returns `a + b * times`, and notes if that overflows.
int64_t Ledger::add(int64_t a, int64_t b, int64_t times) {
  if (llvm::MulOverflow(b, times, b) || llvm::AddOverflow(a, b, a))
    overflowed = true;
  return a;
}

inline void Ledger::addWork(int64_t node, int64_t amount, int64_t steps) {
  if (followed.depth) {
    accounts[node].work += amount;
    accounts[node].workSteps += steps;
  }
  if (followed.steps)
    stepClocks.addSteps(node, steps);
}

void Ledger::countWork(int64_t amount) {
  if (!followed.depth)
    return;
  work = add(work, amount);
  energy = add(energy, amount, pricing->operationPrice);
}

inline void Ledger::countWords(unsigned flow, int64_t amount, int64_t price) {
  if (!followed.depth)
    return;
  flowWords[flow] = add(flowWords[flow], amount);
  energy = add(energy, amount, price);
  if (!pricing->isMessage(flow))
    return;
  words = add(words, amount);
  widths = add(widths, amount, pricing->getFlows()[flow].width);
}

/// Calls `visit` with the source and the target of each message.
template <typename Visit>
static void forEachMessage(const MessageBatch &batch, Visit visit) {
  int64_t from = batch.path.source;
  int64_t to = batch.path.target;
  for (int64_t left = batch.count, stride = batch.stride; left > 0;
       --left, from += stride, to += stride)
    visit(from, to);
}

inline void Ledger::addMessages(const MessageBatch &batch,
                                ArrayRef<int64_t> sizes) {
  int64_t now = round;
  forEachMessage(batch, [&](int64_t from, int64_t to) {
    lastExchanges[from] = lastExchanges[to] = now;
    scratch->wiresBefore[from] = wires[from];
  });
  if (followed.depth) {
    Exchange *exchanges = scratch->exchanges.data();
    forEachMessage(batch, [&](int64_t from, int64_t to) {
      exchanges[from] = {depths[from], 0, now};
      exchanges[to].before = depths[to];
      exchanges[to].deepest = 0;
    });
  }
  if (followed.steps)
    stepClocks.addLoads(batch, sizes);
  scratch->messages.push_back(batch);
}

void Ledger::postWords(Point issuer, Tally::Key key, int64_t amount) {
  auto [target, number, cause] = key;
  if (!pricing->isMessage(number))
    return countWords(number, amount, pricing->getPrice(number));
  const Flow &flow = pricing->getFlows()[number];
  Path path = pricing->getPath(number, issuer, target);
  if (path.source == path.target) {
    if (followed.steps && flow.joinsClocks())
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
    countWork(tally.work);
    if (!overflowed)
      addWork(machine.grid.indexOf(processor), tally.work,
              machine.lanes == 1 ? tally.work
                                 : std::min(tally.work, tally.steps));
  }
  for (const auto &[key, amount] : tally.words)
    postWords(processor, key, amount);
}

/// The longest runs of consecutive lines that have consecutive targets.
static SmallVector<ArrayRef<Product::Line>>
splitIntoShifts(ArrayRef<Product::Line> rest) {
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
  return segments;
}

/// Batches the messages along rows, or along columns if there are only a few of
/// those.
void Ledger::postMessages(const Product &product, unsigned flow,
                          unsigned cause) {
  constexpr size_t kFewColumns = 4;
  bool goesDown = product.cols.size() < kFewColumns;
  Geometry grid = pricing->machine.grid;
  auto stride = static_cast<int32_t>(goesDown ? grid.cols : 1);
  auto segments = splitIntoShifts(goesDown ? product.rows : product.cols);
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
        for (int64_t k = 0; followed.steps && kind.joinsClocks() && k < count;
             ++k)
          stepClocks.joinClocks(path.source + k * stride);
        continue;
      }
      sizes.resize_for_overwrite(followed.steps ? count : 0);
      for (auto [size, each] : llvm::zip_first(sizes, segment))
        size = line.weight * each.weight * kind.width;
      addMessages({flow, cause, count, stride, path}, sizes);
    }
  }
}

void Ledger::post(const Product &product, unsigned cause) {
  Geometry grid = pricing->machine.grid;
  if (!product.flow) {
    countWork(product.getTotal());
    if (overflowed || !(followed.depth || followed.steps))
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
void Ledger::extendDepths(const MessageBatch &batch, Extend extend) {
  uint64_t sums = 0;
  Exchange *exchanges = scratch->exchanges.data();
  forEachMessage(batch, [&](uint32_t from, uint32_t to) {
    uint64_t sum = static_cast<uint64_t>(exchanges[from].before) + 1;
    sums |= sum;
    auto depth = static_cast<int64_t>(sum);
    uint64_t rank = llvm::Make_64(from, batch.cause);
    if (depth > depths[to] ||
        (depth == depths[to] && rank < exchanges[to].deepest)) {
      extend(Run{batch.cause, 1, from, to});
      depths[to] = depth;
      exchanges[to].deepest = rank;
    }
  });
  overflowed |= !llvm::isUInt<63>(sums);
}

void Ledger::extendDepths(const MessageBatch &batch, ChainsInRound chains) {
  const Exchange *exchanges = scratch->exchanges.data();
  auto isAsBefore = [&](uint32_t node) {
    return depths[node] == exchanges[node].before;
  };
  extendDepths(batch, [&](Run message) {
    if (exchanges[message.to].lastSend == round && isAsBefore(message.to))
      std::swap(chains.now[message.to], chains.before[message.to]);
    const Chains &from = isAsBefore(message.from) ? chains.now : chains.before;
    chains.now[message.to].follow(from[message.from], message, chains.numExact);
  });
}

void Ledger::extendWires(const MessageBatch &batch) {
  uint64_t sums = 0;
  uint64_t hops = batch.path.hops;
  const int64_t *before = scratch->wiresBefore.data();
  forEachMessage(batch, [&](int64_t from, int64_t to) {
    uint64_t sum = before[from] + hops;
    sums |= sum;
    wires[to] = std::max(wires[to], static_cast<int64_t>(sum));
  });
  overflowed |= !llvm::isUInt<63>(sums);
}

void Ledger::noteOvertaking(Advance &advance) const {
  ArrayRef<MessageBatch> messages = scratch->messages;
  auto overtakes = [&](ArrayRef<int64_t> advances) {
    return llvm::any_of(messages, [&](const MessageBatch &batch) {
      bool found = false;
      forEachMessage(batch, [&](int64_t from, int64_t to) {
        found |= advances[from] > advances[to];
      });
      return found;
    });
  };
  Kinds &overtaken = advance.overtaken;
  if (followed.depth && !overtaken.depth)
    overtaken.depth = overtakes(advance.depth);
  if (followed.wire && !overtaken.wire)
    overtaken.wire = overtakes(advance.wire);
  if (followed.steps && !overtaken.steps)
    overtaken.steps = stepClocks.syncsUnequalAdvances(messages, advance.steps);
}

void Ledger::endRound(std::optional<ChainsInRound> chains) {
  for (const MessageBatch &batch : scratch->messages) {
    if (followed.wire)
      extendWires(batch);
    if (followed.depth && chains)
      extendDepths(batch, *chains);
    else if (followed.depth)
      extendDepths(batch, [](Run) {});
  }
  for (Advance *advance : watched)
    noteOvertaking(*advance);
  if (followed.steps)
    stepClocks.endRound(scratch->messages);
  scratch->messages.clear();
  ++round;
}

Ledger::Advance Ledger::getAdvanceSince(const Ledger &earlier) const {
  auto subtract = [&](NodeClocks clocks) {
    std::vector<int64_t> advances(depths.size());
    std::ranges::transform(this->*clocks, earlier.*clocks, advances.begin(),
                           std::minus());
    return advances;
  };
  Advance advance;
  if (followed.depth)
    advance.depth = subtract(&Ledger::depths);
  if (followed.wire)
    advance.wire = subtract(&Ledger::wires);
  if (followed.steps)
    advance.steps = stepClocks.getAdvancesSince(earlier.stepClocks);
  return advance;
}

// The rules only add constants to clocks and take maxima. So if all nodes that
// exchange messages start later by one amount, they all end later by it.
//
// If nodes advance by different amounts, each clock is a maximum of linear
// functions of the number of repeats. Once it has twice risen as fast as the
// steepest function that reaches it, it follows that function for good.
Ledger::Kinds Ledger::findUnsteadySince(const Ledger &earlier,
                                        const Advance *before) const {
  Kinds unsteady{followed.depth && !isShiftOf(&Ledger::depths, earlier, *this),
                 followed.wire && !isShiftOf(&Ledger::wires, earlier, *this),
                 followed.steps &&
                     !stepClocks.isShiftOf(earlier.stepClocks, stepClocks)};
  if (!before || unsteady == Kinds())
    return unsteady;
  Advance now = getAdvanceSince(earlier);
  unsteady.depth &= before->overtaken.depth || before->depth != now.depth;
  unsteady.wire &= before->overtaken.wire || before->wire != now.wire;
  unsteady.steps &= before->overtaken.steps || before->steps != now.steps;
  return unsteady;
}

bool Ledger::isShiftOf(NodeClocks clocks, const Ledger &start,
                       const Ledger &end) const {
  std::optional<int64_t> common;
  for (auto [node, now, first] :
       llvm::enumerate(this->*clocks, start.*clocks)) {
    if (start.lastExchanges[node] == end.lastExchanges[node])
      continue;
    if (common && now - first != *common)
      return false;
    common = now - first;
  }
  return true;
}

bool Ledger::isShiftOf(const Ledger &start, const Ledger &end) const {
  return isShiftOf(&Ledger::depths, start, end) &&
         isShiftOf(&Ledger::wires, start, end) &&
         stepClocks.isShiftOf(start.stepClocks, end.stepClocks);
}

/// Leaves the words of the flows to the caller.
void Ledger::addProgress(const Ledger &start, const Ledger &end, int64_t times,
                         Kinds omitted) {
  auto extend = [&](int64_t &now, int64_t amount) {
    now = add(now, amount, times);
  };
  for (auto [node, now, first, last] :
       llvm::enumerate(accounts, start.accounts, end.accounts)) {
    extend(depths[node], end.depths[node] - start.depths[node]);
    if (!omitted.wire)
      extend(wires[node], end.wires[node] - start.wires[node]);
    extend(now.work, last.work - first.work);
    extend(now.workSteps, last.workSteps - first.workSteps);
  }
  if (!omitted.steps)
    stepClocks.addProgress(start.stepClocks, end.stepClocks, times);
  extend(energy, end.energy - start.energy);
  extend(words, end.words - start.words);
  extend(work, end.work - start.work);
}

void Ledger::repeatSince(const Ledger &earlier, int64_t times, Kinds unsteady) {
  assert(!unsteady.depth && "the sums go with the depth");
  addProgress(earlier, *this, times, unsteady);
  for (auto [now, then] : llvm::zip(flowWords, earlier.flowWords))
    now = add(now, now - then, times);
}

void Ledger::replay(const Ledger &start, const Ledger &end,
                    ArrayRef<unsigned> recorded, ArrayRef<unsigned> flows) {
  addProgress(start, end, 1, Kinds());
  for (auto [original, own] : llvm::zip_equal(recorded, flows))
    flowWords[own] = add(flowWords[own],
                         end.flowWords[original] - start.flowWords[original]);
}

Figures Ledger::getTotals() const {
  Figures figures{.energy = pricing->units.toEnergy(energy),
                  .depth = *llvm::max_element(depths),
                  .wireDepth = *llvm::max_element(wires),
                  .steps = stepClocks.getSteps(),
                  .words = words,
                  .ops = work};
  for (const Account &account : accounts) {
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
