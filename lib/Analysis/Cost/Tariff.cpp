//===- Tariff.cpp - What a machine charges for a word ---------------------===//

#include "Tariff.h"

#include "gridloom/Dialect/Program.h"

#include "llvm/Support/ScopedPrinter.h"

namespace mlir::grid::cost {

Tariff::Tariff(func::FuncOp function, ArrayRef<Flow> flows)
    : machine(getMachine(function).getDescription()), booking(function),
      flows(flows) {}

Point Tariff::getPoint(int64_t node) const {
  Geometry grid = machine.grid;
  if (node >= grid.size())
    return machine.stores[node - grid.size()].getPort(grid, {});
  return grid.pointAt(node);
}

std::string Tariff::describe(int64_t node, StringRef noun) const {
  if (node >= machine.grid.size())
    return "store '" + machine.stores[node - machine.grid.size()].name + "'";
  return noun.str() + llvm::to_string(getPoint(node));
}

Leg Tariff::getLeg(unsigned flow, Point poster, int64_t target) const {
  Geometry grid = machine.grid;
  std::optional<unsigned> from = flows[flow].from;
  std::optional<unsigned> to = flows[flow].to;
  Leg leg{from ? grid.size() + *from : grid.indexOf(poster),
          to ? grid.size() + *to : target};
  for (std::optional<unsigned> store : {from, to})
    leg.price += store ? machine.stores[*store].price : 0;
  if (from && to)
    return leg;

  Point near = getPoint(target);
  Point far = poster;
  if (std::optional<unsigned> store = from ? from : to)
    far = machine.stores[*store].getPort(grid, near);
  leg.hops = distance(near, far);
  leg.price += leg.hops * machine.prices.hop;
  for (const Tier &tier : machine.tiers) {
    if (!tier.separates(near, grid.clamp(far)))
      break;
    leg.price += tier.price;
    leg.latency += tier.latency;
  }
  return leg;
}

std::vector<Traffic> Tariff::getTraffic(ArrayRef<int64_t> words) const {
  std::vector<Traffic> traffic = booking.getNoTraffic();
  if (traffic.empty())
    return traffic;
  for (auto [flow, count] : llvm::zip_equal(flows, words)) {
    if (flow.from || flow.kind == Flow::Kind::Load)
      traffic[booking.getEntry(flow.from, flow.fromArray)].reads += count;
    if (flow.to || flow.kind == Flow::Kind::Store)
      traffic[booking.getEntry(flow.to, flow.toArray)].writes += count;
  }
  return traffic;
}

} // namespace mlir::grid::cost
