//===- Estimate.h - What a placement will roughly cost ----------*- C++ -*-===//
//
// The estimate looks at a bounded number of samples, so its time does not
// depend on the extents.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_MAPPING_MODEL_ESTIMATE_H
#define GRIDLOOM_LIB_MAPPING_MODEL_ESTIMATE_H

#include "../Space/Placement.h"
#include "Flows.h"
#include "Goal.h"

#include "gridloom/Machine/Description.h"

namespace mlir::grid {

/// What one nest costs if nothing has to wait.
struct NestEstimate {
  /// With what accumulators that travel are likely to add.
  Metrics getMetrics() const { return {energy, steps + waiting}; }

  double energy = 0;
  double steps = 0;
  double waiting = 0;
  /// The parts of `steps` in which words move, and in which pipelines fill.
  double transfer = 0;
  double latency = 0;
  /// Whether processors pass values that the nest makes to one another.
  bool hasChains = false;
  /// The part of `steps` that each statement causes.
  SmallVector<double> statementSteps;
  /// For each read, the share of its words that come from other processors.
  DenseMap<const Access *, double> remoteShare;
};

/// The samples of one nest, from which any placement of it can be estimated.
class NestProfile {
public:
  /// The part of the estimate that two maps of a placement decide: a flow of
  /// values from one to the other, or the work of a statement.
  struct Term {
    unsigned from;
    unsigned to;
    const Flow *flow = nullptr;
    SmallVector<unsigned, 2> uses;
    /// Its energy and steps, which searches ask for many times.
    mutable DenseMap<std::tuple<Curve, AffineMap, AffineMap>,
                     std::pair<double, double>>
        prices;
  };

  /// The nest must be in an isolated function, or in a draft of one.
  explicit NestProfile(Model analysed);

  const Model &getModel() const { return model; }
  /// The range of each loop of a statement.
  ArrayRef<Interval> getRanges(unsigned statement) const {
    return statements[statement].ranges;
  }
  double getOps(unsigned statement) const { return statements[statement].ops; }
  /// Whether some statement with much work has a domain that is no box.
  bool isUneven() const;

  NestEstimate estimate(const Placement &placement) const;

  /// The terms add up to the estimate, except that they let no two statements
  /// share a route.
  ArrayRef<Term> getTerms() const { return terms; }
  Metrics price(const Topology &topology, const Term &term, AffineMap from,
                AffineMap to) const;

private:
  /// The operations of a processor in each of 64 parts of the grid.
  using Load = std::array<double, 64>;

  struct StatementProfile {
    SmallVector<Interval> ranges;
    double instances = 0;
    double ops = 0;
    /// Of a large domain that is no box, weighted by their operations.
    std::vector<Sample> samples;
    mutable DenseMap<AffineMap, Load> loads;
  };

  static StatementProfile getProfile(const Statement &statement);
  const Load &getLoad(unsigned statement, const Topology &topology,
                      AffineMap place) const;
  /// The number of the map that places one end of a flow.
  unsigned getEnd(const Flow &flow, std::optional<Reference> end) const;
  /// How many processors `map` reaches, as the map with that number.
  double countProcessors(unsigned number, AffineMap map) const;
  /// `load` is that of the busiest processor, if the work is uneven.
  Metrics priceWork(unsigned statement, AffineMap place, double load) const;
  void addFlow(NestEstimate &result, const Topology &topology, const Flow &flow,
               AffineMap from, ArrayRef<Flow::Destination> to) const;

  Model model;
  Description machine;
  SmallVector<Value> arrays;
  std::vector<StatementProfile> statements;
  std::vector<Flow> flows;
  std::vector<Term> terms;
  mutable DenseMap<std::pair<unsigned, AffineMap>, double> spreads;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_MODEL_ESTIMATE_H
