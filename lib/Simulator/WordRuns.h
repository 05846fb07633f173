//===- WordRuns.h - Where the words of an array lie -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_WORDRUNS_H
#define GRIDLOOM_LIB_SIMULATOR_WORDRUNS_H

#include "Buffer.h"
#include "Ramp.h"

namespace mlir::grid {

/// Words of an array that have one home and evenly spaced slots.
struct WordRun {
  Point processor;
  /// Counted in words of the array, and of the buffer on all processors.
  Ramp word;
  Ramp slot;
  int64_t length;
};

/// Cuts an array into runs, so that its maps are not evaluated for each word.
class WordRuns {
public:
  WordRuns(HomeOp home, const Buffer &buffer);

  LogicalResult forEachRun(function_ref<LogicalResult(WordRun)> visit) const;
  InFlightDiagnostic emitErrorAbout(int64_t word) const;
  /// A half-open range of words around `run`, in which the next runs are likely
  /// to lie too.
  std::pair<int64_t, int64_t> getWindow(const WordRun &run) const;
  int64_t getProcessor(const WordRun &run) const {
    return grid.indexOf(run.processor);
  }

private:
  RampOperands startRun(ArrayRef<int64_t> subscripts) const;
  SmallVector<int64_t, 2> evaluatePlace(RampOperands &run) const;
  FailureOr<WordRun> getRun(ArrayRef<int64_t> subscripts) const;
  void setDirection(size_t newDim, int64_t newStep);
  void chooseDirection();

  HomeOp home;
  const Buffer &buffer;
  Geometry grid;
  LayoutAttr layout;
  RampMap places;
  RampMap slots;
  ArrayRef<int64_t> shape;
  SmallVector<int64_t> strides;
  /// Runs advance subscript `dim` by `step`.
  size_t dim = 0;
  int64_t step = 1;
  /// Runs stay within segments of this many subscripts, which are taken in
  /// order, so that a window need not hold the whole array.
  int64_t segment = 1;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_WORDRUNS_H
