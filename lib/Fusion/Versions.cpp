//===- Versions.cpp - An array for each value that one array holds --------===//
//
// Bufferisation lets many tensors share an array, and people write `x =
// relu(x)`. Fusion needs one producer for each array, so such versions are
// separated. Windows and residences later share memory again where they can.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Dialect/Program.h"
#include "gridloom/Fusion/BoxNest.h"
#include "gridloom/Fusion/Glue.h"
#include "gridloom/Rewrites/Rewrites.h"

namespace mlir::grid::fusion {

/// The stores that overwrite all of `array`, in their order. There are none if
/// a pinned statement uses it.
static SmallVector<Operation *> findOverwrites(Value array) {
  SmallVector<Operation *> stores;
  for (OpOperand &use : array.getUses()) {
    Operation *user = use.getOwner();
    if (auto statement = user->getParentOfType<StmtOp>();
        statement && isPinned(statement))
      return {};
    std::optional<BoxNest> box =
        mayWrite(use) ? BoxNest::get(getTop(user)) : std::nullopt;
    if (box && box->isElementwise() && !getInitialValue(box->op) &&
        box->getWords(box->write) == getWords(array))
      stores.push_back(user);
  }
  llvm::sort(stores, [](Operation *a, Operation *b) {
    return getTop(a)->isBeforeInBlock(getTop(b));
  });
  return stores;
}

static void rename(Value array) {
  SmallVector<Operation *> stores = findOverwrites(array);
  if (stores.size() < 2)
    return;
  // A use belongs to the version of the latest overwrite at or before it.
  SmallVector<SmallVector<OpOperand *>> uses(stores.size() + 1);
  for (OpOperand &use : array.getUses()) {
    Operation *top = getTop(use.getOwner());
    auto *next = llvm::partition_point(stores, [&](Operation *store) {
      return store == use.getOwner() || getTop(store)->isBeforeInBlock(top);
    });
    uses[next - stores.begin()].push_back(&use);
  }
  auto type = cast<MemRefType>(array.getType());
  OpBuilder builder(getTop(stores.front()));
  for (size_t version : llvm::seq<size_t>(1, stores.size())) {
    Value own = createTemporary(builder, array.getLoc(), array,
                                "_v" + std::to_string(version), type.getShape(),
                                type.getElementType());
    for (OpOperand *use : uses[version])
      use->set(own);
  }
}

void renameVersions(func::FuncOp function) {
  Description machine = getMachine(function).getDescription();
  for (Value array : getArrays(function))
    if (!isPinned(array, machine))
      rename(array);
}

} // namespace mlir::grid::fusion
