//===- Program.cpp - Questions about a whole function ---------------------===//

#include "gridloom/Dialect/Program.h"

#include "gridloom/Dialect/Primitives.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::grid {

template <typename... Ops>
static bool holds(func::FuncOp function) {
  return function
      .walk([](Operation *op) {
        return isa<Ops...>(op) ? WalkResult::interrupt()
                               : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Whether `function` does nothing but reduce and scan, and so needs no nests.
static bool onlyCombines(func::FuncOp function) {
  return holds<ReduceOp, AllReduceOp, ScanOp, ReplicateOp>(function) &&
         function.getNumResults() == 0 &&
         llvm::all_of(function.getOps(), [](Operation &op) {
           return isCombining(&op) || op.hasTrait<OpTrait::ConstantLike>() ||
                  isa<memref::AllocOp, memref::GetGlobalOp, func::ReturnOp>(op);
         });
}

Stage getStage(func::FuncOp function) {
  if (!function.getOps<CoreOp>().empty())
    return Stage::Code;
  if (holds<HomeOp, AllocOp, RoundOp>(function))
    return Stage::Messages;
  if (holds<StepOp>(function))
    return holds<ParallelOp>(function) ? Stage::Placed : Stage::Tiled;
  if (holds<ParallelOp, ExchangeOp>(function))
    return Stage::Distributed;
  if (!function->hasAttr(GridDialect::kWordsAttr) && !holds<NestOp>(function) &&
      !onlyCombines(function))
    return Stage::Source;

  if (hasStores(function)) {
    WalkResult untiled = function.walk([](StmtOp statement) {
      return statement.isTiled() ? WalkResult::advance()
                                 : WalkResult::interrupt();
    });
    if (untiled.wasInterrupted())
      return Stage::Normal;
    return getArrays(function).empty() && !holds<NestOp>(function)
               ? Stage::Messages
               : Stage::Mapped;
  }

  SmallVector<Value> arrays = getArrays(function);
  WalkResult unmapped = function.walk([](StmtOp statement) {
    return statement.getMapping() ? WalkResult::advance()
                                  : WalkResult::interrupt();
  });
  if (!function->hasAttr(GridDialect::kMachineAttr) ||
      unmapped.wasInterrupted() ||
      !llvm::all_of(arrays, [](Value array) { return !!getLayout(array); }))
    return Stage::Normal;
  // The stages that have nothing to work on count as done.
  if (holds<StmtOp>(function))
    return Stage::Mapped;
  return arrays.empty() && !holds<NestOp>(function) ? Stage::Messages
                                                    : Stage::Distributed;
}

StringRef getStageName(Stage stage) {
  static constexpr std::array<StringLiteral, 8> kNames = {
      "Source", "Normal",      "Mapped",   "Tiled",
      "Placed", "Distributed", "Messages", "Code"};
  return kNames[llvm::to_underlying(stage)];
}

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

bool isWordType(Type type) {
  if (type.isSignlessInteger())
    return type.getIntOrFloatBitWidth() >= 1 &&
           type.getIntOrFloatBitWidth() <= 64;
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type>(
      type);
}

int64_t getElementBytes(Type type) {
  Type word = getElementTypeOrSelf(type);
  return llvm::divideCeil(word.isIndex() ? IndexType::kInternalStorageBitWidth
                                         : word.getIntOrFloatBitWidth(),
                          CHAR_BIT);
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

bool isPrivate(Value array) {
  Operation *definition = array.getDefiningOp();
  return isa_and_present<memref::AllocOp>(definition) &&
         definition->getParentOfType<NestOp>();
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

LayoutAttr getLayout(Value array) {
  if (Operation *op = array.getDefiningOp())
    return op->getAttrOfType<LayoutAttr>(GridDialect::kLayoutAttr);
  auto argument = cast<BlockArgument>(array);
  auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
  if (!function || !argument.getOwner()->isEntryBlock())
    return {};
  return function.getArgAttrOfType<LayoutAttr>(argument.getArgNumber(),
                                               GridDialect::kLayoutAttr);
}

void setLayout(Value array, LayoutAttr layout) {
  if (auto argument = dyn_cast<BlockArgument>(array))
    cast<func::FuncOp>(argument.getOwner()->getParentOp())
        .setArgAttr(argument.getArgNumber(), GridDialect::kLayoutAttr, layout);
  else
    array.getDefiningOp()->setAttr(GridDialect::kLayoutAttr, layout);
}

} // namespace mlir::grid
