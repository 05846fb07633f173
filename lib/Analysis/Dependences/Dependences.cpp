//===- Dependences.cpp - The dependences of a nest, classified ------------===//

#include "Relation.h"
#include "Shape.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

using namespace dependences;
using Role = DependenceSummary::Role;
using Kind = DependenceSummary::Kind;
using Boundary = DependenceSummary::Boundary;

static PairSet getPairSet(const Model &model, const Dependence &dependence) {
  unsigned depth = model.getStatement(dependence.source).getDepth();
  const IntSet &pairs = dependence.pairs;
  return {pairs, pairs.getDims(0, depth),
          pairs.getDims(depth, pairs.getNumDims() - depth)};
}

/// Whether all statements have mappings, which name processors in one way.
static bool isMapped(const Model &model) {
  return llvm::all_of(model.statements, [&](const Statement &statement) {
    return statement.getMapping() &&
           statement.getMapping().getCurve() ==
               model.statements.front().getMapping().getCurve();
  });
}

/// The boundary if every loop is cut into blocks.
static Boundary getPlainBoundary(const DependenceSummary &summary) {
  if (summary.kind != Kind::Uniform)
    return Boundary::Collective;
  return llvm::any_of(summary.distance, [](int64_t gap) { return gap != 0; })
             ? Boundary::Halo
             : Boundary::Nothing;
}

static DependenceSummary summarizePairs(const Model &model, Role role,
                                        const Dependence &dependence) {
  const Access &source = *dependence.source.access;
  const Access &sink = *dependence.sink.access;
  DependenceSummary summary{role, source.op, sink.op,
                            formatAccess(role == Role::Flow ? sink : source)};
  classify(getPairSet(model, dependence),
           getCommonDepth(model.getStatement(dependence.source),
                          model.getStatement(dependence.sink)),
           summary);
  return summary;
}

//===----------------------------------------------------------------------===//
// Flows
//===----------------------------------------------------------------------===//

/// The operator with which `use` updates a running total, or empty. Subtracting
/// from the total counts as addition.
static StringRef getCombiner(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isa<arith::SubFOp>(op) && use.getOperandNumber() == 0)
    return arith::AddFOp::getOperationName();
  if (isa<arith::SubIOp>(op) && use.getOperandNumber() == 0)
    return arith::AddIOp::getOperationName();
  if (op->hasTrait<OpTrait::IsCommutative>() && op->getNumResults() == 1)
    return op->getName().getStringRef();
  return "";
}

/// Whether the value of `load` goes only to `store`, through one operator.
static bool isUpdate(Operation *load, Operation *store) {
  StringRef combiner;
  for (Value total = load->getResult(0); total.hasOneUse();) {
    OpOperand &use = *total.use_begin();
    if (use.getOwner() == store)
      return !combiner.empty();
    StringRef next = getCombiner(use);
    if (next.empty() || (!combiner.empty() && next != combiner))
      return false;
    combiner = next;
    total = use.getOwner()->getResult(0);
  }
  return false;
}

/// Whether `flow` carries a running total that nothing else reads on the way.
static bool accumulates(const Model &model, const Dependence &flow) {
  const Access &write = *flow.source.access;
  const Statement &statement = model.getStatement(flow.sink);
  auto isTotal = [&](const Access &read) {
    return read.array == write.array && read.subscripts == write.subscripts;
  };
  if (!isTotal(*flow.sink.access) ||
      llvm::count_if(statement.reads, isTotal) > 1 ||
      !isUpdate(flow.sink.access->op, write.op))
    return false;
  Exprs writer = statement.domain.getDims();
  IntSet partial = flow.pairs.image(writer);
  return llvm::all_of(model.flows, [&](const Dependence &other) {
    return &other == &flow || other.source.access != &write ||
           (other.pairs.image(writer) & partial).isEmpty();
  });
}

static DependenceSummary summarizeFlow(const Model &model,
                                       const Dependence &flow) {
  DependenceSummary summary = summarizePairs(model, Role::Flow, flow);
  summary.relation = formatFlow(model, flow);
  PairSet ends = getPairSet(model, flow);
  summary.accumulates = accumulates(model, flow);
  if (summary.accumulates) {
    for (auto [loop, from, to] : llvm::enumerate(ends.from, ends.to))
      if (!ends.points.whereUnequal(from, to).isEmpty())
        summary.loops.push_back(loop);
    if (summary.kind != Kind::Uniform)
      summary.kind = Kind::Reduction;
  }
  auto getPlace = [&](Reference end, ArrayRef<AffineExpr> coordinates) {
    return applyMap(model.getStatement(end).getMapping().getPlace(),
                    coordinates);
  };
  summary.boundary =
      isMapped(model)
          ? findBoundary({ends.points, getPlace(flow.source, ends.from),
                          getPlace(flow.sink, ends.to)},
                         summary.kind)
          : getPlainBoundary(summary);
  return summary;
}

//===----------------------------------------------------------------------===//
// Inputs
//===----------------------------------------------------------------------===//

