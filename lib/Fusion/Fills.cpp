//===- Fills.cpp - Fills of words that are then written -------------------===//

#include "gridloom/Dialect/Program.h"
#include "gridloom/Fusion/BoxNest.h"
#include "gridloom/Fusion/Glue.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid::fusion {

/// The first op after `nest` that uses `array`, or null.
static Operation *findNextUser(Value array, NestOp nest) {
  Operation *next = nullptr;
  for (Operation *top : llvm::map_range(array.getUsers(), getTop))
    if (nest->isBeforeInBlock(top) && (!next || top->isBeforeInBlock(next)))
      next = top;
  return next;
}

/// Fills the words of `fill` outside `hole`, with one nest for each side.
static void emitBorders(OpBuilder &builder, const BoxNest &fill,
                        ArrayRef<Interval> hole) {
  Box rest = fill.getWords(fill.write);
  StmtOp statement = fill.op;
  Location location = fill.write.op->getLoc();
  unsigned count = 0;
  for (auto [range, inner] : llvm::zip_equal(rest, hole)) {
    for (Interval side : {Interval{range.min, inner.min - 1},
                          Interval{inner.max + 1, range.max}}) {
      if (side.size() == 0)
        continue;
      range = side;
      emitBoxNest(builder, statement.getLoc(),
                  statement.getLabel() + ".side" + Twine(count++), rest,
                  [&](ValueRange word) {
                    Value value = fill.write.op->getOperand(0);
                    if (statement->isAncestor(value.getDefiningOp()))
                      value =
                          builder.clone(*value.getDefiningOp())->getResult(0);
                    affine::AffineStoreOp::create(builder, location, value,
                                                  fill.write.array, word);
                  });
    }
    range = inner;
  }
}

static void fold(const BoxNest &fill, TypedAttr value) {
  Operation *next = findNextUser(fill.write.array, fill.nest);
  std::optional<BoxNest> writer = next ? BoxNest::get(next) : std::nullopt;
  if (!writer || writer->write.array != fill.write.array)
    return;
  Box filled = fill.getWords(fill.write);
  Box hole = writer->getWords(writer->write);
  // A small hole would not repay the statements around it.
  if (!contains(filled, hole) || 2 * getVolume(hole) < getVolume(filled))
    return;
  if (writer->needsOutput())
    writer->op->setAttr(GridDialect::kInitialAttr, value);
  OpBuilder builder(next);
  emitBorders(builder, fill, hole);
  fill.nest->erase();
}

void foldFills(func::FuncOp function) {
  for (NestOp nest : llvm::to_vector(function.getOps<NestOp>())) {
    std::optional<BoxNest> fill = BoxNest::get(nest);
    if (fill && fill->getConstant() && !isPinned(fill->op))
      fold(*fill, fill->getConstant());
  }
}

} // namespace mlir::grid::fusion
