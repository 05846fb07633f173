//===- Operands.cpp - The boxes of words that a statement reaches ---------===//

#include "Extraction.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/RegionUtils.h"

#include <numeric>

namespace mlir::grid::tiling {

/// Reads that lie further apart than this get tiles of their own.
static constexpr int64_t kMaxGap = 4;
/// The reads of one instance may span one such part of a processor's memory.
static constexpr int64_t kMemoryParts = 4;

namespace {
/// A subscript as `(moving + fixed + offset) mod period + shift`.
struct Subscript {
  bool isParallelTo(const Subscript &other) const {
    return std::tie(moving, fixed, period, shift) ==
           std::tie(other.moving, other.fixed, other.period, other.shift);
  }

  /// The terms that name the kernel's loops, and those that do not.
  AffineExpr moving;
  AffineExpr fixed;
  int64_t offset = 0;
  int64_t period = 0;
  AffineExpr shift;
};

using Subscripts = SmallVector<Subscript, 4>;

/// Words that share a tile.
struct Group {
  Interval getOffsets(size_t dimension) const;
  bool accepts(const Subscripts &word, int64_t mostWords) const;

  SmallVector<Subscripts, 0> words;
  /// The store of an output comes first.
  SmallVector<const Access *> accesses;
  bool isOutput = false;
};
} // namespace

Interval Group::getOffsets(size_t dimension) const {
  auto offsets = llvm::map_to_vector(
      words, [&](const Subscripts &word) { return word[dimension].offset; });
  return {*llvm::min_element(offsets), *llvm::max_element(offsets)};
}

bool Group::accepts(const Subscripts &word, int64_t mostWords) const {
  Sizes spans;
  bool grows = false;
  for (auto [dimension, subscript] : llvm::enumerate(word)) {
    auto [least, most] = getOffsets(dimension);
    int64_t gap = std::max(
        {least - subscript.offset, subscript.offset - most, int64_t{0}});
    if (!subscript.isParallelTo(words.front()[dimension]) || gap > kMaxGap)
      return false;
    spans.push_back(most - least + 1 + gap);
    grows |= gap > 0;
  }
  return !grows || (!isOutput && getVolume(spans) <= mostWords);
}

bool changesWithinTiles(AffineExpr expr, const Problem &problem) {
  return llvm::any_of(llvm::enumerate(problem.loops), [&](const auto &entry) {
    return entry.value().kind != Loop::Kind::Sequential &&
           expr.isFunctionOfDim(entry.index());
  });
}

static Subscript split(AffineExpr expr, const Problem &problem) {
  AffineExpr zero = getAffineConstantExpr(0, expr.getContext());
  AffineTerms terms(simplifyTerms(expr));
  Subscript parts{zero, zero, terms.constant, 0, zero};
  for (auto [atom, factor] : terms.factors) {
    AffineExpr &part =
        changesWithinTiles(atom, problem) ? parts.moving : parts.fixed;
    part = part + atom * factor;
  }
  AffineTerms moving(spellPlainly(parts.moving));
  if (moving.factors.size() != 1)
    return parts;
  auto [remainder, factor] = moving.factors.front();
  if (remainder.getKind() != AffineExprKind::Mod)
    return parts;
  // A tile runs on past the end of the period, and so stays narrow. The factor
  // goes inside: `-(i mod 4)` is `(-i - 1) mod 4 - 3`.
  auto [index, period] = splitDivision(remainder);
  Subscript inner = split((factor > 0 ? index : index + 1) * factor, problem);
  if (inner.period > 0)
    return parts;
  inner.period = period * std::abs(factor);
  inner.shift = parts.fixed + parts.offset + moving.constant +
                (factor > 0 ? 0 : factor * (period - 1));
  return inner;
}

static Subscripts split(AffineMap word, const Problem &problem) {
  return llvm::map_to_vector<4>(
      word.getResults(), [&](AffineExpr expr) { return split(expr, problem); });
}

/// Its widths bound those that interval arithmetic gives for `expr`.
static Dimension measure(AffineExpr expr, const Problem &problem) {
  Dimension whole;
  for (auto [atom, factor] : AffineTerms(expr).factors) {
    if (!changesWithinTiles(atom, problem))
      continue;
    if (auto loop = dyn_cast<AffineDimExpr>(atom)) {
      whole.terms.push_back({loop.getPosition(), factor});
      continue;
    }
    whole.isLinear = false;
    auto [dividend, divisor] = splitDivision(atom);
    Dimension inner{.span = divisor};
    if (atom.getKind() != AffineExprKind::Mod) {
      inner = measure(dividend, problem);
      inner.span = llvm::divideCeilSigned(inner.span - 1, divisor) + 1;
    }
    whole.span += std::abs(factor) * (inner.span - 1);
    for (const Term &term : inner.terms)
      whole.terms.push_back(
          {term.loop, term.scale * factor, term.divisor * divisor});
  }
  return whole;
}

std::optional<Operand> measure(View &view, const Problem &problem) {
  auto type = cast<MemRefType>(view.array.getType());
  Operand operand{.name = getName(view.array),
                  .identifier = getIdentifier(view.array),
                  .wordBytes = getElementBytes(type),
                  .store = getStore(view.array)};
  AffineExpr zero = getAffineConstantExpr(0, type.getContext());
  Group group;
  for (AffineMap word : view.words)
    group.words.push_back(split(word, problem));
  for (auto [index, extent] : llvm::enumerate(type.getShape())) {
    if (group.words.empty()) {
      operand.dimensions.push_back({.span = std::max<int64_t>(extent, 1)});
      view.axes.push_back({zero, extent, 1, zero, zero});
      continue;
    }
    const Subscript &first = group.words.front()[index];
    Interval offsets = group.getOffsets(index);
    AffineTerms terms(first.moving);
    int64_t stride = 0;
    for (auto [atom, factor] : terms.factors)
      stride = std::gcd(stride, factor);
    for (const Subscripts &word : group.words) {
      if (!word[index].isParallelTo(first))
        return std::nullopt;
      stride = std::gcd(stride, word[index].offset - offsets.min);
    }
    stride = std::max<int64_t>(stride, 1);

    Axis axis{zero,        (offsets.size() - 1) / stride + 1,
              stride,      first.fixed + offsets.min,
              first.shift, first.period};
    for (auto [atom, factor] : terms.factors)
      axis.coordinate = axis.coordinate + atom * (factor / stride);
    Dimension dimension = measure(axis.coordinate, problem);
    dimension.span += axis.span - 1;
    axis.mayLeave = view.isClipped || !dimension.isLinear || axis.period > 0;
    view.axes.push_back(axis);
    operand.dimensions.push_back(dimension);
  }
  return operand;
}

/// Whether `word` leaves an array of `shape` at some point of `box`.
static bool leaves(AffineMap word, ArrayRef<int64_t> shape, const IntSet &box) {
  return !llvm::equal(word.getResults(), shape,
                      [&](AffineExpr subscript, int64_t extent) {
                        Interval reached = box.getRange(subscript);
                        return reached.min >= 0 && reached.max < extent;
                      });
}

static AffineMap getWord(const Kernel &kernel, const Access &access) {
  auto subscripts = llvm::map_to_vector(
      applyMap(access.subscripts, kernel.source), simplifyTerms);
  return AffineMap::get(kernel.source.size(), 0, subscripts,
                        access.op->getContext());
}

static void addOperand(Kernel &kernel, const Group &group, const IntSet &box) {
  const Access &leader = *group.accesses.front();
  bool isUpdated = group.isOutput && group.accesses.size() > 1;
  View view{leader.array, group.accesses[isUpdated ? 1 : 0]->op->getLoc(),
            leader.op->getLoc()};
  for (const Access *access : group.accesses) {
    AffineMap word = getWord(kernel, *access);
    if (llvm::is_contained(view.words, word))
      continue;
    view.words.push_back(word);
    view.isClipped |=
        !kernel.guard.empty() &&
        leaves(word, cast<MemRefType>(view.array.getType()).getShape(), box);
  }
  Operand operand = measure(view, kernel.problem).value_or(Operand());
  operand.isOutput = group.isOutput;
  operand.accesses = std::ssize(group.accesses);
  operand.hasInitialValue = group.isOutput && getInitialValue(kernel.op);
  // A tile that is not overwritten in every word must start from the old ones.
  operand.isFetched =
      !group.isOutput || isUpdated || operand.hasInitialValue ||
      !kernel.guard.empty() ||
      llvm::any_of(llvm::seq<unsigned>(kernel.problem.loops.size()),
                   [&](unsigned loop) { return operand.countUses(loop) > 1; });

  for (auto [access, word] : llvm::zip_equal(group.accesses, group.words)) {
    Use &use = kernel.uses[access->op];
    use.operand = kernel.views.size();
    for (auto [index, axis] : llvm::enumerate(view.axes))
      use.offsets.push_back((word[index].offset - group.getOffsets(index).min) /
                            axis.stride);
  }
  kernel.views.push_back(std::move(view));
  kernel.problem.operands.push_back(std::move(operand));
}

/// Of code that is not affine, nothing is known but the arrays that it names.
static void addWholeArrays(Kernel &kernel) {
  SetVector<Value> used;
  getUsedValuesDefinedAbove(kernel.op.getRegion(), used);
  for (Value array : used) {
    if (!isa<MemRefType>(array.getType()))
      continue;
    View &view = kernel.views.emplace_back(
        View{array, kernel.op.getLoc(), kernel.op.getLoc()});
    Operand operand = measure(view, kernel.problem).value_or(Operand());
    operand.isOutput = llvm::any_of(array.getUsers(), [&](Operation *user) {
      return kernel.op->isAncestor(user) &&
             isa<affine::AffineStoreOp, memref::StoreOp>(user);
    });
    kernel.problem.operands.push_back(std::move(operand));
  }
}

void addOperands(Kernel &kernel, const Statement &statement, const IntSet &box,
                 Capacity memory) {
  if (isOpaque(statement.op))
    return addWholeArrays(kernel);
  SmallVector<Group, 0> groups;
  for (const Access &write : statement.writes)
    groups.push_back({{split(getWord(kernel, write), kernel.problem)},
                      {&write},
                      /*isOutput=*/true});
  for (const Access &read : statement.reads) {
    Subscripts word = split(getWord(kernel, read), kernel.problem);
    int64_t mostWords =
        memory.countWords(getElementBytes(read.array.getType())) / kMemoryParts;
    Group *group = llvm::find_if(groups, [&](const Group &each) {
      return each.accesses.front()->array == read.array &&
             each.accepts(word, mostWords);
    });
    if (group == groups.end())
      group = &groups.emplace_back();
    group->words.push_back(std::move(word));
    group->accesses.push_back(&read);
  }
  // The inputs come first, in the order of their reads.
  std::ranges::rotate(groups, groups.begin() + statement.writes.size());
  for (const Group &group : groups)
    addOperand(kernel, group, box);
}

} // namespace mlir::grid::tiling
