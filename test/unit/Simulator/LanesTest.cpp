//===- LanesTest.cpp - Only independent operations share a step -----------===//

#include "Harness.h"

#include "gridloom/Analysis/Cost.h"

#include <random>

namespace mlir::grid {
namespace {

/// Runs loops over the 32x32 arrays `%x` and `%y` on a processor with 8 lanes.
class Lanes : public TierTest {
protected:
  /// The figures on which the analysis and the simulator must agree.
  Figures measure(const std::string &loops, const char *word = "f32") {
    load(R"(
      !part = !grid.buffer<32x32x$word>
      !m = memref<32x32x$word>
      grid.machine @chip {version = 2, rows = 1, cols = 1, lanes = 8}
      func.func @main(%X: !m, %Y: !m) attributes {grid.machine = @chip} {
        %xs = grid.home %X[i, j] at (0, 0) slot [i, j] : !m in !part
        %ys = grid.home %Y[i, j] at (0, 0) slot [i, j] : !m in !part
        grid.round (%row, %col) {
          %x = grid.local %xs : !part
          %y = grid.local %ys : !part
          $tier
          $loops
        }
        return
      })",
         {{"$loops", loops}, {"$tier", getTier()}, {"$word", word}});
    Figures simulated = run();
    EXPECT_EQ(std::get<Figures>(*analyzeCost(function)), simulated) << loops;
    return simulated;
  }
  int64_t getSteps(const std::string &loops, const char *word = "f32") {
    return measure(loops, word).steps;
  }

  /// `target = left op right`, whose values end in `tag`.
  static std::string assign(StringRef target, StringRef left, StringRef right,
                            StringRef op = "addf %a{0}, %b{0}", int tag = 0) {
    std::string text = "%a{0} = affine.load %{2} : !m\n"
                       "%b{0} = affine.load %{3} : !m\n"
                       "%c{0} = arith." +
                       op.str() +
                       " : $word\n"
                       "affine.store %c{0}, %{1} : !m\n";
    return llvm::formatv(text.c_str(), tag, target, left, right);
  }
  static std::string loop(StringRef range, const std::string &body) {
    return "affine.for %" + range.str() + " {\n" + body + "}\n";
  }
  /// `outputs` sums of `terms` terms each.
  static std::string sums(int outputs, int terms, StringRef op) {
    return loop("k = 0 to " + std::to_string(terms),
                loop("i = 0 to " + std::to_string(outputs),
                     assign("y[0, %i]", "y[0, %i]", "x[%i, %k]", op)));
  }
};

TEST_P(Lanes, IndependentIterationsShareSteps) {
  std::string body = assign("y[%i, %j]", "y[%i, %j]", "x[%j, %i]");
  EXPECT_EQ(getSteps(loop("i = 0 to 5", loop("j = 0 to 5", body))), 4);
}

TEST_P(Lanes, ARecurrenceTakesAStepForEachOperation) {
  EXPECT_EQ(getSteps(loop("i = 1 to 32",
                          assign("y[0, %i]", "y[0, %i - 1]", "x[0, %i]"))),
            31);
}

TEST_P(Lanes, TheOperationsOfAnIterationTakeTurns) {
  std::string body =
      assign("y[0, 0]", "x[0, %i]", "x[1, %i]") +
      assign("y[1, %i]", "y[0, 0]", "x[2, %i]", "mulf %a{0}, %b{0}", /*tag=*/1);
  EXPECT_EQ(getSteps(loop("i = 0 to 2", body)), 2);
}

TEST_P(Lanes, OrderedSumsShareStepsOnlyWithOneAnother) {
  EXPECT_EQ(getSteps(sums(1, 32, "addf %a{0}, %b{0}")), 32);
  EXPECT_EQ(getSteps(sums(8, 32, "addf %a{0}, %b{0}")), 32);
  EXPECT_EQ(getSteps(sums(9, 32, "addf %a{0}, %b{0}")), 64);
}

TEST_P(Lanes, AReorderedSumEndsInATree) {
  EXPECT_EQ(getSteps(sums(1, 32, "addf %a{0}, %b{0} fastmath<reassoc>")),
            4 + 3);
  EXPECT_EQ(getSteps(sums(1, 4, "addi %a{0}, %b{0}"), "i32"), 1 + 2);
  EXPECT_EQ(getSteps(sums(4, 32, "addi %a{0}, %b{0}"), "i32"), 16 + 1);
  EXPECT_EQ(getSteps(sums(8, 32, "addi %a{0}, %b{0}"), "i32"), 32);
  EXPECT_EQ(getSteps(sums(1, 32, "subi %a{0}, %b{0}"), "i32"), 32);
}

TEST_P(Lanes, ASumThatIsReadMidwayIsAChain) {
  std::string body =
      assign("y[0, 0]", "y[0, 0]", "x[0, %i]", "addi %a{0}, %b{0}") +
      assign("x[1, %i]", "y[0, 0]", "x[0, %i]", "muli %a{0}, %b{0}", /*tag=*/1);
  EXPECT_EQ(getSteps(loop("i = 0 to 32", body), "i32"), 64);
}

TEST_P(Lanes, ACarriedValueIsASumOrAChain) {
  auto fold = [&](StringRef op) {
    return getSteps(llvm::formatv(R"(
      %zero = arith.constant 0 : i32
      %all = affine.for %i = 0 to 32 iter_args(%part = %zero) -> i32 {{
        %a = affine.load %x[0, %i] : !m
        %next = arith.{0} %part, %a : i32
        affine.yield %next : i32
      })",
                                  op),
                    "i32");
  };
  EXPECT_EQ(fold("addi"), 4 + 3);
  EXPECT_EQ(fold("subi"), 32);
}

TEST_P(Lanes, MaskedLanesIdleButAreNeverSlowerThanOne) {
  auto below = [&](int end) {
    return getSteps(
        loop("i = 0 to 32",
             llvm::formatv(
                 "affine.if affine_set<(i) : ({0} - 1 - i >= 0)>(%i) {{{1}}",
                 end, assign("y[0, %i]", "x[0, %i]", "x[1, %i]"))));
  };
  EXPECT_EQ(below(8), 4);
  EXPECT_EQ(below(2), 2);
}

TEST_P(Lanes, AnEliminationStepIsApartFromItsPivots) {
  std::string next = " = affine_map<(k) -> (k + 1)>(%k) to 9";
  std::string body = assign("y[%i, %j]", "y[%i, %k]", "y[%k, %j]");
  // Squares of 8x8 down to 1x1.
  EXPECT_EQ(
      getSteps(loop("k = 0 to 8", loop("i" + next, loop("j" + next, body)))),
      8 + 7 + 5 + 4 + 2 + 2 + 1 + 1);
}

TEST_P(Lanes, ATriangleGoesRowByRow) {
  std::string body = assign("y[%i, %j]", "x[%i, %j]", "x[%j, %i]");
  EXPECT_EQ(getSteps(loop("i = 0 to 25",
                          loop("j = 0 to affine_map<(i) -> (i)>(%i)", body))),
            8 * (1 + 2 + 3));
}

/// A random nest of two loops, which also finds its own longest chain.
struct RandomNest {
  /// `[i, j, 1]` times each of these is a subscript.
  using Form = std::array<int, 3>;
  struct Word {
    int array;
    std::array<Form, 2> subscripts;
  };

