//===- Window.cpp - How a kernel slides over an image ---------------------===//

#include "Window.h"

namespace mlir::grid::importer {

Window::Window(Node &node, const Tensor &image, ArrayRef<int64_t> given)
    : inputs(ArrayRef(image.shape).drop_front(2)),
      kernel(node.getSizes("kernel_shape", inputs.size(), 1, 1)),
      strides(node.getSizes("strides", inputs.size(), 1, 1)),
      dilations(node.getSizes("dilations", inputs.size(), 1, 1)),
      before(node.getSizes("pads", 2 * inputs.size(), 0, 0)),
      after(ArrayRef(before).drop_front(inputs.size())),
      autoPad(node.getString("auto_pad", "NOTSET")) {
  before.truncate(inputs.size());
  node.require(node.has("kernel_shape")
                   ? given.empty() || given == ArrayRef(kernel)
                   : !given.empty(),
               "expected a 'kernel_shape', which agrees with any weights");
  if (!given.empty())
    kernel.assign(given);
  node.require(llvm::is_contained<StringRef>(
                   {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"}, autoPad),
               "there is no 'auto_pad' of '" + autoPad + "'");
}

void Window::slide(Node &node, bool roundsUp) {
  for (auto [axis, input, stride, low, high] :
       llvm::enumerate(inputs, strides, before, after)) {
    if (autoPad.starts_with("SAME")) {
      int64_t last = (llvm::divideCeilSigned(input, stride) - 1) * stride;
      int64_t total = std::max<int64_t>(last + getSpan(axis) - input, 0);
      low = autoPad == "SAME_UPPER" ? total / 2 : total - (total / 2);
      high = total - low;
    }
    int64_t room = input + low + high - getSpan(axis);
    int64_t last = llvm::divideFloorSigned(room, stride);
    // No window starts in the padding at the end.
    if (roundsUp && autoPad == "NOTSET" && room % stride != 0 &&
        (last + 1) * stride < input + low)
      ++last;
    node.require(last >= 0, "expected a kernel that fits in an extent of " +
                                Twine(input + low + high));
    outputs.push_back(std::max<int64_t>(last, 0) + 1);
  }
}

Tensor Window::pad(Node &node, const Tensor &image, const Tensor &word) const {
  Shape low(2);
  Shape high(2);
  low.append(before);
  for (auto [axis, input, stride, output] :
       llvm::enumerate(inputs, strides, outputs))
    high.push_back(std::max<int64_t>(
        ((output - 1) * stride) + getSpan(axis) - before[axis] - input, 0));
  return node.pad(image, low, high, word);
}

Subscripts Window::locate(ArrayRef<AffineExpr> positions,
                          ArrayRef<AffineExpr> taps) const {
  Subscripts subscripts;
  for (auto [position, stride, tap, dilation] :
       llvm::zip_equal(positions, strides, taps, dilations))
    subscripts.push_back(position * stride + tap * dilation);
  return subscripts;
}

} // namespace mlir::grid::importer
