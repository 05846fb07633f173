//===- Dataflows.cpp - The tilings that go by a name ----------------------===//

#include "Tilings.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid::tiling {

static bool isWindow(const Dimension &dimension) {
  return dimension.isLinear && dimension.terms.size() == 2;
}

/// The weights and the input of a layer. Weights are an array that is called
/// so, or else have no window, or else are read first.
static std::optional<std::pair<unsigned, unsigned>>
findRoles(const Problem &problem) {
  auto inputs = llvm::filter_to_vector(
      llvm::seq<unsigned>(problem.operands.size()),
      [&](unsigned index) { return !problem.operands[index].isOutput; });
  if (inputs.empty())
    return std::nullopt;
  std::ranges::sort(inputs, {}, [&](unsigned index) {
    const Operand &operand = problem.operands[index];
    StringRef name = operand.name;
    return std::tuple(!name.equals_insensitive("w") &&
                          !name.starts_with_insensitive("weight"),
                      llvm::any_of(operand.dimensions, isWindow), index);
  });
  return std::pair(inputs.front(), inputs.back());
}

/// Each of its words is on one processor, and stays while the loops that do not
/// move it run.
void Space::keepInPlace(unsigned operand) {
  stationary = &problem.operands[operand];
  for (unsigned loop = 0; loop < numLoops; ++loop)
    if (!stationary->dependsOn(loop))
      most[getGene(loop, 0)] = most[getGene(loop, 1)] = 1;
}

/// A processor convolves one row of a filter with one of the input. The
/// filter's rows go down the grid, and the output's across it.
llvm::Error Space::keepRows(unsigned input, unsigned weights) {
  SmallVector<std::pair<unsigned, unsigned>> windows;
  for (const Dimension &dimension : problem.operands[input].dimensions) {
    if (!isWindow(dimension))
      continue;
    unsigned tap = dimension.terms[0].loop;
    unsigned place = dimension.terms[1].loop;
    if (!problem.operands[weights].dependsOn(tap))
      std::swap(tap, place);
    windows.emplace_back(tap, place);
  }
  if (windows.size() < 2)
    return llvm::createStringError(
        "row-stationary is for a convolution, whose input has two subscripts "
        "such as p + r; choose another dataflow");
  unsigned column = windows.pop_back_val().first;
  auto [tap, place] = windows.back();
  if (problem.loops[tap].kind == Loop::Kind::Ordered)
    return llvm::createStringError(
        "row-stationary sums the filter's rows across processors, but " +
        problem.loops[tap].name + " updates one word in order; " +
        (problem.isSumOfFloats ? "pass --reassociate"
                               : "choose another dataflow"));
  auto fix = [&](unsigned loop, unsigned slot) {
    least[getGene(loop, slot)] = most[getGene(loop, slot)];
  };
  fix(tap, 0);
  fix(place, 1);
  fix(column, kLocal);
  most[getGene(tap, 1)] = most[getGene(place, 0)] = 1;
  most[getGene(column, 0)] = most[getGene(column, 1)] = 1;
  return llvm::Error::success();
}

llvm::Expected<std::string> Space::restrictTo(const Dataflow &dataflow) {
  using Role = Dataflow::Role;
  const auto &[subject, role] = dataflow;
  std::optional<std::pair<unsigned, unsigned>> roles = findRoles(problem);
  if (roles && role == Role::Row) {
    if (llvm::Error error = keepRows(roles->second, roles->first))
      return error;
    return "row-stationary";
  }

  ArrayRef<Operand> operands = problem.operands;
  const auto *found = std::ranges::find(operands, subject, &Operand::name);
  if (role == Role::Output && found == operands.end())
    found = std::ranges::find(operands, true, &Operand::isOutput);
  else if (roles && found == operands.end() &&
           (role == Role::Weight || role == Role::Input))
    found = &operands[role == Role::Weight ? roles->first : roles->second];
  if (found == operands.end())
    return llvm::createStringError(
        "expected a dataflow of this statement, but found '" +
        dataflow.print() +
        "'; write weight-, input-, output- or row-stationary, or "
        "NAME-stationary for one of " +
        llvm::join(llvm::map_range(operands, std::mem_fn(&Operand::name)),
                   ", "));
  keepInPlace(found - operands.begin());
  return found->name == subject
             ? dataflow.print()
             : StringRef(subject).lower() + "-stationary on " + found->name;
}

} // namespace mlir::grid::tiling
