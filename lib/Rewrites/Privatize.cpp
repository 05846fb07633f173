//===- Privatize.cpp - A copy of scratch storage for each iteration -------===//
//
// The accesses to an array fall into webs, joined by the flow of values. A web
// that reads nothing from before the nest gets an array of its own, with a
// further subscript for each loop that none of its values crosses. That array
// is never allocated whole: lowering contracts it to what is live.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"
#include "gridloom/Polyhedral/Scanner.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace mlir::grid {

namespace {
struct Web {
  SmallVector<Reference> members;
  /// The loops to expand by, and the range of each.
  SmallVector<std::pair<unsigned, Interval>> loops;
  /// The writes whose values must still reach the original array.
  SmallVector<std::pair<Reference, SmallVector<IntSet, 2>>, 0> outputs;

  bool contains(Reference reference) const {
    return llvm::any_of(members, [&](Reference member) {
      return member.access == reference.access;
    });
  }
};
} // namespace

static SmallVector<Web, 0> findWebs(const Model &model) {
  llvm::EquivalenceClasses<const Access *> classes;
  for (const Dependence &flow : model.flows)
    classes.unionSets(flow.source.access, flow.sink.access);
  for (const Statement &statement : model.statements)
    for (const Access &a : statement.reads)
      for (const Access &b : statement.reads)
        if (a.array == b.array && a.subscripts == b.subscripts)
          classes.unionSets(&a, &b);

  llvm::MapVector<const Access *, Web> webs;
  for (auto [index, statement] : llvm::enumerate(model.statements))
    for (const Access &access :
         llvm::concat<const Access>(statement.reads, statement.writes))
      webs[classes.getOrInsertLeaderValue(&access)].members.push_back(
          {static_cast<unsigned>(index), &access});
  SmallVector<Web, 0> closed;
  for (auto &[leader, web] : webs)
    if (llvm::none_of(model.inputs, [&](const Instances &input) {
          return web.contains(input.reference);
        }))
      closed.push_back(std::move(web));
  return closed;
}

/// Whether some pair of `dependence` differs in `loop`, and, if `outermost`,
/// in no loop outside it.
static bool crosses(const Model &model, const Dependence &dependence,
                    unsigned loop, bool outermost) {
  unsigned depth = model.getStatement(dependence.source).getDepth();
  const IntSet &pairs = dependence.pairs;
  unsigned outer = outermost ? loop : 0;
  return !pairs.whereEqual(pairs.getDims(0, outer), pairs.getDims(depth, outer))
              .whereUnequal(pairs.getDims(loop, 1),
                            pairs.getDims(depth + loop, 1))
              .isEmpty();
}

/// Whether `web` should have a copy for each iteration of `loop`. A scalar
/// should wherever it can, to leave the scheduler free. A scratch array should
/// only where that makes the loop parallel, since it loses its home.
static bool shouldExpand(const Model &model, const Web &web, unsigned loop) {
  const Statement &first = model.getStatement(web.members.front());
  bool isScalar = llvm::all_of(web.members, [](Reference member) {
    return member.access->subscripts.isConstant();
  });
  auto isReused = [&](Reference write) {
    return isa<affine::AffineStoreOp>(write.access->op) &&
           llvm::any_of(web.members, [&](Reference first) {
             return crosses(model, model.getOverwrites(first, write), loop,
                            /*outermost=*/!isScalar);
           });
  };
  if (llvm::none_of(web.members, isReused))
    return false;
  return llvm::none_of(model.flows, [&](const Dependence &flow) {
    bool isOwn = web.contains(flow.source);
    return (isOwn || !isScalar) &&
           getCommonDepth(first, model.getStatement(flow.source)) > loop &&
           getCommonDepth(first, model.getStatement(flow.sink)) > loop &&
           crosses(model, flow, loop, /*outermost=*/!isOwn);
  });
}

