//===- ControlLowering.h - Loops, conditions and scalars, in C --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_TARGET_C_CONTROLLOWERING_H
#define GRIDLOOM_LIB_TARGET_C_CONTROLLOWERING_H

#include "../Slice.h"
#include "AffineLowering.h"

#include "gridloom/Analysis/Ranges.h"
#include "gridloom/Machine/Description.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::grid::target {

/// A message program, and what is known of its values.
struct Program {
  explicit Program(func::FuncOp function);

  func::FuncOp function;
  Description machine;
  Ranges ranges;
  /// The scalars that the arguments may decide.
  DenseSet<Value> fromData;
};

/// Lowers the ops of one slice into one function.
class ControlLowering {
public:
  ControlLowering(CBuilder &builder, const Program &program, const Slice &slice)
      : builder(builder), program(program), slice(slice) {}
  ControlLowering(const ControlLowering &) = delete;
  ControlLowering &operator=(const ControlLowering &) = delete;
  virtual ~ControlLowering() = default;

protected:
  /// For an op of the grid dialect, a load or a store.
  virtual LogicalResult lowerOwn(Operation *op) = 0;

  LogicalResult lowerBlock(Block &block);
  /// A do-while loop, whose condition is computed from `operand`.
  LogicalResult repeat(function_ref<LogicalResult()> body, Value operand,
                       function_ref<Value(Value)> getCondition);
  Value get(OpFoldResult source);
  SmallVector<Value> getAll(ArrayRef<OpFoldResult> sources);
  /// `lowered` takes the name of `source`.
  void define(Value source, Value lowered);
  AffineLowering bind(unsigned numDims, ValueRange operands);
  static LogicalResult refuse(Operation *op);

  CBuilder &builder;
  const Program &program;
  const Slice &slice;

private:
  /// A variable for each of `sources` that is carried, or null.
  using Variables = SmallVector<Value>;

  LogicalResult lowerOp(Operation *op);
  LogicalResult lowerScalarOp(Operation *op);
  LogicalResult lowerFor(LoopLikeOpInterface loop);
  std::array<Value, 3> lowerBounds(scf::ForOp loop);
  LogicalResult lowerIf(Operation *op, Value condition);
  LogicalResult lowerWhile(scf::WhileOp loop);
  /// They start as `initial`, or else as zeros.
  Variables declare(ValueRange sources, ValueRange initial = {});
  void assign(const Variables &variables, ValueRange sources);
  void load(const Variables &variables, ValueRange sources);

  IRMapping values;
};

} // namespace mlir::grid::target

#endif // GRIDLOOM_LIB_TARGET_C_CONTROLLOWERING_H
