//===- SequentialModule.cpp - A source as an LLVM module ------------------===//

#include "SequentialModule.h"

#include "mlir/Conversion/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"

namespace mlir::grid {

/// Drops the attributes with which tools annotate ops for one another.
static void dropAnnotations(Operation *op) {
  for (NamedAttribute attribute : llvm::to_vector(op->getDiscardableAttrs()))
    if (attribute.getName().strref().contains('.'))
      op->removeDiscardableAttr(attribute.getName());
  if (auto function = dyn_cast<func::FuncOp>(op)) {
    function.removeArgAttrsAttr();
    function.removeResAttrsAttr();
  }
}

/// Keeps the source's symbols apart from those of the C library.
static std::string getCopyName(StringRef name) {
  return ("source." + name).str();
}

/// A module of `function`, which comes first, and all that it refers to.
static OwningOpRef<ModuleOp> copyReachable(func::FuncOp function) {
  SymbolTable symbols(function->getParentOp());
  SetVector<Operation *> reached;
  reached.insert(function);
  AttrTypeReplacer renamer;
  renamer.addReplacement([&](FlatSymbolRefAttr reference) {
    if (Operation *symbol = symbols.lookup(reference.getAttr()))
      reached.insert(symbol);
    return FlatSymbolRefAttr::get(function.getContext(),
                                  getCopyName(reference.getValue()));
  });

  OwningOpRef<ModuleOp> module = ModuleOp::create(function.getLoc());
  for (size_t next = 0; next < reached.size();) {
    Operation *original = reached[next++];
    StringRef name = SymbolTable::getSymbolName(original);
    auto callee = dyn_cast<FunctionOpInterface>(original);
    auto global = dyn_cast<memref::GlobalOp>(original);
    if ((callee && callee.isExternal()) || (global && global.isExternal())) {
      emitError(original->getLoc())
          << "the sequential run needs a definition of '" << name << "'";
      return nullptr;
    }
    Operation *copy = original->clone();
    module->push_back(copy);
    SymbolTable::setSymbolName(copy, getCopyName(name));
    copy->walk(dropAnnotations);
    renamer.recursivelyReplaceElementsIn(copy);
  }
  return module;
}

/// A new array of `shape` that has the layout of `type`. Strides that the type
/// leaves open are chosen so that no words coincide.
static FailureOr<Value> allocateStrided(ImplicitLocOpBuilder &builder,
                                        MemRefType type,
                                        ArrayRef<int64_t> shape) {
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (failed(type.getStridesAndOffset(strides, offset)))
    return emitError(builder.getLoc())
           << "the sequential run needs a strided layout, but found " << type;
  // The words before the first element, and those from it on.
  int64_t before = 0;
  int64_t after = 1;
  auto cover = [&](int64_t extent, int64_t stride) {
    (stride < 0 ? before : after) +=
        std::abs(stride) * std::max<int64_t>(extent - 1, 0);
  };
  for (auto [extent, stride] : llvm::zip_equal(shape, strides))
    if (ShapedType::isStatic(stride))
      cover(extent, stride);
  for (size_t k : llvm::reverse(llvm::seq(shape.size()))) {
    if (ShapedType::isDynamic(strides[k])) {
      strides[k] = before + after;
      cover(shape[k], strides[k]);
    }
  }
  if (ShapedType::isDynamic(offset))
    offset = before;
  if (offset < before)
    return emitError(builder.getLoc())
           << "the layout of " << type << " reaches before its allocation";

  Value flat = memref::AllocOp::create(
      builder, MemRefType::get({offset + after}, type.getElementType(),
                               AffineMap(), type.getMemorySpace()));
  MemRefType view = MemRefType::Builder(type).setShape(shape).setLayout(
      StridedLayoutAttr::get(builder.getContext(), offset, strides));
  return memref::ReinterpretCastOp::create(builder, view, flat, offset, shape,
                                           strides)
      .getResult();
}

/// Adds the entry, which calls the bufferized `function`.
static LogicalResult addEntry(func::FuncOp function,
                              ArrayRef<HostArray> arguments) {
  auto top =
      ImplicitLocOpBuilder::atBlockEnd(function.getLoc(), function->getBlock());
  auto entry = func::FuncOp::create(top, SequentialModule::kEntry,
                                    top.getFunctionType({}, {}));
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(top.getLoc(), entry.addEntryBlock());

  SmallVector<Value> operands;
  SmallVector<std::pair<Value, Value>> copies;
  for (auto [k, type, given] :
       llvm::enumerate(function.getArgumentTypes(), arguments)) {
    auto array = dyn_cast<MemRefType>(type);
    auto plain = MemRefType::get(given.shape, given.elementType, AffineMap(),
                                 array ? array.getMemorySpace() : nullptr);
    std::string name = SequentialModule::getArgumentName(k);
    memref::GlobalOp::create(top, name, /*sym_visibility=*/nullptr, plain,
                             /*initial_value=*/nullptr, /*constant=*/false,
                             /*alignment=*/nullptr);
    Value words = memref::GetGlobalOp::create(builder, plain, name);
    if (!array) {
      operands.push_back(memref::LoadOp::create(builder, words, ValueRange()));
      continue;
    }
    if (!array.getLayout().isIdentity()) {
      FailureOr<Value> strided = allocateStrided(builder, array, given.shape);
      if (failed(strided))
        return failure();
      memref::CopyOp::create(builder, words, *strided);
      copies.emplace_back(*strided, words);
      words = *strided;
    }
    operands.push_back(memref::CastOp::create(builder, array, words));
  }

  auto call = func::CallOp::create(builder, function, operands);
  for (auto [strided, words] : copies)
    memref::CopyOp::create(builder, strided, words);
  for (OpResult result : call->getOpResults()) {
    Value words = result;
    if (!isa<MemRefType>(result.getType())) {
      words = memref::AllocaOp::create(builder,
                                       MemRefType::get({}, words.getType()));
      memref::StoreOp::create(builder, result, words, ValueRange());
    }
    auto type = cast<MemRefType>(words.getType());
    Type unranked =
        UnrankedMemRefType::get(type.getElementType(), type.getMemorySpace());
    unsigned k = result.getResultNumber();
    auto taker = func::FuncOp::create(
        top, SequentialModule::getResultName(k),
        top.getFunctionType({top.getI64Type(), unranked}, {}));
    taker.setPrivate();
    func::CallOp::create(
        builder, taker,
        ValueRange{arith::ConstantIntOp::create(builder, k, 64),
                   memref::CastOp::create(builder, unranked, words)});
  }
  func::ReturnOp::create(builder);
  return success();
}

/// No pass of MLIR's lowers these ops. One that stays is reported later.
static void decomposeAggregates(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](DestinationStyleOpInterface writer) {
    if (!writer.hasPureTensorSemantics())
      return;
    rewriter.setInsertionPoint(writer);
    if (auto pack = dyn_cast<linalg::PackOp>(*writer)) {
      (void)linalg::lowerPack(rewriter, pack);
    } else if (auto unpack = dyn_cast<linalg::UnPackOp>(*writer)) {
      (void)linalg::lowerUnPack(rewriter, unpack);
    } else if (auto softmax = dyn_cast<linalg::SoftmaxOp>(*writer)) {
      if (auto results = softmax.decomposeOperation(rewriter);
          succeeded(results))
        rewriter.replaceOp(softmax, *results);
    }
  });
}

