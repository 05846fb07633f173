//===- Taint.cpp - Floats that depend on the order of sums ----------------===//

#include "Taint.h"

#include "gridloom/Algorithms/Inexact.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

namespace mlir::grid {

using Graph = DenseMap<Value, SmallVector<Value, 2>>;

static bool holdsFloats(Value value) {
  return isa<FloatType>(getElementTypeOrSelf(value));
}

static bool isArray(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

void forEachMove(Operation *op, function_ref<void(OpOperand &, Value)> visit) {
  if (isa<memref::StoreOp, memref::CopyOp>(op))
    return visit(op->getOpOperand(0), op->getOperand(1));
  for (OpOperand &operand : op->getOpOperands()) {
    if (auto branch = dyn_cast<BranchOpInterface>(op)) {
      if (std::optional<BlockArgument> argument =
              branch.getSuccessorBlockArgument(operand.getOperandNumber()))
        visit(operand, *argument);
    } else if (holdsFloats(operand.get()) && op->getNumResults() > 0 &&
               holdsFloats(op->getResult(0)) &&
               (isArray(operand.get()) || isa<arith::SelectOp>(op))) {
      visit(operand, op->getResult(0));
    }
  }
}

static SetVector<Value> spread(const Graph &graph, SetVector<Value> values) {
  for (size_t next = 0; next < values.size(); ++next)
    if (auto found = graph.find(values[next]); found != graph.end())
      values.insert_range(found->second);
  return values;
}

namespace {
/// The edges along which floats are copied unchanged.
struct Moves {
  explicit Moves(func::FuncOp function) {
    function.walk([&](Operation *op) {
      forEachMove(op, [&](OpOperand &from, Value to) {
        add(from.get(), to);
        // A view and its array have the same words.
        if (isArray(from.get()) && isArray(to) && !isa<memref::CopyOp>(op))
          add(to, from.get());
      });
    });
  }

  void add(Value from, Value to) {
    forward[from].push_back(to);
    backward[to].push_back(from);
  }

  Graph forward;
  Graph backward;
};
} // namespace

/// Adds the results of those reorderable `Ops` that feed one another. A sum of
/// two values has only one order.
template <typename... Ops>
static void findChains(func::FuncOp function, const Moves &moves,
                       SetVector<Value> &links) {
  SetVector<Value> operands;
  SetVector<Value> results;
  function.walk([&](Operation *op) {
    if (isa<Ops...>(op) && op->hasAttr(kReorderableAttr)) {
      operands.insert_range(op->getOperands());
      results.insert(op->getResult(0));
    }
  });
  SetVector<Value> feeding = spread(moves.backward, operands);
  SetVector<Value> fed = spread(moves.forward, results);
  for (Value result : results)
    if (feeding.contains(result) ||
        llvm::any_of(result.getDefiningOp()->getOperands(),
                     [&](Value operand) { return fed.contains(operand); }))
      links.insert(result);
}

SetVector<Value> findTaintedFloats(func::FuncOp function) {
  Moves moves(function);
  SetVector<Value> sources;
  findChains<arith::AddFOp, arith::SubFOp>(function, moves, sources);
  findChains<arith::MulFOp>(function, moves, sources);

  Graph flow = std::move(moves.forward);
  function.walk([&](Operation *op) {
    if (op->hasAttr(kInexactAttr))
      sources.insert(op->getResult(0));
    SmallVector<Value> inputs(op->getOperands());
    if (auto choice = dyn_cast<arith::SelectOp>(op))
      if (auto test = choice.getCondition().getDefiningOp<arith::CmpFOp>())
        llvm::append_range(inputs, test.getOperands());
    for (Value input : llvm::make_filter_range(inputs, holdsFloats))
      for (Value result : op->getResults())
        if (isa<FloatType>(result.getType()))
          flow[input].push_back(result);
  });
  return spread(flow, std::move(sources));
}

bool hasLongProducts(func::FuncOp function) {
  Graph factors = Moves(function).forward;
  SmallVector<Value> products;
  function.walk([&](arith::MulFOp op) {
    if (!op->hasAttr(kReorderableAttr))
      return;
    products.push_back(op);
    for (Value factor : op->getOperands())
      factors[factor].push_back(op);
  });
  return llvm::any_of(products, [&](Value product) {
    return spread(factors, {llvm::from_range, factors.lookup(product)})
        .contains(product);
  });
}

/// The branch that ends `block` decides all that happens before `join`.
void BackwardSlices::addControl(Block &block, Block *join) {
  SetVector<Block *> decided(llvm::from_range, block.getSuccessors());
  for (size_t next = 0; next < decided.size(); ++next)
    if (decided[next] != join)
      decided.insert_range(decided[next]->getSuccessors());
  Value condition = block.getTerminator()->getOperand(0);
  for (Block *each : decided) {
    for (Value argument : each->getArguments())
      sources[argument].push_back(condition);
    for (Operation &op : *each)
      if (each != join && isa<memref::StoreOp, memref::CopyOp>(op))
        sources[op.getOperand(1)].push_back(condition);
  }
}

BackwardSlices::BackwardSlices(func::FuncOp function) {
  function.getBody().walk([&](Operation *op) {
    for (Value operand : op->getOperands()) {
      if (isa<memref::StoreOp, memref::CopyOp>(op))
        sources[op->getOperand(1)].push_back(operand);
      for (Value result : op->getResults()) {
        sources[result].push_back(operand);
        if (isArray(operand) && isArray(result))
          sources[operand].push_back(result);
      }
    }
    if (isa<BranchOpInterface>(op))
      forEachMove(op, [&](OpOperand &from, Value to) {
        sources[to].push_back(from.get());
        if (isArray(to))
          sources[from.get()].push_back(to);
      });
  });
  PostDominanceInfo dominance(function);
  for (Block &block : function)
    if (block.getNumSuccessors() > 1)
      if (auto *node = dominance.getNode(&block))
        addControl(block, node->getIDom()->getBlock());
}

SetVector<Value> BackwardSlices::get(Value value) const {
  return spread(sources, {llvm::from_range, ArrayRef(value)});
}

} // namespace mlir::grid
