//===- Ends.h - The ends of a send, as the page numbers them ----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REPORT_RUN_ENDS_H
#define GRIDLOOM_LIB_REPORT_RUN_ENDS_H

#include "Blocks.h"
#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// Numbers the places between which arrows go: first the cells, and then the
/// four edges of each store.
class Ends {
public:
  Ends(func::FuncOp function, Blocks blocks);

  unsigned size() const {
    return blocks.cells.size() + kEdgeNames.size() * stores.size();
  }
  /// The source and the destination of a send that an observer is told of.
  std::pair<unsigned, unsigned> locate(SendOp op, Point source,
                                       Point dest) const;

private:
  struct Sides {
    std::optional<unsigned> source;
    std::optional<unsigned> dest;
  };

  /// `processor` is the other end, unless that is a store too.
  unsigned locateStore(unsigned store, std::optional<Point> processor) const;

  Blocks blocks;
  SmallVector<Store, 0> stores;
  /// Of the sends that have a store at either end.
  DenseMap<Operation *, Sides> sides;
};

/// What the page draws of each store.
llvm::json::Array describeStores(const Description &machine);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REPORT_RUN_ENDS_H
