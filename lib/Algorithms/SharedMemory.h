//===- SharedMemory.h - One step of a PRAM on an array ----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ALGORITHMS_SHAREDMEMORY_H
#define GRIDLOOM_LIB_ALGORITHMS_SHAREDMEMORY_H

#include "Array.h"

namespace mlir::grid {

/// One lane's access to an array. The processor at `position` runs the `width`
/// lanes `position * width + slot`.
struct Request {
  Num lane;
  Nums subscripts;
  /// Unused by a read.
  Num word;
};

/// Emits a round in which each lane that takes part makes its request.
using Requests = function_ref<void(function_ref<void(const Request &)>)>;

/// An exclusive access takes one or two messages. Concurrent accesses are first
/// sorted by address and combined, which makes them exclusive.
class SharedMemory {
public:
  using Operator = function_ref<Num(Num, Num)>;

  SharedMemory(PrimitiveCode &code, Value array, Span span, int64_t width)
      : code(code), array(code, array), span(span), width(width) {
    code.attributeTo(array);
  }

  /// The reads leave each lane's word in its slot of `into`.
  void readExclusive(Requests requests, const Words &into);
  void readConcurrent(Requests requests, const Words &into);
  void writeExclusive(Requests requests);
  /// The last lane wins.
  void writeConcurrent(Requests requests);
  /// Combines the lanes' words into the array, in lane order. If `combine` is
  /// not associative, the running value passes serially through each processor
  /// whose requests all have the same address.
  void update(Requests requests, Operator combine, bool isAssociative);

private:
  class Runs;

  PrimitiveCode &code;
  Array array;
  Span span;
  int64_t width;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_ALGORITHMS_SHAREDMEMORY_H
