//===- Scalars.h - Scalar ops as instructions -------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_SCALARS_H
#define GRIDLOOM_LIB_ANALYSIS_COST_SCALARS_H

#include "ControlBuilder.h"

#include "mlir/IR/IntegerSet.h"

namespace mlir::grid::cost {

/// Whether `op` is of the `arith` or the `math` dialect.
bool isArithmetic(Operation *op);
bool fitsSlot(Type type);
/// Whether `emitScalar` accepts `op`.
bool isEvaluable(Operation *op);

/// The number of values from `lower` up to `upper` in positive steps, if that
/// fits.
std::optional<int64_t> countTrips(int64_t lower, int64_t upper, int64_t step);

/// The contents of a slot that holds an integer or float attribute.
int64_t getBits(Attribute number);

/// Emits the code for one result of an op without regions.
Slot emitScalar(ControlBuilder &builder, OpResult result,
                ArrayRef<Slot> operands);
/// Emits the least or the greatest result of `map`, which `op` holds.
Slot emitExtreme(ControlBuilder &builder, Operation *op, Opcode minOrMax,
                 AffineMap map, ArrayRef<Slot> operands);
/// Emits whether `operands` satisfy one constraint of `set`, which `op` holds.
Slot emitConstraint(ControlBuilder &builder, Operation *op, IntegerSet set,
                    unsigned index, ArrayRef<Slot> operands);
/// Emits `value`, reduced to the range of `type`.
Slot emitWrap(ControlBuilder &builder, Slot value, Type type);
/// Emits `value` read as unsigned. One of 64 bits stays as it is.
Slot emitZeroExtension(ControlBuilder &builder, Slot value, Type type);

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_SCALARS_H
