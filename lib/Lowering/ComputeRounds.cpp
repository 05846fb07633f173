//===- ComputeRounds.cpp - From placed loops to rounds --------------------===//

#include "Rounds.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Names.h"
#include "gridloom/Polyhedral/Accesses.h"
#include "gridloom/Polyhedral/Scanner.h"

namespace mlir::grid {

Exprs Part::getSlot(ArrayRef<AffineExpr> word, const IntSet &points) const {
  return llvm::map_to_vector(contraction->slot, [&](AffineExpr slot) {
    AffineExpr here = simplifyTerms(slot.replaceDims(word));
    // Where a remainder never wraps around, it is a plain offset.
    if (slot.getKind() != AffineExprKind::Mod)
      return here;
    AffineExpr plain = points.simplify(here);
    bool isLinear = llvm::all_of(AffineTerms(plain).factors, [](auto term) {
      return isa<AffineDimExpr>(term.first);
    });
    return isLinear ? plain : here;
  });
}

namespace {
/// Redirects the loads and stores of one region to local buffers.
class Localizer {
public:
  explicit Localizer(ParallelOp parallel) : body(parallel.getBody()) {}

  Value getLocal(Value buffer, Location location);
  void rewrite(const LocalAccess &access, ArrayRef<Part> parts);

private:
  Value emit(const Cursor &cursor, const LocalAccess &access,
             ArrayRef<Part> parts);

  Block *body;
  DenseMap<Value, Value> memories;
};
} // namespace

Value Localizer::getLocal(Value buffer, Location location) {
  Value &memory = memories[buffer];
  if (!memory) {
    OpBuilder top(body, llvm::find_if_not(*body, llvm::IsaPred<LocalOp>));
    memory = LocalOp::create(top, dropNames(location), buffer);
  }
  return memory;
}

/// Emits `access` on whichever of `parts` has its word, and returns what a load
/// gives.
Value Localizer::emit(const Cursor &cursor, const LocalAccess &access,
                      ArrayRef<Part> parts) {
  OpBuilder &builder = *cursor.builder;
  Exprs word = join(access.context.getProcessor(), access.subscripts);
  IntSet holds;
  if (parts.size() > 1) {
    holds = IntSet::get(parts.front().condition)
                .preimage(cursor.values.size(), word);
    if ((cursor.known & holds).isEmpty())
      return emit(cursor, access, parts.drop_front());
  }

  if (parts.size() == 1 || cursor.known.isSubsetOf(holds)) {
    Value memory = getLocal(parts.front().buffer, cursor.location);
    Exprs slot = parts.front().getSlot(word, cursor.known);
    auto store = dyn_cast<affine::AffineStoreOp>(access.op);
    if (!store)
      return emitLoad(builder, cursor.location, memory, slot, cursor.values);
    emitStore(builder, cursor.location, store.getValue(), memory, slot,
              cursor.values);
    return {};
  }

  affine::AffineIfOp branch =
      cursor.emitIf(holds, access.op->getResultTypes(), /*withElse=*/true);
  auto fill = [&](Block *block, const IntSet &known, ArrayRef<Part> rest) {
    OpBuilder::InsertionGuard restore(builder);
    builder.setInsertionPointToStart(block);
    if (Value loaded = emit({&builder, cursor.location, cursor.values, known},
                            access, rest))
      affine::AffineYieldOp::create(builder, cursor.location, loaded);
  };
  fill(branch.getThenBlock(), cursor.known & holds, parts.take_front());
  fill(branch.getElseBlock(), cursor.known - holds, parts.drop_front());
  return branch.getNumResults() == 0 ? Value() : branch.getResult(0);
}

void Localizer::rewrite(const LocalAccess &access, ArrayRef<Part> parts) {
  OpBuilder builder(access.op);
  if (Value loaded = emit({&builder, dropNames(access.op->getLoc()),
                           access.context.variables, access.context.domain},
                          access, parts)) {
    loaded.setLoc(access.op->getLoc());
    access.op->getResult(0).replaceAllUsesWith(loaded);
  }
}

void lowerComputation(NestOp nest, const Activity &activity,
                      const PartsByArray &parts) {
  DenseMap<Operation *, Localizer> regions;
  for (const LocalAccess &access : activity.accesses) {
    ParallelOp parallel = access.context.parallel;
    regions.try_emplace(parallel, parallel)
        .first->second.rewrite(access, parts.at(access.array));
  }
  for (const LocalAccess &access : activity.accesses)
    access.op->erase();

  for (ParallelOp parallel : activity.resident) {
    SmallVector<OpOperand *> uses;
    parallel.walk([&](Operation *op) {
      for (OpOperand &operand : op->getOpOperands())
        if (isa<MemRefType>(operand.get().getType()))
          uses.push_back(&operand);
    });
    Localizer region(parallel);
    for (OpOperand *use : uses)
      use->set(region.getLocal(parts.at(use->get()).front().buffer,
                               parallel.getLoc()));
  }

  nest.walk([](ParallelOp parallel) {
    OpBuilder builder(parallel);
    auto round = RoundOp::create(builder, parallel.getLoc(),
                                 parallel.getCurve(), parallel.getBox());
    round.getRegion().takeBody(parallel.getRegion());
    parallel.erase();
  });
}

} // namespace mlir::grid
