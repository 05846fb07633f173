//===- Check.h - How far a report can be trusted ----------------*- C++ -*-===//

#ifndef GRIDLOOM_REPORT_CHECK_H
#define GRIDLOOM_REPORT_CHECK_H

#include "gridloom/Data/Compare.h"

#include "llvm/Support/JSON.h"

namespace mlir::grid {

/// The outcome of the comparison with a sequential run.
struct Check {
  enum class Verdict : uint8_t {
    /// The user asked for no check, or for no simulation.
    Skipped,
    /// The input was already distributed, and no source was named.
    NoSequentialRun,
    // These go from good to bad.
    Identical,
    WithinTolerance,
    Inconclusive,
    Mismatch
  };

  Verdict verdict = Verdict::Skipped;
  /// The name and the identifier of the array that decides the verdict, if any.
  std::string array;
  std::string identifier;
  Comparison comparison;
  /// Why the check is inconclusive.
  std::string reason;
};

/// The verdict as a sentence.
std::string describe(const Check &check);

/// "A[1, 2] is 3 in the simulation but 4 in the sequential run; ...".
std::string describe(StringRef array, const Differences &differences);

/// Prints the fields of the object `check`.
void printCheck(llvm::json::OStream &out, const Check &check);

/// The data that Gridloom made up, if the figures depend on data.
struct SeededData {
  struct Input {
    std::string name;
    std::string identifier;
  };

  SmallVector<Input, 0> inputs;
};

/// Prints nothing if there is none.
void printSeeded(raw_ostream &os, const SeededData &seeded);
llvm::json::Value toJson(const SeededData &seeded);

} // namespace mlir::grid

#endif // GRIDLOOM_REPORT_CHECK_H
