//===- Description.h - All that is known of a machine -----------*- C++ -*-===//

#ifndef GRIDLOOM_MACHINE_DESCRIPTION_H
#define GRIDLOOM_MACHINE_DESCRIPTION_H

#include "gridloom/Machine/Network.h"

namespace mlir::grid {

/// Equal rectangles of processors that tile the grid from (0, 0).
struct Tier {
  bool operator==(const Tier &) const = default;

  /// Whether two processors lie in different rectangles.
  bool separates(Point a, Point b) const {
    return a.row / size.rows != b.row / size.rows ||
           a.col / size.cols != b.col / size.cols;
  }

  std::string name;
  /// The size of one rectangle, in processors.
  Geometry size;
  /// What a message between two rectangles adds: energy for each word, and
  /// steps.
  Decimal price = 0;
  int64_t latency = 0;
};

/// Energies, in a unit of the machine's choice.
struct Prices {
  bool operator==(const Prices &) const = default;

  Decimal hop = 1;
  Decimal operation = 0;
  /// The price of a load and of a store in a processor's general memory.
  AccessPrice local;
};

struct Description {
  bool operator==(const Description &) const = default;

  /// Its networks, or the one that a machine has if it lists none.
  ArrayRef<Network> getNetworks() const;
  /// On the network with the fewest hops, or the first of several such.
  NetworkRoute findRoute(Point from, Point to) const;

  /// The price of a processor's `memory`, or else of its general one.
  AccessPrice getLocalPrice(std::optional<unsigned> memory) const {
    return memory ? memories[*memory].price : prices.local;
  }
  /// Whether loads and stores change any figure.
  bool countsAccesses() const { return prices.local != 0 || !stores.empty(); }

  /// How many words a value of that size counts for, in bandwidths and prices.
  double countWords(int64_t valueBytes) const {
    return wordBytes ? static_cast<double>(valueBytes) /
                           static_cast<double>(*wordBytes)
                     : 1;
  }
  /// The fewest steps that sending a value of that size to another processor
  /// takes.
  double getStepsPerValue(int64_t valueBytes) const;
  /// The least latency, in steps, of a message over that many hops.
  double getLatency(double hops) const;

  /// The name of the preset or the file. Empty for the plain model.
  std::string name;
  Geometry grid;
  bool isSystolic = false;
  /// The memory of each processor. If unset, the cost model's default.
  std::optional<Capacity> memory;
  /// The operations that a processor does in a step.
  int64_t lanes = 1;
  Prices prices;
  /// The outermost first. That one holds all operands, and the arrays' homes.
  SmallVector<Store, 0> stores;
  /// The innermost first. Each is made of whole rectangles of the one before.
  SmallVector<Tier, 0> tiers;
  SmallVector<LocalMemory, 0> memories;
  SmallVector<Network, 0> networks;

  /// The size of a word, if values are packed. Otherwise each is one word.
  std::optional<int64_t> wordBytes;
  /// Whether a multiplication that only feeds an addition is free, and whether
  /// a cast to a wider type is.
  bool fusesMultiplyAdd = false;
  bool widensForFree = false;
  /// Whether the messages of staging buffers have a clock of their own.
  bool overlaps = false;
  /// Whether a word that reaches a processor is a write to its memory.
  bool countsFills = false;
  /// The steps in a second, and the joules that a price of 1 stands for.
  std::optional<double> clock;
  std::optional<double> energyUnit;
};

/// The switches of a machine, with their keys in a file.
inline constexpr auto kSwitches =
    std::to_array<std::pair<StringLiteral, bool Description::*>>(
        {{"multiply-accumulate", &Description::fusesMultiplyAdd},
         {"free-widening", &Description::widensForFree},
         {"overlap", &Description::overlaps},
         {"fills", &Description::countsFills}});

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_DESCRIPTION_H
