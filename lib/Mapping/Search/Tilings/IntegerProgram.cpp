//===- IntegerProgram.cpp - The factors, from a linear model --------------===//
//
// In logarithms, the size of a tile and the words that it moves are linear in
// the factors. A sum of such terms is convex there, so the program bounds it
// from below by tangent planes, and gains one wherever a solution undercuts it.
//
//===----------------------------------------------------------------------===//

#include "../LinearProgram.h"
#include "TilingSearch.h"

#include "llvm/Support/MathExtras.h"

#include <cmath>

namespace mlir::grid::tiling {

static double ln(std::integral auto number) {
  return std::log(static_cast<double>(number));
}

namespace {
/// All its forms are logarithms.
class Formulation {
public:
  explicit Formulation(const Space &space);

  Form getObjective(Objective objective) const;
  Choice getChoice(ArrayRef<double> values) const;
  /// Returns false if `values` undercut no sum.
  bool tighten(ArrayRef<double> values);

  LinearProgram program;

private:
  using Terms = std::vector<Form>;

  Form addSum(const Terms &terms);
  void addTangent(const Form &sum, const Terms &terms, ArrayRef<double> sizes);
  void addFactors();
  /// The iterations of `loop` in the slots from `first` up to `end`.
  Form getSpan(unsigned loop, unsigned first, unsigned end) const;
  Form getSpans(unsigned first, unsigned end) const;
  Form getTile(const Operand &operand, unsigned first, unsigned end);
  Form addStay(const Operand &operand, unsigned slot, Form &chosen);
  void addLevel(unsigned level);

