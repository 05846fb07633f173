//===- Group.h - Producers and consumers that share tiles -------*- C++ -*-===//

#ifndef GRIDLOOM_FUSION_GROUP_H
#define GRIDLOOM_FUSION_GROUP_H

#include "gridloom/Fusion/Window.h"

namespace mlir::grid::fusion {

/// What the rest of the function requires of an array that a group uses.
struct Role {
  /// Whether its contents are live before the group, and after it.
  bool isLiveIn = false;
  bool isLiveOut = false;
  /// Whether it is used where it resides, and gets no window.
  bool staysPut = false;
};

/// How a group is cut into tiles, as a plain value.
struct GroupTiling {
  struct Cut {
    /// A loop of the group's last statement.
    unsigned loop;
    int64_t size;
  };
  /// An input that is kept in a window, and the number of tile loops around it.
  struct Kept {
    unsigned array;
    unsigned depth;
  };

  /// From the outermost inward. Only the last may cut a reduction.
  SmallVector<Cut, 3> cuts;
  /// Whether the innermost tiles keep their halos. Otherwise they compute or
  /// load them again.
  bool slides = false;
  /// Whether a softmax is computed online, one tile of its row at a time.
  bool isOnline = false;
  SmallVector<Kept, 4> kept;
};

/// The tiles and windows that a `GroupTiling` implies.
struct GroupTiles {
  /// The iterations of each tile loop.
  SmallVector<int64_t, 3> counts;
  /// For each statement: its instances in a tile, and the tile loops around it.
  SmallVector<Spans, 8> loops;
  SmallVector<unsigned, 8> depths;
  /// For each array, the words that a tile reaches.
  SmallVector<std::optional<Spans>, 12> needs;
  /// For each array, its window if the tiling requires one.
  SmallVector<std::optional<Window>, 12> windows;
  /// For each array, another whose window is dead by then and whose buffer it
  /// reuses.
  SmallVector<std::optional<unsigned>, 12> lenders;
  Footprint footprint;
};

/// Consecutive box nests that may be fused. The last statement's loops are
/// tiled, and each earlier statement computes what a tile needs from it.
class Group {
public:
  /// `constant + the sum of factor * loop`. Terms that are not linear are part
  /// of the constant.
  struct Subscript {
    SmallVector<std::pair<unsigned, int64_t>, 2> terms;
    Interval constant;
  };
  struct Reference {
    unsigned array;
    SmallVector<Subscript, 4> subscripts;
  };
  struct Member {
    BoxNest box;
    Reference write;
    /// The reads of arrays other than the one that it writes.
    SmallVector<Reference, 3> reads;
    /// Whether it only fills words of the output that the last statement does
    /// not write, such as padding. It then runs once, before all tiles.
    bool isAside = false;
    bool isBorder = box.isBorder();
  };
  struct Array : Role {
    Value value;
    Box words;
    /// The members that access it, in order. An update counts only as a writer.
    SmallVector<unsigned, 2> writers;
    SmallVector<unsigned, 2> readers;
  };
  /// The members that compute the softmax in `softmax(x) @ v`.
  struct Softmax {
    unsigned max;
    unsigned exp;
    unsigned sum;
    unsigned divide;
    /// Their loop along a row.
    unsigned loop;
  };

  Group(ArrayRef<BoxNest> nests, function_ref<Role(Value)> getRole);

  /// Whether every statement feeds the last, so that any cut is possible.
  bool isConnected() const;
  /// The loops of the last statement that may be cut: those of its output, and
  /// then the first of a reduction.
  SmallVector<unsigned> getLoops() const;
  bool isReduction(unsigned loop) const {
    return !members.back().box.movesOutput(loop);
  }
  /// The softmax that feeds the last statement, if there is one.
  std::optional<Softmax> findSoftmax() const;

  /// Nothing if the tiling would change a value. It ignores the kept inputs.
  std::optional<GroupTiles> tile(const GroupTiling &tiling) const;
  Window getWindow(const GroupTiling &tiling, const GroupTiles &tiles,
                   GroupTiling::Kept input) const;

  /// Replaces the nests by one, whose windows lie in `store`.
  NestOp fuse(const GroupTiling &tiling, StringAttr store) const;

  SmallVector<Member, 0> members;
  SmallVector<Array, 0> arrays;

private:
  unsigned getOutput() const { return members.back().write.array; }
  LogicalResult findSpans(const GroupTiling &tiling, GroupTiles &tiles) const;
  LogicalResult addWindow(unsigned number, const GroupTiling &tiling,
                          GroupTiles &tiles) const;
  void shareWindows(GroupTiles &tiles) const;
};

} // namespace mlir::grid::fusion

#endif // GRIDLOOM_FUSION_GROUP_H
