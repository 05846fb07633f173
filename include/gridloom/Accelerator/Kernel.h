//===- Kernel.h - A nest as statements that can be tiled --------*- C++ -*-===//
//
// All expressions are over a statement's loops, by their depth.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_ACCELERATOR_KERNEL_H
#define GRIDLOOM_ACCELERATOR_KERNEL_H

#include "gridloom/Accelerator/Rooms.h"
#include "gridloom/Polyhedral/Model.h"
#include "gridloom/Polyhedral/Scanner.h"
#include "gridloom/Tiling/ReusePlan.h"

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
  /// The subscripts that it serves, or none for the whole array.
  SmallVector<AffineMap> words;
  /// Whether a tile may reach past the array, though its subscripts are linear.
  bool isClipped = false;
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
  /// The time of each run: numbers, and the sequential loops.
  Exprs getSequence() const;
  /// `factors` must pass `checkShape`.
  MappingAttr getMapping(const Hierarchy &hierarchy,
                         const Tiling &factors) const;
  /// The factors of the statement's mapping. Fails, with an error there, unless
  /// it is made of some that suit the machine.
  FailureOr<Tiling> readTiling(const Hierarchy &hierarchy) const;
  /// Whether it runs once in each iteration of its tile loops, reaches every
  /// word of a box of its output's array, and has no other operand there.
  bool coversBoxOnce() const;
  /// Whether it only copies a box, and not within the outermost store.
  bool canBeDirect() const;
  /// Whether its words go from store to store. Its problem then has no
  /// operands, and its tiling only local loops.
  bool isDirect() const { return op->hasAttr(GridDialect::kDirectAttr); }

  bool hasSequentialLoop() const {
    return std::ranges::count(problem.loops, Loop::Kind::Sequential,
                              &Loop::kind) > 0;
  }

  /// Emits an error at the statement.
  LogicalResult refuse(const Twine &reason) const;
  /// As in "S0 is tiled 'i:8 | i:16@row | j:64'".
  std::string describe(const Tiling &factors) const;
  /// At most, over all its runs.
  double getInstances() const {
    return runs * static_cast<double>(getVolume(problem.getExtents()));
  }

  StmtOp op;
  /// Its instances and their place in the source, as Tiled IR carries them.
  ArrayAttr domain;
  SmallVector<int64_t> path;
  Problem problem;
  /// For each operand.
  SmallVector<View, 0> views;
  /// Empty for a statement that is not affine, whose tiles are whole arrays.
  DenseMap<Operation *, Use> uses;
  /// What updates the output, where it has reducible loops.
  Operation *combiner = nullptr;

  /// The source's loops in terms of the kernel's, and the reverse. They differ
  /// along a band or a wavefront.
  Exprs source;
  Exprs loops;
  /// In terms of the kernel's loops.
  Exprs sequence;
  /// For each loop that is not sequential, in terms of those that are.
  SmallVector<Bounds, 0> bounds;
  /// When the kernel runs, and which points of its box are instances.
  Condition presence;
  Condition guard;
  /// The most times that it runs.
  double runs = 1;
  /// Set by `getTasks`.
  Tiling tiling;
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

/// The kernels of `statements`, which run at these `sequences` of times. Where
/// the tiles of an output would overlap, its kernel's sequence is longer.
FailureOr<std::vector<Task>> formTasks(ArrayRef<Statement> statements,
                                       ArrayRef<Exprs> sequences,
                                       Capacity memory);

/// Those of a mapped nest, with tilings that fit the room in `hierarchy`.
/// Statements that never run get no kernel.
FailureOr<std::vector<Task>> getTasks(NestOp nest, const Hierarchy &hierarchy);
/// The same, unless the mapping is illegal.
FailureOr<std::vector<Task>> getLegalTasks(NestOp nest,
                                           const Hierarchy &hierarchy);

/// The name and the iterations of each tile loop that `kernels` share.
SmallVector<std::pair<std::string, int64_t>>
getTileLoops(ArrayRef<Kernel *> kernels);

/// In the order of their first runs.
SmallVector<Kernel *> getKernels(ArrayRef<Task> tasks);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_ACCELERATOR_KERNEL_H
