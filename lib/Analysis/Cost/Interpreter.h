//===- Interpreter.h - Runs a control program -------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_INTERPRETER_H
#define GRIDLOOM_LIB_ANALYSIS_COST_INTERPRETER_H

#include "BreakdownBuilder.h"
#include "Ledger.h"
#include "RoundFactorizer.h"
#include "RoundMemo.h"

namespace mlir::grid::cost {

/// Each `run` adds the cost of some code to a tally. On failure, `stop` holds
/// the reason.
class Interpreter {
public:
  /// `breakdownBuilder` may be null.
  Interpreter(const ControlProgram &program, const Pricing &pricing,
              BreakdownBuilder *breakdownBuilder, int64_t &visitsLeft);

  FailureOr<Cost> analyze(const Code &code);
  const Ledger &getLedger() const { return ledger; }

private:
  LogicalResult run(const Code &code, Tally &tally);
  LogicalResult run(const Compute &compute, Tally &);
  LogicalResult run(const Apply &apply, Tally &);
  LogicalResult run(const Work &work, Tally &tally);
  LogicalResult run(const CountAccess &access, Tally &tally);
  LogicalResult run(const RecordFootprint &hold, Tally &);
  LogicalResult run(const NextLayer &, Tally &);
  LogicalResult run(const Send &send, Tally &tally);
  LogicalResult run(const Branch &branch, Tally &tally);
  LogicalResult run(const UnknownBranch &branch, Tally &tally);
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
  void post(Point issuer, const Tally &tally);
  LogicalResult postTallies(const Round &round, ArrayRef<Progression> box,
                            int64_t count);
  LogicalResult visitProcessors(const Round &round, ArrayRef<Progression> box,
                                size_t axis);
  FailureOr<std::vector<Product>> factorize(const Round &round,
                                            ArrayRef<Progression> box);
  LogicalResult postProducts(ArrayRef<Product> products);

  // Loops.cpp
  LogicalResult sum(const Loop &loop, Progression values, Tally &tally);
  LogicalResult walk(const Loop &loop, Progression values, Tally &tally);
  LogicalResult walkCached(const Loop &loop, Progression values, Tally &tally);
  LogicalResult sumPieces(const Loop &loop, Progression values, Tally &tally);
  LogicalResult sumPolynomial(const Loop &loop, Progression values,
                              Tally &tally);

  // Lanes.cpp
  LogicalResult runOnLanes(const Loop &loop, Progression values, Tally &tally);
  LogicalResult issue(const Work &work, Tally &tally) const;

  // Repeats.cpp
  /// The products of each round of one iteration, not posted to the ledger.
  using DryRun = std::vector<std::vector<Product>>;
  std::optional<DryRun> tryDryRun(const Loop &loop, int64_t value);
  LogicalResult runOrReplay(const Loop &loop, const Binding &binding);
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
                          std::optional<Ledger::Advance> &advance);

  /// Whether what the ledger is told must also go to the breakdown.
  bool isItemizing() const {
    return breakdownBuilder && ledger.getFollowed().depth;
  }
  const Binding *findBinding(const void *code) const {
    auto found = bindings.find(code);
    return found == bindings.end() ? nullptr : &found->second;
  }
  SmallVector<int64_t, 4> read(ArrayRef<Slot> list) const {
    return llvm::map_to_vector<4>(list, [&](Slot slot) { return slots[slot]; });
  }
  /// Subtracts `count` visits from the caller's budget. `singly` of them are
  /// made one by one, and also count towards `kMaxVisits`.
  LogicalResult chargeVisits(Operation *op, int64_t count, int64_t singly);
  LogicalResult chargeVisits(Operation *op, int64_t count) {
    return chargeVisits(op, count, count);
  }
  LogicalResult fault(Operation *op, const Twine &message);
  LogicalResult exceedLimit(Operation *op, const Twine &message);
  LogicalResult checkFits(LogicalResult fits);

  /// Posting about this many processors of a product takes as long as
  /// interpreting the code of one.
  static constexpr int64_t kProcessorsPerVisit = 8;

  struct Stop {
    enum class Kind : uint8_t { Unknown, Fault, Limit };

    UnknownCost why;
    Kind kind;
  };
  /// The effect of an outermost loop, to be replayed for loops with equal code.
  struct LoopRecord {
    const Binding *binding;
    Ledger start;
    Ledger end;
    BreakdownBuilder::Period window;
  };
  struct CachedSum {
    Tally tally;
    int64_t wraps;
  };

  const Pricing &pricing;
  Geometry grid;
  Ledger ledger;
  /// The layers that have ended, and the ledger when the current one began.
  std::vector<Figures> layers;
  std::optional<Ledger> layerStart;
  /// The most that a processor has held.
  Footprint peak;
  BreakdownBuilder *breakdownBuilder;
  Bindings bindings;
  RoundMemo memo;
  /// By the key of their binding.
  llvm::StringMap<std::vector<LoopRecord>> loopRecords;
  int64_t recordedNodes = 0;
  std::vector<int64_t> slots;
  Operation *currentRound = nullptr;
  Point processor;
  /// How many more processors along the last axis are sure to be idle, judging
  /// by the guards that failed on this one.
  int64_t idleAhead = 0;
  /// The cost of each loop that the current processor has walked, by its
  /// inputs.
  std::map<std::pair<const Loop *, SmallVector<int64_t, 4>>, CachedSum>
      cachedSums;
  /// The trip counts of the lane loops that are running. A 0 stands for a loop
  /// whose steps are already counted.
  SmallVector<int64_t> laneTrips;
  /// How often a value has left the range of its type.
  int64_t wraps = 0;
  int64_t &visitsLeft;
  int64_t singleVisitsLeft = kMaxVisits;
  DenseMap<const Round *, std::unique_ptr<RoundFactorizer>> factorizers;
  /// While this is set, rounds go here instead of to the ledger. A round that
  /// does not factorize then fails without setting `stop`.
  DryRun *dryRun = nullptr;
  std::optional<Stop> stop;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_INTERPRETER_H
