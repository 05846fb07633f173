//===- Options.cpp - The command line of grid-run -------------------------===//

#include "Options.h"

#include "Help.h"
#include "TraceRun.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

namespace cl = llvm::cl;

namespace mlir::grid {
namespace {

struct Flags {
  cl::opt<std::string> input{cl::Positional, cl::desc("FILE")};
  cl::opt<std::string> grid{
      "grid", cl::value_desc("RxC"),
      cl::desc("The grid, or auto for a word on each processor; by default the "
               "one that the machine or the IR names, or else 8x8")};
  cl::opt<std::string> memory{
      "memory", cl::value_desc("size"),
      cl::desc("The memory of each processor, in words or as 48KB")};
  cl::opt<std::string> machine{
      "machine", cl::value_desc("name|file"),
      cl::desc("A preset such as spatial (the default), systolic or eyeriss, "
               "or a YAML file")};
  cl::list<std::string> settings{
      "set", cl::value_desc("key=value"),
      cl::desc("Change a field of the machine, such as "
               "stores.buffer.capacity=64KB")};
  cl::opt<bool> listMachines{"list-machines",
                             cl::desc("List the presets, and stop")};
  cl::opt<std::string> printMachine{
      "print-machine", cl::value_desc("name"),
      cl::desc("Print a preset as a file to start from, and stop")};
  cl::opt<std::string> objective{
      "objective", cl::value_desc("name"),
      cl::desc(
          "energy-steps (the default), energy, depth, wire-depth or steps")};
  cl::opt<std::string> mapping{
      "mapping", cl::value_desc("text"),
      cl::desc("An explicit mapping, in place of the search")};
  cl::opt<std::string> algorithm{
      "algorithm", cl::value_desc("names"),
      cl::desc("Published schedules such as cannon or mergesort, separated by "
               "commas, in place of the search")};
  cl::opt<std::string> effort{"effort", cl::value_desc("number"),
                              cl::desc("Scale the length of the search; 0 "
                                       "takes the first mapping that fits")};
  cl::opt<std::string> search{
      "search", cl::value_desc("name"),
      cl::desc(
          "How to search: pruned (the default), random, annealing, genetic, "
          "ilp or exhaustive")};
  cl::opt<std::string> seed{"seed", cl::value_desc("number"),
                            cl::desc("The seed of the search")};
  cl::opt<std::string> budget{
      "budget", cl::value_desc("number"),
      cl::desc("The most placements or tilings to estimate for a nest")};
  cl::opt<std::string> keep{
      "keep", cl::value_desc("place"),
      cl::desc("Where data may stay between statements: anywhere (the "
               "default), stores or nowhere")};
  cl::opt<bool> pareto{
      "pareto",
      cl::desc(
          "List the mappings that no other beats on energy, depth and steps")};
  cl::opt<bool> compare{
      "compare",
      cl::desc("Report on the grid and on a single core, side by side")};
  cl::opt<bool> reassociate{
      "reassociate",
      cl::desc("Allow floating-point sums and products to be reordered")};
  cl::opt<std::string> entry{"entry", cl::value_desc("name"),
                             cl::desc("The function, where there are several")};
  cl::list<std::string> arguments{
      "arg", cl::value_desc("I=value"),
      cl::desc("Argument I, by number or name: a number, FILE.npy, or extents "
               "such as 20x25")};
  cl::opt<std::string> outputDirectory{
      "output-dir", cl::value_desc("dir"),
      cl::desc("Write arg<I>.npy and result<I>.npy there")};
  cl::opt<std::string> source{
      "source", cl::value_desc("file"),
      cl::desc("Check the values against this program, from which FILE came")};
  cl::opt<bool> noCheck{"no-check", cl::desc("Skip the sequential run")};
  cl::opt<bool> noSimulate{"no-simulate",
                           cl::desc("Analyse only, and allocate no arrays")};
  cl::opt<std::string> threads{
      "threads", cl::value_desc("number"),
      cl::desc("The threads that compile and simulate; by default one for each "
               "core")};
  cl::opt<bool> json{"json", cl::desc("Print the report as one JSON object")};
  cl::opt<std::string> trace{"trace", cl::value_desc("file"),
                             cl::desc("Write the simulation as CSV")};
  cl::opt<std::string> timeline{
      "timeline", cl::value_desc("file"),
      cl::desc("Write the simulation as a trace that Perfetto opens")};
  cl::opt<std::string> html{
      "html", cl::value_desc("file"),
      cl::desc("Write a page that shows the mapping and plays the run")};
  cl::opt<std::string> emit{"emit", cl::value_desc("file"),
                            cl::desc("Write the final program: rounds and "
                                     "messages, or three-address code")};
  cl::opt<std::string> emitC{"emit-c", cl::value_desc("file"),
                             cl::desc("Write the final program as C for MPI")};
};

} // namespace

static llvm::Error refuse(StringRef flag, const Twine &message) {
  return llvm::createStringError("--" + flag + ": " + message);
}

static llvm::Error parseCompilation(const Flags &flags,
                                    CompileOptions &options) {
  if (flags.grid.getNumOccurrences() > 0 && flags.grid.empty())
    return refuse("grid", llvm::toString(Geometry::parse("").takeError()));
  if (llvm::Error error = options.setGrid(flags.grid))
    return refuse("grid", llvm::toString(std::move(error)));
  if (llvm::Error error = options.setAlgorithms(flags.algorithm))
    return refuse("algorithm", llvm::toString(std::move(error)));
  if (flags.memory.getNumOccurrences() > 0)
    if (llvm::Error error =
            Capacity::parse(flags.memory).moveInto(options.memory))
      return refuse("memory", llvm::toString(std::move(error)));
  if (llvm::Error error = options.setMachine(flags.machine, flags.settings))
    return error.isA<MachineFileError>()
               ? std::move(error)
               : refuse("machine", llvm::toString(std::move(error)));
  for (auto [set, flag] :
       {std::pair(&CompileOptions::setObjective, &flags.objective),
        {&CompileOptions::setEffort, &flags.effort},
        {&CompileOptions::setStrategy, &flags.search},
        {&CompileOptions::setSeed, &flags.seed},
        {&CompileOptions::setBudget, &flags.budget},
        {&CompileOptions::setKeep, &flags.keep}})
    if (llvm::Error error = (options.*set)(*flag))
      return refuse(flag->ArgStr, llvm::toString(std::move(error)));
  return llvm::Error::success();
}

static llvm::Error parseArguments(const Flags &flags, RunOptions &options) {
  for (StringRef argument : flags.arguments) {
    auto [key, value] = argument.split('=');
    if (key.trim().empty() || value.empty())
      return refuse("arg", "expected an argument's number or name and its "
                           "value, such as 0=20 or A=a.npy, but found '" +
                               argument + "'");
    options.arguments.push_back({key.str(), value.str()});
  }
  return llvm::Error::success();
}

static llvm::Error checkOutputs(const Flags &flags) {
  for (const auto *flag :
       {&flags.outputDirectory, &flags.trace, &flags.timeline, &flags.html,
        &flags.emit, &flags.emitC}) {
    if (flag->getNumOccurrences() == 0)
      continue;
    if (flag->empty())
      return refuse(flag->ArgStr, "expected a path, but found nothing");
    if (flag->getValue() == "-")
      return refuse(flag->ArgStr, "expected a path, since standard output "
                                  "carries the report, but found '-'");
    if (flags.noSimulate && flag != &flags.html && flag != &flags.emit &&
        flag != &flags.emitC)
      return refuse(flag->ArgStr,
                    "this needs the simulation, so drop --no-simulate");
  }
  return llvm::Error::success();
}

static llvm::Error checkSource(const Flags &flags) {
  if (flags.source.getNumOccurrences() == 0)
    return llvm::Error::success();
  if (flags.source.empty() || flags.source == "-")
    return refuse("source", "expected the path of a file");
  for (const auto *flag : {&flags.noCheck, &flags.noSimulate, &flags.compare})
    if (*flag)
      return refuse("source", "this is for the check of one simulation, so "
                              "drop --" +
                                  flag->ArgStr);
  return llvm::Error::success();
}

/// A trace is neither compiled nor checked, so most flags do not apply.
static llvm::Error checkTraceFlags(const Flags &flags) {
  for (const cl::Option *flag : std::initializer_list<const cl::Option *>{
           &flags.memory,
           &flags.objective,
           &flags.mapping,
           &flags.algorithm,
           &flags.effort,
           &flags.search,
           &flags.seed,
           &flags.budget,
           &flags.keep,
           &flags.pareto,
           &flags.compare,
           &flags.reassociate,
           &flags.entry,
           std::addressof(flags.arguments),
           &flags.outputDirectory,
           &flags.source,
           &flags.noSimulate,
           &flags.trace,
           &flags.timeline,
           &flags.html,
           &flags.emit,
           &flags.emitC})
    if (flag->getNumOccurrences() > 0)
      return refuse(flag->ArgStr,
                    "this is for a program, and a trace takes only --machine, "
                    "--set, --grid and --json; leave it out");
  return llvm::Error::success();
}

static std::string listPresets() {
  std::string list;
  for (Preset preset : Preset::getAll())
    list += llvm::formatv("{0,-13}{1}\n", preset.name,
                          llvm::cantFail(preset.read()).summary);
  return list;
}

llvm::Expected<RunOptions> parseOptions(int argc, char **argv) {
  removeLibraryOptions();
  Flags flags;
  cl::ParseCommandLineOptions(
      argc, argv,
      "Maps an MLIR function onto a grid of processors, simulates it, checks "
      "its values\nand reports its cost. FILE may also be three-address code, "
      "a trace (.csv),\nor - for standard input.\n");
  if (flags.listMachines)
    return RunOptions{.answer = listPresets()};
  if (flags.printMachine.getNumOccurrences() > 0) {
    llvm::Expected<Preset> preset = Preset::find(flags.printMachine);
    if (!preset)
      return refuse("print-machine", llvm::toString(preset.takeError()));
    return RunOptions{.answer = preset->text.str()};
  }
  if (flags.input.empty())
    return llvm::createStringError(
        "expected an MLIR file, or - for standard input; see --help");

  if (isTrace(flags.input))
    if (llvm::Error error = checkTraceFlags(flags))
      return error;
  if (llvm::Error error = checkSource(flags))
    return error;

  RunOptions options{.input = flags.input,
                     .source = flags.source,
                     .entry = StringRef(flags.entry).ltrim('@').str(),
                     .compile = {.mapping = flags.mapping,
                                 .search = {.reassociate = flags.reassociate,
                                            .pareto = flags.pareto}},
                     .check = !flags.noCheck && !flags.noSimulate,
                     .simulate = !flags.noSimulate,
                     .json = flags.json,
                     .compare = flags.compare,
                     .outputDirectory = flags.outputDirectory,
                     .trace = flags.trace,
                     .timeline = flags.timeline,
                     .html = flags.html,
                     .emit = flags.emit,
                     .emitC = flags.emitC};
  if (llvm::Error error = parseCompilation(flags, options.compile))
    return error;
  constexpr unsigned kMaxThreads = 256;
  options.threads = std::min(
      llvm::hardware_concurrency().compute_thread_count(), kMaxThreads);
  if (flags.threads.getNumOccurrences() > 0 &&
      (StringRef(flags.threads).trim().getAsInteger(10, options.threads) ||
       options.threads < 1 || options.threads > kMaxThreads))
    return refuse("threads", "expected a number from 1 to " +
                                 Twine(kMaxThreads) + ", but found '" +
                                 flags.threads + "'");
  if (llvm::Error error = parseArguments(flags, options))
    return error;
  if (llvm::Error error = checkOutputs(flags))
    return error;
  return options;
}

} // namespace mlir::grid
