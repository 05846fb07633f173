//===- Causes.cpp - The line that causes each move ------------------------===//
//
// One transfer serves all the accesses of an array, so that no word travels
// twice, and has the location of just one of them. But a word always moves
// right before the first step that wants it at the end of the move, or further
// along its route. The load that wants it there is the cause.
//
//===----------------------------------------------------------------------===//

#include "Causes.h"

#include "gridloom/Analysis/SourceLine.h"
#include "gridloom/Polyhedral/Model.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::grid {

namespace {
/// Where the processor that wants a word may be, from the end of a move.
enum class Bearing : uint8_t { There, StraightOn, Beyond };

using Accesses = SmallVector<const LocalAccess *>;
} // namespace

/// The only axis along which a transfer goes, and in which direction. Only such
/// a halo can be a hop of a longer route.
static std::optional<std::pair<unsigned, int64_t>>
getHeading(TransferOpInterface transfer) {
  auto halo = dyn_cast<HaloOp>(*transfer);
  if (!halo ||
      llvm::count(halo.getOffset(), 0) + 1 != std::ssize(halo.getOffset()))
    return std::nullopt;
  unsigned axis = halo.getOffset().front() != 0 ? 0 : 1;
  return std::pair(axis, halo.getOffset()[axis] > 0 ? 1 : -1);
}

/// Over the moves of `transfer`, those whose word `load` wants within `reach`,
/// in the same iteration of the loops around both.
static IntSet getWanted(const Transfer &transfer, const LocalAccess &load,
                        Bearing reach) {
  const Moves &moves = transfer.moves;
  const IntSet &domain = load.context.domain;
  unsigned depth = getCommonDepth(transfer.context.path, load.context.path);
  Exprs user = load.context.getProcessor();
  Exprs end = domain.getDims(domain.getNumDims(), user.size());
  IntSet points = domain.widen(domain.getNumDims() + end.size());
  if (auto heading = getHeading(transfer.op);
      heading && reach != Bearing::There) {
    auto [axis, sign] = *heading;
    points = points.where((user[axis] - end[axis]) * sign);
    if (reach == Bearing::StraightOn && user.size() == 2)
      points = points.whereEqual(user[1 - axis], end[1 - axis]);
  } else {
    points = points.whereEqual(user, end);
  }
  return points.image(join(domain.getDims(0, depth), end, load.subscripts))
      .preimage(moves.points.getNumDims(),
                join(moves.points.getDims(0, depth), moves.getDest(),
                     moves.getWord()));
}

/// The loads among `accesses` in the step that follows `transfer`.
static Accesses getNextLoads(const Transfer &transfer, const Activity &activity,
                             const Accesses &accesses) {
  const auto *next =
      llvm::find_if(activity.accesses, [&](const LocalAccess &access) {
        return transfer.context.path < access.context.path;
      });
  return llvm::filter_to_vector(accesses, [&](const LocalAccess *access) {
    return next != activity.accesses.end() &&
           access->context.parallel == next->context.parallel &&
           isa<affine::AffineLoadOp>(access->op);
  });
}

static SmallVector<Transfer, 0> splitByCause(Transfer transfer,
                                             const Accesses &loads,
                                             const Accesses &accesses) {
  IntSet &rest = transfer.moves.points;
  for (Bearing reach : {Bearing::There, Bearing::StraightOn, Bearing::Beyond}) {
    for (const LocalAccess *load : loads) {
      if (!rest.isSubsetOf(getWanted(transfer, *load, reach)))
        continue;
      transfer.cause = load->op->getLoc();
      return {transfer};
    }
    if (!getHeading(transfer.op))
      break;
  }

  SmallVector<Transfer, 0> parts;
  for (Bearing reach : {Bearing::StraightOn, Bearing::Beyond}) {
    for (const LocalAccess *load : loads) {
      // Strides would break the sends up into single words.
      IntSet wanted = getWanted(transfer, *load, reach).relax().coalesce();
      Transfer part = transfer;
      part.moves.points = rest & wanted;
      if (part.moves.points.isEmpty())
        continue;
      part.cause = load->op->getLoc();
      parts.push_back(std::move(part));
      rest = (rest - wanted).coalesce();
    }
  }
  if (rest.isEmpty())
    return parts;
  // What no load wants is a last value on its way home.
  IntSet words = rest.image(transfer.moves.getWord());
  for (const LocalAccess *store : llvm::reverse(accesses)) {
    if (isa<affine::AffineStoreOp>(store->op) &&
        !(words & store->context.domain.image(store->subscripts)).isEmpty()) {
      transfer.cause = store->op->getLoc();
      break;
    }
  }
  parts.push_back(std::move(transfer));
  return parts;
}

void findCauses(NestOp nest, Activity &activity) {
  // Transfers that are too intricate for this keep the line that they have.
  WorkBudget budget(getWorkLimit(nest) / 4);
  SmallVector<Transfer, 0> parts;
  for (const Transfer &transfer : activity.transfers) {
    TransferOpInterface op = transfer.op;
    Accesses accesses;
    for (const LocalAccess &access : activity.accesses)
      if (access.array == op.getArray())
        accesses.push_back(&access);
    size_t onItsLine = llvm::count_if(accesses, [&](const LocalAccess *access) {
      return getSourceLine(access->op) == getSourceLine(op);
    });
    if (onItsLine == 0 || onItsLine == accesses.size())
      parts.push_back(transfer);
    else
      parts.append(splitByCause(
          transfer, getNextLoads(transfer, activity, accesses), accesses));
  }
  if (!WorkBudget::isSpent())
    activity.transfers = std::move(parts);
}

} // namespace mlir::grid
