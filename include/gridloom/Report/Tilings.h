//===- Tilings.h - What a report says of a machine with stores --*- C++ -*-===//

#ifndef GRIDLOOM_REPORT_TILINGS_H
#define GRIDLOOM_REPORT_TILINGS_H

#include "gridloom/Machine/Description.h"
#include "gridloom/Machine/Figures.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::grid {

/// How one statement is tiled.
struct TilingSummary {
  struct Loop {
    /// A level of stores, `rows`, `columns`, `processor`, or `in sequence`.
    std::string level;
    std::string name;
    /// Nothing for a sequential loop.
    std::optional<int64_t> factor;
    bool isParallel = false;
  };
  /// The tiles of an operand in one memory.
  struct Tile {
    std::string array;
    std::string source;
    std::string memory;
    SmallVector<int64_t> shape;
    /// The kinds that spare the source some traffic.
    SmallVector<StringRef, 4> reuse;
  };

  std::string statement;
  std::optional<unsigned> line;
  /// As `--mapping` takes it.
  std::string mapping;
  /// The most instances that it may have.
  double instances = 0;
  /// From the outermost inward.
  SmallVector<Loop, 0> loops;
  SmallVector<Tile, 0> tiles;
};

/// Statements that share tiles.
struct GroupSummary {
  std::optional<unsigned> line;
  SmallVector<std::string> statements;
  /// The name and the iterations of each loop over tiles.
  SmallVector<std::pair<std::string, int64_t>> loops;
  /// The place of its nest among those of the function.
  size_t nest = 0;
};

/// Where a temporary lives, or an argument that is kept on the chip.
struct ResidenceSummary {
  std::string name;
  std::string identifier;
  /// A store, or `processors`.
  std::string memory;
  SmallVector<int64_t> shape;
  /// Whether that is a part of an array, for one tile of a group.
  bool isWindow = false;
};

struct StoresSummary {
  SmallVector<TilingSummary, 0> tilings;
  SmallVector<GroupSummary, 0> groups;
  SmallVector<ResidenceSummary, 0> residences;
};

/// Of a mapped function. It is empty without stores, or without statements.
FailureOr<StoresSummary> summarizeStores(func::FuncOp function);

/// The words that the outermost store has read and written.
int64_t getOuterTraffic(const Figures &figures, const Description &machine);

/// The traffic of one array in one store, or on the processors.
struct LevelSummary {
  Traffic traffic;
  SmallVector<StringRef, 4> reuse;

  StringRef getName() const {
    return traffic.store.empty() ? StringRef("processor") : traffic.store;
  }
};

/// Those that have any, from the outermost inward.
SmallVector<LevelSummary, 0> summarizeLevels(const Figures &figures,
                                             ArrayRef<TilingSummary> tilings);

/// The share of the operations that all lanes could have done while the
/// busiest processor did its own.
double getUtilisation(const Figures &figures, const Description &machine);

/// What takes most of the time.
struct Bottleneck {
  bool isCompute() const { return resource.empty(); }

  /// A store, or `links`; empty for the arithmetic.
  std::string resource;
  /// The steps that it takes, and those of the busiest processor's arithmetic.
  int64_t steps = 0;
  int64_t computeSteps = 0;
};

Bottleneck findBottleneck(const Figures &figures, const Description &machine);

} // namespace mlir::grid

#endif // GRIDLOOM_REPORT_TILINGS_H
