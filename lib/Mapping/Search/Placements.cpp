//===- Placements.cpp - The best placements of one nest -------------------===//

#include "Placements.h"
#include "LinearProgram.h"
#include "Search.h"

#include <map>

namespace mlir::grid {

using Options = PlacementSpace::Options;
using Term = NestProfile::Term;
using TermsByMaps =
    std::map<std::pair<unsigned, unsigned>, SmallVector<const Term *>>;

/// The option of a map that a descent has not reached yet.
static constexpr unsigned kOpen = ~0U;

namespace {
class PlacementSearch final : public Search<Options> {
public:
  PlacementSearch(const NestProfile &profile, const PlacementSpace &space,
                  Goal goal, const SearchSettings &settings);

  Scored offer(Options point) override;
  FoundPlacements getFound();

private:
  Scored sample() override;
  Options mutate(Options point) override;
  Options cross(Options child, const Options &other) override;
  void searchPruned() override;
  void enumerate() override;
  llvm::Error solveIntegerProgram() override;

  size_t countOptions(unsigned map) const { return space.options[map].size(); }
  Metrics price(const Term &term, unsigned from, unsigned to) const {
    return profile.price(space.topology, term, space.options[term.from][from],
                         space.options[term.to][to]);
  }
  /// The sum of those of `terms` whose maps `point` has chosen.
  Metrics price(ArrayRef<const Term *> terms, const Options &point) const;
  /// `sum` plus the terms of `map`, unless that scores no better than `least`.
  std::optional<Metrics> priceBelow(double least, Metrics sum, unsigned map,
                                    const Options &point);
  Options descend(ArrayRef<std::pair<unsigned, unsigned>> given);
  std::vector<Options> shortlist(const Options &start,
                                 const TermsByMaps &pairs) const;

  const NestProfile &profile;
  const PlacementSpace &space;
  Goal goal;
  SmallVector<const Term *> allTerms;
  /// By map.
  std::vector<SmallVector<const Term *>> terms;
  /// The maps that have a choice, those nearest the lead first.
  SmallVector<unsigned> order;
  /// By the option of the lead.
  std::map<unsigned, Scored> best;
};
} // namespace

PlacementSearch::PlacementSearch(const NestProfile &profile,
                                 const PlacementSpace &space, Goal goal,
                                 const SearchSettings &settings)
    : Search(settings, settings.strategy == Strategy::Pruned
                           ? std::numeric_limits<int64_t>::max()
                           : kTuning.placementBudget),
      profile(profile), space(space), goal(goal), terms(space.options.size()) {
  // The estimate knows no depth, which tends to follow the energy.
  if (goal.countsMessages())
    this->goal.objective = Objective::EnergySteps;
  for (const Term &term : profile.getTerms()) {
    allTerms.push_back(&term);
    terms[term.from].push_back(&term);
    if (term.to != term.from)
      terms[term.to].push_back(&term);
  }
  SetVector<unsigned> reached;
  reached.insert(space.lead);
  for (size_t next = 0, start = 0; next < terms.size(); ++next) {
    while (next == reached.size())
      reached.insert(start++);
    for (const Term *term : terms[reached[next]])
      reached.insert_range(ArrayRef{term->from, term->to});
  }
  order = llvm::filter_to_vector(
      reached, [&](unsigned map) { return countOptions(map) > 1; });
}

Metrics PlacementSearch::price(ArrayRef<const Term *> terms,
                               const Options &point) const {
  Metrics sum;
  for (const Term *term : terms)
    if (point[term->from] != kOpen && point[term->to] != kOpen)
      sum += price(*term, point[term->from], point[term->to]);
  return sum;
}

/// A change must gain more than rounding can explain, so that of equal options
/// the likeliest stays.
static bool isBetter(double score, double best) {
  return score < best * 0.9999;
}

/// No price is negative, so a partial sum is a lower bound. A term that rules
/// out one option is likely to rule out the next, so it moves to the front.
std::optional<Metrics> PlacementSearch::priceBelow(double least, Metrics sum,
                                                   unsigned map,
                                                   const Options &point) {
  auto loses = [&] { return !isBetter(goal.getScore(sum), least); };
  if (loses())
    return std::nullopt;
  for (const Term *&term : terms[map]) {
    sum += price(term, point);
    if (loses()) {
      std::rotate(terms[map].begin(), &term, &term + 1);
      return std::nullopt;
    }
  }
  return sum;
}

PlacementSearch::Scored PlacementSearch::offer(Options point) {
  spend(1);
  Scored found{point, goal.getScore(price(allTerms, point))};
  if (Scored &kept = best[point[space.lead]]; isBetter(found.score, kept.score))
    kept = found;
  return found;
}

PlacementSearch::Scored PlacementSearch::sample() {
  Options point(terms.size());
  for (unsigned map : order)
    point[map] = draw(countOptions(map));
  return offer(point);
}

Options PlacementSearch::mutate(Options point) {
  // A statement and the array that it writes only gain by moving together.
  for (size_t count = 1 + draw(2); count > 0 && !order.empty(); --count) {
    unsigned map = order[draw(order.size())];
    point[map] = draw(countOptions(map));
  }
  return point;
}

Options PlacementSearch::cross(Options child, const Options &other) {
  for (unsigned map : order)
    if (draw(2) == 1)
      child[map] = other[map];
  return child;
}

/// Coordinate descent over the maps that are not `given` an option. The first
/// sweep works outward from the lead, so each map suits those before it.
Options
PlacementSearch::descend(ArrayRef<std::pair<unsigned, unsigned>> given) {
  Options point(terms.size());
  for (unsigned map : order)
    point[map] = kOpen;
  for (auto [map, option] : given)
    point[map] = option;
  auto open = llvm::filter_to_vector(
      order, [&](unsigned map) { return point[map] == kOpen; });
  Metrics total = price(allTerms, point);
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (unsigned map : open) {
      unsigned chosen = point[map];
      Metrics rest = total - price(terms[map], point);
      double least = chosen == kOpen ? kUnfit : goal.getScore(total);
      for (unsigned option : llvm::seq(countOptions(map))) {
        point[map] = option;
        if (std::optional<Metrics> sum = priceBelow(least, rest, map, point)) {
          std::tie(least, chosen, total) =
              std::tuple(goal.getScore(*sum), option, *sum);
          hasChanged = true;
        }
      }
      spend(static_cast<double>(countOptions(map)));
      point[map] = chosen;
    }
  }
  return point;
}

