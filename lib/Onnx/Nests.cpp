//===- Nests.cpp - Tensors that are computed ------------------------------===//

#include "Fold.h"
#include "TensorBuilder.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Verifier.h"

namespace mlir::grid::importer {

Shape TensorBuilder::findLoops(ArrayRef<Operand> operands) {
  Shape loops;
  for (const auto &[tensor, subscripts] : operands) {
    require(tensor.shape.size() == subscripts.size(),
            "expected an operand of " + Twine(subscripts.size()) +
                " dimensions, but found " + formatShape(tensor.shape));
    for (auto [extent, subscript] : llvm::zip(tensor.shape, subscripts)) {
      auto loop = dyn_cast<AffineDimExpr>(subscript);
      if (!loop)
        continue;
      if (loop.getPosition() >= loops.size())
        loops.resize(loop.getPosition() + 1, -1);
      int64_t known = std::exchange(loops[loop.getPosition()], extent);
      require(known < 0 || known == extent,
              "expected extents that agree, but found " + Twine(known) +
                  " and " + Twine(extent));
    }
  }
  return loops;
}

std::unique_ptr<Block> TensorBuilder::buildBody(ArrayRef<Operand> operands,
                                                Word &result, Body body) {
  auto inside = std::make_unique<Block>();
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(inside.get());
  SmallVector<Word> words;
  for (const Operand &operand : operands)
    words.push_back({&builder,
                     inside->addArgument(dropSign(operand.tensor.element),
                                         builder.getUnknownLoc()),
                     operand.tensor.element});
  result = body(words);
  for (Operation &op : *inside)
    require(isa<linalg::IndexOp>(op) || succeeded(verify(&op)),
            "this operator does not take these element types; add a Cast");
  linalg::YieldOp::create(builder, result.value);
  return inside;
}

Tensor TensorBuilder::nest(ArrayRef<Operand> inputs, const Operand &output,
                           Body body) {
  SmallVector<Operand> operands(inputs);
  Tensor &target = operands.emplace_back(output).tensor;
  Shape loops = findLoops(operands);
  Word word;
  std::unique_ptr<Block> inside = buildBody(operands, word, body);
  // An output that is yet to be written takes the type of its word.
  require(target.element == word.type || (!target.value && !target.data),
          "expected operands of one element type; add a Cast");
  target.element = word.type;
  inside->getArguments().back().setType(word.value.getType());
  Tensor result{target.shape, word.type};
  if (!refusal.empty())
    return result;
  result.data = fold(*inside, operands, loops);
  if (result.data)
    return result;

  SmallVector<Value> values;
  SmallVector<AffineMap> maps;
  for (const auto &[tensor, subscripts] : operands) {
    values.push_back(getValue(tensor));
    maps.push_back(AffineMap::get(loops.size(), 0, subscripts, getContext()));
  }
  auto kinds =
      llvm::map_to_vector(getLoops(0, std::ssize(loops)), [&](AffineExpr loop) {
        return llvm::is_contained(output.subscripts, loop)
                   ? utils::IteratorType::parallel
                   : utils::IteratorType::reduction;
      });
  auto generic = linalg::GenericOp::create(builder, values.back().getType(),
                                           ArrayRef(values).drop_back(),
                                           values.back(), maps, kinds);
  generic.getRegion().push_back(inside.release());
  result.value = generic.getResult(0);
  return result;
}

Word TensorBuilder::getIndex(unsigned loop) {
  Type type = builder.getI64Type();
  return {&builder,
          arith::IndexCastOp::create(builder, type,
                                     linalg::IndexOp::create(builder, loop)),
          type};
}

Word TensorBuilder::getWord(Value table, Type element, Words position) {
  SmallVector<Value> subscripts;
  for (const Word &word : position)
    subscripts.push_back(builder.createOrFold<arith::IndexCastOp>(
        builder.getIndexType(), word.value));
  return {&builder, tensor::ExtractOp::create(builder, table, subscripts),
          element};
}

Shape TensorBuilder::broadcast(ArrayRef<int64_t> a, ArrayRef<int64_t> b) {
  Shape shape(a.size() > b.size() ? a : b);
  for (auto [extent, left, right] :
       llvm::zip(llvm::reverse(shape), llvm::reverse(a), llvm::reverse(b))) {
    extent = left == 1 ? right : left;
    if (right != 1 && right != extent)
      require(false, "expected shapes that can be broadcast, but found " +
                         formatShape(a) + " and " + formatShape(b));
  }
  return shape;
}

Operand TensorBuilder::align(const Tensor &tensor, const Operand &whole) {
  Operand part{tensor,
               Subscripts(tensor.getRank(), builder.getAffineConstantExpr(0))};
  if (broadcast(whole.tensor.shape, tensor.shape) != whole.tensor.shape)
    require(false, "cannot broadcast " + formatShape(tensor.shape) + " to " +
                       formatShape(whole.tensor.shape));
  for (auto [own, extent, subscript, theirs] : llvm::zip(
           llvm::reverse(part.subscripts), llvm::reverse(tensor.shape),
           llvm::reverse(whole.subscripts), llvm::reverse(whole.tensor.shape)))
    if (extent == theirs)
      own = subscript;
  return part;
}

Tensor TensorBuilder::map(ArrayRef<Tensor> inputs, Body body,
                          ArrayRef<int64_t> shape) {
  Shape all(shape);
  for (const Tensor &input : inputs)
    all = broadcast(all, input.shape);
  Operand output{getUnwritten(all, builder.getI64Type()),
                 getLoops(0, std::ssize(all))};
  SmallVector<Operand> operands;
  for (const Tensor &input : inputs)
    if (!input.isSplat())
      operands.push_back(align(input, output));
  return nest(operands, output, [&](Words loaded) {
    SmallVector<Word> words;
    for (const Tensor &input : inputs)
      words.push_back(
          input.isSplat()
              ? Word{&builder,
                     arith::ConstantOp::create(
                         builder, cast<TypedAttr>(
                                      input.data.getSplatValue<Attribute>())),
                     input.element}
              : loaded.consume_front());
    return body(words);
  });
}

Tensor TensorBuilder::reduce(ArrayRef<Tensor> inputs, ArrayRef<int64_t> axes,
                             Type element, double initial, Body body) {
  Operand whole{inputs.front(), getLoops(0, inputs.front().getRank())};
  Shape shape = whole.tensor.shape;
  Shape left;
  Subscripts subscripts;
  for (auto [axis, extent] : llvm::enumerate(shape)) {
    if (llvm::is_contained(axes, static_cast<int64_t>(axis))) {
      extent = 1;
      continue;
    }
    left.push_back(extent);
    subscripts.push_back(whole.subscripts[axis]);
  }
  auto operands = llvm::map_to_vector(
      inputs, [&](const Tensor &input) { return align(input, whole); });
  return reshape(
      nest(operands, {getFilled(left, element, initial), subscripts}, body),
      shape);
}

Tensor TensorBuilder::convert(const Tensor &tensor, Type element) {
  if (tensor.element == element)
    return tensor;
  return map(tensor, [&](Words x) { return x[0].to(element); });
}

Tensor TensorBuilder::softmax(const Tensor &tensor, int64_t axis) {
  if (!require(isa<FloatType>(tensor.element), "expected floats; add a Cast"))
    return tensor;
  Tensor wide = convert(tensor, getSumType(tensor.element));
  Tensor result{wide.shape, wide.element};
  Value input = getValue(wide);
  result.value = linalg::SoftmaxOp::create(builder, input.getType(), input,
                                           getValue(result), axis)
                     ->getResult(0);
  return convert(result, tensor.element);
}

Tensor TensorBuilder::prefixSum(const Tensor &tensor, int64_t axis) {
  auto getIndices = [&](ArrayRef<int64_t> numbers) {
    return llvm::map_to_vector(numbers, [&](int64_t number) -> Value {
      return arith::ConstantIndexOp::create(builder, number);
    });
  };
  Shape starts(tensor.getRank());
  starts[axis] = 1;
  SmallVector<Value> lower = getIndices(starts);
  SmallVector<Value> upper = getIndices(tensor.shape);
  Value one = lower[axis];
  Value terms = getValue(tensor);
  auto add = [&](OpBuilder &outer, Location location, ValueRange position,
                 ValueRange sums) {
    ImplicitLocOpBuilder inner(location, outer);
    SmallVector<Value> before(position);
    before[axis] = arith::SubIOp::create(inner, before[axis], one);
    auto get = [&](ValueRange place) {
      return Word{&inner, tensor::ExtractOp::create(inner, sums[0], place),
                  tensor.element};
    };
    Word sum = get(before);
    sum = sum + get(position);
    return scf::ValueVector{
        tensor::InsertOp::create(inner, sum.value, sums[0], position)};
  };
  scf::LoopNest loops =
      scf::buildLoopNest(builder, builder.getLoc(), lower, upper,
                         SmallVector<Value>(lower.size(), one), terms, add);
  return {tensor.shape, tensor.element, loops.results.front()};
}

} // namespace mlir::grid::importer
