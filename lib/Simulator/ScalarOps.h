//===- ScalarOps.h - LLVM IR for arith and math ops -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SCALAROPS_H
#define GRIDLOOM_LIB_SIMULATOR_SCALAROPS_H

#include "mlir/IR/Operation.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace mlir::grid {

/// Whether `op` is of the arith or the math dialect.
bool isScalarOp(Operation *op);

/// The integer divisions and remainders, which trap on some operands.
enum class Division : uint8_t { None, Unsigned, Signed };
Division getDivision(Operation *op);

inline constexpr const char *kDivisionByZero = "divides an integer by zero";
inline constexpr const char *kDivisionOverflow =
    "overflows, dividing the least signed integer by -1";

/// The meaning of scalar ops, as MLIR's own conversions give it. Each distinct
/// op is converted once, however many times a program holds it.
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
