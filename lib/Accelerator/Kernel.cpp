//===- Kernel.cpp - The box of loops around one statement -----------------===//

#include "Extraction.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Rewrites.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::grid::tiling {

static Exprs toDims(MLIRContext *context, ArrayRef<unsigned> depths) {
  return llvm::map_to_vector(
      depths, [&](unsigned depth) { return getAffineDimExpr(depth, context); });
}

Bounds Drivers::getBounds(ArrayRef<IntSet> domains, unsigned depth) const {
  MLIRContext *context = domains.front().getContext();
  Exprs outer = toDims(context, depths);
  auto shadows = llvm::map_to_vector(domains, [&](const IntSet &domain) {
    return domain.image(join(outer, getAffineDimExpr(depth, context)));
  });
  OpBuilder builder(context);
  Cursor cursor{&builder, builder.getUnknownLoc(),
                SmallVector<Value>(outer.size()),
                IntSet::universe(context, outer.size())};
  Bounds found = cursor.getBounds(shadows, outer.size());
  for (AffineExpr &limit : llvm::concat<AffineExpr>(found.lower, found.upper))
    limit = limit.replaceDims(outer);
  return found;
}

Drivers Drivers::with(unsigned depth, const Bounds &own) const {
  Drivers inner = *this;
  inner.depths.push_back(depth);
  inner.bounds.push_back(own);
  return inner;
}

/// The most iterations between `bounds`, at any of `points`.
static int64_t getExtent(const IntSet &points, const Bounds &bounds) {
  int64_t extent = std::numeric_limits<int64_t>::max();
  for (AffineExpr lower : bounds.lower)
    for (AffineExpr upper : bounds.upper)
      extent = std::min(extent, points.getMax(upper - lower));
  return std::max<int64_t>(extent, 1);
}

static Condition getCondition(const IntSet &holds, const IntSet &known) {
  Condition condition;
  if (!known.isSubsetOf(holds))
    for (const IntSet &piece : holds.gist(known).getPieces())
      condition.push_back(piece.getConstraints());
  return condition;
}

namespace {
class KernelFormer {
public:
  KernelFormer(const Statement &statement, Drivers drivers,
               const BitVector &carriers)
      : statement(statement), carriers(carriers), drivers(std::move(drivers)),
        domain(statement.domain), names(getLoopNames(statement.op)),
        numShared(this->drivers.depths.size()),
        kernel(std::make_unique<Kernel>()) {
    kernel->op = statement.op;
    kernel->source = domain.getDims();
  }

  void skew(int64_t slope);
  Task run(Capacity memory);

private:
  bool isSequential(unsigned depth) const {
    return llvm::is_contained(drivers.depths, depth);
  }
  Exprs getOutput() const {
    return statement.writes.empty()
               ? Exprs()
               : applyMap(statement.writes.front().subscripts, kernel->source);
  }
  bool movesOutput(unsigned depth) const {
    return llvm::any_of(getOutput(), [&](AffineExpr subscript) {
      return subscript.isFunctionOfDim(depth);
    });
  }
  int64_t getRange(unsigned depth) const {
    return getExtent(domain, drivers.getBounds(domain, depth));
  }
  void shift(unsigned depth, AffineExpr offset);
  void followBand(unsigned depth);
  void separate(AffineExpr subscript);
  Loop::Kind getCarrierKind();
  void keepOrderIfSparse(const IntSet &box);
  IntSet addLoops();

  const Statement &statement;
  const BitVector &carriers;
  Drivers drivers;
  IntSet domain;
  SmallVector<std::string> names;
  /// The drivers that are there already.
  size_t numShared;
  std::unique_ptr<Kernel> kernel;
};
} // namespace

/// Counts a loop from `offset`.
void KernelFormer::shift(unsigned depth, AffineExpr offset) {
  Exprs moved = domain.getDims();
  moved[depth] = moved[depth] + offset;
  domain = domain.preimage(moved.size(), moved);
  for (AffineExpr &loop : kernel->source)
    loop = loop.replaceDims(moved);
}

