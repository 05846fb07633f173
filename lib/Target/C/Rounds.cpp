//===- Rounds.cpp - The code of one processor, in C -----------------------===//

#include "Rounds.h"

#include "gridloom/Analysis/Breakdown.h"
#include "gridloom/Dialect/Names.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid::target {

namespace {
class ProcessorLowering : public ControlLowering {
public:
  ProcessorLowering(CBuilder &builder, const Program &program,
                    const Slice &slice, StringRef sendFunction)
      : ControlLowering(builder, program, slice), sendFunction(sendFunction) {}

  LogicalResult run(RoundOp round, StringRef name);

private:
  LogicalResult lowerOwn(Operation *op) override;
  Value getPlace(Value memory, AffineMap map, ValueRange operands);
  Value getPlace(Value memory, ValueRange subscripts) {
    return getPlace(memory, builder.getMultiDimIdentityMap(subscripts.size()),
                    subscripts);
  }
  void lowerSend(SendOp send);

  StringRef sendFunction;
  /// For each buffer, the parameter that is the processor's part of it.
  DenseMap<Value, Value> arrays;
};
} // namespace

SmallVector<Value> getParameters(RoundOp round, const Slice &slice) {
  SetVector<Value> ordered;
  for (Value coordinate : round.getBody()->getArguments())
    if (slice.inputs.contains(coordinate))
      ordered.insert(coordinate);
  for (Value input : slice.inputs)
    if (!isa<BufferType>(input.getType()))
      ordered.insert(input);
  ordered.insert_range(slice.inputs);
  return llvm::to_vector(ordered);
}

LogicalResult ProcessorLowering::run(RoundOp round, StringRef name) {
  SmallVector<Value> inputs = getParameters(round, slice);
  SmallVector<Parameter> parameters;
  for (Value input : inputs) {
    auto coordinate = dyn_cast<BlockArgument>(input);
    if (isa<BufferType>(input.getType()))
      parameters.push_back({builder.getPointer("GridBuffer"), getName(input)});
    else if (coordinate && coordinate.getOwner() == round.getBody())
      parameters.push_back(
          {builder.getI64Type(),
           getProcessorNames(
               round.getBody()->getNumArguments())[coordinate.getArgNumber()]});
    else
      parameters.push_back(
          {builder.getCType(input.getType()), getGivenName(input).str()});
  }
  for (Value buffer : slice.accessed) {
    auto type = cast<BufferType>(buffer.getType());
    // C has no arrays of rank 0, and none that are empty.
    auto shape = llvm::map_to_vector(type.getShape(), [](int64_t extent) {
      return std::max<int64_t>(extent, 1);
    });
    shape.resize(std::max<size_t>(shape.size(), 1), 1);
    parameters.push_back(
        {emitc::ArrayType::get(shape, builder.getCType(type.getElementType())),
         "my_" + getName(buffer)});
  }
  emitc::FuncOp function =
      builder.startFunction("GRID_ROUND", {}, name, parameters);
  for (auto [input, argument] : llvm::zip(inputs, function.getArguments()))
    define(input, argument);
  for (auto [buffer, argument] : llvm::zip_equal(
           slice.accessed, function.getArguments().drop_front(inputs.size()))) {
    arrays[buffer] = argument;
    // A send reaches the words by another way.
    if (!slice.inputs.contains(buffer))
      function.setArgAttr(argument.getArgNumber(), kRestrictAttr,
                          builder.getUnitAttr());
  }
  if (failed(lowerBlock(*round.getBody())))
    return failure();
  emitc::ReturnOp::create(builder, Value());
  return success();
}

Value ProcessorLowering::getPlace(Value memory, AffineMap map,
                                  ValueRange operands) {
  auto local = memory.getDefiningOp<LocalOp>();
  AffineLowering affine = bind(map.getNumDims(), operands);
  SmallVector<Value> subscripts;
  for (auto [expr, extent] :
       llvm::zip_equal(map.getResults(), local.getType().getShape())) {
    auto isData = [&, expr](unsigned k) {
      return program.fromData.contains(operands[k]) &&
             (k < map.getNumDims()
                  ? expr.isFunctionOfDim(k)
                  : expr.isFunctionOfSymbol(k - map.getNumDims()));
    };
    Value &subscript = subscripts.emplace_back(affine.lower(expr));
    ConstantIntRanges range = affine.getRange(expr);
    if (llvm::any_of(llvm::seq(map.getNumInputs()), isData) &&
        (range.smin().isNegative() || range.smax().sge(extent)))
      subscript = builder.apply("gridWithin", subscript.getType(),
                                {subscript, builder.getNumber(extent)});
  }
  return builder.getElement(arrays.at(local.getBuffer()), subscripts);
}

void ProcessorLowering::lowerSend(SendOp send) {
  SmallVector<Value> sizes = getAll(send.getMixedSizes());
  Value target = send.getDest().getType().getStore()
                     ? builder.apply("gridHere", builder.getI64Type())
                     : builder.getProcessor(send.getCurve(),
                                            getAll(send.getMixedTarget()));
  SmallVector<Value> arguments = {
      get(send.getSource()),
      builder.getList(getAll(send.getMixedSourceOffsets()), 0),
      builder.getList(sizes, 1),
      get(send.getDest()),
      builder.getList(getAll(send.getMixedDestOffsets()), 0),
      target};
  Breakdown::Op transfer = identifySend(send);
  builder.comment(
      transfer.kind + " of " + transfer.array +
      (transfer.line ? ", line " + std::to_string(*transfer.line) : ""));
  builder.call(send.getSource().getType().getStore() ? "gridFetch"
                                                     : sendFunction,
               arguments);
}

LogicalResult ProcessorLowering::lowerOwn(Operation *op) {
  if (auto send = dyn_cast<SendOp>(op)) {
    lowerSend(send);
    return success();
  }
  Value place =
      TypeSwitch<Operation *, Value>(op)
          .Case<affine::AffineLoadOp, affine::AffineStoreOp>([&](auto access) {
            return getPlace(access.getMemRef(), access.getAffineMap(),
                            access.getMapOperands());
          })
          .Case<memref::LoadOp, memref::StoreOp>([&](auto access) {
            return getPlace(access.getMemRef(), access.getIndices());
          })
          .Default(Value());
  if (!place)
    return refuse(op);
  if (op->getNumResults() == 0)
    builder.assign(place, get(op->getOperand(0)));
  else
    define(op->getResult(0), builder.load(place));
  return success();
}

LogicalResult lowerProcessor(CBuilder builder, const Program &program,
                             RoundOp round, const Slice &slice, StringRef name,
                             StringRef send) {
  return ProcessorLowering(builder, program, slice, send).run(round, name);
}

} // namespace mlir::grid::target
