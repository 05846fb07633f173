//===- ErrorBoundsTest.cpp - What reordering a sum can change -------------===//

#include "Harness.h"

#include <random>

namespace mlir::grid {
namespace {

using testing::ElementsAre;
using testing::Key;

class Bounds : public SimulatorTest {
protected:
  static constexpr int kTerms = 200;

  /// `%sum` is that of `%x`, and `body` defines the `%r` that is returned.
  void loadSum(std::string body, std::string type = "f32") {
    load(R"(
      func.func @main(%x: memref<200xf32>, %y: memref<200xf32>) -> $type {
        %zero = arith.constant 0.0 : f32
        %c = arith.constant 0.75 : f32
        %sum = affine.for %i = 0 to 200 iter_args(%so_far = %zero) -> f32 {
          %term = affine.load %x[%i] : memref<200xf32>
          %next = arith.addf %so_far, %term : f32
          %scaled = arith.mulf %term, %c : f32
          %shifted = arith.addf %scaled, %c : f32
          affine.store %shifted, %y[%i] : memref<200xf32>
          affine.yield %next : f32
        }
        $body
        return %r : $type
      })",
         {{"$body", std::move(body)}, {"$type", std::move(type)}});
  }

  ErrorBounds getBounds(bool reassociate = true,
                        SumError rule = SumError::WorstCase) {
    FailureOr<ErrorBounds> bounds =
        boundErrors(function, arguments, reassociate, rule);
    EXPECT_TRUE(succeeded(bounds));
    return bounds.value_or(ErrorBounds());
  }
};

TEST_F(Bounds, CoverOnlyWhatASumOfThreeReaches) {
  loadSum("%r = math.exp %sum : f32");
  EXPECT_THAT(getBounds().arrays, ElementsAre(Key(2)));
  EXPECT_THAT(getBounds(/*reassociate=*/false).arrays, ElementsAre());
}

TEST_F(Bounds, HoldInEveryOrderAndStayTight) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): The test must repeat.
  std::mt19937 random(1);
  std::vector<float> terms(kTerms);
  for (float &term : terms)
    term = static_cast<float>(random() % 100000) / 3e6F - 0.01F;
  for (const char *body : {
           "%r = arith.negf %sum : f32",
           "%r = arith.mulf %sum, %sum : f32",
           "%r = arith.divf %c, %sum : f32",
           "%r = math.powf %sum, %sum : f32",
           "%r, %other = math.sincos %sum : f32",
           "%r = math.fma %sum, %sum, %c : f32",
           R"(%d = arith.subf %c, %sum : f32
              %r = math.exp %d : f32)",
           R"(%less = arith.cmpf olt, %sum, %c : f32
              %r = arith.select %less, %c, %sum : f32)",
       }) {
    SCOPED_TRACE(body);
    loadSum(body);
    set(0, terms);
    ErrorBounds bounds = getBounds();
    EXPECT_TRUE(bounds.divergent.empty());
    auto [value, error] = bounds.arrays.at(2).words.at(0);
    EXPECT_LT(error, 1e-4);
    for (int order = 0; order < 3; ++order) {
      llvm::shuffle(terms.begin(), terms.end(), random);
      set(0, terms);
      EXPECT_NEAR(read<float>(runSource().front())[0], value, error);
    }
  }
}

TEST_F(Bounds, ComeFromWiderPrecision) {
  loadSum("%r = arith.negf %sum : f32");
  std::vector<float> terms(kTerms, 1);
  terms.front() = 0x1p24F;
  terms.back() = -0x1p24F;
  set(0, terms);
  EXPECT_EQ(read<float>(runSource().front())[0], 0);
  auto [value, error] = getBounds().arrays.at(2).words.at(0);
  EXPECT_EQ(value, 2 - kTerms);
  EXPECT_GE(error, kTerms - 2);
}

TEST_F(Bounds, AreInfiniteWhereAnOrderCouldOverflowOrDivideByZero) {
  std::vector<float> terms(kTerms);
  loadSum("%r = arith.negf %sum : f32");
  llvm::copy(ArrayRef{3e38F, -3e38F, 3e38F}, terms.begin());
  set(0, terms);
  EXPECT_FALSE(std::isfinite(getBounds().arrays.at(2).words.at(0).error));
  loadSum("%r = arith.divf %c, %sum : f32");
  llvm::copy(ArrayRef{1.0F, 1e-9F, -1.0F}, terms.begin());
  set(0, terms);
  EXPECT_FALSE(std::isfinite(getBounds().arrays.at(2).words.at(0).error));
}

