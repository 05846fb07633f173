//===- Estimate.h - What a placement will roughly cost ----------*- C++ -*-===//
//
// The estimate looks at a fixed number of sampled values, so its time does not
// depend on the extents. It treats a processor's coordinates as real numbers: a
// value that is needed a tenth of a block away then costs a tenth of a hop,
// which is its chance of crossing a boundary.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_MAPPING_ESTIMATE_H
#define GRIDLOOM_LIB_MAPPING_ESTIMATE_H

#include "Sampling.h"

#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

/// A grid, and the way in which a candidate names its processors.
struct Topology {
  Geometry grid;
  Curve curve;

  SmallVector<int64_t, 2> getExtents() const { return grid.getExtents(curve); }
};

using Layouts = DenseMap<Value, AffineMap>;

/// How many values `expr` takes at most, for loops with these ranges.
double countValues(AffineExpr expr, ArrayRef<Interval> ranges);

/// How many processors `place` reaches, for loops with these ranges.
double getSpread(AffineMap place, ArrayRef<Interval> ranges);

/// What one nest costs if nothing has to wait.
struct NestEstimate {
  double energy = 0;
  double steps = 0;
  /// The share of `steps` that each statement causes.
  SmallVector<double> statementSteps;
  /// For each read, the share of its words that come from other processors.
  DenseMap<const Access *, double> remoteShare;
  /// The arrays of the nest, with the energy that moving each takes.
  llvm::MapVector<Value, double> arrayEnergy;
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

  /// If `isCareful`, values that provably stay on their processor cost nothing,
  /// which samples cannot show but takes much longer.
  NestEstimate estimate(const Topology &topology, const Layouts &layouts,
                        ArrayRef<AffineMap> places, bool isCareful) const;

private:
  struct StatementProfile {
    SmallVector<Interval> ranges;
    double ops = 0;
  };
  /// Values that go from a write or a home, to a read or a home.
  struct Stream {
    std::optional<Reference> write;
    std::optional<Reference> read;
    /// Over what names a value, and then what names its user.
    IntSet points;
    std::vector<Sample> samples;
  };
  struct Traffic {
    double energy = 0;
    double values = 0;
    /// The values that leave their processor, and the copies that arrive.
    double sent = 0;
    double received = 0;
    double latency = 0;
    /// The processors in the box around all the sources.
    double sources = 1;
  };

  Traffic measure(const Stream &stream, const Topology &topology,
                  AffineMap from, AffineMap to) const;

  Model model;
  std::vector<StatementProfile> statements;
  std::vector<Stream> streams;
  /// The search asks about the same stream between the same places many times.
  mutable DenseMap<std::tuple<const Stream *, AffineMap, AffineMap>, Traffic>
      measured;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_ESTIMATE_H
