//===- NestGraph.cpp - A function as distinct nests and arrays ------------===//

#include "NestGraph.h"
#include "../Tuning.h"

#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/IntEqClasses.h"

#include <map>

namespace mlir::grid {

bool DistinctNest::isSlow(double effort) const {
  return numLowered > 0 && static_cast<double>(sets.getWorkDone()) >
                               std::max(effort, 1.0) * kTuning.work *
                                   static_cast<double>(numLowered);
}

NestGraph::NestGraph(func::FuncOp function) : function(function) {
  DenseMap<Value, unsigned> numbers;
  for (auto [value, rule] :
       llvm::zip_equal(getArrays(function), getLayoutRules(function))) {
    numbers[value] = arrays.size();
    arrays.push_back({value, rule});
  }
  DenseMap<Operation *, unsigned> nestsBefore;
  for (Operation &op : function.getOps()) {
    nestsBefore[&op] = nests.size();
    hasPrimitives |= isPrimitive(&op);
    if (!isa<NestOp>(op))
      continue;
    Nest &nest = nests.emplace_back(cast<NestOp>(op));
    for (Value array : getSharedArrays(nest.op))
      ++arrays[nest.arrays.emplace_back(numbers.at(array))].numUsers;
  }
  for (const Array &array : arrays) {
    auto [first, last] = getLifetime(array.value);
    if (!array.value.getDefiningOp<memref::AllocOp>())
      lifetimes.emplace_back(0, nests.size());
    else if (first)
      lifetimes.emplace_back(nestsBefore.at(first),
                             nestsBefore.at(last->getNextNode()));
    else
      lifetimes.emplace_back(0, 0);
  }
  findDistinct();
}

/// Equal nests are solved together only if the function asks the same of their
/// arrays.
void NestGraph::findDistinct() {
  llvm::IntEqClasses classes(arrays.size());
  for (ArrayRef<unsigned> group :
       groupEqualNests(llvm::to_vector(function.getOps<NestOp>()))) {
    std::map<SmallVector<std::pair<LayoutRule, bool>>, unsigned> byDemands;
    for (unsigned member : group) {
      Nest &nest = nests[member];
      auto [entry, isNew] = byDemands.try_emplace(
          llvm::map_to_vector(nest.arrays,
                              [&](unsigned array) {
                                return std::pair(arrays[array].rule,
                                                 arrays[array].isShared());
                              }),
          distinct.size());
      if (isNew)
        distinct.emplace_back(nest.op);
      nest.distinct = entry->second;
      SmallVector<unsigned> &members = distinct[nest.distinct].members;
      members.push_back(member);
      for (auto [first, own] :
           llvm::zip_equal(nests[members.front()].arrays, nest.arrays))
        classes.join(first, own);
    }
  }
  classes.compress();
  numClasses = classes.getNumClasses();
  for (auto [number, array] : llvm::enumerate(arrays))
    array.layoutClass = classes[number];
}

LogicalResult
NestGraph::forEachDistinct(function_ref<LogicalResult(unsigned)> task) {
  return runTasks(function.getContext(), distinct.size(), [&](size_t index) {
    SetContext::Scope scope(distinct[index].sets);
    return reportSetErrors(distinct[index].isolated.getNest().getLoc(),
                           [&] { return task(index); });
  });
}

LogicalResult NestGraph::analyze(const SearchOptions &options) {
  // One processor needs no tree.
  SmallVector<Algorithm> named;
  if (getMachine(function).getGeometry().size() > 1)
    named = llvm::map_to_vector(options.algorithms,
                                std::mem_fn(&NamedAlgorithm::algorithm));
  return forEachDistinct([&](unsigned index) {
    DistinctNest &nest = distinct[index];
    WorkBudget budget(getWorkLimit(nest.isolated.getNest()) / 4);
    FailureOr<Model> model = Model::get(nest.isolated.getNest());
    if (failed(model))
      return failure();
    auto profile = std::make_unique<NestProfile>(std::move(*model));
    nest.anchors = listAnchors(profile->getModel());
    if (WorkBudget::isSpent())
      return success();
    nest.profile = std::move(profile);
    nest.sites = std::make_unique<RewriteSites>(nest.getModel(), named,
                                                options.reassociate);
    return success();
  });
}

double NestGraph::getOps(unsigned distinctNest) const {
  const DistinctNest &nest = distinct[distinctNest];
  double ops = 0;
  for (unsigned statement : llvm::seq(nest.anchors.size()))
    ops += nest.profile->getOps(statement);
  return ops * static_cast<double>(nest.members.size());
}

unsigned NestGraph::getHeaviest() const {
  unsigned heaviest = 0;
  for (unsigned index : llvm::seq(distinct.size()))
    if (getOps(index) > getOps(heaviest))
      heaviest = index;
  return heaviest;
}

int64_t NestGraph::getUsedExtent(ArrayRef<Value> wanted) const {
  int64_t extent = 0;
  for (const DistinctNest &nest : distinct)
    for (auto [index, statement] : llvm::enumerate(nest.getModel().statements))
      for (const Access &access :
           llvm::concat<const Access>(statement.reads, statement.writes))
        if (llvm::is_contained(wanted, nest.isolated.getOriginal(access.array)))
          for (AffineExpr subscript : access.subscripts.getResults())
            extent = std::max(
                extent,
                getInterval(subscript, nest.profile->getRanges(index)).size());
  return extent;
}

SmallVector<std::pair<Footprint, Footprint>>
NestGraph::getLiveHomes(ArrayRef<AffineMap> layouts) const {
  SmallVector<Footprint> sizes;
  SmallVector<Footprint> changes(nests.size() + 1);
  for (auto [array, layout, lifetime] :
       llvm::zip_equal(arrays, layouts, lifetimes)) {
    sizes.push_back(getHomeSize(array.value, layout));
    changes[lifetime.first] += sizes.back();
    changes[lifetime.second] -= sizes.back();
  }
  SmallVector<std::pair<Footprint, Footprint>> homes;
  Footprint live;
  for (auto [nest, change] : llvm::zip(nests, changes)) {
    auto &[own, others] = homes.emplace_back(Footprint(), live += change);
    for (unsigned array : nest.arrays)
      own += sizes[array];
    others -= own;
  }
  return homes;
}

bool NestGraph::hasSlowNest(double effort) const {
  return llvm::any_of(
      distinct, [&](const DistinctNest &nest) { return nest.isSlow(effort); });
}

uint64_t NestGraph::getWorkDone() const {
  uint64_t work = 0;
  for (const DistinctNest &nest : distinct)
    work += nest.sets.getWorkDone() + nest.otherWork +
            nest.numLowered * kTuning.workPerCandidate;
  return work;
}

uint64_t NestGraph::countLowered() const {
  return llvm::sum_of(
      llvm::map_range(distinct, std::mem_fn(&DistinctNest::numLowered)));
}

} // namespace mlir::grid
