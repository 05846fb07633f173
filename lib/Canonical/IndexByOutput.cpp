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

namespace mlir::grid {

/// The subscripts that name a loop which is under a division in any of them.
static Exprs getDividedSubscripts(AffineMap word) {
  auto isDivided = [&](unsigned loop) {
    return !llvm::all_of(word.getResults(), [&](AffineExpr subscript) {
      return getLinearFactor(subscript, loop).has_value();
    });
  };
  auto loops = llvm::filter_to_vector(llvm::seq(word.getNumDims()), isDivided);
  return llvm::filter_to_vector<6>(
      word.getResults(), [&](AffineExpr subscript) {
        return llvm::any_of(loops, [&](unsigned loop) {
          return subscript.isFunctionOfDim(loop);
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

void indexByOutput(NestOp nest) {
  WorkBudget budget(getOptionalWorkLimit(nest));
  auto statements = getStatements(nest).value_or(SmallVector<Statement, 0>());
  if (statements.size() != 1 || statements.front().writes.size() != 1)
    return;
  const Statement &statement = statements.front();
  Value output = statement.writes.front().array;
  AffineMap word = statement.writes.front().subscripts;
  Exprs divided = getDividedSubscripts(word);
  if (divided.empty() || llvm::any_of(statement.reads, [&](const Access &read) {
        return read.array == output && read.subscripts != word;
      }))
    return;

  Reindexed item(statement);
  Exprs loops = replaceLoops(item, divided);
  if (loops.empty())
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