  const Space &space;
  const Description &machine;
  /// For each gene, its values and whether each is taken.
  std::vector<std::vector<std::pair<int64_t, Form>>> options;
  /// For each loop, by slot, and then the outermost.
  std::vector<Terms> factors;
  /// The time that idle processors add.
  Form waste;
  Terms energies;
  Terms times;
  Form energy;
  Form time;
  std::vector<std::pair<Form, Terms>> sums;
};
} // namespace

/// Requires `sum` to lie above the tangent where the terms have these sizes.
void Formulation::addTangent(const Form &sum, const Terms &terms,
                             ArrayRef<double> sizes) {
  double total = llvm::sum_of(sizes);
  Form plane;
  for (auto [term, size] : llvm::zip_equal(terms, sizes))
    plane = plane + (term - std::log(size / total)) * (size / total);
  program.requireAtMost(plane, sum);
}

Form Formulation::addSum(const Terms &terms) {
  if (terms.size() <= 1)
    return terms.empty() ? Form() : terms.front();
  Form sum = program.addVariable();
  for (const Form &term : terms)
    program.requireAtMost(term, sum);
  addTangent(sum, terms, std::vector<double>(terms.size(), 1));
  sums.emplace_back(sum, terms);
  return sum;
}

bool Formulation::tighten(ArrayRef<double> values) {
  constexpr double kSlack = 1.02;
  constexpr double kNegligible = 1e-6;
  bool isUndercut = false;
  for (const auto &[sum, terms] : sums) {
    std::vector<double> sizes;
    for (const Form &term : terms)
      sizes.push_back(
          std::max(std::exp((term - sum).evaluate(values)), kNegligible));
    if (llvm::sum_of(sizes) <= kSlack)
      continue;
    addTangent(sum, terms, sizes);
    isUndercut = true;
  }
  return isUndercut;
}

void Formulation::addFactors() {
  Choice least = space.getLeast();
  for (auto [index, loop] : llvm::enumerate(space.problem.loops)) {
    Terms &own = factors.emplace_back();
    for (unsigned slot = 0; slot < space.numSlots; ++slot) {
      Form &factor = own.emplace_back();
      Form taken;
      options.emplace_back();
      for (int64_t value : space.getValues(least, space.getGene(index, slot))) {
        Form isTaken = program.addVariable(LinearProgram::Domain::Binary);
        options.back().emplace_back(value, isTaken);
        taken = taken + isTaken;
        factor = factor + isTaken * ln(value);
        if (slot < Space::kLocal)
          waste = waste + isTaken * (ln(llvm::alignTo(loop.extent, value)) -
                                     ln(loop.extent));
      }
      program.requireEqual(taken, 1);
    }
    Form outermost = program.addVariable();
    program.requireAtMost(0, outermost);
    program.requireAtMost(ln(loop.extent),
                          outermost + getSpan(index, 0, space.numSlots));
    own.push_back(outermost);
  }
  // Rounded logarithms must not forbid a full axis.
  constexpr double kRounding = 1e-6;
  for (unsigned axis : {0, 1})
    program.requireAtMost(getSpans(axis, axis + 1),
                          ln(getSide(machine.grid, axis)) + kRounding);
}

Form Formulation::getSpan(unsigned loop, unsigned first, unsigned end) const {
  Form span;
  for (unsigned slot = first; slot < end; ++slot)
    span = span + factors[loop][slot];
  return span;
}

Form Formulation::getSpans(unsigned first, unsigned end) const {
  Form spans;
  for (unsigned loop = 0; loop < space.numLoops; ++loop)
    spans = spans + getSpan(loop, first, end);
  return spans;
}

Form Formulation::getTile(const Operand &operand, unsigned first,
                          unsigned end) {
  Form words;
  for (const Dimension &dimension : operand.dimensions) {
    Terms parts;
    for (const Term &term : dimension.terms)
      parts.push_back(getSpan(term.loop, first, end) +
                      ln(std::abs(term.scale)));
    if (dimension.span > 1)
      parts.emplace_back(ln(dimension.span - (parts.empty() ? 0 : 1)));
    words = words + addSum(parts);
  }
  return words;
}

/// The visits that `operand` saves if the loops of `slot` keep it in place.
/// Adds to `chosen` whether they do.
Form Formulation::addStay(const Operand &operand, unsigned slot, Form &chosen) {
  Form stays = program.addVariable(LinearProgram::Domain::Binary);
  Form saved = program.addVariable();
  Form idle;
  double most = 0;
  for (auto [index, loop] : llvm::enumerate(space.problem.loops)) {
    if (operand.dependsOn(index))
      continue;
    idle = idle + factors[index][slot];
    most += ln(loop.extent);
  }
  program.requireAtMost(saved, idle);
  program.requireAtMost(saved, stays * most);
  chosen = chosen + stays;
  return saved;
}

/// The tiles that come into `level`.
void Formulation::addLevel(unsigned level) {
  const Hierarchy &hierarchy = space.hierarchy;
  bool isGrid = level == hierarchy.getNumLevels();
  unsigned end = space.numSlots + 1 - level;
  std::map<unsigned, Terms> held;
  Form chosen;
  for (const Operand &operand : space.problem.operands) {
    std::optional<unsigned> memory = hierarchy.getMemory(level, operand);
    if (!memory)
      continue;
    Form visits = getSpans(end, space.numSlots + 1) -
                  addStay(operand, end, chosen) +
                  ln(operand.isOutput && operand.isFetched ? 2 : 1);
    Form whole = getTile(operand, 0, end);
    unsigned source = hierarchy.getSource(level, operand);
    double hop = Estimate::getHopPrice(hierarchy, operand);
    double price = hierarchy.getReadPrice(source, operand) +
                   (isGrid ? hop : hierarchy.getWritePrice(*memory, operand));
    if (price > 0)
      energies.push_back(visits + whole + std::log(price));
    if (double pace = hierarchy.getStepsPerValue(source, operand); pace > 0)
      times.push_back(visits + whole + std::log(pace));

    Form tile = isGrid ? getTile(operand, Space::kLocal, end) : whole;
    Footprint word = Footprint::get(1, operand.wordBytes);
    held[*memory].push_back(tile + ln(hierarchy.room[*memory].measure(word)));
    if (!isGrid)
      continue;
    times.push_back(visits + tile +
                    std::log(2 * machine.getStepsPerValue(operand.wordBytes)));
    if (hop > 0)
      energies.push_back(visits + tile + getSpans(0, Space::kLocal) +
                         std::log(hop));
  }
  program.requireAtMost(chosen, 1);
  for (const auto &[memory, tiles] : held)
    program.requireAtMost(addSum(tiles),
                          ln(hierarchy.getPooledRoom(memory).amount));
}

Formulation::Formulation(const Space &space)
    : space(space), machine(space.hierarchy.machine) {
  addFactors();
  const Problem &problem = space.problem;
  if (double price = space.hierarchy.getInstancePrice(problem); price > 0)
    energies.emplace_back(ln(getVolume(problem.getExtents())) +
                          std::log(price));
  if (problem.ops > 0)
    times.push_back(getSpans(Space::kLocal, space.numSlots + 1) + waste +
                    ln(problem.ops) - ln(machine.lanes));
  for (unsigned level = 1; level <= space.hierarchy.getNumLevels(); ++level)
    addLevel(level);
  energy = addSum(energies);
  time = addSum(times);
}

Form Formulation::getObjective(Objective objective) const {
  if (objective == Objective::Energy)
    return energy + time * kTuning.tieWeight;
  return time +
         energy * (objective == Objective::EnergySteps ? 1 : kTuning.tieWeight);
}

Choice Formulation::getChoice(ArrayRef<double> values) const {
  Choice choice = space.getLeast();
  for (auto [factor, own] : llvm::zip_equal(choice.factors, options))
    for (const auto &[value, isTaken] : own)
      if (std::lround(isTaken.evaluate(values)) == 1)
        factor = value;
  return choice;
}

llvm::Error TilingSearch::solveIntegerProgram() {
  Formulation model(space);
  do {
    llvm::Expected<std::vector<double>> values = model.program.minimize(
        model.getObjective(goal.objective), kTuning.solverNodes);
    if (!values)
      return values.takeError();
    spend(kTuning.solverCost);
    if (values->empty())
      break;
    Scored found = shrinkToFit(model.getChoice(*values));
    reorder(found);
    if (!model.tighten(*values))
      break;
  } while (!isSpent());
  return llvm::Error::success();
}

} // namespace mlir::grid::tiling
