//===- Anneal.cpp - Anneals single instructions ---------------------------===//

#include "Anneal.h"

#include "../Exchange.h"
#include "Moves.h"

namespace mlir::grid::core {

namespace {
class Annealer {
public:
  Annealer(Allocation &best, bool keepsOrder, Random &random)
      : best(best), random(random), moves(draft, keepsOrder, random) {
    draft.reset(best);
    least = draft.getEnergy();
  }

  /// Tries a move at each instruction, unless the work reaches `end`.
  void sweep(double temperature, int64_t end);
  /// Spaces the instructions evenly again, and makes the exchanges of cells
  /// that are too long for a move.
  void tidy(int64_t exchangeWork);
  void keepIfBest();
  int64_t getWork() const { return draft.work; }

private:
  Allocation &best;
  Random &random;
  Draft draft;
  Moves moves;
  int64_t least;
  int64_t lastKept = 0;
};
} // namespace

/// What a move costs besides its visits, in the unit of `Draft::work`.
static constexpr int64_t kWorkPerMove = 64;

void Annealer::keepIfBest() {
  if (draft.getEnergy() >= least)
    return;
  least = draft.getEnergy();
  best = draft.getAllocation();
  lastKept = draft.work;
}

void Annealer::sweep(double temperature, int64_t end) {
  // Copying out every improvement would take longer than finding it.
  int64_t pause = 4 * kWorkPerMove * draft.size();
  for (Id id = 0; id < draft.size() && draft.work < end; ++id) {
    draft.work += kWorkPerMove;
    if (moves.attempt(id, temperature) && draft.work > lastKept + pause)
      keepIfBest();
  }
}

void Annealer::tidy(int64_t exchangeWork) {
  Allocation current = draft.getAllocation();
  exchangeDistances(getLifetimes(current.program), current.distances,
                    exchangeWork, random);
  draft.reset(current);
  keepIfBest();
}

void anneal(Allocation &best, bool keepsOrder, int64_t numMoves,
            Random &random) {
  constexpr int64_t kSweepsPerTidying = 16;
  constexpr int64_t kSweepsPerExchange = 128;
  constexpr double kCold = 0.1;
  int64_t numSweeps = numMoves / (best.program.size() + 1);
  if (numSweeps < kSweepsPerTidying)
    return;
  // A longer run has the time to repair what more heat undoes.
  double hot = kCold + 0.03 * std::log2(numSweeps / kSweepsPerTidying);

  Annealer annealer(best, keepsOrder, random);
  int64_t end = numMoves * kWorkPerMove;
  int64_t exchangeWork = kSweepsPerExchange * best.program.size();
  for (int64_t sweep = 1; annealer.getWork() < end; ++sweep) {
    double progress =
        static_cast<double>(annealer.getWork()) / static_cast<double>(end);
    annealer.sweep(hot * std::pow(kCold / hot, progress), end);
    if (sweep % kSweepsPerTidying == 0)
      annealer.tidy(sweep % kSweepsPerExchange == 0 ? exchangeWork : 0);
  }
  annealer.tidy(exchangeWork);
}

} // namespace mlir::grid::core
