//===- SequentialTest.cpp - Sources on one core ---------------------------===//

#include "Harness.h"

namespace mlir::grid {
namespace {

using Sequential = SimulatorTest;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Sequential, UpdatesMemrefsAndReturnsScalars) {
  load(R"(
    grid.machine @chip {version = 2, rows = 2, cols = 2}
    ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
    memref.global "private" constant @free : memref<3xf32> = dense<[1.0, 2.0, 4.0]>
    func.func private @unused(f32)
    func.func @expf(%x: f32) -> f32 {
      %0 = math.exp %x : f32
      return %0 : f32
    }
    func.func private @main(%x: memref<?xf32>, %scale: f32) -> (f32, index, i1)
        attributes {grid.machine = @chip, llvm.linkage = #llvm.linkage<external>} {
      %zero = arith.constant 0 : index
      %n = memref.dim %x, %zero : memref<?xf32>
      %weights = memref.get_global @free : memref<3xf32>
      affine.for %i = 0 to %n {
        %w = affine.load %weights[%i] : memref<3xf32>
        %y = arith.mulf %w, %scale : f32
        affine.store %y, %x[%i] : memref<?xf32>
      }
      %nothing = arith.subf %scale, %scale : f32
      %one = func.call @expf(%nothing) : (f32) -> f32
      %less = arith.cmpf olt, %one, %scale : f32
      return %one, %n, %less : f32, index, i1
    })");
  set<float>(1, {2.5});
  SmallVector<HostArray> results = runSource();
  ASSERT_EQ(results.size(), 3U);
  EXPECT_THAT(get<float>(0), ElementsAre(2.5, 5, 10));
  EXPECT_THAT(read<float>(results[0]), ElementsAre(1));
  EXPECT_THAT(read<int64_t>(results[1]), ElementsAre(3));
  EXPECT_THAT(read<uint8_t>(results[2]), ElementsAre(1));
}

TEST_F(Sequential, LeavesTensorArgumentsUnchanged) {
  load(R"(
    func.func @main(%a: tensor<2x2xi32>, %c: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<?x2xi32>) {
      %0 = linalg.matmul ins(%a, %a : tensor<2x2xi32>, tensor<2x2xi32>)
          outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
      %1 = arith.addi %a, %0 : tensor<2x2xi32>
      %2 = tensor.cast %1 : tensor<2x2xi32> to tensor<?x2xi32>
      return %0, %2 : tensor<2x2xi32>, tensor<?x2xi32>
    })");
  count<int32_t>(0, 1);
  count<int32_t>(1, 100);
  SmallVector<HostArray> results = runSource();
  ASSERT_EQ(results.size(), 2U);
  EXPECT_THAT(read<int32_t>(results[0]), ElementsAre(107, 111, 117, 125));
  EXPECT_THAT(results[1].shape, ElementsAre(2, 2));
  EXPECT_THAT(read<int32_t>(results[1]), ElementsAre(108, 113, 120, 129));
  EXPECT_THAT(get<int32_t>(1), ElementsAre(100, 101, 102, 103));
}

TEST_F(Sequential, TakesAndReturnsStridedArrays) {
  for (std::string layout : {"[1, 2]", "[?, ?], offset: ?", "[?, 2], offset: 5",
                             "[-8, 1], offset: 8"}) {
    load(R"(
      !array = memref<2x?xi16, strided<$layout>>
      !view = memref<2x?xi16, strided<[?, ?], offset: ?>>
      func.func @main(%x: !array) -> !view {
        %word = affine.load %x[1, 2] : !array
        affine.store %word, %x[0, 1] : !array
        %view = memref.cast %x : !array to !view
        return %view : !view
      })",
         {{"$layout", layout}});
    count<int16_t>(0, 0);
    SmallVector<HostArray> results = runSource();
    ASSERT_EQ(results.size(), 1U);
    EXPECT_THAT(get<int16_t>(0), ElementsAre(0, 5, 2, 3, 4, 5));
    EXPECT_EQ(read<int16_t>(results[0]), get<int16_t>(0));
  }
}

TEST_F(Sequential, IgnoresWhereArraysLie) {
  load(R"(
    #tiles = affine_map<(i) -> (i floordiv 2, i mod 2)>
    func.func @main(%x: memref<4xi32, #tiles, "shared">) -> memref<4xi32, 3> {
      %copy = memref.alloc() : memref<4xi32, #gpu.address_space<workgroup>>
      %cast = memref.memory_space_cast %copy
          : memref<4xi32, #gpu.address_space<workgroup>> to memref<4xi32, 3>
      affine.for %i = 0 to 4 {
        %word = affine.load %x[3 - %i] : memref<4xi32, #tiles, "shared">
        affine.store %word, %cast[%i] : memref<4xi32, 3>
      }
      return %cast : memref<4xi32, 3>
    })");
  count<int32_t>(0, 1);
  EXPECT_THAT(read<int32_t>(runSource().front()), ElementsAre(4, 3, 2, 1));
}

