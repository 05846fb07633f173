//===- ScalarOps.h - LLVM IR for arith and math ops -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SCALAROPS_H
#define GRIDLOOM_LIB_SIMULATOR_SCALAROPS_H

#include "Arithmetic/Arithmetic.h"
#include "gridloom/Dialect/Arithmetic.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace mlir::grid {

/// The instructions of scalar ops. Each distinct op is converted once, however
/// many times a program holds it.
class ScalarOps {
public:
  /// Converts the scalar ops under `root`.
  static FailureOr<ScalarOps> convert(Operation *root,
                                      llvm::LLVMContext &context);

  /// Inserts the instructions of `op`, and returns its results.
  SmallVector<llvm::Value *> emit(Operation *op,
                                  ArrayRef<llvm::Value *> operands,
                                  llvm::IRBuilderBase &builder) const;

private:
  std::unique_ptr<llvm::Module> module;
  DenseMap<Operation *, llvm::Function *> bodies;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SCALAROPS_H
