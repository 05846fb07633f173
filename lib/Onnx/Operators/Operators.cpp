//===- Operators.cpp - The operators of ONNX, by name ---------------------===//

#include "Operators.h"

namespace mlir::grid::importer {

const Operator *findOperator(StringRef name) {
  for (ArrayRef<Operator> family :
       {getActivations(), getArithmetic(), getAttentionOperators(),
        getConvolutions(), getIndexingOperators(), getLookups(),
        getNormalizations(), getPoolings(), getProducts(),
        getQuantizedOperators(), getReductions(), getResizings(),
        getShapeOperators()})
    for (const Operator &op : family)
      if (op.name == name)
        return &op;
  return nullptr;
}

} // namespace mlir::grid::importer
