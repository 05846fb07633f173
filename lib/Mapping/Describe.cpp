//===- Describe.cpp - A mapping, and the search for it, in words ----------===//

#include "Describe.h"
#include "Topologies.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Machine/Wording.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace mlir::grid {

static void describeStatement(raw_ostream &os, StmtOp op, MappingAttr mapping) {
  AffineNames names{getLoopNames(op),
                    getProcessorNames(getNumCoordinates(mapping.getCurve()))};
  SmallVector<std::string> axes = {"on rows", "on columns"};
  if (mapping.getCurve() != Curve::None)
    axes = {"along " + getName(mapping.getCurve()).str()};

  SmallVector<std::string> spread;
  for (auto [axis, expr] : llvm::zip(axes, mapping.getPlace().getResults())) {
    SmallVector<std::string> loops;
    for (auto [loop, name] : llvm::enumerate(names.dims))
      if (expr.isFunctionOfDim(loop))
        loops.push_back(name);
    if (!loops.empty())
      spread.push_back(listInWords(loops, "and") + " " + axis);
  }
  os << op.getLabel();
  if (spread.empty())
    os << " runs on one processor";
  else
    os << " runs with " << listInWords(spread, "and");
  if (mapping.getTime().isConstant())
    return;
  os << ", at time (";
  llvm::interleaveComma(
      mapping.getTime().getResults(), os,
      [&](AffineExpr entry) { printAffine(os, entry, names); });
  os << ')';
}

std::string describeNest(const Trial &trial, size_t nest) {
  const Candidate &candidate = trial.getCandidate();
  const Model &model = candidate.getSubject().nests[nest].getModel();
  if (model.statements.empty())
    return "nothing runs";
  std::string text;
  llvm::raw_string_ostream os(text);
  ArrayRef<double> steps = candidate.getEstimate(nest).statementSteps;
  size_t heaviest = llvm::max_element(steps) - steps.begin();
  describeStatement(os, model.statements[heaviest].op,
                    candidate.getPlan(nest).mappings[heaviest]);

  std::set<std::string> travelling;
  std::set<std::string> staying;
  trial.getNest(nest).walk([&](TransferOpInterface transfer) {
    travelling.insert(getName(transfer.getArray()));
  });
  for (const Statement &statement : model.statements)
    for (const Access &access :
         llvm::concat<const Access>(statement.reads, statement.writes))
      if (!isPrivate(access.array) &&
          !travelling.contains(getName(access.array)))
        staying.insert(getName(access.array));
  auto list = [&](const std::set<std::string> &arrays, StringRef verb) {
    if (!arrays.empty())
      os << "; " << listInWords(arrays, "and") << ' ' << verb
         << (arrays.size() == 1 ? "s" : "");
  };
  list(staying, "stay");
  list(travelling, "travel");
  return text;
}

/// The figures of an entry, or what it would cost at best.
static const Forecast &getCost(const Entry &entry) {
  return entry.trial ? entry.cost : entry.hope;
}

static std::string getVerdict(const Entry &entry, const Entry &winner,
                              Goal goal) {
  if (entry.state == Entry::State::Overflows)
    return llvm::formatv("needs at least {0} words of memory",
                         entry.trial->getPeak().words);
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
