//===- Distribution.cpp - Gives each statement its own loops --------------===//
//
// After Allen and Kennedy. Statements on a cycle of dependences keep a loop in
// common if the cycle crosses it. Any other loop moves in, to each statement.
//
//===----------------------------------------------------------------------===//

#include "Extraction.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Polyhedral/Components.h"

#include "llvm/ADT/BitVector.h"

namespace mlir::grid::tiling {

using Dependences = SmallVector<Dependence, 0>;

namespace {
class Distributor {
public:
  Distributor(const Model &model, Capacity memory)
      : model(model), memory(memory) {}

  /// The statements agree in the loops before `depth`, in all `dependences`.
  void distribute(ArrayRef<unsigned> statements, const Dependences &dependences,
                  unsigned depth, const Drivers &drivers,
                  std::vector<Task> &tasks) const;

private:
  /// Loop `depth` at the source, and at the sink.
  std::pair<Exprs, Exprs> getEnds(const Dependence &dependence,
                                  unsigned depth) const {
    unsigned offset = model.getStatement(dependence.source).getDepth();
    return {dependence.pairs.getDims(depth, 1),
            dependence.pairs.getDims(offset + depth, 1)};
  }
  bool crosses(const Dependences &dependences, unsigned depth) const;
  std::optional<BitVector> findCarriers(const Statement &statement,
                                        const Dependences &dependences,
                                        unsigned depth) const;
  std::optional<int64_t> findSlope(const Dependences &dependences,
                                   unsigned depth) const;
  void addCycle(ArrayRef<unsigned> statements, Dependences dependences,
                unsigned depth, const Drivers &drivers,
                std::vector<Task> &tasks) const;

  const Model &model;
  Capacity memory;
};
} // namespace

bool Distributor::crosses(const Dependences &dependences,
                          unsigned depth) const {
  return llvm::any_of(dependences, [&](const Dependence &dependence) {
    auto [source, sink] = getEnds(dependence, depth);
    return dependence.pairs.hasUnequal(source, sink);
  });
}

/// The loops from `depth` on that carry the dependences of a statement on
/// itself. Nothing unless those are all between the updates of one word, by
/// loops that its subscripts do not name.
std::optional<BitVector>
Distributor::findCarriers(const Statement &statement,
                          const Dependences &dependences,
                          unsigned depth) const {
  BitVector carriers(statement.getDepth());
  if (dependences.empty() || depth == statement.getDepth())
    return carriers;
  AffineMap word = statement.writes.front().subscripts;
  for (const Dependence &dependence : dependences)
    if (dependence.source.access->subscripts != word ||
        dependence.sink.access->subscripts != word)
      return std::nullopt;
  for (unsigned loop = depth; loop < statement.getDepth(); ++loop) {
    carriers[loop] = crosses(dependences, loop);
    if (carriers[loop] && word.isFunctionOfDim(loop))
      return std::nullopt;
  }
  return carriers;
}

/// The least slope at which every dependence leaves the wavefronts of loop
/// `depth` and the next.
std::optional<int64_t> Distributor::findSlope(const Dependences &dependences,
                                              unsigned depth) const {
  constexpr int64_t kSteepest = 8;
  for (int64_t slope = 1; slope <= kSteepest; ++slope) {
    auto advances = [&](const Dependence &dependence) {
      auto getLag = [&](unsigned loop) {
        auto [source, sink] = getEnds(dependence, loop);
        return source.front() - sink.front();
      };
      return dependence.pairs.where(getLag(depth) * slope + getLag(depth + 1))
          .isEmpty();
    };
    if (llvm::all_of(dependences, advances))
      return slope;
  }
  return std::nullopt;
}

void Distributor::addCycle(ArrayRef<unsigned> statements,
                           Dependences dependences, unsigned depth,
                           const Drivers &drivers,
                           std::vector<Task> &tasks) const {
  const Statement &first = model.statements[statements.front()];
  if (statements.size() == 1)
    if (std::optional<BitVector> carriers =
            findCarriers(first, dependences, depth))
      return tasks.push_back(formKernel(first, drivers, *carriers, memory));
  if (!crosses(dependences, depth))
    return distribute(statements, dependences, depth + 1, drivers, tasks);

  std::optional<int64_t> slope;
  if (statements.size() == 1 && depth + 2 == first.getDepth())
    slope = findSlope(dependences, depth);
  for (Dependence &dependence : dependences) {
    auto [source, sink] = getEnds(dependence, depth);
    dependence.pairs = dependence.pairs.whereEqual(source, sink);
  }
  llvm::erase_if(dependences,
                 [](const Dependence &each) { return each.pairs.isEmpty(); });
  if (slope && !findCarriers(first, dependences, depth + 1))
    return tasks.push_back(formWavefront(first, drivers, *slope, memory));
  auto domains = llvm::map_to_vector(statements, [&](unsigned index) {
    return model.statements[index].domain;
  });
  Task loop{.depth = depth,
            .name = getLoopNames(first.op)[depth],
            .bounds = drivers.getBounds(domains, depth)};
  distribute(statements, dependences, depth + 1,
             drivers.with(depth, loop.bounds), loop.body);
  tasks.push_back(std::move(loop));
}

void Distributor::distribute(ArrayRef<unsigned> statements,
                             const Dependences &dependences, unsigned depth,
                             const Drivers &drivers,
                             std::vector<Task> &tasks) const {
  SmallVector<std::pair<unsigned, unsigned>> edges;
  for (const Dependence &dependence : dependences)
    edges.emplace_back(dependence.source.statement, dependence.sink.statement);
  for (ArrayRef<unsigned> cycle : findComponents(statements, edges)) {
    if (WorkBudget::isSpent())
      return;
    Dependences inner;
    for (const Dependence &dependence : dependences)
      if (llvm::is_contained(cycle, dependence.source.statement) &&
          llvm::is_contained(cycle, dependence.sink.statement))
        inner.push_back(dependence);
    addCycle(cycle, std::move(inner), depth, drivers, tasks);
  }
}

FailureOr<std::vector<Task>> findTasks(NestOp nest) {
  WorkBudget budget(getWorkLimit(nest));
  FailureOr<Model> model = Model::get(nest);
  if (WorkBudget::isSpent())
    return reportTooIntricate(nest.getLoc());
  if (failed(model))
    return failure();
  for (const Statement &statement : model->statements)
    if (statement.writes.size() > 1)
      return emitError(statement.op->getLoc(),
                       "expected one store in a statement, on a machine with "
                       "stores; make a statement for each");
  Dependences dependences = model->flows;
  dependences.append(model->overwrites);
  std::vector<Task> tasks;
  Distributor(*model, getMemory(nest.getParentOp()))
      .distribute(
          llvm::to_vector(llvm::seq<unsigned>(model->statements.size())),
          dependences, 0, {}, tasks);
  if (WorkBudget::isSpent())
    return reportTooIntricate(nest.getLoc());
  return tasks;
}

} // namespace mlir::grid::tiling
