//===- grid-run.cpp - Maps, simulates and checks one function -------------===//

#include "Arguments.h"
#include "Driver.h"
#include "Ranks.h"
#include "TraceRun.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Gridloom.h"
#include "gridloom/Onnx/OnnxModel.h"
#include "gridloom/SingleCore/Text.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"

#include <latch>

using namespace mlir;
using namespace mlir::grid;

namespace {

class DiagnosticPrinter : public SourceMgrDiagnosticHandler {
public:
  DiagnosticPrinter(llvm::SourceMgr &sources, MLIRContext &context,
                    StatusLine &status, raw_ostream &errors)
      : SourceMgrDiagnosticHandler(sources, &context, errors) {
    setHandler([this, &status](Diagnostic &diagnostic) {
      // Remarks are dropped, since the report has the same information.
      if (diagnostic.getSeverity() != DiagnosticSeverity::Remark)
        status.suspend([&] { print(diagnostic); });
    });
  }

private:
  /// An ONNX model has no source lines, so its diagnostics cite node names.
  void print(Diagnostic &diagnostic) {
    Location location = diagnostic.getLocation();
    auto node = location->findInstanceOf<NameLoc>();
    if (!node || location->findInstanceOf<FileLineColLoc>())
      return emitDiagnostic(diagnostic);
    bool isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
    (isError ? llvm::WithColor::error(os, node.getName())
             : llvm::WithColor::warning(os, node.getName()))
        << diagnostic << '\n';
    for (Diagnostic &note : diagnostic.getNotes()) {
      auto other = note.getLocation()->findInstanceOf<NameLoc>();
      llvm::WithColor::note(os, (other ? other : node).getName())
          << note << '\n';
    }
  }
};

} // namespace

/// Reports an error that has no source location.
static LogicalResult refuse(raw_ostream &errors, const Twine &message) {
  llvm::WithColor::error(errors, "grid-run") << message << '\n';
  return failure();
}

static LogicalResult refuse(raw_ostream &errors, llvm::Error error) {
  llvm::handleAllErrors(
      std::move(error),
      [&](const MachineFileError &mistake) {
        mistake.diagnostic.print(/*ProgName=*/nullptr, errors);
      },
      [&](const llvm::ErrorInfoBase &other) {
        std::ignore = refuse(errors, other.message());
      });
  return failure();
}

static llvm::Error addOutputs(const RunOptions &options, Outputs &outputs) {
  // The directory goes first, so that the other files may lie in it.
  if (!options.outputDirectory.empty() && isLeader(options.communicator))
    if (llvm::Error error = outputs.addDirectory(options.outputDirectory))
      return error;
  return outputs.addFiles({options.trace, options.timeline, options.html,
                           options.emit, options.emitC});
}

/// A pool starts its threads as it needs them. They must all start now, while
/// interrupts are held back, so that only the main thread ever gets one.
static void startThreads(llvm::ThreadPoolInterface &pool) {
  InterruptGuard guard;
  std::latch started(pool.getMaxConcurrency());
  for (unsigned k = 0; k < pool.getMaxConcurrency(); ++k)
    pool.async([&] { started.arrive_and_wait(); });
  pool.wait();
}

/// Opens an ONNX model. Any `--arg` that names one of its dimensions is
/// applied, and removed from `options`.
static llvm::Expected<OnnxModel> openModel(RunOptions &options) {
  llvm::Expected<OnnxModel> model = OnnxModel::open(options.input);
  if (!model)
    return model.takeError();
  for (const auto &[key, value] : options.arguments)
    if (llvm::Error error = model->fix(key, value))
      return error;
  llvm::erase_if(options.arguments, [&](const GivenArgument &argument) {
    return model->isDimension(argument.key);
  });
  return model;
}

