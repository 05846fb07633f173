//===- Program.h - Questions about a whole function -------------*- C++ -*-===//

#ifndef GRIDLOOM_DIALECT_PROGRAM_H
#define GRIDLOOM_DIALECT_PROGRAM_H

#include "gridloom/Dialect/GridOps.h"
#include "gridloom/Dialect/Names.h"

namespace mlir::grid {

/// The most words in one array or buffer. Products of an extent and a grid's
/// side stay well within 64 bits.
inline constexpr int64_t kMaxArrayWords = int64_t{1} << 40;

/// How far `function` has been compiled. Up to the Mapped stage its ops decide,
/// since an edit may add or remove a mapping, and after that `grid.stage` does.
Stage getStage(func::FuncOp function);
void setStage(func::FuncOp function, Stage stage);
/// Checks that the ops of `function` are those of `stage`.
LogicalResult verifyStage(func::FuncOp function, Stage stage);
std::string getStageName(Stage stage);

/// The machine of the function that is or holds `op`, or null.
MachineOp getMachine(Operation *op);

/// Whether `function` names a machine that has stores.
bool hasStores(func::FuncOp function);

/// The words in the source's arrays: `grid.words`, or else the words of the
/// array arguments and constants.
int64_t getSourceWords(func::FuncOp function);

/// The memory of each processor, for a function that has a machine.
Capacity getMemory(func::FuncOp function);

/// What `function` is compiled for.
Objective getObjective(func::FuncOp function);

/// A pipeline on a systolic machine. Otherwise the `via` of `op` or its nest.
std::optional<Route> getRequestedRoute(Operation *op);

/// The radix for `getLegs` of a multicast by `route`. Any route but a tree
/// gives that of a pipeline.
int64_t getRadix(std::optional<Route> route);

/// Whether an array may hold values of this type.
bool isWordType(Type type);

/// What a word, or each word of an array, takes of a capacity in bytes. Words
/// are never packed, so an `i1` takes a byte. An `index` takes 8.
int64_t getElementBytes(Type type);

/// The arrays that outlive a nest: arguments, then the constants and
/// allocations at the top of the function.
SmallVector<Value> getArrays(func::FuncOp function);

/// The arrays that `nest` uses, private or not, in the order of first use.
SmallVector<Value> getUsedArrays(NestOp nest);

/// The type of `argument` in the source and in files, where a `grid.flat` array
/// has one dimension.
Type getSourceType(BlockArgument argument);

/// Whether `array` is neither an argument nor a constant.
bool isTemporary(Value array);

/// Whether `array` stands for a result of the source, and so starts unwritten.
bool isResult(Value array);

/// Whether the op that has `use` may change the array.
bool mayWrite(OpOperand &use);

/// Whether `nest` works on arrays whose homes are the processors. Otherwise it
/// takes tiles from stores.
bool isOnProcessors(NestOp nest);

/// Whether `array` belongs to one nest, and so has no home.
bool isPrivate(Value array);

/// The arrays and the constants that `nest` defines outside its statements.
SmallVector<Operation *> getDefinitions(NestOp nest);
/// Moves those in front of it.
void hoistDefinitions(NestOp nest);

/// The first and the last op beside the definition of `array` that use it or
/// hold a use. Both are null if nothing uses it.
std::pair<Operation *, Operation *> getLifetime(Value array);

/// Whether `buffer` is marked `grid.staging`.
bool isStaging(Value buffer);

/// The name of the processor's memory that holds `buffer`, or null for its
/// general one.
StringAttr getLocalMemory(Value buffer);

/// What the words that `statement` updates start from, or null if they keep
/// their values.
TypedAttr getInitialValue(StmtOp statement);

/// How many of the loops of `statement`, from the outermost, step through tiles
/// that it shares with others.
unsigned getNumTileLoops(StmtOp statement);

/// The layout of an array before the Messages stage, or null.
LayoutAttr getLayout(Value array);
void setLayout(Value array, LayoutAttr layout);

/// The store that holds an array before the Messages stage, or null.
ResidenceAttr getResidence(Value array);
/// The position of that store. It is the outermost unless the array says so.
unsigned getStore(Value array);
/// Null removes it.
void setResidence(Value array, ResidenceAttr residence);

} // namespace mlir::grid

#endif // GRIDLOOM_DIALECT_PROGRAM_H
