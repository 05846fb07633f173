//===- Convolutions.cpp - Convolutions and their transposes ---------------===//

#include "Operators.h"
#include "Window.h"

namespace mlir::grid::importer {

static constexpr int64_t kMaxGroups = 1 << 20;

namespace {
/// The loops of a convolution. The channels of more than one group are split in
/// two axes.
struct Loops {
  Loops(Node &node, int64_t numAxes);

  Tensor split(const Tensor &tensor, int64_t axis) const;
  /// The group, `channel` and `rest`.
  Subscripts select(AffineExpr channel, ArrayRef<AffineExpr> rest) const;
  /// The same after the batch.
  Subscripts selectImage(AffineExpr channel, ArrayRef<AffineExpr> rest) const;
  Subscripts selectKernel(AffineExpr first, AffineExpr second) const;
  /// Sums into an image of `channels` and `extents`, at `places`.
  Tensor sum(ArrayRef<Operand> factors, int64_t channels,
             ArrayRef<int64_t> extents, ArrayRef<AffineExpr> places,
             ArrayRef<Tensor> zeros = {}) const;

  Node &node;
  int64_t numGroups;
  AffineExpr batch;
  Subscripts group;
  AffineExpr output;
  Subscripts positions;
  AffineExpr input;
  Subscripts taps;
};
} // namespace

Loops::Loops(Node &node, int64_t numAxes)
    : node(node), numGroups(node.getInt("group", 1)) {
  if (!node.require(numGroups > 0 && numGroups <= kMaxGroups,
                    "expected a 'group' that divides the channels"))
    numGroups = 1;
  int64_t next = 0;
  auto take = [&](int64_t count) {
    return node.getLoops(std::exchange(next, next + count), count);
  };
  batch = take(1).front();
  group = take(numGroups > 1 ? 1 : 0);
  output = take(1).front();
  positions = take(numAxes);
  input = take(1).front();
  taps = take(numAxes);
}

static Shape splitShape(Shape shape, int64_t axis, int64_t numGroups) {
  if (numGroups > 1) {
    shape[axis] /= numGroups;
    shape.insert(shape.begin() + axis, numGroups);
  }
  return shape;
}

Tensor Loops::split(const Tensor &tensor, int64_t axis) const {
  return node.reshape(tensor, splitShape(tensor.shape, axis, numGroups));
}

Subscripts Loops::select(AffineExpr channel, ArrayRef<AffineExpr> rest) const {
  Subscripts subscripts = group;
  subscripts.push_back(channel);
  llvm::append_range(subscripts, rest);
  return subscripts;
}

Subscripts Loops::selectImage(AffineExpr channel,
                              ArrayRef<AffineExpr> rest) const {
  Subscripts subscripts = select(channel, rest);
  subscripts.insert(subscripts.begin(), batch);
  return subscripts;
}

Subscripts Loops::selectKernel(AffineExpr first, AffineExpr second) const {
  Subscripts subscripts = select(first, second);
  subscripts.append(taps);
  return subscripts;
}

Tensor Loops::sum(ArrayRef<Operand> factors, int64_t channels,
                  ArrayRef<int64_t> extents, ArrayRef<AffineExpr> places,
                  ArrayRef<Tensor> zeros) const {
  Shape shape{factors.front().tensor.shape[0], channels};
  llvm::append_range(shape, extents);
  return node.reshape(contract(node, factors, splitShape(shape, 1, numGroups),
                               selectImage(output, places), zeros),
                      shape);
}

static bool haveRanks(Node &node, const Tensor &input, const Tensor &weights) {
  return node.requireRank(input, 3) &&
         node.requireRank(weights, input.getRank(), input.getRank());
}

Tensor convolve(Node &node, const Tensor &input, const Tensor &weights,
                const Tensor &inputZero, const Tensor &weightZero) {
  if (!haveRanks(node, input, weights))
    return input;
  Window window(node, input, ArrayRef(weights.shape).drop_front(2));
  window.slide(node);
  Loops loops(node, input.getRank() - 2);
  Tensor padded =
      window.pad(node, input,
                 inputZero ? inputZero : node.getFilled({}, input.element, 0));
  SmallVector<Tensor> zeros;
  if (inputZero)
    zeros = {node.reshape(inputZero, {}),
             node.along(weightZero, 0, weights.getRank())};
  if (inputZero && zeros[1].getRank() > 0)
    zeros[1] = loops.split(zeros[1], 0);
  return loops.sum(
      {{loops.split(padded, 1),
        loops.selectImage(loops.input,
                          window.locate(loops.positions, loops.taps))},
       {loops.split(weights, 0),
        loops.selectKernel(loops.output, loops.input)}},
      weights.shape[0], window.outputs, loops.positions, zeros);
}

static Tensor addBias(Node &node, const Tensor &sums) {
  if (!node[2] ||
      !node.require(node[2].getSize() == sums.getExtent(1),
                    "expected a bias for each of " + Twine(sums.getExtent(1)) +
                        " channels, but found " + formatShape(node[2].shape)))
    return sums;
  return node.map({sums, node.along(node[2], 1, sums.getRank())},
                  [](Words x) { return x[0] + x[1]; });
}

static Results importConv(Node &node) {
  return {addBias(node, convolve(node, node[0], node[1]))};
}

// Each input adds its products to a window of the whole result, which is then
// cut. So no product has a padding zero as a factor.
static Results importConvTranspose(Node &node) {
  Tensor input = node[0];
  Tensor weights = node[1];
  if (!haveRanks(node, input, weights))
    return {};
  Window window(node, input, ArrayRef(weights.shape).drop_front(2));
  Shape whole = node.getSizes("output_padding", window.inputs.size(), 0, 0);
  Shape outputs = node.getSizes("output_shape", window.inputs.size(), 1, 0);
  for (auto [axis, extent, output, before] :
       llvm::enumerate(whole, outputs, window.before)) {
    extent += ((window.inputs[axis] - 1) * window.strides[axis]) +
              window.getSpan(axis);
    if (output == 0 && window.autoPad.starts_with("SAME"))
      output = window.inputs[axis] * window.strides[axis];
    int64_t excess = std::max<int64_t>(extent - output, 0);
    if (output == 0)
      output = extent - before - window.after[axis];
    else
      before =
          window.autoPad == "SAME_UPPER" ? excess / 2 : excess - (excess / 2);
    extent = std::max(extent, output);
  }
  Loops loops(node, input.getRank() - 2);
  Tensor sums = loops.sum(
      {{loops.split(input, 1), loops.selectImage(loops.input, loops.positions)},
       {loops.split(weights, 0),
        loops.selectKernel(loops.input, loops.output)}},
      weights.shape[1] * loops.numGroups, whole,
      window.locate(loops.positions, loops.taps));
  for (int64_t axis : llvm::seq(input.getRank() - 2))
    sums = node.slice(sums, axis + 2, window.before[axis], outputs[axis]);
  return {addBias(node, sums)};
}

ArrayRef<Operator> getConvolutions() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"Conv", 2, importConv},
      {"ConvTranspose", 2, importConvTranspose},
  });
  return kAll;
}

} // namespace mlir::grid::importer
