//===- Shorthand.cpp - A tiling as a place and a time ---------------------===//

#include "gridloom/Mapping/Shorthand.h"

#include "gridloom/Dialect/Mappings.h"

namespace mlir::grid {

llvm::Expected<MappingAttr> getMapping(MLIRContext *context,
                                       const Tiling &tiling,
                                       ArrayRef<Interval> loops, Geometry grid,
                                       ArrayRef<std::string> names) {
  auto extents = llvm::map_to_vector(loops, std::mem_fn(&Interval::size));
  if (llvm::Error error = tiling.checkFactors(extents, grid, names))
    return error;
  Exprs counts;
  for (auto [index, range] : llvm::enumerate(loops))
    counts.push_back(getAffineDimExpr(index, context) - range.min);
  MappingAttr mapping = substitute(toMapping(context, tiling, extents), counts);
  // Without stores, all groups of time are one.
  return MappingAttr::get(context, Curve::None, mapping.getPlace(),
                          mapping.getTime(), mapping.getOrder());
}

} // namespace mlir::grid
