//===- NormalizeTest.cpp - Normal forms compute what their sources do -----===//
//
// Runs the programs whose normal forms test/Frontend matches.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Frontend/Normalize.h"
#include "gridloom/Data/Compare.h"
#include "gridloom/Data/Random.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Lowering/Sequential.h"
#include "gridloom/Passes/Passes.h"
#include "gridloom/Simulator/Sequential.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/Path.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::grid;

static SmallVector<HostArray> makeArguments(func::FuncOp function) {
  SmallVector<HostArray> arguments;
  for (auto [seed, type] : llvm::enumerate(function.getArgumentTypes())) {
    auto array = dyn_cast<ShapedType>(type);
    arguments.push_back(
        makeRandomArray(getElementTypeOrSelf(type),
                        array ? array.getShape() : ArrayRef<int64_t>(), seed));
  }
  return arguments;
}

static void expectSameValues(func::FuncOp source) {
  SCOPED_TRACE(source.getName().str());
  SmallVector<HostArray> expected = makeArguments(source);
  FailureOr<SmallVector<HostArray>> results = runSequentially(source, expected);
  ASSERT_TRUE(succeeded(results));
  llvm::append_range(expected, *results);

  OwningOpRef<ModuleOp> copy = source->getParentOfType<ModuleOp>().clone();
  auto normal = copy->lookupSymbol<func::FuncOp>(source.getName());
  ASSERT_TRUE(succeeded(formNests(normal)));
  ASSERT_TRUE(succeeded(makeSequential(normal)));
  SmallVector<HostArray> found = makeArguments(normal);
  ASSERT_TRUE(succeeded(runSequentially(normal, found)));
  ASSERT_EQ(found.size(), expected.size());
  for (auto [index, lhs, rhs] : llvm::enumerate(expected, found))
    EXPECT_EQ(compare(lhs, rhs).wrong.count, 0) << "in argument " << index;
}

namespace {
class NormalizeTest : public testing::TestWithParam<const char *> {};
} // namespace

TEST_P(NormalizeTest, KeepsValues) {
  DialectRegistry registry;
  registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  SmallString<128> path = StringRef(GRIDLOOM_TEST_DIR);
  llvm::sys::path::append(path, "Frontend", GetParam() + Twine(".mlir"));
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(path, &context);
  ASSERT_TRUE(module);
  FailureOr<SmallVector<func::FuncOp>> entries = findUncalled(*module);
  ASSERT_TRUE(succeeded(entries) && !entries->empty());
  for (func::FuncOp entry : *entries)
    expectSameValues(entry);
}

INSTANTIATE_TEST_SUITE_P(Programs, NormalizeTest,
                         testing::Values("arrays", "conditions", "loops",
                                         "matmul", "opaque", "statements",
                                         "tensors"),
                         [](const auto &info) { return info.param; });
