//===- Subgrid.h - The processors that a tiling uses ------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ACCELERATOR_SUBGRID_H
#define GRIDLOOM_LIB_ACCELERATOR_SUBGRID_H

#include "Tiles.h"

namespace mlir::grid::tiling {

/// A processor's row and column, as a plan counts them.
using Position = std::array<Num, 2>;

inline Position operator+(Position position, Point offset) {
  return {position[0] + offset.row, position[1] + offset.col};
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

/// Those that are first in each of `chains`.
Selection getLeaders(ArrayRef<Field> chains);

/// What one processor sends in a lockstep move.
struct Message {
  Num isSent;
  Box words;
  Nums to;
};

class Subgrid {
public:
  Subgrid(RoundCode &code, const ReusePlan &plan) : code(code), plan(plan) {}

  Num getValue(const Field &field, Position position) const;
  Num isAmong(const Selection &selection, Position position) const;
  /// The rows or columns in use, as the grid counts them.
  Interval getSpan(unsigned axis) const;
  Processor locate(Position position) const;
  /// The reverse.
  Position getPosition(ValueRange processor) const;

  /// The part of `whole` that falls to `position`, and whether there is any.
  Tile getShare(const Tile &whole, Position position) const;
  Num isActive(const Tile &whole, Position position) const;
  /// Whether `chain` goes on after `position`, to a processor with a share.
  Num hasNext(const Tile &whole, const Field &chain, Position position) const;

  /// A round of the processors in a rectangle.
  void round(std::array<Range, 2> box, function_ref<void(Position)> body) const;
  /// A round of the processors that lie `offset` from the selected ones. `body`
  /// gets the selected one.
  void round(const Selection &selection, function_ref<void(Position)> body,
             Position offset = {}) const;
  /// Moves a message from each selected processor's tile to `dest` on the one
  /// at `offset`. `pack` is also told whether the message is still at its
  /// sender.
  void pass(const OperandTransfer &transfer, const Selection &senders,
            Point offset, Value dest,
            function_ref<Message(Position, Num)> pack) const;

private:
  bool isOutermost(const Field &field) const {
    return field.pitch * field.count >= plan.used[field.axis];
  }

  RoundCode &code;
  const ReusePlan &plan;
};

/// Only slice `index` of `words`, as a chain of `movement` carries them.
Box getSlice(const Movement &movement, Box words, Num index);

/// Moves tiles between the ports and the first processors of their chains.
/// `getPart` gives the words of one of those, and whether it takes part.
using PartOf = function_ref<std::pair<Box, Num>(Position)>;
void fetchFromPorts(const OperandTransfer &transfer, PartOf getPart);
void writeToPorts(const OperandTransfer &transfer, PartOf getPart);

/// Gives each processor its tile of an input.
void feed(const OperandTransfer &transfer);

/// Gives the first processor of each chain its tile of an output, and the
/// others one that is filled with `identity`.
void startSums(const OperandTransfer &transfer, TypedAttr identity);
/// Combines the tiles of each chain by `reduction`, and writes them back.
void drain(const OperandTransfer &transfer, std::optional<Reduction> reduction);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_ACCELERATOR_SUBGRID_H
