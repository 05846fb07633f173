//===- AgreementTest.cpp - The simulator against one core -----------------===//

#include "Harness.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <random>

namespace mlir::grid {

/// Appends `prefix + name + operands` for each of the spaced `names`.
static void addOps(SmallVector<std::string> &ops, StringRef prefix,
                   StringRef names, StringRef operands) {
  for (StringRef name : llvm::split(names, ' '))
    ops.push_back((prefix + name + operands).str());
}

namespace {

/// Runs loops over `%x` and `%y` as a source, and as a round of plain code and
/// of fast code on one processor.
class Agreement : public SimulatorTest {
protected:
  enum class Way : uint8_t { Source, Plain, Fast };

  void loadLoops(Way way, const std::string &type, const std::string &loops) {
    const char *source = R"(
      func.func @main(%x: memref<$type>, %y: memref<$type>) {
        $loops
        return
      })";
    const char *messages = R"(
      grid.machine @chip {version = 2, rows = 1, cols = 1}
      func.func @main(%X: memref<$type>, %Y: memref<$type>) attributes {grid.machine = @chip} {
        %xs = grid.home %X[i, j] at (0, 0) slot [i, j] : memref<$type> in !grid.buffer<$type>
        %ys = grid.home %Y[i, j] at (0, 0) slot [i, j] : memref<$type> in !grid.buffer<$type>
        grid.round (%row, %col) {
          %x = grid.local %xs : !grid.buffer<$type>
          %y = grid.local %ys : !grid.buffer<$type>
          $tier
          $loops
        }
        return
      })";
    load(way == Way::Source ? source : messages,
         {{"$loops", loops},
          {"$type", type},
          {"$tier", way == Way::Fast ? kLongLoop : ""}});
  }

  /// Expects the same words and figures each way, and leaves the words.
  void compare(const std::string &type, const std::string &loops,
               function_ref<void()> fill) {
    loadLoops(Way::Source, type, loops);
    fill();
    runSource();
    SmallVector<HostArray> expected = arguments;
    SmallVector<Figures> figures;
    for (Way way : {Way::Plain, Way::Fast}) {
      loadLoops(way, type, loops);
      fill();
      figures.push_back(run());
      for (size_t k : {0, 1})
        EXPECT_TRUE(arguments[k].bytes == expected[k].bytes) << loops;
    }
    EXPECT_EQ(figures[0], figures[1]) << loops;
  }

  /// Stores each op's result on `%a` and `%b`, from `%x`, in a row of `%y`.
  void compareOps(const std::string &type, ArrayRef<std::string> ops,
                  function_ref<void()> fill) {
    std::string loops = "affine.for %j = 0 to 32 {\n"
                        "%a = affine.load %x[0, %j] : memref<$type>\n"
                        "%b = affine.load %x[1, %j] : memref<$type>\n";
    for (auto [k, op] : llvm::enumerate(ops))
      loops +=
          llvm::formatv("%r{0} = {1} : {2}\n"
                        "affine.store %r{0}, %y[{0}, %j] : memref<$type>\n",
                        k, op, type);
    compare("64x32x" + type, loops + "}", fill);
  }
};

TEST_F(Agreement, FloatOps) {
  SmallVector<std::string> ops;
  addOps(ops, "math.",
         "absf acos asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 "
         "expm1 floor log log10 log1p log2 round roundeven rsqrt sin sinh sqrt "
         "tan tanh trunc",
         " %a");
  addOps(ops, "math.", "atan2 copysign powf", " %a, %b");
  addOps(ops, "math.", "fma", " %a, %b, %b");
  addOps(ops, "arith.",
         "addf subf mulf divf remf maximumf minimumf maxnumf minnumf",
         " %a, %b");
  for (std::string type : {"f16", "bf16", "f32", "f64"})
    compareOps(type, ops, [&] {
      HostArray &array = arguments[0];
      int64_t width = getWordBytes(array.elementType);
      for (int64_t k = 0; k < 64; ++k) {
        APInt bits = FloatAttr::get(array.elementType,
                                    static_cast<double>(k * 37 % 64 + 1) / 67)
                         .getValue()
                         .bitcastToAPInt();
        llvm::StoreIntToMemory(
            bits, reinterpret_cast<uint8_t *>(&array.bytes[k * width]), width);
      }
    });
}

TEST_F(Agreement, IntegerOps) {
  SmallVector<std::string> ops;
  addOps(ops, "arith.",
         "addi subi muli divsi divui remsi remui ceildivsi ceildivui "
         "floordivsi andi ori xori maxsi minui",
         " %a, %b");
  for (std::string type : {"i8", "i16", "i32", "i64", "index"})
    compareOps(type, ops, [&] {
      for (auto [k, byte] : llvm::enumerate(arguments[0].bytes))
        byte = static_cast<std::byte>((k * k * 31 + k * 7) % 253 + 1);
    });
}

