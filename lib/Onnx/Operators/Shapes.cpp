//===- Shapes.cpp - Operators that make constants or change shapes --------===//

#include "Operators.h"

#include "gridloom/Dialect/Program.h"

namespace mlir::grid::importer {

static Results importConstant(Node &node) {
  Type real = Float32Type::get(node.getContext());
  if (node.has("value_int"))
    return {node.getIntegers({}, node.getInt("value_int", 0))};
  if (node.has("value_float"))
    return {node.getFilled({}, real, node.getFloat("value_float", 0))};
  if (node.has("value_floats"))
    return {node.getVector(real, node.getFloats("value_floats"))};
  if (!node.has("value_ints"))
    return {node.getTensor("value")};
  Shape numbers = node.getInts("value_ints");
  return {node.getIntegers(std::ssize(numbers), numbers)};
}

static Tensor expand(Node &node, const Tensor &tensor, ArrayRef<int64_t> to) {
  Tensor whole =
      node.getUnwritten(node.broadcast(tensor.shape, to), tensor.element);
  if (whole.getSize() == tensor.getSize())
    return node.reshape(tensor, whole.shape);
  return node.copy(
      tensor, whole.shape,
      node.align(tensor, {whole, node.getLoops(0, whole.getRank())})
          .subscripts);
}

static Results importConstantOfShape(Node &node) {
  Tensor word = node.getTensor("value");
  if (!word)
    word = node.getFilled({}, Float32Type::get(node.getContext()), 0);
  return {expand(node, node.reshape(word, {}), node.getInts("", 0))};
}

static Results importExpand(Node &node) {
  return {expand(node, node[0], node.getInts("", 1))};
}

static Results importRange(Node &node) {
  node.has("stash_type");
  SmallVector<double> numbers;
  for (size_t index : {0, 1, 2})
    numbers.append(node.getFloats("", index));
  if (!node.require(numbers.size() == 3, "expected three scalars"))
    return {};
  double count = std::ceil((numbers[1] - numbers[0]) / numbers[2]);
  if (!node.require(count <= static_cast<double>(kMaxArrayWords),
                    "this range is endless or too long"))
    return {};
  auto body = [&](Words x) {
    Type type = getSumType(x[0].type);
    Word offset = node.getIndex(0).to(type);
    offset = offset * x[1].to(type);
    return (x[0].to(type) + offset).to(x[0].type);
  };
  return {node.map({node.reshape(node[0], {}), node.reshape(node[2], {})}, body,
                   static_cast<int64_t>(std::max(count, 0.0)))};
}

static Results importShape(Node &node) {
  int64_t rank = node[0].getRank();
  auto get = [&](StringRef attribute, int64_t otherwise) {
    int64_t axis = node.getInt(attribute, otherwise);
    return std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  int64_t start = get("start", 0);
  int64_t count = std::max<int64_t>(get("end", rank) - start, 0);
  return {node.getIntegers(count, ArrayRef(node[0].shape).slice(start, count))};
}

static Results importSize(Node &node) {
  return {node.getIntegers({}, node[0].getSize())};
}

static Results importIdentity(Node &node) { return {node[0]}; }

static Results importReshape(Node &node) {
  Tensor input = node[0];
  Shape shape = node.getInts("", 1);
  if (node.getInt("allowzero", 0) == 0)
    for (auto [extent, old] : llvm::zip(shape, input.shape))
      extent = extent == 0 ? old : extent;
  if (auto *open = llvm::find(shape, -1); open != shape.end()) {
    *open = 1;
    *open =
        input.getSize() /
        std::max<int64_t>(node.getUnwritten(shape, input.element).getSize(), 1);
  }
  return {node.reshape(input, shape)};
}

static Results importFlatten(Node &node) {
  Tensor input = node[0];
  int64_t axis = node.getInt("axis", 1);
  if (axis != input.getRank() && !node.resolve(axis, input.getRank()))
    return {};
  ArrayRef<int64_t> shape = input.shape;
  return {node.reshape(input,
                       {ShapedType::getNumElements(shape.take_front(axis)),
                        ShapedType::getNumElements(shape.drop_front(axis))})};
}

static Results importSqueeze(Node &node) {
  Tensor input = node[0];
  Shape axes = node.getInts("axes", 1);
  node.resolve(axes, input.getRank());
  Shape shape;
  for (auto [axis, extent] : llvm::zip(llvm::seq(input.getRank()), input.shape))
    if (axes.empty() ? extent != 1 : !llvm::is_contained(axes, axis))
      shape.push_back(extent);
  return {node.reshape(input, shape)};
}

static Results importUnsqueeze(Node &node) {
  Shape shape = node[0].shape;
  Shape axes = node.getInts("axes", 1);
  if (!node.resolve(axes, std::ssize(shape) + std::ssize(axes)))
    return {};
  llvm::sort(axes);
  for (int64_t axis : axes)
    shape.insert(shape.begin() + axis, 1);
  return {node.reshape(node[0], shape)};
}

static Results importTranspose(Node &node) {
  Shape permutation = node.getInts("perm");
  if (permutation.empty())
    permutation = llvm::to_vector(llvm::reverse(llvm::seq(node[0].getRank())));
  return {node.transpose(node[0], permutation)};
}

/// Moves blocks between the channels and the image.
template <bool IsToSpace>
static Results moveBlocks(Node &node) {
  Tensor input = node[0];
  int64_t side = node.getInt("blocksize", 0);
  StringRef mode = node.getString("mode", "DCR");
  if (!node.requireRank(input, 4, 4) ||
      !node.require(side > 0 && side < 1024 && (mode == "DCR" || mode == "CRD"),
                    "expected a 'blocksize' from 1 to 1023, and the mode DCR "
                    "or CRD"))
    return {};
  int64_t batch = input.shape[0];
  int64_t depth = input.shape[1] / (IsToSpace ? side * side : 1);
  int64_t height = input.shape[2] / (IsToSpace ? 1 : side);
  int64_t width = input.shape[3] / (IsToSpace ? 1 : side);
  if (!IsToSpace)
    return {node.reshape(
        node.transpose(
            node.reshape(input, {batch, depth, height, side, width, side}),
            mode == "DCR" ? Shape{0, 3, 5, 1, 2, 4} : Shape{0, 1, 3, 5, 2, 4}),
        {batch, depth * side * side, height, width})};
  Tensor blocks =
      mode == "DCR"
          ? node.transpose(
                node.reshape(input, {batch, side, side, depth, height, width}),
                {0, 3, 4, 1, 5, 2})
          : node.transpose(
                node.reshape(input, {batch, depth, side, side, height, width}),
                {0, 1, 4, 2, 5, 3});
  return {node.reshape(blocks, {batch, depth, height * side, width * side})};
}

ArrayRef<Operator> getShapeOperators() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"Constant", 0, importConstant},
      {"ConstantOfShape", 1, importConstantOfShape},
      {"DepthToSpace", 1, moveBlocks<true>},
      {"Expand", 2, importExpand},
      {"Flatten", 1, importFlatten},
      {"Identity", 1, importIdentity},
      {"Range", 3, importRange},
      {"Reshape", 2, importReshape},
      {"Shape", 1, importShape},
      {"Size", 1, importSize},
      {"SpaceToDepth", 1, moveBlocks<false>},
      {"Squeeze", 1, importSqueeze},
      {"Transpose", 1, importTranspose},
      {"Unsqueeze", 1, importUnsqueeze},
  });
  return kAll;
}

} // namespace mlir::grid::importer
