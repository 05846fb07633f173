//===- Values.cpp - Folding and value numbering of scalar ops -------------===//

#include "Values.h"

#include "gridloom/Dialect/Primitives.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid::core {

Id Values::simplify(Action action, ArrayRef<Id> operands) {
  for (Operation *op : llvm::make_second_range(
           ArrayRef(kernel.opcodes).drop_front(identities.size())))
    identities.push_back(op && mayReorder(op, reassociate)
                             ? arith::getNeutralElement(op).value_or(nullptr)
                             : nullptr);
  auto constants = llvm::map_to_vector<3>(
      operands, [&](Id operand) { return kernel.getConstant(operand); });
  if (Attribute identity = identities[action.index])
    for (unsigned side : {0, 1})
      if (constants[side] == identity)
        return operands[1 - side];

  auto [opcode, op] = kernel.opcodes[action.index];
  // MLIR may fold `math` ops to other bits than the C library gives.
  SmallVector<OpFoldResult, 2> results;
  if (llvm::is_contained(constants, nullptr) ||
      !isa<arith::ArithDialect>(op->getDialect()) ||
      failed(op->fold(constants, results)) || results.empty())
    return kNone;
  auto constant = dyn_cast<Attribute>(results[opcode.result]);
  return isa_and_present<IntegerAttr, FloatAttr>(constant)
             ? kernel.getLiteral(constant)
             : kNone;
}

Id Values::apply(Action action, ArrayRef<Id> operands) {
  if (Id simple = simplify(action, operands); simple != kNone)
    return simple;
  std::array<Id, 3> padded = {};
  llvm::copy(operands, padded.begin());
  auto [entry, isNew] =
      known.try_emplace({action.index, padded[0], padded[1], padded[2]});
  if (isNew)
    entry->second = kernel.compute(action, operands);
  return entry->second;
}

Id Values::select(Id condition, Id onTrue, Id onFalse, Type type,
                  Location location) {
  if (auto fixed =
          dyn_cast_if_present<IntegerAttr>(kernel.getConstant(condition)))
    return fixed.getValue().isZero() ? onFalse : onTrue;
  if (onTrue == onFalse || onTrue == kNone || onFalse == kNone)
    return std::min(onTrue, onFalse);
  Type flag = IntegerType::get(type.getContext(), 1);
  return apply(
      kernel.getAction(Opcode::get("arith.select", {flag, type, type}, type),
                       location),
      {condition, onTrue, onFalse});
}

} // namespace mlir::grid::core
