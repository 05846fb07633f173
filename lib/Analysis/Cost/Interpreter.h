//===- Interpreter.h - Runs a control program -------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_INTERPRETER_H
#define GRIDLOOM_LIB_ANALYSIS_COST_INTERPRETER_H

#include "Itemizer.h"
#include "Ledger.h"
#include "RoundMemo.h"
#include "Separator.h"

namespace mlir::grid::cost {

/// Every `run` adds to a tally, and fails once `stop` says why.
class Interpreter {
public:
  /// `itemizer` may be null.
  Interpreter(const ControlProgram &program, const Tariff &tariff,
              Itemizer *itemizer, int64_t &visitsLeft);

  FailureOr<Cost> analyze(const Code &code);
  const Ledger &getLedger() const { return ledger; }

private:
  LogicalResult run(const Code &code, Tally &tally);
  LogicalResult run(const Compute &compute, Tally &);
  LogicalResult run(const Apply &apply, Tally &);
  LogicalResult run(const Work &work, Tally &tally);
  LogicalResult run(const Touch &touch, Tally &tally);
  LogicalResult run(const Hold &hold, Tally &);
  LogicalResult run(const NextLayer &, Tally &);
  LogicalResult run(const Send &send, Tally &tally);
  LogicalResult run(const Branch &branch, Tally &tally);
  LogicalResult run(const Choice &choice, Tally &tally);
  LogicalResult run(const Loop &loop, Tally &tally);
  LogicalResult run(const While &loop, Tally &tally);
  LogicalResult run(const Round &round, Tally &);
  LogicalResult run(const UnknownCost &unknown, Tally &);

  int64_t evaluate(const Compute &compute) {
    return cost::evaluate(compute.opcode, slots[compute.a], slots[compute.b],
                          slots[compute.c], wraps);
  }
  FailureOr<Progression> clip(const Round &round, const Axis &axis,
                              int64_t extent);
  void post(Point poster, const Tally &tally);
  LogicalResult postTallies(const Round &round, ArrayRef<Progression> box,
                            int64_t count);
  LogicalResult visitProcessors(const Round &round, ArrayRef<Progression> box,
                                size_t axis);
  FailureOr<std::vector<Product>> separate(const Round &round,
                                           ArrayRef<Progression> box);
  LogicalResult postProducts(ArrayRef<Product> products);

  // Loops.cpp
  LogicalResult sum(const Loop &loop, Progression values, Tally &tally);
  LogicalResult walk(const Loop &loop, Progression values, Tally &tally);
  LogicalResult walkOrRecall(const Loop &loop, Progression values,
                             Tally &tally);
  LogicalResult sumPieces(const Loop &loop, Progression values, Tally &tally);
  LogicalResult sumPolynomial(const Loop &loop, Progression values,
                              Tally &tally);

  // Lanes.cpp
  LogicalResult runOnLanes(const Loop &loop, Progression values, Tally &tally);
  LogicalResult issue(const Work &work, Tally &tally) const;

  // Repeats.cpp
  /// The products of each of some rounds.
  using Rehearsal = std::vector<std::vector<Product>>;
  std::optional<Rehearsal> rehearse(const Loop &loop, int64_t value);
  LogicalResult runOrImitate(const Loop &loop, const Binding &binding);
  LogicalResult repeatEqualCosts(const Loop &loop, Progression values);
  /// Iterations with equal signatures cost the same.
  using Signature = SmallVector<int64_t, 8>;
  using RunVisitor = function_ref<LogicalResult(
      Progression run, const std::optional<Signature> &)>;
  LogicalResult describe(const Loop &loop, Signature &signature);
  LogicalResult findRuns(const Loop &loop, Progression values,
                         RunVisitor visit);
  LogicalResult repeatRounds(const Loop &loop, Progression values);
  LogicalResult runWindow(const Loop &loop, Progression window, int64_t &left,
                          std::optional<Ledger::Pace> &pace);

  const Binding *findBinding(const void *code) const {
    auto found = bindings.find(code);
    return found == bindings.end() ? nullptr : &found->second;
  }
  SmallVector<int64_t, 4> read(ArrayRef<Slot> list) const {
    return llvm::map_to_vector<4>(list, [&](Slot slot) { return slots[slot]; });
  }
  /// Takes `count` from the caller's allowance, of which `singly` are visited
  /// one by one.
  LogicalResult spend(Operation *op, int64_t count, int64_t singly);
  LogicalResult spend(Operation *op, int64_t count) {
    return spend(op, count, count);
  }
  LogicalResult fault(Operation *op, const Twine &message);
  LogicalResult exceedLimit(Operation *op, const Twine &message);
  LogicalResult checkFits(LogicalResult fits);

  /// About so many of a product's processors take as long as one that is run.
  static constexpr int64_t kPerVisit = 8;

  struct Stop {
    enum class Kind : uint8_t { Unknown, Fault, Limit };

    UnknownCost why;
    Kind kind;
  };
  /// What an outermost loop did.
  struct Precedent {
    const Binding *binding;
    Ledger start;
    Ledger end;
    Itemizer::Period window;
  };
  struct Remembered {
    Tally tally;
    int64_t wraps;
  };

  const Tariff &tariff;
  Geometry grid;
  Ledger ledger;
  /// The layers that have ended, and the ledger when the current one began.
  std::vector<Figures> layers;
  std::optional<Ledger> layerStart;
  /// The most that a processor has held.
  Footprint peak;
  Itemizer *itemizer;
  Bindings bindings;
  RoundMemo memo;
  /// By the key of their binding.
  llvm::StringMap<std::vector<Precedent>> precedents;
  int64_t precedentNodes = 0;
  std::vector<int64_t> slots;
  Operation *currentRound = nullptr;
  Point processor;
  /// How far the last axis can go on with no processor doing anything, as far
  /// as the guards that this one has failed say.
  int64_t idleReach = 0;
  /// The loops that the current processor has walked, by their inputs.
  std::map<std::pair<const Loop *, SmallVector<int64_t, 4>>, Remembered> walked;
  /// The trip counts of the lane loops that are running. A 0 stands for a loop
  /// whose steps are already counted.
  SmallVector<int64_t> laneTrips;
  /// How often a value has left the range of its type.
  int64_t wraps = 0;
  int64_t &visitsLeft;
  int64_t singleVisitsLeft = kMaxVisits;
  DenseMap<const Round *, std::unique_ptr<Separator>> separators;
  /// While it is set, rounds go here instead of to the ledger. Any that cannot
  /// fails, with no `stop`.
  Rehearsal *rehearsal = nullptr;
  std::optional<Stop> stop;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_INTERPRETER_H
