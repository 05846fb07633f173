//===- Run.cpp - Runs a source on one core --------------------------------===//

#include "../Arguments.h"
#include "../Arithmetic/Arithmetic.h"
#include "Entry.h"
#include "Guards.h"
#include "Host.h"
#include "Jam.h"
#include "Loops.h"
#include "Tracked.h"
#include "Tracking.h"
#include "gridloom/Algorithms/Inexact.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Simulator/Sequential.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::grid {

static LogicalResult verifySignature(func::FuncOp function,
                                     ArrayRef<HostArray> arguments) {
  for (Type type : function.getResultTypes())
    if (!isWordType(getElementTypeOrSelf(type)) ||
        !(isWordType(type) || isa<MemRefType, RankedTensorType>(type)))
      return emitError(function.getLoc())
             << "expected results that are words or ranked arrays of words, "
                "but found "
             << type;
  return verifyArguments(function, arguments);
}

static LogicalResult lowerToLLVM(ModuleOp module) {
  PassManager passes(module.getContext());
  passes.addPass(memref::createExpandOpsPass());
  passes.addPass(memref::createExpandStridedMetadataPass());
  passes.addPass(createLowerAffinePass());
  passes.addPass(createSCFToControlFlowPass());
  passes.addPass(createConvertToLLVMPass());
  passes.addPass(createReconcileUnrealizedCastsPass());
  // Arithmetic goes first, since those passes would fold it.
  return success(succeeded(verify(module)) &&
                 succeeded(convertArithmetic(module)) &&
                 succeeded(passes.run(module)));
}

namespace {
/// A function as guarded loops, with an entry.
struct Program {
  static FailureOr<Program> get(func::FuncOp function,
                                ArrayRef<HostArray> arguments,
                                ArrayRef<unsigned> outputs);

  OwningOpRef<ModuleOp> module;
  func::FuncOp entry;
  std::vector<FaultSite> faultSites;
};
} // namespace

FailureOr<Program> Program::get(func::FuncOp function,
                                ArrayRef<HostArray> arguments,
                                ArrayRef<unsigned> outputs) {
  if (failed(verifySignature(function, arguments)))
    return failure();
  OwningOpRef<ModuleOp> module = copyAsLoops(function);
  if (!module)
    return failure();
  func::FuncOp copy = *module->getOps<func::FuncOp>().begin();
  std::vector<FaultSite> faultSites = addGuards(*module);
  jamIndependentLoops(copy);
  FailureOr<func::FuncOp> entry = addEntry(copy, arguments, outputs);
  if (failed(entry) || failed(inlineAll(*module)))
    return failure();
  return Program{std::move(module), *entry, std::move(faultSites)};
}

/// The types of the arguments, and then those of the results.
static SmallVector<Type> getOutputTypes(func::FuncOp function) {
  SmallVector<Type> types(function.getArgumentTypes());
  llvm::append_range(types, function.getResultTypes());
  return types;
}

FailureOr<SmallVector<HostArray>>
runSequentially(func::FuncOp function, MutableArrayRef<HostArray> arguments) {
  std::map<unsigned, Type> outputs;
  for (auto [k, type] : llvm::enumerate(function.getResultTypes()))
    outputs[function.getNumArguments() + k] = getElementTypeOrSelf(type);
  FailureOr<Program> program = Program::get(
      function, arguments,
      llvm::to_vector_of<unsigned>(llvm::make_first_range(outputs)));
  if (failed(program) || failed(lowerToLLVM(*program->module)))
    return failure();

  // Bufferization may write to the words of a tensor.
  std::map<unsigned, HostArray> tensors;
  for (auto [k, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isa<TensorType>(type))
      tensors.emplace(k, arguments[k]);
  FailureOr<OutputArrays> outcome =
      execute(*program->module, program->faultSites, arguments, outputs);
  for (auto &[k, words] : tensors)
    arguments[k] = std::move(words);
  if (failed(outcome))
    return failure();
  SmallVector<HostArray> results;
  for (HostArray &result : llvm::make_second_range(*outcome))
    results.push_back(std::move(result));
  return results;
}

FailureOr<ErrorBounds> boundErrors(func::FuncOp function,
                                   SmallVector<HostArray> arguments,
                                   bool reassociate, SumError rule) {
  SmallVector<Type> types = getOutputTypes(function);
  SmallVector<unsigned> candidates;
  for (auto [k, type] : llvm::enumerate(types))
    if (k >= function.getNumArguments() || isa<MemRefType>(type))
      candidates.push_back(k);
  FailureOr<Program> program = Program::get(function, arguments, candidates);
  if (failed(program))
    return failure();
  if (reassociate)
    markReorderable(*program->module);
  FailureOr<Tracking> tracking =
      trackErrors(program->entry, rule, getArgumentSymbol(arguments.size()));
  if (failed(tracking))
    return failure();
  if (!tracking->leastPrecise)
    return ErrorBounds();

  std::map<unsigned, Type> outputs;
  for (unsigned k : tracking->outputs)
    outputs[k] = getTrackedType(function.getContext());
  HostArray &flags =
      arguments.emplace_back(IntegerType::get(function.getContext(), 8),
                             std::ssize(tracking->decisions));
  if (failed(lowerToLLVM(*program->module)))
    return failure();
  FailureOr<OutputArrays> outcome =
      execute(*program->module, program->faultSites, arguments, outputs);
  if (failed(outcome))
    return failure();
  ErrorBounds bounds;
  for (const auto &[k, words] : *outcome)
    bounds.arrays[k] = {
        readIntervals(words, cast<FloatType>(getElementTypeOrSelf(types[k])),
                      rule),
        tracking->leastPrecise.getFPMantissaWidth(), tracking->hasProducts};
  for (auto [flag, decided] : llvm::zip_equal(flags.bytes, tracking->decisions))
    if (flag != std::byte{0})
      bounds.divergent.insert_range(decided);
  return bounds;
}

} // namespace mlir::grid
