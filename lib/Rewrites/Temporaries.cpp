//===- Temporaries.cpp - The arrays and nests that rewrites add -----------===//

#include "Temporaries.h"

#include "Polyhedra.h"

#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid {

Value createTemporary(OpBuilder &builder, Location location, Value original,
                      StringRef suffix, ArrayRef<int64_t> shape, Type word) {
  NameScope scope;
  for (Value array :
       getArrays(original.getParentRegion()->getParentOfType<func::FuncOp>()))
    scope.reserve(getName(array));
  return memref::AllocOp::create(
      builder,
      getArrayLoc(scope.claim(getName(original) + suffix.str()),
                  getIdentifier(original) + suffix.str(), location),
      MemRefType::get(shape, word));
}

Value createPerProcessor(OpBuilder &builder, Location location, Value original,
                         StringRef suffix, const IntSet &instances, Curve curve,
                         ArrayRef<AffineExpr> word, ArrayRef<int64_t> origin) {
  SmallVector<int64_t> shape = llvm::map_to_vector(
      word, [&](AffineExpr axis) { return instances.getMax(axis) + 1; });
  Value array = createTemporary(builder, location, original, suffix, shape,
                                getElementTypeOrSelf(original));
  Exprs home = getDims(builder.getContext(), 0, getNumCoordinates(curve));
  for (auto [coordinate, offset] : llvm::zip(home, origin))
    coordinate = coordinate + offset;
  setLayout(array, builder.getAttr<LayoutAttr>(
                       curve, AffineMap::get(shape.size(), 0, home,
                                             builder.getContext())));
  return array;
}

NestOp emitBoxNest(OpBuilder &builder, Location location, const Twine &label,
                   ArrayRef<Interval> ranges,
                   function_ref<void(ValueRange)> body) {
  auto nest = NestOp::create(builder, location);
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToStart(nest.getBody());
  SmallVector<Value> variables;
  enterLoops(builder, location, ranges, getSubscriptNames(ranges.size()),
             variables);
  auto statement = StmtOp::create(builder, location, label.str(), variables);
  builder.setInsertionPointToStart(statement.getBody());
  body(statement.getBody()->getArguments());
  return nest;
}

} // namespace mlir::grid
