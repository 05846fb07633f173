//===- Tasks.cpp - The kernels and tilings that mappings stand for --------===//

#include "Extraction.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Mappings.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Loops.h"

#include <map>

namespace mlir::grid::tiling {

LogicalResult Kernel::refuse(const Twine &reason) const {
  return emitError(op->getLoc(), "in the tiling of ")
         << StmtOp(op).getLabel() << ": " << reason;
}

Exprs Kernel::getSequence() const {
  return llvm::map_to_vector(sequence, [&](AffineExpr entry) {
    return simplifyTerms(entry.replaceDims(loops));
  });
}

/// Whether each loop moves at most one subscript, and that alone.
static bool isBox(const Operand &operand) {
  return llvm::all_of(operand.dimensions, [&](const Dimension &dimension) {
    return dimension.isLinear && dimension.span == 1 &&
           dimension.terms.size() <= 1 &&
           llvm::all_of(dimension.terms, [&](const Term &term) {
             return operand.countUses(term.loop) == 1;
           });
  });
}

bool Kernel::coversBoxOnce() const {
  ArrayRef<Loop> own = ArrayRef(problem.loops).drop_front(getNumTileLoops(op));
  return !uses.empty() && !isDirect() && problem.operands.back().isOutput &&
         guard.empty() && isBox(problem.operands.back()) &&
         std::ranges::count(own, Loop::Kind::Sequential, &Loop::kind) == 0 &&
         std::ranges::count(views, views.back().array, &View::array) == 1;
}

bool Kernel::canBeDirect() const {
  Block &body = *StmtOp(op).getBody();
  if (views.size() != 2 || uses.size() != 2 || !guard.empty() ||
      !llvm::hasNItems(body, 2) || !body.front().hasOneUse())
    return false;
  const Operand &source = problem.operands.front();
  const Operand &dest = problem.operands.back();
  auto moveAlike = [](const Dimension &a, const Dimension &b) {
    return llvm::equal(a.terms, b.terms, [](const Term &x, const Term &y) {
      return x.loop == y.loop && x.scale == 1 && y.scale == 1;
    });
  };
  return isBox(source) && isBox(dest) && (source.store > 0 || dest.store > 0) &&
         llvm::equal(source.dimensions, dest.dimensions, moveAlike) &&
         llvm::all_of(
             llvm::concat<const Axis>(views.front().axes, views.back().axes),
             std::mem_fn(&Axis::isContiguous));
}

/// The bound from which a mapping counts each loop: a number, if there is one.
static Exprs getStarts(const Kernel &kernel) {
  return llvm::map_to_vector(kernel.bounds, [&](const Bounds &bounds) {
    if (bounds.lower.empty())
      return getAffineConstantExpr(0, kernel.op->getContext());
    const auto *number =
        llvm::find_if(bounds.lower, llvm::IsaPred<AffineConstantExpr>);
    return number == bounds.lower.end() ? bounds.lower.front() : *number;
  });
}

MappingAttr Kernel::getMapping(const Hierarchy &hierarchy,
                               const Tiling &factors) const {
  MLIRContext *context = op->getContext();
  ReusePlan plan(problem, hierarchy, factors);
  Tiling cut{{plan.digits.begin(), plan.digits.end()},
             hierarchy.getNumLevels()};
  Exprs counts;
  for (auto [loop, start] : llvm::zip_equal(loops, getStarts(*this)))
    counts.push_back(loop - start.replaceDims(loops));
  MappingAttr tiles =
      substitute(toMapping(context, cut, problem.getExtents()), counts);
  // An order is one of the source's loops, which a band does not follow.
  bool hasOrder = llvm::all_of(loops, llvm::IsaPred<AffineDimExpr>);
  return MappingAttr::get(
      context, Curve::None, tiles.getPlace(),
      AffineMap::get(loops.size(), 2,
                     join(getSequence(), tiles.getTime().getResults()),
                     context),
      hasOrder ? tiles.getOrder() : ArrayRef<unsigned>(),
      llvm::map_to_vector(tiles.getLevels(), [&](unsigned start) -> unsigned {
        return start + sequence.size();
      }));
}

static bool areEqual(AffineMap a, AffineMap b) {
  return llvm::equal(
      a.getResults(), b.getResults(), [&](AffineExpr x, AffineExpr y) {
        return x == y || simplifyAffineExpr(x - y, a.getNumDims(), 2) == 0;
      });
}

FailureOr<Tiling> Kernel::readTiling(const Hierarchy &hierarchy) const {
  MappingAttr given = StmtOp(op).getMappingAttr();
  Exprs counted = getStarts(*this);
  for (auto [index, loop] : llvm::enumerate(counted))
    loop = loop + getAffineDimExpr(index, given.getContext());
  Exprs inner = llvm::map_to_vector(
      source, [&](AffineExpr loop) { return loop.replaceDims(counted); });
  Tiling factors = toTiling(substitute(given, inner), problem.getExtents());
  if (llvm::Error error = checkShape(problem, hierarchy, factors))
    return refuse(llvm::toString(std::move(error)));
  MappingAttr nearest = getMapping(hierarchy, factors);
  if (given.getLevels() == nearest.getLevels() &&
      (given.getOrder().empty() || source == loops) &&
      areEqual(given.getPlace(), nearest.getPlace()) &&
      areEqual(given.getTime(), nearest.getTime()))
    return factors;
  return refuse("expected a mapping that is made of the digits of its loops, "
                "such as <" +
                formatMapping(nearest, getLoopNames(op)) +
                ">; write that, or factors in its place, as in tiling \"" +
                factors.print(problem.getLoopNames()) + "\"");
}

namespace {
struct TaskFormer {
  /// The statements of `group` agree in their first `shared` entries.
  LogicalResult add(ArrayRef<unsigned> group, size_t shared,
                    const Sequence &outer, std::vector<Task> &tasks) const;

