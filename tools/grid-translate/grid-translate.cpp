//===- grid-translate.cpp - Between MLIR and other formats ----------------===//

#include "Help.h"
#include "Outputs.h"
#include "gridloom/Dialect/Names.h"
#include "gridloom/Gridloom.h"
#include "gridloom/Onnx/OnnxModel.h"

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
};
} // namespace

static llvm::Error importOnnx(const Flags &flags, const CommandLine &command) {
  llvm::Expected<OnnxModel> model = OnnxModel::open(flags.input);
  if (!model)
    return model.takeError();
  for (StringRef argument : flags.arguments)
    if (llvm::Error error =
            model->fix(argument.split('=').first, argument.split('=').second))
      return error;
  Inputs inputs;
  inputs.add(flags.input, command);
  inputs.addData(model->getDataFiles());
  Outputs outputs(std::move(inputs));
  if (flags.output != "-")
    if (llvm::Error error = outputs.addFile(flags.output))
      return error;

  DialectRegistry registry;
  gridloom::registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  auto module = model->import(context, !flags.elidesWeights);
  if (!module)
    return module.takeError();
  auto print = [&](raw_ostream &os) { printReadably(**module, os); };
  if (flags.output == "-")
    print(llvm::outs());
  else if (llvm::Error error = outputs.write(flags.output, print))
    return error;
  return outputs.commit();
}

int main(int argc, char **argv) {
  InitTool init("grid-translate", argc, argv);
  removeLibraryOptions();
  Flags flags;
  cl::ParseCommandLineOptions(argc, argv,
                              "Translates between MLIR and other formats\n");
  llvm::Error error =
      flags.importsOnnx
          ? importOnnx(flags, CommandLine(argc, argv))
          : llvm::createStringError("name a translation: --import-onnx");
  if (!error)
    return EXIT_SUCCESS;
  llvm::WithColor::error(llvm::errs(), "grid-translate")
      << llvm::toString(std::move(error)) << '\n';
  return EXIT_FAILURE;
}
