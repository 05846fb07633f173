//===- Compute.cpp - A statement, on the tiles of a processor -------------===//

#include "Array.h"

#include "gridloom/Dialect/LaneLoops.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::grid::tiling {
namespace {

class Computation {
public:
  Computation(RoundCode &code, const Kernel &kernel, const Plan &plan,
              ArrayRef<const Carriage *> carriages, Tile tile)
      : code(code), kernel(kernel), plan(plan), carriages(carriages),
        tile(std::move(tile)), steps(this->tile.first.size(), 0) {}

  /// Emits the local loops from digit `index` on, around the instance.
  void enter(size_t index);

private:
  Word getWord(const Use &use) const;
  void emitInstance();

  RoundCode &code;
  const Kernel &kernel;
  const Plan &plan;
  ArrayRef<const Carriage *> carriages;
  Tile tile;
  /// The instance's loops, counted from the tile's first and from 0.
  Nums steps;
  Nums loops;
};

} // namespace

Word Computation::getWord(const Use &use) const {
  const Carriage &carriage = *carriages[use.operand];
  Nums place;
  for (auto [axis, dimension, offset, first] : llvm::zip_equal(
           kernel.views[use.operand].axes, carriage.operand.dimensions,
           use.offsets, carriage.getBox(tile).first)) {
    if (!dimension.isLinear) {
      place.push_back(evaluate(axis.coordinate, loops) - first + offset);
      continue;
    }
    Num sum = 0;
    for (const Term &term : dimension.terms) {
      Num step = steps[term.loop];
      if (term.scale < 0)
        step = tile.count[term.loop] - 1 - step;
      sum = sum + step * std::abs(term.scale);
    }
    place.push_back(sum + offset);
  }
  return {code, code.getLocal(carriage.buffer), place};
}

void Computation::emitInstance() {
  StmtOp statement = kernel.op;
  IRMapping values;
  for (auto [coordinate, source] :
       llvm::zip_equal(statement.getBody()->getArguments(), kernel.source))
    values.map(coordinate, code.get(evaluate(source, loops)));
  for (auto [view, carriage] : llvm::zip_equal(kernel.views, carriages))
    values.map(view.array, code.getLocal(carriage->buffer));

  Location outer = code.builder.getLoc();
  for (Operation &op : *statement.getBody()) {
    code.builder.setLoc(op.getLoc());
    auto use = kernel.uses.find(&op);
    auto apply = dyn_cast<affine::AffineApplyOp>(op);
    if (use != kernel.uses.end() && op.getNumResults() == 0) {
      getWord(use->second) =
          Num(code, values.lookupOrDefault(op.getOperand(0)));
    } else if (use != kernel.uses.end()) {
      values.map(op.getResult(0), code.get(getWord(use->second)));
    } else if (apply && !loops.empty()) {
      // The loops around it are no longer affine.
      auto inputs = llvm::map_to_vector(op.getOperands(), [&](Value input) {
        return Num(code, values.lookupOrDefault(input));
      });
      values.map(op.getResult(0),
                 code.get(grid::evaluate(apply.getMap(), inputs).front()));
    } else {
      Operation *copy = code.builder.clone(op, values);
      if (&op == kernel.combiner)
        allowReordering(copy);
    }
  }
  code.builder.setLoc(outer);
}

void Computation::enter(size_t index) {
  if (index == plan.digits.size()) {
    for (auto [first, step] : llvm::zip_equal(tile.first, steps))
      loops.push_back(first + step);
    return code.when(evaluate(kernel.guard, loops), [&] { emitInstance(); });
  }
  const Digit &digit = plan.digits[index];
  if (digit.place != Place::Local)
    return enter(index + 1);
  code.loop(plan.problem.loops[digit.loop].name, tile.count[digit.loop],
            [&](Num step) {
              steps[digit.loop] = step;
              enter(index + 1);
            });
}

void compute(RoundCode &code, const Kernel &kernel, const Plan &plan,
             ArrayRef<const Carriage *> carriages, const Tile &tile) {
  Array array(code, plan);
  array.round(Selection(), [&](Seat seat) {
    code.when(array.isActive(tile, seat), [&] {
      Computation(code, kernel, plan, carriages, array.getShare(tile, seat))
          .enter(0);
    });
  });
}

} // namespace mlir::grid::tiling
