//===- Distribution.cpp - What an argument's data looks like --------------===//

#include "gridloom/Dialect/Distribution.h"

#include "gridloom/Dialect/Word.h"

#include "mlir/IR/TypeUtilities.h"

namespace mlir::grid {

Distribution::Range Distribution::getDefaultRange(Type integer) {
  constexpr int64_t kMost = int64_t{1} << 24;
  if (integer.isInteger(1))
    return {0, 1};
  return {1, std::min(kMost, llvm::maxIntN(getWordWidth(integer)))};
}

bool Distribution::isValid(NamedAttribute attribute, Type type) {
  Type word = getElementTypeOrSelf(type);
  auto array = dyn_cast<ShapedType>(type);
  int64_t rank = array && array.hasRank() ? array.getRank() : 0;
  if (auto ends = dyn_cast<DenseI64ArrayAttr>(attribute.getValue()))
    return attribute.getName() == kRangeAttr && word.isIntOrIndex() &&
           getWordWidth(word) <= 64 && ends.size() == 2 && ends[0] <= ends[1] &&
           llvm::isIntN(getWordWidth(word), ends[0]) &&
           llvm::isIntN(getWordWidth(word), ends[1]);
  if (!isa<UnitAttr>(attribute.getValue()))
    return false;
  if (attribute.getName() == kAscendingAttr)
    return word.isIntOrIndex() && rank == 1;
  return attribute.getName() == kDominantAttr && isa<FloatType>(word) &&
         rank == 2;
}

Distribution Distribution::of(func::FuncOp function, unsigned argument) {
  Distribution distribution{
      .isAscending = !!function.getArgAttr(argument, kAscendingAttr),
      .isDominant = !!function.getArgAttr(argument, kDominantAttr)};
  if (auto ends =
          function.getArgAttrOfType<DenseI64ArrayAttr>(argument, kRangeAttr))
    distribution.range = {ends[0], ends[1]};
  return distribution;
}

void Distribution::record(func::FuncOp function, unsigned argument) const {
  Builder builder(function.getContext());
  if (range)
    function.setArgAttr(
        argument, kRangeAttr,
        builder.getDenseI64ArrayAttr({range->least, range->most}));
  if (isAscending)
    function.setArgAttr(argument, kAscendingAttr, builder.getUnitAttr());
  if (isDominant)
    function.setArgAttr(argument, kDominantAttr, builder.getUnitAttr());
}

} // namespace mlir::grid
