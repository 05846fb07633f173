//===- Describe.h - A mapping, and the search for it, in words --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_DESCRIBE_H
#define GRIDLOOM_LIB_MAPPING_DESCRIBE_H

#include "Search.h"

namespace mlir::grid {

/// Where and when the heaviest statement of a nest runs, and which arrays move.
std::string describeNest(const Trial &trial, size_t nest);

/// The winner, and each other entry with why it lost.
Ranking rankEntries(const Search &search, const Entry &winner,
                    ArrayRef<const Entry *> front, Goal goal);

/// The name and the figures.
std::string describe(const Contender &contender);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_DESCRIBE_H