void PlacementSearch::searchPruned() {
  for (unsigned option = 0; option < countOptions(space.lead) && !isSpent();
       ++option)
    offer(descend({{space.lead, option}}));
}

void PlacementSearch::enumerate() {
  Options point(terms.size());
  auto advance = [&](unsigned map) {
    point[map] = (point[map] + 1) % countOptions(map);
    return point[map] != 0;
  };
  do
    offer(point);
  while (!isSpent() && llvm::any_of(order, advance));
}

/// The options of each map that the solver gets, for terms between these
/// `pairs` of maps. If there are too many, each map but the lead keeps those
/// that best suit the rest of `start`.
std::vector<Options>
PlacementSearch::shortlist(const Options &start,
                           const TermsByMaps &pairs) const {
  auto count = [&](unsigned map, size_t most) {
    return map == space.lead ? countOptions(map)
                             : std::min(countOptions(map), most);
  };
  auto isTooMany = [&](size_t most) {
    size_t products = 0;
    for (auto [from, to] : llvm::make_first_range(pairs))
      products += count(from, most) * count(to, most);
    return products > kTuning.solverProducts;
  };
  size_t most =
      llvm::max_element(space.options, [](const auto &a, const auto &b) {
        return a.size() < b.size();
      })->size();
  while (most > 1 && isTooMany(most))
    --most;
  Metrics total = price(allTerms, start);
  std::vector<Options> lists;
  for (unsigned map : llvm::seq<unsigned>(terms.size())) {
    Options &list = lists.emplace_back(
        llvm::to_vector(llvm::seq<unsigned>(countOptions(map))));
    Metrics rest = total - price(terms[map], start);
    std::ranges::sort(list, {}, [&](unsigned option) {
      Options point = start;
      point[map] = option;
      return std::pair(goal.getScore(rest + price(terms[map], point)), option);
    });
    list.truncate(count(map, most));
  }
  return lists;
}

