//===- SeededData.cpp - Data that suits a program -------------------------===//
//
// Integers that end up as subscripts get the widest range for which interval
// arithmetic keeps those subscripts in bounds. Where it can show that for none,
// or where they say how long a loop runs, they stay small.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Frontend/SeededData.h"

#include "Plain.h"
#include "gridloom/Analysis/Ranges.h"
#include "gridloom/Dialect/Distribution.h"
#include "gridloom/Dialect/Program.h"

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
/// What becomes of the integers of one argument.
struct Uses {
  explicit Uses(Value argument);

  /// Values that must be at least 0 and less than an extent.
  SmallVector<std::pair<Value, int64_t>> subscripts;
  /// Whether they steer something whose limits are unknown, such as a send.
  bool areUnclear = false;
  /// Whether they say how often something is repeated.
  bool count = false;
  /// Whether they give both ends of one loop.
  bool delimit = false;

private:
  void follow(OpOperand &use);
  void followAccess(OpOperand &use, Value array);
  void followInto(Operation *op);

  SetVector<Value> reached;
};
} // namespace

Uses::Uses(Value argument) {
  reached.insert(argument);
  for (size_t next = 0; next < reached.size(); ++next)
    for (OpOperand &use : reached[next].getUses())
      follow(use);
}

void Uses::followInto(Operation *op) {
  for (Value result : op->getResults())
    if (!isa<FloatType>(getElementTypeOrSelf(result)))
      reached.insert(result);
  for (Region &region : op->getRegions())
    for (Value argument : region.getArguments())
      if (argument.getType().isIntOrIndex())
        reached.insert(argument);
}

void Uses::followAccess(OpOperand &use, Value array) {
  Operation *op = use.getOwner();
  int dim = static_cast<int>(use.getOperandNumber()) - (isStore(op) ? 2 : 1);
  auto local = array.getDefiningOp<LocalOp>();
  if (dim == -2)
    reached.insert(local ? local.getBuffer() : array);
  else if (dim == -1)
    followInto(op);
  else if (local || !isa<memref::LoadOp, memref::StoreOp>(op))
    areUnclear = true;
  else
    subscripts.emplace_back(use.get(),
                            cast<MemRefType>(array.getType()).getDimSize(dim));
}

void Uses::follow(OpOperand &use) {
  Operation *op = use.getOwner();
  unsigned position = use.getOperandNumber();
  if (Value array = getAccessedArray(op))
    return followAccess(use, array);
  if (isa<arith::CmpIOp>(op)) {
    // The loops of a round that compare words belong to sorts, and end anyway.
    count |=
        isa<scf::WhileOp>(op->getParentOp()) && !op->getParentOfType<RoundOp>();
    return;
  }
  if (auto send = dyn_cast<SendOp>(op)) {
    areUnclear |= !isa<BufferType>(use.get().getType());
    if (use.get() == send.getSource())
      reached.insert(send.getDest());
    return;
  }
  if (auto select = dyn_cast<SelectOp>(op)) {
    if (position == 1)
      subscripts.emplace_back(use.get(),
                              select.getArray().getType().getNumElements());
    else
      reached.insert(select.getOut());
    return;
  }
  if (isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op) && position == 1)
    subscripts.emplace_back(
        use.get(), ConstantIntRanges::getStorageBitwidth(use.get().getType()));
  if (auto loop = dyn_cast<scf::ForOp>(op); loop && position < 3) {
    count = true;
    delimit |= reached.contains(loop.getLowerBound()) &&
               reached.contains(loop.getUpperBound());
  }
  count |= isa<math::FPowIOp, math::IPowIOp>(op) && position == 1;
  areUnclear |= isa<affine::AffineForOp, RoundOp>(op);
  followInto(op->hasTrait<OpTrait::IsTerminator>() ? op->getParentOp() : op);
}

static ConstantIntRanges toInterval(Value value, Range range) {
  unsigned width =
      ConstantIntRanges::getStorageBitwidth(getElementTypeOrSelf(value));
  return ConstantIntRanges::fromSigned(APInt(64, range.least).trunc(width),
                                       APInt(64, range.most).trunc(width));
}

/// The ranges in `function` if its arrays start with `contents`. An array that
/// stores keep widening, such as one of counters, may hold anything.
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

/// The widest range from 0, or else from 1, that keeps the subscripts in
/// bounds.
static std::optional<Range> fitSubscripts(BlockArgument argument,
                                          const Uses &uses, Contents contents,
                                          int64_t limit) {
  auto function = cast<func::FuncOp>(argument.getOwner()->getParentOp());
  auto fits = [&](Range range) {
    contents.insert_or_assign(argument, toInterval(argument, range));
    Ranges ranges = findRanges(function, contents);
    return llvm::all_of(uses.subscripts, [&](auto subscript) {
      return ranges.isWithin(subscript.first, subscript.second);
    });
  };
  for (int64_t least : {0, 1}) {
    if (!fits({least, least}))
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
  if (!uses.subscripts.empty()) {
    std::optional<Range> range = fitSubscripts(argument, uses, contents, limit);
    if (!range)
      return small;
    auto array = dyn_cast<MemRefType>(argument.getType());
    if (range->most < limit)
      return {range, uses.delimit && array && array.getRank() == 1};
  }
  return uses.count ? small : Distribution();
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
  // Until its turn, an argument holds what suits most subscripts.
  for (Value argument : function.getArguments())
    if (holdsIntegers(argument))
      contents.insert({argument, toInterval(argument, {1, 1})});

  // The rounds of a sort or of a gather keep words and addresses in the same
  // buffers. At that stage only a recorded range could tell them apart.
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
