//===- Tensors.cpp - From tensors to memrefs ------------------------------===//

#include "Source.h"
#include "gridloom/Dialect/Names.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace mlir::grid::frontend {

/// Lists the positions at which a loop carried tensors.
static constexpr StringLiteral kTensorsAttr = "tensors";

static bool hasTensor(TypeRange types) {
  return llvm::any_of(types, llvm::IsaPred<TensorType>);
}

static SmallVector<Operation *> getTensorOps(func::FuncOp function) {
  SmallVector<Operation *> ops;
  function.getBody().walk([&](Operation *op) {
    if (hasTensor(op->getOperandTypes()) || hasTensor(op->getResultTypes()))
      ops.push_back(op);
  });
  return ops;
}

static bool isAffineOrInside(Operation *op) {
  while (op && !isa<affine::AffineDialect>(op->getDialect()))
    op = op->getParentOp();
  return op != nullptr;
}

static LogicalResult checkSupported(func::FuncOp function) {
  for (Operation *op : getTensorOps(function))
    if (!isa<bufferization::BufferizableOpInterface>(op) ||
        !isa<arith::ArithDialect, bufferization::BufferizationDialect,
             func::FuncDialect, linalg::LinalgDialect, scf::SCFDialect,
             tensor::TensorDialect>(op->getDialect()))
      return refuseOperation(op);
  return success();
}

/// Passes the tensors in `ml_program` globals, such as a random seed, straight
/// from each store to the loads that follow. A program runs only once.
static LogicalResult forwardGlobals(func::FuncOp function) {
  SymbolTable symbols(function->getParentOp());
  DenseMap<Operation *, Value> contents;
  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    if (!isa<ml_program::GlobalLoadOp, ml_program::GlobalLoadConstOp,
             ml_program::GlobalStoreOp>(op))
      return success();
    auto global = symbols.lookup<ml_program::GlobalOp>(
        op->getAttrOfType<SymbolRefAttr>("global").getRootReference());
    auto initial = dyn_cast_if_present<ElementsAttr>(
        global ? global.getValueAttr() : nullptr);
    if (!initial || initial.getType() != global.getType() ||
        op->getParentOp() != function)
      return LogicalResult(emitError(
          op->getLoc(), "expected a global with an initial value, used outside "
                        "all loops and conditions; use a 'memref.global'"));
    Value &current = contents[global];
    OpBuilder builder(op);
    if (auto store = dyn_cast<ml_program::GlobalStoreOp>(op)) {
      current = store.getValue();
    } else {
      if (!current)
        current = arith::ConstantOp::create(builder, op->getLoc(), initial);
      op->getResult(0).replaceAllUsesWith(current);
    }
    op->erase();
    return success();
  });
  return failure(result.wasInterrupted());
}

/// The cost model counts each result of a tensor op as an array, even if
/// results later share buffers. An unused allocation records its size.
static void declareResults(Operation *op) {
  // Constants are counted as globals, and `specialize` casts the arguments.
  if (isa<arith::ConstantOp>(op) ||
      (isa<tensor::CastOp>(op) && isa<BlockArgument>(op->getOperand(0))))
    return;
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfter(op);
  for (Value result : op->getResults())
    if (auto type = dyn_cast<RankedTensorType>(result.getType()))
      memref::AllocOp::create(
          builder, op->getLoc(),
          MemRefType::get(type.getShape(), type.getElementType()),
          tensor::createDynamicDimValues(builder, op->getLoc(), result))
          ->setAttr(kDeclaredAttr, builder.getUnitAttr());
}

/// Bufferization does not know that affine loops repeat.
static LogicalResult lowerAffineRegions(func::FuncOp function) {
  MLIRContext *context = function.getContext();
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa<affine::AffineForOp, affine::AffineIfOp,
                affine::AffineParallelOp, affine::AffineYieldOp>(op);
  });
  return applyPartialConversion(function, target, std::move(patterns));
}

static LogicalResult decompose(RewriterBase &rewriter, Operation *op) {
  if (auto pack = dyn_cast<linalg::PackOp>(op))
    return linalg::lowerPack(rewriter, pack);
  if (auto unpack = dyn_cast<linalg::UnPackOp>(op))
    return linalg::lowerUnPack(rewriter, unpack);
  FailureOr<SmallVector<Value>> results =
      cast<linalg::SoftmaxOp>(op).decomposeOperation(rewriter);
  if (succeeded(results))
    rewriter.replaceOp(op, *results);
  return results;
}

static LogicalResult decomposeAggregates(func::FuncOp function) {
  RewritePatternSet patterns(function.getContext());
  linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  walkAndApplyPatterns(function, std::move(patterns));

  IRRewriter rewriter(function.getContext());
  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    if (!isa<linalg::SoftmaxOp, linalg::PackOp, linalg::UnPackOp>(op))
      return success();
    rewriter.setInsertionPoint(op);
    if (op->getNumResults() == 0 || failed(decompose(rewriter, op)))
      return refuseOperation(op);
    return success();
  });
  return failure(result.wasInterrupted());
}

/// Front ends share one empty or filled tensor among many destinations. With a
/// copy for each, every result gets an array, and so a layout, of its own.
template <typename Op>
static void unshareDestinations(func::FuncOp function) {
  SmallVector<Op> ops;
  function.walk([&](Op op) { ops.push_back(op); });
  for (Op op : ops) {
    for (OpOperand &use : llvm::make_early_inc_range(op->getUses())) {
      Operation *user = use.getOwner();
      auto writer = dyn_cast<DestinationStyleOpInterface>(user);
      if (writer && writer.isDpsInit(&use) &&
          !isa<tensor::ParallelInsertSliceOp>(user) && !op->hasOneUse())
        use.set(OpBuilder(user).clone(*op)->getResult(0));
    }
  }
}

