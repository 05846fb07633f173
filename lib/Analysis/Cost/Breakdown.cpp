//===- Breakdown.cpp - A breakdown as text --------------------------------===//

#include "gridloom/Analysis/Breakdown.h"

#include "gridloom/Analysis/SourceLine.h"
#include "gridloom/Dialect/Program.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

using llvm::formatv;

bool Breakdown::Op::isRedistribution() const {
  return llvm::is_contained<StringRef>(
      {"redistribute", "transpose", "scatter", "gather"}, kind);
}

/// The compiler names the location of a send as in "halo of A".
Breakdown::Op identifySend(SendOp send) {
  Breakdown::Op op{"send", getName(send.getSource()), getSourceLine(send)};
  if (auto named = dyn_cast<NameLoc>(send.getLoc())) {
    auto [kind, array] = named.getName().strref().split(" of ");
    if (!array.empty()) {
      op.kind = kind;
      op.array = array;
    }
  }
  return op;
}

SmallVector<std::pair<StringRef, int64_t>> Breakdown::getEnergyByArray() const {
  llvm::MapVector<StringRef, int64_t> totals;
  DenseMap<StringRef, StringRef> identifiers;
  for (const Op &op : ops) {
    totals[op.array] += op.energy;
    identifiers[op.array] = op.identifier;
  }
  SmallVector<std::pair<StringRef, int64_t>> arrays = totals.takeVector();
  llvm::sort(arrays, [&](const auto &a, const auto &b) {
    return std::tuple(-a.second, identifiers.at(a.first), a.first) <
           std::tuple(-b.second, identifiers.at(b.first), b.first);
  });
  return arrays;
}

static std::string getTitle(const Breakdown::Op &op) {
  std::string title = op.kind + " of " + op.array;
  if (op.line)
    title += formatv(" (line {0})", *op.line);
  return title;
}

static std::string formatCount(int64_t count, StringRef noun) {
  return formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

static BreakdownTopic describeChain(const Breakdown &breakdown) {
  BreakdownTopic topic{"deepest chain"};
  for (const Breakdown::Run &run : breakdown.chain)
    topic.items.push_back(formatv("{0} x {1}, {2} to {3}", run.messages,
                                  getTitle(breakdown.ops[run.op]), run.from,
                                  run.to));
  if (breakdown.unlistedMessages > 0)
    topic.items.push_back(
        formatCount(breakdown.unlistedMessages, "further message"));
  return topic;
}

/// Empty where the runs of the chain already are these totals.
static BreakdownTopic describeDepth(const Breakdown &breakdown) {
  SmallVector<const Breakdown::Op *> ops;
  for (const Breakdown::Op &op : breakdown.ops)
    if (op.depth > 0)
      ops.push_back(&op);
  if (breakdown.unlistedMessages == 0 && ops.size() == breakdown.chain.size())
    ops.clear();
  llvm::sort(ops, [](const Breakdown::Op *a, const Breakdown::Op *b) {
    return std::pair(-a->depth, a) < std::pair(-b->depth, b);
  });
  BreakdownTopic topic{"depth by op"};
  for (const Breakdown::Op *op : ops)
    topic.items.push_back(formatv("{0}: {1}", getTitle(*op), op->depth));
  return topic;
}

SmallVector<BreakdownTopic, 0> describe(const Breakdown &breakdown) {
  BreakdownTopic arrays{"energy by array"};
  for (auto [array, energy] : breakdown.getEnergyByArray())
    arrays.items.push_back(formatv("{0}: {1}", array, energy));

  BreakdownTopic ops{"energy by op"};
  BreakdownTopic redistributions{"redistributions"};
  for (const Breakdown::Op &op : breakdown.ops) {
    ops.items.push_back(formatv("{0}: {1}", getTitle(op), op.energy));
    if (op.isRedistribution())
      redistributions.items.push_back(formatv("{0}: energy {1} for {2}",
                                              getTitle(op), op.energy,
                                              formatCount(op.words, "word")));
  }

  if (breakdown.computation > 0)
    for (BreakdownTopic *topic : {&arrays, &ops})
      topic->items.insert(topic->items.begin(),
                          formatv("(computation): {0}", breakdown.computation));

  BreakdownTopic distances{"words by distance"};
  for (auto [hops, words] : breakdown.wordsByHops)
    distances.items.push_back(
        formatv("{0}: {1}", formatCount(hops, "hop"), words));

  SmallVector<BreakdownTopic, 0> topics = {arrays,
                                           ops,
                                           redistributions,
                                           distances,
                                           describeDepth(breakdown),
                                           describeChain(breakdown)};
  llvm::erase_if(
      topics, [](const BreakdownTopic &topic) { return topic.items.empty(); });
  return topics;
}

} // namespace mlir::grid
