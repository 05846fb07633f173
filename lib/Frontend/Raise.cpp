//===- Raise.cpp - Raising a function and its scalars ---------------------===//

#include "Limits.h"
#include "Plain.h"
#include "Raiser.h"
#include "Source.h"
#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/Interchange.h"
#include "gridloom/Dialect/Primitives.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid::frontend {

Values Raiser::get(ValueRange range) const {
  Values values;
  for (Value value : range)
    if (!isa<MemRefType>(value.getType()))
      values.push_back(get(value));
  return values;
}

Value Raiser::getIndex(Location loc, OpFoldResult integer) {
  if (auto value = dyn_cast<Value>(integer))
    return emitter.castIndex(loc, get(value), IndexType::get(loc.getContext()));
  return emitter.getIndex(loc,
                          cast<IntegerAttr>(cast<Attribute>(integer)).getInt());
}

Values Raiser::getIndices(Location loc, ArrayRef<OpFoldResult> integers) {
  return llvm::map_to_vector<4>(
      integers, [&](OpFoldResult integer) { return getIndex(loc, integer); });
}

/// Binds the scalars among `from`, in order.
void Raiser::bind(ValueRange from, ValueRange to) {
  auto next = to.begin();
  for (Value value : from)
    if (!isa<MemRefType>(value.getType()))
      scalars[value] = *next++;
}

LogicalResult Raiser::bindResults(ValueRange from,
                                  const FailureOr<Values> &to) {
  if (succeeded(to))
    bind(from, *to);
  return to;
}

LogicalResult Raiser::raiseScalar(Operation *op) {
  if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
    scalars[constant] = emitter.getLiteral(op->getLoc(), constant.getValue());
    return success();
  }
  if (auto choice = dyn_cast<arith::SelectOp>(op)) {
    if (isa<MemRefType>(choice.getType())) {
      memrefs[choice] =
          views.getChoice(op->getLoc(), {get(choice.getCondition()),
                                         getView(choice.getTrueValue()),
                                         getView(choice.getFalseValue())});
      return success();
    }
    // C front ends select an undefined value on the path that never uses it.
    Value onTrue = get(choice.getTrueValue());
    Value onFalse = get(choice.getFalseValue());
    if (isUndefined(onTrue) || isUndefined(onFalse)) {
      scalars[choice] = isUndefined(onTrue) ? onFalse : onTrue;
      return success();
    }
  }
  if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<ShapedType>))
    return refuseOperation(op);

  Operation *copy = emitter.getBuilder().clone(*op);
  copy->setOperands(get(op->getOperands()));
  dropForeignAttributes(copy);
  dropArithmeticFlags(copy);
  for (auto [from, to] : llvm::zip_equal(op->getResults(), copy->getResults()))
    scalars[from] = emitter.analyse(to);
  return success();
}

LogicalResult Raiser::raiseUndefined(Operation *op) {
  Value result = op->getResult(0);
  if (isa<ShapedType>(result.getType()))
    return refuseOperation(op);
  // Poison comes from lifting branches, on paths that may compute with it and
  // drop the outcome, so it must be a proper value.
  OpBuilder top = emitter.atEntry();
  scalars[result] =
      isa<ub::PoisonOp>(op)
          ? emitter.getLiteral(op->getLoc(), top.getZeroAttr(result.getType()))
          : top.clone(*op)->getResult(0);
  return success();
}

LogicalResult Raiser::raiseAssert(Operation *op, Value condition,
                                  StringRef message) {
  Occurs fails = emitter.findFalse(condition);
  if (fails == Occurs::Sometimes)
    return emitError(op->getLoc(), "this assertion fails for the sizes given: ")
           << message;
  if (fails == Occurs::Unknown)
    cf::AssertOp::create(emitter.getBuilder(), op->getLoc(), condition,
                         message);
  return success();
}

LogicalResult Raiser::raise(affine::AffineLinearizeIndexOp op) {
  Values indices = get(op.getMultiIndex());
  Values basis = getIndices(op.getLoc(), op.getEffectiveBasis());
  AffineExpr total;
  AffineExpr index;
  bindDims(op.getContext(), total, index);
  AffineExpr step = total * getAffineSymbolExpr(0, op.getContext()) + index;
  Value result = indices.front();
  for (auto [next, extent] : llvm::zip_equal(llvm::drop_begin(indices), basis))
    result = emitter.apply(op.getLoc(), step, {result, next}, extent);
  scalars[op] = result;
  return success();
}

