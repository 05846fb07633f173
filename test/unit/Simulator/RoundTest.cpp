//===- RoundTest.cpp - What rounds do and cost ----------------------------===//

#include "Harness.h"
#include "gridloom/Report/Trace.h"

namespace mlir::grid {
namespace {

using testing::Each;
using testing::ElementsAre;

using Rounds = TierTest;
INSTANTIATE_TEST_SUITE_P(Tiers, Rounds, testing::Bool());

TEST_P(Rounds, CountOnlyWorkOnLoadedWords) {
  auto getPeakOps = [&](std::string body) {
    loadRound("%word = affine.load %own[0] : !local\n" + std::move(body));
    return run().peakOps;
  };
  EXPECT_EQ(getPeakOps(R"(
      %a = arith.addi %row, %n : index
      %b = arith.index_cast %a : index to i32
      affine.store %b, %own[1] : !local)"),
            0);
  // The cast and the sum count, but not the affine op between them.
  EXPECT_EQ(getPeakOps(R"(
      %a = arith.index_cast %word : i32 to index
      %b = affine.apply affine_map<(d) -> (d + 1)>(%a)
      %c = arith.addi %b, %c1 : index)"),
            2);
  // A derived condition or bound passes nothing on.
  EXPECT_EQ(getPeakOps(R"(
      %a = arith.cmpi eq, %word, %one : i32
      %b = scf.if %a -> i32 { scf.yield %one : i32 } else { scf.yield %one : i32 }
      %c = arith.addi %b, %b : i32
      scf.for %i = %one to %word step %one : i32 {
        %d = arith.addi %i, %i : i32
      })"),
            1);
  // A carried value is derived in every iteration if it is in any.
  EXPECT_EQ(getPeakOps(R"(
      %a = affine.for %i = 0 to 3 iter_args(%b = %one) -> i32 {
        %c = arith.addi %b, %one : i32
        affine.yield %word : i32
      }
      %d = affine.for %i = 0 to 0 iter_args(%e = %one) -> i32 {
        affine.yield %word : i32
      }
      %f = math.absi %d : i32)"),
            4);
  // The last processor counts down from 20.
  EXPECT_EQ(getPeakOps(R"(
      %a = scf.while (%b = %word) : (i32) -> i32 {
        %c = arith.cmpi sge, %b, %one : i32
        scf.condition(%c) %b : i32
      } do {
      ^bb0(%d: i32):
        %e = arith.subi %d, %one : i32
        scf.yield %e : i32
      })"),
            41);
}

TEST_P(Rounds, MoveUnwrittenWordsFreely) {
  loadRound(R"(
      %nothing = affine.load %spare[0] : !local
      %moved = affine.for %i = 0 to 2 iter_args(%a = %one) -> i32 {
        affine.store %a, %own[%i] : !local
        affine.yield %nothing : i32
      }
      affine.store %moved, %own[2] : !local
      grid.send %tmp[0] size [1] to %x[3] at (%row, %col) : !part to !part)");
  run();
  EXPECT_THAT(ArrayRef<int32_t>(get<int32_t>(0)).take_back(4),
              ElementsAre(1, 0, 0, 0));
}

TEST_P(Rounds, CarryWordsAsTheyAreWhenPosted) {
  loadRound(R"(
      %other = affine.apply affine_map<(r) -> (1 - r)>(%row)
      grid.send %x[0] size [1] to %x[1] at (%other, %col) : !part to !part
      grid.send %x[1] size [1] to %x[2] at (%row, %col) : !part to !part
      affine.store %one, %own[0] : !local
      %old = affine.load %own[2] : !local
      affine.store %old, %own[3] : !local)");
  EXPECT_EQ(run().words, 6);
  EXPECT_THAT(ArrayRef<int32_t>(get<int32_t>(0)).take_back(4),
              ElementsAre(1, 8, 21, 22));
}

TEST_P(Rounds, IgnoreEmptyBoxes) {
  loadRound("grid.send %x[9] size [%n] to %tmp[9] at (9, 9) : !part to !part");
  EXPECT_EQ(run(), (Figures{.peakMemory = 9, .peakBytes = 40}));
}

TEST_P(Rounds, KnowPositionsOnCurves) {
  loadRound(R"(
      %snake = grid.position snake (%row, %col)
      %off = grid.position zorder (%col, %row)
      %a = arith.index_cast %snake : index to i32
      %b = arith.index_cast %off : index to i32
      affine.store %a, %own[0] : !local
      affine.store %b, %own[1] : !local)");
  run();
  EXPECT_THAT(ArrayRef<int32_t>(get<int32_t>(0)).take_back(4),
              ElementsAre(3, -1, 22, 23));
}

using Programs = SimulatorTest;

TEST_F(Programs, ClipBoxesToTheGrid) {
  load(R"(
    grid.machine @chip {version = 2, rows = 1, cols = 8}
    func.func @main(%X: memref<8xf32> {grid.result = 0}, %from: index, %step: index, %value: f32)
        attributes {grid.machine = @chip} {
      %x = grid.home %X[i] at (0, i) slot [] : memref<8xf32> in !grid.buffer<f32>
      %twice = arith.addf %value, %value : f32
      grid.round (%r, %c) = (-4, %from) to (9, 9223372036854775807) step (1, %step) {
        %own = grid.local %x : !grid.buffer<f32>
        affine.store %twice, %own[] : memref<f32>
      }
      return
    })");
  set<float>(3, {2.5});
  auto getActive = [&](int64_t from, int64_t step) {
    count(0, 1.0F);
    set<int64_t>(1, {from});
    set<int64_t>(2, {step});
    run();
    return get<float>(0);
  };
  EXPECT_THAT(getActive(-5, 3), ElementsAre(0, 5, 0, 0, 5, 0, 0, 5));
  EXPECT_THAT(getActive(2, INT64_MAX), ElementsAre(0, 0, 5, 0, 0, 0, 0, 0));
  EXPECT_THAT(getActive(INT64_MIN, INT64_MAX), Each(0));
}

TEST_F(Programs, WriteATrace) {
  load(R"(
    grid.machine @chip {version = 2, rows = 2, cols = 2}
    func.func @main(%X: memref<3xi8>) attributes {grid.machine = @chip} {
      %x = grid.home %X[i] at (0, 1) slot [i] : memref<3xi8> in !grid.buffer<3xi8>
      grid.round (%r, %c) {}
      grid.round (%r, %c) = (0, 1) to (1, 2) {
        grid.send %x to %x at (1, 0) : !grid.buffer<3xi8> to !grid.buffer<3xi8>
      }
      grid.round (%r, %c) = (1, 0) to (2, 1) {
        %own = grid.local %x : !grid.buffer<3xi8>
        %word = affine.load %own[2] : memref<3xi8>
        %twice = arith.addi %word, %word : i8
      }
      return
    })");
  std::string trace;
  llvm::raw_string_ostream stream(trace);
  TraceWriter writer(stream);
  EXPECT_EQ(run({&writer}), (Figures{6, 1, 2, 4, 3, 1, 1, 3, 3, 1}));
  EXPECT_EQ(trace, "round,src_row,src_col,dst_row,dst_col,words,ops\n"
                   "1,0,1,1,0,3,0\n"
                   "2,1,0,1,0,0,1\n");
}

/// Notes all that it is told, and stops the run after `lastRound`.
struct Diary : Observer {
  using Observer::Observer;

