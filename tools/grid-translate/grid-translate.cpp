//===- grid-translate.cpp - Between MLIR and other formats ----------------===//

#include "Help.h"
#include "Outputs.h"
#include "gridloom/Dialect/Names.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Gridloom.h"
#include "gridloom/Onnx/OnnxModel.h"
#include "gridloom/Passes/Translate.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::grid;
namespace cl = llvm::cl;

namespace {
struct Flags {
  cl::opt<std::string> input{cl::Positional, cl::desc("<file>"), cl::init("-")};
  cl::opt<std::string> output{"o", cl::value_desc("file"), cl::init("-"),
                              cl::desc("Write here, not to standard output")};
  cl::opt<bool> importsOnnx{
      "import-onnx", cl::desc("Turn an ONNX model into linalg on tensors")};
  cl::list<std::string> arguments{
      "arg", cl::value_desc("name=size"),
      cl::desc("Fix a symbolic dimension, or the extents of an input")};
  cl::opt<bool> elidesWeights{
      "elide-weights", cl::desc("Leave out the data of large constants")};
  cl::opt<bool> exportsC{"grid-to-c",
                         cl::desc("Turn a message program into C for MPI")};
  cl::opt<std::string> entry{"entry", cl::value_desc("name"),
                             cl::desc("The function, where there are several")};
};
} // namespace

static llvm::Error writeOutput(const Flags &flags, Inputs inputs,
                               function_ref<void(raw_ostream &)> print) {
  if (flags.output == "-") {
    print(llvm::outs());
    return llvm::Error::success();
  }
  Outputs outputs(std::move(inputs));
  if (llvm::Error error = outputs.addFile(flags.output))
    return error;
  if (llvm::Error error = outputs.write(flags.output, print))
    return error;
  return outputs.commit();
}

static llvm::Error importOnnx(const Flags &flags, Inputs inputs,
                              MLIRContext &context) {
  llvm::Expected<OnnxModel> model = OnnxModel::open(flags.input);
  if (!model)
    return model.takeError();
  for (StringRef argument : flags.arguments)
    if (llvm::Error error =
            model->fix(argument.split('=').first, argument.split('=').second))
      return error;
  inputs.addData(model->getDataFiles());
  auto module = model->import(context, !flags.elidesWeights);
  if (!module)
    return module.takeError();
  return writeOutput(flags, std::move(inputs),
                     [&](raw_ostream &os) { printReadably(**module, os); });
}

static llvm::Error exportC(const Flags &flags, Inputs inputs,
                           MLIRContext &context) {
  auto file = readSource(flags.input);
  if (!file)
    return file.takeError();
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*file), SMLoc());
  SourceMgrDiagnosticHandler handler(sources, &context);
  OwningOpRef<ModuleOp> module = parseInput(sources, context);
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (!module || failed(translateToC(*module, flags.entry, stream)))
    return llvm::createStringError("no C was written");
  return writeOutput(flags, std::move(inputs),
                     [&](raw_ostream &os) { os << text; });
}

static llvm::Error translate(const Flags &flags, const CommandLine &command) {
  if (flags.importsOnnx == flags.exportsC)
    return llvm::createStringError(
        "name one translation: --import-onnx or --grid-to-c");
  for (const cl::Option *flag : std::initializer_list<const cl::Option *>{
           std::addressof(flags.arguments), &flags.elidesWeights, &flags.entry})
    if (flag->getNumOccurrences() > 0 &&
        (flag == &flags.entry) != flags.exportsC)
      return llvm::createStringError(
          "--" + flag->ArgStr + " is for the other translation; leave it out");
  Inputs inputs;
  inputs.add(flags.input, command);
  DialectRegistry registry;
  gridloom::registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  return (flags.exportsC ? exportC : importOnnx)(flags, std::move(inputs),
                                                 context);
}

int main(int argc, char **argv) {
  InitTool init("grid-translate", argc, argv);
  removeLibraryOptions();
  Flags flags;
  cl::ParseCommandLineOptions(argc, argv,
                              "Translates between MLIR and other formats\n");
  llvm::Error error = translate(flags, CommandLine(argc, argv));
  if (!error)
    return EXIT_SUCCESS;
  llvm::WithColor::error(llvm::errs(), "grid-translate")
      << llvm::toString(std::move(error)) << '\n';
  return EXIT_FAILURE;
}
