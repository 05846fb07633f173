//===- Communication.h - What a mapped nest must send -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_LOWERING_COMMUNICATION_H
#define GRIDLOOM_LIB_LOWERING_COMMUNICATION_H

#include "Transfers.h"

#include "gridloom/Polyhedral/Model.h"

namespace mlir::grid {

/// Words of one array that move in one way. Each move has the time of the first
/// step that needs the word at its destination, and then a phase.
struct Family {
  Value array;
  /// An access that causes the moves.
  Location location;
  TransferKind kind;
  Moves moves;
};

/// The last entry of a move's time.
enum Phase : uint8_t { kBeforeStep, kAfterStep };

struct Communication {
  SmallVector<Family, 0> families;
  /// A time after all steps, by which the last values go home.
  int64_t end = 0;
};

/// Sends each value from where it is produced to each other processor that uses
/// it, once, and each value that outlives the nest to its home. In a nest `via
/// homes`, each step instead exchanges its words with their homes.
Communication planCommunication(const Model &model);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_COMMUNICATION_H
