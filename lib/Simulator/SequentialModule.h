//===- SequentialModule.h - A source as an LLVM module ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_SEQUENTIALMODULE_H
#define GRIDLOOM_LIB_SIMULATOR_SEQUENTIALMODULE_H

#include "SequentialGuards.h"
#include "gridloom/Data/HostArray.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/IR/Module.h"

namespace mlir::grid {

/// A function, lowered by MLIR's own passes, with an entry that calls it.
struct SequentialModule {
  /// Takes and returns nothing.
  static constexpr StringLiteral kEntry = "host.entry";
  /// An external global with the words of an argument, in row-major order.
  static std::string getArgumentName(size_t k) {
    return "host.argument" + std::to_string(k);
  }
  /// An external function that takes `k`, and result `k` as an unranked memref.
  static std::string getResultName(size_t k) {
    return "host.result" + std::to_string(k);
  }

  /// Only the shapes of `arguments` matter.
  static FailureOr<SequentialModule> lower(func::FuncOp function,
                                           ArrayRef<HostArray> arguments,
                                           llvm::LLVMContext &context);

  std::unique_ptr<llvm::Module> module;
  std::vector<Hazard> hazards;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_SEQUENTIALMODULE_H
