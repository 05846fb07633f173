//===- TensorBuilder.h - The ops of which operators are made ----*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ONNX_TENSORBUILDER_H
#define GRIDLOOM_LIB_ONNX_TENSORBUILDER_H

#include "Tensor.h"
#include "Word.h"

#include "gridloom/Dialect/Names.h"

namespace mlir::grid::importer {

/// The constants that a function has so far.
struct Globals {
  NameScope names;
  DenseMap<std::pair<Attribute, StringRef>, Value> values;
};

/// Whatever depends only on small constants is computed, and emits nothing.
/// Once something has been refused, each result has its shape but means
/// nothing.
class TensorBuilder {
public:
  using Body = function_ref<Word(Words)>;

  /// `name` goes to all that is built at the end of `block`.
  TensorBuilder(Block *block, Globals &globals, StringRef name);

  /// Keeps the first reason. Gives `condition`.
  bool require(bool condition, const Twine &reason);
  StringRef getRefusal() const { return refusal; }

  MLIRContext *getContext() const { return builder.getContext(); }
  Subscripts getLoops(int64_t first, int64_t count) const;
  Tensor getUnwritten(ArrayRef<int64_t> shape, Type element);
  Tensor getFilled(ArrayRef<int64_t> shape, Type element, double number);
  Tensor getIntegers(ArrayRef<int64_t> shape, ArrayRef<int64_t> numbers);
  Tensor getVector(Type element, ArrayRef<double> numbers) const;
  RankedTensorType getType(const Tensor &tensor) const;
  Value getValue(const Tensor &tensor);
  /// A global with `data`, which may be elided.
  Value getGlobal(ElementsAttr data, StringRef wish);

  /// A `linalg.generic`. Each loop must be a whole subscript of some operand.
  Tensor nest(ArrayRef<Operand> inputs, const Operand &output, Body body);
  /// In a body, the value of a loop, as an `i64`.
  Word getIndex(unsigned loop);
  /// In a body, the word of `table` at `position`.
  Word getWord(Value table, Type element, Words position);

  /// By NumPy's rules.
  Shape broadcast(ArrayRef<int64_t> a, ArrayRef<int64_t> b);
  /// `tensor`, as it is broadcast to the last of `whole`.
  Operand align(const Tensor &tensor, const Operand &whole);
  /// Broadcasts the inputs to one another and to `shape`.
  Tensor map(ArrayRef<Tensor> inputs, Body body, ArrayRef<int64_t> shape = {});
  /// The axes keep an extent of 1. The last word of `body` is the result so
  /// far, which starts as `initial`.
  Tensor reduce(ArrayRef<Tensor> inputs, ArrayRef<int64_t> axes, Type element,
                double initial, Body body);
  Tensor convert(const Tensor &tensor, Type element);
  Tensor softmax(const Tensor &tensor, int64_t axis);
  Tensor prefixSum(const Tensor &tensor, int64_t axis);

  Tensor reshape(const Tensor &tensor, ArrayRef<int64_t> shape);
  /// A vector that lies along `axis`, among `rank`.
  Tensor along(const Tensor &vector, int64_t axis, int64_t rank);
  /// The word of `tensor` at `subscripts`, for each position in `shape`.
  Tensor copy(const Tensor &tensor, ArrayRef<int64_t> shape,
              ArrayRef<AffineExpr> subscripts);
  Tensor transpose(const Tensor &tensor, ArrayRef<int64_t> permutation);
  /// `step` may be 0 or negative.
  Tensor slice(const Tensor &tensor, int64_t axis, int64_t first, int64_t count,
               int64_t step = 1);
  /// It is affine if `positions` lie on a line, but for rounding.
  Tensor take(const Tensor &tensor, int64_t axis, ArrayRef<int64_t> positions);
  /// The same for positions of any shape, which may count from the end.
  Tensor gather(const Tensor &tensor, int64_t axis, const Tensor &positions);
  Tensor concatenate(ArrayRef<Tensor> parts, int64_t axis);
  /// `word` is a tensor of one word.
  Tensor pad(const Tensor &tensor, ArrayRef<int64_t> before,
             ArrayRef<int64_t> after, const Tensor &word);

private:
  Shape findLoops(ArrayRef<Operand> operands);
  std::unique_ptr<Block> buildBody(ArrayRef<Operand> operands, Word &result,
                                   Body body);
  Tensor tabulate(Tensor result,
                  function_ref<Attribute(ArrayRef<int64_t>)> getWord) const;

  ImplicitLocOpBuilder builder;
  Block *block;
  Globals &globals;
  StringRef name;
  std::string refusal;
};

/// Such as "2x3".
std::string formatShape(ArrayRef<int64_t> shape);

/// The type in which words of `element` are summed: at least `f32` for floats.
Type getSumType(Type element);

} // namespace mlir::grid::importer

#endif // GRIDLOOM_LIB_ONNX_TENSORBUILDER_H