TEST_F(Sequential, ReadsEveryKindOfConstant) {
  load(R"(
    func.func @main() -> (tensor<4xi1>, tensor<4xi16>) {
      %mask = arith.constant dense_resource<mask> : tensor<4xi1>
      %few = arith.constant sparse<[[2]], [7]> : tensor<4xi16>
      return %mask, %few : tensor<4xi1>, tensor<4xi16>
    }
    {-# dialect_resources: { builtin: { mask: "0x0100000001000101" } } #-})");
  SmallVector<HostArray> results = runSource();
  ASSERT_EQ(results.size(), 2U);
  EXPECT_THAT(read<uint8_t>(results[0]), ElementsAre(1, 0, 1, 1));
  EXPECT_THAT(read<int16_t>(results[1]), ElementsAre(0, 0, 7, 0));
}

/// Iterations of `%i` and `%j` run side by side only where `$from` leaves them
/// independent. The checksums tell any change of order.
TEST_F(Sequential, KeepsTheOrderOfEveryWord) {
  constexpr int kRows = 20;
  constexpr int kColumns = 300;
  struct Case {
    const char *from;
    int row;
    int column;
  };
  for (auto [from, row, column] : {Case{"%x[%i, %j]", 0, 0},
                                   {"%x[%i, %j - 1]", 0, 1},
                                   {"%x[%i - 1, %j]", 1, 0},
                                   {"%x[%i - 1, %j - 1]", 1, 1},
                                   {"%alias[%i, %j - 1]", 0, 1}}) {
    load(R"(
      !array = memref<20x300xi32>
      func.func @main(%x: !array) {
        %alias = memref.subview %x[0, 0] [20, 300] [1, 1] : !array to !array
        %three = arith.constant 3 : i32
        affine.for %i = 1 to 20 {
          affine.for %j = 1 to 300 {
            %first = affine.load %x[%i, %j] : !array
            %last:2 = affine.for %k = 0 to 4 iter_args(%a = %first, %b = %three) -> (i32, i32) {
              %other = affine.load $from : !array
              %scaled = arith.muli %a, %three : i32
              %next = arith.addi %scaled, %other : i32
              affine.store %next, %x[%i, %j] : !array
              affine.yield %b, %next : i32, i32
            }
            %both = arith.xori %last#0, %first : i32
            affine.store %both, %x[%i, %j] : !array
          }
        }
        return
      })",
         {{"$from", from}});
    count<uint32_t>(0, 1);
    std::vector<uint32_t> x = get<uint32_t>(0);
    for (int word = kColumns; word < kRows * kColumns; ++word) {
      if (word % kColumns == 0)
        continue;
      uint32_t first = x[word];
      uint32_t a = first;
      uint32_t b = 3;
      for (int k = 0; k < 4; ++k) {
        x[word] = (3 * a) + x[word - (row * kColumns) - column];
        a = std::exchange(b, x[word]);
      }
      x[word] = a ^ first;
    }
    runSource();
    EXPECT_EQ(get<uint32_t>(0), x) << from;
  }
}

TEST_F(Sequential, KeepsScratchArraysOffTheStack) {
  load(R"(
    func.func @main(%x: memref<i64>) {
      %one = arith.constant 1 : i64
      %large = memref.alloca() : memref<8000000xi64>
      affine.for %i = 0 to 2000000 {
        %scalar = memref.alloca() : memref<i64>
        %old = affine.load %x[] : memref<i64>
        affine.store %old, %scalar[] : memref<i64>
        %same = affine.load %scalar[] : memref<i64>
        %new = arith.addi %same, %one : i64
        affine.store %new, %x[] : memref<i64>
      }
      affine.for %i = 0 to 20000 {
        %row = memref.alloca() : memref<100xi64>
        %old = affine.load %x[] : memref<i64>
        affine.store %old, %row[%i mod 100] : memref<100xi64>
        %same = affine.load %row[%i mod 100] : memref<100xi64>
        affine.store %same, %large[%i] : memref<8000000xi64>
      }
      %last = affine.load %large[19999] : memref<8000000xi64>
      affine.store %last, %x[] : memref<i64>
      return
    })");
  runSource();
  EXPECT_THAT(get<int64_t>(0), ElementsAre(2000000));
}

TEST_F(Sequential, ReadsUnwrittenWordsAsZero) {
  load(R"(
    func.func @main() -> memref<40xi32> {
      %out = memref.alloc() : memref<40xi32>
      %undef = llvm.mlir.undef : i32
      affine.store %undef, %out[1] : memref<40xi32>
      return %out : memref<40xi32>
    })");
  SmallVector<HostArray> results = runSource();
  ASSERT_EQ(results.size(), 1U);
  EXPECT_THAT(read<int32_t>(results[0]), Each(0));
}

TEST_F(Sequential, ReportsWhatWouldBeASignal) {
  load(R"(
    func.func @main(%x: memref<4xi32>, %a: i32, %b: i32) {
      %q = arith.remsi %a, %b : i32 // division
      %i = arith.index_cast %q : i32 to index
      memref.store %q, %x[%i] : memref<4xi32> // store
      %differ = arith.cmpi ne, %a, %b : i32
      cf.assert %differ, "equal" // assertion
      return
    })");
  auto getFaultFor = [&](int32_t a, int32_t b) {
    set<int32_t>(1, {a});
    set<int32_t>(2, {b});
    return getSourceFault();
  };
  EXPECT_EQ(getFaultFor(1, 0),
            "division: the sequential run divides an integer by zero\n");
  EXPECT_THAT(getFaultFor(INT32_MIN, -1),
              HasSubstr("division: the sequential run overflows"));
  EXPECT_EQ(getFaultFor(4, 5),
            "store: the sequential run reaches outside an array\n");
  EXPECT_EQ(getFaultFor(5, 5),
            "assertion: the sequential run fails an assertion: equal\n");
}

TEST_F(Sequential, RefusesWhatItCannotRun) {
  load(R"(
    func.func private @abort() // declaration
    func.func @main() {
      func.call @abort() : () -> ()
      return
    })");
  EXPECT_EQ(getSourceFault(),
            "declaration: the sequential run needs a definition of 'abort'\n");
  load(R"(
    func.func @main() -> memref<100000000000xi32> {
      %out = memref.alloc() : memref<100000000000xi32>
      return %out : memref<100000000000xi32>
    })");
  EXPECT_THAT(getSourceFault(), HasSubstr("is out of memory"));
}

} // namespace
} // namespace mlir::grid
