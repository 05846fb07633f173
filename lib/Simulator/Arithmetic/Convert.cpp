//===- Convert.cpp - From arith and math to LLVM --------------------------===//

#include "Arithmetic.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Transforms/DialectConversion.h"

namespace mlir::grid {

/// MLIR's passes would fold first, and a folder need not give what its op does:
/// `minnumf(x, inf)` folds to `x`, which is wrong for a NaN.
static LogicalResult convert(ModuleOp module, const ConversionTarget &target,
                             RewritePatternSet patterns) {
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(module, target, std::move(patterns), config);
}

LogicalResult convertArithmetic(ModuleOp module) {
  MLIRContext *context = module.getContext();
  context->loadDialect<arith::ArithDialect, func::FuncDialect,
                       LLVM::LLVMDialect, math::MathDialect>();
  module.walk(expandScalarOp);
  LLVMTypeConverter types(context);

  ConversionTarget intrinsics(*context);
  intrinsics.addLegalDialect<LLVM::LLVMDialect>();
  // These would become `log(1 + x)` and `exp(x) - 1`, which lose a small `x`.
  intrinsics.addLegalOp<math::Log1pOp, math::ExpM1Op>();
  RewritePatternSet toIntrinsics(context);
  populateMathToLLVMConversionPatterns(types, toIntrinsics);

  ConversionTarget calls(*context);
  calls.addLegalDialect<arith::ArithDialect, func::FuncDialect>();
  RewritePatternSet toCalls(context);
  populateMathToLibmConversionPatterns(toCalls);

  ConversionTarget instructions(*context);
  instructions.addLegalDialect<LLVM::LLVMDialect>();
  RewritePatternSet toInstructions(context);
  arith::populateCeilFloorDivExpandOpsPatterns(toInstructions);
  arith::populateArithToLLVMConversionPatterns(types, toInstructions);

  return success(
      succeeded(convert(module, intrinsics, std::move(toIntrinsics))) &&
      succeeded(convert(module, calls, std::move(toCalls))) &&
      succeeded(convert(module, instructions, std::move(toInstructions))));
}

} // namespace mlir::grid