  explicit RandomNest(unsigned seed) : random(seed) {
    static constexpr std::array<Form, 7> kForms = {{{1, 0, 0},
                                                    {0, 1, 0},
                                                    {1, 0, 1},
                                                    {0, 1, 1},
                                                    {1, 1, 0},
                                                    {0, 2, 0},
                                                    {0, 0, 3}}};
    for (Word &word : words) {
      word = {static_cast<int>(random() % 2), {kForms[0], kForms[1]}};
      for (Form &form : word.subscripts)
        if (random() % 3 == 0)
          form = kForms[random() % kForms.size()];
    }
  }

  std::string spell(size_t index) const {
    auto [row, col] = words[index].subscripts;
    return llvm::formatv(
        "{0}[%i * {1} + %j * {2} + {3}, %i * {4} + %j * {5} + {6}]",
        "xy"[words[index].array], row[0], row[1], row[2], col[0], col[1],
        col[2]);
  }

  int64_t getLongestChain() const {
    std::map<std::array<int, 3>, int64_t> ready;
    int64_t longest = 0;
    for (int i = 0; i < 12; ++i) {
      for (int j = isTriangular ? i + 1 : 0; j < 12; ++j) {
        auto at = [&](size_t index) -> int64_t & {
          auto [row, col] = words[index].subscripts;
          return ready[{words[index].array, row[0] * i + row[1] * j + row[2],
                        col[0] * i + col[1] * j + col[2]}];
        };
        for (size_t first : {0, 3}) {
          if (first == 3 && isGuarded && i + j < 9)
            continue;
          at(first) = std::max(at(first + 1), at(first + 2)) + 1;
          longest = std::max(longest, at(first));
        }
      }
    }
    return longest;
  }

  std::mt19937 random;
  bool isTriangular = random() % 3 == 0;
  bool isGuarded = random() % 3 == 0;
  /// The target and the operands of two statements.
  std::array<Word, 6> words{};
};

TEST_P(Lanes, NoNestBeatsItsLongestChain) {
  int spedUp = 0;
  for (unsigned seed = 0; seed < (GetParam() ? 15 : 100); ++seed) {
    RandomNest nest(seed);
    std::string second = assign(nest.spell(3), nest.spell(4), nest.spell(5),
                                "subf %a{0}, %b{0}", /*tag=*/1);
    if (nest.isGuarded)
      second = llvm::formatv(
          "affine.if affine_set<(i, j) : (i + j - 9 >= 0)>(%i, %j) {{{0}}",
          second);
    std::string loops = loop(
        "i = 0 to 12",
        loop(nest.isTriangular ? "j = affine_map<(i) -> (i + 1)>(%i) to 12"
                               : "j = 0 to 12",
             assign(nest.spell(0), nest.spell(1), nest.spell(2)) + second));
    Figures figures = measure(loops);
    EXPECT_GE(figures.steps, nest.getLongestChain()) << loops;
    EXPECT_GE(figures.steps * 8, figures.ops) << loops;
    spedUp += figures.steps < figures.ops ? 1 : 0;
  }
  EXPECT_GT(spedUp, 0);
}

INSTANTIATE_TEST_SUITE_P(Tiers, Lanes, testing::Bool());

} // namespace
} // namespace mlir::grid
