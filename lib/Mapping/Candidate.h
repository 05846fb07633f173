//===- Candidate.h - One way to map a whole function ------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_CANDIDATE_H
#define GRIDLOOM_LIB_MAPPING_CANDIDATE_H

#include "Placement.h"
#include "Schedule.h"

#include "gridloom/Lowering/Memory.h"

#include "mlir/IR/OwningOpRef.h"

#include <memory>

namespace mlir::grid {

/// A copy of a function, in a module of its own with the machine.
struct Draft {
  explicit Draft(func::FuncOp original);

  OwningOpRef<ModuleOp> module;
  func::FuncOp function;
};

/// Why a nest runs on one processor.
enum class Fallback : uint8_t { None, Confined, TooIntricate, TooLarge };

/// A placement of a function with a schedule for each nest.
class Candidate {
public:
  /// `confined` has the nests of `program` that belong to a fallback already.
  Candidate(std::shared_ptr<const Program> program, Placement placement,
            const DenseSet<Operation *> &confined);

  const Program &getProgram() const { return *program; }
  const Placement &getPlacement() const { return placement; }
  /// The estimate of (energy + processors) times steps.
  double getCost() const;

  enum class Fit : uint8_t { Yes, NotYet, Never };

  /// Lowers a copy of the function, and gives the nests that overflow their
  /// next more frugal schedule. With `mayFallBack` a nest that has none goes to
  /// one processor, which may exceed the memory if it `isElastic`.
  FailureOr<Fit> fit(bool mayFallBack, bool isElastic);

  /// After `fit`, the greatest need of memory, at an op of the program.
  const MemoryNeed &getPeak() const { return peak; }
  /// The least of those over all calls of `fit`, if any lowered every nest.
  const std::optional<MemoryNeed> &getLeastPeak() const { return leastPeak; }
  Fallback getFallback(size_t nest) const { return nests[nest].fallback; }
  /// After `fit`, the memory that a nest needs.
  int64_t getWords(size_t nest) const { return nests[nest].words; }
  /// After `fit`, whether a nest spends its budget even on one processor.
  bool isHopeless(size_t nest) const { return nests[nest].isHopeless; }
  /// After `fit`, the lowered copy; null if that lacks a nest.
  func::FuncOp getTrial() const { return trial ? trial->function : nullptr; }
  std::string describe(size_t nest) const;
  /// The nest that takes the most steps.
  size_t getHeaviestNest() const;

  /// Writes the layouts and mappings into `function`, which is the program's or
  /// a copy of it.
  void apply(func::FuncOp function) const;

private:
  struct Nest {
    NestEstimate estimate;
    Schedule schedule;
    std::optional<uint64_t> refetch;
    /// How hard the schedule tries to save memory, or analysis.
    unsigned frugality = 0;
    bool isPlain = false;
    Fallback fallback = Fallback::None;
    bool isHopeless = false;
    int64_t words = 0;
  };

  void schedule(size_t index);
  bool economize(size_t index, bool isTooIntricate, bool mayFallBack);
  FailureOr<BitVector> measure();

  std::shared_ptr<const Program> program;
  Placement placement;
  std::vector<Nest> nests;
  double homeWords = 0;
  std::optional<Draft> trial;
  MemoryNeed peak;
  std::optional<MemoryNeed> leastPeak;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_CANDIDATE_H