  void onWork(Point processor, int64_t ops, int64_t start,
              int64_t steps) override {
    entries.push_back(
        llvm::formatv("{0} does {1} from {2}", processor, ops, start));
  }
  void onSend(SendOp op, Point source, Point dest, int64_t words,
              int64_t energy) override {
    entries.push_back(llvm::formatv("{0} posts {1}", source, words));
  }
  void onMessage(const Message &message) override {
    entries.push_back(llvm::formatv("{0} gets {1} from {2} to {3} at depth {4}",
                                    message.dest, message.words, message.start,
                                    message.finish, message.depth));
  }
  LogicalResult onRoundEnd(int64_t round, const Figures &figures) override {
    entries.push_back(
        llvm::formatv("round {0}: energy {1}", round, figures.energy));
    return failure(round == lastRound);
  }
  void onMemory(ArrayRef<int64_t> words) override {
    entries.push_back(llvm::formatv("memory {0}", llvm::iterator_range(words)));
  }
  void onOpCount(Operation *op, int64_t executions) override {
    entries.push_back(llvm::formatv("{0} x {1}", executions, op->getName()));
  }

  std::vector<std::string> entries;
  int64_t lastRound = -1;
};

TEST_P(Rounds, TellEachObserverWhatItAsksFor) {
  load(R"(
    !part = !grid.buffer<3xi8>
    grid.machine @chip {version = 2, rows = 1, cols = 3}
    func.func @main(%X: memref<3xi8>) attributes {grid.machine = @chip} {
      %x = grid.home %X[i] at (0, 0) slot [i] : memref<3xi8> in !part
      %copy = grid.alloc : !part
      grid.round (%row, %col) = (0, 0) to (1, 1) {
        $tier
        %own = grid.local %x : !part
        affine.for %i = 0 to 3 {
          %word = affine.load %own[%i] : memref<3xi8>
          %twice = arith.addi %word, %word : i8
        }
        grid.send %x[0] size [1] to %copy[0] at (0, 2) : !part to !part
        grid.send %x[1] size [1] to %copy[1] at (0, 2) : !part to !part
      }
      grid.free %copy : !part
      grid.round (%row, %col) {}
      return
    })",
       {{"$tier", getTier()}});
  Diary rounds(Observer::Detail::Rounds);
  Diary messages(Observer::Detail::Messages);
  Diary profile(Observer::Detail::Profile);
  EXPECT_EQ(run({&rounds, &messages, &profile}), run());
  EXPECT_THAT(rounds.entries,
              ElementsAre("round 0: energy 4", "round 1: energy 4"));
  std::vector<std::string> expected = {
      "(0, 0) does 3 from 0", "(0, 0) posts 1",
      "(0, 0) posts 1",       "(0, 2) gets 2 from 3 to 5 at depth 1",
      "round 0: energy 4",    "round 1: energy 4"};
  EXPECT_EQ(messages.entries, expected);
  expected.insert(expected.end() - 1, "memory 3, 0, 2");
  expected.insert(expected.end(), {"memory 3, 0, 0", "3 x arith.addi"});
  EXPECT_EQ(profile.entries, expected);

