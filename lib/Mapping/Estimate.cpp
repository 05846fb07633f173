//===- Estimate.cpp - What a placement will roughly cost ------------------===//

#include "Estimate.h"

#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

static double countOps(const Statement &statement) {
  double ops = 0;
  statement.op->walk([&](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    if (op->getNumOperands() != 0 && (dialect == "arith" || dialect == "math"))
      ++ops;
  });
  return statement.reads.empty() ? 0 : ops;
}

NestProfile::StatementProfile
NestProfile::getProfile(const Statement &statement) {
  // Fewer samples, or fewer instances, say too little about 64 parts.
  constexpr unsigned kLoadSamples = 2048;
  StatementProfile profile;
  double box = 1;
  for (AffineExpr loop : statement.domain.getDims()) {
    profile.ranges.push_back(statement.domain.getRange(loop));
    box *= static_cast<double>(profile.ranges.back().size());
  }
  std::vector<SampledPolyhedron> pieces =
      SampledPolyhedron::split(statement.domain);
  auto draw = [&](unsigned count) {
    return sampleUnion(llvm::to_vector_of<const SampledPolyhedron *>(
                           llvm::make_pointer_range(pieces)),
                       statement.getDepth(), count);
  };
  double instances = 0;
  for (const Sample &each : draw(128))
    instances += each.weight;
  double ops = countOps(statement);
  profile.ops = ops * instances;
  if (ops > 0 && instances < 0.9 * box && instances > 2 * kLoadSamples)
    profile.instances = draw(kLoadSamples);
  for (Sample &each : profile.instances)
    each.weight *= ops;
  return profile;
}

NestProfile::NestProfile(Model analysed)
    : model(std::move(analysed)), flows(Flow::list(model)) {
  for (const Statement &statement : model.statements)
    statements.push_back(getProfile(statement));
}

bool NestProfile::isUneven() const {
  return llvm::any_of(statements, [](const StatementProfile &statement) {
    return !statement.instances.empty();
  });
}

const NestProfile::Load &NestProfile::getLoad(const StatementProfile &statement,
                                              const Topology &topology,
                                              AffineMap place) {
  auto [entry, isNew] = statement.loads.try_emplace(place, Load{});
  Load &load = entry->second;
  if (!isNew)
    return load;
  SmallVector<int64_t, 2> extents = topology.getExtents();
  int64_t most = extents.size() == 1 ? 64 : 8;
  for (const Sample &instance : statement.instances) {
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

/// Adds the operations of the busiest processor.
void NestProfile::addWork(NestEstimate &result, const Topology &topology,
                          ArrayRef<AffineMap> places,
                          ArrayRef<double> spreads) const {
  // The greatest of many sampled loads comes out about this much too high.
  constexpr double kNoise = 1.12;
  Load total{};
  for (auto [statement, place] : llvm::zip_equal(statements, places))
    if (!statement.instances.empty())
      for (auto [sum, load] :
           llvm::zip_equal(total, getLoad(statement, topology, place)))
        sum += load;
  size_t busiest = llvm::max_element(total) - total.begin();
  for (auto [statement, place, spread] :
       llvm::zip_equal(statements, places, spreads)) {
    double ops = statement.ops / spread;
    if (!statement.instances.empty())
      ops =
          std::max(ops, getLoad(statement, topology, place)[busiest] / kNoise);
    result.statementSteps.push_back(ops);
    result.peakOps += ops;
  }
}

NestEstimate NestProfile::estimate(const Topology &topology,
                                   const Layouts &layouts,
                                   ArrayRef<AffineMap> places) const {
  constexpr double kChainDelay = 0.3;
  NestEstimate result;
  SmallVector<double> spreads;
  for (auto [profile, place] : llvm::zip_equal(statements, places))
    spreads.push_back(getSpread(place, profile.ranges));
  addWork(result, topology, places, spreads);

  for (const Flow &flow : flows) {
    std::optional<Reference> write = flow.getWrite();
    auto getPlace = [&](std::optional<Reference> end) {
      return end ? places[end->statement] : layouts.at(flow.getArray());
    };
    auto countProcessors = [&](std::optional<Reference> end) {
      return end ? spreads[end->statement]
                 : getSpread(getPlace(end), getWordRanges(cast<MemRefType>(
                                                flow.getArray().getType())));
    };
    SmallVector<AffineMap> users =
        llvm::map_to_vector(flow.getUses(), [&](const Flow::Use &use) {
          return getPlace(use.read);
        });
    for (auto [use, traffic] : llvm::zip_equal(
             flow.getUses(), flow.measure(topology, getPlace(write), users))) {
      std::optional<Reference> cause = use.read ? use.read : write;
      if (traffic.energy == 0 || !cause)
        continue;
      result.energy += traffic.energy;
      result.statementSteps[cause->statement] +=
          std::max(traffic.sent /
                       std::min(countProcessors(write), traffic.sources),
                   traffic.received / countProcessors(use.read)) +
          traffic.latency;
      if (!use.read)
        continue;
      result.strayReads += isPrivate(flow.getArray()) ? 1 : 0;
      double &share = result.remoteShare[cause->access];
      share = std::max(share, traffic.sent / traffic.values);
      // An accumulator that travels makes a chain, which a pipeline never hides
      // completely.
      if (write && cause->statement == write->statement &&
          cause->access->subscripts == write->access->subscripts)
        result.waiting += kChainDelay * statements[cause->statement].ops /
                          spreads[cause->statement];
    }
  }
  result.steps = llvm::sum_of(result.statementSteps);
  return result;
}

} // namespace mlir::grid
