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

/// Accesses that share a tile.
struct Group {
  Interval getOffsets(size_t dimension) const;
  bool accepts(const Subscripts &word, int64_t mostWords) const;

  Value array;
  SmallVector<std::pair<Operation *, Subscripts>, 0> members;
  bool isOutput = false;
};

class OperandFinder {
public:
  OperandFinder(Kernel &kernel, const IntSet &box) : kernel(kernel), box(box) {}

  Subscripts split(const Access &access) const;
  void add(const Group &group);

private:
  bool moves(AffineExpr expr) const {
    return changesWithinTiles(expr, kernel.problem);
  }
  Subscript split(AffineExpr expr) const;
  Dimension measure(AffineExpr expr) const;

  Kernel &kernel;
  const IntSet &box;
};
} // namespace

Interval Group::getOffsets(size_t dimension) const {
  auto offsets = llvm::map_to_vector(members, [&](const auto &member) {
    return member.second[dimension].offset;
  });
  return {*llvm::min_element(offsets), *llvm::max_element(offsets)};
}

bool Group::accepts(const Subscripts &word, int64_t mostWords) const {
  Sizes spans;
  bool grows = false;
  for (auto [dimension, subscript] : llvm::enumerate(word)) {
    auto [least, most] = getOffsets(dimension);
    int64_t gap = std::max(
        {least - subscript.offset, subscript.offset - most, int64_t{0}});
    if (!subscript.isParallelTo(members.front().second[dimension]) ||
        gap > kMaxGap)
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

Subscript OperandFinder::split(AffineExpr expr) const {
  AffineExpr zero = getAffineConstantExpr(0, expr.getContext());
  AffineTerms terms(simplifyTerms(expr));
  Subscript parts{zero, zero, terms.constant, 0, zero};
  for (auto [atom, factor] : terms.factors) {
    AffineExpr &part = moves(atom) ? parts.moving : parts.fixed;
    part = part + atom * factor;
  }
  if (parts.moving.getKind() != AffineExprKind::Mod)
    return parts;
  // A tile runs on past the end of the period, and so stays narrow.
  auto [index, period] = splitDivision(parts.moving);
  Subscript inner = split(index);
  if (inner.period > 0)
    return parts;
  inner.period = period;
  inner.shift = parts.fixed + parts.offset;
  return inner;
}

Subscripts OperandFinder::split(const Access &access) const {
  return llvm::map_to_vector<4>(applyMap(access.subscripts, kernel.source),
                                [&](AffineExpr expr) { return split(expr); });
}

/// Its widths bound those that interval arithmetic gives for `expr`.
Dimension OperandFinder::measure(AffineExpr expr) const {
  Dimension whole;
  for (auto [atom, factor] : AffineTerms(expr).factors) {
    if (!moves(atom))
      continue;
    if (auto loop = dyn_cast<AffineDimExpr>(atom)) {
      whole.terms.push_back({loop.getPosition(), factor});
      continue;
    }
    whole.isLinear = false;
    auto [dividend, divisor] = splitDivision(atom);
    Dimension inner{.span = divisor};
    if (atom.getKind() != AffineExprKind::Mod) {
      inner = measure(dividend);
      inner.span = llvm::divideCeilSigned(inner.span - 1, divisor) + 1;
    }
    whole.span += std::abs(factor) * (inner.span - 1);
    for (const Term &term : inner.terms)
      whole.terms.push_back(
          {term.loop, term.scale * factor, term.divisor * divisor});
  }
  return whole;
}

void OperandFinder::add(const Group &group) {
  unsigned number = kernel.views.size();
  // The store of an output is its first member.
  Operation *leader = group.members.front().first;
  Operation *load = group.isOutput && group.members.size() > 1
                        ? group.members[1].first
                        : leader;
  View &view = kernel.views.emplace_back(
      View{group.array, load->getLoc(), leader->getLoc()});
  Operand operand{.name = getName(group.array),
                  .isOutput = group.isOutput,
                  .accesses = std::ssize(group.members),
                  .wordBytes = getElementBytes(group.array.getType())};
  for (Operation *op : llvm::make_first_range(group.members))
    kernel.uses[op].operand = number;

  for (auto [index, first, extent] :
       llvm::enumerate(group.members.front().second,
                       cast<MemRefType>(group.array.getType()).getShape())) {
    Interval offsets = group.getOffsets(index);
    AffineTerms terms(first.moving);
    int64_t stride = 0;
    for (auto [atom, factor] : terms.factors)
      stride = std::gcd(stride, factor);
    for (const auto &[op, word] : group.members)
      stride = std::gcd(stride, word[index].offset - offsets.min);
    stride = std::max<int64_t>(stride, 1);
    for (const auto &[op, word] : group.members)
      kernel.uses[op].offsets.push_back((word[index].offset - offsets.min) /
                                        stride);

    Axis axis{getAffineConstantExpr(0, box.getContext()),
              (offsets.size() - 1) / stride + 1,
              stride,
              first.fixed + offsets.min,
              first.shift,
              first.period};
    for (auto [atom, factor] : terms.factors)
      axis.coordinate = axis.coordinate + atom * (factor / stride);
    Dimension dimension = measure(axis.coordinate);
    dimension.span += axis.span - 1;
    axis.mayLeave = !dimension.isLinear || axis.period > 0;
    if (!axis.mayLeave && !kernel.guard.empty()) {
      Interval reached = box.getRange(first.moving + first.fixed);
      axis.mayLeave =
          reached.min + offsets.min < 0 || reached.max + offsets.max >= extent;
    }
    view.axes.push_back(axis);
    operand.dimensions.push_back(dimension);
  }

  // A tile that is not overwritten in every word must start from the old ones.
  operand.isFetched =
      !group.isOutput || group.members.size() > 1 || !kernel.guard.empty() ||
      llvm::any_of(llvm::seq<unsigned>(kernel.problem.loops.size()),
                   [&](unsigned loop) { return operand.countUses(loop) > 1; });
  kernel.problem.operands.push_back(std::move(operand));
}

/// Of code that is not affine, nothing is known but the arrays that it names.
static void addWholeArrays(Kernel &kernel) {
  SetVector<Value> used;
  getUsedValuesDefinedAbove(kernel.op.getRegion(), used);
  AffineExpr zero = getAffineConstantExpr(0, kernel.op.getContext());
  for (Value array : used) {
    auto type = dyn_cast<MemRefType>(array.getType());
    if (!type)
      continue;
    Operand operand{.name = getName(array), .wordBytes = getElementBytes(type)};
    operand.isOutput = llvm::any_of(array.getUsers(), [&](Operation *user) {
      return kernel.op->isAncestor(user) &&
             isa<affine::AffineStoreOp, memref::StoreOp>(user);
    });
    View &view = kernel.views.emplace_back(
        View{array, kernel.op.getLoc(), kernel.op.getLoc()});
    for (int64_t extent : type.getShape()) {
      operand.dimensions.push_back({.span = std::max<int64_t>(extent, 1)});
      view.axes.push_back({zero, extent, 1, zero, zero});
    }
    kernel.problem.operands.push_back(std::move(operand));
  }
}

void addOperands(Kernel &kernel, const Statement &statement, const IntSet &box,
                 Capacity memory) {
  if (isOpaque(statement.op))
    return addWholeArrays(kernel);
  OperandFinder finder(kernel, box);
  SmallVector<Group, 0> groups;
  for (const Access &write : statement.writes)
    groups.push_back(
        {write.array, {{write.op, finder.split(write)}}, /*isOutput=*/true});
  for (const Access &read : statement.reads) {
    Subscripts word = finder.split(read);
    int64_t mostWords =
        memory.countWords(getElementBytes(read.array.getType())) / kMemoryParts;
    Group *group = llvm::find_if(groups, [&](const Group &each) {
      return each.array == read.array && each.accepts(word, mostWords);
    });
    if (group == groups.end())
      group = &groups.emplace_back(Group{read.array});
    group->members.emplace_back(read.op, std::move(word));
  }
  // The inputs come first, in the order of their reads.
  std::ranges::rotate(groups, groups.begin() + statement.writes.size());
  for (const Group &group : groups)
    finder.add(group);
}

} // namespace mlir::grid::tiling
