//===- Quantized.cpp - Operators on scaled integers -----------------------===//

#include "Operators.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::grid::importer {

static Tensor getZero(Node &node, size_t index, Type element) {
  return node[index] ? node[index] : node.getFilled({}, element, 0);
}

/// Rounds `x`, adds the zero point, and saturates to its type.
static Word quantize(Word x, Word zero) {
  Word whole = x.apply<math::RoundEvenOp>();
  whole = whole + zero.to(x.type);
  whole = whole.max(zero.like(-kInfinity).to(x.type));
  return whole.min(zero.like(kInfinity).to(x.type)).to(zero.type);
}

/// A scale or a zero point, for the whole of the first input, for each position
/// along an axis, or for each block along it.
static Tensor spread(Node &node, const Tensor &parameter) {
  Tensor input = node[0];
  int64_t axis = node.getInt("axis", 1);
  int64_t block = node.getInt("block_size", 0);
  if (parameter.getSize() == 1 || !node.resolve(axis, input.getRank()))
    return node.reshape(parameter, {});
  if (block <= 0)
    return node.along(parameter, axis, input.getRank());
  Subscripts subscripts = node.getLoops(0, input.getRank());
  subscripts[axis] = subscripts[axis].floorDiv(block);
  return node.copy(parameter, input.shape, subscripts);
}

static Results importQuantizeLinear(Node &node) {
  // It bears only on floats of 8 bits.
  node.has("saturate");
  Type byte = IntegerType::get(node.getContext(), 8, IntegerType::Unsigned);
  Tensor zero = getZero(node, 2, node.getElement("output_dtype", byte));
  Type precision = node.getElement("precision", node[1].element);
  return {node.map(
      {node[0], spread(node, node[1]), spread(node, zero)}, [&](Words x) {
        Word value = x[0].to(precision);
        return quantize((value / x[1].to(precision)).to(getSumType(precision)),
                        x[2]);
      })};
}

static Results importDequantizeLinear(Node &node) {
  Type element = node.getElement("output_dtype", node[1].element);
  Type wide = getSumType(element);
  return {node.map({node[0], spread(node, node[1]),
                    spread(node, getZero(node, 2, node[0].element))},
                   [&](Words x) {
                     Word value = x[0].to(wide);
                     value = value - x[2].to(wide);
                     return (value * x[1].to(wide)).to(element);
                   })};
}

static Results importDynamicQuantizeLinear(Node &node) {
  Tensor input = node[0];
  Type byte = IntegerType::get(node.getContext(), 8, IntegerType::Unsigned);
  Shape axes = getAxesFrom(0, input);
  Tensor least =
      node.reshape(node.reduce(input, axes, input.element, 0,
                               [](Words x) { return x[1].min(x[0]); }),
                   {});
  Tensor most =
      node.reshape(node.reduce(input, axes, input.element, 0,
                               [](Words x) { return x[1].max(x[0]); }),
                   {});
  Tensor scale = node.map({most, least}, [](Words x) {
    Word range = x[0] - x[1];
    Word isWide = range > 0;
    return isWide.select(range, 1) / 255;
  });
  Tensor zero = node.map({least, scale, node.getFilled({}, byte, 0)},
                         [](Words x) { return quantize(-x[0] / x[1], x[2]); });
  return {node.map({input, scale, zero},
                   [](Words x) { return quantize(x[0] / x[1], x[2]); }),
          scale, zero};
}

static Results importMatMulInteger(Node &node) {
  return {multiplyMatrices(node, node[0], node[1],
                           getZero(node, 2, node[0].element),
                           getZero(node, 3, node[1].element))};
}

static Results importConvInteger(Node &node) {
  return {convolve(node, node[0], node[1], getZero(node, 2, node[0].element),
                   getZero(node, 3, node[1].element))};
}

/// From sums of products with two scales to the output's scale and zero point.
static Tensor requantize(Node &node, const Tensor &sums, const Tensor &first,
                         const Tensor &second) {
  Type real = Float32Type::get(node.getContext());
  Tensor factor =
      node.map({first, second, node.reshape(node[6], {})}, [&](Words x) {
        Word product = x[0].to(real);
        product = product * x[1].to(real);
        return product / x[2].to(real);
      });
  return node.map({sums, factor, node.reshape(node[7], {})}, [&](Words x) {
    return quantize(x[0].to(real) * x[1], x[2]);
  });
}

static Results importQLinearMatMul(Node &node) {
  Tensor sums = multiplyMatrices(node, node[0], node[3], node[2], node[5]);
  return {requantize(
      node, sums, node[1].getRank() == 1 ? node.along(node[1], 0, 2) : node[1],
      node[4])};
}

static Results importQLinearConv(Node &node) {
  Tensor sums = convolve(node, node[0], node[3], node[2], node[5]);
  if (node[8])
    sums = node.map({sums, node.along(node[8], 1, sums.getRank())},
                    [](Words x) { return x[0] + x[1]; });
  return {
      requantize(node, sums, node[1], node.along(node[4], 1, sums.getRank()))};
}

ArrayRef<Operator> getQuantizedOperators() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"ConvInteger", 2, importConvInteger},
      {"DequantizeLinear", 2, importDequantizeLinear},
      {"DynamicQuantizeLinear", 1, importDynamicQuantizeLinear},
      {"MatMulInteger", 2, importMatMulInteger},
      {"QLinearConv", 8, importQLinearConv},
      {"QLinearMatMul", 8, importQLinearMatMul},
      {"QuantizeLinear", 2, importQuantizeLinear},
  });
  return kAll;
}

} // namespace mlir::grid::importer
