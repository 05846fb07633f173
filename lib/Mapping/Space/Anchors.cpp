//===- Anchors.cpp - The words at which statements can run ----------------===//

#include "Anchors.h"

#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

using Anchors = SmallVector<Anchor>;

static bool add(Anchors &anchors, const Anchor &anchor) {
  constexpr size_t kMaxAnchors = 12;
  bool isNew = anchor.array && anchors.size() < kMaxAnchors &&
               !llvm::is_contained(anchors, anchor);
  if (isNew)
    anchors.push_back(anchor);
  return isNew;
}

static void addOwn(Anchors &anchors, const Statement &statement) {
  for (const Access &access :
       llvm::concat<const Access>(statement.writes, statement.reads))
    if (!isPrivate(access.array))
      add(anchors, {access.array, access.subscripts});
}

/// Restates an anchor of statement `from` for statement `to`. A loop that `to`
/// is outside of takes its first or last value, whichever `to` is next to.
static Anchor borrow(const Model &model, const Anchor &anchor, unsigned from,
                     unsigned to) {
  const Statement &lender = model.statements[from];
  const Statement &borrower = model.statements[to];
  MLIRContext *context = anchor.array.getContext();
  Exprs coordinates = lender.domain.getDims();
  for (unsigned loop = getCommonDepth(lender, borrower);
       loop < lender.getDepth(); ++loop) {
    Interval range = lender.domain.getRange(coordinates[loop]);
    Interval own = loop < borrower.getDepth()
                       ? borrower.domain.getRange(coordinates[loop])
                       : Interval();
    bool isTwin = own.min == range.min && own.max == range.max;
    if (!isTwin)
      coordinates[loop] =
          getAffineConstantExpr(to < from ? range.min : range.max, context);
  }
  Anchor borrowed{anchor.array,
                  AffineMap::get(borrower.getDepth(), 0,
                                 applyMap(anchor.subscripts, coordinates),
                                 context)};
  IntSet words =
      IntSet::box(context, cast<MemRefType>(anchor.array.getType()).getShape());
  if (!borrower.domain.isSubsetOf(words.preimage(
          borrower.getDepth(), borrowed.subscripts.getResults())))
    return {};
  return borrowed;
}

/// Passes anchors both ways along the flows of values that have no useful home.
static void lend(const Model &model, std::vector<Anchors> &anchors) {
  SetVector<std::pair<unsigned, unsigned>> links;
  for (const Dependence &flow : model.flows) {
    const Access &write = *flow.source.access;
    unsigned source = flow.source.statement;
    unsigned sink = flow.sink.statement;
    if (source != sink &&
        (isPrivate(write.array) || write.subscripts.isConstant() ||
         model.statements[source].reads.empty())) {
      links.insert({source, sink});
      links.insert({sink, source});
    }
  }
  SmallVector<size_t> lent(links.size());
  for (bool grew = true; grew;) {
    grew = false;
    for (auto [link, next] : llvm::zip_equal(links, lent)) {
      auto [from, to] = link;
      for (; next < anchors[from].size(); ++next)
        grew |= add(anchors[to], borrow(model, anchors[from][next], from, to));
    }
  }
}

/// Whether `statement` only stores a private value. It is best run where that
/// value was made, which then goes home like any other.
static bool isCopyOut(const Statement &statement) {
  return statement.reads.size() == 1 && statement.writes.size() == 1 &&
         isPrivate(statement.reads.front().array) &&
         statement.writes.front().op->getOperand(0).getDefiningOp() ==
             statement.reads.front().op;
}

/// How many axes of the grid an anchor can spread a statement over.
static int64_t countAxes(const Anchor &anchor) {
  return std::min<int64_t>(
      2, llvm::count_if(anchor.subscripts.getResults(),
                        std::not_fn(llvm::IsaPred<AffineConstantExpr>)));
}

std::vector<Anchors> listAnchors(const Model &model) {
  ArrayRef<Statement> statements = model.statements;
  std::vector<Anchors> anchors(statements.size());
  for (auto [list, statement] : llvm::zip_equal(anchors, statements))
    if (!isCopyOut(statement))
      addOwn(list, statement);
  lend(model, anchors);

  bool hasNew = false;
  for (auto [list, statement] : llvm::zip_equal(anchors, statements)) {
    if (isCopyOut(statement) && llvm::none_of(list, countAxes)) {
      addOwn(list, statement);
      hasNew = true;
    }
  }
  if (hasNew)
    lend(model, anchors);

  for (Anchors &list : anchors) {
    auto *widest =
        llvm::max_element(list, [](const Anchor &a, const Anchor &b) {
          return countAxes(a) < countAxes(b);
        });
    if (widest != list.end())
      std::rotate(list.begin(), widest, widest + 1);
  }
  return anchors;
}

} // namespace mlir::grid
