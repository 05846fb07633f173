//===- Cells.cpp - Gives each value a cell --------------------------------===//

#include "Cells.h"

#include "Occupancy.h"
#include "gridloom/Machine/Core.h"

#include "llvm/ADT/Sequence.h"

#include <numeric>
#include <queue>
#include <set>

namespace mlir::grid::core {

using Kind = Action::Kind;
using Cells = std::vector<uint32_t>;

/// The results of a call may overwrite its operands, but not its scratch cells.
static void spanCall(const Program &program, Id call,
                     MutableArrayRef<Lifetime> lifetimes) {
  constexpr uint32_t kNearReads = 1024;
  uint32_t time = lifetimes[call].start;
  uint32_t end = std::max(lifetimes[call].end, time + 1);
  lifetimes[call] = {};
  for (Id result = call + 1;
       result < program.size() && program.getKind(result) == Kind::Result;
       ++result)
    lifetimes[result].start = time;
  uint32_t start = time;
  for (Id operand : program.getOperands(call)) {
    Kind kind = program.getKind(operand);
    if (kind != Kind::NearScratch && kind != Kind::FarScratch)
      continue;
    start = std::min(start, lifetimes[operand].start);
    lifetimes[operand] = {start, end,
                          kind == Kind::NearScratch ? kNearReads : 1};
  }
}

std::vector<Lifetime> getLifetimes(const Program &program) {
  std::vector<Lifetime> lifetimes(program.size());
  auto read = [&](Id value, uint32_t time) {
    lifetimes[value].end = time;
    ++lifetimes[value].reads;
  };
  SmallVector<Id> calls;
  uint32_t time = 0;
  for (Id step : llvm::seq(program.size())) {
    time += step >= program.numInputs ? 1 : 0;
    lifetimes[step] = {time, time + 1};
    for (Id operand : program.getOperands(step))
      read(operand, time);
    if (program.getKind(step) == Kind::Call)
      calls.push_back(step);
  }
  for (Id output : program.outputs)
    read(output, time + 1);
  for (Id call : calls)
    spanCall(program, call, lifetimes);
  return lifetimes;
}

double estimateEnergy(ArrayRef<Lifetime> lifetimes) {
  Occupancy occupancy;
  uint32_t duration = 1;
  for (auto [start, end, reads] : lifetimes) {
    duration = std::max(duration, end);
    if (reads > 0)
      occupancy.add(end - start, reads);
  }
  // The sum of the distances of the first `cells` cells, interpolated.
  auto getTotal = [](double cells) {
    auto whole = static_cast<int64_t>(cells);
    return static_cast<double>(getTouchBound(whole)) +
           (cells - static_cast<double>(whole)) *
               static_cast<double>(getDistance(whole + 1));
  };
  double energy = 0;
  double cells = 0;
  for (const Occupancy::Bin &bin : occupancy.getBins()) {
    if (bin.time == 0)
      continue;
    double more = bin.time / duration;
    energy += bin.reads * (getTotal(cells + more) - getTotal(cells)) / more;
    cells += more;
  }
  return energy;
}

/// Solves weighted interval scheduling for `cell`, then the next and so on,
/// until a budget of work is spent. Returns the first unused cell, and leaves
/// the unassigned lifetimes in `ids`.
static uint32_t fillExactly(ArrayRef<Lifetime> lifetimes, std::vector<Id> &ids,
                            uint32_t cell, Cells &cells) {
  constexpr int64_t kPasses = 256;
  struct Item {
    /// The reads, with ties broken by length: taking a longer lifetime leaves
    /// more room in the other cells.
    uint64_t weight;
    Id id;
    /// The number of items that end no later than this one starts.
    uint32_t earlier;
  };
  uint32_t duration = 0;
  for (Id id : ids)
    duration = std::max(duration, lifetimes[id].end);
  std::vector<uint32_t> ended(duration + 2);
  for (Id id : ids)
    ++ended[lifetimes[id].end + 1];
  std::partial_sum(ended.begin(), ended.end(), ended.begin());
  std::vector<Item> items(ids.size());
  for (Id id : ids)
    items[ended[lifetimes[id].end]++].id = id;
  for (auto &[weight, id, earlier] : items) {
    auto [start, end, reads] = lifetimes[id];
    weight = (uint64_t{reads} << 32) + end - start;
    earlier = ended[start];
  }

  std::vector<uint64_t> best(ids.size() + 1);
  std::vector<uint32_t> kept(ids.size() + 1);
  for (int64_t work = kPasses * std::ssize(ids); !items.empty() && work > 0;
       work -= std::ssize(items), ++cell) {
    for (auto [index, item] : llvm::enumerate(items))
      best[index + 1] = std::max(best[index], best[item.earlier] + item.weight);
    for (size_t count = items.size(); count > 0;) {
      if (best[count] == best[count - 1]) {
        --count;
        continue;
      }
      Item &taken = items[count - 1];
      cells[taken.id] = cell;
      taken.weight = 0;
      count = taken.earlier;
    }
    uint32_t numKept = 0;
    for (auto [index, slot] : llvm::enumerate(items)) {
      Item item = slot;
      item.earlier = kept[item.earlier];
      items[numKept] = item;
      kept[index + 1] = numKept += item.weight > 0 ? 1 : 0;
    }
    items.resize(numKept);
  }
  llvm::erase_if(ids, [&](Id id) { return cells[id] != 0; });
  return cell;
}

/// Visits `ids`, which are sorted by start, in time order. Calls `enter` as a
/// lifetime starts and `leave` once it has ended.
static void sweep(ArrayRef<Lifetime> lifetimes, ArrayRef<Id> ids, auto enter,
                  auto leave) {
  using Ending = std::pair<uint32_t, Id>;
  std::priority_queue<Ending, std::vector<Ending>, std::greater<>> endings;
  for (Id id : ids) {
    for (; !endings.empty() && endings.top().first <= lifetimes[id].start;
         endings.pop())
      leave(endings.top().second);
    endings.emplace(lifetimes[id].end, id);
    enter(id);
  }
}

/// Packs `ids` into as few cells as possible from `first` on, with the most
/// read cells nearest. Returns the first unused cell.
static uint32_t fillTightly(ArrayRef<Lifetime> lifetimes, ArrayRef<Id> ids,
                            uint32_t first, Cells &cells) {
  // A track is a set of disjoint lifetimes that will share a cell. Each entry
  // holds its reads and its number.
  std::vector<std::pair<int64_t, uint32_t>> tracks;
  SmallVector<uint32_t> free;
  sweep(
      lifetimes, ids,
      [&](Id id) {
        if (free.empty())
          free.push_back(tracks.emplace_back(0, tracks.size()).second);
        cells[id] = free.pop_back_val();
        tracks[cells[id]].first += lifetimes[id].reads;
      },
      [&](Id id) { free.push_back(cells[id]); });
  std::ranges::sort(tracks, std::greater());
  std::vector<uint32_t> places(tracks.size());
  for (uint32_t track : llvm::make_second_range(tracks))
    places[track] = first++;
  for (Id id : ids)
    cells[id] = places[cells[id]];
  return first;
}

/// Like `fillTightly`, but also tries giving the nearer half of the cells to
/// the lifetimes with the most reads per step, recursively. Keeps the cheaper.
static uint32_t fillByHalves(ArrayRef<Lifetime> lifetimes, ArrayRef<Id> ids,
                             uint32_t first, Cells &cells) {
  auto measure = [&] {
    int64_t energy = 0;
    for (Id id : ids)
      energy += lifetimes[id].reads * getDistance(cells[id]);
    return energy;
  };
  uint32_t end = fillTightly(lifetimes, ids, first, cells);
  if (end - first <= 2 * getDistance(first))
    return end;
  int64_t tightEnergy = measure();

  auto getEntry = [&](Id id) {
    auto [start, last, reads] = lifetimes[id];
    return std::pair(
        static_cast<float>(reads) / static_cast<float>(last - start), id);
  };
  std::set<std::pair<float, Id>> held;
  sweep(
      lifetimes, ids,
      [&](Id id) {
        held.insert(getEntry(id));
        if (held.size() > (end - first) / 2)
          cells[held.extract(held.begin()).value().second] = 0;
      },
      [&](Id id) { held.erase(getEntry(id)); });
  std::array<std::vector<Id>, 2> halves;
  for (Id id : ids)
    halves[cells[id] == 0 ? 1 : 0].push_back(id);
  end = first;
  for (const std::vector<Id> &half : halves)
    end = fillByHalves(lifetimes, half, end, cells);
  return measure() < tightEnergy ? end
                                 : fillTightly(lifetimes, ids, first, cells);
}

/// The lifetimes that need a cell.
static std::vector<Id> findLive(ArrayRef<Lifetime> lifetimes) {
  std::vector<Id> ids;
  for (auto [id, lifetime] : llvm::enumerate(lifetimes))
    if (lifetime.end > lifetime.start)
      ids.push_back(id);
  return ids;
}

static void sortByStart(ArrayRef<Lifetime> lifetimes, std::vector<Id> &ids) {
  std::ranges::sort(ids, {},
                    [&](Id id) { return std::pair(lifetimes[id].start, id); });
}

static uint32_t getFirstCellAt(uint32_t distance) {
  return (distance - 1) * (distance - 1) + 1;
}

Distances assignDistances(ArrayRef<Lifetime> lifetimes, uint32_t nearest) {
  std::vector<Id> ids = findLive(lifetimes);
  Cells cells(lifetimes.size());
  uint32_t next = fillExactly(lifetimes, ids, getFirstCellAt(nearest), cells);
  sortByStart(lifetimes, ids);
  fillByHalves(lifetimes, ids, next, cells);
  for (uint32_t &cell : cells)
    cell = getDistance(cell);
  return cells;
}

Cells assignCells(ArrayRef<Lifetime> lifetimes, const Distances &distances) {
  std::vector<Id> ids = findLive(lifetimes);
  sortByStart(lifetimes, ids);
  Cells cells(lifetimes.size());
  // The free cells at each distance, with the lowest last at first.
  std::vector<Cells> free(1);
  auto getFree = [&](uint32_t distance) -> Cells & {
    while (free.size() <= distance) {
      auto all = llvm::seq(getFirstCellAt(free.size()),
                           getFirstCellAt(free.size() + 1));
      free.emplace_back(all.rbegin(), all.rend());
    }
    return free[distance];
  };
  sweep(
      lifetimes, ids,
      [&](Id id) {
        uint32_t distance = distances[id];
        while (getFree(distance).empty())
          ++distance;
        cells[id] = free[distance].back();
        free[distance].pop_back();
      },
      [&](Id id) { free[getDistance(cells[id])].push_back(cells[id]); });
  return cells;
}

int64_t getEnergy(ArrayRef<Lifetime> lifetimes, const Distances &distances) {
  int64_t energy = 0;
  for (auto [lifetime, distance] : llvm::zip_equal(lifetimes, distances))
    energy += int64_t{lifetime.reads} * distance;
  return energy;
}

} // namespace mlir::grid::core
