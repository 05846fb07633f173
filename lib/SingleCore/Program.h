//===- Program.h - Straight-line code before it has cells -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_PROGRAM_H
#define GRIDLOOM_LIB_SINGLECORE_PROGRAM_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <vector>

namespace mlir::grid::core {

/// Identifies a step, which is one operation of a program, and its result.
using Id = uint32_t;
inline constexpr Id kNone = ~Id{0};

struct Action {
  enum class Kind : uint8_t {
    Input,
    /// A constant or scalar argument, which is rematerialised for each use.
    Literal,
    /// A copy that the kernel needs, since no two outputs share a cell.
    Copy,
    /// A copy that the optimiser added. Either value can serve any read.
    Replica,
    Compute,
    /// An algorithm that picks addresses from the data. Its operands include
    /// its scratch cells, and a `Result` step follows it for each result.
    Call,
    NearScratch,
    FarScratch,
    Result
  };

  bool operator==(const Action &) const = default;

  Kind kind;
  /// An index into the kernel's literals, opcodes or calls. The optimiser does
  /// not need those tables.
  uint32_t index = 0;
  /// Whether the step adds two parts of a sum, which the optimiser may regroup.
  /// Any associative and commutative opcode can make a sum.
  bool isSum = false;
};

/// A list of steps in topological order, with the inputs first.
class Program {
public:
  Id size() const { return actions.size(); }
  Action getAction(Id step) const { return actions[step]; }
  Action::Kind getKind(Id step) const { return actions[step].kind; }
  ArrayRef<Id> getOperands(Id step) const {
    return {operands.data() + starts[step], operands.data() + starts[step + 1]};
  }

  Id add(Action action, ArrayRef<Id> reads = {}) {
    actions.push_back(action);
    for (Id read : reads)
      operands.push_back(read);
    starts.push_back(operands.size());
    return size() - 1;
  }
  /// Resets the program to `count` inputs, and keeps the allocated capacity.
  void restart(Id count) {
    numInputs = count;
    actions.assign(count, {Action::Kind::Input});
    starts.assign(count + 1, 0);
    operands.clear();
    outputs.clear();
  }

  Id numInputs = 0;
  /// Distinct, since each output needs a cell of its own.
  std::vector<Id> outputs;

private:
  std::vector<Action> actions;
  std::vector<uint32_t> starts = {0};
  std::vector<Id> operands;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_PROGRAM_H
