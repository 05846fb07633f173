//===- Arrays.cpp - The symbolic contents of a function's arrays ----------===//

#include "Arrays.h"

#include "gridloom/Dialect/Names.h"
#include "gridloom/Machine/Core.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <numeric>

namespace mlir::grid::core {

LogicalResult refuseSize(Location location, const Twine &what, int64_t limit) {
  return emitError(location, "code for a single core is straight-line, and may "
                             "have at most ")
         << limit << " " << what
         << ", but this kernel has more; use smaller arrays";
}

LogicalResult Arrays::reserve(Value array, int64_t limit) {
  int64_t count = cast<MemRefType>(array.getType()).getNumElements();
  numWords += count;
  if (numWords > limit)
    return refuseSize(array.getLoc(), "words in its arrays", limit);
  arrays[array].words.assign(count, kNone);
  return success();
}

LogicalResult Arrays::start(func::FuncOp function) {
  Id numInputs = 0;
  for (BlockArgument argument : function.getArguments()) {
    if (!isa<MemRefType>(argument.getType()))
      continue;
    if (failed(reserve(argument, kMaxOperations)))
      return failure();
    Array &array = arrays[argument];
    array.isWritten = !!function.getArgAttr(argument.getArgNumber(),
                                            GridDialect::kResultAttr);
    if (array.isWritten)
      continue;
    std::iota(array.words.begin(), array.words.end(),
              array.firstInput = numInputs);
    numInputs += array.words.size();
  }
  kernel.graph.program.restart(numInputs);
  return success();
}

LogicalResult Arrays::add(Operation *op) {
  // A temporary may have a copy for each iteration.
  constexpr int64_t kMaxWords = 10 * kMaxOperations;
  Value array = op->getResult(0);
  if (failed(reserve(array, kMaxWords)))
    return failure();
  auto constant = dyn_cast<memref::GetGlobalOp>(op);
  if (!constant)
    return success();
  auto data = dyn_cast_if_present<DenseElementsAttr>(
      SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
          op, constant.getNameAttr())
          .getInitialValueAttr());
  if (!data)
    return emitError(op->getLoc(), "expected a constant with dense data");
  if (data.size() > kMaxOperations)
    return refuseSize(op->getLoc(), "words in a constant", kMaxOperations);
  for (auto [word, value] :
       llvm::zip_equal(arrays[array].words, data.getValues<Attribute>()))
    word = kernel.getLiteral(value);
  return success();
}

Id Arrays::load(Value array, int64_t offset) {
  Array &own = arrays[array];
  Id word = own.words[offset];
  own.isRead |= own.firstInput != kNone && word == own.firstInput + offset;
  return word;
}

void Arrays::store(Value array, int64_t offset, Id value) {
  Array &own = arrays[array];
  own.isWritten = true;
  own.words[offset] = value;
}

FailureOr<Words> Arrays::take(Value array, bool writes, Operation *user) {
  Array &own = arrays[array];
  for (int64_t offset : llvm::seq(std::ssize(own.words)))
    if (load(array, offset) == kNone)
      return emitError(user->getLoc(), "this reads words of '")
             << getName(array) << "' that were never written";
  own.isWritten |= writes;
  return Words(own.words);
}

void Arrays::finish(func::FuncOp function) {
  Program &program = kernel.graph.program;
  DenseSet<Id> seen;
  std::vector<Id> inputs;
  for (BlockArgument argument : function.getArguments()) {
    if (!isa<MemRefType>(argument.getType()))
      continue;
    Array &array = arrays[argument];
    if (array.isWritten)
      kernel.outputs.push_back(argument);
    // Loading an unwritten word of an output marks the array as an input too.
    for (int64_t offset :
         llvm::seq(array.isWritten ? std::ssize(array.words) : 0)) {
      Id word = load(argument, offset);
      if (word == kNone)
        word = kernel.getLiteral(
            Builder(function).getZeroAttr(getElementTypeOrSelf(argument)));
      if (program.getKind(word) != Action::Kind::Literal &&
          !seen.insert(word).second)
        word = program.add({Action::Kind::Copy}, word);
      program.outputs.push_back(word);
    }
    if (!array.isRead)
      continue;
    kernel.inputs.push_back(argument);
    llvm::append_range(
        inputs,
        llvm::seq<Id>(array.firstInput, array.firstInput + array.words.size()));
  }
  rewrite(kernel, inputs,
          [](const Program &, Id, ArrayRef<Id>) { return kNone; });
}

} // namespace mlir::grid::core
