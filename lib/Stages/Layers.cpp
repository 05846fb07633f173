//===- Layers.cpp - Where the layers of a program begin -------------------===//

#include "gridloom/Stages/Layers.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

/// Whether `name` is that of `node`, or of a part such as `node.padded`.
static bool isPartOf(StringRef name, StringRef node) {
  return name == node || name.rsplit('.').first == node;
}

namespace {
/// Consecutive ops that the report gives one row.
struct Layer {
  explicit Layer(Operation *op);

  /// Whether `next` goes on with an array or a node of this layer.
  bool isContinuedBy(const Layer &next) const {
    return llvm::any_of(next.outputs.keys(),
                        [&](StringRef key) { return outputs.contains(key); }) ||
           (!nodes.empty() && !next.nodes.empty() &&
            isPartOf(nodes.back(), next.nodes.front()));
  }

  Operation *first;
  /// That of the part with the most loops, since several layers may share a
  /// fill.
  Location location;
  unsigned numLoops = 0;
  /// The identifiers of the source's arrays that it writes. What the compiler
  /// derives from an array counts as that array.
  llvm::StringSet<> outputs;
  /// The name of the last of them.
  std::string output;
  /// The nodes of a model, whose locations are only names.
  SetVector<StringRef> nodes;
};
} // namespace

Layer::Layer(Operation *op) : first(op), location(op->getLoc()) {
  op->walk([&](Operation *inner) {
    numLoops += isa<LoopLikeOpInterface>(inner) ? 1 : 0;
    for (OpOperand &use : inner->getOpOperands()) {
      Value array = use.get();
      if (!isa<MemRefType>(array.getType()) || array.getDefiningOp<LocalOp>() ||
          isPrivate(array) || isa<ExchangeOp>(inner->getParentOp()) ||
          !mayWrite(use))
        continue;
      outputs.insert(StringRef(getIdentifier(array)).split('_').first);
      output = getName(array);
    }
  });
  if (!location->findInstanceOf<FileLineColLoc>())
    location->walk([&](Location part) {
      auto named = dyn_cast<NameLoc>(part);
      if (!named)
        return WalkResult::advance();
      nodes.insert(named.getName());
      return WalkResult::skip();
    });
}

/// A copy to the processors belongs to the layer after it, and one from them to
/// the layer before.
static Operation *includeCopies(Operation *op) {
  Operation *first = op;
  for (op = op->getPrevNode(); op; op = op->getPrevNode()) {
    auto copy = dyn_cast<memref::CopyOp>(op);
    if (copy && getLayout(copy.getTarget()))
      first = op;
    else if (!isa<memref::AllocOp, memref::GetGlobalOp>(op))
      break;
  }
  return first;
}

void markLayers(func::FuncOp function) {
  SmallVector<Layer, 0> layers;
  for (Operation &op : function.getOps()) {
    if (!isa<NestOp, ReadRowsOp, WriteRowsOp>(op) && !isPrimitive(&op))
      continue;
    Layer next(&op);
    if (next.outputs.empty())
      continue;
    bool continues = !layers.empty() && layers.back().isContinuedBy(next);
    // A layer that fills the padding of the next is not named after that.
    if (!layers.empty() && !next.nodes.empty())
      layers.back().nodes.remove_if(
          [&](StringRef name) { return isPartOf(name, next.nodes.front()); });
    if (!continues) {
      layers.push_back(std::move(next));
      continue;
    }
    Layer &layer = layers.back();
    layer.nodes.insert_range(next.nodes);
    layer.outputs = std::move(next.outputs);
    layer.output = next.output;
    if (next.numLoops > layer.numLoops)
      std::tie(layer.location, layer.numLoops) =
          std::pair(next.location, next.numLoops);
  }
  if (layers.size() < 2)
    return;
  for (const Layer &layer : layers) {
    OpBuilder builder(includeCopies(layer.first));
    LayerOp::create(builder, layer.location,
                    layer.nodes.empty() ? layer.output
                                        : llvm::join(layer.nodes, " + "));
  }
}

} // namespace mlir::grid
