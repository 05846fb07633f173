//===- Outcome.h - What one run of grid-run gave ----------------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_SWEEP_OUTCOME_H
#define GRIDLOOM_TOOLS_GRID_SWEEP_OUTCOME_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/JSON.h"

#include <variant>

namespace mlir::grid {

/// The names that reports give the figures, in their order.
SmallVector<StringRef> getFigureNames();

/// What reports count of the outermost store, on a machine that has one.
inline constexpr std::array<StringLiteral, 2> kTrafficNames = {"traffic",
                                                               "least_traffic"};

/// A figure, which is whole, or a measure such as `seconds`.
struct Number {
  double toDouble() const {
    return std::visit([](auto own) { return static_cast<double>(own); }, value);
  }
  /// A measure has so many significant `digits`.
  std::string print(int digits) const;

  std::variant<int64_t, double> value;
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM's JSON looks for it.
inline llvm::json::Value toJSON(Number number) {
  return std::visit([](auto own) { return llvm::json::Value(own); },
                    number.value);
}

struct Outcome {
  enum class Status : uint8_t {
    /// The sweep was interrupted first.
    NotRun,
    Ok,
    /// The program cannot run as asked; it may not fit, say.
    Refused,
    /// A flag or a path is mistaken.
    Invalid,
    /// The values or the figures failed their check.
    Wrong,
    Crashed
  };

  /// Interprets the exit status and the two streams of `grid-run --json`.
  static Outcome read(int exitStatus, StringRef output, StringRef errors);

  StringRef getStatusName() const;
  /// The simulation's figure, or else the analysis's; or a measure.
  std::optional<Number> getFigure(StringRef name) const;
  std::optional<int64_t> getProcessors() const;

  Status status = Status::NotRun;
  /// One line: the first error, or else why there are no figures, or else the
  /// first warning.
  std::string message;
  /// All that went to standard error.
  std::string diagnostics;
  /// That of grid-run, or one of its layers.
  std::optional<llvm::json::Object> report;
};

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_SWEEP_OUTCOME_H
