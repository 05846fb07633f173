//===- HomesTest.cpp - Arrays into their homes and back -------------------===//

#include "Harness.h"

namespace mlir::grid {
namespace {

class LargeHomes : public SimulatorTest {};

TEST_F(LargeHomes, AreFilledFromSmallPartsOfTheArray) {
  for (auto [shape, home, part] :
       std::initializer_list<std::array<const char *, 3>>{
           {"300007", "[i] at (0, i floordiv 50002) slot [i mod 50002]",
            "50002"},
           {"300007", "[i] at (0, i mod 7) slot [i floordiv 7]", "42859"},
           {"3x100003", "[i, j] at (0, j mod 7) slot [i, j floordiv 7]",
            "3x14287"},
           {"60001x5", "[i, j] at (0, j) slot [i]", "60001"},
           {"60001x5", "[i, j] at (0, i mod 7) slot [i floordiv 7, j]",
            "8572x5"}}) {
    SCOPED_TRACE(home);
    load(R"(
      grid.machine @chip {version = 2, rows = 1, cols = 7, memory = 100000}
      func.func @main(%X: memref<$shapexi32>) attributes {grid.machine = @chip} {
        %x = grid.home %X$home : memref<$shapexi32> in !grid.buffer<$partxi32>
        return
      })",
         {{"$shape", shape}, {"$home", home}, {"$part", part}});
    count<int32_t>(0, 1);
    int64_t most = 0;
    std::vector<int32_t> after;
    auto give = [&](BlockArgument, int64_t first, int64_t words) {
      most = std::max(most, words);
      return FailureOr<HostArray>(arguments[0].slice(first, words));
    };
    auto take = [&](BlockArgument, const HostArray &array) {
      after = read<int32_t>(array);
      return success();
    };
    ASSERT_TRUE(succeeded(simulate(function, {give, take}, {})));
    EXPECT_EQ(after, get<int32_t>(0));
    EXPECT_LE(most, arguments[0].getNumWords() / 10);
  }
}

} // namespace
} // namespace mlir::grid
