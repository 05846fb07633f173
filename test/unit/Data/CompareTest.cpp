//===- CompareTest.cpp - Comparing the values of two runs -----------------===//

#include "gridloom/Data/Compare.h"

#include "DataTest.h"
#include "gridloom/Data/Random.h"

#include <cmath>
#include <numeric>

namespace mlir::grid {
namespace {

class Compare : public DataTest {
protected:
  HostArray floats(const std::vector<float> &words) {
    return makeArray(types.getF32Type(), std::ssize(words), words);
  }

  /// Whether the sum of `terms` in order agrees with that of 64 partial sums,
  /// when the terms come from `input`.
  bool toleratesBlocks(const std::vector<float> &input,
                       const std::vector<float> &terms, bool hasProducts) {
    HostArray expected =
        floats({std::accumulate(terms.begin(), terms.end(), 0.0F)});
    std::array<float, 64> partials{};
    for (auto [index, term] : llvm::enumerate(terms))
      partials[index * partials.size() / terms.size()] += term;
    HostArray found =
        floats({std::accumulate(partials.begin(), partials.end(), 0.0F)});
    EXPECT_EQ(compare(expected, found).mismatches, 1);
    Tolerance tolerance(floats(input), types.getF32Type(), hasProducts);
    return !compare(expected, found, tolerance.getBound(expected)).first;
  }
};

TEST_F(Compare, FindsTheFirstMismatch) {
  Type type = types.getI32Type();
  Comparison comparison =
      compare(makeArray<int32_t>(type, {2, 3}, {1, 2, 3, 4, 5, 6}),
              makeArray<int32_t>(type, {2, 3}, {1, 2, 3, -4, 5, 7}), 100);
  EXPECT_EQ(comparison.mismatches, 2);
  Mismatch first = comparison.first.value_or(Mismatch{});
  EXPECT_THAT(first.subscripts, testing::ElementsAre(1, 0));
  EXPECT_EQ(first.expected, "4");
  EXPECT_EQ(first.found, "-4");
}

TEST_F(Compare, SeesBitsButNotThoseOfNaNs) {
  EXPECT_FALSE(compare(floats({NAN}), floats({-std::nanf("7")})).first);
  EXPECT_TRUE(compare(floats({0.0F}), floats({-0.0F})).first);
  EXPECT_TRUE(compare(floats({1}), floats({std::nextafter(1.0F, 2.0F)})).first);
  EXPECT_FALSE(compare(makeArray<uint8_t>(types.getI1Type(), {}, {1}),
                       makeArray<uint8_t>(types.getI1Type(), {}, {0xff}))
                   .first);
}

TEST_F(Compare, ABoundCoversFiniteFloatsOnly) {
  Comparison comparison =
      compare(floats({1, 2, INFINITY}), floats({1.25, 2.5, INFINITY}), 0.5);
  EXPECT_FALSE(comparison.first);
  EXPECT_EQ(comparison.largestDifference, 0.5);
  EXPECT_EQ(compare(floats({1, 1, NAN, INFINITY}),
                    floats({NAN, INFINITY, 1, -INFINITY}), INFINITY)
                .mismatches,
            4);
}

TEST_F(Compare, ToleratesLongSumsThatCancel) {
  std::vector<float> terms =
      getWords<float>(makeRandomArray(types.getF32Type(), {1 << 16}, 0));
  for (size_t index = 0, half = terms.size() / 2; index < half; ++index)
    terms[half + index] = -terms[index];
  EXPECT_TRUE(toleratesBlocks(terms, terms, /*hasProducts=*/false));

  std::vector<float> factors = terms;
  for (auto [factor, term] : llvm::zip_equal(factors, terms)) {
    factor *= 1e9F;
    term = factor * std::abs(factor);
  }
  EXPECT_TRUE(toleratesBlocks(factors, terms, /*hasProducts=*/true));
}

TEST_F(Compare, ToleratesRoundingThatAllGoesOneWay) {
  std::vector<float> terms(1 << 20, 0.1F);
  EXPECT_TRUE(toleratesBlocks(terms, terms, /*hasProducts=*/false));
}

TEST_F(Compare, DoesNotTolerateALostTerm) {
  HostArray input = makeRandomArray(types.getF64Type(), {1 << 20}, 0);
  std::vector<double> terms = getWords<double>(input);
  auto sumFrom = [&](auto first) {
    return makeArray<double>(types.getF64Type(), {},
                             {std::accumulate(first, terms.end(), 0.0)});
  };
  HostArray expected = sumFrom(terms.begin());
  Tolerance tolerance(input, types.getF64Type(), /*hasProducts=*/true);
  EXPECT_TRUE(compare(expected, sumFrom(terms.begin() + 1),
                      tolerance.getBound(expected))
                  .first);
}

} // namespace
} // namespace mlir::grid
