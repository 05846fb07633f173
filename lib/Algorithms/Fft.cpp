//===- Fft.cpp - The four-step FFT ----------------------------------------===//
//
// A transform splits the bits of an index in two. It transforms over the lower
// half, multiplies by twiddles, transposes the halves, and transforms over the
// upper half, each recursively. Along Z-order the words that differ only in low
// bits lie on a compact subgrid, so the first transposition outweighs the rest.
//
// The recursion ends at a digit: as many bits as index one processor's words.
// It is emitted as one loop over the digits. Between two digits come the
// twiddle and the transposition of the split that separates them, merged with
// the transpositions that would undo finished splits. The input is loaded in
// bit-reversed order, which leaves the result in natural order.
//
//===----------------------------------------------------------------------===//

#include "Array.h"
#include "Emitters.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

namespace mlir::grid {

namespace {
struct Complex {
  Complex operator+(const Complex &z) const { return {re + z.re, im + z.im}; }
  Complex operator-(const Complex &z) const { return {re - z.re, im - z.im}; }
  Complex operator*(const Complex &z) const {
    return {re * z.re - im * z.im, re * z.im + im * z.re};
  }

  Num re;
  Num im;
};

/// The bits from `first` up to but excluding `end`.
struct BitRange {
  Num getWidth() const { return end - first; }
  Num read(Num number) const {
    return number >> first & ((1 << getWidth()) - 1);
  }

  Num first;
  Num end;
};

class FourStep {
public:
  FourStep(PrimitiveCode &code, FftOp op);

  void emit();

private:
  BitRange getBitRange(Num firstDigit, Num endDigit) const {
    return {min(firstDigit * slotBits, bits), min(endDigit * slotBits, bits)};
  }
  Num descend(Num digit, function_ref<Num(Num, BitRange, BitRange)> step);
  Num getPlace(Num digit, Num index);
  Num getIndex(Num digit, Num place);
  Num reverse(Num number, Num width);
  Complex getRoot(Num power, Num orderBits);
  Complex getTwiddle(Num digit, Num index);
  Complex load(Num slot) const { return {re[slot], im[slot]}; }
  void forEachWord(Num digit, function_ref<void(Num, Complex)> body);
  void transformLocally(Num digit);

