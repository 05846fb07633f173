//===- PrimitiveCode.h - A primitive's rounds, written as C++ ---*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ALGORITHMS_PRIMITIVECODE_H
#define GRIDLOOM_LIB_ALGORITHMS_PRIMITIVECODE_H

#include "gridloom/Algorithms/Algorithms.h"
#include "gridloom/Algorithms/RoundCode.h"

namespace mlir::grid {

class PrimitiveCode;

/// The first `count` processors of a curve.
struct Span {
  Processor operator[](Num position) const { return {curve, {position}}; }

  Curve curve;
  int64_t count;
};

/// A handle to a buffer on every processor. A buffer from
/// `PrimitiveCode::allocate` is freed when its last handle is destroyed.
class Words {
public:
  Words() = default;
  Words(PrimitiveCode &code, Value buffer,
        std::shared_ptr<void> lease = nullptr)
      : code(&code), buffer(buffer), lease(std::move(lease)) {}

  Value getBuffer() const { return buffer; }
  BufferType getType() const { return cast<BufferType>(buffer.getType()); }
  /// A word of the running processor.
  Word operator()(ArrayRef<Num> slot) const;
  Word operator()(Num row, Num col) const { return (*this)({row, col}); }
  Word operator[](Num slot) const { return (*this)(ArrayRef(slot)); }

private:
  PrimitiveCode *code = nullptr;
  Value buffer;
  std::shared_ptr<void> lease;
};

/// Emits the rounds that take the place of a primitive.
class PrimitiveCode : public RoundCode {
public:
  PrimitiveCode(const OpBuilder &start, Operation *primitive,
                const Setting &setting);
  PrimitiveCode(const PrimitiveCode &) = delete;
  PrimitiveCode &operator=(const PrimitiveCode &) = delete;
  ~PrimitiveCode() { outboxes.clear(); }

  /// Within a loop, the words do not last from one iteration to the next.
  Words allocate(StringRef label, Type word, ArrayRef<int64_t> shape);

  using RoundCode::round;
  /// These give `body` the position.
  void round(Span span, Range positions, function_ref<void(Num)> body);
  void round(Span span, function_ref<void(Num)> body) {
    round(span, {0, span.count}, body);
  }
  /// Runs `body` once, and again while `flag` is set on every processor.
  void repeat(const Words &flag, Body body);

  void send(const Words &source, ArrayRef<Num> from, ArrayRef<Num> sizes,
            const Words &dest, ArrayRef<Num> to, const Processor &target) {
    RoundCode::send(source.getBuffer(), from, sizes, dest.getBuffer(), to,
                    target);
  }
  /// Sends one value.
  void sendWord(Num word, const Words &dest, ArrayRef<Num> to,
                const Processor &target);
  /// Attributes later sends to `array` in reports.
  void attributeTo(Value array);

  const Setting &setting;
  const Geometry grid;

private:
  void release(Value buffer);

  StringRef kind;
  /// Freed buffers, which the current outermost loop may reuse.
  SmallVector<FreeOp> released;
  DenseMap<Type, Words> outboxes;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_ALGORITHMS_PRIMITIVECODE_H
