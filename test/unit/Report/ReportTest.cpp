//===- ReportTest.cpp - The text and JSON reports -------------------------===//

#include "gridloom/Report/Report.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

using testing::HasSubstr;
using testing::Not;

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

  void addRanking() {
    report.ranking = {
        {"blocks", Figures{100, 4, 4, 100}, "", /*isOnFront=*/true},
        {"strips", Figures{50, 9, 9, 400}, "twice the energy x steps",
         /*isOnFront=*/true},
        {"cyclic", Figures{900, 9, 9, 500}, "worse in all"},
        {"columns", std::nullopt, "does not fit"}};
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

TEST_F(Reports, TextStaysShort) {
  constexpr int64_t kHuge = std::numeric_limits<int64_t>::max();
  std::string words;
  for (int word = 0; word < 100; ++word)
    words += " word";
  report.function = std::string(300, 'f');
  for (unsigned line = 0; line < 200; ++line)
    report.nests.push_back(
        {line, std::to_string(line) + (line < 2 ? words : "")});
  for (int index = 0; index < 50; ++index)
    addArray(std::string(40, 'a') + std::to_string(index));
  report.analysis = Figures{kHuge, kHuge, kHuge, kHuge, 1, kHuge};
  for (unsigned op = 0; op < 50; ++op) {
    report.breakdown.ops.push_back(
        {"transpose", words + std::to_string(op), op, 1, 1, 1});
    report.breakdown.wordsByHops[op] = kHuge;
    report.breakdown.chain.append(2, {op, 1});
    report.ranking.push_back({words, Figures{kHuge, kHuge, 0, kHuge}, words});
  }
  report.check = {
      Check::Verdict::Mismatch, words, "arg0", {{4, {{{1}, "2", "3"}}}}};

  std::string text = print(printText);
  EXPECT_LE(llvm::count(text, '\n'), 70);
  for (StringRef line : llvm::split(text, '\n'))
    EXPECT_LE(line.size(), 100U) << line.str();
  EXPECT_THAT(text, HasSubstr("and 197 more nests"));
  EXPECT_THAT(text, HasSubstr("and 43 more arrays"));
  EXPECT_THAT(text, HasSubstr("Breakdown (--json lists more)"));
  EXPECT_THAT(text, HasSubstr("Runners-up (3 of 49; --json lists all)"));
}

TEST_F(Reports, RunnersUpSayWhyTheyLost) {
  addRanking();
  std::string text = print(printText);
  EXPECT_THAT(text, HasSubstr("Runners-up\n"
                              "  strips: energy 50, depth 9, steps 400\n"
                              "    twice the energy x steps\n"
                              "  cyclic: energy 900, depth 9, steps 500\n"
                              "    worse in all\n"
                              "  columns\n"
                              "    does not fit\n"));
  EXPECT_THAT(text, Not(HasSubstr("Pareto")));
}

TEST_F(Reports, TheFrontIsATableByEnergy) {
  report.hasFront = true;
  EXPECT_THAT(print(printText), HasSubstr("Pareto front\n  none"));
  addRanking();
  EXPECT_THAT(
      print(printText),
      HasSubstr(
          "Pareto front\n"
          "          energy     depth          steps  mapping\n"
          "              50         9            400  strips\n"
          "             100         4            100  (chosen) blocks\n\n"));
}

TEST_F(Reports, JsonHasTheWholeRanking) {
  addRanking();
  report.hasFront = true;
  llvm::json::Value json = llvm::cantFail(llvm::json::parse(print(printJson)));
  const llvm::json::Array &ranking = *json.getAsObject()->getArray("ranking");
  ASSERT_EQ(ranking.size(), 4U);
  EXPECT_EQ(ranking[1], llvm::cantFail(llvm::json::parse(R"({
      "name": "strips", "verdict": "twice the energy x steps", "on_front": true,
      "figures": {"energy": 50, "depth": 9, "wire_depth": 9, "steps": 400,
                  "words": 0, "ops": 0, "peak_ops": 0}})")));
  EXPECT_EQ(ranking[3], llvm::cantFail(llvm::json::parse(R"({
      "name": "columns", "verdict": "does not fit", "on_front": false,
      "figures": null})")));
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
  llvm::json::Value mapping = llvm::json::Array{llvm::json::Object{
      {"line", nullptr}, {"node", ""}, {"note", "\"a\"\n\x1b[2J\uFFFD"}}};
  EXPECT_EQ(*json.getAsObject()->get("mapping"), mapping);
}

TEST_F(Reports, AMismatchHasItsPlaceAndBothValues) {
  report.check = {Check::Verdict::Mismatch,
                  "C",
                  "arg2",
                  {{7, {{{3, 4}, "1.5", "2", 0.25}}}}};
  EXPECT_EQ(
      describe(report.check),
      "C[3, 4] is 2 in the simulation but 1.5 in a sequential run in f64, past "
      "the tolerance of 2.5e-01; 7 of its words differ");
  llvm::json::Value json = llvm::cantFail(llvm::json::parse(print(printJson)));
  llvm::json::Value check = llvm::json::Object{
      {"verdict", "mismatch"}, {"array", "arg2"},      {"tolerance", 0.25},
      {"mismatches", 7},       {"subscripts", {3, 4}}, {"expected", "1.5"},
      {"found", "2"},          {"name", "C"}};
  EXPECT_EQ(*json.getAsObject()->get("check"), check);
}

} // namespace
} // namespace mlir::grid
