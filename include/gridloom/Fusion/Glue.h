//===- Glue.h - Statements that need no traffic of their own ----*- C++ -*-===//
//
// Exporters write each transpose, pad and activation as a separate op. These
// rewrites merge such glue into the statements around it, and keep every value
// bit for bit.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_FUSION_GLUE_H
#define GRIDLOOM_FUSION_GLUE_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid::fusion {

/// If an array is overwritten whole several times, moves each version but the
/// last to a temporary, so that each version has one producer.
void renameVersions(func::FuncOp function);

/// Computes a temporary where it is used, instead of storing it. A transpose,
/// slice or reshape is inlined into all its users, and an elementwise statement
/// into a user that reads each word once. Returns whether anything changed.
bool inlineProducers(func::FuncOp function);

/// Shrinks each constant fill to the words that the next statement does not
/// write. If that statement is an update, it gets the constant as its initial
/// value. Only for a machine with stores.
void foldFills(func::FuncOp function);

/// If a temporary is copied whole into another array, as by a pad or a
/// concatenation, computes it directly in that array.
void eliminateCopies(func::FuncOp function);

} // namespace mlir::grid::fusion

#endif // GRIDLOOM_FUSION_GLUE_H
