//===- SetEngine.cpp - Budgeted and memoized calls of isl -----------------===//

#include "SetEngine.h"

#include "llvm/Support/FormatVariadic.h"

#include <isl/options.h>
#include <isl/val.h>

namespace mlir::grid {

/// A search keeps a context for each distinct nest, and a network has dozens.
static constexpr size_t kMaxIdleMemoBytes = size_t{3} << 20;

IslContext::~IslContext() {
  freeReleased();
  isl_ctx_free(context);
}

void IslContext::freeReleased() {
  llvm::sort(released, llvm::less_first());
  for (isl_set *set : llvm::make_second_range(released))
    isl_set_free(set);
  released.clear();
}

SetEngine::SetEngine(size_t maxMemoBytes) : maxMemoBytes(maxMemoBytes) {
  isl_options_set_on_error(getIsl(), ISL_ON_ERROR_CONTINUE);
}

void SetEngine::leave() {
  if (--numScopes == 0)
    dropMemoAbove(kMaxIdleMemoBytes);
}

/// A key names its operands by their ids, and a set that is computed again gets
/// a new one. Forgetting only the oldest entries would orphan the rest.
void SetEngine::dropMemoAbove(size_t limit) {
  if (memoBytes <= limit)
    return;
  memo = {};
  isl->freeReleased();
  memoBytes = 0;
}

bool SetEngine::addToKey(const IntSet &set) {
  if (!set.node)
    return false;
  if (set.node->owner == isl)
    return addToKey(set.node->id);
  if (!error)
    error = "a set was used outside its SetContext";
  return false;
}

SetRef SetEngine::fromIsl(isl_set *set) {
  // What isl allocates for a polyhedron, and for a coefficient with its limb.
  constexpr size_t kPieceBytes = 512;
  constexpr size_t kNumberBytes = 40;
  if (!set)
    return nullptr;
  auto numPieces = static_cast<unsigned>(isl_set_n_basic_set(set));
  memoBytes +=
      kPieceBytes * (numPieces + 1) +
      kNumberBytes * isl_set_size(set) * (isl_set_dim(set, isl_dim_set) + 3);
  return std::make_shared<SetNode>(set, isl, ++numSets, numPieces);
}

SetList SetEngine::fromIsl(SmallVector<isl_set *> sets) {
  return llvm::map_to_vector<0>(sets,
                                [&](isl_set *set) { return fromIsl(set); });
}

/// isl does not expose its count of operations, but refuses to allocate once
/// the count has reached the limit. So an allocation can probe it.
static bool hasReached(isl_ctx *isl, uint64_t count) {
  isl_ctx_set_max_operations(isl, count);
  isl_val *probe = isl_val_zero(isl);
  bool isRefused = probe == nullptr;
  isl_val_free(probe);
  return isRefused;
}

/// At least isl's count of operations, and at most about a sixteenth more.
static uint64_t countOperations(isl_ctx *isl) {
  uint64_t count = 16;
  while (hasReached(isl, count))
    count *= 2;
  for (uint64_t step = count / 4, least = count / 32; step >= least && step > 0;
       step /= 2)
    if (!hasReached(isl, count - step))
      count -= step;
  return count;
}

bool SetEngine::charge(uint64_t cost) {
  if (cost > budget.left) {
    budget = {0, true};
    return false;
  }
  if (budget.left != kUnlimited)
    budget.left -= cost;
  return true;
}

std::optional<SetEngine::Entry>
SetEngine::measure(function_ref<Answer()> compute) {
  isl->freeReleased();
  isl_ctx_reset_error(getIsl());
  isl_ctx_reset_operations(getIsl());
  isl_ctx_set_max_operations(getIsl(), budget.left);
  Answer result = compute();
  std::optional<std::string> refusal;
  if (isl_ctx_last_error(getIsl()) != isl_error_none)
    refusal = llvm::formatv("{0} ({1}:{2})",
                            StringRef(isl_ctx_last_error_msg(getIsl())),
                            StringRef(isl_ctx_last_error_file(getIsl())),
                            isl_ctx_last_error_line(getIsl()));
  uint64_t cost = countOperations(getIsl());
  workDone += cost;
  bool overflowed = std::exchange(hasOverflowed, false);
  // A call that runs out of operations may report another error as it unwinds,
  // so the count decides and not the kind of error.
  if (uint64_t left = budget.left; !charge(cost))
    return Entry{std::nullopt, left + 1};
  if (refusal && !budget.isSpent && !error)
    error = refusal;
  budget.isSpent |= overflowed;
  if (refusal || overflowed)
    return std::nullopt;
  return Entry{std::move(result), cost};
}

std::optional<SetEngine::Answer>
SetEngine::answer(function_ref<Answer()> compute) {
  if (budget.left == 0) {
    budget.isSpent = true;
    return std::nullopt;
  }
  StringRef bytes(reinterpret_cast<const char *>(key.data()),
                  key.size_in_bytes());
  if (auto found = memo.find(bytes); found != memo.end())
    if (const auto &[known, cost] = found->second; known || cost > budget.left)
      return charge(cost) ? known : std::nullopt;
  dropMemoAbove(maxMemoBytes);
  std::optional<Entry> entry = measure(compute);
  if (!entry)
    return std::nullopt;
  if (maxMemoBytes > 0) {
    memo.insert_or_assign(bytes, *entry);
    memoBytes += sizeof(llvm::StringMapEntry<Entry>) + bytes.size();
  }
  return std::move(entry->answer);
}

} // namespace mlir::grid
