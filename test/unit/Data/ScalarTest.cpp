//===- ScalarTest.cpp - Numbers as text -----------------------------------===//

#include "gridloom/Data/Scalar.h"

#include "DataTest.h"

namespace mlir::grid {

using Scalar = DataTest;

static std::string respell(StringRef text, Type type) {
  llvm::Expected<HostArray> scalar = parseScalar(text, type);
  return scalar ? formatWord(*scalar) : llvm::toString(scalar.takeError());
}

TEST_F(Scalar, IntegersAreSignedOrUnsigned) {
  Type i8 = types.getI8Type();
  EXPECT_EQ(respell(" +010 ", i8), "10");
  EXPECT_EQ(respell("-128", i8), "-128");
  EXPECT_EQ(respell("255", i8), "-1");
  EXPECT_EQ(respell("0X7f", i8), "127");
  EXPECT_EQ(respell("-9223372036854775808", types.getIndexType()),
            "-9223372036854775808");
  EXPECT_EQ(respell("True", types.getI1Type()), "1");
  EXPECT_EQ(respell("false", types.getI1Type()), "0");
  for (StringRef text : {"256", "-129", "1.5", "", "--1", "true", "1,000"})
    EXPECT_EQ(respell(text, i8),
              "expected an integer from -128 to 255 for i8, but found '" +
                  text.str() + "'");
}

TEST_F(Scalar, FloatsAreRoundedOnce) {
  auto parse = [](StringRef text, Type type) {
    return llvm::cantFail(parseScalar(text, type));
  };
  EXPECT_EQ(getWords<double>(parse("0.1", types.getF64Type()))[0], 0.1);
  EXPECT_EQ(getWords<float>(parse("-2E-3", types.getF32Type()))[0], -2e-3F);
  EXPECT_EQ(getWords<double>(parse("0x1.8p1", types.getF64Type()))[0], 3);
  EXPECT_EQ(getWords<uint16_t>(parse("1", types.getF16Type()))[0], 0x3c00);
  EXPECT_EQ(getWords<uint16_t>(parse("+1.5", types.getBF16Type()))[0], 0x3fc0);
  EXPECT_EQ(respell("-Infinity", types.getF32Type()), "-Inf");
  EXPECT_EQ(respell("NAN", types.getF32Type()), "NaN");
}

TEST_F(Scalar, RefusesWhatIsNoFloat) {
  for (StringRef text : {"", "1,5", "1.5.2", "one", "1e", "1e-", "1.5f", "-"})
    EXPECT_THAT(respell(text, types.getF64Type()),
                testing::StartsWith("expected a number such as"))
        << text.str();
  EXPECT_EQ(respell("1e5", types.getF16Type()),
            "expected a number of magnitude at most 65504 for f16, but found "
            "'1e5'");
}

} // namespace mlir::grid
