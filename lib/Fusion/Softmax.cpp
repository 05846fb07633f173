//===- Softmax.cpp - Finds a softmax that feeds a product -----------------===//

#include "gridloom/Dialect/Program.h"
#include "gridloom/Fusion/Group.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

namespace mlir::grid::fusion {

/// The load that gives `value`, if that is its only use.
static std::optional<Access> getLoad(Value value) {
  Operation *op = value.getDefiningOp();
  return op && value.hasOneUse() && isa<StmtOp>(op->getParentOp())
             ? getAccess(op)
             : std::nullopt;
}

/// If `box` combines its output with one more value by one of `Ops`, that
/// value.
template <typename... Ops>
static Value getTerm(const BoxNest &box) {
  Operation *combiner = box.write.op->getOperand(0).getDefiningOp();
  if (!isa_and_present<Ops...>(combiner) || !getInitialValue(box.op) ||
      std::ranges::count(box.reads, box.write.array, &Access::array) != 1)
    return {};
  for (unsigned side : {0, 1})
    if (std::optional<Access> own = getLoad(combiner->getOperand(side));
        own && own->array == box.write.array)
      return combiner->getOperand(1 - side);
  return {};
}

/// The term of a sum that starts at zero.
static Value getSummand(const BoxNest &box) {
  Value term = getTerm<arith::AddFOp>(box);
  return term && matchPattern(getInitialValue(box.op), m_AnyZeroFloat())
             ? term
             : nullptr;
}

namespace {
/// Follows the values back from the last statement of a group.
class SoftmaxFinder {
public:
  explicit SoftmaxFinder(const Group &group) : group(group) {}

  /// `weight` is the load of the softmax's result.
  std::optional<Group::Softmax> run(const Access &weight) const;

private:
  /// The only writer of the array that `load` reads, if the array has no other
  /// uses than `numReaders` loads.
  std::optional<unsigned> getWriter(const std::optional<Access> &load,
                                    size_t numReaders) const;
  const BoxNest &get(unsigned member) const {
    return group.members[member].box;
  }
  bool followsRows(const Group::Softmax &softmax, const Access &weight) const;

  const Group &group;
};
} // namespace

std::optional<unsigned>
SoftmaxFinder::getWriter(const std::optional<Access> &load,
                         size_t numReaders) const {
  if (!load)
    return std::nullopt;
  const Group::Array &array =
      *std::ranges::find(group.arrays, load->array, &Group::Array::value);
  if (array.isLiveOut || array.staysPut || array.writers.size() != 1 ||
      array.readers.size() != numReaders ||
      array.readers.front() < array.writers.front())
    return std::nullopt;
  return array.writers.front();
}

/// Whether the four statements index a row in the same way, and the group's
/// last statement sums along that row.
bool SoftmaxFinder::followsRows(const Group::Softmax &softmax,
                                const Access &weight) const {
  AffineMap row = get(softmax.max).write.subscripts;
  Value maxima = get(softmax.max).write.array;
  Value sums = get(softmax.sum).write.array;
  for (unsigned member :
       {softmax.max, softmax.exp, softmax.sum, softmax.divide}) {
    const BoxNest &box = get(member);
    auto isUsual = [&](const Access &access) {
      return access.array == maxima || access.array == sums
                 ? access.subscripts == row
                 : access.subscripts.isIdentity();
    };
    if (box.ranges != getWords(weight.array) || !isUsual(box.write) ||
        !llvm::all_of(box.reads, isUsual))
      return false;
  }
  const BoxNest &last = group.members.back().box;
  double terms = getVolume(last.ranges) / getVolume(last.getWords(last.write));
  const BoxNest &max = get(softmax.max);
  AffineExpr key = weight.subscripts.getResult(softmax.loop);
  return weight.subscripts.isProjectedPermutation() &&
         last.getWords(weight) == getWords(weight.array) &&
         group.isReduction(cast<AffineDimExpr>(key).getPosition()) &&
         terms == static_cast<double>(max.ranges[softmax.loop].size()) &&
         terms * getVolume(max.getWords(max.write)) == getVolume(max.ranges);
}

std::optional<Group::Softmax> SoftmaxFinder::run(const Access &weight) const {
  auto getStored = [&](unsigned member) {
    return get(member).write.op->getOperand(0);
  };
  std::optional<unsigned> divide = getWriter(weight, 1);
  auto quotient =
      divide ? getStored(*divide).getDefiningOp<arith::DivFOp>() : nullptr;
  if (!quotient)
    return std::nullopt;
  std::optional<unsigned> exp = getWriter(getLoad(quotient.getLhs()), 2);
  std::optional<unsigned> sum = getWriter(getLoad(quotient.getRhs()), 1);
  if (!exp || !sum)
    return std::nullopt;
  auto power = getStored(*exp).getDefiningOp<math::ExpOp>();
  auto shifted =
      power ? power.getOperand().getDefiningOp<arith::SubFOp>() : nullptr;
  Value summand = getSummand(get(*sum));
  if (!shifted || !summand || getWriter(getLoad(summand), 2) != exp)
    return std::nullopt;
  std::optional<unsigned> max = getWriter(getLoad(shifted.getRhs()), 1);
  Value candidate =
      max ? getTerm<arith::MaximumFOp, arith::MaxNumFOp>(get(*max)) : nullptr;
  std::optional<Access> score = getLoad(shifted.getLhs());
  std::optional<Access> seen = candidate ? getLoad(candidate) : std::nullopt;
  if (!score || !seen || score->array != seen->array)
    return std::nullopt;
  for (auto [loop, range] : llvm::enumerate(get(*max).ranges)) {
    Group::Softmax softmax{*max, *exp, *sum, *divide,
                           static_cast<unsigned>(loop)};
    if (range.size() > 1 && !get(*max).movesOutput(loop) &&
        loop < weight.subscripts.getNumResults() &&
        followsRows(softmax, weight))
      return softmax;
  }
  return std::nullopt;
}

std::optional<Group::Softmax> Group::findSoftmax() const {
  Value summand = getSummand(members.back().box);
  auto product = summand ? summand.getDefiningOp<arith::MulFOp>() : nullptr;
  if (!product || !StmtOp(members.back().box.op).getReassociate())
    return std::nullopt;
  for (Value factor : product->getOperands())
    if (std::optional<Access> weight = getLoad(factor))
      if (std::optional<Softmax> softmax = SoftmaxFinder(*this).run(*weight))
        return softmax;
  return std::nullopt;
}

} // namespace mlir::grid::fusion
