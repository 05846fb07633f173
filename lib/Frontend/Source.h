//===- Source.h - Simplifying a function as its author wrote it -*- C++ -*-===//
//
// These steps leave one block of structured code on scalars and memrefs. The
// code may break the affine dialect's rules for dimensions and symbols, so it
// is fit only to be raised.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_FRONTEND_SOURCE_H
#define GRIDLOOM_LIB_FRONTEND_SOURCE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::grid::frontend {

/// Marks an allocation that counts toward the size of the source's arrays.
inline constexpr StringLiteral kDeclaredAttr = "declared";

/// Reports that `op` is not supported, and how to avoid it.
InFlightDiagnostic refuseOperation(Operation *op);

bool isGridAttribute(NamedAttribute attribute);

/// Removes the discardable attributes of all dialects but `grid`.
void dropForeignAttributes(Operation *op);

/// Whether the product of the known, positive extents is at most `limit`.
bool hasAtMost(ArrayRef<int64_t> extents, uint64_t limit);

/// Checks that an array of this shape is not too large.
LogicalResult checkExtents(Location loc, ArrayRef<int64_t> extents);

/// Checks that every value is a word or a ranked array of words.
LogicalResult checkTypes(func::FuncOp function);

/// Checks that all calls that `functions` lead to can be inlined.
LogicalResult checkCalls(ArrayRef<func::FuncOp> functions,
                         const SymbolTable &symbols);

/// Replaces calls with the bodies of their callees, and branches with `scf`.
LogicalResult inlineCalls(func::FuncOp function);

/// Replaces the branches between blocks with `scf` ops.
LogicalResult liftBranches(func::FuncOp function);

/// Rewrites some ops as equivalents that raising knows: the `index` dialect,
/// LLVM's math intrinsics, and a `memref.view` that is its allocation's only
/// use.
void replaceSynonyms(func::FuncOp function);

/// If a gather's index tensors depend on no data, computes the indices in its
/// body instead.
void inlineIndexTensors(func::FuncOp function);

/// Replaces tensors with memrefs. No argument that was a tensor is written.
LogicalResult bufferize(func::FuncOp function);

/// The data of a constant in any encoding. Null if it was elided, is too short
/// for its type, or is too large to expand.
DenseElementsAttr getDenseData(ElementsAttr data);

/// Whether `data` is a resource whose contents are missing.
bool isElided(Attribute data);

} // namespace mlir::grid::frontend

#endif // GRIDLOOM_LIB_FRONTEND_SOURCE_H
