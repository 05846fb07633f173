//===- CostScalarsTest.cpp - The analysis's arithmetic against MLIR's -----===//

#include "gridloom/Analysis/Cost.h"
#include "gridloom/Dialect/GridOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::grid;

/// Sends two words if an op gives the expected result, both when its second
/// operand is a literal and when it is computed.
static constexpr const char *kProgram = R"(
  !word = !grid.buffer<f32>
  grid.machine @chip {{version = 2, rows = 1, cols = 2}
  func.func @f() attributes {{grid.machine = @chip} {{
    %a = arith.constant 0 : {1}
    %b = arith.constant 0 : {1}
    %expected = arith.constant 0 : {2}
    %literal = arith.{0} %a, %b : {1}
    %copy = arith.maxsi %b, %b : {1}
    %computed = arith.{0} %a, %copy : {1}
    %first = arith.cmpi eq, %literal, %expected : {2}
    %second = arith.cmpi eq, %computed, %expected : {2}
    %word = grid.alloc : !word
    grid.round (%row, %col) = (0, 0) to (1, 1) {{
      scf.if %first {{
        grid.send %word to %word at (0, 1) : !word to !word
      }
      scf.if %second {{
        grid.send %word to %word at (0, 1) : !word to !word
      }
    }
    return
  })";

static SmallVector<IntegerAttr> getEdgeValues(IntegerType type) {
  unsigned width = type.getWidth();
  SmallVector<APInt> values = {APInt::getSignedMinValue(width),
                               APInt::getSignedMaxValue(width)};
  for (int64_t value : {0, 1, 3, 4, 6, 7, 62, -1, -8, -13})
    values.push_back(APInt(64, value, /*isSigned=*/true).trunc(width));
  return llvm::map_to_vector(values, [&](const APInt &value) {
    return IntegerAttr::get(type, value);
  });
}

static void compareWithFolder(StringRef name, IntegerType type) {
  std::string typeName = llvm::formatv("i{0}", type.getWidth());
  std::string text = llvm::formatv(kProgram, name, typeName,
                                   name.starts_with("cmpi") ? "i1" : typeName);
  auto module = parseSourceString<ModuleOp>(text, type.getContext());
  ASSERT_TRUE(module) << text;
  func::FuncOp function = *module->getOps<func::FuncOp>().begin();
  auto constants = llvm::to_vector(function.getOps<arith::ConstantOp>());
  Operation *op = constants.back()->getNextNode();

  int defined = 0;
  for (IntegerAttr a : getEdgeValues(type)) {
    for (IntegerAttr b : getEdgeValues(type)) {
      constants[0].setValueAttr(a);
      constants[1].setValueAttr(b);
      SmallVector<OpFoldResult> folded;
      if (failed(op->fold({a, b}, folded)))
        continue;
      ++defined;
      constants[2].setValueAttr(IntegerAttr::get(
          op->getResult(0).getType(), *getConstantIntValue(folded.front())));
      Cost cost = analyzeCost(function).value_or(Figures());
      ASSERT_EQ(std::get<Figures>(cost).words, 2)
          << llvm::formatv("{0} {1}, {2}", name, a, b).str();
    }
  }
  EXPECT_GT(defined, 0) << text;
}

TEST(Cost, IntegerOpsEqualTheirFolders) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<GridDialect, func::FuncDialect>();
  for (StringRef name :
       {"addi",      "subi",      "muli",       "divsi",     "divui",
        "remsi",     "remui",     "floordivsi", "ceildivsi", "ceildivui",
        "andi",      "ori",       "xori",       "shli",      "shrsi",
        "shrui",     "minsi",     "maxsi",      "minui",     "maxui",
        "cmpi eq,",  "cmpi ne,",  "cmpi slt,",  "cmpi sle,", "cmpi sgt,",
        "cmpi sge,", "cmpi ult,", "cmpi ule,",  "cmpi ugt,", "cmpi uge,"})
    for (unsigned width : {1, 8, 63, 64})
      compareWithFolder(name, IntegerType::get(&context, width));
}
