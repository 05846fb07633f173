//===- NestBuffers.h - Which buffer holds each copy of a word ---*- C++ -*-===//
//
// A processor has at most one copy of a word. Copies close to its own block
// share the home buffer, which grows a margin for them. Otherwise they are
// classed by where their homes lie, seen from the processor, and each class
// gets a buffer that lasts for the nest.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_LOWERING_NESTBUFFERS_H
#define GRIDLOOM_LIB_LOWERING_NESTBUFFERS_H

#include "Contraction.h"

namespace mlir::grid {

/// How much analysis and plain indexing to spend on saving memory. All but the
/// last give up on lifetimes that are hard to find.
enum class Packing : uint8_t { Whole, Plain, Tight, Tightest };

/// Some of the copies of an array's words. Of a list of classes, the first
/// whose condition holds has the word.
struct CopyClass {
  /// Tells its buffer from the array's others.
  std::string suffix;
  /// Over the processor and the word's digits.
  IntegerSet condition;
  Contraction contraction;
};

/// The buffers of one array during one nest.
struct ArrayBuffers {
  /// For an array that has a home, the first is the home buffer as this nest
  /// alone needs it.
  SmallVector<CopyClass, 1> classes;
  /// Sets of the copies in the home buffer's margin, or null.
  ArrayAttr margin;
  /// Whether the home buffer may get a margin.
  bool mayGrow = true;
};

/// A plan names no op and no value, so it serves all equal nests.
struct NestBuffers {
  /// In the order of `getUsedArrays`.
  SmallVector<ArrayBuffers, 0> arrays;
  bool isTooIntricate = false;
};

/// A buffer with room for every word of `array`.
Contraction getWhole(Value array, Curve curve);

/// The home buffer of `array`, with room for the copies in `margin`, if any.
Contraction contractHome(Value array, ArrayAttr margin);

/// Completes `plan`, which has only the plain home buffers. It changes no IR.
LogicalResult planBuffers(NestOp nest, Packing packing, Capacity memory,
                          NestBuffers &plan);

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_LOWERING_NESTBUFFERS_H
