//===- Tally.cpp - What one processor does in part of a round -------------===//

#include "Tally.h"

#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/SetVector.h"

#include <limits>
#include <optional>

namespace mlir::grid::cost {

using llvm::DynamicAPInt;

LogicalResult Tally::add(const Tally &other, int64_t times) {
  int64_t product = 0;
  if (llvm::MulOverflow(other.work, times, product) ||
      failed(addWork(product)) ||
      llvm::MulOverflow(other.steps, times, product) ||
      failed(addSteps(product)))
    return failure();
  for (auto [key, amount] : other.words)
    if (llvm::MulOverflow(amount, times, product) ||
        failed(addWords(key, product)))
      return failure();
  return success();
}

/// Newton's formula: the sum of f(0) to f(n - 1) is that of the j-th forward
/// difference of f at 0, times n choose j + 1.
static std::optional<int64_t>
sumSeries(ArrayRef<Tally> samples, int64_t count,
          function_ref<int64_t(const Tally &)> getTerm) {
  SmallVector<DynamicAPInt, 4> differences;
  for (const Tally &sample : samples)
    differences.emplace_back(getTerm(sample));
  DynamicAPInt sum(0);
  DynamicAPInt binomial(1);
  for (int64_t j = 0; !differences.empty(); ++j) {
    binomial = binomial * (count - j) / (j + 1);
    sum += binomial * differences.front();
    for (size_t k = 0; k + 1 < differences.size(); ++k)
      differences[k] = differences[k + 1] - differences[k];
    differences.pop_back();
  }
  if (sum > std::numeric_limits<int64_t>::max())
    return std::nullopt;
  return static_cast<int64_t>(sum);
}

LogicalResult Tally::addSeries(ArrayRef<Tally> samples, int64_t count) {
  std::optional<int64_t> sum =
      sumSeries(samples, count, [](const Tally &term) { return term.work; });
  if (!sum || failed(addWork(*sum)))
    return failure();
  sum = sumSeries(samples, count, [](const Tally &term) { return term.steps; });
  if (!sum || failed(addSteps(*sum)))
    return failure();
  llvm::SmallSetVector<Key, 4> keys;
  for (const Tally &sample : samples)
    keys.insert_range(llvm::make_first_range(sample.words));
  for (Key key : keys) {
    sum = sumSeries(samples, count,
                    [&](const Tally &term) { return term.words.lookup(key); });
    if (!sum || failed(addWords(key, *sum)))
      return failure();
  }
  return success();
}

static auto sumByTarget(const Tally &tally) {
  llvm::SmallDenseMap<std::pair<uint32_t, unsigned>, DynamicAPInt> totals;
  for (auto [key, amount] : tally.words)
    totals[{std::get<0>(key), std::get<1>(key)}] += amount;
  return totals;
}

bool Tally::costsTheSameAs(const Tally &other) const {
  return work == other.work && steps == other.steps &&
         sumByTarget(*this) == sumByTarget(other);
}

} // namespace mlir::grid::cost
