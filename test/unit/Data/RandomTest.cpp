//===- RandomTest.cpp - Seeded data ---------------------------------------===//

#include "gridloom/Data/Random.h"

#include "DataTest.h"
#include "gridloom/Data/Scalar.h"

#include <set>

namespace mlir::grid {

using Random = DataTest;

static std::set<double> getValues(Type type) {
  HostArray array = makeRandomArray(type, {4000}, 3);
  std::set<double> values;
  for (int64_t index = 0; index < array.getNumWords(); ++index)
    values.insert(std::stod(formatWord(array, index)));
  return values;
}

TEST_F(Random, FollowsTheSeedAlone) {
  EXPECT_THAT(getWords<int32_t>(makeRandomArray(types.getI32Type(), {6}, 0)),
              testing::ElementsAre(8, 7, 8, 7, 4, 2));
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

TEST_F(Random, IntegersAreSmallAndPositive) {
  EXPECT_THAT(getValues(types.getI1Type()), testing::ElementsAre(0, 1));
  EXPECT_THAT(getValues(types.getIntegerType(3)),
              testing::ElementsAre(1, 2, 3));
  EXPECT_THAT(getValues(types.getIndexType()),
              testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
}

} // namespace mlir::grid