/// The result that an op gives for the destination `tensor`, or null.
static Value findUpdate(Value tensor) {
  for (OpOperand &use : tensor.getUses())
    if (auto writer = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
        writer && writer.isDpsInit(&use) && writer->getNumResults() > 0)
      return writer.getTiedOpResult(&use);
  return nullptr;
}

/// In `%sums = linalg.matmul ... outs(%empty)`, readers know the array as
/// `sums`, so an empty tensor takes the name of the last result that it holds.
static void nameAfterContents(tensor::EmptyOp empty) {
  for (Value held = findUpdate(empty); held; held = findUpdate(held))
    if (!getGivenName(held).empty() &&
        held.getLoc()->findInstanceOf<FileLineColLoc>())
      setGivenName(empty, getGivenName(held));
}

/// The analysis of bufferization takes cubic time in the length of a chain of
/// ops that update one buffer. Passing each result through a memref, which the
/// later code then owns, keeps the chains short.
static void cutChains(func::FuncOp function) {
  auto isSlice = [](Value init) {
    return isa_and_present<tensor::ExtractSliceOp>(init.getDefiningOp());
  };
  OpBuilder builder(function.getContext());
  for (Operation &op : function.front()) {
    auto writer = dyn_cast<DestinationStyleOpInterface>(op);
    if (writer ? llvm::any_of(writer.getDpsInits(), isSlice)
               : !isa<scf::ForOp>(op))
      continue;
    builder.setInsertionPointAfter(&op);
    for (Value result : op.getResults()) {
      auto type = dyn_cast<RankedTensorType>(result.getType());
      if (!type)
        continue;
      auto buffer = bufferization::ToBufferOp::create(
          builder, op.getLoc(),
          MemRefType::get(type.getShape(), type.getElementType()), result);
      result.replaceAllUsesExcept(
          bufferization::ToTensorOp::create(builder, op.getLoc(), type, buffer,
                                            /*restrict=*/true,
                                            /*writable=*/true),
          buffer);
    }
  }
}

static void convertBoundaries(func::FuncOp function) {
  auto builder = OpBuilder::atBlockBegin(&function.front());
  for (BlockArgument argument : function.getArguments()) {
    auto type = dyn_cast<RankedTensorType>(argument.getType());
    if (!type)
      continue;
    argument.setType(MemRefType::get(type.getShape(), type.getElementType()));
    // Nothing writes the argument, so its readers need not know of each other.
    SmallVector<OpOperand *> uses(llvm::make_pointer_range(argument.getUses()));
    for (OpOperand *use : uses)
      use->set(bufferization::ToTensorOp::create(
          builder, argument.getLoc(), type, argument, /*restrict=*/true,
          /*writable=*/false));
  }
  Operation *exit = function.front().getTerminator();
  builder.setInsertionPoint(exit);
  for (OpOperand &returned : exit->getOpOperands())
    if (auto type = dyn_cast<TensorType>(returned.get().getType()))
      returned.set(bufferization::ToBufferOp::create(
          builder, exit->getLoc(),
          bufferization::getMemRefTypeWithFullyDynamicLayout(type),
          returned.get(), /*read_only=*/true));
  function.setFunctionType(builder.getFunctionType(
      function.front().getArgumentTypes(), exit->getOperandTypes()));
}

static void markCarriedTensors(scf::ForOp loop) {
  SmallVector<int64_t> positions;
  for (OpResult result : loop.getResults())
    if (isa<TensorType>(result.getType()))
      positions.push_back(result.getResultNumber());
  loop->setAttr(kTensorsAttr,
                DenseI64ArrayAttr::get(loop.getContext(), positions));
}

/// If a loop yields a new tensor, bufferization makes it yield a new
/// allocation. The loop owns its initial buffer, so the result can be copied
/// into that.
static void carryInPlace(scf::ForOp loop) {
  auto positions = loop->getAttrOfType<DenseI64ArrayAttr>(kTensorsAttr);
  if (!positions)
    return;
  Operation *yield = loop.getBody()->getTerminator();
  OpBuilder builder(yield);
  for (int64_t position : positions.asArrayRef()) {
    Value carried = loop.getRegionIterArg(position);
    memref::CopyOp::create(builder, yield->getLoc(),
                           yield->getOperand(position), carried);
    yield->setOperand(position, carried);
    loop.getResult(position).replaceAllUsesWith(loop.getInitArgs()[position]);
  }
}

LogicalResult bufferize(func::FuncOp function) {
  if (failed(forwardGlobals(function)))
    return failure();
  SmallVector<Operation *> ops = getTensorOps(function);
  if (ops.empty() && !hasTensor(function.getArgumentTypes()))
    return success();

  function.getContext()
      ->loadDialect<bufferization::BufferizationDialect, linalg::LinalgDialect,
                    tensor::TensorDialect>();
  llvm::for_each(ops, declareResults);
  if ((llvm::any_of(ops, isAffineOrInside) &&
       failed(lowerAffineRegions(function))) ||
      failed(decomposeAggregates(function)) || failed(checkSupported(function)))
    return failure();
  inlineIndexTensors(function);
  unshareDestinations<linalg::FillOp>(function);
  unshareDestinations<tensor::EmptyOp>(function);
  function.walk(nameAfterContents);
  cutChains(function);
  convertBoundaries(function);
  function.walk(markCarriedTensors);

  bufferization::OneShotBufferizationOptions options;
  options.allowReturnAllocsFromLoops = true;
  options.bufferAlignment = 0;
  bufferization::BufferizationState state;
  if (failed(bufferization::runOneShotBufferize(function, options, state)))
    return failure();
  function.walk(carryInPlace);
  return success();
}

} // namespace mlir::grid::frontend
