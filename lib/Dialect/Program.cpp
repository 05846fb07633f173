//===- Program.cpp - Questions about a whole function ---------------------===//

#include "gridloom/Dialect/Program.h"

#include "gridloom/Dialect/Word.h"
#include "gridloom/Machine/Multicast.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::grid {

MachineOp getMachine(Operation *op) {
  Operation *function =
      isa<func::FuncOp>(op) ? op : op->getParentOfType<func::FuncOp>();
  if (!function)
    return {};
  auto name =
      function->getAttrOfType<FlatSymbolRefAttr>(GridDialect::kMachineAttr);
  if (!name)
    return {};
  return SymbolTable::lookupNearestSymbolFrom<MachineOp>(function, name);
}

bool hasStores(func::FuncOp function) {
  MachineOp machine = getMachine(function);
  return machine && machine.hasStores();
}

int64_t getSourceWords(func::FuncOp function) {
  if (auto words =
          function->getAttrOfType<IntegerAttr>(GridDialect::kWordsAttr))
    return words.getInt();
  int64_t words = 0;
  for (Value array : getArrays(function))
    words += cast<MemRefType>(array.getType()).getNumElements();
  return words;
}

Capacity getMemory(func::FuncOp function) {
  MachineOp machine = getMachine(function);
  if (std::optional<Capacity> memory = machine.getCapacity())
    return *memory;
  return {machine.getGeometry().getDefaultMemory(getSourceWords(function))};
}

Objective getObjective(func::FuncOp function) {
  auto name = function->getAttrOfType<StringAttr>(GridDialect::kObjectiveAttr);
  return symbolizeObjective(name ? name.getValue() : "")
      .value_or(Objective::EnergySteps);
}

std::optional<Route> getRequestedRoute(Operation *op) {
  if (getMachine(op).isSystolic())
    return Route::Pipeline;
  if (auto transfer = dyn_cast<TransferOpInterface>(op);
      transfer && transfer.getRoute())
    return transfer.getRoute();
  return op->getParentOfType<NestOp>().getRoute();
}

int64_t getRadix(std::optional<Route> route) {
  return route == Route::Tree ? kTreeRadix : kPipelineRadix;
}

bool isWordType(Type type) {
  if (type.isSignlessInteger())
    return type.getIntOrFloatBitWidth() >= 1 &&
           type.getIntOrFloatBitWidth() <= 64;
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type>(
      type);
}

int64_t getElementBytes(Type type) {
  Type word = getElementTypeOrSelf(type);
  return llvm::divideCeil(getWordWidth(word), CHAR_BIT);
}

SmallVector<Value> getArrays(func::FuncOp function) {
  SmallVector<Value> arrays;
  for (Value argument : function.getArguments())
    if (isa<MemRefType>(argument.getType()))
      arrays.push_back(argument);
  for (Operation &op : function.getOps())
    if (isa<memref::AllocOp, memref::GetGlobalOp>(op))
      arrays.push_back(op.getResult(0));
  return arrays;
}

SmallVector<Value> getUsedArrays(NestOp nest) {
  SetVector<Value, SmallVector<Value>> arrays;
  nest.walk([&](Operation *op) {
    for (Value operand : op->getOperands())
      if (isa<MemRefType>(operand.getType()))
        arrays.insert(operand);
  });
  return arrays.takeVector();
}

Type getSourceType(BlockArgument argument) {
  auto function = cast<func::FuncOp>(argument.getOwner()->getParentOp());
  if (!function.getArgAttr(argument.getArgNumber(), GridDialect::kFlatAttr))
    return argument.getType();
  auto type = cast<MemRefType>(argument.getType());
  return MemRefType::get(type.getNumElements(), type.getElementType());
}

bool isTemporary(Value array) {
  return isa_and_present<memref::AllocOp>(array.getDefiningOp());
}

bool mayWrite(OpOperand &use) {
  Operation *op = use.getOwner();
  return isa<MemoryEffectOpInterface>(op)
             ? hasEffect<MemoryEffects::Write>(op, use.get())
             : !isa<FetchOp>(op);
}

