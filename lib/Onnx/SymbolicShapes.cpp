//===- SymbolicShapes.cpp - The extents of the inputs of a model ----------===//

#include "SymbolicShapes.h"
#include "TensorBuilder.h"

#include "gridloom/Data/Npy.h"
#include "gridloom/Machine/Spelling.h"
#include "gridloom/Machine/Wording.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid::importer {

using Dimension = onnx::TensorShapeProto::Dimension;

static const auto &getDimensions(const onnx::ValueInfoProto *input) {
  return input->type().tensor_type().shape().dim();
}

/// Some exporters write -1 for an extent that is left open.
static bool isFixed(const Dimension &dimension) {
  return dimension.has_dim_value() && dimension.dim_value() >= 0;
}

static std::string describe(const onnx::ValueInfoProto *input) {
  auto spell = [](const Dimension &each) {
    if (isFixed(each))
      return std::to_string(each.dim_value());
    return each.dim_param().empty() ? "?" : each.dim_param();
  };
  return "[" + llvm::join(llvm::map_range(getDimensions(input), spell), ", ") +
         "]";
}

SymbolicShapes::SymbolicShapes(const onnx::GraphProto &graph) {
  llvm::StringSet<> initialized;
  for (const onnx::TensorProto &tensor : graph.initializer())
    initialized.insert(tensor.name());
  for (const onnx::ValueInfoProto &input : graph.input())
    if (!initialized.contains(input.name()))
      inputs.push_back(&input);
}

std::optional<size_t> SymbolicShapes::findInput(StringRef key) const {
  for (size_t index : llvm::seq(inputs.size()))
    if (key == std::to_string(index) || key == "arg" + std::to_string(index))
      return index;
  NameScope scope;
  for (auto [index, input] : llvm::enumerate(inputs))
    if (key == input->name() || key == scope.claim(input->name()))
      return index;
  return std::nullopt;
}

bool SymbolicShapes::isDimension(StringRef key) const {
  for (const onnx::ValueInfoProto *input : inputs)
    for (const Dimension &dimension : getDimensions(input))
      if (dimension.has_dim_param() && dimension.dim_param() == key)
        return !findInput(key);
  return false;
}

llvm::Error SymbolicShapes::setSize(StringRef dimension, int64_t size) {
  int64_t known = sizes.try_emplace(dimension, size).first->second;
  if (known == size)
    return llvm::Error::success();
  return llvm::createStringError(llvm::formatv(
      "this makes '{0}' {1}, but it is {2} already", dimension, size, known));
}

static llvm::Expected<Shape> readShape(StringRef value) {
  if (!value.ends_with_insensitive(".npy")) {
    if (std::optional<Shape> shape = parseExtents(value))
      return std::move(*shape);
    return llvm::createStringError(
        "expected FILE.npy, or extents such as 20x25");
  }
  llvm::Expected<NpyFile> file = NpyFile::open(value);
  if (!file)
    return file.takeError();
  return file->header.shape;
}

llvm::Error SymbolicShapes::fix(StringRef key, StringRef value) {
  if (isDimension(key)) {
    int64_t size = 0;
    if (value.trim().getAsInteger(10, size) || size < 0)
      return llvm::createStringError("expected the size of a dimension");
    return setSize(key, size);
  }
  std::optional<size_t> index = findInput(key);
  if (!index) {
    auto all = llvm::map_to_vector(
        inputs, [](auto *input) { return input->name() + describe(input); });
    return llvm::createStringError(
        "no input or dimension has this name; the inputs are " +
        (all.empty() ? "none" : listInWords(all, "and")));
  }
  const onnx::ValueInfoProto *input = inputs[*index];
  bool isRanked = input->type().tensor_type().has_shape();
  // What is given for a scalar is its value.
  if (isRanked && getDimensions(input).empty())
    return llvm::Error::success();
  Shape shape;
  if (llvm::Error error = readShape(value).moveInto(shape))
    return error;
  bool fits = !isRanked || std::ssize(shape) == getDimensions(input).size();
  for (auto [dimension, size] : llvm::zip(getDimensions(input), shape)) {
    fits &= !isFixed(dimension) || dimension.dim_value() == size;
    if (fits && !dimension.dim_param().empty())
      if (llvm::Error error = setSize(dimension.dim_param(), size))
        return error;
  }
  if (!fits)
    return llvm::createStringError("expected the shape " + describe(input) +
                                   ", but found " + formatShape(shape));
  given[*index] = shape;
  return llvm::Error::success();
}

llvm::Expected<Shape> SymbolicShapes::getShape(size_t index) const {
  if (auto found = given.find(index); found != given.end())
    return found->second;
  const onnx::ValueInfoProto *input = inputs[index];
  auto refuse = [&](StringRef dimension) {
    return llvm::createStringError(llvm::formatv(
        "the input '{0}' has the open shape {1}; fix it with {2}--arg={3}="
        "EXTENTS or --arg={3}=FILE.npy",
        input->name(), describe(input),
        dimension.empty() ? "" : ("--arg=" + dimension + "=SIZE, ").str(),
        index));
  };
  if (!input->type().tensor_type().has_shape())
    return refuse("");
  Shape shape;
  for (const Dimension &each : getDimensions(input)) {
    if (!isFixed(each) && !sizes.contains(each.dim_param()))
      return refuse(each.dim_param());
    shape.push_back(isFixed(each) ? each.dim_value()
                                  : sizes.lookup(each.dim_param()));
  }
  return shape;
}

} // namespace mlir::grid::importer