  ArrayRef<Statement> statements;
  ArrayRef<Exprs> times;
  Capacity memory;
};
} // namespace

LogicalResult TaskFormer::add(ArrayRef<unsigned> group, size_t shared,
                              const Sequence &outer,
                              std::vector<Task> &tasks) const {
  const Statement &first = statements[group.front()];
  if (group.size() == 1) {
    FailureOr<Task> task =
        formKernel(first, outer, times[group.front()], shared, memory);
    if (succeeded(task))
      tasks.push_back(std::move(*task));
    return task;
  }
  std::map<int64_t, SmallVector<unsigned>> byNumber;
  SmallVector<AffineExpr> entries;
  for (unsigned index : group) {
    AffineExpr entry =
        shared < times[index].size() ? times[index][shared] : nullptr;
    if (auto number = dyn_cast_if_present<AffineConstantExpr>(entry))
      byNumber[number.getValue()].push_back(index);
    else
      entries.push_back(entry);
  }
  if (entries.empty())
    return success(llvm::all_of(byNumber, [&](const auto &part) {
      return succeeded(add(part.second, shared + 1, outer, tasks));
    }));
  auto loop = dyn_cast_if_present<AffineDimExpr>(entries.front());
  if (!loop || !llvm::all_equal(entries) || !byNumber.empty() ||
      llvm::is_contained(outer.depths, loop.getPosition()))
    return emitError(first.op->getLoc(), "expected the times of ")
           << StmtOp(first.op).getLabel() << " and "
           << StmtOp(statements[group.back()].op).getLabel()
           << " to have the same loops until a number tells them apart, before "
              "the first '|'; add one, as in time (d0, 0 | ...) and (d0, 1 | "
              "...)";
  unsigned depth = loop.getPosition();
  auto domains = llvm::map_to_vector(
      group, [&](unsigned index) { return statements[index].domain; });
  Task &task = tasks.emplace_back(nullptr, depth, getLoopNames(first.op)[depth],
                                  outer.getBounds(domains, depth));
  return add(group, shared + 1, outer.with(depth, task.bounds), task.body);
}

FailureOr<std::vector<Task>> formTasks(ArrayRef<Statement> statements,
                                       ArrayRef<Exprs> sequences,
                                       Capacity memory) {
  for (const Statement &statement : statements)
    if (statement.writes.size() > 1)
      return emitError(statement.op->getLoc(),
                       "expected one store in a statement, on a machine with "
                       "stores; make a statement for each");
  std::vector<Task> tasks;
  if (!statements.empty() &&
      failed(TaskFormer{statements, sequences, memory}.add(
          llvm::to_vector(llvm::seq<unsigned>(statements.size())), 0, {},
          tasks)))
    return failure();
  return tasks;
}

/// An initial value is set before the statement's own loops, so none of the
/// `earlier` kernels may use the array in there.
static LogicalResult checkInitialValue(const Kernel &kernel,
                                       ArrayRef<Kernel *> earlier) {
  if (!getInitialValue(kernel.op))
    return success();
  auto interferes = [&](const Kernel *other) {
    return getCommonDepth(other->path, kernel.path) >
               getNumTileLoops(kernel.op) &&
           std::ranges::count(other->views, kernel.views.back().array,
                              &View::array) > 0;
  };
  if (kernel.coversBoxOnce() && llvm::none_of(earlier, interferes))
    return success();
  return kernel.refuse("with 'grid.initial' it must be the first in its loops "
                       "to use its output, and update a whole box in one run; "
                       "fill the array in a statement of its own instead");
}

static FailureOr<std::vector<Task>> getTasks(NestOp nest,
                                             const Hierarchy &hierarchy,
                                             ArrayRef<Statement> statements) {
  if (failed(checkLevels(nest)))
    return failure();
  SmallVector<Exprs> sequences;
  for (const Statement &statement : statements) {
    if (!statement.getMapping())
      return statement.op->emitOpError("needs a mapping; --grid-choose-mapping "
                                       "chooses one");
    sequences.emplace_back(statement.getMapping().getSequence());
  }
  FailureOr<std::vector<Task>> tasks =
      formTasks(statements, sequences, getMemory(nest.getParentOp()));
  if (failed(tasks) || WorkBudget::isSpent())
    return failure();
  SmallVector<Kernel *> kernels = getKernels(*tasks);
  for (auto [index, kernel] : llvm::enumerate(kernels)) {
    if (failed(checkInitialValue(*kernel, ArrayRef(kernels).take_front(index))))
      return failure();
    FailureOr<Tiling> tiling = kernel->readTiling(hierarchy);
    if (failed(tiling))
      return failure();
    kernel->tiling = std::move(*tiling);
    ReusePlan plan(kernel->problem, hierarchy, kernel->tiling);
    if (kernel->isDirect() && plan.tiles.back() != plan.tiles.front())
      return kernel->refuse("with 'grid.direct' its box moves at once; leave "
                            "all its loops local, or remove that attribute");
    if (std::optional<unsigned> memory = plan.findOverflow())
      return kernel->refuse(plan.describeOverflow(*memory) +
                            "; move a factor to a group further out");
  }
  return tasks;
}

FailureOr<std::vector<Task>> getTasks(NestOp nest, const Hierarchy &hierarchy) {
  FailureOr<SmallVector<Statement, 0>> statements = getStatements(nest);
  if (failed(statements))
    return failure();
  return getTasks(nest, hierarchy, *statements);
}

FailureOr<std::vector<Task>> getLegalTasks(NestOp nest,
                                           const Hierarchy &hierarchy) {
  FailureOr<Model> model = Model::get(nest);
  if (failed(model) || failed(checkMapping(*model)))
    return failure();
  FailureOr<std::vector<Task>> tasks =
      getTasks(nest, hierarchy, model->statements);
  if (failed(tasks))
    return failure();
  // A legal mapping may spread such a loop if the domain is sparse.
  for (const Kernel *kernel : getKernels(*tasks))
    for (const Tiling::Factor &factor : kernel->tiling.factors)
      if (const Loop &loop = kernel->problem.loops[factor.loop];
          factor.isSpatial() && loop.kind == Loop::Kind::Ordered)
        return kernel->refuse(
            "found " + loop.name +
            " on an axis of the grid, but its partial results "
            "cannot be combined; move it to another group");
  return tasks;
}

SmallVector<std::pair<std::string, int64_t>>
getTileLoops(ArrayRef<Kernel *> kernels) {
  SmallVector<std::pair<std::string, int64_t>> loops;
  for (const Kernel *kernel : kernels) {
    for (unsigned depth : llvm::seq(getNumTileLoops(kernel->op))) {
      if (depth == loops.size())
        loops.emplace_back(kernel->problem.loops[depth].name, 0);
      IntSet domain = getUnion(kernel->domain, kernel->problem.loops.size());
      loops[depth].second = std::max(
          loops[depth].second, domain.getMax(domain.getDims()[depth]) + 1);
    }
  }
  return loops;
}

SmallVector<Kernel *> getKernels(ArrayRef<Task> tasks) {
  SmallVector<Kernel *> kernels;
  for (const Task &task : tasks) {
    if (task.kernel)
      kernels.push_back(task.kernel.get());
    kernels.append(getKernels(task.body));
  }
  return kernels;
}

} // namespace mlir::grid::tiling
