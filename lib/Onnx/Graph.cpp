//===- Graph.cpp - From the nodes of a model to a function ----------------===//

#include "Graph.h"
#include "Operators/Operators.h"

#include "gridloom/Dialect/Interchange.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid::importer {

static constexpr int64_t kFirstOpset = 7;

namespace {
class GraphImporter {
public:
  GraphImporter(const ModelFile &file, func::FuncOp function, int64_t opset,
                bool readsWeights);

  llvm::Error addInputs(const SymbolicShapes &shapes);
  llvm::Error addNode(const onnx::NodeProto &proto);
  llvm::Error addOutputs();

private:
  TensorBuilder getBuilder(StringRef name) {
    return {&function.front(), globals, name};
  }
  Tensor load(TensorBuilder &builder, const onnx::TensorProto &proto) const;
  Tensor find(TensorBuilder &builder, StringRef name);
  void run(Node &node, const onnx::NodeProto &proto);

  const ModelFile &file;
  func::FuncOp function;
  int64_t opset;
  bool readsWeights;
  Globals globals;
  llvm::StringMap<const onnx::TensorProto *> initializers;
  llvm::StringMap<Tensor> tensors;
};
} // namespace

static bool isStandard(StringRef domain) {
  return domain.empty() || domain == "ai.onnx";
}

static StringRef getNodeName(const onnx::NodeProto &node) {
  if (!node.name().empty())
    return node.name();
  return node.output().empty() || node.output(0).empty() ? node.op_type()
                                                         : node.output(0);
}

static Type getElement(TensorBuilder &builder, StringRef name, int code) {
  Type element = getElementType(builder.getContext(), code);
  builder.require(!!element,
                  "expected '" + name +
                      "' to be a tensor of booleans, or of integers or floats "
                      "of 8 to 64 bits, but its element type has the number " +
                      Twine(code));
  return element ? element : Float32Type::get(builder.getContext());
}

GraphImporter::GraphImporter(const ModelFile &file, func::FuncOp function,
                             int64_t opset, bool readsWeights)
    : file(file), function(function), opset(opset), readsWeights(readsWeights) {
  globals.names.reserve(function.getName());
  for (const onnx::TensorProto &tensor : file.model.graph().initializer())
    initializers[tensor.name()] = &tensor;
}

Tensor GraphImporter::load(TensorBuilder &builder,
                           const onnx::TensorProto &proto) const {
  Tensor tensor = builder.getUnwritten(
      Shape(proto.dims().begin(), proto.dims().end()),
      getElement(builder, proto.name(), proto.data_type()));
  if (!builder.getRefusal().empty())
    return tensor;
  tensor.name = proto.name();
  RankedTensorType type = builder.getType(tensor);
  bool isSmall = tensor.getSize() <= kMaxFolded;
  DenseElementsAttr data;
  if (isSmall || readsWeights)
    if (llvm::Error error = file.getData(proto, type).moveInto(data))
      builder.require(false, llvm::toString(std::move(error)));
  if (isSmall && data) {
    tensor.data = data;
    return tensor;
  }
  ElementsAttr words = data;
  if (!data)
    words = DenseResourceElementsAttr::get(
        type,
        DenseResourceElementsHandle::getManagerInterface(type.getContext())
            .insert("elided"));
  tensor.value = builder.getGlobal(words, proto.name());
  return tensor;
}

Tensor GraphImporter::find(TensorBuilder &builder, StringRef name) {
  if (auto found = tensors.find(name); found != tensors.end())
    return found->second;
  const onnx::TensorProto *initializer = initializers.lookup(name);
  if (!builder.require(initializer != nullptr,
                       "expected '" + name +
                           "' to be an input, a dense initializer or the "
                           "output of an earlier node"))
    return {};
  return tensors[name] = load(builder, *initializer);
}

llvm::Error GraphImporter::addInputs(const SymbolicShapes &shapes) {
  for (auto [index, input] : llvm::enumerate(shapes.inputs)) {
    TensorBuilder builder = getBuilder(input->name());
    Type element = getElement(builder, input->name(),
                              input->type().tensor_type().elem_type());
    if (!builder.getRefusal().empty())
      return file.refuse(builder.getRefusal());
    llvm::Expected<Shape> shape = shapes.getShape(index);
    if (!shape)
      return file.refuse(llvm::toString(shape.takeError()));
    Tensor &tensor = tensors[input->name()];
    tensor = builder.getUnwritten(*shape, element);
    if (!builder.getRefusal().empty())
      return file.refuse("input '" + input->name() +
                         "': " + builder.getRefusal());
    std::ignore = function.insertArgument(
        index, builder.getType(tensor), nullptr,
        NameLoc::get(StringAttr::get(function.getContext(), input->name())));
    tensor.value = function.getArgument(index);
  }
  return llvm::Error::success();
}

