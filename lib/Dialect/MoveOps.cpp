//===- MoveOps.cpp - Boxes and rows that move between arrays --------------===//

#include "Syntax.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::grid {

static LogicalResult verifyHasStores(Operation *op) {
  if (MachineOp machine = getMachine(op); machine && machine.hasStores())
    return success();
  return op->emitOpError("needs a machine with stores; name one with "
                         "'grid.machine' on the function");
}

void MoveOp::build(OpBuilder &builder, OperationState &state, Value source,
                   ArrayRef<OpFoldResult> sourceOffsets,
                   ArrayRef<OpFoldResult> sizes, Value dest,
                   ArrayRef<OpFoldResult> destOffsets) {
  auto from = decomposeMixedValues(sourceOffsets);
  auto box = decomposeMixedValues(sizes);
  auto to = decomposeMixedValues(destOffsets);
  build(builder, state, source, dest, from.second, box.second, to.second,
        from.first, box.first, to.first);
}

LogicalResult MoveOp::verify() {
  if (!(*this)->getParentOfType<NestOp>() ||
      (*this)->getParentOfType<ParallelOp>())
    return emitOpError("must stand in a 'grid.nest', outside 'grid.parallel'");
  size_t rank = getSource().getType().getRank();
  return failure(
      failed(verifyHasStores(*this)) ||
      failed(verifyMixedList(*this, "source offsets", rank,
                             getStaticSourceOffsets(), getSourceOffsets())) ||
      failed(verifyMixedList(*this, "sizes", rank, getStaticSizes(),
                             getSizes())) ||
      failed(verifyMixedList(*this, "destination offsets", rank,
                             getStaticDestOffsets(), getDestOffsets())));
}

template <typename Op>
static LogicalResult verifyLookup(Op op) {
  ArrayRef<int64_t> table = op.getTable().getType().getShape();
  ArrayRef<int64_t> at = op.getAt().getType().getShape();
  ArrayRef<int64_t> rows = op.getRows().getType().getShape();
  if (table.empty() || at.empty() || at.back() != std::ssize(table))
    return op.emitOpError("expects a table with subscripts, and one for each "
                          "along the last dimension of ")
           << op.getAt().getType();
  if (rows.empty() || rows.drop_back() != at.drop_back() ||
      rows.back() > table.back())
    return op.emitOpError("expects a row for each list of subscripts, no "
                          "longer than those of the table, but has ")
           << op.getRows().getType();
  if (op.getTable() == op.getRows() || op.getTable() == op.getAt() ||
      op.getRows() == op.getAt())
    return op.emitOpError("expects three different arrays");
  return verifyHasStores(op);
}

LogicalResult ReadRowsOp::verify() { return verifyLookup(*this); }

LogicalResult WriteRowsOp::verify() { return verifyLookup(*this); }

} // namespace mlir::grid
