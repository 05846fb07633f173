//===- RaiseArrays.cpp - Raising arrays and the ops that access them ------===//

#include "Plain.h"
#include "Raiser.h"
#include "Source.h"
#include "gridloom/Dialect/GridOps.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::grid::frontend {

static bool mayBeWritten(Value memref) {
  SmallVector<Value> aliases = {memref};
  while (!aliases.empty()) {
    for (OpOperand &use : aliases.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      auto structured = dyn_cast<linalg::LinalgOp>(user);
      if (isa<ViewLikeOpInterface, memref::TransposeOp>(user))
        aliases.push_back(user->getResult(0));
      else if (!isa<affine::AffineLoadOp, memref::LoadOp, memref::DimOp,
                    func::ReturnOp>(user) &&
               (!isa<memref::CopyOp>(user) || use.getOperandNumber() != 0) &&
               (!isa<SelectOp>(user) || use.getOperandNumber() != 0) &&
               (!structured || !structured.isDpsInput(&use)))
        return true;
    }
  }
  return false;
}

/// The attributes that say where an array lives.
static SmallVector<NamedAttribute> getHomeAttrs(Operation *op) {
  return llvm::filter_to_vector(op->getAttrs(), [](NamedAttribute each) {
    return each.getName() == GridDialect::kLayoutAttr ||
           each.getName() == GridDialect::kResidenceAttr;
  });
}

/// A temporary for the result of `op`.
Value Raiser::allocate(Operation *op, ArrayRef<int64_t> shape) {
  OpBuilder top = emitter.atEntry();
  auto allocation = memref::AllocOp::create(
      top, op->getLoc(),
      MemRefType::get(shape, getElementTypeOrSelf(op->getResult(0))));
  allocation->setDiscardableAttrs(getHomeAttrs(op));
  if (Attribute value = op->getAttr(kDeclaredAttr))
    allocation->setAttr(kDeclaredAttr, value);
  return allocation;
}

LogicalResult Raiser::bindGlobal(memref::GetGlobalOp op, bool isWritten) {
  Location loc = op.getLoc();
  auto global = symbols.lookup<memref::GlobalOp>(op.getName());
  MemRefType type = global.getType();
  if (global.isExternal() || !type.getLayout().isIdentity())
    return emitError(loc, "expected '")
           << op.getName()
           << "' to have an initial value and the default layout; give it "
              "them, or pass the array as an argument";

  // An uninitialised global of C starts as zeros.
  OpBuilder top = emitter.atEntry();
  auto data =
      global.isUninitialized()
          ? cast<DenseElementsAttr>(top.getZeroAttr(
                RankedTensorType::get(type.getShape(), type.getElementType())))
          : getDenseData(cast<ElementsAttr>(*global.getInitialValue()));
  if (!data &&
      !(global.getConstant() && isElided(global.getInitialValueAttr())))
    return emitError(loc, "the data of this constant is missing or too large "
                          "to expand; pass the array as an argument");
  Value array;
  if (!data || !data.isSplat()) {
    if (data)
      global.setInitialValueAttr(data);
    global.setType(MemRefType::get(type.getShape(), type.getElementType()));
    auto constant =
        memref::GetGlobalOp::create(top, loc, global.getType(), op.getName());
    constant->setDiscardableAttrs(getHomeAttrs(op));
    array = constant;
  }
  const View *initial = views.getWhole(loc, type.getShape(), {array, data});
  globals[op.getNameAttr()] = initial;
  isWritten = isWritten && !global.getConstant();
  if (array || isWritten)
    words[global.getOperation()] = type.getNumElements();
  if (!isWritten)
    return success();

  op->setAttr(kDeclaredAttr, top.getUnitAttr());
  const View *copy =
      views.getWhole(loc, type.getShape(), {allocate(op, type.getShape())});
  globals[op.getNameAttr()] = copy;
  return views.copy(loc, initial, copy, type.getElementType());
}

LogicalResult Raiser::bindGlobals() {
  SmallVector<memref::GetGlobalOp> uses;
  DenseSet<Attribute> written;
  source.walk([&](memref::GetGlobalOp op) {
    uses.push_back(op);
    if (mayBeWritten(op))
      written.insert(op.getNameAttr());
  });
  for (memref::GetGlobalOp op : uses)
    if (!globals.contains(op.getNameAttr()) &&
        failed(bindGlobal(op, written.contains(op.getNameAttr()))))
      return failure();
  return success();
}

