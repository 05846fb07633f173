//===- ReportTest.cpp - The text and JSON reports -------------------------===//

#include "gridloom/Report/Report.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

using testing::HasSubstr;

namespace mlir::grid {
namespace {

class Reports : public testing::Test {
protected:
  Reports() { context.loadDialect<GridDialect>(); }

  void addArray(const std::string &name) {
    Builder builder(&context);
    report.arrays.push_back({name,
                             MemRefType::get({8, 8}, builder.getF64Type()),
                             LayoutAttr::get(&context, Curve::None,
                                             builder.getMultiDimIdentityMap(2)),
                             64, /*isArgument=*/true});
  }

  std::string print(void (*printer)(raw_ostream &, const Report &)) {
    std::string text;
    llvm::raw_string_ostream os(text);
    printer(os, report);
    return text;
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  Report report;
};

TEST_F(Reports, TextFitsOneScreen) {
  std::string words;
  for (int word = 0; word < 100; ++word)
    words += " word";
  report.function = std::string(300, 'f');
  for (unsigned line = 0; line < 200; ++line)
    report.nests.push_back(
        {line, std::to_string(line) + (line < 2 ? words : "")});
  for (int index = 0; index < 50; ++index)
    addArray(std::string(40, 'a') + std::to_string(index));
  report.analysis = UnknownCost{UnknownLoc::get(&context), words};
  report.check = {
      Check::Verdict::Mismatch, words, {Mismatch{{1}, "2", "3"}, 4}};

  std::string text = print(printText);
  EXPECT_LE(llvm::count(text, '\n'), 40);
  for (StringRef line : llvm::split(text, '\n'))
    EXPECT_LE(line.size(), 100U) << line.str();
  EXPECT_THAT(text, HasSubstr("and 197 more nests"));
  EXPECT_THAT(text, HasSubstr("and 43 more arrays"));
}

TEST_F(Reports, NestsWithOneNoteShareALine) {
  report.nests = {{3, "by rows"}, {7, "by columns"}, {9, "by rows"}};
  EXPECT_THAT(print(printText), HasSubstr("  line 3 and 1 more: by rows\n"
                                          "  line 7: by columns\n"));
}

TEST_F(Reports, TextFromTheInputStaysText) {
  report.nests = {{std::nullopt, "\"a\"\n\x1b[2J\xff"}};
  EXPECT_THAT(print(printText), HasSubstr("a nest: \"a\"  [2J\uFFFD\n"));
  llvm::json::Value json = llvm::cantFail(llvm::json::parse(print(printJson)));
  llvm::json::Value mapping = llvm::json::Array{
      llvm::json::Object{{"line", nullptr}, {"note", "\"a\"\n\x1b[2J\uFFFD"}}};
  EXPECT_EQ(*json.getAsObject()->get("mapping"), mapping);
}

TEST_F(Reports, AMismatchHasItsPlaceAndBothValues) {
  report.check = {Check::Verdict::Mismatch,
                  "arg2",
                  {Mismatch{{3, 4}, "1.5", "2"}, 7},
                  0.25};
  EXPECT_EQ(describe(report.check),
            "arg2[3, 4] is 2 on the grid but 1.5 in the sequential run, past "
            "the tolerance of 2.5e-01; 7 of its words differ");
  llvm::json::Value json = llvm::cantFail(llvm::json::parse(print(printJson)));
  llvm::json::Value check = llvm::json::Object{
      {"verdict", "mismatch"}, {"array", "arg2"},      {"tolerance", 0.25},
      {"mismatches", 7},       {"subscripts", {3, 4}}, {"expected", "1.5"},
      {"found", "2"}};
  EXPECT_EQ(*json.getAsObject()->get("check"), check);
}

} // namespace
} // namespace mlir::grid
