//===- Canonicalize.cpp - One spelling of each program --------------------===//

#include "gridloom/Canonical/Canonicalize.h"

#include "Steps.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"

namespace mlir::grid {

/// Applies `step` to each nest, and to what it leaves, while it finds work.
static bool applyToNests(func::FuncOp function, bool (*step)(NestOp)) {
  bool hasChanged = false;
  Block &body = function.front();
  for (Operation *op = &body.front(); op;) {
    Operation *before = op->getPrevNode();
    auto nest = dyn_cast<NestOp>(op);
    if (nest && isPlain(nest) && step(nest)) {
      hasChanged = true;
      op = before ? before->getNextNode() : &body.front();
    } else {
      op = op->getNextNode();
    }
  }
  return hasChanged;
}

// Loops are joined first. Otherwise the tiles in `A[4 t + i]` would be taken
// for the rows of a flat array.
void canonicalizeLoops(func::FuncOp function) {
  for (bool hasChanged = true; hasChanged;) {
    hasChanged = applyToNests(function, foldRepeats);
    hasChanged |= applyToNests(function, joinTiles);
    while (hasChanged && absorbRemainders(function))
      continue;
  }
  for (bool hasChanged = true; hasChanged;) {
    hasChanged = applyToNests(function, splitFusedLoop);
    for (Value array : getArrays(function))
      hasChanged |= splitFlatArray(array);
  }
  unsigned count = 0;
  function.walk([&](StmtOp statement) {
    statement.setLabel("S" + std::to_string(count++));
  });
}

} // namespace mlir::grid
