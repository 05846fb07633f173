//===- Geometry.cpp - A rectangle of processors ---------------------------===//

#include "gridloom/Machine/Geometry.h"

#include "gridloom/Machine/Spelling.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

#include "gridloom/Machine/Curve.cpp.inc"

namespace mlir::grid {

raw_ostream &operator<<(raw_ostream &os, Point point) {
  return os << '(' << point.row << ", " << point.col << ')';
}

raw_ostream &operator<<(raw_ostream &os, Geometry geometry) {
  return os << geometry.rows << 'x' << geometry.cols;
}

llvm::Expected<Geometry> Geometry::parse(StringRef text) {
  std::optional<SmallVector<int64_t>> sides = parseExtents(text);
  if (!sides || sides->size() != 2)
    return llvm::createStringError(
        "expected a grid as ROWSxCOLS, such as 8x8, but found '" + text + "'");
  Geometry geometry{sides->front(), sides->back()};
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

/// The bits of `code` at even positions, packed together.
static int64_t takeEvenBits(int64_t code) {
  code &= 0x5555555555555555;
  code = (code | code >> 1) & 0x3333333333333333;
  code = (code | code >> 2) & 0x0f0f0f0f0f0f0f0f;
  code = (code | code >> 4) & 0x00ff00ff00ff00ff;
  code = (code | code >> 8) & 0x0000ffff0000ffff;
  return (code | code >> 16) & 0x00000000ffffffff;
}

namespace {
/// A square of the quadtree over a grid, which may reach beyond the grid.
struct Square {
  static Square around(Geometry grid) {
    return {{},
            static_cast<int64_t>(
                llvm::PowerOf2Ceil(std::max(grid.rows, grid.cols)))};
  }
  Square getQuadrant(int number) const {
    int64_t half = side / 2;
    return {{corner.row + number / 2 * half, corner.col + number % 2 * half},
            half};
  }
  int64_t countProcessors(Geometry grid) const {
    return std::clamp<int64_t>(grid.rows - corner.row, 0, side) *
           std::clamp<int64_t>(grid.cols - corner.col, 0, side);
  }

  Point corner;
  int64_t side;
};
} // namespace

static Point locateInZOrder(Geometry grid, int64_t position) {
  Square square = Square::around(grid);
  while (square.countProcessors(grid) < square.side * square.side) {
    int number = 0;
    for (; position >= square.getQuadrant(number).countProcessors(grid);
         ++number)
      position -= square.getQuadrant(number).countProcessors(grid);
    square = square.getQuadrant(number);
  }
  return {square.corner.row + takeEvenBits(position >> 1),
          square.corner.col + takeEvenBits(position)};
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
  if (curve == Curve::ZOrder)
    return locateInZOrder(*this, position);
  Point point{position / cols, position % cols};
  if (curve == Curve::Snake && point.row % 2 == 1)
    point.col = cols - 1 - point.col;
  return point;
}

int64_t Geometry::positionOf(Curve curve, Point point) const {
  if (curve == Curve::Snake && point.row % 2 == 1)
    point.col = cols - 1 - point.col;
  if (curve != Curve::ZOrder)
    return indexOf(point);
  int64_t position = 0;
  for (Square square = Square::around(*this); square.side > 1;) {
    Point middle = square.getQuadrant(3).corner;
    int number =
        (point.row >= middle.row ? 2 : 0) + (point.col >= middle.col ? 1 : 0);
    for (int earlier = 0; earlier < number; ++earlier)
      position += square.getQuadrant(earlier).countProcessors(*this);
    square = square.getQuadrant(number);
  }
  return position;
}

int64_t Geometry::getDefaultMemory(int64_t words) const {
  return 4 * llvm::divideCeilSigned(words, size()) + 64;
}

} // namespace mlir::grid
