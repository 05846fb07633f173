//===- grid-opt.cpp - An mlir-opt with the grid dialect -------------------===//

#include "Files.h"
#include "Options.h"
#include "Printing.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Gridloom.h"

#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::grid;

/// Reports an error that has no place in the input.
static LogicalResult report(llvm::Error error) {
  if (!error)
    return success();
  llvm::WithColor::error(llvm::errs(), "grid-opt")
      << llvm::toString(std::move(error)) << '\n';
  return failure();
}

/// The input as `grid-run` would parse it. Null after an error.
static std::unique_ptr<llvm::MemoryBuffer> readInput(StringRef path) {
  std::unique_ptr<llvm::MemoryBuffer> file;
  if (failed(report(readSource(path).moveInto(file))))
    return nullptr;
  llvm::MemoryBufferRef contents = *file;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(file), SMLoc());
  MLIRContext context(MLIRContext::Threading::DISABLED);
  SourceMgrDiagnosticHandler handler(sources, &context);
  return cleanInput(contents, context);
}

static llvm::Expected<raw_ostream &>
openOutput(StringRef path, const CommandLine &command, Outputs &outputs) {
  if (llvm::Error error = reserveSideOutputs(command, outputs))
    return error;
  if (path == "-")
    return llvm::outs();
  if (llvm::Error error = outputs.addFile(path))
    return error;
  return outputs.open(path);
}

static LogicalResult run(StringRef inputPath, StringRef outputPath,
                         const CommandLine &command, DialectRegistry &registry,
                         MlirOptMainConfig &config) {
  std::unique_ptr<llvm::MemoryBuffer> input = readInput(inputPath);
  Inputs inputs;
  if (!input ||
      failed(report(
          findInputs(inputPath, *input, command, registry).moveInto(inputs))))
    return failure();
  Outputs outputs(std::move(inputs));
  llvm::Expected<raw_ostream &> os = openOutput(outputPath, command, outputs);
  if (!os)
    return report(os.takeError());
  // Front ends leave attributes of their own dialects. Their operations are
  // refused by --grid-normalize.
  config.allowUnregisteredDialects(true);
  if (failed(runReadably(*os, *input, command, registry, config)))
    return failure();
  return report(outputs.commit());
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  gridloom::registerDialects(registry);
  gridloom::registerPasses();
  registerAllPasses();
  auto [inputPath, outputPath] = parseOptions(argc, argv, registry);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return asMainReturnCode(
        MlirOptMain(argc, argv, inputPath, outputPath, registry));

  InitTool init("grid-opt", argc, argv);
  return asMainReturnCode(
      run(inputPath, outputPath, CommandLine(argc, argv), registry, config));
}
