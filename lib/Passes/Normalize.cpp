//===- Normalize.cpp - The --grid-normalize pass --------------------------===//

#include "Stages.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Passes/Passes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

namespace mlir::grid {

#define GEN_PASS_DEF_NORMALIZE
#include "gridloom/Passes/Passes.h.inc"

/// Adds the fact that `text` states, as in "0=20" or "4=20x25".
static LogicalResult parseFact(StringRef text, func::FuncOp function,
                               ArgumentFacts &facts) {
  auto [number, value] = text.split('=');
  unsigned index = 0;
  bool isMalformed = number.trim().getAsInteger(10, index);
  std::string lowered = value.lower();
  SmallVector<int64_t> extents;
  for (StringRef part : llvm::split(lowered, 'x'))
    isMalformed |= part.trim().getAsInteger(10, extents.emplace_back());
  if (isMalformed)
    return emitError(function.getLoc(), "expected an argument's number and its "
                                        "value or extents, as in args=0=20,"
                                        "4=20x25, but found '")
           << text << "'";
  if (facts.contains(index))
    return emitError(function.getLoc(), "argument ")
           << index << " is given twice; keep one of them";

  bool isArray = index < function.getNumArguments() &&
                 isa<ShapedType>(function.getArgument(index).getType());
  facts[index] = isArray || extents.size() > 1 ? ArgumentFact(extents)
                                               : ArgumentFact(extents.front());
  return success();
}

namespace {
struct NormalizePass : impl::NormalizeBase<NormalizePass> {
  using Base::Base;

  FailureOr<SmallVector<func::FuncOp>> findFunctions() {
    if (entry.empty())
      return findUncalled(getOperation());
    FailureOr<func::FuncOp> function = findEntry(getOperation(), entry);
    if (failed(function))
      return failure();
    return SmallVector{*function};
  }

  LogicalResult run(func::FuncOp function) {
    ArgumentFacts facts;
    for (const std::string &text : args)
      if (failed(parseFact(text, function, facts)))
        return failure();
    if (failed(specialize(function, facts)))
      return failure();
    return normalize(function);
  }

  void runOnOperation() override {
    FailureOr<SmallVector<func::FuncOp>> functions = findFunctions();
    if (failed(functions))
      return signalPassFailure();
    fillElidedConstants(getOperation());
    for (func::FuncOp function : *functions)
      if (getStage(function) == Stage::Source && failed(run(function)))
        return signalPassFailure();
    removeUnused(getOperation(), *functions);
  }
};
} // namespace

} // namespace mlir::grid
