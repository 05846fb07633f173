//===- Report.h - What a run of grid-run found ------------------*- C++ -*-===//

#ifndef GRIDLOOM_REPORT_REPORT_H
#define GRIDLOOM_REPORT_REPORT_H

#include "gridloom/Analysis/Breakdown.h"
#include "gridloom/Analysis/Cost.h"
#include "gridloom/Analysis/ReuseBound.h"
#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Mapping/Mapper.h"
#include "gridloom/Report/Check.h"
#include "gridloom/Report/Tilings.h"

namespace mlir::grid {

/// How one nest is mapped, in the mapper's words.
struct NestSummary {
  /// The source line, if the nest has one.
  std::optional<unsigned> line;
  std::string note;
  /// In place of a line, the node of a model.
  std::string node;
};

/// A row of the report by layer.
struct LayerSummary {
  std::string name;
  std::optional<unsigned> line;
};

/// Where one argument, result or constant lives.
struct ArraySummary {
  std::string name;
  MemRefType type;
  /// Null for an array in a store.
  LayoutAttr layout;
  /// The processors that hold some of it; see `countHomes`.
  std::optional<int64_t> homes;
  /// Whether it is an argument of the source.
  bool isArgument = false;
  /// As `getIdentifier` gives it.
  std::string identifier;
};

struct Report {
  std::optional<double> getReassociationGain() const {
    return ranking.empty() ? std::nullopt : ranking.front().reassociationGain;
  }

  Measures getMeasures() const {
    const Figures *figures = simulation ? &*simulation : getFigures();
    return figures ? Measures::get(*figures, machine.clock, machine.energyUnit)
                   : Measures();
  }

  std::string function;
  Description machine;
  Capacity memory;
  /// As `countMemoryWords` gives them.
  int64_t memoryWords = 0;
  Objective objective = Objective::EnergySteps;
  SmallVector<NestSummary> nests;
  SmallVector<LayerSummary> layers;
  SmallVector<ArraySummary> arrays;
  StoresSummary stores;
  ReuseBound reuse;
  /// Behind stores, that of the function before any of it was folded.
  std::optional<int64_t> leastTraffic;
  Ranking ranking;
  /// Whether the search was asked for the front of trade-offs.
  bool hasFront = false;
  Cost analysis;
  /// Empty unless the analysis has figures.
  Breakdown breakdown;
  std::optional<Figures> simulation;
  SeededData seeded;
  Check check;

  StringRef getMachineName() const {
    if (!machine.name.empty())
      return machine.name;
    return machine.isSystolic ? "systolic" : "spatial";
  }
  /// Those of the analysis, or else of the simulation, or else null.
  const Figures *getFigures() const {
    if (const auto *figures = std::get_if<Figures>(&analysis))
      return figures;
    return simulation ? &*simulation : nullptr;
  }
  /// Those of each of `layers`, or none.
  ArrayRef<Figures> getLayerFigures() const {
    const Figures *figures = getFigures();
    if (!figures)
      return {};
    return figures->layers.empty() ? ArrayRef(*figures)
                                   : ArrayRef(figures->layers);
  }
};

/// The nests that have a note, in a function of the Mapped to Distributed
/// stages.
SmallVector<NestSummary> summarizeNests(func::FuncOp function);

/// The layers of a message program. One that marks none is a single layer.
SmallVector<LayerSummary> summarizeLayers(func::FuncOp function);

/// The most words that a processor of a message program can hold. In a memory
/// of bytes, those are words of the narrowest type that it keeps there.
int64_t countMemoryWords(func::FuncOp function);

/// The arrays of a message program.
SmallVector<ArraySummary> summarizeArrays(func::FuncOp function);

/// The processors of `grid` that are home to some word of an array. The time
/// follows the grid and not the array; a layout too irregular for that has no
/// answer.
std::optional<int64_t> countHomes(LayoutAttr layout, ArrayRef<int64_t> shape,
                                  Geometry grid);

/// The bounds on the figures of the analysis, or else of the simulation.
SmallVector<LowerBound, 2> getLowerBounds(const Report &report);

/// Prints at most 70 lines of 100 columns, leaving out the ends of long lists.
/// A machine with stores adds up to 50, and the layers and the front of
/// trade-offs all of their own.
void printText(raw_ostream &os, const Report &report);

/// Prints the whole report as one object.
void printJson(raw_ostream &os, const Report &report);

/// The same two for a trace, of which a report has only the name, the machine
/// and the simulation.
void printTraceText(raw_ostream &os, const Report &report);
void printTraceJson(raw_ostream &os, const Report &report);

} // namespace mlir::grid

#endif // GRIDLOOM_REPORT_REPORT_H
