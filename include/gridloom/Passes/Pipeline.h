//===- Pipeline.h - All the passes in order ---------------------*- C++ -*-===//

#ifndef GRIDLOOM_PASSES_PIPELINE_H
#define GRIDLOOM_PASSES_PIPELINE_H

#include "gridloom/Dialect/Program.h"
#include "gridloom/Machine/MachineFile.h"
#include "gridloom/Mapping/Mapper.h"

namespace mlir::grid {

/// What a user may say about compilation. Where that is nothing, the IR
/// decides, and failing that the default.
struct CompileOptions {
  std::optional<Geometry> grid;
  /// Whether a function without a machine gets a grid that suits its arrays.
  bool isGridAutomatic = false;
  std::optional<Capacity> memory;
  /// `grid` and `memory` take the place of its own.
  std::optional<MachineFile> machine;
  /// Whether it is only the default, with some fields set.
  bool isMachineImplied = false;
  std::optional<Objective> objective;
  /// The text of an explicit mapping, or nothing.
  std::string mapping;
  SearchOptions search;
  /// If set, are called before the function gets its mappings, and after.
  function_ref<void()> onUnmapped;
  function_ref<LogicalResult()> onMapped;

  /// These read the values of options, and do nothing for an empty one.
  llvm::Error setGrid(StringRef text);
  llvm::Error setMemory(StringRef size);
  llvm::Error setAlgorithms(StringRef text);
  llvm::Error setMachine(StringRef nameOrPath,
                         ArrayRef<std::string> settings = {});
  llvm::Error setObjective(StringRef name);
  llvm::Error setEffort(StringRef number);
  llvm::Error setStrategy(StringRef name);
  llvm::Error setSeed(StringRef number);
  llvm::Error setBudget(StringRef number);
  llvm::Error setKeep(StringRef name);
};

/// Emits what the setters of options gave: at its line if it is about a machine
/// file, and otherwise at `location`.
LogicalResult reportOptions(Location location, llvm::Error error);

/// Records on `function` the machine and the objective, which the later stages
/// read. Fails if it already has another grid or other stores.
LogicalResult recordOptions(func::FuncOp function,
                            const CompileOptions &options);

/// Whether `function` is, or is to become, code for a single core.
bool isForCore(func::FuncOp function, const CompileOptions &options);

/// Runs the stages that `function` has not been through, up to `last`. The
/// ranking is empty unless the search was among them.
FailureOr<Ranking> compile(func::FuncOp function, const CompileOptions &options,
                           Stage last = Stage::Messages);

} // namespace mlir::grid

#endif // GRIDLOOM_PASSES_PIPELINE_H
