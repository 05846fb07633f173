//===- SeededData.cpp - Data that suits a program -------------------------===//
//
// Random integers would crash a program that uses them as subscripts or
// divisors, or in assertions. So such arguments get the widest range that
// interval arithmetic proves safe. They get small values if no range is proved,
// if they are trip counts, or if wide values would never compare equal or would
// overflow a float.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Frontend/SeededData.h"

#include "Plain.h"
#include "gridloom/Analysis/Ranges.h"
#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/Distribution.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::grid {

using namespace frontend;
using Range = Distribution::Range;
using Contents = DenseMap<Value, ConstantIntRanges>;

static constexpr int64_t kSmall = 8;

namespace {
/// How the program uses the integers of one argument.
struct Uses {
  explicit Uses(Value argument);

  /// Values that must lie in a range. A true `i1` is -1.
  SmallVector<std::pair<Value, Range>> limits;
  /// Whether they reach an op whose valid range is unknown, such as a send.
  bool areUnclear = false;
  /// Whether they are trip counts or exponents.
  bool areTripCounts = false;
  /// Whether they give both ends of one loop.
  bool areLoopEnds = false;
  /// Whether they are tested for equality, or become an f16.
  bool preferSmall = false;

private:
  void follow(OpOperand &use);
  void followAccess(OpOperand &use, Value array);
  void followCondition(Value condition);
  void followInto(Operation *op);
  void requireBelow(Value subscript, int64_t extent) {
    limits.push_back({subscript, {0, extent - 1}});
  }

  SetVector<Value> reached;
  DenseSet<Value> conditions;
};
} // namespace

Uses::Uses(Value argument) {
  reached.insert(argument);
  for (size_t next = 0; next < reached.size();)
    for (OpOperand &use : reached[next++].getUses())
      follow(use);
}

void Uses::followInto(Operation *op) {
  reached.insert_range(op->getResults());
  for (Region &region : op->getRegions())
    reached.insert_range(region.getArguments());
}

void Uses::followAccess(OpOperand &use, Value array) {
  Operation *op = use.getOwner();
  unsigned position = use.getOperandNumber();
  unsigned firstSubscript = isStore(op) ? 2 : 1;
  auto local = array.getDefiningOp<LocalOp>();
  if (use.get() == array)
    followInto(op);
  else if (position < firstSubscript)
    reached.insert(local ? local.getBuffer() : array);
  else if (local || !isa<memref::LoadOp, memref::StoreOp>(op))
    areUnclear = true;
  else
    requireBelow(use.get(), cast<MemRefType>(array.getType())
                                .getDimSize(position - firstSubscript));
}

/// A comparison's result has no range to track, but may end a loop or fail an
/// assertion.
void Uses::followCondition(Value condition) {
  if (!conditions.insert(condition).second)
    return;
  for (Operation *user : condition.getUsers()) {
    if (isa<cf::AssertOp>(user))
      limits.push_back({condition, {-1, -1}});
    areTripCounts |= isa<scf::ConditionOp>(user);
    Operation *next =
        user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user;
    for (Value result : next->getResults())
      if (result.getType().isInteger(1))
        followCondition(result);
  }
}

void Uses::follow(OpOperand &use) {
  using enum arith::CmpIPredicate;
  Operation *op = use.getOwner();
  unsigned position = use.getOperandNumber();
  if (Value array = getAccessedArray(op))
    return followAccess(use, array);
  if (isa<arith::CmpIOp, arith::CmpFOp>(op)) {
    auto test = dyn_cast<arith::CmpIOp>(op);
    preferSmall |= test && llvm::is_contained({eq, ne}, test.getPredicate());
    return followCondition(op->getResult(0));
  }
  if (auto send = dyn_cast<SendOp>(op)) {
    areUnclear |= !isa<BufferType>(use.get().getType());
    if (use.get() == send.getSource())
      reached.insert(send.getDest());
    return;
  }
  if (auto select = dyn_cast<SelectOp>(op)) {
    if (position == 1)
      requireBelow(use.get(), select.getArray().getType().getNumElements());
    else
      reached.insert(select.getOut());
    return;
  }
  if (isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op) && position == 1)
    requireBelow(use.get(),
                 ConstantIntRanges::getStorageBitwidth(use.get().getType()));
  auto loop = dyn_cast<scf::ForOp>(op);
  if ((getDivision(op) != Division::None && position == 1) ||
      (loop && use.get() == loop.getStep()))
    limits.push_back({use.get(), {1, INT64_MAX}});
  if (loop && position < loop.getNumControlOperands()) {
    areTripCounts = true;
    areLoopEnds |= reached.contains(loop.getLowerBound()) &&
                   reached.contains(loop.getUpperBound());
  }
  areTripCounts |= isa<math::FPowIOp, math::IPowIOp>(op) && position == 1;
  preferSmall |= isa<arith::SIToFPOp, arith::UIToFPOp>(op) &&
                 op->getResult(0).getType().isF16() &&
                 !use.get().getType().isInteger(8);
  areUnclear |= isa<affine::AffineForOp, RoundOp>(op);
  followInto(op->hasTrait<OpTrait::IsTerminator>() ? op->getParentOp() : op);
}

static ConstantIntRanges toInterval(Value value, Range range) {
  unsigned width =
      ConstantIntRanges::getStorageBitwidth(getElementTypeOrSelf(value));
  return ConstantIntRanges::fromSigned(APInt(64, range.least).trunc(width),
                                       APInt(64, range.most).trunc(width));
}

