//===- Files.cpp - What the options of grid-opt read and write ------------===//

#include "Files.h"

#include "mlir/Dialect/Transform/Transforms/TransformInterpreterUtils.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FileSystem.h"

namespace mlir::grid {

static void addMachinesOfScript(llvm::MemoryBufferRef script,
                                MLIRContext &context, Inputs &inputs) {
  // Bytecode spells it out too. Most files are thus not parsed twice.
  if (!script.getBuffer().contains("grid.set_machine"))
    return;
  Block block;
  if (failed(parseSourceString(
          script.getBuffer(), &block,
          ParserConfig(&context, /*verifyAfterParse=*/false))))
    return;
  block.walk([&](Operation *op) {
    if (op->getName().getStringRef() == "transform.grid.set_machine")
      if (auto kind = op->getAttrOfType<StringAttr>("kind"))
        inputs.addMachine(kind);
  });
}

/// A file that cannot be read is for MLIR to report, and a pipe must be left
/// for it to read.
static llvm::Error addLibrary(StringRef path, MLIRContext &context,
                              Inputs &inputs) {
  if (!llvm::sys::fs::is_regular_file(path))
    return llvm::Error::success();
  auto text = readSource(path);
  if (!text)
    return text.takeError();
  addMachinesOfScript(**text, context, inputs);
  return llvm::Error::success();
}

/// The pipeline that --run-reproducer would take from `source`, if any.
static CommandLine getStoredPipeline(llvm::MemoryBufferRef source) {
  return CommandLine(source.getBuffer().split("mlir_reproducer").second.str());
}

llvm::Expected<Inputs> findInputs(StringRef path, llvm::MemoryBufferRef source,
                                  const CommandLine &command,
                                  const DialectRegistry &registry) {
  Inputs inputs;
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  // The run itself reports what is wrong with a script.
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  addMachinesOfScript(source, context, inputs);

  SmallVector<std::string> libraries;
  for (const CommandLine &options : {command, getStoredPipeline(source)}) {
    inputs.add(path, options);
    for (StringRef item : options.getPassItems("transform-library-paths"))
      std::ignore = transform::detail::expandPathsToMLIRFiles(
          item.str(), &context, libraries);
  }
  for (StringRef script : libraries)
    inputs.addFile(script, "a transform script");
  llvm::append_range(libraries, command.getFlagValues("irdl-file"));
  for (StringRef library : libraries)
    if (llvm::Error error = addLibrary(library, context, inputs))
      return error;
  return inputs;
}

llvm::Error reserveSideOutputs(const CommandLine &command, Outputs &outputs) {
  // That of --snapshot-op-locations.
  SmallVector<StringRef> paths = command.getPassValues("filename");
  for (StringRef flag :
       {"info-output-file", "log-actions-to", "mlir-generate-reproducer",
        "mlir-pass-pipeline-crash-reproducer", "profile-actions-to",
        "remarks-output-file"})
    llvm::append_range(paths, command.getFlagValues(flag));
  for (StringRef path : paths)
    if (!path.empty() && path != "-")
      if (llvm::Error error = outputs.reserve(path))
        return error;
  // The tree starts with a folder for the top operation.
  for (StringRef tree : command.getFlagValues("mlir-print-ir-tree-dir"))
    if (llvm::Error error = outputs.reserveMatching(tree, "^builtin_module_"))
      return error;
  return llvm::Error::success();
}

} // namespace mlir::grid
