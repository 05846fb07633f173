//===- Activations.cpp - The functions between layers ---------------------===//

#include "Operators.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

namespace mlir::grid::importer {

/// `Body` may read the attributes.
template <Word (*Body)(Node &, Word)>
static Results activation(Node &node) {
  return {node.map(node[0], [&](Words x) { return Body(node, x[0]); })};
}

static Word logistic(Word x) {
  Word divisor = (-x).apply<math::ExpOp>() + 1;
  return x.like(1) / divisor;
}

static Word ramp(Word x, double slope, double offset) {
  return (x * slope + offset).min(1).max(0);
}

static Word whenPositive(Word x, Word otherwise) {
  return (x > 0).select(x, otherwise);
}

static Word elu(Node &node, Word x) {
  return whenPositive(x, x.apply<math::ExpM1Op>() * node.getFloat("alpha", 1));
}

static Word gelu(Node &node, Word x) {
  StringRef kind = node.getString("approximate", "none");
  node.require(kind == "none" || kind == "tanh",
               "expected 'approximate' to be none or tanh");
  Word step =
      kind == "none"
          ? (x * (1 / std::numbers::sqrt2)).apply<math::ErfOp>()
          : ((x * x * x * 0.044715 + x) * std::sqrt(2 * std::numbers::inv_pi))
                .apply<math::TanhOp>();
  return (step + 1) * x * 0.5;
}

static Word hardSigmoid(Node &node, Word x) {
  return ramp(x, node.getFloat("alpha", 0.2), node.getFloat("beta", 0.5));
}

static Word hardSwish(Node &, Word x) { return ramp(x, 1.0 / 6, 0.5) * x; }

static Word leakyRelu(Node &node, Word x) {
  return whenPositive(x, x * node.getFloat("alpha", 0.01));
}

static Word relu(Node &, Word x) { return x.max(0); }

static Word selu(Node &node, Word x) {
  double alpha = node.getFloat("alpha", 1.6732632423543772);
  return whenPositive(x, x.apply<math::ExpM1Op>() * alpha) *
         node.getFloat("gamma", 1.0507009873554805);
}

static Word sigmoid(Node &, Word x) { return logistic(x); }

/// In this form the exponential cannot overflow.
static Word softplus(Node &, Word x) {
  Word rest =
      (-x.apply<math::AbsFOp>()).apply<math::ExpOp>().apply<math::Log1pOp>();
  return x.max(0) + rest;
}

static Word mish(Node &node, Word x) {
  return softplus(node, x).apply<math::TanhOp>() * x;
}

static Word softsign(Node &, Word x) {
  return x / (x.apply<math::AbsFOp>() + 1);
}

static Word swish(Node &node, Word x) {
  return logistic(x * node.getFloat("alpha", 1)) * x;
}

static Results importClip(Node &node) {
  auto getBound = [&](StringRef attribute, size_t index) {
    return node.has(attribute) ? node.getFilled({}, node[0].element,
                                                node.getFloat(attribute, 0))
                               : node[index];
  };
  Tensor result = node[0];
  node.requireAlike(node.inputs);
  if (Tensor least = getBound("min", 1))
    result = node.map({result, least}, [](Words x) { return x[0].max(x[1]); });
  if (Tensor most = getBound("max", 2))
    result = node.map({result, most}, [](Words x) { return x[0].min(x[1]); });
  return {result};
}

static Results importDropout(Node &node) {
  node.has("ratio");
  node.has("seed");
  node.require(
      llvm::count(node.getInts("", 2), 0) == (node[2] ? 1 : 0),
      "training is not supported; export the model in evaluation mode");
  Type mask = node.opset < 10 ? node[0].element
                              : IntegerType::get(node.getContext(), 1);
  return {node[0], node.getFilled(node[0].shape, mask, 1)};
}

static Results importPRelu(Node &node) {
  return {node.map({node[0], node[1]},
                   [](Words x) { return whenPositive(x[0], x[0] * x[1]); })};
}

ArrayRef<Operator> getActivations() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"Clip", 1, importClip},
      {"Dropout", 1, importDropout},
      {"Elu", 1, activation<elu>},
      {"Gelu", 1, activation<gelu>},
      {"HardSigmoid", 1, activation<hardSigmoid>},
      {"HardSwish", 1, activation<hardSwish>},
      {"LeakyRelu", 1, activation<leakyRelu>},
      {"Mish", 1, activation<mish>},
      {"PRelu", 2, importPRelu},
      {"Relu", 1, activation<relu>},
      {"Selu", 1, activation<selu>},
      {"Sigmoid", 1, activation<sigmoid>},
      {"Softplus", 1, activation<softplus>},
      {"Softsign", 1, activation<softsign>},
      {"Swish", 1, activation<swish>},
  });
  return kAll;
}

} // namespace mlir::grid::importer
