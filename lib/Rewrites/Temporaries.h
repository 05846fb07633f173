//===- Temporaries.h - The arrays and nests that rewrites add ---*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REWRITES_TEMPORARIES_H
#define GRIDLOOM_LIB_REWRITES_TEMPORARIES_H

#include "gridloom/Rewrites/Rewrites.h"

namespace mlir::grid {

/// A temporary with the words that `word` gives on `instances`. Its leading
/// subscripts name the processor, counted from `origin`.
Value createPerProcessor(OpBuilder &builder, Location location, Value original,
                         StringRef suffix, const IntSet &instances, Curve curve,
                         ArrayRef<AffineExpr> word,
                         ArrayRef<int64_t> origin = {});

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REWRITES_TEMPORARIES_H
