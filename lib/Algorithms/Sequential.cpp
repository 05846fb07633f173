//===- Sequential.cpp - Primitives as plain loops for one core ------------===//

#include "gridloom/Algorithms/Code.h"

#include "gridloom/Algorithms/Algorithms.h"
#include "gridloom/Algorithms/Inexact.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numbers>

namespace mlir::grid {

namespace {
/// A memref of one dimension.
struct Vector {
  static Vector allocate(Code &code, Type word, Num length) {
    return {code, memref::AllocOp::create(
                      code.builder, MemRefType::get(ShapedType::kDynamic, word),
                      code.get(length))};
  }

  Word operator[](Num index) const { return {code, memory, index}; }
  Num size() const { return code.make<memref::DimOp>(memory, 0); }
  void free() const { memref::DeallocOp::create(code.builder, memory); }

  Code &code;
  Value memory;
};
} // namespace

/// The order of `grid.sort`.
static Num comesBefore(Code &code, Num a, Num b) {
  if (a.getType().isInteger(1))
    return (!a) & b;
  if (!isa<FloatType>(a.getType()))
    return a < b;
  using enum arith::CmpFPredicate;
  auto test = [&](arith::CmpFPredicate predicate, Num x, Num y) {
    return code.make<arith::CmpFOp>(predicate, x.getValue(), y.getValue());
  };
  Num one = code.constant(a.getType(), 1);
  return test(OLT, a, b) | (test(ORD, a, a) & test(UNO, b, b)) |
         (test(OEQ, a, b) & test(OLT, one / a, one / b));
}

/// The ceiling of log2(`length`).
static Num countDoublings(Code &code, Num length) {
  return code.fold("bit", 0, 62, Num(0),
                   [&](Num bit, ArrayRef<Num> count) -> Nums {
                     return {select((1 << bit) < length, bit + 1, count[0])};
                   })[0];
}

/// Heapsort.
static void sort(Code &code, const Vector &words) {
  Num length = words.size();
  Num height = countDoublings(code, length);
  auto exchange = [&](Num i, Num j) {
    Num first = words[i];
    words[i] = words[j];
    words[j] = first;
  };
  auto sink = [&](Num start, Num end) {
    code.fold("level", 0, height, start, [&](Num, ArrayRef<Num> held) -> Nums {
      Num largest = held[0];
      for (int64_t side : {1, 2}) {
        Num child = 2 * held[0] + side;
        Num isLarger =
            comesBefore(code, words[largest], words[min(child, end - 1)]);
        largest = select((child < end) & isLarger, child, largest);
      }
      exchange(held[0], largest);
      return {largest};
    });
  };
  code.loop("i", length / 2, [&](Num i) { sink(length / 2 - 1 - i, length); });
  code.loop("i", 1, length, [&](Num i) {
    exchange(0, length - i);
    sink(0, length - i);
  });
}

static void expand(Code &code, SelectOp op) {
  Vector words{code, op.getArray()};
  Vector sorted = Vector::allocate(
      code, op.getArray().getType().getElementType(), words.size());
  code.loop("i", words.size(), [&](Num i) { sorted[i] = words[i]; });
  sort(code, sorted);
  Num rank = isa<MemRefType>(op.getRank().getType())
                 ? Num(Word(code, op.getRank(), {}))
                 : Num(code, op.getRank());
  Vector{code, op.getOut()}[0] = sorted[rank];
  sorted.free();
}

/// How far any bin of an FFT in `word` may lie from that of one in f64. Each
/// word of the input passes through one twiddle and one sum in each pass. With
/// the twiddle's own error, these change it by less than 8 roundings.
static Num boundError(Code &code, FloatType word, Num magnitudes, Num passes) {
  double rounding =
      std::ldexp(1, -static_cast<int>(word.getFPMantissaWidth())) + 0x1p-53;
  return code.real(magnitudes.getType(), 8 * rounding) * (passes + 1) *
         magnitudes;
}

/// Stockham's FFT, in f64 whatever the words are.
static void expand(Code &code, FftOp op) {
  Type wide = code.builder.getF64Type();
  auto word = cast<FloatType>(op.getReal().getType().getElementType());
  std::array<Vector, 2> given = {
      {{code, op.getReal()}, {code, op.getImaginary()}}};
  Num length = given[0].size();
  Num half = length / 2;
  // Each holds the real parts, and then the imaginary ones.
  Vector from = Vector::allocate(code, wide, 2 * length);
  Vector to = Vector::allocate(code, wide, 2 * length);
  auto toReal = [&](Num number) {
    Num integer = code.make<arith::IndexCastOp>(code.builder.getI64Type(),
                                                code.get(number));
    return code.make<arith::SIToFPOp>(wide, integer.getValue());
  };
  auto forEachWord = [&](function_ref<void(Word, Word)> body) {
    for (int64_t part : {0, 1})
      code.loop("i", length,
                [&](Num i) { body(given[part][i], from[part * length + i]); });
  };

  forEachWord([&](Num narrow, Word own) {
    own = word == wide ? narrow
                       : code.make<arith::ExtFOp>(wide, narrow.getValue());
  });
  // The rounding error of a subnormal is absolute, not relative.
  Num least =
      code.real(wide, APFloat::getSmallestNormalized(word.getFloatSemantics())
                          .convertToDouble());
  Num magnitudes =
      code.fold("i", 0, 2 * length, code.real(wide, 0),
                [&](Num i, ArrayRef<Num> sum) -> Nums {
                  return {sum[0] + least +
                          code.make<math::AbsFOp>(Num(from[i]).getValue())};
                })[0];
  Num passes = countDoublings(code, length);
  Num error = boundError(code, word, magnitudes, toReal(passes));
  code.loop("pass", passes, [&](Num pass) {
    Num done = 1 << pass;
    code.loop("i", half, [&](Num i) {
      Num k = i % done;
      Value angle =
          (code.real(wide, -std::numbers::pi) * toReal(k) / toReal(done))
              .getValue();
      Num cosine = code.make<math::CosOp>(angle);
      Num sine = code.make<math::SinOp>(angle);
      Num re = from[half + i];
      Num im = from[length + half + i];
      for (auto [offset, turned] :
           {std::pair(Num(0), re * cosine - im * sine),
            std::pair(length, re * sine + im * cosine)}) {
        to[offset + 2 * i - k] = from[offset + i] + turned;
        to[offset + 2 * i - k + done] = from[offset + i] - turned;
      }
    });
    memref::CopyOp::create(code.builder, to.memory, from.memory);
  });
  forEachWord([&](Word narrow, Num own) {
    auto inexact = arith::SelectOp::create(
        code.builder, code.get(1, code.builder.getI1Type()), own.getValue(),
        error.getValue());
    inexact->setAttr(kInexactAttr, code.builder.getUnitAttr());
    own = {code, inexact};
    narrow =
        word == wide ? own : code.make<arith::TruncFOp>(word, own.getValue());
  });
  from.free();
  to.free();
}

static void expand(Code &code, MatmulOp op) {
  ArrayRef<int64_t> left = op.getLeft().getType().getShape();
  code.forEachPoint(left, [&](ArrayRef<Num> ik) {
    code.loop("n", op.getRight().getType().getDimSize(1), [&](Num j) {
      Word sum(code, op.getSum(), {ik[0], j});
      Num next = sum + Word(code, op.getLeft(), ik) *
                           Word(code, op.getRight(), {ik[1], j});
      markReorderable(next.getValue().getDefiningOp());
      sum = next;
    });
  });
}

template <typename Lookup>
static void moveRows(Code &code, Lookup op) {
  ArrayRef<int64_t> shape = op.getTable().getType().getShape();
  code.forEachPoint(op.getRows().getType().getShape(), [&](ArrayRef<Num> word) {
    Nums entry(word);
    Nums subscripts;
    for (int64_t dimension : llvm::seq(std::ssize(shape))) {
      entry.back() = dimension;
      subscripts.push_back(Word(code, op.getAt(), entry));
    }
    subscripts.back() = subscripts.back() + word.back();
    Word inTable(code, op.getTable(), subscripts);
    Word inRows(code, op.getRows(), word);
    if constexpr (std::is_same_v<Lookup, ReadRowsOp>)
      inRows = inTable;
    else
      inTable = inRows;
  });
}

void expandSequentially(Operation *op) {
  op->getContext()->loadDialect<math::MathDialect>();
  if (auto pram = dyn_cast<PramOp>(op)) {
    // Hoist the allocas, which would overflow the stack inside a loop.
    pram.walk([&](memref::AllocaOp word) { word->moveBefore(op); });
    op->getBlock()->getOperations().splice(op->getIterator(),
                                           pram.getBody()->getOperations());
  } else {
    Code code(OpBuilder(op), op->getLoc());
    TypeSwitch<Operation *>(op)
        .Case([&](SortOp each) { sort(code, {code, each.getArray()}); })
        .Case<ReadRowsOp, WriteRowsOp>([&](auto each) { moveRows(code, each); })
        .Case<SelectOp, FftOp, MatmulOp>(
            [&](auto each) { expand(code, each); });
  }
  op->erase();
}

} // namespace mlir::grid
