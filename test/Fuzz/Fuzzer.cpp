//===- Fuzzer.cpp - Feeds libFuzzer's bytes to the parsers ----------------===//
//
// `--format=` selects the parsers. Whatever parses and can be printed must
// parse back.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Algorithms/Names.h"
#include "gridloom/Data/Npy.h"
#include "gridloom/Data/Scalar.h"
#include "gridloom/Data/Trace.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Machine/MachineFile.h"
#include "gridloom/Machine/Spelling.h"
#include "gridloom/Onnx/OnnxModel.h"
#include "gridloom/Passes/Passes.h"
#include "gridloom/SingleCore/Text.h"
#include "gridloom/Tiling/Tiling.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::grid;

static void require(bool holds, const char *failure) {
  if (!holds)
    llvm::reportFatalInternalError(failure);
}

/// A context keeps every attribute, so it is replaced now and then.
static MLIRContext &getContext() {
  static std::optional<MLIRContext> context;
  static unsigned uses = 0;
  if (uses++ % 4096 == 0 || !context) {
    DialectRegistry registry;
    registerDialects(registry);
    context.emplace(registry, MLIRContext::Threading::DISABLED);
    context->loadAllAvailableDialects();
    context->getDiagEngine().registerHandler([](Diagnostic &) {});
  }
  return *context;
}

static void fuzzWords(StringRef input, Builder builder) {
  for (Type type : std::initializer_list<Type>{
           builder.getI1Type(), builder.getI16Type(), builder.getI32Type(),
           builder.getIndexType(), builder.getBF16Type(),
           builder.getF64Type()}) {
    llvm::consumeError(parseScalar(input, type).takeError());
    std::optional<HostArray> array =
        llvm::expectedToOptional(readNpy(input, type));
    if (!array)
      continue;
    std::string file;
    llvm::raw_string_ostream os(file);
    writeNpy(os, *array);
    require(llvm::cantFail(readNpy(file, type)).shape == array->shape,
            "an array changed its shape");
    int64_t half = array->getNumWords() / 2;
    require(llvm::cantFail(readNpy(input, type, half, half)).bytes ==
                array->slice(half, half).bytes,
            "a part of an array differs from the whole");
  }
}

static void fuzzTiling(StringRef input) {
  SmallVector<std::string> names = {"i", "j", "k"};
  llvm::consumeError(parseShorthand(input, names).takeError());
  if (auto tiling = llvm::expectedToOptional(Tiling::parse(input, names)))
    require(!llvm::errorToBool(
                Tiling::parse(tiling->print(names), names).takeError()),
            "a printed tiling does not parse");
}

/// These parsers are quick, so each gets every input.
static void fuzzValues(llvm::MemoryBufferRef file, MLIRContext &context) {
  StringRef input = file.getBuffer();
  fuzzWords(input, Builder(&context));
  fuzzTiling(input);
  llvm::consumeError(Geometry::parse(input).takeError());
  llvm::consumeError(Capacity::parse(input).takeError());
  llvm::consumeError(NamedAlgorithm::parse(input).takeError());
  std::ignore = parseExtents(input);
  std::ignore = readTrace(input, [&](SMLoc location, const Twine &) {
    require(location.getPointer() >= input.begin() &&
                location.getPointer() <= input.end(),
            "an error lies outside the trace");
  });
}

static void fuzzMachine(llvm::MemoryBufferRef file, MLIRContext &) {
  llvm::consumeError(MachineFile::parse(file).takeError());
}

static void fuzzIr(llvm::MemoryBufferRef file, MLIRContext &context) {
  auto parse = [&](StringRef text) {
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), SMLoc());
    return parseInput(sources, context);
  };
  if (OwningOpRef<ModuleOp> module = parse(file.getBuffer()))
    require(static_cast<bool>(parse(llvm::to_string(*module->getOperation()))),
            "printed IR does not parse");
}

static void fuzzModel(llvm::MemoryBufferRef file, MLIRContext &context) {
  std::optional<OnnxModel> model = llvm::expectedToOptional(
      OnnxModel::parse(llvm::MemoryBuffer::getMemBuffer(file)));
  if (!model)
    return;
  if (auto module = llvm::expectedToOptional(
          model->import(context, /*readsWeights=*/true)))
    require(succeeded(verify(**module)), "an imported model does not verify");
}

static void fuzzCode(llvm::MemoryBufferRef file, MLIRContext &context) {
  if (OwningOpRef<ModuleOp> module = core::parseText(
          file, /*hasRealInputs=*/file.getBufferSize() % 2 == 0, context))
    require(succeeded(verify(*module)), "parsed code does not verify");
}

static decltype(&fuzzValues) target = nullptr;

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int *count, char ***arguments) {
  for (StringRef argument : ArrayRef(*arguments, *count))
    target = llvm::StringSwitch<decltype(target)>(argument)
                 .Case("--format=values", fuzzValues)
                 .Case("--format=machine", fuzzMachine)
                 .Case("--format=ir", fuzzIr)
                 .Case("--format=onnx", fuzzModel)
                 .Case("--format=code", fuzzCode)
                 .Default(target);
  if (!target)
    llvm::reportFatalUsageError(
        "give --format=values, machine, ir, onnx or code");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // Files and flags end in a zero byte.
  std::string text(reinterpret_cast<const char *>(data), size);
  target(llvm::MemoryBufferRef(text, "input"), getContext());
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
