//===- NamedAlgorithms.cpp - Algorithms that the user asks for ------------===//

#include "gridloom/Mapping/NamedAlgorithms.h"

#include "Draft.h"
#include "Space/Rewrites.h"

#include "gridloom/Canonical/Unroll.h"
#include "gridloom/Dialect/Limits.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

/// Unrolls the loops around matmuls, since a primitive stands between nests.
/// Returns the nests where that cannot be done.
static SmallVector<NestOp> exposeMatmuls(func::FuncOp function) {
  auto getAll = [](NestOp nest) {
    return getStatements(nest).value_or(SmallVector<Statement, 0>());
  };
  int64_t left = kMaxUnrolled;
  SmallVector<NestOp> kept;
  auto pending = llvm::to_vector(function.getOps<NestOp>());
  while (!pending.empty()) {
    NestOp nest = pending.pop_back_val();
    WorkBudget budget(getWorkLimit(nest) * kMaxUnrolled);
    if (!hasMatmulInLoops(getAll(nest)))
      continue;
    SmallVector<NestOp> parts = unrollOutermost(nest, left);
    if (parts.empty())
      kept.push_back(nest);
    left -= llvm::count_if(
        parts, [&](NestOp part) { return hasMatmul(getAll(part)); });
    pending.append(parts);
  }
  return kept;
}

/// Makes primitives of the nests that `algorithm` is for. Returns why one that
/// looks the part is not, or else nothing.
static std::string formPrimitives(func::FuncOp function, Algorithm algorithm,
                                  bool reassociate) {
  if (getStage(function) != Stage::Normal)
    return "";
  if (algorithm == Algorithm::Pram)
    return formPrams(function, reassociate);
  if (getProblem(algorithm) != Problem::Matmul)
    return "";
  SmallVector<NestOp> kept = exposeMatmuls(function);
  extractMatmuls(function, algorithm, reassociate);
  if (kept.empty())
    return "";
  return llvm::formatv(
      "the loops around a matmul cannot be unrolled; they must "
      "have plain bounds, and at most {0} iterations in all",
      kMaxUnrolled);
}

static SmallVector<Operation *> getPrimitives(func::FuncOp function,
                                              Problem problem) {
  SmallVector<Operation *> primitives;
  for (Operation &op : function.getOps())
    if (isPrimitive(&op) && getProblem(&op) == problem)
      primitives.push_back(&op);
  return primitives;
}

static bool hasProblem(func::FuncOp function, Problem problem,
                       bool reassociate) {
  return !getPrimitives(function, problem).empty() ||
         hasTreeSites(function, problem, reassociate);
}

static bool applies(func::FuncOp function, Algorithm algorithm,
                    bool reassociate) {
  Draft draft(function);
  formPrimitives(draft.function, algorithm, reassociate);
  return hasProblem(draft.function, getProblem(algorithm), reassociate);
}

static LogicalResult refuse(func::FuncOp function, Algorithm algorithm,
                            StringRef obstacle, bool reassociate) {
  InFlightDiagnostic error = emitError(function.getLoc());
  error << stringifyAlgorithm(algorithm) << " is for "
        << describe(getProblem(algorithm));
  if (!obstacle.empty())
    error << ", but " << obstacle;
  else if (applies(function, algorithm, /*reassociate=*/true))
    return error
           << ", but would reorder floating-point operations, which needs "
              "--reassociate; pass that, or leave out --algorithm";
  else if (getStage(function) != Stage::Normal)
    error << ", but this program is mapped already";
  else
    error << ", but this function has none";
  SmallVector<Algorithm> others =
      llvm::filter_to_vector(getAllAlgorithms(), [&](Algorithm other) {
        return applies(function, other, reassociate);
      });
  if (others.empty())
    return error << "; no algorithm applies, so leave out --algorithm";
  return error << "; use " << listAlgorithms(others);
}

static void assign(Operation *primitive, const NamedAlgorithm &named) {
  TypeSwitch<Operation *>(primitive)
      .Case<ReduceOp, AllReduceOp, ScanOp, ReplicateOp, SortOp>(
          [&](auto op) { op.setAlgorithm(named.algorithm); })
      .Case([&](MatmulOp op) {
        op.setAlgorithm(named.algorithm);
        op.setBatches(named.option);
      })
      .Case([&](SelectOp op) { op.setSeed(named.option); })
      .Case([&](PramOp op) { op.setExclusive(named.option.has_value()); });
}

LogicalResult applyAlgorithms(func::FuncOp function,
                              ArrayRef<NamedAlgorithm> algorithms,
                              bool reassociate) {
  for (const NamedAlgorithm &named : algorithms) {
    if (named.isForCore)
      return emitError(function.getLoc())
             << named.getCoreName()
             << " is an algorithm of the single core; pass "
                "--machine=single-core, or use "
             << listAlgorithms(getAlgorithms(getProblem(named.algorithm)));
    if (getMachine(function).isSystolic())
      return emitError(function.getLoc())
             << stringifyAlgorithm(named.algorithm)
             << " sends over long distances, which a systolic machine has no "
                "links for; use --machine=spatial, or leave out --algorithm";
    Problem problem = getProblem(named.algorithm);
    std::string obstacle =
        formPrimitives(function, named.algorithm, reassociate);
    if (!hasProblem(function, problem, reassociate))
      return refuse(function, named.algorithm, obstacle, reassociate);
    if (problem == Problem::Matmul && !obstacle.empty())
      emitWarning(function.getLoc())
          << "some matmuls are left to the search, since " << obstacle;
    for (Operation *primitive : getPrimitives(function, problem)) {
      assign(primitive, named);
      if (failed(verify(primitive)))
        return failure();
    }
  }
  return success();
}

} // namespace mlir::grid
