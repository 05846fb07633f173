//===- FaultTest.cpp - Errors of message programs -------------------------===//

#include "Harness.h"

namespace mlir::grid {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Faults : public TierTest {
protected:
  std::string getRoundFault(std::string body, int64_t n = 0) {
    loadRound(std::move(body));
    set<int64_t>(1, {n});
    return getFault();
  }
};
INSTANTIATE_TEST_SUITE_P(Tiers, Faults, testing::Bool());

TEST_P(Faults, LoadOutOfBounds) {
  EXPECT_EQ(getRoundFault(R"(
      affine.for %i = 0 to 3 {
        %0 = affine.load %own[%i + %col] : !local // load
      })"),
            "load: processor (0, 2) loads from [4], outside buffer 'arg0' of "
            "shape [4]\n");
}

TEST_P(Faults, StoreOutOfBounds) {
  EXPECT_EQ(getRoundFault(R"(
      affine.for %i = 0 to 4 {
        affine.store %one, %spare[3 - %i - %row] : !local // store
      })"),
            "store: processor (1, 0) stores to [-1], outside buffer 'scratch' "
            "of shape [4]\n");
}

TEST_P(Faults, SubscriptFromData) {
  EXPECT_THAT(getRoundFault(R"(
      affine.for %i = 0 to 4 {
        %word = affine.load %own[%i] : !local
        %at = arith.index_cast %word : i32 to index
        memref.store %word, %spare[%at] : !local // store
      })"),
              StartsWith("store: processor (0, 1) stores to [4]"));
}

TEST_P(Faults, SubscriptThatWrapsBackIntoBounds) {
  EXPECT_THAT(getRoundFault(R"(
      affine.for %i = 0 to 5 {
        affine.store %one, %own[%i * 4611686018427387904] : !local
      })"),
              HasSubstr("stores to [4611686018427387904]"));
}

TEST_P(Faults, BoxOutOfBounds) {
  EXPECT_EQ(getRoundFault("grid.send %x[%col] size [3] to %tmp[0] at (%row, "
                          "%col) : !part to !part // send"),
            "send: processor (0, 2) sends a box of size [3] from [2], outside "
            "buffer 'arg0' of shape [4]\n");
  for (int64_t n : {int64_t{-1}, int64_t{2}, INT64_MAX})
    EXPECT_THAT(getRoundFault("grid.send %x[0] size [3] to %tmp[%n] at (%row, "
                              "%col) : !part to !part",
                              n),
                HasSubstr("outside buffer 'scratch'"));
}

TEST_P(Faults, TargetOffTheGrid) {
  EXPECT_EQ(
      getRoundFault(
          "grid.send %x to %tmp at (%col, %row) : !part to !part // send"),
      "send: processor (0, 2) sends buffer 'arg0' to (2, 0), which is "
      "off the 2x3 grid\n");
  EXPECT_THAT(
      getRoundFault("grid.send %x to %tmp at zorder(%n) : !part to !part", 6),
      HasSubstr("to zorder(6), which is off"));
}

TEST_P(Faults, ComputingWithAnUnwrittenWord) {
  EXPECT_EQ(getRoundFault(R"(
      affine.for %i = 0 to 4 {
        %word = affine.if affine_set<(i, r) : (3 - i - r >= 0)>(%i, %row) -> i32 {
          %0 = affine.load %own[%i] : !local
          affine.yield %0 : i32
        } else {
          %0 = affine.load %spare[%i] : !local // load
          affine.yield %0 : i32
        }
        %sum = arith.addi %word, %one : i32 // add
      })"),
            "add: processor (1, 0) computes with a word of buffer 'scratch' "
            "that was never written, or was given undef\n"
            "load: the word is loaded here\n");
}

TEST_P(Faults, ComputingWithUndef) {
  EXPECT_EQ(getRoundFault(R"(
      %undef = llvm.mlir.undef : i32 // undef
      %0 = affine.for %i = 0 to 4 iter_args(%sum = %undef) -> i32 {
        %next = arith.addi %sum, %one : i32 // add
        affine.yield %next : i32
      })"),
            "add: processor (0, 0) computes with undef\n"
            "undef: it comes from here\n");
  EXPECT_THAT(getRoundFault(R"(
      %undef = llvm.mlir.undef : i32
      affine.store %undef, %own[1] : !local
      %word = affine.load %own[1] : !local
      %sum = arith.addi %word, %one : i32)"),
              HasSubstr("a word of buffer 'arg0' that was never written"));
}

TEST_P(Faults, SteeringByAnUnwrittenWord) {
  for (std::string use :
       {"%0 = memref.load %own[%index] : !local",
        "scf.for %i = %c0 to %index step %c1 {}", "scf.if %flag {}",
        "affine.if affine_set<(d) : (d >= 0)>(%index) {}",
        "scf.while : () -> () { scf.condition(%flag) } do { scf.yield }",
        "grid.send %x to %tmp at (%index, 0) : !part to !part"})
    EXPECT_THAT(
        getRoundFault("%cell = grid.local %unset : !grid.buffer<index>\n"
                      "%index = affine.load %cell[] : memref<index>\n"
                      "%flag = llvm.mlir.undef : i1\n" +
                      use + " // use"),
        StartsWith("use: processor (0, 0) computes with"));
}

TEST_P(Faults, TheFirstOfSeveralIsReported) {
  EXPECT_THAT(getRoundFault(R"(
      affine.for %i = 0 to 9 {
        %word = affine.load %spare[%i] : !local
        %sum = arith.addi %word, %one : i32 // add
      })"),
              StartsWith("add: "));
}

TEST_P(Faults, TwoSendsToOneWord) {
  EXPECT_EQ(getRoundFault(R"(
      affine.if affine_set<(r, c) : (r == 0, c == 0)>(%row, %col) {
        grid.send %x[0] size [3] to %tmp[0] at (1, 1) : !part to !part // first
      }
      affine.if affine_set<(r, c) : (r == 1, c == 2)>(%row, %col) {
        grid.send %x[0] size [2] to %tmp[2] at (1, 1) : !part to !part // second
      })"),
            "second: processor (1, 2) sends to word [2] of buffer 'scratch' on "
            "processor (1, 1), as another send does in the same round\n"
            "first: the other send is here, on processor (0, 0)\n");
}

TEST_P(Faults, SendToAWordThatTheReceiverStores) {
  EXPECT_EQ(getRoundFault(R"(
      affine.for %i = 0 to 2 {
        affine.store %one, %spare[%i + %row * 2] : !local // store
      }
      affine.if affine_set<(r) : (r == 0)>(%row) {
        grid.send %x[0] size [3] to %tmp[0] at (1, %col) : !part to !part // send
      })"),
            "send: processor (0, 0) sends to word [2] of buffer 'scratch' on "
            "processor (1, 0), which stores to it in the same round\n"
            "store: the store is here\n");
}

TEST_P(Faults, IntegerDivision) {
  for (std::string op : {"divsi", "remsi", "ceildivsi", "floordivsi", "divui",
                         "remui", "ceildivui"}) {
    std::string body = "%least = arith.constant -9223372036854775808 : index\n"
                       "%0 = arith." +
                       op + " %least, %n : index // op";
    EXPECT_EQ(getRoundFault(body, 0),
              "op: processor (0, 0) divides an integer by zero\n");
    if (op.ends_with("si"))
      EXPECT_THAT(getRoundFault(body, -1),
                  StartsWith("op: processor (0, 0) overflows"));
  }
  EXPECT_THAT(
      getRoundFault("%0 = affine.load %own[%row mod symbol(%n)] : !local"),
      HasSubstr("divides by less than 1"));
}

TEST_P(Faults, Assertion) {
  EXPECT_EQ(getRoundFault(R"(
      %top = arith.cmpi eq, %row, %c0 : index
      cf.assert %top, "only the top row" // assert)"),
            "assert: processor (1, 0) fails an assertion: only the top row\n");
}

TEST_P(Faults, LoopStep) {
  EXPECT_EQ(getRoundFault("scf.for %i = %c0 to %c1 step %n {} // loop"),
            "loop: processor (0, 0) runs a loop with a step below 1\n");
}

class ProgramFaults : public SimulatorTest {
protected:
  std::string
  getProgramFault(std::string body,
                  std::string home =
                      "(i floordiv 2, j floordiv 2) slot [i mod 2, j mod 2]") {
    load(R"(
      grid.machine @chip {version = 2, rows = 2, cols = 2, memory = $memory}
      func.func @main(%X: memref<4x4xf32>, %n: index) attributes {grid.machine = @chip} {
        $body
        %x = grid.home %X[i, j] at $home : memref<4x4xf32> in !grid.buffer<2x2xf32> // x
        return
      })",
         {{"$memory", memory},
          {"$body", std::move(body)},
          {"$home", std::move(home)}});
    return getFault();
  }

  std::string getHomeFault(const std::string &place, const std::string &slot) {
    return getProgramFault("", place + " slot " + slot);
  }

  std::string memory = "10";
};

TEST_F(ProgramFaults, TooLittleMemory) {
  EXPECT_EQ(getProgramFault(R"(
      %a = grid.alloc "a" : !grid.buffer<6xf32>
      grid.free %a : !grid.buffer<6xf32>
      %b = grid.alloc "b" : !grid.buffer<i1> // b
      %c = grid.alloc "c" : !grid.buffer<2x3xf32> // c
      %d = grid.alloc "d" : !grid.buffer<5xf32>)"),
            "c: buffer 'c' brings each processor to 11 words, but it has 10; "
            "the program needs --memory=16\n"
            "x: buffer 'arg0' holds 4 words\n"
            "b: buffer 'b' holds 1 word\n"
            "c: buffer 'c' holds 6 words\n");
}

TEST_F(ProgramFaults, TooFewBytes) {
  std::string body = R"(
      %a = grid.alloc "a" : !grid.buffer<3xi24> // a
      grid.free %a : !grid.buffer<3xi24>
      %b = grid.alloc "b" : !grid.buffer<2xf64>)";
  memory = "#grid.bytes<24>";
  EXPECT_EQ(getProgramFault(body),
            "a: buffer 'a' brings each processor to 25 bytes, but it has 24; "
            "the program needs --memory=32B\n"
            "x: buffer 'arg0' holds 16 bytes\n"
            "a: buffer 'a' holds 9 bytes\n");
}

