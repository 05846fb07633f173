//===- Sections.cpp - Ops that leave the stores aside ---------------------===//

#include "Sections.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Fusion/BoxNest.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::grid {

Section getWholeSection(func::FuncOp function) {
  Section section;
  for (Operation &op : function.front().without_terminator())
    if (op.getNumResults() == 0)
      section.push_back(&op);
  return section;
}

static bool isOutside(Operation *op, ArrayRef<Operation *> section) {
  return op->isBeforeInBlock(section.front()) ||
         section.back()->isBeforeInBlock(op);
}

/// Whether the outline has the op that defines `value`, and no argument for it.
static bool goesAlong(Value value, ArrayRef<Operation *> section) {
  if (isTemporary(value)) {
    auto [first, last] = getLifetime(value);
    return !isOutside(first, section) && !isOutside(last, section);
  }
  Operation *op = value.getDefiningOp();
  return op && (op->hasTrait<OpTrait::ConstantLike>() ||
                isa<affine::AffineApplyOp>(op));
}

/// In the order of their first use, each after those that it is made of.
static SetVector<Value> getInputs(ArrayRef<Operation *> section) {
  SetVector<Value> inputs;
  auto add = [&](Value value, auto &again) -> void {
    if (value.getParentBlock() != section.front()->getBlock())
      return;
    if (auto index = value.getDefiningOp<affine::AffineApplyOp>())
      for (Value operand : index.getOperands())
        again(operand, again);
    inputs.insert(value);
  };
  for (Operation *top : section)
    top->walk([&](Operation *op) {
      for (Value operand : op->getOperands())
        add(operand, add);
    });
  return inputs;
}

Draft outline(ArrayRef<Operation *> section) {
  auto outer = cast<func::FuncOp>(section.front()->getParentOp());
  OpBuilder builder(outer.getContext());
  Draft draft(outer, func::FuncOp::create(outer.getLoc(), outer.getName(),
                                          builder.getFunctionType({}, {})));
  func::FuncOp function = draft.function;
  function->setDiscardableAttrs(outer->getDiscardableAttrDictionary());
  function->setAttr(GridDialect::kWordsAttr,
                    builder.getI64IntegerAttr(getSourceWords(outer)));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  IRMapping values;
  for (Value input : getInputs(section)) {
    if (goesAlong(input, section)) {
      builder.clone(*input.getDefiningOp(), values);
      continue;
    }
    NamedAttrList attributes;
    attributes.set(GridDialect::kIdentifierAttr,
                   builder.getStringAttr(getIdentifier(input)));
    if (LayoutAttr layout = getLayout(input))
      attributes.set(GridDialect::kLayoutAttr, layout);
    if (isResult(input))
      attributes.set(GridDialect::kResultAttr, builder.getI64IntegerAttr(0));
    std::ignore = function.insertArgument(
        function.getNumArguments(), input.getType(),
        attributes.getDictionary(builder.getContext()), input.getLoc());
    values.map(input, function.getArguments().back());
  }
  for (Operation *op : section)
    builder.clone(*op, values);
  func::ReturnOp::create(builder, outer.getLoc());
  return draft;
}

/// Whether `op` writes all of `array`, and reads none of its earlier words.
static bool overwrites(Operation *op, Value array) {
  auto nest = dyn_cast<NestOp>(op);
  if (!nest || !isPlain(nest))
    return false;
  WorkBudget budget(getOptionalWorkLimit(nest));
  FailureOr<Model> model = Model::get(nest);
  if (failed(model))
    return false;
  IntSet left = IntSet::box(array.getContext(),
                            cast<MemRefType>(array.getType()).getShape());
  for (const auto &[write, points] : model->outputs)
    if (write.access->array == array)
      left = left - points.image(write.access->subscripts.getResults());
  return left.isEmpty() && !WorkBudget::isSpent() &&
         llvm::none_of(model->inputs, [&](const Instances &input) {
           return input.reference.access->array == array;
         });
}

namespace {
/// An array that a section shares with the rest of its function.
struct Shared {
  Shared(Value array, ArrayRef<Operation *> section);

  Value array;
  bool isLoaded = false;
  bool isStored = false;
};
} // namespace

Shared::Shared(Value array, ArrayRef<Operation *> section) : array(array) {
  auto [first, last] = getLifetime(array);
  Operation *firstInside = section.back();
  for (OpOperand &use : array.getUses()) {
    Operation *top = fusion::getTop(use.getOwner());
    if (isOutside(top, section))
      continue;
    isStored |= mayWrite(use);
    if (top->isBeforeInBlock(firstInside))
      firstInside = top;
  }
  isLoaded =
      (isOutside(first, section) || !(isTemporary(array) || isResult(array))) &&
      !(isStored && overwrites(firstInside, array));
  isStored &= !isTemporary(array) || isOutside(last, section);
}

void install(ArrayRef<Operation *> section, func::FuncOp mapped) {
  SmallVector<Operation *> definitions;
  SmallVector<std::pair<BlockArgument, Shared>> shared;
  ArrayRef<BlockArgument> arguments = mapped.getArguments();
  for (Value input : getInputs(section)) {
    if (goesAlong(input, section)) {
      definitions.push_back(input.getDefiningOp());
      continue;
    }
    BlockArgument argument = arguments.consume_front();
    // A temporary with a layout has its copies already.
    if (isa<MemRefType>(input.getType()) &&
        !(isTemporary(input) && getLayout(input)))
      shared.emplace_back(argument, Shared(input, section));
    else
      argument.replaceAllUsesWith(input);
  }

  // At the last op, all that the section uses has been defined.
  OpBuilder builder(section.back());
  SmallVector<std::pair<Value, Value>> results;
  for (auto [argument, each] : shared) {
    auto type = cast<MemRefType>(argument.getType());
    Location location = dropNames(each.array.getLoc());
    Value local = createTemporary(builder, location, each.array, "_grid",
                                  type.getShape(), type.getElementType());
    setLayout(local, getLayout(argument));
    setLayout(each.array, nullptr);
    argument.replaceAllUsesWith(local);
    if (each.isLoaded)
      memref::CopyOp::create(builder, location, each.array, local);
    if (each.isStored)
      results.emplace_back(local, each.array);
  }
  for (Operation &op :
       llvm::make_early_inc_range(mapped.front().without_terminator())) {
    op.moveBefore(section.back());
    // Nothing would tell that such a nest is on the processors.
    if (auto nest = dyn_cast<NestOp>(op); nest && !isOnProcessors(nest))
      nest.walk([](StmtOp statement) { statement.removeMappingAttr(); });
  }
  for (auto [local, array] : results)
    memref::CopyOp::create(builder, dropNames(array.getLoc()), local, array);
  for (Operation *op : section)
    op->erase();
  for (Operation *op : llvm::reverse(definitions))
    if (op->use_empty())
      op->erase();
}

} // namespace mlir::grid
