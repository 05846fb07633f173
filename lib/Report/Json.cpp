//===- Json.cpp - The report for programs ---------------------------------===//

#include "Layout.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/ScopedPrinter.h"

namespace json = llvm::json;

namespace mlir::grid {

static void printFigures(json::OStream &out, StringRef key,
                         const Figures *figures) {
  if (!figures) {
    out.attribute(key, nullptr);
    return;
  }
  out.attributeObject(key, [&] {
    for (auto [name, value] : figures->getNamed())
      out.attribute(name, value);
    out.attribute("peak_bytes", figures->peakBytes);
    json::Object stores;
    for (const Traffic &each : figures->traffic)
      if (!each.store.empty())
        (*stores.try_emplace(each.store, json::Object())
              .first->second.getAsObject())[toUtf8(each.array)] =
            json::Object{{"reads", each.reads}, {"writes", each.writes}};
    if (!stores.empty())
      out.attribute("stores", std::move(stores));
  });
}

static void printMeasures(json::OStream &out, const Report &report) {
  for (auto [name, value] : report.getMeasures().getNamed())
    out.attribute(name, value);
}

static json::Object identify(const Breakdown::Op &op) {
  return json::Object{{"kind", toUtf8(op.kind)},
                      {"array", toUtf8(op.identifier)},
                      {"name", toUtf8(op.array)},
                      {"line", op.line}};
}

static json::Object toJson(const Breakdown &breakdown) {
  json::Array arrays;
  for (auto [array, energy] : breakdown.getEnergyByArray()) {
    const Breakdown::Op *first =
        std::ranges::find(breakdown.ops, array, &Breakdown::Op::array);
    arrays.push_back(json::Object{{"array", toUtf8(first->identifier)},
                                  {"name", toUtf8(array)},
                                  {"energy", energy}});
  }
  json::Array ops;
  for (const Breakdown::Op &op : breakdown.ops) {
    json::Object entry = identify(op);
    entry["energy"] = op.energy;
    entry["words"] = op.words;
    entry["depth"] = op.depth;
    entry["redistribution"] = op.isRedistribution();
    ops.push_back(std::move(entry));
  }
  json::Array distances;
  for (auto [hops, words] : breakdown.wordsByHops)
    distances.push_back(json::Object{{"hops", hops}, {"words", words}});
  json::Array chain;
  for (const Breakdown::Run &run : breakdown.chain) {
    json::Object entry = identify(breakdown.ops[run.op]);
    entry["messages"] = run.messages;
    entry["from"] = json::Array{run.from.row, run.from.col};
    entry["to"] = json::Array{run.to.row, run.to.col};
    chain.push_back(std::move(entry));
  }
  return json::Object{{"arrays", std::move(arrays)},
                      {"ops", std::move(ops)},
                      {"computation", breakdown.computation},
                      {"distances", std::move(distances)},
                      {"chain", std::move(chain)},
                      {"chain_unlisted", breakdown.unlistedMessages}};
}

static json::Object toJson(const LowerBound &bound) {
  return json::Object{{"name", bound.name},       {"figure", bound.figure},
                      {"formula", bound.formula}, {"holds_for", bound.scope},
                      {"value", bound.value},     {"ratio", bound.getRatio()}};
}

static json::Object toJson(const Contender &contender, bool hasFront) {
  json::Object entry{{"name", toUtf8(contender.name)},
                     {"verdict", toUtf8(contender.verdict)},
                     {"figures", nullptr}};
  if (contender.figures) {
    json::Object figures;
    for (auto [name, value] : contender.figures->getNamed())
      figures[name] = value;
    // The search does not measure it.
    figures.erase("peak_memory");
    entry["figures"] = std::move(figures);
  }
  if (hasFront)
    entry["on_front"] = contender.isOnFront;
  return entry;
}

static json::Object toJson(const TilingSummary &tiling) {
  json::Array loops;
  for (const TilingSummary::Loop &loop : tiling.loops)
    loops.push_back(json::Object{{"level", loop.level},
                                 {"loop", toUtf8(loop.name)},
                                 {"factor", loop.factor},
                                 {"parallel", loop.isParallel}});
  json::Array tiles;
  for (const TilingSummary::Tile &tile : tiling.tiles)
    tiles.push_back(json::Object{{"name", toUtf8(tile.array)},
                                 {"source", tile.source},
                                 {"memory", tile.memory},
                                 {"shape", json::Array(tile.shape)},
                                 {"reuse", json::Array(tile.reuse)}});
  return json::Object{{"statement", toUtf8(tiling.statement)},
                      {"line", tiling.line},
                      {"mapping", toUtf8(tiling.mapping)},
                      {"loops", std::move(loops)},
                      {"tiles", std::move(tiles)}};
}

static json::Object toJson(const GroupSummary &group) {
  json::Array loops;
  for (const auto &[name, count] : group.loops)
    loops.push_back(json::Object{{"loop", toUtf8(name)}, {"tiles", count}});
  return json::Object{
      {"line", group.line},
      {"statements", json::Array(llvm::map_range(group.statements, toUtf8))},
      {"loops", std::move(loops)}};
}

static void printBalance(json::OStream &out, const Figures &figures,
                         const Description &machine) {
  out.attribute("utilisation", getUtilisation(figures, machine));
  Bottleneck bottleneck = findBottleneck(figures, machine);
  out.attributeObject("bound", [&] {
    out.attribute("kind", bottleneck.isCompute() ? "compute" : "bandwidth");
    if (!bottleneck.isCompute())
      out.attribute("resource", bottleneck.resource);
    out.attribute("steps", bottleneck.steps);
  });
}

/// The fields of a machine with stores.
static void printHierarchy(json::OStream &out, const Report &report) {
  out.attributeArray("tilings", [&] {
    for (const TilingSummary &tiling : report.stores.tilings)
      out.value(toJson(tiling));
  });
  out.attributeArray("groups", [&] {
    for (const GroupSummary &group : report.stores.groups)
      out.value(toJson(group));
  });
  out.attributeArray("residences", [&] {
    for (const ResidenceSummary &each : report.stores.residences)
      out.value(json::Object{{"array", toUtf8(each.identifier)},
                             {"name", toUtf8(each.name)},
                             {"memory", toUtf8(each.memory)},
                             {"shape", json::Array(each.shape)},
                             {"window", each.isWindow}});
  });
  out.attribute("least_traffic", report.leastTraffic);
  const Figures *figures = report.getFigures();
  if (!figures)
    return;
  out.attribute("traffic", getOuterTraffic(*figures, report.machine));
  out.attributeArray("levels", [&] {
    for (const LevelSummary &level :
         summarizeLevels(*figures, report.stores.tilings))
      out.value(json::Object{{"level", level.getName()},
                             {"array", toUtf8(level.traffic.array)},
                             {"name", toUtf8(level.traffic.name)},
                             {"reads", level.traffic.reads},
                             {"writes", level.traffic.writes},
                             {"energy", level.traffic.energy},
                             {"reuse", json::Array(level.reuse)}});
  });
  printBalance(out, *figures, report.machine);
}

static void printLayers(json::OStream &out, const Report &report) {
  const Description &machine = report.machine;
  for (auto [layer, figures] :
       llvm::zip(report.layers, report.getLayerFigures())) {
    out.objectBegin();
    out.attribute("name", toUtf8(layer.name));
    out.attribute("line", layer.line);
    auto named = figures.getNamed();
    for (auto [name, value] : ArrayRef(named).drop_back())
      out.attribute(name, value);
    for (auto [name, value] :
         Measures::get(figures, machine.clock, machine.energyUnit).getNamed())
      out.attribute(name, value);
    if (!machine.stores.empty())
      out.attribute("traffic", getOuterTraffic(figures, machine));
    printBalance(out, figures, machine);
    out.objectEnd();
  }
}

/// The fields that say why the figures are what they are.
static void printExplanation(json::OStream &out, const Report &report) {
  out.attribute("machine", toUtf8(report.getMachineName()));
  out.attribute("objective", stringifyObjective(report.objective));
  if (std::holds_alternative<Figures>(report.analysis))
    out.attribute("breakdown", toJson(report.breakdown));
  else
    out.attribute("breakdown", nullptr);
  out.attribute("reassociation_gain", report.getReassociationGain());
  out.attributeArray("lower_bounds", [&] {
    for (const LowerBound &bound : getLowerBounds(report))
      out.value(toJson(bound));
  });
  out.attributeArray("ranking", [&] {
    for (const Contender &contender : report.ranking)
      out.value(toJson(contender, report.hasFront));
  });
}

static void printFields(json::OStream &out, const Report &report) {
  out.attribute("function", toUtf8(report.function));
  out.attribute(
      "grid", json::Array{report.machine.grid.rows, report.machine.grid.cols});
  out.attribute("memory", report.memoryWords);
  out.attribute("memory_bytes", report.memory.isInBytes()
                                    ? json::Value(report.memory.amount)
                                    : nullptr);
  out.attributeArray("mapping", [&] {
    for (const NestSummary &nest : report.nests)
      out.value(json::Object{{"line", nest.line},
                             {"node", toUtf8(nest.node)},
                             {"note", toUtf8(nest.note)}});
  });
  out.attributeArray("layouts", [&] {
    for (const ArraySummary &array : report.arrays)
      out.value(json::Object{
          {"array", toUtf8(array.identifier)},
          {"name", toUtf8(array.name)},
          {"type", toUtf8(llvm::to_string(array.type))},
          {"layout", array.layout ? llvm::to_string(array.layout)
                                  : "in " + report.machine.stores.front().name},
          {"homes", array.homes}});
  });
  out.attributeObject("homes", [&] {
    for (const ArraySummary &array : report.arrays)
      if (array.isArgument)
        out.attribute(array.identifier, array.homes);
  });
  printFigures(out, "analysis", std::get_if<Figures>(&report.analysis));
  if (const auto *unknown = std::get_if<UnknownCost>(&report.analysis))
    out.attribute("analysis_unknown", toUtf8(unknown->reason));
  printFigures(out, "simulation",
               report.simulation ? &*report.simulation : nullptr);
  printMeasures(out, report);
  out.attribute("seeded", toJson(report.seeded));
  out.attributeObject("check", [&] { printCheck(out, report.check); });
}

void printReport(json::OStream &out, const Report &report) {
  printFields(out, report);
  out.attributeArray("layers", [&] { printLayers(out, report); });
  printExplanation(out, report);
  if (!report.machine.stores.empty())
    printHierarchy(out, report);
}

void printJson(raw_ostream &os, const Report &report) {
  json::OStream out(os, /*IndentSize=*/2);
  out.object([&] { printReport(out, report); });
  os << '\n';
}

void printTraceJson(raw_ostream &os, const Report &report) {
  json::OStream out(os, /*IndentSize=*/2);
  out.object([&] {
    out.attribute("grid", json::Array{report.machine.grid.rows,
                                      report.machine.grid.cols});
    out.attribute("machine", toUtf8(report.getMachineName()));
    printFigures(out, "analysis", nullptr);
    // A trace does not say what the processors hold.
    out.attributeObject("simulation", [&] {
      auto figures = report.simulation.value_or(Figures()).getNamed();
      for (auto [name, value] : ArrayRef(figures).drop_back())
        out.attribute(name, value);
    });
    printMeasures(out, report);
  });
  os << '\n';
}

} // namespace mlir::grid
