//===- Glue.h - Statements that need no traffic of their own ----*- C++ -*-===//
//
// Exporters write each transpose, pad and activation as an op of its own. All
// these rewrites keep every value bit for bit.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_FUSION_GLUE_H
#define GRIDLOOM_FUSION_GLUE_H

#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid::fusion {

/// Where an array is overwritten whole, word by word, gives the values that it
/// held before a temporary of their own. Each then has one producer.
void renameVersions(func::FuncOp function);

/// Computes a temporary where it is used, in place of storing it: a transpose,
/// slice or reshape in all its users, and an elementwise statement in a user
/// that reads each word once. Returns whether there was any.
bool inlineProducers(func::FuncOp function);

/// Takes from each fill the box that the next statement writes. If that updates
/// its words, it starts from the constant. Only for a machine with stores.
void foldFills(func::FuncOp function);

/// Where a temporary is copied whole into another array, as by a pad or a
/// concatenation, lets it live there from the start.
void eliminateCopies(func::FuncOp function);

} // namespace mlir::grid::fusion

#endif // GRIDLOOM_FUSION_GLUE_H
