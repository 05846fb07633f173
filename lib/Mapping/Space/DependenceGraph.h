//===- DependenceGraph.h - What a schedule has yet to satisfy ---*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SPACE_DEPENDENCEGRAPH_H
#define GRIDLOOM_LIB_MAPPING_SPACE_DEPENDENCEGRAPH_H

#include "gridloom/Polyhedral/Model.h"

#include <map>
#include <memory>
#include <vector>

namespace mlir::grid {

/// One more entry of the time of each statement of a nest, over its coordinates
/// and with its processor as symbols. It is null for those that get none.
using TimeRow = SmallVector<AffineExpr>;

/// Some statements of a placed nest, and those dependences among them whose two
/// ends have had the same time so far. The search asks each graph the same
/// questions for many schedules, so it remembers its answers.
class DependenceGraph {
public:
  /// Which dependences may not have both ends at one time.
  enum class Crossing : uint8_t {
    /// Values that go from one place to another.
    Flows,
    /// All but the updates of one word at one place. So it is behind stores,
    /// where each operand is a copy of its own.
    AllButUpdates
  };

  /// `model` and `places` must outlive the graph.
  DependenceGraph(const Model &model, ArrayRef<AffineMap> places,
                  Crossing crossing = Crossing::Flows);
  DependenceGraph(DependenceGraph &&) noexcept = default;
  DependenceGraph &operator=(DependenceGraph &&) noexcept = default;

  ArrayRef<unsigned> getStatements() const { return statements; }
  /// Whether a value goes from one processor to another.
  bool hasCrossingFlow() const;

  /// Whether no dependence goes back in `row`.
  bool allows(const TimeRow &row) const;
  /// Whether some dependence goes forward in `row`.
  bool carries(const TimeRow &row) const;
  /// What remains once `row` is part of the time.
  const DependenceGraph &after(const TimeRow &row) const;
  /// Whether nothing goes back in `row`, and all that crosses goes forward.
  bool isWavefront(const TimeRow &row) const {
    return allows(row) && !after(row).hasCrossingFlow();
  }
  /// Whether the only statement's loops may run in `order` on each processor.
  bool allowsOrder(ArrayRef<unsigned> order) const;

  /// The outermost loop around all the statements that carries a dependence.
  std::optional<unsigned> findCarryingLoop() const;
  /// Whether, in each step of `times`, all values that cross along `axis` start
  /// at one coordinate, so that no chain of processors forms.
  bool hasOneOrigin(unsigned axis,
                    function_ref<Exprs(unsigned statement)> times) const;

  /// Rows that the dependences allow, in which each statement has one of its
  /// loops, forwards or backwards.
  ArrayRef<TimeRow> getLoopRows() const;

  /// Parts that can run one after another, as small as cycles allow. A private
  /// value still stays in one part with its users in the same loop body, or
  /// with all its users if `fuse`, since it would otherwise have to be stored.
  ArrayRef<DependenceGraph> split(bool fuse) const;
  /// The strongly connected parts, in an order in which they can run.
  std::vector<DependenceGraph> getCycles() const;

private:
  struct Edge {
    unsigned source;
    unsigned sink;
    bool isFlow;
    bool isPrivate;
    bool crosses;
    /// Whether it does so wherever its ends are.
    bool alwaysCrosses;
    /// Over the coordinates of both ends.
    IntSet pairs;
  };

  explicit DependenceGraph(const DependenceGraph &whole,
                           ArrayRef<unsigned> statements);
  Exprs getProcessor(const Edge &edge, bool ofSink) const;
  /// How much later the sink is than the source.
  AffineExpr getDelay(const Edge &edge, AffineExpr source,
                      AffineExpr sink) const;
  bool crosses(const Edge &edge) const;
  void keep(Edge edge);
  bool extendRow(TimeRow &row, ArrayRef<unsigned> order, int &effort) const;
  SmallVector<SmallVector<unsigned>>
  findComponents(function_ref<bool(const Edge &)> isTied) const;
  SmallVector<SmallVector<unsigned>> findParts(bool fuse) const;

  const Model *model;
  ArrayRef<AffineMap> places;
  SmallVector<unsigned> statements;
  std::vector<Edge> edges;

  struct Answers {
    std::optional<bool> allows;
    std::optional<bool> carries;
    std::unique_ptr<DependenceGraph> after;
  };
  Answers &recall(const TimeRow &row) const;
  mutable std::map<SmallVector<const void *>, Answers> answers;
  mutable std::optional<SmallVector<TimeRow, 0>> loopRows;
  mutable std::array<std::vector<DependenceGraph>, 2> splits;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SPACE_DEPENDENCEGRAPH_H
