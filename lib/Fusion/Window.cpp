//===- Window.cpp - The part of an array that stays for a tile ------------===//

#include "gridloom/Fusion/Window.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Tiling/Problem.h"

namespace mlir::grid::fusion {

unsigned getDepth(ArrayRef<Span> spans) {
  unsigned depth = 0;
  for (const Span &span : spans)
    if (span.moves())
      depth = std::max(depth, span.loop + 1);
  return depth;
}

SmallVector<int64_t> Window::getShape() const {
  return llvm::map_to_vector(spans, std::mem_fn(&Span::getWidth));
}

Footprint Window::getFootprint() const {
  return Footprint::get(tiling::getVolume(getShape()),
                        getElementBytes(array.getType()));
}

Spans Window::getFresh() const {
  Spans fresh = spans;
  if (slide)
    fresh[*slide].first = fresh[*slide].end - fresh[*slide].step;
  return fresh;
}

} // namespace mlir::grid::fusion
