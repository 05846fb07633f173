//===- Sequence.cpp - What runs in order around the tilings ---------------===//
//
// After Allen and Kennedy. Statements on a cycle of dependences keep a loop in
// common if the cycle crosses it. Any other loop moves in, to each statement.
//
//===----------------------------------------------------------------------===//

#include "Sequence.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Polyhedral/Components.h"

namespace mlir::grid::tiling {

using Dependences = SmallVector<Dependence, 0>;

namespace {
class Sequencer {
public:
  explicit Sequencer(const Model &model)
      : times(model.statements.size()), model(model) {}

  /// The statements agree in the loops before `depth`, in all `dependences`.
  void distribute(ArrayRef<unsigned> statements, const Dependences &dependences,
                  unsigned depth);

  SmallVector<Exprs> times;

private:
  /// How far loop `depth` goes from the source to the sink.
  AffineExpr getDistance(const Dependence &dependence, unsigned depth) const {
    unsigned offset = model.getStatement(dependence.source).getDepth();
    Exprs dims = dependence.pairs.getDims();
    return dims[offset + depth] - dims[depth];
  }
  bool crosses(const Dependences &dependences, unsigned depth) const;
  bool areUpdates(const Dependences &dependences, unsigned depth) const;
  std::optional<int64_t> findSlope(const Dependences &dependences,
                                   unsigned depth) const;
  void addCycle(ArrayRef<unsigned> statements, Dependences dependences,
                unsigned depth);

  const Model &model;
  AffineExpr zero = getAffineConstantExpr(0, model.nest->getContext());
};
} // namespace

bool Sequencer::crosses(const Dependences &dependences, unsigned depth) const {
  return llvm::any_of(dependences, [&](const Dependence &dependence) {
    return dependence.pairs.hasUnequal(getDistance(dependence, depth), zero);
  });
}

/// Whether all `dependences` are between the updates of one word, by loops from
/// `depth` on that its subscripts do not name.
bool Sequencer::areUpdates(const Dependences &dependences,
                           unsigned depth) const {
  if (dependences.empty())
    return true;
  AffineMap word = dependences.front().sink.access->subscripts;
  return llvm::all_of(
             dependences,
             [&](const Dependence &each) { return isUpdate(model, each); }) &&
         llvm::none_of(llvm::seq(depth, word.getNumDims()), [&](unsigned loop) {
           return word.isFunctionOfDim(loop) && crosses(dependences, loop);
         });
}

/// The least slope at which every dependence leaves the wavefronts of loop
/// `depth` and the next.
std::optional<int64_t> Sequencer::findSlope(const Dependences &dependences,
                                            unsigned depth) const {
  constexpr int64_t kSteepest = 8;
  for (int64_t slope = 1; slope <= kSteepest; ++slope)
    if (llvm::all_of(dependences, [&](const Dependence &each) {
          return each.pairs
              .where(-getDistance(each, depth) * slope -
                     getDistance(each, depth + 1))
              .isEmpty();
        }))
      return slope;
  return std::nullopt;
}

void Sequencer::addCycle(ArrayRef<unsigned> statements, Dependences dependences,
                         unsigned depth) {
  const Statement &first = model.statements[statements.front()];
  if (statements.size() == 1 &&
      (depth == first.getDepth() || areUpdates(dependences, depth)))
    return;
  if (!crosses(dependences, depth))
    return distribute(statements, dependences, depth + 1);

  std::optional<int64_t> slope;
  if (statements.size() == 1 && depth + 2 == first.getDepth())
    slope = findSlope(dependences, depth);
  for (Dependence &each : dependences)
    each.pairs = each.pairs.whereEqual(getDistance(each, depth), zero);
  llvm::erase_if(dependences,
                 [](const Dependence &each) { return each.pairs.isEmpty(); });
  Exprs loops = first.domain.getDims();
  if (slope && !areUpdates(dependences, depth + 1))
    return times[statements.front()].push_back(loops[depth] * *slope +
                                               loops[depth + 1]);
  for (unsigned statement : statements)
    times[statement].push_back(loops[depth]);
  distribute(statements, dependences, depth + 1);
}

void Sequencer::distribute(ArrayRef<unsigned> statements,
                           const Dependences &dependences, unsigned depth) {
  SmallVector<std::pair<unsigned, unsigned>> edges;
  for (const Dependence &dependence : dependences)
    edges.emplace_back(dependence.source.statement, dependence.sink.statement);
  auto cycles = findComponents(statements, edges);
  for (auto [turn, cycle] : llvm::enumerate(cycles)) {
    if (WorkBudget::isSpent())
      return;
    if (cycles.size() > 1)
      for (unsigned statement : cycle)
        times[statement].push_back(zero + static_cast<int64_t>(turn));
    Dependences inner;
    for (const Dependence &dependence : dependences)
      if (llvm::is_contained(cycle, dependence.source.statement) &&
          llvm::is_contained(cycle, dependence.sink.statement))
        inner.push_back(dependence);
    addCycle(cycle, std::move(inner), depth);
  }
}

static FailureOr<std::vector<Task>> findTasks(const Model &model) {
  ArrayRef<Statement> statements = model.statements;
  Dependences dependences = model.flows;
  dependences.append(model.overwrites);
  Sequencer sequencer(model);
  sequencer.distribute(llvm::to_vector(llvm::seq<unsigned>(statements.size())),
                       dependences, 0);
  for (auto [statement, time] : llvm::zip_equal(statements, sequencer.times)) {
    if (!statement.getMapping())
      continue;
    if (failed(checkLevels(statement.op)))
      return failure();
    time.assign(statement.getMapping().getSequence());
  }
  // A kernel that lengthens its sequence is formed again, as its mapping will
  // form it.
  while (true) {
    FailureOr<std::vector<Task>> tasks =
        formTasks(statements, sequencer.times,
                  getMemory(NestOp(model.nest).getParentOp()));
    if (failed(tasks) || WorkBudget::isSpent())
      return failure();
    bool isSettled = true;
    for (const Kernel *kernel : getKernels(*tasks)) {
      Exprs &time =
          sequencer
              .times[std::ranges::find(statements, kernel->op, &Statement::op) -
                     statements.begin()];
      isSettled &= time.size() == kernel->sequence.size();
      time = kernel->getSequence();
    }
    if (isSettled)
      return tasks;
  }
}

FailureOr<std::vector<Task>> findTasks(NestOp nest) {
  WorkBudget budget(getWorkLimit(nest));
  FailureOr<std::vector<Task>> tasks;
  std::ignore = runUntilSpent(nest, [&](NestOp) {
    if (FailureOr<Model> model = Model::get(nest); succeeded(model))
      tasks = findTasks(*model);
    return LogicalResult(tasks);
  });
  if (WorkBudget::isSpent())
    return reportTooIntricate(nest.getLoc());
  return tasks;
}

} // namespace mlir::grid::tiling
