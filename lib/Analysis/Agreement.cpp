//===- Agreement.cpp - The analysis against the simulation ----------------===//

#include "gridloom/Analysis/Agreement.h"

#include "mlir/IR/Diagnostics.h"

namespace mlir::grid {

using NamedFigures = SmallVector<std::pair<std::string, int64_t>>;

static NamedFigures listFigures(const core::Figures &figures) {
  return llvm::to_vector_of<NamedFigures::value_type>(figures.getNamed());
}

static NamedFigures listFigures(const Figures &figures) {
  auto all = llvm::to_vector_of<NamedFigures::value_type>(figures.getNamed());
  all.emplace_back("peak_bytes", figures.peakBytes);
  all.emplace_back("compute_steps", figures.computeSteps);
  for (const Traffic &traffic : figures.traffic) {
    std::string place = " of " + traffic.name + " in " +
                        (traffic.store.empty() ? "processor" : traffic.store);
    all.emplace_back("reads" + place, traffic.reads);
    all.emplace_back("writes" + place, traffic.writes);
    all.emplace_back("energy" + place, traffic.energy);
  }
  for (auto [index, layer] : llvm::enumerate(figures.layers))
    for (const auto &[name, value] : listFigures(layer))
      all.emplace_back(name + " of layer " + std::to_string(index), value);
  return all;
}

template <typename AnyFigures>
static LogicalResult compare(Location location, const AnyFigures &analysis,
                             const AnyFigures &simulation) {
  if (analysis == simulation)
    return success();
  InFlightDiagnostic error = emitError(
      location,
      "the analysis and the simulation disagree, which is a bug in Gridloom");
  for (auto [analysed, simulated] :
       llvm::zip(listFigures(analysis), listFigures(simulation)))
    if (analysed != simulated)
      error << "; " << analysed.first << " is " << analysed.second << " and "
            << simulated.second;
  return error;
}

LogicalResult checkAgreement(Location location, const Figures &analysis,
                             const Figures &simulation) {
  return compare(location, analysis, simulation);
}

LogicalResult checkAgreement(Location location, const core::Figures &analysis,
                             const core::Figures &simulation) {
  return compare(location, analysis, simulation);
}

} // namespace mlir::grid
