//===- Arrays.h - The symbolic contents of a function's arrays --*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SINGLECORE_ARRAYS_H
#define GRIDLOOM_LIB_SINGLECORE_ARRAYS_H

#include "Published/Published.h"

namespace mlir::grid::core {

/// Tracks which step's value each word holds while a function is traced. A word
/// that was never written holds `kNone`.
class Arrays {
public:
  explicit Arrays(Kernel &kernel) : kernel(kernel) {}

  /// Treats every word of the arguments as an input. `finish` drops the arrays
  /// whose initial contents were never read.
  LogicalResult start(func::FuncOp function);
  /// Adds an allocation or a constant.
  LogicalResult add(Operation *op);

  Id load(Value array, int64_t offset);
  void store(Value array, int64_t offset, Id value);
  /// The words of an array that a primitive reads whole, and may write.
  FailureOr<Words> take(Value array, bool writes, Operation *user);

  /// Determines which arguments are the kernel's inputs and outputs.
  void finish(func::FuncOp function);

private:
  struct Array {
    std::vector<Id> words;
    /// The input step that word 0 held initially. The other words' follow it.
    Id firstInput = kNone;
    bool isRead = false;
    bool isWritten = false;
  };

  LogicalResult reserve(Value array, int64_t limit);

  Kernel &kernel;
  DenseMap<Value, Array> arrays;
  int64_t numWords = 0;
};

/// Reports that the kernel has more than `limit` of `what`.
LogicalResult refuseSize(Location location, const Twine &what, int64_t limit);

} // namespace mlir::grid::core

#endif // GRIDLOOM_LIB_SINGLECORE_ARRAYS_H
