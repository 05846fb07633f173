//===- CoreReport.cpp - What a run on a single core found -----------------===//

#include "gridloom/Report/CoreReport.h"

#include "Layout.h"
#include "gridloom/Dialect/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

namespace json = llvm::json;

namespace mlir::grid {

static constexpr StringLiteral kMachine = "single-core";

template <typename Op>
static SmallVector<CoreReport::Array, 0> getArrays(CoreOp code) {
  return llvm::map_to_vector<0>(code.getOps<Op>(), [](Op op) {
    return CoreReport::Array{getIdentifier(op.getArray()),
                             getName(op.getArray()), std::ssize(op.getCells())};
  });
}

CoreReport CoreReport::get(CoreOp code, ArrayRef<HostArray> arguments) {
  return {code.getParentOp().getName().str(),
          code.getNote().value_or("").str(),
          getArrays<InputOp>(code),
          getArrays<OutputOp>(code),
          core::findInstructionSet(code, arguments),
          core::analyze(code)};
}

static LowerBound getTouchBound(const CoreReport &report) {
  int64_t count = report.analysis.numTouched;
  return {"touch bound",
          "energy",
          "S(n)",
          "any program that reads these inputs",
          core::getTouchBound(count),
          report.getFigures().value_or(core::Figures()).energy};
}

static std::string describe(ArrayRef<CoreReport::Array> arrays) {
  auto parts = llvm::map_to_vector(arrays, [](const CoreReport::Array &array) {
    return array.name + " (" + std::to_string(array.words) + ")";
  });
  return arrays.empty() ? "none" : llvm::join(parts, ", ");
}

static std::string describe(const core::InstructionSet &set) {
  return "v" + std::to_string(set.version) +
         (set.extensions.empty() ? "" : ", and Gridloom's extension for ") +
         llvm::join(set.extensions, ", ");
}

static std::string describeCore(const Check &check) {
  return check.verdict == Check::Verdict::NoSequentialRun
             ? "no sequential run, since the input is already three-address "
               "code"
             : describe(check);
}

static void printRow(raw_ostream &os, std::string name, StringRef left,
                     StringRef right, StringRef last = "") {
  llvm::replace(name, '_', '-');
  os << StringRef(llvm::formatv("{0,-19} {1,15} {2,15} {3,11}", name, left,
                                right, last)
                      .str())
            .rtrim()
     << '\n';
}

void printText(raw_ostream &os, const CoreReport &report) {
  os << '@' << fit(report.function, 32) << " on a single core\n";
  if (!report.note.empty())
    printLines(os, wrap("Code: ", report.note, /*limit=*/4));
  printLines(os, wrap("Inputs: ", describe(report.inputs), /*limit=*/2));
  printLines(os, wrap("Outputs: ", describe(report.outputs), /*limit=*/2));
  printLines(os, wrap("Instruction set: ", describe(report.set), /*limit=*/2));

  os << '\n';
  printRow(os, "Figures", "analysis", "simulation");
  for (auto [index, figure] : llvm::enumerate(core::Figures().getNamed())) {
    auto format = [&](const std::optional<core::Figures> &figures) {
      return figures ? std::to_string(figures->getNamed()[index].second) : "-";
    };
    printRow(os, "  " + figure.first.str(), format(report.analysis.figures),
             format(report.simulation));
  }
  if (LowerBound bound = getTouchBound(report);
      report.getFigures() && bound.getRatio())
    os << "\nLower bound\n  energy  " << describe(bound) << '\n';
  os << '\n';
  if (!report.analysis.figures)
    os << "No analysis: " << core::kSteersByData << '\n';
  printSeeded(os, report.seeded);
  printLines(os, wrap("Check: ", describeCore(report.check), /*limit=*/3));
}

static json::Value toJson(const std::optional<core::Figures> &figures) {
  if (!figures)
    return nullptr;
  json::Object fields;
  for (auto [name, value] : figures->getNamed())
    fields[name] = value;
  return fields;
}

static json::Array toJson(ArrayRef<CoreReport::Array> arrays) {
  json::Array list;
  for (const auto &[identifier, name, words] : arrays)
    list.push_back(json::Object{{"array", toUtf8(identifier)},
                                {"name", toUtf8(name)},
                                {"words", words}});
  return list;
}

static void printReport(json::OStream &out, const CoreReport &report) {
  out.attribute("function", toUtf8(report.function));
  out.attribute("machine", kMachine);
  out.attribute("grid", json::Array{1, 1});
  out.attribute("note", toUtf8(report.note));
  out.attribute("inputs", toJson(report.inputs));
  out.attribute("outputs", toJson(report.outputs));
  out.attribute("instruction_set", "v" + std::to_string(report.set.version));
  out.attribute("extensions", json::Array(report.set.extensions));
  out.attribute("analysis", toJson(report.analysis.figures));
  if (!report.analysis.figures)
    out.attribute("analysis_unknown", core::kSteersByData);
  out.attribute("simulation", toJson(report.simulation));
  out.attribute("touch_bound", core::getTouchBound(report.analysis.numTouched));
  out.attribute("seeded", toJson(report.seeded));
  out.attributeObject("check", [&] { printCheck(out, report.check); });
}

void printJson(raw_ostream &os, const CoreReport &report) {
  json::OStream out(os, /*IndentSize=*/2);
  out.object([&] { printReport(out, report); });
  os << '\n';
}

void printText(raw_ostream &os, const Report &grid, const CoreReport &single) {
  os << '@' << fit(grid.function, 32) << " on " << grid.machine.grid
     << " processors (" << fit(grid.getMachineName(), 32)
     << ") and on a single core\n\n";
  printRow(os, "Figures", "grid", "single core", "ratio");
  auto compare = [&](StringRef name, int64_t Figures::*onGrid,
                     int64_t core::Figures::*onCore) {
    const Figures *left = grid.getFigures();
    const std::optional<core::Figures> &right = single.getFigures();
    printRow(
        os, "  " + name.str(), left ? std::to_string(left->*onGrid) : "-",
        right ? std::to_string(*right.*onCore) : "-",
        left && right && left->*onGrid > 0
            ? llvm::formatv("{0:f2}", static_cast<double>(*right.*onCore) /
                                          static_cast<double>(left->*onGrid))
                  .str()
            : "-");
  };
  compare("energy", &Figures::energy, &core::Figures::energy);
  compare("depth", &Figures::depth, &core::Figures::depth);
  compare("wire-depth", &Figures::wireDepth, &core::Figures::wireDepth);
  compare("steps, work", &Figures::steps, &core::Figures::work);
  os << '\n';
  if (!grid.nests.empty())
    printLines(os, wrap("Grid: ", grid.nests.back().note, /*limit=*/3));
  printLines(os, wrap("Core: ", single.note, /*limit=*/3));
  printLines(os,
             wrap("Check on the grid: ", describe(grid.check), /*limit=*/2));
  printLines(os,
             wrap("Check on the core: ", describe(single.check), /*limit=*/2));
}

void printJson(raw_ostream &os, const Report &grid, const CoreReport &single) {
  json::OStream out(os, /*IndentSize=*/2);
  out.object([&] {
    printReport(out, grid);
    out.attributeObject("single_core", [&] { printReport(out, single); });
  });
  os << '\n';
}

} // namespace mlir::grid
