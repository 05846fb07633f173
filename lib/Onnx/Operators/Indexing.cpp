//===- Indexing.cpp - Operators that slice, join and pad ------------------===//

#include "Operators.h"

#include "gridloom/Dialect/Program.h"

#include "llvm/Support/CheckedArithmetic.h"

namespace mlir::grid::importer {

/// Beyond any extent, yet small enough to add.
static int64_t limit(int64_t number) {
  constexpr auto kFar = static_cast<int64_t>(2 * kMaxArrayWords);
  return std::clamp(number, -kFar, kFar);
}

static Results importSlice(Node &node) {
  Tensor result = node[0];
  Shape starts = node.getInts("starts", 1);
  Shape ends = node.getInts("ends", 2);
  Shape axes = node.getInts("axes", 3);
  Shape steps = node.getInts("", 4);
  if (axes.empty())
    axes = llvm::to_vector(llvm::seq<int64_t>(std::ssize(starts)));
  if (steps.empty())
    steps.assign(starts.size(), 1);
  if (!node.resolve(axes, result.getRank()) ||
      !node.require(llvm::all_equal({starts.size(), ends.size(), axes.size(),
                                     steps.size()}) &&
                        !llvm::is_contained(steps, 0),
                    "expected a start, an end and a step other than 0 for "
                    "each axis"))
    return {};
  for (auto [axis, start, end, step] : llvm::zip(axes, starts, ends, steps)) {
    int64_t extent = result.shape[axis];
    int64_t back = step < 0 ? 1 : 0;
    auto place = [&](int64_t at, int64_t least) {
      return std::min(std::max(at < 0 ? at + extent : at, least),
                      extent - back);
    };
    int64_t first = place(start, 0);
    int64_t count =
        llvm::divideCeilSigned(place(end, -back) - first, limit(step));
    result = node.slice(result, axis, first, std::max<int64_t>(count, 0),
                        limit(step));
  }
  return {result};
}

static Results importSplit(Node &node) {
  Tensor input = node[0];
  int64_t axis = node.getInt("axis", 0);
  if (!node.resolve(axis, input.getRank()))
    return {};
  int64_t extent = input.shape[axis];
  int64_t count = node.getNumOutputs();
  node.has("num_outputs");
  Shape sizes = node.getInts("split", 1);
  if (sizes.empty()) {
    sizes.assign(count, llvm::divideCeilSigned(extent, count));
    sizes.back() = extent - ((count - 1) * sizes.front());
  }
  Results parts;
  int64_t first = 0;
  for (int64_t size : llvm::map_range(sizes, limit)) {
    parts.push_back(node.slice(input, axis, first, size));
    first += size;
  }
  node.require(first == extent,
               "expected parts that add up to " + Twine(extent));
  return parts;
}

static Results importConcat(Node &node) {
  int64_t axis = node.getInt("axis", 0);
  if (!node.resolve(axis, node[0].getRank()))
    return {};
  return {node.concatenate(node.inputs, axis)};
}

static Results importTile(Node &node) {
  Tensor input = node[0];
  Shape shape = node.getInts("", 1);
  if (!node.require(shape.size() == input.shape.size(),
                    "expected a count for each axis"))
    return {};
  Subscripts subscripts = node.getLoops(0, input.getRank());
  for (auto [count, extent, subscript] :
       llvm::zip_equal(shape, input.shape, subscripts)) {
    if (count != 1 && extent > 0)
      subscript = subscript % extent;
    count = llvm::checkedMul(count, extent).value_or(-1);
  }
  return {node.copy(input, shape, subscripts)};
}

static Results importTrilu(Node &node) {
  Tensor input = node[0];
  bool isUpper = node.getInt("upper", 1) != 0;
  Shape given = node.getInts("", 1);
  auto diagonal = static_cast<double>(given.empty() ? 0 : given.front());
  if (!node.requireRank(input, 2))
    return {};
  return {node.map(input, [&](Words x) {
    Word row = node.getIndex(input.getRank() - 2);
    Word offset = node.getIndex(input.getRank() - 1) - row;
    return (isUpper ? offset >= diagonal : offset <= diagonal).select(x[0], 0);
  })};
}

Tensor extend(Node &node, const Tensor &tensor, int64_t axis, int64_t before,
              int64_t after, StringRef mode) {
  int64_t extent = tensor.shape[axis];
  auto join = [&](int64_t first, int64_t next, int64_t step) {
    Tensor low = node.slice(tensor, axis, first, before, step);
    return node.concatenate(
        {low, tensor, node.slice(tensor, axis, next, after, step)}, axis);
  };
  if (mode == "reflect")
    return join(before, extent - 2, -1);
  if (mode == "wrap")
    return join(extent - before, 0, 1);
  node.require(mode == "edge", "there is no mode '" + mode + "'");
  return join(0, extent - 1, 0);
}

static Results importPad(Node &node) {
  Tensor result = node[0];
  StringRef mode = node.getString("mode", "constant");
  Shape pads = llvm::map_to_vector(node.getInts("pads", 1), limit);
  Shape axes = node[3] ? node.getInts("", 3) : getAxesFrom(0, result);
  Tensor word = node.getFilled({}, result.element, node.getFloat("value", 0));
  if (!node.resolve(axes, result.getRank()) ||
      !node.require(pads.size() == 2 * axes.size(),
                    "expected two pads for each axis"))
    return {};
  Shape before(result.getRank());
  Shape after = before;
  for (auto [axis, low, high] :
       llvm::zip(axes, pads, ArrayRef(pads).drop_front(axes.size()))) {
    before[axis] = std::max<int64_t>(low, 0);
    after[axis] = std::max<int64_t>(high, 0);
    result = node.slice(result, axis, before[axis] - low,
                        result.shape[axis] + low + high - before[axis] -
                            after[axis]);
    if (mode != "constant")
      result = extend(node, result, axis, before[axis], after[axis], mode);
  }
  if (mode != "constant")
    return {result};
  return {node.pad(result, before, after, node[2] ? node[2] : word)};
}

ArrayRef<Operator> getIndexingOperators() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"Concat", 1, importConcat},
      {"Pad", 1, importPad},
      {"Slice", 1, importSlice},
      {"Split", 1, importSplit},
      {"Tile", 2, importTile},
      {"Trilu", 1, importTrilu},
  });
  return kAll;
}

} // namespace mlir::grid::importer
