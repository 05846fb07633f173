//===- RandomTest.cpp - Seeded data ---------------------------------------===//

#include "gridloom/Data/Random.h"

#include "DataTest.h"
#include "gridloom/Data/Scalar.h"

#include <set>

namespace mlir::grid {

using Random = DataTest;

static std::set<double> getValues(Type type,
                                  const Distribution &distribution = {}) {
  HostArray array = makeRandomArray(type, {4000}, 3, distribution);
  std::set<double> values;
  for (int64_t index = 0; index < array.getNumWords(); ++index)
    values.insert(std::stod(formatWord(array, index)));
  return values;
}

TEST_F(Random, FollowsTheSeedAlone) {
  EXPECT_THAT(getWords<int32_t>(makeRandomArray(types.getI32Type(), {6}, 0)),
              testing::ElementsAre(10946270, 11764388, 6494866, 11012795,
                                   13219247, 2453411));
  EXPECT_EQ(getWords<double>(makeRandomArray(types.getF64Type(), {}, 1))[0],
            0.49318951565166946);
}

TEST_F(Random, FloatsFillTheirRange) {
  for (Type type : {types.getF16Type(), types.getBF16Type(), types.getF32Type(),
                    types.getF64Type()}) {
    std::set<double> values = getValues(type);
    EXPECT_GE(values.size(), 128U);
    EXPECT_THAT(*values.begin(),
                testing::AllOf(testing::Ge(0.125), testing::Lt(0.13)));
    EXPECT_THAT(*values.rbegin(),
                testing::AllOf(testing::Gt(1.11), testing::Lt(1.125)));
  }
}

TEST_F(Random, IntegersArePositiveAndSeldomRepeat) {
  EXPECT_THAT(getValues(types.getI1Type()), testing::ElementsAre(0, 1));
  EXPECT_THAT(getValues(types.getIntegerType(3)),
              testing::ElementsAre(1, 2, 3));
  EXPECT_EQ(getValues(types.getI8Type()).size(), 127U);
  std::set<double> wide = getValues(types.getIndexType());
  EXPECT_GE(wide.size(), 3990U);
  EXPECT_THAT(wide, testing::Each(testing::Gt(0)));
}

TEST_F(Random, IntegersFillTheRangeGiven) {
  EXPECT_THAT(getValues(types.getI16Type(), {.range = {{-2, 1}}}),
              testing::ElementsAre(-2, -1, 0, 1));
  std::set<double> all =
      getValues(types.getI64Type(), {.range = {{INT64_MIN, INT64_MAX}}});
  EXPECT_LT(*all.begin(), -9e18);
  EXPECT_GT(*all.rbegin(), 9e18);
}

TEST_F(Random, StartsOfRowsAscendFromEndToEnd) {
  for (int64_t most : {1, 7, 99, 100, 5000}) {
    auto starts = getWords<int32_t>(makeRandomArray(
        types.getI32Type(), {100}, 0, {{{0, most}}, /*isAscending=*/true}));
    EXPECT_TRUE(llvm::is_sorted(starts));
    EXPECT_EQ(starts.front(), 0);
    EXPECT_EQ(starts.back(), most);
  }
}

TEST_F(Random, APartIsThatOfTheWhole) {
  for (auto [type, distribution] :
       {std::pair<Type, Distribution>{types.getF32Type(), {.isDominant = true}},
        {types.getI32Type(), {{{0, 1000}}, /*isAscending=*/true}}}) {
    HostArray whole = makeRandomArray(type, {9, 9}, 5, distribution);
    for (int64_t first : llvm::seq(70))
      EXPECT_EQ(makeRandomWords(type, {9, 9}, 5, distribution, first, 12).bytes,
                whole.slice(first, 12).bytes);
  }
}

TEST_F(Random, ADominantDiagonalOutweighsItsRow) {
  auto words = getWords<float>(
      makeRandomArray(types.getF32Type(), {9, 9}, 0, {.isDominant = true}));
  for (int64_t row : llvm::seq(9))
    EXPECT_GT(2 * words[10 * row],
              llvm::sum_of(ArrayRef(words).slice(9 * row, 9)));
}

} // namespace mlir::grid
