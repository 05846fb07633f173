//===- Explain.cpp - A solution, and the search for it, in words ----------===//

#include "Explain.h"

#include "../Space/Topologies.h"
#include "Ranking.h"

#include "gridloom/Mapping/Notes.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

/// The nest of `solution` that takes the most steps.
static size_t getHeaviestNest(const Solution &solution) {
  return std::ranges::max_element(solution.nests, {},
                                  [](Solution::Nest nest) {
                                    return nest.candidate->getCost().steps;
                                  }) -
         solution.nests.begin();
}

static std::string describe(Solution::Nest nest) {
  const NestOption &option = nest.search->getPlaced().option;
  return option.rewrite.describe() + option.found.describe() +
         nest.candidate->choice.describe();
}

/// After the heaviest nest of the winner, or else after one that differs.
static std::string getName(const Solution &solution, const Solution &winner) {
  std::string name = getName(solution.join->topology);
  if (solution.nests.empty())
    return name;
  size_t heaviest = getHeaviestNest(winner);
  name += describe(solution.nests[heaviest]);
  auto [own, theirs] = std::ranges::mismatch(solution.nests, winner.nests);
  if (own == solution.nests.end() ||
      solution.nests[heaviest] != winner.nests[heaviest])
    return name;
  return llvm::formatv("{0}; nest {1} otherwise{2}", name,
                       own - solution.nests.begin() + 1, describe(*own));
}

static std::string getVerdict(const Solution &solution, const Solution &winner,
                              Capacity memory, Goal goal) {
  if (solution.fit == Solution::Fit::Overflows && solution.peak)
    return "needs " + solution.peak->size.describe() + " of memory";
  if (int64_t shortage = solution.getShortage())
    return "needs about " +
           Capacity{memory.amount + shortage, memory.unit}.describe() +
           " of memory";
  if (solution.countGuesses() > winner.countGuesses())
    return "too long to analyse";
  bool isExact = solution.figures && winner.figures;
  auto getValue = [&](const Solution &each) {
    return goal.getValue(isExact ? each.getCost() : each.getSum());
  };
  if (getValue(solution) < getValue(winner))
    return solution.fits() ? "beaten as a whole function"
                           : "the search ended before it was known to fit";
  return describeLoss(goal, getValue(solution), getValue(winner), isExact);
}

Ranking rankSolutions(const std::deque<Solution> &solutions,
                      const Solution &winner, Capacity memory, Goal goal,
                      bool wantsFront) {
  auto all = llvm::to_vector(llvm::make_pointer_range(solutions));
  std::ranges::sort(all, {}, [&](const Solution *each) {
    return std::tuple(each != &winner, !each->figures,
                      goal.getScore(each->getCost()), each->number);
  });

  Ranking ranking;
  for (const Solution *each : all)
    ranking.push_back(
        {getName(*each, winner), each->figures,
         each == &winner ? "" : getVerdict(*each, winner, memory, goal)});
  if (wantsFront)
    markFront(ranking, [&](size_t index) {
      return all[index]->fit == Solution::Fit::Confirmed;
    });
  return ranking;
}

/// Gives the warning and the note of a nest that runs on one processor. False
/// for any other nest.
static bool warnIfConfined(NestOp nest, Capacity need) {
  auto whole = nest.getOps<StmtOp>();
  if (whole.empty() || !isOpaque(*whole.begin()))
    return false;
  nest.setNote(("this nest runs on one processor, because " +
                nest.getNote().value_or("it is not affine"))
                   .str());
  emitWarning((*whole.begin()).getLoc(), nest.getNoteAttr().getValue())
      << "; that processor does all of its work, and needs " << need.describe()
      << " of memory";
  return true;
}

/// Where and when the heaviest statement runs, and which arrays move.
static std::string describePart(Solution::Nest nest, unsigned part, NestOp op) {
  // A nest that a rewrite made says what it is for.
  if (op.getNote())
    return op.getNoteAttr().str();
  StmtOp heaviest = nest.search->getPlaced().getHeaviestStatement(part, op);
  if (!heaviest)
    return "nothing runs";
  std::string text = describeMapping(heaviest, heaviest.getMappingAttr());
  for (const std::string &clause :
       describeArrays(getUsedArrays(op), nest.candidate->travelling[part]))
    text += "; " + clause;
  if (nest.candidate->times.isCoarsened)
    text += "; its steps are large so that the analysis ends soon, and more "
            "--effort gives a faster mapping";
  return text;
}

static void attachRivals(InFlightDiagnostic &remark, const Ranking &ranking) {
  constexpr size_t kRunnersUp = 3;
  for (const Contender &other :
       ArrayRef(ranking).drop_front().take_front(kRunnersUp))
    remark.attachNote() << "runner-up: " << describe(other) << ": "
                        << other.verdict;
  for (const Contender &each : ranking)
    if (each.isOnFront)
      remark.attachNote() << "unbeaten: " << describe(each);
}

void explain(const Solution &winner, ArrayRef<Fragment> fragments,
             const Ranking &ranking, Goal goal) {
  size_t heaviest = getHeaviestNest(winner);
  for (auto [index, nest, fragment] :
       llvm::enumerate(winner.nests, fragments)) {
    Capacity need = nest.search->room.left;
    need.amount = winner.peak ? winner.needs[index]
                              : nest.candidate->need +
                                    need.measure(nest.search->room.otherHomes);
    for (auto [part, each] : llvm::enumerate(fragment.nests)) {
      NestOp op = each;
      if (warnIfConfined(op, need))
        continue;
      std::string note = describePart(nest, part, op);
      bool tellsOfSearch = index == heaviest && ranking.size() > 1 &&
                           part == nest.search->getPlaced().getHeaviestPart();
      if (tellsOfSearch)
        note += llvm::formatv("; the best of {0} candidates by {1}",
                              ranking.size(), goal.getName());
      op.setNote(note);
      InFlightDiagnostic remark = emitRemark(op.getLoc(), note);
      if (tellsOfSearch)
        attachRivals(remark, ranking);
    }
  }
}

} // namespace mlir::grid
