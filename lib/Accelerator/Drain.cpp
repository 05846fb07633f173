//===- Drain.cpp - The tiles of an output, off the processors -------------===//
//
// The first processor of a chain starts from the stored words, and the others
// from the combiner's identity. Their results are combined on the way back.
//
//===----------------------------------------------------------------------===//

#include "Array.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid::tiling {

static std::pair<Box, Num> getWhole(const Carriage &carriage, Seat seat) {
  Array array(carriage.code, carriage.plan);
  return {carriage.getFresh(array.getShare(carriage.held, seat)),
          array.isActive(carriage.held, seat)};
}

void prime(const Carriage &carriage, Operation *combiner) {
  if (carriage.operand.isFetched)
    fetchFromPorts(carriage,
                   [&](Seat seat) { return getWhole(carriage, seat); });
  if (carriage.movement.chains.empty())
    return;
  RoundCode &code = carriage.code;
  Array array(code, carriage.plan);
  array.round(Selection(), [&](Seat seat) {
    auto [words, isActive] = getWhole(carriage, seat);
    Num leads = array.isAmong(getLeaders(carriage.movement.chains), seat);
    code.when(both(isActive, !leads), [&] {
      Value identity = arith::ConstantOp::create(
          code.builder, arith::getNeutralElement(combiner).value_or(nullptr));
      code.forEachPoint(words.size, [&](ArrayRef<Num> word) {
        Word(code, code.getLocal(carriage.buffer), word) = Num(code, identity);
      });
    });
  });
}

/// Combines what has arrived in the inbox into `words` of the tile.
static void absorb(const Carriage &carriage, Operation *combiner,
                   const Box &words) {
  RoundCode &code = carriage.code;
  code.forEachPoint(words.size, [&](ArrayRef<Num> word) {
    Nums place;
    for (auto [first, offset] : llvm::zip_equal(words.first, word))
      place.push_back(first + offset);
    Word own(code, code.getLocal(carriage.buffer), place);
    Type type = combiner->getResult(0).getType();
    std::array operands = {
        code.get(own, type),
        code.get(Word(code, code.getLocal(carriage.inbox), word), type)};
    own = Num(code,
              code.builder
                  .create(code.builder.getLoc(),
                          combiner->getName().getIdentifier(), operands, type)
                  ->getResult(0));
  });
}

static void reduce(const Carriage &carriage, Operation *combiner,
                   size_t index) {
  RoundCode &code = carriage.code;
  const Movement &movement = carriage.movement;
  const Field &chain = movement.chains[index];
  Array array(code, carriage.plan);
  Selection members =
      getLeaders(ArrayRef(movement.chains).drop_front(index + 1));
  carriage.bookAsWrite("reduction");
  code.loop("beat", chain.count + movement.slices - 1, [&](Num beat) {
    // The processor that handles slice 0 in this beat.
    Num front = chain.count - 1 - beat;
    members.push_back({chain, max(front, 0), front + movement.slices});
    auto pack = [&](Seat seat, Num isHere) {
      auto [whole, isActive] = getWhole(carriage, seat);
      Num position = array.getValue(chain, seat);
      Box words = getSlice(movement, whole, position - front);
      code.when(both(isHere, array.hasNext(carriage.held, chain, seat)),
                [&] { absorb(carriage, combiner, words); });
      return Parcel{both(isActive, position > 0), words,
                    Nums(words.size.size(), 0)};
    };
    array.pass(carriage, members, getOffset(chain, -1), carriage.inbox, pack);
  });
}

void drain(const Carriage &carriage, Operation *combiner) {
  for (size_t index = carriage.movement.chains.size(); index-- > 0;)
    reduce(carriage, combiner, index);
  writeToPorts(carriage, [&](Seat seat) { return getWhole(carriage, seat); });
}

} // namespace mlir::grid::tiling