TEST_F(Agreement, RoundsEachOpByItself) {
  std::vector<double> words(64);
  for (auto [k, word] : llvm::enumerate(words))
    word = std::sqrt(static_cast<double>(k) + 0.3);
  compare("2x32xf64", R"(
      %ten = arith.constant 10.0 : f64
      affine.for %j = 0 to 32 {
        %a = affine.load %x[0, %j] : memref<$type>
        %square = arith.mulf %a, %a fastmath<fast> : f64
        %b = arith.subf %square, %ten fastmath<fast> : f64
        affine.store %b, %y[0, %j] : memref<$type>
        %c = math.powf %ten, %a fastmath<fast> : f64
        affine.store %c, %y[1, %j] : memref<$type>
      })",
          [&] { set(0, words); });
  std::vector<double> results = get<double>(1);
  for (size_t j = 0; j < 32; ++j) {
    volatile double square = words[j] * words[j];
    volatile double ten = 10;
    EXPECT_EQ(results[j], square - ten);
    EXPECT_EQ(results[32 + j], std::pow(ten, words[j]));
  }
}

TEST_F(Agreement, FoldsLiteralsAlike) {
  compare("1x1xf64", R"(
      %small = arith.constant 1.0e-9 : f64
      %twice = arith.addf %small, %small : f64
      %a = math.log1p %twice : f64
      affine.store %a, %y[0, 0] : memref<$type>)",
          [] {});
  EXPECT_EQ(get<double>(1).front(), std::log1p(2e-9));
}

TEST_F(Agreement, RoundsANarrowPowerOnce) {
  compare("1x1xbf16", R"(
      %five = arith.constant 5 : i32
      %a = affine.load %x[0, 0] : memref<$type>
      %b = math.fpowi %a, %five : bf16, i32
      affine.store %b, %y[0, 0] : memref<$type>)",
          [&] { set<uint16_t>(0, {0x3f88}); });
  // 1.0625 to the fifth is 173.3 / 128. The product of rounded squares would be
  // 172.1 / 128.
  EXPECT_EQ(get<uint16_t>(1).front(), 0x3f00 + 173);
}

/// Nests whose inner loops have guards and quasi-affine subscripts.
class NestGenerator {
public:
  explicit NestGenerator(unsigned seed) : random(seed) {}

  std::string getNest() {
    std::string body = getStatement();
    if (pick(0, 1) == 1)
      body += "affine.if " + getCondition() + " {\n" + getStatement() + "}\n";
    int first = pick(-3, 3);
    return llvm::formatv("affine.for %i = 0 to 5 {{\n"
                         "affine.for %j = {0} to 45 step {1} {{\n{2}}\n}\n",
                         first, pick(1, 2), body);
  }

private:
  int pick(int least, int most) {
    return least + static_cast<int>(random() % (most - least + 1));
  }

  std::string getSum(StringRef prefix) {
    std::array factors = {pick(-2, 2), pick(-2, 2), pick(-30, 30)};
    return llvm::formatv("({0}i * {1} + {0}j * {2} + {3})", prefix, factors[0],
                         factors[1], factors[2]);
  }

  std::string getTerm(StringRef prefix) {
    std::string sum = getSum(prefix);
    if (pick(0, 1) == 0)
      return sum;
    const char *op = std::array{"floordiv", "ceildiv", "mod"}[pick(0, 2)];
    return llvm::formatv("({0} {1} {2})", sum, op, pick(1, 24));
  }

  std::string getCondition() {
    std::string first = getTerm("");
    std::string second = getTerm("");
    return llvm::formatv(
        "affine_set<(i, j) : ({0} {1} 0, {2} + 20 >= 0)>(%i, %j)", first,
        pick(0, 3) == 0 ? "==" : ">=", second);
  }

  std::string getPlace() {
    std::string row = getTerm("%");
    std::string col = pick(0, 1) == 0 ? getTerm("%") : "%j";
    return llvm::formatv("%{0}[{1} mod {2}, {3} + 150] : memref<$type>",
                         pick(0, 1) == 0 ? 'x' : 'y', row,
                         row.size() % 2 == 0 ? 1 : 17, col);
  }

  /// Defines a new value, whose number is `values` afterwards.
  std::string getRead(int depth) {
    if (depth == 0 || pick(0, 2) == 0)
      return llvm::formatv("%v{0} = affine.load {1}\n", ++values, getPlace());
    std::string text = "affine.if " + getCondition() + " -> i32 {\n";
    for (StringRef end : {"} else {\n", "}\n"}) {
      text += getRead(depth - 1);
      text += llvm::formatv("affine.yield %v{0} : i32\n{1}", values, end);
    }
    return llvm::formatv("%v{0} = {1}", ++values, text);
  }

  std::string getStatement() {
    std::string text = getRead(2);
    int lhs = values;
    text += getRead(1);
    int rhs = values++;
    return llvm::formatv("{0}%v{1} = arith.subi %v{2}, %v{3} : i32\n"
                         "affine.store %v{1}, {4}\n",
                         text, values, lhs, rhs, getPlace());
  }

  std::mt19937 random;
  int values = 0;
};

TEST_F(Agreement, RandomNests) {
  for (unsigned seed = 0; seed < 25; ++seed)
    compare("17x300xi32", NestGenerator(seed).getNest(), [&] {
      count<int32_t>(0, 1);
      count<int32_t>(1, 70000);
    });
}

} // namespace
} // namespace mlir::grid
