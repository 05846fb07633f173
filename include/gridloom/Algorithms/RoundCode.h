//===- RoundCode.h - Rounds and sends, written as C++ -----------*- C++ -*-===//

#ifndef GRIDLOOM_ALGORITHMS_ROUNDCODE_H
#define GRIDLOOM_ALGORITHMS_ROUNDCODE_H

#include "gridloom/Algorithms/Code.h"
#include "gridloom/Dialect/GridOps.h"

namespace mlir::grid {

/// Without coordinates, it stands for the store that a send goes to.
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

  /// Sends a box of words, which may land where the receiver's own just left.
  void send(Value source, ArrayRef<Num> from, ArrayRef<Num> sizes, Value dest,
            ArrayRef<Num> to, const Processor &target);
  /// Reports book the sends from now on as, say, a "halo" of `array`, and to
  /// the line of the builder.
  void bookAs(StringRef kind, StringRef array);

  /// The running processor's part of `buffer`.
  Value getLocal(Value buffer);

private:
  Location sendLocation;
  /// The code of the round that is being emitted, and the parts that it uses.
  Block *processorCode = nullptr;
  DenseMap<Value, Value> locals;
};

} // namespace mlir::grid

#endif // GRIDLOOM_ALGORITHMS_ROUNDCODE_H
