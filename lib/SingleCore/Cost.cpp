//===- Cost.cpp - What three-address code costs, without data -------------===//
//
// The analysis walks the code backward, and finds the longest path out of each
// value. The simulator finds the longest path into each. They share no code, so
// each checks the other.
//
//===----------------------------------------------------------------------===//

#include "gridloom/SingleCore/Cost.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid::core {
namespace {

struct Path {
  void extendTo(Path other) {
    instructions = std::max(instructions, other.instructions);
    wire = std::max(wire, other.wire);
  }

  int64_t instructions = 0;
  int64_t wire = 0;
};

class CostWalker {
public:
  void visit(Operation *op);

  Figures figures;
  Path longest;
  int64_t numTouched = 0;
  bool isSteered = false;

private:
  void addInstruction(ArrayRef<int32_t> dests, ArrayRef<int32_t> sources);
  void addInstruction(uint32_t dest, ArrayRef<int32_t> sources) {
    addInstruction(ArrayRef(static_cast<int32_t>(dest)), sources);
  }

  /// The live cells, each with the longest path that starts by reading it.
  DenseMap<int32_t, Path> live;
};

} // namespace

void CostWalker::addInstruction(ArrayRef<int32_t> dests,
                                ArrayRef<int32_t> sources) {
  Path path;
  for (int32_t dest : dests) {
    path.extendTo(live.lookup(dest));
    live.erase(dest);
    figures.cells = std::max<int64_t>(figures.cells, dest);
  }
  int64_t reach =
      sources.empty() ? 0 : getDistance(*llvm::max_element(sources));
  path = {path.instructions + 1, path.wire + reach};
  longest.extendTo(path);
  for (int32_t source : sources) {
    live[source].extendTo(path);
    figures.energy += getDistance(source);
  }
  ++figures.work;
  figures.serialWireDepth += reach;
}

void CostWalker::visit(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case([&](OutputOp output) {
        for (int32_t cell : output.getCells()) {
          live.try_emplace(cell);
          figures.outputEnergy += getDistance(cell);
        }
      })
      .Case([&](InputOp input) {
        for (int32_t cell : input.getCells()) {
          numTouched += live.count(cell);
          figures.cells = std::max<int64_t>(figures.cells, cell);
        }
      })
      .Case([&](SetOp set) { addInstruction(set.getDest(), {}); })
      .Case([&](CopyOp copy) {
        addInstruction(copy.getDest(), static_cast<int32_t>(copy.getSource()));
      })
      .Case([&](ComputeOp compute) {
        addInstruction(compute.getDest(), compute.getSources());
      })
      .Case([&](SteerOp steer) {
        isSteered = true;
        addInstruction(steer.getDests(), steer.getSources());
      });
}

Analysis analyze(CoreOp code) {
  CostWalker walker;
  for (Operation &op : llvm::reverse(*code.getBody()))
    walker.visit(&op);
  Figures &figures = walker.figures;
  figures.energy += figures.outputEnergy;
  figures.depth = walker.longest.instructions;
  figures.wireDepth = walker.longest.wire;
  return {walker.isSteered ? std::nullopt : std::optional(figures),
          walker.numTouched};
}

} // namespace mlir::grid::core
