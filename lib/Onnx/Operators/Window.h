//===- Window.h - How a kernel slides over an image -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ONNX_OPERATORS_WINDOW_H
#define GRIDLOOM_LIB_ONNX_OPERATORS_WINDOW_H

#include "../Node.h"

namespace mlir::grid::importer {

/// Each list has an entry for each axis after the batch and the channels.
struct Window {
  /// Reads the attributes. `given` is the kernel of the weights, if there are
  /// any.
  Window(Node &node, const Tensor &image, ArrayRef<int64_t> given = {});

  /// The words from the first tap to the last.
  int64_t getSpan(size_t axis) const {
    return ((kernel[axis] - 1) * dilations[axis]) + 1;
  }
  /// Sets `outputs`, and the pads that are automatic.
  void slide(Node &node, bool roundsUp = false);
  /// `image`, with all the padding that the windows reach.
  Tensor pad(Node &node, const Tensor &image, const Tensor &word) const;
  /// Where `taps` lie when the kernel is at `positions`.
  Subscripts locate(ArrayRef<AffineExpr> positions,
                    ArrayRef<AffineExpr> taps) const;

  Shape inputs;
  Shape kernel;
  Shape strides;
  Shape dilations;
  Shape before;
  Shape after;
  StringRef autoPad;
  Shape outputs;
};

} // namespace mlir::grid::importer

#endif // GRIDLOOM_LIB_ONNX_OPERATORS_WINDOW_H
