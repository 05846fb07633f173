//===- Breakdown.h - Where the energy and the depth come from ---*- C++ -*-===//

#ifndef GRIDLOOM_ANALYSIS_BREAKDOWN_H
#define GRIDLOOM_ANALYSIS_BREAKDOWN_H

#include "gridloom/Machine/Geometry.h"

#include <map>
#include <string>

namespace mlir::grid {

class SendOp;

/// The shares of a program's figures. Each list adds up to the total exactly.
struct Breakdown {
  /// The sends that stand for one halo or collective, or that are written on
  /// one line.
  struct Op {
    /// Such as `halo` or `broadcast`; `send` where the IR does not say.
    std::string kind;
    std::string array;
    std::optional<unsigned> line;
    int64_t energy = 0;
    int64_t words = 0;
    /// How many messages of the deepest chain are this op's, listed or not.
    int64_t depth = 0;
    /// The array's identifier, as `getIdentifier` gives it.
    std::string identifier;

    /// Whether it moves words to other owners, instead of sharing them.
    bool isRedistribution() const;
  };

  /// Messages of one op that follow one another in a chain.
  struct Run {
    /// An index into `ops`.
    unsigned op;
    int64_t messages;
    Point from;
    Point to;
  };

  /// The ops that send something, in order of decreasing energy.
  SmallVector<Op, 0> ops;
  /// The energy of operations, loads and stores, which belongs to no op.
  int64_t computation = 0;
  /// The words that go each number of hops.
  std::map<int64_t, int64_t> wordsByHops;
  /// The first runs of one chain of messages that is as long as the depth.
  SmallVector<Run, 0> chain;
  /// The messages of that chain that follow those runs.
  int64_t unlistedMessages = 0;

  /// The energy of each array that travels, the highest first.
  SmallVector<std::pair<StringRef, int64_t>> getEnergyByArray() const;
};

/// The `Op` under which a breakdown counts `send`. Its figures and identifier
/// are left empty.
Breakdown::Op identifySend(SendOp send);

/// One section of a breakdown, as text.
struct BreakdownTopic {
  StringRef title;
  SmallVector<std::string> items;
};

/// The sections of `breakdown` that are not empty.
SmallVector<BreakdownTopic, 0> describe(const Breakdown &breakdown);

} // namespace mlir::grid

#endif // GRIDLOOM_ANALYSIS_BREAKDOWN_H
