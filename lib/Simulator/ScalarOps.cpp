//===- ScalarOps.cpp - LLVM IR for arith and math ops ---------------------===//

#include "ScalarOps.h"

#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVMPass.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"

namespace mlir::grid {

static FunctionType getSignature(Operation *op) {
  return FunctionType::get(op->getContext(), op->getOperandTypes(),
                           op->getResultTypes());
}

static std::string getBodyName(size_t number) {
  return "op" + std::to_string(number);
}

/// A module with a function for each op. The line of its location is the op's
/// index in `ops`.
static std::string printBodies(MLIRContext *context,
                               ArrayRef<Operation *> ops) {
  OpBuilder builder(context);
  OwningOpRef<ModuleOp> module = ModuleOp::create(builder.getUnknownLoc());
  for (auto [number, op] : llvm::enumerate(ops)) {
    Location location = FileLineColLoc::get(context, "ops", number, 0);
    builder.setInsertionPointToEnd(module->getBody());
    auto body = func::FuncOp::create(builder, location, getBodyName(number),
                                     getSignature(op));
    builder.setInsertionPointToEnd(body.addEntryBlock());
    Operation *copy = builder.clone(*op);
    copy->setOperands(body.getArguments());
    copy->setDiscardableAttrs(builder.getDictionaryAttr({}));
    copy->setLoc(location);
    func::ReturnOp::create(builder, location, copy->getResults());
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  module->print(stream, OpPrintingFlags().enableDebugInfo().assumeVerified());
  return text;
}

/// The conversion has a context of its own, because the simulator may run
/// inside a pass, where the program's context must not load dialects.
static std::unique_ptr<llvm::Module>
convertBodies(Operation *root, ArrayRef<Operation *> ops,
              llvm::LLVMContext &llvmContext) {
  DialectRegistry registry;
  registry.insert<arith::ArithDialect, func::FuncDialect, math::MathDialect>();
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  Operation *culprit = root;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (auto line = dyn_cast<FileLineColLoc>(diagnostic.getLocation());
        line && line.getFilename() == "ops")
      culprit = ops[line.getLine()];
  });

  PassManager passes(&context);
  passes.addPass(createConvertFuncToLLVMPass());
  passes.addPass(createReconcileUnrealizedCastsPass());
  auto module = parseSourceString<ModuleOp>(
      printBodies(root->getContext(), ops), &context);
  std::unique_ptr<llvm::Module> result;
  if (module && succeeded(convertArithmetic(*module)) &&
      succeeded(passes.run(*module)))
    result = translateModuleToLLVMIR(*module, llvmContext);
  if (!result)
    culprit->emitOpError("cannot be simulated, since MLIR does not convert it "
                         "to LLVM; write it with simpler ops");
  return result;
}

FailureOr<ScalarOps> ScalarOps::convert(Operation *root,
                                        llvm::LLVMContext &context) {
  DenseMap<std::tuple<OperationName, Attribute, Type>, size_t> numbers;
  SmallVector<Operation *> distinct;
  SmallVector<std::pair<Operation *, size_t>> all;
  root->walk([&](Operation *op) {
    if (!isScalarOp(op) || isa<arith::ConstantOp>(op))
      return;
    auto [entry, isNew] = numbers.try_emplace(
        {op->getName(), op->getPropertiesAsAttribute(), getSignature(op)},
        distinct.size());
    if (isNew)
      distinct.push_back(op);
    all.emplace_back(op, entry->second);
  });

  ScalarOps result;
  result.module = convertBodies(root, distinct, context);
  if (!result.module)
    return failure();
  for (auto [op, number] : all)
    result.bodies[op] = result.module->getFunction(getBodyName(number));
  return result;
}

SmallVector<llvm::Value *> ScalarOps::emit(Operation *op,
                                           ArrayRef<llvm::Value *> operands,
                                           llvm::IRBuilderBase &builder) const {
  llvm::Function *body = bodies.at(op);
  llvm::Module *into = builder.GetInsertBlock()->getModule();
  llvm::SmallDenseMap<llvm::Value *, llvm::Value *, 8> copies;
  for (auto [argument, operand] : llvm::zip_equal(body->args(), operands))
    copies[&argument] = operand;
  auto getCopy = [&](llvm::Value *value) -> llvm::Value * {
    if (auto *callee = dyn_cast<llvm::Function>(value))
      return into
          ->getOrInsertFunction(callee->getName(), callee->getFunctionType(),
                                callee->getAttributes())
          .getCallee();
    return copies.lookup_or(value, value);
  };

  llvm::BasicBlock &block = body->getEntryBlock();
  for (llvm::Instruction &original : llvm::drop_end(block)) {
    llvm::Instruction *copy = builder.Insert(original.clone());
    for (llvm::Use &use : copy->operands())
      use.set(getCopy(use.get()));
    copies[&original] = copy;
  }
  llvm::Value *returned = getCopy(block.getTerminator()->getOperand(0));
  if (op->getNumResults() == 1)
    return {returned};
  return llvm::map_to_vector(llvm::seq(op->getNumResults()), [&](unsigned k) {
    return builder.CreateExtractValue(returned, k);
  });
}

} // namespace mlir::grid
