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

/// The tiles of one movement.
class Carriage {
public:
  /// `source` is the carriage that holds them a level further out, or null if
  /// that is the buffer `home`.
  Carriage(RoundCode &code, const Kernel &kernel, const Plan &plan,
           const Movement &movement, const Carriage *source, Value home);

  Box getBox(const Tile &tile) const;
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
  /// These book the sends that follow to the operand's first load, or its
  /// store.
  void bookAsRead(StringRef kind) const {
    code.bookAs(kind, operand.name, view.firstLoad);
  }
  void bookAsWrite(StringRef kind) const {
    code.bookAs(kind, operand.name, view.store);
  }

  RoundCode &code;
  const Plan &plan;
  const Movement &movement;
  const Operand &operand;
  Value buffer;
  /// On the processors, room for words that pass through, and for partial
  /// results. Each is null unless the movement needs it.
  Value transit;
  Value inbox;
  /// What the memory, or all processors together, hold at this point of the
  /// code, and whether the tile before it in the innermost loop is still there.
  Tile held;
  Num follows;

private:
  /// Calls `send` with offsets in the source, sizes, and offsets in the tile.
  using Send = function_ref<void(ArrayRef<Num>, ArrayRef<Num>, ArrayRef<Num>)>;
  void forEachPiece(const Tile &tile, const Box &part, Send send) const;
  void forEachAtHome(const Tile &tile, Box words, Nums near, unsigned dimension,
                     Send send) const;

  const View &view;
  const Carriage *source;
  Value far;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_ACCELERATOR_TILES_H