  PrimitiveCode &code;
  Array real;
  Array imaginary;
  int64_t bits;
  int64_t slotBits;
  int64_t size;
  int64_t numDigits;
  Span span;
  Words re;
  Words im;
};
} // namespace

FourStep::FourStep(PrimitiveCode &code, FftOp op)
    : code(code), real(code, op.getReal()), imaginary(code, op.getImaginary()),
      bits(llvm::Log2_64(real.size())),
      slotBits(std::max<int64_t>(bits - llvm::Log2_64(code.grid.size()), 1)),
      size(int64_t{1} << slotBits),
      numDigits(llvm::divideCeilSigned(bits, slotBits)),
      span{Curve::ZOrder, real.size() / size},
      re(code.allocate("re", real.getWordType(), size)),
      im(code.allocate("im", real.getWordType(), size)) {}

/// Follows the recursive splits down to `digit`. At each, `step` gets an
/// accumulator, the half that contains the digit, and the other half. Once only
/// the digit is left, the other half is empty.
Num FourStep::descend(Num digit,
                      function_ref<Num(Num, BitRange, BitRange)> step) {
  return code.fold("split", 0, llvm::Log2_64_Ceil(numDigits), {0, 0, numDigits},
                   [&](Num, ArrayRef<Num> held) -> Nums {
                     Num first = held[1];
                     Num end = held[2];
                     Num middle = (first + end + 1) >> 1;
                     Nums own =
                         select(digit < middle, {first, middle}, {middle, end});
                     Nums other =
                         select(digit < middle, {middle, end}, {first, middle});
                     return {step(held[0], getBitRange(own[0], own[1]),
                                  getBitRange(other[0], other[1])),
                             own[0], own[1]};
                   })[0];
}

/// Where a word lies while `digit` is transformed: at each split, the half that
/// has the digit gives the lower bits.
Num FourStep::getPlace(Num digit, Num index) {
  return getBitRange(digit, digit + 1).read(index) |
         descend(digit, [&](Num place, BitRange own, BitRange other) {
           return place | (other.read(index) << own.getWidth());
         });
}

/// The inverse of `getPlace`.
Num FourStep::getIndex(Num digit, Num place) {
  BitRange low = getBitRange(digit, digit + 1);
  return BitRange{0, low.getWidth()}.read(place) << low.first |
         descend(digit, [&](Num index, BitRange own, BitRange other) {
           BitRange above{own.getWidth(), own.getWidth() + other.getWidth()};
           return index | (above.read(place) << other.first);
         });
}

Num FourStep::reverse(Num number, Num width) {
  return code.fold("bit", 0, width, Num(0),
                   [&](Num bit, ArrayRef<Num> held) -> Nums {
                     return {(held[0] << 1) | (number >> bit & 1)};
                   })[0];
}

/// exp(-2πi power / 2^orderBits), which depends on no data and so is free.
Complex FourStep::getRoot(Num power, Num orderBits) {
  Type wide = code.builder.getF64Type();
  auto toReal = [&](Num number) {
    Num integer = code.make<arith::IndexCastOp>(code.builder.getI64Type(),
                                                code.get(number));
    return code.make<arith::SIToFPOp>(wide, integer.getValue());
  };
  auto narrow = [&](Num number) {
    Type word = real.getWordType();
    return word == wide ? number
                        : code.make<arith::TruncFOp>(word, number.getValue());
  };
  Value angle = (code.real(wide, -2 * std::numbers::pi) * toReal(power) /
                 toReal(1 << orderBits))
                    .getValue();
  return {narrow(code.make<math::CosOp>(angle)),
          narrow(code.make<math::SinOp>(angle))};
}

/// The factor of a word at the split whose upper half starts with `digit`.
Complex FourStep::getTwiddle(Num digit, Num index) {
  Num middle = digit * slotBits;
  // The split between this digit and the previous one is the last at which the
  // descent takes the upper half. That half is still in bit-reversed order.
  Num power = descend(digit, [&](Num found, BitRange own, BitRange other) {
    Num product = other.read(index) * reverse(own.read(index), own.getWidth());
    return select((other.end == middle) & (other.first < middle),
                  product << (bits - own.getWidth() - other.getWidth()), found);
  });
  return getRoot(power, bits);
}

/// A round that gives `body` the index and the value of each word.
void FourStep::forEachWord(Num digit, function_ref<void(Num, Complex)> body) {
  code.round(span, [&](Num position) {
    code.loop("slot", size, [&](Num slot) {
      body(getIndex(digit, position * size + slot), load(slot));
    });
  });
}

/// Radix-2 butterflies over the bits of a digit.
void FourStep::transformLocally(Num digit) {
  auto butterflies = [&](Num bit, bool hasRoots) {
    code.loop("pair", size / 2, [&](Num pair) {
      Num offset = pair & ((1 << bit) - 1);
      Num low = 2 * pair - offset;
      Num high = low + (1 << bit);
      Complex a = load(low);
      Complex b = hasRoots ? load(high) * getRoot(offset, bit + 1) : load(high);
      for (auto [slot, z] : {std::pair(low, a + b), std::pair(high, a - b)}) {
        re[slot] = z.re;
        im[slot] = z.im;
      }
    });
  };
  code.round(span, [&](Num) {
    butterflies(0, /*hasRoots=*/false);
    if (slotBits > 1)
      code.loop("bit", 1, getBitRange(digit, digit + 1).getWidth(),
                [&](Num bit) { butterflies(bit, /*hasRoots=*/true); });
  });
}

void FourStep::emit() {
  auto sendWord = [&](Num word, const Words &dest, Num place) {
    code.sendWord(word, dest, place & (size - 1), span[place >> slotBits]);
  };
  real.round([&](ArrayRef<Num> here) {
    for (auto [array, dest] : {std::tie(real, re), std::tie(imaginary, im)})
      array.forEachOwn(here, [&](ArrayRef<Num> i, Num word) {
        sendWord(word, dest, reverse(i[0], bits));
      });
  });
  code.loop("digit", numDigits, [&](Num digit) {
    code.when(digit > 0, [&] {
      forEachWord(digit - 1, [&](Num index, Complex word) {
        Complex turned = word * getTwiddle(digit, index);
        Num place = getPlace(digit, index);
        sendWord(turned.re, re, place);
        sendWord(turned.im, im, place);
      });
    });
    transformLocally(digit);
  });
  forEachWord(numDigits - 1, [&](Num index, Complex word) {
    real.put(index, word.re);
    imaginary.put(index, word.im);
  });
}

void emitFft(PrimitiveCode &code, FftOp op) {
  if (op.getReal().getType().getNumElements() > 1)
    FourStep(code, op).emit();
}

} // namespace mlir::grid