/// Each option has a binary variable, and each pair of options of connected
/// maps a real one that stands for their product. A solution's lead is then
/// ruled out.
llvm::Error PlacementSearch::solveIntegerProgram() {
  using enum LinearProgram::Domain;
  Options start = descend({});
  Metrics weights = goal.getWeights(price(allTerms, start));
  TermsByMaps pairs;
  for (const Term *term : allTerms)
    pairs[std::minmax(term->from, term->to)].push_back(term);

  LinearProgram program;
  std::vector<std::map<unsigned, Form>> isTaken;
  for (const Options &list : shortlist(start, pairs)) {
    std::map<unsigned, Form> &options = isTaken.emplace_back();
    Form sum;
    for (unsigned option : list)
      sum += options[option] = program.addVariable(Binary);
    program.requireEqual(sum, 1);
  }
  Form objective;
  for (const auto &[maps, between] : pairs) {
    auto [first, second] = maps;
    Options point(terms.size());
    std::map<unsigned, Form> columns;
    for (const auto &[one, isOne] : isTaken[first]) {
      Form row;
      for (unsigned other : llvm::make_first_range(isTaken[second])) {
        if (first == second && one != other)
          continue;
        Form both = program.addVariable(NonNegative);
        std::tie(point[first], point[second]) = std::pair(one, other);
        objective += both * price(between, point).weigh(weights);
        row += both;
        columns[other] += both;
      }
      program.requireEqual(row, isOne);
    }
    for (const auto &[other, column] : columns)
      program.requireEqual(column, isTaken[second][other]);
  }

  do {
    llvm::Expected<std::vector<double>> values =
        program.minimize(objective, kTuning.solverNodes);
    if (!values)
      return values.takeError();
    spend(kTuning.solverCost);
    if (values->empty())
      break;
    Options point = llvm::map_to_vector(isTaken, [&](const auto &options) {
      return std::ranges::max_element(options, {},
                                      [&](const auto &option) {
                                        return option.second.evaluate(*values);
                                      })
          ->first;
    });
    offer(point);
    program.requireAtMost(isTaken[space.lead][point[space.lead]], 0);
  } while (!isSpent() && best.size() < countOptions(space.lead));
  return llvm::Error::success();
}

FoundPlacements PlacementSearch::getFound() {
  FoundPlacements found{.isCutShort = isCutShort()};
  // A strategy that samples may have seen nothing, or nothing but layers.
  if (best.empty() || space.describe(best.begin()->first).hasLayers)
    offer(Options(terms.size()));
  for (const auto &[option, scored] : best) {
    const PlaceName &name = space.describe(option);
    found.placements.push_back({space.getPlacement(scored.point), name});
    // A word that must travel against a wavefront holds it up, which the
    // estimate cannot see.
    Options early = scored.point;
    for (auto [map, layout] : space.getFirstUsers(option))
      early[map] = layout;
    if (early != scored.point)
      found.placements.push_back({space.getPlacement(early), name, true});
  }
  return found;
}

std::string FoundPlacement::describe() const {
  return lead.anchor +
         (lead.view == 0 ? "" : ", layout " + std::to_string(lead.view + 1)) +
         (startsEarly ? ", words at their first users" : "");
}

unsigned findLead(const NestProfile &profile,
                  ArrayRef<SmallVector<Anchor>> anchors) {
  auto getWeight = [&](unsigned statement) {
    return std::pair(!anchors[statement].empty(), profile.getOps(statement));
  };
  unsigned lead = 0;
  for (unsigned statement : llvm::seq(anchors.size()))
    if (getWeight(statement) > getWeight(lead))
      lead = statement;
  return lead;
}

llvm::Expected<FoundPlacements> findPlacements(const NestProfile &profile,
                                               const PlacementSpace &space,
                                               Goal goal,
                                               const SearchSettings &settings) {
  if (llvm::all_of(space.options,
                   [](const MapSet &options) { return options.size() == 1; }) ||
      profile.getModel().statements.empty())
    return FoundPlacements{
        {{space.getPlacement(Options(space.options.size()))}}};
  PlacementSearch search(profile, space, goal, settings);
  if (llvm::Error error = search.run())
    return error;
  return search.getFound();
}

} // namespace mlir::grid
