//===- MulticastTest.cpp - How a word spreads along a line ----------------===//

#include "gridloom/Machine/Multicast.h"

#include <gmock/gmock.h>

namespace mlir::grid {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST(Multicast, APipelineIsOneLegAndATreeHalvesItsStride) {
  EXPECT_THAT(getLegs(6, kPipelineRadix), ElementsAre(Leg{1, 6}));
  EXPECT_THAT(getLegs(6, kTreeRadix),
              ElementsAre(Leg{4, 2}, Leg{2, 2}, Leg{1, 2}));
  EXPECT_THAT(getLegs(1, kTreeRadix), ElementsAre());
}

TEST(Multicast, EachProcessorGetsTheWordOnce) {
  for (int64_t extent : llvm::seq<int64_t>(1, 40)) {
    for (int64_t radix : {kTreeRadix, int64_t{3}, int64_t{5}, kPipelineRadix}) {
      std::vector<int> copies(extent);
      copies[0] = 1;
      for (Leg leg : getLegs(extent, radix))
        for (auto [first, had] : llvm::enumerate(std::vector(copies)))
          for (int64_t hop : llvm::seq<int64_t>(1, leg.length))
            if (size_t next = first + hop * leg.stride; next < copies.size())
              copies[next] += had;
      EXPECT_THAT(copies, Each(1)) << extent << " in radix " << radix;
    }
  }
}

} // namespace
} // namespace mlir::grid
