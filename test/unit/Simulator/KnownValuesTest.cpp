//===- KnownValuesTest.cpp - The cost model's schedules -------------------===//

#include "Harness.h"

namespace mlir::grid {

/// Energy, depth, wire-depth and steps.
using Costs = std::array<int64_t, 4>;

static Costs getCosts(const Figures &figures) {
  return {figures.energy, figures.depth, figures.wireDepth, figures.steps};
}

namespace {

using KnownValues = SimulatorTest;
using testing::Each;

TEST_F(KnownValues, QuadrantBroadcast) {
  for (auto [m, costs] : {std::pair<int, Costs>{4, {24, 2, 6, 6}},
                          {8, {112, 3, 14, 9}},
                          {16, {480, 4, 30, 12}},
                          {32, {1984, 5, 62, 15}}}) {
    load(R"(
      grid.machine @chip {version = 2, rows = $m, cols = $m}
      func.func @main(%X: memref<$mx$mxi32>) attributes {grid.machine = @chip} {
        %x = grid.home %X[i, j] at (i, j) slot [] : memref<$mx$mxi32> in !grid.buffer<i32>
        %one = arith.constant 1 : index
        %m = arith.constant $m : index
        scf.while (%side = %m) : (index) -> index {
          %more = arith.cmpi sgt, %side, %one : index
          scf.condition(%more) %side : index
        } do {
        ^bb0(%side: index):
          %half = arith.shrui %side, %one : index
          grid.round (%r, %c) = (0, 0) to ($m, $m) step (%side, %side) {
            %south = arith.addi %r, %half : index
            %east = arith.addi %c, %half : index
            grid.send %x to %x at (%r, %east) : !grid.buffer<i32> to !grid.buffer<i32>
            grid.send %x to %x at (%south, %c) : !grid.buffer<i32> to !grid.buffer<i32>
            grid.send %x to %x at (%south, %east) : !grid.buffer<i32> to !grid.buffer<i32>
          }
          scf.yield %half : index
        }
        return
      })",
         {{"$m", std::to_string(m)}});
    count<int32_t>(0, 7);
    Figures figures = run();
    EXPECT_EQ(getCosts(figures), costs);
    EXPECT_EQ(figures.words, m * m - 1);
    EXPECT_THAT(get<int32_t>(0), Each(7));
  }
}

TEST_F(KnownValues, QuadrantReduce) {
  for (auto [m, costs] : {std::pair<int, Costs>{4, {24, 2, 6, 12}},
                          {8, {112, 3, 14, 18}},
                          {16, {480, 4, 30, 24}},
                          {32, {1984, 5, 62, 30}}}) {
    load(R"(
      grid.machine @chip {version = 2, rows = $m, cols = $m}
      func.func @main(%X: memref<$mx$mxi32>) attributes {grid.machine = @chip} {
        %x = grid.home %X[i, j] at (i, j) slot [0] : memref<$mx$mxi32> in !grid.buffer<1xi32>
        %parts = grid.alloc "parts" : !grid.buffer<3xi32>
        %zero = arith.constant 0 : index
        %one = arith.constant 1 : index
        %levels = arith.constant $levels : index
        scf.for %level = %zero to %levels step %one {
          %half = arith.shli %one, %level : index
          %side = arith.addi %half, %half : index
          grid.round (%r, %c) = (0, 0) to ($m, $m) step (%half, %half) {
            %down = arith.remui %r, %side : index
            %across = arith.remui %c, %side : index
            %top = arith.subi %r, %down : index
            %left = arith.subi %c, %across : index
            %south = arith.divui %down, %half : index
            %east = arith.divui %across, %half : index
            %part = affine.apply affine_map<(s, e) -> (s * 2 + e - 1)>(%south, %east)
            affine.if affine_set<(p) : (p >= 0)>(%part) {
              grid.send %x[0] size [1] to %parts[%part] at (%top, %left)
                  : !grid.buffer<1xi32> to !grid.buffer<3xi32>
            }
          }
          grid.round (%r, %c) = (0, 0) to ($m, $m) step (%side, %side) {
            %own = grid.local %x : !grid.buffer<1xi32>
            %others = grid.local %parts : !grid.buffer<3xi32>
            %first = affine.load %own[0] : memref<1xi32>
            %total = affine.for %k = 0 to 3 iter_args(%sum = %first) -> i32 {
              %part = affine.load %others[%k] : memref<3xi32>
              %next = arith.addi %sum, %part : i32
              affine.yield %next : i32
            }
            affine.store %total, %own[0] : memref<1xi32>
          }
        }
        return
      })",
         {{"$m", std::to_string(m)},
          {"$levels", std::to_string(llvm::Log2_32(m))}});
    count<int32_t>(0, 1);
    Figures figures = run();
    EXPECT_EQ(getCosts(figures), costs);
    EXPECT_EQ(figures.ops, m * m - 1);
    EXPECT_EQ(figures.peakMemory, 4);
    EXPECT_EQ(get<int32_t>(0).front(), m * m * (m * m + 1) / 2);
  }
}

