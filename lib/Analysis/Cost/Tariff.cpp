//===- Tariff.cpp - What the words of each flow pay -----------------------===//

#include "Tariff.h"
#include "gridloom/Dialect/Program.h"
#include "llvm/Support/ScopedPrinter.h"

namespace mlir::grid::cost {

Tariff::Tariff(func::FuncOp function, ArrayRef<Flow> flows)
    : machine(getMachine(function).getDescription()), units(machine),
      operationPrice(units.getQuanta(machine.prices.operation)),
      booking(function), flows(flows), firstNodes{machine.grid.size()},
      hasUniformLinks(
          machine.tiers.empty() &&
          llvm::none_of(machine.networks, std::mem_fn(&Network::isTorus))) {
  for (const Store &store : machine.stores)
    firstNodes.push_back(firstNodes.back() + store.countCopies(machine.grid));

  auto getAccess = [&](const Site &site) {
    return site.store ? machine.stores[*site.store].price
                      : machine.getLocalPrice(site.memory);
  };
  for (const Flow &flow : flows)
    prices.push_back(
        {units.getQuanta(isRead(flow) ? getAccess(flow.from).read : 0,
                         flow.width),
         units.getQuanta(isWritten(flow) ? getAccess(flow.to).write : 0,
                         flow.width),
         units.getQuanta(machine.prices.hop, flow.width)});
}

unsigned Tariff::getStore(int64_t node) const {
  return llvm::upper_bound(firstNodes, node) - firstNodes.begin() - 1;
}

int64_t Tariff::getNode(const Site &site, Point processor) const {
  if (!site.store)
    return machine.grid.indexOf(processor);
  return firstNodes[*site.store] +
         machine.stores[*site.store].getCopy(machine.grid, processor);
}

Point Tariff::getPoint(int64_t node) const {
  Geometry grid = machine.grid;
  if (node < grid.size())
    return grid.pointAt(node);
  unsigned number = getStore(node);
  const Store &store = machine.stores[number];
  return store.getPort(grid, store.getCorner(grid, node - firstNodes[number]))
      .place;
}

std::string Tariff::describe(int64_t node, StringRef noun) const {
  if (node >= machine.grid.size())
    return "store '" + machine.stores[getStore(node)].name + "'";
  return noun.str() + llvm::to_string(getPoint(node));
}

Leg Tariff::getLeg(unsigned flow, Point poster, int64_t target) const {
  Geometry grid = machine.grid;
  const auto &[kind, from, to, width] = flows[flow];
  Point end = grid.pointAt(target);
  Leg leg{.source = getNode(from, from.store ? end : poster),
          .target = getNode(to, end),
          .price = getPrice(flow),
          .start = poster};
  if (from.store && to.store)
    return leg;
  if (from.store)
    leg.start = machine.stores[*from.store].getPort(grid, end).gate;
  else if (to.store)
    end = machine.stores[*to.store].getPort(grid, poster).gate;

  leg.route = machine.findRoute(leg.start, end);
  leg.hops = leg.route.getHops() + (from.store || to.store ? 1 : 0);
  leg.price = getPrice(flow, leg.hops);
  for (const Tier &tier : machine.tiers) {
    if (!tier.separates(leg.start, end))
      break;
    leg.price += units.getQuanta(tier.price, width);
    leg.latency += tier.latency;
  }
  return leg;
}

std::vector<Traffic> Tariff::getTraffic(ArrayRef<int64_t> words) const {
  std::vector<Traffic> traffic = booking.getNoTraffic();
  if (traffic.empty())
    return traffic;
  for (auto [flow, price, count] : llvm::zip_equal(flows, prices, words)) {
    if (isRead(flow)) {
      Traffic &entry = traffic[booking.getEntry(flow.from)];
      entry.reads += count;
      entry.energy += count * price.read;
    }
    if (isWritten(flow)) {
      Traffic &entry = traffic[booking.getEntry(flow.to)];
      entry.writes += count;
      entry.energy += count * price.write;
    }
  }
  for (Traffic &entry : traffic)
    entry.energy = units.toEnergy(entry.energy);
  return traffic;
}

void Tariff::addTraffic(Figures &layer, unsigned flow, int64_t words) const {
  const Flow &own = flows[flow];
  if (isRead(own) && own.from.store)
    layer.addTraffic(booking.getNoTraffic(own.from), words, 0);
  if (isWritten(own) && own.to.store)
    layer.addTraffic(booking.getNoTraffic(own.to), 0, words);
}

} // namespace mlir::grid::cost
