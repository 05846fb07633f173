//===- Specialize.cpp - Fixing sizes that the source leaves open ----------===//

#include "Source.h"
#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Dialect/Word.h"
#include "gridloom/Frontend/Input.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

using namespace frontend;

static InFlightDiagnostic refuse(BlockArgument argument) {
  return emitError(argument.getLoc(), "argument ")
         << argument.getArgNumber() << " has type " << argument.getType();
}

static LogicalResult fixScalar(func::FuncOp function, BlockArgument argument,
                               int64_t value) {
  Type type = argument.getType();
  if (!type.isSignlessIntOrIndex())
    return refuse(argument) << ", but was given the integer " << value
                            << ", which only an integer scalar takes";
  unsigned width = getWordWidth(type);
  // A signless integer may be given as signed or as unsigned.
  if (!llvm::isIntN(width, value) && !llvm::isUIntN(width, value))
    return refuse(argument) << ", which cannot hold " << value;
  auto fixed = IntegerAttr::get(
      type, APInt(64, value, /*isSigned=*/true).sextOrTrunc(width));

  unsigned index = argument.getArgNumber();
  auto earlier =
      function.getArgAttrOfType<IntegerAttr>(index, GridDialect::kValueAttr);
  if (earlier && earlier.getValue().sextOrTrunc(width) != fixed.getValue())
    return emitError(argument.getLoc(), "the program was specialised for ")
           << earlier.getValue().getSExtValue() << " as argument " << index
           << ", but was given " << value << "; compile the source again";
  function.setArgAttr(index, GridDialect::kValueAttr, fixed);
  if (!argument.use_empty()) {
    function.getContext()->loadDialect<arith::ArithDialect>();
    auto builder = OpBuilder::atBlockBegin(&function.front());
    argument.replaceAllUsesWith(
        arith::ConstantOp::create(builder, argument.getLoc(), fixed));
  }
  return success();
}

static LogicalResult fixExtents(BlockArgument argument,
                                ArrayRef<int64_t> extents) {
  auto type = dyn_cast<ShapedType>(getSourceType(argument));
  auto agrees = [](int64_t declared, int64_t given) {
    return given >= 0 && (ShapedType::isDynamic(declared) || declared == given);
  };
  if (!isa_and_present<MemRefType, RankedTensorType>(type) ||
      !llvm::equal(type.getShape(), extents, agrees))
    return refuse(argument)
           << ", but was given an array of shape ("
           << llvm::join(llvm::map_range(extents, llvm::itostr), ", ") << ")";
  if (type.hasStaticShape())
    return success();
  if (failed(checkExtents(argument.getLoc(), extents)))
    return failure();

  // The body keeps its types, and sees the argument through a cast.
  argument.setType(type.clone(extents));
  auto builder = OpBuilder::atBlockBegin(argument.getOwner());
  Value open;
  if (isa<MemRefType>(type)) {
    builder.getContext()->loadDialect<memref::MemRefDialect>();
    open = memref::CastOp::create(builder, argument.getLoc(), type, argument);
  } else {
    builder.getContext()->loadDialect<tensor::TensorDialect>();
    open = tensor::CastOp::create(builder, argument.getLoc(), type, argument);
  }
  argument.replaceAllUsesExcept(open, open.getDefiningOp());
  return success();
}

LogicalResult specialize(func::FuncOp function, const ArgumentFacts &facts) {
  for (const auto &[index, fact] : facts) {
    if (index >= function.getNumArguments())
      return emitError(function.getLoc(), "there is no argument ")
             << index << "; '" << function.getName() << "' has "
             << function.getNumArguments() << ", numbered from 0";
    BlockArgument argument = function.getArgument(index);
    const auto *value = std::get_if<int64_t>(&fact);
    if (failed(
            value ? fixScalar(function, argument, *value)
                  : fixExtents(argument, std::get<SmallVector<int64_t>>(fact))))
      return failure();
    function.setType(FunctionType::get(function.getContext(),
                                       function.front().getArgumentTypes(),
                                       function.getResultTypes()));
  }
  return success();
}

} // namespace mlir::grid
