//===- Scheduler.h - From a sequence of instances to a program --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_SCHEDULER_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_SCHEDULER_H

#include "../Graph.h"

namespace mlir::grid::core {

class Scheduler {
public:
  explicit Scheduler(const Graph &graph);

  /// Emits the steps of `sequence` and then the outputs, each after its
  /// operands. Consecutive terms of one sum are first combined into a partial
  /// sum, so that the running total is read once for them all.
  const Program &run(ArrayRef<Id> sequence);

private:
  /// A step to emit. If `isWhole`, the earlier steps of its sum are needed too.
  struct Task {
    Id step;
    bool isWhole;
    uint32_t numReady = 0;
  };

  void schedule(Id step, bool isWhole);
  Id use(Id step);
  void emit(Id step);
  Id add(Id left, Id right);
  void addTerms(Id step);
  void flushPartial();

  const Graph &graph;
  std::vector<uint32_t> uses;
  /// For the last step of a sum, how many steps it has.
  std::vector<uint32_t> sizes;

  Program program;
  std::vector<Task> tasks;
  /// The new value of each step of the graph. For a sum, its running total.
  std::vector<Id> values;
  enum class State : uint8_t { Waiting, Added, Whole };
  std::vector<State> states;
  std::vector<uint32_t> missing;
  /// The sum that received the latest terms, and the partial sum of those that
  /// are not yet in its total.
  Id currentSum = kNone;
  Id partial = kNone;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_SCHEDULER_H
