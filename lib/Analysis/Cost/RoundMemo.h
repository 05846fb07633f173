//===- RoundMemo.h - What equal rounds have cost before ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_ROUNDMEMO_H
#define GRIDLOOM_LIB_ANALYSIS_COST_ROUNDMEMO_H

#include "EqualCode.h"

#include "llvm/ADT/StringMap.h"

namespace mlir::grid::cost {

/// On the same inputs, the processors of equal rounds have the same tallies.
/// Those are worked out once, and only the clocks follow the other rounds.
class RoundMemo {
public:
  /// Passes each tally of a run of a round to `post`, and returns how many
  /// there are. If that run is new it returns nothing, and starts a record of
  /// it. `binding` is null for a round that has no equal.
  std::optional<int64_t> replay(const Binding *binding, ArrayRef<int64_t> slots,
                                function_ref<void(Point, const Tally &)> post);
  void record(Point processor, const Tally &tally);
  /// Says that the record is complete.
  void finish();

private:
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

  llvm::StringMap<Record> records;
  size_t numBytes = 0;
  /// That of the round which is being recorded, or null.
  const Binding *recorded = nullptr;
  std::string key;
  Record open;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_ROUNDMEMO_H
