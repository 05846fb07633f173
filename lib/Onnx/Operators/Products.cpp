//===- Products.cpp - Sums of products ------------------------------------===//

#include "Operators.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace mlir::grid::importer {

static bool isZero(const Tensor &tensor) {
  return tensor.isSplat() && tensor.element.isInteger() &&
         tensor.data.getSplatValue<APInt>().isZero();
}

// A zero point is subtracted here, so that the factors travel as bytes.
Tensor sumProducts(Node &node, ArrayRef<Operand> factors,
                   ArrayRef<int64_t> shape, ArrayRef<AffineExpr> subscripts,
                   ArrayRef<Tensor> zeros) {
  Type element = zeros.empty() ? factors.front().tensor.element
                               : IntegerType::get(node.getContext(), 32);
  SmallVector<Operand> operands(factors);
  SmallVector<size_t> shifted;
  for (auto [index, zero] : llvm::enumerate(zeros)) {
    if (isZero(zero))
      continue;
    shifted.push_back(index);
    operands.push_back(node.align(zero, factors[index]));
  }
  if (zeros.empty())
    node.requireAlike({factors.front().tensor, factors.back().tensor});
  Operand sums{node.getFilled(shape, getSumType(element), 0),
               Subscripts(subscripts)};
  auto body = [&](Words x) {
    auto terms = llvm::map_to_vector(
        x.drop_back(), [&](Word word) { return word.to(x.back().type); });
    for (auto [place, index] : llvm::enumerate(shifted))
      terms[index] = terms[index] - terms[factors.size() + place];
    return x.back() + (factors.size() == 1 ? terms[0] : terms[0] * terms[1]);
  };
  return node.nest(operands, sums, body);
}

Tensor contract(Node &node, ArrayRef<Operand> factors, ArrayRef<int64_t> shape,
                ArrayRef<AffineExpr> subscripts, ArrayRef<Tensor> zeros) {
  Tensor sums = sumProducts(node, factors, shape, subscripts, zeros);
  return zeros.empty() ? node.convert(sums, factors.front().tensor.element)
                       : sums;
}

Tensor multiplyMatrices(Node &node, const Tensor &a, const Tensor &b,
                        const Tensor &aZero, const Tensor &bZero) {
  if (!node.requireRank(a, 1) || !node.requireRank(b, 1))
    return a;
  Shape shape = node.broadcast(
      ArrayRef(a.shape).drop_back(std::min<int64_t>(a.getRank(), 2)),
      ArrayRef(b.shape).drop_back(std::min<int64_t>(b.getRank(), 2)));
  Operand batch{{shape, a.element}, node.getLoops(0, std::ssize(shape))};
  Subscripts loops = batch.subscripts;
  auto addLoop = [&](int64_t extent) {
    shape.push_back(extent);
    return loops.emplace_back(
        getAffineDimExpr(loops.size(), node.getContext()));
  };
  AffineExpr row = a.getRank() > 1 ? addLoop(a.getExtent(-2)) : nullptr;
  AffineExpr column = b.getRank() > 1 ? addLoop(b.getExtent(-1)) : nullptr;
  AffineExpr term = getAffineDimExpr(loops.size(), node.getContext());
  auto place = [&](const Tensor &matrix, AffineExpr down, AffineExpr across) {
    if (matrix.getRank() == 1)
      return Operand{matrix, {term}};
    Tensor stack{Shape(ArrayRef(matrix.shape).drop_back(2)), matrix.element};
    Operand operand{matrix, node.align(stack, batch).subscripts};
    operand.subscripts.append({down, across});
    return operand;
  };
  SmallVector<Tensor> zeros;
  if (aZero)
    zeros = {aZero.getRank() == 1 ? node.along(aZero, 0, 2) : aZero, bZero};
  return contract(node, {place(a, row, term), place(b, term, column)}, shape,
                  loops, zeros);
}

static Results importMatMul(Node &node) {
  return {multiplyMatrices(node, node[0], node[1])};
}

