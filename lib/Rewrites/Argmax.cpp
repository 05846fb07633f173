//===- Argmax.cpp - Loops that keep the best of their terms ---------------===//

#include "Argmax.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::grid {

using Element = std::pair<Value, AffineMap>;

namespace {
/// What one iteration does, with values in place of the words that pass between
/// its statements.
struct Iteration {
  void append(StmtOp statement);

  OwningOpRef<StmtOp> op;
  /// The value of each word so far, and that of those read before any write.
  DenseMap<Element, Value> current;
  llvm::MapVector<Element, Value> initial;
  llvm::MapVector<Element, Access> written;
};
} // namespace

/// Whether `op` only chooses between two values, as a select does.
static bool isChoice(Operation &op) {
  return isa<scf::IfOp>(op) && op.getNumResults() == 1 &&
         llvm::all_of(op.getRegions(), [](Region &side) {
           return llvm::hasSingleElement(side.front());
         });
}

void Iteration::append(StmtOp statement) {
  auto builder = OpBuilder::atBlockEnd(op->getBody());
  IRMapping values;
  values.map(statement.getBody()->getArguments(),
             op->getBody()->getArguments());
  for (Operation &each : *statement.getBody()) {
    if (isChoice(each)) {
      auto choice = cast<scf::IfOp>(each);
      values.map(choice.getResult(0),
                 arith::SelectOp::create(
                     builder, each.getLoc(),
                     values.lookupOrDefault(choice.getCondition()),
                     values.lookupOrDefault(choice.thenYield().getOperand(0)),
                     values.lookupOrDefault(choice.elseYield().getOperand(0))));
      continue;
    }
    std::optional<Access> access = getAccess(&each);
    if (!access) {
      builder.clone(each, values);
      continue;
    }
    Element word{access->array, access->subscripts};
    Value &value = current[word];
    if (isa<affine::AffineStoreOp>(each)) {
      value = values.lookupOrDefault(each.getOperand(0));
      written[word] = *access;
      continue;
    }
    if (!value)
      value = initial[word] = builder.clone(each, values)->getResult(0);
    values.map(each.getResult(0), value);
  }
}

/// The extremum that agrees with a comparison of a key with the best, or
/// nothing if NaNs or equal keys would make the winner depend on the grouping.
static std::optional<arith::AtomicRMWKind> getKind(Operation *comparison,
                                                   bool isKeyFirst) {
  using Kind = arith::AtomicRMWKind;
  auto pick = [&](bool isGreater, Kind most, Kind least) {
    return isGreater == isKeyFirst ? most : least;
  };
  if (auto floats = dyn_cast<arith::CmpFOp>(comparison)) {
    using enum arith::CmpFPredicate;
    arith::CmpFPredicate test = floats.getPredicate();
    if (!llvm::is_contained({OGT, OGE, OLT, OLE}, test))
      return std::nullopt;
    return pick(test == OGT || test == OGE, Kind::maximumf, Kind::minimumf);
  }
  using enum arith::CmpIPredicate;
  auto integers = dyn_cast<arith::CmpIOp>(comparison);
  if (!integers || integers.getLhs().getType().isIndex() ||
      llvm::is_contained({eq, ne}, integers.getPredicate()))
    return std::nullopt;
  arith::CmpIPredicate test = integers.getPredicate();
  bool isGreater = llvm::is_contained({sgt, sge, ugt, uge}, test);
  return llvm::is_contained({sgt, sge, slt, sle}, test)
             ? pick(isGreater, Kind::maxs, Kind::mins)
             : pick(isGreater, Kind::maxu, Kind::minu);
}

static bool isExtremum(Operation *op, arith::AtomicRMWKind kind) {
  using Kind = arith::AtomicRMWKind;
  return (kind == Kind::maximumf && isa<arith::MaximumFOp>(op)) ||
         (kind == Kind::minimumf && isa<arith::MinimumFOp>(op)) ||
         (kind == Kind::maxs && isa<arith::MaxSIOp>(op)) ||
         (kind == Kind::mins && isa<arith::MinSIOp>(op)) ||
         (kind == Kind::maxu && isa<arith::MaxUIOp>(op)) ||
         (kind == Kind::minu && isa<arith::MinUIOp>(op));
}

