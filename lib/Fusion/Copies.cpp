//===- Copies.cpp - Temporaries computed in the array they are copied to --===//

#include "gridloom/Dialect/Program.h"
#include "gridloom/Fusion/BoxNest.h"
#include "gridloom/Fusion/Glue.h"

namespace mlir::grid::fusion {

/// Whether the copy reads all of its source, with one loop per subscript.
static bool readsWhole(const BoxNest &copy) {
  const Access &read = copy.reads.front();
  return copy.isElementwise() &&
         read.subscripts.isProjectedPermutation(/*allowZeroInResults=*/true) &&
         copy.getWords(read) == getWords(read.array) &&
         getVolume(copy.ranges) == getVolume(getWords(read.array));
}

/// The accesses to the source of `copy`, unless one is pinned, is not affine,
/// or changes the source later.
static std::optional<SmallVector<Access>> findAccesses(const BoxNest &copy) {
  SmallVector<Access> accesses;
  for (OpOperand &use : copy.reads.front().array.getUses()) {
    auto statement = dyn_cast<StmtOp>(use.getOwner()->getParentOp());
    std::optional<Access> access =
        statement ? getAccess(use.getOwner()) : std::nullopt;
    if (!access || isPinned(statement) || !isPlain(statement) ||
        (mayWrite(use) && copy.nest->isBeforeInBlock(getTop(statement))))
      return std::nullopt;
    accesses.push_back(*access);
  }
  return accesses;
}

/// Whether the words that `copy` writes are unused while its source is live.
/// Merging the two arrays must also not make a statement read and write
/// different words of one array, since that is no longer a box nest.
static bool isFree(const BoxNest &copy) {
  Value source = copy.reads.front().array;
  auto [first, last] = getLifetime(source);
  DenseSet<Operation *> users(llvm::from_range,
                              llvm::map_range(source.getUsers(), getTop));
  Box region = copy.getWords(copy.write);
  return llvm::all_of(copy.write.array.getUses(), [&](OpOperand &use) {
    Operation *top = getTop(use.getOwner());
    if (top == copy.nest || top->isBeforeInBlock(first) ||
        last->isBeforeInBlock(top))
      return true;
    std::optional<BoxNest> other = BoxNest::get(top);
    if (users.contains(top) && (!other || other->write.array == source ||
                                other->write.array == copy.write.array))
      return false;
    if (!mayWrite(use) && copy.nest->isBeforeInBlock(top))
      return true;
    std::optional<Access> access =
        other ? getAccess(use.getOwner()) : std::nullopt;
    return access && !meets(other->getWords(*access), region);
  });
}

/// Moves the fills of a border up to the first writer of the interior, so that
/// no statement comes between the array's writers.
static void gatherBorders(const BoxNest &copy, Operation *first) {
  SmallVector<Operation *> borders;
  for (Operation *op = copy.nest->getPrevNode(); op != first;
       op = op->getPrevNode()) {
    std::optional<BoxNest> fill = BoxNest::get(op);
    if (!fill || !fill->getConstant() || fill->write.array != copy.write.array)
      break;
    borders.push_back(op);
  }
  bool isUsedBetween =
      llvm::any_of(copy.write.array.getUsers(), [&](Operation *user) {
        Operation *top = getTop(user);
        return !top->isBeforeInBlock(first) &&
               top->isBeforeInBlock(copy.nest) &&
               !llvm::is_contained(borders, top);
      });
  if (!isUsedBetween)
    for (Operation *border : llvm::reverse(borders))
      border->moveBefore(first);
}

static void eliminate(const BoxNest &copy, const Description &machine) {
  const Access &read = copy.reads.front();
  Operation *first = getLifetime(read.array).first;
  Operation *definition = copy.write.array.getDefiningOp();
  if (!isTemporary(read.array) || isPinned(read.array, machine) ||
      isPinned(copy.write.array, machine) || !readsWhole(copy) ||
      first == copy.nest || (definition && first->isBeforeInBlock(definition)))
    return;
  std::optional<SmallVector<Access>> accesses = findAccesses(copy);
  if (!accesses || !isFree(copy))
    return;
  gatherBorders(copy, first);
  BoxNest reversed = copy;
  reversed.write = read;
  for (const Access &access : *accesses)
    redirect(access.op, copy.write.array,
             applyMap(copy.write.subscripts,
                      reversed.getWriter(access.subscripts.getResults())));
  copy.nest->erase();
  read.array.getDefiningOp()->erase();
}

void eliminateCopies(func::FuncOp function) {
  Description machine = getMachine(function).getDescription();
  // Backwards, so that nested concatenations all end in the outermost.
  auto nests = llvm::to_vector(function.getOps<NestOp>());
  for (NestOp nest : llvm::reverse(nests))
    if (std::optional<BoxNest> copy = BoxNest::get(nest);
        copy && copy->isCopy())
      eliminate(*copy, machine);
}

} // namespace mlir::grid::fusion
