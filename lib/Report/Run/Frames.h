//===- Frames.h - The rounds of a run, for the player -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REPORT_RUN_FRAMES_H
#define GRIDLOOM_LIB_REPORT_RUN_FRAMES_H

#include "Blocks.h"
#include "Costs.h"

namespace mlir::grid {

/// Makes a frame of each round in which something happens. When the frames
/// outgrow their budget it merges them in pairs, and goes on with twice as many
/// rounds to a frame.
class FrameRecorder : public Observer {
public:
  FrameRecorder(Geometry grid, const Causes &causes)
      : Observer(Detail::Messages), blocks(Blocks::forArrows(grid)),
        causes(causes) {}

  void onWork(Point processor, int64_t ops, int64_t start,
              int64_t steps) override;
  void onSend(SendOp op, Point source, Point dest, int64_t words,
              int64_t energy) override;
  LogicalResult onRoundEnd(int64_t round, const Figures &figures) override;

  llvm::json::Object toJson();

private:
  struct Frame {
    int64_t firstRound = 0;
    int64_t lastRound = 0;
    /// After the last round.
    Figures figures;
    /// Words, by the series and the two cells.
    DenseMap<unsigned, int64_t> arrows;
    /// Operations, by the cell.
    DenseMap<unsigned, int64_t> work;

    size_t size() const { return arrows.size() + work.size(); }
    void keepHeaviestArrows();
    void absorb(const Frame &next);
  };

  void closeFrame();
  void mergePairs();

  Blocks blocks;
  const Causes &causes;
  std::vector<Frame> frames;
  /// The arrows and busy cells of `frames`.
  size_t marks = 0;
  int64_t roundsPerFrame = 1;
  int64_t numRounds = 0;

  Frame open;
  int64_t roundsInOpen = 0;
  bool isRoundIdle = true;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REPORT_RUN_FRAMES_H
