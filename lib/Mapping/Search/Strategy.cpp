//===- Strategy.cpp - The names of the strategies -------------------------===//

#include "gridloom/Mapping/Strategy.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

static constexpr std::array<StringLiteral, 6> kStrategies = {
    "pruned", "random", "annealing", "genetic", "ilp", "exhaustive"};

StringRef getName(Strategy strategy) {
  return kStrategies[llvm::to_underlying(strategy)];
}

llvm::Expected<Strategy> parseStrategy(StringRef name) {
  const auto *found = llvm::find(kStrategies, name.trim().lower());
  if (found == kStrategies.end())
    return llvm::createStringError("expected a search of " +
                                   llvm::join(kStrategies, ", ") +
                                   ", but found '" + name + "'");
  return static_cast<Strategy>(found - kStrategies.begin());
}

} // namespace mlir::grid
