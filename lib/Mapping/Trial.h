//===- Trial.h - A candidate, lowered to see what it costs ------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_TRIAL_H
#define GRIDLOOM_LIB_MAPPING_TRIAL_H

#include "Candidate.h"

#include "gridloom/Lowering/Memory.h"

namespace mlir::grid {

/// A distributed copy of a candidate's function, with finished routes.
class Trial {
public:
  /// The nests that have the same plan in `relative` are copied from there.
  /// Fails, with an error, on a mapping of the user's that is illegal.
  static FailureOr<std::shared_ptr<Trial>> lower(const Candidate &candidate,
                                                 const Trial *relative);

  const Candidate &getCandidate() const { return candidate; }
  /// The copy; null if it lacks a nest.
  func::FuncOp getFunction() const;
  /// A nest of the copy; null if it has no instances or is too intricate.
  NestOp getNest(size_t nest) const { return nests[nest].op; }
  /// Whether a nest has spent its budget of analysis.
  bool isTooIntricate(size_t nest) const { return nests[nest].isTooIntricate; }
  bool isTooIntricate() const;

  /// The exact figures but the memory, unless they depend on data or would take
  /// long to find. Adds what finding them took to `work`, in isl's operations.
  FailureOr<std::optional<Figures>> cost(uint64_t &work) const;

  /// Plans the buffers, for the functions below. Unless it `isThorough`, a need
  /// that overflows the memory is only a lower bound.
  LogicalResult measureMemory(bool isThorough);
  /// The greatest need, at an op of the copy.
  const MemoryNeed &getPeak() const { return peak; }
  Capacity getNeed(size_t nest) const { return nests[nest].need; }

private:
  struct Nest {
    NestOp op;
    bool isTooIntricate = false;
    Capacity need;
  };

  explicit Trial(const Candidate &candidate);
  LogicalResult lowerNest(size_t index);
  void copyNests(const Trial &relative, BitVector &isDone);

  Candidate candidate;
  Draft draft;
  std::vector<Nest> nests;
  MemoryNeed peak;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_TRIAL_H
