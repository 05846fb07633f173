//===- Estimate.cpp - What a placement will roughly cost ------------------===//

#include "Estimate.h"

#include "../Tuning.h"

#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

NestProfile::StatementProfile
NestProfile::getProfile(const Statement &statement) {
  // Fewer samples, or fewer instances, say too little about 64 parts.
  constexpr unsigned kLoadSamples = 2048;
  StatementProfile profile;
  profile.ranges = statement.getRanges();
  double box = 1;
  for (Interval range : profile.ranges)
    box *= static_cast<double>(range.size());
  std::vector<SampledPolyhedron> pieces =
      SampledPolyhedron::split(statement.domain);
  auto draw = [&](unsigned count) {
    return sampleUnion(llvm::to_vector_of<const SampledPolyhedron *>(
                           llvm::make_pointer_range(pieces)),
                       statement.getDepth(), count);
  };
  for (const Sample &each : draw(128))
    profile.instances += each.weight;
  auto ops = static_cast<double>(
      countOps(statement.op, getMachine(statement.op).getDescription()));
  profile.ops = ops * profile.instances;
  if (ops > 0 && profile.instances < 0.9 * box &&
      profile.instances > 2 * kLoadSamples)
    profile.samples = draw(kLoadSamples);
  for (Sample &each : profile.samples)
    each.weight *= ops;
  return profile;
}

NestProfile::NestProfile(Model analysed)
    : model(std::move(analysed)),
      machine(getMachine(model.nest).getDescription()),
      arrays(getArrays(model.nest.getParentOp())), flows(Flow::list(model)) {
  for (unsigned index : llvm::seq(model.statements.size())) {
    statements.push_back(getProfile(model.statements[index]));
    terms.emplace_back(index, index);
  }
  for (const Flow &flow : flows) {
    llvm::MapVector<unsigned, SmallVector<unsigned, 2>> byEnd;
    for (auto [number, use] : llvm::enumerate(flow.getUses()))
      byEnd[getEnd(flow, use.read)].push_back(number);
    for (const auto &[end, uses] : byEnd)
      terms.emplace_back(getEnd(flow, flow.getWrite()), end, &flow, uses);
  }
}

bool NestProfile::isUneven() const {
  return llvm::any_of(statements, [](const StatementProfile &statement) {
    return !statement.samples.empty();
  });
}

const NestProfile::Load &NestProfile::getLoad(unsigned statement,
                                              const Topology &topology,
                                              AffineMap place) const {
  auto [entry, isNew] = statements[statement].loads.try_emplace(place, Load{});
  Load &load = entry->second;
  if (!isNew)
    return load;
  SmallVector<int64_t, 2> extents = topology.getExtents();
  int64_t most = extents.size() == 1 ? 64 : 8;
  for (const Sample &instance : statements[statement].samples) {
    int64_t part = 0;
    double weight = instance.weight;
    for (auto [axis, extent] : llvm::zip_equal(place.getResults(), extents)) {
      int64_t parts = std::min(most, extent);
      auto at = static_cast<int64_t>(evaluate(axis, instance.key, false));
      part = part * parts +
             std::clamp<int64_t>(at, 0, extent - 1) * parts / extent;
      weight *= static_cast<double>(parts) / static_cast<double>(extent);
    }
    load[part] += weight;
  }
  return load;
}

unsigned NestProfile::getEnd(const Flow &flow,
                             std::optional<Reference> end) const {
  return end ? end->statement
             : statements.size() +
                   (llvm::find(arrays, flow.getArray()) - arrays.begin());
}

double NestProfile::countProcessors(unsigned number, AffineMap map) const {
  auto [entry, isNew] = spreads.try_emplace({number, map});
  if (isNew)
    entry->second = number < statements.size()
                        ? getSpread(map, getRanges(number))
                        : getSpan(arrays[number - statements.size()], map);
  return entry->second;
}

Metrics NestProfile::priceWork(unsigned statement, AffineMap place,
                               double load) const {
  const StatementProfile &own = statements[statement];
  const Statement &source = model.statements[statement];
  auto getPrice = [&](ArrayRef<Access> accesses, Decimal price) {
    double words = 0;
    for (const Access &access : accesses)
      words += machine.countWords(getElementBytes(access.array.getType()));
    return words * price.toDouble();
  };
  const auto &[hop, operation, local] = machine.prices;
  return {own.ops * operation.toDouble() +
              own.instances * (getPrice(source.reads, local.read) +
                               getPrice(source.writes, local.write)),
          std::max(own.ops / countProcessors(statement, place),
                   load / kTuning.loadNoise) /
              static_cast<double>(machine.lanes)};
}

