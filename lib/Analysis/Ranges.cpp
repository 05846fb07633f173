//===- Ranges.cpp - The values that integers can take ---------------------===//

#include "gridloom/Analysis/Ranges.h"

#include "gridloom/Dialect/GridOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/Utils/InferIntRangeCommon.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid {

Ranges::Ranges(Operation *root, DenseMap<Value, ConstantIntRanges> given)
    : ranges(std::move(given)) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) { visit(op); });
}

ConstantIntRanges Ranges::get(Value integer) const {
  auto found = ranges.find(integer);
  if (found != ranges.end())
    return found->second;
  return ConstantIntRanges::maxRange(
      ConstantIntRanges::getStorageBitwidth(integer.getType()));
}

bool Ranges::isWithin(Value subscript, int64_t extent) const {
  ConstantIntRanges range = get(subscript);
  return range.smin().isNonNegative() && range.smax().slt(extent);
}

SmallVector<ConstantIntRanges> Ranges::evaluate(AffineMap map,
                                                ValueRange operands) const {
  auto inputs =
      llvm::map_to_vector(operands, [&](Value each) { return get(each); });
  SmallVector<ConstantIntRanges> results;
  for (AffineExpr expr : map.getResults())
    results.push_back(intrange::inferAffineExpr(
        expr, ArrayRef(inputs).take_front(map.getNumDims()),
        ArrayRef(inputs).drop_front(map.getNumDims())));
  return results;
}

/// The loop counts up from the largest of `starts` to the least of `ends`.
void Ranges::setCounter(Value counter, ArrayRef<ConstantIntRanges> starts,
                        ArrayRef<ConstantIntRanges> ends) {
  APInt first = starts.front().smin();
  for (const ConstantIntRanges &start : starts)
    first = llvm::APIntOps::smax(first, start.smin());
  APInt end = ends.front().smax();
  for (const ConstantIntRanges &limit : ends)
    end = llvm::APIntOps::smin(end, limit.smax());
  ranges.insert({counter, ConstantIntRanges::fromSigned(
                              first, end.sgt(first) ? end - 1 : first)});
}

void Ranges::visit(Operation *op) {
  auto set = [&](Value value, ConstantIntRanges range) {
    ranges.insert({value, std::move(range)});
  };
  TypeSwitch<Operation *>(op)
      .Case([&](affine::AffineForOp loop) {
        setCounter(
            loop.getInductionVar(),
            evaluate(loop.getLowerBoundMap(), loop.getLowerBoundOperands()),
            evaluate(loop.getUpperBoundMap(), loop.getUpperBoundOperands()));
      })
      .Case([&](scf::ForOp loop) {
        if (!loop.getUnsignedCmp())
          setCounter(loop.getInductionVar(), get(loop.getLowerBound()),
                     get(loop.getUpperBound()));
      })
      .Case([&](StmtOp statement) {
        for (auto [inner, outer] :
             llvm::zip(statement.getBody()->getArguments(), op->getOperands()))
          set(inner, get(outer));
      })
      .Case<affine::AffineLoadOp, memref::LoadOp>([&](auto load) {
        if (ranges.contains(load.getMemref()))
          set(load.getResult(), get(load.getMemref()));
      })
      .Case([&](scf::IfOp branch) {
        // The regions come later in the walk, so this helps only if they yield
        // values that are defined before the branch.
        for (OpResult result : branch.getResults())
          if (unsigned k = result.getResultNumber();
              result.getType().isIntOrIndex())
            set(result, get(branch.thenYield().getOperand(k))
                            .rangeUnion(get(branch.elseYield().getOperand(k))));
      })
      .Case([&](InferIntRangeInterface inferring) {
        auto isInteger = [](Type type) { return type.isIntOrIndex(); };
        if (llvm::all_of(op->getOperandTypes(), isInteger) &&
            llvm::all_of(op->getResultTypes(), isInteger))
          inferring.inferResultRangesFromOptional(
              llvm::map_to_vector(op->getOperands(),
                                  [&](Value operand) {
                                    return IntegerValueRange(get(operand));
                                  }),
              [&](Value result, const IntegerValueRange &range) {
                if (!range.isUninitialized())
                  set(result, range.getValue());
              });
      });
}

} // namespace mlir::grid