void KernelFormer::skew(int64_t slope) {
  unsigned last = statement.getDepth() - 1;
  shift(last, domain.getDims()[last - 1] * -slope);
  drivers = drivers.with(last, drivers.getBounds(domain, last));
  names[last] = "wavefront";
}

/// Counts a loop from its lower bound, where the box around it would be mostly
/// empty.
void KernelFormer::followBand(unsigned depth) {
  constexpr int64_t kMostWaste = 2;
  Drivers outer = drivers;
  for (unsigned other : llvm::seq(depth))
    if (!isSequential(other))
      outer.depths.push_back(other);
  Bounds bounds = outer.getBounds(domain, depth);
  int64_t width = getRange(depth) / kMostWaste;
  for (AffineExpr lower : bounds.lower) {
    // The output must not come to depend on a loop that carries its updates.
    if (getExtent(domain, {{lower}, bounds.upper}) >= width ||
        (movesOutput(depth) &&
         llvm::any_of(carriers.set_bits(), [&](unsigned carrier) {
           return lower.isFunctionOfDim(carrier);
         })))
      continue;
    return shift(depth, lower);
  }
}

/// Tiles of the output must not overlap. So of the loops in a subscript, all
/// run in sequence but the longest that is under no division.
void KernelFormer::separate(AffineExpr subscript) {
  SmallVector<unsigned> loops;
  std::pair<int64_t, unsigned> longest = {0, 0};
  for (unsigned depth : llvm::seq(statement.getDepth())) {
    if (isSequential(depth) || !subscript.isFunctionOfDim(depth))
      continue;
    loops.push_back(depth);
    if (getLinearFactor(subscript, depth))
      longest = std::max(longest, {getRange(depth), depth});
  }
  for (unsigned depth : loops)
    if (longest.first == 0 || depth != longest.second)
      drivers = drivers.with(depth, drivers.getBounds(domain, depth));
}

Loop::Kind KernelFormer::getCarrierKind() {
  Operation *combiner = getCombiner(statement);
  if (!combiner)
    return Loop::Kind::Ordered;
  const Access &write = statement.writes.front();
  auto own = llvm::filter_to_vector(statement.reads, [&](const Access &read) {
    return read.array == write.array && read.subscripts == write.subscripts;
  });
  if (own.size() != 1 || !own.front().op->hasOneUse() ||
      *own.front().op->user_begin() != combiner)
    return Loop::Kind::Ordered;
  if (!mayReorder(combiner, kernel->op.getReassociate())) {
    kernel->problem.isSumOfFloats = mayReorder(combiner, /*reassociate=*/true);
    return Loop::Kind::Ordered;
  }
  kernel->combiner = combiner;
  return Loop::Kind::Reducible;
}

/// Partial results are combined into every word of a tile, and one that no
/// instance updates may never have been written.
void KernelFormer::keepOrderIfSparse(const IntSet &box) {
  Exprs words;
  for (auto [loop, dim] : llvm::zip_equal(kernel->problem.loops, box.getDims()))
    if (loop.kind != Loop::Kind::Reducible)
      words.push_back(dim);
  if (box.image(words).isSubsetOf(domain.image(words)))
    return;
  for (Loop &loop : kernel->problem.loops)
    if (loop.kind == Loop::Kind::Reducible)
      loop.kind = Loop::Kind::Ordered;
}

/// Returns all the points that tiles cover.
IntSet KernelFormer::addLoops() {
  MLIRContext *context = domain.getContext();
  unsigned depth = statement.getDepth();
  IntSet known = IntSet::universe(context, depth);
  for (auto [loop, bounds] : llvm::zip_equal(drivers.depths, drivers.bounds)) {
    known = known.whereWithin(getAffineDimExpr(loop, context), bounds);
    kernel->runs *= static_cast<double>(getExtent(domain, bounds));
  }
  Exprs outer = toDims(context, drivers.depths);
  IntSet present = domain.image(outer).relax().preimage(depth, outer);
  kernel->presence = getCondition(present, known);
  known = known & present;

  IntSet box = known;
  Loop::Kind carrierKind = getCarrierKind();
  for (auto [index, name] : llvm::enumerate(names)) {
    Bounds &bounds = kernel->bounds.emplace_back();
    if (isSequential(index)) {
      kernel->problem.loops.push_back({name, 1, Loop::Kind::Sequential});
      continue;
    }
    bounds = drivers.getBounds(domain, index);
    dropIdleLimits(bounds.lower, 1, known);
    dropIdleLimits(bounds.upper, -1, known);
    box = box.whereWithin(getAffineDimExpr(index, context), bounds);
    bool isParallel = statement.writes.empty() || movesOutput(index);
    kernel->problem.loops.push_back(
        {name, getExtent(known, bounds),
         isParallel ? Loop::Kind::Parallel : carrierKind});
  }
  kernel->guard = getCondition(domain, box);
  if (kernel->combiner && !kernel->guard.empty())
    keepOrderIfSparse(box);
  return box;
}

