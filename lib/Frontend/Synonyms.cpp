//===- Synonyms.cpp - Ops that others can stand for -----------------------===//

#include "Source.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::grid::frontend {

/// The op that takes the same operands and needs no attributes, if any.
static StringRef getSynonym(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("index.add", "arith.addi")
      .Case("index.and", "arith.andi")
      .Case("index.casts", "arith.index_cast")
      .Case("index.castu", "arith.index_castui")
      .Case("index.ceildivs", "arith.ceildivsi")
      .Case("index.ceildivu", "arith.ceildivui")
      .Case("index.divs", "arith.divsi")
      .Case("index.divu", "arith.divui")
      .Case("index.floordivs", "arith.floordivsi")
      .Case("index.maxs", "arith.maxsi")
      .Case("index.maxu", "arith.maxui")
      .Case("index.mins", "arith.minsi")
      .Case("index.minu", "arith.minui")
      .Case("index.mul", "arith.muli")
      .Case("index.or", "arith.ori")
      .Case("index.rems", "arith.remsi")
      .Case("index.remu", "arith.remui")
      .Case("index.shl", "arith.shli")
      .Case("index.shrs", "arith.shrsi")
      .Case("index.shru", "arith.shrui")
      .Case("index.sub", "arith.subi")
      .Case("index.xor", "arith.xori")
      .Case("llvm.intr.cos", "math.cos")
      .Case("llvm.intr.exp", "math.exp")
      .Case("llvm.intr.fabs", "math.absf")
      .Case("llvm.intr.log", "math.log")
      .Case("llvm.intr.pow", "math.powf")
      .Case("llvm.intr.sin", "math.sin")
      .Case("llvm.intr.sqrt", "math.sqrt")
      .Default("");
}

/// Nothing else can see the bytes of an allocation that has only one view, so
/// the view is an allocation itself.
static void replaceSoleView(RewriterBase &rewriter, memref::ViewOp view) {
  Operation *bytes = view.getSource().getDefiningOp();
  auto isHarmless = [&](Operation *user) {
    return user == view || isa<memref::DeallocOp>(user);
  };
  if (!isa_and_present<memref::AllocOp, memref::AllocaOp>(bytes) ||
      bytes->getBlock() != view->getBlock() ||
      !llvm::all_of(bytes->getUsers(), isHarmless))
    return;

  ImplicitLocOpBuilder builder(view.getLoc(), rewriter);
  MemRefType type = view.getType();
  Value array = memref::AllocOp::create(builder, type, view.getSizes());
  Value end = arith::ConstantIndexOp::create(
      builder,
      static_cast<int64_t>(DataLayout().getTypeSize(type.getElementType())));
  for (int64_t dim : llvm::seq(type.getRank()))
    end = arith::MulIOp::create(builder, end,
                                memref::DimOp::create(builder, array, dim));
  end = arith::AddIOp::create(builder, end, view.getByteShift());
  Value size = builder.createOrFold<memref::DimOp>(view.getSource(), 0);
  cf::AssertOp::create(
      builder,
      arith::CmpIOp::create(builder, arith::CmpIPredicate::sle, end, size),
      "a view must lie within its allocation");
  rewriter.replaceOp(view, array);
  // The words would otherwise count twice.
  bytes->removeAttr(kDeclaredAttr);
  array.getDefiningOp()->setAttr(kDeclaredAttr, builder.getUnitAttr());
}

void replaceSynonyms(func::FuncOp function) {
  function.getContext()->loadDialect<arith::ArithDialect, math::MathDialect>();
  IRRewriter rewriter(function.getContext());
  function.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    Attribute literal;
    if (StringRef name = getSynonym(op->getName().getStringRef());
        !name.empty()) {
      rewriter.replaceOp(
          op, rewriter.create(op->getLoc(), rewriter.getStringAttr(name),
                              op->getOperands(), op->getResultTypes()));
    } else if (auto comparison = dyn_cast<index::CmpOp>(op)) {
      rewriter.replaceOpWithNewOp<arith::CmpIOp>(
          op,
          *arith::symbolizeCmpIPredicate(stringifyEnum(comparison.getPred())),
          comparison.getLhs(), comparison.getRhs());
    } else if (isa<index::SizeOfOp>(op)) {
      rewriter.replaceOpWithNewOp<arith::ConstantIndexOp>(
          op, IndexType::kInternalStorageBitWidth);
    } else if (isa<index::ConstantOp, index::BoolConstantOp>(op) &&
               matchPattern(op, m_Constant(&literal))) {
      rewriter.replaceOpWithNewOp<arith::ConstantOp>(op,
                                                     cast<TypedAttr>(literal));
    } else if (auto view = dyn_cast<memref::ViewOp>(op)) {
      replaceSoleView(rewriter, view);
    }
  });
}

} // namespace mlir::grid::frontend
