//===- Text.h - The public format of three-address code ---------*- C++ -*-===//

#ifndef GRIDLOOM_SINGLECORE_TEXT_H
#define GRIDLOOM_SINGLECORE_TEXT_H

#include "gridloom/Data/HostArray.h"
#include "gridloom/Dialect/GridOps.h"

#include "llvm/Support/MemoryBuffer.h"

namespace mlir::grid::core {

/// The instructions that a program uses, and so that a consumer must support.
struct InstructionSet {
  /// From 0 to 3, for the public sets v0 to v3.
  int version = 0;
  /// The instructions and literals that are in no public set.
  SmallVector<std::string> extensions;
};

/// `arguments` gives the values of the function's scalar arguments.
InstructionSet findInstructionSet(CoreOp code, ArrayRef<HostArray> arguments);

/// `code` must be straight-line.
void printText(raw_ostream &os, CoreOp code, ArrayRef<HostArray> arguments);

/// Whether a file starts as this format does, and so is not MLIR.
bool isText(StringRef file);

/// A module with one function in the Code stage, whose arguments are its inputs
/// and its outputs. Null after an error.
OwningOpRef<ModuleOp> parseText(llvm::MemoryBufferRef file, bool hasRealInputs,
                                MLIRContext &context);

/// The value that a `grid.set` writes, as an array of rank 0.
HostArray getLiteral(SetOp op, ArrayRef<HostArray> arguments);

} // namespace mlir::grid::core

#endif // GRIDLOOM_SINGLECORE_TEXT_H
