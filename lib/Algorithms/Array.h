//===- Array.h - An array at its homes, in any layout -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ALGORITHMS_ARRAY_H
#define GRIDLOOM_LIB_ALGORITHMS_ARRAY_H

#include "PrimitiveCode.h"

namespace mlir::grid {

/// Lets an algorithm read words at their homes and send results back, whatever
/// the layout. That costs nothing if the algorithm works in the same layout.
class Array {
public:
  Array(PrimitiveCode &code, Value array);

  ArrayRef<int64_t> getShape() const { return type.getShape(); }
  int64_t size() const { return type.getNumElements(); }
  Type getWordType() const { return type.getElementType(); }
  /// The buffer that holds each processor's words.
  const Words &getWords() const { return words; }

  Processor getOwner(ArrayRef<Num> subscripts) const;
  /// The place of a word in its owner's buffer.
  Nums getSlot(ArrayRef<Num> subscripts) const;

  /// A round on the whole grid, in which processors are named as in the layout.
  void round(function_ref<void(ArrayRef<Num>)> body) const;
  /// Calls `body` with the subscripts and the value of each word whose home is
  /// `here`. Call it directly inside `round`.
  void forEachOwn(ArrayRef<Num> here,
                  function_ref<void(ArrayRef<Num>, Num)> body) const;
  /// Sends a word home.
  void put(ArrayRef<Num> subscripts, Num word) const;

private:
  PrimitiveCode &code;
  MemRefType type;
  const Home &home;
  Words words;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_ALGORITHMS_ARRAY_H
