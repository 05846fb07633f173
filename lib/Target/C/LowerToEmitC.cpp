//===- LowerToEmitC.cpp - The parts of the C file, in order ---------------===//

#include "gridloom/Target/C.h"

#include "Arrays.h"
#include "Driver.h"
#include "Text.h"
#include "gridloom/Dialect/Arithmetic.h"
#include "gridloom/Dialect/Program.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

using namespace target;
using llvm::formatv;

static LogicalResult verifyProgram(func::FuncOp function) {
  if (Stage stage = getStage(function); stage != Stage::Messages)
    return function.emitError(
               "expected a message program, but this function is in the ")
           << getStageName(stage) << " stage; "
           << (stage == Stage::Code ? "compile its source for a grid"
                                    : "run grid-opt --grid-map on it first");
  if (function.getNumResults() > 0)
    return function.emitError(
        "a message program cannot return a value; make it an argument "
        "marked 'grid.result'");
  auto verifyValue = [](Value value) -> LogicalResult {
    if (isWordType(value.getType()) ||
        isa<MemRefType, BufferType>(value.getType()))
      return success();
    return emitError(
               value.getLoc(),
               "expected i1 to i64, index, f16, bf16, f32 or f64, but found ")
           << value.getType();
  };
  if (!llvm::all_of(function.getArguments(),
                    [&](Value each) { return succeeded(verifyValue(each)); }))
    return failure();
  return failure(function
                     .walk([&](Operation *op) -> WalkResult {
                       return success(
                           llvm::all_of(op->getResults(), [&](Value each) {
                             return succeeded(verifyValue(each));
                           }));
                     })
                     .wasInterrupted());
}

static void include(CBuilder &builder, ArrayRef<StringRef> parts) {
  for (StringRef part : parts)
    emitc::IncludeOp::create(builder, (part + ".h").str());
}

static void lowerCall(CBuilder builder, func::FuncOp source, StringRef name) {
  auto isFixed = [&](BlockArgument argument) {
    return !!source.getArgAttr(argument.getArgNumber(),
                               GridDialect::kValueAttr);
  };
  SmallVector<Parameter> parameters = {{builder.getOpaque("MPI_Comm"), "comm"}};
  for (BlockArgument argument : source.getArguments()) {
    if (auto array = dyn_cast<MemRefType>(argument.getType()))
      parameters.push_back(
          {emitc::PointerType::get(builder.getCType(array.getElementType())),
           getName(argument)});
    else if (!isFixed(argument))
      parameters.push_back(
          {builder.getCType(argument.getType()), getName(argument)});
  }
  builder.comment(
      "Every rank of `comm` calls this with its block of each array.");
  Type status = builder.getOpaque("int");
  emitc::FuncOp function = builder.startFunction("", status, name, parameters);
  Type address = builder.getPointer("void");
  Value null = builder.getLiteral("NULL", address);
  ArrayRef<BlockArgument> given = function.getArguments().drop_front();
  SmallVector<Value> blocks;
  for (BlockArgument argument : source.getArguments()) {
    if (isa<MemRefType>(argument.getType()))
      blocks.push_back(given.consume_front());
    else
      blocks.push_back(
          isFixed(argument)
              ? null
              : builder.apply("GRID_ADDRESS", address, given.consume_front()));
  }
  Value all = blocks.empty()
                  ? null
                  : builder.apply("GRID_BLOCKS",
                                  builder.getPointer("void *const"), blocks);
  emitc::ReturnOp::create(
      builder,
      builder.call("gridCall", status, {function.getArgument(0), all}));
}

static void lowerLayout(CBuilder builder, StringRef name) {
  Type number = builder.getI64Type();
  builder.comment("Says which words of an argument lie in this rank's block; "
                  "see gridLayout.");
  emitc::FuncOp function =
      builder.startFunction("", number, name,
                            {{builder.getOpaque("MPI_Comm"), "comm"},
                             {builder.getOpaque("int"), "argument"},
                             {emitc::PointerType::get(number), "words"}});
  emitc::ReturnOp::create(
      builder, builder.call("gridLayout", number, function.getArguments()));
}

OwningOpRef<ModuleOp> lowerToEmitC(func::FuncOp function) {
  if (failed(verifyProgram(function)))
    return nullptr;
  function.walk(dropArithmeticFlags);
  Program program(function);
  Geometry grid = program.machine.grid;
  SmallVector<Value> arrays = listArrays(function);
  std::string name = "grid_" + toIdentifier(function.getName());
  OwningOpRef<ModuleOp> module = ModuleOp::create(dropNames(function.getLoc()));
  CBuilder builder(module->getLoc(), function.getContext());
  builder.setInsertionPointToEnd(module->getBody());

  builder.comment(
      formatv("{0} on {1} processors, from Gridloom. It needs C11 and MPI:",
              function.getName(), grid));
  builder.comment("  mpicc -std=c11 -O3 -march=native -ffp-contract=off FILE.c "
                  "-lm -o program");
  builder.comment("  mpirun -n RANKS ./program IN OUT");
  builder.comment("To call " + name +
                  " from a program of your own, add -DGRID_NO_MAIN.");
  // The other headers of the C library come later, so that their macros cannot
  // meet the program's names.
  include(builder, {"Interface", "Arithmetic"});
  if (failed(lowerDriver(builder, program, arrays)) ||
      failed(lowerArrays(builder, program, arrays)))
    return nullptr;
  Type table = builder.getOpaque("GridProgram");
  emitc::GlobalOp::create(builder, "gridProgram", table,
                          builder.getAttr<emitc::OpaqueAttr>(
                              formatv("{{{0}, {1}, {2}, {3}, gridArrays, run}",
                                      quote(function.getName()), grid.rows,
                                      grid.cols, arrays.size())
                                  .str()),
                          /*extern_specifier=*/false, /*static_specifier=*/true,
                          /*const_specifier=*/true);
  lowerCall(builder, function, name);
  lowerLayout(builder, name + "_layout");
  include(builder, {"Support", "Processors", "Rounds", "Buffers", "Messages",
                    "Homes", "Npy", "Main"});
  eraseUnread(*module);
  return module;
}

} // namespace mlir::grid
