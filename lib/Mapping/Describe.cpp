//===- Describe.cpp - A mapping in words ----------------------------------===//

#include "Describe.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

/// "a", "a and b" or "a, b and c".
static std::string listInWords(ArrayRef<std::string> items) {
  if (items.size() == 1)
    return items.front();
  return llvm::join(items.drop_back(), ", ") + " and " + items.back();
}

static void describeStatement(raw_ostream &os, StmtOp op, MappingAttr mapping) {
  AffineNames names;
  for (unsigned loop = 0; loop < op.getNumOperands(); ++loop)
    names.dims.push_back("d" + std::to_string(loop));
  SmallVector<StringRef> axes = {"on rows", "on columns"};
  names.symbols = {"row", "col"};
  if (mapping.getCurve() != Curve::None) {
    axes = {mapping.getCurve() == Curve::Snake ? "along the snake"
                                               : "along Z-order"};
    names.symbols = {"pos"};
  }

  SmallVector<std::string> spread;
  for (auto [axis, expr] : llvm::zip(axes, mapping.getPlace().getResults())) {
    SmallVector<std::string> loops;
    for (auto [loop, name] : llvm::enumerate(names.dims))
      if (expr.isFunctionOfDim(loop))
        loops.push_back(name);
    if (!loops.empty())
      spread.push_back(listInWords(loops) + " " + axis.str());
  }
  os << op.getLabel();
  if (spread.empty())
    os << " runs on one processor";
  else
    os << " runs with " << listInWords(spread);
  if (mapping.getTime().isConstant())
    return;
  os << ", at time (";
  llvm::interleaveComma(
      mapping.getTime().getResults(), os,
      [&](AffineExpr entry) { printAffine(os, entry, names); });
  os << ')';
}

std::string describeNest(const Model &model, ArrayRef<MappingAttr> mappings,
                         const NestEstimate &estimate) {
  if (mappings.empty())
    return "nothing runs";
  std::string text;
  llvm::raw_string_ostream os(text);
  size_t heaviest = llvm::max_element(estimate.statementSteps) -
                    estimate.statementSteps.begin();
  describeStatement(os, model.statements[heaviest].op, mappings[heaviest]);

  // Less than this is the estimate's rounding, not a word that moves.
  constexpr double kLeastEnergy = 0.05;
  for (bool travels : {false, true}) {
    SmallVector<std::string> arrays;
    for (auto [array, energy] : estimate.arrayEnergy)
      if ((energy > kLeastEnergy) == travels && (travels || !isPrivate(array)))
        arrays.push_back(getName(array));
    llvm::sort(arrays);
    arrays.erase(llvm::unique(arrays), arrays.end());
    if (!arrays.empty())
      os << "; " << listInWords(arrays) << (travels ? " travel" : " stay")
         << (arrays.size() == 1 ? "s" : "");
  }
  return text;
}

} // namespace mlir::grid
