//===- Views.cpp - Tensors that only rearrange words ----------------------===//

#include "Fold.h"
#include "TensorBuilder.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace mlir::grid::importer {

static Attribute getAt(const Tensor &tensor, ArrayRef<int64_t> position) {
  return tensor.data.getValues<Attribute>()[getOffset(tensor.shape, position)];
}

Tensor TensorBuilder::tabulate(
    Tensor result, function_ref<Attribute(ArrayRef<int64_t>)> getWord) const {
  SmallVector<Attribute> words;
  std::ignore = forEachPosition(result.shape, [&](ArrayRef<int64_t> position) {
    words.push_back(getWord(position));
    return success();
  });
  result.data = DenseElementsAttr::get(getType(result), words);
  return result;
}

/// The finest shape to which both collapse. It has no extent of 1.
static Shape findCommonShape(ArrayRef<int64_t> a, ArrayRef<int64_t> b) {
  Shape shape;
  Shape strides = computeStrides(b);
  int64_t left = ShapedType::getNumElements(a);
  for (int64_t stride : computeStrides(a))
    if (stride < left && llvm::is_contained(strides, stride))
      shape.push_back(std::exchange(left, stride) / stride);
  return shape;
}

static SmallVector<ReassociationIndices> group(ArrayRef<int64_t> fine,
                                               ArrayRef<int64_t> coarse) {
  SmallVector<ReassociationIndices> groups;
  int64_t left = 1;
  for (int64_t axis = 0; !coarse.empty() && axis < std::ssize(fine); ++axis) {
    if (left == 1 && groups.size() < coarse.size()) {
      left = coarse[groups.size()];
      groups.emplace_back();
    }
    groups.back().push_back(axis);
    left /= fine[axis];
  }
  return groups;
}

Tensor TensorBuilder::reshape(const Tensor &tensor, ArrayRef<int64_t> shape) {
  if (ArrayRef(tensor.shape) == shape)
    return tensor;
  Tensor result = getUnwritten(shape, tensor.element);
  if (result.getSize() != tensor.getSize())
    require(false, "cannot reshape " + formatShape(tensor.shape) + " to " +
                       formatShape(shape));
  if (!refusal.empty() || result.getSize() == 0)
    return result;
  if (tensor.data) {
    result.data = DenseElementsAttr(tensor.data).reshape(getType(result));
    result.name = tensor.name;
    return result;
  }
  Shape common = findCommonShape(tensor.shape, shape);
  result.value = getValue(tensor);
  if (common != tensor.shape)
    result.value = tensor::CollapseShapeOp::create(builder, result.value,
                                                   group(tensor.shape, common));
  if (common != result.shape)
    result.value = tensor::ExpandShapeOp::create(
        builder, getType(result), result.value, group(shape, common));
  return result;
}

Tensor TensorBuilder::along(const Tensor &vector, int64_t axis, int64_t rank) {
  Shape shape(std::max<int64_t>(rank - axis, 1), 1);
  shape.front() = vector.getSize();
  return reshape(vector, vector.getSize() == 1 ? Shape() : shape);
}

Tensor TensorBuilder::copy(const Tensor &tensor, ArrayRef<int64_t> shape,
                           ArrayRef<AffineExpr> subscripts) {
  Tensor result = getUnwritten(shape, tensor.element);
  if (tensor.isSplat())
    result.data = DenseElementsAttr(tensor.data).resizeSplat(getType(result));
  if (result.data || result.getSize() == 0)
    return result;
  return nest(Operand{tensor, Subscripts(subscripts)},
              {result, getLoops(0, result.getRank())},
              [](Words words) { return words[0]; });
}

Tensor TensorBuilder::transpose(const Tensor &tensor,
                                ArrayRef<int64_t> permutation) {
  if (!require(permutation.size() == tensor.shape.size() &&
                   llvm::all_of(permutation,
                                [&](int64_t axis) {
                                  return axis >= 0 && axis < tensor.getRank();
                                }) &&
                   isPermutationVector(permutation),
               "expected a permutation of " + Twine(tensor.getRank()) +
                   " axes") ||
      isIdentityPermutation(permutation))
    return tensor;
  return copy(tensor, applyPermutation(tensor.shape, permutation),
              applyPermutation(getLoops(0, tensor.getRank()),
                               invertPermutationVector(permutation)));
}

