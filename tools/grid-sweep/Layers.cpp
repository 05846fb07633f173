//===- Layers.cpp - A point for each layer of a network -------------------===//

#include "Layers.h"

#include "Inputs.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Gridloom.h"
#include "gridloom/Machine/Figures.h"
#include "gridloom/Onnx/OnnxModel.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::grid {

llvm::Expected<Variable> findLayers(StringRef path,
                                    const std::optional<std::string> &stream) {
  if (isOnnxPath(path))
    return Variable{.name = "layer", .values = {"default"}, .isFlag = true};
  auto file = stream ? llvm::MemoryBuffer::getMemBuffer(*stream, path)
                     : readSource(path);
  if (!file)
    return file.takeError();
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*file), SMLoc());
  DialectRegistry registry;
  gridloom::registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  SourceMgrDiagnosticHandler printer(sources, &context);

  Variable entry{.name = "entry", .isFlag = true};
  if (OwningOpRef<ModuleOp> module = parseInput(sources, context))
    for (func::FuncOp function :
         findUncalled(*module).value_or(SmallVector<func::FuncOp>()))
      entry.values.push_back("@" + function.getName().str());
  if (entry.values.empty())
    return llvm::createStringError("--layers: found no function to run in '" +
                                   path + "'");
  return entry;
}

/// The points of the layers of `whole`, or itself if it has just one.
static std::vector<SweepPoint> split(const SweepPoint &whole, bool isAlone) {
  const std::optional<llvm::json::Object> &report = whole.outcome.report;
  const llvm::json::Array *layers =
      report ? report->getArray("layers") : nullptr;
  if (!layers || layers->empty() ||
      (layers->size() == 1 && whole.values.back().starts_with('@')))
    return {whole};
  std::vector<SweepPoint> points;
  llvm::StringMap<unsigned> uses;
  for (const llvm::json::Value &layer : *layers) {
    llvm::json::Object own = *layer.getAsObject();
    std::string name = own.getString("name").value_or("").str();
    if (unsigned count = ++uses[name]; count > 1)
      name += " (" + std::to_string(count) + ")";
    for (StringRef shared : {"grid", "machine"})
      own[shared] = *report->get(shared);
    points.push_back({whole.values, whole.x, whole.input, whole.flags,
                      Outcome{.status = whole.outcome.status,
                              .message = whole.outcome.message,
                              .report = std::move(own)}});
    points.back().values.back() =
        isAlone ? name : whole.values.back() + ": " + name;
  }
  return points;
}

static std::vector<Total> getTotals(const Sweep &sweep) {
  std::vector<Total> totals;
  for (const SweepPoint &point : sweep.points) {
    ArrayRef<std::string> values = ArrayRef(point.values).drop_back();
    auto total = std::ranges::find(totals, values, &Total::values);
    Total &own = total == totals.end() ? totals.emplace_back(values) : *total;
    own.functions.push_back(&point.outcome);
  }
  return totals;
}

Sweep splitIntoLayers(const Sweep &sweep) {
  Sweep layers{
      .input = sweep.input, .variables = sweep.variables, .axis = sweep.axis};
  // Two settings may fuse differently, so a series may lack some of its points.
  llvm::MapVector<std::string, std::vector<SweepPoint>,
                  llvm::StringMap<unsigned>>
      series;
  bool isAlone = sweep.variables.back().values.size() == 1;
  for (const SweepPoint &whole : sweep.points)
    for (SweepPoint &point : split(whole, isAlone))
      series[layers.getSeriesLabel(point)].push_back(std::move(point));
  for (std::vector<SweepPoint> &points : llvm::make_second_range(series))
    llvm::move(points, std::back_inserter(layers.points));
  layers.totals = getTotals(sweep);
  return layers;
}

/// Nothing unless every function has it.
template <typename Value>
static std::optional<Value> addUp(ArrayRef<const Outcome *> functions,
                                  StringRef name) {
  Value total = 0;
  for (const Outcome *function : functions) {
    std::optional<Number> own = function->getFigure(name);
    const Value *value = own ? std::get_if<Value>(&own->value) : nullptr;
    if (!value || *value > std::numeric_limits<Value>::max() - total)
      return std::nullopt;
    total = name == "peak_memory" ? std::max(total, *value) : total + *value;
  }
  return total;
}

std::optional<Number> Total::getFigure(StringRef name) const {
  Measures all{addUp<double>(functions, "seconds"),
               addUp<double>(functions, "joules")};
  for (auto [measure, value] : all.getNamed())
    if (measure == name)
      return value ? std::optional(Number{*value}) : std::nullopt;
  std::optional<int64_t> total = addUp<int64_t>(functions, name);
  return total ? std::optional(Number{*total}) : std::nullopt;
}

} // namespace mlir::grid