/// Whether one shape becomes the other by joining and splitting dimensions.
/// Otherwise, as from 6x10 to 4x15, a tile of one is no tile of the other.
static bool isRegrouping(MemRefType from, MemRefType to) {
  if (!from.hasStaticShape() || !to.hasStaticShape() ||
      from.getNumElements() == 0 || to.getNumElements() == 0)
    return true;
  SmallVector<int64_t> strides = computeStrides(from.getShape());
  llvm::append_range(strides, computeStrides(to.getShape()));
  llvm::sort(strides);
  return std::ranges::adjacent_find(strides, [](int64_t less, int64_t more) {
           return more % less != 0;
         }) == strides.end();
}

/// If `returned` is a whole allocation, records that the argument `result`
/// replaces it, which saves a copy.
void Raiser::claimAllocation(Value returned, BlockArgument result) {
  returned = stripCasts(returned);
  auto type = dyn_cast<MemRefType>(returned.getType());
  Operation *op = returned.getDefiningOp();
  while (isa_and_present<memref::CastOp, memref::CollapseShapeOp,
                         memref::ExpandShapeOp, memref::ReshapeOp>(op) &&
         type.hasStaticShape())
    op = op->getOperand(0).getDefiningOp();
  if (isa_and_present<memref::AllocOp>(op) && op->getBlock() == &source &&
      isRegrouping(cast<memref::AllocOp>(op).getType(), type) &&
      getHomeAttrs(op).empty() && claims.try_emplace(op, result).second)
    result.setType(type);
}

static bool isOnlyLoadedAndStored(Value memref) {
  return llvm::all_of(memref.getUsers(), [](Operation *user) {
    if (auto cast = dyn_cast<memref::CastOp>(user))
      return llvm::all_of(cast->getUsers(), getAccessedArray);
    return getAccessedArray(user) || isa<memref::DeallocOp>(user);
  });
}

LogicalResult Raiser::raiseAllocation(Operation *op, ValueRange dynamicSizes) {
  Location loc = op->getLoc();
  Value memref = op->getResult(0);
  auto type = cast<MemRefType>(memref.getType());
  if (failed(emitter.checkGiven(loc, dynamicSizes, "the size of this array")))
    return failure();

  // An extent that varies between iterations is allocated at its maximum.
  Values extents;
  SmallVector<int64_t> shape;
  auto next = dynamicSizes.begin();
  for (int64_t size : type.getShape()) {
    extents.push_back(
        ShapedType::isDynamic(size) ? *next++ : emitter.getIndex(loc, size));
    if (!emitter.isAffine(extents.back()))
      return emitError(loc, "expected an array whose size is known before the "
                            "program runs; allocate the most that it needs");
    shape.push_back(emitter.getHighest(extents.back()));
    if (shape.back() < 0)
      return emitError(loc, "expected extents of at least 0, but found ")
             << shape.back() << "; check the sizes given";
  }
  if (failed(checkExtents(loc, shape)))
    return failure();
  int64_t size = ShapedType::getNumElements(shape);
  if (op->hasAttr(kDeclaredAttr))
    words[op] = size;
  if (size == 1 && type.getElementType().isIntOrIndex() &&
      isOnlyLoadedAndStored(memref))
    cells[memref] = Value();

  Value array;
  if (BlockArgument result = claims.lookup(op)) {
    auto returned = cast<MemRefType>(result.getType());
    result.setType(
        MemRefType::get(returned.hasStaticShape() ? returned.getShape() : shape,
                        type.getElementType()));
    array = result;
  } else if (size == 1 && getHomeAttrs(op).empty()) {
    array = allocate(op, {});
  } else {
    array = allocate(op, shape);
  }

  ArrayRef<int64_t> stored = cast<MemRefType>(array.getType()).getShape();
  const View *view = views.getWhole(loc, stored, {array});
  if (stored != ArrayRef(shape))
    view = views.reshape(view, extents, {{stored.size(), shape.size()}});
  else if (extents != view->extents)
    view = views.getPart(extents, {view, AffineMap::getMultiDimIdentityMap(
                                             shape.size(), op->getContext())});
  memrefs[memref] = view;
  return success();
}

