//===- Units.h - Whole units for exact counting -----------------*- C++ -*-===//

#ifndef GRIDLOOM_MACHINE_UNITS_H
#define GRIDLOOM_MACHINE_UNITS_H

#include "gridloom/Machine/Description.h"

namespace mlir::grid {

/// A bandwidth as a fraction, for a load that is measured in widths.
struct Rate {
  /// Rounds up, and saturates.
  int64_t countSteps(int64_t load) const {
    if (steps == 1 && widths == 1)
      return load;
    if (steps == 1)
      return load / widths + (load % widths == 0 ? 0 : 1);
    return countFractionalSteps(load);
  }
  int64_t countFractionalSteps(int64_t load) const;

  /// Moving `widths` takes `steps`, which is 0 for unlimited bandwidth.
  int64_t widths = 1;
  int64_t steps = 0;
};

/// Prices and bandwidths may be fractions, and a packed value may be part of a
/// word, but sums must be exact. So sizes are counted in "widths" and energy in
/// "quanta", units in which every size and price is a whole number. A width is
/// a byte if values are packed, and otherwise a word. With whole prices and no
/// packing, a quantum is one unit of energy.
class Units {
public:
  explicit Units(const Description &machine);

  int64_t getWidth(int64_t valueBytes) const {
    return wordBytes ? valueBytes : 1;
  }
  /// `bandwidth` is in words a step, or nothing for no limit.
  Rate getRate(std::optional<Decimal> bandwidth) const;

  /// The quanta that a value of that `width` pays at `price` per word.
  int64_t getQuanta(Decimal price, int64_t width) const {
    return price.getMillionths() / grain * width;
  }
  /// The quanta of a price that does not depend on a value's size.
  int64_t getQuanta(Decimal price) const {
    return getQuanta(price, wordBytes.value_or(1));
  }
  /// The greatest price, in quanta for a width of 1.
  int64_t getGreatestPrice() const { return greatest / grain; }

  /// The nearest whole energy. Halves go up.
  int64_t toEnergy(int64_t quanta) const {
    return perUnit == 1
               ? quanta
               : quanta / perUnit + (2 * (quanta % perUnit) >= perUnit ? 1 : 0);
  }
  /// What `quanta` add to the rounded energy of `before`. Such shares add up to
  /// the rounded total.
  int64_t toShare(int64_t before, int64_t quanta) const {
    return toEnergy(before + quanta) - toEnergy(before);
  }

private:
  std::optional<int64_t> wordBytes;
  /// In millionths: the greatest common divisor of 1 and all prices, and the
  /// greatest price.
  int64_t grain = Decimal::kOne;
  int64_t greatest = 0;
  int64_t perUnit;
};

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_UNITS_H
