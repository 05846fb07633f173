//===- CompareTest.cpp - Comparing the values of two runs -----------------===//

#include "gridloom/Data/Compare.h"

#include "DataTest.h"

#include <cmath>

namespace mlir::grid {
namespace {

class Compare : public DataTest {
protected:
  HostArray floats(const std::vector<float> &words) {
    return makeArray(types.getF32Type(), std::ssize(words), words);
  }

  /// The outcome for the last word, given the others' exact values. No word of
  /// the sequential run is equal to it.
  std::string judge(float found, Enclosure::Word word,
                    ErrorBound bound = ErrorBound::ByTerms,
                    std::vector<float> others = {}) {
    Enclosure enclosure{.precision = 24};
    for (float other : others)
      enclosure.words.push_back({other, 0});
    enclosure.words.push_back(word);
    others.push_back(-12345);
    HostArray expected = floats(others);
    others.back() = found;
    Comparison comparison = compare(expected, floats(others), enclosure, bound);
    EXPECT_EQ(comparison.wrong.count + comparison.undecided.count +
                  comparison.tolerated,
              1);
    if (comparison.tolerated > 0)
      return "right";
    return comparison.wrong.first ? "wrong" : "undecided";
  }
};

TEST_F(Compare, FindsTheFirstMismatch) {
  Type type = types.getI32Type();
  Comparison comparison =
      compare(makeArray<int32_t>(type, {2, 3}, {1, 2, 3, 4, 5, 6}),
              makeArray<int32_t>(type, {2, 3}, {1, 2, 3, -4, 5, 7}));
  EXPECT_EQ(comparison.wrong.count, 2);
  auto first = comparison.wrong.first.value_or(Differences::Word{});
  EXPECT_THAT(first.subscripts, testing::ElementsAre(1, 0));
  EXPECT_EQ(first.expected, "4");
  EXPECT_EQ(first.found, "-4");
}

TEST_F(Compare, SeesBitsButNotThoseOfNaNs) {
  EXPECT_FALSE(compare(floats({NAN}), floats({-std::nanf("7")})).wrong.first);
  EXPECT_TRUE(compare(floats({0.0F}), floats({-0.0F})).wrong.first);
  EXPECT_TRUE(
      compare(floats({1}), floats({std::nextafter(1.0F, 2.0F)})).wrong.first);
  EXPECT_FALSE(compare(makeArray<uint8_t>(types.getI1Type(), {}, {1}),
                       makeArray<uint8_t>(types.getI1Type(), {}, {0xff}))
                   .wrong.first);
}

TEST_F(Compare, HoldsEachWordToItsOwnError) {
  EXPECT_EQ(judge(1.00001F, {1, 2e-5}), "right");
  EXPECT_EQ(judge(1.00003F, {1, 2e-5}), "wrong");
  EXPECT_EQ(judge(1.00003F, {1, 2e-5}, ErrorBound::ByTerms, {1e9F, 1e9F}),
            "wrong");
  EXPECT_EQ(judge(NAN, {1, 2e-5}), "wrong");
  EXPECT_EQ(judge(INFINITY, {1, 2e-5}), "wrong");
  EXPECT_EQ(judge(-0.0F, {0, 0}), "right");
}

TEST_F(Compare, AcceptsNoWordOnALooseBoundAlone) {
  for (double error : {10.0, double{INFINITY}, double{NAN}}) {
    EXPECT_EQ(judge(1.0001F, {1, error}), "right");
    EXPECT_EQ(judge(1.001F, {1, error}), "undecided");
  }
  EXPECT_EQ(judge(INFINITY, {1, INFINITY}), "undecided");
  EXPECT_EQ(judge(1, {INFINITY, INFINITY}), "undecided");
  EXPECT_EQ(judge(INFINITY, {INFINITY, INFINITY}), "right");
}

TEST_F(Compare, MeasuresACancelledWordAgainstTheMedian) {
  EXPECT_EQ(judge(1e-4F, {1e-9, 1e-3}, ErrorBound::ByTerms, {1, 0, 0, 0, 2}),
            "right");
  EXPECT_EQ(judge(1e-4F, {1e-9, 1e-3}, ErrorBound::ByTerms, {1e-9F, 2}),
            "undecided");
}

TEST_F(Compare, TrustsErrorsAsFarAsTheyHold) {
  EXPECT_EQ(judge(1.0001F, {1, 0}, ErrorBound::ByMagnitude), "right");
  EXPECT_EQ(judge(1.001F, {1, 0}, ErrorBound::ByMagnitude), "wrong");
  EXPECT_EQ(judge(1.0001F, {1, 0}, ErrorBound::None), "right");
  EXPECT_EQ(judge(1.001F, {1, 0}, ErrorBound::None), "undecided");
}

TEST_F(Compare, CountsWhatHasChanged) {
  Changes changes =
      countChanges(floats({1, 1, 1, 1, 1, INFINITY}),
                   floats({1, -0.0F, 0, NAN, -INFINITY, INFINITY}));
  EXPECT_EQ(changes.words, 4);
  EXPECT_EQ(changes.zeros, 1);
  EXPECT_EQ(changes.notFinite, 2);
}

} // namespace
} // namespace mlir::grid
