//===- Arguments.cpp - Values against a signature -------------------------===//

#include "Arguments.h"

#include "Buffer.h"

#include "mlir/IR/TypeUtilities.h"

namespace mlir::grid {

LogicalResult verifyArguments(func::FuncOp function,
                              ArrayRef<HostArray> arguments) {
  if (arguments.size() != function.getNumArguments())
    return emitError(function.getLoc())
           << "expected values for " << function.getNumArguments()
           << " arguments, but found " << arguments.size();
  for (auto [k, type, given] :
       llvm::enumerate(function.getArgumentTypes(), arguments)) {
    auto array = dyn_cast<ShapedType>(type);
    bool fits = array ? isa<MemRefType, RankedTensorType>(type) &&
                            succeeded(verifyCompatibleShape(array.getShape(),
                                                            given.shape))
                      : given.shape.empty();
    if (!fits || getElementTypeOrSelf(type) != given.elementType)
      return emitError(function.getLoc())
             << "expected " << type << " for argument " << k
             << ", but found words of " << given.elementType << " in shape "
             << describeList(given.shape);
  }
  return success();
}

} // namespace mlir::grid
