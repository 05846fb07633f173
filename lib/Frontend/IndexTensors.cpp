//===- IndexTensors.cpp - Subscripts that are computed as tensors ---------===//
//
// Tensor front ends write windows, flips and resampling as a gather through
// tensors of positions, which they compute from nothing but `linalg.index`.
// Computed where they are used, those positions are affine.
//
//===----------------------------------------------------------------------===//

#include "Source.h"
#include "gridloom/Dialect/Arithmetic.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::grid::frontend {

/// A tensor with several uses is computed again for each.
static constexpr int kMaxProducers = 64;

static bool isArithmeticMap(linalg::GenericOp op) {
  auto isArithmetic = [](Operation &nested) {
    return isa<linalg::IndexOp>(nested) || isScalarOp(&nested);
  };
  return op.getNumResults() == 1 &&
         op.getIndexingMapsArray().back().isIdentity() &&
         op.getBlock()->getArguments().back().use_empty() &&
         llvm::all_of(op.getBlock()->without_terminator(), isArithmetic);
}

/// Whether each word of `tensor` is a function of its position alone.
static bool isPositional(Value tensor, int &producersLeft) {
  Operation *op = tensor.getDefiningOp();
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  if (!op || !type || !type.hasStaticShape() || type.getNumElements() == 0 ||
      --producersLeft < 0)
    return false;
  if (isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp>(op))
    return isPositional(op->getOperand(0), producersLeft);
  auto map = dyn_cast<linalg::GenericOp>(op);
  return map && isArithmeticMap(map) &&
         llvm::all_of(map.getInputs(), [&](Value input) {
           return isPositional(input, producersLeft);
         });
}

static Value emitWord(ImplicitLocOpBuilder &builder, Value tensor,
                      ValueRange position);

/// The word that an iteration of `op` reads from `input`.
static Value emitInput(ImplicitLocOpBuilder &builder, linalg::GenericOp op,
                       OpOperand *input, ValueRange iteration) {
  AffineMap map = op.getMatchingIndexingMap(input);
  SmallVector<Value> position;
  for (unsigned dim : llvm::seq(map.getNumResults()))
    position.push_back(
        affine::AffineApplyOp::create(builder, map.getSubMap(dim), iteration));
  return emitWord(builder, input->get(), position);
}

/// The position in the operand of `reshape` of a word of its result.
static SmallVector<Value> emitSourcePosition(ImplicitLocOpBuilder &builder,
                                             Operation *reshape,
                                             ValueRange position) {
  auto from = cast<ShapedType>(reshape->getOperand(0).getType());
  auto to = cast<ShapedType>(reshape->getResult(0).getType());
  if (from.getNumElements() == 1)
    return SmallVector<Value>(from.getRank(),
                              arith::ConstantIndexOp::create(builder, 0));
  Value linear =
      affine::AffineLinearizeIndexOp::create(builder, position, to.getShape());
  return affine::AffineDelinearizeIndexOp::create(builder, linear,
                                                  from.getShape())
      .getResults();
}

static Value emitWord(ImplicitLocOpBuilder &builder, Value tensor,
                      ValueRange position) {
  Operation *op = tensor.getDefiningOp();
  auto map = dyn_cast<linalg::GenericOp>(op);
  if (!map)
    return emitWord(builder, op->getOperand(0),
                    emitSourcePosition(builder, op, position));
  IRMapping words;
  for (OpOperand *input : map.getDpsInputOperands())
    words.map(map.getMatchingBlockArgument(input),
              emitInput(builder, map, input, position));
  for (Operation &nested : map.getBlock()->without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(nested))
      words.map(index.getResult(), position[index.getDim()]);
    else
      builder.clone(nested, words);
  }
  return words.lookupOrDefault(map.getBlock()->getTerminator()->getOperand(0));
}

void inlineIndexTensors(func::FuncOp function) {
  function.walk([](linalg::GenericOp gather) {
    if (gather.getBlock()->getOps<tensor::ExtractOp>().empty())
      return;
    auto builder =
        ImplicitLocOpBuilder::atBlockBegin(gather.getLoc(), gather.getBlock());
    SmallVector<Value> iteration;
    for (unsigned loop : llvm::seq(gather.getNumLoops()))
      iteration.push_back(linalg::IndexOp::create(builder, loop));
    for (OpOperand *input : gather.getDpsInputOperands())
      if (int producersLeft = kMaxProducers;
          getElementTypeOrSelf(input->get()).isIntOrIndex() &&
          isPositional(input->get(), producersLeft))
        gather.getMatchingBlockArgument(input).replaceAllUsesWith(
            emitInput(builder, gather, input, iteration));
  });
}

} // namespace mlir::grid::frontend
