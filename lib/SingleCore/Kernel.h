//===- Kernel.h - A function as one graph of scalar operations --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_KERNEL_H
#define GRIDLOOM_LIB_SINGLECORE_KERNEL_H

#include "Graph.h"
#include "gridloom/Dialect/Opcode.h"

namespace mlir::grid::core {

struct Call {
  Algorithm algorithm;
  Type word;
  IntegerAttr seed;
};

/// A graph, and what its actions mean.
struct Kernel {
  /// These intern an opcode, and a constant or scalar argument.
  Action getAction(const Opcode &opcode, Location location);
  Id getLiteral(OpFoldResult value);
  /// Null unless `step` is a constant.
  Attribute getConstant(Id step) const;

  Id compute(Action action, ArrayRef<Id> operands) {
    return graph.program.add(action, operands);
  }
  /// Whether the graph exceeds `kMaxOperations`, so that compilation will fail.
  bool isTooLarge() const;
  /// The opcodes whose chains may be regrouped.
  BitVector getReorderable(bool reassociate) const;

  Graph graph;
  /// For each group, the names of its loops.
  std::vector<SmallVector<std::string>> loopNames;
  /// The arguments whose words are the inputs and the outputs, in order.
  SmallVector<Value> inputs;
  SmallVector<Value> outputs;

  SmallVector<OpFoldResult> literals;
  /// Each opcode with a prototype op, at the location of its first use. The op
  /// is null if MLIR has none for the opcode.
  SmallVector<std::pair<Opcode, Operation *>> opcodes;
  SmallVector<Location> locations;
  SmallVector<Call> calls;

private:
  Block prototypes;
  DenseMap<Opcode::Key, uint32_t> opcodeNumbers;
  DenseMap<void *, Id> literalSteps;
};

/// Executes a function in normal form symbolically. Fails, with an error,
/// unless it is affine and within the size limits.
LogicalResult trace(func::FuncOp function, bool reassociate, Kernel &kernel);

/// Rebuilds the program. `visit` is called for each step after the inputs, with
/// its operands in the new program. It returns the step's replacement, or
/// `kNone` to keep the step. `inputs` lists the old inputs that remain.
void rewrite(Kernel &kernel, ArrayRef<Id> inputs,
             function_ref<Id(const Program &old, Id step, ArrayRef<Id>)> visit);

/// Writes minima and maxima of signed integers as comparisons and selections.
void expandExtrema(Kernel &kernel);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_KERNEL_H
