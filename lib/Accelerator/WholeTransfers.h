//===- WholeTransfers.h - Transfers between nests ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ACCELERATOR_WHOLETRANSFERS_H
#define GRIDLOOM_LIB_ACCELERATOR_WHOLETRANSFERS_H

#include "TransferLowering.h"

#include "gridloom/Algorithms/Algorithms.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid::tiling {

/// These emit the rounds of an op before it. `hierarchy` has the room that the
/// op finds, and `setting` its array on the processors.
LogicalResult emitCopy(memref::CopyOp op, const Hierarchy &hierarchy,
                       const Homes &homes, const Setting &setting);

/// `op` is a `grid.read_rows` or a `grid.write_rows`.
LogicalResult emitLookup(Operation *op, const Hierarchy &hierarchy,
                         const Homes &homes);

} // namespace mlir::grid::tiling

#endif // GRIDLOOM_LIB_ACCELERATOR_WHOLETRANSFERS_H