  Diary impatient(Observer::Detail::Rounds);
  impatient.lastRound = 0;
  EXPECT_TRUE(failed(simulate(function, arguments, {&impatient})));
  EXPECT_THAT(impatient.entries, ElementsAre("round 0: energy 4"));
}

TEST_F(Programs, SendBoxesOfAnyRank) {
  load(R"(
    !from = !grid.buffer<3x4x5x6xi32>
    !to = !grid.buffer<2x3x3x4xi32>
    grid.machine @chip {version = 2, rows = 1, cols = 2, memory = 500}
    func.func @main(%X: memref<3x4x5x6xi32>, %Y: memref<2x3x3x4xi32>) attributes {grid.machine = @chip} {
      %x = grid.home %X[a, b, c, d] at (0, 1) slot [a, b, c, d] : memref<3x4x5x6xi32> in !from
      %y = grid.home %Y[a, b, c, d] at (0, 0) slot [a, b, c, d] : memref<2x3x3x4xi32> in !to
      grid.round (%r, %c) = (0, 1) to (1, 2) {
        grid.send %x[1, 2, 1, 2] size [2, 2, 3, 4] to %y[0, 1, 0, 0] at (0, 0) : !from to !to
      }
      return
    })");
  count<int32_t>(0, 0);
  EXPECT_EQ(run().words, 48);
  std::vector<int32_t> expected;
  for (int word = 0; word < 72; ++word) {
    int b = word / 12 % 3;
    int row = ((word / 36 + 1) * 4 + b + 1) * 5 + word / 4 % 3 + 1;
    expected.push_back(b == 0 ? 0 : row * 6 + word % 4 + 2);
  }
  EXPECT_EQ(get<int32_t>(1), expected);
}

/// Copies each word of an array in one layout to the same slot of one whose
/// layout is written so that it has no runs.
TEST_F(Programs, PlaceWordsByAnyAffineLayout) {
  for (auto [place, slot] : std::vector<std::pair<std::string, std::string>>{
           {"(i floordiv 10, J floordiv 14)", "[i - row * 10, J - col * 14]"},
           {"(i mod 2, J mod 3)", "[i floordiv 2, J floordiv 3]"},
           {"(0, (J floordiv 4) mod 3)", "[i, (J floordiv 12) * 4 + J mod 4]"},
           {"snake((J * 6) floordiv 40)", "[19 - i, (39 - J) mod 7]"},
           {"zorder((i + J) ceildiv 12)", "[(i + J) mod 12, i]"},
           {"(1, (J * 2 - i) mod 3)", "[i, (J * 5 + 3) floordiv 15]"}}) {
    load(R"(
      !part = !grid.buffer<20x20xi32>
      grid.machine @chip {version = 2, rows = 2, cols = 3, memory = 800}
      func.func @main(%X: memref<20x40xi32>, %Y: memref<20x40xi32> {grid.result = 0})
          attributes {grid.machine = @chip} {
        %x = grid.home %X[i, j] at $first : memref<20x40xi32> in !part
        %y = grid.home %Y[i, j] at $second : memref<20x40xi32> in !part
        grid.round (%r, %c) {
          grid.send %x to %y at (%r, %c) : !part to !part
        }
        return
      })",
         {{"$first", llvm::formatv("{0} slot {1}", place, slot)},
          {"J", "j"},
          {"$second", llvm::formatv("{0} slot {1}", place, slot)},
          {"J", "((j + 1) floordiv 2 + j floordiv 2)"}});
    count<int32_t>(0, 1);
    std::vector<int32_t> given = get<int32_t>(0);
    run();
    EXPECT_EQ(get<int32_t>(0), given) << place;
    EXPECT_EQ(get<int32_t>(1), given) << place;
  }
}

