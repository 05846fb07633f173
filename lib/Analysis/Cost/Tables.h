//===- Tables.h - The slots of a round, by row or by column -----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_TABLES_H
#define GRIDLOOM_LIB_ANALYSIS_COST_TABLES_H

#include "Evaluate.h"

namespace mlir::grid::cost {

/// The coordinates of a processor on which a value depends, as bits.
enum Axes : uint8_t { kNeither = 0, kRow = 1, kColumn = 2, kBoth = 3 };

/// Gives a slot's values along one side of a round's box. A table is filled
/// when it is asked for, and lasts until what it is computed from changes.
class Tables {
public:
  struct Values {
    int64_t operator[](int64_t k) const { return first[k * stride]; }

    const int64_t *first;
    int64_t stride;
  };

  /// `slots` holds what is assigned outside the round.
  Tables(const Round &round, ArrayRef<int64_t> slots);

  /// Starts a run of the round.
  void setBox(ArrayRef<Progression> newBox);

  /// Also `kBoth` for a slot that varies but cannot be tabulated.
  Axes getAxes(ArrayRef<Slot> list) const;
  Values getValues(Slot slot);
  /// The half-open range of rows or columns of the box in which `condition`
  /// holds, if it compares linear values.
  std::optional<std::pair<int64_t, int64_t>> solve(Slot condition) const;

private:
  struct Table {
    /// Null for a coordinate.
    const Compute *compute = nullptr;
    Axes axes = kBoth;
    /// The longest chain of instructions that leads to it.
    unsigned depth = 0;
    bool isLinear = false;
    std::vector<int64_t> values;
    /// The scalar operands, and the versions of the others, that gave `values`.
    std::array<int64_t, 3> inputs{};
    int64_t version = 0;
    int64_t lastRun = 0;
  };

  void define(const Code &code);
  void define(const Compute &compute);
  const Table *find(Slot slot) const {
    auto found = tables.find(slot);
    return found == tables.end() ? nullptr : &found->second;
  }
  void refresh(Table &table);
  int64_t getValue(Slot slot, int64_t k) const;

  ArrayRef<int64_t> slots;
  DenseMap<Slot, Table> tables;
  SmallVector<Progression, 2> box;
  int64_t runs = 0;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_TABLES_H