static void planExpansion(const Model &model, Web &web) {
  const Statement &first = model.getStatement(web.members.front());
  Value array = web.members.front().access->array;
  int64_t words = cast<MemRefType>(array.getType()).getNumElements();
  unsigned depth =
      getCommonDepth(first, model.getStatement(web.members.back()));
  for (unsigned loop = 0; loop < depth; ++loop) {
    if (!shouldExpand(model, web, loop))
      continue;
    IntSet values = IntSet::empty(array.getContext(), 1);
    for (Reference member : web.members) {
      const IntSet &domain = model.getStatement(member).domain;
      values = values | domain.image(domain.getDims(loop, 1));
    }
    Interval range = values.getRange(values.getDims().front());
    int64_t expanded = 0;
    if (llvm::MulOverflow(words, range.size(), expanded))
      break;
    words = expanded;
    web.loops.push_back({loop, range});
  }
  if (web.loops.empty() || !isLiveAfter(array, model.nest))
    return;
  for (const Instances &output : model.outputs)
    if (web.contains(output.reference))
      web.outputs.push_back({output.reference, output.points.getPieces()});
}

static void expand(const Model &model, const Web &web, unsigned &numCopies) {
  Value array = web.members.front().access->array;
  auto type = cast<MemRefType>(array.getType());
  SmallVector<int64_t> shape;
  Exprs iteration;
  for (auto [loop, range] : web.loops) {
    shape.push_back(range.size());
    iteration.push_back(getAffineDimExpr(loop, array.getContext()) - range.min);
  }
  llvm::append_range(shape, type.getShape());
  auto builder = OpBuilder::atBlockBegin(NestOp(model.nest).getBody());
  Value copy = createTemporary(builder, array.getLoc(), array, "_private",
                               shape, type.getElementType());
  auto getWord = [&](Reference reference) {
    return join(iteration, reference.access->subscripts.getResults());
  };
  for (Reference member : web.members)
    redirect(member.access->op, copy, getWord(member));

  for (const auto &[write, pieces] : web.outputs) {
    StmtOp writer = model.getStatement(write).op;
    Location location = write.access->op->getLoc();
    for (const IntSet &piece : pieces) {
      builder.setInsertionPointAfter(writer);
      Cursor cursor{&builder, location, writer.getCoordinates(),
                    model.getStatement(write).domain};
      builder.setInsertionPointToStart(cursor.emitIf(piece).getThenBlock());
      auto last = StmtOp::create(
          builder, location,
          (writer.getLabel() + ".last" + Twine(numCopies++)).str(),
          writer.getCoordinates());
      builder.setInsertionPointToStart(last.getBody());
      ValueRange coordinates = last.getBody()->getArguments();
      emitStore(builder, location,
                emitLoad(builder, location, copy, getWord(write), coordinates),
                array, write.access->subscripts.getResults(), coordinates);
    }
  }
}

LogicalResult privatize(func::FuncOp function) {
  SmallVector<NestOp> nests = llvm::to_vector(function.getOps<NestOp>());
  // Backwards, since privatising one nest can leave a value of an earlier dead.
  for (NestOp nest : llvm::reverse(nests)) {
    std::optional<WorkBudget> budget(std::in_place, getWorkLimit(nest));
    FailureOr<Model> model = Model::get(nest);
    if (failed(model))
      return failure();
    SmallVector<Web, 0> webs = findWebs(*model);
    for (Web &web : webs)
      planExpansion(*model, web);
    // Such a nest stays as it is, and the mapper warns of what that costs.
    if (WorkBudget::isSpent())
      continue;
    budget.reset();
    unsigned numCopies = 0;
    for (const Web &web : webs)
      if (!web.loops.empty())
        expand(*model, web, numCopies);
  }

  for (NestOp nest : nests)
    nest.walk(tidySubscripts);
  for (auto temporary :
       llvm::make_early_inc_range(function.getOps<memref::AllocOp>()))
    if (temporary.use_empty())
      temporary.erase();
  return success();
}

} // namespace mlir::grid
