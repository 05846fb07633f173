//===- ReusePlan.h - How the operands of a tiling move ----------*- C++ -*-===//
//
// The estimate prices a plan, the lowering emits it, and the report describes
// it, so the three cannot differ on what is reused.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_TILING_REUSEPLAN_H
#define GRIDLOOM_TILING_REUSEPLAN_H

#include "gridloom/Tiling/Hierarchy.h"
#include "gridloom/Tiling/Problem.h"
#include "gridloom/Tiling/Tiling.h"

namespace mlir::grid::tiling {

using Place = Tiling::Place;

/// A part of a processor's row or column: `coordinate / pitch % count`.
struct Field {
  bool operator==(const Field &) const = default;

  /// 0 for the row, 1 for the column.
  unsigned axis = 0;
  int64_t pitch = 1;
  int64_t count = 1;
  /// Unless it is 0, the coordinate counts from the last multiple of this.
  int64_t period = 0;
};

/// A factor that takes more than one value. Its size is cut to the values that
/// the loop's extent leaves it.
struct Digit : Tiling::Factor {
  /// The iterations that one value covers.
  int64_t stride = 1;
  /// Of a spatial digit.
  Field field;
};

/// The tiles of successive values of a digit overlap along a dimension, and the
/// later one takes those words from the earlier.
struct Overlap {
  unsigned dimension;
  unsigned digit;
  /// The words by which each value moves the tile.
  int64_t shift;
};

/// A tile is also that of one value less in `major` and `ratio` values more in
/// the spatial digit `minor`, and comes from there.
struct Diagonal {
  unsigned dimension;
  unsigned major;
  unsigned minor;
  int64_t ratio;
};

/// How the tiles of an operand come into a memory, and those of an output leave
/// it again.
struct Movement {
  unsigned operand = 0;
  unsigned level = 0;
  unsigned memory = 0;
  /// The store that they come from.
  unsigned source = 0;
  /// The digits of time around it. The tile stays put through the others.
  unsigned depth = 0;
  /// The iterations of each loop that one processor or one copy of the store
  /// serves, and the words that those reach.
  Sizes tile;
  Sizes shape;
  /// The overlap with the tile before in time.
  std::optional<Overlap> slide;

  /// The rest is for the processors. These are the overlaps with neighbours.
  SmallVector<Overlap, 2> halos;
  std::optional<Diagonal> diagonal;
  /// The processors that differ only in these share a tile. An input is passed
  /// along each in turn, and an output is combined along them in reverse.
  SmallVector<Field, 4> chains;
  /// A chain carries a tile in slices of `thickness` along dimension `cut`, so
  /// that its hops overlap in time.
  unsigned cut = 0;
  int64_t thickness = 1;
  int64_t slices = 1;
  /// The edge of the source's ports that lies nearest, in the plan's
  /// coordinates.
  Edge edge = Edge::West;
  /// Whether tiles pass through other processors, which need room for one.
  bool isRelayed = false;
  /// Whether it has a staging buffer, so that one tile moves while another is
  /// in use.
  bool isOverlapped = false;
  /// All that it needs in its memory.
  int64_t words = 0;
};

/// How the loops are dealt out to the copies of a store.
struct Copies {
  /// The iterations of each loop that one serves.
  Sizes tile;
  /// The parts of the spatial digits that tell them apart, from the outermost.
  SmallVector<Digit, 4> digits;
  /// A loop that does not give each copy a box of its own, if there is one.
  std::optional<unsigned> obstacle;
};

/// Fails unless `tiling` covers the loops, and suits the machine's grid and
/// levels. Whether it keeps the dependences is for `checkMapping` to say.
llvm::Error checkShape(const Problem &problem, const Hierarchy &hierarchy,
                       const Tiling &tiling);

struct ReusePlan {
  /// Moves every operand through every level. `tiling` must pass `checkShape`.
  ReusePlan(const Problem &problem, const Hierarchy &hierarchy,
            const Tiling &tiling);
  /// Moves only the first operand, from `source` to the last tiles in `memory`.
  ReusePlan(const Problem &problem, const Hierarchy &hierarchy,
            const Tiling &tiling, unsigned source, unsigned memory,
            std::array<bool, 2> isMirrored);

  const Operand &getOperand(const Movement &movement) const {
    return problem.operands[movement.operand];
  }
  bool reachesProcessors(const Movement &movement) const {
    return movement.memory >= hierarchy.getProcessors();
  }
  /// For a store at `level`, of which one copy serves all if it has no more.
  Copies getCopies(unsigned store, unsigned level) const;
  /// The copies of `store` that hold different tiles of an operand.
  int64_t countCopies(unsigned store, const Operand &operand) const;
  /// The last row or column that takes its tile from the source.
  int64_t getLastLeader(const Movement &movement, unsigned axis) const;
  /// From the processor that passes a tile on to the one that gets it.
  Point getOffset(const Diagonal &diagonal) const;
  /// The kinds of reuse by which `movement` spares its source, and whether it
  /// overlaps other work.
  SmallVector<StringRef, 4> getReuse(const Movement &movement) const;

  Footprint getFootprint(const Movement &movement) const {
    return Footprint::get(movement.words, getOperand(movement).wordBytes);
  }
  /// What the tiles take in `memory`, in the unit of its capacity.
  Capacity getNeed(unsigned memory) const;
  /// The innermost memory that they do not fit.
  std::optional<unsigned> findOverflow() const;
  /// Says by how much they overflow `memory`, and what each operand takes.
  std::string describeOverflow(unsigned memory) const;

  const Problem &problem;
  const Hierarchy &hierarchy;
  /// From the outermost inward: time, space, and then the local loops.
  SmallVector<Digit, 24> digits;
  unsigned numTimeDigits = 0;
  /// For each level, the iterations of each loop in a tile.
  SmallVector<Sizes, 4> tiles;
  /// The outermost levels first.
  SmallVector<Movement, 8> movements;
  /// The rows and columns in use. They count from the south, or from the east,
  /// on an axis that is mirrored to bring them near the ports.
  std::array<int64_t, 2> used = {1, 1};
  std::array<bool, 2> isMirrored = {};
  /// A store whose copies cannot share out a loop as the tiling says, and that
  /// loop. The movements then mean nothing.
  std::optional<std::pair<unsigned, unsigned>> obstacle;
};

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_TILING_REUSEPLAN_H
