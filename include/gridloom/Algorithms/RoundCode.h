//===- RoundCode.h - Rounds and sends, written as C++ -----------*- C++ -*-===//

#ifndef GRIDLOOM_ALGORITHMS_ROUNDCODE_H
#define GRIDLOOM_ALGORITHMS_ROUNDCODE_H

#include "gridloom/Algorithms/Code.h"
#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// The target of a send. It has no coordinates if the target is a store.
struct Processor {
  Curve curve = Curve::None;
  Nums coordinates;
};

inline Processor at(Num row, Num col) { return {Curve::None, {row, col}}; }

/// The coordinates from `first` up to but excluding `end`.
struct Range {
  Num first;
  Num end;
  Num step = 1;
};

class RoundCode : public Code {
public:
  RoundCode(const OpBuilder &start, Location location)
      : Code(start, location), sendLocation(builder.getLoc()) {}

  void round(Curve curve, ArrayRef<Range> box,
             function_ref<void(ArrayRef<Num>)> body);
  void round(Range rows, Range cols, function_ref<void(Num, Num)> body);

  /// Sends a box of words. It may overwrite words that the receiver sends in
  /// the same round.
  void send(Value source, ArrayRef<Num> from, ArrayRef<Num> sizes, Value dest,
            ArrayRef<Num> to, const Processor &target);
  /// Labels later sends for reports, as in "halo of A", at the builder's
  /// current location.
  void bookAs(StringRef kind, StringRef array);

  /// The running processor's part of `buffer`.
  Value getLocal(Value buffer);

private:
  Location sendLocation;
  /// The body of the current round, and its `grid.local` of each buffer.
  Block *processorCode = nullptr;
  DenseMap<Value, Value> locals;
};

} // namespace mlir::grid

#endif // GRIDLOOM_ALGORITHMS_ROUNDCODE_H
