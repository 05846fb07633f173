//===- Normalize.cpp - The --grid-normalize pass --------------------------===//

#include "Stages.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Frontend/Naming.h"
#include "gridloom/Machine/Spelling.h"
#include "gridloom/Passes/Passes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

namespace mlir::grid {

#define GEN_PASS_DEF_NORMALIZE
#include "gridloom/Passes/Passes.h.inc"

/// MLIR splits a list at each comma, also at that of "A=20,25".
static SmallVector<std::string> rejoinExtents(ArrayRef<std::string> pieces) {
  SmallVector<std::string> entries;
  for (StringRef piece : pieces)
    if (entries.empty() || piece.contains('='))
      entries.push_back(piece.str());
    else
      entries.back() += "," + piece.str();
  return entries;
}

/// Adds the fact that `text` states, as in "0=20" or "A=20x25".
static LogicalResult parseFact(StringRef text, func::FuncOp function,
                               ArgumentFacts &facts) {
  auto [key, value] = text.split('=');
  std::optional<SmallVector<int64_t>> extents = parseExtents(value);
  int64_t integer = 0;
  bool isInteger = !value.trim().getAsInteger(10, integer);
  if (!extents && !isInteger)
    return emitError(function.getLoc(),
                     "expected an argument's number or name and its value or "
                     "extents, as in args=0=20,A=20x25, but found '")
           << text << "'";
  llvm::Expected<BlockArgument> argument = findArgument(function, key);
  if (!argument)
    return emitError(function.getLoc(), llvm::toString(argument.takeError()));
  bool isArray = isa<ShapedType>(argument->getType());
  ArgumentFact fact = extents && (isArray || !isInteger)
                          ? ArgumentFact(*extents)
                          : ArgumentFact(integer);
  if (!facts.try_emplace(argument->getArgNumber(), fact).second)
    return emitError(function.getLoc(), "argument ")
           << argument->getArgNumber() << " is given twice; keep one of them";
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
    for (const std::string &text : rejoinExtents(*args))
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
