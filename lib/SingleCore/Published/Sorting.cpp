//===- Sorting.cpp - The bitonic network, and calls of the other sorts ----===//

#include "Published.h"

#include "gridloom/SingleCore/Steering.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid::core {

using Kind = Action::Kind;

namespace {
/// A bitonic network in which all comparators point the same way, so those that
/// reach past the end can be left out. It is emitted depth first, so that small
/// blocks stay near the core.
class BitonicNetwork {
public:
  BitonicNetwork(Kernel &kernel, Type type, Location location, Words words)
      : kernel(kernel), words(words) {
    Type flag = IntegerType::get(type.getContext(), 1);
    less = kernel.getAction(
        isa<FloatType>(type) || type == flag
            ? Opcode::get(Opcode::kPrecedes, {type, type}, flag)
            : Opcode::getComparison(
                  type, llvm::to_underlying(arith::CmpIPredicate::slt)),
        location);
    select = kernel.getAction(
        Opcode::get("arith.select", {flag, type, type}, type), location);
  }

  void sort(size_t first, size_t length) {
    if (isIdle(first, length))
      return;
    sort(first, length / 2);
    sort(first + length / 2, length / 2);
    merge(first, length, /*isMirrored=*/true);
  }

private:
  bool isIdle(size_t first, size_t length) const {
    return length < 2 || first >= words.size() || kernel.isTooLarge();
  }
  void merge(size_t first, size_t length, bool isMirrored) {
    if (isIdle(first, length))
      return;
    size_t half = length / 2;
    for (size_t place = 0; place < half; ++place)
      if (size_t other =
              first + (isMirrored ? length - 1 - place : half + place);
          other < words.size())
        order(words[first + place], words[other]);
    merge(first, half, /*isMirrored=*/false);
    merge(first + half, half, /*isMirrored=*/false);
  }
  void order(Id &low, Id &high) {
    Id swaps = kernel.compute(less, {high, low});
    Id least = kernel.compute(select, {swaps, high, low});
    high = kernel.compute(select, {swaps, low, high});
    low = least;
  }

  Kernel &kernel;
  Words words;
  Action less{};
  Action select{};
};
} // namespace

static void addCall(Kernel &kernel, const Call &call, int64_t numWords,
                    SmallVector<Id> operands, Words results) {
  Program &program = kernel.graph.program;
  Scratch scratch = getScratch(call.algorithm, numWords);
  operands.append(scratch.near, program.add({Kind::NearScratch}));
  operands.append(scratch.far, program.add({Kind::FarScratch}));
  Id step = program.add(
      {Kind::Call, static_cast<uint32_t>(kernel.calls.size())}, operands);
  kernel.calls.push_back(call);
  for (Id &result : results)
    result = program.add({Kind::Result}, step);
}

void sort(Kernel &kernel, SortOp op, Words words) {
  Type type = getElementTypeOrSelf(op.getArray());
  if (words.size() < 2)
    return;
  if (op.getAlgorithm().value_or(Algorithm::Mergesort) != Algorithm::Mergesort)
    return BitonicNetwork(kernel, type, op.getLoc(), words)
        .sort(0, llvm::bit_ceil(words.size()));
  addCall(kernel, {Algorithm::Mergesort, type}, std::ssize(words),
          SmallVector<Id>(words), words);
}

Id select(Kernel &kernel, SelectOp op, Words words, Id rank) {
  SmallVector<Id> operands(words);
  operands.push_back(rank);
  Id result = kNone;
  addCall(kernel,
          {Algorithm::Sampling, getElementTypeOrSelf(op.getArray()),
           op.getSeedAttr()},
          std::ssize(words), std::move(operands), result);
  return result;
}

} // namespace mlir::grid::core
