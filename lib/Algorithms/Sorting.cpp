//===- Sorting.cpp - What the sorts and selection share -------------------===//

#include "Sorting.h"

#include "Array.h"
#include "Emitters.h"
#include "gridloom/Dialect/Word.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid {

Keys::Keys(Code &code, Type word)
    : code(code), word(word),
      key(word.isIndex() ? word
                         : code.builder.getIntegerType(getWordWidth(word))),
      least(llvm::minIntN(getWordWidth(word))) {}

/// As integers, negative floats sort in reverse. This flip is its own inverse.
Num Keys::flipNegative(Num bits) const {
  return bits ^ (bits >> (getWordWidth(word) - 1) & getGreatest());
}

int64_t Keys::countNegativeNaNs() const {
  return (int64_t{1} << (cast<FloatType>(word).getFPMantissaWidth() - 1)) - 1;
}

Num Keys::encode(Num value) const {
  if (!isa<FloatType>(word))
    return word.isInteger(1) ? !value : value;
  // Negative NaNs would come first, so they wrap around to the end.
  return flipNegative(code.make<arith::BitcastOp>(key, value.getValue())) -
         countNegativeNaNs();
}

Num Keys::decode(Num value) const {
  if (!isa<FloatType>(word))
    return encode(value);
  return code.make<arith::BitcastOp>(
      word, flipNegative(value + countNegativeNaNs()).getValue());
}

Num Sequence::isLess(ArrayRef<Num> a, ArrayRef<Num> b) const {
  Num less = a[numKeys - 1] < b[numKeys - 1];
  for (unsigned key = numKeys - 1; key-- > 0;)
    less = select(a[key] == b[key], less, a[key] < b[key]);
  return less;
}

void mergeRuns(PrimitiveCode &code, const Sequence &sequence, Num first,
               Num middle, Num end, const Records &dest) {
  code.fold("slot", first, end, {first, middle},
            [&](Num slot, ArrayRef<Num> heads) -> Nums {
              Num i = heads[0];
              Num j = heads[1];
              Nums a = sequence.records.load(i);
              Nums b = sequence.records.load(min(j, end - 1));
              Num takesB = (j < end) & ((i == middle) | sequence.isLess(b, a));
              dest.store(slot, select(takesB, b, a));
              return select(takesB, {i, j + 1}, {i + 1, j});
            });
}

void sortLocally(PrimitiveCode &code, const Sequence &sequence) {
  int64_t size = sequence.records.size();
  if (size == 1)
    return;
  Records merged = sequence.records.allocateLike("merged", size);
  code.round(sequence.span, [&](Num) {
    code.loop("pass", llvm::Log2_64_Ceil(size), [&](Num pass) {
      Num run = 1 << pass;
      code.loop("pair", divideUp(size, 2 * run), [&](Num pair) {
        Num first = pair * 2 * run;
        mergeRuns(code, sequence, first, min(first + run, size),
                  min(first + 2 * run, size), merged);
      });
      merged.copy(0, size, sequence.records, 0);
    });
  });
}

void emitSort(PrimitiveCode &code, SortOp op) {
  Array array(code, op.getArray());
  Algorithm algorithm = *getAlgorithm(op);
  int64_t length = array.size();
  int64_t size = llvm::divideCeilSigned(length, code.grid.size());
  Span span{getCurve(algorithm), llvm::divideCeilSigned(length, size)};
  Keys keys(code, array.getWordType());
  Words work = code.allocate("keys", keys.getType(), size);

  // Pad the last processor's share with keys that sort last.
  if (length % size != 0)
    code.round(span, {span.count - 1, span.count}, [&](Num) {
      code.loop("i", length % size, size,
                [&](Num i) { work[i] = keys.getGreatest(); });
    });
  array.round([&](ArrayRef<Num> here) {
    array.forEachOwn(here, [&](ArrayRef<Num> i, Num word) {
      code.sendWord(keys.encode(word), work, i[0] % size, span[i[0] / size]);
    });
  });
  Sequence sequence{span, {code, work}};
  if (algorithm == Algorithm::Mergesort)
    mergesort(code, sequence);
  else
    bitonicSort(code, sequence);
  code.round(span, [&](Num position) {
    Num first = position * size;
    code.loop("i", min(size, length - first),
              [&](Num i) { array.put(first + i, keys.decode(work[i])); });
  });
}

} // namespace mlir::grid
