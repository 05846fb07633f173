//===- CoreOperators.cpp - The instructions of a single core --------------===//

#include "CoreOperators.h"

#include "gridloom/Dialect/Word.h"

namespace mlir::grid::core {

uint64_t Scalar::convertTo(Type other) const {
  if (type == other)
    return bits;
  if (other.isF64())
    return std::bit_cast<uint64_t>(
        static_cast<double>(static_cast<int64_t>(bits)));
  if (!type.isF64())
    return other.isInteger(1) ? static_cast<uint64_t>(bits != 0) : bits;
  APFloat number(std::bit_cast<double>(bits));
  if (other.isInteger(1))
    return static_cast<uint64_t>(!number.isZero());
  APSInt whole(64, /*isUnsigned=*/false);
  bool isExact = false;
  number.convertToInteger(whole, APFloat::rmTowardZero, &isExact);
  return whole.getZExtValue();
}

bool precedes(Type type, uint64_t a, uint64_t b) {
  unsigned width = getWordWidth(type);
  auto real = dyn_cast<FloatType>(type);
  if (!real)
    return width == 1
               ? a < b
               : llvm::SignExtend64(a, width) < llvm::SignExtend64(b, width);
  APFloat x(real.getFloatSemantics(), APInt(width, a));
  APFloat y(real.getFloatSemantics(), APInt(width, b));
  if (x.isNaN() || y.isNaN())
    return !x.isNaN();
  return x.isNegative() == y.isNegative() ? x < y : x.isNegative();
}

/// Defines a function from the bits of up to three words to those of a result.
static void define(llvm::Module &module, const Twine &name, Operation *op,
                   unsigned result, const ScalarOps &scalarOps) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Type *bits = builder.getInt64Ty();
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(bits, {bits, bits, bits}, /*isVarArg=*/false),
      llvm::Function::ExternalLinkage, name, module);
  builder.SetInsertPoint(
      llvm::BasicBlock::Create(module.getContext(), "", function));
  SmallVector<llvm::Value *> operands;
  for (auto [argument, type] :
       llvm::zip(function->args(), op->getOperandTypes())) {
    llvm::Value *word =
        builder.CreateTrunc(&argument, builder.getIntNTy(getWordWidth(type)));
    if (auto real = dyn_cast<FloatType>(type))
      word = builder.CreateBitCast(
          word, llvm::Type::getFloatingPointTy(module.getContext(),
                                               real.getFloatSemantics()));
    operands.push_back(word);
  }
  llvm::Value *word = scalarOps.emit(op, operands, builder)[result];
  word = builder.CreateBitCast(
      word, builder.getIntNTy(getWordWidth(op->getResult(result).getType())));
  builder.CreateRet(builder.CreateZExt(word, bits));
}

LogicalResult Operators::compile(CoreOp code) {
  OwningOpRef<ModuleOp> holder = ModuleOp::create(code.getLoc());
  SmallVector<std::pair<Opcode, Operation *>> prototypes;
  for (ComputeOp op : code.getOps<ComputeOp>()) {
    Opcode opcode = Opcode::of(op);
    if (operators.try_emplace(opcode.getKey()).second &&
        !llvm::is_contained({Opcode::kPrecedes, Opcode::kNot},
                            opcode.name.strref()))
      prototypes.emplace_back(
          opcode, opcode.instantiate(*holder->getBody(), op.getLoc()));
  }
  FailureOr<std::unique_ptr<Jit>> created = Jit::create(code.getLoc());
  if (failed(created))
    return failure();
  jit = std::move(*created);
  FailureOr<ScalarOps> scalarOps =
      ScalarOps::convert(*holder, jit->getContext());
  if (failed(scalarOps))
    return failure();

  auto getName = [](size_t number) {
    return "operator" + std::to_string(number);
  };
  std::unique_ptr<llvm::Module> module = jit->createModule();
  for (auto [number, prototype] : llvm::enumerate(prototypes))
    define(*module, getName(number), prototype.second, prototype.first.result,
           *scalarOps);
  if (failed(jit->add(std::move(module), Jit::Effort::Least)))
    return failure();
  for (auto [number, prototype] : llvm::enumerate(prototypes)) {
    FailureOr<Function *> function = jit->lookup<Function>(getName(number));
    if (failed(function))
      return failure();
    operators[prototype.first.getKey()] = {*function,
                                           getDivision(prototype.second)};
  }
  return success();
}

FailureOr<Scalar> Operators::apply(ComputeOp op,
                                   ArrayRef<Scalar> operands) const {
  Opcode opcode = Opcode::of(op);
  auto [function, division] = operators.at(opcode.getKey());
  std::array<uint64_t, 3> bits = {};
  for (auto [own, operand, type] :
       llvm::zip(bits, operands, opcode.signature.getInputs()))
    own = operand.convertTo(type);
  Type type = opcode.signature.getInput(0);
  if (division != Division::None && bits[1] == 0)
    return emitError(op.getLoc(), "the core ") << kDivisionByZero;
  if (unsigned width = getWordWidth(type);
      division == Division::Signed && bits[0] == uint64_t{1} << (width - 1) &&
      bits[1] == llvm::maxUIntN(width))
    return emitError(op.getLoc(), "the core ") << kDivisionOverflow;
  if (!function && opcode.name == Opcode::kNot)
    return Scalar{~bits[0] & llvm::maxUIntN(getWordWidth(type)), type};
  return Scalar{function
                    ? function(bits[0], bits[1], bits[2])
                    : static_cast<uint64_t>(precedes(type, bits[0], bits[1])),
                opcode.getResultType()};
}

} // namespace mlir::grid::core
