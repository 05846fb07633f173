//===- Lookups.cpp - The rows of a table, as rounds -----------------------===//
//
// Only a processor can read a subscript, so those beside the table's ports
// share out the rows. Each fetches some subscripts, and then passes on the
// words that they name.
//
//===----------------------------------------------------------------------===//

#include "Passage.h"
#include "WholeTransfers.h"

#include "gridloom/Dialect/Limits.h"
#include "gridloom/Dialect/Program.h"

namespace mlir::grid::tiling {

namespace {
/// A part of a row that one processor handles at a time.
struct Piece {
  /// Among those that the processor has in hand.
  Num slot;
  /// The subscripts of its first word in the rows.
  Nums word;
  Num length;
};

class LookupEmitter {
public:
  LookupEmitter(Operation *op, const Hierarchy &hierarchy, const Homes &homes)
      : code(OpBuilder(op), op->getLoc()), hierarchy(hierarchy),
        isGather(isa<ReadRowsOp>(op)),
        table(code, hierarchy, op->getOperand(0), homes.at(op->getOperand(0)),
              !isGather),
        names(code, hierarchy, op->getOperand(1), homes.at(op->getOperand(1)),
              false),
        rows(code, hierarchy, op->getOperand(2), homes.at(op->getOperand(2)),
             isGather),
        rank(cast<MemRefType>(op->getOperand(0).getType()).getRank()),
        shape(cast<MemRefType>(op->getOperand(2).getType()).getShape()) {}

  LogicalResult run();

private:
  LogicalResult divide();
  void forEachPiece(Num batch, Position owner,
                    function_ref<void(const Piece &)> body);
  void emitBatch(Num batch);

  RoundCode code;
  const Hierarchy &hierarchy;
  bool isGather;
  Passage table;
  Passage names;
  Passage rows;
  int64_t rank;
  /// Of the rows.
  ArrayRef<int64_t> shape;

  Owners owners;
  /// The axis along which they lie.
  unsigned along = 0;
  /// The words in a piece, the pieces in a row, and those that a processor
  /// handles in a batch.
  int64_t width = 1;
  int64_t numPieces = 1;
  int64_t numSlots = 1;
};
} // namespace

LogicalResult LookupEmitter::divide() {
  Geometry grid = hierarchy.machine.grid;
  owners = {{{0, grid.rows - 1}, {0, grid.cols - 1}}};
  along = 1 - getAxis(table.getEdge());
  Interval &across = owners[1 - along];
  across.min = across.max = isFar(table.getEdge()) ? across.max : 0;

  constexpr int64_t kWidest = sizeof(int64_t);
  Capacity memory = hierarchy.room[hierarchy.getProcessors()];
  int64_t room =
      std::min({memory.countWords(kWidest), table.getRoom(owners, kWidest),
                names.getRoom(owners, kWidest), rows.getRoom(owners, kWidest)});
  if (room < rank + 2)
    return emitLimitError(code.builder.getLoc(), "each processor needs ")
           << memory.resizeFor(Footprint::get(rank + 2, kWidest)).describe()
           << " to look up a word here, but has " << memory.amount
           << "; use a larger --memory";
  int64_t processors = owners[along].size();
  int64_t numRows = getVolume(shape.drop_back());
  // Two rows of a scatter may meet, so they never go in one batch.
  int64_t sharers =
      isGather ? llvm::divideCeilSigned(processors, numRows) : processors;
  width = std::min(llvm::divideCeilSigned(shape.back(), sharers),
                   (room - rank) / 2);
  numPieces = llvm::divideCeilSigned(shape.back(), width);
  if (isGather)
    numSlots =
        std::min(room / (rank + 2 * width),
                 llvm::divideCeilSigned(numRows * numPieces, processors));
  else
    numPieces = llvm::divideCeilSigned(numPieces, processors) * processors;
  return success();
}

void LookupEmitter::forEachPiece(Num batch, Position owner,
                                 function_ref<void(const Piece &)> body) {
  Num first = (batch * owners[along].size() + owner[along]) * numSlots;
  Num left = getVolume(shape.drop_back()) * numPieces - first;
  code.loop("piece", min(left, numSlots), [&](Num slot) {
    Nums word = unflatten((first + slot) / numPieces, shape.drop_back());
    word.push_back((first + slot) % numPieces * width);
    Num length = min(shape.back() - word.back(), width);
    code.when(length > 0, [&] { body({slot, word, length}); });
  });
}

void LookupEmitter::emitBatch(Num batch) {
  names.move([&](Position owner, Passage::Run run) {
    forEachPiece(batch, owner, [&](const Piece &piece) {
      Nums entry = piece.word;
      entry.back() = 0;
      run(entry, rank, piece.slot * rank);
    });
  });
  auto moveRows = [&] {
    rows.move([&](Position owner, Passage::Run run) {
      forEachPiece(batch, owner, [&](const Piece &piece) {
        run(piece.word, piece.length, piece.slot * width);
      });
    });
  };
  auto moveTable = [&] {
    table.move([&](Position owner, Passage::Run run) {
      forEachPiece(batch, owner, [&](const Piece &piece) {
        Nums subscripts;
        for (int64_t dimension : llvm::seq(rank))
          subscripts.push_back(names[piece.slot * rank + dimension]);
        subscripts.back() = subscripts.back() + piece.word.back();
        run(subscripts, piece.length, piece.slot * width);
      });
    });
  };
  isGather ? moveTable() : moveRows();
  const Passage &from = isGather ? table : rows;
  const Passage &to = isGather ? rows : table;
  table.round([&](Position here) {
    forEachPiece(batch, here, [&](const Piece &piece) {
      Num first = piece.slot * width;
      code.loop("word", first, first + piece.length,
                [&](Num place) { to[place] = from[place]; });
    });
  });
  isGather ? moveRows() : moveTable();
}

LogicalResult LookupEmitter::run() {
  if (getVolume(shape) == 0)
    return success();
  if (failed(divide()))
    return failure();
  names.open(owners, numSlots * rank);
  table.open(owners, numSlots * width);
  rows.open(owners, numSlots * width);
  code.loop("batch",
            llvm::divideCeilSigned(getVolume(shape.drop_back()) * numPieces,
                                   owners[along].size() * numSlots),
            [&](Num batch) { emitBatch(batch); });
  for (const Passage *each : {&names, &table, &rows})
    each->close();
  return success();
}

LogicalResult emitLookup(Operation *op, const Hierarchy &hierarchy,
                         const Homes &homes) {
  return LookupEmitter(op, hierarchy, homes).run();
}

} // namespace mlir::grid::tiling
