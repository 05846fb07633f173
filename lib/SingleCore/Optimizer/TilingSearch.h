//===- TilingSearch.h - The search over tilings -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_TILINGSEARCH_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_TILINGSEARCH_H

#include "Cells.h"
#include "CopyInserter.h"
#include "Order.h"
#include "Scheduler.h"

#include <map>

namespace mlir::grid::core {

struct Candidate {
  Order order;
  float rentFactor = 1;
  double energy = 0;
};

/// How a candidate's energy is found, from the quickest to the truest.
enum class Fidelity : uint8_t {
  /// With quickly chosen copies, and no cells.
  Estimated,
  /// With those copies, and cells chosen greedily.
  Greedy,
  /// By a few sweeps of the relaxation.
  Relaxed
};

class TilingSearch {
public:
  TilingSearch(const Graph &graph, Random &random);

  /// Evaluates about `budget` tilings, most of them at fidelity `later`.
  void run(int64_t budget, Fidelity later);
  /// Evaluates the best tilings again at fidelity `next`, and climbs from
  /// there.
  void reconsider(int64_t budget, Fidelity next);
  /// The best `count` of distinct energies, best first, or the source's order
  /// if nothing has been evaluated.
  std::vector<Candidate> getBest(int64_t count) const;

  /// A candidate's program without replicas, and with them.
  const Program &schedule(const Candidate &candidate) {
    return scheduler.run(getSequence(graph, candidate.order));
  }
  const Program &getProgram(const Candidate &candidate) {
    return copyInserter.run(schedule(candidate), candidate.rentFactor);
  }

  int64_t numEvaluated = 0;

private:
  double findEnergy(const Candidate &candidate);
  void measure(Candidate &candidate);
  size_t drawGroup();
  void sampleStarts(int64_t budget);
  void climb(Candidate &best, int64_t budget);
  void setFidelity(Fidelity next);

  const Graph &graph;
  Random &random;
  Scheduler scheduler;
  CopyInserter copyInserter;
  /// The groups whose order may change.
  std::vector<size_t> freeGroups;
  Fidelity fidelity = Fidelity::Estimated;
  /// The energies at that fidelity, and a candidate for each energy.
  std::map<std::vector<uint32_t>, double> known;
  std::map<double, Candidate> ranking;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_TILINGSEARCH_H
