//===- DeepestChain.h - The messages that make the depth --------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REPORT_RUN_DEEPESTCHAIN_H
#define GRIDLOOM_LIB_REPORT_RUN_DEEPESTCHAIN_H

#include "Costs.h"
#include "Ends.h"

namespace mlir::grid {

/// Keeps, for each processor and store, a deepest chain of messages that ends
/// there. Chains share their beginnings. One that meets a limit stops growing,
/// so what is kept is always the beginning of a deepest chain.
class ChainRecorder : public Observer {
public:
  ChainRecorder(func::FuncOp function, Geometry grid, const Causes &causes)
      : Observer(Detail::Messages),
        places(function, Blocks(grid, Geometry::kMaxSide)), causes(causes),
        ends(grid.size()) {}

  void onMessage(const Message &message) override;
  LogicalResult onRoundEnd(int64_t round, const Figures &figures) override;

  /// The chain of the first processor that is as deep as any.
  llvm::json::Object toJson() const;

private:
  /// A message. Link 0 stands for the start of every chain.
  struct Link {
    uint32_t previous = 0;
    /// The links and processors that lead here.
    uint32_t users = 0;
    uint32_t source = 0;
    uint32_t dest = 0;
    uint32_t cause = 0;
    uint32_t depth = 0;
    int64_t round = 0;
  };
  struct End {
    int64_t depth = 0;
    uint32_t link = 0;
  };

  uint32_t extend(uint32_t previous, const Message &message);
  void release(uint32_t link);

  /// With a cell for each processor.
  Ends places;
  const Causes &causes;
  std::vector<Link> links{1};
  std::vector<uint32_t> unused;
  /// By node. It grows as stores take part.
  std::vector<End> ends;
  /// Processors and their new links, which count from the end of the round.
  std::vector<std::pair<uint32_t, uint32_t>> arrivals;
  int64_t currentRound = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REPORT_RUN_DEEPESTCHAIN_H
