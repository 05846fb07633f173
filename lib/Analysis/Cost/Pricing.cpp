//===- Pricing.cpp - The paths and prices of words ------------------------===//

#include "Pricing.h"
#include "gridloom/Dialect/Program.h"
#include "llvm/Support/ScopedPrinter.h"

namespace mlir::grid::cost {

Pricing::Pricing(func::FuncOp function, ArrayRef<Flow> flows)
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

unsigned Pricing::getStore(int64_t node) const {
  return llvm::upper_bound(firstNodes, node) - firstNodes.begin() - 1;
}

int64_t Pricing::getNode(const Site &site, Point processor) const {
  if (!site.store)
    return machine.grid.indexOf(processor);
  return firstNodes[*site.store] +
         machine.stores[*site.store].getCopy(machine.grid, processor);
}

Point Pricing::getPoint(int64_t node) const {
  Geometry grid = machine.grid;
  if (node < grid.size())
    return grid.pointAt(node);
  unsigned number = getStore(node);
  const Store &store = machine.stores[number];
  return store.getPort(grid, store.getCorner(grid, node - firstNodes[number]))
      .place;
}

std::string Pricing::describe(int64_t node, StringRef noun) const {
  if (node >= machine.grid.size())
    return "store '" + machine.stores[getStore(node)].name + "'";
  return noun.str() + llvm::to_string(getPoint(node));
}

Path Pricing::getPath(unsigned flow, Point issuer, int64_t target) const {
  Geometry grid = machine.grid;
  const auto &[kind, from, to, width] = flows[flow];
  Point end = grid.pointAt(target);
  Path path{.source = getNode(from, from.store ? end : issuer),
            .target = getNode(to, end),
            .price = getPrice(flow),
            .start = issuer};
  if (from.store && to.store)
    return path;
  if (from.store)
    path.start = machine.stores[*from.store].getPort(grid, end).gate;
  else if (to.store)
    end = machine.stores[*to.store].getPort(grid, issuer).gate;

  path.route = machine.findRoute(path.start, end);
  path.hops = path.route.getHops() + (from.store || to.store ? 1 : 0);
  path.price = getPrice(flow, path.hops);
  for (const Tier &tier : machine.tiers) {
    if (!tier.separates(path.start, end))
      break;
    path.price += units.getQuanta(tier.price, width);
    path.latency += tier.latency;
  }
  return path;
}

std::vector<Traffic> Pricing::getTraffic(ArrayRef<int64_t> words) const {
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

void Pricing::addTraffic(Figures &layer, unsigned flow, int64_t words) const {
  const Flow &own = flows[flow];
  if (isRead(own) && own.from.store)
    layer.addTraffic(booking.getNoTraffic(own.from), words, 0);
  if (isWritten(own) && own.to.store)
    layer.addTraffic(booking.getNoTraffic(own.to), 0, words);
}

} // namespace mlir::grid::cost
