//===- Drain.cpp - The tiles of an output, off the processors -------------===//
//
// The first processor of a chain starts from the stored words, and the others
// from the combiner's identity. Their results are combined on the way back.
//
//===----------------------------------------------------------------------===//

#include "Subgrid.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::grid::tiling {

static std::pair<Box, Num> getOwn(const OperandTransfer &transfer,
                                  Position position) {
  Subgrid subgrid(transfer.code, transfer.plan);
  return {transfer.getFresh(subgrid.getShare(transfer.held, position)),
          subgrid.isActive(transfer.held, position)};
}

void startSums(const OperandTransfer &transfer, TypedAttr identity) {
  fetchFromPorts(transfer,
                 [&](Position position) { return getOwn(transfer, position); });
  if (transfer.movement.chains.empty())
    return;
  RoundCode &code = transfer.code;
  Subgrid subgrid(code, transfer.plan);
  subgrid.round(Selection(), [&](Position position) {
    auto [words, isActive] = getOwn(transfer, position);
    Num leads = subgrid.isAmong(getLeaders(transfer.movement.chains), position);
    code.when(both(isActive, !leads), [&] {
      Value start = arith::ConstantOp::create(code.builder, identity);
      code.forEachPoint(words.size, [&](ArrayRef<Num> word) {
        Word(code, code.getLocal(transfer.buffer), word) = Num(code, start);
      });
    });
  });
}

/// Combines what has arrived in the inbox into `words` of the tile.
static void absorb(const OperandTransfer &transfer, Reduction reduction,
                   const Box &words) {
  RoundCode &code = transfer.code;
  code.forEachPoint(words.size, [&](ArrayRef<Num> word) {
    Nums place;
    for (auto [first, offset] : llvm::zip_equal(words.first, word))
      place.push_back(first + offset);
    Word own(code, code.getLocal(transfer.buffer), place);
    Type type = cast<BufferType>(transfer.buffer.getType()).getElementType();
    std::array operands = {
        code.get(own, type),
        code.get(Word(code, code.getLocal(transfer.inbox), word), type)};
    own = Num(code, code.builder
                        .create(code.builder.getLoc(),
                                code.builder.getStringAttr(
                                    "arith." + stringifyReduction(reduction)),
                                operands, type)
                        ->getResult(0));
  });
}

static void reduce(const OperandTransfer &transfer, Reduction reduction,
                   size_t index) {
  RoundCode &code = transfer.code;
  const Movement &movement = transfer.movement;
  const Field &chain = movement.chains[index];
  Subgrid subgrid(code, transfer.plan);
  Selection members =
      getLeaders(ArrayRef(movement.chains).drop_front(index + 1));
  transfer.bookAs("reduction");
  code.loop("beat", chain.count + movement.slices - 1, [&](Num beat) {
    // The processor that handles slice 0 in this beat.
    Num front = chain.count - 1 - beat;
    members.push_back({chain, max(front, 0), front + movement.slices});
    auto pack = [&](Position position, Num isHere) {
      auto [whole, isActive] = getOwn(transfer, position);
      Num rank = subgrid.getValue(chain, position);
      Box words = getSlice(movement, whole, rank - front);
      code.when(both(isHere, subgrid.hasNext(transfer.held, chain, position)),
                [&] { absorb(transfer, reduction, words); });
      return Message{both(isActive, rank > 0), words,
                     Nums(words.size.size(), 0)};
    };
    subgrid.pass(transfer, members, getOffset(chain, -1), transfer.inbox, pack);
  });
}

void drain(const OperandTransfer &transfer,
           std::optional<Reduction> reduction) {
  for (size_t index = transfer.movement.chains.size();
       reduction && index-- > 0;)
    reduce(transfer, *reduction, index);
  writeToPorts(transfer,
               [&](Position position) { return getOwn(transfer, position); });
}

} // namespace mlir::grid::tiling
