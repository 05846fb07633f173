//===- grid-sweep.cpp - Runs grid-run over a range of settings ------------===//

#include "Launcher.h"
#include "Layers.h"
#include "Outputs.h"
#include "Results.h"
#include "Runner.h"
#include "gridloom/Onnx/OnnxModel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::grid;
using Status = Outcome::Status;

namespace fs = llvm::sys::fs;

static std::string locateGridRun(const char *argv0) {
  static int anchor = 0;
  SmallString<128> path(fs::getMainExecutable(argv0, &anchor));
  llvm::sys::path::remove_filename(path);
  llvm::sys::path::append(path, "grid-run");
  return path.str().str();
}

/// A point knows only its own inputs, and could overwrite those of another.
static Inputs findInputs(const Sweep &sweep, const CommandLine &command) {
  Inputs inputs;
  inputs.add(sweep.input, command);
  llvm::StringSet<> models;
  for (const SweepPoint &point : sweep.points) {
    inputs.add(point.input, CommandLine(point.flags));
    // A point that cannot open its model says why.
    if (isOnnxPath(point.input) && models.insert(point.input).second)
      if (auto model = llvm::expectedToOptional(OnnxModel::open(point.input)))
        inputs.addData(model->getDataFiles());
  }
  return inputs;
}

static llvm::Error addOutputs(const SweepOptions &options, const Sweep &sweep,
                              Outputs &outputs) {
  for (const SweepPoint &point : sweep.points) {
    CommandLine command(point.flags);
    for (StringRef flag : kFileOutputFlags)
      for (StringRef path : command.getFlagValues(flag))
        if (llvm::Error error = outputs.reserve(path))
          return error;
    for (StringRef path : command.getFlagValues(kFolderOutputFlag))
      if (llvm::Error error =
              outputs.reserveMatching(path, "^(arg|result)[0-9]+\\.npy$"))
        return error;
  }
  return outputs.addFiles({options.csv, options.html});
}

/// The contents of a file that can be read only once.
static llvm::Expected<std::optional<std::string>> readStream(StringRef path) {
  bool isSpecial = fs::exists(path) && !fs::is_regular_file(path);
  if (path != "-" && !isSpecial)
    return std::nullopt;
  auto text = readSource(path);
  if (!text)
    return text.takeError();
  return (*text)->getBuffer().str();
}

static llvm::Expected<Sweep> planSweep(SweepOptions options) {
  std::optional<std::string> stream;
  if (llvm::Error error = readStream(options.input).moveInto(stream))
    return error;
  if (options.layers)
    if (llvm::Error error = findLayers(options.input, stream)
                                .moveInto(options.variables.emplace_back()))
      return error;
  llvm::Expected<Sweep> sweep = Sweep::plan(options);
  if (sweep)
    sweep->stream = std::move(stream);
  return sweep;
}

/// Reports a mistake that is not any one point's, as grid-run words it.
static llvm::Error checkCommonMistake(const Sweep &sweep) {
  const SweepPoint &first = sweep.points.front();
  if (first.outcome.status == Status::Invalid) {
    if (StringRef(first.outcome.diagnostics).count('\n') == 1)
      return llvm::createStringError("at " + sweep.getLabel(first) + ": " +
                                     first.outcome.message);
    llvm::errs() << first.outcome.diagnostics;
    return llvm::createStringError(
        "grid-run does not accept the first point: " +
        llvm::Twine(first.input) + " " + llvm::join(first.flags, " "));
  }
  if (!llvm::all_of(sweep.points, [&](const SweepPoint &point) {
        return point.outcome.status == Status::Refused &&
               point.outcome.message == first.outcome.message;
      }))
    return llvm::Error::success();
  llvm::errs() << first.outcome.diagnostics;
  return llvm::createStringError("every point is refused for this reason");
}

static llvm::Error writeFiles(const SweepOptions &options, const Sweep &sweep,
                              Outputs &outputs) {
  if (!options.csv.empty())
    if (llvm::Error error = outputs.write(
            options.csv, [&](raw_ostream &os) { printCsv(os, sweep); }))
      return error;
  if (!options.html.empty())
    if (llvm::Error error = outputs.write(
            options.html, [&](raw_ostream &os) { printPlots(os, sweep); }))
      return error;
  return outputs.commit();
}

static llvm::Error printResults(const SweepOptions &options,
                                const Sweep &sweep) {
  if (options.json)
    printJson(llvm::outs(), sweep);
  else
    printTable(llvm::outs(), sweep);
  llvm::outs().flush();
  std::error_code code = llvm::outs().error();
  llvm::outs().clear_error();
  if (code)
    return llvm::createStringError("cannot write the results: " +
                                   code.message());
  return llvm::Error::success();
}

/// A refusal is a result, as long as some point has figures.
static llvm::Error judge(const Sweep &sweep) {
  size_t total = sweep.points.size();
  if (size_t left = sweep.count(Status::NotRun))
    return llvm::createStringError("interrupted after " + Twine(total - left) +
                                   " of " + Twine(total) + " points");
  for (const SweepPoint &point : sweep.points)
    if (!llvm::is_contained({Status::Ok, Status::Refused},
                            point.outcome.status))
      return llvm::createStringError("at " + sweep.getLabel(point) + ": " +
                                     point.outcome.message);
  if (sweep.count(Status::Ok) == 0)
    return llvm::createStringError("every point is refused");
  return llvm::Error::success();
}

static llvm::Error runSweep(int argc, char **argv) {
  if (std::optional<Launch> launch = Launch::find())
    return launch->refuse(
        "a sweep starts its own processes, so start one task and use --jobs");
  llvm::Expected<SweepOptions> options = parseSweepOptions(argc, argv);
  if (!options)
    return options.takeError();
  llvm::Expected<Sweep> sweep = planSweep(*options);
  if (!sweep)
    return sweep.takeError();
  Outputs outputs(findInputs(*sweep, CommandLine(argc, argv)));
  if (llvm::Error error = addOutputs(*options, *sweep, outputs))
    return error;

  deferInterrupts();
  if (llvm::Error error =
          runPoints(*sweep, locateGridRun(argv[0]), options->jobs))
    return error;
  if (llvm::Error error = checkCommonMistake(*sweep))
    return error;
  std::optional<Sweep> layers;
  const Sweep &results =
      options->layers ? layers.emplace(splitIntoLayers(*sweep)) : *sweep;
  // A file of some of the points could be taken for the whole sweep. A file
  // that cannot be written is no reason to lose the table.
  llvm::Error written = sweep->count(Status::NotRun) == 0
                            ? writeFiles(*options, results, outputs)
                            : llvm::Error::success();
  if (llvm::Error error =
          llvm::joinErrors(std::move(written), printResults(*options, results)))
    return error;
  return judge(*sweep);
}

int main(int argc, char **argv) {
  InitTool init("grid-sweep", argc, argv);
  int status = EXIT_SUCCESS;
  llvm::handleAllErrors(runSweep(argc, argv),
                        [&](const llvm::ErrorInfoBase &error) {
                          llvm::WithColor::error(llvm::errs(), "grid-sweep")
                              << error.message() << '\n';
                          status = EXIT_FAILURE;
                        });
  return status;
}
