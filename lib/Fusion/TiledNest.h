//===- TiledNest.h - Builds a nest that steps through tiles -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_FUSION_TILEDNEST_H
#define GRIDLOOM_LIB_FUSION_TILEDNEST_H

#include "gridloom/Dialect/Names.h"
#include "gridloom/Fusion/Window.h"
#include "gridloom/Polyhedral/Scanner.h"

namespace mlir::grid::fusion {

struct TileLoop {
  std::string name;
  int64_t count;
};

/// Collects statements, each within some of the tile loops, and then emits them
/// in place of other nests. An instance has a coordinate for each tile loop
/// around it, and then its own.
class TiledNest {
public:
  /// Where a statement runs: within `depth` tile loops, and there before the
  /// next tile loop or after it. Those at one position run in the order in
  /// which they were added.
  struct Position {
    unsigned depth;
    bool isAfter = false;
  };
  /// Emits the loads and stores of a new statement. Subscripts refer to the
  /// original arrays, in terms of the statement's own loops.
  struct Body {
    Value load(Value array, ArrayRef<AffineExpr> subscripts) const;
    void store(Value word, Value array, ArrayRef<AffineExpr> subscripts) const;

    ImplicitLocOpBuilder &builder;
    const TiledNest &nest;
    unsigned depth;
    ValueRange coordinates;
  };
  /// Returns the array whose window an access should use, or null if the access
  /// bypasses the windows.
  using Route = std::function<Value(const Access &)>;

  /// The new nest will stand before `last`. Windows lie in `store`.
  TiledNest(NestOp last, ArrayRef<TileLoop> loops, StringAttr store);

  /// Allocates a buffer for `window`, or reuses that of the window on `lender`.
  /// Later accesses to the array go to that buffer.
  void open(const Window &window, Value lender = {});
  /// These add the copies into an open window before its users, and out of it
  /// after them. If `tiles` is given, they run only in those tiles.
  void addLoad(const Window &window, const IntSet &tiles = {});
  void addStore(const Window &window, const IntSet &tiles = {});

  /// The instances of a statement that runs over `box`, restricted in each tile
  /// to `spans`.
  IntSet getPoints(unsigned depth, ArrayRef<Interval> box,
                   ArrayRef<Span> spans) const;
  /// Adds a copy of `statement`. Statements that share loops each pass their
  /// `path`, and all but the first set `continues`.
  StmtOp addCopy(StmtOp statement, Position position, const IntSet &points,
                 const Route &route, ArrayRef<int64_t> path = {},
                 bool continues = false);
  StmtOp add(const Twine &name, Location location, Position position,
             const IntSet &points, function_ref<void(const Body &)> emit);

  /// Emits the loops around the statements, and erases `old`. The last of those
  /// that names a route passes it on.
  NestOp replace(ArrayRef<NestOp> old);

private:
  struct Item {
    StmtOp op;
    IntSet points;
    SmallVector<int64_t> path;
    SmallVector<std::string> names;
  };
  struct Buffer {
    Value array;
    Spans spans;
  };

  /// Translates an access into one of the array's window, if it has one, in
  /// terms of the instance's coordinates.
  std::pair<Value, Exprs> locate(Value array, ArrayRef<AffineExpr> subscripts,
                                 unsigned depth) const;
  void addMove(const Window &window, bool isStore, const IntSet &tiles);
  void emitLoops(const Cursor &cursor, ArrayRef<const Item *> group) const;

  NestOp nest;
  SmallVector<TileLoop> loops;
  StringAttr store;
  /// The label of the last nest's last statement.
  std::string label;
  NameScope labels;
  DenseMap<Value, Buffer> buffers;
  SmallVector<Item, 0> items;
  int64_t numPlaces = 0;
};

} // namespace mlir::grid::fusion

#endif // GRIDLOOM_LIB_FUSION_TILEDNEST_H
