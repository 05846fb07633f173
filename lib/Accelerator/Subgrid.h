//===- Subgrid.h - The processors that a tiling uses ------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ACCELERATOR_SUBGRID_H
#define GRIDLOOM_LIB_ACCELERATOR_SUBGRID_H

#include "Tiles.h"

namespace mlir::grid::tiling {

/// A processor's row and column, as a plan counts them.
using Position = std::array<Num, 2>;

inline Position operator+(Position here, Point offset) {
  return {here[0] + offset.row, here[1] + offset.col};
}

/// The offset of `steps` values of `field`.
inline Point getOffset(const Field &field, int64_t steps) {
  return field.axis == 0 ? Point{field.pitch * steps, 0}
                         : Point{0, field.pitch * steps};
}

/// The processors whose `field` is from `first` up to but excluding `end`.
struct Among {
  Field field;
  Num first;
  Num end;
};

using Selection = SmallVector<Among, 4>;

/// The processors among which a plan deals out the iterations of `whole`.
class Subgrid {
public:
  Subgrid(RoundCode &code, const ReusePlan &plan, Tile whole)
      : code(code), plan(plan), whole(std::move(whole)) {}

  Num getValue(const Field &field, Position here) const;
  Num isAmong(const Selection &selection, Position here) const;
  /// From the plan's coordinates to the grid's, or back.
  Position mirror(Position here) const;
  Processor locate(Position here) const {
    return {Curve::None, Nums(ArrayRef<Num>(mirror(here)))};
  }

  /// The part that falls to a processor, and whether there is any.
  Tile getShare(Position here) const;
  Num isActive(Position here) const;
  /// Whether `chain` goes on from there, to a processor with a share.
  Num hasNext(const Field &chain, Position here) const;

  /// A round of the processors in a rectangle.
  void round(std::array<Range, 2> box, function_ref<void(Position)> body) const;
  /// A round of the processors that lie `offset` from the selected ones. `body`
  /// gets the selected one.
  void round(const Selection &selection, function_ref<void(Position)> body,
             Position offset = {}) const;

protected:
  bool isOutermost(const Field &field) const {
    return field.period == 0 &&
           field.pitch * field.count >= plan.used[field.axis];
  }

  RoundCode &code;
  const ReusePlan &plan;
  Tile whole;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_ACCELERATOR_SUBGRID_H
