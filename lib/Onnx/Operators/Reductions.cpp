//===- Reductions.cpp - Operators that combine words along axes -----------===//

#include "Operators.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::grid::importer {

/// Its result keeps the axes, with an extent of 1.
using Reduction = Tensor (*)(Node &, const Tensor &, ArrayRef<int64_t>);

static Tensor dropAxes(Node &node, const Tensor &tensor,
                       ArrayRef<int64_t> axes) {
  Shape shape;
  for (int64_t axis : llvm::seq(tensor.getRank()))
    if (!llvm::is_contained(axes, axis))
      shape.push_back(tensor.shape[axis]);
  return node.getInt("keepdims", 1) != 0 ? tensor : node.reshape(tensor, shape);
}

template <Reduction Reduce>
static Results reduction(Node &node) {
  Shape axes = node.getInts("axes", 1);
  if (node.getInt("noop_with_empty_axes", 0) == 0 && axes.empty())
    axes = getAxesFrom(0, node[0]);
  if (!node.resolve(axes, node[0].getRank()))
    return {};
  return {dropAxes(node, Reduce(node, node[0], axes), axes)};
}

template <Reduction Reduce>
static Results globalPool(Node &node) {
  return {Reduce(node, node[0], getAxesFrom(2, node[0]))};
}

static Word same(Word x) { return x; }
static Word square(Word x) { return x * x; }
static Word magnitude(Word x) { return x.isUnsigned() ? x : x.max(-x); }

static Tensor sumTerms(Node &node, const Tensor &input, ArrayRef<int64_t> axes,
                       Word (*term)(Word)) {
  return node.reduce(input, axes, getSumType(input.element), 0,
                     [&](Words x) { return x[1] + term(x[0].to(x[1].type)); });
}

template <Word (*Term)(Word)>
static Tensor sum(Node &node, const Tensor &input, ArrayRef<int64_t> axes) {
  return node.convert(sumTerms(node, input, axes, Term), input.element);
}

static Tensor mean(Node &node, const Tensor &input, ArrayRef<int64_t> axes) {
  double count = 1;
  for (int64_t axis : axes)
    count *= static_cast<double>(input.shape[axis]);
  return node.map(sumTerms(node, input, axes, same),
                  [&](Words x) { return (x[0] / count).to(input.element); });
}

static Tensor norm(Node &node, const Tensor &input, ArrayRef<int64_t> axes) {
  return node.map(sumTerms(node, input, axes, square), [&](Words x) {
    Word real =
        x[0].isFloat() ? x[0] : x[0].to(Float64Type::get(node.getContext()));
    return real.apply<math::SqrtOp>().to(input.element);
  });
}

static Tensor product(Node &node, const Tensor &input, ArrayRef<int64_t> axes) {
  return node.convert(
      node.reduce(input, axes, getSumType(input.element), 1,
                  [](Words x) { return x[1] * x[0].to(x[1].type); }),
      input.element);
}

static Tensor maximum(Node &node, const Tensor &input, ArrayRef<int64_t> axes) {
  return node.reduce(input, axes, input.element, -kInfinity,
                     [](Words x) { return x[1].max(x[0]); });
}

static Tensor minimum(Node &node, const Tensor &input, ArrayRef<int64_t> axes) {
  return node.reduce(input, axes, input.element, kInfinity,
                     [](Words x) { return x[1].min(x[0]); });
}

/// A NaN beats every number, as in NumPy and PyTorch.
template <Reduction Extreme>
static Results findExtreme(Node &node) {
  Tensor input = node[0];
  int64_t axis = node.getInt("axis", 0);
  bool takesLast = node.getInt("select_last_index", 0) != 0;
  if (!node.resolve(axis, input.getRank()))
    return {};
  double none = takesLast ? 0 : static_cast<double>(input.shape[axis] - 1);
  auto pick = [&](Words x) {
    Word index = node.getIndex(axis);
    Word place = x[0].equals(x[1]).select(index, none);
    if (x[0].isFloat())
      place = x[0].differs(x[0]).select(index, place);
    return takesLast ? x[2].max(place) : x[2].min(place);
  };
  Tensor found =
      node.reduce({input, Extreme(node, input, axis)}, axis,
                  IntegerType::get(node.getContext(), 64), none, pick);
  return {dropAxes(node, found, axis)};
}

static Results importCumSum(Node &node) {
  Tensor terms = node[0];
  Shape axes = node.getInts("", 1);
  if (!node.require(axes.size() == 1, "expected one axis") ||
      !node.resolve(axes, terms.getRank()))
    return {};
  int64_t axis = axes.front();
  int64_t extent = terms.shape[axis];
  auto orient = [&](const Tensor &tensor) {
    return node.getInt("reverse", 0) != 0
               ? node.slice(tensor, axis, extent - 1, extent, -1)
               : tensor;
  };
  terms = orient(node.convert(terms, getSumType(terms.element)));
  if (node.getInt("exclusive", 0) != 0 && extent > 0) {
    Shape first = terms.shape;
    first[axis] = 1;
    terms = node.concatenate({node.getFilled(first, terms.element, 0),
                              node.slice(terms, axis, 0, extent - 1)},
                             axis);
  }
  return {node.convert(orient(node.prefixSum(terms, axis)), node[0].element)};
}

ArrayRef<Operator> getReductions() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"ArgMax", 1, findExtreme<maximum>},
      {"ArgMin", 1, findExtreme<minimum>},
      {"CumSum", 2, importCumSum},
      {"GlobalAveragePool", 1, globalPool<mean>},
      {"GlobalMaxPool", 1, globalPool<maximum>},
      {"ReduceL1", 1, reduction<sum<magnitude>>},
      {"ReduceL2", 1, reduction<norm>},
      {"ReduceMax", 1, reduction<maximum>},
      {"ReduceMean", 1, reduction<mean>},
      {"ReduceMin", 1, reduction<minimum>},
      {"ReduceProd", 1, reduction<product>},
      {"ReduceSum", 1, reduction<sum<same>>},
      {"ReduceSumSquare", 1, reduction<sum<square>>},
  });
  return kAll;
}

} // namespace mlir::grid::importer