static LogicalResult lowerToLoops(ModuleOp module) {
  decomposeAggregates(module);
  bufferization::OneShotBufferizePassOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.allowReturnAllocsFromLoops = true;
  options.functionBoundaryTypeConversion =
      bufferization::LayoutMapOption::IdentityLayoutMap;
  PassManager passes(module.getContext());
  // Bufferization knows only the loops of `scf`.
  passes.addPass(createLowerAffinePass());
  passes.addPass(createConvertElementwiseToLinalgPass());
  passes.addPass(createConvertTensorToLinalgPass());
  passes.addPass(bufferization::createOneShotBufferizePass(options));
  passes.addPass(createConvertBufferizationToMemRefPass());
  passes.addPass(createConvertLinalgToLoopsPass());
  passes.addPass(memref::createExpandStridedMetadataPass());
  passes.addPass(createLowerAffinePass());
  return passes.run(module);
}

static LogicalResult lowerToLLVM(ModuleOp module) {
  PassManager passes(module.getContext());
  passes.addPass(createSCFToControlFlowPass());
  passes.addPass(createConvertMathToLLVMPass());
  passes.addPass(createConvertMathToLibmPass());
  passes.addPass(createConvertToLLVMPass());
  passes.addPass(createReconcileUnrealizedCastsPass());
  return passes.run(module);
}

FailureOr<SequentialModule>
SequentialModule::lower(func::FuncOp function, ArrayRef<HostArray> arguments,
                        llvm::LLVMContext &context) {
  MLIRContext &source = *function.getContext();
  source.loadDialect<arith::ArithDialect, memref::MemRefDialect,
                     scf::SCFDialect>();
  registerBuiltinDialectTranslation(source);
  registerLLVMDialectTranslation(source);
  OwningOpRef<ModuleOp> module = copyReachable(function);
  if (!module || failed(lowerToLoops(*module)))
    return failure();
  SequentialModule result;
  result.hazards = addGuards(*module);
  auto copy =
      module->lookupSymbol<func::FuncOp>(getCopyName(function.getName()));
  if (failed(addEntry(copy, arguments)) || failed(verify(*module)) ||
      failed(lowerToLLVM(*module)))
    return failure();
  result.module = translateModuleToLLVMIR(*module, context);
  if (!result.module)
    return failure();
  return result;
}

} // namespace mlir::grid
