//===- Json.cpp - The report for programs ---------------------------------===//

#include "gridloom/Report/Report.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/ScopedPrinter.h"

namespace json = llvm::json;

namespace mlir::grid {

/// Names and notes in IR may hold any bytes, and JSON may not.
static std::string toText(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

static StringRef getVerdictName(Check::Verdict verdict) {
  static constexpr std::array<StringLiteral, 5> kNames = {
      "skipped", "no_sequential_run", "identical", "within_tolerance",
      "mismatch"};
  return kNames[llvm::to_underlying(verdict)];
}

static void printFigures(json::OStream &out, StringRef key,
                         const Figures *figures) {
  if (!figures) {
    out.attribute(key, nullptr);
    return;
  }
  out.attributeObject(key, [&] {
    for (auto [name, value] : figures->getNamed())
      out.attribute(name, value);
  });
}

static void printCheck(json::OStream &out, const Check &check) {
  out.attribute("verdict", getVerdictName(check.verdict));
  if (!check.array.empty())
    out.attribute("array", check.array);
  if (check.bound)
    out.attribute("tolerance",
                  std::min(*check.bound, std::numeric_limits<double>::max()));
  if (const std::optional<Mismatch> &first = check.comparison.first) {
    out.attribute("mismatches", check.comparison.mismatches);
    out.attribute("subscripts", json::Array(first->subscripts));
    out.attribute("expected", first->expected);
    out.attribute("found", first->found);
  } else if (check.verdict == Check::Verdict::WithinTolerance) {
    out.attribute("difference", check.comparison.largestDifference);
  }
}

static void printFields(json::OStream &out, const Report &report) {
  out.attribute("function", toText(report.function));
  out.attribute("grid", json::Array{report.grid.rows, report.grid.cols});
  out.attribute("memory", report.memory);
  out.attributeArray("mapping", [&] {
    for (const NestSummary &nest : report.nests)
      out.value(json::Object{{"line", nest.line}, {"note", toText(nest.note)}});
  });
  out.attributeArray("layouts", [&] {
    for (const ArraySummary &array : report.arrays)
      out.value(json::Object{{"array", toText(array.name)},
                             {"type", toText(llvm::to_string(array.type))},
                             {"layout", llvm::to_string(array.layout)},
                             {"homes", array.homes}});
  });
  out.attributeObject("homes", [&] {
    for (const ArraySummary &array : report.arrays)
      if (array.isArgument)
        out.attribute(array.name, array.homes);
  });
  printFigures(out, "analysis", std::get_if<Figures>(&report.analysis));
  if (const auto *unknown = std::get_if<UnknownCost>(&report.analysis))
    out.attribute("analysis_unknown", toText(unknown->reason));
  printFigures(out, "simulation",
               report.simulation ? &*report.simulation : nullptr);
  out.attributeObject("check", [&] { printCheck(out, report.check); });
}

void printJson(raw_ostream &os, const Report &report) {
  json::OStream out(os, /*IndentSize=*/2);
  out.object([&] { printFields(out, report); });
  os << '\n';
}

} // namespace mlir::grid
