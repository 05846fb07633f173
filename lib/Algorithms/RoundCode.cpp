//===- RoundCode.cpp - Rounds and sends, written as C++ -------------------===//

#include "gridloom/Algorithms/RoundCode.h"

#include "gridloom/Dialect/Names.h"

namespace mlir::grid {

Value RoundCode::getLocal(Value buffer) {
  Value &local = locals[buffer];
  if (!local) {
    auto top = OpBuilder::atBlockBegin(processorCode);
    local = LocalOp::create(top, builder.getLoc(), buffer);
  }
  return local;
}

void RoundCode::round(Curve curve, ArrayRef<Range> box,
                      function_ref<void(ArrayRef<Num>)> body) {
  ProcessorBox mixed;
  for (const Range &range : box) {
    mixed.lower.push_back(getMixed(range.first));
    mixed.upper.push_back(getMixed(range.end));
    mixed.step.push_back(getMixed(range.step));
  }
  processorCode = RoundOp::create(builder, curve, mixed).getBody();
  locals.clear();
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToStart(processorCode);
  body(llvm::map_to_vector(processorCode->getArguments(),
                           [&](Value each) { return Num(*this, each); }));
}

void RoundCode::round(Range rows, Range cols,
                      function_ref<void(Num, Num)> body) {
  round(Curve::None, {rows, cols},
        [&](ArrayRef<Num> here) { body(here[0], here[1]); });
}

void RoundCode::send(Value source, ArrayRef<Num> from, ArrayRef<Num> sizes,
                     Value dest, ArrayRef<Num> to, const Processor &target) {
  SendOp::create(builder, sendLocation, source, getMixed(from), getMixed(sizes),
                 dest, getMixed(to), target.curve,
                 getMixed(target.coordinates));
}

void RoundCode::bookAs(StringRef kind, StringRef array) {
  sendLocation = NameLoc::get(builder.getStringAttr(kind + " of " + array),
                              builder.getLoc());
}

} // namespace mlir::grid
