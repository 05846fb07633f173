//===- CoreReport.h - What a run on a single core found ---------*- C++ -*-===//

#ifndef GRIDLOOM_REPORT_COREREPORT_H
#define GRIDLOOM_REPORT_COREREPORT_H

#include "gridloom/Report/Report.h"
#include "gridloom/SingleCore/Cost.h"
#include "gridloom/SingleCore/Text.h"

namespace mlir::grid {

struct CoreReport {
  struct Array {
    std::string identifier;
    std::string name;
    int64_t words;
  };

  /// All but the simulation and the check. `arguments` gives the scalars.
  static CoreReport get(CoreOp code, ArrayRef<HostArray> arguments);

  /// Those of the analysis, or else of the simulation.
  const std::optional<core::Figures> &getFigures() const {
    return analysis.figures ? analysis.figures : simulation;
  }

  std::string function;
  /// How the code was found. Empty if a user wrote it.
  std::string note;
  SmallVector<Array, 0> inputs;
  SmallVector<Array, 0> outputs;
  core::InstructionSet set;
  core::Analysis analysis;
  std::optional<core::Figures> simulation;
  SeededData seeded;
  Check check;
};

void printText(raw_ostream &os, const CoreReport &report);
void printJson(raw_ostream &os, const CoreReport &report);

/// One function on both machines.
void printText(raw_ostream &os, const Report &grid, const CoreReport &single);
void printJson(raw_ostream &os, const Report &grid, const CoreReport &single);

} // namespace mlir::grid

#endif // GRIDLOOM_REPORT_COREREPORT_H
