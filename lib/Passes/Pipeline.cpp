//===- Pipeline.cpp - All the passes in order -----------------------------===//

#include "Stages.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Canonical/Canonicalize.h"
#include "gridloom/Dialect/Opcode.h"
#include "gridloom/Frontend/Normalize.h"
#include "gridloom/Mapping/AutomaticGrid.h"
#include "gridloom/Mapping/Explicit.h"
#include "gridloom/Mapping/Notes.h"
#include "gridloom/Passes/Passes.h"
#include "gridloom/Polyhedral/SetContext.h"
#include "gridloom/Rewrites/Rewrites.h"
#include "gridloom/SingleCore/Compile.h"
#include "gridloom/Stages/Advance.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

static MachineOp createMachine(func::FuncOp function, Geometry grid) {
  OpBuilder builder(function.getContext());
  auto machine = MachineOp::create(builder, function.getLoc(), "chip",
                                   Description{.grid = grid});
  StringAttr name = SymbolTable(function->getParentOp())
                        .insert(machine, function->getIterator());
  function->setAttr(GridDialect::kMachineAttr, FlatSymbolRefAttr::get(name));
  return machine;
}

LogicalResult normalize(func::FuncOp function) {
  SetContext sets;
  SetContext::Scope scope(sets);
  return reportSetErrors(function.getLoc(), [&] {
    if (failed(formNests(function)) || failed(checkBounds(function)))
      return failure();
    canonicalizeLoops(function);
    if (failed(privatize(function)))
      return failure();
    setStage(function, Stage::Normal);
    return success();
  });
}

/// Whether a program fits a memory is checked anew, and it does not depend on
/// what the memory costs.
static bool haveSameMemories(const Description &a, const Description &b) {
  return llvm::equal(a.stores, b.stores,
                     [](const Store &x, const Store &y) {
                       return std::tie(x.name, x.edges, x.holds, x.per) ==
                              std::tie(y.name, y.edges, y.holds, y.per);
                     }) &&
         llvm::equal(a.memories, b.memories,
                     [](const LocalMemory &x, const LocalMemory &y) {
                       return x.name == y.name && x.holds == y.holds;
                     });
}

/// A program is written for a grid and its stores, and the rest may change.
static LogicalResult recordMachine(func::FuncOp function,
                                   const CompileOptions &options) {
  std::optional<Geometry> grid = options.grid;
  if (!grid && !options.isGridAutomatic && options.machine &&
      options.machine->hasGrid)
    grid = options.machine->machine.grid;
  MachineOp op = getMachine(function);
  bool isNew = !op;
  if (isNew)
    op = createMachine(function, grid.value_or(Geometry{8, 8}));
  Description old = op.getDescription();
  if (grid && *grid != old.grid)
    return emitError(
        op.getLoc(),
        llvm::formatv("this program is for a {0} grid, not {1}; "
                      "leave the {2} out, or start from the source",
                      old.grid, *grid, options.grid ? "grid" : "machine"));
  Description machine = options.machine ? options.machine->machine : old;
  if (!isNew && options.isMachineImplied)
    return emitError(op.getLoc(),
                     "this program has a machine, and a setting changes a "
                     "preset or a file; name that with --machine too");
  if (!isNew && !haveSameMemories(machine, old))
    return emitError(op.getLoc(),
                     "this program is for a machine with other stores; leave "
                     "the machine out, or start from the source");
  machine.grid = old.grid;
  if (options.memory || !machine.memory)
    machine.memory = options.memory ? options.memory : old.memory;
  op.setDescription(machine);
  return success();
}

bool isForCore(func::FuncOp function, const CompileOptions &options) {
  return (options.machine && options.machine->isSingleCore) ||
         getStage(function) == Stage::Code;
}

LogicalResult recordOptions(func::FuncOp function,
                            const CompileOptions &options) {
  if (isForCore(function, options))
    return emitError(function.getLoc(),
                     "a single core has no grid to record; compile for it with "
                     "--grid-choose-mapping=machine=single-core");
  if (failed(recordMachine(function, options)))
    return failure();
  if (options.objective == Objective::EnergySteps)
    function->removeAttr(GridDialect::kObjectiveAttr);
  else if (options.objective)
    function->setAttr(GridDialect::kObjectiveAttr,
                      StringAttr::get(function.getContext(),
                                      stringifyObjective(*options.objective)));
  return success();
}

static LogicalResult sizeGrid(func::FuncOp function) {
  Geometry grid = getAutomaticGrid(function);
  if (llvm::Error error = grid.validate())
    return emitError(function.getLoc(), "with a word on each processor, ")
           << llvm::toString(std::move(error));
  MachineOp machine = getMachine(function);
  machine.setRows(grid.rows);
  machine.setCols(grid.cols);
  return success();
}

static LogicalResult compileForCore(func::FuncOp function,
                                    const CompileOptions &options) {
  const SearchOptions &search = options.search;
  for (auto [isGiven, flag] :
       {std::pair(options.grid || options.isGridAutomatic, "grid"),
        {options.memory.has_value(), "memory"},
        {options.objective.value_or(Objective::Energy) != Objective::Energy,
         "objective"},
        {!options.mapping.empty(), "mapping"},
        {search.pareto, "pareto"},
        {search.steering.strategy != Strategy::Pruned, "search"},
        {search.steering.budget.has_value(), "budget"},
        {search.keep != Keep::Anywhere, "keep"}})
    if (isGiven)
      return emitError(function.getLoc(), "--")
             << flag
             << " is for a grid, and a single core only minimises energy; "
                "leave it out";
  Stage stage = getStage(function);
  if (getMachine(function) ||
      (options.machine && !options.machine->isSingleCore) ||
      (stage == Stage::Code && !search.algorithms.empty()))
    return emitError(function.getLoc(), "this program is compiled for ")
           << (stage == Stage::Code ? "a single core" : "a grid")
           << " already; leave out --machine and --algorithm, or start from "
              "the source";
  if (stage == Stage::Code) {
    // The code may have been edited since the search described it.
    core::getCode(function).removeNoteAttr();
    return success();
  }
  return core::compile(function, {search.reassociate, search.effort,
                                  search.steering.seed, search.algorithms});
}

