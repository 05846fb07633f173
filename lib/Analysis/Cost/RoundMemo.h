//===- RoundMemo.h - What equal rounds have cost before ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_ROUNDMEMO_H
#define GRIDLOOM_LIB_ANALYSIS_COST_ROUNDMEMO_H

#include "Itemizer.h"

#include "llvm/ADT/StringMap.h"

namespace mlir::grid::cost {

/// The equal layers of a network have rounds with the same code over other
/// buffers. On the same inputs, their processors have the same tallies. Those
/// are worked out for the first layer, and only the clocks follow the others.
class RoundMemo {
public:
  /// `itemizer` may be null.
  RoundMemo(const ControlProgram &program, const Itemizer *itemizer);

  /// Passes each tally of a run of `round` to `post`, and returns how many
  /// there are. If that run is new it returns nothing, and starts a record of
  /// it.
  std::optional<int64_t> replay(const Round &round, ArrayRef<int64_t> slots,
                                function_ref<void(Point, const Tally &)> post);
  void record(Point processor, const Tally &tally);
  /// Says that the record is complete.
  void finish();

private:
  /// What a round has where the others with its code may differ.
  struct Binding {
    int64_t codeNumber = 0;
    SmallVector<Slot> inputs;
    SmallVector<unsigned> flows;
    SmallVector<unsigned> causes;
  };
  class Reader;

  /// The flow and the cause are places in the lists of a binding.
  struct Words {
    Tally::Key key;
    int64_t amount;
  };
  struct Posting {
    Point processor;
    int64_t work;
    int64_t steps;
    size_t numWords;
  };
  struct Record {
    SmallVector<Posting, 0> postings;
    SmallVector<Words, 0> words;
  };

  /// Only for the rounds that have an equal.
  DenseMap<const Round *, Binding> bindings;
  llvm::StringMap<Record> records;
  size_t numBytes = 0;
  /// That of the round which is being recorded, or null.
  const Binding *recorded = nullptr;
  SmallVector<int64_t> key;
  Record open;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_ROUNDMEMO_H
