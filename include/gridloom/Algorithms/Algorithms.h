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

/// Calls `body` with the subscripts and the buffer slot of each word whose home
/// is processor `here`, for an array of `shape`. Call it inside a round.
void forEachWordAt(Code &code, const Home &home, ArrayRef<int64_t> shape,
                   Geometry grid, ArrayRef<Num> here,
                   function_ref<void(ArrayRef<Num>, ArrayRef<Num>)> body);

/// The state of the processors' memories when a primitive starts.
struct Setting {
  /// The home of each array.
  DenseMap<Value, Home> homes;
  /// The free memory of each processor.
  Capacity room;
};

/// Checks that the algorithm of `op` can run on its machine and its layouts.
LogicalResult checkPrimitive(Operation *op);

/// The memory that each processor needs besides the homes. `op` must have
/// passed `checkPrimitive`.
Footprint getScratch(Operation *op, const Setting &setting);

/// Replaces a checked primitive by rounds.
LogicalResult lowerPrimitive(Operation *op, const Setting &setting);

/// The reason why the loops of `op` cannot run in parallel, if there is one.
std::optional<std::string> findObstacle(PramOp op);

/// The side of the square grid on which S3MM runs `op` with one word of each
/// matrix per processor.
int64_t getStrassenSide(MatmulOp op);

/// Replaces a sort, selection, FFT, matmul, PRAM or row lookup by sequential
/// loops. These are the reference for the rounds, so they share no logic with
/// them.
void expandSequentially(Operation *op);

} // namespace mlir::grid

#endif // GRIDLOOM_ALGORITHMS_ALGORITHMS_H
