//===- Liveness.cpp - What the results of a function need -----------------===//

#include "gridloom/Analysis/Liveness.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"
#include "gridloom/Polyhedral/SetContext.h"

#include "llvm/ADT/MapVector.h"

namespace mlir::grid {

namespace {
/// What the rest of the function does with the words of an array.
struct Usage {
  explicit Usage(Value array);

  IntSet all;
  IntSet none;
  /// The words whose current values a needed instance reads.
  IntSet read;
  /// The words whose current values are results, or reach an op that is not
  /// affine.
  IntSet visible;
  IntSet written;
};

/// Takes the ops of a function from the last to the first.
class Solver {
public:
  void prepend(Operation *op);
  Liveness finish();

private:
  Usage &get(Value array) {
    return usages.try_emplace(array, array).first->second;
  }
  SmallVector<IntSet> findDead(const Model &model);
  bool prependNest(NestOp nest);

  llvm::MapVector<Value, Usage> usages;
  Liveness result;
};
} // namespace

Usage::Usage(Value array)
    : all(IntSet::box(array.getContext(),
                      cast<MemRefType>(array.getType()).getShape())),
      none(IntSet::empty(array.getContext(), all.getNumDims())), read(none),
      visible(isTemporary(array) ? none : all), written(none) {}

static IntSet getWords(const IntSet &points, const Access &access) {
  return points.image(access.subscripts.getResults());
}

static IntSet whereIn(const IntSet &points, const Access &access,
                      const IntSet &words) {
  return points &
         words.preimage(points.getNumDims(), access.subscripts.getResults());
}

/// Widens `dead` so that the fixed-point iteration ends on cyclic dependences:
/// in round 1 to all instances that write the same words, and after that to the
/// whole statement.
static IntSet widen(const IntSet &dead, const Statement &statement, int round) {
  if (round == 0)
    return dead;
  if (round > 1 || statement.writes.empty())
    return statement.domain;
  const Access &write = statement.writes.front();
  return whereIn(statement.domain, write, getWords(dead, write));
}

/// For each statement, a superset of the instances that nothing needs.
SmallVector<IntSet> Solver::findDead(const Model &model) {
  SmallVector<IntSet> dead;
  SmallVector<IntSet> unseen;
  for (const Statement &statement : model.statements) {
    dead.push_back(
        IntSet::empty(statement.domain.getContext(), statement.getDepth()));
    unseen.push_back(statement.domain);
  }
  for (const auto &[reference, points] : model.outputs) {
    const Usage &usage = get(reference.access->array);
    IntSet &own = unseen[reference.statement];
    own = own - whereIn(points, *reference.access, usage.read | usage.visible);
  }
  SmallVector<int> rounds(dead.size());
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (unsigned index : llvm::reverse(llvm::seq(dead.size()))) {
      const Statement &statement = model.statements[index];
      unsigned depth = statement.getDepth();
      IntSet unused = unseen[index] - dead[index];
      for (const auto &[source, sink, pairs] : model.flows) {
        if (source.statement != index || unused.isEmpty())
          continue;
        const IntSet &users = dead[sink.statement];
        IntSet live =
            pairs - users.preimage(pairs.getNumDims(),
                                   pairs.getDims(depth, users.getNumDims()));
        unused = unused - live.image(live.getDims(0, depth));
      }
      if (unused.isEmpty())
        continue;
      dead[index] = widen(dead[index] | unused, statement, rounds[index]++);
      hasChanged = true;
    }
  }
  return dead;
}

/// Returns false if the words that `nest` accesses cannot be determined.
bool Solver::prependNest(NestOp nest) {
  SmallVector<std::pair<Value, IntSet>> reads;
  SmallVector<std::pair<Value, IntSet>> writes;
  SmallVector<StmtOp> needed;
  {
    WorkBudget budget(getOptionalWorkLimit(nest));
    FailureOr<Model> model = Model::get(nest);
    if (failed(model) || !isPlain(nest))
      return false;
    SmallVector<IntSet> dead = findDead(*model);
    for (const auto &[reference, points] : model->inputs)
      reads.emplace_back(
          reference.access->array,
          getWords(points - dead[reference.statement], *reference.access));
    for (const auto &[reference, points] : model->outputs)
      writes.emplace_back(reference.access->array,
                          getWords(points, *reference.access));
    for (auto [statement, own] : llvm::zip_equal(model->statements, dead))
      if (own.isEmpty())
        needed.push_back(statement.op);
    if (WorkBudget::isSpent())
      return false;
  }
  result.statements.insert_range(needed);
  for (const auto &[array, words] : writes) {
    Usage &usage = get(array);
    usage.read = usage.read - words;
    usage.visible = usage.visible - words;
    usage.written = usage.written | words;
  }
  for (const auto &[array, words] : reads)
    get(array).read = (get(array).read | words).coalesce();
  return true;
}

void Solver::prepend(Operation *op) {
  SmallVector<Value> arrays = getPrimitiveArrays(op);
  for (Value array : arrays)
    get(array);
  if (auto nest = dyn_cast<NestOp>(op); nest && prependNest(nest))
    return;
  op->walk([&](Operation *user) {
    for (OpOperand &use : user->getOpOperands()) {
      if (!llvm::is_contained(arrays, use.get()))
        continue;
      Usage &usage = get(use.get());
      usage.visible = usage.all;
      if (isa<SortOp, FftOp>(op))
        usage.read = usage.written = usage.all;
      else if (mayWrite(use))
        usage.read = usage.none;
    }
  });
}

Liveness Solver::finish() {
  for (const auto &[array, usage] : usages) {
    if (isTemporary(array))
      continue;
    for (const IntSet &words : {usage.read, usage.written}) {
      WorkBudget budget(kWorkPerStatement);
      int64_t count = words.count();
      result.leastTraffic += WorkBudget::isSpent() ? 0 : count;
    }
  }
  return std::move(result);
}

Liveness Liveness::get(func::FuncOp function) {
  SetContext sets;
  SetContext::Scope scope(sets);
  Solver solver;
  for (Operation &op : llvm::reverse(function.front()))
    solver.prepend(&op);
  return solver.finish();
}

} // namespace mlir::grid
