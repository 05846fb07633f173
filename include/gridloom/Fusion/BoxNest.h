//===- BoxNest.h - One statement over a box ---------------------*- C++ -*-===//

#ifndef GRIDLOOM_FUSION_BOXNEST_H
#define GRIDLOOM_FUSION_BOXNEST_H

#include "gridloom/Polyhedral/Accesses.h"

namespace mlir::grid::fusion {

using Box = SmallVector<Interval>;

bool contains(ArrayRef<Interval> outer, ArrayRef<Interval> inner);
bool meets(ArrayRef<Interval> a, ArrayRef<Interval> b);
double getVolume(ArrayRef<Interval> box);
/// All the words of `array`.
Box getWords(Value array);

/// A nest of one statement in loops with constant bounds, as each tensor op
/// becomes. It writes a box of words, and reads that array only at the word
/// that it writes. So its dependences are known without integer sets.
struct BoxNest {
  /// Nothing unless `op` is such a nest.
  static std::optional<BoxNest> get(Operation *op);

  /// The box around the words that `access` reaches.
  Box getWords(const Access &access) const;
  /// The loop and the constant offset in subscript `dimension` of the output.
  std::optional<unsigned> getLoop(unsigned dimension) const;
  int64_t getOffset(unsigned dimension) const;
  bool movesOutput(unsigned loop) const {
    return write.subscripts.isFunctionOfDim(loop);
  }
  /// Whether it writes each word once.
  bool isElementwise() const;
  /// `isUpdate` tells whether it reads the word that it writes, and
  /// `needsOutput` whether that value also comes from before the nest.
  bool isUpdate() const;
  bool needsOutput() const;
  /// Whether it stores a word that it has loaded, and does nothing else.
  bool isCopy() const;
  /// The constant that it stores, if it does nothing else.
  TypedAttr getConstant() const;
  /// Whether it fills a small part of its array, as around a padded image.
  bool isBorder() const;
  /// The instance that writes the word at `subscripts`, if it is elementwise.
  Exprs getWriter(ArrayRef<AffineExpr> subscripts) const;

  NestOp nest;
  StmtOp op;
  Box ranges;
  SmallVector<Access> reads;
  Access write;
};

/// Whether the user has fixed the mapping or tiling of `statement`, or excluded
/// it from fusion.
bool isPinned(StmtOp statement);

/// Whether the user has fixed where `array` lives, or the machine file names
/// it. Such an array must not be replaced by another.
bool isPinned(Value array, const Description &machine);

/// The ancestor of `op`, or `op` itself, that is directly in the function's
/// body.
Operation *getTop(Operation *op);

} // namespace mlir::grid::fusion

#endif // GRIDLOOM_FUSION_BOXNEST_H
