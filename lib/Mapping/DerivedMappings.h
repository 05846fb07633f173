//===- DerivedMappings.h - One mapping, for a whole nest --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_DERIVEDMAPPINGS_H
#define GRIDLOOM_LIB_MAPPING_DERIVEDMAPPINGS_H

#include "gridloom/Rewrites/PartialResults.h"

namespace mlir::grid {

/// Pairs each instance in a nest with an iteration of the loops around one
/// statement, the leader, so that a mapping of those loops serves them all.
class DerivedMappings {
public:
  /// The statements that were `added` for the leader keep their places.
  DerivedMappings(const Model &model, const Statement &leader,
                  ArrayRef<AddedStatement> added = {});

  /// The values that all the statements give each loop of the leader.
  ArrayRef<Interval> getRanges() const { return ranges; }

  /// A mapping for each statement of the model. It adds to the time of
  /// `mapping` what orders the statements and, if `maySkew`, a wavefront across
  /// the processors. Where nothing keeps every dependence it gives the nearest
  /// miss, for the legality check to explain.
  SmallVector<MappingAttr> extend(MappingAttr mapping, bool maySkew) const;

private:
  /// `turn` is the entry of the time at which the statements take turns.
  SmallVector<MappingAttr> arrange(MappingAttr mapping,
                                   ArrayRef<AffineExpr> time,
                                   std::optional<unsigned> turn) const;

  const Model &model;
  const Statement &leader;
  ArrayRef<AddedStatement> added;
  /// For each statement, the leader's coordinates in terms of its own.
  SmallVector<Exprs> iterations;
  SmallVector<Interval> ranges;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_DERIVEDMAPPINGS_H