/// Blocks of $b x $b on a grid of $m x $m.
constexpr const char *kPipelinedMatmul = R"(
  !array = memref<$nx$nxf64>
  !block = !grid.buffer<$bx$bxf64>
  !local = memref<$bx$bxf64>
  #at = affine_set<(p, k) : (p - k == 0)>
  #forward = affine_set<(p, k, h) : (p - k - h == 0, $m - 2 - p >= 0)>
  #backward = affine_set<(p, k, h) : (k - h - p == 0, p - 1 >= 0)>
  grid.machine @chip {version = 2, rows = $m, cols = $m}
  func.func @main(%A: !array, %B: !array, %C: !array) attributes {grid.machine = @chip} {
    %a = grid.home %A[i, j] at (i floordiv $b, j floordiv $b) slot [i mod $b, j mod $b] : !array in !block
    %b = grid.home %B[i, j] at (i floordiv $b, j floordiv $b) slot [i mod $b, j mod $b] : !array in !block
    %c = grid.home %C[i, j] at (i floordiv $b, j floordiv $b) slot [i - row * $b, j - col * $b] : !array in !block
    %west = grid.alloc "west" : !block
    %north = grid.alloc "north" : !block
    affine.for %k = 0 to $m {
      grid.round (%row, %col) {
        affine.if #at(%col, %k) {
          grid.send %a to %west at (%row, %col) : !block to !block
        }
        affine.if #at(%row, %k) {
          grid.send %b to %north at (%row, %col) : !block to !block
        }
      }
      affine.for %hop = 0 to $m {
        grid.round (%row, %col) {
          %right = affine.apply affine_map<(p) -> (p + 1)>(%col)
          %left = affine.apply affine_map<(p) -> (p - 1)>(%col)
          %down = affine.apply affine_map<(p) -> (p + 1)>(%row)
          %up = affine.apply affine_map<(p) -> (p - 1)>(%row)
          affine.if #forward(%col, %k, %hop) {
            grid.send %west to %west at (%row, %right) : !block to !block
          }
          affine.if #backward(%col, %k, %hop) {
            grid.send %west to %west at (%row, %left) : !block to !block
          }
          affine.if #forward(%row, %k, %hop) {
            grid.send %north to %north at (%down, %col) : !block to !block
          }
          affine.if #backward(%row, %k, %hop) {
            grid.send %north to %north at (%up, %col) : !block to !block
          }
        }
      }
      grid.round (%row, %col) {
        %own = grid.local %b : !block
        %lhs = grid.local %west : !block
        %rhs = grid.local %north : !block
        %out = grid.local %c : !block
        affine.for %i = 0 to $b {
          affine.for %p = 0 to $b {
            affine.for %j = 0 to $b {
              %x = affine.load %lhs[%i, %p] : !local
              %y = affine.if #at(%row, %k) -> f64 {
                %word = affine.load %own[%p, %j] : !local
                affine.yield %word : f64
              } else {
                %word = affine.load %rhs[%p, %j] : !local
                affine.yield %word : f64
              }
              %z = affine.load %out[%i, %j] : !local
              %product = arith.mulf %x, %y : f64
              %sum = arith.addf %z, %product : f64
              affine.store %sum, %out[%i, %j] : !local
            }
          }
        }
      }
    }
    return
  })";

