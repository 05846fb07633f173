//===- EditableCode.h - Allocated code that is cheap to edit ----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_EDITABLECODE_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_EDITABLECODE_H

#include "../Cells.h"
#include "../Random.h"
#include "FreeCells.h"

#include <array>
#include <utility>

namespace mlir::grid::core {

/// Where an instruction stands. Positions are sparse, so that it can move
/// without moving any other.
using Position = uint32_t;

/// A time is a position, followed by the number of the instruction there.
inline Position getPositionAt(Time time) { return time >> 32; }

/// An operand of an instruction.
class Use {
public:
  Use() = default;
  Use(Id user, uint32_t operand) : bits(user << 2 | operand) {}

  explicit operator bool() const { return bits != kNone; }
  bool operator==(const Use &) const = default;
  Id getUser() const { return bits >> 2; }
  uint32_t getNumber() const { return bits & 3; }
  /// The other operand of an add.
  Use getOther() const { return {getUser(), getNumber() ^ 1}; }

private:
  friend class EditableCode;
  uint32_t bits = kNone;
};

/// A move makes some edits, and then calls `conclude`, which keeps them or
/// takes them back. Both take time in proportion to what changed. Between
/// moves, the code is correct and fits in the cells.
class EditableCode {
public:
  /// The spacing of the instructions other than replicas, after `reset`.
  static constexpr Position kSpacing = 1024;

  /// The cell that a value holds. Distance 0 is none.
  struct LiveRange {
    Time start = 0;
    Time end = 0;
    uint32_t distance = 0;
    uint32_t reads = 0;
  };
  /// Inputs count as instructions, and so do the final reads of the outputs.
  struct Instruction {
    bool isReplica() const { return action.kind == Action::Kind::Replica; }

    Position position = 0;
    /// It is 0 for a final read, and for a replica that is not in use.
    uint32_t distance = 0;
    uint32_t numOperands = 0;
    std::array<Id, 3> operands = {};
    Use firstUse;
    /// For each operand, its neighbours in the list of that value's uses.
    std::array<Use, 3> nextUses;
    std::array<Use, 3> previousUses;
    /// The instructions that hold the same value form a ring.
    Id nextReplica = kNone;
    /// Its index in `edited`, during a move that changes it.
    uint32_t edit = kNone;
    /// As of the last move.
    LiveRange range;
    Action action;
  };

  /// The program must have no calls.
  void reset(const Allocation &allocation);
  Allocation getAllocation() const;

  int64_t getEnergy() const { return energy; }
  Id size() const { return instructions.size(); }
  /// Instructions lie in [`kSpacing`, `getEnd()`).
  Position getEnd() const { return end; }
  const Instruction &operator[](Id id) const { return instructions[id]; }
  Id getValue(Use use) const {
    return instructions[use.getUser()].operands[use.getNumber()];
  }
  Use getNextUse(Use use) const {
    return instructions[use.getUser()].nextUses[use.getNumber()];
  }
  Position getPosition(Use use) const {
    return instructions[use.getUser()].position;
  }
  /// `visit` may give the use another value.
  void forEachUse(Id value, auto visit) const {
    for (Use use = instructions[value].firstUse; use;)
      visit(std::exchange(use, getNextUse(use)));
  }

  void setOperand(Use use, Id value);
  void setPosition(Id id, Position position);
  void setDistance(Id value, uint32_t distance);
  /// Has `conclude` give `value` the nearest distance at which it fits.
  void release(Id value);
  /// A move may add one replica. Returns `kNone` if there is no room.
  Id addReplica(Id source, Position position);

  /// Keeps the edits if the code is correct, fits, and costs at most
  /// `tolerance` more. Up to `numEvictions` other values may move to make room.
  /// Replicas that have lost their uses are dropped.
  bool conclude(int64_t tolerance, unsigned numEvictions, Random &random);
  void revert();

  /// The uses and cells that have been visited.
  int64_t work = 0;

private:
  struct Edit {
    Id value;
    /// The range that the changes to the free cells reflect.
    LiveRange range;
    bool isReleased = false;
  };

  /// All inputs are written at once, and all outputs read at once.
  Time getTime(Id id) const {
    Position position = instructions[id].position;
    return Time{position} << 32 | (position == 0 || position == end ? 0 : id);
  }
  void write(uint32_t &field, uint32_t value) {
    journal.emplace_back(&field, std::exchange(field, value));
  }
  Edit &touch(Id value);
  void link(Use use, Id value);
  void unlink(Use use);
  void dropIfUnused(Id value);
  bool findRange(Id value, LiveRange &range);
  void changeFreeCells(uint32_t distance, Time time, int32_t count);
  void setRange(Edit &edit, const LiveRange &range);
  Id findResident(uint32_t distance, Time time, Random &random);
  void unplace(Id value, const LiveRange &range);
  bool makeRoom(int64_t tolerance, unsigned numEvictions, Random &random);
  bool place(Id value, LiveRange range, int64_t tolerance);
  bool fit(int64_t tolerance, unsigned numEvictions, Random &random);
  void forget();

  std::vector<Instruction> instructions;
  Id numInputs = 0;
  Id firstOutput = 0;
  Id numOutputs = 0;
  Position end = 0;
  /// The instruction that `reset` put at each multiple of `kSpacing`.
  std::vector<Id> anchors;
  std::vector<Id> spareReplicas;
  std::vector<FreeCells> freeCells;
  int64_t energy = 0;

  /// The move in progress.
  std::vector<std::pair<uint32_t *, uint32_t>> journal;
  SmallVector<Edit, 32> edited;
  SmallVector<Id> released;
  SmallVector<std::pair<Id, LiveRange>> unplaced;
  SmallVector<uint32_t> changedDistances;
  bool hasNewReplica = false;
  int64_t loss = 0;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_ANNEALING_EDITABLECODE_H
