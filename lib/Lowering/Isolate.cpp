//===- Isolate.cpp - A nest in a function of its own ----------------------===//

#include "gridloom/Lowering/Isolate.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::grid {

/// Whether the op that defines `value`, from outside `nest`, goes with the
/// nest. Analyses look through constants and affine indices.
static bool goesAlong(Value value, NestOp nest) {
  if (isa<MemRefType>(value.getType()))
    return !isLiveAfter(value, nest);
  Operation *op = value.getDefiningOp();
  return op && (op->hasTrait<OpTrait::ConstantLike>() ||
                isa<affine::AffineApplyOp>(op));
}

/// The values from outside `nest` in the order of their first use, each after
/// those that it is made of.
static SetVector<Value> getCaptures(NestOp nest) {
  SetVector<Value> inputs;
  Region *outside = nest->getParentRegion();
  auto add = [&](Value value, auto &again) -> void {
    if (value.getParentRegion() != outside || inputs.contains(value))
      return;
    if (auto index = value.getDefiningOp<affine::AffineApplyOp>())
      for (Value operand : index.getOperands())
        again(operand, again);
    inputs.insert(value);
  };
  nest.walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (Value operand : op->getOperands())
      add(operand, add);
  });
  return inputs;
}

/// Those attributes of an argument, or of the op that defines `input`, that
/// bear on how a nest is compiled.
static NamedAttrList getAttributes(Value input) {
  ArrayRef<NamedAttribute> all;
  if (Operation *op = input.getDefiningOp())
    all = op->getDiscardableAttrDictionary().getValue();
  else
    all = function_interface_impl::getArgAttrs(
        cast<func::FuncOp>(input.getParentRegion()->getParentOp()),
        cast<BlockArgument>(input).getArgNumber());
  NamedAttrList kept;
  for (NamedAttribute each : all)
    if (isa<GridDialect>(each.getValue().getDialect()) ||
        each.getName() == GridDialect::kValueAttr)
      kept.push_back(each);
  return kept;
}

SmallVector<Value> getSharedArrays(NestOp nest) {
  SetVector<Value> inputs = getCaptures(nest);
  SmallVector<Value> arrays;
  for (bool isArgument : {true, false})
    for (Value input : inputs)
      if (isa<MemRefType>(input.getType()) &&
          goesAlong(input, nest) != isArgument)
        arrays.push_back(input);
  return arrays;
}

IsolatedNest::IsolatedNest(NestOp original)
    : IsolatedNest(original, /*copies=*/true) {}

IsolatedNest IsolatedNest::take(NestOp nest) {
  return {nest, /*copies=*/false};
}

IsolatedNest::IsolatedNest(NestOp original, bool copies)
    : module(ModuleOp::create(original.getLoc())), place(original),
      arrays(getSharedArrays(original)) {
  auto outer = cast<func::FuncOp>(original->getParentOp());
  auto builder = OpBuilder::atBlockEnd(module->getBody());
  if (MachineOp machine = getMachine(outer))
    builder.clone(*machine);
  function = func::FuncOp::create(builder, outer.getLoc(), outer.getName(),
                                  builder.getFunctionType({}, {}));
  function->setDiscardableAttrs(outer->getDiscardableAttrDictionary());
  function->setAttr(GridDialect::kWordsAttr,
                    builder.getI64IntegerAttr(getSourceWords(outer)));
  Block *body = function.addEntryBlock();
  builder.setInsertionPointToEnd(body);

  IRMapping values;
  SmallVector<DictionaryAttr> argumentAttrs;
  for (Value input : getCaptures(original)) {
    if (goesAlong(input, original)) {
      builder.clone(*input.getDefiningOp(), values);
    } else {
      values.map(input, body->addArgument(input.getType(), input.getLoc()));
      NamedAttrList attributes = getAttributes(input);
      attributes.set(GridDialect::kIdentifierAttr,
                     builder.getStringAttr(getIdentifier(input)));
      argumentAttrs.push_back(attributes.getDictionary(builder.getContext()));
    }
    standIns.emplace_back(input, values.lookup(input));
  }
  function.setType(builder.getFunctionType(body->getArgumentTypes(), {}));
  function.setAllArgAttrs(argumentAttrs);

  if (copies) {
    nest = cast<NestOp>(builder.clone(*original, values));
  } else {
    OpBuilder outside(original);
    place = NestOp::create(outside, original.getLoc());
    nest = original;
    nest->moveBefore(body, body->end());
    nest.walk([&](Operation *op) {
      for (OpOperand &operand : op->getOpOperands())
        if (Value inner = values.lookupOrNull(operand.get()))
          operand.set(inner);
    });
  }
  func::ReturnOp::create(builder, outer.getLoc());
}

