//===- Trees.cpp - Reductions and scans as balanced trees -----------------===//
//
// The terms seen so far form complete binary trees, one for each set bit of
// their count: six terms form trees of four and two. Building the trees is the
// up-sweep of Blelloch's scan. The down-sweep computes each prefix as the
// prefix before the last tree plus that tree's total.
//
//===----------------------------------------------------------------------===//

#include "Published.h"

namespace mlir::grid::core {

/// For each step that continues a chain, which operand is the running value.
static std::vector<std::optional<uint8_t>>
findLinks(const Kernel &kernel, Chain chain, bool reassociate) {
  const Program &program = kernel.graph.program;
  BitVector reorderable = kernel.getReorderable(reassociate);
  std::vector<uint32_t> uses = countUses(program);
  BitVector isContinued(program.size());
  std::vector<std::optional<uint8_t>> links(program.size());
  for (Id step : llvm::seq(program.size())) {
    Action action = program.getAction(step);
    if (uses[step] == 0 || action.kind != Action::Kind::Compute ||
        !reorderable[action.index])
      continue;
    for (auto [side, operand] : llvm::enumerate(program.getOperands(step))) {
      if (links[step] || isContinued[operand] ||
          program.getAction(operand) != action ||
          (uses[operand] == 1) != (chain == Chain::Reduction))
        continue;
      links[step] = side;
      isContinued.set(operand);
    }
  }
  return links;
}

bool hasChain(const Kernel &kernel, Chain chain, bool reassociate) {
  return llvm::any_of(findLinks(kernel, chain, reassociate),
                      [](std::optional<uint8_t> link) { return !!link; });
}

namespace {
struct Tree {
  Id total;
  /// The total of all terms of the chain, up to this tree's last.
  Id prefix;
  uint32_t numTerms;
};
} // namespace

void growTrees(Kernel &kernel, Chain chain, bool reassociate) {
  auto links = findLinks(kernel, chain, reassociate);
  const Program &source = kernel.graph.program;
  BitVector isContinued(source.size());
  for (auto [step, link] : llvm::enumerate(links))
    if (link)
      isContinued.set(source.getOperands(step)[*link]);

  // The new steps belong to no instance, so they are scheduled on demand.
  for (Group &group : kernel.graph.groups)
    if (llvm::any_of(group.steps, [&](Id step) { return !!links[step]; }))
      group = {.nest = group.nest, .isFixed = true};

  DenseMap<Id, SmallVector<Tree, 2>> forests;
  auto inputs = llvm::to_vector(llvm::seq(source.numInputs));
  rewrite(kernel, inputs, [&](const Program &old, Id step, ArrayRef<Id> pair) {
    std::optional<uint8_t> link = links[step];
    if (!link)
      return kNone;
    auto combine = [&](Id a, Id b) {
      return kernel.compute(old.getAction(step), {a, b});
    };
    SmallVector<Tree, 2> forest = {{pair[*link], pair[*link], 2}};
    if (auto earlier = forests.find(old.getOperands(step)[*link]);
        earlier != forests.end()) {
      forest = std::move(earlier->second);
      forests.erase(earlier);
    }
    // The last step of a reduction joins all trees, from the smallest up.
    bool joinsAll = chain == Chain::Reduction && !isContinued[step];
    Tree tree{pair[1 - *link], kNone, 1};
    while (!forest.empty() &&
           (joinsAll || forest.back().numTerms == tree.numTerms)) {
      tree.total = combine(forest.pop_back_val().total, tree.total);
      tree.numTerms *= 2;
    }
    tree.prefix = forest.empty() || chain == Chain::Reduction
                      ? tree.total
                      : combine(forest.back().prefix, tree.total);
    forest.push_back(tree);
    if (isContinued[step])
      forests[step] = std::move(forest);
    return tree.prefix;
  });
}

} // namespace mlir::grid::core
