//===- Summary.cpp - The facts of a report, from IR -----------------------===//

#include "gridloom/Analysis/SourceLine.h"
#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Report/Report.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace mlir::grid {

SmallVector<NestSummary> summarizeNests(func::FuncOp function) {
  SmallVector<NestSummary> nests;
  for (Operation &op : function.getOps()) {
    auto add = [&](std::string note) {
      auto node = op.getLoc()->findInstanceOf<NameLoc>();
      nests.push_back(
          {getSourceLine(&op), std::move(note),
           node && !getSourceLine(&op) ? node.getName().str() : ""});
    };
    if (auto nest = dyn_cast<NestOp>(op); nest && nest.getNote())
      add(nest.getNoteAttr().str());
    else if (auto reduce = dyn_cast<ReduceOp>(op);
             (reduce && reduce.getInto()) ||
             (isPrimitive(&op) && getAlgorithm(&op)))
      add(describePrimitive(&op));
  }
  return nests;
}

SmallVector<LayerSummary> summarizeLayers(func::FuncOp function) {
  SmallVector<LayerSummary> layers;
  for (LayerOp layer : function.getOps<LayerOp>())
    layers.push_back({layer.getLabel().str(), getSourceLine(layer)});
  if (layers.empty())
    layers.push_back({function.getName().str(), getSourceLine(function)});
  return layers;
}

SmallVector<ArraySummary> summarizeArrays(func::FuncOp function) {
  Geometry grid = getMachine(function).getGeometry();
  SmallVector<ArraySummary> arrays;
  for (HomeOp home : function.getOps<HomeOp>()) {
    MemRefType type = home.getArray().getType();
    auto argument = dyn_cast<BlockArgument>(home.getArray());
    arrays.push_back(
        {getName(home.getArray()), type, home.getLayoutAttr(),
         home.getLayoutAttr()
             ? countHomes(home.getLayoutAttr(), type.getShape(), grid)
             : 0,
         argument && !function.getArgAttr(argument.getArgNumber(),
                                          GridDialect::kResultAttr),
         getIdentifier(home.getArray())});
  }
  return arrays;
}

int64_t countMemoryWords(func::FuncOp function) {
  std::optional<int64_t> narrowest;
  function.walk([&](Operation *op) {
    if (!isa<HomeOp, AllocOp>(op))
      return;
    auto type = cast<BufferType>(op->getResult(0).getType());
    int64_t bytes = getElementBytes(type.getElementType());
    if (!type.getStore())
      narrowest = std::min(narrowest.value_or(bytes), bytes);
  });
  int64_t words = getMemory(function).countWords(narrowest.value_or(1));
  for (const LocalMemory &memory :
       getMachine(function).getDescription().memories)
    words = llvm::checkedAdd(words,
                             memory.capacity.countWords(narrowest.value_or(1)))
                .value_or(INT64_MAX);
  return words;
}

SmallVector<LowerBound, 2> getLowerBounds(const Report &report) {
  const Figures *figures = report.getFigures();
  if (!figures)
    return {};
  SmallVector<LowerBound, 2> bounds = getLowerBounds(*figures, report.machine);
  bounds.append(report.reuse.get(*figures, report.machine, report.memoryWords));
  return bounds;
}

} // namespace mlir::grid
