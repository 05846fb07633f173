//===- Reference.cpp - The sequential run of the input --------------------===//

#include "Reference.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Sequential.h"
#include "gridloom/Simulator/Simulator.h"

namespace mlir::grid {

ReferenceRun::ReferenceRun(func::FuncOp function)
    : module(function->getParentOfType<ModuleOp>().clone()),
      source(module->lookupSymbol<func::FuncOp>(function.getName())) {}

/// Nothing for a program without a float operation that could be reordered.
static std::optional<Tolerance> getTolerance(func::FuncOp compiled,
                                             ArrayRef<HostArray> inputs) {
  FloatType sumType;
  bool hasProducts = false;
  compiled.walk([&](Operation *op) {
    auto instruction = dyn_cast<ComputeOp>(op);
    StringRef name = instruction ? instruction.getOperatorName()
                                 : op->getName().getStringRef();
    bool isProduct = name == "arith.mulf" || name == "math.fma";
    if (!isProduct && name != "arith.addf" && name != "arith.subf")
      return;
    hasProducts |= isProduct;
    auto type = dyn_cast<FloatType>(
        instruction ? instruction.getSignature().getResult(0)
                    : op->getResult(0).getType());
    if (type &&
        (!sumType || type.getFPMantissaWidth() < sumType.getFPMantissaWidth()))
      sumType = type;
  });
  if (!sumType)
    return std::nullopt;
  return Tolerance(inputs, sumType, hasProducts);
}

/// Compares each array argument of `compiled`, up to the first that is wrong.
static Check compareArrays(func::FuncOp compiled, ArrayRef<HostArray> expected,
                           ArrayRef<HostArray> found,
                           const std::optional<Tolerance> &tolerance) {
  Check check{.verdict = Check::Verdict::Identical};
  for (auto [argument, wanted, actual] :
       llvm::zip_equal(compiled.getArguments(), expected, found)) {
    if (!isa<MemRefType>(argument.getType()))
      continue;
    Comparison comparison = compare(wanted, actual);
    if (!comparison.first)
      continue;
    std::optional<double> bound;
    if (tolerance && isa<FloatType>(wanted.elementType)) {
      bound = tolerance->getBound(wanted);
      comparison = compare(wanted, actual, bound);
    }
    if (comparison.first) {
      check = {Check::Verdict::Mismatch, getName(argument), comparison, bound,
               getIdentifier(argument)};
      emitError(argument.getLoc(), describe(check));
      return check;
    }
    if (comparison.largestDifference >= check.comparison.largestDifference)
      check = {Check::Verdict::WithinTolerance, getName(argument), comparison,
               bound, getIdentifier(argument)};
  }
  return check;
}

FailureOr<Check> ReferenceRun::check(func::FuncOp compiled,
                                     const Arguments &arguments,
                                     ArrayRef<HostArray> found,
                                     bool reassociate) {
  // These ops promise no order of their arithmetic.
  module->walk([&](Operation *op) {
    auto pram = dyn_cast<PramOp>(op);
    auto statement = dyn_cast<StmtOp>(op);
    reassociate |= statement && statement.getReassociate();
    reassociate |= isa<FftOp, MatmulOp>(op) || (pram && pram.getReassociate());
  });
  if (failed(makeSequential(source)))
    return failure();
  FailureOr<SmallVector<HostArray>> expected =
      arguments.load(compiled, source.getNumArguments());
  if (failed(expected))
    return failure();
  std::optional<Tolerance> tolerance =
      reassociate ? getTolerance(compiled, *expected) : std::nullopt;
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
  return compareArrays(compiled, *expected, found, tolerance);
}

} // namespace mlir::grid
