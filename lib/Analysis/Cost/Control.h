//===- Control.h - A program that computes only its own cost ----*- C++ -*-===//
//
// The slice of a function that decides its cost, as instructions over slots of
// 64 bits. A slot holds an integer, or the bits of a float, sign-extended from
// its width; so `true` is -1.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_CONTROL_H
#define GRIDLOOM_LIB_ANALYSIS_COST_CONTROL_H

#include "Occupancy.h"

#include "gridloom/Analysis/Cost.h"
#include "gridloom/Dialect/Booking.h"

#include "llvm/ADT/DynamicAPInt.h"

#include <functional>
#include <map>
#include <optional>
#include <variant>
#include <vector>

namespace mlir::grid::cost {

using llvm::DynamicAPInt;

using Slot = uint32_t;

/// Every program starts with these constants.
inline constexpr Slot kZero = 0;
inline constexpr Slot kOne = 1;

/// A sum of multiples of slots, none of them zero.
using LinearForm = std::map<Slot, DynamicAPInt>;

struct Instruction;
using Code = std::vector<Instruction>;

/// How a slot is computed. All of these are piecewise linear, up to rounding,
/// when a product has a constant factor.
enum class Opcode : uint8_t {
  Move,        // a
  Add,         // a + b
  Sub,         // a - b
  Mul,         // a * b
  FloorDiv,    // a / b, for a constant b > 0
  UnsignedDiv, // The same, with a read as unsigned and c bits wide
  Min,         // min(a, b)
  Max,         // max(a, b)
  Less,        // a < b
  Equal,       // a == b
  Select,      // a ? b : c
  Wrap         // a, sign-extended from a constant b bits
};

struct Compute {
  Opcode opcode;
  Slot result;
  Slot a;
  Slot b = kZero;
  Slot c = kZero;
};

/// Any other function of slots. It returns nothing where `op` is undefined.
struct Apply {
  using Function = std::function<std::optional<int64_t>(ArrayRef<int64_t>)>;

  Operation *op;
  Function function;
  Slot result;
  SmallVector<Slot, 2> operands;
};

/// Counts operations of the running processor.
struct Work {
  /// The steps that one operation takes over all iterations of the lane loops
  /// around it. The product of their `trips` must fit in 64 bits.
  int64_t countIssueSteps(ArrayRef<int64_t> trips, int64_t lanes) const;

  int64_t amount;
  /// How many operations the lanes issue here. Masked operations are issued
  /// before their branch, whether they run or not.
  int64_t issued;
  /// The depths of the lane loops over which these operations reduce.
  SmallVector<unsigned, 2> reducedLoops;
};

/// A class of messages, loads or stores whose words have the same price and
/// count towards the same traffic.
struct Flow {
  enum class Kind : uint8_t { Message, Load, Store };

  auto operator<=>(const Flow &) const = default;

  bool isBetweenProcessors() const { return !from.store && !to.store; }
  /// Whether a copy within one node synchronises its work and staging clocks.
  bool joinsClocks() const { return from.isStaging != to.isStaging; }

  Kind kind = Kind::Message;
  /// Only what decides a cost is filled in.
  Site from;
  Site to;
  int64_t width = 1;
};

/// Counts a load or a store of the running processor.
struct CountAccess {
  unsigned flow;
};

/// Records the memory that each processor holds at this point of the program.
struct RecordFootprint {
  Footprint buffers;
};

/// Ends one layer and starts the next. It is never nested.
struct NextLayer {};

struct Send {
  Operation *op;
  unsigned flow;
  /// Sizes that are not known are left out.
  SmallVector<Slot, 2> sizes;
  Curve curve;
  /// Empty if the target is not known, or is a store.
  SmallVector<Slot, 2> target;
  /// Set if a size or the target is not known.
  std::optional<UnknownCost> unknown;
};

/// A condition `a < b` or `a == b`, in which `b - a` changes by `slope` from
/// one processor of a row to the next.
struct Guard {
  /// For how many more processors of the row the condition stays false, given
  /// the values of `a` and `b` at this one.
  int64_t countFalseAhead(int64_t left, int64_t right) const;

  Slot a = kZero;
  Slot b = kZero;
  int64_t slope = 0;
  bool isEquality = false;
};

struct Branch {
  Slot condition;
  Code whenTrue;
  Code whenFalse;
  /// Set only if `whenFalse` is empty.
  std::optional<Guard> guard;
};

/// A branch on an unknown condition, whose sides must cost the same.
struct UnknownBranch {
  UnknownCost unknown;
  Code whenTrue;
  Code whenFalse;
};

/// How the cost of an iteration varies with the induction variable.
struct LoopPlan {
  enum class Kind : uint8_t {
    /// In no way that is understood.
    Arbitrary,
    /// Not at all.
    Invariant,
    /// Between the roots of `cuts`, as a polynomial of at most `degree` on each
    /// class of values modulo `period`.
    Piecewise,
    /// Only through the values that `header` leaves in `keys`, and through the
    /// runs of the loops in `nested`.
    Runs
  };

  Kind kind = Kind::Arbitrary;
  std::vector<LinearForm> cuts;
  unsigned degree = 0;
  int64_t period = 1;
  SmallVector<Compute, 0> header;
  SmallVector<Slot> keys;
  /// The positions in the body of loops whose plan is also `Runs`.
  SmallVector<unsigned, 2> nested;
  /// `keys`, and what decides the runs of those loops.
  SmallVector<Slot> allKeys;
  /// The slots that decide the cost of the whole loop, if it carries none.
  SmallVector<Slot> inputs;
};

struct Loop {
  Operation *op;
  Slot variable;
  Slot lower;
  Slot upper;
  Slot step;
  /// The slots that one iteration leaves for the next.
  SmallVector<Slot> carried;
  bool holdsRounds;
  bool isLaneLoop;
  Code body;
  LoopPlan plan;
};

struct While {
  Operation *op;
  Slot condition;
  SmallVector<Slot> carried;
  Code before;
  Code after;
};

/// One coordinate of the processors of a round.
struct Axis {
  Slot variable;
  Slot lower;
  Slot upper;
  Slot step;
  /// Runs for each value, before the axes that follow.
  Code body;
};

struct Round {
  Operation *op;
  Curve curve;
  SmallVector<Axis, 2> axes;
};

struct Instruction {
  std::variant<Compute, Apply, Work, CountAccess, RecordFootprint, NextLayer,
               Send, Branch, UnknownBranch, Loop, While, Round, UnknownCost>
      value;
};

struct ControlProgram {
  /// The value of each slot that is a constant.
  std::vector<std::optional<int64_t>> constants = {0, 1};
  std::vector<Flow> flows = {{}};
  Code code;
};

/// Builds the control program of a function of the Messages stage.
FailureOr<ControlProgram> translate(func::FuncOp function,
                                    const Occupancy &occupancy);

/// Fills in the plan of each loop.
void planLoops(ControlProgram &program);

/// Gives a loop of rounds that carries nothing the plan `Runs`, if that fits.
void planRuns(Loop &loop);

/// Gives the branches on the last axis of a round their guards.
void findGuards(const ControlProgram &program, Axis &axis);

/// The most iterations and processors that are visited one by one.
inline constexpr int64_t kMaxVisits = int64_t{1} << 30;

/// Computes the figures of `function` from its control program. Each iteration
/// and each processor of a round is subtracted from `visits`, even if it is not
/// visited one by one. `breakdown` may be null.
FailureOr<Cost> interpret(const ControlProgram &program, func::FuncOp function,
                          Breakdown *breakdown, int64_t &visits);

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_CONTROL_H