/// An input has no source instance to measure a distance from. So its
/// subscripts are compared with those of an access of the same rank that
/// identifies the instance, preferably a write. If several instances read one
/// word, they are compared with the loop indices instead.
static Exprs findReferenceCoordinates(const Statement &reader,
                                      const PairSet &reads) {
  if (!reads.isFunction())
    return reads.to;
  for (const Access &access :
       llvm::concat<const Access>(reader.writes, reader.reads)) {
    Exprs word(access.subscripts.getResults());
    if (word.size() == reads.from.size() &&
        PairSet{reads.points, word, reads.to}.isFunction())
      return word;
  }
  return reads.from;
}

static DependenceSummary summarizeInput(const Model &model,
                                        const Instances &input) {
  const Access &read = *input.reference.access;
  const Statement &reader = model.getStatement(input.reference);
  DependenceSummary summary{Role::Input, nullptr, read.op, formatAccess(read),
                            formatInput(model, input)};
  PairSet reads{input.points, Exprs(read.subscripts.getResults()),
                reader.domain.getDims()};
  classify({reads.points, reads.from, findReferenceCoordinates(reader, reads)},
           /*numCommon=*/0, summary);

  LayoutAttr layout = getLayout(read.array);
  MappingAttr mapping = reader.getMapping();
  summary.boundary =
      isMapped(model) && layout && layout.getCurve() == mapping.getCurve()
          ? findBoundary({reads.points, applyMap(layout.getMap(), reads.from),
                          applyMap(mapping.getPlace(), reads.to)},
                         summary.kind)
          : getPlainBoundary(summary);
  return summary;
}

/// Whether `read` otherwise takes its values from uniform flows. Its inputs are
/// then the boundary conditions of those recurrences.
static bool feedsUniformFlows(const Access &read,
                              ArrayRef<DependenceSummary> found) {
  auto flows = llvm::make_filter_range(found, [&](const auto &summary) {
    return summary.role == Role::Flow && summary.sink == read.op;
  });
  return !flows.empty() && llvm::all_of(flows, [](const auto &flow) {
    return flow.kind == Kind::Uniform;
  });
}

//===----------------------------------------------------------------------===//
// Overwrites
//===----------------------------------------------------------------------===//

/// The model may order an access before several later writes of its word. This
/// keeps the pairs with no write between them, which imply the others.
static IntSet findNextWrites(const Model &model, const Dependence &overwrite) {
  const Access &access = *overwrite.source.access;
  const Statement &source = model.getStatement(overwrite.source);
  const Statement &sink = model.getStatement(overwrite.sink);
  PairSet ends = getPairSet(model, overwrite);
  IntSet next = overwrite.pairs.lexMin(source.getDepth());

  for (const Access &own : source.writes)
    if (own.array == access.array && access.op->isBeforeInBlock(own.op))
      next = next.whereUnequal(applyMap(own.subscripts, ends.from),
                               applyMap(access.subscripts, ends.from));

  for (const Dependence &other : model.overwrites) {
    if (other.source.access != &access || &other == &overwrite)
      continue;
    const Statement &otherWriter = model.getStatement(other.sink);
    Exprs between = next.getDims(next.getNumDims(), otherWriter.getDepth());
    unsigned count = next.getNumDims() + otherWriter.getDepth();
    unsigned length = 2 * std::max(otherWriter.getDepth(), sink.getDepth()) + 1;
    IntSet superseded =
        (next.widen(count) &
         other.pairs.preimage(count, join(ends.from, between)))
            .whereBefore(otherWriter.getSourceOrder(between, length),
                         sink.getSourceOrder(ends.to, length));
    next = next - superseded.image(next.getDims());
  }
  return next;
}

static SmallVector<DependenceSummary, 0> summarize(const Model &model) {
  SmallVector<DependenceSummary, 0> found;
  for (const Dependence &flow : model.flows)
    found.push_back(summarizeFlow(model, flow));
  for (const Instances &input : model.inputs) {
    const Access &read = *input.reference.access;
    if (isPrivate(read.array) || feedsUniformFlows(read, found))
      continue;
    DependenceSummary summary = summarizeInput(model, input);
    if (summary.boundary != Boundary::Nothing ||
        getPlainBoundary(summary) != Boundary::Nothing)
      found.push_back(std::move(summary));
  }
  for (const Dependence &overwrite : model.overwrites) {
    Dependence next{overwrite.source, overwrite.sink,
                    findNextWrites(model, overwrite)};
    if (next.pairs.isEmpty())
      continue;
    found.push_back(summarizePairs(model, Role::Overwrite, next));
    found.back().relation = formatOverwrite(model, next);
  }
  return found;
}

bool NestDependences::isUniform() const {
  // A recurrence gives each value a name of its own, and so has no overwrites.
  return llvm::all_of(dependences, [](const DependenceSummary &summary) {
    return summary.role == Role::Overwrite || summary.kind == Kind::Uniform;
  });
}

FailureOr<NestDependences> classifyDependences(NestOp nest,
                                               uint64_t workLimit) {
  WorkBudget budget(workLimit);
  FailureOr<Model> model = Model::get(nest);
  if (failed(model))
    return failure();
  if (llvm::any_of(model->statements, [](const Statement &statement) {
        return isOpaque(statement.op);
      }))
    return NestDependences{nest, "it is not affine"};
  NestDependences result{nest, "", isMapped(*model), summarize(*model)};
  if (WorkBudget::isSpent())
    return NestDependences{
        nest, llvm::formatv("its sets take more than {0} operations, or "
                            "numbers of more than 64 bits",
                            workLimit)};
  return result;
}

} // namespace mlir::grid
