//===- WordRuns.cpp - Where the words of an array lie ---------------------===//

#include "WordRuns.h"

#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

WordRuns::WordRuns(HomeOp home, const Buffer &buffer)
    : home(home), buffer(buffer), grid(getMachine(home).getGeometry()),
      layout(home.getLayoutAttr()), shape(home.getArray().getType().getShape()),
      strides(computeStrides(shape)) {
  if (buffer.store) {
    // The one part of a store lies where that of processor (0, 0) would.
    MLIRContext *context = home.getContext();
    AffineExpr zero = getAffineConstantExpr(0, context);
    layout =
        LayoutAttr::get(context, Curve::None,
                        AffineMap::get(shape.size(), 0, {zero, zero}, context));
    slots = RampMap(AffineMap::getMultiDimIdentityMap(shape.size(), context));
  } else {
    slots = RampMap(home.getSlotAttr().getValue());
  }
  places = RampMap(layout.getMap());
  chooseDirection();
}

/// A block has long runs along its last subscript, and a cyclic layout in steps
/// of its period. This takes the first direction whose runs are long enough.
void WordRuns::chooseDirection() {
  constexpr int64_t kLongEnough = 8;
  SmallVector<int64_t> steps = {1};
  for (AffineExpr result : layout.getMap().getResults())
    result.walk([&](AffineExpr expr) {
      if (expr.getKind() == AffineExprKind::Mod)
        if (auto period = dyn_cast<AffineConstantExpr>(
                cast<AffineBinaryOpExpr>(expr).getRHS()))
          steps.push_back(std::max<int64_t>(period.getValue(), 1));
    });

  std::tuple<int64_t, size_t, int64_t> best = {0, 0, 1};
  for (size_t k : llvm::reverse(llvm::seq(shape.size()))) {
    for (int64_t candidate : steps) {
      dim = k;
      step = candidate;
      RampOperands run = startRun(SmallVector<int64_t>(shape.size(), 0));
      evaluatePlace(run);
      int64_t length = std::min(run.length, kLongEnough);
      if (step <= shape[dim] && length > std::get<0>(best))
        best = {length, dim, step};
    }
  }
  std::tie(std::ignore, dim, step) = best;
}

RampOperands WordRuns::startRun(ArrayRef<int64_t> subscripts) const {
  RampOperands run;
  for (int64_t subscript : subscripts)
    run.dims.push_back({subscript});
  if (!shape.empty()) {
    run.dims[dim].slope = step;
    run.length = (shape[dim] - 1 - subscripts[dim]) / step + 1;
  }
  return run;
}

SmallVector<int64_t, 2> WordRuns::evaluatePlace(RampOperands &run) const {
  SmallVector<int64_t, 2> place;
  for (Ramp coordinate : places.evaluate(run)) {
    place.push_back(coordinate.start);
    if (coordinate.slope != 0)
      run.length = 1;
  }
  return place;
}

InFlightDiagnostic WordRuns::emitErrorAbout(int64_t word) const {
  return emitError(home->getLoc())
         << "word " << describeList(delinearize(word, strides)) << " of '"
         << getName(buffer.value) << "' ";
}

std::pair<int64_t, int64_t> WordRuns::getWindow(const WordRun &run) const {
  constexpr int64_t kLeastWords = 1 << 14;
  if (shape.empty())
    return {0, 1};
  // Runs with gaps are filled in by the others of their slab.
  int64_t slab = run.word.slope == 1 ? 1 : strides[dim] * shape[dim];
  int64_t first = run.word.start / slab * slab;
  return {first, std::min(first + llvm::divideCeilSigned(
                                      std::max(run.length, kLeastWords), slab) *
                                      slab,
                          strides.front() * shape.front())};
}

FailureOr<WordRun> WordRuns::getRun(ArrayRef<int64_t> subscripts) const {
  Ramp word{linearize(subscripts, strides),
            shape.empty() ? 1 : step * strides[dim]};
  RampOperands run = startRun(subscripts);
  run.symbols = evaluatePlace(run);
  SmallVector<Ramp, 8> slot = slots.evaluate(run);
  if (!run.isValid)
    return emitErrorAbout(word.start)
           << "has a home or a slot that overflows, or divides by less than 1";
  std::optional<Point> point = grid.locate(layout.getCurve(), run.symbols);
  if (!point)
    return emitErrorAbout(word.start) << llvm::formatv(
               "has its home at {0}, which is off the {1} grid",
               describePlace(layout.getCurve(), run.symbols), grid);

  Ramp offset{grid.indexOf(*point)};
  for (auto [line, extent] : llvm::zip_equal(slot, buffer.shape)) {
    if (line.start < 0 || line.start >= extent)
      return emitErrorAbout(word.start)
             << llvm::formatv("has slot {0} on processor {1}, outside {2}",
                              describeList(llvm::map_to_vector(
                                  slot, [](Ramp each) { return each.start; })),
                              *point, buffer.describe());
    // The run stops at the buffer's edge; a word past it starts the next one.
    int64_t slope = std::clamp(line.slope, -extent, extent);
    if (slope != 0)
      run.length = std::min(
          run.length,
          (slope > 0 ? extent - 1 - line.start : -line.start) / slope + 1);
    offset = {offset.start * extent + line.start,
              offset.slope * extent + slope};
  }
  return WordRun{*point, word, offset, run.length};
}

LogicalResult
WordRuns::forEachRun(function_ref<LogicalResult(WordRun)> visit) const {
  if (shape.empty()) {
    FailureOr<WordRun> run = getRun({});
    return failed(run) ? failure() : visit(*run);
  }
  if (llvm::is_contained(shape, 0))
    return success();
  SmallVector<int64_t> starts(shape);
  starts[dim] = step;
  SmallVector<int64_t> startStrides = computeStrides(starts);
  for (int64_t line : llvm::seq(computeProduct(starts))) {
    SmallVector<int64_t> subscripts = delinearize(line, startStrides);
    while (subscripts[dim] < shape[dim]) {
      FailureOr<WordRun> run = getRun(subscripts);
      if (failed(run) || failed(visit(*run)))
        return failure();
      subscripts[dim] += run->length * step;
    }
  }
  return success();
}

} // namespace mlir::grid