/// The ranges in `function` if its arrays start with `contents`. An array whose
/// range keeps growing, such as one of counters, is taken to be unbounded.
static Ranges findRanges(func::FuncOp function, Contents contents) {
  constexpr int kPassesToSettle = 4;
  for (int pass = 0;; ++pass) {
    Ranges ranges(function, contents);
    bool hasChanged = false;
    function.walk([&](Operation *op) {
      auto found = contents.find(isStore(op) ? getAccessedArray(op) : Value());
      if (found == contents.end())
        return;
      ConstantIntRanges joined =
          found->second.rangeUnion(ranges.get(op->getOperand(0)));
      if (joined == found->second)
        return;
      hasChanged = true;
      found->second = joined;
      if (pass >= kPassesToSettle)
        contents.erase(found);
    });
    if (!hasChanged)
      return ranges;
  }
}

/// The widest range from 0, or else from 1, that meets the limits.
static std::optional<Range> fitLimits(BlockArgument argument, const Uses &uses,
                                      Contents contents, int64_t limit) {
  auto function = cast<func::FuncOp>(argument.getOwner()->getParentOp());
  auto fits = [&](Range range) {
    contents.insert_or_assign(argument, toInterval(argument, range));
    Ranges ranges = findRanges(function, contents);
    return llvm::all_of(uses.limits, [&](const auto &each) {
      ConstantIntRanges found = ranges.get(each.first);
      return found.smin().sge(each.second.least) &&
             found.smax().sle(each.second.most);
    });
  };
  for (int64_t least : {0, 1}) {
    // A loop that advances by 0 would never end.
    if ((least == 0 && uses.areTripCounts && !uses.areLoopEnds) ||
        !fits({least, least}))
      continue;
    Range range{least, least};
    for (int64_t step = llvm::bit_floor<uint64_t>(limit); step > 0; step /= 2)
      if (range.most + step <= limit && fits({least, range.most + step}))
        range.most += step;
    return range;
  }
  return std::nullopt;
}

static Distribution chooseForIntegers(BlockArgument argument,
                                      const Contents &contents) {
  Type word = getElementTypeOrSelf(argument);
  int64_t limit =
      std::min(kMaxArrayWords,
               llvm::maxIntN(ConstantIntRanges::getStorageBitwidth(word)));
  Distribution small{.range = Range{1, std::min(kSmall, limit)}};
  Uses uses(argument);
  if (uses.areUnclear)
    return small;
  if (!uses.limits.empty()) {
    std::optional<Range> range = fitLimits(argument, uses, contents, limit);
    if (!range)
      return small;
    auto array = dyn_cast<MemRefType>(argument.getType());
    if (range->most < limit)
      return {range, uses.areLoopEnds && array && array.getRank() == 1};
  }
  return uses.areTripCounts || uses.preferSmall ? small : Distribution();
}

/// Whether `argument` is a square matrix whose diagonal is read as such.
static bool hasPivots(Value argument) {
  auto matrix = dyn_cast<MemRefType>(argument.getType());
  return matrix && matrix.getRank() == 2 &&
         matrix.getDimSize(0) == matrix.getDimSize(1) &&
         llvm::any_of(argument.getUsers(), [](Operation *user) {
           auto load = dyn_cast<affine::AffineLoadOp>(user);
           return load && !load.getMap().isConstant() &&
                  llvm::all_equal(load.getMap().getResults());
         });
}

void chooseDistributions(func::FuncOp function) {
  auto holdsIntegers = [](Value value) {
    Type word = getElementTypeOrSelf(value);
    return isWordType(word) && word.isIntOrIndex() && !word.isInteger(1);
  };
  Contents contents;
  function.walk([&](memref::AllocOp array) {
    if (holdsIntegers(array))
      contents.insert({array, toInterval(array, {0, 0})});
  });
  // Until its own range is chosen, assume that an argument holds 1, which suits
  // most subscripts.
  for (Value argument : function.getArguments())
    if (holdsIntegers(argument))
      contents.insert({argument, toInterval(argument, {1, 1})});

  // Once lowered, a sort or a gather keeps data and addresses in the same
  // buffers, and this analysis could not tell them apart. So record even a
  // default range now.
  bool mixesWords = function
                        .walk([](Operation *op) {
                          return isa<SortOp, SelectOp, memref::LoadOp,
                                     memref::StoreOp, scf::ForOp>(op)
                                     ? WalkResult::interrupt()
                                     : WalkResult::advance();
                        })
                        .wasInterrupted() &&
                    getStage(function) < Stage::Messages;

  for (BlockArgument argument : function.getArguments()) {
    unsigned index = argument.getArgNumber();
    Type word = getElementTypeOrSelf(argument);
    Distribution distribution = Distribution::of(function, index);
    if (distribution == Distribution() &&
        !function.getArgAttr(index, GridDialect::kResultAttr)) {
      if (holdsIntegers(argument))
        distribution = chooseForIntegers(argument, contents);
      if (holdsIntegers(argument) && mixesWords && !distribution.range)
        distribution.range = Distribution::getDefaultRange(word);
      distribution.isDominant = isa<FloatType>(word) && hasPivots(argument);
      distribution.record(function, index);
    }
    if (holdsIntegers(argument))
      contents.insert_or_assign(
          argument,
          toInterval(argument, distribution.range.value_or(
                                   Distribution::getDefaultRange(word))));
  }
}

} // namespace mlir::grid
