//===- ParallelLoops.cpp - Which iterations may run in parallel -----------===//

#include "ParallelLoops.h"

#include "gridloom/Algorithms/Algorithms.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace mlir::grid {

using Role = ParallelLoop::Role;

std::optional<int64_t> countTrips(scf::ForOp loop) {
  std::optional<APInt> trips = loop.getStaticTripCount();
  if (!trips || !loop.getInductionVar().getType().isIndex() ||
      !getConstantIntValue(loop.getLowerBound()) || !loop.getConstantStep() ||
      trips->ugt(kMaxArrayWords))
    return std::nullopt;
  return trips->getSExtValue();
}

static ValueRange getSubscripts(Operation *access) {
  return access->getOperands().drop_front(isa<memref::StoreOp>(access) ? 2 : 1);
}

/// Whether `subscript` is the variable of `loop`, shifted by a constant.
static bool follows(Value subscript, scf::ForOp loop) {
  auto sum = subscript.getDefiningOp<arith::AddIOp>();
  if (sum && getConstantIntValue(sum.getRhs()))
    return follows(sum.getLhs(), loop);
  return subscript == loop.getInductionVar();
}

bool ParallelLoop::isExclusive(ValueRange subscripts) const {
  return llvm::all_of(loops, [&](scf::ForOp loop) {
    return llvm::any_of(subscripts,
                        [&](Value each) { return follows(each, loop); });
  });
}

std::optional<Update> Update::match(memref::StoreOp store) {
  Operation *combiner = store.getValue().getDefiningOp();
  if (!combiner || !combiner->hasOneUse() || !isPure(combiner) ||
      combiner->getNumOperands() != 2 ||
      !combiner->hasTrait<OpTrait::SameOperandsAndResultType>())
    return std::nullopt;
  for (unsigned side : {0, 1}) {
    auto load = combiner->getOperand(side).getDefiningOp<memref::LoadOp>();
    if (load && load->hasOneUse() && load->getBlock() == store->getBlock() &&
        load.getMemref() == store.getMemref() &&
        llvm::equal(load.getIndices(), store.getIndices()))
      return Update{load, combiner, combiner->getOperand(1 - side)};
  }
  return std::nullopt;
}

/// The subscripts that all of `accesses` have in the same dimension.
static SmallVector<Value> getCommonSubscripts(ArrayRef<Operation *> accesses) {
  SmallVector<Value> common;
  for (auto [dim, first] : llvm::enumerate(getSubscripts(accesses.front())))
    if (llvm::all_of(accesses, [&](Operation *access) {
          return getSubscripts(access)[dim] == first;
        }))
      common.push_back(first);
  return common;
}

/// The combiner of a series of updates, each finished before the next starts,
/// and all by one kind of op. Null for any other accesses.
static Operation *getOnlyCombiner(ArrayRef<Operation *> accesses) {
  Operation *combiner = nullptr;
  for (; accesses.size() >= 2; accesses = accesses.drop_front(2)) {
    auto store = dyn_cast<memref::StoreOp>(accesses[1]);
    std::optional<Update> update = store ? Update::match(store) : std::nullopt;
    if (!update || update->load != accesses[0] ||
        (combiner && combiner->getName() != update->combiner->getName()))
      return nullptr;
    combiner = update->combiner;
  }
  return accesses.empty() ? combiner : nullptr;
}

/// `accesses` lists every access to `array` in the loops, in program order.
static std::optional<Role> findRole(ParallelLoop &parallel, Value array,
                                    ArrayRef<Operation *> accesses) {
  if (array.getDefiningOp<memref::AllocaOp>())
    return Role::Scratch;
  if (llvm::all_of(accesses, llvm::IsaPred<memref::LoadOp>) ||
      parallel.isExclusive(getCommonSubscripts(accesses)))
    return Role::Plain;
  Operation *first = accesses.front();
  Operation *combiner = getOnlyCombiner(accesses);
  if (combiner &&
      mayReorder(combiner, first->getParentOfType<PramOp>().getReassociate()))
    return Role::Updated;
  // Lock step preserves the order of writes only if each iteration makes one.
  if (accesses.size() > (combiner ? 2 : 1) ||
      first->getParentOfType<scf::ForOp>() != parallel.loops.back())
    return std::nullopt;
  parallel.isOrdered = true;
  return combiner ? Role::Updated : Role::Scattered;
}

