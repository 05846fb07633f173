//===- RoundMemo.cpp - What equal rounds have cost before -----------------===//

#include "RoundMemo.h"

namespace mlir::grid::cost {

/// Recording stops at this size. Existing records stay in use.
static constexpr size_t kMaxBytes = size_t{64} << 20;

std::optional<int64_t>
RoundMemo::replay(const Binding *binding, ArrayRef<int64_t> slots,
                  function_ref<void(Point, const Tally &)> post) {
  recorded = nullptr;
  if (!binding)
    return std::nullopt;
  key = binding->getKey(slots);
  auto found = records.find(key);
  if (found == records.end()) {
    recorded = numBytes < kMaxBytes ? binding : nullptr;
    open = {};
    return std::nullopt;
  }

  ArrayRef<Words> words = found->second.words;
  Tally tally;
  for (const Posting &posting : found->second.postings) {
    tally.work = posting.work;
    tally.steps = posting.steps;
    tally.words.clear();
    for (size_t k = 0; k < posting.numWords; ++k) {
      auto [places, amount] = words.consume_front();
      auto [target, flow, cause] = places;
      tally.words[{target, binding->flows[flow], binding->causes[cause]}] =
          amount;
    }
    post(posting.processor, tally);
  }
  return found->second.postings.size();
}

void RoundMemo::record(Point processor, const Tally &tally) {
  if (!recorded)
    return;
  open.postings.push_back(
      {processor, tally.work, tally.steps, tally.words.size()});
  for (const auto &[numbers, amount] : tally.words) {
    auto [target, flow, cause] = numbers;
    open.words.push_back(
        {{target, llvm::find(recorded->flows, flow) - recorded->flows.begin(),
          llvm::find(recorded->causes, cause) - recorded->causes.begin()},
         amount});
  }
}

void RoundMemo::finish() {
  if (!recorded)
    return;
  numBytes += sizeof(llvm::StringMapEntry<Record>) + key.size() +
              llvm::capacity_in_bytes(open.postings) +
              llvm::capacity_in_bytes(open.words);
  records[key] = std::move(open);
}

} // namespace mlir::grid::cost
