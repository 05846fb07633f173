//===- BreakdownBuilder.cpp - Costs by op ---------------------------------===//

#include "BreakdownBuilder.h"

#include "gridloom/Dialect/Names.h"

namespace mlir::grid::cost {

static constexpr int64_t kMaxExactRuns = 32;
/// Each processor has a chain, so those of a large grid must be shorter.
static constexpr int64_t kMaxExactRunsInAll = int64_t{1} << 20;

BreakdownBuilder::BreakdownBuilder(func::FuncOp function,
                                   const Pricing &pricing)
    : pricing(pricing), grid(pricing.machine.grid),
      numExactRuns(std::clamp<int64_t>(kMaxExactRunsInAll / grid.size(), 1,
                                       kMaxExactRuns)),
      spareChains(pricing.getNumNodes()) {
  std::map<std::tuple<std::string, std::string, std::optional<unsigned>>,
           unsigned>
      numbers;
  llvm::StringMap<Value> buffers;
  function.walk([&](Operation *op) {
    if (isa<HomeOp, AllocOp>(op))
      buffers.try_emplace(getName(op->getResult(0)), op->getResult(0));
  });
  function.walk([&](SendOp send) {
    Breakdown::Op op = identifySend(send);
    Value buffer = buffers.lookup(op.array);
    op.identifier = buffer ? getIdentifier(buffer) : op.array;
    auto [entry, isNew] =
        numbers.try_emplace({op.kind, op.array, op.line}, ops.size());
    if (isNew)
      ops.push_back(std::move(op));
    causes[send] = entry->second;
  });
  openWindow();
}

void BreakdownBuilder::addWords(unsigned cause, int64_t words, int64_t hops,
                                int64_t price) {
  Period &period = periods.back();
  period.energy[cause] += words * price;
  period.words[cause] += words;
  period.wordsByHops[hops] += words;
}

void BreakdownBuilder::post(Point issuer, Tally::Key key, int64_t words) {
  auto [target, flow, cause] = key;
  if (!pricing.isMessage(flow))
    return;
  if (Path path = pricing.getPath(flow, issuer, target);
      path.source != path.target)
    addWords(cause, words, path.hops, path.price);
}

void BreakdownBuilder::post(Point processor, const Tally &tally) {
  for (const auto &[key, words] : tally.words)
    post(processor, key, words);
}

void BreakdownBuilder::post(const Product &sends, unsigned cause) {
  unsigned flow = sends.flow.value_or(0);
  if (!pricing.isUniform(flow))
    return sends.forEach([&](Point issuer, Point target, int64_t words) {
      post(issuer, {grid.indexOf(target), flow, cause}, words);
    });
  sends.forEachDistance([&](int64_t hops, int64_t words) {
    if (hops > 0)
      addWords(cause, words, hops, pricing.getPrice(flow, hops));
  });
}

void BreakdownBuilder::openWindow() {
  Period &period = periods.emplace_back();
  period.energy.resize(ops.size());
  period.words.resize(ops.size());
  period.wordsByHops.resize(grid.rows + grid.cols);
  period.chains.resize(pricing.getNumNodes());
}

/// Prefixes each chain of `second` with the chain of `first` that ends where it
/// starts.
Chains BreakdownBuilder::concatenate(const Chains &first,
                                     const Chains &second) const {
  Chains whole = first;
  for (auto [joined, chain] : llvm::zip_equal(whole, second)) {
    if (chain.empty())
      continue;
    joined = first[chain.getOrigin()];
    joined.append(chain, numExactRuns);
  }
  return whole;
}

// In steady rounds the same messages set the depths each time. Their chains
// therefore repeat, and are joined by squaring.
void BreakdownBuilder::closeWindow(int64_t repeats) {
  Period window = periods.pop_back_val();
  Period &outer = periods.back();
  int64_t times = repeats + 1;
  for (auto shares : {&Period::energy, &Period::words, &Period::wordsByHops})
    for (auto [total, share] : llvm::zip_equal(outer.*shares, window.*shares))
      total += share * times;
  for (; times > 0; times /= 2) {
    if (times % 2 == 1)
      outer.chains = concatenate(outer.chains, window.chains);
    if (times > 1)
      window.chains = concatenate(window.chains, window.chains);
  }
}

void BreakdownBuilder::replay(const Period &window, ArrayRef<unsigned> recorded,
                              ArrayRef<unsigned> own) {
  openWindow();
  Period &copy = periods.back();
  copy.wordsByHops = window.wordsByHops;
  for (auto [from, to] : llvm::zip_equal(recorded, own)) {
    // Loads and stores have cause 0, even in a program without sends.
    if (ops.empty())
      break;
    copy.energy[to] = window.energy[from];
    copy.words[to] = window.words[from];
  }
  for (auto [chain, model] : llvm::zip_equal(copy.chains, window.chains)) {
    for (Run run : model.getRuns()) {
      run.cause = own[llvm::find(recorded, run.cause) - recorded.begin()];
      chain.append(run, numExactRuns);
    }
  }
  closeWindow(0);
}

Breakdown BreakdownBuilder::getBreakdown(const Ledger &ledger) const {
  const Period &whole = periods.front();
  Breakdown breakdown{.computation = ledger.getFigures().energy};
  for (auto [hops, words] : llvm::enumerate(whole.wordsByHops))
    if (words > 0)
      breakdown.wordsByHops[hops] = words;

  auto order = llvm::filter_to_vector(
      llvm::seq<unsigned>(ops.size()),
      [&](unsigned cause) { return whole.words[cause] > 0; });
  llvm::sort(order, [&](unsigned a, unsigned b) {
    return std::pair(-whole.energy[a], a) < std::pair(-whole.energy[b], b);
  });
  SmallVector<unsigned> positions(ops.size());
  int64_t quanta = 0;
  for (unsigned cause : order) {
    positions[cause] = breakdown.ops.size();
    Breakdown::Op &op = breakdown.ops.emplace_back(ops[cause]);
    op.energy = pricing.units.toShare(quanta, whole.energy[cause]);
    quanta += whole.energy[cause];
    op.words = whole.words[cause];
    breakdown.computation -= op.energy;
  }

  int64_t deepest = 0;
  for (int64_t node = 1; node < pricing.getNumNodes(); ++node)
    if (ledger.getDepth(node) > ledger.getDepth(deepest))
      deepest = node;
  for (Run run : whole.chains[deepest].getRuns()) {
    unsigned op = positions[run.cause];
    breakdown.ops[op].depth += run.messages;
    if (breakdown.chain.size() < numExactRuns)
      breakdown.chain.push_back({op, run.messages, pricing.getPoint(run.from),
                                 pricing.getPoint(run.to)});
    else
      breakdown.unlistedMessages += run.messages;
  }
  return breakdown;
}

} // namespace mlir::grid::cost
