//===- CopyInserter.cpp - Copies that bring values near the core ----------===//

#include "CopyInserter.h"

#include "Occupancy.h"

#include "llvm/ADT/Sequence.h"

#include <cmath>
#include <numeric>
#include <variant>

namespace mlir::grid::core {

void CopyInserter::findReads(const Program &program) {
  auto forEachRead = [&](auto visit) {
    for (Id step : llvm::seq(program.size()))
      for (Id operand : program.getOperands(step))
        visit(step, operand);
    for (Id output : program.outputs)
      visit(program.size(), output);
  };
  starts.assign(program.size() + 2, 1);
  starts[0] = starts[1] = 0;
  forEachRead([&](Id, Id value) { ++starts[value + 2]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  reads.resize(starts.back());
  // All inputs are there from the start.
  for (Id value : llvm::seq(program.size()))
    reads[starts[value + 1]++] = {std::max(value + 1, program.numInputs) - 1};
  versionsRead.clear();
  forEachRead([&](Id step, Id value) {
    reads[starts[value + 1]++] = {step,
                                  static_cast<uint32_t>(versionsRead.size())};
    versionsRead.push_back(value);
  });
}

/// Assumes that the values that are read soonest take the nearest cells. One
/// more value at some distance then pushes one value across each boundary
/// between distances further out. The rent is the sum of those values' read
/// rates.
void CopyInserter::setRents(const Program &program, float factor) {
  Occupancy occupancy;
  for (Id value : llvm::seq(program.size()))
    for (uint32_t read = starts[value] + 1; read < starts[value + 1]; ++read)
      occupancy.add(reads[read].step - reads[read - 1].step, 1);
  SmallVector<double, 64> edges;
  double cells = 0;
  for (const Occupancy::Bin &bin : occupancy.getBins()) {
    cells += bin.time / (program.size() - program.numInputs + 1);
    while (static_cast<double>((edges.size() + 1) * (edges.size() + 1)) < cells)
      edges.push_back(bin.reads / bin.time);
  }
  auto farthest = static_cast<float>(edges.size() + 1);
  float distance = 1;
  for (size_t level = 0; level < kLevels; ++level) {
    distances[level] = distance;
    rents[level] =
        factor *
        static_cast<float>(llvm::sum_of(ArrayRef(edges).drop_front(
            std::min<size_t>(std::lround(distance) - 1, edges.size()))));
    float growth = std::pow(farthest / distance,
                            1 / std::max<float>(kLevels - 1 - level, 1));
    distance = std::max(distance + 1, std::round(distance * growth));
  }
}

namespace {
struct Choice {
  void consider(float otherCost, uint8_t otherLevel) {
    level = otherCost < cost ? otherLevel : level;
    cost = std::min(cost, otherCost);
  }

  float cost = std::numeric_limits<float>::infinity();
  uint8_t level = 0;
};
} // namespace

/// Lets a cluster have a nearer copy, given its costs without one.
void CopyInserter::chooseLevels(Root &root, ArrayRef<Read> events) {
  Cluster &cluster = clusters[root.cluster];
  auto span = static_cast<float>(
      std::max<Id>(events[cluster.last].step - events[cluster.first].step, 1));
  bool isLast = cluster.last + 1 == events.size();
  // The best nearer level so far, if it is loaded and if it is copied outward.
  Choice loaded;
  Choice saved;
  for (uint8_t level = 0; level < kLevels; ++level) {
    // The parent's copy pays no rent before it is made, or after its last read.
    float rent = rents[level] * span;
    Choice existing{root.costs[level], level};
    existing.consider(loaded.cost + distances[level] - (isLast ? rent : 0),
                      loaded.level);
    Choice created{root.newCosts[level], level};
    created.consider(saved.cost - rent, saved.level);
    loaded.consider(root.newCosts[level] + rent, level);
    if (!isLast)
      saved.consider(root.newCosts[level] + rent + distances[level], level);
    root.costs[level] = existing.cost;
    cluster.levels[level] = existing.level;
    root.newCosts[level] = created.cost;
    cluster.newLevels[level] = created.level;
  }
}

/// Joins the last two open clusters.
void CopyInserter::merge(ArrayRef<Read> events) {
  Root &left = open.end()[-2];
  const Root &right = open.back();
  for (uint8_t level = 0; level < kLevels; ++level) {
    left.costs[level] += right.costs[level];
    left.newCosts[level] += right.costs[level];
  }
  clusters.push_back({clusters[left.cluster].first,
                      clusters[right.cluster].last, left.cluster,
                      right.cluster});
  left.cluster = clusters.size() - 1;
  open.pop_back();
  chooseLevels(left, events);
}

/// Records the copies that the clusters chose, with the root at `level`.
void CopyInserter::place(ArrayRef<Read> events, uint8_t level, Id value) {
  struct Visit {
    uint32_t cluster;
    uint8_t level;
    uint32_t version;
    /// If the version is new, what it is loaded from.
    uint32_t source = kNone;
  };
  // An outward copy is recorded after those within its cluster.
  SmallVector<std::variant<Visit, Copy>, 16> pending = {
      Visit{open.back().cluster, level, numVersions++, value}};
  // The version that event 0 defines, which is `value` itself.
  uint32_t made = kNone;
  auto rename = [&](uint32_t version) {
    return version == made ? value : version;
  };
  while (!pending.empty()) {
    auto next = pending.pop_back_val();
    if (const auto *copy = std::get_if<Copy>(&next)) {
      copies.push_back({copy->before, rename(copy->source), copy->dest});
      continue;
    }
    auto [index, outer, version, source] = std::get<Visit>(next);
    const Cluster &cluster = clusters[index];
    uint8_t own = (source == kNone ? cluster.levels : cluster.newLevels)[outer];
    if (own != outer && source == kNone)
      source = std::exchange(version, numVersions++);
    else if (own != outer)
      pending.push_back(Copy{events[cluster.last].step, numVersions,
                             std::exchange(version, numVersions++)});
    if (cluster.left != kNone) {
      pending.push_back(Visit{cluster.right, own, version});
      pending.push_back(Visit{cluster.left, own, version, source});
    } else if (cluster.first == 0) {
      made = version;
    } else {
      if (source != kNone)
        copies.push_back({events[cluster.first].step, rename(source), version});
      versionsRead[events[cluster.first].number] = rename(version);
    }
  }
}

void CopyInserter::planCopies(Id value) {
  ArrayRef<Read> events(&reads[starts[value]],
                        starts[value + 1] - starts[value]);
  auto getGap = [&](uint32_t event) {
    return events[event].step - events[event - 1].step;
  };
  clusters.assign(1, {0, 0});
  open.assign(1, {});
  std::iota(clusters[0].newLevels.begin(), clusters[0].newLevels.end(), 0);
  for (uint32_t event = 1; event < events.size(); ++event) {
    while (open.size() > 1 &&
           getGap(clusters[open.back().cluster].first) <= getGap(event))
      merge(events);
    open.push_back(
        {static_cast<uint32_t>(clusters.size()), distances, distances});
    clusters.push_back({event, event});
    chooseLevels(open.back(), events);
  }
  while (open.size() > 1)
    merge(events);
  Costs &costs = open.back().newCosts;
  for (auto [cost, rent] : llvm::zip_equal(costs, rents))
    cost += rent * static_cast<float>(events.back().step - events.front().step);
  place(events, llvm::min_element(costs) - costs.begin(), value);
}

void CopyInserter::rewrite(const Program &program) {
  // Among the copies before one step, each is numbered after its source.
  std::vector<std::pair<Id, uint32_t>> positions;
  positions.reserve(copies.size());
  for (auto [number, copy] : llvm::enumerate(copies))
    positions.emplace_back(copy.before, number);
  std::ranges::sort(positions);

  rewritten.restart(program.numInputs);
  std::vector<Id> values(numVersions);
  std::iota(values.begin(), values.begin() + program.numInputs, 0);
  auto position = positions.begin();
  auto read = versionsRead.begin();
  SmallVector<Id, 3> operands;
  for (Id step = program.numInputs; step <= program.size(); ++step) {
    for (; position != positions.end() && position->first == step; ++position) {
      const Copy &copy = copies[position->second];
      values[copy.dest] =
          rewritten.add({Action::Kind::Replica}, values[copy.source]);
    }
    if (step == program.size())
      break;
    operands.resize(program.getOperands(step).size());
    for (Id &operand : operands)
      operand = values[*read++];
    values[step] = rewritten.add(program.getAction(step), operands);
  }
  for (; read != versionsRead.end(); ++read)
    rewritten.outputs.push_back(values[*read]);
}

const Program &CopyInserter::run(const Program &program, float rentFactor) {
  findReads(program);
  setRents(program, rentFactor);
  copies.clear();
  numVersions = program.size();
  for (Id value : llvm::seq(program.size()))
    if (starts[value + 1] - starts[value] > 2 &&
        program.getKind(value) != Action::Kind::Call)
      planCopies(value);
  rewrite(program);
  return rewritten;
}

} // namespace mlir::grid::core
