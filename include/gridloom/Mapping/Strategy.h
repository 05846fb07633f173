//===- Strategy.h - How a user steers the search ----------------*- C++ -*-===//

#ifndef GRIDLOOM_MAPPING_STRATEGY_H
#define GRIDLOOM_MAPPING_STRATEGY_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

namespace mlir::grid {

enum class Strategy : uint8_t {
  Pruned,
  Random,
  Annealing,
  Genetic,
  IntegerProgram,
  Exhaustive
};

/// `pruned`, `random`, `annealing`, `genetic`, `ilp` or `exhaustive`.
StringRef getName(Strategy strategy);
llvm::Expected<Strategy> parseStrategy(StringRef name);

/// Where the search may keep data from one statement to the next.
enum class Keep : uint8_t { Nowhere, Stores, Anywhere };

struct SearchSettings {
  Strategy strategy = Strategy::Pruned;
  uint64_t seed = 0;
  /// The placements of a nest, or the tilings of a statement, that may be
  /// estimated. Nothing stands for the default.
  std::optional<int64_t> budget;
};

} // namespace mlir::grid

#endif // GRIDLOOM_MAPPING_STRATEGY_H
