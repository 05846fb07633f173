//===- FreeCells.cpp - Free cells at a distance, over time ----------------===//

#include "FreeCells.h"

#include "llvm/Support/MathExtras.h"

namespace mlir::grid::core {

void FreeCells::reset(int32_t count, MutableArrayRef<Step> initial, Time end) {
  constexpr size_t kChangesPerBucket = 8;
  std::ranges::sort(initial, {}, &Step::time);
  shift = llvm::Log2_64(end / (initial.size() / kChangesPerBucket + 1));
  buckets.resize((end >> shift) + 1);
  for (auto [index, steps] : llvm::enumerate(buckets)) {
    steps = {{Time{index} << shift, count}};
    for (; !initial.empty() && initial.front().time >> shift == index;
         initial = initial.drop_front()) {
      if (steps.back().time != initial.front().time)
        steps.push_back({initial.front().time, count});
      steps.back().count = count += initial.front().count;
      if (steps.size() > 1 && steps.end()[-2].count == count)
        steps.pop_back();
    }
  }
}

void FreeCells::change(Time time, int32_t count) {
  changes.push_back({time, count});
  Step *place = &changes.back();
  for (; place != changes.begin() && place[-1].time > time; --place)
    std::swap(place[0], place[-1]);
  if (place != changes.begin() && place[-1].time == time) {
    place[-1].count += count;
    changes.erase(place);
  }
}

/// Like `findShortage`, but without the changes.
Time FreeCells::findBelow(Time from, Time to, int32_t needed) const {
  for (size_t index = from >> shift; index <= (to - 1) >> shift; ++index) {
    ArrayRef<Step> steps = buckets[index];
    while (steps.size() > 1 && steps[1].time <= from)
      steps = steps.drop_front();
    for (auto [time, count] : steps) {
      if (time >= to)
        return kNever;
      if (count < needed)
        return std::max(time, from);
    }
  }
  return kNever;
}

Time FreeCells::findShortage(Time from, Time to, int32_t needed) const {
  for (auto [time, count] : changes) {
    if (time >= to)
      break;
    if (time > from && needed > 0)
      if (Time found = findBelow(from, time, needed); found != kNever)
        return found;
    from = std::max(from, time);
    needed -= count;
  }
  return needed > 0 ? findBelow(from, to, needed) : kNever;
}

void FreeCells::add(Time from, Time to, int32_t count) {
  for (size_t index = from >> shift; index <= (to - 1) >> shift; ++index) {
    Bucket &steps = buckets[index];
    for (Time cut : {from, to}) {
      if (cut >> shift != index)
        continue;
      Step *next = std::ranges::upper_bound(steps, cut, {}, &Step::time);
      if (next[-1].time != cut)
        steps.insert(next, {cut, next[-1].count});
    }
    for (Step &step : steps)
      step.count += step.time >= from && step.time < to ? count : 0;
    steps.erase(std::ranges::unique(steps, {}, &Step::count).begin(),
                steps.end());
  }
}

void FreeCells::commit() {
  int32_t total = 0;
  for (size_t index = 0; index + 1 < changes.size(); ++index) {
    total += changes[index].count;
    if (total != 0)
      add(changes[index].time, changes[index + 1].time, total);
  }
  changes.clear();
}

} // namespace mlir::grid::core
