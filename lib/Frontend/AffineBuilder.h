//===- AffineBuilder.h - Builds affine code wherever possible ---*- C++ -*-===//

#ifndef GRIDLOOM_LIB_FRONTEND_AFFINEBUILDER_H
#define GRIDLOOM_LIB_FRONTEND_AFFINEBUILDER_H

#include "Formulas.h"

#include "mlir/IR/Builders.h"

namespace mlir::grid::frontend {

using Values = SmallVector<Value, 4>;

/// Builds scalar code, loops, conditions and accesses to whole arrays. It knows
/// which integers are functions of the loops' variables, and emits affine ops
/// for them, whatever ops computed them. Otherwise it falls back to `scf` and
/// `memref` ops, which it marks as obstacles.
///
/// A body may be called any number of times: never if no iteration reaches it,
/// and more than once if its condition or bounds split into cases.
class AffineBuilder {
public:
  using Body = function_ref<FailureOr<Values>()>;
  using LoopBody = function_ref<FailureOr<Values>(Value, ValueRange)>;
  using WhileBody = function_ref<FailureOr<Values>(ValueRange)>;

  /// From the greatest of `lower` to below the least of `upper`, as indices.
  struct Bounds {
    Values lower;
    Values upper;
    Value step;
  };

  explicit AffineBuilder(Block &entry)
      : builder(OpBuilder::atBlockEnd(&entry)), entry(entry) {}

  OpBuilder &getBuilder() { return builder; }
  /// A builder for values that all the code can use.
  OpBuilder atEntry() { return OpBuilder::atBlockBegin(&entry); }

  Value getLiteral(Location loc, TypedAttr value);
  Value getIndex(Location loc, int64_t value) {
    return getLiteral(loc, builder.getIndexAttr(value));
  }

  /// Records the formula of a scalar op that was just built. Returns its
  /// result, or a literal if it folds.
  Value analyse(Value result);
  template <typename Op, typename... Args>
  Value create(Location loc, Args... args) {
    return analyse(Op::create(builder, loc, args...));
  }
  Value castIndex(Location loc, Value value, Type type);
  Value apply(Location loc, AffineExpr expr, ValueRange dims,
              ValueRange symbols = {});
  /// The results of `map`, whose dimensions come first in `operands`.
  Values apply(Location loc, AffineMap map, ValueRange operands);
  template <typename Op>
  Value reduce(Location loc, ValueRange values) {
    Value total = values.front();
    for (Value value : values.drop_front())
      total = create<Op>(loc, total, value);
    return total;
  }

  bool isAffine(Value value) const { return !formulas.lookup(value).empty(); }
  /// An upper bound on an affine value.
  int64_t getHighest(Value value) const;
  /// Whether `index` lies outside [0, `extent`) when this point is reached.
  Occurs findOutside(Value index, Value extent) const;
  /// Whether this point is reached with `condition` false.
  Occurs findFalse(Value condition) const;
  /// Fails if a value is not affine only because an argument was not given with
  /// `--arg`.
  LogicalResult checkGiven(Location loc, ValueRange values,
                           StringRef role) const;

  FailureOr<Values> emitIf(Location loc, Value condition, TypeRange types,
                           Body onTrue, Body onFalse);
  FailureOr<Values> emitFor(Location loc, const Bounds &bounds,
                            ValueRange initial, LoopBody body);
  /// `before` gives the condition, and then the values for `after`.
  FailureOr<Values> emitWhile(Location loc, ValueRange initial, TypeRange types,
                              WhileBody before, WhileBody after);
  /// Stores `stored` in a word of `array` or, if it is null, loads the word.
  FailureOr<Values> emitAccess(Location loc, Value array, ValueRange subscripts,
                               Value stored);

private:
  using CaseBody = function_ref<FailureOr<Values>(ArrayRef<AffineExpr>)>;

  /// What keeps some values from being affine.
  struct Origin {
    BlockArgument openArgument;
    bool isLoaded = false;
    bool isCarried = false;
  };

  Value materialise(Location loc, AffineExpr expr);
  /// The map of `exprs` over only the variables that they use.
  AffineMap compress(ArrayRef<AffineExpr> exprs, Values &operands);
  Occurs findAny(const Disjunction &condition) const;
  Origin findOrigin(ValueRange values) const;
  template <typename Terminator>
  FailureOr<Values> fill(Location loc, Block *block, Body body);

  FailureOr<Values> branch(Location loc, ArrayRef<Conjunction> alternatives,
                           TypeRange types, Body onTrue, Body onFalse);
  /// Calls `body` under each choice of one piece from every formula.
  FailureOr<Values> split(Location loc, ArrayRef<Formula> cases,
                          ArrayRef<AffineExpr> chosen, TypeRange types,
                          CaseBody body);
  FailureOr<Values> emitAffineFor(Location loc, ArrayRef<AffineExpr> lower,
                                  ArrayRef<AffineExpr> upper,
                                  ValueRange initial, LoopBody body);
  FailureOr<Values> emitUnitFor(Location loc, ValueRange lower,
                                ValueRange upper, ValueRange initial,
                                LoopBody body);
  FailureOr<Values> emitOpaqueFor(Location loc, const Bounds &bounds,
                                  ValueRange initial, LoopBody body);
  void markObstacle(Operation *op, ValueRange causes, StringRef role);

  OpBuilder builder;
  Block &entry;
  Domain domain;
  Formulas formulas{domain};
  SmallVector<Value> variables;
  DenseMap<Attribute, Value> literals;
  /// Whether a condition on data encloses this point. The domain may then
  /// include iterations that never run.
  bool isGuarded = false;
  unsigned nesting = 0;
  int64_t numBlocks = 0;
};

} // namespace mlir::grid::frontend

#endif // GRIDLOOM_LIB_FRONTEND_AFFINEBUILDER_H