TEST_F(KnownValues, PipelinedMatmul) {
  for (auto [m, b, costs] :
       {std::tuple<size_t, size_t, Costs>{4, 1, {96, 9, 9, 28}},
        {8, 1, {896, 25, 25, 71}},
        {16, 1, {7680, 57, 57, 159}},
        {32, 1, {63488, 121, 121, 335}},
        {8, 32, {917504, 25, 25, 580608}}}) {
    size_t n = m * b;
    load(kPipelinedMatmul, {{"$m", std::to_string(m)},
                            {"$n", std::to_string(n)},
                            {"$b", std::to_string(b)}});
    count(0, 1.0);
    count(1, -5.0);
    count(2, 3.0);
    std::vector<double> lhs = get<double>(0);
    std::vector<double> rhs = get<double>(1);
    std::vector<double> expected = get<double>(2);
    for (size_t i = 0; i < n; ++i)
      for (size_t k = 0; k < n; ++k)
        for (size_t j = 0; j < n; ++j)
          expected[i * n + j] += lhs[i * n + k] * rhs[k * n + j];

    Figures figures = run();
    EXPECT_EQ(getCosts(figures), costs);
    EXPECT_EQ(figures.ops, static_cast<int64_t>(2 * n * n * n));
    EXPECT_EQ(figures.peakOps, static_cast<int64_t>(2 * b * b * n));
    EXPECT_EQ(get<double>(0), lhs);
    EXPECT_EQ(get<double>(2), expected);
  }
}

TEST_F(KnownValues, Star) {
  load(R"(
    grid.machine @chip {version = 2, rows = 4, cols = 4}
    func.func @main(%X: memref<16xi32>) attributes {grid.machine = @chip} {
      %x = grid.home %X[i] at zorder(i) slot [] : memref<16xi32> in !grid.buffer<i32>
      grid.round (%r, %c) = (0, 0) to (1, 1) {
        affine.for %to = 0 to 16 {
          grid.send %x to %x at snake(%to) : !grid.buffer<i32> to !grid.buffer<i32>
        }
      }
      return
    })");
  count<int32_t>(0, 7);
  EXPECT_EQ(getCosts(run()), (Costs{48, 1, 6, 15}));
  EXPECT_THAT(get<int32_t>(0), Each(7));
}

TEST_F(KnownValues, BinaryTreeOnALine) {
  load(R"(
    grid.machine @chip {version = 2, rows = 1, cols = 64}
    func.func @main(%X: memref<64xi32>) attributes {grid.machine = @chip} {
      %x = grid.home %X[i] at snake(i) slot [] : memref<64xi32> in !grid.buffer<i32>
      %all = arith.constant 64 : index
      affine.for %level = 0 to 6 {
        %span = arith.shrui %all, %level : index
        grid.round snake(%p) = (0) to (64) step (%span) {
          %to = affine.apply affine_map<(p, s) -> (p + s floordiv 2)>(%p, %span)
          grid.send %x to %x at (0, %to) : !grid.buffer<i32> to !grid.buffer<i32>
        }
      }
      return
    })");
  count<int32_t>(0, 7);
  EXPECT_EQ(getCosts(run()), (Costs{192, 6, 63, 6}));
  EXPECT_THAT(get<int32_t>(0), Each(7));
}

} // namespace
} // namespace mlir::grid
