//===- LimitsTest.cpp - Errors that a search may expect -------------------===//

#include "gridloom/Dialect/Limits.h"

#include <gmock/gmock.h>

namespace mlir::grid {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct LimitsTest : testing::Test {
  std::optional<bool> attempt(function_ref<LogicalResult()> work) {
    ScopedDiagnosticHandler keep(&context, [&](Diagnostic &each) {
      messages.push_back(each.str());
      for (Diagnostic &note : each.getNotes())
        messages.push_back(note.str());
    });
    return tryWithinLimits(location, "map it", work);
  }

  MLIRContext context;
  Location location = UnknownLoc::get(&context);
  SmallVector<std::string> messages;
};

TEST_F(LimitsTest, ALimitIsAQuietRefusal) {
  EXPECT_EQ(attempt([&] { return emitLimitError(location, "full"); }), false);
  EXPECT_THAT(messages, IsEmpty());
}

TEST_F(LimitsTest, WarningsPass) {
  EXPECT_EQ(attempt([&] {
              emitWarning(location, "slow");
              return success();
            }),
            true);
  EXPECT_THAT(messages, ElementsAre("slow"));
}

TEST_F(LimitsTest, AnotherErrorIsReportedEvenBesideALimit) {
  EXPECT_EQ(attempt([&] {
              emitError(location, "off the grid");
              return emitLimitError(location, "full");
            }),
            std::nullopt);
  EXPECT_THAT(messages, ElementsAre("off the grid", "while trying to map it"));
}

TEST_F(LimitsTest, ASilentFailureIsABug) {
  EXPECT_EQ(attempt([] { return failure(); }), std::nullopt);
  EXPECT_THAT(messages, ElementsAre(HasSubstr("bug in Gridloom"),
                                    "while trying to map it"));
}

} // namespace
} // namespace mlir::grid
