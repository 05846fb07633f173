//===- Transfers.cpp - Transfer ops as sets -------------------------------===//

#include "Transfers.h"

#include "gridloom/Dialect/Program.h"

namespace mlir::grid {

Moves Moves::at(ArrayRef<AffineExpr> time, const IntSet &known) const {
  unsigned rest = points.getNumDims() - numTimes;
  unsigned count = known.getNumDims() + rest;
  Exprs padded(time);
  padded.resize(numTimes, getAffineConstantExpr(0, points.getContext()));
  return {points.preimage(
              count, join(padded, points.getDims(known.getNumDims(), rest))) &
              known.widen(count),
          known.getNumDims(), numCoordinates};
}

FailureOr<Moves> getMoves(TransferOpInterface transfer,
                          const LoopContext &context) {
  std::optional<Exprs> times = context.express(SmallVector<OpFoldResult>(
      transfer.getTimes().begin(), transfer.getTimes().end()));
  if (!times)
    return transfer->emitOpError("expects values after 'at' that are affine "
                                 "in the loops around it");
  Curve curve = cast<ExchangeOp>(transfer->getParentOp()).getCurve();
  SmallVector<int64_t, 2> grid =
      getMachine(transfer).getGeometry().getExtents(curve);
  SmallVector<int64_t> extents(grid.begin(), grid.end());
  extents.append(grid);
  llvm::append_range(extents, transfer.getArray().getType().getShape());

  unsigned depth = context.variables.size();
  unsigned count = depth + extents.size();
  IntSet inside = IntSet::box(transfer.getContext(), extents);
  Moves moves{inside.preimage(count, inside.getDims(depth, extents.size())) &
                  context.domain.widen(count),
              depth, getNumCoordinates(curve)};
  Exprs ends = moves.getSource();
  if (auto halo = dyn_cast<HaloOp>(*transfer)) {
    Exprs shifted = moves.getSource();
    for (auto [coordinate, offset] : llvm::zip(shifted, halo.getOffset()))
      coordinate = coordinate + offset;
    moves.points = moves.points.whereEqual(shifted, moves.getDest());
  } else {
    ends.append(moves.getDest());
  }
  Exprs inputs = join(ends, moves.getWord(), *times);
  moves.points =
      moves.points &
      getUnion(transfer.getWords(), inputs.size()).preimage(count, inputs);
  return moves;
}

void emitTransfer(OpBuilder &builder, Location location,
                  const TransferKind &kind, Value array, const Moves &moves,
                  ValueRange variables, const IntSet &known) {
  Exprs ends = moves.getSource();
  if (kind.op != TransferKind::Halo)
    ends.append(moves.getDest());
  IntSet words =
      moves.points.image(join(ends, moves.getWord(), moves.getTime()))
          .coalesce();
  unsigned count = words.getNumDims();
  ArrayAttr sets = getSetsAttr(
      words.gist(known.preimage(
          count, words.getDims(count - moves.numTimes, moves.numTimes))),
      moves.numTimes);
  static constexpr std::array kNames = {
      HaloOp::getOperationName(),        BroadcastOp::getOperationName(),
      AllGatherOp::getOperationName(),   ScatterOp::getOperationName(),
      GatherOp::getOperationName(),      TransposeOp::getOperationName(),
      RedistributeOp::getOperationName()};
  OperationState state(location, kNames[kind.op]);
  state.addOperands(array);
  state.addOperands(variables);
  state.addAttribute("words", sets);
  if (kind.op == TransferKind::Halo)
    state.addAttribute("offset", builder.getDenseI64ArrayAttr(kind.offset));
  if (kind.route)
    state.addAttribute("route", builder.getAttr<RouteAttr>(*kind.route));
  builder.create(state);
}

StringAttr getPurpose(TransferOpInterface transfer) {
  return StringAttr::get(transfer.getContext(),
                         transfer->getName().stripDialect() + " of " +
                             getName(transfer.getArray()));
}

NameLoc getLabelledLoc(TransferOpInterface transfer) {
  auto named = dyn_cast<NameLoc>(transfer.getLoc());
  if (named &&
      named.getName().strref().ends_with(" of " + getName(transfer.getArray())))
    return named;
  return NameLoc::get(getPurpose(transfer), transfer.getLoc());
}

} // namespace mlir::grid
