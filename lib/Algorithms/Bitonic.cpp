//===- Bitonic.cpp - Batcher's bitonic sort along a curve -----------------===//
//
// Stage k merges blocks of 2^k positions, by exchanges between partners that
// differ in bit k - 1, then k - 2, and so on. Of two partners one keeps the
// lower half of their records, and the other the upper.
//
// Blocks alternate between ascending and descending, and the last always
// ascends. If the span is not a power of two, the missing positions act as if
// they held the greatest keys, which never move. So any length works.
//
//===----------------------------------------------------------------------===//

#include "Sorting.h"

namespace mlir::grid {

/// Keeps the lower or the upper half of two sorted lists. Overwrites `theirs`.
static void keepHalf(PrimitiveCode &code, const Sequence &sequence,
                     const Records &theirs, bool isLower) {
  const Records &mine = sequence.records;
  int64_t last = mine.size() - 1;
  auto prefers = [&](ArrayRef<Num> a, ArrayRef<Num> b) {
    return isLower ? sequence.isLess(a, b) : sequence.isLess(b, a);
  };
  code.loop("i", mine.size(), [&](Num i) {
    Nums a = mine.load(i);
    Nums b = theirs.load(last - i);
    mine.store(i, select(prefers(b, a), b, a));
  });
  if (last == 0)
    return;
  // The kept half is bitonic, so merging from its two ends sorts it.
  code.fold("taken", 0, mine.size(), Num(0),
            [&](Num taken, ArrayRef<Num> front) -> Nums {
              Nums a = mine.load(front[0]);
              Nums b = mine.load(last - taken + front[0]);
              Num takesBack = prefers(b, a);
              theirs.store(isLower ? taken : last - taken,
                           select(takesBack, b, a));
              return {select(takesBack, front[0], front[0] + 1)};
            });
  theirs.copy(0, mine.size(), mine, 0);
}

void bitonicSort(PrimitiveCode &code, const Sequence &sequence) {
  sortLocally(code, sequence);
  Span span = sequence.span;
  const Records &mine = sequence.records;
  int64_t size = mine.size();
  Records theirs = mine.allocateLike("theirs", size);

  auto exchange = [&](Num stage, Num bit) {
    auto withPartners = [&](function_ref<void(Num, Num)> body) {
      code.round(span, [&](Num position) {
        Num partner = position ^ (1 << bit);
        code.when(partner < span.count, [&] { body(position, partner); });
      });
    };
    withPartners([&](Num, Num partner) {
      mine.send(0, size, theirs, 0, span[partner]);
    });
    withPartners([&](Num position, Num partner) {
      Num descends = ((position ^ (span.count - 1)) >> stage & 1) == 1;
      code.when((position < partner) ^ descends,
                [&] { keepHalf(code, sequence, theirs, /*isLower=*/true); },
                [&] { keepHalf(code, sequence, theirs, /*isLower=*/false); });
    });
  };
  code.loop("stage", 1, llvm::Log2_64_Ceil(span.count) + 1, [&](Num stage) {
    code.loop("step", stage,
              [&](Num step) { exchange(stage, stage - 1 - step); });
  });
}

} // namespace mlir::grid
