//===- Dataflow.cpp - Which value each read sees --------------------------===//

#include "IslBridge.h"
#include "gridloom/Polyhedral/Model.h"

#include <isl/flow.h>

namespace mlir::grid {

namespace {
struct Tag {
  Reference reference;
  const Statement *statement;
  /// Reads come before writes within an instance.
  size_t position;

  bool operator<(const Tag &other) const {
    return std::tie(reference.statement, position) <
           std::tie(other.reference.statement, other.position);
  }
};

/// What isl's dataflow analysis knows an access by.
struct FlowEnd {
  /// Against the access with each number: twice the loops that they share, plus
  /// one if this one is written first.
  ArrayRef<int> orders;
  size_t number;
  /// From the instances of a write to those of the read that see them.
  isl_set *pairs = nullptr;
};
} // namespace

/// The first of `domains` is that of a read and the others are those of writes.
/// `subscripts` has those of each in turn. Gives the instances that see none of
/// the writes, and then the pairs for each write.
static SmallVector<isl_set *> computeFlows(SmallVector<isl_set *> domains,
                                           ArrayRef<AffineExpr> subscripts,
                                           ArrayRef<int> orders) {
  size_t count = domains.size();
  size_t rank = subscripts.size() / count;
  SmallVector<FlowEnd> ends;
  SmallVector<isl_map *> words;
  for (auto [number, domain] : llvm::enumerate(domains)) {
    ends.push_back({orders.slice(number * count, count), number});
    isl_multi_aff *word =
        IslBridge::toMultiAff(subscripts.slice(number * rank, rank),
                              isl_set_dim(domain, isl_dim_set));
    words.push_back(
        isl_map_intersect_domain(isl_map_from_multi_aff(word), domain));
  }
  auto compare = [](void *first, void *second) {
    return static_cast<FlowEnd *>(first)
        ->orders[static_cast<FlowEnd *>(second)->number];
  };
  isl_access_info *info = isl_access_info_alloc(
      words.front(), ends.data(), compare, static_cast<int>(count - 1));
  for (size_t k = 1; k < count; ++k)
    info = isl_access_info_add_source(info, words[k], /*must=*/1, &ends[k]);
  isl_flow *flow = isl_access_info_compute_flow(info);
  auto record = [](isl_map *pairs, int, void *write, void *) {
    static_cast<FlowEnd *>(write)->pairs = IslBridge::flatten(pairs);
    return isl_stat_ok;
  };
  isl_flow_foreach(flow, record, nullptr);
  ends.front().pairs = isl_map_domain(isl_flow_get_no_source(flow, /*must=*/1));
  isl_flow_free(flow);
  return llvm::map_to_vector<6>(
      ends, [](const FlowEnd &end) { return isl_set_coalesce(end.pairs); });
}

/// Whether `write` touches the word of each instance of `access`, in the same
/// iteration of the same loops.
static bool covers(const Tag &write, const Tag &access) {
  const Statement &a = *access.statement;
  const Statement &b = *write.statement;
  return write.reference.access->subscripts ==
             access.reference.access->subscripts &&
         getCommonDepth(a, b) == a.getDepth() && a.domain.isSubsetOf(b.domain);
}

/// The first of `writes` that stands after `access`.
static const Tag *findNext(ArrayRef<Tag> writes, const Tag &access) {
  return llvm::partition_point(
      writes, [&](const Tag &write) { return !(access < write); });
}

/// Leaves out the writes that one which covers `read` hides from it.
static ArrayRef<Tag> getVisibleWrites(const Tag &read, ArrayRef<Tag> writes) {
  const Tag *end = findNext(writes, read);
  for (const Tag *write = end; write != writes.begin();)
    if (covers(*--write, read))
      return {write, end};
  return writes;
}

static void addFlows(Model &model, const Tag &read, ArrayRef<Tag> writes) {
  if (writes.empty()) {
    model.inputs.push_back({read.reference, read.statement->domain});
    return;
  }
  SmallVector<Tag> all = {read};
  llvm::append_range(all, writes);
  SmallVector<IntSet> domains;
  Exprs subscripts;
  SmallVector<int> orders;
  for (const Tag &a : all) {
    domains.push_back(a.statement->domain);
    llvm::append_range(subscripts, a.reference.access->subscripts.getResults());
    for (const Tag &b : all)
      orders.push_back(
          2 * static_cast<int>(getCommonDepth(*a.statement, *b.statement)) +
          (a < b));
  }
  SetList found = SetEngine::getCurrent()
                      .ask(computeFlows, ArrayRef(domains),
                           ArrayRef(subscripts), ArrayRef(orders))
                      .value_or(SetList(all.size()));
  MLIRContext *context = model.nest.getContext();
  unsigned depth = read.statement->getDepth();
  for (auto [write, node] : llvm::zip_equal(writes, llvm::drop_begin(found)))
    if (IntSet pairs =
            IslBridge::wrap(context, write.statement->getDepth() + depth, node);
        !pairs.isEmpty())
      model.flows.push_back({write.reference, read.reference, pairs});
  if (IntSet inputs = IslBridge::wrap(context, depth, found.front());
      !inputs.isEmpty())
    model.inputs.push_back({read.reference, inputs});
}

/// Leaves out the writes that come only after one which covers `access`.
static ArrayRef<Tag> getNextWrites(const Tag &access, ArrayRef<Tag> writes) {
  const Tag *begin = findNext(writes, access);
  for (const Tag *write = begin; write != writes.end(); ++write)
    if (covers(*write, access))
      return {begin, write + 1};
  return writes;
}

Dependence Model::getOverwrites(Reference first, Reference write) const {
  const Statement &a = getStatement(first);
  const Statement &b = getStatement(write);
  unsigned count = a.getDepth() + b.getDepth();
  Exprs x = a.domain.getDims();
  Exprs y = a.domain.getDims(a.getDepth(), b.getDepth());
  unsigned length = 2 * std::max(a.getDepth(), b.getDepth()) + 1;
  IntSet pairs = (a.domain.widen(count) & b.domain.preimage(count, y))
                     .whereEqual(first.access->subscripts.getResults(),
                                 applyMap(write.access->subscripts, y));
  if (!pairs.isEmpty())
    pairs = pairs.whereBefore(a.getSourceOrder(x, length),
                              b.getSourceOrder(y, length));
  return {first, write, pairs};
}

/// Records what overwrites `access`, and returns the instances that nothing
/// does if it is a write itself.
static IntSet addOverwrites(Model &model, const Tag &access,
                            ArrayRef<Tag> writes, bool isWrite) {
  IntSet lasting = access.statement->domain;
  for (const Tag &write : getNextWrites(access, writes)) {
    Dependence found = model.getOverwrites(access.reference, write.reference);
    if (found.pairs.isEmpty())
      continue;
    if (isWrite)
      lasting = lasting - found.pairs.image(lasting.getDims());
    model.overwrites.push_back(std::move(found));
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
    addFlows(model, read, getVisibleWrites(read, sameArray));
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
