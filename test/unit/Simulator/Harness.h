//===- Harness.h - Runs IR from a test --------------------------*- C++ -*-===//

#ifndef GRIDLOOM_TEST_SIMULATOR_HARNESS_H
#define GRIDLOOM_TEST_SIMULATOR_HARNESS_H

#include "gridloom/Passes/Passes.h"
#include "gridloom/Simulator/Sequential.h"
#include "gridloom/Simulator/Simulator.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

#include <numeric>
#include <span>

namespace mlir::grid {

/// Holds a function `@main`, its arguments, and what running it reported.
class SimulatorTest : public testing::Test {
protected:
  SimulatorTest() {
    DialectRegistry registry;
    registerDialects(registry);
    context.appendDialectRegistry(registry);
    context.printOpOnDiagnostic(false);
    context.getDiagEngine().registerHandler([&](Diagnostic &diagnostic) {
      record(diagnostic);
      for (const Diagnostic &note : diagnostic.getNotes())
        record(note);
    });
  }

  /// Parses `text` with each `$name` replaced. Arguments start as zeros, and an
  /// open extent is 3.
  void load(std::string text,
            ArrayRef<std::pair<StringRef, std::string>> names = {}) {
    for (const auto &[name, value] : names)
      for (size_t at = 0; (at = text.find(name, at)) != std::string::npos;)
        text.replace(at, name.size(), value);
    source = text;
    messages.clear();
    arguments.clear();
    module = parseSourceString<ModuleOp>(source, &context);
    if (!module)
      llvm::reportFatalUsageError(StringRef(messages));
    function = module->lookupSymbol<func::FuncOp>("main");
    for (Type type : function.getArgumentTypes()) {
      SmallVector<int64_t> shape;
      if (auto array = dyn_cast<ShapedType>(type))
        shape.assign(array.getShape());
      llvm::replace(shape, ShapedType::kDynamic, int64_t{3});
      arguments.emplace_back(getElementTypeOrSelf(type), shape);
    }
  }

  template <typename T>
  void set(size_t k, const std::vector<T> &words) {
    ASSERT_EQ(words.size() * sizeof(T), arguments[k].bytes.size());
    llvm::copy(std::as_bytes(std::span(words)), arguments[k].bytes.begin());
  }

  /// Sets word `i` of argument `k` to `first + i`.
  template <typename T>
  void count(size_t k, T first) {
    std::vector<T> words(arguments[k].getNumWords());
    std::iota(words.begin(), words.end(), first);
    set(k, words);
  }

  template <typename T>
  static std::vector<T> read(const HostArray &array) {
    std::vector<T> words(array.getNumWords());
    llvm::copy(array.bytes, std::as_writable_bytes(std::span(words)).begin());
    return words;
  }

  template <typename T>
  std::vector<T> get(size_t k) const {
    return read<T>(arguments[k]);
  }

  Figures run(ArrayRef<Observer *> observers = {}) {
    FailureOr<Figures> figures = simulate(function, arguments, observers);
    EXPECT_TRUE(succeeded(figures)) << messages;
    return figures.value_or(Figures());
  }

  SmallVector<HostArray> runSource() {
    auto results = runSequentially(function, arguments);
    EXPECT_TRUE(succeeded(results)) << messages;
    return results.value_or(SmallVector<HostArray>());
  }

  /// The diagnostics of a simulation that fails, a line each. One at a line
  /// that ends in `// tag` starts with `tag: `.
  std::string getFault(ArrayRef<Observer *> observers = {}) {
    EXPECT_TRUE(failed(simulate(function, arguments, observers)));
    return std::exchange(messages, "");
  }

  std::string getSourceFault() {
    EXPECT_TRUE(failed(runSequentially(function, arguments)));
    return std::exchange(messages, "");
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
  func::FuncOp function;
  SmallVector<HostArray> arguments;

private:
  void record(const Diagnostic &diagnostic) {
    SmallVector<StringRef> lines;
    StringRef(source).split(lines, '\n');
    if (auto place = dyn_cast<FileLineColLoc>(diagnostic.getLocation()))
      if (StringRef tag = lines[place.getLine() - 1].split("// ").second;
          !tag.empty())
        messages += tag.str() + ": ";
    messages += diagnostic.str() + "\n";
  }

  std::string source;
  std::string messages;
};

/// A round that holds this runs as fast code from its first call, since the
/// loop looks long. It never runs.
inline constexpr const char *kLongLoop =
    "affine.if affine_set<(r) : (r + 1 == 0)>(%row) { "
    "affine.for %never = 0 to 1000000000 {} }";

/// Runs each test with plain code, and with fast code in rounds with `$tier`.
class TierTest : public SimulatorTest,
                 public testing::WithParamInterface<bool> {
protected:
  static std::string getTier() { return GetParam() ? kLongLoop : ""; }

  /// Loads one round on a 2x3 grid. `%own` is the processor's part of `%x`, the
  /// home of argument 0, whose words count from 0. `%spare` is its part of
  /// `%tmp`, which is unwritten. `%n` is argument 1.
  void loadRound(std::string body) {
    load(R"(
      !part = !grid.buffer<4xi32>
      !local = memref<4xi32>
      grid.machine @chip {version = 2, rows = 2, cols = 3}
      func.func @main(%X: memref<24xi32>, %n: index) attributes {grid.machine = @chip} {
        %x = grid.home %X[i] at (i floordiv 12, (i floordiv 4) mod 3) slot [i mod 4]
            : memref<24xi32> in !part
        %tmp = grid.alloc "scratch" : !part
        %unset = grid.alloc : !grid.buffer<index>
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %one = arith.constant 1 : i32
        grid.round (%row, %col) {
          %own = grid.local %x : !part
          %spare = grid.local %tmp : !part
          $tier
          $body
        }
        return
      })",
         {{"$tier", getTier()}, {"$body", std::move(body)}});
    count<int32_t>(0, 0);
  }
};

} // namespace mlir::grid

#endif // GRIDLOOM_TEST_SIMULATOR_HARNESS_H
