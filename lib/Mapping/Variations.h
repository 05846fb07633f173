//===- Variations.h - The neighbours of a candidate -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_VARIATIONS_H
#define GRIDLOOM_LIB_MAPPING_VARIATIONS_H

#include "Trial.h"

namespace mlir::grid {

/// A candidate that differs from another in one respect.
struct Variation {
  Candidate candidate;
  /// What it costs at best.
  Forecast bound;
  /// How much less promising it is than the likeliest kind; at least 1.
  double doubt;
};

/// No schedule gets closer than this to the steps of a placement's estimate.
inline constexpr double kLeastSlack = 1.12;

/// What may improve on a trial that has these figures. Unless it `isPromising`,
/// that is only the next way at the forks where it has left the usual one.
SmallVector<Variation, 0> listVariations(const Trial &trial,
                                         const Forecast &figures, Goal goal,
                                         bool isPromising);

/// How the tunings of a candidate differ from the usual, as in ", finer steps".
std::string describeTunings(const Candidate &candidate);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_VARIATIONS_H
