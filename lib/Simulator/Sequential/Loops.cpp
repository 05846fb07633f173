//===- Loops.cpp - A source as loops over memrefs -------------------------===//

#include "Loops.h"

#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Frontend/Input.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/TensorToLinalg/TensorToLinalgPass.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace mlir::grid {

/// Drops the attributes with which tools annotate ops for one another.
static void dropAnnotations(Operation *op) {
  for (NamedAttribute attribute : llvm::to_vector(op->getDiscardableAttrs()))
    if (attribute.getName().strref().contains('.'))
      op->removeDiscardableAttr(attribute.getName());
  if (auto function = dyn_cast<func::FuncOp>(op)) {
    function.removeArgAttrsAttr();
    function.removeResAttrsAttr();
    function.setNoInline(false);
  } else if (auto call = dyn_cast<func::CallOp>(op)) {
    call.setNoInline(false);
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
    SymbolTable::setSymbolVisibility(
        copy, original == function ? SymbolTable::Visibility::Public
                                   : SymbolTable::Visibility::Private);
    copy->walk(dropAnnotations);
    copy->walk(dropArithmeticFlags);
    renamer.recursivelyReplaceElementsIn(copy);
  }
  return module;
}

/// Where an array lies in the memory of the source's target does not change its
/// values. Strides stay, since views depend on them.
static void dropPlacement(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](MemRefType type) -> Type {
    return MemRefType::get(type.getShape(), type.getElementType(),
                           type.isStrided() ? type.getLayout() : nullptr);
  });
  replacer.addReplacement([](UnrankedMemRefType type) -> Type {
    return UnrankedMemRefType::get(type.getElementType(), /*memorySpace=*/0);
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  module.walk([](Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case<memref::MemorySpaceCastOp, memref::AssumeAlignmentOp>([&](auto) {
          op->replaceAllUsesWith(op->getOperands());
          op->erase();
        })
        .Case<memref::AllocOp, memref::AllocaOp>([](auto allocation) {
          if (allocation.getType().getLayout().isIdentity())
            allocation.getSymbolOperandsMutable().clear();
        })
        .Case([](bufferization::AllocTensorOp allocation) {
          allocation.removeMemorySpaceAttr();
        });
  });
}

/// Leaves only ops that bufferization knows. One that stays is reported later.
static void decomposeAggregates(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  walkAndApplyPatterns(module, std::move(patterns));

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

static LogicalResult bufferize(ModuleOp module) {
  bufferization::OneShotBufferizePassOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.allowReturnAllocsFromLoops = true;
  options.functionBoundaryTypeConversion =
      bufferization::LayoutMapOption::IdentityLayoutMap;
  PassManager passes(module.getContext());
  // Bufferization knows only the loops of `scf`.
  passes.addPass(createLowerAffinePass());
  passes.addPass(createConvertTensorToLinalgPass());
  passes.addPass(bufferization::createOneShotBufferizePass(options));
  passes.addPass(createConvertBufferizationToMemRefPass());
  return passes.run(module);
}

/// The run has one thread, so an atomic update is a plain one.
static void expandUpdate(RewriterBase &rewriter, memref::AtomicRMWOp op) {
  Location loc = op.getLoc();
  Value old =
      memref::LoadOp::create(rewriter, loc, op.getMemref(), op.getIndices());
  Value next = op.getKind() == arith::AtomicRMWKind::assign
                   ? op.getValue()
                   : arith::getReductionOp(op.getKind(), rewriter, loc, old,
                                           op.getValue());
  memref::StoreOp::create(rewriter, loc, next, op.getMemref(), op.getIndices());
  rewriter.replaceOp(op, old);
}

/// MLIR's passes for this would also fold every op that they meet. An op that
/// stays is lowered or reported later.
static void expandIntoLoops(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    TypeSwitch<Operation *>(op)
        .Case([&](linalg::LinalgOp structured) {
          if (succeeded(linalg::linalgOpToLoops(rewriter, structured)))
            rewriter.eraseOp(op);
        })
        .Case([&](scf::ForallOp loop) {
          (void)scf::forallToForLoop(rewriter, loop);
        })
        .Case([&](scf::ParallelOp loop) {
          (void)scf::parallelForToNestedFors(rewriter, loop);
        })
        .Case(
            [&](memref::AtomicRMWOp update) { expandUpdate(rewriter, update); })
        .Case([&](memref::AllocaScopeOp scope) {
          Block &body = scope.getBodyRegion().front();
          Operation *end = body.getTerminator();
          rewriter.inlineBlockBefore(&body, op);
          rewriter.replaceOp(op, end->getOperands());
          rewriter.eraseOp(end);
        })
        .Case([&](memref::DimOp dim) {
          rewriter.replaceOp(
              dim, rewriter.createOrFold<memref::DimOp>(
                       dim.getLoc(), dim.getSource(), dim.getIndex()));
        });
  });
}

LogicalResult inlineAll(ModuleOp module) {
  PassManager passes(module.getContext());
  // By default the inliner would canonicalise.
  passes.addPass(createInlinerPass({}, [](OpPassManager &) {}));
  return passes.run(module);
}

OwningOpRef<ModuleOp> copyAsLoops(func::FuncOp function) {
  function.getContext()
      ->loadDialect<affine::AffineDialect, arith::ArithDialect,
                    linalg::LinalgDialect, LLVM::LLVMDialect, math::MathDialect,
                    memref::MemRefDialect, scf::SCFDialect,
                    tensor::TensorDialect>();
  OwningOpRef<ModuleOp> module = copyReachable(function);
  if (!module)
    return nullptr;
  makeConstantsDense(*module);
  for (auto each : module->getOps<func::FuncOp>())
    if (failed(lowerTosa(each)))
      return {};
  dropPlacement(*module);
  decomposeAggregates(*module);
  if (failed(bufferize(*module)) || failed(inlineAll(*module)))
    return nullptr;
  expandIntoLoops(*module);
  PassManager passes(module->getContext());
  passes.addPass(createLowerAffinePass());
  if (failed(passes.run(*module)))
    return nullptr;
  return module;
}

} // namespace mlir::grid