FailureOr<Ranking> mapFunction(func::FuncOp function,
                               const CompileOptions &options) {
  // An edit, or another machine, may have changed what it costs.
  function->removeAttr(GridDialect::kCostAttr);
  if (isForCore(function, options)) {
    if (failed(compileForCore(function, options)))
      return failure();
    setStage(function, Stage::Code);
    return Ranking();
  }
  bool sizesGrid = options.isGridAutomatic && !getMachine(function);
  if (failed(recordOptions(function, options)))
    return failure();
  Stage stage = getStage(function);
  if (failed(applyAlgorithms(function, options.search.algorithms,
                             options.search.reassociate)) ||
      (sizesGrid && failed(sizeGrid(function))))
    return failure();
  if (!options.mapping.empty() &&
      failed(applyExplicitMapping(function, options.mapping,
                                  options.search.reassociate
                                      ? Splitting::Reassociated
                                      : Splitting::Exact)))
    return failure();
  FailureOr<Ranking> ranking = Ranking();
  if (stage == Stage::Normal)
    ranking = chooseMapping(function, options.search);
  else if (failed(renewNotes(function)))
    return failure();
  if (succeeded(ranking))
    setStage(function, getStage(function));
  return ranking;
}

FailureOr<Ranking> compile(func::FuncOp function, const CompileOptions &options,
                           Stage last) {
  function.getContext()->loadDialect<GridDialect>();
  if (failed(migrate(function->getParentOfType<ModuleOp>())) ||
      (getStage(function) == Stage::Source && failed(normalize(function))))
    return failure();
  // The notes of a search already tell of the arrays.
  Stage first = getStage(function);
  bool notesArrays = first >= Stage::Mapped && first < Stage::Distributed &&
                     last >= Stage::Distributed;
  FailureOr<Ranking> ranking = Ranking();
  auto map = [&] {
    if (options.onUnmapped)
      options.onUnmapped();
    ranking = mapFunction(function, options);
    return success(succeeded(ranking) &&
                   (!options.onMapped || succeeded(options.onMapped())));
  };
  if ((last > Stage::Normal &&
       failed(reportSetErrors(function.getLoc(), map))) ||
      failed(advance(function, std::min(last, Stage::Distributed))))
    return failure();
  if (notesArrays)
    noteArrays(function);
  if (failed(advance(function, last)) || failed(verify(function)))
    return failure();
  return ranking;
}

namespace {
struct MapOptions : PassPipelineOptions<MapOptions> {
  Option<std::string> grid{*this, "grid",
                           llvm::cl::desc("The grid, as ROWSxCOLS or auto")};
  Option<std::string> memory{*this, "memory",
                             llvm::cl::desc("Each processor's memory")};
  Option<std::string> machine{*this, "machine",
                              llvm::cl::desc("A preset or a YAML file")};
  ListOption<std::string> settings{
      *this, "set", llvm::cl::desc("Fields of the machine, as KEY=VALUE")};
  Option<std::string> objective{*this, "objective",
                                llvm::cl::desc("What to minimise")};
  Option<std::string> mapping{*this, "mapping",
                              llvm::cl::desc("An explicit mapping")};
  Option<std::string> algorithm{*this, "algorithm",
                                llvm::cl::desc("Named schedules")};
  Option<std::string> effort{*this, "effort",
                             llvm::cl::desc("How long to search")};
  Option<std::string> search{*this, "search", llvm::cl::desc("How to search")};
  Option<std::string> seed{*this, "seed", llvm::cl::desc("The search's seed")};
  Option<std::string> budget{*this, "budget",
                             llvm::cl::desc("The mappings to estimate")};
  Option<std::string> keep{*this, "keep",
                           llvm::cl::desc("Where data may stay")};
  Option<bool> pareto{*this, "pareto",
                      llvm::cl::desc("List the best trade-offs")};
  Option<bool> reassociate{
      *this, "reassociate",
      llvm::cl::desc("Allow floating-point sums and products to be reordered")};
  Option<std::string> entry{*this, "entry",
                            llvm::cl::desc("The function to compile")};
  ListOption<std::string> args{
      *this, "args", llvm::cl::desc("Integer scalars and extents, as I=VALUE")};
};
} // namespace

void registerMapPipeline() {
  PassPipelineRegistration<MapOptions>(
      "grid-map", "Compile a source function to a message program",
      [](OpPassManager &passes, const MapOptions &options) {
        passes.addPass(createNormalize(
            {.entry = options.entry, .args = llvm::to_vector(options.args)}));
        passes.addPass(
            createChooseMapping({.grid = options.grid,
                                 .memory = options.memory,
                                 .machine = options.machine,
                                 .settings = llvm::to_vector(options.settings),
                                 .objective = options.objective,
                                 .mapping = options.mapping,
                                 .algorithm = options.algorithm,
                                 .effort = options.effort,
                                 .pareto = options.pareto,
                                 .reassociate = options.reassociate,
                                 .search = options.search,
                                 .seed = options.seed,
                                 .budget = options.budget,
                                 .keep = options.keep}));
        passes.addPass(createTile());
        passes.addPass(createParallelize());
        passes.addPass(createDistribute());
        passes.addPass(createUniformize());
        passes.addPass(createLowerCollectives());
      });
}

} // namespace mlir::grid
