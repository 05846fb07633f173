//===- InlineProducers.cpp - Temporaries computed where they are used -----===//

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Fusion/BoxNest.h"
#include "gridloom/Fusion/Glue.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::grid::fusion {

namespace {
class Inliner {
public:
  explicit Inliner(func::FuncOp function);

  bool run(const BoxNest &producer) const;

private:
  /// The loads of the output of `producer`, if it can be inlined at all of
  /// them.
  std::optional<SmallVector<Access>> findUses(const BoxNest &producer) const;
  bool suitsAnyUser(AffineExpr subscript) const;
  bool isProfitable(const BoxNest &producer, ArrayRef<Access> uses) const;

  Description machine;
  /// The most loads that a statement may have. Its smallest tiles need a word
  /// of memory for each, and on a systolic machine another in transit.
  int64_t maxLoads = 8;
};
} // namespace

Inliner::Inliner(func::FuncOp function)
    : machine(getMachine(function).getDescription()) {
  auto limit = [&](Capacity memory) {
    maxLoads = std::min(maxLoads, memory.countWords(sizeof(int64_t)) / 2 - 1);
  };
  limit(getMemory(function));
  for (const LocalMemory &memory : machine.memories)
    limit(memory.capacity);
}

/// Whether `array` may change after `first`, up to the end of `last`.
static bool changes(Value array, Operation *first, Operation *last) {
  return llvm::any_of(array.getUses(), [&](OpOperand &use) {
    Operation *top = getTop(use.getOwner());
    return mayWrite(use) && first->isBeforeInBlock(top) &&
           !last->isBeforeInBlock(top);
  });
}

std::optional<SmallVector<Access>>
Inliner::findUses(const BoxNest &producer) const {
  Value array = producer.write.array;
  if (!isTemporary(array) || isPinned(array, machine) ||
      isPinned(producer.op) || producer.isUpdate() ||
      !producer.isElementwise() ||
      producer.getWords(producer.write) != getWords(array))
    return std::nullopt;
  SmallVector<Access> uses;
  for (Operation *user : array.getUsers()) {
    if (user == producer.write.op)
      continue;
    auto statement = dyn_cast<StmtOp>(user->getParentOp());
    std::optional<Access> use = statement ? getAccess(user) : std::nullopt;
    if (!use || !isa<affine::AffineLoadOp>(user) || isPinned(statement) ||
        !isPlain(statement) || !producer.nest->isBeforeInBlock(getTop(user)))
      return std::nullopt;
    uses.push_back(*use);
  }
  Operation *last = getLifetime(array).second;
  if (uses.empty() || llvm::any_of(producer.reads, [&](const Access &read) {
        return changes(read.array, producer.nest, last);
      }))
    return std::nullopt;
  return uses;
}

/// Whether no two instances of `user` read the same word through `use`.
static bool readsOnce(const BoxNest &user, const Access &use) {
  return llvm::all_of(llvm::enumerate(user.ranges), [&](const auto &loop) {
    return loop.value().size() == 1 ||
           llvm::any_of(use.subscripts.getResults(), [&](AffineExpr subscript) {
             return AffineTerms(subscript).factors.size() == 1 &&
                    getLinearFactor(subscript, loop.index()).value_or(0) != 0;
           });
  });
}

/// A division would widen the tiles of a user, and a reversal would send its
/// operands across the grid. Layouts align an array with one loop at a time.
bool Inliner::suitsAnyUser(AffineExpr subscript) const {
  AffineTerms terms(subscript);
  return (terms.factors.size() <= 1 || !machine.stores.empty()) &&
         llvm::all_of(terms.factors, [](const auto &term) {
           return isa<AffineDimExpr>(term.first) && term.second > 0;
         });
}

