//===- ScheduleTest.cpp - Rounds that post the same messages again --------===//

#include "Harness.h"
#include "gridloom/Analysis/Breakdown.h"
#include "gridloom/Analysis/Cost.h"
#include "gridloom/Simulator/Observer.h"

namespace mlir::grid {
namespace {

using testing::HasSubstr;

constexpr int kRingSize = 40;

class Schedules : public TierTest {
protected:
  /// Runs `body` in a loop over `%t`, on a row of 40 processors. Each has a
  /// word in `%x`, the home of argument 0, which starts as its column.
  void loadLoop(std::string body, int turns, std::string machine = "") {
    load(R"(
      !word = !grid.buffer<1xindex>
      !local = memref<1xindex>
      #ahead = affine_map<(c, d) -> ((c + d) mod 40)>
      grid.machine @chip {version = 2, rows = 1, cols = 40 $machine}
      func.func @main(%X: memref<40xindex>) attributes {grid.machine = @chip} {
        %x = grid.home %X[i] at (0, i) slot [0] : memref<40xindex> in !word
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c3 = arith.constant 3 : index
        %c9 = arith.constant 9 : index
        %c40 = arith.constant 40 : index
        affine.for %t = 0 to $turns {
          $body
        }
        return
      })",
         {{"$body", std::move(body)},
          {"$tier", getTier()},
          {"$turns", std::to_string(turns)},
          {"$machine", std::move(machine)}});
    count<int64_t>(0, 0);
  }

  /// Checks the figures against the analysis, and against a run that posts and
  /// prices each message by itself. Leaves the words.
  void runAndCompare() {
    SmallVector<HostArray> given = arguments;
    Observer everyMessage(Observer::Detail::Messages);
    Figures singly = run({&everyMessage});
    std::vector<int64_t> words = get<int64_t>(0);
    arguments = given;
    EXPECT_EQ(run(), singly);
    EXPECT_EQ(get<int64_t>(0), words);

    Breakdown breakdown;
    Cost cost = analyzeCost(function, breakdown).value_or(Figures());
    if (std::holds_alternative<UnknownCost>(cost))
      return;
    EXPECT_EQ(std::get<Figures>(cost), singly);
    int64_t energy = breakdown.computation;
    int64_t depth = 0;
    for (const Breakdown::Op &op : breakdown.ops) {
      energy += op.energy;
      depth += op.depth;
    }
    EXPECT_EQ(energy, singly.energy);
    EXPECT_EQ(depth, singly.depth);
  }

  void expectRotation(int distance) {
    std::vector<int64_t> words(kRingSize);
    for (int col = 0; col < kRingSize; ++col)
      words[(col + distance) % kRingSize] = col;
    EXPECT_EQ(get<int64_t>(0), words);
  }
};

INSTANTIATE_TEST_SUITE_P(Tiers, Schedules, testing::Bool());

TEST_P(Schedules, FollowTheCounter) {
  loadLoop(R"(
    %phase = arith.remsi %t, %c3 : index
    grid.round (%row, %col) {
      $tier
      %late = arith.cmpi sge, %t, %c9 : index
      %far = arith.select %late, %phase, %c1 : index
      %to = affine.apply #ahead(%col, %far)
      grid.send %x to %x at (%row, %to) : !word to !word
    })",
           30);
  runAndCompare();
  expectRotation(9 + 7 * (0 + 1 + 2));
}

TEST_P(Schedules, FollowTheBox) {
  loadLoop(R"(
    %end = arith.remsi %t, %c9 : index
    grid.round (%row, %col) = (0, 0) to (1, %end) {
      $tier
      %to = affine.apply #ahead(%col, %c1)
      grid.send %x to %x at (%row, %to) : !word to !word
    })",
           36);
  runAndCompare();
  EXPECT_EQ(get<int64_t>(0)[8], 0);
  EXPECT_EQ(get<int64_t>(0)[9], 9);
}

TEST_P(Schedules, FollowTheData) {
  loadLoop(R"(
    %flag = grid.alloc : !word
    grid.round (%row, %col) {
      %own = grid.local %flag : !word
      %left = arith.subi %c9, %t : index
      affine.store %left, %own[0] : !local
    }
    grid.round (%row, %col) {
      $tier
      %own = grid.local %flag : !word
      %left = affine.load %own[0] : !local
      %goes = arith.cmpi sgt, %left, %c0 : index
      scf.if %goes {
        %to = affine.apply #ahead(%col, %c1)
        grid.send %x to %x at (%row, %to) : !word to !word
      }
    }
    grid.free %flag : !word)",
           20);
  runAndCompare();
  expectRotation(9);
}

