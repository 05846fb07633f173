//===- Kernel.cpp - The box of loops around one statement -----------------===//

#include "Extraction.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Loops.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid::tiling {

static Exprs toDims(MLIRContext *context, ArrayRef<unsigned> depths) {
  return llvm::map_to_vector(
      depths, [&](unsigned depth) { return getAffineDimExpr(depth, context); });
}

Bounds Sequence::getBounds(ArrayRef<IntSet> domains, unsigned depth) const {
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

Sequence Sequence::with(unsigned depth, const Bounds &own) const {
  Sequence inner = *this;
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
  KernelFormer(const Statement &statement, Sequence sequence,
               ArrayRef<AffineExpr> time)
      : statement(statement), sequence(std::move(sequence)),
        names(getLoopNames(statement.op)),
        numShared(this->sequence.depths.size()),
        kernel(std::make_unique<Kernel>()) {
    kernel->op = statement.op;
    // Bounds depend on how a set is written. So that each pass finds the same
    // ones, all read the domain as Tiled IR carries it.
    kernel->domain = kernel->op.getDomainAttr();
    if (!kernel->domain)
      kernel->domain = getSetsAttr(statement.domain);
    domain = getUnion(kernel->domain, statement.getDepth());
    kernel->path = statement.path;
    kernel->source = kernel->loops = domain.getDims();
    kernel->sequence.assign(time);
  }

  LogicalResult addEntry(AffineExpr entry);
  /// Returns the sequence, with any loops that the output adds to it.
  Exprs arrangeLoops();
  FailureOr<Task> run(Capacity memory);

private:
  bool isSequential(unsigned depth) const {
    return llvm::is_contained(sequence.depths, depth);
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
  /// Whether a run updates some word at several values of the loop.
  bool carriesUpdates(unsigned depth) const {
    Exprs word =
        join(toDims(domain.getContext(), sequence.depths), getOutput());
    return !domain.image(join(word, domain.getDims()[depth]))
                .isFunction(word.size());
  }
  int64_t getRange(unsigned depth) const {
    return getExtent(domain, sequence.getBounds(domain, depth));
  }
  void shift(unsigned depth, AffineExpr offset);
  void reverse(unsigned depth);
  void makeSequential(unsigned depth);
  void followBand(unsigned depth);
  void separate(AffineExpr subscript);
  Loop::Kind getCarrierKind();
  void keepOrderIfSparse(const IntSet &box);
  IntSet addLoops();

  const Statement &statement;
  Sequence sequence;
  IntSet domain;
  SmallVector<std::string> names;
  /// The sequential loops that are there already.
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
  kernel->loops[depth] =
      kernel->loops[depth] - offset.replaceDims(kernel->loops);
}

/// Counts a loop downward.
void KernelFormer::reverse(unsigned depth) {
  Exprs moved = domain.getDims();
  moved[depth] = -moved[depth];
  domain = domain.preimage(moved.size(), moved);
  for (AffineExpr &loop : kernel->source)
    loop = loop.replaceDims(moved);
  kernel->loops[depth] = -kernel->loops[depth];
}

void KernelFormer::makeSequential(unsigned depth) {
  sequence = sequence.with(depth, sequence.getBounds(domain, depth));
  kernel->sequence.push_back(domain.getDims()[depth]);
}

/// A wavefront takes the place of the last loop in it.
LogicalResult KernelFormer::addEntry(AffineExpr entry) {
  entry = simplifyTerms(entry.replaceDims(kernel->source));
  if (isa<AffineConstantExpr>(entry)) {
    kernel->sequence.push_back(entry);
    return success();
  }
  unsigned end = statement.getDepth();
  while (end > 0 && (isSequential(end - 1) || !entry.isFunctionOfDim(end - 1)))
    --end;
  if (end > 0 && entry == -domain.getDims()[end - 1]) {
    reverse(end - 1);
    entry = domain.getDims()[end - 1];
  }
  if (end == 0 || getLinearFactor(entry, end - 1) != 1 ||
      entry.isFunctionOfSymbol(0) || entry.isFunctionOfSymbol(1))
    return kernel->refuse(
        "expected each entry before the first '|' to be a number, a further "
        "loop, or a wavefront such as 'i * 2 + j'; move digits of loops to a "
        "level");
  if (AffineExpr loop = domain.getDims()[end - 1]; entry != loop) {
    AffineExpr offset = simplifyTerms(loop - entry);
    shift(end - 1, offset);
    if (llvm::any_of(llvm::seq(end), [&](unsigned depth) {
          return offset.isFunctionOfDim(depth) && !isSequential(depth);
        }))
      names[end - 1] = "wavefront";
  }
  makeSequential(end - 1);
  return success();
}

/// Counts a loop from its lower bound, where the box around it would be mostly
/// empty.
void KernelFormer::followBand(unsigned depth) {
  constexpr int64_t kMostWaste = 2;
  Sequence outer = sequence;
  for (unsigned other : llvm::seq(depth))
    if (!isSequential(other))
      outer.depths.push_back(other);
  Bounds bounds = outer.getBounds(domain, depth);
  int64_t width = getRange(depth) / kMostWaste;
  for (AffineExpr lower : bounds.lower) {
    // The output must not come to depend on a loop that carries its updates.
    if (getExtent(domain, {{lower}, bounds.upper}) >= width ||
        (movesOutput(depth) &&
         llvm::any_of(llvm::seq(depth), [&](unsigned other) {
           return lower.isFunctionOfDim(other) && carriesUpdates(other);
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
      makeSequential(depth);
}

Loop::Kind KernelFormer::getCarrierKind() {
  Operation *combiner = getAccumulator(statement);
  if (!combiner)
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
  for (auto [loop, bounds] :
       llvm::zip_equal(sequence.depths, sequence.bounds)) {
    known = known.whereWithin(getAffineDimExpr(loop, context), bounds);
    kernel->runs *= static_cast<double>(getExtent(domain, bounds));
  }
  Exprs outer = toDims(context, sequence.depths);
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
    bounds = sequence.getBounds(domain, index);
    dropIdleLimits(bounds.lower, 1, known);
    dropIdleLimits(bounds.upper, -1, known);
    bool isParallel = statement.writes.empty() || movesOutput(index);
    // The order of the updates would depend on which bound the tiles start at,
    // and a mapping names only one.
    if (!isParallel && std::ranges::count(kernel->problem.loops,
                                          Loop::Kind::Ordered, &Loop::kind) > 0)
      bounds.lower.truncate(1);
    box = box.whereWithin(getAffineDimExpr(index, context), bounds);
    kernel->problem.loops.push_back(
        {name, getExtent(known, bounds),
         isParallel ? Loop::Kind::Parallel : carrierKind});
  }
  kernel->guard = getCondition(domain, box);
  if (kernel->combiner && !kernel->guard.empty())
    keepOrderIfSparse(box);
  return box;
}

Exprs KernelFormer::arrangeLoops() {
  for (unsigned depth : llvm::seq(statement.getDepth()))
    if (depth > 0 && !isSequential(depth))
      followBand(depth);
  for (AffineExpr subscript : getOutput())
    separate(subscript);
  return kernel->getSequence();
}

FailureOr<Task> KernelFormer::run(Capacity memory) {
  addOperands(*kernel, statement, addLoops(), memory);
  kernel->problem.ops =
      countOps(kernel->op, getMachine(kernel->op).getDescription());
  kernel->problem.radix = getRadix(getRequestedRoute(kernel->op));
  if (kernel->isDirect()) {
    if (!kernel->canBeDirect() && !WorkBudget::isSpent())
      return kernel->refuse("with 'grid.direct' it must only copy a box, and "
                            "one of its arrays must reside in an inner store; "
                            "remove that attribute");
    kernel->problem.operands.clear();
  }

  Task task{std::move(kernel)};
  while (sequence.depths.size() > numShared) {
    unsigned depth = sequence.depths.pop_back_val();
    Task loop{nullptr, depth, names[depth], sequence.bounds.pop_back_val()};
    loop.body.push_back(std::move(task));
    task = std::move(loop);
  }
  return task;
}

FailureOr<Task> formKernel(const Statement &statement, const Sequence &outer,
                           ArrayRef<AffineExpr> time, size_t shared,
                           Capacity memory) {
  // The last entries may be those that the output adds. They must not be there
  // yet when the bands are followed, or the kernel would be another.
  for (size_t end = shared;; ++end) {
    KernelFormer former(statement, outer, time.take_front(shared));
    for (AffineExpr entry : time.slice(shared, end - shared))
      if (failed(former.addEntry(entry)))
        return failure();
    if (llvm::any_of(time.drop_front(end), llvm::IsaPred<AffineConstantExpr>))
      continue;
    if (former.arrangeLoops() == llvm::map_to_vector(time, simplifyTerms) ||
        end == time.size())
      return former.run(memory);
  }
}

std::string Kernel::describe(const Tiling &factors) const {
  return (StmtOp(op).getLabel() + " is tiled '" +
          factors.print(problem.getLoopNames()) +
          (getRequestedRoute(op) == Route::Tree ? "' via tree" : "'"))
      .str();
}

} // namespace mlir::grid::tiling
