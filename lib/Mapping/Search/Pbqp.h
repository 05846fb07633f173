//===- Pbqp.h - Choices whose costs come in pairs ---------------*- C++ -*-===//
//
// Partitioned Boolean quadratic programming: each node of a graph takes one of
// its options, and the costs of nodes and edges add up. A node with at most two
// neighbours folds into them without loss, which solves chains, skip
// connections and attention exactly. Where no such node is left, one is fixed
// by a guess.
//
// LLVM's solver for this problem is built for register allocation. It takes
// option 0 for a spill, and its costs have single precision.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_PBQP_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_PBQP_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"

#include <map>
#include <vector>

namespace mlir::grid {

class Pbqp {
public:
  /// The cost of each option of a node; or of each pair of options of two
  /// nodes, by the first and then by the second.
  using Costs = std::vector<double>;

  /// An option may be ruled out by an infinite cost.
  unsigned addNode(Costs costs);
  void addEdge(unsigned first, unsigned second, const Costs &costs);

  /// An option for each node.
  SmallVector<unsigned> solve() &&;

private:
  struct Node {
    Costs costs;
    /// By neighbour, with this node's options first.
    std::map<unsigned, Costs> edges;
  };

  void fold(unsigned index);
  void guess(unsigned index);

  std::vector<Node> nodes;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_PBQP_H