/// Gives each array a role. Returns an array that fits none, or null on
/// success.
static Value assignRoles(ParallelLoop &parallel) {
  llvm::MapVector<Value, SmallVector<Operation *>> accesses;
  parallel.getBody().walk([&](Operation *op) {
    if (isa<memref::LoadOp, memref::StoreOp>(op))
      accesses[op->getOperand(isa<memref::StoreOp>(op) ? 1 : 0)].push_back(op);
  });
  parallel.isOrdered = false;
  for (const auto &[array, list] : accesses) {
    std::optional<Role> role = findRole(parallel, array, list);
    if (!role)
      return array;
    parallel.roles[array] = *role;
  }
  return {};
}

/// The only op of `block` that has effects, if that is a loop.
static scf::ForOp getInnerLoop(Block &block) {
  auto active = llvm::make_filter_range(
      block, [](Operation &op) { return !isMemoryEffectFree(&op); });
  return llvm::hasSingleElement(active) ? dyn_cast<scf::ForOp>(*active.begin())
                                        : nullptr;
}

llvm::Expected<ParallelLoop> ParallelLoop::get(scf::ForOp outermost) {
  ParallelLoop parallel;
  int64_t total = 1;
  for (scf::ForOp loop = outermost; loop;
       loop = getInnerLoop(*loop.getBody())) {
    std::optional<int64_t> trips = countTrips(loop);
    if (!trips || loop.getNumResults() > 0 ||
        llvm::MulOverflow(total, *trips, total) || total > kMaxArrayWords)
      break;
    parallel.loops.push_back(loop);
    parallel.trips.push_back(*trips);
  }
  Value shared;
  for (; !parallel.loops.empty();
       parallel.loops.pop_back(), parallel.trips.pop_back())
    if (shared = assignRoles(parallel); !shared)
      return parallel;
  if (shared)
    return llvm::createStringError(
        "its iterations may depend on one another through " + getName(shared));
  return llvm::createStringError(
      outermost.getNumResults() > 0
          ? "a loop passes values from one iteration to the next"
          : "the bounds of an outer loop are not constants");
}

/// Each loop must be parallel, or be a sequential loop around parallel ones.
static std::optional<std::string> findObstacle(Block &block) {
  for (Operation &op : block) {
    if (isMemoryEffectFree(&op))
      continue;
    auto loop = dyn_cast<scf::ForOp>(op);
    if (!loop)
      return "some of its work lies outside any parallel loop";
    llvm::Expected<ParallelLoop> parallel = ParallelLoop::get(loop);
    if (parallel)
      continue;
    std::string reason = llvm::toString(parallel.takeError());
    if (!countTrips(loop) || loop.getNumResults() > 0 ||
        findObstacle(*loop.getBody()))
      return reason;
  }
  return std::nullopt;
}

std::optional<std::string> findObstacle(PramOp op) {
  std::optional<std::string> obstacle;
  op.getBody()->walk([&](Operation *inner) {
    auto loop = dyn_cast<scf::ForOp>(inner);
    auto word = dyn_cast<memref::AllocaOp>(inner);
    bool isKnown =
        isa<scf::IfOp, memref::LoadOp, memref::StoreOp, cf::AssertOp>(inner) ||
        (loop && !loop.getUnsignedCmp()) ||
        (word && word.getType().getRank() == 0) ||
        (isMemoryEffectFree(inner) &&
         inner->getName().getDialectNamespace() != "affine" &&
         llvm::all_of(inner->getResultTypes(), isWordType));
    if (!isKnown)
      obstacle = ("it holds '" + inner->getName().getStringRef() + "'").str();
  });
  return obstacle ? obstacle : findObstacle(*op.getBody());
}

} // namespace mlir::grid
