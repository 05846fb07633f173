//===- Figures.h - What a program costs -------------------------*- C++ -*-===//

#ifndef GRIDLOOM_MACHINE_FIGURES_H
#define GRIDLOOM_MACHINE_FIGURES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mlir::grid {

/// The words of one array that are read and written in one memory.
struct Traffic {
  /// Empty for the loads and stores of the processors.
  std::string store;
  /// The array's identifier, such as `arg0`, and its display name.
  std::string array;
  std::string name;
  int64_t valueBytes = 1;
  int64_t reads = 0;
  int64_t writes = 0;
  /// The energy of those reads and writes.
  int64_t energy = 0;

  bool operator==(const Traffic &) const = default;
};

/// The figures of docs/cost-model.md.
struct Figures {
  int64_t energy = 0;
  int64_t depth = 0;
  int64_t wireDepth = 0;
  int64_t steps = 0;
  int64_t words = 0;
  int64_t ops = 0;
  int64_t peakOps = 0;
  int64_t peakMemory = 0;
  /// The most bytes that a processor holds at once.
  int64_t peakBytes = 0;
  /// The most steps that a processor spends on operations. With one lane, that
  /// is `peakOps`.
  int64_t computeSteps = 0;
  /// On a machine with stores, an entry for each array: in each store from the
  /// outermost, and then on the processors.
  std::vector<Traffic> traffic;
  /// An entry for each `grid.layer`. Its `peakOps` and `computeSteps` are those
  /// of its own busiest processor, it has no peak memory, and its traffic is
  /// that of `addTraffic`. Each other figure is what it adds to the program's.
  std::vector<Figures> layers;

  bool operator==(const Figures &) const = default;

  /// Adds reads and writes in the store of `kind`, without telling its arrays
  /// apart.
  void addTraffic(const Traffic &kind, int64_t reads, int64_t writes) {
    if (kind.store.empty() || (reads == 0 && writes == 0))
      return;
    auto getKey = [](const Traffic &each) {
      return std::tie(each.store, each.valueBytes);
    };
    auto entry = std::ranges::lower_bound(traffic, getKey(kind), {}, getKey);
    if (entry == traffic.end() || getKey(*entry) != getKey(kind))
      entry = traffic.insert(
          entry, {.store = kind.store, .valueBytes = kind.valueBytes});
    entry->reads += reads;
    entry->writes += writes;
  }

  /// Each figure with its name in reports.
  std::array<std::pair<StringRef, int64_t>, 8> getNamed() const {
    return {{{"energy", energy},
             {"depth", depth},
             {"wire_depth", wireDepth},
             {"steps", steps},
             {"words", words},
             {"ops", ops},
             {"peak_ops", peakOps},
             {"peak_memory", peakMemory}}};
  }
};

/// The figures in physical units, as far as the machine gives those.
struct Measures {
  /// `clock` and `energyUnit` are those of the machine.
  static Measures get(const Figures &figures, std::optional<double> clock,
                      std::optional<double> energyUnit) {
    Measures measures;
    if (clock)
      measures.seconds = static_cast<double>(figures.steps) / *clock;
    if (energyUnit)
      measures.joules = static_cast<double>(figures.energy) * *energyUnit;
    return measures;
  }

  /// Each measure with its name in reports.
  std::array<std::pair<StringRef, std::optional<double>>, 4> getNamed() const {
    std::optional<double> watts;
    std::optional<double> energyDelay;
    if (seconds && joules) {
      energyDelay = *joules * *seconds;
      if (*seconds > 0)
        watts = *joules / *seconds;
    }
    return {{{"seconds", seconds},
             {"joules", joules},
             {"watts", watts},
             {"energy_delay", energyDelay}}};
  }

  std::optional<double> seconds;
  std::optional<double> joules;
};

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_FIGURES_H
