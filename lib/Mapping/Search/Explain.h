//===- Explain.h - A solution, and the search for it, in words --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_EXPLAIN_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_EXPLAIN_H

#include "Solution.h"

namespace mlir::grid {

/// The winner, and each other solution with why it lost.
Ranking rankSolutions(const std::deque<Solution> &solutions,
                      const Solution &winner, Capacity memory, Goal goal,
                      bool wantsFront);

/// Gives each nest a note and a remark, once `winner` has made these fragments
/// of them. The heaviest also tells of the search.
void explain(const Solution &winner, ArrayRef<Fragment> fragments,
             const Ranking &ranking, Goal goal);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_EXPLAIN_H
