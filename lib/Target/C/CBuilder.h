//===- CBuilder.h - Short ways to write EmitC -------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_TARGET_C_CBUILDER_H
#define GRIDLOOM_LIB_TARGET_C_CBUILDER_H

#include "gridloom/Machine/Geometry.h"

#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "mlir/IR/Builders.h"

namespace mlir::grid::target {

/// Marks an `emitc.call_opaque` that only gives a value.
inline constexpr StringLiteral kPureAttr = "pure";
/// Marks an array parameter that alone reaches its words.
inline constexpr StringLiteral kRestrictAttr = "emitc.restrict";

/// Whether `op` only computes, or reads, its one result.
bool isExpression(Operation *op);

/// Erases the expressions and variables under `root` that nothing reads.
void eraseUnread(Operation *root);

/// Names `value`, unless it is a literal or already stands for something else.
void suggestName(Value value, StringRef name);

struct Parameter {
  Type type;
  std::string name;
};

class CBuilder : public ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  /// An `i1` is a `bool`. Other integers are sign-extended to 8, 16, 32 or 64
  /// bits, and a float of 16 bits is held as its bits.
  Type getCType(Type word);
  Type getOpaque(StringRef name) { return getType<emitc::OpaqueType>(name); }
  Type getPointer(StringRef pointee) {
    return emitc::PointerType::get(getOpaque(pointee));
  }

  Value getLiteral(const Twine &text, Type type);
  Value getNumber(int64_t number);
  Value getConstant(TypedAttr word);
  Value getCurve(Curve curve);
  /// An array of `int64_t`. A buffer of rank 0 counts as one of a single word,
  /// so an empty list gives one of `otherwise`.
  Value getList(ValueRange numbers, int64_t otherwise);
  /// The number of the processor that `coordinates` name.
  Value getProcessor(Curve curve, ValueRange coordinates);

  /// Calls a function that only gives a value.
  Value apply(const Twine &callee, Type result, ValueRange operands = {});
  Value call(const Twine &callee, Type result, ValueRange operands);
  void call(const Twine &callee, ValueRange operands = {});
  Value convert(Value value, Type type);
  /// The result has the type of `a`.
  template <typename Op>
  Value combine(Value a, Value b) {
    return Op::create(*this, a.getType(), spellWide(a, b), b);
  }
  Value compare(emitc::CmpPredicate predicate, Value a, Value b);
  Value negate(Value condition);
  Value select(Value condition, Value a, Value b);
  void require(Value condition, StringRef message);

  Value declare(Value initial, StringRef name);
  Value getElement(Value arrayOrPointer, ValueRange subscripts);
  Value load(Value place);
  void assign(Value place, Value value);
  void comment(const Twine &text);
  /// Leaves the builder in its empty body. `result` is null for `void`.
  emitc::FuncOp startFunction(StringRef specifier, Type result, StringRef name,
                              ArrayRef<Parameter> parameters);

private:
  /// `a`, so that C does not take two literals of 64 bits for `int`s.
  Value spellWide(Value a, Value b);
};

} // namespace mlir::grid::target

#endif // GRIDLOOM_LIB_TARGET_C_CBUILDER_H
