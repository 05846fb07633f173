//===- Mappings.h - The ways to write a mapping -----------------*- C++ -*-===//

#ifndef GRIDLOOM_DIALECT_MAPPINGS_H
#define GRIDLOOM_DIALECT_MAPPINGS_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// The attribute's syntax without its brackets, with these names for the loops.
std::string formatMapping(MappingAttr mapping, ArrayRef<std::string> dims);

/// A `TilingAttr` or a `DataflowAttr`. A loop may go by its entry in `names`.
llvm::Expected<Attribute> readShorthand(MLIRContext *context, StringRef text,
                                        ArrayRef<std::string> names);

/// The mapping of loops that run from 0 up to `extents`, which the factors must
/// cover. Each of their groups in time is a level.
MappingAttr toMapping(MLIRContext *context, const Tiling &tiling,
                      ArrayRef<int64_t> extents);

/// The inverse, which leaves out the sequence. Of a mapping that is not made of
/// digits it gives some tiling that covers the loops, so compare the two.
Tiling toTiling(MappingAttr mapping, ArrayRef<int64_t> extents);

/// `mapping` with `loops` in place of its coordinates.
MappingAttr substitute(MappingAttr mapping, ArrayRef<AffineExpr> loops);

} // namespace mlir::grid

#endif // GRIDLOOM_DIALECT_MAPPINGS_H
