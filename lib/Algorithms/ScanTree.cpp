//===- ScanTree.cpp - A scan in constant memory ---------------------------===//
//
// A node of height h covers 4^h positions, and is stored at offset h from the
// first of them. Totals go up, and each node keeps the running sums of its four
// quarters. On the way down, along the same wires, it passes each quarter the
// sum of all that precedes it.
//
// Nodes of heights g < h share a processor only if g = h modulo 4^g. So a
// processor holds at most its leaf, one node of height 1 and one higher node.
// At the end of the span, a node with one quarter is left out, and a partial
// quarter does not send its total, which nothing needs.
//
//===----------------------------------------------------------------------===//

#include "CurveTrees.h"

#include "gridloom/Dialect/Word.h"

namespace mlir::grid {

namespace {
class ScanTree {
public:
  ScanTree(PrimitiveCode &code, Span span, const Records &records,
           Combiner combine)
      : code(code), span(span), records(records), combine(combine),
        size(records.size()), nodes(records.allocateLike("nodes", 11 * size)) {}

  void emit();

private:
  static Num getWordWidth(Num height) { return 1 << 2 * height; }
  /// Entry 0 of a node is what precedes it, and entry k the sum of its first k
  /// quarters. A leaf has one entry.
  Num getSlot(Num height, Num entry) const {
    return select(height == 0, 0, (select(height == 1, 1, 6) + entry) * size);
  }
  /// Combines one entry of a node into a later one.
  void accumulate(Num height, Num from, Num into);
  /// A round on the nodes of a height. `body` gets the first position of each.
  void roundOnNodes(Num height, function_ref<void(Num)> body);
  void goUp(Num height);
  void goDown(Num height);

  PrimitiveCode &code;
  Span span;
  const Records &records;
  Combiner combine;
  int64_t size;
  Records nodes;
};
} // namespace

void ScanTree::accumulate(Num height, Num from, Num into) {
  code.loop("i", size, [&](Num i) {
    Num slot = getSlot(height, into) + i;
    nodes.store(
        slot, combine(nodes.load(getSlot(height, from) + i), nodes.load(slot)));
  });
}

void ScanTree::roundOnNodes(Num height, function_ref<void(Num)> body) {
  Num end = span.count - getWordWidth(height - 1) + height;
  code.round(span, {height, end, getWordWidth(height)},
             [&](Num position) { body(position - height); });
}

void ScanTree::goUp(Num height) {
  Num quarter = getWordWidth(height - 1);
  Range full{height - 1, span.count - quarter + height, quarter};
  code.round(span, full, [&](Num position) {
    Num first = position - (height - 1);
    Num parent = first - first % getWordWidth(height);
    code.when(parent + quarter < span.count, [&] {
      nodes.send(getSlot(height - 1, 4), size, nodes,
                 getSlot(height, (first - parent) / quarter + 1),
                 span[parent + height]);
    });
  });
  roundOnNodes(height, [&](Num first) {
    code.loop("k", 1, min(4, (span.count - first) / quarter),
              [&](Num k) { accumulate(height, k, k + 1); });
  });
}

void ScanTree::goDown(Num height) {
  Num quarter = getWordWidth(height - 1);
  auto forEachQuarter = [&](Num first, Num from, function_ref<void(Num)> body) {
    code.loop("k", from, min(4, divideUp(span.count - first, quarter)), body);
  };
  roundOnNodes(height, [&](Num first) {
    code.when(first > 0, [&] {
      forEachQuarter(first, 1, [&](Num k) { accumulate(height, 0, k); });
    });
  });
  roundOnNodes(height, [&](Num first) {
    forEachQuarter(first, 0, [&](Num k) {
      Num child = first + k * quarter;
      Num childHeight = code.fold(
          "h", 0, height - 1, Num(0), [&](Num h, ArrayRef<Num> found) -> Nums {
            return {
                select(child + getWordWidth(h) < span.count, h + 1, found[0])};
          })[0];
      nodes.send(getSlot(height, k), size, nodes, getSlot(childHeight, 0),
                 span[child + childHeight]);
    });
  });
}

void ScanTree::emit() {
  int64_t top = (llvm::Log2_64_Ceil(span.count) + 1) / 2;
  code.round(span, [&](Num) { records.copy(0, size, nodes, 0); });
  code.loop("height", 1, top + 1, [&](Num height) { goUp(height); });
  code.loop("descent", top, [&](Num descent) { goDown(top - descent); });
  code.round(span, {1, span.count},
             [&](Num) { nodes.copy(0, size, records, 0); });
}

void scanExclusive(PrimitiveCode &code, Span span, const Records &records,
                   Combiner combine) {
  if (span.count > 1)
    ScanTree(code, span, records, combine).emit();
}

} // namespace mlir::grid