TEST_F(ProgramFaults, PastTheLimitsOfSimulation) {
  memory = std::to_string(int64_t{1} << 41);
  EXPECT_THAT(
      getProgramFault("%a = grid.alloc : !grid.buffer<1000000000000xf64>"),
      HasSubstr("the limit is 16 TiB of address space"));
  EXPECT_THAT(getProgramFault(R"(
      %a = grid.alloc : !grid.buffer<1000000000xf64>
      grid.round (%row, %col) {
        grid.send %a[0] size [1] to %a[0] at (%row, %col)
            : !grid.buffer<1000000000xf64> to !grid.buffer<1000000000xf64>
      })"),
              HasSubstr("the limit of 16 GiB of simulated memory"));
}

TEST_F(ProgramFaults, Homes) {
  EXPECT_EQ(getHomeFault("(i floordiv 2, j)", "[i mod 2, 0]"),
            "x: word [0, 2] of 'arg0' has its home at (0, 2), which is off the "
            "2x2 grid\n");
  EXPECT_EQ(getHomeFault("(i floordiv 2, j floordiv 3)", "[i mod 2, j mod 3]"),
            "x: word [0, 2] of 'arg0' has slot [0, 2] on processor (0, 0), "
            "outside buffer 'arg0' of shape [2, 2]\n");
  EXPECT_EQ(
      getHomeFault("(i floordiv 2, j floordiv 2)", "[0, j mod 2]"),
      "x: word [1, 0] of 'arg0' shares slot [0, 0] on processor (0, 0) with "
      "another word\n");
  EXPECT_THAT(
      getHomeFault("(0, 0)", "[(i + 1) * 9223372036854775807 + j + 1, j]"),
      HasSubstr("overflows"));
}

