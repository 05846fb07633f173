//===- Match.cpp - Code that differs only by offsets ----------------------===//

#include "Match.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Polyhedral/Accesses.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid {

SmallVector<Operation *> getOps(Block &block) {
  SmallVector<Operation *> ops(llvm::make_pointer_range(block));
  if (!ops.empty() && ops.back()->hasTrait<OpTrait::IsTerminator>())
    ops.pop_back();
  return ops;
}

bool Match::pair(Value first, Value second) {
  auto coordinate = dyn_cast<BlockArgument>(first);
  if (coordinate && isa<StmtOp>(coordinate.getOwner()->getParentOp())) {
    auto other = dyn_cast<BlockArgument>(second);
    unsigned loop = coordinate.getArgNumber();
    return other && isa<StmtOp>(other.getOwner()->getParentOp()) &&
           loop != peeled &&
           other.getArgNumber() == loop - (peeled && loop > peeled ? 1 : 0);
  }
  Operation *a = first.getDefiningOp();
  Operation *b = second.getDefiningOp();
  if (!a || !b || !isa<StmtOp>(a->getParentOp()) ||
      !isa<StmtOp>(b->getParentOp()))
    return counterparts.lookup_or(first, first) == second;
  auto [counterpart, isNew] = counterparts.try_emplace(first, second);
  if (isNew)
    pending.emplace_back(a, b);
  return counterpart->second == second &&
         cast<OpResult>(first).getResultNumber() ==
             cast<OpResult>(second).getResultNumber();
}

bool Match::matchAccess(Operation *first, Operation *second) {
  std::optional<Access> a = getAccess(first);
  std::optional<Access> b = getAccess(second);
  if (!a || !b || a->array != b->array)
    return false;
  Exprs loops = getDims(first->getContext(), 0, b->subscripts.getNumDims());
  if (peeled)
    loops.insert(loops.begin() + *peeled,
                 getAffineConstantExpr(0, first->getContext()));
  SmallVector<int64_t, 4> &shift = shifts[first];
  for (auto [from, to] : llvm::zip_equal(applyMap(a->subscripts, loops),
                                         b->subscripts.getResults())) {
    auto gap = dyn_cast<AffineConstantExpr>(simplifyTerms(to - from));
    if (!gap)
      return false;
    shift.push_back(gap.getValue());
  }
  return isa<affine::AffineLoadOp>(first) ||
         pair(first->getOperand(0), second->getOperand(0));
}

/// Whether two ops do the same to their operands.
static bool areAlike(Operation *a, Operation *b) {
  return a->getName() == b->getName() &&
         a->getAttrDictionary() == b->getAttrDictionary() &&
         a->getResultTypes() == b->getResultTypes() &&
         a->getNumOperands() == b->getNumOperands();
}

bool Match::matchInStatements(Operation *first, Operation *second) {
  if (first->getName() != second->getName() || first->getNumRegions() != 0)
    return false;
  if (isa<affine::AffineLoadOp, affine::AffineStoreOp>(first))
    return matchAccess(first, second);
  return areAlike(first, second) &&
         llvm::equal(first->getOperands(), second->getOperands(),
                     [&](Value a, Value b) { return pair(a, b); });
}

bool Match::matches(Value first, Value second) {
  return pair(first, second) && matchPending();
}

bool Match::matchPending() {
  bool areEqual = true;
  while (areEqual && !pending.empty()) {
    auto [a, b] = pending.pop_back_val();
    areEqual = matchInStatements(a, b);
  }
  return areEqual;
}

bool Match::matchControl(Operation *first, Operation *second) {
  if (!isa<affine::AffineForOp, affine::AffineIfOp>(first) ||
      !areAlike(first, second) ||
      !llvm::equal(first->getOperands(), second->getOperands(),
                   [&](Value a, Value b) { return pair(a, b); }))
    return false;
  return llvm::equal(first->getRegions(), second->getRegions(),
                     [&](Region &a, Region &b) {
                       if (a.empty() || b.empty())
                         return a.empty() && b.empty();
                       for (auto [from, to] :
                            llvm::zip_equal(a.getArguments(), b.getArguments()))
                         counterparts[from] = to;
                       return matches(getOps(a.front()), getOps(b.front()));
                     });
}

bool Match::matches(ArrayRef<Operation *> firsts,
                    ArrayRef<Operation *> seconds) {
  return llvm::equal(firsts, seconds, [&](Operation *first, Operation *second) {
    auto a = dyn_cast<StmtOp>(first);
    auto b = dyn_cast<StmtOp>(second);
    if (!a || !b)
      return matchControl(first, second);
    // Every other op of a statement feeds its last, so matching that suffices.
    pending.emplace_back(&a.getBody()->back(), &b.getBody()->back());
    return matchPending();
  });
}

std::optional<int64_t> getAdvance(const Shifts &shifts, unsigned loop,
                                  int64_t count) {
  std::optional<int64_t> advance;
  for (const auto &[op, shift] : shifts) {
    Access access = getAccess(op).value_or(Access());
    for (auto [subscript, gap] :
         llvm::zip_equal(access.subscripts.getResults(), shift)) {
      std::optional<int64_t> factor = getLinearFactor(subscript, loop);
      if (!factor)
        return std::nullopt;
      if (*factor != 0 && !advance)
        advance = gap * count / *factor;
      if (gap * count != *factor * advance.value_or(0))
        return std::nullopt;
    }
  }
  return advance;
}

} // namespace mlir::grid
