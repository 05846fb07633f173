//===- ControlBuilder.h - Builds the code of a control program --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_CONTROLBUILDER_H
#define GRIDLOOM_LIB_ANALYSIS_COST_CONTROLBUILDER_H

#include "Control.h"

#include "mlir/IR/AffineMap.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::grid::cost {

/// Appends instructions to nested blocks of code. A pure computation is emitted
/// once, before all the loops in which it does not change.
class ControlBuilder {
public:
  enum class Runs : uint8_t { AtMostOnce, Repeatedly };

  ControlBuilder();

  /// Starts a nested block.
  void open(Runs runs);
  /// Ends the innermost block, and returns its code.
  Code close() { return std::move(scopes.pop_back_val().code); }
  /// Ends the outermost block.
  ControlProgram finish();

  /// A slot that the innermost block assigns.
  Slot createVariable() { return createSlot(scopes.size() - 1); }
  Slot getConstant(int64_t value);
  std::optional<int64_t> getValue(Slot slot) const {
    return program.constants[slot];
  }

  void append(Instruction instruction) {
    scopes.back().code.push_back(std::move(instruction));
  }
  void addWork(const Work &work);
  /// The number of `flow` in the program.
  unsigned addFlow(const Flow &flow);
  void move(Slot result, Slot source) {
    append({Compute{Opcode::Move, result, source}});
  }
  Slot compute(Opcode opcode, Slot a, Slot b, Slot c = kZero);
  /// `isTotal` says that the function always has an answer.
  Slot apply(Operation *op, Apply::Function function, ArrayRef<Slot> operands,
             bool isTotal);

private:
  using Key = std::tuple<Opcode, Slot, Slot, Slot>;

  struct Scope {
    Runs runs;
    Code code;
    DenseMap<Key, Slot> computed;
  };

  Slot createSlot(size_t depth);
  size_t findScope(ArrayRef<Slot> operands) const;

  ControlProgram program;
  SmallVector<Scope, 0> scopes;
  /// For each slot, the scope that assigns it.
  std::vector<size_t> depths = {0, 0};
  std::map<int64_t, Slot> constants = {{0, kZero}, {1, kOne}};
  std::map<Flow, unsigned> flows = {{{}, 0}};
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_CONTROLBUILDER_H
