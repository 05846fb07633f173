//===- Feed.cpp - The tiles of an input, onto the processors --------------===//
//
// A word is read from the store only if no processor has it. The first
// processor of each chain completes its tile, and then passes it along.
//
//===----------------------------------------------------------------------===//

#include "Subgrid.h"

namespace mlir::grid::tiling {
namespace {

class Feeder {
public:
  explicit Feeder(const OperandTransfer &transfer)
      : transfer(transfer), code(transfer.code), plan(transfer.plan),
        movement(transfer.movement), subgrid(code, plan) {}

  void run();

private:
  Tile getShare(Position position) const {
    return subgrid.getShare(transfer.held, position);
  }
  Num isOnDiagonal(Position position) const;
  /// The words that `position` has to get, but for those of `halos`; and
  /// whether it gets them from the store and its neighbours.
  std::pair<Box, Num> getPart(Position position, ArrayRef<Overlap> halos) const;
  void passHalo(size_t index);
  void passDiagonal(const Diagonal &diagonal);
  /// Moves the fresh words along `chain`, a slice behind one another.
  void pipe(const Field &chain, Selection senders, Point offset,
            function_ref<Num(Position)> sends);

  const OperandTransfer &transfer;
  RoundCode &code;
  const ReusePlan &plan;
  const Movement &movement;
  Subgrid subgrid;
};

} // namespace

/// Whether the tile of `position` comes along the diagonal, from a whole one.
Num Feeder::isOnDiagonal(Position position) const {
  if (!movement.diagonal)
    return 0;
  const Digit &major = plan.digits[movement.diagonal->major];
  const Digit &minor = plan.digits[movement.diagonal->minor];
  int64_t ratio = movement.diagonal->ratio;
  Num hasSender =
      both(major.isSpatial() ? subgrid.getValue(major.field, position) > 0
                             : transfer.follows,
           subgrid.getValue(minor.field, position) < minor.size - ratio);
  return both(
      hasSender,
      getShare(position + getOffset(minor.field, ratio)).count[minor.loop] ==
          plan.tiles.back()[minor.loop]);
}

std::pair<Box, Num> Feeder::getPart(Position position,
                                    ArrayRef<Overlap> halos) const {
  Tile tile = getShare(position);
  Box part = transfer.getFresh(tile);
  for (const Overlap &halo : halos)
    part.dropFront(
        halo.dimension,
        select(subgrid.getValue(plan.digits[halo.digit].field, position) > 0,
               transfer.getShared(tile, halo), 0));
  return {part, both(subgrid.isActive(transfer.held, position),
                     !isOnDiagonal(position))};
}

/// A halo that is wider than a neighbour's own words comes in slabs, each of
/// which the neighbour got the round before.
void Feeder::passHalo(size_t index) {
  const Overlap &halo = movement.halos[index];
  const Field &field = plan.digits[halo.digit].field;
  Point offset = getOffset(field, 1);
  Selection senders = getLeaders(movement.chains);
  senders.push_back({field, 0, field.count - 1});
  int64_t slabs =
      llvm::divideCeilSigned(movement.shape[halo.dimension], halo.shift) - 1;
  transfer.bookAs("halo");
  code.loop("slab", slabs, [&](Num slab) {
    subgrid.pass(transfer, senders, offset, transfer.buffer,
                 [&](Position position, Num) {
                   auto [words, takes] =
                       getPart(position + offset,
                               ArrayRef(movement.halos).drop_front(index + 1));
                   Num end =
                       transfer.getShared(getShare(position + offset), halo) -
                       slab * halo.shift;
                   words.clip(halo.dimension, end - halo.shift, end);
                   Message message{takes, words, words.first};
                   message.words.first[halo.dimension] =
                       words.first[halo.dimension] + halo.shift;
                   return message;
                 });
  });
}

void Feeder::pipe(const Field &chain, Selection senders, Point offset,
                  function_ref<Num(Position)> sends) {
  transfer.bookAs("multicast");
  code.loop("beat", chain.count + movement.slices - 2, [&](Num beat) {
    senders.push_back({chain, max(beat - (movement.slices - 1), 0),
                       min(beat + 1, chain.count - 1)});
    subgrid.pass(transfer, senders, offset, transfer.buffer,
                 [&](Position position, Num) {
                   Box words = getSlice(
                       movement, transfer.getFresh(getShare(position + offset)),
                       beat - subgrid.getValue(chain, position));
                   return Message{sends(position), words, words.first};
                 });
  });
}

void Feeder::passDiagonal(const Diagonal &diagonal) {
  const Digit &major = plan.digits[diagonal.major];
  const Digit &minor = plan.digits[diagonal.minor];
  Point offset = plan.getOffset(diagonal);
  Selection senders = getLeaders(movement.chains);
  senders.push_back({minor.field, diagonal.ratio, minor.size});
  auto sends = [&](Position position) {
    return both(subgrid.isActive(transfer.held, position + offset),
                isOnDiagonal(position + offset));
  };
  if (major.isSpatial())
    return pipe(major.field, senders, offset, sends);
  transfer.bookAs("halo");
  subgrid.pass(transfer, senders, offset, transfer.buffer,
               [&](Position position, Num) {
                 Box words = transfer.getFresh(getShare(position + offset));
                 return Message{sends(position), words, words.first};
               });
}

void Feeder::run() {
  const std::optional<Diagonal> &diagonal = movement.diagonal;
  bool isInSpace = diagonal && plan.digits[diagonal->major].isSpatial();
  // What is left of the tiles before must move before new words land on it.
  if (movement.slide)
    subgrid.round(Selection(), [&](Position position) {
      code.when(subgrid.isActive(transfer.held, position), [&] {
        transfer.slide(getShare(position), subgrid.locate(position));
      });
    });
  if (diagonal && !isInSpace)
    passDiagonal(*diagonal);

  fetchFromPorts(transfer, [&](Position position) {
    return getPart(position, movement.halos);
  });
  for (size_t index = 0; index < movement.halos.size(); ++index)
    passHalo(index);
  if (diagonal && isInSpace)
    passDiagonal(*diagonal);
  for (auto [index, chain] : llvm::enumerate(movement.chains))
    pipe(chain, getLeaders(ArrayRef(movement.chains).drop_front(index + 1)),
         getOffset(chain, 1), [&](Position position) {
           return subgrid.hasNext(transfer.held, chain, position);
         });
}

void feed(const OperandTransfer &transfer) { Feeder(transfer).run(); }

} // namespace mlir::grid::tiling
