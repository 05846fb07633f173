//===- Feed.cpp - The tiles of an input, onto the processors --------------===//
//
// A word is read from the store only if no processor has it. The first
// processor of each chain completes its tile, and then passes it along.
//
//===----------------------------------------------------------------------===//

#include "Transfer.h"

namespace mlir::grid::tiling {

/// Whether a processor's tile comes along the diagonal, from a whole one.
Num OperandTransfer::isOnDiagonal(Position here) const {
  if (!movement.diagonal)
    return 0;
  const Digit &major = plan.digits[movement.diagonal->major];
  const Digit &minor = plan.digits[movement.diagonal->minor];
  int64_t ratio = movement.diagonal->ratio;
  Num hasSender =
      both(major.isSpatial() ? getValue(major.field, here) > 0 : follows,
           getValue(minor.field, here) < minor.size - ratio);
  Tile sender = getShare(here + getOffset(minor.field, ratio));
  return both(hasSender,
              sender.count[minor.loop] == plan.tiles.back()[minor.loop]);
}

OperandTransfer::Part OperandTransfer::getPart(Position here,
                                               ArrayRef<Overlap> halos) const {
  Tile tile = getShare(here);
  Box words = getFresh(tile);
  for (const Overlap &halo : halos)
    words.dropFront(halo.dimension,
                    select(getValue(plan.digits[halo.digit].field, here) > 0,
                           getShared(tile, halo), 0));
  return {words, both(isActive(here), !isOnDiagonal(here))};
}

/// A halo that is wider than a neighbour's own words comes in slabs, each of
/// which the neighbour got the round before.
void OperandTransfer::passHalo(size_t index) const {
  const Overlap &halo = movement.halos[index];
  const Field &field = plan.digits[halo.digit].field;
  Point offset = getOffset(field, 1);
  Selection senders = getLeaders();
  senders.push_back({field, 0, field.count - 1});
  int64_t slabs =
      llvm::divideCeilSigned(movement.shape[halo.dimension], halo.shift) - 1;
  bookAs("halo");
  code.loop("slab", slabs, [&](Num slab) {
    pass(senders, offset, buffer, [&](Position here, Num) {
      Part part = getPart(here + offset,
                          ArrayRef(movement.halos).drop_front(index + 1));
      Num end = getShared(getShare(here + offset), halo) - slab * halo.shift;
      part.words.clip(halo.dimension, end - halo.shift, end);
      Nums to = part.words.first;
      part.words.first[halo.dimension] = to[halo.dimension] + halo.shift;
      return std::pair(part, to);
    });
  });
}

void OperandTransfer::multicast(const Field &chain, Selection senders,
                                Point offset,
                                function_ref<Num(Position)> sends) const {
  bookAs("multicast");
  auto advance = [&](Num first, Num end, Code::SliceAt sliceAt) {
    senders.push_back({chain, first, end});
    pass(senders, offset, buffer, [&](Position here, Num) {
      Box words = getSlice(here + offset, sliceAt(getValue(chain, here)));
      return std::pair(Part{words, sends(here)}, words.first);
    });
  };
  code.pipeline(chain.count - 1, movement.slices, /*backward=*/false, advance);
}

void OperandTransfer::passDiagonal(const Diagonal &diagonal) const {
  const Digit &major = plan.digits[diagonal.major];
  const Digit &minor = plan.digits[diagonal.minor];
  Point offset = plan.getOffset(diagonal);
  Selection senders = getLeaders();
  senders.push_back({minor.field, diagonal.ratio, minor.size});
  auto sends = [&](Position here) {
    return both(isActive(here + offset), isOnDiagonal(here + offset));
  };
  if (major.isSpatial())
    return multicast(major.field, senders, offset, sends);
  bookAs("halo");
  pass(senders, offset, buffer, [&](Position here, Num) {
    Box words = getFresh(getShare(here + offset));
    return std::pair(Part{words, sends(here)}, words.first);
  });
}

void OperandTransfer::feed() const {
  const std::optional<Diagonal> &diagonal = movement.diagonal;
  bool isInSpace = diagonal && plan.digits[diagonal->major].isSpatial();
  // What is left of the tiles before must move before new words land on it.
  if (movement.slide)
    round(Selection(), [&](Position here) {
      code.when(isActive(here), [&] { slide(getShare(here), locate(here)); });
    });
  if (diagonal && !isInSpace)
    passDiagonal(*diagonal);

  fetchFromPorts();
  for (size_t index = 0; index < movement.halos.size(); ++index)
    passHalo(index);
  if (diagonal && isInSpace)
    passDiagonal(*diagonal);
  for (auto [index, chain] : llvm::enumerate(movement.chains))
    multicast(chain, getLeaders(index + 1), getOffset(chain, 1),
              [&](Position here) { return hasNext(chain, here); });
}

} // namespace mlir::grid::tiling