LogicalResult Raiser::raise(affine::AffineDelinearizeIndexOp op) {
  Values basis = getIndices(op.getLoc(), op.getEffectiveBasis());
  AffineExpr index = getAffineDimExpr(0, op.getContext());
  AffineExpr size = getAffineSymbolExpr(0, op.getContext());
  Value rest = get(op.getLinearIndex());
  for (unsigned dim = basis.size(); dim > 0; --dim) {
    Value extent = basis[dim - 1];
    scalars[op.getResult(dim)] =
        emitter.apply(op.getLoc(), index % size, rest, extent);
    rest = emitter.apply(op.getLoc(), index.floorDiv(size), rest, extent);
  }
  scalars[op.getResult(0)] = rest;
  return success();
}

LogicalResult Raiser::raise(Operation *op) {
  Location loc = op->getLoc();
  if (++numRaised > kMaxOperations)
    return emitError(loc, "expected at most ")
           << kMaxOperations
           << " operations once conditions are split into cases, but found "
              "more; simplify the conditions around this one";
  if (isScalarOp(op))
    return raiseScalar(op);

  auto apply = [&](AffineMap map, ValueRange operands) {
    return emitter.apply(loc, map, get(operands));
  };
  auto define = [&](Value value) {
    scalars[op->getResult(0)] = value;
    return success();
  };
  using namespace affine;
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<AffineForOp, AffineIfOp, AffineParallelOp, AffineLinearizeIndexOp,
            AffineDelinearizeIndexOp, scf::ForOp, scf::ParallelOp,
            scf::ForallOp, scf::WhileOp, scf::IndexSwitchOp, linalg::LinalgOp,
            memref::CopyOp, memref::AtomicRMWOp, memref::DimOp,
            memref::SubViewOp, memref::TransposeOp, memref::CollapseShapeOp,
            memref::ExpandShapeOp, memref::ReshapeOp, memref::ReinterpretCastOp,
            memref::ExtractStridedMetadataOp>(
          [&](auto known) { return raise(known); })
      .Case([&](scf::IfOp branch) {
        return raiseIf(op, get(branch.getCondition()));
      })
      .Case<scf::ExecuteRegionOp, memref::AllocaScopeOp>(
          [&](auto) { return raiseInline(op); })
      .Case([&](AffineApplyOp index) {
        return define(apply(index.getMap(), index.getOperands()).front());
      })
      .Case([&](AffineMinOp min) {
        return define(emitter.reduce<arith::MinSIOp>(
            loc, apply(min.getMap(), min.getOperands())));
      })
      .Case([&](AffineMaxOp max) {
        return define(emitter.reduce<arith::MaxSIOp>(
            loc, apply(max.getMap(), max.getOperands())));
      })
      .Case([&](linalg::IndexOp index) {
        return define(iteration[index.getDim()]);
      })
      .Case([&](AffineLoadOp load) {
        return raiseAccess(op, load.getMemref(),
                           apply(load.getMap(), load.getIndices()));
      })
      .Case([&](AffineStoreOp store) {
        return raiseAccess(op, store.getMemref(),
                           apply(store.getMap(), store.getIndices()),
                           get(store.getValue()));
      })
      .Case([&](memref::LoadOp load) {
        return raiseAccess(op, load.getMemref(), get(load.getIndices()));
      })
      .Case([&](memref::StoreOp store) {
        return raiseAccess(op, store.getMemref(), get(store.getIndices()),
                           get(store.getValue()));
      })
      .Case<memref::AllocOp, memref::AllocaOp>([&](auto allocation) {
        return raiseAllocation(op, get(allocation.getDynamicSizes()));
      })
      .Case([&](memref::GetGlobalOp global) {
        memrefs[global] = globals.lookup(global.getNameAttr());
        return success();
      })
      .Case<memref::CastOp, memref::MemorySpaceCastOp,
            memref::AssumeAlignmentOp>([&](auto) { return raiseAlias(op); })
      .Case([&](memref::ViewOp) -> LogicalResult {
        return emitError(loc, "expected the only view of an allocation in the "
                              "same block, since words have no bytes here; "
                              "allocate an array of this type instead");
      })
      .Case<memref::DeallocOp, memref::PrefetchOp, AffinePrefetchOp>(
          [](auto) { return success(); })
      .Case<ReduceOp, AllReduceOp, ScanOp, ReplicateOp, SortOp, SelectOp, FftOp,
            MatmulOp>([&](auto) { return raisePrimitive(op); })
      .Case<LLVM::UndefOp, ub::PoisonOp>(
          [&](auto) { return raiseUndefined(op); })
      .Case([&](cf::AssertOp check) {
        return raiseAssert(op, get(check.getArg()), check.getMsg());
      })
      .Default([&](Operation *) { return refuseOperation(op); });
}

FailureOr<Values> Raiser::raiseBlock(Block &block) {
  for (Operation &op : block.without_terminator())
    if (failed(raise(&op)))
      return failure();
  return get(block.getTerminator()->getOperands());
}

/// Gives `argument` the type of an array with no layout or memory space.
static void makeArray(BlockArgument argument, ArrayRef<int64_t> shape) {
  argument.setType(
      MemRefType::get(shape, getElementTypeOrSelf(argument.getType())));
}

