//===- Table.cpp - The points and fits, for people ------------------------===//

#include "Fit.h"
#include "Results.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

#include <cmath>

namespace mlir::grid {
namespace {

struct Row {
  std::vector<std::string> cells;
  /// Follows the cells, and widens no column.
  std::string remark;
};

} // namespace

/// Aligns the first `numLabels` columns to the left, and the rest to the right.
static void printRows(raw_ostream &os, ArrayRef<Row> rows, size_t numLabels) {
  SmallVector<size_t> widths(rows.front().cells.size());
  for (const Row &row : rows)
    for (auto [width, cell] : llvm::zip(widths, row.cells))
      width = std::max(width, cell.size());
  for (const Row &row : rows) {
    for (auto [column, cell] : llvm::enumerate(row.cells)) {
      auto justify =
          column < numLabels ? llvm::left_justify : llvm::right_justify;
      os << "  " << justify(cell, widths[column]);
    }
    os << (row.remark.empty() ? "" : "  ") << row.remark << '\n';
  }
}

static std::string getHeading(StringRef figure) {
  std::string heading = figure.str();
  llvm::replace(heading, '_', '-');
  return heading;
}

static void addFigures(Row &row, ArrayRef<StringRef> columns,
                       const auto &source) {
  for (StringRef figure : columns) {
    std::optional<Number> value = source.getFigure(figure);
    row.cells.push_back(value ? value->print(/*digits=*/4) : "-");
  }
}

/// How much of the array is used, and what bounds the time.
static void addBalance(Row &row, const llvm::json::Object &report) {
  const llvm::json::Object *bound = report.getObject("bound");
  if (!bound)
    return llvm::append_values(row.cells, "-", "-");
  row.cells.push_back(
      llvm::formatv("{0:p0}", report.getNumber("utilisation").value_or(0)));
  row.cells.emplace_back(bound->getString("resource").value_or("compute"));
}

static void printPoints(raw_ostream &os, const Sweep &sweep) {
  std::vector<Row> rows(1);
  for (const Variable &variable : sweep.variables)
    rows.front().cells.push_back(variable.name);
  SmallVector<StringRef> columns = sweep.getColumns();
  for (StringRef figure : columns)
    rows.front().cells.push_back(getHeading(figure));
  bool hasStores = llvm::any_of(sweep.points, [](const SweepPoint &point) {
    return point.outcome.report && point.outcome.report->get("bound");
  });
  if (hasStores)
    llvm::append_values(rows.front().cells, "used", "bound");

  // Many points tend to share a warning, so those become footnotes.
  llvm::SetVector<StringRef> notes;
  for (const SweepPoint &point : sweep.points) {
    const Outcome &outcome = point.outcome;
    if (outcome.status == Outcome::Status::NotRun)
      continue;
    Row &row = rows.emplace_back(Row{.cells = point.values});
    if (outcome.report)
      addFigures(row, columns, outcome);
    if (outcome.report && hasStores)
      addBalance(row, *outcome.report);
    if (outcome.status != Outcome::Status::Ok) {
      row.remark = (outcome.getStatusName() + ": " + outcome.message).str();
    } else if (!outcome.message.empty()) {
      notes.insert(outcome.message);
      row.remark = llvm::formatv("[{0}]", llvm::find(notes, outcome.message) -
                                              notes.begin() + 1);
    }
  }
  for (const Total &total : sweep.totals) {
    Row &row = rows.emplace_back(Row{.cells = total.values});
    row.cells.emplace_back("total");
    addFigures(row, columns, total);
  }
  printRows(os, rows, sweep.variables.size());
  for (auto [index, note] : llvm::enumerate(notes))
    os << "  [" << index + 1 << "] " << note << '\n';
}

static Row toRow(StringRef figure, const Fit &fit) {
  Row row{
      .cells = {getHeading(figure), "-", "-", "-", std::to_string(fit.used)},
      .remark = fit.describeOmissions()};
  if (!fit.law)
    return row;
  double exponent = fit.law->exponent;
  // A sign on 0.00 would suggest a trend.
  row.cells[1] =
      llvm::formatv("{0:f2}", std::abs(exponent) < 0.005 ? 0.0 : exponent);
  row.cells[2] = llvm::to_string(llvm::format("%.4g", fit.law->constant));
  // A line through two points says nothing of how well the law holds.
  if (fit.used > 2)
    row.cells[3] = llvm::formatv("{0:p1}", fit.law->error);
  return row;
}

static void printFits(raw_ostream &os, const Sweep &sweep,
                      ArrayRef<SweepPoint> series) {
  os << "\nFits of constant x " << sweep.getAxisLabel() << "^exponent";
  if (sweep.variables.size() > 1)
    os << ", for " << sweep.getSeriesLabel(series.front());
  os << '\n';
  std::vector<Row> rows = {
      {.cells = {"figure", "exponent", "constant", "error", "points"}}};
  for (StringRef figure : sweep.getColumns())
    rows.push_back(toRow(figure, fitFigure(series, figure)));
  printRows(os, rows, /*numLabels=*/1);
}

void printTable(raw_ostream &os, const Sweep &sweep) {
  os << "Points\n";
  printPoints(os, sweep);
  if (!sweep.axis) {
    if (sweep.totals.empty())
      os << "\nNo fits, since no variable has several positive sizes\n";
    return;
  }
  for (ArrayRef<SweepPoint> series : sweep.getSeries())
    if (llvm::any_of(series, [](const SweepPoint &point) {
          return point.outcome.report.has_value();
        }))
      printFits(os, sweep, series);
}

} // namespace mlir::grid
