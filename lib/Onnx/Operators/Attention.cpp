//===- Attention.cpp - Attention and rotary embeddings --------------------===//

#include "Operators.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

namespace mlir::grid::importer {

/// From [batch, position, head and word] to [batch, position, head, word].
static Tensor splitHeads(Node &node, const Tensor &tensor, int64_t heads) {
  if (!node.require(heads > 0, "expected the number of heads, for an input of "
                               "three dimensions"))
    heads = 1;
  return node.reshape(tensor, {tensor.shape[0], tensor.shape[1], heads,
                               tensor.shape[2] / heads});
}

/// As [batch, head, position, word], after the `past` positions.
static Tensor getHeads(Node &node, Tensor tensor, StringRef attribute,
                       const Tensor &past) {
  int64_t heads = node.getInt(attribute, 0);
  if (tensor.getRank() == 3)
    tensor = node.transpose(splitHeads(node, tensor, heads), {0, 2, 1, 3});
  return past && node.requireRank(past, 4, 4)
             ? node.concatenate({past, tensor}, 2)
             : tensor;
}

static Tensor addMask(Node &node, const Tensor &scores, Tensor mask) {
  if (!mask || !node.requireRank(mask, 1))
    return scores;
  bool isBoolean = mask.element.isInteger(1);
  Shape before(mask.getRank());
  Shape after = before;
  // A short mask hides the keys that it lacks, unless it can be broadcast.
  if (mask.shape.back() != 1)
    after.back() = std::max<int64_t>(scores.shape[3] - mask.shape.back(), 0);
  mask = node.pad(mask, before, after,
                  node.getFilled({}, mask.element, -kInfinity));
  return node.map({scores, mask}, [&](Words x) {
    return isBoolean ? x[1].select(x[0], -kInfinity)
                     : x[0] + x[1].to(x[0].type);
  });
}

/// Hides the keys that come after a query, and those that are only padding.
static Tensor hideKeys(Node &node, const Tensor &scores) {
  bool isCausal = node.getInt("is_causal", 0) != 0;
  Tensor lengths = node[6];
  if (!isCausal && !lengths)
    return scores;
  SmallVector<Tensor> inputs = {scores};
  if (lengths)
    inputs.push_back(node.along(lengths, 0, 4));
  return node.map(inputs, [&](Words x) {
    Word key = node.getIndex(3);
    if (!isCausal)
      return (key < x[1]).select(x[0], -kInfinity);
    // The last query belongs to the last key of a cache.
    Word query = node.getIndex(2);
    if (lengths)
      query = query + x[1] - static_cast<double>(scores.shape[2]);
    else if (node[4])
      query = query + static_cast<double>(node[4].getExtent(2));
    return (key <= query).select(x[0], -kInfinity);
  });
}

static Results importAttention(Node &node) {
  for (size_t index : {0, 1, 2})
    if (!node.requireRank(node[index], 3, 4))
      return {};
  node.has("softmax_precision");
  Tensor queries = getHeads(node, node[0], "q_num_heads", {});
  Tensor keys = getHeads(node, node[1], "kv_num_heads", node[4]);
  Tensor values = getHeads(node, node[2], "kv_num_heads", node[5]);
  if (!node.getRefusal().empty() ||
      !node.require(
          keys.shape[1] > 0 && queries.shape[1] > 0 &&
              queries.shape[1] % keys.shape[1] == 0,
          "expected the heads of the keys to divide those of the queries"))
    return {};
  Subscripts d = node.getLoops(0, 5);
  ArrayRef<AffineExpr> outer = ArrayRef(d).take_front(4);
  AffineExpr shared = d[1].floorDiv(queries.shape[1] / keys.shape[1]);
  Shape shape = queries.shape;
  shape[3] = keys.shape[2];
  double scale = node.getFloat(
      "scale", 1 / std::sqrt(static_cast<double>(queries.shape[3])));
  // The stages that `qk_matmul_output_mode` can ask for.
  std::array<Tensor, 4> stages;
  stages[0] = node.map(sumProducts(node,
                                   {{queries, {d[0], d[1], d[2], d[4]}},
                                    {keys, {d[0], shared, d[3], d[4]}}},
                                   shape, outer),
                       [&](Words x) { return x[0] * scale; });
  stages[1] = stages[0];
  if (double cap = node.getFloat("softcap", 0); cap > 0)
    stages[1] = node.map(stages[0], [&](Words x) {
      return (x[0] / cap).apply<math::TanhOp>() * cap;
    });
  stages[2] = hideKeys(node, addMask(node, stages[1], node[3]));
  stages[3] = node.softmax(stages[2], 3);
  if (!node.requireRank(stages[3], 4, 4))
    return {};
  // A query that sees no key gives zeros.
  if (node[3] || node[6]) {
    Tensor best = node.reduce(stages[2], 3, stages[2].element, -kInfinity,
                              [](Words x) { return x[1].max(x[0]); });
    stages[3] = node.map({stages[3], best}, [](Words x) {
      return x[1].differs(-kInfinity).select(x[0], 0);
    });
  }
  shape[3] = values.shape[3];
  Tensor result = contract(
      node,
      {{node.convert(stages[3], values.element), {d[0], d[1], d[2], d[4]}},
       {values, {d[0], shared, d[4], d[3]}}},
      shape, outer);
  result = node.convert(result, queries.element);
  if (node[0].getRank() == 3)
    result = node.reshape(node.transpose(result, {0, 2, 1, 3}),
                          {shape[0], shape[2], shape[1] * shape[3]});
  auto mode = static_cast<size_t>(node.getInt("qk_matmul_output_mode", 0));
  if (!node.wants(3) || mode >= stages.size())
    return {result, keys, values};
  return {result, keys, values, node.convert(stages[mode], queries.element)};
}

static Results importRotaryEmbedding(Node &node) {
  Tensor input = node[0];
  int64_t heads = node.getInt("num_heads", 0);
  int64_t tableRank = node[3] ? 2 : 3;
  if (!node.requireRank(input, 3, 4) ||
      !node.requireRank(node[1], tableRank, tableRank) ||
      !node.requireRank(node[2], tableRank, tableRank))
    return {};
  bool isFlat = input.getRank() == 3;
  Tensor words = isFlat ? splitHeads(node, input, heads) : input;
  int64_t turned = node.getInt("rotary_embedding_dim", 0);
  turned = turned == 0 ? words.shape[3] : turned;
  if (!node.require(
          turned > 0 && turned % 2 == 0 && turned <= words.shape[3],
          "expected an even number of words to rotate, within a head"))
    return {};
  int64_t half = turned / 2;
  auto getTable = [&](Tensor table) {
    if (node[3])
      table = node.gather(table, 0, node[3]);
    Shape shape{table.getExtent(0), table.getExtent(1), half};
    shape.insert(shape.begin() + (isFlat ? 2 : 1), 1);
    return node.reshape(table, shape);
  };
  bool alternates = node.getInt("interleaved", 0) != 0;
  int64_t step = alternates ? 2 : 1;
  SmallVector<Tensor> inputs = {
      node.slice(words, 3, 0, half, step),
      node.slice(words, 3, alternates ? 1 : half, half, step),
      getTable(node[1]), getTable(node[2])};
  SmallVector<Tensor> parts;
  for (bool isFirst : {true, false}) {
    Tensor part = node.map(inputs, [&](Words x) {
      Word straight = x[isFirst ? 0 : 1] * x[2];
      return isFirst ? straight - x[1] * x[3] : straight + x[0] * x[3];
    });
    Shape shape = part.shape;
    shape.insert(shape.end() - (alternates ? 0 : 1), 1);
    parts.push_back(node.reshape(part, shape));
  }
  Shape shape = words.shape;
  shape[3] = turned;
  Tensor rotated =
      node.reshape(node.concatenate(parts, alternates ? 4 : 3), shape);
  Tensor rest = node.slice(words, 3, turned, words.shape[3] - turned);
  return {node.reshape(node.concatenate({rotated, rest}, 3), input.shape)};
}

ArrayRef<Operator> getAttentionOperators() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"Attention", 3, importAttention},
      {"RotaryEmbedding", 3, importRotaryEmbedding},
  });
  return kAll;
}

} // namespace mlir::grid::importer
