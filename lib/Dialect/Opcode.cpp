//===- Opcode.cpp - What an instruction of a single core computes ---------===//

#include "gridloom/Dialect/Opcode.h"

#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Verifier.h"

namespace mlir::grid::core {

Opcode Opcode::get(StringRef name, TypeRange inputs, Type result,
                   DictionaryAttr options) {
  MLIRContext *context = result.getContext();
  return {StringAttr::get(context, name), options,
          FunctionType::get(context, inputs, result)};
}

Opcode Opcode::getComparison(Type type, int64_t predicate) {
  Builder builder(type.getContext());
  return get(isa<FloatType>(type) ? "arith.cmpf" : "arith.cmpi", {type, type},
             builder.getI1Type(),
             builder.getDictionaryAttr(builder.getNamedAttr(
                 "predicate", builder.getI64IntegerAttr(predicate))));
}

Opcode Opcode::of(Operation *scalarOp, unsigned result) {
  MLIRContext *context = scalarOp->getContext();
  NamedAttrList options(dyn_cast_if_present<DictionaryAttr>(
      scalarOp->getPropertiesAsAttribute()));
  // These only permit other results.
  for (StringRef flag : {"fastmath", "overflowFlags", "isExact"})
    options.erase(flag);
  return {scalarOp->getName().getIdentifier(),
          options.empty() ? nullptr : options.getDictionary(context),
          FunctionType::get(context, scalarOp->getOperandTypes(),
                            scalarOp->getResultTypes()),
          result};
}

Opcode Opcode::of(ComputeOp op) {
  return {op.getOperatorNameAttr(), op.getOptionsAttr(), op.getSignature(),
          op.getResultNumber().value_or(0)};
}

Operation *Opcode::instantiate(Block &block, Location location) const {
  auto registered = RegisteredOperationName::lookup(name, name.getContext());
  if (!registered ||
      !llvm::is_contained({"arith", "math"}, registered->getDialectNamespace()))
    return nullptr;
  OperationState state(location, *registered);
  for (Type input : signature.getInputs())
    state.addOperands(block.addArgument(input, location));
  state.addTypes(signature.getResults());
  Operation *op = Operation::create(state);
  block.push_back(op);
  auto complain = [&] { return emitError(location); };
  return options && failed(op->setPropertiesFromAttribute(options, complain))
             ? nullptr
             : op;
}

bool Opcode::isValid() const {
  ArrayRef<Type> inputs = signature.getInputs();
  if (inputs.empty() || inputs.size() > 3 ||
      result >= signature.getNumResults() ||
      !llvm::all_of(inputs, isWordType) ||
      !llvm::all_of(signature.getResults(), isWordType))
    return false;
  if (name == kNot)
    return inputs.size() == 1 && inputs[0].isIntOrIndex() &&
           getResultType() == inputs[0];
  if (name == kPrecedes)
    return inputs.size() == 2 && inputs[0] == inputs[1] &&
           getResultType().isInteger(1);
  MLIRContext *context = name.getContext();
  ThreadDiagnosticHandler silence(context,
                                  [](Diagnostic &) { return success(); });
  OwningOpRef<ModuleOp> holder = ModuleOp::create(UnknownLoc::get(context));
  Operation *op = instantiate(*holder->getBody(), holder->getLoc());
  return op && succeeded(verify(op));
}

ComputeOp Opcode::emit(OpBuilder &builder, Location location, int32_t dest,
                       ArrayRef<int32_t> sources) const {
  return ComputeOp::create(
      builder, location, builder.getI32IntegerAttr(dest), name,
      builder.getDenseI32ArrayAttr(sources), options,
      result > 0 ? builder.getI32IntegerAttr(static_cast<int32_t>(result))
                 : nullptr,
      TypeAttr::get(signature));
}

CoreOp getCode(func::FuncOp function) {
  auto codes = function.getOps<CoreOp>();
  return codes.empty() ? nullptr : *codes.begin();
}

} // namespace mlir::grid::core
