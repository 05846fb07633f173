//===- RaiseViews.cpp - Raising the ops that make views -------------------===//

#include "Plain.h"
#include "Raiser.h"

namespace mlir::grid::frontend {

Value stripCasts(Value memref) {
  while (auto cast = memref.getDefiningOp<memref::CastOp>())
    memref = cast.getSource();
  return memref;
}

LogicalResult Raiser::raiseAlias(Operation *op) {
  const View *view = getView(op->getOperand(0));
  Value alias = op->getResult(0);
  for (auto [size, extent] : llvm::zip_equal(
           cast<MemRefType>(alias.getType()).getShape(), view->extents))
    if (ShapedType::isStatic(size) &&
        failed(checkSameExtent(op->getLoc(),
                               emitter.getIndex(op->getLoc(), size), extent)))
      return failure();
  memrefs[alias] = view;
  return success();
}

LogicalResult Raiser::raise(memref::DimOp op) {
  const View *view = getView(op.getSource());
  int64_t dim = getConstantIntValue(get(op.getIndex())).value_or(-1);
  if (dim < 0 || std::cmp_greater_equal(dim, view->extents.size()))
    return emitError(op.getLoc(), "expected a constant dimension below ")
           << view->extents.size();
  scalars[op] = view->extents[dim];
  return success();
}

LogicalResult Raiser::raise(memref::SubViewOp op) {
  Location loc = op.getLoc();
  MLIRContext *context = op.getContext();
  llvm::SmallBitVector dropped = op.getDroppedDims();
  Values extents;
  Values symbols;
  SmallVector<AffineExpr> exprs;
  for (auto [dim, offset, size, stride] :
       llvm::enumerate(getIndices(loc, op.getMixedOffsets()),
                       getIndices(loc, op.getMixedSizes()),
                       getIndices(loc, op.getMixedStrides()))) {
    AffineExpr expr = getAffineSymbolExpr(symbols.size(), context);
    symbols.push_back(offset);
    if (!dropped.test(dim)) {
      expr = expr + getAffineDimExpr(extents.size(), context) *
                        getAffineSymbolExpr(symbols.size(), context);
      symbols.push_back(stride);
      extents.push_back(size);
    }
    exprs.push_back(expr);
  }
  AffineMap map =
      AffineMap::get(extents.size(), symbols.size(), exprs, context);
  memrefs[op] = views.getPart(extents, {getView(op.getSource()), map, symbols});
  return success();
}

LogicalResult Raiser::raise(memref::TransposeOp op) {
  const View *parent = getView(op.getIn());
  AffineMap permutation = op.getPermutation();
  memrefs[op] = views.getPart(
      Values(applyPermutationMap<Value>(permutation, parent->extents)),
      {parent, inversePermutation(permutation)});
  return success();
}

LogicalResult Raiser::raise(memref::CollapseShapeOp op) {
  const View *parent = getView(op.getSrc());
  Values extents;
  SmallVector<std::pair<unsigned, unsigned>> groups;
  for (const ReassociationIndices &dims : op.getReassociationIndices()) {
    extents.push_back(emitter.reduce<arith::MulIOp>(
        op.getLoc(), ArrayRef(parent->extents).slice(dims[0], dims.size())));
    groups.emplace_back(dims.size(), 1);
  }
  if (groups.empty())
    groups.emplace_back(parent->extents.size(), 0);
  memrefs[op] = views.reshape(parent, extents, groups);
  return success();
}

LogicalResult Raiser::raise(memref::ExpandShapeOp op) {
  Location loc = op.getLoc();
  const View *parent = getView(op.getSrc());
  Values extents = getIndices(loc, op.getMixedOutputShape());
  SmallVector<std::pair<unsigned, unsigned>> groups;
  for (auto [dims, extent] :
       llvm::zip_equal(op.getReassociationIndices(), parent->extents)) {
    Value product = emitter.reduce<arith::MulIOp>(
        loc, ArrayRef(extents).slice(dims[0], dims.size()));
    if (failed(checkSameExtent(loc, extent, product)))
      return failure();
    groups.emplace_back(1, dims.size());
  }
  memrefs[op] = views.reshape(parent, extents, groups);
  return success();
}

Value Raiser::multiply(Location loc, Values factors) {
  factors.push_back(emitter.getIndex(loc, 1));
  return emitter.reduce<arith::MulIOp>(loc, factors);
}

/// An extent of the result of `op`, from its type or else its array of sizes.
FailureOr<Value> Raiser::readExtent(memref::ReshapeOp op, unsigned dim) {
  Location loc = op.getLoc();
  auto type = cast<MemRefType>(op.getType());
  if (!type.isDynamicDim(dim))
    return emitter.getIndex(loc, type.getDimSize(dim));

  // Front ends fill the sizes in just before the reshape.
  Value sizes = op.getShape();
  for (Operation *previous = op->getPrevNode(); previous;
       previous = previous->getPrevNode()) {
    if (isMemoryEffectFree(previous) || isa<memref::AllocOp>(previous))
      continue;
    auto store = dyn_cast<memref::StoreOp>(previous);
    std::optional<int64_t> place;
    if (store && store.getMemref() == sizes)
      place = getConstantIntValue(get(store.getIndices().front()));
    if (!place)
      break;
    if (*place == dim)
      return getIndex(loc, store.getValue());
  }
  FailureOr<Values> size =
      views.access(loc, getView(sizes), getElementTypeOrSelf(sizes),
                   emitter.getIndex(loc, dim));
  if (failed(size))
    return failure();
  return emitter.castIndex(loc, size->front(), IndexType::get(op.getContext()));
}

LogicalResult Raiser::raise(memref::ReshapeOp op) {
  Location loc = op.getLoc();
  const View *parent = getView(op.getSource());
  Values extents;
  for (unsigned dim : llvm::seq(op.getType().getRank())) {
    FailureOr<Value> extent = readExtent(op, dim);
    if (failed(extent))
      return failure();
    extents.push_back(*extent);
  }
  memrefs[op] = views.reshape(parent, extents,
                              {{parent->extents.size(), extents.size()}});
  return checkSameExtent(loc, multiply(loc, parent->extents),
                         multiply(loc, extents));
}

FailureOr<const View *> Raiser::getStorage(Operation *op, Value memref) {
  Operation *definition = memref.getDefiningOp();
  while (
      isa_and_present<ViewLikeOpInterface, memref::TransposeOp>(definition)) {
    memref = definition->getOperand(0);
    definition = memref.getDefiningOp();
  }
  bool isArray = memref.getParentBlock() == &source && !definition;
  if ((!isArray &&
       !isa_and_present<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp>(
           definition)) ||
      !cast<MemRefType>(memref.getType()).getLayout().isIdentity())
    return emitError(op->getLoc(), "cannot tell how the words under this view "
                                   "are laid out; use 'memref.subview'");
  const View *whole = getView(memref);
  return views.reshape(whole, {multiply(op->getLoc(), whole->extents)},
                       {{whole->extents.size(), 1}});
}

LogicalResult Raiser::raise(memref::ReinterpretCastOp op) {
  Location loc = op.getLoc();
  FailureOr<const View *> storage = getStorage(op, op.getSource());
  if (failed(storage))
    return failure();
  Values symbols = getIndices(loc, op.getMixedStrides());
  unsigned rank = symbols.size();
  symbols.push_back(getIndex(loc, op.getMixedOffsets().front()));
  AffineExpr position = getAffineSymbolExpr(rank, op.getContext());
  for (unsigned dim : llvm::seq(rank))
    position = position + getAffineDimExpr(dim, op.getContext()) *
                              getAffineSymbolExpr(dim, op.getContext());
  memrefs[op] = views.getPart(
      getIndices(loc, op.getMixedSizes()),
      {*storage, AffineMap::get(rank, rank + 1, position), symbols});
  return success();
}

LogicalResult Raiser::raise(memref::ExtractStridedMetadataOp op) {
  Location loc = op.getLoc();
  FailureOr<const View *> storage = getStorage(op, op.getSource());
  if (failed(storage))
    return failure();
  memrefs[op.getBaseBuffer()] = views.getPart(
      {}, {*storage, AffineMap::getConstantMap(0, op.getContext())});
  ArrayRef<Value> extents = getView(op.getSource())->extents;
  bind(op.getSizes(), extents);

  MemRefType type = op.getSource().getType();
  auto [strides, offset] = type.getStridesAndOffset();
  if (!type.getLayout().isIdentity() &&
      (ShapedType::isDynamic(offset) || ShapedType::isDynamicShape(strides)))
    return emitError(loc, "expected a view with a static offset and strides; "
                          "use 'memref.subview' in place of its metadata");
  scalars[op.getOffset()] = emitter.getIndex(loc, offset);
  for (auto [dim, stride, result] : llvm::enumerate(strides, op.getStrides()))
    scalars[result] = ShapedType::isDynamic(stride)
                          ? multiply(loc, Values(extents.drop_front(dim + 1)))
                          : emitter.getIndex(loc, stride);
  return success();
}

} // namespace mlir::grid::frontend
