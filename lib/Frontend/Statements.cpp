//===- Statements.cpp - Dividing plain code into statements ---------------===//

#include "Limits.h"
#include "Plain.h"
#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/Analysis/Utils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::affine;
using namespace mlir::grid;
using namespace mlir::grid::frontend;

namespace {
/// Works backward through the code, so that all users of an op are already in
/// statements when the op is placed.
class StatementFormer {
public:
  explicit StatementFormer(func::FuncOp function) : function(function) {}

  void run();

private:
  using Statements = llvm::SmallSetVector<StmtOp, 4>;

  void numberOps(Block &block);
  void classify(Operation *op);
  void divide(Block &block);
  StmtOp enclose(Operation *sink, unsigned position);
  void distribute(Operation *op);
  void spill(Value value, function_ref<bool(StmtOp)> shouldReload);
  bool mayChange(AffineLoadOp load, StmtOp statement) const;
  void placeLoad(AffineLoadOp load);
  bool reloadFromStore(Operation *op, const Statements &users);
  void placeComputation(Operation *op);

  func::FuncOp function;
  /// The order of ops in the text. A loop has the position of its end.
  DenseMap<Operation *, unsigned> positions;
  unsigned numPositions = 0;
  /// The positions of the stores to each array, ascending.
  DenseMap<Value, SmallVector<unsigned>> stores;
  /// The ops that depend on no word of an array, and so cost nothing.
  DenseSet<Operation *> free;
  /// The free ops that depend on no loop either, and stand at the top.
  SetVector<Operation *> invariant;
  /// Repeating a long chain of free ops in many statements would take quadratic
  /// space, so past a limit they pass through memory like the others.
  int64_t numCopies = 0;
};
} // namespace

static StmtOp getStatement(OpOperand &use) {
  return use.getOwner()->getParentOfType<StmtOp>();
}

/// The statements that use `op`. No loop or condition may use it.
static llvm::SmallSetVector<StmtOp, 4> getStatements(Operation *op) {
  return {llvm::from_range, llvm::map_range(op->getUses(), getStatement)};
}

