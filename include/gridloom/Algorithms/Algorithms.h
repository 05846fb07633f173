//===- Algorithms.h - From primitives to rounds -----------------*- C++ -*-===//

#ifndef GRIDLOOM_ALGORITHMS_ALGORITHMS_H
#define GRIDLOOM_ALGORITHMS_ALGORITHMS_H

#include "gridloom/Algorithms/Code.h"
#include "gridloom/Dialect/Primitives.h"

namespace mlir::grid {

/// Where the words of an array are between nests, as in a `grid.home`.
struct Home {
  LayoutAttr layout;
  AffineMap slot;
  BufferType type;
  /// Null until it is emitted.
  Value buffer;
};

/// Gives `body` the subscripts and the slot of each word, of an array of
/// `shape`, that is at home on the processor `here`. It must stand in a round.
void forEachWordAt(Code &code, const Home &home, ArrayRef<int64_t> shape,
                   Geometry grid, ArrayRef<Num> here,
                   function_ref<void(ArrayRef<Num>, ArrayRef<Num>)> body);

/// What a primitive finds on the processors.
struct Setting {
  /// By array.
  DenseMap<Value, Home> homes;
  /// What each processor has free.
  Capacity room;
};

/// Checks that the algorithm of `op` can run on its machine and its layouts.
LogicalResult checkPrimitive(Operation *op);

/// What each processor needs for a checked primitive, besides homes.
Footprint getScratch(Operation *op, const Setting &setting);

/// Replaces a checked primitive by rounds.
LogicalResult lowerPrimitive(Operation *op, const Setting &setting);

/// Why the loops of `op` cannot run side by side; nothing if they can.
std::optional<std::string> findObstacle(PramOp op);

/// The side of the square grid on which `op`, by S3MM, has one word of each
/// matrix on a processor.
int64_t getStrassenSide(MatmulOp op);

/// Replaces a primitive that does not combine, or an op that moves rows, by
/// plain loops for one core. They share no logic with the rounds, which they
/// check.
void expandSequentially(Operation *op);

} // namespace mlir::grid

#endif // GRIDLOOM_ALGORITHMS_ALGORITHMS_H
