//===- Compile.cpp - From normal form to three-address code ---------------===//

#include "gridloom/SingleCore/Compile.h"

#include "Emit.h"
#include "Published/Published.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid::core {

static LogicalResult refuse(func::FuncOp function, const NamedAlgorithm &named,
                            bool needsReassociation) {
  return emitError(function.getLoc())
         << named.getCoreName() << " is for "
         << describe(getProblem(named.algorithm))
         << (needsReassociation
                 ? ", but would reorder floating-point operations, which needs "
                   "--reassociate"
                 : ", but this function has none; leave out --algorithm");
}

static bool isForChains(const NamedAlgorithm &named) {
  return llvm::is_contained({Problem::Tree, Problem::Scan},
                            getProblem(named.algorithm));
}

/// Selects `named` for every primitive that it can implement.
static LogicalResult assign(func::FuncOp function, const NamedAlgorithm &named,
                            bool reassociate) {
  Problem problem = getProblem(named.algorithm);
  if (problem == Problem::Indirect)
    return emitError(function.getLoc(),
                     "pram needs many processors; use a grid for it");
  if (problem == Problem::Matmul)
    extractMatmuls(function, named.algorithm, reassociate);
  bool applies = false;
  for (Operation &op : function.getOps()) {
    if (!isPrimitive(&op) || getProblem(&op) != problem)
      continue;
    applies = true;
    if (isa<SortOp, MatmulOp>(op))
      op.setAttr("algorithm",
                 AlgorithmAttr::get(op.getContext(), named.algorithm));
    else if (auto selection = dyn_cast<SelectOp>(op))
      selection.setSeed(named.option);
  }
  if (applies)
    return success();
  return refuse(function, named,
                problem == Problem::Matmul &&
                    !extractMatmuls(function, named.algorithm, true).empty());
}

/// Applies a reduction or scan algorithm: a tree algorithm rebalances the
/// chains, and a serial one pins the source's order.
static LogicalResult regroup(func::FuncOp function, const NamedAlgorithm &named,
                             bool reassociate, Kernel &kernel) {
  Chain chain = getProblem(named.algorithm) == Problem::Scan ? Chain::Scan
                                                             : Chain::Reduction;
  const Program &program = kernel.graph.program;
  bool broadcasts = chain == Chain::Reduction &&
                    llvm::any_of(program.outputs, [&](Id output) {
                      return program.getKind(output) == Action::Kind::Copy;
                    });
  if (!broadcasts && !hasChain(kernel, chain, reassociate || named.isSerial))
    return refuse(function, named, hasChain(kernel, chain, true));
  if (!named.isSerial)
    growTrees(kernel, chain, reassociate);
  for (Group &group : kernel.graph.groups)
    group.isFixed |= named.isSerial;
  return success();
}

/// The algorithms in use, each as "by <name>".
static SmallVector<std::string> listAlgorithms(func::FuncOp function,
                                               const Request &request) {
  SetVector<StringRef> names;
  for (const NamedAlgorithm &named : request.algorithms)
    names.insert(named.getCoreName());
  for (Operation &op : function.getOps()) {
    std::optional<Algorithm> algorithm =
        isPrimitive(&op) ? getAlgorithm(&op) : std::nullopt;
    if (auto sorting = dyn_cast<SortOp>(op))
      algorithm = sorting.getAlgorithm().value_or(Algorithm::Mergesort);
    if (algorithm)
      names.insert(NamedAlgorithm{*algorithm}.getCoreName());
  }
  return llvm::map_to_vector(names,
                             [](StringRef name) { return "by " + name.str(); });
}

/// Describes the search, and the tiling of the group with the most instances.
static std::string describeSearch(const Kernel &kernel,
                                  const Solution &solution) {
  ArrayRef<Group> groups = kernel.graph.groups;
  size_t heaviest =
      std::ranges::max_element(groups, {},
                               [](const Group &group) {
                                 return group.isFixed ? 0 : group.steps.size();
                               }) -
      groups.begin();
  std::string text =
      llvm::formatv("the best of {0} programs", solution.numEvaluated);
  const GroupOrder &order = solution.order[heaviest];
  if (order.role != GroupOrder::Role::Tiled || order.tileLoops.empty())
    return text;
  auto loops =
      llvm::map_to_vector(order.tileLoops, [&](const TileLoop &tileLoop) {
        ArrayRef<std::string> names = kernel.loopNames[heaviest];
        return (tileLoop.loop < names.size() ? names[tileLoop.loop]
                                             : "a loop") +
               (tileLoop.size > 1 ? " by " + std::to_string(tileLoop.size)
                                  : "") +
               (tileLoop.snakes ? " snaking" : "");
      });
  return text + ", from the loops " + llvm::join(loops, ", ");
}

LogicalResult compile(func::FuncOp function, const Request &request) {
  for (const NamedAlgorithm &named : request.algorithms)
    if (!isForChains(named) &&
        failed(assign(function, named, request.reassociate)))
      return failure();
  Kernel kernel;
  if (failed(trace(function, request.reassociate, kernel)))
    return failure();
  for (const NamedAlgorithm &named : request.algorithms)
    if (isForChains(named) &&
        failed(regroup(function, named, request.reassociate, kernel)))
      return failure();
  expandExtrema(kernel);
  findSums(kernel.graph, kernel.getReorderable(request.reassociate));

  Solution solution = optimize(kernel.graph, request.effort, request.seed);
  SmallVector<std::string> notes = listAlgorithms(function, request);
  if (solution.numEvaluated > 0)
    notes.push_back(describeSearch(kernel, solution));
  std::string note =
      notes.empty() ? "in the source's order" : llvm::join(notes, "; ");
  emit(function, kernel, solution).setNote(note);
  emitRemark(function.getLoc(), note);
  return success();
}

} // namespace mlir::grid::core
