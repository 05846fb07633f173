//===- RunPage.cpp - One run as a page ------------------------------------===//
//
// Page/data.js describes the data that this file gives the page.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Report/RunPage.h"

#include "DeepestChain.h"
#include "Frames.h"
#include "Heat.h"
#include "LayerGraph.h"
#include "Links.h"
#include "Listings.h"
#include "Pictures.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Report/Page.h"

#include "llvm/Support/Path.h"

namespace json = llvm::json;

namespace mlir::grid {

static constexpr size_t kMaxEntries = 1000;
static constexpr size_t kMaxTextBytes = 1000;

struct RunPage::Recording {
  Recording(func::FuncOp function, const Breakdown &breakdown,
            const Description &machine)
      : causes(function, breakdown), costs(causes, /*isSimulated=*/true),
        frames(function, machine, causes),
        chain(function, machine.grid, causes), heat(machine.grid),
        links(machine) {}

  Causes causes;
  LineCosts costs;
  FrameRecorder frames;
  ChainRecorder chain;
  HeatRecorder heat;
  LinkRecorder links;
};

RunPage::RunPage(llvm::MemoryBufferRef input, func::FuncOp function)
    : function(function), fileName(input.getBufferIdentifier()) {
  listings["source"] = listSource(input, function);
  listings["loops"] = nullptr;
  if (getStage(function) == Stage::Messages)
    return;
  listings["loops"] = listLoops(function, fileName);
  dataflow = std::make_unique<LayerGraph>(function);
}

RunPage::~RunPage() = default;

SmallVector<Observer *> RunPage::record(const Breakdown &breakdown) {
  recording = std::make_unique<Recording>(
      function, breakdown, getMachine(function).getDescription());
  return {&recording->costs, &recording->frames, &recording->chain,
          &recording->heat, &recording->links};
}

/// Shortens the texts and the lists that grow with the program, and notes in
/// `isCut` if a list lost entries. Integers that JavaScript would round become
/// strings.
static void fitToPage(json::Value &value, bool &isCut) {
  if (json::Object *object = value.getAsObject()) {
    for (auto &[key, member] : *object)
      fitToPage(member, isCut);
  } else if (json::Array *array = value.getAsArray()) {
    isCut |= array->size() > kMaxEntries;
    while (array->size() > kMaxEntries)
      array->pop_back();
    for (json::Value &entry : *array)
      fitToPage(entry, isCut);
  } else if (std::optional<StringRef> text = value.getAsString()) {
    value = shorten(*text, kMaxTextBytes);
  } else if (std::optional<int64_t> number = value.getAsInteger();
             number > int64_t{1} << 53) {
    value = std::to_string(*number);
  }
}

/// The report as `--json` prints it, less what the page does not draw.
static json::Value toJson(const Report &report) {
  std::string text;
  llvm::raw_string_ostream os(text);
  printJson(os, report);
  json::Value value = llvm::cantFail(json::parse(text));
  json::Object &fields = *value.getAsObject();
  fields.erase("homes");
  for (StringRef witness : {"analysis", "simulation"})
    if (json::Object *figures = fields.getObject(witness))
      figures->erase("stores");
  if (json::Object *breakdown = fields.getObject("breakdown")) {
    json::Array redistributions;
    for (json::Value &op : *breakdown->getArray("ops"))
      if (op.getAsObject()->getBoolean("redistribution") == true)
        redistributions.push_back(std::move(op));
    *breakdown = json::Object{{"chain", std::move((*breakdown)["chain"])},
                              {"ops", std::move(redistributions)}};
  }
  return value;
}

/// The report gives these only behind stores, and a total of layers needs them
/// on any machine.
static json::Value describeBalance(const Report &report) {
  const Figures *figures = report.getFigures();
  if (!figures)
    return nullptr;
  Bottleneck bottleneck = findBottleneck(*figures, report.machine);
  return json::Object{{"utilisation", getUtilisation(*figures, report.machine)},
                      {"lanes", report.machine.lanes},
                      {"resource", bottleneck.isCompute()
                                       ? "compute"
                                       : toUtf8(bottleneck.resource)},
                      {"steps", bottleneck.steps},
                      {"computeSteps", bottleneck.computeSteps}};
}

void RunPage::print(raw_ostream &os, const Report &report) {
  Causes causes(function, report.breakdown);
  ArrayRef<std::string> arrays = causes.getArrays();
  ArrayRef<TilingSummary> tilings = report.stores.tilings;
  json::Value data = json::Object{
      {"report", toJson(report)},
      {"file", toUtf8(llvm::sys::path::filename(fileName))},
      {"check", toUtf8(describe(report.check))},
      {"series", json::Array(arrays.take_front(Causes::kColours))},
      {"otherArrays",
       arrays.size() - std::min<size_t>(arrays.size(), Causes::kColours)},
      {"costs",
       recording ? recording->costs.toJson(fileName)
                 : LineCosts(causes, /*isSimulated=*/false).toJson(fileName)},
      {"balance", describeBalance(report)},
      {"stores", describeStores(report.machine)},
      {"heaviest",
       std::ranges::max_element(tilings, {}, &TilingSummary::instances) -
           tilings.begin()},
      {"dataflow",
       dataflow ? dataflow->toJson(function, report) : json::Array()},
      {"blocks", Blocks::forArrows(report.machine.grid).toJson()}};
  bool isCut = false;
  fitToPage(data, isCut);

  // These have limits of their own.
  json::Object &fields = *data.getAsObject();
  fields["isCut"] = isCut;
  fields["listings"] = json::Object(listings);
  fields["pictures"] = pictureLayouts(
      ArrayRef(report.arrays).take_front(kMaxEntries), report.machine.grid);
  fields["recording"] = nullptr;
  if (recording)
    fields["recording"] = json::Object{{"film", recording->frames.toJson()},
                                       {"chain", recording->chain.toJson()},
                                       {"heat", recording->heat.toJson()},
                                       {"links", recording->links.toJson()}};
  printPage(os, "@" + shorten(report.function, kMaxTextBytes), "run", data);
}

} // namespace mlir::grid
