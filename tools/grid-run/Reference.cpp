//===- Reference.cpp - The sequential run of the input --------------------===//

#include "Reference.h"

#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Frontend/Normalize.h"
#include "gridloom/Lowering/Sequential.h"
#include "gridloom/Simulator/Sequential.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

using Verdict = Check::Verdict;

ReferenceRun::ReferenceRun(func::FuncOp function)
    : module(function->getParentOfType<ModuleOp>().clone()),
      source(module->lookupSymbol<func::FuncOp>(function.getName())) {}

bool ReferenceRun::isSequential(func::FuncOp function) {
  // Reductions and scans are the same at every stage until they are rounds.
  return getStage(function) <= (function.getOps<NestOp>().empty()
                                    ? Stage::Distributed
                                    : Stage::Placed);
}

/// The integers and extents for which `compiled` was specialised.
static ArgumentFacts getFacts(func::FuncOp compiled, func::FuncOp source) {
  ArgumentFacts facts;
  for (auto [known, open] :
       llvm::zip(compiled.getArguments(), source.getArgumentTypes())) {
    unsigned index = known.getArgNumber();
    auto array = dyn_cast<MemRefType>(known.getType());
    if (auto value = compiled.getArgAttrOfType<IntegerAttr>(
            index, GridDialect::kValueAttr))
      facts[index] = value.getValue().sextOrTrunc(64).getSExtValue();
    else if (array && isa<ShapedType>(open))
      facts[index] = SmallVector<int64_t>(array.getShape());
  }
  return facts;
}

FailureOr<ReferenceRun> ReferenceRun::fromSource(ModuleOp module,
                                                 func::FuncOp compiled) {
  FailureOr<func::FuncOp> source = findEntry(
      module,
      module.lookupSymbol(compiled.getName()) ? compiled.getName() : "");
  if (failed(source))
    return failure();
  if (!isSequential(*source))
    return source->emitError("this program is already distributed, so it has "
                             "no sequential run; --source needs its source");
  removeUnused(module, *source);
  if (failed(specialize(*source, getFacts(compiled, *source))))
    return failure();
  fillElidedConstants(module);
  ReferenceRun run(*source);

  // Normal form has the types that the compiled function must have.
  if (getStage(*source) == Stage::Source && failed(formNests(*source)))
    return failure();
  if (source->getFunctionType() == compiled.getFunctionType())
    return run;
  InFlightDiagnostic error = source->emitError()
                             << "expected a source whose arguments and results "
                                "are those of the program, "
                             << compiled.getArgumentTypes() << ", but found "
                             << source->getArgumentTypes();
  error.attachNote(compiled.getLoc()) << "the program is here";
  return failure();
}

static Check judge(Value array, Comparison comparison, StringRef doubt) {
  Check check{Verdict::Identical, getName(array), getIdentifier(array),
              std::move(comparison)};
  if (check.comparison.wrong.count > 0) {
    check.verdict = Verdict::Mismatch;
  } else if (check.comparison.undecided.count > 0) {
    check.verdict = Verdict::Inconclusive;
    check.reason =
        describe(check.array, check.comparison.undecided) + "; " + doubt.str();
  } else if (check.comparison.tolerated > 0) {
    check.verdict = Verdict::WithinTolerance;
  }
  return check;
}

/// Compares an array that differs from the sequential run's.
static Check judge(BlockArgument array, const HostArray &expected,
                   const HostArray &found, const ErrorBounds &bounds) {
  auto enclosure = bounds.arrays.find(array.getArgNumber());
  ErrorBound bound = array.getOwner()->getParentOp()->hasAttr(kStrassenAttr)
                         ? ErrorBound::ByMagnitude
                         : ErrorBound::ByTerms;
  Comparison comparison =
      enclosure == bounds.arrays.end()
          ? compare(expected, found)
          : compare(expected, found, enclosure->second,
                    bounds.mayDiverge ? ErrorBound::None : bound);
  if (!bounds.mayDiverge)
    return judge(array, comparison,
                 "rounding in another order could explain that, and so could a "
                 "fault; try a wider type, or data that cancels less");
  if (enclosure == bounds.arrays.end())
    std::swap(comparison.wrong, comparison.undecided);
  return judge(array, comparison,
               "a reordered sum comes so close to deciding a comparison or a "
               "cast that either way may be right; try other data");
}

/// Whether the function may write to `argument`, other than as a tensor.
static bool mayBeWritten(Value argument) {
  auto reads = [&](Operation *user) {
    return isa<memref::DimOp>(user) ||
           (hasEffect<MemoryEffects::Read>(user, argument) &&
            !hasEffect<MemoryEffects::Write>(user, argument));
  };
  return isa<MemRefType>(argument.getType()) &&
         !llvm::all_of(argument.getUsers(), reads);
}

