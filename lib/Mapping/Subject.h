//===- Subject.h - A function that is being mapped --------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SUBJECT_H
#define GRIDLOOM_LIB_MAPPING_SUBJECT_H

#include "Estimate.h"

#include "gridloom/Dialect/Program.h"

#include "mlir/IR/OwningOpRef.h"

#include <deque>

namespace mlir::grid {

/// A copy of a function, in a module of its own with the machine.
struct Draft {
  explicit Draft(func::FuncOp original)
      : module(ModuleOp::create(original.getLoc())),
        function(original.clone()) {
    module->push_back(getMachine(original).clone());
    module->push_back(function);
  }

  OwningOpRef<ModuleOp> module;
  func::FuncOp function;
};

/// A function with the profile of each of its nests.
struct Subject {
  func::FuncOp function;
  /// The nests that run unanalysed, and those that copy their arrays.
  DenseSet<Operation *> confined;
  /// Holds the function if that is a rewritten copy of the user's.
  std::optional<Draft> draft;
  std::deque<NestProfile> nests;
};

/// About how many words each processor holds, of the function's mix of types.
inline double estimateMemoryWords(func::FuncOp function) {
  Footprint arrays;
  for (Value array : getArrays(function))
    arrays += Footprint::get(cast<MemRefType>(array.getType()).getNumElements(),
                             getElementBytes(array.getType()));
  Capacity memory = getMemory(function);
  double perWord = arrays.words == 0
                       ? 1
                       : static_cast<double>(memory.measure(arrays)) /
                             static_cast<double>(arrays.words);
  return static_cast<double>(memory.amount) / perWord;
}

/// Whether a nest has statements, and the user has left them to the search.
inline bool isFree(const Model &model) {
  return !model.statements.empty() && !model.statements.front().getMapping();
}

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SUBJECT_H
