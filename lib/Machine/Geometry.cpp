//===- Geometry.cpp - A rectangle of processors ---------------------------===//

#include "gridloom/Machine/Geometry.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <bit>

#include "gridloom/Machine/Curve.cpp.inc"

namespace mlir::grid {

raw_ostream &operator<<(raw_ostream &os, Point point) {
  return os << '(' << point.row << ", " << point.col << ')';
}

raw_ostream &operator<<(raw_ostream &os, Geometry geometry) {
  return os << geometry.rows << 'x' << geometry.cols;
}

llvm::Expected<Geometry> Geometry::parse(StringRef text) {
  Geometry geometry;
  StringRef rest = text.trim();
  if (rest.consumeInteger(10, geometry.rows) ||
      !rest.consume_front_insensitive("x") ||
      rest.getAsInteger(10, geometry.cols))
    return llvm::createStringError(
        "expected a grid as ROWSxCOLS, such as 8x8, but found '" + text + "'");
  if (llvm::Error error = geometry.validate())
    return error;
  return geometry;
}

llvm::Error Geometry::validate() const {
  if (rows < 1 || cols < 1)
    return llvm::createStringError(llvm::formatv(
        "a grid needs at least one row and one column, but this is {0}",
        *this));
  if (rows > kMaxSide || cols > kMaxSide || size() > kMaxProcessors)
    return llvm::createStringError(
        llvm::formatv("a grid of {0} is past the limit of {1} processors and "
                      "{2} to a side; use a smaller one",
                      *this, kMaxProcessors, kMaxSide));
  return llvm::Error::success();
}

SmallVector<int64_t, 2> Geometry::getExtents(Curve curve) const {
  if (curve == Curve::None)
    return {rows, cols};
  return {size()};
}

/// Descends the quadtree over `grid`. At each level, `enter` sees the
/// quadrants in Z-order, each with the number of processors in it, until it
/// accepts one. Returns the processor that this leads to.
static Point descend(Geometry grid,
                     function_ref<bool(Point, int64_t, int64_t)> enter) {
  auto longer = static_cast<uint64_t>(std::max(grid.rows, grid.cols));
  Point corner;
  for (auto side = static_cast<int64_t>(std::bit_ceil(longer) / 2); side > 0;
       side /= 2) {
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      Point next{corner.row + quadrant / 2 * side,
                 corner.col + quadrant % 2 * side};
      int64_t count = std::clamp<int64_t>(grid.rows - next.row, 0, side) *
                      std::clamp<int64_t>(grid.cols - next.col, 0, side);
      if (enter(next, side, count)) {
        corner = next;
        break;
      }
    }
  }
  return corner;
}

std::optional<Point> Geometry::locate(Curve curve,
                                      ArrayRef<int64_t> coordinates) const {
  if (curve == Curve::None) {
    Point point{coordinates[0], coordinates[1]};
    return contains(point) ? std::optional(point) : std::nullopt;
  }
  int64_t position = coordinates[0];
  if (position < 0 || position >= size())
    return std::nullopt;
  if (curve == Curve::Snake) {
    int64_t row = position / cols;
    int64_t along = position % cols;
    return Point{row, row % 2 == 0 ? along : cols - 1 - along};
  }
  return descend(*this, [&](Point, int64_t, int64_t count) {
    if (position < count)
      return true;
    position -= count;
    return false;
  });
}

int64_t Geometry::positionOf(Curve curve, Point point) const {
  if (curve == Curve::Snake)
    return point.row * cols +
           (point.row % 2 == 0 ? point.col : cols - 1 - point.col);
  int64_t position = 0;
  descend(*this, [&](Point corner, int64_t side, int64_t count) {
    if (point.row < corner.row + side && point.col < corner.col + side)
      return true;
    position += count;
    return false;
  });
  return position;
}

int64_t Geometry::getDefaultMemory(int64_t words) const {
  return 4 * llvm::divideCeilSigned(words, size()) + 64;
}

} // namespace mlir::grid
