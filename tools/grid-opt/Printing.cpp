//===- Printing.cpp - How grid-opt spells its output ----------------------===//

#include "Printing.h"

#include "gridloom/Frontend/Input.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/CommandLine.h"

#include <mutex>

namespace mlir::grid {

namespace {
/// `MlirOptMain` shows what it parsed to nothing but the pass manager.
class NameRecovery : public PassInstrumentation {
public:
  explicit NameRecovery(llvm::MemoryBufferRef source) : source(source) {}

  void runBeforePass(Pass *, Operation *op) override {
    std::call_once(once, [&] { readNames(op, source); });
  }

private:
  llvm::MemoryBufferRef source;
  std::once_flag once;
};
} // namespace

static bool isGiven(StringRef flag) {
  return llvm::cl::getRegisteredOptions().lookup(flag)->getNumOccurrences() > 0;
}

/// `MlirOptMain` takes the printer's flags from the command line alone.
static void enableByDefault(StringRef flag) {
  if (!isGiven(flag))
    llvm::cl::getRegisteredOptions().lookup(flag)->addOccurrence(0, flag,
                                                                 "true");
}

void makeOutputReadable(MlirOptMainConfig &config,
                        llvm::MemoryBufferRef source) {
  enableByDefault("mlir-use-nameloc-as-prefix");
  // In local scope the printer leaves out resources as well as aliases, and a
  // reproducer's pipeline is one.
  if (!isBytecode(source) && !source.getBuffer().contains("{-#") &&
      !isGiven("mlir-generate-reproducer") &&
      !isGiven("mlir-pass-pipeline-crash-reproducer"))
    enableByDefault("mlir-print-local-scope");

  config.setPassPipelineSetupFn([plain = config, source](PassManager &passes) {
    passes.addInstrumentation(std::make_unique<NameRecovery>(source));
    if (failed(plain.setupPassPipeline(passes)))
      return failure();
    // An empty nest does nothing, but counts as a pass.
    if (passes.empty())
      passes.nest<func::FuncOp>();
    return success();
  });
}

} // namespace mlir::grid
