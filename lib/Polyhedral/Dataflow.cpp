//===- Dataflow.cpp - Which value each read sees --------------------------===//

#include "IslBridge.h"
#include "gridloom/Polyhedral/Model.h"

#include <isl/flow.h>

namespace mlir::grid {

namespace {
/// What isl's dataflow analysis knows an access by.
struct Tag {
  Reference reference;
  const Statement *statement;
  /// Reads come before writes within an instance.
  size_t position;
};

/// Where the flows into one read are gathered.
struct FlowSink {
  Model &model;
  const Tag &read;
};
} // namespace

/// Twice the loops that two accesses share, plus one if `first` is written
/// before `second`.
static int compareTags(void *first, void *second) {
  const Tag &a = *static_cast<const Tag *>(first);
  const Tag &b = *static_cast<const Tag *>(second);
  bool before = std::tie(a.reference.statement, a.position) <
                std::tie(b.reference.statement, b.position);
  return 2 * static_cast<int>(getCommonDepth(*a.statement, *b.statement)) +
         (before ? 1 : 0);
}

static isl_map *getAccessMap(const Tag &tag) {
  return isl_map_intersect_domain(
      isl_map_from_multi_aff(
          IslBridge::toMultiAff(tag.reference.access->subscripts.getResults(),
                                tag.statement->getDepth())),
      IslBridge::copy(tag.statement->domain));
}

static isl_stat addFlow(isl_map *pairs, int, void *source, void *user) {
  auto &sink = *static_cast<FlowSink *>(user);
  const Tag &write = *static_cast<const Tag *>(source);
  IntSet set = IslBridge::wrap(sink.model.nest.getContext(),
                               write.statement->getDepth() +
                                   sink.read.statement->getDepth(),
                               IslBridge::flatten(pairs));
  if (!set.isEmpty())
    sink.model.flows.push_back(
        {write.reference, sink.read.reference, set.coalesce()});
  return isl_stat_ok;
}

static void addFlows(Model &model, Tag &read, MutableArrayRef<Tag> writes) {
  IntSet inputs = read.statement->domain;
  if (!writes.empty()) {
    isl_access_info *info =
        isl_access_info_alloc(getAccessMap(read), &read, compareTags,
                              static_cast<int>(writes.size()));
    for (Tag &write : writes)
      info = isl_access_info_add_source(info, getAccessMap(write), /*must=*/1,
                                        &write);
    isl_flow *flow = isl_access_info_compute_flow(info);
    FlowSink sink{model, read};
    isl_flow_foreach(flow, addFlow, &sink);
    inputs = IslBridge::wrap(
                 inputs.getContext(), inputs.getNumDims(),
                 isl_map_domain(isl_flow_get_no_source(flow, /*must=*/1)))
                 .coalesce();
    isl_flow_free(flow);
  }
  if (!inputs.isEmpty())
    model.inputs.push_back({read.reference, inputs});
}

/// The pairs in which `write` comes after `first`, at the same word.
static IntSet getOverwrites(const Tag &first, const Tag &write) {
  const Statement &a = *first.statement;
  const Statement &b = *write.statement;
  unsigned count = a.getDepth() + b.getDepth();
  Exprs x = a.domain.getDims();
  Exprs y = a.domain.getDims(a.getDepth(), b.getDepth());
  unsigned length = 2 * std::max(a.getDepth(), b.getDepth()) + 1;
  return (a.domain.widen(count) & b.domain.preimage(count, y))
      .whereEqual(applyMap(first.reference.access->subscripts, x),
                  applyMap(write.reference.access->subscripts, y))
      .whereBefore(a.getSourceOrder(x, length), b.getSourceOrder(y, length));
}

/// Records what overwrites `access`, and returns the instances that nothing
/// does if it is a write itself.
static IntSet addOverwrites(Model &model, const Tag &access,
                            ArrayRef<Tag> writes, bool isWrite) {
  IntSet lasting = access.statement->domain;
  for (const Tag &write : writes) {
    IntSet pairs = getOverwrites(access, write);
    if (pairs.isEmpty())
      continue;
    if (isWrite)
      lasting = lasting - pairs.image(lasting.getDims());
    model.overwrites.push_back(
        {access.reference, write.reference, std::move(pairs)});
  }
  return lasting;
}

FailureOr<Model> Model::getForCopy(NestOp nest, const Model &original) {
  FailureOr<SmallVector<Statement, 0>> statements = getStatements(nest);
  // Only a spent budget loses statements.
  if (failed(statements) || statements->size() != original.statements.size())
    return failure();
  Model model;
  model.nest = nest;
  model.statements = std::move(*statements);
  DenseMap<const Access *, const Access *> copies;
  for (auto [from, to] : llvm::zip_equal(original.statements, model.statements))
    for (auto [old, copy] :
         llvm::zip(llvm::concat<const Access>(from.reads, from.writes),
                   llvm::concat<const Access>(to.reads, to.writes)))
      copies[&old] = &copy;
  auto rebind = [&](Reference old) {
    return Reference{old.statement, copies.at(old.access)};
  };
  for (auto list : {&Model::flows, &Model::overwrites})
    for (const auto &[source, sink, pairs] : original.*list)
      (model.*list).push_back({rebind(source), rebind(sink), pairs});
  for (auto list : {&Model::inputs, &Model::outputs})
    for (const auto &[reference, points] : original.*list)
      (model.*list).push_back({rebind(reference), points});
  return model;
}

FailureOr<Model> Model::get(NestOp nest) {
  FailureOr<SmallVector<Statement, 0>> statements = getStatements(nest);
  if (failed(statements))
    return failure();
  Model model;
  model.nest = nest;
  model.statements = std::move(*statements);

  SmallVector<Tag> reads;
  llvm::MapVector<Value, SmallVector<Tag>> writes;
  for (auto [index, statement] : llvm::enumerate(model.statements)) {
    auto number = static_cast<unsigned>(index);
    for (const Access &read : statement.reads) {
      // A repeated load sees the same value, so one of them stands for all.
      if (llvm::none_of(ArrayRef(statement.reads.data(), &read),
                        [&](const Access &earlier) {
                          return earlier.array == read.array &&
                                 earlier.subscripts == read.subscripts;
                        }))
        reads.push_back({{number, &read}, &statement, 0});
    }
    for (auto [position, write] : llvm::enumerate(statement.writes))
      writes[write.array].push_back(
          {{number, &write}, &statement, position + 1});
  }

  for (Tag &read : reads) {
    SmallVector<Tag> &sameArray = writes[read.reference.access->array];
    addFlows(model, read, sameArray);
    addOverwrites(model, read, sameArray, /*isWrite=*/false);
  }
  for (auto &[array, sameArray] : writes) {
    for (const Tag &write : sameArray) {
      IntSet lasting = addOverwrites(model, write, sameArray, /*isWrite=*/true);
      if (!lasting.isEmpty())
        model.outputs.push_back({write.reference, lasting.coalesce()});
    }
  }
  return model;
}

} // namespace mlir::grid
