//===- Multicast.cpp - How a word spreads along a line --------------------===//

#include "gridloom/Machine/Multicast.h"

#include "llvm/Support/MathExtras.h"

namespace mlir::grid {

SmallVector<Leg, 2> getLegs(int64_t extent, int64_t radix) {
  assert(radix > 1 || extent <= 1);
  SmallVector<Leg, 2> legs;
  for (int64_t stride = 1; stride < extent; stride *= radix)
    legs.insert(
        legs.begin(),
        {stride, std::min(radix, llvm::divideCeilSigned(extent, stride))});
  return legs;
}

} // namespace mlir::grid