TEST_F(Bounds, NoticeAnIntegerThatCouldGoEitherWay) {
  for (auto [body, type] :
       {std::pair("%r = arith.cmpf olt, %sum, %c : f32", "i1"),
        {R"(%quarters = arith.divf %sum, %c : f32
            %r = arith.fptosi %quarters : f32 to i32)",
         "i32"}}) {
    loadSum(body, type);
    set(0, std::vector(kTerms, 0.75F / kTerms));
    EXPECT_THAT(llvm::to_vector(getBounds().divergent), ElementsAre(2)) << body;
    set(0, std::vector(kTerms, 1.0F / kTerms));
    EXPECT_TRUE(getBounds().divergent.empty()) << body;
  }
}

TEST_F(Bounds, FollowACloseBranchToWhatItWrites) {
  loadSum(R"(%less = arith.cmpf olt, %sum, %c : f32
             scf.if %less {
               affine.store %c, %y[0] : memref<200xf32>
             }
             %r = arith.negf %sum : f32)");
  set(0, std::vector(kTerms, 0.75F / kTerms));
  EXPECT_THAT(llvm::to_vector(getBounds().divergent), ElementsAre(1));
}

TEST_F(Bounds, CanBeKeptBelowOneTerm) {
  load(R"(
    func.func @main(%x: memref<100000xf32>, %sum: memref<f32>) -> f32 {
      affine.for %i = 0 to 100000 {
        memref.alloca_scope {
          %at = arith.constant 0 : index
          %term = memref.load %x[%at] : memref<100000xf32>
          %old = memref.load %sum[] : memref<f32>
          %new = arith.addf %old, %term : f32
          memref.store %new, %sum[] : memref<f32>
        }
      }
      %total = affine.load %sum[] : memref<f32>
      %negated = arith.negf %total : f32
      return %negated : f32
    })");
  count<float>(0, 1);
  for (unsigned output : {1, 2}) {
    EXPECT_GT(getBounds().arrays.at(output).words.at(0).error, 500);
    EXPECT_NEAR(getBounds(true, SumError::BelowOneTerm)
                    .arrays.at(output)
                    .words.at(0)
                    .error,
                0.5, 1e-3);
  }
}

TEST_F(Bounds, TellALongProductFromAShortOne) {
  loadSum(R"(%square = arith.mulf %sum, %sum : f32
             %r = arith.mulf %square, %c : f32)");
  EXPECT_FALSE(getBounds().arrays.at(2).hasProducts);
  loadSum(R"(%r = affine.for %i = 0 to 9 iter_args(%power = %c) -> f32 {
               %next = arith.mulf %power, %sum : f32
               affine.yield %next : f32
             })");
  EXPECT_TRUE(getBounds().arrays.at(2).hasProducts);
}

TEST_F(Bounds, TakeInBothSidesOfACloseChoice) {
  loadSum(R"(%less = arith.cmpf olt, %sum, %c : f32
             %r = arith.select %less, %zero, %c : f32)");
  set(0, std::vector(kTerms, 0.75F / kTerms));
  ErrorBounds bounds = getBounds();
  EXPECT_TRUE(bounds.divergent.empty());
  EXPECT_EQ(bounds.arrays.at(2).words.at(0).error, 0.75);
}

TEST_F(Bounds, FollowViewsCopiesGlobalsAndCalls) {
  load(R"(
    memref.global "private" @totals : memref<2xf16> = dense<[100.0, 200.0]>
    func.func private @add(%to: memref<f16, strided<[], offset: ?>>, %term: f16)
        attributes {no_inline} {
      %old = memref.load %to[] : memref<f16, strided<[], offset: ?>>
      %new = arith.addf %old, %term : f16
      cf.br ^store(%new : f16)
    ^store(%word: f16):
      memref.store %word, %to[] : memref<f16, strided<[], offset: ?>>
      return
    }
    func.func @main(%start: memref<2xf16>, %out: memref<2xf16>) {
      %eighth = arith.constant 0.125 : f16
      %totals = memref.get_global @totals : memref<2xf16>
      memref.copy %start, %out : memref<2xf16> to memref<2xf16>
      affine.for %i = 0 to 2 {
        %view = memref.subview %totals[%i] [1] [1]
            : memref<2xf16> to memref<f16, strided<[], offset: ?>>
        affine.for %k = 0 to 3 {
          func.call @add(%view, %eighth) : (memref<f16, strided<[], offset: ?>>, f16) -> ()
        }
      }
      memref.copy %totals, %out : memref<2xf16> to memref<2xf16>
      return
    })");
  ErrorBounds bounds = getBounds();
  ASSERT_THAT(bounds.arrays, ElementsAre(Key(1)));
  const Enclosure &out = bounds.arrays.at(1);
  EXPECT_EQ(out.precision, 11U);
  EXPECT_EQ(out.words.at(1).value, 200.375);
  EXPECT_NEAR(out.words.at(1).error, 3 * 200.375 / 2048, 1e-9);
}

} // namespace
} // namespace mlir::grid
