//===- Values.h - Folding and value numbering of scalar ops -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_VALUES_H
#define GRIDLOOM_LIB_SINGLECORE_VALUES_H

#include "Kernel.h"

namespace mlir::grid::core {

/// Adds a step for an operation, unless its value is known: a constant, one of
/// its operands, or an earlier step.
class Values {
public:
  Values(Kernel &kernel, bool reassociate)
      : kernel(kernel), reassociate(reassociate) {}

  Id apply(Action action, ArrayRef<Id> operands);
  /// Either side may be `kNone`, a word that was never written.
  Id select(Id condition, Id onTrue, Id onFalse, Type type, Location location);

private:
  Id simplify(Action action, ArrayRef<Id> operands);

  Kernel &kernel;
  bool reassociate;
  /// The identity element of each opcode, or null.
  SmallVector<Attribute> identities;
  DenseMap<std::tuple<uint32_t, Id, Id, Id>, Id> known;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_VALUES_H
