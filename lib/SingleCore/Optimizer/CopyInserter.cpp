//===- CopyInserter.cpp - Copies that bring values near the core ----------===//

#include "CopyInserter.h"

#include "llvm/ADT/Sequence.h"

#include <cmath>
#include <numeric>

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
void CopyInserter::setRents(const Program &program) {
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
    rents[level] = static_cast<float>(llvm::sum_of(ArrayRef(edges).drop_front(
        std::min<size_t>(std::lround(distance) - 1, edges.size()))));
    float growth = std::pow(farthest / distance,
                            1 / std::max<float>(kLevels - 1 - level, 1));
    distance = std::max(distance + 1, std::round(distance * growth));
  }
}

/// Joins the last two open clusters.
void CopyInserter::merge(ArrayRef<Read> events) {
  auto [right, added] = open.back();
  open.pop_back();
  auto &[left, costs] = open.back();
  Cluster cluster{clusters[left].first, clusters[right].last, left, right};
  float span = factor * static_cast<float>(events[cluster.last].step -
                                           events[cluster.first].step);
  bool isFirst = cluster.first == 0;
  bool isLast = cluster.last + 1 == events.size();
  float best = std::numeric_limits<float>::infinity();
  uint8_t bestLevel = 0;
  for (uint8_t level = 0; level < kLevels; ++level) {
    float inPlace = costs[level] + added[level];
    float rent = rents[level] * span;
    // A value is defined in its first cluster's near cell and copied outward;
    // later clusters copy it inward. So the parent's copy pays no rent during
    // the first cluster or the last.
    float copied = best + (isFirst ? 0 : distances[level]) -
                   (isFirst || isLast ? rent : 0);
    bool copies = copied < inPlace && !(isFirst && isLast);
    costs[level] = copies ? copied : inPlace;
    cluster.levels[level] = copies ? bestLevel : level;
    if (float own = inPlace + rent + (isFirst ? distances[level] : 0);
        own < best) {
      best = own;
      bestLevel = level;
    }
  }
  left = clusters.size();
  clusters.push_back(cluster);
}

/// Records the copies that the clusters chose, with the root at `level`.
void CopyInserter::place(ArrayRef<Read> events, uint8_t level, Id value) {
  struct Visit {
    uint32_t cluster;
    uint8_t level;
    uint32_t version;
  };
  // The version that event 0 defines is renamed to `value` below.
  size_t firstCopy = copies.size();
  uint32_t made = kNone;
  SmallVector<Visit, 16> visits = {{open.back().first, level, numVersions++}};
  SmallVector<Copy, 4> outward;
  while (!visits.empty()) {
    Visit visit = visits.pop_back_val();
    const Cluster &cluster = clusters[visit.cluster];
    if (cluster.left == kNone) {
      (cluster.first == 0 ? made : versionsRead[events[cluster.first].number]) =
          visit.version;
      continue;
    }
    uint8_t own = cluster.levels[visit.level];
    uint32_t version = own == visit.level ? visit.version : numVersions++;
    if (version != visit.version && cluster.first == 0)
      outward.push_back({events[cluster.last].step, version, visit.version});
    else if (version != visit.version)
      copies.push_back({events[cluster.first].step, visit.version, version});
    visits.push_back({cluster.right, own, version});
    visits.push_back({cluster.left, own, version});
  }
  copies.insert(copies.begin() + static_cast<ptrdiff_t>(firstCopy),
                outward.rbegin(), outward.rend());
  for (Copy &copy : llvm::drop_begin(copies, firstCopy))
    copy.source = copy.source == made ? value : copy.source;
  for (const Read &read : events.drop_front())
    if (versionsRead[read.number] == made)
      versionsRead[read.number] = value;
}

void CopyInserter::planCopies(Id value) {
  ArrayRef<Read> events(&reads[starts[value]],
                        starts[value + 1] - starts[value]);
  auto getGap = [&](uint32_t event) {
    return events[event].step - events[event - 1].step;
  };
  clusters.clear();
  open.clear();
  for (uint32_t event = 0; event < events.size(); ++event) {
    while (open.size() > 1 &&
           getGap(clusters[open.back().first].first) <= getGap(event))
      merge(events);
    open.emplace_back(clusters.size(), event == 0 ? Costs() : distances);
    clusters.push_back({event, event});
  }
  while (open.size() > 1)
    merge(events);
  Costs &costs = open.back().second;
  for (auto [cost, rent] : llvm::zip_equal(costs, rents))
    cost += factor * rent *
            static_cast<float>(events.back().step - events.front().step);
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
          rewritten.add({Action::Kind::Copy}, values[copy.source]);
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

const Program &CopyInserter::run(const Program &program,
                                 const RentFactors &rentFactors) {
  findReads(program);
  setRents(program);
  copies.clear();
  numVersions = program.size();
  for (Id value : llvm::seq(program.size())) {
    factor =
        rentFactors.all *
        (value < rentFactors.inputs.size() ? rentFactors.inputs[value] : 1);
    if (starts[value + 1] - starts[value] > 2 &&
        program.getKind(value) != Action::Kind::Call)
      planCopies(value);
  }
  rewrite(program);
  return rewritten;
}

} // namespace mlir::grid::core
