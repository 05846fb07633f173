//===- Printing.cpp - How grid-opt spells its output ----------------------===//

#include "Printing.h"

#include "gridloom/Dialect/DumpStream.h"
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

static bool isEnabled(StringRef flag) {
  return *static_cast<llvm::cl::opt<bool> *>(
      llvm::cl::getRegisteredOptions().lookup(flag));
}

/// Takes over `--mlir-print-ir-WHEN` and `--mlir-print-ir-WHEN-all`, which MLIR
/// would print straight to standard error.
static std::function<bool(Pass *, Operation *)>
takeDumpFlags(const CommandLine &command, StringRef when) {
  std::string some = "mlir-print-ir-" + when.str();
  bool isAlways = isEnabled(some + "-all");
  SmallVector<StringRef> passes;
  for (StringRef list : command.getFlagValues(some))
    list.split(passes, ',');
  for (const std::string &flag : {some, some + "-all"})
    llvm::cl::getRegisteredOptions().lookup(flag)->reset();
  if (!isAlways && passes.empty())
    return nullptr;
  return [isAlways, names = llvm::to_vector_of<std::string>(passes)](
             Pass *pass, Operation *) {
    return isAlways || llvm::is_contained(names, pass->getArgument());
  };
}

/// Makes the dumps between passes go to `dumps`.
static void redirectDumps(MlirOptMainConfig &config, const CommandLine &command,
                          raw_ostream &dumps) {
  // MLIR keeps the forms that it checks against other flags, or writes to
  // files.
  for (StringRef flag : {"tree-dir", "module-scope", "after-failure"})
    if (isGiven("mlir-print-ir-" + flag.str()))
      return;
  auto before = takeDumpFlags(command, "before");
  auto after = takeDumpFlags(command, "after");
  if (!before && !after)
    return;
  config.setPassPipelineSetupFn(
      [plain = config, before, after, &dumps](PassManager &passes) {
        passes.enableIRPrinting(before, after, /*printModuleScope=*/false,
                                isEnabled("mlir-print-ir-after-change"),
                                /*printAfterOnlyOnFailure=*/false, dumps);
        return plain.setupPassPipeline(passes);
      });
}

LogicalResult runReadably(raw_ostream &os, llvm::MemoryBufferRef source,
                          const CommandLine &command, DialectRegistry &registry,
                          MlirOptMainConfig config) {
  enableByDefault("mlir-use-nameloc-as-prefix");
  // In local scope the printer leaves out resources as well as aliases, and a
  // reproducer's pipeline is one.
  if (!isBytecode(source) && !source.getBuffer().contains("{-#") &&
      !isGiven("mlir-generate-reproducer") &&
      !isGiven("mlir-pass-pipeline-crash-reproducer"))
    enableByDefault("mlir-print-local-scope");

  DumpStream output(os);
  DumpStream dumps(llvm::errs());
  bool hasNames = isEnabled("mlir-use-nameloc-as-prefix");
  if (hasNames)
    redirectDumps(config, command, dumps);
  config.setPassPipelineSetupFn([plain = config, source](PassManager &passes) {
    passes.addInstrumentation(std::make_unique<NameRecovery>(source));
    if (failed(plain.setupPassPipeline(passes)))
      return failure();
    // An empty nest does nothing, but counts as a pass.
    if (passes.empty())
      passes.nest<func::FuncOp>();
    return success();
  });
  return MlirOptMain(hasNames && !config.shouldEmitBytecode() ? output : os,
                     llvm::MemoryBuffer::getMemBuffer(source), registry,
                     config);
}

} // namespace mlir::grid
