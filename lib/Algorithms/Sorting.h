//===- Sorting.h - What the sorts and selection share -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ALGORITHMS_SORTING_H
#define GRIDLOOM_LIB_ALGORITHMS_SORTING_H

#include "Records.h"

namespace mlir::grid {

/// A one-to-one map from words to signed integers in the order of `grid.sort`.
class Keys {
public:
  Keys(Code &code, Type word);

  Type getType() const { return key; }
  Num getLeast() const { return code.constant(key, least); }
  Num getGreatest() const { return code.constant(key, ~least); }
  Num encode(Num value) const;
  Num decode(Num value) const;

private:
  Num flipNegative(Num bits) const;
  int64_t countNegativeNaNs() const;

  Code &code;
  Type word;
  Type key;
  int64_t least;
};

/// The same number of records on each processor of a span. They are ordered by
/// their first `numKeys` fields, and records with equal keys must be identical.
struct Sequence {
  Num isLess(ArrayRef<Num> a, ArrayRef<Num> b) const;

  Span span;
  Records records;
  unsigned numKeys = 1;
};

/// Merges the running processor's sorted records from `first` to `middle` with
/// those from there to `end`, into the same slots of `dest`.
void mergeRuns(PrimitiveCode &code, const Sequence &sequence, Num first,
               Num middle, Num end, const Records &dest);

/// Sorts the records of each processor, in a number of operations that does not
/// depend on them.
void sortLocally(PrimitiveCode &code, const Sequence &sequence);

void bitonicSort(PrimitiveCode &code, const Sequence &sequence);
void mergesort(PrimitiveCode &code, const Sequence &sequence);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_ALGORITHMS_SORTING_H
