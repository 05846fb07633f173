//===- Normalizations.cpp - Softmax and the normalisations ----------------===//

#include "Operators.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::grid::importer {

static Tensor logSoftmax(Node &node, const Tensor &input, int64_t axis) {
  Type wide = getSumType(input.element);
  Tensor most = node.reduce(input, axis, input.element, -kInfinity,
                            [](Words x) { return x[1].max(x[0]); });
  Tensor sum = node.reduce({input, most}, axis, wide, 0, [&](Words x) {
    return x[2] + (x[0] - x[1]).to(wide).apply<math::ExpOp>();
  });
  Tensor offset = node.map(sum, [&](Words x) {
    return x[0].apply<math::LogOp>().to(input.element);
  });
  return node.map({input, most, offset},
                  [](Words x) { return x[0] - x[1] - x[2]; });
}

/// Before opset 13, it takes all axes from the given one on together.
template <bool IsLog>
static Results importSoftmax(Node &node) {
  Tensor input = node[0];
  int64_t axis = node.getInt("axis", node.opset < 13 ? 1 : -1);
  if (!node.resolve(axis, input.getRank()))
    return {};
  Shape shape = input.shape;
  if (node.opset < 13) {
    shape[axis] = ShapedType::getNumElements(ArrayRef(shape).drop_front(axis));
    shape.truncate(axis + 1);
  }
  Tensor rows = node.reshape(input, shape);
  return {node.reshape(IsLog ? logSoftmax(node, rows, axis)
                             : node.softmax(rows, axis),
                       input.shape)};
}

/// Gives the words of `input` a variance of 1 along `axes`, and if it `centres`
/// a mean of 0. The mean and the factor follow as further results.
static Results standardize(Node &node, const Tensor &input,
                           ArrayRef<int64_t> axes, bool centres = true) {
  node.has("stash_type");
  Type wide = getSumType(input.element);
  double count = 1;
  for (int64_t axis : axes)
    count *= static_cast<double>(input.shape[axis]);
  Tensor mean;
  Tensor deviation = node.convert(input, wide);
  if (centres) {
    mean = node.map(node.reduce(deviation, axes, wide, 0,
                                [](Words x) { return x[1] + x[0]; }),
                    [&](Words x) { return x[0] / count; });
    deviation =
        node.map({deviation, mean}, [](Words x) { return x[0] - x[1]; });
  }
  Tensor squares = node.reduce(deviation, axes, wide, 0,
                               [](Words x) { return x[1] + x[0] * x[0]; });
  Tensor factor = node.map(squares, [&](Words x) {
    return (x[0] / count + node.getFloat("epsilon", 1e-5))
        .apply<math::RsqrtOp>();
  });
  return {node.map({deviation, factor},
                   [&](Words x) { return (x[0] * x[1]).to(input.element); }),
          mean, factor};
}

static Tensor scale(Node &node, const Tensor &input, const Tensor &factor,
                    const Tensor &offset) {
  if (!offset)
    return node.map({input, factor},
                    [](Words x) { return x[0].to(x[1].type) * x[1]; });
  return node.map({input, factor, offset}, [](Words x) {
    return (x[0].to(x[1].type) * x[1] + x[2]).to(x[0].type);
  });
}

template <bool Centres>
static Results normalizeLayer(Node &node) {
  int64_t axis = node.getInt("axis", -1);
  if (!node.resolve(axis, node[0].getRank()))
    return {};
  Results results =
      standardize(node, node[0], getAxesFrom(axis, node[0]), Centres);
  results[0] = scale(node, results[0], node[1], node[2]);
  return results;
}

static Tensor scaleChannels(Node &node, const Tensor &input,
                            const Tensor &factor, const Tensor &offset) {
  Tensor factors = node.along(factor, 1, input.getRank());
  return scale(node, input, factors, node.along(offset, 1, input.getRank()));
}

static Results importInstanceNormalization(Node &node) {
  Tensor plain = standardize(node, node[0], getAxesFrom(2, node[0])).front();
  return {scaleChannels(node, plain, node[1], node[2])};
}

static Results importGroupNormalization(Node &node) {
  Tensor input = node[0];
  int64_t groups = node.getInt("num_groups", 0);
  if (!node.requireRank(input, 2) ||
      !node.require(groups > 0, "expected 'num_groups' to be at least 1"))
    return {};
  Shape shape = input.shape;
  shape[1] /= groups;
  shape.insert(shape.begin() + 1, groups);
  Tensor grouped = node.reshape(input, shape);
  Tensor plain = standardize(node, grouped, getAxesFrom(2, grouped)).front();
  // Before opset 21 each group has one scale, and since then each channel.
  if (node[1].getSize() == input.shape[1])
    plain = node.reshape(plain, input.shape);
  return {
      node.reshape(scaleChannels(node, plain, node[1], node[2]), input.shape)};
}

static Results importBatchNormalization(Node &node) {
  node.has("momentum");
  node.require(
      node.getInt("training_mode", 0) == 0,
      "training is not supported; export the model in evaluation mode");
  node.require(node.getInt("spatial", 1) == 1, "expected 'spatial' to be 1");
  Tensor factor = node.map({node[1], node[4]}, [&](Words x) {
    Word variance = x[1].to(x[0].type) + node.getFloat("epsilon", 1e-5);
    return x[0] / variance.apply<math::SqrtOp>();
  });
  Tensor offset = node.map({node[2], node[3], factor}, [](Words x) {
    return x[0] - x[1].to(x[0].type) * x[2];
  });
  return {scaleChannels(node, node[0], factor, offset)};
}

static Results importLrn(Node &node) {
  Tensor input = node[0];
  int64_t size = node.getInt("size", 0);
  if (!node.requireRank(input, 2) ||
      !node.require(size > 0 && size <= INT32_MAX,
                    "expected a positive 'size'"))
    return {};
  Shape before(input.getRank());
  Shape after = before;
  std::tie(before[1], after[1]) = std::pair((size - 1) / 2, size / 2);
  Subscripts loops = node.getLoops(0, input.getRank());
  Operand window{node.getUnwritten(size, input.element),
                 node.getLoops(input.getRank(), 1)};
  Operand padded{
      node.pad(input, before, after, node.getFilled({}, input.element, 0)),
      loops};
  padded.subscripts[1] = loops[1] + window.subscripts[0];
  Tensor squares = node.nest(
      {padded, window},
      {node.getFilled(input.shape, getSumType(input.element), 0), loops},
      [](Words x) {
        Word term = x[0].to(x[2].type);
        return x[2] + term * term;
      });
  return {node.map({input, squares}, [&](Words x) {
    Word base =
        x[1] * (node.getFloat("alpha", 1e-4) / static_cast<double>(size)) +
        node.getFloat("bias", 1);
    Word divisor =
        base.apply<math::PowFOp>(base.like(node.getFloat("beta", 0.75)));
    return (x[0].to(divisor.type) / divisor).to(input.element);
  })};
}

ArrayRef<Operator> getNormalizations() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"BatchNormalization", 5, importBatchNormalization},
      {"GroupNormalization", 3, importGroupNormalization},
      {"InstanceNormalization", 3, importInstanceNormalization},
      {"LRN", 1, importLrn},
      {"LayerNormalization", 2, normalizeLayer<true>},
      {"LogSoftmax", 1, importSoftmax<true>},
      {"RMSNormalization", 2, normalizeLayer<false>},
      {"Softmax", 1, importSoftmax<false>},
  });
  return kAll;
}

} // namespace mlir::grid::importer
