//===- Dataflow.cpp - Which value each read sees --------------------------===//

#include "IslBridge.h"
#include "gridloom/Polyhedral/Model.h"

#include <isl/flow.h>

namespace mlir::grid {

namespace {
struct OrderedAccess {
  Reference reference;
  const Statement *statement;
  /// Reads come before writes within an instance.
  size_t position;

  bool operator<(const OrderedAccess &other) const {
    return std::tie(reference.statement, position) <
           std::tie(other.reference.statement, other.position);
  }
};

/// The user data by which isl's dataflow analysis identifies an access.
struct FlowEnd {
  /// For each other access, by number: twice the loops that both share, plus
  /// one if this one comes first in the source.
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
static bool covers(const OrderedAccess &write, const OrderedAccess &access) {
  const Statement &a = *access.statement;
  const Statement &b = *write.statement;
  return write.reference.access->subscripts ==
             access.reference.access->subscripts &&
         getCommonDepth(a, b) == a.getDepth() && a.domain.isSubsetOf(b.domain);
}

/// The first of `writes` that stands after `access`.
static const OrderedAccess *findNext(ArrayRef<OrderedAccess> writes,
                                     const OrderedAccess &access) {
  return llvm::partition_point(
      writes, [&](const OrderedAccess &write) { return !(access < write); });
}

/// If an earlier write covers `read`, only the writes from that one up to
/// `read` can supply its value.
static ArrayRef<OrderedAccess>
getVisibleWrites(const OrderedAccess &read, ArrayRef<OrderedAccess> writes) {
  const OrderedAccess *end = findNext(writes, read);
  for (const OrderedAccess *write = end; write != writes.begin();)
    if (covers(*--write, read))
      return {write, end};
  return writes;
}

static void addFlows(Model &model, const OrderedAccess &read,
                     ArrayRef<OrderedAccess> writes) {
  if (writes.empty()) {
    model.inputs.push_back({read.reference, read.statement->domain});
    return;
  }
  SmallVector<OrderedAccess> all = {read};
  llvm::append_range(all, writes);
  SmallVector<IntSet> domains;
  Exprs subscripts;
  SmallVector<int> orders;
  for (const OrderedAccess &a : all) {
    domains.push_back(a.statement->domain);
    llvm::append_range(subscripts, a.reference.access->subscripts.getResults());
    for (const OrderedAccess &b : all)
      orders.push_back(
          2 * static_cast<int>(getCommonDepth(*a.statement, *b.statement)) +
          (a < b));
  }
  SetList found = SetEngine::getCurrent()
                      .memoize(computeFlows, ArrayRef(domains),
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

/// If a later write covers `access`, only the writes up to that one can be the
/// next to its word.
static ArrayRef<OrderedAccess> getNextWrites(const OrderedAccess &access,
                                             ArrayRef<OrderedAccess> writes) {
  const OrderedAccess *begin = findNext(writes, access);
  for (const OrderedAccess *write = begin; write != writes.end(); ++write)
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

/// Records the writes that overwrite `access`. If it is a write itself, returns
/// its instances that are never overwritten.
static IntSet addOverwrites(Model &model, const OrderedAccess &access,
                            ArrayRef<OrderedAccess> writes, bool isWrite) {
  IntSet surviving = access.statement->domain;
  for (const OrderedAccess &write : getNextWrites(access, writes)) {
    Dependence found = model.getOverwrites(access.reference, write.reference);
    if (found.pairs.isEmpty())
      continue;
    if (isWrite)
      surviving = surviving - found.pairs.image(surviving.getDims());
    model.overwrites.push_back(std::move(found));
  }
  return surviving;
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

  SmallVector<OrderedAccess> reads;
  llvm::MapVector<Value, SmallVector<OrderedAccess>> writes;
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

  for (OrderedAccess &read : reads) {
    SmallVector<OrderedAccess> &sameArray =
        writes[read.reference.access->array];
    addFlows(model, read, getVisibleWrites(read, sameArray));
    addOverwrites(model, read, sameArray, /*isWrite=*/false);
  }
  for (auto &[array, sameArray] : writes) {
    for (const OrderedAccess &write : sameArray) {
      IntSet surviving =
          addOverwrites(model, write, sameArray, /*isWrite=*/true);
      if (!surviving.isEmpty())
        model.outputs.push_back({write.reference, surviving.coalesce()});
    }
  }
  return model;
}

} // namespace mlir::grid
