//===- Notes.h - What a nest's note says of it ------------------*- C++ -*-===//

#ifndef GRIDLOOM_MAPPING_NOTES_H
#define GRIDLOOM_MAPPING_NOTES_H

#include "gridloom/Accelerator/Kernel.h"

#include <string>

namespace mlir::grid {

/// Where and when `statement` runs under `mapping`.
std::string describeMapping(StmtOp statement, MappingAttr mapping);

/// Whether a distributed nest has a transfer of `array`.
bool travels(Value array, NestOp nest);

/// Which arrays stay and which travel, a clause for each.
SmallVector<std::string, 2> describeArrays(ArrayRef<Value> used,
                                           ArrayRef<bool> moves);

/// Replaces the note of each nest by what its IR says now, since that may have
/// been edited after the search wrote the note.
LogicalResult renewNotes(func::FuncOp function);

/// Adds `describeArrays` to the note of each nest.
void noteArrays(func::FuncOp function);

/// Says which of the `kernels` of `nest` share tiles, and which of its arrays
/// stay in inner stores.
SmallVector<std::string> describeGroup(NestOp nest,
                                       ArrayRef<tiling::Kernel *> kernels);

} // namespace mlir::grid

#endif // GRIDLOOM_MAPPING_NOTES_H
