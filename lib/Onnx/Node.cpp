//===- Node.cpp - What an operator sees of its node -----------------------===//

#include "Node.h"

#include <onnx/onnx_pb.h>

namespace mlir::grid::importer {

int64_t Node::getNumOutputs() const { return proto.output_size(); }

bool Node::wants(int output) const {
  return output < proto.output_size() && !proto.output(output).empty();
}

const onnx::AttributeProto *Node::find(StringRef attribute) {
  asked.insert(attribute);
  for (const onnx::AttributeProto &each : proto.attribute())
    if (each.name() == attribute)
      return &each;
  return nullptr;
}

void Node::checkAttributes() {
  for (const onnx::AttributeProto &each : proto.attribute())
    require(asked.contains(each.name()),
            "the attribute '" + each.name() + "' is not supported");
}

int64_t Node::getInt(StringRef attribute, int64_t otherwise) {
  const onnx::AttributeProto *found = find(attribute);
  return found ? found->i() : otherwise;
}

double Node::getFloat(StringRef attribute, double otherwise) {
  const onnx::AttributeProto *found = find(attribute);
  return found ? found->f() : otherwise;
}

StringRef Node::getString(StringRef attribute, StringRef otherwise) {
  const onnx::AttributeProto *found = find(attribute);
  return found ? StringRef(found->s()) : otherwise;
}

Tensor Node::getTensor(StringRef attribute) {
  const onnx::AttributeProto *found = find(attribute);
  return found ? load(*this, found->t()) : Tensor();
}

Type Node::getElement(StringRef attribute, Type otherwise) {
  int64_t code = getInt(attribute, 0);
  Type type = code == 0 ? otherwise : getElementType(getContext(), code);
  return require(!!type, "the element type number " + Twine(code) +
                             " is not supported; use booleans, or integers or "
                             "floats of 8 to 64 bits")
             ? type
             : Float32Type::get(getContext());
}

DenseElementsAttr Node::getKnown(size_t index) {
  Tensor input = (*this)[index];
  if (!input || input.getSize() == 0 ||
      !require(input.isKnown(),
               "expected '" + proto.input(static_cast<int>(index)) +
                   "' to be known before the model runs, but it depends on an "
                   "input or on missing weights; make it a constant"))
    return {};
  return input.data;
}

Shape Node::getInts(StringRef attribute, size_t index) {
  if (const onnx::AttributeProto *found = find(attribute))
    return {found->ints().begin(), found->ints().end()};
  DenseElementsAttr data = getKnown(index);
  if (!data || !require(data.getElementType().isInteger(),
                        "expected integers as input " + Twine(index)))
    return {};
  return toIntegers(data);
}

SmallVector<double> Node::getFloats(StringRef attribute, size_t index) {
  if (const onnx::AttributeProto *found = find(attribute))
    return {found->floats().begin(), found->floats().end()};
  DenseElementsAttr data = getKnown(index);
  if (!data)
    return {};
  return llvm::map_to_vector(data.getValues<Attribute>(), [](Attribute word) {
    auto real = dyn_cast<FloatAttr>(word);
    return real ? real.getValueAsDouble()
                : cast<IntegerAttr>(word).getValue().signedRoundToDouble();
  });
}

Shape Node::getSizes(StringRef attribute, size_t count, int64_t least,
                     int64_t otherwise) {
  // No product of such a number and an extent overflows.
  constexpr int64_t kMost = 1 << 20;
  Shape sizes = getInts(attribute);
  if (sizes.empty() ||
      !require(sizes.size() == count && llvm::all_of(sizes,
                                                     [&](int64_t size) {
                                                       return size >= least &&
                                                              size <= kMost;
                                                     }),
               "expected '" + attribute + "' to be " + Twine(count) +
                   " numbers from " + Twine(least) + " to " + Twine(kMost)))
    sizes.assign(count, otherwise);
  return sizes;
}

bool Node::resolve(MutableArrayRef<int64_t> axes, int64_t rank) {
  llvm::SmallDenseSet<int64_t> seen;
  for (int64_t &axis : axes) {
    if (!require(axis >= -rank && axis < rank,
                 "there is no axis " + Twine(axis) + " among " + Twine(rank)))
      return false;
    axis += axis < 0 ? rank : 0;
    if (!require(seen.insert(axis).second,
                 "the axis " + Twine(axis) + " is named twice"))
      return false;
  }
  return true;
}

bool Node::requireRank(const Tensor &tensor, int64_t least, int64_t most) {
  bool isLow = tensor.getRank() < least;
  return require(!isLow && tensor.getRank() <= most,
                 Twine("expected an operand of at ") +
                     (isLow ? "least " : "most ") +
                     Twine(isLow ? least : most) + " dimensions, but found " +
                     formatShape(tensor.shape));
}

bool Node::requireAlike(ArrayRef<Tensor> tensors) {
  return require(llvm::all_of(tensors,
                              [&](const Tensor &each) {
                                return !each ||
                                       each.element == tensors.front().element;
                              }),
                 "expected operands of one element type; add a Cast");
}

} // namespace mlir::grid::importer
