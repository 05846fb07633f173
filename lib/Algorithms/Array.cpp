//===- Array.cpp - An array at its homes, in any layout -------------------===//

#include "Array.h"

#include "gridloom/Polyhedral/Scanner.h"

namespace mlir::grid {

Array::Array(PrimitiveCode &code, Value array)
    : code(code), type(cast<MemRefType>(array.getType())),
      home(code.setting.homes.at(array)), words(code, home.buffer) {}

Processor Array::getOwner(ArrayRef<Num> subscripts) const {
  return {home.layout.getCurve(), evaluate(home.layout.getMap(), subscripts)};
}

Nums Array::getSlot(ArrayRef<Num> subscripts) const {
  Nums inputs(subscripts);
  inputs.append(getOwner(subscripts).coordinates);
  return evaluate(home.slot, inputs);
}

void Array::round(function_ref<void(ArrayRef<Num>)> body) const {
  code.round(home.layout.getCurve(), {}, body);
}

void forEachWordAt(Code &code, const Home &home, ArrayRef<int64_t> shape,
                   Geometry grid, ArrayRef<Num> here,
                   function_ref<void(ArrayRef<Num>, ArrayRef<Num>)> body) {
  MLIRContext *context = code.builder.getContext();
  SmallVector<int64_t> extents(grid.getExtents(home.layout.getCurve()));
  Cursor cursor{
      &code.builder, code.builder.getLoc(),
      llvm::map_to_vector(here, [&](Num each) { return code.get(each); }),
      IntSet::box(context, extents)};
  llvm::append_range(extents, shape);
  IntSet all = IntSet::box(context, extents);
  IntSet own = all.whereEqual(
      applyMap(home.layout.getMap(), all.getDims(here.size(), shape.size())),
      all.getDims(0, here.size()));
  auto emit = [&](const Cursor &leaf) {
    OpBuilder::InsertionGuard restore(code.builder);
    code.builder.restoreInsertionPoint(leaf.builder->saveInsertionPoint());
    Nums inputs;
    for (Value subscript : llvm::drop_begin(leaf.values, here.size()))
      inputs.emplace_back(code, subscript);
    inputs.append(here.begin(), here.end());
    body(ArrayRef(inputs).drop_back(here.size()), evaluate(home.slot, inputs));
  };
  OpBuilder::InsertionGuard restore(code.builder);
  scan(cursor, ScanItem{own, SmallVector<int64_t>(shape.size() + 1), emit});
}

void Array::forEachOwn(ArrayRef<Num> here,
                       function_ref<void(ArrayRef<Num>, Num)> body) const {
  forEachWordAt(code, home, getShape(), code.grid, here,
                [&](ArrayRef<Num> subscripts, ArrayRef<Num> slot) {
                  body(subscripts, words(slot));
                });
}

void Array::put(ArrayRef<Num> subscripts, Num word) const {
  Nums slot = getSlot(subscripts);
  code.sendWord(word, words, slot, getOwner(subscripts));
}

} // namespace mlir::grid
