//===- RoundMemo.h - What equal rounds have cost before ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_ROUNDMEMO_H
#define GRIDLOOM_LIB_ANALYSIS_COST_ROUNDMEMO_H

#include "EqualCode.h"

#include "llvm/ADT/StringMap.h"

namespace mlir::grid::cost {

/// On the same inputs, the processors of equal rounds have the same tallies.
/// The tallies are computed once, and later rounds only post them to the
/// ledger.
class RoundMemo {
public:
  /// If an equal round has run on these inputs, passes each of its tallies to
  /// `post` and returns their number. Otherwise returns nothing and starts
  /// recording. `binding` is null for a round whose code is unique.
  std::optional<int64_t> replay(const Binding *binding, ArrayRef<int64_t> slots,
                                function_ref<void(Point, const Tally &)> post);
  void record(Point processor, const Tally &tally);
  /// Says that the record is complete.
  void finish();

private:
  /// The flow and the cause are indices into the lists of a binding.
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
  /// The binding of the round that is being recorded, or null.
  const Binding *recorded = nullptr;
  std::string key;
  Record open;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_ROUNDMEMO_H
