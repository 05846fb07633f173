//===- Input.h - From a user's file to one static function ------*- C++ -*-===//

#ifndef GRIDLOOM_FRONTEND_INPUT_H
#define GRIDLOOM_FRONTEND_INPUT_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

#include <map>
#include <variant>

namespace mlir::grid {

/// A copy of `input` that MLIR's parser takes: without a byte-order mark,
/// carriage returns or outdated syntax, and with every token on its old line.
/// Null, after an error, if the text nests too deeply to parse.
std::unique_ptr<llvm::MemoryBuffer> cleanInput(llvm::MemoryBufferRef input,
                                               MLIRContext &context);

/// MLIR's parser drops SSA names. This reads them back from `source`, and
/// records each in the location of its value under `root`. A value with an
/// explicit location in the text keeps that.
void readNames(Operation *root, llvm::MemoryBufferRef source);

/// Parses and verifies the main buffer of `sources`, as text or bytecode, in
/// the forms that front ends and editors save. Null after an error.
OwningOpRef<ModuleOp> parseInput(llvm::SourceMgr &sources,
                                 MLIRContext &context);

/// The defined functions that no other function calls. Fails if recursion
/// leaves none.
FailureOr<SmallVector<func::FuncOp>> findUncalled(ModuleOp module);

/// The function called `entry` or, if that is empty, the only one with a body
/// that no other calls.
FailureOr<func::FuncOp> findEntry(ModuleOp module, StringRef entry);

/// Erases the functions and globals that `roots` do not use, and the module's
/// attributes of other dialects.
void removeUnused(ModuleOp module, ArrayRef<func::FuncOp> roots);

/// Fills the constants whose data was elided with seeded random data, and warns
/// once. Returns whether any was filled. With `sparesLarge`, large constants
/// stay elided, so the program can be analysed but not run.
bool fillElidedConstants(ModuleOp module, bool sparesLarge = false);

/// Converts sparse constants and resources to dense attributes.
void makeConstantsDense(ModuleOp module);

/// Replaces the ops of TOSA with those of `linalg`, `tensor`, `scf` and
/// `arith`.
LogicalResult lowerTosa(func::FuncOp function);

/// The value of an integer scalar, or the extents of an array.
using ArgumentFact = std::variant<int64_t, SmallVector<int64_t>>;
using ArgumentFacts = std::map<unsigned, ArgumentFact>;

/// Fixes integer scalars and `?` extents. The arguments keep their numbers.
/// Fails if a fact contradicts a type or an earlier specialisation.
LogicalResult specialize(func::FuncOp function, const ArgumentFacts &facts);

} // namespace mlir::grid

#endif // GRIDLOOM_FRONTEND_INPUT_H
