//===- Fold.cpp - Work on constants ---------------------------------------===//

#include "Fold.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace mlir::grid::importer {

int64_t getOffset(ArrayRef<int64_t> shape, ArrayRef<int64_t> position) {
  return linearize(position, computeStrides(shape));
}

LogicalResult
forEachPosition(ArrayRef<int64_t> shape,
                function_ref<LogicalResult(ArrayRef<int64_t>)> visit) {
  Shape strides = computeStrides(shape);
  for (int64_t offset : llvm::seq(ShapedType::getNumElements(shape)))
    if (failed(visit(delinearize(offset, strides))))
      return failure();
  return success();
}

using Known = DenseMap<Value, Attribute>;

static Attribute evaluate(Operation &op, const Known &known,
                          ArrayRef<int64_t> position) {
  if (auto index = dyn_cast<linalg::IndexOp>(op))
    return IntegerAttr::get(index.getType(), position[index.getDim()]);
  // A folder may first change its op in place.
  SmallVector<OpFoldResult, 1> results;
  while (results.empty()) {
    auto operands = llvm::map_to_vector(
        op.getOperands(), [&](Value operand) { return known.lookup(operand); });
    if (llvm::is_contained(operands, nullptr) ||
        failed(op.fold(operands, results)))
      return {};
  }
  auto same = dyn_cast<Value>(results.front());
  Attribute result = same ? known.lookup(same) : cast<Attribute>(results[0]);
  return isa_and_present<IntegerAttr, FloatAttr>(result) ? result : nullptr;
}

static bool isSmall(ArrayRef<int64_t> shape) {
  uint64_t size = 1;
  for (int64_t extent : shape)
    size = llvm::SaturatingMultiply<uint64_t>(size, extent);
  return size <= kMaxFolded;
}

DenseElementsAttr fold(Block &body, ArrayRef<Operand> operands,
                       ArrayRef<int64_t> loops) {
  if (!isSmall(loops) || llvm::any_of(operands, [](const Operand &operand) {
        return operand.tensor.value || !isSmall(operand.tensor.shape);
      }))
    return {};
  Value yielded = body.back().getOperand(0);
  SmallVector<SmallVector<Attribute>> words;
  SmallVector<AffineMap> maps;
  for (const auto &[tensor, subscripts] : operands) {
    words.push_back(tensor.data
                        ? llvm::to_vector(tensor.data.getValues<Attribute>())
                        : SmallVector<Attribute>(tensor.getSize()));
    maps.push_back(
        AffineMap::get(loops.size(), 0, subscripts, yielded.getContext()));
  }
  Known known;
  auto run = [&](ArrayRef<int64_t> position) {
    SmallVector<Attribute *> places;
    for (auto [operand, map, own, argument] :
         llvm::zip_equal(operands, maps, words, body.getArguments())) {
      size_t offset = getOffset(operand.tensor.shape, map.compose(position));
      if (offset >= own.size())
        return failure();
      known[argument] = *places.emplace_back(&own[offset]);
    }
    for (Operation &op : llvm::drop_end(body)) {
      Attribute result = evaluate(op, known, position);
      known[op.getResult(0)] = result;
    }
    *places.back() = known.lookup(yielded);
    return success();
  };
  if (failed(forEachPosition(loops, run)) ||
      llvm::is_contained(words.back(), nullptr))
    return {};
  return DenseElementsAttr::get(
      RankedTensorType::get(operands.back().tensor.shape, yielded.getType()),
      words.back());
}

} // namespace mlir::grid::importer