Tensor TensorBuilder::slice(const Tensor &tensor, int64_t axis, int64_t first,
                            int64_t count, int64_t step) {
  step = count > 1 ? step : 1;
  if (step == 1 && first == 0 && count == tensor.shape[axis])
    return tensor;
  Shape shape = tensor.shape;
  shape[axis] = count;
  Tensor result = getUnwritten(shape, tensor.element);
  auto isInside = [&](int64_t at) {
    return at >= 0 && at < tensor.shape[axis];
  };
  if (!refusal.empty() || result.getSize() == 0 ||
      !require(isInside(first) && isInside(first + ((count - 1) * step)),
               "this reaches outside an extent of " +
                   Twine(tensor.shape[axis])))
    return result;
  if (tensor.data && result.getSize() <= kMaxFolded)
    return tabulate(result, [&](ArrayRef<int64_t> position) {
      Shape source(position);
      source[axis] = first + (source[axis] * step);
      return getAt(tensor, source);
    });
  if (step < 1) {
    Subscripts subscripts = getLoops(0, tensor.getRank());
    subscripts[axis] = subscripts[axis] * step + first;
    return copy(tensor, shape, subscripts);
  }
  Shape offsets(shape.size());
  Shape steps(shape.size(), 1);
  std::tie(offsets[axis], steps[axis]) = std::pair(first, step);
  result.value = tensor::ExtractSliceOp::create(
      builder, getType(result), getValue(tensor), ValueRange(), ValueRange(),
      ValueRange(), offsets, shape, steps);
  return result;
}

/// An expression in `x` that gives `numbers[x]`, with one division at most.
static AffineExpr fitLine(ArrayRef<int64_t> numbers, AffineExpr x) {
  int64_t run = std::max<int64_t>(std::ssize(numbers) - 1, 1);
  int64_t rise = numbers.back() - numbers.front();
  for (int64_t divisor : llvm::seq_inclusive<int64_t>(1, run)) {
    int64_t near = llvm::divideFloorSigned(rise * divisor, run);
    for (int64_t factor : {near, near + 1, near - 1}) {
      int64_t least = INT64_MIN;
      int64_t most = INT64_MAX;
      for (int64_t k = 0; k < std::ssize(numbers) && least <= most; ++k) {
        int64_t offset = (numbers[k] * divisor) - (factor * k);
        least = std::max(least, offset);
        most = std::min(most, offset + divisor - 1);
      }
      if (least <= most)
        return (x * factor + least).floorDiv(divisor);
    }
  }
  return {};
}

Tensor TensorBuilder::take(const Tensor &tensor, int64_t axis,
                           ArrayRef<int64_t> positions) {
  int64_t count = std::ssize(positions);
  for (int64_t position : positions)
    if (!require(position >= 0 && position < tensor.shape[axis],
                 "the index " + Twine(position) + " is outside an extent of " +
                     Twine(tensor.shape[axis])))
      return tensor;
  int64_t step = count > 1 ? positions[1] - positions[0] : 1;
  if (llvm::all_of(llvm::seq(count), [&](int64_t k) {
        return positions[k] == positions[0] + (k * step);
      }))
    return slice(tensor, axis, count > 0 ? positions[0] : 0, count, step);
  Shape shape = tensor.shape;
  shape[axis] = count;
  if (Tensor result = getUnwritten(shape, tensor.element);
      tensor.data && result.getSize() <= kMaxFolded && refusal.empty())
    return tabulate(result, [&](ArrayRef<int64_t> position) {
      Shape source(position);
      source[axis] = positions[source[axis]];
      return getAt(tensor, source);
    });
  Subscripts subscripts = getLoops(0, tensor.getRank());
  subscripts[axis] = fitLine(positions, subscripts[axis]);
  return subscripts[axis] ? copy(tensor, shape, subscripts)
                          : gather(tensor, axis, getIntegers(count, positions));
}

