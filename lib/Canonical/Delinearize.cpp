//===- Delinearize.cpp - Flat arrays and fused loops, split ---------------===//
//
// `A[40 i + k]` becomes `A[i, k]` if k stays below 40. An access `A[n]` to the
// same array becomes `A[n floordiv 40, n mod 40]`, and the loop over n is then
// split in two.
//
//===----------------------------------------------------------------------===//

#include "Reindex.h"
#include "Steps.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"

#include "mlir/Dialect/Affine/Analysis/Utils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectResourceBlobManager.h"

#include <set>

namespace mlir::grid {

/// Whether `loop` covers whole rows of `length`, and appears outside a division
/// only in subscripts of flat arrays, which can be split along with it.
static bool canSplit(affine::AffineForOp loop, int64_t length) {
  if (!loop.hasConstantBounds() || loop.getConstantLowerBound() % length != 0 ||
      loop.getConstantUpperBound() % length != 0 ||
      loop.getConstantUpperBound() - loop.getConstantLowerBound() <= length)
    return false;
  AffineExpr dim =
      getAffineDimExpr(affine::getNestingDepth(loop), loop.getContext());
  return llvm::all_of(getAccesses(loop), [&](const Access &access) {
    return access.subscripts.getNumResults() == 1 ||
           llvm::none_of(access.subscripts.getResults(), [&](AffineExpr each) {
             return AffineTerms(each).getFactor(dim) != 0;
           });
  });
}

/// The greatest row length for which subscripts use both the quotient and the
/// remainder of `loop`, or 0.
static int64_t findRowLength(affine::AffineForOp loop) {
  AffineExpr dim =
      getAffineDimExpr(affine::getNestingDepth(loop), loop.getContext());
  std::set<int64_t> remainders;
  std::set<int64_t> quotients;
  for (const Access &access : getAccesses(loop)) {
    for (AffineExpr subscript : access.subscripts.getResults()) {
      spellPlainly(subscript).walk([&](AffineExpr part) {
        bool isRemainder = part.getKind() == AffineExprKind::Mod;
        if (!isRemainder && part.getKind() != AffineExprKind::FloorDiv)
          return;
        if (auto [dividend, divisor] = splitDivision(part); dividend == dim)
          (isRemainder ? remainders : quotients).insert(divisor);
      });
    }
  }
  for (int64_t length : llvm::reverse(remainders))
    if (llvm::any_of(quotients,
                     [&](int64_t each) { return each % length == 0; }) &&
        canSplit(loop, length))
      return length;
  return 0;
}

static void split(Reindexed &item, unsigned loop, int64_t length) {
  unsigned depth = item.source.size() + 1;
  item.source = item.domain.getDims(0, depth);
  AffineExpr column = item.source[loop + 1];
  item.source[loop] = item.source[loop] * length + column;
  item.source.erase(item.source.begin() + loop + 1);
  item.domain = item.domain.preimage(depth, item.source)
                    .where({column, length - 1 - column})
                    .hull();
  item.path.insert(item.path.begin() + loop + 1, 0);
  item.variables.insert(item.variables.begin() + loop + 1, Value());
}

bool splitFusedLoop(NestOp nest) {
  affine::AffineForOp fused;
  int64_t length = 0;
  nest.walk([&](affine::AffineForOp loop) {
    if (length == 0)
      length = findRowLength(fused = loop);
  });
  if (length == 0)
    return false;
  WorkBudget budget(getOptionalWorkLimit(nest));
  auto statements = getStatements(nest).value_or(SmallVector<Statement, 0>());
  SmallVector<Reindexed, 0> items(statements.begin(), statements.end());
  for (Reindexed &item : items) {
    if (!fused->isAncestor(item.statement->op))
      continue;
    if (!item.domain.hull().isSubsetOf(item.domain))
      return false;
    split(item, affine::getNestingDepth(fused), length);
  }
  return !reindex(nest, items).empty();
}

namespace {
/// An access to a flat array, with the subscripts found so far.
struct FlatAccess {
  Operation *op;
  IntSet domain;
  Exprs subscripts;
};
} // namespace

/// Whether `atom` is a loop, or a quotient of one, that can be split into rows
/// of `length`.
static bool isFused(Operation *access, AffineExpr atom, int64_t length) {
  // A shorter row is more likely a window, as in pooling.
  constexpr int64_t kShortestRow = 4;
  auto [dividend, divisor] = getFraction(atom);
  auto dim = dyn_cast<AffineDimExpr>(dividend);
  return dim && length >= kShortestRow &&
         canSplit(affine::getForInductionVarOwner(
                      access->getParentOp()->getOperand(dim.getPosition())),
                  length * divisor);
}

/// Splits the first subscript of each access into a row and a column. Fails if
/// a column may exceed `length`, or if no access varies in both row and column.
static bool splitRows(SmallVector<FlatAccess, 0> &accesses, int64_t length) {
  SmallVector<FlatAccess, 0> result = accesses;
  bool movesBothWays = false;
  for (auto &[op, domain, subscripts] : result) {
    AffineTerms terms(subscripts.front());
    AffineExpr row = getAffineConstantExpr(0, op->getContext());
    AffineExpr column = row + terms.constant;
    for (auto [atom, factor] : terms.factors) {
      if (factor % length == 0)
        row = row + atom * (factor / length);
      else
        column = column + atom * factor;
    }
    Interval range = domain.getRange(column);
    int64_t first = llvm::divideFloorSigned(range.min, length);
    AffineExpr rest = simplifyTerms(column - terms.constant);
    if (range.max < (first + 1) * length) {
      movesBothWays |= !isa<AffineConstantExpr>(row) && rest != 0;
      row = row + first;
      column = column - first * length;
    } else if (terms.constant % length == 0 && isFused(op, rest, length)) {
      row = row + rest.floorDiv(length) + terms.constant / length;
      column = rest % length;
    } else {
      return false;
    }
    subscripts.front() = simplifyTerms(column);
    subscripts.insert(subscripts.begin(), simplifyTerms(row));
  }
  if (movesBothWays)
    accesses = std::move(result);
  return movesBothWays;
}

/// The factors in the first subscripts that could be the length of a row.
static std::set<int64_t> getLengths(ArrayRef<FlatAccess> accesses,
                                    int64_t extent) {
  std::set<int64_t> lengths;
  for (const FlatAccess &access : accesses) {
    AffineTerms terms(access.subscripts.front());
    for (int64_t factor : llvm::make_second_range(terms.factors))
      if (factor = std::abs(factor); terms.factors.size() > 1 && factor > 1 &&
                                     factor < extent && extent % factor == 0)
        lengths.insert(factor);
  }
  return lengths;
}

/// Gives each access its domain. Fails if one never runs, or is in a nest that
/// is not plain.
static LogicalResult findDomains(MutableArrayRef<FlatAccess> accesses) {
  DenseMap<Operation *, IntSet> domains;
  DenseSet<Operation *> nests;
  for (FlatAccess &access : accesses) {
    if (auto nest = access.op->getParentOfType<NestOp>();
        nests.insert(nest).second && isPlain(nest))
      for (const Statement &statement :
           getStatements(nest).value_or(SmallVector<Statement, 0>()))
        domains[statement.op] = statement.domain;
    auto found = domains.find(access.op->getParentOp());
    if (found == domains.end())
      return failure();
    access.domain = found->second;
  }
  return success();
}

/// Fails for a constant that another op uses too.
static LogicalResult setShape(Value array, ArrayRef<int64_t> shape) {
  auto type = MemRefType::get(shape, getElementTypeOrSelf(array));
  auto function = array.getParentRegion()->getParentOfType<func::FuncOp>();
  if (auto constant = array.getDefiningOp<memref::GetGlobalOp>()) {
    Operation *module = function->getParentOp();
    auto global = cast<memref::GlobalOp>(
        SymbolTable::lookupSymbolIn(module, constant.getName()));
    auto uses = global.getSymbolUses(module);
    if (!uses || !llvm::hasSingleElement(*uses))
      return failure();
    auto tensor = RankedTensorType::get(shape, type.getElementType());
    Attribute data = global.getInitialValueAttr();
    if (auto elided = dyn_cast<DenseResourceElementsAttr>(data))
      data = DenseResourceElementsAttr::get(tensor, elided.getRawHandle());
    else
      data = cast<DenseElementsAttr>(data).reshape(tensor);
    global.setInitialValueAttr(data);
    global.setType(type);
  }
  array.setType(type);
  if (auto argument = dyn_cast<BlockArgument>(array)) {
    function.setArgAttr(argument.getArgNumber(), GridDialect::kFlatAttr,
                        UnitAttr::get(array.getContext()));
    function.setType(FunctionType::get(
        array.getContext(), function.front().getArgumentTypes(), {}));
  }
  return success();
}

bool splitFlatArray(Value array) {
  auto shape = llvm::to_vector(cast<MemRefType>(array.getType()).getShape());
  if (shape.size() != 1 || getLayout(array) || getResidence(array))
    return false;
  SmallVector<FlatAccess, 0> accesses;
  for (Operation *user : array.getUsers()) {
    std::optional<Access> access =
        isa<StmtOp>(user->getParentOp()) ? getAccess(user) : std::nullopt;
    if (!access)
      return false;
    accesses.push_back(
        {user, {}, {spellPlainly(access->subscripts.getResult(0))}});
  }
  WorkBudget budget(kWorkPerStatement);
  if (getLengths(accesses, shape.front()).empty() ||
      failed(findDomains(accesses)))
    return false;
  auto splitFirst = [&](int64_t length) {
    if (!splitRows(accesses, length))
      return false;
    shape.front() /= length;
    shape.insert(shape.begin() + 1, length);
    return true;
  };
  while (llvm::any_of(getLengths(accesses, shape.front()), splitFirst))
    continue;
  if (shape.size() == 1 || WorkBudget::isSpent() ||
      failed(setShape(array, shape)))
    return false;
  for (const FlatAccess &access : accesses)
    redirect(access.op, array, access.subscripts);
  return true;
}

} // namespace mlir::grid
