//===- Node.h - What an operator sees of its node ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ONNX_NODE_H
#define GRIDLOOM_LIB_ONNX_NODE_H

#include "TensorBuilder.h"

#include "llvm/ADT/StringSet.h"

namespace onnx {
class AttributeProto;
class NodeProto;
class TensorProto;
} // namespace onnx

namespace mlir::grid::importer {

/// The outputs of a node, in order. It may lack those that are not wanted, and
/// after a refusal any.
using Results = SmallVector<Tensor, 1>;

class Node : public TensorBuilder {
public:
  using Loader =
      function_ref<Tensor(TensorBuilder &, const onnx::TensorProto &)>;

  Node(TensorBuilder builder, const onnx::NodeProto &proto, int64_t opset,
       Loader load)
      : TensorBuilder(std::move(builder)), opset(opset), proto(proto),
        load(load) {}

  /// False if it was left out.
  Tensor operator[](size_t index) const {
    return index < inputs.size() ? inputs[index] : Tensor();
  }
  int64_t getNumOutputs() const;
  bool wants(int output) const;

  bool has(StringRef attribute) { return find(attribute) != nullptr; }
  int64_t getInt(StringRef attribute, int64_t otherwise);
  double getFloat(StringRef attribute, double otherwise);
  StringRef getString(StringRef attribute, StringRef otherwise);
  Tensor getTensor(StringRef attribute);
  Type getElement(StringRef attribute, Type otherwise);
  /// Later opsets take as the input `index` what earlier ones had in an
  /// attribute. That must be known, and gives nothing if it was left out.
  Shape getInts(StringRef attribute, size_t index = SIZE_MAX);
  SmallVector<double> getFloats(StringRef attribute, size_t index = SIZE_MAX);
  /// `count` numbers from `least` on, each `otherwise` if there are none.
  Shape getSizes(StringRef attribute, size_t count, int64_t least,
                 int64_t otherwise);

  /// Makes axes that count from the end positive. False, after a refusal,
  /// unless they are distinct and within `rank`.
  bool resolve(MutableArrayRef<int64_t> axes, int64_t rank);
  bool requireRank(const Tensor &tensor, int64_t least,
                   int64_t most = INT64_MAX);
  /// Whether `tensors`, but those that were left out, have one element type.
  bool requireAlike(ArrayRef<Tensor> tensors);

  /// Refuses an attribute for which nobody has asked, since it may change the
  /// meaning.
  void checkAttributes();

  SmallVector<Tensor> inputs;
  int64_t opset;

private:
  const onnx::AttributeProto *find(StringRef attribute);
  DenseElementsAttr getKnown(size_t index);

  const onnx::NodeProto &proto;
  Loader load;
  llvm::StringSet<> asked;
};

} // namespace mlir::grid::importer

#endif // GRIDLOOM_LIB_ONNX_NODE_H
