//===- MappingPasses.cpp - The passes from normal form to messages --------===//

#include "Stages.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Lowering/Stages.h"
#include "gridloom/Mapping/Notes.h"
#include "gridloom/Passes/Passes.h"
#include "gridloom/Stages/Advance.h"

namespace mlir::grid {

#define GEN_PASS_DEF_CHOOSEMAPPING
#define GEN_PASS_DEF_TILE
#define GEN_PASS_DEF_PARALLELIZE
#define GEN_PASS_DEF_DISTRIBUTE
#define GEN_PASS_DEF_UNIFORMIZE
#define GEN_PASS_DEF_LOWERCOLLECTIVES
#include "gridloom/Passes/Passes.h.inc"

/// Runs `step` on each function from stage `first` to stage `last`. One that is
/// further on has been through it, and one that is not that far is refused.
static LogicalResult
forEachFunction(ModuleOp module, Stage first, Stage last,
                function_ref<LogicalResult(func::FuncOp)> step) {
  static constexpr std::array<StringLiteral, 5> kNextPass = {
      "normalize", "choose-mapping", "tile", "parallelize", "distribute"};
  if (failed(migrate(module)))
    return failure();
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    if (function.isExternal())
      continue;
    Stage stage = getStage(function);
    if (stage < first)
      return function.emitError("expected ")
             << getStageName(first) << " IR, but this function is in the "
             << getStageName(stage) << " stage; run --grid-"
             << kNextPass[llvm::to_underlying(stage)] << " first";
    if (stage <= last && failed(reportSetErrors(function.getLoc(), [&] {
          return step(function);
        })))
      return failure();
  }
  return success();
}

namespace {
struct ChooseMappingPass : impl::ChooseMappingBase<ChooseMappingPass> {
  using Base::Base;

  LogicalResult run(ModuleOp module) {
    CompileOptions options{
        .mapping = mapping,
        .search = {.reassociate = reassociate, .pareto = pareto}};
    llvm::Error error = options.setMachine(machine, llvm::to_vector(settings));
    for (auto [set, text] :
         {std::pair(&CompileOptions::setObjective, &objective),
          {&CompileOptions::setEffort, &effort},
          {&CompileOptions::setStrategy, &search},
          {&CompileOptions::setSeed, &seed},
          {&CompileOptions::setBudget, &budget},
          {&CompileOptions::setKeep, &keep},
          {&CompileOptions::setGrid, &grid},
          {&CompileOptions::setMemory, &memory},
          {&CompileOptions::setAlgorithms, &algorithm}})
      error = llvm::joinErrors(std::move(error), (options.*set)(*text));
    if (error)
      return reportOptions(module.getLoc(), std::move(error));
    return forEachFunction(
        module, Stage::Normal, Stage::Code, [&](func::FuncOp function) {
          return LogicalResult(mapFunction(function, options));
        });
  }

  void runOnOperation() override {
    if (failed(run(getOperation())))
      signalPassFailure();
  }
};

struct TilePass : impl::TileBase<TilePass> {
  void runOnOperation() override {
    auto step = [](func::FuncOp function) {
      return success(succeeded(renewNotes(function)) &&
                     succeeded(tileFunction(function)));
    };
    if (failed(forEachFunction(getOperation(), Stage::Mapped, Stage::Placed,
                               step)))
      signalPassFailure();
  }
};

struct ParallelizePass : impl::ParallelizeBase<ParallelizePass> {
  void runOnOperation() override {
    if (failed(forEachFunction(getOperation(), Stage::Tiled, Stage::Placed,
                               parallelizeFunction)))
      signalPassFailure();
  }
};

struct DistributePass : impl::DistributeBase<DistributePass> {
  void runOnOperation() override {
    auto step = [](func::FuncOp function) {
      if (failed(renewNotes(function)) || failed(distributeFunction(function)))
        return failure();
      noteArrays(function);
      return success();
    };
    if (failed(forEachFunction(getOperation(), Stage::Placed, Stage::Placed,
                               step)))
      signalPassFailure();
  }
};

struct UniformizePass : impl::UniformizeBase<UniformizePass> {
  void runOnOperation() override {
    auto step = [](func::FuncOp function) {
      return forEachNest(function, [](NestOp nest) {
        explainRoutes(nest);
        return uniformize(nest);
      });
    };
    if (failed(forEachFunction(getOperation(), Stage::Distributed,
                               Stage::Distributed, step)))
      signalPassFailure();
  }
};

struct LowerCollectivesPass : impl::LowerCollectivesBase<LowerCollectivesPass> {
  void runOnOperation() override {
    if (failed(forEachFunction(getOperation(), Stage::Distributed,
                               Stage::Distributed, lowerFunction)))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::grid
