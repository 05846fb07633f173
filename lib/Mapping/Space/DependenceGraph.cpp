//===- DependenceGraph.cpp - What a schedule has yet to satisfy -----------===//

#include "DependenceGraph.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Components.h"

namespace mlir::grid {

DependenceGraph::DependenceGraph(const Model &model, ArrayRef<AffineMap> places,
                                 Crossing crossing)
    : model(&model), places(places),
      statements(llvm::to_vector(llvm::seq<unsigned>(places.size()))) {
  bool hasCopies = crossing == Crossing::AllButUpdates;
  auto add = [&](const Dependence &dependence, bool isFlow) {
    Edge &edge = edges.emplace_back(
        dependence.source.statement, dependence.sink.statement, isFlow,
        isPrivate(dependence.source.access->array),
        /*crosses=*/false, hasCopies && !isUpdate(model, dependence),
        dependence.pairs);
    edge.crosses = (isFlow || hasCopies) && crosses(edge);
  };
  for (const Dependence &flow : model.flows)
    add(flow, /*isFlow=*/true);
  for (const Dependence &overwrite : model.overwrites)
    add(overwrite, /*isFlow=*/false);
}

DependenceGraph::DependenceGraph(const DependenceGraph &whole,
                                 ArrayRef<unsigned> statements)
    : model(whole.model), places(whole.places), statements(statements) {
  for (const Edge &edge : whole.edges)
    if (llvm::is_contained(statements, edge.source) &&
        llvm::is_contained(statements, edge.sink))
      edges.push_back(edge);
}

Exprs DependenceGraph::getProcessor(const Edge &edge, bool ofSink) const {
  AffineMap place = places[ofSink ? edge.sink : edge.source];
  return applyMap(
      place, edge.pairs.getDims(ofSink ? places[edge.source].getNumDims() : 0,
                                place.getNumDims()));
}

bool DependenceGraph::crosses(const Edge &edge) const {
  return edge.alwaysCrosses || edge.pairs.hasUnequal(getProcessor(edge, false),
                                                     getProcessor(edge, true));
}

AffineExpr DependenceGraph::getDelay(const Edge &edge, AffineExpr source,
                                     AffineExpr sink) const {
  Exprs coordinates =
      edge.pairs.getDims(model->statements[edge.source].getDepth(),
                         model->statements[edge.sink].getDepth());
  return sink.replaceDimsAndSymbols(coordinates, getProcessor(edge, true)) -
         source.replaceSymbols(getProcessor(edge, false));
}

void DependenceGraph::keep(Edge edge) {
  if (edge.pairs.isEmpty())
    return;
  edge.crosses = edge.crosses && crosses(edge);
  edges.push_back(std::move(edge));
}

bool DependenceGraph::hasCrossingFlow() const {
  return llvm::any_of(edges, [](const Edge &edge) { return edge.crosses; });
}

DependenceGraph::Answers &DependenceGraph::recall(const TimeRow &row) const {
  return answers[llvm::map_to_vector(
      row, [](AffineExpr entry) { return entry.getAsOpaquePointer(); })];
}

bool DependenceGraph::allows(const TimeRow &row) const {
  std::optional<bool> &answer = recall(row).allows;
  if (!answer)
    answer = llvm::all_of(edges, [&](const Edge &edge) {
      return edge.pairs
          .where(-getDelay(edge, row[edge.source], row[edge.sink]) - 1)
          .isEmpty();
    });
  return *answer;
}

bool DependenceGraph::carries(const TimeRow &row) const {
  std::optional<bool> &answer = recall(row).carries;
  if (!answer)
    answer = llvm::any_of(edges, [&](const Edge &edge) {
      return !edge.pairs
                  .where(getDelay(edge, row[edge.source], row[edge.sink]) - 1)
                  .isEmpty();
    });
  return *answer;
}

const DependenceGraph &DependenceGraph::after(const TimeRow &row) const {
  std::unique_ptr<DependenceGraph> &rest = recall(row).after;
  if (rest)
    return *rest;
  rest = std::make_unique<DependenceGraph>(DependenceGraph(*this, statements));
  AffineExpr zero = getAffineConstantExpr(0, model->nest->getContext());
  for (Edge &edge : std::exchange(rest->edges, {})) {
    edge.pairs = edge.pairs.whereEqual(
        getDelay(edge, row[edge.source], row[edge.sink]), zero);
    rest->keep(std::move(edge));
  }
  return *rest;
}

bool DependenceGraph::allowsOrder(ArrayRef<unsigned> order) const {
  return llvm::all_of(edges, [&](const Edge &edge) {
    Exprs dims = edge.pairs.getDims();
    auto reorder = [&](size_t first) {
      return llvm::map_to_vector(
          order, [&](unsigned loop) { return dims[first + loop]; });
    };
    return edge.pairs
        .whereEqual(getProcessor(edge, false), getProcessor(edge, true))
        .whereBefore(reorder(order.size()), reorder(0))
        .isEmpty();
  });
}

/// Fills in `row` for the statements in `order` by backtracking, trying first
/// the entries that it already has for a statement in the same loop.
bool DependenceGraph::extendRow(TimeRow &row, ArrayRef<unsigned> order,
                                int &effort) const {
  unsigned index = order.front();
  if (!llvm::all_of(edges, [&](const Edge &edge) {
        if ((edge.source != index && edge.sink != index) || !row[edge.source] ||
            !row[edge.sink])
          return true;
        return edge.pairs
            .where(-getDelay(edge, row[edge.source], row[edge.sink]) - 1)
            .isEmpty();
      }))
    return false;
  if (order.size() == 1)
    return true;

  const Statement &next = model->statements[order[1]];
  SetVector<AffineExpr> options;
  for (unsigned other : statements)
    for (unsigned loop = 0;
         row[other] && loop < getCommonDepth(next, model->statements[other]);
         ++loop)
      if (row[other].isFunctionOfDim(loop))
        options.insert(row[other]);
  // A loop that is spread leaves processors idle once it is part of the time.
  for (bool isSpread : {false, true})
    for (auto [number, loop] : llvm::enumerate(next.domain.getDims()))
      if (places[order[1]].isFunctionOfDim(number) == isSpread)
        options.insert_range(ArrayRef{loop, -loop});
  for (AffineExpr option : options) {
    row[order[1]] = option;
    --effort;
    if (effort >= 0 && extendRow(row, order.drop_front(), effort))
      return true;
  }
  row[order[1]] = nullptr;
  return false;
}

ArrayRef<TimeRow> DependenceGraph::getLoopRows() const {
  if (loopRows)
    return *loopRows;
  // The deepest statement leads, and the others are matched to it.
  SmallVector<unsigned> order = statements;
  auto *leader = llvm::max_element(order, [&](unsigned a, unsigned b) {
    return model->statements[a].getDepth() < model->statements[b].getDepth();
  });
  std::rotate(order.begin(), leader, leader + 1);

  SmallVector<TimeRow, 0> &rows = loopRows.emplace();
  for (AffineExpr loop : model->statements[order.front()].domain.getDims()) {
    for (AffineExpr entry : {loop, -loop}) {
      TimeRow row(model->statements.size());
      row[order.front()] = entry;
      int effort = 8 * static_cast<int>(order.size());
      if (extendRow(row, order, effort)) {
        rows.push_back(std::move(row));
        break;
      }
    }
  }
  return rows;
}

/// Tied edges count in both directions.
SmallVector<SmallVector<unsigned>>
DependenceGraph::findComponents(function_ref<bool(const Edge &)> isTied) const {
  SmallVector<std::pair<unsigned, unsigned>> ends;
  for (const Edge &edge : edges) {
    ends.emplace_back(edge.source, edge.sink);
    if (isTied(edge))
      ends.emplace_back(edge.sink, edge.source);
  }
  return grid::findComponents(statements, ends);
}

std::vector<DependenceGraph> DependenceGraph::getCycles() const {
  std::vector<DependenceGraph> cycles;
  for (ArrayRef<unsigned> cycle :
       findComponents([](const Edge &) { return false; }))
    cycles.push_back(DependenceGraph(*this, cycle));
  return cycles;
}

std::optional<unsigned> DependenceGraph::findCarryingLoop() const {
  unsigned depth = getCommonDepth(model->statements[statements.front()],
                                  model->statements[statements.back()]);
  for (unsigned loop = 0; loop < depth; ++loop)
    if (carries(TimeRow(model->statements.size(),
                        getAffineDimExpr(loop, model->nest->getContext()))))
      return loop;
  return std::nullopt;
}

bool DependenceGraph::hasOneOrigin(
    unsigned axis, function_ref<Exprs(unsigned statement)> times) const {
  std::optional<IntSet> origins;
  for (const Edge &edge : edges) {
    if (!edge.crosses)
      continue;
    Exprs source = getProcessor(edge, false);
    Exprs time = times(edge.source);
    for (AffineExpr &entry : time)
      entry = entry.replaceSymbols(source);
    IntSet more =
        edge.pairs.whereUnequal(source[axis], getProcessor(edge, true)[axis])
            .image(join(time, source[axis]));
    origins = origins ? *origins | more : more;
  }
  return !origins || origins->isFunction(origins->getNumDims() - 1);
}

/// The components, except that what initialises a private value stays in the
/// loop that carries its users. Ahead of it, all the values would be stored.
SmallVector<SmallVector<unsigned>> DependenceGraph::findParts(bool fuse) const {
  auto isTied = [&](const Edge &edge) {
    return edge.isFlow && edge.isPrivate &&
           (fuse || model->statements[edge.source].reads.empty());
  };
  SmallVector<SmallVector<unsigned>> parts;
  for (const SmallVector<unsigned> &component : findComponents(isTied)) {
    DependenceGraph tied(*this, component);
    SmallVector<SmallVector<unsigned>> plain =
        tied.findComponents([](const Edge &) { return false; });
    if (plain.size() > 1 && tied.hasCrossingFlow() && tied.findCarryingLoop())
      parts.push_back(component);
    else
      parts.append(plain);
  }
  return parts;
}

ArrayRef<DependenceGraph> DependenceGraph::split(bool fuse) const {
  if (statements.size() == 1)
    return *this;
  std::vector<DependenceGraph> &parts = splits[fuse ? 1 : 0];
  if (!parts.empty())
    return parts;
  auto isInSameBody = [&](const Edge &edge) {
    const Statement &source = model->statements[edge.source];
    const Statement &sink = model->statements[edge.sink];
    return getCommonDepth(source, sink) ==
           std::max(source.getDepth(), sink.getDepth());
  };
  // A value that enters an inner loop is better stored, so that loop can be
  // cut.
  llvm::SmallDenseSet<unsigned> feedsLoop;
  for (const Edge &edge : edges)
    if (edge.isFlow && edge.isPrivate && !isInSameBody(edge))
      feedsLoop.insert(edge.source);
  auto leavesValueOpen = [&](ArrayRef<unsigned> part) {
    return llvm::any_of(edges, [&](const Edge &edge) {
      return edge.isFlow && edge.isPrivate && !edge.crosses &&
             (fuse || !feedsLoop.contains(edge.source)) &&
             llvm::is_contained(part, edge.source) &&
             !llvm::is_contained(part, edge.sink);
    });
  };
  for (const SmallVector<unsigned> &component : findParts(fuse)) {
    if (!parts.empty() && leavesValueOpen(parts.back().statements)) {
      SmallVector<unsigned> both = parts.back().statements;
      both.append(component);
      llvm::sort(both);
      DependenceGraph merged(*this, both);
      if (!merged.hasCrossingFlow()) {
        parts.back() = std::move(merged);
        continue;
      }
    }
    parts.push_back(DependenceGraph(*this, component));
  }
  return parts;
}

} // namespace mlir::grid
