//===- Costs.cpp - What each line of the source costs ---------------------===//

#include "Costs.h"

#include "gridloom/Report/Page.h"

#include "llvm/ADT/StringMap.h"

namespace json = llvm::json;

namespace mlir::grid {

Causes::Causes(func::FuncOp function, const Breakdown &breakdown) {
  llvm::StringMap<unsigned> ranks;
  auto getSeries = [&](StringRef array) {
    auto [rank, isNew] = ranks.try_emplace(array, ranks.size());
    if (isNew)
      arrays.push_back(toUtf8(array));
    return std::min(rank->second, kColours);
  };
  for (auto [array, energy] : breakdown.getEnergyByArray())
    getSeries(array);

  auto getKey = [](const Breakdown::Op &op) {
    return std::tuple(op.kind, op.array, op.line);
  };
  std::map<decltype(getKey({})), unsigned> known;
  function.walk([&](SendOp send) {
    Breakdown::Op op = identifySend(send);
    auto [entry, isNew] = known.try_emplace(getKey(op), causes.size());
    if (isNew)
      causes.push_back({op, send.getLoc(), getSeries(op.array)});
    numbers[send] = entry->second;
  });
  for (const Breakdown::Op &op : breakdown.ops)
    causes[known.at(getKey(op))].op = op;
}

LineCosts::LineCosts(const Causes &causes, bool isSimulated)
    : Observer(Detail::Profile), causes(causes) {
  for (const Causes::Cause &cause : causes.getAll())
    energies.push_back(isSimulated ? 0 : cause.op.energy);
}

void LineCosts::onSend(SendOp op, Point source, Point dest, int64_t words,
                       int64_t energy) {
  energies[causes.getNumber(op)] += energy;
}

/// The body of a named linalg op has no location, but the loops around it do.
static Location findPlace(Operation *op) {
  while (!op->getLoc()->findInstanceOf<FileLineColLoc>() && op->getParentOp())
    op = op->getParentOp();
  return op->getLoc();
}

void LineCosts::onOpCount(Operation *op, int64_t executions) {
  if (executions > 0)
    ops[findPlace(op)] += executions;
}

void LineCosts::onOpEnergy(Operation *op, int64_t energy) {
  computation[findPlace(op)] += energy;
}

json::Array LineCosts::toJson(StringRef input) const {
  struct Line {
    int64_t ops = 0;
    int64_t energy = 0;
    json::Array transfers;
  };
  // What has no line goes to line 0 of the input.
  std::map<std::pair<StringRef, unsigned>, Line> lines;
  auto getLine = [&](Location location) -> Line & {
    if (auto place = location->findInstanceOf<FileLineColLoc>())
      return lines[{place.getFilename(), place.getLine()}];
    return lines[{input, 0}];
  };
  for (auto [location, count] : ops)
    getLine(location).ops += count;
  for (auto [location, energy] : computation)
    getLine(location).energy += energy;
  for (auto [cause, spent] : llvm::zip_equal(causes.getAll(), energies)) {
    if (spent == 0)
      continue;
    Line &line = getLine(cause.location);
    line.energy += spent;
    line.transfers.push_back(json::Object{{"kind", toUtf8(cause.op.kind)},
                                          {"array", toUtf8(cause.op.array)},
                                          {"energy", spent}});
  }

  json::Array all;
  for (auto &[place, line] : lines) {
    auto [file, number] = place;
    all.push_back(json::Object{
        {"file", file == input ? json::Value(nullptr) : toUtf8(file)},
        {"line", number},
        {"ops", line.ops},
        {"energy", line.energy},
        {"transfers", std::move(line.transfers)}});
  }
  return all;
}

} // namespace mlir::grid
