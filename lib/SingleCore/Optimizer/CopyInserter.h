//===- CopyInserter.h - Copies that bring values near the core --*- C++ -*-===//
//
// A value that is read several times in quick succession may be worth copying
// to a nearer cell. But it pushes other values out while it is there, so each
// distance has a price per step, its rent.
//
// Given the rents, each value is optimised independently. Its reads are split
// recursively at the longest gap, which gives a tree of clusters. Dynamic
// programming then decides whether each cluster reads its parent's copy or gets
// a nearer one. A new copy may be written to the nearer cell of its first
// cluster, and go outward from there.
//
// This is quick enough to compare tilings, and to serve the largest kernels.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_COPYINSERTER_H
#define GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_COPYINSERTER_H

#include "../Program.h"

#include <array>

namespace mlir::grid::core {

class CopyInserter {
public:
  /// The rents are rough, so the search varies them by `rentFactor`.
  const Program &run(const Program &program, float rentFactor);

private:
  static constexpr size_t kLevels = 16;
  using Costs = std::array<float, kLevels>;

  /// A range of a value's events. Event 0 is its definition, and the others are
  /// its reads.
  struct Cluster {
    uint32_t first;
    uint32_t last;
    uint32_t left = kNone;
    uint32_t right = kNone;
    /// For each level of the parent's copy, the level that this cluster reads:
    /// if that copy exists, and if it is new.
    std::array<uint8_t, kLevels> levels = {};
    std::array<uint8_t, kLevels> newLevels = {};
  };
  /// A cluster that has no parent yet, and its costs by the parent's level.
  struct Root {
    uint32_t cluster;
    Costs costs;
    Costs newCosts;
  };
  struct Read {
    Id step;
    /// Its index among all operands and outputs of the program.
    uint32_t number;
  };
  struct Copy {
    Id before;
    uint32_t source;
    uint32_t dest;
  };

  void findReads(const Program &program);
  void setRents(const Program &program, float factor);
  void planCopies(Id value);
  void chooseLevels(Root &root, ArrayRef<Read> events);
  void merge(ArrayRef<Read> events);
  void place(ArrayRef<Read> events, uint8_t level, Id value);
  void rewrite(const Program &program);

  /// Only `kLevels` distances are considered. These give each level's distance
  /// and rent.
  Costs distances = {};
  Costs rents = {};
  /// For each value, its definition and then its reads.
  std::vector<Read> reads;
  std::vector<uint32_t> starts;
  std::vector<Cluster> clusters;
  std::vector<Root> open;

  /// A version is an original value or one of its copies.
  uint32_t numVersions = 0;
  std::vector<uint32_t> versionsRead;
  std::vector<Copy> copies;
  Program rewritten;
};

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_OPTIMIZER_COPYINSERTER_H
