//===- Components.h - Statements on cycles of dependences -------*- C++ -*-===//

#ifndef GRIDLOOM_POLYHEDRAL_COMPONENTS_H
#define GRIDLOOM_POLYHEDRAL_COMPONENTS_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::grid {

/// The strongly connected components of `statements`, which are ascending. Each
/// edge leads from one of them to one that depends on it. The components come
/// in an order that the edges allow, and that is otherwise the source's.
SmallVector<SmallVector<unsigned>>
findComponents(ArrayRef<unsigned> statements,
               ArrayRef<std::pair<unsigned, unsigned>> edges);

} // namespace mlir::grid

#endif // GRIDLOOM_POLYHEDRAL_COMPONENTS_H
