//===- Emit.cpp - From a solution to IR -----------------------------------===//

#include "Emit.h"

#include "gridloom/Dialect/Names.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid::core {

using Kind = Action::Kind;

namespace {
class Emitter {
public:
  Emitter(CoreOp code, const Kernel &kernel, const Solution &solution)
      : code(code), kernel(kernel), program(solution.program),
        cells(solution.cells), builder(code.getContext()),
        literals(kernel.literals.size()) {
    builder.createBlock(&code.getRegion());
  }

  void run();

private:
  int32_t getCell(Id step) const { return static_cast<int32_t>(cells[step]); }
  SmallVector<int32_t> getCells(ArrayRef<Id> steps) const {
    return llvm::map_to_vector(steps, [&](Id step) { return getCell(step); });
  }
  template <typename Op>
  void emitArrays(ArrayRef<Value> arrays, ArrayRef<Id> words);
  Value getLiteral(uint32_t index);
  void emitCall(Id step);

  CoreOp code;
  const Kernel &kernel;
  const Program &program;
  ArrayRef<uint32_t> cells;
  OpBuilder builder;
  std::vector<Value> literals;
};
} // namespace

template <typename Op>
void Emitter::emitArrays(ArrayRef<Value> arrays, ArrayRef<Id> words) {
  for (Value array : arrays) {
    int64_t count = cast<MemRefType>(array.getType()).getNumElements();
    Op::create(builder, code.getLoc(), array,
               getCells(words.take_front(count)));
    words = words.drop_front(count);
  }
}

Value Emitter::getLiteral(uint32_t index) {
  OpFoldResult literal = kernel.literals[index];
  if (auto argument = dyn_cast<Value>(literal))
    return argument;
  OpBuilder before(code);
  if (!literals[index])
    literals[index] = arith::ConstantOp::create(
        before, code.getLoc(), cast<TypedAttr>(cast<Attribute>(literal)));
  return literals[index];
}

void Emitter::emitCall(Id step) {
  const Call &call = kernel.calls[program.getAction(step).index];
  ArrayRef<Id> operands = program.getOperands(step);
  ArrayRef<Id> sources = operands.take_while([&](Id operand) {
    return program.getKind(operand) != Kind::NearScratch;
  });
  SmallVector<int32_t> dests;
  for (Id next = step + 1;
       next < program.size() && program.getKind(next) == Kind::Result; ++next)
    dests.push_back(getCell(next));
  SteerOp::create(
      builder, code.getLoc(), dests, call.algorithm, getCells(sources),
      getCells(operands.drop_front(sources.size())), call.seed, call.word);
}

void Emitter::run() {
  emitArrays<InputOp>(kernel.inputs,
                      llvm::to_vector(llvm::seq(program.numInputs)));
  for (Id step : llvm::seq(program.size())) {
    auto [kind, index, isSum] = program.getAction(step);
    ArrayRef<Id> operands = program.getOperands(step);
    // A copy to its own cell does nothing, and is left out.
    if (kind == Kind::Literal)
      SetOp::create(builder, code.getLoc(), cells[step], getLiteral(index));
    else if ((kind == Kind::Copy || kind == Kind::Replica) &&
             cells[step] != cells[operands.front()])
      CopyOp::create(builder, code.getLoc(), cells[step],
                     cells[operands.front()]);
    else if (kind == Kind::Compute)
      kernel.opcodes[index].first.emit(builder, kernel.locations[index],
                                       getCell(step), getCells(operands));
    else if (kind == Kind::Call)
      emitCall(step);
  }
  emitArrays<OutputOp>(kernel.outputs, program.outputs);
}

CoreOp emit(func::FuncOp function, const Kernel &kernel,
            const Solution &solution) {
  Block &body = function.front();
  while (Operation *last = body.getTerminator()->getPrevNode())
    last->erase();
  for (unsigned index : llvm::seq(function.getNumArguments()))
    function.removeArgAttr(index, GridDialect::kLayoutAttr);
  OpBuilder builder(body.getTerminator());
  auto code =
      CoreOp::create(builder, dropNames(function.getLoc()), StringAttr());
  Emitter(code, kernel, solution).run();
  return code;
}

} // namespace mlir::grid::core
