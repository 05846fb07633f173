//===- Sweep.h - The points of a sweep --------------------------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_SWEEP_SWEEP_H
#define GRIDLOOM_TOOLS_GRID_SWEEP_SWEEP_H

#include "Options.h"
#include "Outcome.h"

namespace mlir::grid {

/// The flags that make grid-run write.
constexpr std::array<StringLiteral, 4> kFileOutputFlags = {"emit", "emit-c",
                                                           "timeline", "trace"};
constexpr StringLiteral kFolderOutputFlag = "output-dir";

/// One run of grid-run.
struct SweepPoint {
  /// A value for each variable.
  std::vector<std::string> values;
  /// The place on the axis, if the sweep has one.
  std::optional<double> x;
  std::string input;
  std::vector<std::string> flags;
  Outcome outcome;
};

/// The functions of one setting, run one after another.
struct Total {
  /// Nothing unless every function has that figure.
  std::optional<Number> getFigure(StringRef name) const;

  /// Those of all variables but the last.
  ArrayRef<std::string> values;
  SmallVector<const Outcome *> functions;
};

struct Sweep {
  /// Lists a point for each combination of values.
  static llvm::Expected<Sweep> plan(const SweepOptions &options);

  /// The runs of points that differ only in the axis's variable. Without an
  /// axis, each point is one.
  SmallVector<ArrayRef<SweepPoint>> getSeries() const;
  /// Such as `n=16, machine=systolic`.
  std::string getLabel(const SweepPoint &point) const;
  /// The same without the axis's variable.
  std::string getSeriesLabel(const SweepPoint &point) const;
  /// What `x` counts. There must be an axis.
  std::string getAxisLabel() const;
  /// The figures, and the measures that some point has.
  SmallVector<StringRef> getColumns() const;
  size_t count(Outcome::Status status) const;

  /// The file as the user wrote it.
  std::string input;
  /// Its contents, if it can be read only once, as a pipe can.
  std::optional<std::string> stream;
  std::vector<Variable> variables;
  /// The variable that figures are fitted against.
  std::optional<size_t> axis;
  std::vector<SweepPoint> points;
  /// Empty unless the points are the layers of a network.
  std::vector<Total> totals;
};

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_SWEEP_SWEEP_H