Value IsolatedNest::getOriginal(Value inner) const {
  for (auto [original, standIn] : standIns)
    if (standIn == inner)
      return original;
  return {};
}

void IsolatedNest::putBack() && {
  for (auto [original, standIn] : standIns) {
    standIn.replaceAllUsesWith(original);
    if (Operation *copy = standIn.getDefiningOp())
      copy->erase();
  }
  for (Operation &op :
       llvm::make_early_inc_range(function.front().without_terminator()))
    op.moveBefore(place);
  place.erase();
  module = nullptr;
}

namespace {
/// Spells out a nest as words, which are the same just for equal nests. Names,
/// types and attributes are uniqued, so their addresses stand for them.
class Signature {
public:
  explicit Signature(NestOp nest);

  ArrayRef<uintptr_t> getWords() const { return words; }

private:
  void add(uintptr_t number) { words.push_back(number); }
  void add(const void *uniqued) { add(reinterpret_cast<uintptr_t>(uniqued)); }
  void add(ArrayRef<NamedAttribute> attributes);
  void define(Value value);
  void add(Operation &op);

  SmallVector<uintptr_t, 0> words;
  DenseMap<Value, unsigned> values;
  /// Tiling may copy a statement, and the copies share its label.
  llvm::StringMap<unsigned> labels;
};
} // namespace

Signature::Signature(NestOp nest) {
  for (Value input : getCaptures(nest)) {
    if (goesAlong(input, nest)) {
      add(*input.getDefiningOp());
    } else {
      define(input);
      add(getAttributes(input));
    }
  }
  add(*nest);
}

void Signature::add(ArrayRef<NamedAttribute> attributes) {
  add(attributes.size());
  for (NamedAttribute each : attributes) {
    add(each.getName().getAsOpaquePointer());
    add(each.getValue().getAsOpaquePointer());
  }
}

void Signature::define(Value value) {
  values.try_emplace(value, values.size());
  add(value.getType().getAsOpaquePointer());
}

void Signature::add(Operation &op) {
  add(op.getName().getAsOpaquePointer());
  NamedAttrList attributes(op.getDiscardableAttrDictionary());
  op.getName().populateInherentAttrs(&op, attributes);
  if (auto nest = dyn_cast<NestOp>(op))
    attributes.erase(nest.getNoteAttrName());
  if (auto statement = dyn_cast<StmtOp>(op)) {
    attributes.erase(statement.getLabelAttrName());
    add(labels.try_emplace(statement.getLabel(), labels.size()).first->second);
  }
  add(attributes);
  add(op.getNumOperands());
  for (Value operand : op.getOperands())
    add(values.lookup(operand));
  add(op.getNumResults());
  for (Value result : op.getResults())
    define(result);
  add(op.getNumRegions());
  for (Region &region : op.getRegions()) {
    add(region.getBlocks().size());
    for (Block &block : region) {
      add(block.getNumArguments());
      for (Value argument : block.getArguments())
        define(argument);
      add(block.getOperations().size());
      for (Operation &inner : block)
        add(inner);
    }
  }
}

SmallVector<SmallVector<unsigned>> groupEqualNests(ArrayRef<NestOp> nests) {
  SmallVector<SmallVector<unsigned>> groups;
  llvm::BumpPtrAllocator kept;
  DenseMap<ArrayRef<uintptr_t>, size_t> numbers;
  for (auto [index, nest] : llvm::enumerate(nests)) {
    Signature signature(nest);
    auto found = numbers.find(signature.getWords());
    if (found == numbers.end()) {
      found =
          numbers.try_emplace(signature.getWords().copy(kept), groups.size())
              .first;
      groups.emplace_back();
    }
    groups[found->second].push_back(index);
  }
  return groups;
}

} // namespace mlir::grid
