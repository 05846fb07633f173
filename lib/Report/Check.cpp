//===- Check.cpp - How far a report can be trusted ------------------------===//

#include "gridloom/Report/Check.h"

#include "Layout.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

using Verdict = Check::Verdict;

std::string describe(StringRef array, const Differences &differences) {
  const Differences::Word &first = *differences.first;
  std::string text = array.str();
  llvm::raw_string_ostream os(text);
  if (!first.subscripts.empty())
    os << llvm::formatv("[{0}]", llvm::make_range(first.subscripts.begin(),
                                                  first.subscripts.end()));
  os << " is " << first.found << " in the simulation but " << first.expected;
  if (first.tolerance)
    os << llvm::formatv(
        " in a sequential run in f64, past the tolerance of {0:e1}",
        *first.tolerance);
  else
    os << " in the sequential run";
  if (differences.count > 1)
    os << "; " << differences.count << " of its words differ";
  return text;
}

std::string describe(const Check &check) {
  switch (check.verdict) {
  case Verdict::Skipped:
    return "skipped";
  case Verdict::NoSequentialRun:
    return "no sequential run, since the input is already distributed; "
           "--source names one";
  case Verdict::Identical:
    return "values match the sequential run, bit for bit";
  case Verdict::WithinTolerance:
    return llvm::formatv("values match the sequential run within tolerance: "
                         "{0} differs by up to {1:e1}, where {2:e1} is allowed",
                         check.array, check.comparison.largestDifference,
                         check.comparison.tolerance);
  case Verdict::Inconclusive:
    return "inconclusive, since " + check.reason;
  case Verdict::Mismatch:
    return describe(check.array, check.comparison.wrong);
  }
  llvm_unreachable("every verdict is handled");
}

void printCheck(llvm::json::OStream &out, const Check &check) {
  static constexpr std::array<StringLiteral, 6> kNames = {
      "skipped",          "no_sequential_run", "identical",
      "within_tolerance", "inconclusive",      "mismatch"};
  out.attribute("verdict", kNames[llvm::to_underlying(check.verdict)]);
  if (!check.array.empty()) {
    out.attribute("array", check.identifier);
    out.attribute("name", toUtf8(check.array));
  }
  const Comparison &comparison = check.comparison;
  if (check.verdict == Verdict::WithinTolerance) {
    out.attribute("tolerance", comparison.tolerance);
    out.attribute("difference", comparison.largestDifference);
  } else if (check.verdict == Verdict::Inconclusive) {
    out.attribute("reason", toUtf8(check.reason));
  } else if (const auto &first = comparison.wrong.first) {
    if (first->tolerance)
      out.attribute("tolerance", *first->tolerance);
    out.attribute("mismatches", comparison.wrong.count);
    out.attribute("subscripts", llvm::json::Array(first->subscripts));
    out.attribute("expected", first->expected);
    out.attribute("found", first->found);
  }
}

void printSeeded(raw_ostream &os, const SeededData &seeded) {
  if (seeded.inputs.empty())
    return;
  auto names =
      llvm::map_range(seeded.inputs, std::mem_fn(&SeededData::Input::name));
  printLines(os, wrap("Seeded data: ",
                      "the figures depend on the data, which is random for " +
                          llvm::join(names, ", "),
                      /*limit=*/2));
}

llvm::json::Value toJson(const SeededData &seeded) {
  llvm::json::Array identifiers;
  for (const SeededData::Input &input : seeded.inputs)
    identifiers.push_back(toUtf8(input.identifier));
  return identifiers;
}

} // namespace mlir::grid
