//===- Draft.h - A copy of a function to try things on ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_DRAFT_H
#define GRIDLOOM_LIB_MAPPING_DRAFT_H

#include "gridloom/Dialect/Program.h"

#include "mlir/IR/OwningOpRef.h"

namespace mlir::grid {

/// A copy of a function, in a module of its own with the machine.
struct Draft {
  explicit Draft(func::FuncOp original) : Draft(original, original.clone()) {}
  /// Takes `copy`, which is in no module.
  Draft(func::FuncOp original, func::FuncOp copy)
      : module(ModuleOp::create(original.getLoc())), function(copy) {
    module->push_back(getMachine(original).clone());
    module->push_back(function);
  }

  SmallVector<NestOp> getNests() const {
    return llvm::to_vector(func::FuncOp(function).getOps<NestOp>());
  }

  OwningOpRef<ModuleOp> module;
  func::FuncOp function;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_DRAFT_H
