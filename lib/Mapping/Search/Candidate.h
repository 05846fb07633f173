//===- Candidate.h - One schedule of a placed nest --------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_CANDIDATE_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_CANDIDATE_H

#include "PlacedNest.h"

namespace mlir::grid {

/// A candidate goes through ever dearer steps, each only if it still looks
/// good: it is scheduled, lowered, analysed, and has its buffers planned. Where
/// a fit is wanted first, the last two change places.
struct Candidate {
  enum class State : uint8_t {
    Scheduled,
    Lowered,
    /// It came out as the code of another.
    Repeated,
    TooIntricate
  };

  Metrics getCost() const {
    return figures ? Metrics::get(*figures) : times.estimate;
  }

  ScheduleChoice choice;
  Scheduled times;
  /// What it is expected to cost while it is only scheduled.
  Metrics expected;
  State state = State::Scheduled;

  /// Distributed, and with its routes.
  std::optional<Draft> lowered;
  /// For each nest of its fragment, which of the arrays that it names travel.
  SmallVector<SmallVector<bool>, 1> travelling;
  /// The exact figures of the nest alone, if the analysis could find them.
  std::optional<Figures> figures;
  bool isAnalysed = false;

  /// What its buffers take when they are packed for `packedFor`.
  int64_t need = 0;
  std::optional<int64_t> packedFor;
};

/// Whether two candidates of one placed nest are lowered to the same code.
bool haveSameCode(const Candidate &a, const Candidate &b);

/// The choices that differ from that of a lowered candidate in one respect, the
/// likeliest to gain first.
SmallVector<ScheduleChoice, 0> listNeighbours(const Candidate &from, Goal goal,
                                              bool isSystolic);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_CANDIDATE_H