/// The operations of one instance, as the cost model counts them.
static int64_t countOps(StmtOp statement) {
  DenseSet<Value> derived;
  int64_t ops = 0;
  statement.getBody()->walk([&](Operation *op) {
    bool counts = llvm::any_of(op->getOperands(), [&](Value operand) {
      return derived.contains(operand);
    });
    if (counts || isa<affine::AffineLoadOp, memref::LoadOp>(op))
      derived.insert_range(op->getResults());
    ops += counts && op->getNumResults() > 0 ? 1 : 0;
  });
  return ops;
}

Task KernelFormer::run(Capacity memory) {
  for (unsigned depth : llvm::seq(statement.getDepth()))
    if (depth > 0 && !isSequential(depth))
      followBand(depth);
  for (AffineExpr subscript : getOutput())
    separate(subscript);
  addOperands(*kernel, statement, addLoops(), memory);
  kernel->problem.ops = countOps(kernel->op);

  Task task{std::move(kernel)};
  while (drivers.depths.size() > numShared) {
    unsigned depth = drivers.depths.pop_back_val();
    Task loop{nullptr, depth, names[depth], drivers.bounds.pop_back_val()};
    loop.body.push_back(std::move(task));
    task = std::move(loop);
  }
  return task;
}

Task formKernel(const Statement &statement, const Drivers &drivers,
                const BitVector &carriers, Capacity memory) {
  return KernelFormer(statement, drivers, carriers).run(memory);
}

Task formWavefront(const Statement &statement, const Drivers &drivers,
                   int64_t slope, Capacity memory) {
  BitVector carriers(statement.getDepth());
  KernelFormer former(statement, drivers, carriers);
  former.skew(slope);
  return former.run(memory);
}

SmallVector<const Kernel *> getKernels(ArrayRef<Task> tasks) {
  SmallVector<const Kernel *> kernels;
  for (const Task &task : tasks) {
    if (task.kernel)
      kernels.push_back(task.kernel.get());
    kernels.append(getKernels(task.body));
  }
  return kernels;
}

Hierarchy getHierarchy(func::FuncOp function) {
  Description machine = getMachine(function).getDescription();
  machine.memory = getMemory(function);
  return Hierarchy(machine);
}

static LogicalResult refuseTiling(StmtOp statement, const Twine &reason) {
  return emitError(statement.getLoc(), "in the tiling of ")
         << statement.getLabel() << ": " << reason;
}

FailureOr<Tiling> Kernel::getLegalTiling(const Hierarchy &hierarchy) const {
  llvm::Expected<Tiling> tiling = Tiling::parse(
      StmtOp(op).getTiling().value_or(""), problem.getLoopNames());
  if (llvm::Error error = tiling ? checkTiling(problem, hierarchy, *tiling)
                                 : tiling.takeError())
    return refuseTiling(op, llvm::toString(std::move(error)));
  return std::move(*tiling);
}

FailureOr<Tiling> Kernel::getTiling(const Hierarchy &hierarchy) const {
  FailureOr<Tiling> tiling = getLegalTiling(hierarchy);
  if (failed(tiling))
    return failure();
  Plan plan(problem, hierarchy, *tiling);
  if (std::optional<unsigned> memory = plan.findOverflow())
    return refuseTiling(op, plan.describeOverflow(*memory) +
                                "; move a factor to a group further out");
  return tiling;
}

} // namespace mlir::grid::tiling
