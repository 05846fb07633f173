//===- Sampling.cpp - A few points that stand for a large set -------------===//

#include "Sampling.h"

#include "gridloom/Dialect/AffineTerms.h"

#include <cmath>

namespace mlir::grid {

SampledPolyhedron::SampledPolyhedron(IntSet points)
    : rows(points.getNumDims()) {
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

Interval SampledPolyhedron::getRange(ArrayRef<int64_t> prefix) const {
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

std::vector<SampledPolyhedron> SampledPolyhedron::split(const IntSet &points) {
  std::vector<SampledPolyhedron> pieces;
  for (const IntSet &piece : points.relax().coalesce().getOverlappingPieces())
    pieces.push_back(SampledPolyhedron(piece));
  return pieces;
}

bool SampledPolyhedron::contains(ArrayRef<int64_t> key) const {
  return llvm::all_of(llvm::seq(key.size()), [&](size_t dim) {
    Interval range = getRange(key.take_front(dim));
    return range.min <= key[dim] && key[dim] <= range.max;
  });
}

void SampledPolyhedron::addCorners(
    Coordinates &point, size_t numKeys,
    SmallVectorImpl<Coordinates> &corners) const {
  constexpr size_t kMaxCorners = 32;
  if (point.size() == rows.size()) {
    corners.emplace_back(point.begin() + numKeys, point.end());
    return;
  }
  Interval range = getRange(point);
  for (int64_t end = 0;
       end < std::min<int64_t>(range.size(), 2) && corners.size() < kMaxCorners;
       ++end) {
    point.push_back(end == 0 ? range.min : range.max);
    addCorners(point, numKeys, corners);
    point.pop_back();
  }
}

void SampledPolyhedron::addCorners(
    ArrayRef<int64_t> key, SmallVectorImpl<Coordinates> &corners) const {
  Coordinates point(key);
  addCorners(point, key.size(), corners);
}

double getSpreadFraction(unsigned index, unsigned dim) {
  constexpr std::array kPrimes = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};
  double position = 0.5 + index * std::sqrt(kPrimes[dim % kPrimes.size()]);
  return position - std::floor(position);
}

std::vector<Sample> SampledPolyhedron::sample(unsigned numKeys,
                                              unsigned count) const {
  if (numKeys == 0)
    return {{1, {}}};
  std::vector<Sample> samples;
  for (unsigned index = 0; index < count; ++index) {
    Sample found{1.0 / count, {}};
    while (found.key.size() < numKeys && found.weight > 0) {
      Interval range = getRange(found.key);
      auto size = static_cast<double>(range.size());
      found.weight *= size;
      found.key.push_back(
          range.min + static_cast<int64_t>(
                          size * getSpreadFraction(index, found.key.size())));
    }
    if (found.weight > 0)
      samples.push_back(std::move(found));
  }
  return samples;
}

std::vector<Sample> sampleUnion(ArrayRef<const SampledPolyhedron *> pieces,
                                unsigned numKeys, unsigned count) {
  constexpr size_t kFewestPerPiece = 12;
  struct Drawn {
    const SampledPolyhedron *piece;
    std::vector<Sample> samples;
    double size = 0;
  };
  std::vector<Drawn> all;
  for (const SampledPolyhedron *piece : pieces) {
    Drawn &drawn = all.emplace_back(
        piece, piece->sample(numKeys, std::clamp<size_t>(
                                          size_t{3} * count / pieces.size(),
                                          kFewestPerPiece, count)));
    for (const Sample &each : drawn.samples)
      drawn.size += each.weight;
  }
  // A point belongs to the smallest piece that has it, or it would be lost
  // among the points of a larger one.
  auto rank = [&](const Drawn &drawn) { return std::pair(drawn.size, &drawn); };
  std::vector<Sample> samples;
  for (Drawn &drawn : all)
    for (Sample &each : drawn.samples)
      if (llvm::none_of(all, [&](const Drawn &other) {
            return rank(other) < rank(drawn) && other.piece->contains(each.key);
          }))
        samples.push_back(std::move(each));
  return samples;
}

} // namespace mlir::grid
