//===- WidenHalos.cpp - Fewer exchanges for more work ---------------------===//
//
// Time is cut into chunks. For each, a processor copies its block and a wide
// halo of every array that the nest writes, runs the source's statements on
// those copies, and copies back the last values of its own instances. The
// chunk and the processor become the first coordinates of every statement, and
// the processor the first subscripts of the copies, so later passes see an
// ordinary nest in which only the copying in communicates.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Rewrites/WidenHalos.h"

#include "Margins.h"
#include "Polyhedra.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::grid {

namespace {
/// An array that the nest writes. Its sets are over the chunk, the processor
/// and the word.
struct WideArray {
  SmallVector<int64_t> shape;
  SmallVector<Polyhedron> copiedIn;
  SmallVector<Polyhedron> copiedOut;
  Value copies;
};

class HaloWidener {
public:
  HaloWidener(const Model &model, ArrayRef<MappingAttr> mappings)
      : model(model), mappings(mappings), context(model.nest->getContext()),
        curve(mappings.front().getCurve()),
        numOuter(1 + getNumCoordinates(curve)) {}

  /// Does all the work on sets.
  bool plan(int64_t iterations);
  void rewrite();

private:
  bool communicates() const;
  bool planInstances();
  bool planArray(Value array, WideArray &wide) const;
  IntSet getWordsIn(Value array) const;
  IntSet getInstancesOut(Reference write) const;
  /// The pairs of `dependence` that lie in different chunks, or else in one.
  IntSet getPairs(const Dependence &dependence, bool acrossChunks) const;
  AffineExpr getChunk(AffineExpr time) const {
    return (time - times.min).floorDiv(chunkLength);
  }
  Exprs getProcessor() const { return getDims(context, 1, numOuter - 1); }
  /// The source's coordinates, as dimensions of the widened statement.
  Exprs getCoordinates(const Statement &statement) const {
    return getDims(context, numOuter, statement.getDepth());
  }

  MappingAttr getMapping(unsigned depth) const;
  void widen(unsigned index, ValueRange outer);
  void emitCopies(OpBuilder &builder, Value chunk, bool inward);

  const Model &model;
  ArrayRef<MappingAttr> mappings;
  MLIRContext *context;
  Curve curve;
  /// The chunk and the coordinates of the processor.
  unsigned numOuter;
  SmallVector<std::string> outerNames;

  /// The values of the time loop, extended to whole chunks.
  Interval times;
  int64_t chunkLength = 1;
  SmallVector<Interval> outerRanges;
  /// For each statement, the instances that a processor runs in a chunk, and
  /// the test that tells them from its others.
  SmallVector<IntSet> instances;
  SmallVector<IntegerSet> guards;
  llvm::MapVector<Value, WideArray> arrays;
};
} // namespace

bool HaloWidener::communicates() const {
  return llvm::any_of(model.flows, [&](const Dependence &flow) {
    AffineMap from = mappings[flow.source.statement].getPlace();
    AffineMap to = mappings[flow.sink.statement].getPlace();
    Exprs sink = getDims(context, from.getNumDims(), to.getNumDims());
    return flow.pairs.hasUnequal(from.getResults(), applyMap(to, sink));
  });
}

bool HaloWidener::planInstances() {
  outerRanges = {{0, times.size() / chunkLength - 1}};
  SmallVector<Margins, 2> axes;
  for (unsigned axis : llvm::seq(getNumCoordinates(curve))) {
    std::optional<Margins> margins = Margins::find(
        model, llvm::map_to_vector(mappings, [&](MappingAttr mapping) {
          return mapping.getPlace().getResult(axis);
        }));
    if (!margins)
      return false;
    outerRanges.push_back(margins->getProcessors());
    axes.push_back(std::move(*margins));
  }

  AffineExpr start = getAffineDimExpr(0, context) * chunkLength + times.min;
  AffineExpr elapsed = getAffineDimExpr(numOuter, context) - start;
  AffineExpr remaining = chunkLength - 1 - elapsed;
  for (auto [index, statement] : llvm::enumerate(model.statements)) {
    Exprs coordinates = getCoordinates(statement);
    unsigned depth = numOuter + statement.getDepth();
    Exprs slacks = {elapsed, remaining};
    for (auto [margins, processor] : llvm::zip_equal(axes, getProcessor()))
      slacks.append(
          margins.getSlacks(index, coordinates, processor, remaining));
    for (AffineExpr &slack : slacks)
      slack = simplifyAffineExpr(slack, depth, 0);
    guards.push_back(IntegerSet::get(depth, 0, slacks,
                                     SmallVector<bool>(slacks.size(), false)));
    IntSet points = statement.domain.preimage(depth, coordinates) &
                    IntSet::get(guards.back());
    for (auto [dim, range] : llvm::zip(points.getDims(), outerRanges))
      points = points.where(dim - range.min).where(range.max - dim);
    instances.push_back(std::move(points));
  }
  return true;
}

