//===- Jit.h - LLVM IR to code in this process ------------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_SIMULATOR_JIT_H
#define GRIDLOOM_LIB_SIMULATOR_JIT_H

#include "mlir/IR/Location.h"
#include "llvm/IR/IRBuilder.h"

#include <memory>

namespace llvm {
class TargetMachine;
namespace orc {
class LLJIT;
} // namespace orc
} // namespace llvm

namespace mlir::grid {

/// Compiles modules for the host. Whatever the effort, arithmetic gives the
/// bits that it gives without optimisation.
class Jit {
public:
  enum class Effort : uint8_t { Least, Full };

  /// Failures of LLVM, now or later, are reported at `location`.
  static FailureOr<std::unique_ptr<Jit>> create(Location location);
  ~Jit();

  llvm::LLVMContext &getContext() { return context; }
  std::unique_ptr<llvm::Module> createModule();
  LogicalResult add(std::unique_ptr<llvm::Module> module, Effort effort);

  /// Gives an external symbol of the modules an address in this process.
  template <typename T>
  void define(StringRef name, T *pointer) {
    define(name, reinterpret_cast<uintptr_t>(pointer));
  }

  template <typename Function>
  FailureOr<Function *> lookup(StringRef name) {
    FailureOr<void *> address = getAddress(name);
    if (failed(address))
      return failure();
    return reinterpret_cast<Function *>(*address);
  }

private:
  explicit Jit(Location location);
  void define(StringRef name, uintptr_t address);
  FailureOr<void *> getAddress(StringRef name);
  LogicalResult report(llvm::Error error);

  Location location;
  llvm::LLVMContext context;
  std::unique_ptr<llvm::TargetMachine> target;
  std::unique_ptr<llvm::orc::LLJIT> linker;
};

/// The address of an object or function of this process, as a constant.
template <typename T>
llvm::Constant *getHostAddress(llvm::LLVMContext &context, T *pointer) {
  return llvm::ConstantExpr::getIntToPtr(
      llvm::ConstantInt::get(llvm::Type::getInt64Ty(context),
                             reinterpret_cast<uintptr_t>(pointer)),
      llvm::PointerType::getUnqual(context));
}

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_SIMULATOR_JIT_H
