//===- Word.h - Arithmetic on the elements of tensors -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ONNX_WORD_H
#define GRIDLOOM_LIB_ONNX_WORD_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Builders.h"

namespace mlir::grid::importer {

/// The type of a value whose elements have `type`, which may be unsigned.
Type dropSign(Type type);

/// The element type that ONNX numbers `code`, or null if Gridloom has none.
Type getElementType(MLIRContext *context, int64_t code);

/// `number` as a signless literal. An infinity gives an integer's extreme.
TypedAttr getLiteral(Type type, double number);

/// A scalar. Its operators emit the ops that suit its type, and take another
/// word or a number.
struct Word {
  bool isFloat() const { return isa<FloatType>(type); }
  bool isUnsigned() const {
    return type.isUnsignedInteger() || type.isInteger(1);
  }

  /// A literal of the same type.
  Word like(double number) const;
  static Word like(Word word) { return word; }
  /// As ONNX's Cast.
  Word to(Type target) const;

  template <typename Op, typename... Words>
  Word apply(Words... others) const {
    return {builder, Op::create(*builder, value, others.value...), type};
  }
  template <typename Float, typename Signed, typename Unsigned = Signed>
  Word combine(auto other) const {
    if (isFloat())
      return apply<Float>(like(other));
    return isUnsigned() ? apply<Unsigned>(like(other))
                        : apply<Signed>(like(other));
  }

  Word operator+(auto other) const {
    return combine<arith::AddFOp, arith::AddIOp>(other);
  }
  Word operator-(auto other) const {
    return combine<arith::SubFOp, arith::SubIOp>(other);
  }
  Word operator*(auto other) const {
    return combine<arith::MulFOp, arith::MulIOp>(other);
  }
  Word operator/(auto other) const {
    return combine<arith::DivFOp, arith::DivSIOp, arith::DivUIOp>(other);
  }
  Word operator-() const {
    return isFloat() ? apply<arith::NegFOp>() : like(0) - *this;
  }
  Word max(auto other) const {
    return combine<arith::MaximumFOp, arith::MaxSIOp, arith::MaxUIOp>(other);
  }
  Word min(auto other) const {
    return combine<arith::MinimumFOp, arith::MinSIOp, arith::MinUIOp>(other);
  }

  /// Integers are compared likewise.
  Word compare(arith::CmpFPredicate predicate, Word other) const;
  Word operator<(auto other) const {
    return compare(arith::CmpFPredicate::OLT, like(other));
  }
  Word operator<=(auto other) const {
    return compare(arith::CmpFPredicate::OLE, like(other));
  }
  Word operator>(auto other) const {
    return compare(arith::CmpFPredicate::OGT, like(other));
  }
  Word operator>=(auto other) const {
    return compare(arith::CmpFPredicate::OGE, like(other));
  }
  Word equals(auto other) const {
    return compare(arith::CmpFPredicate::OEQ, like(other));
  }
  Word differs(auto other) const {
    return compare(arith::CmpFPredicate::UNE, like(other));
  }
  /// `whenTrue` if this holds.
  Word select(Word whenTrue, auto whenFalse) const {
    return {builder,
            arith::SelectOp::create(*builder, value, whenTrue.value,
                                    whenTrue.like(whenFalse).value),
            whenTrue.type};
  }

  ImplicitLocOpBuilder *builder = nullptr;
  Value value;
  /// That of `value`, but with its sign.
  Type type;
};

using Words = ArrayRef<Word>;

} // namespace mlir::grid::importer

#endif // GRIDLOOM_LIB_ONNX_WORD_H
