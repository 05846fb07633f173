//===- Code.h - Scalar code, written as C++ ---------------------*- C++ -*-===//
//
// Arithmetic on a `Num` emits the op that does it, so that an algorithm reads
// as the program which it generates.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_ALGORITHMS_CODE_H
#define GRIDLOOM_ALGORITHMS_CODE_H

#include "mlir/IR/Builders.h"

namespace mlir::grid {

class Code;

/// A scalar of the generated program. A literal takes the type of the other
/// operand, or else is an index. Integers are signed, and division truncates.
class Num {
public:
  Num(int64_t literal = 0) : literal(literal) {}
  Num(Code &code, Value value);

  std::optional<int64_t> getLiteral() const {
    return value ? std::nullopt : std::optional(literal);
  }
  /// These are null for a literal.
  Code *getCode() const { return code; }
  Value getValue() const { return value; }
  Type getType() const { return value ? value.getType() : Type(); }

private:
  Code *code = nullptr;
  Value value;
  int64_t literal = 0;
};

using Nums = SmallVector<Num, 4>;

Num operator+(Num a, Num b);
Num operator-(Num a, Num b);
Num operator*(Num a, Num b);
Num operator/(Num a, Num b);
Num operator%(Num a, Num b);
Num operator<<(Num a, Num b);
Num operator>>(Num a, Num b);
Num operator&(Num a, Num b);
Num operator|(Num a, Num b);
Num operator^(Num a, Num b);
/// Comparisons are of integers, and give an `i1`.
Num operator==(Num a, Num b);
Num operator!=(Num a, Num b);
Num operator<(Num a, Num b);
Num operator<=(Num a, Num b);
Num operator>(Num a, Num b);
Num operator>=(Num a, Num b);
Num operator!(Num condition);
Num min(Num a, Num b);
Num max(Num a, Num b);
Num select(Num condition, Num onTrue, Num onFalse);
Nums select(Num condition, ArrayRef<Num> onTrue, ArrayRef<Num> onFalse);
/// For a dividend that is not negative.
inline Num divideUp(Num a, Num b) { return (a + b - 1) / b; }
/// `table[index]`.
Num lookUp(ArrayRef<int64_t> table, Num index);
/// The row-major number of a point in a box, and the point with a number.
Num flatten(ArrayRef<Num> point, ArrayRef<int64_t> extents);
Nums unflatten(Num number, ArrayRef<int64_t> extents);
/// The results of `map`, whose dimensions come first in `inputs`.
Nums evaluate(AffineMap map, ArrayRef<Num> inputs);

/// A word of a memref. Using it as a `Num` loads it, and assigning stores.
class Word {
public:
  Word(Code &code, Value memory, ArrayRef<Num> subscripts)
      : code(code), memory(memory), subscripts(subscripts) {}
  Word(const Word &) = default;

  operator Num() const;
  Word &operator=(Num word);
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): It copies a word.
  Word &operator=(const Word &other) {
    *this = Num(other);
    return *this;
  }

private:
  Code &code;
  Value memory;
  Nums subscripts;
};

/// Emits scalar code. The destructor erases the emitted ops that are dead.
class Code {
public:
  using Body = function_ref<void()>;

  /// Starts at the position of `start`.
  Code(const OpBuilder &start, Location location);
  Code(const Code &) = delete;
  Code &operator=(const Code &) = delete;
  ~Code();

  /// `number` as a value; a literal gets `type`, or else is an index.
  Value get(Num number, Type type = {});
  OpFoldResult getMixed(Num number);
  SmallVector<OpFoldResult> getMixed(ArrayRef<Num> numbers);
  Nums getNums(ArrayRef<OpFoldResult> mixed);
  Num constant(Type type, int64_t number) { return {*this, get(number, type)}; }
  Num real(Type type, double number);
  template <typename Op, typename... Args>
  Num make(const Args &...args) {
    return {*this, builder.createOrFold<Op>(args...)};
  }

  /// The loops count from `first` up to but excluding `end`.
  void loop(StringRef name, Num first, Num end, function_ref<void(Num)> body);
  void loop(StringRef name, Num end, function_ref<void(Num)> body) {
    loop(name, 0, end, body);
  }
  /// A loop that passes values from each iteration to the next.
  Nums fold(StringRef name, Num first, Num end, ArrayRef<Num> initial,
            function_ref<Nums(Num, ArrayRef<Num>)> body);
  /// Loops over a box from 0, in row-major order.
  void forEachPoint(ArrayRef<Num> extents,
                    function_ref<void(ArrayRef<Num>)> body);
  void forEachPoint(ArrayRef<int64_t> extents,
                    function_ref<void(ArrayRef<Num>)> body) {
    forEachPoint(Nums(extents.begin(), extents.end()), body);
  }
  /// Emits the time loop of a pipeline, in which `slices` slices move along
  /// `length` positions, one position per iteration. `body` gets the half-open
  /// range of positions that hold a slice, and a function from a position to
  /// its slice.
  using SliceAt = function_ref<Num(Num)>;
  void pipeline(int64_t length, int64_t slices, bool backward,
                function_ref<void(Num, Num, SliceAt)> body);
  void when(Num condition, Body then, Body otherwise = nullptr);
  /// Stops the program with `message` unless `condition` holds.
  void require(Num condition, const Twine &message);

  ImplicitLocOpBuilder builder;

protected:
  /// The op in the starting block that encloses the insertion point, or null if
  /// the insertion point is directly in that block.
  Operation *getOutermost() const;

private:
  /// The first op that was emitted. The other constants follow it.
  Operation *anchor;
  DenseMap<Attribute, Value> constants;
};

} // namespace mlir::grid

#endif // GRIDLOOM_ALGORITHMS_CODE_H
