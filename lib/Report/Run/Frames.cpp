//===- Frames.cpp - The rounds of a run, for the player -------------------===//

#include "Frames.h"

namespace json = llvm::json;

namespace mlir::grid {

static constexpr size_t kMaxFrames = 2048;
static constexpr size_t kMaxMarks = 100'000;
static constexpr size_t kMaxArrows = 8192;
/// An open frame takes more arrows than it keeps, to choose the heaviest from.
static constexpr size_t kMaxOpenArrows = 16 * kMaxArrows;
static constexpr unsigned kCells =
    Blocks::kMaxArrowSide * Blocks::kMaxArrowSide;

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
  figures = next.figures;
  for (auto [arrow, words] : next.arrows)
    arrows[arrow] += words;
  for (auto [cell, ops] : next.work)
    work[cell] += ops;
  keepHeaviestArrows();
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
  unsigned arrow = (series * kCells + blocks.getCell(source)) * kCells +
                   blocks.getCell(dest);
  if (open.arrows.size() < kMaxOpenArrows || open.arrows.contains(arrow))
    open.arrows[arrow] += words;
}

LogicalResult FrameRecorder::onRoundEnd(int64_t round, const Figures &figures) {
  numRounds = round + 1;
  if (std::exchange(isRoundIdle, true))
    return success();
  if (roundsInOpen++ == 0)
    open.firstRound = round;
  open.lastRound = round;
  open.figures = figures;
  if (roundsInOpen == roundsPerFrame)
    closeFrame();
  while (frames.size() >= kMaxFrames || marks > kMaxMarks)
    mergePairs();
  return success();
}

void FrameRecorder::closeFrame() {
  open.keepHeaviestArrows();
  marks += open.size();
  frames.push_back(std::exchange(open, Frame()));
  roundsInOpen = 0;
}

void FrameRecorder::mergePairs() {
  std::vector<Frame> merged;
  marks = 0;
  for (size_t k = 0; k + 1 < frames.size(); k += 2) {
    frames[k].absorb(frames[k + 1]);
    marks += frames[k].size();
    merged.push_back(std::move(frames[k]));
  }
  // A frame without a partner is the first half of the open one.
  if (frames.size() % 2 == 1) {
    if (roundsInOpen > 0)
      frames.back().absorb(open);
    open = std::move(frames.back());
    roundsInOpen += roundsPerFrame;
  }
  frames = std::move(merged);
  roundsPerFrame *= 2;
}

static Marks sortMarks(const DenseMap<unsigned, int64_t> &marks) {
  Marks sorted(marks.begin(), marks.end());
  llvm::sort(sorted);
  return sorted;
}

json::Object FrameRecorder::toJson() {
  if (roundsInOpen > 0)
    closeFrame();
  json::Array all;
  for (const Frame &frame : frames) {
    std::vector<int64_t> arrows;
    for (auto [arrow, words] : sortMarks(frame.arrows))
      llvm::append_values(arrows, arrow / kCells / kCells,
                          arrow / kCells % kCells, arrow % kCells, words);
    std::vector<int64_t> work;
    for (auto [cell, ops] : sortMarks(frame.work))
      llvm::append_values(work, cell, ops);
    const Figures &sofar = frame.figures;
    all.push_back(json::Object{{"rounds", {frame.firstRound, frame.lastRound}},
                               {"figures",
                                {sofar.energy, sofar.depth, sofar.wireDepth,
                                 sofar.steps, sofar.words}},
                               {"arrows", arrows},
                               {"work", work}});
  }
  return json::Object{{"rounds", numRounds},
                      {"roundsPerFrame", roundsPerFrame},
                      {"frames", std::move(all)}};
}

} // namespace mlir::grid
