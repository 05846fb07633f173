//===- Reroll.cpp - Unrolled code as loops --------------------------------===//
//
// The copies of an unrolled body become an inner loop, which keeps their order.
// `joinTiles` then merges that loop with the one that was unrolled.
//
//===----------------------------------------------------------------------===//

#include "Match.h"
#include "Steps.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Polyhedral/Accesses.h"

#include "mlir/Dialect/Affine/Analysis/Utils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid {

/// The most statements or loops in one copy of an unrolled body.
static constexpr size_t kLongestCopy = 16;

/// Counts the leading copies, up to `most`, whose subscripts advance by a
/// constant shift, and returns that shift too. `compare` matches the first copy
/// with another.
static std::pair<int64_t, Shifts>
countCopies(size_t most, function_ref<bool(Match &, size_t)> compare) {
  Shifts step;
  int64_t count = 1;
  for (; std::cmp_less(count, most); ++count) {
    Match match;
    if (!compare(match, count))
      break;
    if (count == 1)
      step = match.shifts;
    if (!llvm::all_of(step, [&](const auto &each) {
          return llvm::equal(
              each.second, match.shifts[each.first],
              [&](int64_t one, int64_t all) { return one * count == all; });
        }))
      break;
  }
  return {count, std::move(step)};
}

/// Whether the copies together advance as far as one iteration of one of the
/// `depth` enclosing loops.
static bool fillsIteration(const Shifts &step, int64_t count, unsigned depth) {
  return llvm::any_of(llvm::seq(depth), [&](unsigned loop) {
    return getAdvance(step, loop, count) == 1;
  });
}

static bool isZero(ArrayRef<int64_t> shift) {
  return llvm::all_of(shift, std::logical_not());
}

/// Whether `store` writes a word that its statement reads.
static bool isUpdate(const Access &store) {
  return llvm::any_of(
      getAccesses(store.op->getParentOp()), [&](const Access &other) {
        return other.op != store.op && other.array == store.array &&
               other.subscripts == store.subscripts;
      });
}

/// Whether the copies add different terms to the same words, as the taps of a
/// filter do.
static bool accumulates(const Shifts &step) {
  return !llvm::all_of(llvm::make_second_range(step), isZero) &&
         llvm::all_of(step, [](const auto &each) {
           return isa<affine::AffineLoadOp>(each.first) ||
                  (isZero(each.second) &&
                   isUpdate(getAccess(each.first).value_or(Access())));
         });
}

/// Puts `ops` in a loop, each of whose iterations adds `step` to subscripts.
static void enclose(ArrayRef<Operation *> ops, int64_t count,
                    const Shifts &step) {
  OpBuilder builder(ops.front());
  unsigned depth = affine::getNestingDepth(ops.front());
  auto loop =
      affine::AffineForOp::create(builder, ops.front()->getLoc(), 0, count);
  for (Operation *op : ops)
    op->moveBefore(loop.getBody()->getTerminator());
  Value variable = loop.getInductionVar();
  variable.setLoc(builder.getUnknownLoc());
  loop.walk([&](StmtOp statement) {
    statement->insertOperands(depth, variable);
    statement.getBody()->insertArgument(depth, variable.getType(),
                                        variable.getLoc());
  });
  for (const Access &access : getAccesses(loop)) {
    Exprs subscripts(access.subscripts.getResults());
    for (auto [subscript, gap] : llvm::zip(subscripts, step.lookup(access.op)))
      subscript =
          simplifyTerms(subscript + builder.getAffineDimExpr(depth) * gap);
    redirect(access.op, access.array, subscripts);
  }
}

/// Folds the copies at the start of `ops`. Returns how many ops they were.
static size_t foldCopies(ArrayRef<Operation *> ops) {
  for (size_t length = 1; length <= std::min(kLongestCopy, ops.size() / 2);
       ++length) {
    ArrayRef<Operation *> first = ops.take_front(length);
    auto [count, step] =
        countCopies(ops.size() / length, [&](Match &match, size_t copy) {
          // Copies without a shift could be many, and make no loop here.
          return match.matches(first, ops.slice(copy * length, length)) &&
                 !llvm::all_of(llvm::make_second_range(match.shifts), isZero);
        });
    if (count < 2 ||
        (!fillsIteration(step, count, affine::getNestingDepth(ops.front())) &&
         !accumulates(step)))
      continue;
    for (Operation *op : ops.slice(length, (count - 1) * length))
      op->erase();
    enclose(first, count, step);
    return count * length;
  }
  return 0;
}

/// The chain of ops, in order, that adds terms to the old value of the word
/// that `store` writes. Each takes the running sum as operand `side`.
static SmallVector<Operation *> getChain(const Access &store, unsigned side) {
  SmallVector<Operation *> chain;
  Operation *op = store.op->getOperand(0).getDefiningOp();
  for (; op && op->getNumOperands() == 2 && op->hasOneUse() &&
         op->getBlock() == store.op->getBlock() && !getAccess(op) &&
         (chain.empty() ||
          (op->getName() == chain.back()->getName() &&
           op->getAttrDictionary() == chain.back()->getAttrDictionary() &&
           op->getResultTypes() == chain.back()->getResultTypes()));
       op = op->getOperand(side).getDefiningOp())
    chain.push_back(op);
  std::ranges::reverse(chain);
  std::optional<Access> start = op ? getAccess(op) : std::nullopt;
  auto isOwn = [&](const Access &each) { return each.array == store.array; };
  if (!start || !isOwn(*start) || start->subscripts != store.subscripts ||
      !op->hasOneUse() ||
      llvm::count_if(getAccesses(store.op->getParentOp()), isOwn) != 2)
    return {};
  return chain;
}