LogicalResult Raiser::raiseAccess(Operation *op, Value memref,
                                  ValueRange subscripts, Value stored) {
  if (failed(bindResults(op->getResults(),
                         views.access(op->getLoc(), getView(memref),
                                      getElementTypeOrSelf(memref), subscripts,
                                      stored))))
    return failure();
  // C front ends keep sizes and counters in cells of memory.
  if (auto cell = cells.find(stripCasts(memref)); cell != cells.end()) {
    if (stored)
      cell->second = emitter.isAffine(stored) ? stored : Value();
    else if (cell->second)
      scalars[op->getResult(0)] = cell->second;
  }
  return success();
}

LogicalResult Raiser::raise(memref::AtomicRMWOp op) {
  Values subscripts = get(op.getIndices());
  if (failed(raiseAccess(op, op.getMemref(), subscripts)))
    return failure();
  Value next = get(op.getValue());
  if (op.getKind() != arith::AtomicRMWKind::assign)
    next = arith::getReductionOp(op.getKind(), emitter.getBuilder(),
                                 op.getLoc(), get(op.getResult()), next);
  return views.access(op.getLoc(), getView(op.getMemref()), op.getType(),
                      subscripts, next);
}

LogicalResult Raiser::checkSameExtent(Location loc, Value expected,
                                      Value found) {
  std::optional<int64_t> lhs = getConstantIntValue(expected);
  std::optional<int64_t> rhs = getConstantIntValue(found);
  if (lhs && rhs && lhs != rhs)
    return emitError(loc, "expected extents that agree, but found ")
           << *lhs << " and " << *rhs << "; check the sizes given";
  return success();
}

LogicalResult Raiser::raise(memref::CopyOp op) {
  const View *from = getView(op.getSource());
  const View *to = getView(op.getTarget());
  for (auto [lhs, rhs] : llvm::zip_equal(from->extents, to->extents))
    if (failed(checkSameExtent(op.getLoc(), lhs, rhs)))
      return failure();
  return views.copy(op.getLoc(), from, to,
                    getElementTypeOrSelf(op.getSource()));
}

LogicalResult Raiser::raiseIteration(linalg::LinalgOp op, ValueRange point) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  auto access = [&](OpOperand &operand, Value stored) {
    return views.access(
        op.getLoc(), getView(operand.get()),
        getElementTypeOrSelf(operand.get()),
        emitter.apply(op.getLoc(), maps[operand.getOperandNumber()], point),
        stored);
  };
  for (auto [operand, word] :
       llvm::zip(op->getOpOperands(), op.getBlock()->getArguments())) {
    if (word.use_empty())
      continue;
    if (!getView(operand.get()))
      bind(word, get(operand.get()));
    else if (failed(bindResults(word, access(operand, {}))))
      return failure();
  }
  llvm::SaveAndRestore current(iteration, Values(point));
  FailureOr<Values> results = raiseNested(*op.getBlock());
  if (failed(results))
    return failure();
  for (auto [index, result] : llvm::enumerate(*results))
    if (failed(access(*op.getDpsInitOperand(index), result)))
      return failure();
  return success();
}

LogicalResult Raiser::raise(linalg::LinalgOp op) {
  Values extents(op.getNumLoops());
  for (auto [operand, map] :
       llvm::zip_equal(op->getOperands(), op.getIndexingMapsArray())) {
    const View *view = getView(operand);
    if (!view)
      continue;
    for (auto [expr, extent] : llvm::zip(map.getResults(), view->extents)) {
      auto dim = dyn_cast<AffineDimExpr>(expr);
      if (!dim)
        continue;
      Value &known = extents[dim.getPosition()];
      if (!known)
        known = extent;
      if (failed(checkSameExtent(op.getLoc(), known, extent)))
        return failure();
    }
  }
  if (llvm::is_contained(extents, Value()))
    return refuseOperation(op);
  return views.forEach(op.getLoc(), extents, [&](ValueRange point) {
    return raiseIteration(op, point);
  });
}

} // namespace mlir::grid::frontend
