//===- Mergesort.cpp - The 2-D mergesort ----------------------------------===//
//
// Over Z-order, merging blocks of doubling size sorts the quadrants of a
// square, merges the top pair and the bottom pair, and then the two.
//
// A block holds a sorted run A and then a run B. A merge finds how many words
// of A lie below each quarter of the ranks, routes to each quadrant its piece
// of A and its piece of B, and recurses. A[i] lies below rank r unless B[r - 1
// - i] is less, so each split takes one message per word and one sum.
//
//===----------------------------------------------------------------------===//

#include "CurveTrees.h"
#include "Sorting.h"

namespace mlir::grid {

namespace {
/// The block that a processor is in, at one level of a merge.
struct Square {
  Square(const Sequence &sequence, Num position, Num bits)
      : span(sequence.span), size(sequence.records.size()),
        first(position >> bits << bits), own((position - first) * size),
        length(min(1 << bits, span.count - first) * size),
        quarter((1 << max(bits - 2, 0)) * size) {}

  /// The first rank of a quadrant. A block of two processors has two.
  Num getRank(Num quadrant) const { return min(quadrant * quarter, length); }
  Processor getHolder(Num word) const { return span[first + word / size]; }

  Span span;
  int64_t size;
  /// The first position.
  Num first;
  /// The number of words before the processor's own, in the block, and in a
  /// quadrant.
  Num own;
  Num length;
  Num quarter;
};

class Mergesort {
public:
  Mergesort(PrimitiveCode &code, const Sequence &sequence)
      : code(code), sequence(sequence), span(sequence.span),
        size(sequence.records.size()), words(sequence.records),
        probes(words.allocateLike("probes", size)),
        lengthOfA(code.allocate("length", code.builder.getIndexType(), 1)),
        splits(code.allocate("splits", code.builder.getIndexType(), 3)) {}

  void merge(Num bits);

private:
  void sendProbes(Num bits, Num quadrant);
  void countBelow(Num bits, Num quadrant);
  void route(Num bits);

  PrimitiveCode &code;
  const Sequence &sequence;
  Span span;
  int64_t size;
  const Records &words;
  Records probes;
  /// Every processor holds these for its own block. A split is the number of
  /// words of A that go before the second, third or fourth quadrant.
  Words lengthOfA;
  Words splits;
};
} // namespace

void Mergesort::sendProbes(Num bits, Num quadrant) {
  code.round(span, [&](Num position) {
    Square block(sequence, position, bits);
    Num a = lengthOfA[0];
    // B[j] is word a + j, and meets A[rank - 1 - j] if there is one.
    Num rank = block.getRank(quadrant);
    code.loop("slot", max(max(a, rank) - block.own, 0),
              min(a + rank - block.own, size), [&](Num slot) {
                Num i = a + rank - 1 - (block.own + slot);
                words.send(slot, 1, probes, i % size, block.getHolder(i));
              });
  });
}

void Mergesort::countBelow(Num bits, Num quadrant) {
  code.round(span, [&](Num position) {
    Square block(sequence, position, bits);
    Num a = lengthOfA[0];
    Num rank = block.getRank(quadrant);
    // The first words of A are below the rank even if all of B is.
    Num end = max(min(min(a, rank) - block.own, size), 0);
    Num certain = max(min(rank - (block.length - a) - block.own, end), 0);
    splits[quadrant - 1] =
        code.fold("slot", certain, end, certain,
                  [&](Num slot, ArrayRef<Num> count) -> Nums {
                    Num isAbove =
                        sequence.isLess(probes.load(slot), words.load(slot));
                    return {select(isAbove, count[0], count[0] + 1)};
                  })[0];
  });
}

void Mergesort::route(Num bits) {
  code.round(span, [&](Num position) {
    Square block(sequence, position, bits);
    Num a = lengthOfA[0];
    // Sends those of the processor's words that are in a piece.
    auto sendPiece = [&](Num first, Num end, Num to) {
      code.loop("word", max(first, block.own), min(end, block.own + size),
                [&](Num word) {
                  Num place = to + word - first;
                  words.send(word - block.own, 1, words, place % size,
                             block.getHolder(place));
                });
    };
    code.fold("quadrant", 0, 4, Num(0),
              [&](Num quadrant, ArrayRef<Num> held) -> Nums {
                Num rank = block.getRank(quadrant);
                Num firstA = held[0];
                Num endA = select(quadrant == 3, a, splits[min(quadrant, 2)]);
                sendPiece(firstA, endA, rank);
                sendPiece(a + rank - firstA,
                          a + block.getRank(quadrant + 1) - endA,
                          rank + endA - firstA);
                code.when(block.own / block.quarter == quadrant,
                          [&] { lengthOfA[0] = endA - firstA; });
                return {endA};
              });
  });
}

/// Merges the two halves of each block of 2^bits processors.
void Mergesort::merge(Num bits) {
  code.round(span, [&](Num position) {
    lengthOfA[0] =
        min((1 << (bits - 1)) * size, Square(sequence, position, bits).length);
  });
  code.loop("level", divideUp(bits, 2), [&](Num level) {
    Num blockBits = bits - 2 * level;
    code.loop("quadrant", 1, 4, [&](Num quadrant) {
      sendProbes(blockBits, quadrant);
      countBelow(blockBits, quadrant);
    });
    Tree{.span = span, .blockBits = blockBits}.allReduce(code, {code, splits},
                                                         addRecords);
    route(blockBits);
  });
  if (size > 1)
    code.round(span, [&](Num) {
      mergeRuns(code, sequence, 0, lengthOfA[0], size, probes);
      probes.copy(0, size, words, 0);
    });
}

void mergesort(PrimitiveCode &code, const Sequence &sequence) {
  sortLocally(code, sequence);
  Mergesort sorter(code, sequence);
  code.loop("bits", 1, llvm::Log2_64_Ceil(sequence.span.count) + 1,
            [&](Num bits) { sorter.merge(bits); });
}

} // namespace mlir::grid
