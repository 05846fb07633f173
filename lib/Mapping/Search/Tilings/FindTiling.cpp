//===- FindTiling.cpp - Finds a tiling for a problem ----------------------===//

#include "TilingSearch.h"

namespace mlir::grid::tiling {

void SearchResult::merge(const SearchResult &other, Goal goal) {
  for (const Finding &each : other.findings)
    if (std::ranges::count(findings, each.tiling, &Finding::tiling) == 0)
      findings.insert(llvm::find_if(findings,
                                    [&](const Finding &own) {
                                      return goal.prefers(each.estimate,
                                                          own.estimate);
                                    }),
                      each);
  findings.truncate(std::min<size_t>(findings.size(), kTuning.tilingFinalists));
  spent += other.spent;
  bound = std::max(bound, other.bound);
}

llvm::Expected<LeastTiling>
findLeastTiling(const Problem &problem, const Hierarchy &hierarchy,
                const std::optional<Dataflow> &dataflow) {
  Space space(problem, hierarchy);
  LeastTiling least;
  if (dataflow)
    if (llvm::Error error =
            space.restrictTo(*dataflow).moveInto(least.dataflow))
      return error;
  least.tiling = space.getTiling(space.getLeast());
  return least;
}

llvm::Expected<SearchResult> findTiling(const Problem &problem,
                                        const Hierarchy &hierarchy,
                                        const SearchRequest &request) {
  Space space(problem, hierarchy);
  SearchResult result;
  if (request.dataflow)
    if (llvm::Error error =
            space.restrictTo(*request.dataflow).moveInto(result.dataflow))
      return error;

  TilingSearch search(
      space, {request.objective, hierarchy.machine.grid.size()},
      request.settings,
      static_cast<int64_t>(kTuning.tilingBudget * request.effort) + 1);
  if (search.offer(space.getLeast()).score == kUnfit)
    return llvm::createStringError("not even the smallest tiles fit");
  if (!space.getFreeGenes().empty())
    if (llvm::Error error = search.run())
      return error;
  result.findings = search.getFindings(kTuning.tilingFinalists);
  result.spent = search.countEstimates();
  result.bound =
      space.getFreeGenes().empty() ? search.getBestValue() : search.getBound();
  result.isCutShort = search.isCutShort();
  return result;
}

} // namespace mlir::grid::tiling