/// An inconclusive check if the values are such that a faulty computation would
/// likely have given them too.
static FailureOr<std::optional<Check>>
findBlindSpot(func::FuncOp compiled, const Arguments &arguments,
              ArrayRef<bool> areWritable, ArrayRef<HostArray> found) {
  bool hasWork = false;
  for (auto [array, after] : llvm::zip_equal(compiled.getArguments(), found)) {
    if (!isa<MemRefType>(array.getType()))
      continue;
    FailureOr<HostArray> before = arguments.read(array, 0, after.getNumWords());
    if (failed(before))
      return failure();
    Changes changes = countChanges(*before, after);
    // A result starts as zeros, and a sort may find its words in order.
    unsigned index = array.getArgNumber();
    bool isKept = changes.words == 0 &&
                  !compiled.getArgAttr(index, GridDialect::kResultAttr) &&
                  areWritable[index];
    hasWork |= isKept || changes.words > changes.zeros;
    if (2 * changes.notFinite > changes.words)
      return {Check{
          .verdict = Verdict::Inconclusive,
          .array = getName(array),
          .identifier = getIdentifier(array),
          .reason = llvm::formatv(
              "{0} of the {1} words computed for {2} are NaN or infinite, as "
              "wrong ones would be too; pass data that keeps them finite",
              changes.notFinite, changes.words, getName(array))}};
  }
  if (hasWork)
    return {std::nullopt};
  return {Check{
      .verdict = Verdict::Inconclusive,
      .reason = "the function writes nothing but zeros to its arguments and "
                "results; return what it computes, or pass other data"}};
}

/// The worse verdict and, of two that tolerate, the larger difference.
static bool isWorse(const Check &a, const Check &b) {
  return a.verdict == Verdict::WithinTolerance && a.verdict == b.verdict
             ? a.comparison.largestDifference > b.comparison.largestDifference
             : a.verdict > b.verdict;
}

static Check report(func::FuncOp compiled, Check check) {
  Location location = compiled.getLoc();
  for (BlockArgument array : compiled.getArguments())
    if (isa<MemRefType>(array.getType()) &&
        getIdentifier(array) == check.identifier)
      location = array.getLoc();
  if (check.verdict == Verdict::Mismatch)
    emitError(location, describe(check));
  else if (check.verdict == Verdict::Inconclusive)
    emitWarning(location, "the check is " + describe(check));
  return check;
}

FailureOr<Check> ReferenceRun::check(func::FuncOp compiled,
                                     const Arguments &arguments,
                                     ArrayRef<HostArray> found,
                                     bool reassociate) {
  auto areWritable = llvm::map_to_vector(source.getArguments(), mayBeWritten);
  auto load = [&] {
    return arguments.load(compiled, source.getNumArguments());
  };
  FailureOr<SmallVector<HostArray>> expected = load();
  if (failed(expected) || failed(makeSequential(source)))
    return failure();
  FailureOr<SmallVector<HostArray>> results =
      runSequentially(source, *expected);
  if (failed(results))
    return failure();

  // Normalisation turned the results into trailing arguments, in their order.
  llvm::move(*results, std::back_inserter(*expected));
  auto isAlike = [](const HostArray &a, const HostArray &b) {
    return a.elementType == b.elementType && a.shape == b.shape;
  };
  if (!std::ranges::equal(*expected, found, isAlike))
    return compiled.emitError("the results of the sequential run have other "
                              "types or shapes than those of the grid");

  Check worst{.verdict = Verdict::Identical};
  // Bounds take several times as long as values, so they wait for a difference.
  FailureOr<ErrorBounds> bounds = failure();
  for (auto [array, wanted, actual] :
       llvm::zip_equal(compiled.getArguments(), *expected, found)) {
    if (!isa<MemRefType>(array.getType()) ||
        compare(wanted, actual).wrong.count == 0)
      continue;
    if (failed(bounds))
      if (FailureOr<SmallVector<HostArray>> inputs = load(); succeeded(inputs))
        bounds = boundErrors(source, std::move(*inputs), reassociate);
    if (failed(bounds))
      return failure();
    worst = std::min(worst, judge(array, wanted, actual, *bounds), isWorse);
  }
  if (worst.verdict >= Verdict::Inconclusive)
    return report(compiled, worst);
  auto blindSpot = findBlindSpot(compiled, arguments, areWritable, found);
  if (failed(blindSpot))
    return failure();
  return report(compiled, blindSpot->value_or(worst));
}

} // namespace mlir::grid
