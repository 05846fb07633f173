//===- Frames.cpp - The rounds of a run, for the player -------------------===//

#include "Frames.h"

namespace json = llvm::json;

namespace mlir::grid {

static constexpr size_t kMaxFrames = 2048;
static constexpr size_t kMaxMarks = 100'000;
static constexpr size_t kMaxArrows = 8192;
/// An open frame takes more arrows than it keeps, to choose the heaviest from.
static constexpr size_t kMaxOpenArrows = 16 * kMaxArrows;

using Marks = SmallVector<std::pair<unsigned, int64_t>, 0>;

void FrameRecorder::Frame::keepHeaviestArrows() {
  if (arrows.size() <= kMaxArrows)
    return;
  Marks all(arrows.begin(), arrows.end());
  // Ties are scattered, or only the first rows of the grid would keep theirs.
  auto getRank = [](const Marks::value_type &arrow) {
    constexpr uint32_t kGoldenRatio = 0x9e3779b1;
    return std::pair(-arrow.second, arrow.first * kGoldenRatio);
  };
  std::ranges::sort(all, {}, getRank);
  arrows = DenseMap<unsigned, int64_t>(all.begin(), all.begin() + kMaxArrows);
}

void FrameRecorder::Frame::absorb(const Frame &next) {
  lastRound = next.lastRound;
  rounds += next.rounds;
  figures = next.figures;
  for (auto [most, other] : llvm::zip_equal(reserved, next.reserved))
    most = std::max(most, other);
  for (auto [arrow, words] : next.arrows)
    arrows[arrow] += words;
  for (auto [cell, ops] : next.work)
    work[cell] += ops;
  keepHeaviestArrows();
}

void FrameRecorder::onLayer() {
  // What comes before the first mark belongs to the first layer.
  if (layersBegun++ > 0 && partsLayers)
    closeFrame();
}

void FrameRecorder::onStores(ArrayRef<Footprint> reserved) {
  if (isRoundIdle)
    return;
  open.reserved.resize(stores.size());
  for (auto [most, store, held] :
       llvm::zip_equal(open.reserved, stores, reserved))
    most = std::max(most, store.capacity ? store.capacity->measure(held)
                                         : held.bytes);
}

void FrameRecorder::onWork(Point processor, int64_t ops, int64_t start,
                           int64_t steps) {
  isRoundIdle = false;
  open.work[blocks.getCell(processor)] += ops;
}

void FrameRecorder::onSend(SendOp op, Point source, Point dest, int64_t words,
                           int64_t energy) {
  isRoundIdle = false;
  unsigned series = causes.getAll()[causes.getNumber(op)].series;
  auto [from, to] = ends.locate(op, source, dest);
  unsigned arrow = (series * ends.size() + from) * ends.size() + to;
  if (open.arrows.size() < kMaxOpenArrows || open.arrows.contains(arrow))
    open.arrows[arrow] += words;
}

LogicalResult FrameRecorder::onRoundEnd(int64_t round, const Figures &figures) {
  numRounds = round + 1;
  if (std::exchange(isRoundIdle, true))
    return success();
  if (open.rounds++ == 0) {
    open.firstRound = round;
    open.layer = std::max<int64_t>(layersBegun - 1, 0);
  }
  open.lastRound = round;
  open.figures = figures;
  if (open.rounds == roundsPerFrame)
    closeFrame();
  while (frames.size() >= kMaxFrames || marks > kMaxMarks)
    mergePairs();
  return success();
}

void FrameRecorder::closeFrame() {
  if (open.rounds == 0)
    return;
  open.keepHeaviestArrows();
  marks += open.size();
  frames.push_back(std::exchange(open, Frame()));
}

void FrameRecorder::mergePairs() {
  closeFrame();
  if (std::ranges::adjacent_find(frames, {}, &Frame::layer) == frames.end())
    partsLayers = false;
  roundsPerFrame *= 2;
  std::vector<Frame> merged;
  for (Frame &frame : frames) {
    if (!merged.empty() &&
        merged.back().rounds + frame.rounds <= roundsPerFrame &&
        (!partsLayers || merged.back().layer == frame.layer))
      merged.back().absorb(frame);
    else
      merged.push_back(std::move(frame));
  }
  frames = std::move(merged);
  // The last frame has the round that just ended, and may have room for more.
  if (frames.back().rounds < roundsPerFrame) {
    open = std::move(frames.back());
    frames.pop_back();
  }
  marks = 0;
  for (const Frame &frame : frames)
    marks += frame.size();
}

static Marks sortMarks(const DenseMap<unsigned, int64_t> &marks) {
  Marks sorted(marks.begin(), marks.end());
  llvm::sort(sorted);
  return sorted;
}

json::Object FrameRecorder::toJson() {
  closeFrame();
  unsigned places = ends.size();
  json::Array all;
  for (const Frame &frame : frames) {
    std::vector<int64_t> arrows;
    for (auto [arrow, words] : sortMarks(frame.arrows))
      llvm::append_values(arrows, arrow / places / places,
                          arrow / places % places, arrow % places, words);
    std::vector<int64_t> work;
    for (auto [cell, ops] : sortMarks(frame.work))
      llvm::append_values(work, cell, ops);
    const Figures &sofar = frame.figures;
    all.push_back(json::Object{{"rounds", {frame.firstRound, frame.lastRound}},
                               {"figures",
                                {sofar.energy, sofar.depth, sofar.wireDepth,
                                 sofar.steps, sofar.words}},
                               {"layer", frame.layer},
                               {"reserved", frame.reserved},
                               {"arrows", arrows},
                               {"work", work}});
  }
  return json::Object{{"rounds", numRounds},
                      {"roundsPerFrame", roundsPerFrame},
                      {"frames", std::move(all)}};
}

} // namespace mlir::grid
