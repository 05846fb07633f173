//===- Text.cpp - The report for people -----------------------------------===//

#include "Layout.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/ScopedPrinter.h"

#include <cmath>

namespace mlir::grid {

static constexpr size_t kMappingLines = 10;
static constexpr size_t kLayoutLines = 8;
static constexpr size_t kLoopLines = 24;
static constexpr size_t kLevelLines = 18;
static constexpr size_t kResidenceLines = 7;
static constexpr size_t kRunnersUp = 3;
static constexpr size_t kTopicLines = 2;

namespace {
/// The lines about `count` nests or arrays.
struct Entry {
  Lines lines;
  size_t count = 1;
};
} // namespace

/// Prints as many entries as fit in `room` lines, and counts the others.
static void printSection(raw_ostream &os, StringRef title, StringRef noun,
                         ArrayRef<Entry> entries, size_t room) {
  if (entries.empty())
    return;
  os << '\n' << title << '\n';
  while (!entries.empty() &&
         entries.front().lines.size() + (entries.size() > 1 ? 1 : 0) <= room) {
    room -= entries.front().lines.size();
    printLines(os, entries.consume_front().lines);
  }
  size_t others = 0;
  for (const Entry &entry : entries)
    others += entry.count;
  if (others > 0)
    os << "  and " << others << " more " << noun << (others > 1 ? "s" : "")
       << "; --json lists all\n";
}

/// Nests with the same note share an entry.
static void printMapping(raw_ostream &os, ArrayRef<NestSummary> nests) {
  llvm::MapVector<StringRef, SmallVector<const NestSummary *>> groups;
  for (const NestSummary &nest : nests)
    groups[nest.note].push_back(&nest);
  SmallVector<Entry> entries;
  for (auto &[note, members] : groups) {
    const NestSummary &first = *members.front();
    std::string node = first.node.empty() ? "a nest" : fit(first.node, 24);
    std::string label =
        "  " + (first.line ? "line " + std::to_string(*first.line) : node);
    if (members.size() > 1)
      label += llvm::formatv(" and {0} more", members.size() - 1);
    entries.push_back({wrap(label + ": ", note, /*limit=*/4), members.size()});
  }
  printSection(os, "Mapping", "nest", entries, kMappingLines);
}

static std::string formatShape(MemRefType type) {
  std::string text;
  for (int64_t extent : type.getShape())
    text += std::to_string(extent) + 'x';
  return text + llvm::to_string(type.getElementType());
}

static void printLayouts(raw_ostream &os, ArrayRef<ArraySummary> arrays) {
  std::array<size_t, 3> widths{};
  SmallVector<std::array<std::string, 3>> rows;
  for (const ArraySummary &array : arrays) {
    rows.push_back({fit(array.name, 16), fit(formatShape(array.type), 28),
                    array.homes ? "on " + std::to_string(*array.homes) : ""});
    for (auto [width, cell] : llvm::zip_equal(widths, rows.back()))
      width = std::max(width, cell.size());
  }
  SmallVector<Entry> entries;
  for (auto [array, row] : llvm::zip_equal(arrays, rows)) {
    std::string label = "  ";
    for (auto [width, cell] : llvm::zip_equal(widths, row))
      label += cell + std::string(width - cell.size() + 2, ' ');
    entries.push_back(
        {wrap(label, llvm::to_string(array.layout), /*limit=*/2)});
  }
  printSection(os, "Layouts", "array", entries, kLayoutLines);
}

/// The loops of the heaviest statement, each level's under its name.
static void printTiling(raw_ostream &os, ArrayRef<TilingSummary> tilings) {
  if (tilings.empty())
    return;
  const TilingSummary &heaviest =
      *std::ranges::max_element(tilings, {}, &TilingSummary::instances);
  size_t width = 0;
  for (const TilingSummary::Loop &loop : heaviest.loops)
    width = std::max(width, loop.level.size());
  SmallVector<Entry> entries;
  StringRef level;
  for (auto [depth, loop] : llvm::enumerate(heaviest.loops)) {
    std::string line = "  " + (loop.level == level ? "" : loop.level);
    line.resize(width + 4 + depth, ' ');
    line += (loop.isParallel ? "pfor " : "for ") + loop.name;
    if (loop.factor)
      line += " in 0.." + std::to_string(*loop.factor);
    entries.push_back({{fit(line, kColumns)}});
    level = loop.level;
  }
  printSection(os,
               "Loops of " + fit(heaviest.statement, 32) +
                   (tilings.size() > 1 ? ", the heaviest statement" : ""),
               "loop", entries, kLoopLines);
}

/// The arrays in each memory, in the order of their first mention.
static void printResidences(raw_ostream &os,
                            ArrayRef<ResidenceSummary> residences) {
  llvm::MapVector<std::string, SmallVector<std::string>,
                  llvm::StringMap<unsigned>>
      places;
  for (const ResidenceSummary &each : residences)
    places[each.memory + (each.isWindow ? ", by tile" : "")].push_back(
        llvm::formatv("{0} ({1:$[x]})", each.name,
                      llvm::iterator_range(each.shape)));
  SmallVector<Entry> entries;
  for (const auto &[place, arrays] : places)
    entries.push_back({wrap(llvm::formatv("  {0,-16} ", fit(place, 24)).str(),
                            llvm::join(arrays, ", "), /*limit=*/2),
                       arrays.size()});
  printSection(os, "Residences", "array", entries, kResidenceLines);
}

static void printLevels(raw_ostream &os, const Report &report) {
  const Figures *figures = report.getFigures();
  if (!figures)
    return;
  auto format = [](StringRef level, StringRef array, const auto &reads,
                   const auto &writes, const auto &energy, StringRef reuse) {
    std::string line =
        llvm::formatv("{0,-14} {1,-8} {2,13} {3,13} {4,14}  {5}", level, array,
                      reads, writes, energy, reuse);
    return fit(StringRef(line).rtrim(), kColumns);
  };
  SmallVector<Entry> entries;
  for (const LevelSummary &level :
       summarizeLevels(*figures, report.stores.tilings))
    entries.push_back(
        {{format("  " + fit(level.getName(), 12), fit(level.traffic.name, 8),
                 level.traffic.reads, level.traffic.writes,
                 level.traffic.energy, llvm::join(level.reuse, ", "))}});
  printSection(os,
               format("Levels", "array", "reads", "writes", "energy", "reuse"),
               "row", entries, kLevelLines);

  Bottleneck bottleneck = findBottleneck(*figures, report.machine);
  auto getShare = [&](int64_t steps) {
    return static_cast<double>(steps) /
           static_cast<double>(std::max<int64_t>(figures->steps, 1));
  };
  int64_t traffic = getOuterTraffic(*figures, report.machine);
  os << llvm::formatv("\nTraffic with {0}: {1} words",
                      fit(report.machine.stores.front().name, 20), traffic);
  if (int64_t least = report.leastTraffic.value_or(0); least > 0)
    os << llvm::formatv(
        ", {0:f2} times the least possible of {1}",
        static_cast<double>(traffic) / static_cast<double>(least), least);
  os << llvm::formatv("\nUtilisation: {0:P1} of the {1}\nBound by ",
                      getUtilisation(*figures, report.machine),
                      report.machine.lanes == 1 ? "processors" : "lanes");
  if (!bottleneck.isCompute())
    os << llvm::formatv("bandwidth: {0} for {1:P0} of the steps, and ",
                        fit(bottleneck.resource, 20),
                        getShare(bottleneck.steps));
  os << llvm::formatv("compute{0} {1:P0}{2}\n",
                      bottleneck.isCompute() ? ":" : " for",
                      getShare(bottleneck.computeSteps),
                      bottleneck.isCompute() ? " of the steps" : "");
}

static std::string getFigureLabel(StringRef name) {
  std::string label = "  " + name.str();
  llvm::replace(label, '_', '-');
  return label;
}

static void printFigures(raw_ostream &os, const Report &report) {
  const auto *analysis = std::get_if<Figures>(&report.analysis);
  const Figures *simulation = report.simulation ? &*report.simulation : nullptr;
  auto printRow = [&](StringRef name, StringRef left, StringRef right) {
    os << llvm::formatv("{0,-13} {1,15} {2,15}\n", name, left, right);
  };
  os << '\n';
  printRow("Figures", "analysis", "simulation");
  for (auto [index, figure] : llvm::enumerate(Figures().getNamed())) {
    auto format = [&](const Figures *figures) {
      return figures ? std::to_string(figures->getNamed()[index].second) : "-";
    };
    printRow(getFigureLabel(figure.first), format(analysis),
             format(simulation));
  }
  auto formatBytes = [](const Figures *figures) {
    return figures ? std::to_string(figures->peakBytes) : "-";
  };
  if (report.memory.isInBytes())
    printRow("  peak-bytes", formatBytes(analysis), formatBytes(simulation));
}

/// A program that is one layer needs no table.
static void printLayers(raw_ostream &os, const Report &report) {
  ArrayRef<Figures> layers = report.getLayerFigures();
  if (layers.size() < 2)
    return;
  const Description &machine = report.machine;
  auto printRow = [&](StringRef name, const auto &...cells) {
    constexpr size_t kNameWidth = 33;
    os << llvm::formatv("{0,-33} {1,12} {2,13} {3,11} {4,11} {5,5}  {6}\n",
                        fit(name, kNameWidth), cells...);
  };
  auto printLayer = [&](const std::string &name, const Figures &figures) {
    Bottleneck bottleneck = findBottleneck(figures, machine);
    printRow("  " + name, figures.ops, figures.energy, figures.steps,
             machine.stores.empty() ? figures.words
                                    : getOuterTraffic(figures, machine),
             llvm::formatv("{0:P0}", getUtilisation(figures, machine)).str(),
             bottleneck.isCompute() ? "compute" : fit(bottleneck.resource, 8));
  };
  os << '\n';
  printRow("Layers", "ops", "energy", "steps",
           machine.stores.empty() ? "words" : "traffic", "used", "bound");
  for (auto [layer, figures] : llvm::zip_equal(report.layers, layers))
    printLayer(
        layer.line
            ? llvm::formatv("line {0}: {1}", *layer.line, layer.name).str()
            : layer.name,
        figures);
  printLayer("total", *report.getFigures());
}

/// With three digits and a metric prefix, as in `12.5 ms`.
static std::string formatMetric(double value, StringRef unit) {
  static constexpr std::array<StringLiteral, 10> kPrefixes = {
      "a", "f", "p", "n", "u", "m", "", "k", "M", "G"};
  constexpr int kPlain = 6;
  // What would round up to 1000 gets the next prefix.
  int power = value > 0
                  ? static_cast<int>(std::floor(std::log10(value / 0.9995) / 3))
                  : 0;
  if (power < -kPlain || power + kPlain >= std::ssize(kPrefixes))
    power = 0;
  return llvm::to_string(llvm::format("%.3g ", value / std::pow(1000, power))) +
         (kPrefixes[power + kPlain] + unit).str();
}

static void printMeasures(raw_ostream &os, const Report &report) {
  static constexpr std::array<std::pair<StringLiteral, StringLiteral>, 4>
      kLabels = {{{"time", "s"},
                  {"energy", "J"},
                  {"power", "W"},
                  {"energy x delay", "Js"}}};
  SmallVector<std::string> parts;
  for (auto [label, measure] :
       llvm::zip_equal(kLabels, report.getMeasures().getNamed()))
    if (std::optional<double> value = measure.second)
      parts.push_back(label.first.str() + " " +
                      formatMetric(*value, label.second));
  if (!parts.empty())
    os << "\nOn the chip: " << llvm::join(parts, ", ") << '\n';
}

/// Puts as many whole items as fit on a topic's lines, and says if that is all.
static bool appendTopic(Lines &lines, const BreakdownTopic &topic) {
  static constexpr StringLiteral kMore = "; ...";
  static constexpr size_t kWidth = kColumns - kMore.size();
  ArrayRef<std::string> items = topic.items;
  for (size_t k = 0; k < kTopicLines && !items.empty(); ++k) {
    std::string line = llvm::formatv(
        "  {0,-17}  {1}", k == 0 ? topic.title : "", items.consume_front());
    while (!items.empty() && line.size() + 2 + items.front().size() <= kWidth)
      line += "; " + items.consume_front();
    lines.push_back(fit(line, kWidth));
  }
  if (!items.empty())
    lines.back() += kMore;
  return items.empty();
}

static void printBreakdown(raw_ostream &os, const Breakdown &breakdown) {
  Lines lines;
  bool isWhole = true;
  for (const BreakdownTopic &topic : describe(breakdown))
    isWhole &= appendTopic(lines, topic);
  if (!lines.empty())
    os << "\nBreakdown" << (isWhole ? "" : " (--json lists more)") << '\n';
  printLines(os, lines);
}

static void printBounds(raw_ostream &os, ArrayRef<LowerBound> bounds) {
  Lines lines;
  for (const LowerBound &bound : bounds)
    if (bound.getRatio())
      lines.append(wrap(llvm::formatv("  {0,-6}  ", bound.figure).str(),
                        describe(bound), /*limit=*/2));
  if (!lines.empty())
    os << "\nLower bounds\n";
  printLines(os, lines);
}

static void printRunnersUp(raw_ostream &os, ArrayRef<Contender> ranking) {
  if (ranking.size() < 2)
    return;
  ArrayRef<Contender> losers = ranking.drop_front();
  os << "\nRunners-up";
  if (losers.size() > kRunnersUp)
    os << llvm::formatv(" ({0} of {1}; --json lists all)", kRunnersUp,
                        losers.size());
  os << '\n';
  for (const Contender &loser : losers.take_front(kRunnersUp)) {
    std::string figures;
    if (loser.figures)
      figures = llvm::formatv(": energy {0}, depth {1}, steps {2}",
                              loser.figures->energy, loser.figures->depth,
                              loser.figures->steps);
    os << "  " << fit(loser.name, kColumns - 2 - figures.size()) << figures
       << '\n';
    printLines(os, wrap("    ", loser.verdict, /*limit=*/2));
  }
}

/// In order of energy, so that the other columns show what energy buys.
static void printFront(raw_ostream &os, ArrayRef<Contender> ranking) {
  SmallVector<const Contender *> front;
  for (const Contender &contender : ranking)
    if (contender.isOnFront && contender.figures)
      front.push_back(&contender);
  llvm::sort(front, [](const Contender *a, const Contender *b) {
    return std::pair(a->figures->energy, a) < std::pair(b->figures->energy, b);
  });
  os << "\nPareto front\n";
  if (front.empty()) {
    os << "  none, since no search compared mappings\n";
    return;
  }
  auto printRow = [&](const auto &...cells) {
    os << fit(llvm::formatv("  {0,14} {1,9} {2,14}  {3}", cells...).str(),
              kColumns)
       << '\n';
  };
  printRow("energy", "depth", "steps", "mapping");
  for (const Contender *entry : front)
    printRow(entry->figures->energy, entry->figures->depth,
             entry->figures->steps,
             (entry == ranking.begin() ? "(chosen) " : "") + entry->name);
}

void printText(raw_ostream &os, const Report &report) {
  os << '@' << fit(report.function, 32) << " on " << report.machine.grid
     << " processors with " << report.memory.describe() << " each\n"
     << "Machine: " << fit(report.getMachineName(), 64)
     << "; objective: " << stringifyObjective(report.objective) << '\n';
  printMapping(os, report.nests);
  if (report.machine.stores.empty()) {
    printLayouts(os, report.arrays);
  } else {
    printTiling(os, report.stores.tilings);
    printResidences(os, report.stores.residences);
    printLevels(os, report);
  }
  printLayers(os, report);
  printFigures(os, report);
  printMeasures(os, report);
  printBreakdown(os, report.breakdown);
  printBounds(os, getLowerBounds(report));
  printRunnersUp(os, report.ranking);
  if (report.hasFront)
    printFront(os, report.ranking);
  os << '\n';
  if (const auto *unknown = std::get_if<UnknownCost>(&report.analysis))
    printLines(os, wrap("No analysis: ", unknown->reason, /*limit=*/2));
  if (std::optional<double> gain = report.getReassociationGain())
    printLines(os, wrap("Hint: ", describeGain(report.objective, *gain),
                        /*limit=*/2));
  printSeeded(os, report.seeded);
  printLines(os, wrap("Check: ", describe(report.check), /*limit=*/3));
}

void printTraceText(raw_ostream &os, const Report &report) {
  os << fit(report.function, 64) << " on " << report.machine.grid
     << " processors\nMachine: " << fit(report.getMachineName(), 64)
     << "\n\nFigures\n";
  // A trace does not say what the processors hold.
  auto figures = report.simulation.value_or(Figures()).getNamed();
  for (auto [name, value] : ArrayRef(figures).drop_back())
    os << llvm::formatv("{0,-13} {1,15}\n", getFigureLabel(name), value);
  printMeasures(os, report);
  if (report.machine.stores.size() > 1)
    os << "\nEach port stands for the innermost store there. What moves "
          "between stores is in no trace.\n";
}

} // namespace mlir::grid