IntSet HaloWidener::getPairs(const Dependence &dependence,
                             bool acrossChunks) const {
  unsigned depth = model.getStatement(dependence.source).getDepth();
  AffineExpr gap = getChunk(getAffineDimExpr(depth, context)) -
                   getChunk(getAffineDimExpr(0, context));
  return dependence.pairs.where(acrossChunks ? gap - 1 : -gap);
}

/// One polyhedron around the words that a chunk reads before it writes them. To
/// copy more does no harm, and one statement is quicker to compile than many.
IntSet HaloWidener::getWordsIn(Value array) const {
  ArrayRef<int64_t> shape = cast<MemRefType>(array.getType()).getShape();
  IntSet stale = IntSet::empty(context, numOuter + shape.size());
  IntSet touched = stale;
  auto add = [&](Reference read, const IntSet &readers) {
    if (readers.isEmpty())
      return;
    const IntSet &all = instances[read.statement];
    Exprs coordinates = getCoordinates(model.getStatement(read));
    Exprs word = join(all.getDims(0, numOuter),
                      applyMap(read.access->subscripts, coordinates));
    stale = stale | (all & readers.preimage(all.getNumDims(), coordinates))
                        .image(word)
                        .relax();
    touched = touched | all.image(word).relax();
  };
  for (const Instances &input : model.inputs)
    if (input.reference.access->array == array)
      add(input.reference, input.points);
  for (const Dependence &flow : model.flows)
    if (flow.sink.access->array == array)
      add(flow.sink,
          getPairs(flow, /*acrossChunks=*/true)
              .image(getDims(context,
                             model.getStatement(flow.source).getDepth(),
                             model.getStatement(flow.sink).getDepth())));
  // The hull of two opposite boundaries forgets which processor reads which.
  return stale.hull() & touched.hull() &
         IntSet::box(context, shape)
             .preimage(stale.getNumDims(),
                       stale.getDims(numOuter, shape.size()));
}

/// The instances of `write` whose values must outlast their chunk.
IntSet HaloWidener::getInstancesOut(Reference write) const {
  IntSet last = model.getStatement(write).domain;
  if (llvm::any_of(model.flows, [&](const Dependence &flow) {
        return flow.source.access == write.access &&
               !getPairs(flow, /*acrossChunks=*/true).isEmpty();
      })) {
    for (const Dependence &overwrite : model.overwrites)
      if (overwrite.source.access == write.access)
        last =
            last -
            getPairs(overwrite, /*acrossChunks=*/false).image(last.getDims());
    return last;
  }
  for (const Instances &output : model.outputs)
    if (output.reference.access == write.access &&
        isLiveAfter(write.access->array, model.nest))
      return output.points;
  return IntSet::empty(context, last.getNumDims());
}

bool HaloWidener::planArray(Value array, WideArray &wide) const {
  auto type = cast<MemRefType>(array.getType());
  int64_t words = type.getNumElements();
  for (Interval range : llvm::drop_begin(outerRanges)) {
    wide.shape.push_back(range.max + 1);
    if (llvm::MulOverflow(words, wide.shape.back(), words))
      return false;
  }
  llvm::append_range(wide.shape, type.getShape());
  wide.copiedIn = getPolyhedra(getWordsIn(array));

  IntSet out = IntSet::empty(context, numOuter + type.getRank());
  for (auto [index, statement] : llvm::enumerate(model.statements))
    for (const Access &write : statement.writes)
      if (write.array == array)
        out = out | getInstancesOut({static_cast<unsigned>(index), &write})
                        .image(join(getChunk(getAffineDimExpr(0, context)),
                                    mappings[index].getPlace().getResults(),
                                    write.subscripts.getResults()));
  wide.copiedOut = getPolyhedra(out);
  return true;
}

bool HaloWidener::plan(int64_t iterations) {
  IntSet all = IntSet::empty(context, 1);
  for (const Statement &statement : model.statements) {
    if (getCommonDepth(statement, model.statements.front()) == 0 ||
        StmtOp(statement.op).getDomainAttr())
      return false;
    all = all | statement.domain.image(statement.domain.getDims(0, 1));
    for (const Access &write : statement.writes)
      arrays.try_emplace(write.array);
  }
  times = all.getRange(all.getDims().front());
  chunkLength = std::min(iterations, times.size());
  // Margins grow backwards from the end of a chunk, so only one that lacks its
  // first iterations is spared the widest.
  times.min -= llvm::mod(-times.size(), chunkLength);
  return communicates() && planInstances() &&
         llvm::all_of(arrays,
                      [&](auto &entry) {
                        return planArray(entry.first, entry.second);
                      }) &&
         !WorkBudget::isSpent();
}

