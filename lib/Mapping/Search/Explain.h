//===- Explain.h - A solution, and the search for it, in words --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_EXPLAIN_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_EXPLAIN_H

#include "ProgramSearch.h"

namespace mlir::grid {

/// The winner, and each other solution with why it lost. With `wantsFront` it
/// analyses those that may be on the Pareto front.
FailureOr<Ranking> rankSolutions(ProgramSearch &search, const NestGraph &graph,
                                 Solution &winner, Goal goal, bool wantsFront);

/// Gives each nest a note and a remark, once `winner` has made these fragments
/// of them. The heaviest also tells of the search.
void explain(const Solution &winner, ArrayRef<Fragment> fragments,
             const Ranking &ranking, Goal goal);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_EXPLAIN_H