bool Inliner::isProfitable(const BoxNest &producer,
                           ArrayRef<Access> uses) const {
  // A dataflow identifies each operand's role by the loops in its subscripts,
  // which inlining a broadcast would change.
  auto hasDataflow = [](const Access &use) {
    return !!cast<StmtOp>(use.op->getParentOp()).getTiling();
  };
  if (producer.isCopy() &&
      llvm::all_of(producer.reads.front().subscripts.getResults(),
                   [&](AffineExpr each) { return suitsAnyUser(each); }))
    return readsOnce(producer, producer.reads.front()) ||
           llvm::none_of(uses, hasDataflow);
  std::optional<BoxNest> user = BoxNest::get(getTop(uses.front().op));
  if (!user || producer.reads.empty() ||
      llvm::any_of(uses, [&](const Access &use) {
        return use.op->getParentOp() != user->op ||
               use.subscripts != uses.front().subscripts;
      }))
    return false;
  Attribute group = producer.op->getAttr(GridDialect::kGroupAttr);
  Attribute other = user->op->getAttr(GridDialect::kGroupAttr);
  // A reduction with few outputs runs on few processors, so inlining into it
  // would lose parallelism.
  return (!group || !other || group == other) &&
         readsOnce(*user, uses.front()) &&
         std::ssize(user->reads) + std::ssize(producer.reads) -
                 std::ssize(uses) <=
             maxLoads &&
         (user->isElementwise() ||
          getVolume(user->getWords(user->write)) >=
              static_cast<double>(machine.grid.size()));
}

/// Emits before `use` the computation of the word that it loads.
static Value emitWord(const BoxNest &producer, const Access &use) {
  OpBuilder builder(use.op);
  Exprs instance = producer.getWriter(use.subscripts.getResults());
  ValueRange coordinates = use.op->getBlock()->getArguments();
  StmtOp statement = producer.op;
  IRMapping values;
  for (auto [loop, coordinate] : llvm::enumerate(instance))
    if (isUsedAsValue(statement, loop))
      values.map(statement.getBody()->getArgument(loop),
                 affine::AffineApplyOp::create(
                     builder, dropNames(use.op->getLoc()),
                     AffineMap::get(coordinates.size(), 0, coordinate),
                     coordinates));
  for (Operation &op : llvm::drop_end(*statement.getBody())) {
    if (std::optional<Access> read = getAccess(&op))
      values.map(op.getResult(0),
                 emitLoad(builder, op.getLoc(), read->array,
                          applyMap(read->subscripts, instance), coordinates));
    else
      builder.clone(op, values);
  }
  return values.lookupOrDefault(producer.write.op->getOperand(0));
}

bool Inliner::run(const BoxNest &producer) const {
  std::optional<SmallVector<Access>> uses = findUses(producer);
  if (!uses || !isProfitable(producer, *uses))
    return false;
  // Equal loads in one statement share the computation at the first of them.
  DenseMap<std::pair<Block *, AffineMap>, std::pair<Access, Value>> words;
  for (const Access &use : *uses)
    if (Access &first = words[{use.op->getBlock(), use.subscripts}].first;
        !first.op || use.op->isBeforeInBlock(first.op))
      first = use;
  Attribute group = producer.op->getAttr(GridDialect::kGroupAttr);
  for (const Access &use : *uses) {
    auto &[first, word] = words[{use.op->getBlock(), use.subscripts}];
    if (!word)
      word = emitWord(producer, first);
    if (group && !producer.isCopy())
      use.op->getParentOp()->setAttr(GridDialect::kGroupAttr, group);
    use.op->getResult(0).replaceAllUsesWith(word);
    use.op->erase();
  }
  producer.nest->erase();
  producer.write.array.getDefiningOp()->erase();
  return true;
}

bool inlineProducers(func::FuncOp function) {
  Inliner inliner(function);
  bool hasChanged = false;
  for (NestOp nest : llvm::to_vector(function.getOps<NestOp>()))
    if (std::optional<BoxNest> producer = BoxNest::get(nest))
      hasChanged |= inliner.run(*producer);
  return hasChanged;
}

} // namespace mlir::grid::fusion
