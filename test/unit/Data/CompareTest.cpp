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

  /// Whether the last word is right, beside others that are exact. No word of
  /// the sequential run is equal to it.
  bool accepts(float found, Enclosure::Word word, Limit limit = Limit::Both,
               std::vector<float> others = {}, bool hasProducts = false) {
    Enclosure enclosure{.precision = 24, .hasProducts = hasProducts};
    for (float other : others)
      enclosure.words.push_back({other, 0});
    enclosure.words.push_back(word);
    others.push_back(-12345);
    HostArray expected = floats(others);
    others.back() = found;
    Comparison comparison = compare(expected, floats(others), enclosure, limit);
    EXPECT_EQ(comparison.wrong.count + comparison.tolerated, 1);
    return comparison.tolerated > 0;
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
  EXPECT_TRUE(accepts(1.00001F, {1, 2e-5}));
  EXPECT_FALSE(accepts(1.00003F, {1, 2e-5}));
  EXPECT_FALSE(accepts(1.00003F, {1, 2e-5}, Limit::Both, {1e9F, 1e9F}));
  EXPECT_FALSE(accepts(NAN, {1, 2e-5}));
  EXPECT_FALSE(accepts(INFINITY, {1, 2e-5}));
  EXPECT_TRUE(accepts(-0.0F, {0, 0}));
}

TEST_F(Compare, AcceptsNoWordOnALooseBoundAlone) {
  for (double error : {10.0, double{INFINITY}, double{NAN}}) {
    EXPECT_TRUE(accepts(1.0001F, {1, error}));
    EXPECT_FALSE(accepts(1.001F, {1, error}));
    EXPECT_TRUE(accepts(1.001F, {1, error}, Limit::Error));
  }
  EXPECT_FALSE(accepts(INFINITY, {1, INFINITY}));
  EXPECT_FALSE(accepts(1, {INFINITY, INFINITY}));
  EXPECT_TRUE(accepts(INFINITY, {INFINITY, INFINITY}));
}

TEST_F(Compare, MeasuresACancelledWordAgainstTheMedian) {
  EXPECT_TRUE(accepts(1e-4F, {1e-9, 1e-3}, Limit::Both, {1, 0, 0, 0, 2}));
  EXPECT_FALSE(accepts(1e-4F, {1e-9, 1e-3}, Limit::Both, {1e-9F, 2}));
  EXPECT_TRUE(accepts(1.0001F, {1, 0}, Limit::HalfOfDigits));
  EXPECT_FALSE(accepts(1.001F, {1, 0}, Limit::HalfOfDigits));
}

TEST_F(Compare, ExcusesOnlyAProductForLeavingItsRange) {
  for (float found : {0.0F, INFINITY, NAN}) {
    EXPECT_TRUE(accepts(found, {1, 0}, Limit::Error, {}, true));
    EXPECT_FALSE(accepts(found, {1, 0}, Limit::Both, {}, true));
    EXPECT_FALSE(accepts(found, {1, 0}, Limit::Error));
  }
}

TEST_F(Compare, CountsWhatHasChanged) {
  Changes changes =
      countChanges(floats({1, 1, 1, 1, 1, INFINITY}),
                   floats({1, -0.0F, 0, NAN, -INFINITY, INFINITY}));
  EXPECT_EQ(changes.words, 4);
  EXPECT_EQ(changes.zeros, 1);
  EXPECT_EQ(changes.negativeZeros, 1);
  EXPECT_EQ(changes.notFinite, 2);
}

} // namespace
} // namespace mlir::grid