static std::string spellExtents(MemRefType type) {
  auto spell = [](int64_t extent) {
    return ShapedType::isDynamic(extent) ? "N" : std::to_string(extent);
  };
  return llvm::join(llvm::map_range(type.getShape(), spell), "x");
}

LogicalResult Raiser::bindArguments() {
  for (BlockArgument old : source.getArguments()) {
    Location loc = old.getLoc();
    unsigned index = old.getArgNumber();
    BlockArgument argument = function.front().addArgument(old.getType(), loc);
    auto type = dyn_cast<MemRefType>(old.getType());
    if (!type) {
      scalars[old] = argument;
      continue;
    }
    if (!type.hasStaticShape())
      return emitError(loc, "the extents of argument ")
             << index << " were not given; pass --arg=" << index << "="
             << spellExtents(type)
             << " with a number for each N, or --arg=" << index << "=FILE.npy";
    makeArray(argument, type.getShape());
    memrefs[old] = views.getWhole(loc, type.getShape(), {argument});
    words[old.getAsOpaquePointer()] = type.getNumElements();
  }
  return success();
}

LogicalResult Raiser::raiseReturn(func::ReturnOp op) {
  Location loc = op.getLoc();
  DenseSet<Value> claimed(llvm::from_range, llvm::make_second_range(claims));
  for (auto [returned, result] : llvm::zip_equal(
           op.getOperands(),
           function.getArguments().drop_front(source.getNumArguments()))) {
    if (claimed.contains(result))
      continue;
    const View *view = getView(returned);
    if (!view) {
      makeArray(result, {});
      if (failed(emitter.emitAccess(loc, result, {}, get(returned))))
        return failure();
      continue;
    }
    if (failed(emitter.checkGiven(loc, view->extents, "a result's extent")))
      return failure();
    std::optional<SmallVector<int64_t>> shape =
        getConstantIntValues(getAsOpFoldResult(view->extents));
    if (!shape || llvm::any_of(*shape, [](int64_t size) { return size < 0; }))
      return emitError(loc, "expected a result whose extents follow from the "
                            "sizes given; return an array of a fixed shape");
    if (failed(checkExtents(loc, *shape)))
      return failure();
    makeArray(result, *shape);
    if (failed(views.copy(loc, view, views.getWhole(loc, *shape, {result}),
                          getElementTypeOrSelf(result))))
      return failure();
  }
  return success();
}

LogicalResult Raiser::run() {
  auto exit = dyn_cast<func::ReturnOp>(source.getTerminator());
  if (!exit)
    return refuseOperation(source.getTerminator());
  if (failed(bindArguments()))
    return failure();
  for (Value returned : exit.getOperands())
    claimAllocation(returned, function.front().addArgument(returned.getType(),
                                                           exit.getLoc()));
  source.walk([&](Operation *op) {
    if (isPrimitive(op) || primitiveHolders.contains(op))
      primitiveHolders.insert(op->getParentOp());
  });
  if (failed(bindGlobals()) || failed(raiseBlock(source)) ||
      failed(raiseReturn(exit)))
    return failure();
  OpBuilder &builder = emitter.getBuilder();
  func::ReturnOp::create(builder, exit.getLoc());
  function->setAttr(
      GridDialect::kWordsAttr,
      builder.getI64IntegerAttr(llvm::sum_of(llvm::make_second_range(words))));
  return success();
}

/// Gives `function` the type of its new body, whose last arguments are results.
static void updateSignature(func::FuncOp function) {
  Builder builder(function.getContext());
  SmallVector<DictionaryAttr> attributes;
  function.getAllArgAttrs(attributes);
  for (DictionaryAttr &dictionary : attributes)
    dictionary = builder.getDictionaryAttr(
        llvm::filter_to_vector(dictionary, isGridAttribute));
  for (unsigned index : llvm::seq(function.getNumResults())) {
    NamedAttrList own;
    own.set(GridDialect::kResultAttr, builder.getI64IntegerAttr(index));
    if (function.getResultAttr(index, kUnsignedAttr))
      own.set(kUnsignedAttr, builder.getUnitAttr());
    attributes.push_back(own.getDictionary(builder.getContext()));
  }
  function.removeResAttrsAttr();
  function.setFunctionType(
      builder.getFunctionType(function.front().getArgumentTypes(), {}));
  function.setAllArgAttrs(attributes);
  dropForeignAttributes(function);
}

LogicalResult raise(func::FuncOp function) {
  Region source;
  source.takeBody(function.getBody());
  function.getBody().emplaceBlock();
  if (failed(Raiser(function, source.front()).run())) {
    function.getBody().takeBody(source);
    return failure();
  }
  updateSignature(function);
  return success();
}

} // namespace mlir::grid::frontend
