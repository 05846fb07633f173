//===- Views.h - Memrefs as subscripts of whole arrays ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_FRONTEND_VIEWS_H
#define GRIDLOOM_LIB_FRONTEND_VIEWS_H

#include "AffineBuilder.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <deque>
#include <variant>

namespace mlir::grid::frontend {

/// Where the words of a source memref are.
struct View {
  /// A whole array. For a constant, `data` is set, and `array` is null if it is
  /// a splat.
  struct Whole {
    Value array;
    DenseElementsAttr data;

    /// An elided constant has no data.
    bool isConstant() const {
      return data || array.getDefiningOp<memref::GetGlobalOp>();
    }
  };
  /// The words of `parent` that `map` gives for the subscripts and `symbols`.
  struct Part {
    const View *parent;
    AffineMap map;
    Values symbols;
  };
  struct Choice {
    Value condition;
    const View *onTrue;
    const View *onFalse;
  };

  Values extents;
  std::variant<Whole, Part, Choice> place;
  /// The views between this one and an array.
  unsigned depth = 0;
};

/// Owns views, and emits the accesses through them.
class Views {
public:
  explicit Views(AffineBuilder &emitter) : emitter(emitter) {}

  const View *getWhole(Location loc, ArrayRef<int64_t> shape,
                       View::Whole whole);
  const View *getPart(Values extents, View::Part part);
  const View *getChoice(Location loc, View::Choice choice);
  /// The words of `parent` in row-major order, with other extents. Each entry
  /// of `groups` is a number of dimensions of `parent`, and the number of the
  /// result's dimensions that hold the same words.
  const View *reshape(const View *parent, Values extents,
                      ArrayRef<std::pair<unsigned, unsigned>> groups);

  /// Whether the values that define `view` are in scope at the insertion point.
  bool isInScope(const View *view) const;

  /// Stores `stored` in a word of `view` or, if it is null, loads the word.
  FailureOr<Values> access(Location loc, const View *view, Type element,
                           ValueRange subscripts, Value stored = {});
  LogicalResult copy(Location loc, const View *from, const View *to,
                     Type element);
  /// Emits `body` in a loop from 0 to each extent.
  LogicalResult forEach(Location loc, ValueRange extents,
                        function_ref<LogicalResult(ValueRange)> body,
                        ValueRange outer = {});

private:
  LogicalResult checkInside(Location loc, const View *view,
                            ValueRange subscripts);
  FailureOr<Values> accessWhole(Location loc, const View *view,
                                ValueRange subscripts, Value stored);

  AffineBuilder &emitter;
  std::deque<View> views;
};

} // namespace mlir::grid::frontend

#endif // GRIDLOOM_LIB_FRONTEND_VIEWS_H
