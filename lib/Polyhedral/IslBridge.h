//===- IslBridge.h - Between isl's objects and MLIR's -----------*- C++ -*-===//
//
// Only isl's C interface is used. It passes a null object through every call,
// which is how a spent budget unwinds without exceptions.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_POLYHEDRAL_ISLBRIDGE_H
#define GRIDLOOM_LIB_POLYHEDRAL_ISLBRIDGE_H

#include "gridloom/Polyhedral/IntSet.h"

#include <isl/aff.h>
#include <isl/map.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

namespace mlir::grid {

struct IslBridge {
  /// This thread's context.
  static isl_ctx *getContext();

  /// Takes note of why the last call failed, if it did, before another can
  /// overwrite the reason.
  static void collectError();
  /// Ends the budget in force as if it had run out.
  static void spendBudget();

  /// Takes ownership of `set`.
  static IntSet wrap(MLIRContext *context, unsigned numDims, isl_set *set) {
    return {context, numDims, set};
  }
  static isl_set *copy(const IntSet &set) { return isl_set_copy(set.set); }

  static isl_aff *toAff(AffineExpr expr, unsigned numDims);
  static isl_multi_aff *toMultiAff(ArrayRef<AffineExpr> exprs,
                                   unsigned numDims);
  /// The relation from the first `numKeys` dimensions to the rest.
  static isl_map *toMap(const IntSet &set, unsigned numKeys);
  /// Consumes `map`, and lays its domain and range side by side.
  static isl_set *flatten(isl_map *map);

  /// Consumes `aff`, and rounds it down.
  static AffineExpr toExpr(isl_aff *aff, MLIRContext *context);
  /// Consumes `value`, an integer. One that does not fit spends the budget.
  static int64_t toInteger(isl_val *value);
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_POLYHEDRAL_ISLBRIDGE_H
