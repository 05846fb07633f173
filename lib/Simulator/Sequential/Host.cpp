//===- Host.cpp - The host's side of a sequential run ---------------------===//

#include "Host.h"

#include "../Jit.h"
#include "../Memory.h"
#include "Entry.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/ExecutionEngine/CRunnerUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/Module.h"

#include <csetjmp>

namespace mlir::grid {

namespace {
/// Compiled code calls the static methods, which reach the run in progress on
/// their thread.
class Host {
public:
  Host(Location location, ArrayRef<FaultSite> faultSites,
       const std::map<unsigned, Type> &outputs)
      : location(location), faultSites(faultSites), outputs(outputs) {}

  /// Points the external symbols at the host.
  void link(Jit &jit, MutableArrayRef<HostArray> arguments);
  FailureOr<OutputArrays> run(void (*entry)());

private:
  [[noreturn]] static void stop();
  [[noreturn]] static void fault(int64_t site);
  static void *allocate(size_t bytes);
  static void release(void *block);
  static void takeOutput(int64_t k, int64_t rank, void *descriptor);

  struct Block {
    std::unique_ptr<void, decltype(&std::free)> start{nullptr, &std::free};
    size_t bytes = 0;
  };

  static inline thread_local Host *current = nullptr;

  Location location;
  ArrayRef<FaultSite> faultSites;
  const std::map<unsigned, Type> &outputs;
  OutputArrays outcome;
  DenseMap<void *, Block> heap;
  size_t heapBytes = 0;
  std::jmp_buf exit{};
};
} // namespace

void Host::stop() {
  // Compiled code has no other way out, and its frames own nothing.
  std::longjmp(current->exit, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
}

void Host::fault(int64_t site) {
  emitError(current->faultSites[site].location)
      << "the sequential run " << current->faultSites[site].message;
  stop();
}

void *Host::allocate(size_t bytes) {
  void *start = bytes <= kMaxSimulatedBytes - current->heapBytes
                    ? std::calloc(std::max<size_t>(bytes, 1), 1)
                    : nullptr;
  if (!start) {
    emitError(current->location)
        << "the sequential run is out of memory, of which it may use "
        << (kMaxSimulatedBytes >> 30) << " GiB; skip it with --no-check";
    stop();
  }
  Block &block = current->heap[start];
  block.start.reset(start);
  block.bytes = bytes;
  current->heapBytes += bytes;
  return start;
}

/// A source may also free an argument, which is not the run's to free.
void Host::release(void *block) {
  if (auto found = current->heap.find(block); found != current->heap.end()) {
    current->heapBytes -= found->second.bytes;
    current->heap.erase(found);
  }
}

void Host::takeOutput(int64_t k, int64_t rank, void *descriptor) {
  ::UnrankedMemRefType<char> source{rank, descriptor};
  DynamicMemRefType<char> view(source);
  ArrayRef<int64_t> extents(view.sizes, rank);
  Type word = current->outputs.at(k);
  SmallVector<int64_t> shape(extents);
  int64_t lanes = 1;
  if (auto tracked = dyn_cast<VectorType>(word))
    lanes = shape.emplace_back(tracked.getNumElements());
  HostArray &output =
      current->outcome.try_emplace(k, getElementTypeOrSelf(word), shape)
          .first->second;

  auto start = reinterpret_cast<intptr_t>(output.bytes.data());
  SmallVector<int64_t> fields = {start, start, 0};
  llvm::append_range(fields, extents);
  fields.append(computeStrides(extents));
  ::UnrankedMemRefType<char> dest{rank, fields.data()};
  memrefCopy(lanes * getWordBytes(output.elementType), &source, &dest);
}

// Each argument stays a global of its own, so LLVM knows that none overlap.
void Host::link(Jit &jit, MutableArrayRef<HostArray> arguments) {
  jit.define(kFaultFunction, &fault);
  jit.define("malloc", &allocate);
  jit.define("free", &release);
  for (unsigned k : llvm::make_first_range(outputs))
    jit.define(getOutputSymbol(k), &takeOutput);
  for (auto [k, given] : llvm::enumerate(arguments))
    jit.define(getArgumentSymbol(k), given.bytes.data());
}

FailureOr<OutputArrays> Host::run(void (*entry)()) {
  current = this;
  if (setjmp(exit) != 0) // NOLINT(modernize-avoid-setjmp-longjmp)
    return failure();
  entry();
  return std::move(outcome);
}

FailureOr<OutputArrays> execute(ModuleOp module, ArrayRef<FaultSite> faultSites,
                                MutableArrayRef<HostArray> arguments,
                                const std::map<unsigned, Type> &outputs) {
  FailureOr<std::unique_ptr<Jit>> jit = Jit::create(module.getLoc());
  if (failed(jit))
    return failure();
  registerBuiltinDialectTranslation(*module.getContext());
  registerLLVMDialectTranslation(*module.getContext());
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(module, (*jit)->getContext());
  if (!translated)
    return failure();
  if (llvm::Function *fault = translated->getFunction(kFaultFunction))
    fault->setDoesNotReturn();
  if (llvm::Function *allocate = translated->getFunction("malloc"))
    allocate->setReturnDoesNotAlias();
  Host host(module.getLoc(), faultSites, outputs);
  host.link(**jit, arguments);
  if (failed((*jit)->add(std::move(translated), Jit::Effort::Full)))
    return failure();
  FailureOr<void (*)()> entry = (*jit)->lookup<void()>(kEntryFunction);
  if (failed(entry))
    return failure();
  return host.run(*entry);
}

} // namespace mlir::grid