Tensor TensorBuilder::gather(const Tensor &tensor, int64_t axis,
                             const Tensor &positions) {
  Shape shape = tensor.shape;
  shape.insert(shape.erase(shape.begin() + axis), positions.shape.begin(),
               positions.shape.end());
  Value table = getValue(tensor);
  Operand output{getUnwritten(shape, tensor.element),
                 getLoops(0, std::ssize(shape))};
  return nest(
      Operand{positions, getLoops(axis, positions.getRank())}, output,
      [&](Words words) {
        Word index = words[0].to(builder.getI64Type());
        Word isNegative = index < 0;
        Word own = isNegative.select(
            index + static_cast<double>(tensor.shape[axis]), index);
        SmallVector<Word> position;
        for (int64_t k : llvm::seq(tensor.getRank()))
          position.push_back(
              k == axis ? own
                        : getIndex(k < axis ? k : k + positions.getRank() - 1));
        return getWord(table, tensor.element, position);
      });
}

Tensor TensorBuilder::concatenate(ArrayRef<Tensor> parts, int64_t axis) {
  Shape shape = parts.front().shape;
  shape[axis] = 0;
  SmallVector<Tensor> filled;
  for (const Tensor &part : parts) {
    Shape expected = shape;
    expected[axis] = part.getExtent(axis);
    require(part && part.shape == expected &&
                part.element == parts.front().element,
            "expected parts of one type that differ only along axis " +
                Twine(axis));
    shape[axis] += expected[axis];
    if (part.getSize() > 0)
      filled.push_back(part);
  }
  Tensor result = getUnwritten(shape, parts.front().element);
  if (!refusal.empty() || filled.size() < 2)
    return filled.size() == 1 ? filled.front() : result;
  if (result.getSize() <= kMaxFolded &&
      llvm::all_of(filled, [](const Tensor &part) { return !!part.data; }))
    return tabulate(result, [&](ArrayRef<int64_t> position) {
      Shape source(position);
      const Tensor *part = filled.begin();
      for (; source[axis] >= part->shape[axis]; ++part)
        source[axis] -= part->shape[axis];
      return getAt(*part, source);
    });
  auto values = llvm::map_to_vector(
      filled, [&](const Tensor &part) { return getValue(part); });
  result.value =
      tensor::ConcatOp::create(builder, getType(result), axis, values);
  return result;
}

Tensor TensorBuilder::pad(const Tensor &tensor, ArrayRef<int64_t> before,
                          ArrayRef<int64_t> after, const Tensor &word) {
  Shape shape = tensor.shape;
  for (auto [extent, low, high] : llvm::zip_equal(shape, before, after))
    extent += low + high;
  if (shape == tensor.shape)
    return tensor;
  Tensor result = getUnwritten(shape, tensor.element);
  Tensor scalar = reshape(word, {});
  if (!require(scalar.element == tensor.element,
               "expected padding of the same element type; add a Cast") ||
      !refusal.empty())
    return result;
  if (tensor.data && scalar.data && result.getSize() <= kMaxFolded)
    return tabulate(result, [&](ArrayRef<int64_t> position) {
      Shape source(position);
      for (auto [at, low, extent] : llvm::zip(source, before, tensor.shape))
        if (at -= low; at < 0 || at >= extent)
          return getAt(scalar, {});
      return getAt(tensor, source);
    });
  Value padding =
      scalar.data
          ? Value(arith::ConstantOp::create(builder,
                                            cast<TypedAttr>(getAt(scalar, {}))))
          : tensor::ExtractOp::create(builder, getValue(scalar), ValueRange());
  result.value = tensor::PadOp::create(
      builder, getType(result), getValue(tensor),
      getAsIndexOpFoldResult(getContext(), before),
      getAsIndexOpFoldResult(getContext(), after), padding);
  // The node's own name is for its result.
  setGivenName(result.value, name + ".padded");
  return result;
}

} // namespace mlir::grid::importer
