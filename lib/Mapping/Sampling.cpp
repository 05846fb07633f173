//===- Sampling.cpp - A few points that stand for a large set -------------===//

#include "Sampling.h"

#include "gridloom/Dialect/AffineTerms.h"

#include <cmath>

namespace mlir::grid {

namespace {
/// A polyhedron as bounds on each dimension in terms of those before it.
class Polyhedron {
public:
  explicit Polyhedron(IntSet points);

  /// The range of the dimension that follows `prefix`.
  Interval getRange(ArrayRef<int64_t> prefix) const;
  void addCorners(Coordinates &point, unsigned numKeys, Sample &sample) const;

private:
  /// The factors of the dimensions and then a constant, whose sum is not
  /// negative.
  using Row = SmallVector<double, 8>;
  std::vector<std::vector<Row>> rows;
};
} // namespace

Polyhedron::Polyhedron(IntSet points) : rows(points.getNumDims()) {
  for (unsigned dim = points.getNumDims(); dim-- > 0;) {
    points = points.shadow(dim + 1).relax();
    IntegerSet constraints = points.getConstraints();
    for (auto [slack, isEquality] :
         llvm::zip(constraints.getConstraints(), constraints.getEqFlags())) {
      AffineTerms terms(slack);
      Row row;
      for (AffineExpr each : points.getDims())
        row.push_back(static_cast<double>(terms.getFactor(each)));
      if (row.back() == 0)
        continue;
      row.push_back(static_cast<double>(terms.constant));
      rows[dim].push_back(row);
      if (isEquality)
        rows[dim].push_back(llvm::map_to_vector<8>(row, std::negate()));
    }
  }
}

Interval Polyhedron::getRange(ArrayRef<int64_t> prefix) const {
  constexpr double kFar = 1e18;
  double low = -kFar;
  double high = kFar;
  for (const Row &row : rows[prefix.size()]) {
    double rest = row.back();
    for (auto [value, factor] : llvm::zip(prefix, row))
      rest += static_cast<double>(value) * factor;
    double factor = row[prefix.size()];
    if (factor > 0)
      low = std::max(low, std::ceil(-rest / factor));
    else
      high = std::min(high, std::floor(-rest / factor));
  }
  if (low == -kFar || high == kFar || low > high)
    return {};
  return {static_cast<int64_t>(low), static_cast<int64_t>(high)};
}

void Polyhedron::addCorners(Coordinates &point, unsigned numKeys,
                            Sample &sample) const {
  constexpr size_t kMaxCorners = 32;
  if (point.size() == rows.size()) {
    sample.corners.emplace_back(point.begin() + numKeys, point.end());
    return;
  }
  Interval range = getRange(point);
  for (int64_t end = 0; end < std::min<int64_t>(range.size(), 2) &&
                        sample.corners.size() < kMaxCorners;
       ++end) {
    point.push_back(end == 0 ? range.min : range.max);
    addCorners(point, numKeys, sample);
    point.pop_back();
  }
}

/// Coordinate `dim` of point `index` of a Kronecker sequence in the unit cube,
/// which covers it more evenly than random points do.
static double getSpreadFraction(unsigned index, unsigned dim) {
  constexpr std::array kPrimes = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};
  return std::fmod(0.5 + index * std::sqrt(kPrimes[dim % kPrimes.size()]), 1);
}

std::vector<Sample> sample(const IntSet &points, unsigned numKeys) {
  constexpr unsigned kSamplesPerPiece = 48;
  std::vector<Sample> samples;
  for (const IntSet &piece : points.relax().coalesce().getOverlappingPieces()) {
    Polyhedron polyhedron(piece);
    for (unsigned index = 0; index < kSamplesPerPiece; ++index) {
      Sample found{1.0 / kSamplesPerPiece, {}, {}};
      while (found.key.size() < numKeys && found.weight > 0) {
        Interval range = polyhedron.getRange(found.key);
        auto size = static_cast<double>(range.size());
        found.weight *= size;
        found.key.push_back(
            range.min + static_cast<int64_t>(
                            size * getSpreadFraction(index, found.key.size())));
      }
      Coordinates point = found.key;
      if (found.weight > 0)
        polyhedron.addCorners(point, numKeys, found);
      if (!found.corners.empty())
        samples.push_back(std::move(found));
    }
  }
  return samples;
}

} // namespace mlir::grid
