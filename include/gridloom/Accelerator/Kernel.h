//===- Kernel.h - A nest as statements that can be tiled --------*- C++ -*-===//
//
// All expressions are over a statement's loops, by their depth.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_ACCELERATOR_KERNEL_H
#define GRIDLOOM_ACCELERATOR_KERNEL_H

#include "gridloom/Polyhedral/Model.h"
#include "gridloom/Polyhedral/Scanner.h"
#include "gridloom/Tiling/Plan.h"

namespace mlir::grid::tiling {

/// Holds where one of the sets does; always, if there are none.
using Condition = SmallVector<IntegerSet, 1>;

/// How one dimension of a tile lies in an array. Tiles count in coordinates,
/// and coordinate c is subscript `(c * stride + origin) mod period + shift`.
struct Axis {
  bool isContiguous() const { return stride == 1 && period == 0; }

  /// The least coordinate that an instance reaches, and how many from there.
  AffineExpr coordinate;
  int64_t span = 1;
  int64_t stride = 1;
  /// These name only sequential loops.
  AffineExpr origin;
  AffineExpr shift;
  /// 0 for a subscript that does not wrap.
  int64_t period = 0;
  /// Whether a tile may reach past the array.
  bool mayLeave = false;
};

/// An operand, as a part of its array.
struct View {
  Value array;
  /// What its transfers are booked to. Either stands in for the other, and the
  /// statement for both if it is not affine.
  Location firstLoad;
  Location store;
  SmallVector<Axis, 4> axes;
};

/// The word that a load or a store reaches.
struct Use {
  unsigned operand;
  /// From the least coordinates of the instance.
  Sizes offsets;
};

/// One statement, over the loops that need not run in sequence.
struct Kernel {
  /// The tiling on the statement. Fails, with an error there, unless that is
  /// legal and fits.
  FailureOr<Tiling> getTiling(const Hierarchy &hierarchy) const;
  /// As in "S0 is tiled 'i:8 | i:16@row | j:64'".
  std::string describe(const Tiling &tiling) const {
    return (StmtOp(op).getLabel() + " is tiled '" +
            tiling.print(problem.getLoopNames()) + "'")
        .str();
  }
  /// The same, whether or not it fits.
  FailureOr<Tiling> getLegalTiling(const Hierarchy &hierarchy) const;
  /// At most, over all its runs.
  double getInstances() const {
    return runs * static_cast<double>(getVolume(problem.getExtents()));
  }

  StmtOp op;
  Problem problem;
  /// For each operand.
  SmallVector<View, 0> views;
  /// Empty for a statement that is not affine, whose tiles are whole arrays.
  DenseMap<Operation *, Use> uses;
  /// What updates the output, where it has reducible loops.
  Operation *combiner = nullptr;

  /// The source's loops, which differ from the kernel's along a band.
  Exprs source;
  /// For each loop that is not sequential, in terms of those that are.
  SmallVector<Bounds, 0> bounds;
  /// When the kernel runs, and which points of its box are instances.
  Condition presence;
  Condition guard;
  /// The most times that it runs.
  double runs = 1;
};

/// Whether `expr` names a loop that is not sequential.
bool changesWithinTiles(AffineExpr expr, const Problem &problem);

/// A kernel, or a sequential loop around other tasks.
struct Task {
  std::unique_ptr<Kernel> kernel;
  unsigned depth = 0;
  std::string name;
  Bounds bounds;
  std::vector<Task> body;
};

/// Splits the loops of `nest` among its statements, as far as its dependences
/// allow. Statements that never run get no kernel.
FailureOr<std::vector<Task>> findTasks(NestOp nest);

/// In the order of their first runs.
SmallVector<const Kernel *> getKernels(ArrayRef<Task> tasks);

/// The machine of `function`, which must have stores.
Hierarchy getHierarchy(func::FuncOp function);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_ACCELERATOR_KERNEL_H
