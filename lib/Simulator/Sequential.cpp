//===- Sequential.cpp - Runs a source on one core -------------------------===//

#include "Arguments.h"
#include "Jit.h"
#include "Memory.h"
#include "SequentialModule.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Simulator/Simulator.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/ExecutionEngine/CRunnerUtils.h"
#include "mlir/IR/TypeUtilities.h"

#include <csetjmp>

namespace mlir::grid {

namespace {
/// The host's side of a sequential run. Compiled code calls the static methods,
/// which reach the run in progress on their thread.
class SequentialRun {
public:
  SequentialRun(func::FuncOp function, std::vector<Hazard> hazards)
      : function(function), hazards(std::move(hazards)) {}

  /// Points the external symbols of `module` at the host.
  void link(llvm::Module &module, MutableArrayRef<HostArray> arguments);
  FailureOr<SmallVector<HostArray>> run(void (*entry)());

private:
  [[noreturn]] static void stop();
  [[noreturn]] static void fault(int64_t hazard);
  static void *allocate(size_t bytes);
  static void release(void *block);
  static void takeResult(int64_t k, int64_t rank, void *descriptor);

  struct Block {
    std::unique_ptr<void, decltype(&std::free)> start{nullptr, &std::free};
    size_t bytes = 0;
  };

  static inline thread_local SequentialRun *current = nullptr;

  func::FuncOp function;
  std::vector<Hazard> hazards;
  /// Bufferization may write to the words of a tensor.
  SmallVector<HostArray> tensorCopies;
  SmallVector<HostArray> results;
  DenseMap<void *, Block> heap;
  size_t heapBytes = 0;
  std::jmp_buf exit{};
};
} // namespace

void SequentialRun::stop() {
  // Compiled code has no other way out, and its frames own nothing.
  std::longjmp(current->exit, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
}

void SequentialRun::fault(int64_t hazard) {
  emitError(current->hazards[hazard].location)
      << "the sequential run " << current->hazards[hazard].message;
  stop();
}

void *SequentialRun::allocate(size_t bytes) {
  void *start = bytes <= kMaxSimulatedBytes - current->heapBytes
                    ? std::calloc(std::max<size_t>(bytes, 1), 1)
                    : nullptr;
  if (!start) {
    emitError(current->function.getLoc())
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
void SequentialRun::release(void *block) {
  if (auto found = current->heap.find(block); found != current->heap.end()) {
    current->heapBytes -= found->second.bytes;
    current->heap.erase(found);
  }
}

void SequentialRun::takeResult(int64_t k, int64_t rank, void *descriptor) {
  ::UnrankedMemRefType<char> source{rank, descriptor};
  DynamicMemRefType<char> view(source);
  HostArray &result = current->results.emplace_back(
      getElementTypeOrSelf(current->function.getResultTypes()[k]),
      ArrayRef(view.sizes, rank));

  auto start = reinterpret_cast<intptr_t>(result.bytes.data());
  SmallVector<int64_t> fields = {start, start, 0};
  fields.append(result.shape);
  fields.append(computeStrides(result.shape));
  ::UnrankedMemRefType<char> dest{rank, fields.data()};
  memrefCopy(getWordBytes(result.elementType), &source, &dest);
}

void SequentialRun::link(llvm::Module &module,
                         MutableArrayRef<HostArray> arguments) {
  auto define = [&](StringRef name, auto *address) {
    llvm::GlobalValue *symbol = module.getNamedValue(name);
    if (!symbol)
      return;
    symbol->replaceAllUsesWith(llvm::ConstantExpr::getPointerCast(
        getHostAddress(module.getContext(), address), symbol->getType()));
    symbol->eraseFromParent();
  };
  for (llvm::User *call : module.getFunction(kFaultFunction)->users())
    cast<llvm::CallInst>(call)->setDoesNotReturn();
  define(kFaultFunction, &fault);
  define("malloc", &allocate);
  define("free", &release);
  for (unsigned k : llvm::seq(function.getNumResults()))
    define(SequentialModule::getResultName(k), &takeResult);
  for (auto [k, type, given] :
       llvm::enumerate(function.getArgumentTypes(), arguments)) {
    HostArray &words =
        isa<TensorType>(type) ? tensorCopies.emplace_back(given) : given;
    define(SequentialModule::getArgumentName(k), words.bytes.data());
  }
}

FailureOr<SmallVector<HostArray>> SequentialRun::run(void (*entry)()) {
  current = this;
  if (setjmp(exit) != 0) // NOLINT(modernize-avoid-setjmp-longjmp)
    return failure();
  entry();
  return std::move(results);
}

FailureOr<SmallVector<HostArray>>
runSequentially(func::FuncOp function, MutableArrayRef<HostArray> arguments) {
  if (failed(verifyArguments(function, arguments)))
    return failure();
  for (Type type : function.getResultTypes())
    if (!isWordType(getElementTypeOrSelf(type)) ||
        !(isWordType(type) || isa<MemRefType, RankedTensorType>(type)))
      return emitError(function.getLoc())
             << "expected results that are words or ranked arrays of words, "
                "but found "
             << type;

  FailureOr<std::unique_ptr<Jit>> jit = Jit::create(function.getLoc());
  if (failed(jit))
    return failure();
  FailureOr<SequentialModule> lowered =
      SequentialModule::lower(function, arguments, (*jit)->getContext());
  if (failed(lowered))
    return failure();
  SequentialRun run(function, std::move(lowered->hazards));
  run.link(*lowered->module, arguments);
  if (failed((*jit)->add(std::move(lowered->module), Jit::Effort::Full)))
    return failure();
  FailureOr<void (*)()> entry =
      (*jit)->lookup<void()>(SequentialModule::kEntry);
  if (failed(entry))
    return failure();
  return run.run(*entry);
}

} // namespace mlir::grid
