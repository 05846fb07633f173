//===- Tiles.h - The tiles of a kernel, in generated code -------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ACCELERATOR_TILES_H
#define GRIDLOOM_LIB_ACCELERATOR_TILES_H

#include "gridloom/Accelerator/Kernel.h"
#include "gridloom/Algorithms/RoundCode.h"

namespace mlir::grid::tiling {

/// Of two conditions, either of which may be a literal.
Num both(Num a, Num b);
Num evaluate(AffineExpr expr, ArrayRef<Num> loops);
Num evaluate(const Condition &condition, ArrayRef<Num> loops);

/// Some iterations of each loop. The sizes of messages follow from the counts
/// alone where they can, so that the analysis finds most tiles alike.
struct Tile {
  Nums first;
  Nums count;
};

/// Some words of an operand, in its coordinates or counted from a tile's first.
struct Box {
  /// Leaves out the first `count` words along `dimension`.
  void dropFront(unsigned dimension, Num count);
  /// Leaves only the words from `begin` up to `end` along `dimension`.
  void clip(unsigned dimension, Num begin, Num end);

  Nums first;
  Nums size;
};

/// The loops of `bounds`, given the values of those around them.
Range evaluate(const Bounds &bounds, ArrayRef<Num> loops);
/// All of one run of `kernel`. Only the sequential `loops` matter.
Tile getWhole(const Kernel &kernel, ArrayRef<Num> loops);
/// How many values `digit` takes in `tile`, and the part that one of them has.
inline Num countParts(const Tile &tile, const Digit &digit) {
  return divideUp(tile.count[digit.loop], digit.stride);
}
Tile getPart(Tile tile, const Digit &digit, Num index);
/// The words of `view` that `tile` reaches.
Box getBox(const View &view, const Problem &problem, const Tile &tile);

/// A `grid.fetch` or a `grid.write_back`, while its sends are emitted.
class OperandTransfer {
public:
  /// `plan` has the one movement of `op`, and `far` is its outer end.
  OperandTransfer(RoundCode &code, const ReusePlan &plan, const View &view,
                  const TileTransfer &op, Value far);

  Box getBox(const Tile &tile) const {
    return tiling::getBox(view, plan.problem, tile);
  }
  /// The words of `tile` that a tile before it in `overlap` has too, along the
  /// overlap's dimension.
  Num getShared(const Tile &tile, const Overlap &overlap) const;
  /// The words of `tile` that the slide does not keep, counted from its first.
  Box getFresh(const Tile &tile) const;

  /// Moves the words that the slide keeps to the front of the buffer.
  void slide(const Tile &tile, const Processor &here) const;
  /// These send `part` of `tile` between the source and the same place in
  /// `near`.
  void fetch(const Tile &tile, const Box &part, Value near,
             const Processor &target) const;
  void writeBack(const Tile &tile, const Box &part, Value near) const;
  /// Reports book the sends that follow to the op's line.
  void bookAs(StringRef kind) const { code.bookAs(kind, operand.name); }

  RoundCode &code;
  const ReusePlan &plan;
  const Movement &movement;
  const Operand &operand;
  Value buffer;
  /// On the processors, room for words that pass through, and for partial
  /// results. Each is null unless the movement needs it.
  Value transit;
  Value inbox;
  /// What the memory, or all processors together, hold, and whether the tile
  /// before it in the innermost loop is still there.
  Tile held;
  Num follows;

private:
  /// Calls `send` with offsets in the source, sizes, and offsets in the tile.
  using Send = function_ref<void(ArrayRef<Num>, ArrayRef<Num>, ArrayRef<Num>)>;
  void forEachPiece(const Tile &tile, const Box &part, Send send) const;
  void forEachAtHome(const Tile &tile, Box words, Nums near, unsigned dimension,
                     Send send) const;

  const View &view;
  Value far;
  /// The first coordinates in `far`, unless that is the array's home.
  std::optional<Nums> origin;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_ACCELERATOR_TILES_H
