//===- Outcome.cpp - What one run of grid-run gave ------------------------===//

#include "Outcome.h"

#include "gridloom/Machine/Figures.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

namespace json = llvm::json;

namespace mlir::grid {

SmallVector<StringRef> getFigureNames() {
  return llvm::to_vector(llvm::make_first_range(Figures().getNamed()));
}

/// The first diagnostic with `marker`, without the marker.
static std::string findDiagnostic(StringRef errors, StringRef marker) {
  for (StringRef line : llvm::split(errors, '\n')) {
    if (!line.contains(marker))
      continue;
    auto [place, text] = line.split(marker);
    return (place + text).str();
  }
  return "";
}

static std::optional<json::Object> parseReport(StringRef output) {
  std::optional<json::Value> value =
      llvm::expectedToOptional(json::parse(output));
  if (!value || !value->getAsObject())
    return std::nullopt;
  return std::move(*value->getAsObject());
}

Outcome Outcome::read(int exitStatus, StringRef output, StringRef errors) {
  Outcome outcome{.message = findDiagnostic(errors, "error: "),
                  .diagnostics = errors.str(),
                  .report = parseReport(output)};
  if (outcome.report && exitStatus == EXIT_SUCCESS) {
    outcome.status = Status::Ok;
    outcome.message = findDiagnostic(errors, "warning: ");
    if (!outcome.getFigure("energy"))
      outcome.message =
          "the figures are unknown: " +
          outcome.report->getString("analysis_unknown").value_or("").str();
    else if (const json::Array *seeded = outcome.report->getArray("seeded");
             outcome.message.empty() && seeded && !seeded->empty())
      outcome.message = "the figures depend on seeded data";
  } else if (exitStatus != EXIT_FAILURE) {
    outcome.status = Status::Crashed;
    outcome.message = "grid-run ended abnormally; run this point alone";
    outcome.report.reset();
  } else if (outcome.report) {
    outcome.status = Status::Wrong;
  } else if (errors.consume_front("grid-run: ")) {
    // Only an error about a flag or a path has no place in the input.
    outcome.status = Status::Invalid;
    errors.consume_front("error: ");
    outcome.message = errors.split('\n').first;
  } else {
    outcome.status = Status::Refused;
  }
  return outcome;
}

StringRef Outcome::getStatusName() const {
  static constexpr std::array<StringLiteral, 6> kNames = {
      "not_run", "ok", "refused", "invalid", "wrong", "crashed"};
  return kNames[llvm::to_underlying(status)];
}

std::string Number::print(int digits) const {
  if (const auto *whole = std::get_if<int64_t>(&value))
    return std::to_string(*whole);
  return llvm::to_string(llvm::format("%.*g", digits, toDouble()));
}

std::optional<Number> Outcome::getFigure(StringRef name) const {
  if (!report)
    return std::nullopt;
  if (std::optional<int64_t> words = report->getInteger(name);
      words && (llvm::is_contained(kTrafficNames, name) ||
                llvm::is_contained(getFigureNames(), name)))
    return Number{*words};
  if (std::optional<double> measure = report->getNumber(name))
    return Number{*measure};
  for (StringRef source : {"simulation", "analysis"})
    if (const json::Object *figures = report->getObject(source))
      if (std::optional<int64_t> figure = figures->getInteger(name))
        return Number{*figure};
  return std::nullopt;
}

std::optional<int64_t> Outcome::getProcessors() const {
  const json::Array *sides = report ? report->getArray("grid") : nullptr;
  if (!sides)
    return std::nullopt;
  int64_t processors = 1;
  for (const json::Value &side : *sides)
    processors *= side.getAsInteger().value_or(0);
  return processors;
}

} // namespace mlir::grid