TEST_F(Programs, GiveConstantsAHome) {
  for (auto [type, data, bytes] :
       std::vector<std::tuple<std::string, std::string, std::vector<uint8_t>>>{
           {"i1", "dense<[false, true]>", {0, 1}},
           {"bf16", "dense<1.0>", {0x80, 0x3f, 0x80, 0x3f}},
           {"i16", "dense_resource<blob>", {1, 2, 3, 4}}}) {
    load(R"(
      !part = !grid.buffer<$type>
      grid.machine @chip {version = 2, rows = 1, cols = 2}
      memref.global constant @table : memref<2x$type> = $data
      func.func @main(%Y: memref<2x$type>) attributes {grid.machine = @chip} {
        %X = memref.get_global @table : memref<2x$type>
        %x = grid.home %X[i] at (0, i) slot [] : memref<2x$type> in !part
        %y = grid.home %Y[i] at (0, i) slot [] : memref<2x$type> in !part
        grid.round (%r, %c) {
          grid.send %x to %y at (%r, %c) : !part to !part
        }
        return
      }
      {-# dialect_resources: {builtin: {blob: "0x0200000001020304"}} #-})",
         {{"$type", type}, {"$data", data}});
    run();
    EXPECT_EQ(ArrayRef(arguments[0].bytes),
              ArrayRef(reinterpret_cast<const std::byte *>(bytes.data()),
                       bytes.size()));
  }
}

/// Idle processors and untouched parts of buffers must cost nothing, or this
/// would need hours and terabytes.
TEST_F(Programs, PayOnlyForActiveProcessors) {
  load(R"(
    !large = !grid.buffer<1000000xi64>
    grid.machine @chip {version = 2, rows = 512, cols = 512, memory = 1000001}
    func.func @main(%X: memref<i64>) attributes {grid.machine = @chip} {
      %x = grid.home %X[] at (0, 0) slot [] : memref<i64> in !grid.buffer<i64>
      %large = grid.alloc : !large
      affine.for %t = 0 to 100000 {
        %end = affine.apply affine_map<(t) -> (t + 1)>(%t)
        grid.round snake(%p) = (%t) to (%end) {
          grid.send %x to %x at snake(%end) : !grid.buffer<i64> to !grid.buffer<i64>
        }
      }
      return
    })");
  EXPECT_EQ(run().depth, 100000);
}

} // namespace
} // namespace mlir::grid
