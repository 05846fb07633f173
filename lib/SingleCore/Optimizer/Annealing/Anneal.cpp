//===- Anneal.cpp - Anneals single instructions ---------------------------===//

#include "Anneal.h"

#include "../Exchange.h"
#include "Moves.h"

#include <cmath>

namespace mlir::grid::core {

namespace {
class Annealer {
public:
  Annealer(Allocation &best, bool keepsOrder, Random &random)
      : best(best), random(random), moves(code, keepsOrder, random) {
    code.reset(best);
    least = code.getEnergy();
  }

  /// Tries a move at each instruction, unless the work reaches `end`.
  void sweep(double temperature, int64_t end);
  /// Spaces the instructions evenly again, and makes the exchanges of cells
  /// that are too long for a move.
  void respace(int64_t exchangeWork);
  void keepIfBest();
  int64_t getWork() const { return code.work; }

private:
  Allocation &best;
  Random &random;
  EditableCode code;
  Moves moves;
  int64_t least;
  int64_t lastKept = 0;
};
} // namespace

/// What a move costs besides its visits, in the unit of `EditableCode::work`.
static constexpr int64_t kWorkPerMove = 64;

void Annealer::keepIfBest() {
  if (code.getEnergy() >= least)
    return;
  least = code.getEnergy();
  best = code.getAllocation();
  lastKept = code.work;
}

void Annealer::sweep(double temperature, int64_t end) {
  // Copying out every improvement would take longer than finding it.
  int64_t pause = 4 * kWorkPerMove * code.size();
  for (Id id = 0; id < code.size() && code.work < end; ++id) {
    code.work += kWorkPerMove;
    if (moves.attempt(id, temperature) && code.work > lastKept + pause)
      keepIfBest();
  }
}

void Annealer::respace(int64_t exchangeWork) {
  Allocation current = code.getAllocation();
  exchangeDistances(getLifetimes(current.program), current.distances,
                    exchangeWork, random);
  code.reset(current);
  keepIfBest();
}

void anneal(Allocation &best, bool keepsOrder, int64_t numMoves,
            Random &random) {
  constexpr int64_t kSweepsPerRespacing = 16;
  constexpr int64_t kSweepsPerExchange = 128;
  constexpr double kCold = 0.1;
  int64_t numSweeps = numMoves / (best.program.size() + 1);
  if (numSweeps < kSweepsPerRespacing)
    return;
  // A longer run has the time to repair what more heat undoes.
  double hot = kCold + 0.03 * std::log2(numSweeps / kSweepsPerRespacing);

  Annealer annealer(best, keepsOrder, random);
  int64_t end = numMoves * kWorkPerMove;
  int64_t exchangeWork = kSweepsPerExchange * best.program.size();
  for (int64_t sweep = 1; annealer.getWork() < end; ++sweep) {
    double progress =
        static_cast<double>(annealer.getWork()) / static_cast<double>(end);
    annealer.sweep(hot * std::pow(kCold / hot, progress), end);
    if (sweep % kSweepsPerRespacing == 0)
      annealer.respace(sweep % kSweepsPerExchange == 0 ? exchangeWork : 0);
  }
  annealer.respace(exchangeWork);
}

} // namespace mlir::grid::core
