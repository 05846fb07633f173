//===- Migration.cpp - From format version 1 to 2 -------------------------===//
//
// Version 1 recorded no stage. Behind stores it had neither residences nor
// mappings, but a string of factors on each statement, and no stage between
// Mapped and Messages.
//
// Stock tools parse the dialect too, and a mapping takes an analysis to find.
// So the passes migrate, and the parser does not.
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

#include "gridloom/Dialect/Mappings.h"
#include "gridloom/Polyhedral/IntSet.h"

namespace mlir::grid {

/// Makes typed attributes of the strings in bytecode and in the generic form.
static LogicalResult parseTilings(func::FuncOp function) {
  WalkResult result = function.walk([](StmtOp statement) -> WalkResult {
    auto text = dyn_cast_if_present<StringAttr>(statement.getTilingAttr());
    if (!text)
      return WalkResult::advance();
    llvm::Expected<Attribute> tiling =
        readShorthand(text.getContext(), text, getLoopNames(statement));
    if (!tiling)
      return emitError(statement.getLoc(), llvm::toString(tiling.takeError()));
    statement.setTilingAttr(*tiling);
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

/// Whether version 1 took `function` for Mapped, and version 2 does not.
static bool isMappedByFactors(func::FuncOp function) {
  WalkResult open = function.walk([](StmtOp statement) {
    return isa_and_present<TilingAttr>(statement.getTilingAttr())
               ? WalkResult::advance()
               : WalkResult::interrupt();
  });
  return hasStores(function) && getStage(function) == Stage::Normal &&
         !open.wasInterrupted();
}

/// With all factors given, the search only writes them as mappings. What it
/// would remark was said when they were chosen.
static LogicalResult mapByFactors(func::FuncOp function) {
  ScopedDiagnosticHandler onlyErrors(
      function.getContext(), [](Diagnostic &each) {
        return success(each.getSeverity() != DiagnosticSeverity::Error);
      });
  return reportSetErrors(function.getLoc(), [&] {
    return LogicalResult(chooseTilings(function, {.keep = Keep::Nowhere}));
  });
}

LogicalResult migrate(ModuleOp module) {
  for (auto machine : module.getOps<MachineOp>()) {
    if (machine.getVersion() == GridDialect::kVersion)
      continue;
    for (auto function : module.getOps<func::FuncOp>()) {
      if (getMachine(function) != machine)
        continue;
      if (failed(parseTilings(function)) ||
          (isMappedByFactors(function) && failed(mapByFactors(function))))
        return failure();
      if (Stage stage = getStage(function); stage != Stage::Source)
        setStage(function, stage);
    }
    machine.setVersion(GridDialect::kVersion);
  }
  return success();
}

} // namespace mlir::grid
