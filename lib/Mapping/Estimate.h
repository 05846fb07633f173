//===- Estimate.h - What a placement will roughly cost ----------*- C++ -*-===//
//
// The estimate looks at a bounded number of samples, so its time does not
// depend on the extents.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_MAPPING_ESTIMATE_H
#define GRIDLOOM_LIB_MAPPING_ESTIMATE_H

#include "Flows.h"

namespace mlir::grid {

using Layouts = DenseMap<Value, AffineMap>;

/// What one nest costs if nothing has to wait.
struct NestEstimate {
  double energy = 0;
  double steps = 0;
  /// What accumulators that travel are likely to add to `steps`.
  double waiting = 0;
  /// The operations of the busiest processor.
  double peakOps = 0;
  /// How many reads of the nest's own arrays take words from other processors.
  /// Few such words can still stretch a buffer from one block to another.
  unsigned strayReads = 0;
  /// The share of `steps` that each statement causes.
  SmallVector<double> statementSteps;
  /// For each read, the share of its words that come from other processors.
  DenseMap<const Access *, double> remoteShare;
};

/// The samples of one nest, from which any placement of it can be estimated.
class NestProfile {
public:
  explicit NestProfile(Model analysed);

  const Model &getModel() const { return model; }
  /// The range of each loop of a statement.
  ArrayRef<Interval> getRanges(unsigned statement) const {
    return statements[statement].ranges;
  }
  double getOps(unsigned statement) const { return statements[statement].ops; }
  /// Whether some statement with much work has a domain that is no box.
  bool isUneven() const;

  NestEstimate estimate(const Topology &topology, const Layouts &layouts,
                        ArrayRef<AffineMap> places) const;

private:
  /// The operations of a processor in each of 64 parts of the grid.
  using Load = std::array<double, 64>;

  struct StatementProfile {
    SmallVector<Interval> ranges;
    double ops = 0;
    /// Of a large domain that is no box, weighted by their operations.
    std::vector<Sample> instances;
    mutable DenseMap<AffineMap, Load> loads;
  };

  static StatementProfile getProfile(const Statement &statement);
  static const Load &getLoad(const StatementProfile &statement,
                             const Topology &topology, AffineMap place);
  void addWork(NestEstimate &result, const Topology &topology,
               ArrayRef<AffineMap> places, ArrayRef<double> spreads) const;

  Model model;
  std::vector<StatementProfile> statements;
  std::vector<Flow> flows;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_ESTIMATE_H
