//===- Replay.cpp - The cost of a trace -----------------------------------===//

#include "gridloom/Simulator/Replay.h"
#include "Ledger.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

template <typename... Args>
static llvm::Error fail(const char *format, const Args &...args) {
  return llvm::createStringError(llvm::formatv(format, args...).str());
}

/// The innermost store that has its port for `processor` at `place`.
static llvm::Expected<Site> findSite(const Description &machine, Point place,
                                     Point processor) {
  if (machine.grid.contains(place))
    return Site();
  if (machine.grid.contains(processor))
    for (unsigned store : llvm::reverse(llvm::seq(machine.stores.size())))
      if (machine.stores[store].getPort(machine.grid, processor).place == place)
        return Site{.store = store};
  return fail(
      "{0} is off the {1} grid{2}; correct it, or pass another --grid "
      "or --machine",
      place, machine.grid,
      machine.stores.empty() ? "" : ", and no store's port for the other end");
}

static llvm::Expected<std::optional<unsigned>>
findNetwork(const Description &machine, StringRef name) {
  // With a single network any name is accepted, so that such a machine can
  // price any trace.
  unsigned number = 0;
  bool isNumber = !name.getAsInteger(10, number);
  if (name.empty() || machine.networks.size() <= 1)
    return std::nullopt;
  for (auto [index, network] : llvm::enumerate(machine.networks))
    if (isNumber ? number == index : name.equals_insensitive(network.name))
      return static_cast<unsigned>(index);
  return fail("the machine has no network '{0}'; give the name of one, or a "
              "number from 0 to {1}",
              name.take_front(40), machine.networks.size() - 1);
}

static llvm::Error addMessage(Ledger &ledger, Ledger::Bill &bill,
                              const Description &machine, const TraceRow &row) {
  Ledger::Ends ends{.valueBytes = machine.wordBytes.value_or(1)};
  if (llvm::Error error =
          findSite(machine, row.source, row.dest).moveInto(ends.source))
    return error;
  if (llvm::Error error =
          findSite(machine, row.dest, row.source).moveInto(ends.dest))
    return error;
  if (llvm::Error error =
          findNetwork(machine, row.network).moveInto(ends.network))
    return error;
  if (row.words == 0)
    return llvm::Error::success();
  if (int64_t hops = distance(row.source, row.dest);
      machine.isSystolic && hops > 1)
    return fail("this message goes {0} hops, but the machine links only "
                "neighbours; forward the words a hop a round, or use "
                "--machine=spatial",
                hops);

  auto getProcessor = [&](Point own, Point other) {
    return static_cast<int32_t>(
        machine.grid.indexOf(machine.grid.contains(own) ? own : other));
  };
  ledger.price(ends,
               {.sender = getProcessor(row.source, row.dest),
                .receiver = getProcessor(row.dest, row.source),
                .count = 1,
                .words = row.words},
               bill);
  return llvm::Error::success();
}

/// Upper bounds on what any figure can grow by: for each word or operation, and
/// in addition for each message.
static std::pair<double, double> getWorstCosts(const Description &machine) {
  auto span = static_cast<double>(machine.grid.rows + machine.grid.cols);
  double steps = 1;
  double delay = 0;
  auto addRate = [&](std::optional<Decimal> bandwidth) {
    steps = std::max(steps, 1 / bandwidth.value_or(1).toDouble());
  };
  for (const Network &network : machine.networks) {
    addRate(network.linkBandwidth);
    addRate(network.portBandwidth);
    delay += static_cast<double>(network.messageLatency) +
             span * static_cast<double>(network.hopLatency);
  }
  for (const Store &store : machine.stores)
    addRate(store.bandwidth);
  for (const Tier &tier : machine.tiers)
    delay += static_cast<double>(tier.latency);
  auto quanta = static_cast<double>(
      std::max<int64_t>(Units(machine).getGreatestPrice(), 1) *
      machine.wordBytes.value_or(1));
  return {steps +
              quanta * (span + 2 + static_cast<double>(machine.tiers.size())),
          span + delay};
}

FailureOr<Figures> replay(ArrayRef<TraceRow> rows, const Description &machine,
                          function_ref<void(SMLoc, const Twine &)> refuse) {
  constexpr double kMaxFigure = 0x1p62;
  auto [perWord, perRow] = getWorstCosts(machine);
  double worst = 0;

  Booking booking(machine, "trace");
  Ledger ledger(machine, booking, {});
  Ledger::Bill bill;
  llvm::MapVector<int32_t, int64_t> work;
  for (auto [index, row] : llvm::enumerate(rows)) {
    worst += static_cast<double>(row.words + row.ops) * perWord + perRow;
    if (llvm::Error error =
            worst < kMaxFigure
                ? addMessage(ledger, bill, machine, row)
                : fail("from this row on, the cost may not fit in 64 bits; "
                       "price the trace in parts")) {
      refuse(row.location, llvm::toString(std::move(error)));
      return failure();
    }
    if (row.ops > 0)
      work[static_cast<int32_t>(machine.grid.indexOf(row.source))] += row.ops;
    if (index + 1 < rows.size() && rows[index + 1].round == row.round)
      continue;
    for (auto [processor, ops] : work)
      ledger.addWork(
          {processor, 1, ops, llvm::divideCeilSigned(ops, machine.lanes)});
    work.clear();
    ledger.finishPricing(bill);
    ledger.book(bill);
    bill.clear();
  }
  return ledger.getFigures();
}

} // namespace mlir::grid
