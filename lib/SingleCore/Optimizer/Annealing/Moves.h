//===- Moves.h - Random changes to allocated code ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_MOVES_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_MOVES_H

#include "EditableCode.h"

namespace mlir::grid::core {

class Moves {
public:
  /// If `keepsOrder`, only replicas and the adds of sums may move.
  Moves(EditableCode &code, bool keepsOrder, Random &random)
      : code(code), keepsOrder(keepsOrder), random(random) {}

  /// Tries a move around instruction `id`, and returns whether it was kept.
  bool attempt(Id id, double temperature);

private:
  /// These edit the code, and may fail halfway.
  bool propose(Id id);
  bool promote(Id value);
  bool reroute(Use use);
  bool replicate(Use use);
  bool regroup(Id add);
  bool reschedule(Id id);

  Position drawNudge() { return 1 + random.below(EditableCode::kSpacing / 8); }
  Use drawUse(Id value);
  Id drawReplica(Id value);
  Position drawCopyPosition(Id source, Position read);
  Position drawDestination(Id id);
  Use getSoleUse(Id value) const;
  Use getUseInSum(Id add) const;
  Use getLaterOperand(Id add) const;
  void moveReads(Id from, Id to, Position first, Position last);
  void swapOperands(Use left, Use right);
  void readNearest(Id id);
  bool drag(Id id, Position position);
  bool delay(Id id, Position position);
  bool hasten(Id id, Position position);

  EditableCode &code;
  bool keepsOrder;
  Random &random;

  /// How the instructions of the current `reschedule` are treated.
  unsigned numDragged = 0;
  bool changesSources = false;
  bool changesCells = false;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_MOVES_H
