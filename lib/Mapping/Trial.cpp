//===- Trial.cpp - A candidate, lowered to see what it costs --------------===//

#include "Trial.h"
#include "Costing.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Lowering/Stages.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::grid {

/// The ops at the top of a function, other than its nests.
static auto getOtherOps(func::FuncOp function) {
  return llvm::make_filter_range(
      function.getOps(), [](Operation &op) { return !isa<NestOp>(op); });
}

Trial::Trial(const Candidate &candidate)
    : candidate(candidate), draft(candidate.getSubject().function) {
  candidate.apply(draft.function);
  for (NestOp nest : draft.function.getOps<NestOp>())
    nests.push_back({nest});
}

void Trial::copyNests(const Trial &relative, BitVector &isDone) {
  func::FuncOp other = relative.draft.function;
  IRMapping values;
  values.map(other.getArguments(), draft.function.getArguments());
  for (auto [from, to] :
       llvm::zip_equal(getOtherOps(other), getOtherOps(draft.function)))
    values.map(from.getResults(), to.getResults());
  for (auto [index, nest] : llvm::enumerate(nests)) {
    NestOp lowered = relative.getNest(index);
    if (!lowered ||
        candidate.getPlan(index) != relative.candidate.getPlan(index))
      continue;
    auto copy = cast<NestOp>(OpBuilder(nest.op).clone(*lowered, values));
    std::exchange(nest.op, copy).erase();
    isDone.set(index);
  }
}

/// The passes repeat a trial's work with further checks, so it gets at most a
/// quarter of their budget, and they are sure to finish. Where the search has
/// other plans to try, it gives up on one much sooner.
static uint64_t getAllowance(NestOp nest, bool isFree) {
  constexpr uint64_t kLeast = 1'000'000;
  uint64_t most = getWorkLimit(nest) / 4;
  return isFree ? std::min(most, kLeast + most / 10) : most;
}

LogicalResult Trial::lowerNest(size_t index) {
  Nest &nest = nests[index];
  const Model &model = candidate.getSubject().nests[index].getModel();
  auto distribute = [&](NestOp op) {
    FailureOr<Model> mapped = candidate.getModel(index, op);
    bool isUsers = !!model.statements.front().getMapping();
    return success(succeeded(mapped) &&
                   (!isUsers || succeeded(checkMapping(*mapped))) &&
                   succeeded(distributeUnchecked(*mapped)));
  };
  for (auto stage : std::initializer_list<function_ref<LogicalResult(NestOp)>>{
           distribute, uniformize, finishRoutes}) {
    if (model.statements.empty() || nest.isTooIntricate)
      break;
    WorkBudget budget(getAllowance(nest.op, candidate.isFree(index)));
    LogicalResult result = runUntilSpent(nest.op, stage);
    nest.isTooIntricate = WorkBudget::isSpent();
    if (failed(result) && !nest.isTooIntricate)
      return failure();
  }
  if (model.statements.empty() || nest.isTooIntricate)
    std::exchange(nest.op, nullptr).erase();
  return success();
}

FailureOr<std::shared_ptr<Trial>> Trial::lower(const Candidate &candidate,
                                               const Trial *relative) {
  auto trial = std::make_shared<Trial>(Trial(candidate));
  BitVector isDone(trial->nests.size());
  if (relative && candidate.sharesPlacement(relative->candidate))
    trial->copyNests(*relative, isDone);
  for (size_t index = 0; index < isDone.size(); ++index)
    if (!isDone[index] && failed(trial->lowerNest(index)))
      return failure();
  return trial;
}

func::FuncOp Trial::getFunction() const {
  return llvm::all_of(nests, [](const Nest &nest) { return !!nest.op; })
             ? draft.function
             : nullptr;
}

bool Trial::isTooIntricate() const {
  return llvm::any_of(nests,
                      [](const Nest &nest) { return nest.isTooIntricate; });
}

/// How often the cost analysis would visit a processor if all were always
/// active.
static double countVisits(func::FuncOp function) {
  double rounds = 0;
  function.walk([&](Operation *op) {
    if (!isa<ParallelOp, TransferOpInterface>(op))
      return;
    double trips = 1;
    for (auto loop = op->getParentOfType<affine::AffineForOp>(); loop;
         loop = loop->getParentOfType<affine::AffineForOp>())
      trips *= static_cast<double>(loop.getConstantUpperBound() -
                                   loop.getConstantLowerBound());
    rounds += trips;
  });
  return rounds *
         static_cast<double>(getMachine(function).getGeometry().size());
}

FailureOr<std::optional<Figures>> Trial::cost(uint64_t &work) const {
  constexpr int64_t kMaxVisits = 4'000'000;
  constexpr int64_t kVisitsPerOperation = 4;
  // Most processors rest in most rounds, but not nearly all of them.
  if (isTooIntricate() || countVisits(draft.function) > 20 * kMaxVisits)
    return std::optional<Figures>();

  Draft sketch(draft.function);
  getMachine(sketch.function)
      .setCapacity({std::numeric_limits<int64_t>::max()});
  int64_t visits = kMaxVisits;
  FailureOr<std::optional<Figures>> figures =
      costCandidate(sketch.function, sketchMessages, visits);
  work += (kMaxVisits - visits) / kVisitsPerOperation;
  if (succeeded(figures) && *figures)
    (*figures)->peakMemory = (*figures)->peakBytes = 0;
  return figures;
}

LogicalResult Trial::measureMemory(bool isThorough) {
  FailureOr<SmallVector<MemoryNeed, 0>> needs = getMemoryNeeds(draft.function);
  if (failed(needs))
    return failure();
  DenseMap<Operation *, Nest *> byOp;
  for (Nest &nest : nests)
    byOp[nest.op] = &nest;
  for (MemoryNeed &need : *needs) {
    if (Nest *nest = byOp.lookup(need.op)) {
      nest->need = need.size;
      nest->isTooIntricate = need.isTooIntricate;
    }
    if (need.isPeak)
      peak = std::move(need);
  }
  return success();
}

} // namespace mlir::grid