MappingAttr HaloWidener::getMapping(unsigned depth) const {
  return MappingAttr::get(
      context, curve, AffineMap::get(depth, 0, getProcessor(), context),
      AffineMap::get(depth, numOuter - 1, getAffineDimExpr(0, context)), {});
}

/// Gives a statement its new coordinates, and points it at the copies.
void HaloWidener::widen(unsigned index, ValueRange outer) {
  const Statement &statement = model.statements[index];
  StmtOp op = statement.op;
  op->insertOperands(0, outer);
  for (Value variable : llvm::reverse(outer))
    nameCoordinate(
        op.getBody()->insertArgument(0U, variable.getType(), op.getLoc()),
        variable);
  op.setMappingAttr(getMapping(op.getNumOperands()));
  for (const Access &access :
       llvm::concat<const Access>(statement.reads, statement.writes))
    if (const auto *wide = arrays.find(access.array); wide != arrays.end())
      redirect(access.op, wide->second.copies,
               join(getProcessor(),
                    applyMap(access.subscripts, getCoordinates(statement))));

  OpBuilder builder(op);
  auto guard =
      affine::AffineIfOp::create(builder, op.getLoc(), guards[index],
                                 op.getCoordinates(), /*withElseRegion=*/false);
  op->moveBefore(guard.getThenBlock()->getTerminator());
}

void HaloWidener::emitCopies(OpBuilder &builder, Value chunk, bool inward) {
  Location location = model.nest->getLoc();
  unsigned count = 0;
  for (const auto &[array, wide] : arrays) {
    SmallVector<std::string> names = outerNames;
    names.append(
        getSubscriptNames(cast<MemRefType>(array.getType()).getRank()));
    for (const Polyhedron &words : inward ? wide.copiedIn : wide.copiedOut) {
      unsigned depth = words.box.size();
      std::pair from{array, getDims(context, numOuter, depth - numOuter)};
      std::pair to{wide.copies, getDims(context, 1, depth - 1)};
      if (!inward)
        std::swap(from, to);
      auto copy = [&](ValueRange at) {
        Value word = emitLoad(builder, location, from.first, from.second, at);
        emitStore(builder, location, word, to.first, to.second, at);
      };
      std::string label = (StmtOp(model.statements.front().op).getLabel() +
                           (inward ? ".in" : ".out") + Twine(count++))
                              .str();
      emitStatement(builder, location, label, words, names, chunk, copy)
          .setMappingAttr(getMapping(depth));
    }
  }
}

void HaloWidener::rewrite() {
  NestOp nest = model.nest;
  Block *body = nest.getBody();
  nest.walk([&](Operation *op) {
    // The model lacks the statements that have no instances.
    if (isa<StmtOp>(op) &&
        llvm::none_of(model.statements,
                      [&](const Statement &known) { return known.op == op; }))
      op->erase();
  });
  Operation *timeLoop =
      body->findAncestorOpInBlock(*model.statements.front().op);
  timeLoop->walk([&](memref::AllocOp own) { own->moveBefore(timeLoop); });

  std::string timeName = getLoopNames(model.statements.front().op).front();
  outerNames = {timeName + "_block"};
  outerNames.append(getProcessorNames(numOuter - 1, "tile_"));
  OpBuilder builder(timeLoop);
  for (auto &[array, wide] : arrays)
    wide.copies = createTemporary(builder, array.getLoc(), array, "_wide",
                                  wide.shape, getElementTypeOrSelf(array));
  SmallVector<Value> outer;
  enterLoops(builder, nest.getLoc(), outerRanges.front(), outerNames, outer);
  emitCopies(builder, outer.front(), /*inward=*/true);
  {
    OpBuilder::InsertionGuard restore(builder);
    enterLoops(builder, nest.getLoc(), ArrayRef(outerRanges).drop_front(),
               outerNames, outer);
    timeLoop->moveBefore(builder.getInsertionBlock()->getTerminator());
  }
  emitCopies(builder, outer.front(), /*inward=*/false);
  for (unsigned index : llvm::seq(model.statements.size()))
    widen(index, outer);

  for (auto own : llvm::make_early_inc_range(nest.getOps<memref::AllocOp>()))
    if (own.use_empty())
      own.erase();
  nest.removeRefetchAttr();
  nest.setNote(("processors exchange halos once in " + Twine(chunkLength) +
                " iterations of " + timeName + ", and recompute the rest")
                   .str());
}

bool widenHalos(const Model &model, ArrayRef<MappingAttr> mappings,
                int64_t iterations) {
  if (model.statements.empty() || iterations < 1)
    return false;
  HaloWidener widener(model, mappings);
  if (!widener.plan(iterations))
    return false;
  widener.rewrite();
  return true;
}

} // namespace mlir::grid
