//===- Options.cpp - The command line of grid-sweep -----------------------===//

#include "Options.h"

#include "Help.h"
#include "Outcome.h"

#include "gridloom/Machine/Figures.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Threading.h"

#include <map>

namespace cl = llvm::cl;

namespace mlir::grid {
namespace {

struct Flags {
  cl::list<std::string> inputs{cl::Positional,
                               cl::desc("FILE [flags of grid-run]")};
  cl::list<std::string> others{cl::Sink};
  cl::list<std::string> varied{
      "vary", cl::value_desc("flag=a,b,..."),
      cl::desc(
          "Values for one of grid-run's flags, or for a field of the machine")};
  cl::list<std::string> placeholders{
      "for", cl::value_desc("name=a,b,..."),
      cl::desc("Values for {name} in FILE and in the flags")};
  cl::opt<bool> layers{
      "layers", cl::desc("Give a row for each layer of FILE, and totals")};
  cl::opt<std::string> jobs{
      "jobs", cl::value_desc("number"),
      cl::desc("Points to run at once; by default one a core, at most 4")};
  cl::opt<bool> json{"json",
                     cl::desc("Print the points and fits as one JSON object")};
  cl::opt<std::string> csv{"csv", cl::value_desc("file"),
                           cl::desc("Write the points as CSV")};
  cl::opt<std::string> html{"html", cl::value_desc("file"),
                            cl::desc("Write a page with log-log plots")};
};

} // namespace

constexpr StringLiteral kOverview =
    R"(Runs grid-run for each combination of some values, tabulates the figures,
and fits a power law to each. Flags not listed here go to grid-run.

  grid-sweep lu.mlir --vary=grid=2x2,4x4,8x8 --vary=machine=spatial,systolic
  grid-sweep net.mlir --machine=eyeriss --vary=stores.buffer.capacity=32KB,64KB
  grid-sweep sum.mlir --for=n=4,8,16 --grid={n}x{n} '--arg=0={64*n*n}'
)";

/// Splits at the commas outside brackets, so that a value may be a mapping.
static std::vector<std::string> splitValues(StringRef text) {
  std::vector<std::string> values(1);
  int depth = 0;
  for (char c : text) {
    if (c == '(' || c == '[' || c == '{')
      ++depth;
    else if ((c == ')' || c == ']' || c == '}') && depth > 0)
      --depth;
    if (c == ',' && depth == 0)
      values.emplace_back();
    else
      values.back() += c;
  }
  for (std::string &value : values)
    value = StringRef(value).trim().str();
  return values;
}

static llvm::Expected<Variable> parseVariable(StringRef text, bool isFlag) {
  auto refuse = [&](const Twine &message) {
    return llvm::createStringError((isFlag ? "--vary: " : "--for: ") + message);
  };
  auto [name, list] = text.split('=');
  name = name.trim();
  if (name.empty() || !llvm::isAlpha(name.front()) || list.empty() ||
      !llvm::all_of(name, [&](char c) {
        return llvm::isAlnum(c) || c == '_' || c == '-' || (isFlag && c == '.');
      }))
    return refuse("expected a name and its values, such as " +
                  Twine(isFlag ? "grid=4x4,8x8" : "n=16,32") + ", but found '" +
                  text + "'");
  if (isFlag && cl::getRegisteredOptions().contains(name))
    return refuse("--" + name + " is grid-sweep's own flag, and cannot vary");
  if (llvm::is_contained(getFigureNames(), name) ||
      llvm::is_contained(llvm::make_first_range(Measures().getNamed()), name) ||
      llvm::is_contained({"status", "processors", "message"}, name))
    return refuse("'" + name +
                  "' names a column of the results; choose another name");

  Variable variable{name.str(), splitValues(list), isFlag};
  llvm::StringSet<> seen;
  for (const std::string &value : variable.values) {
    if (value.empty())
      return refuse("'" + name + "' has an empty value");
    if (isFlag && name == "grid" && llvm::all_of(value, llvm::isDigit))
      return refuse("commas separate the grids here, so '" + value +
                    "' is not one; write grid=4x4,8x8 or 'grid=(4,4),(8,8)'");
    if (!seen.insert(value).second)
      return refuse("'" + name + "' has the value '" + value + "' twice");
  }
  return variable;
}

static llvm::Expected<std::vector<Variable>>
parseVariables(const Flags &flags) {
  std::map<unsigned, std::pair<StringRef, bool>> byPosition;
  for (auto [index, text] : llvm::enumerate(flags.varied))
    byPosition[flags.varied.getPosition(index)] = {text, true};
  for (auto [index, text] : llvm::enumerate(flags.placeholders))
    byPosition[flags.placeholders.getPosition(index)] = {text, false};
  if (byPosition.empty() && !flags.layers)
    return llvm::createStringError(
        "expected something to vary, such as --vary=grid=4x4,8x8; see --help");

  std::vector<Variable> variables;
  llvm::StringSet<> names;
  if (flags.layers)
    names.insert_range(std::array{"entry", "layer"});
  for (auto [text, isFlag] : llvm::make_second_range(byPosition)) {
    llvm::Expected<Variable> variable = parseVariable(text, isFlag);
    if (!variable)
      return variable.takeError();
    if (!names.insert(variable->name).second)
      return llvm::createStringError(
          "'" + variable->name +
          "' is varied twice; give its values in one list");
    variables.push_back(std::move(*variable));
  }
  return variables;
}

static llvm::Expected<unsigned> parseJobs(const cl::opt<std::string> &flag) {
  // Each job holds a simulation's arrays, so many cores are not all taken.
  constexpr unsigned kDefaultJobs = 4;
  constexpr unsigned kMaxJobs = 256;
  if (flag.getNumOccurrences() == 0)
    return std::min(llvm::hardware_concurrency().compute_thread_count(),
                    kDefaultJobs);
  unsigned jobs = 0;
  if (StringRef(flag).trim().getAsInteger(10, jobs) || jobs < 1 ||
      jobs > kMaxJobs)
    return llvm::createStringError("--jobs: expected a number from 1 to " +
                                   Twine(kMaxJobs) + ", but found '" + flag +
                                   "'");
  return jobs;
}

llvm::Expected<SweepOptions> parseSweepOptions(int argc, char **argv) {
  removeLibraryOptions();
  Flags flags;
  cl::ParseCommandLineOptions(argc, argv, kOverview);
  if (flags.inputs.empty())
    return llvm::createStringError(
        "expected an MLIR file, or - for standard input; see --help");
  if (flags.inputs.size() > 1)
    return llvm::createStringError(
        "expected one file, but found '" + flags.inputs[0] + "' and '" +
        flags.inputs[1] + "'; join a flag to its value, as in --grid=8x8");
  llvm::Expected<std::vector<Variable>> variables = parseVariables(flags);
  if (!variables)
    return variables.takeError();
  for (const auto *flag : {&flags.csv, &flags.html})
    if (flag->getNumOccurrences() > 0 &&
        (flag->empty() || flag->getValue() == "-"))
      return llvm::createStringError("--" + flag->ArgStr +
                                     ": expected a path, but found '" +
                                     flag->getValue() + "'");
  llvm::Expected<unsigned> jobs = parseJobs(flags.jobs);
  if (!jobs)
    return jobs.takeError();
  return SweepOptions{.input = flags.inputs.front(),
                      .flags = {flags.others.begin(), flags.others.end()},
                      .variables = std::move(*variables),
                      .layers = flags.layers,
                      .jobs = *jobs,
                      .json = flags.json,
                      .csv = flags.csv,
                      .html = flags.html};
}

} // namespace mlir::grid
