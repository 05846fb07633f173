//===- DeepestChain.cpp - The messages that make the depth ----------------===//

#include "DeepestChain.h"

#include "gridloom/Report/Page.h"

#include "llvm/ADT/MapVector.h"

namespace json = llvm::json;

namespace mlir::grid {

static constexpr int64_t kMaxLength = 4096;
static constexpr size_t kMaxLinks = size_t{1} << 21;

/// Returns the link that now ends the chain, with one more user.
uint32_t ChainRecorder::extend(uint32_t previous, const Message &message) {
  ++links[previous].users;
  if (links[previous].depth + 1 < message.depth || message.depth > kMaxLength ||
      (unused.empty() && links.size() == kMaxLinks))
    return previous;
  if (unused.empty()) {
    unused.push_back(links.size());
    links.emplace_back();
  }
  uint32_t link = unused.back();
  unused.pop_back();
  auto [source, dest] = places.locate(message.op, message.source, message.dest);
  links[link] = {.previous = previous,
                 .users = 1,
                 .source = source,
                 .dest = dest,
                 .cause = causes.getNumber(message.op),
                 .depth = static_cast<uint32_t>(message.depth),
                 .round = currentRound};
  return link;
}

void ChainRecorder::release(uint32_t link) {
  for (; link != 0 && --links[link].users == 0; link = links[link].previous)
    unused.push_back(link);
}

void ChainRecorder::onMessage(const Message &message) {
  int64_t dest = message.destNode;
  ends.resize(
      std::max<size_t>(ends.size(), std::max(dest, message.sourceNode) + 1));
  if (message.depth <= ends[dest].depth)
    return;
  ends[dest].depth = message.depth;
  arrivals.emplace_back(dest, extend(ends[message.sourceNode].link, message));
}

LogicalResult ChainRecorder::onRoundEnd(int64_t round, const Figures &figures) {
  for (auto [dest, link] : arrivals)
    release(std::exchange(ends[dest].link, link));
  arrivals.clear();
  currentRound = round + 1;
  return success();
}

json::Object ChainRecorder::toJson() const {
  SmallVector<const Link *> chain;
  for (uint32_t link = std::ranges::max_element(ends, {}, &End::depth)->link;
       link != 0; link = links[link].previous)
    chain.push_back(&links[link]);

  llvm::MapVector<uint32_t, unsigned> used;
  std::vector<int64_t> messages;
  for (const Link *link : llvm::reverse(chain))
    llvm::append_values(
        messages, used.try_emplace(link->cause, used.size()).first->second,
        link->source, link->dest, link->round);
  json::Array ops;
  for (uint32_t cause : used.keys()) {
    const Breakdown::Op &op = causes.getAll()[cause].op;
    ops.push_back(json::Object{{"kind", toUtf8(op.kind)},
                               {"array", toUtf8(op.array)},
                               {"line", op.line}});
  }
  return json::Object{{"ops", std::move(ops)}, {"messages", messages}};
}

} // namespace mlir::grid
