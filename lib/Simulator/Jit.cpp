//===- Jit.cpp - LLVM IR to code in this process --------------------------===//

#include "Jit.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"

#include <mutex>

namespace mlir::grid {

/// What loops over arrays need, at a fraction of the time of `default<O2>`. No
/// pass looks across a call, on which `hideIntrinsic` relies.
static constexpr StringLiteral kPipeline =
    "function(early-cse,sroa,simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop-mssa(loop-rotate,licm,simple-loop-unswitch<nontrivial>),"
    "loop-unroll<O2;no-partial;no-runtime;no-peeling;no-profile-peeling;"
    "no-upperbound;full-unroll-max=8>,"
    "simplifycfg,early-cse<memssa>,dse,loop-vectorize,"
    "instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm))";

/// Whether the result is whatever the C library gives. LLVM would fold such a
/// call at another precision, or rewrite it: `pow(2, x)` as `exp2(x)`.
static bool isInexact(llvm::Intrinsic::ID intrinsic) {
  using enum llvm::Intrinsic::IndependentIntrinsics;
  return llvm::is_contained({acos, asin, atan, atan2, cos, cosh, exp, exp2, log,
                             log10, log2, pow, sin, sincos, sinh, tan, tanh},
                            intrinsic);
}

/// Sends `call` through a function into which the optimiser does not look.
static void hideIntrinsic(llvm::CallInst &call) {
  llvm::Function *intrinsic = call.getCalledFunction();
  std::string name = ("hidden." + intrinsic->getName()).str();
  call.setCalledFunction(
      call.getModule()->getOrInsertFunction(name, call.getFunctionType()));
  llvm::Function *wrapper = call.getCalledFunction();
  if (!wrapper->isDeclaration())
    return;

  wrapper->setLinkage(llvm::Function::InternalLinkage);
  wrapper->setWillReturn();
  wrapper->setDoesNotAccessMemory();
  wrapper->setDoesNotThrow();
  llvm::IRBuilder<> builder(
      llvm::BasicBlock::Create(call.getContext(), "", wrapper));
  SmallVector<llvm::Value *> arguments(
      llvm::make_pointer_range(wrapper->args()));
  builder.CreateRet(builder.CreateCall(intrinsic, arguments));
}

/// Removes every flag and attribute that lets LLVM change a result. Poison is
/// frozen, since a check that branches on it could be optimised away.
static void pinArithmetic(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (isInexact(function.getIntrinsicID())) {
      for (llvm::User *call : llvm::to_vector(function.users()))
        hideIntrinsic(*cast<llvm::CallInst>(call));
    } else if (function.isDeclaration() && !function.isIntrinsic()) {
      function.addFnAttr(llvm::Attribute::NoBuiltin);
    }

    for (llvm::Instruction &op : llvm::instructions(function)) {
      if (isa<llvm::FPMathOperator>(op))
        op.copyFastMathFlags(llvm::FastMathFlags());
      if (!isa<llvm::BinaryOperator, llvm::CastInst>(op))
        continue;
      op.dropPoisonGeneratingFlags();
      if (llvm::canCreatePoison(cast<llvm::Operator>(&op))) {
        auto *frozen =
            new llvm::FreezeInst(&op, "", std::next(op.getIterator()));
        op.replaceUsesWithIf(
            frozen, [&](llvm::Use &use) { return use.getUser() != frozen; });
      }
    }
  }
}

static void optimize(llvm::Module &module, llvm::TargetMachine &target) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraphs;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&target);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraphs, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, kPipeline));
  passes.run(module, modules);
}

namespace {
/// LLVM prints a remark whenever it does not vectorise a loop as it was asked.
struct OnlyErrors : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    return info.getSeverity() != llvm::DS_Error;
  }
};
} // namespace

Jit::Jit(Location location) : location(location) {
  context.setDiscardValueNames(true);
  context.setDiagnosticHandler(std::make_unique<OnlyErrors>());
}

Jit::~Jit() = default;

FailureOr<std::unique_ptr<Jit>> Jit::create(Location location) {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });

  std::unique_ptr<Jit> jit(new Jit(location));
  auto host = llvm::orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return jit->report(host.takeError());
  host->setRelocationModel(llvm::Reloc::PIC_);
  host->setCodeModel(llvm::CodeModel::Small);
  host->getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  // These extensions convert to bf16 with subnormals flushed to zero.
  if (host->getTargetTriple().isX86())
    host->addFeatures({"-avx512bf16", "-avxneconvert"});
  if (llvm::Error error = host->createTargetMachine().moveInto(jit->target))
    return jit->report(std::move(error));
  if (llvm::Error error =
          llvm::orc::LLJITBuilder()
              .setJITTargetMachineBuilder(*host)
              .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
              .create()
              .moveInto(jit->linker))
    return jit->report(std::move(error));
  return jit;
}

std::unique_ptr<llvm::Module> Jit::createModule() {
  return std::make_unique<llvm::Module>("gridloom", context);
}

LogicalResult Jit::add(std::unique_ptr<llvm::Module> module, Effort effort) {
  module->setTargetTriple(target->getTargetTriple());
  module->setDataLayout(target->createDataLayout());
  pinArithmetic(*module);
  std::string complaint;
  llvm::raw_string_ostream stream(complaint);
  if (llvm::verifyModule(*module, &stream))
    return report(llvm::createStringError(complaint));

  bool full = effort == Effort::Full;
  target->setOptLevel(full ? llvm::CodeGenOptLevel::Default
                           : llvm::CodeGenOptLevel::None);
  target->setFastISel(!full);
  if (full)
    optimize(*module, *target);
  auto object = llvm::orc::SimpleCompiler(*target)(*module);
  if (!object)
    return report(object.takeError());
  return report(linker->addObjectFile(std::move(*object)));
}

void Jit::define(StringRef name, uintptr_t address) {
  llvm::cantFail(linker->getMainJITDylib().define(llvm::orc::absoluteSymbols(
      {{linker->mangleAndIntern(name),
        {llvm::orc::ExecutorAddr(address), llvm::JITSymbolFlags::Exported}}})));
}

FailureOr<void *> Jit::getAddress(StringRef name) {
  auto address = linker->lookup(name);
  if (!address)
    return report(address.takeError());
  return address->toPtr<void *>();
}

LogicalResult Jit::report(llvm::Error error) {
  if (!error)
    return success();
  return emitError(location, "LLVM cannot compile this function: ")
         << llvm::toString(std::move(error));
}

} // namespace mlir::grid
