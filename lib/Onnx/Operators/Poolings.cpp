//===- Poolings.cpp - Maxima and means over windows -----------------------===//

#include "Operators.h"
#include "Window.h"

namespace mlir::grid::importer {

/// `body` gets a word of the window, one that means nothing, and the result so
/// far. The padding is `initial` too.
static Tensor pool(Node &node, const Window &window, Type element,
                   double initial, Node::Body body) {
  Tensor input = node[0];
  Subscripts loops = node.getLoops(0, input.getRank());
  Operand taps{node.getUnwritten(window.kernel, input.element),
               node.getLoops(input.getRank(), input.getRank() - 2)};
  Operand padded{
      window.pad(node, input, node.getFilled({}, input.element, initial)),
      {loops[0], loops[1]}};
  padded.subscripts.append(
      window.locate(ArrayRef(loops).drop_front(2), taps.subscripts));
  Shape shape{input.shape[0], input.shape[1]};
  shape.append(window.outputs);
  return node.nest({padded, taps},
                   {node.getFilled(shape, element, initial), loops}, body);
}

static Window slideWindow(Node &node) {
  Window window(node, node[0]);
  window.slide(node, node.getInt("ceil_mode", 0) != 0);
  return window;
}

static Results importMaxPool(Node &node) {
  // It bears only on the indices, which are not supported.
  node.has("storage_order");
  if (!node.requireRank(node[0], 3))
    return {};
  return {pool(node, slideWindow(node), node[0].element, -kInfinity,
               [](Words x) { return x[2].max(x[0]); })};
}

/// For each position along `axis`, the taps that count towards the mean.
static SmallVector<double> countTaps(const Window &window, size_t axis,
                                     bool countsPads) {
  int64_t first = countsPads ? 0 : window.before[axis];
  int64_t end = window.before[axis] + window.inputs[axis] +
                (countsPads ? window.after[axis] : 0);
  SmallVector<double> counts;
  for (int64_t position : llvm::seq(window.outputs[axis])) {
    auto countBelow = [&](int64_t limit) {
      return std::clamp<int64_t>(
          llvm::divideCeilSigned(limit - (position * window.strides[axis]),
                                 window.dilations[axis]),
          0, window.kernel[axis]);
    };
    counts.push_back(static_cast<double>(countBelow(end) - countBelow(first)));
  }
  return counts;
}

static Results importAveragePool(Node &node) {
  constexpr int64_t kMaxSide = 1 << 22;
  Tensor input = node[0];
  if (!node.requireRank(input, 3))
    return {};
  Window window = slideWindow(node);
  if (!node.require(*llvm::max_element(window.outputs) <= kMaxSide,
                    "expected sides of at most " + Twine(kMaxSide)))
    return {};
  Type wide = getSumType(input.element);
  bool countsPads = node.getInt("count_include_pad", 0) != 0;
  Tensor counts = node.getFilled({}, wide, 1);
  for (int64_t axis : llvm::seq(input.getRank() - 2)) {
    Tensor own = node.getVector(wide, countTaps(window, axis, countsPads));
    if (own.isSplat())
      own = node.slice(own, 0, 0, 1);
    counts = node.map({counts, node.along(own, axis + 2, input.getRank())},
                      [](Words x) { return x[0] * x[1]; });
  }
  Tensor sums = pool(node, window, wide, 0,
                     [&](Words x) { return x[2] + x[0].to(wide); });
  return {node.map({sums, counts},
                   [&](Words x) { return (x[0] / x[1]).to(input.element); })};
}

ArrayRef<Operator> getPoolings() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"AveragePool", 1, importAveragePool},
      {"MaxPool", 1, importMaxPool},
  });
  return kAll;
}

} // namespace mlir::grid::importer
