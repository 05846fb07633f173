//===- CurveTree.cpp - Reductions and broadcasts along a curve ------------===//
//
// At each level, the first processor of a group is the parent of the first
// processors of its parts.
//
//===----------------------------------------------------------------------===//

#include "CurveTrees.h"

namespace mlir::grid {

Nums addRecords(ArrayRef<Num> left, ArrayRef<Num> right) {
  Nums sums;
  for (auto [a, b] : llvm::zip_equal(left, right))
    sums.push_back(a + b);
  return sums;
}

Nums combineSegments(Combiner combine, ArrayRef<Num> left,
                     ArrayRef<Num> right) {
  Nums record = select(right.back(), right.drop_back(),
                       combine(left.drop_back(), right.drop_back()));
  record.push_back(left.back() | right.back());
  return record;
}

namespace {
struct Level {
  Level(const Tree &tree, Num number)
      : count(tree.span.count), part(1 << number * tree.bitsPerLevel),
        group(1 << min((number + 1) * tree.bitsPerLevel, tree.blockBits)) {}

  Range getParents() const { return {0, count, group}; }
  /// The parent's own part counts too.
  Num countParts(Num parent) const {
    return divideUp(min(group, count - parent), part);
  }

  int64_t count;
  /// The positions in a part, and in a group.
  Num part;
  Num group;
};
} // namespace

void Tree::reduce(PrimitiveCode &code, const Records &records,
                  Combiner combine) const {
  int64_t size = records.size();
  Records inbox =
      records.allocateLike("received", ((1 << bitsPerLevel) - 1) * size);
  code.loop("level", divideUp(blockBits, bitsPerLevel), [&](Num number) {
    Level level(*this, number);
    code.round(span, {level.part, span.count, level.part}, [&](Num position) {
      Num offset = position % level.group;
      code.when(offset != 0, [&] {
        records.send(0, size, inbox, (offset / level.part - 1) * size,
                     span[position - offset]);
      });
    });
    code.round(span, level.getParents(), [&](Num parent) {
      code.loop("child", level.countParts(parent) - 1, [&](Num child) {
        code.loop("i", size, [&](Num i) {
          records.store(i,
                        combine(records.load(i), inbox.load(child * size + i)));
        });
      });
    });
  });
}

void Tree::broadcast(PrimitiveCode &code, const Records &records) const {
  Num numLevels = divideUp(blockBits, bitsPerLevel);
  code.loop("descent", numLevels, [&](Num descent) {
    Level level(*this, numLevels - 1 - descent);
    code.round(span, level.getParents(), [&](Num parent) {
      code.loop("child", 1, level.countParts(parent), [&](Num child) {
        records.send(0, records.size(), records, 0,
                     span[parent + child * level.part]);
      });
    });
  });
}

} // namespace mlir::grid