static Results importGemm(Node &node) {
  Subscripts loops = node.getLoops(0, 3);
  Operand a{node[0], {loops[0], loops[2]}};
  Operand b{node[1], {loops[2], loops[1]}};
  bool turnsA = node.getInt("transA", 0) != 0;
  bool turnsB = node.getInt("transB", 0) != 0;
  if (turnsA)
    std::ranges::reverse(a.subscripts);
  if (turnsB)
    std::ranges::reverse(b.subscripts);
  Tensor sums = sumProducts(
      node, {a, b},
      {a.tensor.getExtent(turnsA ? 1 : 0), b.tensor.getExtent(turnsB ? 0 : 1)},
      ArrayRef(loops).take_front(2));
  double alpha = node.getFloat("alpha", 1);
  double beta = node.getFloat("beta", 1);
  auto scale = [](Word word, double by) { return by == 1 ? word : word * by; };
  if (node[2] && beta != 0)
    return {node.map({sums, node[2]}, [&](Words x) {
      Word product = scale(x[0], alpha);
      return (product + scale(x[1].to(x[0].type), beta)).to(node[0].element);
    })};
  if (alpha != 1)
    sums = node.map(sums, [&](Words x) { return x[0] * alpha; });
  return {node.convert(sums, node[0].element)};
}

namespace {
/// A tensor with a letter for each axis. Those of an ellipsis have digits,
/// counted from its end.
struct Term {
  Tensor tensor;
  std::string labels;
};
} // namespace

static std::string spellEllipsis(StringRef labels, int64_t count) {
  if (!labels.contains("..."))
    return labels.str();
  auto [before, after] = labels.split("...");
  return (before +
          StringRef("9876543210").take_back(std::max<int64_t>(count, 0)) +
          after)
      .str();
}

/// The product of one term or two, summed over all labels but `kept`.
static Term multiply(Node &node, ArrayRef<Term> terms, StringRef kept) {
  std::map<char, int64_t> extents;
  std::string all = kept.str();
  for (const auto &[tensor, labels] : terms) {
    for (auto [label, extent] : llvm::zip(labels, tensor.shape)) {
      int64_t &known = extents.try_emplace(label, extent).first->second;
      known = known == 1 ? extent : known;
      if (!llvm::is_contained(all, label))
        all += label;
    }
  }
  auto describe = [&](StringRef labels) {
    Operand whole;
    for (char label : labels) {
      whole.tensor.shape.push_back(extents[label]);
      whole.subscripts.push_back(
          getAffineDimExpr(all.find(label), node.getContext()));
    }
    return whole;
  };
  auto factors = llvm::map_to_vector(terms, [&](const Term &term) {
    return node.align(term.tensor, describe(term.labels));
  });
  Operand result = describe(kept);
  return {contract(node, factors, result.tensor.shape, result.subscripts),
          kept.str()};
}

static Results importEinsum(Node &node) {
  std::string equation = node.getString("equation", "").str();
  llvm::erase(equation, ' ');
  auto [left, right] = StringRef(equation).split("->");
  SmallVector<Term> terms;
  std::string all;
  int64_t numHidden = 0;
  SmallVector<StringRef> texts;
  left.split(texts, ',');
  bool isValid = texts.size() == node.inputs.size();
  for (auto [text, tensor] : llvm::zip(texts, node.inputs)) {
    std::string labels =
        spellEllipsis(text, tensor.getRank() + 3 - std::ssize(text));
    numHidden =
        std::max<int64_t>(numHidden, llvm::count_if(labels, llvm::isDigit));
    isValid &= tensor && std::ssize(labels) == tensor.getRank();
    all += terms.emplace_back(tensor, labels).labels;
  }
  // Without an arrow, the labels that appear once are kept, in their order.
  std::string once;
  llvm::copy_if(all, std::back_inserter(once), [&](char label) {
    return llvm::isAlpha(label) && llvm::count(all, label) == 1;
  });
  llvm::sort(once);
  std::string output = spellEllipsis(
      StringRef(equation).contains("->") ? right.str() : "..." + once,
      numHidden);
  for (char label : output)
    isValid &=
        llvm::count(output, label) == 1 && llvm::is_contained(all, label);
  if (!node.require(isValid && llvm::all_of(all, llvm::isAlnum),
                    "the equation '" + equation +
                        "' does not fit the operands"))
    return {};

  while (terms.size() > 2) {
    std::string needed = output;
    for (const Term &term : llvm::drop_begin(terms, 2))
      needed += term.labels;
    std::string kept;
    for (char label : terms[0].labels + terms[1].labels)
      if (llvm::is_contained(needed, label) && !llvm::is_contained(kept, label))
        kept += label;
    terms[1] = multiply(node, ArrayRef(terms).take_front(2), kept);
    terms.erase(terms.begin());
  }
  return {multiply(node, terms, output).tensor};
}

ArrayRef<Operator> getProducts() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"Einsum", 1, importEinsum},
      {"Gemm", 2, importGemm},
      {"MatMul", 2, importMatMul},
  });
  return kAll;
}

} // namespace mlir::grid::importer
