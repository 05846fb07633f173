//===- Rewrites.h - Changes to nests before they are mapped -----*- C++ -*-===//

#ifndef GRIDLOOM_REWRITES_REWRITES_H
#define GRIDLOOM_REWRITES_REWRITES_H

#include "gridloom/Polyhedral/Accesses.h"

namespace mlir::grid {

/// A new temporary array at the builder's position, named after `original`.
Value createTemporary(OpBuilder &builder, Location location, Value original,
                      StringRef suffix, ArrayRef<int64_t> shape, Type word);

/// Emits a nest of one statement over a box. `body` gets its coordinates.
NestOp emitBoxNest(OpBuilder &builder, Location location, const Twine &label,
                   ArrayRef<Interval> ranges,
                   function_ref<void(ValueRange)> body);

/// Gives each iteration its own copy of the scalars and scratch arrays that
/// carry nothing from one to the next.
LogicalResult privatize(func::FuncOp function);

/// Moves the work that feeds an order-sensitive sum into a statement of its
/// own, so that it need not wait for the sum.
void splitFeeds(func::FuncOp function, bool reassociate);

/// Cuts into chunks each loop that keeps the best of its terms and where that
/// was, unless the loops around it fill the grid. A tree joins the chunks.
/// Returns whether there was one, in which case the model is spent.
bool splitArgmaxes(const Model &model);
void splitArgmaxes(func::FuncOp function);
bool hasNarrowArgmax(const Model &model);

/// A statement that combines a running value with something new in each
/// iteration, by an associative operator.
struct Recurrence {
  unsigned statement;
  /// The read of the running value.
  const Access *running;
  /// Whether values before the last are used.
  bool isScan;
  Operation *combiner;
  /// For a segmented scan, the select that may drop the running value.
  Operation *restart = nullptr;
};

/// The recurrences that may be reordered: those that run through a whole nest,
/// and reductions into the words of an array.
SmallVector<Recurrence> findRecurrences(const Model &model, bool reassociate);

/// Rewrites a recurrence as local work and a `grid.reduce` or `grid.scan`,
/// given where its statement runs. Returns that op, or null if the placement
/// allows none. Statements that use a reduced array move to a later nest, and
/// private arrays that several nests then use are left without a layout. The
/// model stays valid for its other recurrences, and for nothing else.
Operation *splitRecurrence(const Model &model, const Recurrence &recurrence,
                           Curve curve, AffineMap place);

/// The reads of one word, by all instances of a statement, that the nest does
/// not write.
SmallVector<Reference> findBroadcasts(const Model &model);

/// Lets such a read use a copy on its own processor, from a `grid.replicate`.
/// Returns that op, or null if the placement allows none.
Operation *splitBroadcast(const Model &model, Reference read, Curve curve,
                          AffineMap place);

/// Whether one of `statements` has the form of a matmul, and no mapping.
bool hasMatmul(ArrayRef<Statement> statements);
/// The same for a statement with further loops around those of the matmul.
bool hasMatmulInLoops(ArrayRef<Statement> statements);

/// Replaces each such statement of a nest by an op, if it can run all at once.
SmallVector<MatmulOp> extractMatmuls(NestOp whole, Algorithm algorithm,
                                     bool reassociate);
SmallVector<MatmulOp> extractMatmuls(func::FuncOp function, Algorithm algorithm,
                                     bool reassociate);

/// Replaces a nest of one opaque statement by a `grid.pram`, or says why its
/// loops cannot run in parallel.
llvm::Expected<PramOp> formPram(NestOp nest, bool reassociate);

/// Makes `nest` one opaque statement over private copies of its arrays. Returns
/// the nests that copy them in and out.
SmallVector<NestOp> confine(NestOp nest);

} // namespace mlir::grid

#endif // GRIDLOOM_REWRITES_REWRITES_H