TEST_F(ProgramFaults, RoundStep) {
  EXPECT_EQ(
      getProgramFault(
          "grid.round (%r, %c) = (0, 0) to (2, 2) step (1, %n) {} // round"),
      "round: expected a round with steps of at least 1, but found 0\n");
}

TEST_F(ProgramFaults, CodeAroundRounds) {
  EXPECT_EQ(getProgramFault("%0 = arith.divui %n, %n : index // op"),
            "op: every processor divides an integer by zero\n");
  EXPECT_THAT(getProgramFault("%0 = index.add %n, %n // op"),
              StartsWith("op: 'index.add' op cannot be simulated"));
  EXPECT_THAT(getProgramFault("%0 = arith.index_cast %n : index to i128 // op"),
              StartsWith("op: 'arith.index_cast' op cannot be simulated on"));
  EXPECT_THAT(
      getProgramFault("%0 = arith.constant 1.0 : f32\n"
                      "%1 = arith.scaling_extf %0, %0 : f32, f32 to f64 // op"),
      StartsWith("op: 'arith.scaling_extf' op cannot be simulated"));
}

TEST_F(ProgramFaults, ArgumentsOfTheWrongShape) {
  load(R"(
    grid.machine @chip {version = 2, rows = 1, cols = 1}
    func.func @main(%X: memref<4xf32>) attributes {grid.machine = @chip} {
      %x = grid.home %X[i] at (0, 0) slot [i] : memref<4xf32> in !grid.buffer<4xf32>
      return
    })");
  arguments[0] = HostArray(Float32Type::get(&context), {5});
  EXPECT_EQ(getFault(), "expected 'memref<4xf32>' for argument 0, but found "
                        "words of 'f32' in shape [5]\n");
}

} // namespace
} // namespace mlir::grid
