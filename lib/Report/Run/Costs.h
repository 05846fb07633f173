//===- Costs.h - What each line of the source costs -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REPORT_RUN_COSTS_H
#define GRIDLOOM_LIB_REPORT_RUN_COSTS_H

#include "gridloom/Analysis/Breakdown.h"
#include "gridloom/Simulator/Observer.h"

#include "llvm/Support/JSON.h"

namespace mlir::grid {

/// The sends of a message program, grouped as in a breakdown.
class Causes {
public:
  /// The dearest arrays have a colour each, and the others share one more.
  static constexpr unsigned kColours = 7;

  struct Cause {
    Breakdown::Op op;
    Location location;
    /// The colour of its array.
    unsigned series;
  };

  /// Takes the energy and the words of each cause from `breakdown`.
  Causes(func::FuncOp function, const Breakdown &breakdown);

  unsigned getNumber(SendOp op) const { return numbers.at(op); }
  ArrayRef<Cause> getAll() const { return causes; }
  /// The arrays that are sent, by their series.
  ArrayRef<std::string> getArrays() const { return arrays; }

private:
  SmallVector<Cause, 0> causes;
  DenseMap<Operation *, unsigned> numbers;
  SmallVector<std::string> arrays;
};

/// Books operations and energy to lines of the source.
class LineCosts : public Observer {
public:
  /// Starts from nothing if it is to observe a simulation, and otherwise from
  /// the analysis.
  LineCosts(const Causes &causes, bool isSimulated);

  void onSend(SendOp op, Point source, Point dest, int64_t words,
              int64_t energy) override;
  void onOpCount(Operation *op, int64_t executions) override;
  void onOpEnergy(Operation *op, int64_t energy) override;

  /// The lines that cost something. Those of `input` name no file.
  llvm::json::Array toJson(StringRef input) const;

private:
  const Causes &causes;
  /// By the number of the cause.
  SmallVector<int64_t> energies;
  DenseMap<Location, int64_t> ops;
  /// The energy of operations, loads and stores.
  DenseMap<Location, int64_t> computation;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REPORT_RUN_COSTS_H
