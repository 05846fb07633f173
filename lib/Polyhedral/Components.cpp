//===- Components.cpp - Statements on cycles of dependences ---------------===//

#include "gridloom/Polyhedral/Components.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

namespace mlir::grid {

SmallVector<SmallVector<unsigned>>
findComponents(ArrayRef<unsigned> statements,
               ArrayRef<std::pair<unsigned, unsigned>> edges) {
  size_t count = statements.size();
  auto getPlace = [&](unsigned statement) {
    return llvm::lower_bound(statements, statement) - statements.begin();
  };
  SmallVector<BitVector, 0> ancestors(count, BitVector(count));
  for (auto [place, own] : llvm::enumerate(ancestors))
    own.set(place);
  for (auto [source, sink] : edges)
    ancestors[getPlace(sink)].set(getPlace(source));
  for (size_t middle = 0; middle < count; ++middle)
    for (BitVector &own : ancestors)
      if (own.test(middle))
        own |= ancestors[middle];

  SmallVector<SmallVector<unsigned>> components;
  BitVector left(count, true);
  while (left.any()) {
    // The first statement that waits for nothing outside its own component.
    for (unsigned place : left.set_bits()) {
      BitVector component = ancestors[place];
      component &= left;
      if (!llvm::all_of(component.set_bits(), [&](unsigned other) {
            return ancestors[other].test(place);
          }))
        continue;
      components.emplace_back();
      for (unsigned member : component.set_bits())
        components.back().push_back(statements[member]);
      left.reset(component);
      break;
    }
  }
  return components;
}

} // namespace mlir::grid
