//===- IndexByOutput.cpp - Loops that follow the output -------------------===//
//
// `B[i, j floordiv 4, j mod 4] = A[i, j]` becomes `B[i, p, q] = A[i, 4 p + q]`.
// The tiles of an input may overlap, but those of an output must not, so only
// the second form can be tiled.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Canonical/IndexByOutput.h"

#include "Reindex.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid {

static bool isDivided(AffineMap word, unsigned loop) {
  return !llvm::all_of(word.getResults(), [&](AffineExpr subscript) {
    return getLinearFactor(subscript, loop).has_value();
  });
}

/// The subscripts that name a loop which is under a division in any of them.
static Exprs getDividedSubscripts(AffineMap word) {
  return llvm::filter_to_vector<6>(
      word.getResults(), [&](AffineExpr subscript) {
        return llvm::any_of(llvm::seq(word.getNumDims()), [&](unsigned loop) {
          return subscript.isFunctionOfDim(loop) && isDivided(word, loop);
        });
      });
}

/// Gives `item` a loop for each of `divided`. An old loop stays unless these
/// and the loops around it determine it, so the writes to a word keep their
/// order. Returns the new loops in terms of the old, or none if it finds no way
/// back.
static Exprs replaceLoops(Reindexed &item, ArrayRef<AffineExpr> divided) {
  Exprs loops;
  SmallVector<Value> variables;
  bool isFirst = true;
  for (auto [depth, dim] : llvm::enumerate(item.source)) {
    bool isNamed = llvm::any_of(divided, [&](AffineExpr subscript) {
      return subscript.isFunctionOfDim(depth);
    });
    if (isNamed && std::exchange(isFirst, false)) {
      llvm::append_range(loops, divided);
      variables.resize(loops.size());
    }
    if (isNamed && item.domain.image(join(loops, dim)).isFunction(loops.size()))
      continue;
    loops.push_back(dim);
    variables.push_back(item.variables[depth]);
  }
  IntSet pairs = item.domain.image(join(loops, item.source)).tighten();
  for (auto [depth, old] : llvm::enumerate(item.source))
    old = pairs.solve(loops.size() + depth, loops.size());
  item.domain = item.domain.image(loops).tighten().coalesce();
  item.path.assign(loops.size() + 1, 0);
  item.variables = std::move(variables);
  return llvm::is_contained(item.source, AffineExpr()) ? Exprs() : loops;
}

/// The product of the most values that each loop runs through at a time.
static double getBoxVolume(const IntSet &domain) {
  double volume = 1;
  for (unsigned depth : llvm::seq(domain.getNumDims())) {
    IntSet outer = domain.image(domain.getDims(0, depth + 1));
    Exprs dims = domain.getDims(0, depth + 2);
    AffineExpr other = dims.pop_back_val();
    AffineExpr one = std::exchange(dims.back(), other);
    IntSet pairs = outer.widen(depth + 2) & outer.preimage(depth + 2, dims);
    volume *= static_cast<double>(pairs.getMax(other - one) + 1);
  }
  return volume;
}

/// The new loops also run over the gaps between the words, which costs traffic.
/// That may be far more if no loop can be spread as it is.
static bool isTooSparse(const Statement &statement, const IntSet &domain) {
  constexpr double kMostWaste = 2;
  constexpr double kMostWasteToSpread = 16;
  AffineMap word = statement.writes.front().subscripts;
  bool canSpread = llvm::any_of(
      llvm::enumerate(statement.getRanges()), [&](const auto &loop) {
        return loop.value().size() > 1 && word.isFunctionOfDim(loop.index()) &&
               !isDivided(word, loop.index());
      });
  return getBoxVolume(domain) >=
         getBoxVolume(statement.domain) *
             (canSpread ? kMostWaste : kMostWasteToSpread);
}

void indexByOutput(NestOp nest) {
  auto accesses = getAccesses(nest);
  const Access *write = llvm::find_if(accesses, [](const Access &access) {
    return isa<affine::AffineStoreOp>(access.op);
  });
  if (write == accesses.end())
    return;
  Value output = write->array;
  AffineMap word = write->subscripts;
  Exprs divided = getDividedSubscripts(word);
  if (divided.empty() || llvm::any_of(accesses, [&](const Access &access) {
        return access.array == output && access.subscripts != word;
      }))
    return;

  WorkBudget budget(getOptionalWorkLimit(nest));
  auto statements = getStatements(nest).value_or(SmallVector<Statement, 0>());
  // The first store may be that of a statement which never runs.
  if (statements.size() != 1 || statements.front().writes.size() != 1 ||
      statements.front().writes.front().op != write->op)
    return;
  const Statement &statement = statements.front();
  Reindexed item(statement);
  Exprs loops = replaceLoops(item, divided);
  if (loops.empty() || isTooSparse(statement, item.domain))
    return;
  // isl cannot be relied on to see that a subscript has become a loop.
  Exprs subscripts = applyMap(word, item.source);
  for (auto [subscript, old] : llvm::zip_equal(subscripts, word.getResults()))
    if (const auto *loop = llvm::find(loops, old); loop != loops.end())
      subscript = item.domain.getDims()[loop - loops.begin()];
  DictionaryAttr attributes = statement.op->getAttrDictionary();
  for (NestOp rebuilt : reindex(nest, item)) {
    rebuilt.walk([&](StmtOp op) { op->setAttrs(attributes); });
    for (const Access &access : getAccesses(rebuilt))
      if (access.array == output)
        redirect(access.op, output, subscripts);
  }
}

} // namespace mlir::grid