static LogicalResult runFile(RunOptions options, const CommandLine &command,
                             raw_ostream &errors) {
  StatusLine status("grid-run");
  // Someone may be typing to standard input.
  if (options.input != "-")
    status.set("reading " + options.input);
  // A model has no text.
  std::optional<OnnxModel> model;
  auto file = llvm::MemoryBuffer::getMemBuffer("", options.input);
  std::unique_ptr<llvm::MemoryBuffer> sourceFile;
  llvm::Error readError = isOnnxPath(options.input)
                              ? openModel(options).moveInto(model)
                              : readSource(options.input).moveInto(file);
  if (!readError && !options.source.empty())
    readError = readSource(options.source).moveInto(sourceFile);
  if (readError) {
    status.close();
    return refuse(errors, std::move(readError));
  }
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(file), SMLoc());

  if (isTrace(options.input)) {
    status.close();
    return runTrace(
        sources, options,
        isLeader(options.communicator) ? llvm::outs() : llvm::nulls(), errors);
  }

  Inputs inputs;
  inputs.add(options.input, command);
  if (model)
    inputs.addData(model->getDataFiles());
  Outputs outputs(std::move(inputs));
  if (llvm::Error error = addOutputs(options, outputs)) {
    status.close();
    return refuse(errors, std::move(error));
  }
  if (outputs.mayUseTerminal() || options.communicator)
    status.close();

  DialectRegistry registry;
  gridloom::registerDialects(registry);
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(options.threads));
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  if (options.threads > 1) {
    startThreads(pool);
    context.setThreadPool(pool);
  }
  context.printOpOnDiagnostic(false);
  DiagnosticPrinter printer(sources, context, status, errors);

  auto getText = [&] {
    return sources.getMemoryBuffer(sources.getMainFileID())->getMemBufferRef();
  };
  OwningOpRef<ModuleOp> module;
  if (core::isText(getText().getBuffer())) {
    module =
        core::parseText(getText(), hasFloatFile(options.arguments), context);
  } else if (!model) {
    module = parseInput(sources, context);
  } else if (llvm::Error error =
                 model->import(context, options.needsData()).moveInto(module)) {
    status.close();
    return refuse(errors, std::move(error));
  }
  if (!module)
    return failure();
  OwningOpRef<ModuleOp> source;
  if (!options.source.empty()) {
    if (core::isText(getText().getBuffer()))
      return refuse(errors,
                    "--source: three-address code does not say to which "
                    "arguments its words belong; check the IR from "
                    "grid-opt --grid-map=machine=single-core instead");
    llvm::SourceMgr named;
    named.AddNewSourceBuffer(std::move(sourceFile), SMLoc());
    source = parseInput(named, context);
    if (!source)
      return failure();
  }
  return run(*module, *source, getText(), options, outputs, status,
             isLeader(options.communicator) ? llvm::outs() : llvm::nulls());
}

/// Every rank compiles the program, and only the first writes files.
static llvm::Error joinRanks(RunOptions &options, Communicator &communicator) {
  options.communicator = &communicator;
  if (options.input == "-")
    return llvm::createStringError(
        "only the first rank gets standard input; under mpirun, name a file");
  if (!options.html.empty())
    return llvm::createStringError(
        "--html needs every memory in one process; leave out mpirun");
  if (!isLeader(options.communicator))
    options.trace = options.timeline = options.emit = options.emitC = "";
  return llvm::Error::success();
}

static LogicalResult runCommand(int argc, char **argv,
                                Communicator *communicator,
                                raw_ostream &errors) {
  llvm::Expected<RunOptions> options = parseOptions(argc, argv);
  if (!options)
    return refuse(errors, options.takeError());
  if (communicator)
    if (llvm::Error error = joinRanks(*options, *communicator))
      return refuse(errors, std::move(error));
  llvm::outs() << (isLeader(communicator) ? options->answer : "");
  LogicalResult result =
      options->answer.empty()
          ? runFile(*options, CommandLine(argc, argv), errors)
          : success();
  llvm::outs().flush();
  if (std::error_code code = llvm::outs().error()) {
    llvm::outs().clear_error();
    return refuse(errors, "cannot write the report: " + code.message());
  }
  return result;
}

static LogicalResult start(int argc, char **argv) {
  std::unique_ptr<Ranks> ranks;
  if (llvm::Error error = Ranks::join().moveInto(ranks))
    return refuse(llvm::errs(), std::move(error));
  // Ranks other than 0 buffer their diagnostics, which mostly repeat rank 0's.
  std::string buffered;
  llvm::raw_string_ostream buffer(buffered);
  raw_ostream *errors = &llvm::errs();
  if (ranks && ranks->rank > 0)
    errors = &buffer;
  LogicalResult result = runCommand(argc, argv, ranks.get(), *errors);
  if (ranks && ranks->leave(result))
    llvm::errs() << buffered;
  return result;
}

int main(int argc, char **argv) {
  InitTool init("grid-run", argc, argv);
  return succeeded(start(argc, argv)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
