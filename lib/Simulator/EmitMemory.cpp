//===- EmitMemory.cpp - Loads, stores and sends as LLVM IR ----------------===//

#include "Emitter.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "llvm/IR/MDBuilder.h"

namespace mlir::grid {

void Emitter::bindBuffers() {
  llvm::MDBuilder metadata(builder.getContext());
  llvm::MDNode *domain = metadata.createAnonymousAliasScopeDomain();
  for (Buffer *buffer : round->accessed) {
    Address all{
        builder.CreateLoad(builder.getPtrTy(), getAddress(&buffer->words)),
        builder.CreateLoad(builder.getPtrTy(), getAddress(&buffer->written)),
        {buffer}};
    parts[buffer] = advance(
        all, builder.CreateMul(function->getArg(0), getInt(buffer->size)));
    if (codeKind == CodeKind::Fast)
      scopes[buffer] = {metadata.createAnonymousAliasScope(domain),
                        metadata.createAnonymousAliasScope(domain)};
  }
}

std::pair<AffineMap, ValueRange> Emitter::getSubscripts(Operation *op) {
  ValueRange operands = op->getOperands().drop_front(isStore(op) ? 2 : 1);
  if (auto load = dyn_cast<affine::AffineLoadOp>(op))
    return {load.getMap(), operands};
  if (auto store = dyn_cast<affine::AffineStoreOp>(op))
    return {store.getMap(), operands};
  return {AffineMap::getMultiDimIdentityMap(operands.size(), op->getContext()),
          operands};
}

Buffer &Emitter::getBuffer(Operation *access) const {
  return runtime.memory.getBuffer(getAccessedBuffer(access));
}

llvm::Value *Emitter::emitInBounds(const Buffer &buffer,
                                   ArrayRef<llvm::Value *> subscripts) {
  llvm::Value *inside = builder.getTrue();
  for (auto [subscript, extent] : llvm::zip_equal(subscripts, buffer.shape))
    inside = emitAnd(inside, builder.CreateICmpULT(subscript, getInt(extent)));
  return inside;
}

llvm::Value *Emitter::emitOffset(const Buffer &buffer,
                                 ArrayRef<llvm::Value *> subscripts) {
  llvm::Value *offset = subscripts.empty() ? getInt(0) : subscripts.front();
  for (size_t k = 1; k < subscripts.size(); ++k)
    offset = builder.CreateAdd(
        builder.CreateMul(offset, getInt(buffer.shape[k])), subscripts[k]);
  return offset;
}

/// The integer type that holds a word of `buffer` in memory.
static llvm::Type *getStorageType(llvm::IRBuilderBase &builder,
                                  const Buffer &buffer) {
  return builder.getIntNTy(buffer.wordBytes * 8);
}

Emitter::Address Emitter::advance(Address address, llvm::Value *count) {
  // Planning a segment computes addresses that may never be accessed, which may
  // lie anywhere.
  auto flags =
      segment ? llvm::GEPNoWrapFlags::inBounds() : llvm::GEPNoWrapFlags::none();
  address.word =
      builder.CreateGEP(getStorageType(builder, *address.buffers.front()),
                        address.word, count, "", flags);
  address.written = builder.CreatePtrAdd(address.written, count, "", flags);
  return address;
}

Emitter::Address Emitter::emitAddress(Operation *op) {
  if (segment && segment->addresses.contains(op)) {
    const Address &first = segment->addresses.at(op);
    return advance(first,
                   builder.CreateMul(segment->iteration, getInt(first.stride)));
  }
  Buffer &buffer = getBuffer(op);
  auto [map, operands] = getSubscripts(op);
  SmallVector<llvm::Value *> subscripts = emitMap(op, map, operands);
  check(emitInBounds(buffer, subscripts), [&] {
    call<&Runtime::reportOutOfBounds>(
        runtime, {getAddress(op), createArray(subscripts)});
  });
  llvm::Value *offset = emitOffset(buffer, subscripts);
  if (mayCollideWithSend(op))
    call<&Runtime::noteStore>(runtime,
                              {getAddress(op), getAddress(&buffer), offset});
  return advance(parts.at(&buffer), offset);
}

bool Emitter::mayCollideWithSend(Operation *op) {
  return isStore(op) && round->sentTo.contains(&getBuffer(op));
}

/// Tells LLVM that the arrays of different buffers never overlap.
void Emitter::describeAccess(llvm::Instruction *access, const Address &address,
                             bool isState) {
  if (codeKind == CodeKind::Plain)
    return;
  SmallVector<llvm::Metadata *> reached;
  SmallVector<llvm::Metadata *> others;
  for (Buffer *buffer : round->accessed) {
    auto [bits, states] = scopes.at(buffer);
    (llvm::is_contained(address.buffers, buffer) ? reached : others)
        .push_back(isState ? states : bits);
    others.push_back(isState ? bits : states);
  }
  access->setMetadata(llvm::LLVMContext::MD_alias_scope,
                      llvm::MDNode::get(builder.getContext(), reached));
  access->setMetadata(llvm::LLVMContext::MD_noalias,
                      llvm::MDNode::get(builder.getContext(), others));
}

void Emitter::emitLoad(Operation *op) {
  Address address = emitAddress(op);
  llvm::Type *type = getType(op->getResult(0).getType());
  llvm::LoadInst *bits = builder.CreateLoad(
      type->isIntegerTy() ? getStorageType(builder, *address.buffers.front())
                          : type,
      address.word);
  describeAccess(bits, address, /*isState=*/false);
  llvm::LoadInst *written =
      builder.CreateLoad(builder.getInt8Ty(), address.written);
  describeAccess(written, address, /*isState=*/true);
  words[op->getResult(0)] = {
      builder.CreateTrunc(bits, type),
      builder.CreateOr(builder.CreateZExt(written, getStateType()),
                       getOriginState(op))};
}

void Emitter::emitStore(Operation *op) {
  Address address = emitAddress(op);
  Word word = get(op->getOperand(0));
  if (word.bits->getType()->isIntegerTy())
    word.bits = builder.CreateZExt(
        word.bits, getStorageType(builder, *address.buffers.front()));
  describeAccess(builder.CreateStore(word.bits, address.word), address,
                 /*isState=*/false);
  llvm::Value *written = builder.CreateTrunc(
      builder.CreateAnd(getState(word), 1), builder.getInt8Ty());
  describeAccess(builder.CreateStore(written, address.written), address,
                 /*isState=*/true);
}

void Emitter::emitSend(SendOp op) {
  llvm::BasicBlock *after = nullptr;
  if (round->sendSlice && !round->sendSlice->isWholeRound) {
    llvm::BasicBlock *post = createBlock();
    after = createBlock();
    builder.CreateCondBr(
        builder.CreateIsNotNull(builder.CreateLoad(
            builder.getInt8Ty(), getAddress(&round->postsMessages))),
        post, after);
    builder.SetInsertPoint(post);
  }
  SmallVector<llvm::Value *> operands;
  for (const SmallVector<OpFoldResult> &list :
       {op.getMixedSourceOffsets(), op.getMixedSizes(),
        op.getMixedDestOffsets(), op.getMixedTarget()})
    for (OpFoldResult operand : list)
      operands.push_back(use(op, operand));
  checkCall(call<&Runtime::send>(
      runtime, {getAddress(&runtime.getChannel(op)), createArray(operands)}));
  if (after) {
    builder.CreateBr(after);
    builder.SetInsertPoint(after);
  }
}

} // namespace mlir::grid
