//===- GeometryTest.cpp - Grids and the curves through them ---------------===//

#include "gridloom/Machine/Geometry.h"

#include <gtest/gtest.h>

namespace mlir::grid {

static Point at(Geometry grid, Curve curve, int64_t position) {
  return grid.locate(curve, position).value_or(Point{-1, -1});
}

namespace {

TEST(Geometry, ParsesRowsByColumns) {
  EXPECT_EQ(llvm::cantFail(Geometry::parse("3x5")), (Geometry{3, 5}));
  EXPECT_EQ(llvm::cantFail(Geometry::parse(" 16X2 ")), (Geometry{16, 2}));
  for (StringRef text : {"3×5", "3 × 5", "3,5", "3*5", "(3, 5)", "[3,5]"})
    EXPECT_EQ(llvm::cantFail(Geometry::parse(text)), (Geometry{3, 5}));
  for (StringRef text :
       {"", "8", "8,", "8 8", "(8,8", "1,024", "8x", "x8", "0x4", "-1x4",
        "8x8x8", "4096x4096", "99999999999999999999x1"})
    EXPECT_TRUE(llvm::errorToBool(Geometry::parse(text).takeError()))
        << text.str();
}

TEST(Geometry, CurvesVisitEveryProcessorOnce) {
  for (Geometry grid : {Geometry{1, 1}, {1, 7}, {7, 1}, {3, 5}, {8, 8}, {9, 4}})
    for (Curve curve : {Curve::Snake, Curve::ZOrder}) {
      for (int64_t position = 0; position < grid.size(); ++position) {
        Point point = at(grid, curve, position);
        ASSERT_TRUE(grid.contains(point));
        EXPECT_EQ(grid.positionOf(curve, point), position);
      }
      EXPECT_FALSE(grid.locate(curve, -1));
      EXPECT_FALSE(grid.locate(curve, grid.size()));
    }
}

TEST(Geometry, SnakeStepsBetweenNeighbours) {
  Geometry grid{3, 5};
  for (int64_t position = 1; position < grid.size(); ++position)
    EXPECT_EQ(distance(at(grid, Curve::Snake, position - 1),
                       at(grid, Curve::Snake, position)),
              1);
}

TEST(Geometry, ZOrderSkipsPointsOutsideTheGrid) {
  std::vector<Point> expected = {{0, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 2},
                                 {1, 2}, {2, 0}, {2, 1}, {2, 2}};
  for (auto [position, point] : llvm::enumerate(expected))
    EXPECT_EQ(at({3, 3}, Curve::ZOrder, position), point);
}

} // namespace
} // namespace mlir::grid