TEST_P(Schedules, LeaveTheArithmeticToRunOnNewBuffers) {
  loadLoop(R"(
    %sum = grid.alloc : !word
    grid.round (%row, %col) {
      $tier
      %own = grid.local %x : !word
      %out = grid.local %sum : !word
      %word = affine.load %own[0] : !local
      %more = arith.addi %word, %t : index
      affine.store %more, %out[0] : !local
      %to = affine.apply #ahead(%col, %c1)
      grid.send %sum to %x at (%row, %to) : !word to !word
    }
    grid.free %sum : !word)",
           40);
  runAndCompare();
  EXPECT_EQ(get<int64_t>(0)[7], 7 + 40 * 39 / 2);
}

/// The message that goes round the ring is long, so the wire-depth settles only
/// when it has passed all processors. The slow processor does so to the steps.
TEST_P(Schedules, AgreeWithTheAnalysisWhileSomeClocksAreUnsteady) {
  const char *rounds = R"(
    affine.for %inner = 0 to $inner {
      grid.round (%row, %col) = (0, 5) to (1, 6) {
        %own = grid.local %x : !word
        affine.for %k = 0 to $work {
          %word = affine.load %own[0] : !local
          %same = arith.muli %word, %c1 : index
          affine.store %same, %own[0] : !local
        }
      }
      grid.round (%row, %col) {
        %to = affine.apply #ahead(%col, %c1)
        grid.send %x to %x at (%row, %to) : !word to !word
      }
    })";
  const char *links = R"(, networks = [#grid.network<"mesh",
      link_bandwidth = 1, hop_latency = 2>])";
  for (const char *machine : {"", links}) {
    for (auto [turns, inner, work] :
         {std::array{1, 23, 0}, {1, 203, 0}, {1, 101, 7}, {13, 17, 7}}) {
      std::string body = rounds;
      body.replace(body.find("$inner"), 6, std::to_string(inner));
      body.replace(body.find("$work"), 5, std::to_string(work));
      loadLoop(body, turns, machine);
      runAndCompare();
      expectRotation(turns * inner);
    }
  }
}

TEST_P(Schedules, KeepEqualRoundsOnTheirOwnBuffers) {
  auto pass = [](StringRef from, StringRef to) {
    return llvm::formatv(R"(
      grid.round (%row, %col) {{
        $tier
        %own = grid.local {0} : !word
        %word = affine.load %own[0] : !local
        %more = arith.addi %word, %c3 : index
        affine.store %more, %own[0] : !local
        %to = affine.apply #ahead(%col, %c1)
        grid.send {0} to {1} at (%row, %to) : !word to !word
      })",
                         from, to)
        .str();
  };
  loadLoop("%y = grid.alloc : !word" + pass("%x", "%y") + pass("%y", "%x") +
               "grid.free %y : !word",
           5);
  runAndCompare();
  EXPECT_EQ(get<int64_t>(0)[17], 7 + 10 * 3);
}

TEST_P(Schedules, HideNoLateFault) {
  auto getLateFault = [&](StringRef body) {
    loadLoop(llvm::formatv(R"(
      %spare = grid.alloc "spare" : !word
      grid.round (%row, %col) {{
        $tier
        %late = arith.cmpi eq, %t, %c9 : index
        %to = affine.apply #ahead(%col, %c1)
        {0}
      }
      grid.free %spare : !word)",
                           body),
             20);
    return getFault();
  };
  EXPECT_THAT(getLateFault(R"(
      %at = arith.select %late, %c1, %c0 : index
      grid.send %x[%at] size [1] to %x[0] at (%row, %to) : !word to !word)"),
              HasSubstr("(0, 0) sends a box of size [1] from [1], outside"));
  EXPECT_THAT(getLateFault(R"(
      %at = arith.select %late, %c40, %to : index
      grid.send %x to %x at (%row, %at) : !word to !word)"),
              HasSubstr("which is off the 1x40 grid"));
  EXPECT_THAT(getLateFault(R"(
      %at = arith.select %late, %c3, %to : index
      grid.send %x to %x at (%row, %at) : !word to !word)"),
              HasSubstr("as another send does in the same round"));
  EXPECT_THAT(getLateFault(R"(
      %left = arith.subi %c9, %t : index
      %unused = arith.divsi %c1, %left : index
      grid.send %x to %x at (%row, %to) : !word to !word)"),
              HasSubstr("divides an integer by zero"));
  EXPECT_THAT(getLateFault(R"(
      %early = arith.cmpi ne, %t, %c9 : index
      cf.assert %early, "too late"
      grid.send %x to %x at (%row, %to) : !word to !word)"),
              HasSubstr("fails an assertion: too late"));
  EXPECT_THAT(getLateFault(R"(
      %own = grid.local %spare : !word
      scf.if %late {
        affine.store %c1, %own[0] : !local
      }
      grid.send %x to %spare at (%row, %to) : !word to !word)"),
              HasSubstr("which stores to it in the same round"));
  EXPECT_THAT(getLateFault(R"(
      %own = grid.local %x : !word
      scf.if %late {
        %word = affine.load %own[0] : !local
        %twice = arith.addi %word, %word : index
      }
      grid.send %spare to %x at (%row, %to) : !word to !word)"),
              HasSubstr("that was never written"));
}

} // namespace
} // namespace mlir::grid
