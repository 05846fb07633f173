//===- Tiling.h - A mapping as factors of loops -----------------*- C++ -*-===//

#ifndef GRIDLOOM_TILING_TILING_H
#define GRIDLOOM_TILING_TILING_H

#include "gridloom/Machine/Geometry.h"

#include <string>
#include <variant>

namespace mlir::grid {

/// A tiling such as `d2:8 | d0:8@row d1:8@col | d0:12 d1:12 d2:12`. The factors
/// of a loop are the radices in which its iterations are counted, and each
/// digit goes to the time, to an axis of the grid, or to a loop within a step.
struct Tiling {
  enum class Place : uint8_t { Time, Row, Col, Local };

  struct Factor {
    bool operator==(const Factor &) const = default;

    bool isSpatial() const {
      return place == Place::Row || place == Place::Col;
    }

    unsigned loop;
    int64_t size;
    Place place;
    /// Of a factor in time: its group, counted from the outermost.
    unsigned level = 0;
  };

  bool operator==(const Tiling &) const = default;

  /// A loop goes by its entry in `names`, or by `d0`, `d1`, ...
  static llvm::Expected<Tiling> parse(StringRef text,
                                      ArrayRef<std::string> names = {});
  /// The text that `parse` reads.
  std::string print(ArrayRef<std::string> names = {}) const;

  /// The product of the factors that `counts` accepts. It saturates.
  int64_t getProduct(function_ref<bool(const Factor &)> counts) const;

  /// Fails unless the factors cover loops of these extents, and fit the grid.
  llvm::Error checkFactors(ArrayRef<int64_t> extents, Geometry grid,
                           ArrayRef<std::string> names) const;

  /// From the outermost inward.
  SmallVector<Factor, 24> factors;
  /// The groups before the space group, empty ones included.
  unsigned numLevels = 0;
};

/// The tilings that go by a name, such as `weight-stationary`.
struct Dataflow {
  enum class Role : uint8_t { Row, Weight, Input, Output, None };

  bool operator==(const Dataflow &) const = default;
  std::string print() const { return subject + "-stationary"; }

  /// The name of an array, or else of `role`.
  std::string subject;
  Role role = Role::None;
};

/// The short ways to write a mapping.
using Shorthand = std::variant<Tiling, Dataflow>;
llvm::Expected<Shorthand> parseShorthand(StringRef text,
                                         ArrayRef<std::string> names = {});

} // namespace mlir::grid

#endif // GRIDLOOM_TILING_TILING_H
