//===- IslBridge.h - Between isl's objects and MLIR's -----------*- C++ -*-===//
//
// Only isl's C interface is used. It passes a null object through every call,
// which is how a spent budget unwinds without exceptions.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_POLYHEDRAL_ISLBRIDGE_H
#define GRIDLOOM_LIB_POLYHEDRAL_ISLBRIDGE_H

#include "SetEngine.h"

#include <isl/aff.h>
#include <isl/map.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

namespace mlir::grid {

struct IslBridge {
  static isl_ctx *getContext() { return SetEngine::getCurrent().getIsl(); }

  /// The set that `compute` makes of `inputs`, through `SetEngine::memoize`.
  template <typename Compute, typename... Inputs>
  static IntSet derive(MLIRContext *context, unsigned numDims, Compute compute,
                       const Inputs &...inputs) {
    return wrap(
        context, numDims,
        SetEngine::getCurrent().memoize(+compute, inputs...).value_or(nullptr));
  }
  static IntSet wrap(MLIRContext *context, unsigned numDims, SetRef node) {
    return {context, numDims, std::move(node)};
  }

  static isl_aff *toAff(AffineExpr expr, unsigned numDims);
  static isl_multi_aff *toMultiAff(ArrayRef<AffineExpr> exprs,
                                   unsigned numDims);
  /// Consumes `set`, and relates its first `numKeys` dimensions to the rest.
  static isl_map *toMap(isl_set *set, unsigned numKeys);
  /// Consumes `set`. One without pieces gives an empty polyhedron.
  static isl_basic_set *getFirstPiece(isl_set *set);
  /// Consumes `map`, and lays its domain and range side by side.
  static isl_set *flatten(isl_map *map);

  /// Consumes `aff`, and rounds it down.
  static AffineExpr toExpr(isl_aff *aff, MLIRContext *context);
  /// Consumes `value`, an integer. One that does not fit spends the budget.
  static int64_t toInteger(isl_val *value);
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_POLYHEDRAL_ISLBRIDGE_H
