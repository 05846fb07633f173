//===- Communication.h - What a mapped nest must send -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_COMMUNICATION_H
#define GRIDLOOM_LIB_LOWERING_COMMUNICATION_H

#include "Transfers.h"

#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

/// Words of one array that move in one way. Each move has the time of the first
/// step that needs the word at its destination.
struct Family {
  Value array;
  /// An access that causes the moves.
  Location location;
  TransferKind kind;
  Moves moves;
};

struct Communication {
  SmallVector<Family, 0> families;
  /// A time after all steps, when the last values go home.
  int64_t end = 0;
};

/// Sends each value from where it is produced to each other processor that uses
/// it, once, and each value that outlives the nest to its home.
Communication planCommunication(const Model &model);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_COMMUNICATION_H
