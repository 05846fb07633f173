//===- Describe.cpp - A mapping, and the search for it, in words ----------===//

#include "Describe.h"

#include "gridloom/Mapping/Notes.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

std::string describeNest(const Trial &trial, size_t nest) {
  const Candidate &candidate = trial.getCandidate();
  const Model &model = candidate.getSubject().nests[nest].getModel();
  if (model.statements.empty())
    return "nothing runs";
  ArrayRef<double> steps = candidate.getEstimate(nest).statementSteps;
  size_t heaviest = llvm::max_element(steps) - steps.begin();
  std::string text =
      describeMapping(model.statements[heaviest].op,
                      candidate.getPlan(nest).mappings[heaviest]);
  for (const std::string &clause : describeArrays(trial.getNest(nest)))
    text += "; " + clause;
  return text;
}

/// The figures of an entry, or what it would cost at best.
static const Forecast &getCost(const Entry &entry) {
  return entry.trial ? entry.cost : entry.hope;
}

static std::string getVerdict(const Entry &entry, const Entry &winner,
                              Goal goal) {
  if (entry.state == Entry::State::Overflows)
    return "needs at least " + entry.trial->getPeak().size.describe() +
           " of memory";
  if (entry.state == Entry::State::TooIntricate)
    return "too intricate to analyse";
  double value = goal.getValue(getCost(entry));
  double best = goal.getValue(winner.cost);
  if (entry.figures && value == best)
    return ("ties on " + goal.getName() + ", and is no better otherwise").str();
  std::string ratio = llvm::formatv("{0:f2} times the {1}",
                                    (value + 1) / (best + 1), goal.getName());
  if (entry.figures)
    return ratio;
  return (entry.trial ? "estimated at " : "not tried; estimated at ") + ratio;
}

Ranking rankEntries(const Search &search, const Entry &winner,
                    ArrayRef<const Entry *> front, Goal goal) {
  // Those that were costed come first. Of the others, only placements count.
  SmallVector<std::pair<std::tuple<bool, bool, double, size_t>, const Entry *>>
      ranked;
  for (auto [index, entry] : llvm::enumerate(search.getEntries()))
    if (entry.trial || (!entry.parent && entry.isOpen()))
      ranked.push_back({{&entry != &winner, !entry.figures,
                         goal.getBlend(getCost(entry)), index},
                        &entry});
  llvm::sort(ranked, llvm::less_first());

  Ranking ranking;
  for (const Entry *entry : llvm::make_second_range(ranked))
    ranking.push_back({entry->getName(), entry->figures,
                       entry == &winner ? "" : getVerdict(*entry, winner, goal),
                       llvm::is_contained(front, entry)});
  return ranking;
}

std::string describe(const Contender &contender) {
  if (!contender.figures)
    return contender.name;
  return llvm::formatv("{0} (energy {1}, depth {2}, steps {3})", contender.name,
                       contender.figures->energy, contender.figures->depth,
                       contender.figures->steps);
}

} // namespace mlir::grid
