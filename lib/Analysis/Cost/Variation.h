//===- Variation.h - How a cost depends on the values of slots --*- C++ -*-===//
//
// The cost of affine code is a quasi-polynomial on each cell of an arrangement
// of planes. A variation holds the planes, the degrees and the periods, but
// never the polynomials: the interpreter samples those.
//
// To sum over a slot is to project the arrangement along it, since the order of
// the slot's roots changes only where two planes meet.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_VARIATION_H
#define GRIDLOOM_LIB_ANALYSIS_COST_VARIATION_H

#include "Control.h"

#include <set>

namespace mlir::grid::cost {

DynamicAPInt getFactor(const LinearForm &form, Slot slot);
LinearForm operator*(const DynamicAPInt &factor, LinearForm form);
LinearForm operator+(LinearForm sum, const LinearForm &form);
LinearForm operator-(LinearForm a, LinearForm b);

/// How a cost depends on one slot within a cell.
struct Dependence {
  unsigned degree = 0;
  int64_t period = 1;
  bool isArbitrary = false;

  /// The dependence on `x`, when the slot is `factor / divisor * x`.
  Dependence through(const DynamicAPInt &factor,
                     const DynamicAPInt &divisor = DynamicAPInt(1)) const;
  /// Allows for a term that depends on the slot like `other`.
  void join(const Dependence &other);
};

/// How the cost of some code depends on the slots that it reads.
class Variation {
public:
  /// Allows for a change of cost where `plane` changes its sign.
  void addPlane(LinearForm plane);
  /// Allows for a cost that is linear in each of `factors`.
  void addProduct(ArrayRef<LinearForm> factors);
  /// Allows for any dependence on the slots of `form`.
  void addArbitrary(const LinearForm &form);
  void join(const Variation &other);

  /// Eliminates a slot that equals one of `values` on each cell.
  void substitute(Slot slot, ArrayRef<LinearForm> values);
  /// Eliminates a slot that is `numerator / divisor`, rounded down.
  void divide(Slot slot, const LinearForm &numerator, int64_t divisor);
  /// Eliminates a slot by summing over it.
  void sum(Slot slot, const LinearForm &lower, const LinearForm &upper,
           int64_t step);
  /// Eliminates a slot about which nothing is known.
  void forget(Slot slot);
  /// Makes the dependence on every slot arbitrary.
  void makeArbitrary();

  LoopPlan getPlan(Slot variable) const;
  SmallVector<Slot> getSlots() const {
    return llvm::to_vector(llvm::make_first_range(slots));
  }

private:
  Dependence takeDependence(Slot slot);
  SmallVector<LinearForm> takePlanes(Slot slot);
  void project(Slot slot, const Dependence &dependence,
               ArrayRef<LinearForm> through);
  void multiply(const std::map<Slot, Dependence> &factor);

  /// Every slot that is read, even to no effect.
  std::map<Slot, Dependence> slots;
  std::set<LinearForm> planes;
  unsigned totalDegree = 0;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_VARIATION_H