/// Folds a sum that was unrolled in a register, as in `c + a[2 k] + a[2 k +
/// 1]`.
static bool foldChain(StmtOp statement) {
  std::optional<Access> store = getAccess(&statement.getBody()->back());
  if (!store)
    return false;
  for (unsigned side : {0, 1}) {
    SmallVector<Operation *> chain = getChain(*store, side);
    auto [count, step] =
        countCopies(chain.size(), [&](Match &match, size_t copy) {
          return match.matches(chain.front()->getOperand(1 - side),
                               chain[copy]->getOperand(1 - side));
        });
    if (count < 2 || std::cmp_less(count, chain.size()) ||
        !fillsIteration(step, count, statement.getNumOperands()))
      continue;
    store->op->setOperand(0, chain.front()->getResult(0));
    for (Operation &op : llvm::make_early_inc_range(
             llvm::drop_begin(llvm::reverse(*statement.getBody()))))
      if (op.use_empty())
        op.erase();
    enclose(statement.getOperation(), count, step);
    return true;
  }
  return false;
}

bool foldRepeats(NestOp nest) {
  SmallVector<Block *> blocks;
  nest.walk([&](Block *block) {
    if (isa<affine::AffineForOp, affine::AffineIfOp>(block->getParentOp()))
      blocks.push_back(block);
  });
  // Inner blocks come first, so none is erased before its turn.
  bool hasChanged = false;
  for (Block *block : blocks) {
    for (auto statement : llvm::to_vector(block->getOps<StmtOp>()))
      hasChanged |= foldChain(statement);
    SmallVector<Operation *> ops = getOps(*block);
    for (size_t start = 0; start < ops.size();) {
      size_t folded = foldCopies(ArrayRef(ops).drop_front(start));
      hasChanged |= folded > 0;
      start += std::max<size_t>(folded, 1);
    }
  }
  return hasChanged;
}

/// Up to `count` ops that run right after `op`, which may be in the next nests.
static SmallVector<Operation *> getNextOps(Operation *op, size_t count) {
  SmallVector<Operation *> nextOps;
  while (nextOps.size() < count) {
    auto nest = dyn_cast<NestOp>(op->getParentOp());
    op = op->getNextNode();
    if (auto next = nest && !op
                        ? dyn_cast_if_present<NestOp>(nest->getNextNode())
                        : NestOp();
        next && isPlain(next) && !next.getBody()->empty())
      op = &next.getBody()->front();
    if (!op)
      break;
    nextOps.push_back(op);
  }
  return nextOps;
}

/// Finds the ops after `loop` that run its next iterations, and advances `end`
/// past those iterations.
static SmallVector<Operation *> findRemainder(affine::AffineForOp loop,
                                              int64_t &end) {
  unsigned depth = affine::getNestingDepth(loop);
  SmallVector<Operation *> body = getOps(*loop.getBody());
  SmallVector<Operation *> nextOps = getNextOps(loop, body.size());
  if (nextOps.empty() ||
      !llvm::all_of(loop.getInductionVar().getUsers(), [&](Operation *user) {
        return isa<StmtOp>(user) && !isUsedAsValue(cast<StmtOp>(user), depth);
      }))
    return {};
  if (Match peeled(depth); peeled.matches(body, nextOps) &&
                           getAdvance(peeled.shifts, depth) == end) {
    ++end;
    return nextOps;
  }
  auto next = dyn_cast<affine::AffineForOp>(nextOps.front());
  Match match;
  if (!next || !next.hasConstantBounds() ||
      next.getConstantUpperBound() < next.getConstantLowerBound() ||
      !match.matches(body, getOps(*next.getBody())) ||
      getAdvance(match.shifts, depth) != end - next.getConstantLowerBound())
    return {};
  end += next.getConstantUpperBound() - next.getConstantLowerBound();
  return {next};
}

bool absorbRemainders(func::FuncOp function) {
  SmallVector<Operation *> absorbed;
  for (NestOp nest : function.getOps<NestOp>()) {
    if (!absorbed.empty() || !isPlain(nest))
      continue;
    nest.walk([&](affine::AffineForOp loop) {
      if (!absorbed.empty() || !loop.hasConstantBounds() ||
          loop.getConstantUpperBound() < loop.getConstantLowerBound())
        return;
      int64_t end = loop.getConstantUpperBound();
      absorbed = findRemainder(loop, end);
      loop.setConstantUpperBound(end);
    });
  }
  for (Operation *op : absorbed) {
    auto nest = op->getParentOfType<NestOp>();
    op->erase();
    if (nest.getBody()->empty())
      nest.erase();
  }
  return !absorbed.empty();
}

} // namespace mlir::grid
