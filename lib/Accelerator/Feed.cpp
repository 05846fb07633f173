//===- Feed.cpp - The tiles of an input, onto the processors --------------===//
//
// A word is read from the store only if no processor has it. The first
// processor of each chain completes its tile, and then passes it along.
//
//===----------------------------------------------------------------------===//

#include "Array.h"

namespace mlir::grid::tiling {
namespace {

class Feeder {
public:
  explicit Feeder(const Carriage &carriage)
      : carriage(carriage), code(carriage.code), plan(carriage.plan),
        movement(carriage.movement), array(code, plan) {}

  void run();

private:
  Tile getShare(Seat seat) const { return array.getShare(carriage.held, seat); }
  Num isOnDiagonal(Seat seat) const;
  /// The words that `seat` has to get, but for those of `halos`; and whether it
  /// gets them from the store and its neighbours.
  std::pair<Box, Num> getPart(Seat seat, ArrayRef<Overlap> halos) const;
  void passHalo(size_t index);
  void passDiagonal(const Diagonal &diagonal);
  /// Moves the fresh words along `chain`, a slice behind one another.
  void pipe(const Field &chain, Selection senders, Point offset,
            function_ref<Num(Seat)> sends);

  const Carriage &carriage;
  RoundCode &code;
  const Plan &plan;
  const Movement &movement;
  Array array;
};

} // namespace

/// Whether the tile of `seat` comes along the diagonal, from a whole one.
Num Feeder::isOnDiagonal(Seat seat) const {
  if (!movement.diagonal)
    return 0;
  const Digit &major = plan.digits[movement.diagonal->major];
  const Digit &minor = plan.digits[movement.diagonal->minor];
  int64_t ratio = movement.diagonal->ratio;
  Num hasSender = both(major.isSpatial() ? array.getValue(major.field, seat) > 0
                                         : carriage.follows,
                       array.getValue(minor.field, seat) < minor.size - ratio);
  return both(
      hasSender,
      getShare(seat + getOffset(minor.field, ratio)).count[minor.loop] ==
          plan.tiles.back()[minor.loop]);
}

std::pair<Box, Num> Feeder::getPart(Seat seat, ArrayRef<Overlap> halos) const {
  Tile tile = getShare(seat);
  Box part = carriage.getFresh(tile);
  for (const Overlap &halo : halos)
    part.dropFront(
        halo.dimension,
        select(array.getValue(plan.digits[halo.digit].field, seat) > 0,
               carriage.getShared(tile, halo), 0));
  return {part, both(array.isActive(carriage.held, seat), !isOnDiagonal(seat))};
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
  carriage.bookAsRead("halo");
  code.loop("slab", slabs, [&](Num slab) {
    array.pass(carriage, senders, offset, carriage.buffer, [&](Seat seat, Num) {
      auto [words, takes] = getPart(
          seat + offset, ArrayRef(movement.halos).drop_front(index + 1));
      Num end =
          carriage.getShared(getShare(seat + offset), halo) - slab * halo.shift;
      words.clip(halo.dimension, end - halo.shift, end);
      Parcel parcel{takes, words, words.first};
      parcel.words.first[halo.dimension] =
          words.first[halo.dimension] + halo.shift;
      return parcel;
    });
  });
}

void Feeder::pipe(const Field &chain, Selection senders, Point offset,
                  function_ref<Num(Seat)> sends) {
  carriage.bookAsRead("multicast");
  code.loop("beat", chain.count + movement.slices - 2, [&](Num beat) {
    senders.push_back({chain, max(beat - (movement.slices - 1), 0),
                       min(beat + 1, chain.count - 1)});
    array.pass(carriage, senders, offset, carriage.buffer, [&](Seat seat, Num) {
      Box words = getSlice(movement, carriage.getFresh(getShare(seat + offset)),
                           beat - array.getValue(chain, seat));
      return Parcel{sends(seat), words, words.first};
    });
  });
}

void Feeder::passDiagonal(const Diagonal &diagonal) {
  const Digit &major = plan.digits[diagonal.major];
  const Digit &minor = plan.digits[diagonal.minor];
  Point offset = plan.getOffset(diagonal);
  Selection senders = getLeaders(movement.chains);
  senders.push_back({minor.field, diagonal.ratio, minor.size});
  auto sends = [&](Seat seat) {
    return both(array.isActive(carriage.held, seat + offset),
                isOnDiagonal(seat + offset));
  };
  if (major.isSpatial())
    return pipe(major.field, senders, offset, sends);
  carriage.bookAsRead("halo");
  array.pass(carriage, senders, offset, carriage.buffer, [&](Seat seat, Num) {
    Box words = carriage.getFresh(getShare(seat + offset));
    return Parcel{sends(seat), words, words.first};
  });
}

void Feeder::run() {
  const std::optional<Diagonal> &diagonal = movement.diagonal;
  bool isInSpace = diagonal && plan.digits[diagonal->major].isSpatial();
  // What is left of the tiles before must move before new words land on it.
  if (movement.slide)
    array.round(Selection(), [&](Seat seat) {
      code.when(array.isActive(carriage.held, seat),
                [&] { carriage.slide(getShare(seat), array.locate(seat)); });
    });
  if (diagonal && !isInSpace)
    passDiagonal(*diagonal);

  fetchFromPorts(carriage,
                 [&](Seat seat) { return getPart(seat, movement.halos); });
  for (size_t index = 0; index < movement.halos.size(); ++index)
    passHalo(index);
  if (diagonal && isInSpace)
    passDiagonal(*diagonal);
  for (auto [index, chain] : llvm::enumerate(movement.chains))
    pipe(chain, getLeaders(ArrayRef(movement.chains).drop_front(index + 1)),
         getOffset(chain, 1),
         [&](Seat seat) { return array.hasNext(carriage.held, chain, seat); });
}

void feed(const Carriage &carriage) { Feeder(carriage).run(); }

} // namespace mlir::grid::tiling
