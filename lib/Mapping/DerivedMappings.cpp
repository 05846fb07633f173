//===- DerivedMappings.cpp - One mapping, for a whole nest ----------------===//

#include "DerivedMappings.h"

#include "gridloom/Analysis/Legality.h"

namespace mlir::grid {

/// The only loop that `subscript` depends on, if there is one.
static std::optional<unsigned> getSoleLoop(AffineExpr subscript) {
  SetVector<unsigned> loops;
  subscript.walk([&](AffineExpr part) {
    if (auto dim = dyn_cast<AffineDimExpr>(part))
      loops.insert(dim.getPosition());
  });
  return loops.size() == 1 ? std::optional(loops.front()) : std::nullopt;
}

/// Pairs loops that run along the same dimension of an array. A loop serves
/// once, unless it is `shared`, as the pivot's loop is in a factorisation.
static void pairBySubscripts(const Access &led, const Access &own,
                             unsigned shared, Exprs &iteration) {
  if (led.array != own.array)
    return;
  for (auto [theirs, ours] : llvm::zip_equal(led.subscripts.getResults(),
                                             own.subscripts.getResults())) {
    std::optional<unsigned> target = getSoleLoop(theirs);
    std::optional<unsigned> loop = getSoleLoop(ours);
    if (!target || !loop || iteration[*target])
      continue;
    AffineExpr variable = getAffineDimExpr(*loop, ours.getContext());
    if (*loop < shared || !llvm::is_contained(iteration, variable))
      iteration[*target] = variable;
  }
}

/// The loop of `statement` that stands for each loop of `leader`, or null.
static Exprs pairLoops(const Statement &leader, const Statement &statement) {
  unsigned shared = getCommonDepth(leader, statement);
  Exprs iteration = statement.domain.getDims(0, shared);
  iteration.resize(leader.getDepth());
  for (const Access &led : leader.writes)
    for (const Access &own : statement.writes)
      pairBySubscripts(led, own, shared, iteration);
  // What is only read says nothing of where a shared loop should run.
  for (const Access &led :
       llvm::concat<const Access>(leader.writes, leader.reads))
    for (const Access &own :
         llvm::concat<const Access>(statement.writes, statement.reads))
      pairBySubscripts(led, own, /*shared=*/0, iteration);
  for (AffineExpr variable : statement.domain.getDims()) {
    auto *open = llvm::find(iteration, AffineExpr());
    if (open != iteration.end() && !llvm::is_contained(iteration, variable))
      *open = variable;
  }
  return iteration;
}

static const AddedStatement *findAdded(ArrayRef<AddedStatement> added,
                                       const Statement &statement) {
  const auto *found =
      std::ranges::find(added, statement.op, &AddedStatement::op);
  return found == added.end() ? nullptr : found;
}

DerivedMappings::DerivedMappings(const Model &model, const Statement &leader,
                                 ArrayRef<AddedStatement> added)
    : model(model), leader(leader), added(added) {
  SmallVector<Interval> own = leader.getRanges();
  ranges = own;
  for (const Statement &statement : model.statements) {
    const AddedStatement *settled = findAdded(added, statement);
    Exprs &iteration = iterations.emplace_back(
        settled ? settled->iteration : pairLoops(leader, statement));
    for (auto [value, ends, all] : llvm::zip_equal(iteration, own, ranges)) {
      if (!value)
        value =
            getAffineConstantExpr(&statement < &leader ? ends.min : ends.max,
                                  leader.domain.getContext());
      Interval range = statement.domain.getRange(value);
      all = {std::min(all.min, range.min), std::max(all.max, range.max)};
    }
  }
}

SmallVector<MappingAttr>
DerivedMappings::arrange(MappingAttr mapping, ArrayRef<AffineExpr> time,
                         std::optional<unsigned> turn) const {
  MLIRContext *context = mapping.getContext();
  SmallVector<MappingAttr> mappings;
  for (auto [index, statement, iteration] :
       llvm::enumerate(model.statements, iterations)) {
    Exprs own(time);
    for (AffineExpr &entry : own)
      entry = entry.replaceDims(iteration);
    if (turn)
      own.insert(own.begin() + *turn,
                 getAffineConstantExpr(static_cast<int64_t>(index), context));
    Exprs place = applyMap(mapping.getPlace(), iteration);
    if (const AddedStatement *settled = findAdded(added, statement)) {
      place.assign(settled->place.getResults());
      // The values of the innermost kept loop follow one another down a chain.
      auto slices = llvm::make_filter_range(
          llvm::reverse(settled->iteration),
          [](AffineExpr loop) { return loop != nullptr; });
      if (settled->hop)
        own.push_back(settled->hop + *slices.begin());
    }
    mappings.push_back(MappingAttr::get(
        context, mapping.getCurve(),
        AffineMap::get(statement.getDepth(), 0, place, context),
        AffineMap::get(statement.getDepth(), place.size(), own, context),
        &statement == &leader ? mapping.getOrder() : ArrayRef<unsigned>()));
  }
  return mappings;
}

/// No time can mend an order that breaks a dependence, so that does not count.
static unsigned countBroken(const Model &model,
                            SmallVector<MappingAttr> mappings) {
  for (MappingAttr &mapping : mappings)
    mapping = MappingAttr::get(mapping.getContext(), mapping.getCurve(),
                               mapping.getPlace(), mapping.getTime(), {});
  return countViolations(model, mappings);
}

/// The times in which processors along an axis, or both, wait for one another.
/// Those that let the wavefronts of successive steps overlap come first.
static SmallVector<Exprs> getWavefronts(AffineMap time) {
  AffineExpr row;
  AffineExpr col;
  bindSymbols(time.getContext(), row, col);
  ArrayRef<AffineExpr> steps = time.getResults();
  SmallVector<Exprs> wavefronts;
  for (AffineExpr delay : {col, row, row + col}) {
    if (!steps.empty())
      wavefronts.push_back(join(steps.drop_back(), steps.back() + delay));
    wavefronts.push_back(join(steps, delay));
  }
  return wavefronts;
}

SmallVector<MappingAttr> DerivedMappings::extend(MappingAttr mapping,
                                                 bool maySkew) const {
  SmallVector<Exprs> times = {Exprs(mapping.getTime().getResults())};
  if (maySkew)
    llvm::append_range(times, getWavefronts(mapping.getTime()));
  bool isAlone = model.statements.size() == 1;

  SmallVector<MappingAttr> nearest;
  unsigned fewest = std::numeric_limits<unsigned>::max();
  for (const Exprs &time : times) {
    // The later the statements take turns, the closer they stay to the time
    // that was asked for. One with an order of its own cannot share a step.
    SmallVector<std::optional<unsigned>> turns;
    if (isAlone || mapping.getOrder().empty())
      turns.emplace_back();
    if (!isAlone)
      llvm::append_range(turns,
                         llvm::reverse(llvm::seq<unsigned>(time.size() + 1)));
    for (std::optional<unsigned> turn : turns) {
      SmallVector<MappingAttr> mappings = arrange(mapping, time, turn);
      unsigned broken = countBroken(model, mappings);
      if (broken == 0)
        return mappings;
      // An error should speak of the time that the user wrote.
      if (&time == times.begin() && broken < fewest) {
        fewest = broken;
        nearest = std::move(mappings);
      }
    }
  }
  return nearest;
}

} // namespace mlir::grid