bool isOnProcessors(NestOp nest) {
  return !hasStores(nest.getParentOp()) ||
         llvm::any_of(getUsedArrays(nest), getLayout);
}

bool isPrivate(Value array) {
  return isTemporary(array) && array.getDefiningOp()->getParentOfType<NestOp>();
}

SmallVector<Operation *> getDefinitions(NestOp nest) {
  SmallVector<Operation *> definitions;
  nest.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->hasTrait<OpTrait::ConstantLike>() || isa<memref::AllocOp>(op))
      definitions.push_back(op);
    return isa<StmtOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });
  return definitions;
}

void hoistDefinitions(NestOp nest) {
  for (Operation *op : getDefinitions(nest))
    op->moveBefore(nest);
}

std::pair<Operation *, Operation *> getLifetime(Value array) {
  Operation *first = nullptr;
  Operation *last = nullptr;
  for (Operation *user : array.getUsers()) {
    Operation *top = array.getParentBlock()->findAncestorOpInBlock(*user);
    if (!first || top->isBeforeInBlock(first))
      first = top;
    if (!last || last->isBeforeInBlock(top))
      last = top;
  }
  return {first, last};
}

template <typename Attr>
static Attr getArrayAttr(Value array, StringRef name) {
  if (Operation *op = array.getDefiningOp())
    return op->getAttrOfType<Attr>(name);
  auto argument = cast<BlockArgument>(array);
  auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
  if (!function || !argument.getOwner()->isEntryBlock())
    return {};
  return function.getArgAttrOfType<Attr>(argument.getArgNumber(), name);
}

static void setArrayAttr(Value array, StringRef name, Attribute value) {
  if (Operation *op = array.getDefiningOp())
    return value ? op->setAttr(name, value) : void(op->removeAttr(name));
  auto argument = cast<BlockArgument>(array);
  auto function = cast<func::FuncOp>(argument.getOwner()->getParentOp());
  if (value)
    function.setArgAttr(argument.getArgNumber(), name, value);
  else
    function.removeArgAttr(argument.getArgNumber(), name);
}

bool isResult(Value array) {
  return !!getArrayAttr<IntegerAttr>(array, GridDialect::kResultAttr);
}

bool isStaging(Value buffer) {
  auto alloc = buffer.getDefiningOp<AllocOp>();
  return alloc && alloc->hasAttr(GridDialect::kStagingAttr);
}

StringAttr getLocalMemory(Value buffer) {
  auto alloc = buffer.getDefiningOp<AllocOp>();
  return alloc ? alloc->getAttrOfType<StringAttr>(GridDialect::kMemoryAttr)
               : nullptr;
}

TypedAttr getInitialValue(StmtOp statement) {
  return statement->getAttrOfType<TypedAttr>(GridDialect::kInitialAttr);
}

unsigned getNumTileLoops(StmtOp statement) {
  auto count =
      statement->getAttrOfType<IntegerAttr>(GridDialect::kTileLoopsAttr);
  return count ? count.getInt() : 0;
}

LayoutAttr getLayout(Value array) {
  return getArrayAttr<LayoutAttr>(array, GridDialect::kLayoutAttr);
}

void setLayout(Value array, LayoutAttr layout) {
  setArrayAttr(array, GridDialect::kLayoutAttr, layout);
}

ResidenceAttr getResidence(Value array) {
  return getArrayAttr<ResidenceAttr>(array, GridDialect::kResidenceAttr);
}

unsigned getStore(Value array) {
  ResidenceAttr residence = getResidence(array);
  MachineOp machine =
      residence ? getMachine(array.getParentBlock()->getParentOp()) : nullptr;
  return machine ? machine.findStore(residence.getStore()).value_or(0) : 0;
}

void setResidence(Value array, ResidenceAttr residence) {
  setArrayAttr(array, GridDialect::kResidenceAttr, residence);
}

} // namespace mlir::grid
