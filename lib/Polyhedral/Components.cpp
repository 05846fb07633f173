//===- Components.cpp - Statements on cycles of dependences ---------------===//

#include "gridloom/Polyhedral/Components.h"

#include "llvm/ADT/SCCIterator.h"

#include <queue>

namespace {
struct Node {
  llvm::SmallVector<Node *> successors;
  /// The first node of its component. Only a leader uses the next two members.
  Node *leader = nullptr;
  llvm::SmallVector<Node *> members;
  unsigned numPredecessors = 0;
};
} // namespace

template <>
struct llvm::GraphTraits<Node *> {
  using NodeRef = Node *;
  using ChildIteratorType = Node **;

  static Node *getEntryNode(Node *root) { return root; }
  // NOLINTBEGIN(readability-identifier-naming): GraphTraits has these names.
  static Node **child_begin(Node *node) { return node->successors.begin(); }
  static Node **child_end(Node *node) { return node->successors.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace mlir::grid {

SmallVector<SmallVector<unsigned>>
findComponents(ArrayRef<unsigned> statements,
               ArrayRef<std::pair<unsigned, unsigned>> edges) {
  std::vector<Node> nodes(statements.size());
  auto getNode = [&](unsigned statement) {
    return &nodes[llvm::lower_bound(statements, statement) -
                  statements.begin()];
  };
  for (auto [source, sink] : edges)
    getNode(source)->successors.push_back(getNode(sink));
  Node root{llvm::to_vector(llvm::make_pointer_range(nodes))};
  for (auto each = llvm::scc_begin(&root); !each.isAtEnd(); ++each) {
    Node *leader = *llvm::min_element(*each);
    llvm::append_range(leader->members, *each);
    llvm::sort(leader->members);
    for (Node *member : *each)
      member->leader = leader;
  }

  for (Node &node : nodes)
    for (Node *next : node.successors)
      next->leader->numPredecessors += next->leader != node.leader ? 1 : 0;
  std::priority_queue<Node *, std::vector<Node *>, std::greater<>> ready;
  for (Node &node : nodes)
    if (node.leader == &node && node.numPredecessors == 0)
      ready.push(&node);
  SmallVector<SmallVector<unsigned>> components;
  while (!ready.empty()) {
    Node *leader = ready.top();
    ready.pop();
    components.emplace_back();
    for (Node *member : leader->members) {
      components.back().push_back(statements[member - nodes.data()]);
      for (Node *next : member->successors)
        if (next->leader != leader && --next->leader->numPredecessors == 0)
          ready.push(next->leader);
    }
  }
  return components;
}

} // namespace mlir::grid
