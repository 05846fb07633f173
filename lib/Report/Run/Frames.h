//===- Frames.h - The rounds of a run, for the player -----------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REPORT_RUN_FRAMES_H
#define GRIDLOOM_LIB_REPORT_RUN_FRAMES_H

#include "Costs.h"
#include "Ends.h"

namespace mlir::grid {

/// Makes a frame of each round in which something happens. When the frames
/// outgrow their budget it merges them in pairs, and goes on with twice as many
/// rounds to a frame. A layer starts a frame, as long as the budget has one for
/// each.
class FrameRecorder : public Observer {
public:
  FrameRecorder(func::FuncOp function, const Description &machine,
                const Causes &causes)
      : Observer(Detail::Profile), blocks(Blocks::forArrows(machine.grid)),
        ends(function, blocks), stores(machine.stores), causes(causes) {}

  void onLayer() override;
  void onStores(ArrayRef<Footprint> reserved) override;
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
    /// The rounds in it that are not idle.
    int64_t rounds = 0;
    /// That of the first round.
    int64_t layer = 0;
    /// The most that each store has reserved, in the unit of its capacity.
    std::vector<int64_t> reserved;
    /// After the last round.
    Figures figures;
    /// Words, by the series and the two ends.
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
  Ends ends;
  SmallVector<Store, 0> stores;
  const Causes &causes;
  std::vector<Frame> frames;
  /// The arrows and busy cells of `frames`.
  size_t marks = 0;
  int64_t roundsPerFrame = 1;
  int64_t numRounds = 0;
  int64_t layersBegun = 0;
  bool partsLayers = true;

  Frame open;
  bool isRoundIdle = true;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REPORT_RUN_FRAMES_H