void GraphImporter::run(Node &node, const onnx::NodeProto &proto) {
  const Operator &op = *findOperator(proto.op_type());
  for (const std::string &name : proto.input())
    node.inputs.push_back(name.empty() ? Tensor() : find(node, name));
  for (size_t index : llvm::seq(op.numNeeded))
    node.require(!!node[index], "input " + Twine(index) + " is missing");
  node.require(node.getNumOutputs() > 0, "it has no output");
  if (!node.getRefusal().empty())
    return;
  Results results = op.import(node);
  node.checkAttributes();
  for (auto [index, name] : llvm::enumerate(proto.output())) {
    if (name.empty() || !node.require(index < results.size() && results[index],
                                      "its output " + Twine(index) + ", '" +
                                          name + "', is not supported"))
      continue;
    if (results[index].name.empty())
      results[index].name = name;
    tensors[name] = results[index];
  }
}

llvm::Error GraphImporter::addNode(const onnx::NodeProto &proto) {
  Block &body = function.front();
  Operation *last = body.empty() ? nullptr : &body.back();
  auto loadAttribute = [&](TensorBuilder &builder,
                           const onnx::TensorProto &tensor) {
    return load(builder, tensor);
  };
  Node node(getBuilder(getNodeName(proto)), proto, opset, loadAttribute);
  std::string complaint;
  ScopedDiagnosticHandler handler(
      function.getContext(), [&](Diagnostic &each) { complaint = each.str(); });
  run(node, proto);
  for (Operation &op : llvm::make_range(
           last ? std::next(last->getIterator()) : body.begin(), body.end()))
    if (node.getRefusal().empty() && failed(verify(&op)))
      node.require(false, "its operands do not fit together: " + complaint);
  if (node.getRefusal().empty())
    return llvm::Error::success();
  return file.refuse("node '" + getNodeName(proto) + "' (" + proto.op_type() +
                     "): " + node.getRefusal());
}

llvm::Error GraphImporter::addOutputs() {
  SmallVector<Value> values;
  SmallVector<bool> signs;
  for (const onnx::ValueInfoProto &output : file.model.graph().output()) {
    TensorBuilder builder = getBuilder(output.name());
    Tensor tensor = find(builder, output.name());
    if (!builder.getRefusal().empty())
      return file.refuse(builder.getRefusal());
    values.push_back(builder.getValue(tensor));
    signs.push_back(tensor.element.isUnsignedInteger());
  }
  if (values.empty())
    return file.refuse("the graph has no outputs; export the model again");
  auto builder = OpBuilder::atBlockEnd(&function.front());
  func::ReturnOp::create(builder, function.getLoc(), values);
  function.setFunctionType(
      builder.getFunctionType(function.getArgumentTypes(), ValueRange(values)));
  for (auto [index, isUnsigned] : llvm::enumerate(signs))
    if (isUnsigned)
      function.setResultAttr(index, kUnsignedAttr, builder.getUnitAttr());
  return llvm::Error::success();
}

static llvm::Error checkOperators(const ModelFile &file) {
  std::map<std::string, SmallVector<StringRef>> missing;
  for (const onnx::NodeProto &node : file.model.graph().node()) {
    if (!isStandard(node.domain()))
      missing[node.domain() + "." + node.op_type()].push_back(
          getNodeName(node));
    else if (!findOperator(node.op_type()))
      missing[node.op_type()].push_back(getNodeName(node));
  }
  if (missing.empty())
    return llvm::Error::success();
  std::string message = "these operators are not supported; replace them in "
                        "the model, or export the part without them";
  for (const auto &[type, nodes] : missing)
    message += "\n  " + type + ": " + llvm::join(nodes, ", ");
  return file.refuse(message);
}

llvm::Expected<OwningOpRef<ModuleOp>> importGraph(const ModelFile &file,
                                                  const SymbolicShapes &shapes,
                                                  MLIRContext &context,
                                                  bool readsWeights) {
  if (llvm::Error error = checkOperators(file))
    return error;
  int64_t opset = 0;
  for (const onnx::OperatorSetIdProto &each : file.model.opset_import())
    if (isStandard(each.domain()))
      opset = each.version();
  if (opset < kFirstOpset)
    return file.refuse("expected opset " + Twine(kFirstOpset) +
                       " or later, but found " + Twine(opset) +
                       "; upgrade the model with onnx.version_converter");
  for (StringRef dialect : {"arith", "bufferization", "func", "grid", "linalg",
                            "math", "memref", "scf", "tensor"})
    context.getOrLoadDialect(dialect);

  const onnx::GraphProto &graph = file.model.graph();
  Location location = NameLoc::get(StringAttr::get(&context, file.path));
  OwningOpRef<ModuleOp> module = ModuleOp::create(location);
  auto builder = OpBuilder::atBlockEnd(module->getBody());
  auto function = func::FuncOp::create(
      builder, location,
      NameScope().claim(graph.name().empty() ? "model" : graph.name()),
      builder.getFunctionType({}, {}));
  function.addEntryBlock();
  GraphImporter importer(file, function, opset, readsWeights);
  if (llvm::Error error = importer.addInputs(shapes))
    return error;
  for (const onnx::NodeProto &node : graph.node())
    if (llvm::Error error = importer.addNode(node))
      return error;
  if (llvm::Error error = importer.addOutputs())
    return error;
  return module;
}

} // namespace mlir::grid::importer