void StatementFormer::classify(Operation *op) {
  SetVector<Value> inputs(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  auto isFree = [&](Value input) {
    return isa<BlockArgument>(input) || free.contains(input.getDefiningOp());
  };
  auto isInvariant = [&](Value input) {
    return isa<BlockArgument>(input)
               ? input.getParentBlock() == &function.front()
               : invariant.contains(input.getDefiningOp());
  };
  if (llvm::all_of(inputs, isFree))
    free.insert(op);
  if (isSafeToSpeculate(op) && llvm::all_of(inputs, isInvariant))
    invariant.insert(op);
}

void StatementFormer::numberOps(Block &block) {
  for (Operation &op : block.without_terminator()) {
    positions[&op] = ++numPositions;
    if (isa<AffineForOp, AffineIfOp>(op)) {
      for (Region &region : op.getRegions())
        numberOps(region.front());
      positions[&op] = ++numPositions;
    } else if (isa<NestOp>(op) || isStore(&op)) {
      op.walk([&](Operation *nested) {
        positions[nested] = numPositions;
        if (isStore(nested))
          stores[getAccessedArray(nested)].push_back(numPositions);
      });
    } else if (isPrimitive(&op)) {
      for (Value array : getPrimitiveArrays(&op))
        stores[array].push_back(numPositions);
    } else if (!isa<AffineLoadOp, cf::AssertOp, memref::AllocOp,
                    memref::GetGlobalOp>(op)) {
      classify(&op);
    }
  }
}

StmtOp StatementFormer::enclose(Operation *sink, unsigned position) {
  SmallVector<Value> variables;
  getAffineIVs(*sink, variables);
  OpBuilder builder(sink);
  auto statement = StmtOp::create(builder, sink->getLoc(), "", variables);
  sink->moveBefore(statement.getBody(), statement.getBody()->end());
  positions[statement] = position;
  return statement;
}

/// Replaces `op` with a copy at the start of each statement that uses it.
void StatementFormer::distribute(Operation *op) {
  DenseMap<Operation *, Operation *> copies;
  for (OpOperand &use : llvm::make_early_inc_range(op->getUses())) {
    StmtOp statement = getStatement(use);
    Operation *&copy = copies[statement];
    if (!copy)
      copy = OpBuilder::atBlockBegin(statement.getBody()).clone(*op);
    use.set(copy->getResult(cast<OpResult>(use.get()).getResultNumber()));
  }
  numCopies += copies.size();
  op->erase();
}

/// Stores `value` in a new rank-0 array. The statements for which
/// `shouldReload` holds load it from there.
void StatementFormer::spill(Value value,
                            function_ref<bool(StmtOp)> shouldReload) {
  Operation *op = value.getDefiningOp();
  Location loc = op->getLoc();
  Value cell = createCell(op, loc, value.getType());
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfter(op);
  auto store = AffineStoreOp::create(builder, loc, value, cell, ValueRange());
  auto load = AffineLoadOp::create(builder, loc, cell, ValueRange());
  value.replaceUsesWithIf(load, [&](OpOperand &use) {
    return use.getOwner() != store && shouldReload(getStatement(use));
  });
  enclose(store, positions.lookup(op));
  distribute(load);
}

/// Whether a store to the array can run between `load` and `statement`.
bool StatementFormer::mayChange(AffineLoadOp load, StmtOp statement) const {
  // If the statement is in a loop that the load is outside, later stores in
  // that loop run between them too.
  Operation *last = statement;
  for (Operation *op = statement; op->getBlock() != load->getBlock();) {
    op = op->getParentOp();
    if (isa<AffineForOp>(op))
      last = op;
  }
  auto found = stores.find(load.getMemref());
  if (found == stores.end())
    return false;
  const auto *next = llvm::upper_bound(found->second, positions.lookup(load));
  return next != found->second.end() && *next < positions.lookup(last);
}

void StatementFormer::placeLoad(AffineLoadOp load) {
  auto isTooLate = [&](StmtOp user) { return mayChange(load, user); };
  if (llvm::any_of(getStatements(load), isTooLate))
    spill(load, isTooLate);
  distribute(load);
}

/// If the first user of `op` just stores it, lets the others load it from
/// there.
bool StatementFormer::reloadFromStore(Operation *op, const Statements &users) {
  StmtOp first = *llvm::min_element(users, [&](StmtOp lhs, StmtOp rhs) {
    return positions.lookup(lhs) < positions.lookup(rhs);
  });
  auto store = dyn_cast<AffineStoreOp>(first.getBody()->front());
  if (!store || op->getNumResults() != 1 || first->getBlock() != op->getBlock())
    return false;
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfter(first);
  auto load = AffineLoadOp::create(builder, store.getLoc(), store.getMemref(),
                                   store.getMap(), store.getIndices());
  positions[load] = positions.lookup(first);
  if (llvm::any_of(users, [&](StmtOp user) { return mayChange(load, user); })) {
    load.erase();
    return false;
  }
  op->getResult(0).replaceAllUsesExcept(load, store);
  distribute(load);
  return true;
}

void StatementFormer::placeComputation(Operation *op) {
  Statements users = getStatements(op);
  bool isPrivate = users.size() == 1 && users[0]->getBlock() == op->getBlock();
  if (!isPrivate && !reloadFromStore(op, users))
    for (Value result : op->getResults())
      if (!result.use_empty())
        spill(result, [](StmtOp) { return true; });
  distribute(op);
}

void StatementFormer::divide(Block &block) {
  SmallVector<Operation *> ops(
      llvm::make_pointer_range(block.without_terminator()));
  for (Operation *op : llvm::reverse(ops)) {
    if (invariant.contains(op) || isPrimitive(op) ||
        isa<NestOp, memref::AllocOp, memref::GetGlobalOp>(op))
      continue;
    if (isa<AffineForOp, AffineIfOp>(op)) {
      for (Region &region : op->getRegions())
        divide(region.front());
    } else if (isa<AffineStoreOp, cf::AssertOp>(op)) {
      enclose(op, positions.lookup(op));
    } else if (auto load = dyn_cast<AffineLoadOp>(op)) {
      placeLoad(load);
    } else if (free.erase(op) && numCopies < kMaxOperations) {
      distribute(op);
    } else {
      placeComputation(op);
    }
  }
}

void StatementFormer::run() {
  Block &entry = function.front();
  numberOps(entry);
  for (Operation *op : llvm::reverse(invariant))
    op->moveBefore(&entry, entry.begin());
  divide(entry);
  function.walk([](StmtOp statement) {
    statement.getBody()->walk([&](Operation *op) {
      for (auto [variable, coordinate] : llvm::zip_equal(
               statement.getCoordinates(), statement.getBody()->getArguments()))
        op->replaceUsesOfWith(variable, coordinate);
    });
  });
}

void frontend::formStatements(func::FuncOp function) {
  StatementFormer(function).run();
}
