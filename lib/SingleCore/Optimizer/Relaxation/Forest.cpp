//===- Forest.cpp - A program as trees of copies and sums -----------------===//

#include "Forest.h"

#include "../../Graph.h"

#include "llvm/ADT/Sequence.h"

#include <tuple>

namespace mlir::grid::core {

/// For each term and add of a sum's tree, the last add. An add belongs to a
/// tree only if nothing else needs its operands.
static std::vector<Id> findLastAdds(const Program &program, BitVector &isAdd) {
  std::vector<uint32_t> uses = countUses(program);
  std::vector<uint32_t> numTerms(program.size(), 1);
  std::vector<Id> lastAdds(program.size(), kNone);
  for (Id step : llvm::seq(program.size())) {
    Action action = program.getAction(step);
    ArrayRef<Id> operands = program.getOperands(step);
    auto isPart = [&](Id operand) {
      return operand >= program.numInputs && uses[operand] == 1 &&
             (!isAdd[operand] || program.getAction(operand) == action);
    };
    if (!action.isSum || !llvm::all_of(operands, isPart) ||
        numTerms[operands[0]] + numTerms[operands[1]] > Forest::kMaxTerms)
      continue;
    isAdd.set(step);
    numTerms[step] = numTerms[operands[0]] + numTerms[operands[1]];
    lastAdds[operands[0]] = lastAdds[operands[1]] = step;
  }
  for (Id &last : llvm::reverse(lastAdds))
    if (last != kNone && lastAdds[last] != kNone)
      last = lastAdds[last];
  return lastAdds;
}

void Forest::addRead(Id value, Point point) {
  SmallVectorImpl<Tree::Event> &events = trees[valueTrees[value]].events;
  if (events.empty() || events.back().point != point)
    events.push_back({point, 0});
  ++events.back().reads;
}

Forest::Forest(const Program &program)
    : program(program), valueTrees(program.size(), kNone),
      sumTrees(program.size(), kNone) {
  BitVector isAdd(program.size());
  std::vector<Id> lastAdds = findLastAdds(program, isAdd);
  for (Id step : llvm::seq(program.size())) {
    Id last = lastAdds[step];
    Point start = kAdded;
    if (step >= program.numInputs && !isAdd[step]) {
      start = skeleton.size() * kNumPhases;
      skeleton.push_back(step);
      for (Id operand : program.getOperands(step))
        addRead(operand, start);
    }
    if (last == kNone) {
      if (isAdd[step])
        start = trees[sumTrees[step]].events.back().point + kAdded;
      valueTrees[step] = trees.size();
      trees.push_back({step, /*isSum=*/false, start});
    } else if (!isAdd[step]) {
      if (sumTrees[last] == kNone) {
        sumTrees[last] = trees.size();
        trees.push_back({last, /*isSum=*/true});
      }
      trees[sumTrees[last]].events.push_back({start, 1});
    }
  }
  for (Id output : program.outputs)
    addRead(output, skeleton.size() * kNumPhases);
}

/// Orders the copies of a phase so that each finds its cell vacated.
static int32_t getTurn(const LiveRange &range) {
  auto level = static_cast<int32_t>(range.level);
  if (range.start % kNumPhases == kSaved)
    return -level;
  if (range.start % kNumPhases == kLoaded)
    return range.isCapture ? INT32_MAX : level;
  return 0;
}

Allocation Forest::assemble() const {
  // A sum's tree precedes that of its value, and so do its adds at one point.
  std::vector<std::tuple<Point, int32_t, uint32_t, uint32_t>> order;
  std::vector<SmallVector<Id, 2>> steps(trees.size());
  for (auto [number, tree] : llvm::enumerate(trees)) {
    steps[number].resize(tree.plan.ranges.size());
    for (auto [index, range] : llvm::enumerate(tree.plan.ranges))
      order.emplace_back(range.start, getTurn(range), number, index);
  }
  std::ranges::sort(order);

  auto getSource = [&](Id value, Point point) {
    const Tree &tree = trees[valueTrees[value]];
    size_t event =
        std::ranges::lower_bound(tree.events, point, {}, &Tree::Event::point) -
        tree.events.begin();
    return steps[valueTrees[value]][tree.plan.sources[event]];
  };
  Allocation result;
  result.program.restart(program.numInputs);
  for (auto [point, turn, number, index] : order) {
    const Tree &tree = trees[number];
    const LiveRange &range = tree.plan.ranges[index];
    Action action = program.getAction(tree.step);
    SmallVector<Id, 3> operands;
    if (point % kNumPhases == kComputed) {
      Id step = skeleton[point / kNumPhases];
      action = program.getAction(step);
      for (Id operand : program.getOperands(step))
        operands.push_back(getSource(operand, point));
    } else if (tree.isSum) {
      for (uint32_t operand : range.operands)
        operands.push_back(steps[number][operand]);
    } else if (index > 0) {
      action = {Action::Kind::Replica};
      operands.push_back(steps[number][range.operands[0]]);
    } else if (uint32_t sum = sumTrees[tree.step]; sum != kNone) {
      for (uint32_t operand : trees[sum].plan.sources)
        operands.push_back(steps[sum][operand]);
    }
    steps[number][index] = action.kind == Action::Kind::Input
                               ? tree.step
                               : result.program.add(action, operands);
    result.distances.push_back(range.start == range.end
                                   ? result.distances[operands[1]]
                                   : range.level + 1);
  }
  for (Id output : program.outputs)
    result.program.outputs.push_back(
        getSource(output, skeleton.size() * kNumPhases));
  return result;
}

} // namespace mlir::grid::core
