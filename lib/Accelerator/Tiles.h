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

/// The values within `bounds`, given those of the loops around.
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

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_ACCELERATOR_TILES_H
