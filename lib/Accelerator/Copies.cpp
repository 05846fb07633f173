//===- Copies.cpp - A whole array, to or from its layout ------------------===//

#include "Passage.h"
#include "WholeTransfers.h"

#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"

namespace mlir::grid::tiling {

/// The coordinates by which a layout on `curve` names the processor `here`.
static Nums getCoordinates(Curve curve, Geometry grid, Position here) {
  auto [row, col] = here;
  if (curve == Curve::None)
    return {row, col};
  if (curve == Curve::Snake)
    col = select(row % 2 == 1, grid.cols - 1 - col, col);
  if (curve != Curve::ZOrder)
    return {row * grid.cols + col};

  // Each level adds the processors of the quadrants that come before.
  Num position = 0;
  auto side =
      static_cast<int64_t>(llvm::PowerOf2Ceil(std::max(grid.rows, grid.cols)));
  for (int64_t half = side / 2; half > 0; half /= 2) {
    Num above = row / half % 2 * half;
    Num before = col / half % 2 * half;
    Num width = min(grid.cols - col / (2 * half) * (2 * half), 2 * half);
    Num height = min(grid.rows - row / half * half, half);
    position = position + above * width + height * before;
  }
  return {position};
}

// The slots of a home buffer are moved in chunks, as room allows.
LogicalResult emitCopy(memref::CopyOp op, const Hierarchy &hierarchy,
                       const Homes &homes, const Setting &setting) {
  bool isOutput = !!getLayout(op.getSource());
  Value stored = isOutput ? op.getTarget() : op.getSource();
  const Home &home = setting.homes.begin()->second;
  auto type = cast<MemRefType>(stored.getType());
  if (type.getNumElements() == 0)
    return success();

  WorkBudget budget(kWorkPerStatement);
  RoundCode code(OpBuilder(op), op.getLoc());
  Geometry grid = hierarchy.machine.grid;
  Owners all = {{{0, grid.rows - 1}, {0, grid.cols - 1}}};
  Passage passage(code, hierarchy, stored, homes.at(stored), isOutput);
  int64_t slots = home.type.getNumWords();
  int64_t bytes = getElementBytes(type);
  int64_t chunks =
      llvm::divideCeilSigned(slots, std::min(passage.getRoom(all, bytes),
                                             setting.room.countWords(bytes)));
  int64_t words = llvm::divideCeilSigned(slots, chunks);
  passage.open(all, words);
  code.loop("chunk", chunks, [&](Num chunk) {
    using Visit = function_ref<void(ArrayRef<Num>, ArrayRef<Num>, Num)>;
    auto forEachWord = [&](Position owner, Visit visit) {
      forEachWordAt(
          code, home, type.getShape(), grid,
          getCoordinates(home.layout.getCurve(), grid, owner),
          [&](ArrayRef<Num> subscripts, ArrayRef<Num> slot) {
            Num place = flatten(slot, home.type.getShape()) - chunk * words;
            code.when(chunks == 1 ? 1 : both(place >= 0, place < words),
                      [&] { visit(subscripts, slot, place); });
          });
    };
    auto copyLocally = [&](Position here) {
      forEachWord(here, [&](ArrayRef<Num>, ArrayRef<Num> slot, Num place) {
        Word own(code, code.getLocal(home.buffer), slot);
        if (isOutput)
          passage[place] = own;
        else
          own = passage[place];
      });
    };
    if (isOutput)
      passage.round(copyLocally);
    passage.move([&](Position owner, Passage::Run run) {
      forEachWord(owner, [&](ArrayRef<Num> subscripts, ArrayRef<Num>,
                             Num place) { run(subscripts, 1, place); });
    });
    if (!isOutput)
      passage.round(copyLocally);
  });
  passage.close();
  if (WorkBudget::isSpent())
    return emitLimitError(op.getLoc(),
                          "the layout of this array is too intricate to "
                          "analyse; simplify it, or remove it to have one "
                          "chosen");
  return success();
}

} // namespace mlir::grid::tiling
