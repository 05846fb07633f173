//===- Reference.cpp - The sequential run of the input --------------------===//

#include "Reference.h"

#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Frontend/Normalize.h"
#include "gridloom/Lowering/Sequential.h"
#include "gridloom/Simulator/Sequential.h"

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
    auto array = dyn_cast<MemRefType>(getSourceType(known));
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
  auto wanted = llvm::map_to_vector(compiled.getArguments(), getSourceType);
  auto found = llvm::map_to_vector(source->getArguments(), getSourceType);
  if (wanted == found)
    return run;
  InFlightDiagnostic error = source->emitError()
                             << "expected a source whose arguments and results "
                                "are those of the program, "
                             << wanted << ", but found " << found;
  error.attachNote(compiled.getLoc()) << "the program is here";
  return failure();
}

namespace {
/// Decides whether an array that differs from the sequential run's is right.
class ToleranceChecker {
public:
  using ComputeBounds = function_ref<FailureOr<ErrorBounds>(SumError)>;

  ToleranceChecker(func::FuncOp compiled, ComputeBounds bound)
      : bound(bound), hasStrassen(compiled->hasAttr(kStrassenAttr)) {}

  FailureOr<Check> check(BlockArgument array, const HostArray &expected,
                         const HostArray &found);

private:
  /// Bounds take several times as long as values, so they are computed lazily.
  const ErrorBounds *getBounds(SumError rule) {
    std::optional<ErrorBounds> &bounds = known[rule];
    if (!bounds)
      bounds = bound(rule);
    return bounds ? &*bounds : nullptr;
  }

  ComputeBounds bound;
  bool hasStrassen;
  std::map<SumError, std::optional<ErrorBounds>> known;
};
} // namespace

FailureOr<Check> ToleranceChecker::check(BlockArgument array,
                                         const HostArray &expected,
                                         const HostArray &found) {
  unsigned index = array.getArgNumber();
  auto compareWithin = [&](const ErrorBounds &bounds, Limit limit) {
    auto enclosure = bounds.arrays.find(index);
    return enclosure == bounds.arrays.end()
               ? compare(expected, found)
               : compare(expected, found, enclosure->second, limit);
  };
  const ErrorBounds *tight = getBounds(SumError::BelowOneTerm);
  if (!tight)
    return failure();
  Check check{
      Verdict::WithinTolerance, getName(array), getIdentifier(array),
      compareWithin(*tight, hasStrassen ? Limit::HalfOfDigits : Limit::Both)};
  if (check.comparison.wrong.count == 0)
    return check;

  const ErrorBounds *worst = getBounds(SumError::WorstCase);
  if (!worst)
    return failure();
  auto inconclusive = [&](StringRef why) {
    check.verdict = Verdict::Inconclusive;
    check.reason =
        why.str() + ": " + describe(check.array, check.comparison.wrong);
    return check;
  };
  if (worst->divergent.contains(index))
    return inconclusive(
        "a reordered sum may have tipped a close comparison or cast");
  if (hasStrassen && worst->arrays.contains(index))
    return inconclusive("Strassen's method can lose this many digits");
  check.verdict = Verdict::Mismatch;
  Comparison beyond = compareWithin(*worst, Limit::Error);
  if (beyond.wrong.count == 0)
    return inconclusive("either rounding or a fault could explain this");
  check.comparison = std::move(beyond);
  return check;
}

/// Whether the function may write to `array`, other than as a tensor.
static bool mayBeWritten(Value array) {
  auto mayWrite = [&](Operation *user) {
    if (isMemoryEffectFree(user) && user->getNumRegions() == 0 &&
        !user->hasTrait<OpTrait::IsTerminator>())
      return llvm::any_of(user->getResults(), mayBeWritten);
    return !hasEffect<MemoryEffects::Read>(user, array) ||
           hasEffect<MemoryEffects::Write>(user, array);
  };
  return isa<MemRefType>(array.getType()) &&
         llvm::any_of(array.getUsers(), mayWrite);
}

/// Returns an inconclusive check if a faulty computation would probably have
/// given the same values: mostly zeros, NaNs or infinities.
static FailureOr<std::optional<Check>>
findVacuousMatch(func::FuncOp compiled, const Arguments &arguments,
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
    hasWork |= isKept ||
               changes.words > std::max(changes.zeros, changes.negativeZeros);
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

/// Orders by verdict and, if both are within tolerance, by largest difference.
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
  // In normal form, the source has split its flat arrays too.
  auto flat = llvm::map_to_vector(source.getArguments(), getSourceType);
  SmallVector<Type> split(source.getArgumentTypes());
  auto reshape = [&](MutableArrayRef<HostArray> arrays, bool isFlat) {
    for (auto [array, before, after] : llvm::zip(arrays, flat, split))
      if (before != after)
        array.shape.assign(
            cast<ShapedType>(isFlat ? before : after).getShape());
  };
  auto load = [&] {
    auto arrays = arguments.load(compiled, source.getNumArguments());
    if (succeeded(arrays))
      reshape(*arrays, /*isFlat=*/false);
    return arrays;
  };
  FailureOr<SmallVector<HostArray>> expected = load();
  if (failed(expected) || failed(makeSequential(source)))
    return failure();
  FailureOr<SmallVector<HostArray>> results =
      runSequentially(source, *expected);
  if (failed(results))
    return failure();

  reshape(*expected, /*isFlat=*/true);
  // Normalisation turned the results into trailing arguments, in their order.
  llvm::move(*results, std::back_inserter(*expected));
  auto isAlike = [](const HostArray &a, const HostArray &b) {
    return a.elementType == b.elementType && a.shape == b.shape;
  };
  if (!std::ranges::equal(*expected, found, isAlike))
    return compiled.emitError("the results of the sequential run have other "
                              "types or shapes than those of the grid");

  auto bound = [&](SumError rule) -> FailureOr<ErrorBounds> {
    FailureOr<SmallVector<HostArray>> inputs = load();
    if (failed(inputs))
      return failure();
    return boundErrors(source, std::move(*inputs), reassociate, rule);
  };
  ToleranceChecker checker(compiled, bound);
  Check worst{.verdict = Verdict::Identical};
  for (auto [array, wanted, actual] :
       llvm::zip_equal(compiled.getArguments(), *expected, found)) {
    if (!isa<MemRefType>(array.getType()) ||
        compare(wanted, actual).wrong.count == 0)
      continue;
    FailureOr<Check> check = checker.check(array, wanted, actual);
    if (failed(check))
      return failure();
    if (isWorse(*check, worst))
      worst = std::move(*check);
  }
  if (worst.verdict >= Verdict::Inconclusive)
    return report(compiled, worst);
  auto vacuous = findVacuousMatch(compiled, arguments, areWritable, found);
  if (failed(vacuous))
    return failure();
  return report(compiled, vacuous->value_or(worst));
}

} // namespace mlir::grid
