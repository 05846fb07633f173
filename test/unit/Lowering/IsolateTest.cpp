//===- IsolateTest.cpp - A nest in a function of its own ------------------===//

#include "gridloom/Lowering/Isolate.h"

#include "gridloom/Dialect/Program.h"
#include "gridloom/Passes/Passes.h"
#include "gridloom/Polyhedral/Accesses.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

namespace mlir::grid {
namespace {

using testing::ElementsAre;

/// A nest that sets `to` to `from` times `factor`.
struct Scaling {
  StringRef to;
  StringRef from;
  StringRef factor = "two";
};

struct IsolateTest : testing::Test {
  IsolateTest() {
    DialectRegistry registry;
    registerDialects(registry);
    context.appendDialectRegistry(registry);
  }

  void load(ArrayRef<Scaling> scalings) {
    std::string text = R"(
      grid.machine @chip {version = 2, rows = 2, cols = 2}
      func.func @main(%a: memref<8xi32>, %b: memref<8xi32>, %c: memref<8xi32>,
          %d: memref<8xi32> {grid.layout = #grid.layout<(i) -> (0, 0)>})
          attributes {grid.machine = @chip} {
        %two = arith.constant 2 : i32
        %three = arith.constant 3 : i32
        %t = memref.alloc() : memref<8xi32> loc("t")
    )";
    for (auto [number, each] : llvm::enumerate(scalings))
      text += llvm::formatv(R"(
        grid.nest "note {0}" {{
          affine.for %i = 0 to 8 {{
            grid.stmt "S{0}" (%_i = %i) {{
              %x = affine.load %{2}[%_i] : memref<8xi32>
              %y = arith.muli %x, %{3} : i32
              affine.store %y, %{1}[%_i] : memref<8xi32>
            }
          }
        })",
                            number, each.to, each.from, each.factor);
    module = parseSourceString<ModuleOp>(text + "\nreturn }", &context);
    ASSERT_TRUE(module);
    function = module->lookupSymbol<func::FuncOp>("main");
    nests = llvm::to_vector(function.getOps<NestOp>());
  }

  std::string print() const {
    std::string text;
    llvm::raw_string_ostream(text) << *module;
    return text;
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
  func::FuncOp function;
  SmallVector<NestOp> nests;
};

TEST_F(IsolateTest, ACopyGivesTheAnswersOfItsOriginal) {
  ASSERT_NO_FATAL_FAILURE(load({{"t", "d"}, {"c", "t"}, {"t", "b"}}));
  for (NestOp nest : nests) {
    IsolatedNest copy(nest);
    EXPECT_EQ(getMemory(copy.getFunction()), getMemory(function));
    ASSERT_EQ(copy.getArrays().size(), 2U);
    for (auto [inner, outer] :
         llvm::zip_equal(getArrays(copy.getFunction()), copy.getArrays())) {
      EXPECT_EQ(getName(inner), getName(outer));
      EXPECT_EQ(getIdentifier(inner), getIdentifier(outer));
      EXPECT_EQ(getLayout(inner), getLayout(outer));
      EXPECT_EQ(isLiveAfter(inner, copy.getNest()), isLiveAfter(outer, nest));
    }
  }
}

TEST_F(IsolateTest, TakingAndPuttingBackChangesNothing) {
  ASSERT_NO_FATAL_FAILURE(load({{"t", "a"}, {"b", "t", "three"}}));
  std::string before = print();
  SmallVector<IsolatedNest, 0> taken;
  for (NestOp nest : nests)
    taken.push_back(IsolatedNest::take(nest));
  EXPECT_TRUE(function.getArgument(0).use_empty());
  for (IsolatedNest &each : taken)
    std::move(each).putBack();
  EXPECT_TRUE(succeeded(verify(*module)));
  EXPECT_EQ(print(), before);
}

TEST_F(IsolateTest, NestsAreEqualUpToTheirArrays) {
  ASSERT_NO_FATAL_FAILURE(load({{"b", "a"},
                                {"b", "a", "three"},
                                {"t", "c"},
                                {"a", "a"},
                                {"d", "a"},
                                {"c", "c"},
                                {"c", "t"},
                                {"t", "c"}}));
  EXPECT_THAT(groupEqualNests(nests),
              ElementsAre(ElementsAre(0, 2), ElementsAre(1), ElementsAre(3, 5),
                          ElementsAre(4), ElementsAre(6), ElementsAre(7)));
}

} // namespace
} // namespace mlir::grid
