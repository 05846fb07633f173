//===- LayerGraph.cpp - The arrays that pass from layer to layer ----------===//

#include "LayerGraph.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Report/Page.h"
#include "gridloom/Stages/Layers.h"

#include "llvm/Support/ScopedPrinter.h"

#include <set>

namespace json = llvm::json;

namespace mlir::grid {
namespace {

/// The arrays that one layer uses.
struct Uses {
  void add(Operation *op);

  unsigned nests = 0;
  SetVector<Value> read;
  SetVector<Value> written;
  SetVector<Value> windows;
};

/// The layers whose values an array holds. Several may each write a part, as
/// of a concatenation, so only a write that follows a read starts anew.
struct Writers {
  SmallVector<unsigned, 1> layers;
  bool isRead = false;
};

} // namespace

static bool mayRead(OpOperand &use) {
  Operation *op = use.getOwner();
  return isa<MemoryEffectOpInterface>(op)
             ? hasEffect<MemoryEffects::Read>(op, use.get())
             : !isa<WriteBackOp>(op);
}

void Uses::add(Operation *op) {
  nests += isa<NestOp>(op) ? 1 : 0;
  for (OpOperand &use : op->getOpOperands()) {
    Value array = use.get();
    if (!isa<MemRefType>(array.getType()) || array.getDefiningOp<LocalOp>() ||
        isa<ExchangeOp>(op->getParentOp()))
      continue;
    if (isPrivate(array)) {
      if (getStore(array) > 0)
        windows.insert(array);
      continue;
    }
    if (mayRead(use))
      read.insert(array);
    if (mayWrite(use))
      written.insert(array);
  }
}

/// Calls `visit` for each op, with the number of its layer.
static void walkLayers(func::FuncOp function,
                       function_ref<void(Operation *, unsigned)> visit) {
  unsigned begun = 0;
  for (Operation &top : function.getOps()) {
    begun += isa<LayerOp>(top) ? 1 : 0;
    top.walk([&](Operation *op) { visit(op, std::max(begun, 1U) - 1); });
  }
}

static json::Object describeArray(Value array, ArrayRef<Store> stores) {
  auto type = cast<MemRefType>(array.getType());
  bool isInStore = !stores.empty() && !getLayout(array);
  return json::Object{
      {"name", toUtf8(getName(array))},
      {"shape", json::Array(type.getShape())},
      {"store", isInStore ? json::Value(getStore(array)) : nullptr},
      {"layout", getLayout(array) ? llvm::to_string(getLayout(array)) : ""}};
}

LayerGraph::LayerGraph(func::FuncOp distributed) {
  SmallVector<Store, 0> stores =
      getMachine(distributed).getDescription().stores;
  // The lowering marks the layers itself, so the function must stay as it is.
  // The copy stands beside it, where it finds the machine.
  OwningOpRef<func::FuncOp> copy =
      cast<func::FuncOp>(OpBuilder(distributed).clone(*distributed));
  markLayers(*copy);
  SmallVector<Uses, 0> all;
  walkLayers(*copy, [&](Operation *op, unsigned layer) {
    all.resize(layer + 1);
    all.back().add(op);
  });

  DenseMap<Value, Writers> writers;
  unsigned nests = 0;
  for (const Uses &uses : all) {
    unsigned number = layers.size();
    Layer &layer = layers.emplace_back();
    layer.endNest = nests += uses.nests;
    for (Value array : uses.read) {
      Writers &own = writers[array];
      own.isRead = true;
      if (own.layers.empty() && !isTemporary(array) && !isResult(array))
        layer.inputs.push_back(describeArray(array, stores));
      for (unsigned writer : own.layers)
        layer.sources.push_back(
            json::Object{{"layer", writer}, {"name", toUtf8(getName(array))}});
    }
    for (Value array : uses.written) {
      Writers &own = writers[array];
      if (std::exchange(own.isRead, false))
        own.layers.clear();
      own.layers.push_back(number);
      layer.outputs.push_back(describeArray(array, stores));
    }
    for (Value array : uses.windows)
      layer.windows.push_back(describeArray(array, stores));
  }
}

/// The redistributions of each layer of a message program.
static std::vector<json::Array> findRedistributions(func::FuncOp messages,
                                                    size_t numLayers) {
  std::vector<json::Array> found(numLayers);
  std::set<std::tuple<unsigned, std::string, std::string>> known;
  walkLayers(messages, [&](Operation *inner, unsigned layer) {
    auto send = dyn_cast<SendOp>(inner);
    if (!send || layer >= numLayers)
      return;
    Breakdown::Op op = identifySend(send);
    if (op.isRedistribution() && known.emplace(layer, op.kind, op.array).second)
      found[layer].push_back(
          json::Object{{"kind", toUtf8(op.kind)}, {"array", toUtf8(op.array)}});
  });
  return found;
}

json::Array LayerGraph::toJson(func::FuncOp messages,
                               const Report &report) const {
  std::vector<json::Array> moves = findRedistributions(messages, layers.size());
  ArrayRef<GroupSummary> groups = report.stores.groups;
  json::Array all;
  for (auto [layer, redistributions] : llvm::zip_equal(layers, moves)) {
    json::Array own;
    for (; !groups.empty() && groups.front().nest < layer.endNest;
         groups = groups.drop_front())
      own.push_back(groups.begin() - report.stores.groups.begin());
    all.push_back(
        json::Object{{"inputs", json::Array(layer.inputs)},
                     {"sources", json::Array(layer.sources)},
                     {"outputs", json::Array(layer.outputs)},
                     {"windows", json::Array(layer.windows)},
                     {"groups", std::move(own)},
                     {"redistributions", std::move(redistributions)}});
  }
  return all;
}

} // namespace mlir::grid