/// Those of a mesh, in both directions.
static double countLinks(Geometry grid) {
  return static_cast<double>(
      std::max<int64_t>(2 * (2 * grid.size() - grid.rows - grid.cols), 1));
}

void NestProfile::addFlow(NestEstimate &result, const Topology &topology,
                          const Flow &flow, AffineMap from,
                          ArrayRef<Flow::Destination> to) const {
  std::optional<Reference> write = flow.getWrite();
  double sources = countProcessors(getEnd(flow, write), from);
  int64_t bytes = getElementBytes(flow.getArray().getType());
  for (auto [destination, traffic] :
       llvm::zip_equal(to, flow.measure(topology, from, to))) {
    std::optional<Reference> read = flow.getUses()[destination.first].read;
    std::optional<Reference> cause = read ? read : write;
    if (traffic.energy == 0 || !cause)
      continue;
    double users = countProcessors(getEnd(flow, read), destination.second);
    double wordHops = traffic.energy * topology.getMeanHop();
    double load = std::max(traffic.sent / std::min(sources, traffic.sources),
                           traffic.received / users);
    // At best, the words spread evenly over all links.
    if (machine.getNetworks().front().linkBandwidth)
      load = std::max(load, wordHops / countLinks(machine.grid));
    traffic.latency *= 1 + machine.getLatency(1);
    double steps = load * machine.getStepsPerValue(bytes) + traffic.latency;
    result.energy +=
        wordHops * machine.prices.hop.toDouble() * machine.countWords(bytes);
    result.steps += steps;
    result.hasChains |= write && read;
    result.transfer += steps - traffic.latency;
    result.latency += traffic.latency;
    if (write && read && read->statement == write->statement &&
        read->access->subscripts == write->access->subscripts)
      result.waiting += kTuning.chainDelay * getOps(read->statement) / users;
    // The price of a term needs no more.
    if (result.statementSteps.empty())
      continue;
    result.statementSteps[cause->statement] += steps;
    if (read) {
      double &share = result.remoteShare[read->access];
      share = std::max(share, traffic.sent / traffic.values);
    }
  }
}

NestEstimate NestProfile::estimate(const Placement &placement) const {
  const Topology &topology = placement.topology;
  Load total{};
  for (auto [index, place] : llvm::enumerate(placement.getPlaces()))
    for (auto [sum, load] :
         llvm::zip_equal(total, getLoad(index, topology, place)))
      sum += load;
  size_t busiest = llvm::max_element(total) - total.begin();

  NestEstimate result;
  for (auto [index, place] : llvm::enumerate(placement.getPlaces())) {
    Metrics work =
        priceWork(index, place, getLoad(index, topology, place)[busiest]);
    result.energy += work.energy;
    result.steps += result.statementSteps.emplace_back(work.steps);
  }
  for (const Flow &flow : flows) {
    SmallVector<Flow::Destination> to;
    for (auto [number, use] : llvm::enumerate(flow.getUses()))
      to.emplace_back(number, placement.maps[getEnd(flow, use.read)]);
    addFlow(result, topology, flow,
            placement.maps[getEnd(flow, flow.getWrite())], to);
  }
  return result;
}

Metrics NestProfile::price(const Topology &topology, const Term &term,
                           AffineMap from, AffineMap to) const {
  auto [entry, isNew] = term.prices.try_emplace({topology.curve, from, to});
  if (!isNew)
    return {entry->second.first, entry->second.second};
  Metrics price;
  if (!term.flow) {
    price = priceWork(term.to, to,
                      *llvm::max_element(getLoad(term.to, topology, to)));
  } else {
    NestEstimate part;
    addFlow(part, topology, *term.flow, from,
            llvm::map_to_vector(term.uses, [&](unsigned use) {
              return Flow::Destination(use, to);
            }));
    price = part.getMetrics();
    if (part.steps > 0 && isPrivate(term.flow->getArray()))
      price.steps += kTuning.strayRead * (getOps(term.from) + getOps(term.to)) /
                     static_cast<double>(topology.grid.size());
  }
  entry->second = {price.energy, price.steps};
  return price;
}

} // namespace mlir::grid
