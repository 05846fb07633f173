//===- Json.cpp - The points and fits, for programs and the page ----------===//

#include "Fit.h"
#include "Results.h"
#include "gridloom/Report/Page.h"

#include "llvm/Support/Path.h"

namespace json = llvm::json;

namespace mlir::grid {

static json::Object describeValues(const Sweep &sweep,
                                   ArrayRef<std::string> values) {
  json::Object named;
  for (auto [variable, value] : llvm::zip(sweep.variables, values))
    named[variable.name] = toUtf8(value);
  return named;
}

static json::Object describeFigures(const Sweep &sweep, const auto &source) {
  json::Object figures;
  for (StringRef figure : sweep.getColumns())
    figures[figure] = source.getFigure(figure);
  return figures;
}

/// The fields of a report that the page shows beside the figures.
static json::Object abridge(const json::Object &report) {
  json::Object fields;
  for (StringRef name : {"machine", "utilisation", "bound"})
    if (const json::Value *value = report.get(name))
      fields[name] = *value;
  return fields;
}

static json::Object describe(const Sweep &sweep, const SweepPoint &point,
                             bool isAbridged) {
  const Outcome &outcome = point.outcome;
  json::Array arguments{toUtf8(point.input)};
  for (StringRef flag : point.flags)
    arguments.push_back(toUtf8(flag));

  json::Object entry{{"values", describeValues(sweep, point.values)},
                     {"x", point.x},
                     {"arguments", std::move(arguments)},
                     {"status", outcome.getStatusName()},
                     {"message", toUtf8(outcome.message)},
                     {"processors", outcome.getProcessors()},
                     {"figures", describeFigures(sweep, outcome)}};
  entry["report"] = nullptr;
  if (outcome.report)
    entry["report"] =
        isAbridged ? abridge(*outcome.report) : json::Object(*outcome.report);
  return entry;
}

static json::Object describe(const Fit &fit) {
  auto get = [&](double PowerLaw::*field) {
    return fit.law ? json::Value((*fit.law).*field) : nullptr;
  };
  return json::Object{{"exponent", get(&PowerLaw::exponent)},
                      {"constant", get(&PowerLaw::constant)},
                      {"error", get(&PowerLaw::error)},
                      {"used", fit.used},
                      {"zero", fit.zero},
                      {"unknown", fit.unknown}};
}

static json::Object describe(const Sweep &sweep, ArrayRef<SweepPoint> series,
                             bool isAbridged) {
  json::Array points;
  for (const SweepPoint &point : series)
    points.push_back(describe(sweep, point, isAbridged));
  json::Object fits;
  if (sweep.axis)
    for (StringRef figure : sweep.getColumns())
      fits[figure] = describe(fitFigure(series, figure));
  return json::Object{{"label", toUtf8(sweep.getSeriesLabel(series.front()))},
                      {"points", std::move(points)},
                      {"fits", std::move(fits)}};
}

static json::Object describe(const Sweep &sweep, bool isAbridged) {
  json::Array variables;
  for (const Variable &variable : sweep.variables)
    variables.push_back(variable.name);
  json::Value axis = nullptr;
  if (sweep.axis)
    axis = json::Object{{"variable", sweep.variables[*sweep.axis].name},
                        {"label", sweep.getAxisLabel()}};
  json::Array series;
  for (ArrayRef<SweepPoint> points : sweep.getSeries())
    series.push_back(describe(sweep, points, isAbridged));
  json::Array totals;
  for (const Total &total : sweep.totals)
    totals.push_back(
        json::Object{{"values", describeValues(sweep, total.values)},
                     {"figures", describeFigures(sweep, total)}});
  return json::Object{{"file", toUtf8(sweep.input)},
                      {"variables", std::move(variables)},
                      {"axis", std::move(axis)},
                      {"series", std::move(series)},
                      {"totals", std::move(totals)}};
}

void printJson(raw_ostream &os, const Sweep &sweep) {
  json::OStream(os, /*IndentSize=*/2)
      .value(describe(sweep, /*isAbridged=*/false));
  os << '\n';
}

void printPlots(raw_ostream &os, const Sweep &sweep) {
  json::Object data = describe(sweep, /*isAbridged=*/true);
  // An object's keys have no order.
  data["figures"] = json::Array(sweep.getColumns());
  std::string name = toUtf8(llvm::sys::path::filename(sweep.input));
  data["file"] = name;
  printPage(os, "Sweep of " + name, "sweep", std::move(data));
}

} // namespace mlir::grid
