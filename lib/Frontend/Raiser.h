//===- Raiser.h - From any accepted source to plain loops -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_FRONTEND_RAISER_H
#define GRIDLOOM_LIB_FRONTEND_RAISER_H

#include "Views.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::grid::frontend {

Value stripCasts(Value memref);

/// Walks a source function once, and emits a new body for it. Each scalar of
/// the source maps to a new value, and each memref to a `View`.
class Raiser {
public:
  /// The function's old body has been moved to `source`.
  Raiser(func::FuncOp function, Block &source)
      : function(function), source(source), symbols(function->getParentOp()),
        emitter(function.front()) {}

  LogicalResult run();

private:
  Value get(Value scalar) const { return scalars.lookup(scalar); }
  Values get(ValueRange range) const;
  Value getIndex(Location loc, OpFoldResult integer);
  Values getIndices(Location loc, ArrayRef<OpFoldResult> integers);
  const View *getView(Value memref) const { return memrefs.lookup(memref); }
  void bind(ValueRange from, ValueRange to);
  LogicalResult bindResults(ValueRange from, const FailureOr<Values> &to);

  // Raise.cpp
  LogicalResult bindArguments();
  LogicalResult raiseReturn(func::ReturnOp op);
  /// Gives the scalars that the terminator of `block` passes on.
  FailureOr<Values> raiseBlock(Block &block);
  LogicalResult raise(Operation *op);
  LogicalResult raiseScalar(Operation *op);
  LogicalResult raiseUndefined(Operation *op);
  LogicalResult raiseAssert(Operation *op, Value condition, StringRef message);
  LogicalResult raise(affine::AffineLinearizeIndexOp op);
  LogicalResult raise(affine::AffineDelinearizeIndexOp op);

  // RaiseControl.cpp
  using Reducer = function_ref<FailureOr<Values>(ValueRange)>;
  FailureOr<Values> raiseNested(Block &block);
  void forgetCells(Operation *op);
  LogicalResult raiseIf(Operation *op, Value condition);
  using Iteration = function_ref<FailureOr<Values>(Value, ValueRange)>;
  FailureOr<Values> emitLoop(Operation *loop,
                             const AffineBuilder::Bounds &bounds,
                             Values carried, Iteration body);
  void copyVariableName(Value variable);
  LogicalResult raiseFor(LoopLikeOpInterface loop,
                         const AffineBuilder::Bounds &bounds);
  bool bindClosedForm(LoopLikeOpInterface loop, unsigned index,
                      function_ref<Value()> trips, Value target);
  /// Emits one loop for each of `variables`, which carry the running totals.
  FailureOr<Values> raiseParallel(Location loc, ValueRange variables,
                                  ArrayRef<AffineBuilder::Bounds> bounds,
                                  ValueRange totals, Reducer body);
  SmallVector<AffineBuilder::Bounds> getBounds(LoopLikeOpInterface loop);
  FailureOr<Values> raiseCases(scf::IndexSwitchOp op, unsigned first);
  LogicalResult raiseInline(Operation *op);
  LogicalResult raise(affine::AffineForOp op);
  LogicalResult raise(affine::AffineIfOp op);
  LogicalResult raise(affine::AffineParallelOp op);
  LogicalResult raise(scf::ForOp op);
  LogicalResult raise(scf::ParallelOp op);
  LogicalResult raise(scf::ForallOp op);
  LogicalResult raise(scf::WhileOp op);
  LogicalResult raise(scf::IndexSwitchOp op);

  // RaiseWhile.cpp
  /// `start` after `count` additions of `step`, in its own type.
  Value advance(Location loc, Value start, int64_t step, Value count);
  /// How often the condition of `op` holds, if that is affine, or else null.
  Value countTrips(scf::WhileOp op);
  LogicalResult raiseCounted(scf::WhileOp op, Value trips);

  // RaiseArrays.cpp
  LogicalResult bindGlobals();
  LogicalResult bindGlobal(memref::GetGlobalOp op, bool isWritten);
  void claimAllocation(Value returned, BlockArgument result);
  Value allocate(Operation *op, ArrayRef<int64_t> shape);
  LogicalResult raiseAllocation(Operation *op, ValueRange dynamicSizes);
  LogicalResult raiseAccess(Operation *op, Value memref, ValueRange subscripts,
                            Value stored = {});
  LogicalResult checkSameExtent(Location loc, Value expected, Value found);
  LogicalResult raise(memref::CopyOp op);
  LogicalResult raise(memref::AtomicRMWOp op);
  LogicalResult raise(linalg::LinalgOp op);
  LogicalResult raiseIteration(linalg::LinalgOp op, ValueRange point);

  // RaisePrimitives.cpp
  LogicalResult raisePrimitive(Operation *op);
  FailureOr<Value>
  raiseOperand(OpOperand &operand,
               SmallVectorImpl<std::pair<const View *, Value>> &copiesOut);

  // RaiseViews.cpp
  LogicalResult raiseAlias(Operation *op);
  LogicalResult raise(memref::DimOp op);
  LogicalResult raise(memref::SubViewOp op);
  LogicalResult raise(memref::TransposeOp op);
  LogicalResult raise(memref::CollapseShapeOp op);
  LogicalResult raise(memref::ExpandShapeOp op);
  LogicalResult raise(memref::ReshapeOp op);
  LogicalResult raise(memref::ReinterpretCastOp op);
  LogicalResult raise(memref::ExtractStridedMetadataOp op);
  FailureOr<Value> readExtent(memref::ReshapeOp op, unsigned dim);
  Value multiply(Location loc, Values factors);
  /// All the words of the allocation that holds `memref`, in one dimension.
  FailureOr<const View *> getStorage(Operation *op, Value memref);

  func::FuncOp function;
  Block &source;
  SymbolTable symbols;
  AffineBuilder emitter;
  Views views{emitter};
  DenseMap<Value, Value> scalars;
  DenseMap<Value, const View *> memrefs;
  DenseMap<Attribute, const View *> globals;
  /// The allocations that are computed straight into a result.
  DenseMap<Operation *, BlockArgument> claims;
  /// The one-word integer allocations that are only loaded and stored, each
  /// with the affine value that it holds now, or null.
  DenseMap<Value, Value> cells;
  /// The iteration of the `linalg` op that is being raised.
  Values iteration;
  /// The size in words of each array that the source declares.
  DenseMap<const void *, int64_t> words;
  /// How often each block has been raised.
  DenseMap<Block *, unsigned> copies;
  /// The ops that contain a primitive.
  DenseSet<Operation *> primitiveHolders;
  int64_t numUnrolled = 0;
  int64_t numRaised = 0;
};

} // namespace mlir::grid::frontend

#endif // GRIDLOOM_LIB_FRONTEND_RAISER_H
