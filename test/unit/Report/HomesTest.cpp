//===- HomesTest.cpp - Counting the homes of an array ---------------------===//

#include "gridloom/Report/Report.h"

#include "mlir/AsmParser/AsmParser.h"

#include <gtest/gtest.h>
#include <set>

namespace mlir::grid {

namespace {
class Homes : public testing::Test {
protected:
  Homes() { context.loadDialect<GridDialect>(); }

  LayoutAttr parse(const std::string &map) {
    return cast<LayoutAttr>(
        parseAttribute("#grid.layout<" + map + ">", &context));
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
};
} // namespace

static int64_t enumerateHomes(LayoutAttr layout, int64_t height, int64_t width,
                              Geometry grid) {
  std::set<int64_t> homes;
  for (int64_t i = 0; i < height; ++i)
    for (int64_t j = 0; j < width; ++j)
      if (std::optional<Point> home =
              grid.locate(layout.getCurve(), layout.getMap().compose({i, j})))
        homes.insert(grid.indexOf(*home));
  return std::ssize(homes);
}

TEST_F(Homes, AgreesWithEnumeration) {
  for (const char *place :
       {"(i floordiv 3, j floordiv 4)", "(i mod 4, j mod 5)", "(0, 0)",
        "(j floordiv 2, j floordiv 2)", "((i floordiv 2) mod 3, j ceildiv 5)",
        "((i * 2) mod 6, (i + j * 3) mod 6)", "(i - j, (j - 7) floordiv 3)",
        "((i * 5 + 2) floordiv 13, 4 - j floordiv 4)",
        "(i - (i floordiv 3) * 3, j)", "snake((i * 17 + j) floordiv 7)",
        "zorder((i * 6 + j * 4) mod 30)"})
    for (Geometry grid : {Geometry{1, 1}, {4, 5}, {6, 7}})
      for (auto [height, width] : {std::pair{13, 17}, {1, 9}, {5, 2}, {0, 3}}) {
        LayoutAttr layout = parse(std::string("(i, j) -> ") + place);
        EXPECT_EQ(countHomes(layout, {height, width}, grid),
                  enumerateHomes(layout, height, width, grid))
            << place << ' ' << height << 'x' << width;
      }
}

TEST_F(Homes, AnswersForHugeArrays) {
  auto count = [&](const std::string &map, ArrayRef<int64_t> shape) {
    return countHomes(parse(map), shape, {32, 32});
  };
  int64_t side = 1 << 20;
  EXPECT_EQ(count("() -> (0, 0)", {}), 1);
  EXPECT_EQ(
      count("(i, j) -> (i floordiv 33825, j floordiv 40000)", {side, side}),
      32 * 27);
  EXPECT_EQ(count("(i, j) -> snake((i * 1048576 + j) floordiv 1099511628)",
                  {side, side}),
            1000);
  EXPECT_EQ(count("(i) -> (i floordiv 34359738369, i floordiv 34359738369)",
                  {side * side}),
            32);
  EXPECT_EQ(
      count("(i) -> (i mod 32, (i floordiv 64) mod 8 * 2)", {side * side}),
      32 * 8);
}

TEST_F(Homes, GivesUpOnAnIrregularLayout) {
  EXPECT_EQ(countHomes(parse("(i) -> snake(i mod 1000000007 mod 2 * 2)"),
                       {1 << 30}, {2, 2}),
            std::nullopt);
}

} // namespace mlir::grid
