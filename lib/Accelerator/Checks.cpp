//===- Checks.cpp - Whether arrays are where they are needed --------------===//

#include "gridloom/Accelerator/Stages.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Machine/Wording.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid::tiling {

static LogicalResult checkResidence(Value array, const Hierarchy &hierarchy) {
  ResidenceAttr residence = getResidence(array);
  if (!residence)
    return success();
  SmallVector<std::string> allowed;
  for (unsigned store : llvm::seq(hierarchy.getProcessors()))
    if (store == 0 || hierarchy.canKeep(store))
      allowed.push_back(hierarchy.getMemoryName(store));
  if (llvm::is_contained(allowed, residence.getStore().getValue()))
    return success();
  return emitError(array.getLoc())
         << "'" << getName(array) << "' resides in " << residence.getStore()
         << ", but arrays can stay only in a store that has one copy, and "
            "holds both inputs and outputs; name "
         << listInWords(allowed, "or");
}

LogicalResult checkResidences(func::FuncOp function) {
  Hierarchy hierarchy = getHierarchy(function);
  SmallVector<Value> arrays = getArrays(function);
  for (NestOp nest : function.getOps<NestOp>())
    llvm::append_range(arrays,
                       llvm::make_filter_range(getUsedArrays(nest), isPrivate));
  for (Value array : arrays)
    if (failed(checkResidence(array, hierarchy)))
      return failure();
  return Rooms(function).check();
}

/// `op` is at the top of its function.
static LogicalResult checkHomes(Operation *op) {
  constexpr StringLiteral kRemedy =
      "; --grid-choose-mapping adds the copies between the two";
  SmallVector<Value> arrays = getPrimitiveArrays(op);
  auto numPlaced = llvm::count_if(arrays, getLayout);
  if (auto copy = dyn_cast<memref::CopyOp>(op))
    return numPlaced == 1 && arrays.front().getType() == arrays.back().getType()
               ? success()
               : copy.emitOpError("expects two arrays of one type, of which "
                                  "just one has a 'grid.layout'");
  bool isPlaced = isPrimitive(op) || (isa<NestOp>(op) && numPlaced > 0);
  for (Value array : arrays)
    if (!!getLayout(array) != isPlaced)
      return emitError(op->getLoc())
             << "'" << op->getName() << "' needs its arrays "
             << (isPlaced ? "on the processors" : "in stores") << ", but '"
             << getName(array) << "' lives "
             << (isPlaced ? "in a store" : "on the processors") << kRemedy;
  return success();
}

LogicalResult checkForStores(func::FuncOp function) {
  for (Value array : getArrays(function))
    if (getLayout(array) && (!isTemporary(array) || getResidence(array)))
      return emitError(array.getLoc())
             << "'" << getName(array)
             << "' has a layout, but lives in a store; remove the layout, or "
                "have --grid-choose-mapping copy it to the processors";
  for (Operation &op : function.getOps())
    if (failed(checkHomes(&op)))
      return failure();
  return checkResidences(function);
}

} // namespace mlir::grid::tiling
