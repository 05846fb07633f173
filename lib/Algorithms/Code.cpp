//===- Code.cpp - Scalar code, written as C++ -----------------------------===//

#include "gridloom/Algorithms/Code.h"

#include "gridloom/Dialect/Names.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::grid {

static SmallVector<Value> getValues(Code &code, ArrayRef<Num> numbers) {
  return llvm::map_to_vector(numbers, [&](Num each) { return code.get(each); });
}

Word::operator Num() const {
  return code.make<memref::LoadOp>(memory, getValues(code, subscripts));
}

Word &Word::operator=(Num word) {
  Value value = code.get(word, getElementTypeOrSelf(memory));
  memref::StoreOp::create(code.builder, value, memory,
                          getValues(code, subscripts));
  return *this;
}

Code::Code(const OpBuilder &start, Location location)
    : builder(dropNames(location), start),
      anchor(arith::ConstantIndexOp::create(builder, 0)) {
  constants[builder.getIndexAttr(0)] = anchor->getResult(0);
}

Code::~Code() {
  SmallVector<Operation *> emitted(llvm::make_pointer_range(
      llvm::make_range(anchor->getIterator(), builder.getInsertionPoint())));
  for (Operation *top : llvm::reverse(emitted))
    top->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
      if (isOpTriviallyDead(op))
        op->erase();
    });
}

Operation *Code::getOutermost() const {
  Block *block = builder.getInsertionBlock();
  if (block == anchor->getBlock())
    return nullptr;
  return anchor->getBlock()->findAncestorOpInBlock(*block->getParentOp());
}

Value Code::get(Num number, Type type) {
  std::optional<int64_t> literal = number.getLiteral();
  if (!literal)
    return number.getValue();
  if (!type)
    type = builder.getIndexType();
  TypedAttr value =
      isa<FloatType>(type)
          ? TypedAttr(builder.getFloatAttr(type, static_cast<double>(*literal)))
          : builder.getIntegerAttr(type, *literal);
  Value &constant = constants[value];
  if (!constant) {
    OpBuilder::InsertionGuard restore(builder);
    builder.setInsertionPointAfter(anchor);
    constant = arith::ConstantOp::create(builder, value);
  }
  return constant;
}

OpFoldResult Code::getMixed(Num number) {
  if (std::optional<int64_t> literal = number.getLiteral())
    return builder.getIndexAttr(*literal);
  return number.getValue();
}

SmallVector<OpFoldResult> Code::getMixed(ArrayRef<Num> numbers) {
  return llvm::map_to_vector(numbers, [&](Num each) { return getMixed(each); });
}

Nums Code::getNums(ArrayRef<OpFoldResult> mixed) {
  return llvm::map_to_vector<4>(mixed, [&](OpFoldResult each) {
    if (auto value = dyn_cast<Value>(each))
      return Num(*this, value);
    return Num(cast<IntegerAttr>(cast<Attribute>(each)).getInt());
  });
}

Num Code::real(Type type, double number) {
  return {*this, arith::ConstantOp::create(builder,
                                           builder.getFloatAttr(type, number))};
}

Nums Code::fold(StringRef name, Num first, Num end, ArrayRef<Num> initial,
                function_ref<Nums(Num, ArrayRef<Num>)> body) {
  if (std::optional<int64_t> trips = (end - first).getLiteral();
      trips && *trips <= 1)
    return *trips == 1 ? body(first, initial) : Nums(initial);
  auto op = scf::ForOp::create(builder, get(first), get(end), get(1),
                               getValues(*this, initial),
                               [](OpBuilder &, Location, Value, ValueRange) {});
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToStart(op.getBody());
  setGivenName(op.getInductionVar(), name);
  Nums next =
      body({*this, op.getInductionVar()},
           getNums(llvm::to_vector_of<OpFoldResult>(op.getRegionIterArgs())));
  SmallVector<Value> yielded;
  for (auto [number, type] : llvm::zip_equal(next, op.getResultTypes()))
    yielded.push_back(get(number, type));
  scf::YieldOp::create(builder, yielded);
  return getNums(llvm::to_vector_of<OpFoldResult>(op.getResults()));
}

void Code::loop(StringRef name, Num first, Num end,
                function_ref<void(Num)> body) {
  fold(name, first, end, {}, [&](Num variable, ArrayRef<Num>) {
    body(variable);
    return Nums();
  });
}

void Code::forEachPoint(ArrayRef<Num> extents,
                        function_ref<void(ArrayRef<Num>)> body) {
  SmallVector<std::string> names = getSubscriptNames(extents.size());
  Nums point;
  std::function<void()> enter = [&] {
    if (point.size() == extents.size())
      return body(point);
    loop(names[point.size()], extents[point.size()], [&](Num coordinate) {
      point.push_back(coordinate);
      enter();
    });
  };
  enter();
}

void Code::pipeline(int64_t length, int64_t slices, bool backward,
                    function_ref<void(Num, Num, SliceAt)> body) {
  loop("time", length + slices - 1, [&](Num time) {
    Num first = backward ? length - 1 - time : time - (slices - 1);
    Num end = backward ? first + slices : time + 1;
    body(max(first, 0), min(end, length),
         [&](Num place) { return backward ? place - first : time - place; });
  });
}

void Code::when(Num condition, Body then, Body otherwise) {
  if (std::optional<int64_t> known = getConstantIntValue(getMixed(condition))) {
    if (Body taken = *known ? then : otherwise)
      taken();
    return;
  }
  auto op = scf::IfOp::create(builder, condition.getValue(), !!otherwise);
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToStart(op.thenBlock());
  then();
  if (!otherwise)
    return;
  builder.setInsertionPointToStart(op.elseBlock());
  otherwise();
}

void Code::require(Num condition, const Twine &message) {
  if (getConstantIntValue(getMixed(condition)).value_or(0) == 0)
    cf::AssertOp::create(builder, get(condition, builder.getI1Type()),
                         message.str());
}

} // namespace mlir::grid
