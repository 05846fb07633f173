//===- Apply.cpp - What the transform ops do to the payload ---------------===//

#include "Scratch.h"
#include "TransformOps.h"

#include "gridloom/Analysis/Cost.h"
#include "gridloom/Dialect/Names.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Mapping/Explicit.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ScopedPrinter.h"

namespace mlir::grid {

using transform::ApplyToEachResultList;
using transform::TransformRewriter;
using transform::TransformState;

DiagnosedSilenceableFailure SetMachineOp::applyToOne(TransformRewriter &,
                                                     Operation *target,
                                                     ApplyToEachResultList &,
                                                     TransformState &state) {
  auto step = [&](Scratch &scratch) {
    llvm::Expected<CompileOptions> options = getOptions(*this);
    if (!options)
      return reportOptions(getLoc(), options.takeError());
    scratch.getCopy()->removeAttr(GridDialect::kMachineAttr);
    if (failed(recordOptions(scratch.getCopy(), *options)) ||
        failed(mlir::verify(scratch.getModule())))
      return failure();
    scratch.commitMachine();
    return success();
  };
  return attempt(*this, target, state.getTopLevel(),
                 Accepted::get(Stage::Source, Stage::Mapped), step);
}

static FailureOr<Value> findArray(func::FuncOp function, StringRef name) {
  SmallVector<Value> arrays = getArrays(function);
  SmallVector<Value> found = llvm::filter_to_vector(arrays, [&](Value array) {
    return getName(array) == name || getIdentifier(array) == name;
  });
  if (found.size() == 1)
    return found.front();
  auto getOwnName = [](Value array) { return getName(array); };
  return emitError(function.getLoc(), "expected one array called '")
         << name << "', but found " << found.size() << "; this function has "
         << (arrays.empty()
                 ? "none"
                 : llvm::join(llvm::map_range(arrays, getOwnName), ", "));
}

DiagnosedSilenceableFailure SetLayoutOp::applyToOne(TransformRewriter &,
                                                    Operation *target,
                                                    ApplyToEachResultList &,
                                                    TransformState &state) {
  auto step = [&](Scratch &scratch) -> LogicalResult {
    FailureOr<Value> array = findArray(scratch.getTarget(), getArray());
    if (failed(array))
      return failure();
    int64_t rank = cast<MemRefType>(array->getType()).getRank();
    unsigned subscripts = getLayout().getMap().getNumDims();
    if (subscripts != rank)
      return mlir::emitError(array->getLoc(), "expected a layout with ")
             << rank << " subscripts for " << getArray() << ", but it has "
             << subscripts;
    grid::setLayout(*array, getLayout());
    return success();
  };
  return attempt(*this, target, state.getTopLevel(),
                 Accepted::get(Stage::Normal, Stage::Mapped), step);
}

static SmallVector<StmtOp> getStatements(Operation *op) {
  SmallVector<StmtOp> statements;
  op->walk([&](StmtOp statement) { statements.push_back(statement); });
  return statements;
}

DiagnosedSilenceableFailure SetResidenceOp::applyToOne(TransformRewriter &,
                                                       Operation *target,
                                                       ApplyToEachResultList &,
                                                       TransformState &state) {
  auto step = [&](Scratch &scratch) -> LogicalResult {
    FailureOr<Value> array = findArray(scratch.getTarget(), getArray());
    if (succeeded(array))
      setResidence(*array, ResidenceAttr::get(getContext(), getStoreAttr()));
    return array;
  };
  return attempt(*this, target, state.getTopLevel(),
                 Accepted::get(Stage::Normal, Stage::Mapped), step);
}

DiagnosedSilenceableFailure SetGroupOp::applyToOne(TransformRewriter &rewriter,
                                                   Operation *target,
                                                   ApplyToEachResultList &,
                                                   TransformState &state) {
  auto step = [&](Scratch &) {
    for (StmtOp statement : getStatements(target)) {
      statement->removeAttr(GridDialect::kGroupAttr);
      statement->removeAttr(GridDialect::kUnfusedAttr);
      if (StringAttr group = getGroupAttr())
        statement->setAttr(GridDialect::kGroupAttr, group);
      else
        statement->setAttr(GridDialect::kUnfusedAttr, rewriter.getUnitAttr());
    }
    return success();
  };
  return attempt(*this, target, state.getTopLevel(),
                 Accepted::get<NestOp, StmtOp>(Stage::Normal, Stage::Normal),
                 step);
}

/// What `--mapping` would be given to put `mapping` on `target`.
static FailureOr<std::string> getMappingText(Operation *target,
                                             Attribute mapping) {
  auto string = dyn_cast<StringAttr>(mapping);
  std::string text = string ? string.str() : llvm::to_string(mapping);
  if (isa<func::FuncOp>(target))
    return text;
  SmallVector<StmtOp> statements = getStatements(target);
  if (statements.empty())
    return emitError(target->getLoc(), "this nest has no statements to map");
  if (StringRef(text).contains(';'))
    return emitError(target->getLoc(), "expected one mapping, but found a "
                                       "list; give that to the function");
  StmtOp deepest = *llvm::max_element(statements, [](StmtOp a, StmtOp b) {
    return a.getNumOperands() < b.getNumOperands();
  });
  return (deepest.getLabel() + ": " + text).str();
}

/// Gives the statements of `nest` the mappings of those of `copy`, if any.
static void takeMappings(NestOp nest, NestOp copy, RewriterBase &rewriter) {
  // Behind stores no statement follows another, so the others keep theirs.
  if (!isOnProcessors(nest)) {
    for (auto [statement, given] :
         llvm::zip_equal(getStatements(nest), getStatements(copy))) {
      if (!given.getMapping() && !given.getTiling())
        continue;
      statement.setMappingAttr(given.getMappingAttr());
      statement.setTilingAttr(given.getTilingAttr());
    }
    return;
  }
  llvm::StringMap<MappingAttr> byLabel;
  for (StmtOp statement : getStatements(copy))
    if (MappingAttr mapping = statement.getMappingAttr())
      byLabel[statement.getLabel()] = mapping;
  if (byLabel.empty())
    return;
  nest.removeNoteAttr();
  for (StmtOp statement : getStatements(nest)) {
    if (MappingAttr mapping = byLabel.lookup(statement.getLabel()))
      statement.setMappingAttr(mapping);
    else
      rewriter.eraseOp(statement);
  }
}

DiagnosedSilenceableFailure
SetMappingOp::applyToOne(TransformRewriter &rewriter, Operation *target,
                         ApplyToEachResultList &, TransformState &state) {
  auto step = [&](Scratch &scratch) -> LogicalResult {
    func::FuncOp copy = scratch.getCopy();
    if (!getMachine(copy))
      return mlir::emitError(copy.getLoc(),
                             "a mapping needs a machine; apply "
                             "'transform.grid.set_machine' first");
    for (StmtOp statement : getStatements(copy)) {
      statement.removeMappingAttr();
      statement.removeTilingAttr();
    }
    FailureOr<std::string> text = getMappingText(target, getMapping());
    // Handles to the statements stay valid, so none may be added.
    if (failed(text) ||
        failed(applyExplicitMapping(copy, *text, Splitting::None)))
      return failure();
    for (auto [nest, mapped] : llvm::zip_equal(
             scratch.getTarget().getOps<NestOp>(), copy.getOps<NestOp>()))
      takeMappings(nest, mapped, rewriter);
    return success();
  };
  return attempt(*this, target, state.getTopLevel(),
                 Accepted::get<NestOp, StmtOp>(Stage::Normal, Stage::Mapped),
                 step);
}

/// Makes ready a source function, as `--grid-normalize` would.
static LogicalResult prepareSource(Scratch &scratch) {
  func::FuncOp copy = scratch.getCopy();
  // Normal form has other arguments and no results.
  if (!copy.symbolKnownUseEmpty(scratch.getModule()))
    return emitError(copy.getLoc(), "this function is called, so it cannot be "
                                    "compiled by itself; compile its caller");
  fillElidedConstants(scratch.getModule());
  return specialize(copy, {});
}

static LogicalResult compileCopy(Scratch &scratch,
                                 const CompileOptions &options, Stage last) {
  func::FuncOp copy = scratch.getCopy();
  if (getStage(copy) == Stage::Source && failed(prepareSource(scratch)))
    return failure();
  // Asked for more than Mapped IR at once, the search would leave its trial,
  // whose routes are already fixed.
  if (failed(compile(copy, options, std::min(last, Stage::Mapped))))
    return failure();
  return success(last <= Stage::Mapped ||
                 succeeded(compile(copy, options, last)));
}

static DiagnosedSilenceableFailure
compileTarget(Operation *op, Operation *target, ApplyToEachResultList &results,
              const TransformState &state, const CompileOptions &options,
              Stage last) {
  auto step = [&](Scratch &scratch) {
    if (failed(compileCopy(scratch, options, last)))
      return failure();
    scratch.commit();
    results.push_back(target);
    return success();
  };
  return attempt(op, target, state.getTopLevel(),
                 Accepted::get(Stage::Source, last), step);
}

DiagnosedSilenceableFailure SearchOp::applyToOne(TransformRewriter &,
                                                 Operation *target,
                                                 ApplyToEachResultList &results,
                                                 TransformState &state) {
  return compileTarget(*this, target, results, state,
                       llvm::cantFail(getOptions(*this)), Stage::Mapped);
}

static Stage toStage(TargetStage stage) {
  switch (stage) {
  case TargetStage::Normal:
    return Stage::Normal;
  case TargetStage::Mapped:
    return Stage::Mapped;
  case TargetStage::Tiled:
    return Stage::Tiled;
  case TargetStage::Placed:
    return Stage::Placed;
  case TargetStage::Distributed:
    return Stage::Distributed;
  case TargetStage::Messages:
    return Stage::Messages;
  }
  llvm_unreachable("the verifier admits no other stage");
}

DiagnosedSilenceableFailure LowerOp::applyToOne(TransformRewriter &,
                                                Operation *target,
                                                ApplyToEachResultList &results,
                                                TransformState &state) {
  return compileTarget(*this, target, results, state, CompileOptions(),
                       toStage(getStage()));
}

DiagnosedSilenceableFailure
GetCostOp::applyToOne(TransformRewriter &rewriter, Operation *target,
                      ApplyToEachResultList &results, TransformState &state) {
  auto step = [&](Scratch &scratch) -> LogicalResult {
    // What the search says of the copy is not true of the payload.
    ScopedDiagnosticHandler onlyErrors(getContext(), [](Diagnostic &each) {
      return success(each.getSeverity() != DiagnosticSeverity::Error);
    });
    if (failed(compileCopy(scratch, CompileOptions(), Stage::Messages)))
      return failure();
    FailureOr<Cost> cost = analyzeCost(scratch.getCopy());
    if (failed(cost))
      return failure();
    if (const auto *unknown = std::get_if<UnknownCost>(&*cost))
      return mlir::emitError(unknown->location,
                             "the cost is unknown: " + unknown->reason);
    for (StringRef wanted : getNames().getAsValueRange<StringAttr>())
      for (auto [name, value] : std::get<Figures>(*cost).getNamed())
        if (name == wanted)
          results.push_back(rewriter.getI64IntegerAttr(value));
    return success();
  };
  return attempt(*this, target, state.getTopLevel(),
                 Accepted::get(Stage::Normal, Stage::Messages), step);
}

} // namespace mlir::grid