/// Sorts the words that the loop carries into the best and the payloads.
static LogicalResult sortWords(const Iteration &iteration,
                               ArrayRef<Element> carried, Argmax &found) {
  SmallVector<Element, 1> others;
  for (const Element &word : carried) {
    Value old = iteration.initial.lookup(word);
    auto choice = iteration.current.at(word).getDefiningOp<arith::SelectOp>();
    if (!choice || choice.getFalseValue() != old) {
      others.push_back(word);
      continue;
    }
    Operation *test = choice.getCondition().getDefiningOp();
    if (!test || (found.comparison && found.comparison != test))
      return failure();
    found.comparison = test;
    if (llvm::is_contained(test->getOperands(), old))
      others.push_back(word);
    else
      found.payloads.push_back(
          {iteration.written.lookup(word), choice.getTrueValue()});
  }
  if (others.size() != 1 || !found.comparison ||
      found.comparison->getNumOperands() != 2)
    return failure();

  Value old = iteration.initial.lookup(others.front());
  found.keySide = found.comparison->getOperand(0) == old ? 1 : 0;
  Value key = found.comparison->getOperand(found.keySide);
  found.best = {iteration.written.lookup(others.front()), key};
  auto kind = getKind(found.comparison, found.keySide == 0);
  Operation *next = iteration.current.at(others.front()).getDefiningOp();
  if (!kind || !next || found.comparison->getOperand(1 - found.keySide) != old)
    return failure();
  if (isExtremum(next, *kind) && llvm::is_contained(next->getOperands(), key) &&
      llvm::is_contained(next->getOperands(), old))
    found.extremum = next;
  else if (!isa<arith::SelectOp>(next) ||
           !llvm::equal(
               next->getOperands(),
               ArrayRef<Value>{found.comparison->getResult(0), key, old}))
    return failure();

  OpBuilder builder(key.getContext());
  found.worst = found.noKey =
      arith::getIdentityValueAttr(*kind, key.getType(), builder, key.getLoc());
  if (auto type = dyn_cast<FloatType>(key.getType()))
    found.noKey =
        builder.getFloatAttr(type, APFloat::getQNaN(type.getFloatSemantics()));
  return success();
}

std::optional<Argmax> Argmax::match(affine::AffineForOp loop) {
  auto body = loop.getBody()->without_terminator();
  if (!loop.hasConstantBounds() ||
      !llvm::all_of(body,
                    [](Operation &op) {
                      auto statement = dyn_cast<StmtOp>(op);
                      return statement && !statement.getMapping() &&
                             !statement.getTiling() && isPlain(statement) &&
                             isa<affine::AffineStoreOp>(
                                 statement.getBody()->back());
                    }) ||
      llvm::none_of(loop.getOps<StmtOp>(), [](StmtOp statement) {
        return llvm::any_of(*statement.getBody(),
                            llvm::IsaPred<arith::SelectOp, scf::IfOp>);
      }))
    return std::nullopt;
  auto first = cast<StmtOp>(*body.begin());
  OpBuilder builder(loop.getContext());
  Iteration iteration;
  iteration.op = StmtOp::create(builder, first.getLoc(), first.getLabel(),
                                first.getCoordinates());
  for (StmtOp statement : loop.getOps<StmtOp>())
    iteration.append(statement);

  SmallVector<Element> carried;
  DenseSet<Value> changed;
  for (const Element &word : llvm::make_first_range(iteration.written)) {
    bool isScratch =
        isPrivate(word.first) && !iteration.initial.contains(word) &&
        llvm::all_of(word.first.getUsers(),
                     [&](Operation *user) { return loop->isAncestor(user); });
    if (!changed.insert(word.first).second ||
        (!isScratch &&
         (!iteration.initial.contains(word) ||
          word.second.isFunctionOfDim(first.getNumOperands() - 1))))
      return std::nullopt;
    if (!isScratch)
      carried.push_back(word);
  }
  Argmax found{};
  if (failed(sortWords(iteration, carried, found)))
    return std::nullopt;

  // No term may depend on a word that the loop changes, which a region could
  // hide.
  if (llvm::any_of(*iteration.op->getBody(),
                   [](Operation &op) { return op.getNumRegions() > 0; }))
    return std::nullopt;
  DenseSet<Value> dependent;
  for (const auto &[word, value] : iteration.initial)
    if (changed.contains(word.first))
      dependent.insert(value);
  for (Operation &op : *iteration.op->getBody())
    if (llvm::any_of(op.getOperands(), [&](Value operand) {
          return dependent.contains(operand);
        }))
      dependent.insert_range(op.getResults());
  if (dependent.contains(found.best.term) ||
      llvm::any_of(found.payloads, [&](const Kept &payload) {
        return dependent.contains(payload.term);
      }))
    return std::nullopt;
  found.iteration = std::move(iteration.op);
  return found;
}

} // namespace mlir::grid
