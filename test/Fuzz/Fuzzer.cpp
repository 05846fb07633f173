//===- Fuzzer.cpp - Feeds libFuzzer's bytes to the parsers ----------------===//
//
// An input goes to each parser whose format it starts like. Whatever parses and
// can be printed must parse back.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Data/Npy.h"
#include "gridloom/Data/Scalar.h"
#include "gridloom/Machine/MachineFile.h"
#include "gridloom/Onnx/OnnxModel.h"
#include "gridloom/Passes/Passes.h"
#include "gridloom/SingleCore/Text.h"
#include "gridloom/Tiling/Tiling.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Verifier.h"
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
  if (auto tiling = llvm::expectedToOptional(Tiling::parse(input, names)))
    require(!llvm::errorToBool(
                Tiling::parse(tiling->print(names), names).takeError()),
            "a printed tiling does not parse");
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

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // Files and flags end in a zero byte.
  std::string text(reinterpret_cast<const char *>(data), size);
  StringRef input = text;
  llvm::MemoryBufferRef file(input, "input");
  MLIRContext &context = getContext();

  fuzzWords(input, Builder(&context));
  fuzzTiling(input);
  llvm::consumeError(Geometry::parse(input).takeError());
  if (input.contains("version:"))
    llvm::consumeError(MachineFile::parse(file).takeError());
  if (input.starts_with("#grid."))
    if (Attribute attribute = parseAttribute(input, &context))
      require(parseAttribute(llvm::to_string(attribute), &context) != nullptr,
              "a printed attribute does not parse");
  // The first field of a model is the version of its format.
  if (input.starts_with("\x08"))
    fuzzModel(file, context);
  if (core::isText(input))
    if (OwningOpRef<ModuleOp> module =
            core::parseText(file, /*hasRealInputs=*/size % 2 == 0, context))
      require(succeeded(verify(*module)), "parsed code does not verify");
  return 0;
}
